"""Remakes the README's picture from a run on real weights, of which it downloads 4 GB.

    PYTHONPATH=tests:scripts .cache/venv/bin/python tests/docs/picture.py docs/images/run.png

Models this small can write nonsense, so look at the picture before you commit it.
"""

import os
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from firstrun.models import prepare
from firstrun.server import serve
from support import MockProvider, Sandbox
from support.browser import App, open_browser
from support.real_model import CACHE
from support.sandbox import find_binary

LARGE, SMALL = "HuggingFaceTB/SmolLM2-1.7B-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"
QUESTION = "In one sentence: should passwords be stored hashed or encrypted?"


def ask(sandbox: Sandbox, folder: Path) -> str:
    """Put the question to both models, on one Ollama, and give the run's id."""
    cache = Path(os.environ.get("CONSULT_TRY_DIR", CACHE))
    models = [prepare(cache, choice) for choice in (LARGE, SMALL)]
    for model in models:
        shutil.copytree(model.home / "models", folder / "models", dirs_exist_ok=True)
    with serve(models[0].program, folder, context_tokens=4096) as server:
        for model in models:
            # Ollama's threads spin while they wait for each other, which slows a busy machine.
            settings = {
                "parameters": {"num_thread": 1, "temperature": 0, "repeat_penalty": 1.0},
                "stream": False,
            }
            server.call("/api/create", {"model": model.name, "from": model.name, **settings})
        sandbox.env["OLLAMA_HOST"] = server.host
        names = [f"ollama/{model.name}" for model in models]
        arguments = {"prompt": QUESTION, "models": names, "synthesiser": names[0]}
        run = sandbox.start(
            "consult", arguments | {"max_output_tokens": 300, "extract_capsules": False}
        )
        run.wait()
        return str(run.result()["run_id"])


def photograph(sandbox: Sandbox, run_id: str, picture: Path) -> None:
    with open_browser(sandbox.home) as browser, closing(App(browser, sandbox)) as app:
        page = app.open(f"runs/{run_id}", app.window(1180, 820))
        page.get_by_text("smollm2-360m-instruct").first.wait_for()
        page.screenshot(path=picture)


def main(picture: Path) -> None:
    with tempfile.TemporaryDirectory() as name, closing(MockProvider()) as unused:
        folder = Path(name).resolve()
        with closing(Sandbox(find_binary(), folder / "sandbox", unused)) as sandbox:
            photograph(sandbox, ask(sandbox, folder / "ollama"), picture)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
