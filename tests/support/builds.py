"""The optimised build that the tests of packages share."""

import os
import subprocess
from pathlib import Path

import pytest


def release_build() -> Path:
    """The folder that scripts/test built it in."""
    folder = os.environ.get("CONSULT_RELEASE_BUILD")
    if not folder:
        pytest.skip("This needs an optimised build in $CONSULT_RELEASE_BUILD; run scripts/test.")
    return Path(folder)


def install_into(prefix: Path) -> Path:
    """Runs `cmake --install`, and returns the prefix."""
    command = ["cmake", "--install", str(release_build()), "--prefix", str(prefix)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return prefix
