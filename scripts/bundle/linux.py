"""ELF files, and the Debian packages that they come from. See macos.py for the same functions."""

import platform
import re
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from .tools import BundleError, Origin, run

ORIGIN = "$ORIGIN"

# The parts of glibc, which must be the system's own.
_SYSTEM = re.compile(r"lib(c|m|dl|rt|pthread|resolv|util|anl)\.so\.\d+|ld-linux.*|ld64\.so.*")
_OLDEST_GLIBC = 17  # pip knows no earlier manylinux on most processors
_MARKERS = {"ABI_DT_RELR": 36}  # versions that are named after a feature


def _headers(file: Path) -> str:
    return run("objdump", "--private-headers", file)


def own_name(library: Path) -> str:
    return str(re.findall(r"SONAME +(\S+)", _headers(library))[0])


def is_system(library: Path) -> bool:
    return bool(_SYSTEM.fullmatch(library.name))


def needs(file: Path) -> dict[str, Path]:
    """The libraries that it links to and that must be carried, by the names that it uses."""
    found = dict(re.findall(r"(\S+) => (/.*) \(0x", run("ldd", file)))
    names = [n for n in re.findall(r"NEEDED +(\S+)", _headers(file)) if not is_system(Path(n))]
    if missing := set(names) - set(found):
        raise BundleError(f"{file} needs {', '.join(missing)}, which is gone. Build it again.")
    return {name: Path(found[name]) for name in names}


def relink(file: Path, name: str | None, renames: dict[str, str], run_path: str) -> None:
    """Strip a file, and give it a new name, new names for its libraries and one run path."""
    run("strip", "--strip-unneeded", file)  # first, since it can spoil what patchelf has moved
    if name:
        run("patchelf", "--set-soname", name, file)
    for old, new in renames.items():
        run("patchelf", "--replace-needed", old, new, file)
    run("patchelf", "--set-rpath", run_path, file)


def oldest_system(files: Iterable[Path]) -> str:
    """The first version of glibc that has every symbol that the files use."""
    minor = _OLDEST_GLIBC
    for file in files:
        references = _headers(file).partition("Version References:")[2]
        for version in re.findall(r"\bGLIBC_(\S+)", references):
            if not version.startswith("2.") and version not in _MARKERS:
                raise BundleError(f"{file.name} needs GLIBC_{version}, so it cannot be carried.")
            minor = max(minor, _MARKERS.get(version) or int(version.split(".")[1]))
    return f"2.{minor}"


def wheel_tag(oldest: str) -> str:
    return f"manylinux_{oldest.replace('.', '_')}_{platform.machine()}"


def _origin(package: str) -> Origin:
    fields = "${Package} ${source:Package}=${source:Version}"
    name, source = run("dpkg-query", "--show", "-f", fields, package).split()
    notice = Path("/usr/share/doc", name, "copyright")
    cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(errors="replace"))
    texts = sorted(path for path in map(Path, set(cited)) if path.is_file())
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return Origin(name, f"`apt-get source {source}` on {system}", (notice, *texts))


def origins(libraries: Collection[Path]) -> dict[Path, Origin]:
    if not shutil.which("dpkg-query"):
        raise BundleError("The libraries' licences are found by dpkg. Package on Debian or Ubuntu.")
    # dpkg may know a file under /lib or under /usr/lib, which are one folder.
    found = run("dpkg-query", "--search", *(f"*/{library.name}" for library in libraries))
    rows = (line.partition(": ") for line in found.splitlines())
    packages = {Path(path).resolve(): package for package, _, path in rows}
    if strays := [str(library) for library in libraries if library not in packages]:
        raise BundleError(f"No package gives a licence for {', '.join(strays)}. Use the system's.")
    return {library: _origin(packages[library]) for library in libraries}
