"""Makes the fixtures in this folder from handbook.fodt.

Needs LibreOffice Writer, Poppler, and a Python with LibreOffice's `uno` module (python3-uno).
"""

import subprocess
import tempfile
import time
from pathlib import Path

import uno
from com.sun.star.beans import NamedValue, PropertyValue
from com.sun.star.connection import NoConnectException

HERE = Path(__file__).resolve().parent
PDF, DOCX = "writer_pdf_Export", "MS Word 2007 XML"


def properties(**values: object) -> tuple[PropertyValue, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connect(pipe: str) -> object:
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(120):
        try:
            office = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ServiceManager")
        except NoConnectException:
            time.sleep(0.5)
        else:
            return office.createInstance("com.sun.star.frame.Desktop")
    raise TimeoutError("LibreOffice did not start.")


def export(desktop: object, source: Path, name: str, kind: str, **options: object) -> None:
    document = desktop.loadComponentFromURL(source.as_uri(), "_blank", 0, properties(Hidden=True))
    document.storeToURL((HERE / name).as_uri(), properties(FilterName=kind, **options))
    document.close(True)


def photograph(folder: Path) -> Path:
    """A page that holds only a picture of the handbook's first."""
    options = ["-png", "-mono", "-r", "60", "-singlefile"]
    subprocess.run(["pdftoppm", *options, HERE / "handbook.pdf", folder / "scan"], check=True)
    source = (HERE / "handbook.fodt").read_text()
    page = folder / "scan.fodt"
    page.write_text(
        source[: source.index("<office:body>")]
        + '<office:body><office:text><text:p><draw:frame svg:width="15cm" svg:height="21cm">'
        + '<draw:image xmlns:xlink="http://www.w3.org/1999/xlink"'
        + f' xlink:href="{(folder / "scan.png").as_uri()}"/>'
        + "</draw:frame></text:p></office:text></office:body></office:document>"
    )
    return page


def make(folder: Path) -> None:
    desktop, source = connect(folder.name), HERE / "handbook.fodt"
    lock = properties(EncryptFile=True, DocumentOpenPassword="anchor")
    typed_lock = uno.Any("[]com.sun.star.beans.PropertyValue", lock)
    key = (NamedValue("CryptoType", "Standard"), NamedValue("OOXPassword", "anchor"))
    typed_key = uno.Any("[]com.sun.star.beans.NamedValue", key)
    export(desktop, source, "handbook.pdf", PDF)
    export(desktop, source, "handbook.docx", DOCX)
    export(desktop, source, "old.doc", "MS Word 97")
    export(desktop, source, "locked.pdf", PDF, FilterData=typed_lock)
    export(desktop, source, "locked.docx", DOCX, EncryptionData=typed_key)
    export(desktop, photograph(folder), "scanned.pdf", PDF)
    desktop.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        profile = f"-env:UserInstallation={work.as_uri()}/profile"
        accept = f"--accept=pipe,name={work.name};urp;"
        with subprocess.Popen(["soffice", "--headless", profile, accept]) as suite:
            try:
                make(work)
                suite.wait(30)
            finally:
                suite.terminate()
