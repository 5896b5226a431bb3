"""Where the package keeps the native program and library."""

import os

from . import __path__ as folders


def native_file(*parts: str) -> str:
    """A path under `_native`, which is a CMake install prefix."""
    # An editable install has two folders: the source, and what was built.
    paths = [os.path.join(folder, "_native", *parts) for folder in folders]
    return next(filter(os.path.exists, paths), paths[0])
