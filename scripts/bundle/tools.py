"""What the bundler's parts share."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

# src/os/bundled.* has the same folder, and looks for a library by this prefix and its usual name.
FOLDER = "lib/consult"
PREFIX = "consult-"


class BundleError(Exception):
    """Its message gives the cause and the remedy."""


@dataclass(frozen=True)
class Origin:
    """The system package that a library is from."""

    name: str
    source: str  # what to ask for, to get the code that it was built from
    licences: tuple[Path, ...]


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """The output of a command that must succeed."""
    env = os.environ | {"LC_ALL": "C"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        words = " ".join(map(str, command))
        raise BundleError(f"{done.stdout}{done.stderr}This command failed: {words}")
    return done.stdout
