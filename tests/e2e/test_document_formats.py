"""Documents as office suites and editors save them, added and then found by their words."""

import shutil
import struct
import zipfile
from pathlib import Path

import pytest

from support import Sandbox
from support.exchange import Json

FIXTURES = Path(__file__).parent.parent / "data" / "documents"
MIB = 1024 * 1024
NOTES = "# Café\n\nThe “crème” costs €5.\n\n## Recipe\n\nMix:\n\n    whisk(eggs)\n"

# A word, with its page in the PDF and its heading in the DOCX.
WORDS = [
    ("office", 1, "1 Arrivals"),
    ("confluence", 1, "1 Arrivals"),
    ("difficult", 1, "1 Arrivals"),
    ("brûlée", 1, "1 Arrivals"),
    ("lighthouse", 1, "1 Arrivals"),
    ("paraffin", 1, "Notes"),
    ("Catamaran", 2, "2 Charges > 2.1 Moorings"),
    ("jellyfish", 3, "3 Safety"),
    ("slipway", 3, "3 Safety"),
    ("misunderstanding", 3, "3 Safety"),
]


def upload(sandbox: Sandbox, *names: str) -> Json:
    for name in names:
        if (FIXTURES / name).exists():
            shutil.copy(FIXTURES / name, sandbox.cwd)
    return sandbox.call("rag_upload_files", {"paths": [str(sandbox.cwd / name) for name in names]})


def only_hit(sandbox: Sandbox, word: str) -> Json:
    [hit] = sandbox.call("rag_search", {"query": word})["hits"]
    assert hit["snippet"].count(word) == 1
    return hit


def write_bomb(path: Path) -> None:
    """A small DOCX that unpacks past the limit, and whose headers say that it does not."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (101 * MIB))
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 101 * MIB), struct.pack("<I", 99)))


def test_a_pdf_is_found_by_its_words_with_the_page(sandbox: Sandbox) -> None:
    sandbox.link("pdftotext")
    upload(sandbox, "handbook.pdf")

    assert [only_hit(sandbox, word)["page"] for word, _, _ in WORDS] == [w[1] for w in WORDS]


def test_a_docx_is_found_by_its_words_with_the_heading(sandbox: Sandbox) -> None:
    upload(sandbox, "handbook.docx")

    assert [only_hit(sandbox, word)["heading"] for word, _, _ in WORDS] == [w[2] for w in WORDS]


def test_without_pdftotext_the_error_says_how_to_get_it(sandbox: Sandbox) -> None:
    [failure] = upload(sandbox, "handbook.pdf", "handbook.docx")["errors"]

    assert "apt install poppler-utils" in failure["error"]


def test_each_bad_file_has_its_own_error_and_the_rest_is_stored(sandbox: Sandbox) -> None:
    sandbox.link("pdftotext")
    for kind in ("pdf", "docx"):
        (sandbox.cwd / f"cut.{kind}").write_bytes(
            (FIXTURES / f"handbook.{kind}").read_bytes()[:900]
        )
    (sandbox.cwd / "page.pdf").write_text("<html>Not found</html>")
    (sandbox.cwd / "blank.txt").write_text("\n")
    (sandbox.cwd / "program").write_bytes(bytes(range(256)))
    with (sandbox.cwd / "huge.txt").open("wb") as huge:
        huge.truncate(100 * MIB + 1)
    with zipfile.ZipFile(sandbox.cwd / "sheet.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    write_bomb(sandbox.cwd / "bomb.docx")
    causes = {
        "scanned.pdf": "OCR",
        "locked.pdf": "password-protected",
        "locked.docx": "password-protected",
        "old.doc": "old Office format",
        "cut.pdf": "damaged",
        "cut.docx": "damaged",
        "page.pdf": "damaged",
        "blank.txt": "is empty",
        "program": "binary",
        "huge.txt": "limit of 100 MiB",
        "sheet.xlsx": "no Word document",
        "bomb.docx": "limit of 100 MiB",
    }

    result = upload(sandbox, *causes, "handbook.docx")

    errors = {Path(entry["sourcePath"]).name: entry["error"] for entry in result["errors"]}
    assert errors.keys() == causes.keys()
    for name, cause in causes.items():
        assert cause in errors[name]
    assert only_hit(sandbox, "jellyfish")["documentId"] == result["uploaded"][0]["documentId"]


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        ("utf-8", "\n"),
        ("utf-8", "\r"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-16-le", "\n"),
        ("utf-16-be", "\n"),
        ("utf-32", "\n"),
        ("cp1252", "\r\n"),
    ],
)
def test_every_encoding_gives_the_same_hits(sandbox: Sandbox, encoding: str, line_end: str) -> None:
    (sandbox.cwd / "notes.md").write_text(NOTES, encoding=encoding, newline=line_end)
    upload(sandbox, "notes.md")

    hits = [only_hit(sandbox, word) for word in ("crème", "whisk")]

    assert [(hit["heading"], hit["line"], hit["snippet"]) for hit in hits] == [
        ("Café", 1, "# Café\n\nThe “crème” costs €5."),
        ("Café > Recipe", 5, "## Recipe\n\nMix:\n\n    whisk(eggs)"),
    ]


def write_pdf(path: Path, *pages: str) -> None:
    """A page for each drawing, given in PDF's own operators."""
    font = "/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 200 200] {font}>>",
    ]
    for n, drawing in enumerate(pages):
        objects.append(f"<</Type /Page /Parent 2 0 R /Contents {4 + 2 * n} 0 R>>")
        objects.append(f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream")
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer <</Size {len(objects) + 1} /Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    path.write_text(text + table + trailer)


def test_scanned_pages_among_typed_ones_are_named(sandbox: Sandbox) -> None:
    sandbox.link("pdftotext")
    typed = "BT /F 12 Tf 20 100 Td (Otters swim.) Tj ET"
    scanned = "200 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"
    write_pdf(sandbox.cwd / "typed.pdf", typed, typed)
    write_pdf(sandbox.cwd / "mixed.pdf", scanned, typed, scanned)
    write_pdf(sandbox.cwd / "long.pdf", typed, *[scanned] * 12)

    whole, mixed = upload(sandbox, "typed.pdf", "mixed.pdf")["uploaded"]

    assert "notice" not in whole
    assert mixed["notice"].startswith("No text was found on pages 1, 3. ")
    assert "10, 11 and 2 more. If" in sandbox.run("docs", "add", "long.pdf").stderr
