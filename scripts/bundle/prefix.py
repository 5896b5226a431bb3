"""An install prefix that needs only the C library: consult, its libraries and their licences."""

import os
import shutil
import sys
from pathlib import Path

from . import linux, macos
from .build import Build
from .tools import FOLDER, PREFIX

system = macos if sys.platform == "darwin" else linux


class Prefix:
    """It holds no links, since neither a wheel nor an npm package can."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: list[Path] = []
        self._carried: dict[Path, str] = {}  # the new name of each of the system's files

    def add(self, source: Path, place: str, name: str | None = None) -> None:
        """Copy a program or a library to `place`, with all that it links to."""
        file = self.folder / place
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, file)
        file.chmod(0o755)
        renames = {old: self.carry(path) for old, path in system.needs(source).items()}
        way = os.path.relpath(self.folder / FOLDER, file.parent)
        system.relink(file, name, renames, f"{system.ORIGIN}/{way}".removesuffix("/."))
        self._files.append(file)

    def carry(self, library: Path) -> str:
        """Add one of the system's libraries, once, and give its new name."""
        library = library.resolve()
        if library not in self._carried:
            name = self._carried[library] = PREFIX + system.own_name(library)
            self.add(library, f"{FOLDER}/{name}", name)
        return self._carried[library]

    def add_licences(self) -> None:
        licences = self.folder / "share/licenses"
        lines = ["These libraries come with consult. Only their names and run paths are changed.\n"]
        for library, origin in system.origins(sorted(self._carried)).items():
            name = self._carried[library]
            (licences / origin.name).mkdir(parents=True, exist_ok=True)
            for text in origin.licences:
                shutil.copyfile(text, licences / origin.name / text.name)
            lines.append(f"{FOLDER}/{name}\n  Licence: {origin.name}/\n  Source: {origin.source}")
        (licences / "README").write_text("\n".join(lines) + "\n")

    def oldest_system(self) -> str:
        """The oldest glibc, or macOS, on which it runs."""
        return str(system.oldest_system(self._files))


def make_prefix(build: Build, scratch: Path, folder: Path, with_library: bool) -> Prefix:
    prefix = Prefix(folder)
    (program,) = build.install("program", scratch / "program")
    prefix.add(program, "bin/consult")
    if with_library:
        library = build.install("library", scratch / "library")[0]
        prefix.add(library, f"lib/{system.own_name(library)}")
    for loaded in build.loaded:
        if not system.is_system(loaded):
            prefix.carry(loaded)
    prefix.add_licences()
    return prefix
