"""Which model a first run uses, and how it gets from the hub into Ollama."""

from __future__ import annotations

import fcntl
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from firstrun import hub
from firstrun.install import ensure_ollama
from firstrun.modelfile import write_modelfile
from firstrun.report import FirstRunError, ProgressBar, say, size_text
from firstrun.server import serve

DEFAULT = "ibm-granite/granite-4.0-micro-GGUF"
FALLBACK = "HuggingFaceTB/SmolLM2-135M-Instruct"
DEFAULT_QUANTISATION = "Q4_K_M"

CHOICE = re.compile(r"\w[\w.-]*/\w[\w.-]*(:\w+)?", re.ASCII)
SAFETENSORS_COMPANIONS = (".json", ".jinja", "tokenizer.model", "merges.txt")


@dataclass(frozen=True)
class LocalModel:
    """A model that is ready for `serve(program, home)`."""

    choice: str
    name: str
    program: Path
    home: Path


def prepare(cache: Path, choice: str | None) -> LocalModel:
    """Make ready the chosen model, or else the best that can be had. Earlier work is reused."""
    if choice and not CHOICE.fullmatch(choice):
        raise FirstRunError(
            f"CONSULT_TRY_MODEL is {choice!r}. Give a Hugging Face repository as OWNER/NAME, "
            "or as OWNER/NAME:QUANTISATION."
        )
    with _locked(cache):
        program = ensure_ollama(cache)
        if choice:
            return _ensure_model(cache, program, choice)
        try:
            return _ensure_model(cache, program, DEFAULT)
        except FirstRunError as error:
            say(f"The default model, {DEFAULT}, could not be had. {error}")
        say(
            f"Falling back to {FALLBACK}. It is tiny: it shows how consult works, "
            "but do not act on its advice."
        )
        return _ensure_model(cache, program, FALLBACK)


def fetch(choice: str, folder: Path) -> None:
    """Download into `folder` the files of `choice` that Ollama needs."""
    files = _needed_files(choice)
    total = sum(file.size for file in files)
    folder.mkdir(parents=True, exist_ok=True)
    _check_room(folder, total)
    say(f"Downloading {choice} ({size_text(total)}).")
    with closing(ProgressBar(total)) as bar:
        earlier = 0

        def show(done: int) -> None:
            bar.show(earlier + done)

        for file in files:
            hub.download(file, folder, show)
            earlier += file.size


@contextmanager
def _locked(cache: Path) -> Iterator[None]:
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another scripts/try to finish preparing {cache}.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _ensure_model(cache: Path, program: Path, choice: str) -> LocalModel:
    # Each model has a home of its own, so that consult discovers only the chosen one.
    folder = cache / "models" / re.sub("[/:]", "--", choice)
    name = choice.partition("/")[2].lower().replace("-gguf", "")
    model = LocalModel(choice, name, program, folder / "home")
    receipt, download = folder / "imported", folder / "download"
    if not receipt.exists():
        fetch(choice, download)
        write_modelfile(download)
        say(f"Importing it into Ollama as {name}.")
        shutil.rmtree(model.home, ignore_errors=True)
        with serve(program, model.home) as server:
            server.create(name, download)
        receipt.touch()
        shutil.rmtree(download)
    return model


def _needed_files(choice: str) -> list[hub.HubFile]:
    repo, _, asked = choice.partition(":")
    files = hub.list_files(repo)
    quantisation = asked or DEFAULT_QUANTISATION
    gguf = re.compile(rf"(?!mmproj).*[-._]{quantisation}\.gguf", re.IGNORECASE)
    if match := next((file for file in files if gguf.fullmatch(file.name)), None):
        return [match]
    weights = [file for file in files if file.name.endswith(".safetensors")]
    if weights and not asked:
        return [file for file in files if file.name.endswith(SAFETENSORS_COMPANIONS)] + weights
    offered = ", ".join(file.name for file in files if file.name.endswith(".gguf")) or "none"
    raise FirstRunError(
        f"{repo} has no {quantisation} GGUF file{'' if asked else ' and no safetensors'} "
        f"(its GGUF files: {offered}). Set CONSULT_TRY_MODEL to OWNER/NAME:QUANTISATION."
    )


def _check_room(folder: Path, total: int) -> None:
    # For a moment there are three copies: the download, Ollama's, and its conversion.
    needed = 3 * total - sum(path.stat().st_size for path in folder.iterdir())
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise FirstRunError(
            f"The model needs {size_text(needed)} of disk while it is imported, and {folder} has "
            f"{size_text(free)}. Make room, or set CONSULT_TRY_DIR to a folder on another disk."
        )
