"""A CMake build of consult."""

import re
from pathlib import Path

from .tools import BundleError, run


class Build:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        cache = self.folder / "CMakeCache.txt"
        if not cache.is_file():
            raise BundleError(f"{folder} holds no build. Unset CONSULT_RELEASE_BUILD to make one.")
        self._cache = dict(re.findall(r"^(\w+):\w+=(.*)$", cache.read_text(), re.MULTILINE))
        if self._cache["CONSULT_SANITIZE"] != "OFF":
            raise BundleError(f"{folder} is built with a sanitizer. Package an optimised build.")

    @property
    def version(self) -> str:
        return str(self._cache["CMAKE_PROJECT_VERSION"])

    @property
    def loaded(self) -> list[Path]:
        """The libraries that are loaded on first use: see cmake/libraries.cmake."""
        return [Path(path) for key, path in self._cache.items() if key.startswith("CONSULT_PATH_")]

    def install(self, component: str, prefix: Path) -> list[Path]:
        """Install into an empty folder, and give the files and links that this made."""
        run("cmake", "--install", self.folder, "--component", component, "--prefix", prefix)
        return sorted(path for path in prefix.rglob("*") if not path.is_dir())
