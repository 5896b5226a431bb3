"""The files that are made from the program's tables of commands and operations."""

import json
import subprocess
import tempfile
from pathlib import Path

from . import man, reference

COMPLETIONS = {
    "bash": "share/bash-completion/completions/consult",
    "zsh": "share/zsh/site-functions/_consult",
    "fish": "share/fish/vendor_completions.d/consult.fish",
}


def _output(program: Path, *words: str) -> str:
    """What it prints for a user who has no settings."""
    with tempfile.TemporaryDirectory() as home:
        command = [str(program), *words]
        return subprocess.check_output(command, env={"HOME": home}, cwd=home, encoding="utf-8")


def files(program: Path) -> dict[str, str]:
    """Each file's path in the repository, and what it should hold."""
    tables = json.loads(_output(program, "help", "--json"))
    return {
        "share/man/man1/consult.1": man.page(tables),
        "docs/reference.md": reference.page(tables),
        **{path: _output(program, "completions", shell) for shell, path in COMPLETIONS.items()},
    }
