"""Mach-O files, and the Homebrew formulae that they come from. This has not been run on a Mac."""

import platform
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from .tools import BundleError, Origin, run

ORIGIN = "@loader_path"

_LICENCE = re.compile(r"(LICEN[CS]E|COPYING|COPYRIGHT|NOTICE).*", re.IGNORECASE)


def _commands(file: Path, kind: str, field: str) -> list[str]:
    """One field of each load command of a kind."""
    blocks = run("otool", "-l", file).split("Load command ")
    pattern = re.compile(rf"^ *{field} (.+?)(?: \(offset \d+\))?$", re.MULTILINE)
    chosen = [block for block in blocks if re.search(rf"cmd (?:{kind})$", block, re.MULTILINE)]
    return [value for block in chosen for value in pattern.findall(block)[:1]]


def own_name(library: Path) -> str:
    return Path(_commands(library, "LC_ID_DYLIB", "name")[0]).name


def is_system(library: Path) -> bool:
    return library.suffix == ".tbd" or str(library).startswith(("/usr/lib/", "/System/"))


def _find(name: str, file: Path) -> Path:
    places = [name.replace("@rpath", path) for path in _commands(file, "LC_RPATH", "path")]
    for place in (*places, name):
        path = Path(place.replace(ORIGIN, str(file.resolve().parent)))
        if path.is_file():
            return path
    raise BundleError(f"{file} needs {name}, which is gone. Build it again.")


def needs(file: Path) -> dict[str, Path]:
    """The libraries that it links to and that must be carried, by the names that it uses."""
    names = _commands(file, "LC_LOAD_DYLIB|LC_LOAD_WEAK_DYLIB|LC_REEXPORT_DYLIB", "name")
    return {name: _find(name, file) for name in names if not is_system(Path(name))}


def relink(file: Path, name: str | None, renames: dict[str, str], run_path: str) -> None:
    """Strip a file, and give it a new name, new names for its libraries and one run path."""
    run("strip", "-x", file)
    for old in set(_commands(file, "LC_RPATH", "path")):
        run("install_name_tool", "-delete_rpath", old, file)
    edits = ["-id", f"@rpath/{name}"] if name else []
    for old, new in renames.items():
        edits += ["-change", old, f"@rpath/{new}"]
    run("install_name_tool", *edits, "-add_rpath", run_path, file)
    run("codesign", "--force", "--sign", "-", file)  # Apple's processors refuse a stale signature


def oldest_system(files: Iterable[Path]) -> str:
    """The first version of macOS that runs all the files."""
    versions = [v for file in files for v in _commands(file, "LC_BUILD_VERSION", "minos")]
    major, minor = max(tuple(map(int, version.split(".")[:2])) for version in versions)
    return f"{major}.{minor}"


def wheel_tag(oldest: str) -> str:
    # From macOS 11 on, pip takes only whole versions, so a part of one is rounded up.
    major, minor = map(int, oldest.split("."))
    return f"macosx_{major + bool(minor)}_0_{platform.machine()}"


def _origin(library: Path) -> Origin:
    keg = next((up for up in library.parents if up.parent.parent.name == "Cellar"), None)
    if not keg:
        raise BundleError(f"{library} is not Homebrew's, so its licence is unknown. Use that one.")
    texts = sorted(path for path in keg.iterdir() if _LICENCE.fullmatch(path.name))
    formula = keg / ".brew" / f"{keg.parent.name}.rb"  # it names the licence and the source
    return Origin(keg.parent.name, f"the URL in {formula.name}", (formula, *texts))


def origins(libraries: Collection[Path]) -> dict[Path, Origin]:
    return {library: _origin(library) for library in libraries}
