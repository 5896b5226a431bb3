"""The wheel: the package that pyproject.toml describes, with its libraries carried."""

import sys
from pathlib import Path

from .build import Build
from .prefix import make_prefix, system
from .tools import SOURCE, run

# The project's own build back end supplies the modules and the metadata, and compiles nothing.
_BUILD_SHELL = """
import sys
from scikit_build_core.build import build_wheel
_, folder, tag = sys.argv
build_wheel(folder, {"wheel.cmake": "false", "wheel.platlib": "true", "wheel.tags": tag})
"""


def make(build: Build, scratch: Path, dist: Path) -> Path:
    prefix = make_prefix(build, scratch, scratch / "prefix", with_library=True)
    tag = f"py3-none-{system.wheel_tag(prefix.oldest_system())}"
    run(sys.executable, "-c", _BUILD_SHELL, scratch, tag, cwd=SOURCE)
    (shell,) = scratch.glob("*.whl")
    run(sys.executable, "-m", "wheel", "unpack", shell, "--dest", scratch / "unpacked")
    (tree,) = (scratch / "unpacked").iterdir()
    prefix.folder.rename(tree / "consult/_native")
    run(sys.executable, "-m", "wheel", "pack", tree, "--dest-dir", dist)
    return dist / shell.name
