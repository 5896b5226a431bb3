"""Installs Ollama from conda-forge on a machine that has Python but no conda client."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from firstrun.report import FirstRunError, last_lines, say

OLLAMA_SPEC = "ollama 0.24.* cpu*"
RATTLER_SPEC = "py-rattler==0.30.*"
RATTLER_NEEDS_PYTHON = (3, 10)


def ensure_ollama(cache: Path) -> Path:
    """Return the path of the Ollama program in `cache`, installing it unless that is done."""
    prefix = cache / "ollama"
    program = prefix / "bin" / "ollama"
    receipt = prefix / "installed"
    if program.exists() and receipt.exists() and receipt.read_text() == OLLAMA_SPEC:
        return program

    say(f"Installing Ollama from conda-forge in {prefix}.")
    scratch = cache / "installer"
    for unfinished in (prefix, scratch):
        shutil.rmtree(unfinished, ignore_errors=True)
    python = _python_with_rattler(scratch / "venv")
    _run(
        [python, "-I", Path(__file__).with_name("conda_install.py"), OLLAMA_SPEC, prefix, scratch],
        "Ollama could not be installed from conda-forge. Check that conda.anaconda.org can be "
        "reached, or start an Ollama of your own (https://ollama.com).",
    )
    receipt.write_text(OLLAMA_SPEC)
    shutil.rmtree(scratch)
    return program


def _python_with_rattler(venv: Path) -> Path:
    if sys.version_info < RATTLER_NEEDS_PYTHON:
        raise FirstRunError(
            f"Installing Ollama needs Python 3.10 or later, and {sys.executable} is older. "
            "Put a newer python3 first on PATH."
        )
    _run(
        [sys.executable, "-I", "-m", "venv", venv],
        "Python could not make a virtual environment. On Debian or Ubuntu, install python3-venv.",
    )
    python = venv / "bin" / "python"
    pip = [python, "-I", "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
    _run(
        [*pip, "install", "--only-binary", ":all:", RATTLER_SPEC],
        "py-rattler could not be installed. Check that pip can reach PyPI.",
    )
    return python


def _run(command: list[object], failure: str) -> None:
    done = subprocess.run(
        [str(word) for word in command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        detail = last_lines(done.stdout) or f"It ended silently, with status {done.returncode}."
        raise FirstRunError(f"{failure}\n{detail}")
