"""scripts/try, as someone with no account runs it: real Ollama, real weights."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from firstrun.models import DEFAULT, FALLBACK
from support import ROOT, MockProvider, Sandbox, wait_until
from support.hub import Hub
from support.real_model import CACHE, download_settings, real_model
from support.sandbox import find_binary

# The limit covers the first download too.
pytestmark = pytest.mark.timeout(900)

QUESTION = "Polars or DuckDB for 10 GB of Parquet?"


@pytest.fixture
def cache(sandbox: Sandbox, tmp_path: Path) -> Iterator[Path]:
    """Make `sandbox` run scripts/try, and give the folder that it will install into.

    The script is copied to a checkout whose build is the binary under test, so its setup has
    nothing to do. The hub is one that has no models.
    """
    checkout = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    (checkout / "scripts/setup").write_text("#!/bin/sh\necho Built. >&2\n")
    (checkout / "build").mkdir()
    (checkout / "build/consult").symlink_to(sandbox.binary)
    sandbox.binary = checkout / "scripts/try"
    for program in ("bash", "dirname"):
        sandbox.link(program)
    (sandbox.bin / "python3").symlink_to(Path(sys.executable).resolve())
    hub = Hub()
    sandbox.env |= {"HF_ENDPOINT": hub.url, "XDG_CACHE_HOME": str(sandbox.home / "my cache")}
    yield sandbox.home / "my cache/consult/try"
    hub.close()


@pytest.fixture
def warm_cache(cache: Path) -> Path:
    """The cache as an earlier run that fell back would have left it."""
    real_model()
    cache.mkdir(parents=True)
    for name in ("ollama", "models"):
        (cache / name).symlink_to(CACHE / name)
    return cache


def running_from(cache: Path) -> list[str]:
    """The command lines of the server, its watcher and its runners, which all name the cache."""
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "args="], errors="replace")
    return [line for line in listing.splitlines() if str(cache) in line]


def wait_for_runner(cache: Path) -> None:
    wait_until(lambda: any("--model" in line for line in running_from(cache)), "a runner")


def ask(sandbox: Sandbox, *arguments: str) -> tuple[str, str]:
    """The stdout and stderr of a run that must succeed, however slow the machine."""
    process = sandbox.spawn(*arguments)
    stdout, _ = process.communicate()
    stderr = process.log.read_text()
    assert process.returncode == 0, stdout + stderr
    return stdout, stderr


def test_with_no_keys_real_weights_give_a_synthesis(sandbox: Sandbox, warm_cache: Path) -> None:
    # The user's own modules must not be imported.
    (sandbox.cwd / "json.py").write_text("raise SystemExit(9)")

    stdout, stderr = ask(sandbox, QUESTION)

    assert stderr.startswith("Built.")
    assert f"The default model, {DEFAULT}, could not be had" in stderr
    assert f"Falling back to {FALLBACK}" in stderr
    assert "one model" in stdout.lower()
    wait_until(lambda: not running_from(warm_cache), "the server to stop")
    sandbox.binary = find_binary()
    run = sandbox.spawn("show", "last", "--json").result()
    assert (run["state"], run["partial"]) == ("done", False)
    assert real_model().name in run["synthesiser"]
    assert run["synthesis"].strip() in stdout


def test_a_later_run_works_offline_and_takes_flags(sandbox: Sandbox, warm_cache: Path) -> None:
    sandbox.env["HF_ENDPOINT"] = sandbox.closed.url

    stdout, stderr = ask(sandbox, QUESTION, "--json", "--max-output-tokens", "16")

    assert "Downloading" not in stderr
    assert "Installing" not in stderr
    result = json.loads(stdout)
    assert result["synthesis"].strip()
    assert [0 < entry["tokens_out"] <= 16 for entry in result["manifest"]] == [True] * 3


@pytest.mark.parametrize(
    ("number", "send"),
    [
        pytest.param(signal.SIGINT, os.killpg, id="ctrl-c"),
        pytest.param(signal.SIGTERM, os.kill, id="terminated"),
        pytest.param(signal.SIGKILL, os.killpg, id="killed"),
    ],
)
def test_no_server_outlives_a_run_that_is_stopped(
    sandbox: Sandbox, warm_cache: Path, number: int, send: Callable[[int, int], None]
) -> None:
    process = sandbox.spawn(QUESTION)
    wait_for_runner(warm_cache)

    send(process.pid, number)

    done = process.finish()
    assert done.returncode == (-number if number == signal.SIGKILL else 128 + number)
    assert "Traceback" not in done.stderr
    wait_until(lambda: not running_from(warm_cache), "the server to stop")


def test_an_interrupted_run_can_be_resumed(sandbox: Sandbox, warm_cache: Path) -> None:
    process = sandbox.spawn(QUESTION, "--max-output-tokens", "32")
    wait_for_runner(warm_cache)
    os.killpg(process.pid, signal.SIGINT)
    assert "scripts/try resume last" in process.finish().stderr

    stdout, _ = ask(sandbox, "resume", "last", "--json")

    assert json.loads(stdout)["synthesis"].strip()


def test_with_a_key_nothing_is_installed(sandbox: Sandbox, mock: MockProvider, cache: Path) -> None:
    sandbox.use("anthropic")

    stdout, _ = ask(sandbox, QUESTION, "--json")

    assert json.loads(stdout)["synthesis"]
    assert mock.requests
    assert not cache.exists()


@pytest.mark.parametrize(
    ("choice", "complaint"), [("maker/absent", "404"), ("../../elsewhere", "OWNER/NAME")]
)
def test_a_chosen_model_is_never_swapped_for_another(
    sandbox: Sandbox, warm_cache: Path, choice: str, complaint: str
) -> None:
    done = sandbox.run(QUESTION, env={"CONSULT_TRY_MODEL": choice})

    assert (done.returncode, done.stdout) == (1, "")
    assert complaint in done.stderr
    assert FALLBACK not in done.stderr


@pytest.mark.parametrize("arguments", [[], ["--json", QUESTION]])
def test_the_question_comes_first(sandbox: Sandbox, cache: Path, arguments: list[str]) -> None:
    done = sandbox.run(*arguments)

    assert done.returncode == 2
    assert done.stderr.startswith("The question must come first.")


@pytest.mark.full
def test_an_empty_cache_is_filled_from_the_real_registries(sandbox: Sandbox, cache: Path) -> None:
    chosen = sandbox.home / "chosen"
    (chosen / "ollama/bin").mkdir(parents=True)
    (chosen / "ollama/bin/ollama").write_text("left by an install that was cut short")
    del sandbox.env["HF_ENDPOINT"], sandbox.env["https_proxy"]
    sandbox.env |= download_settings()
    sandbox.env |= {"CONSULT_TRY_DIR": str(chosen), "CONSULT_TRY_MODEL": FALLBACK}

    stdout, stderr = ask(sandbox, QUESTION, "--json", "--max-output-tokens", "32")

    assert "Installing Ollama" in stderr
    assert "100% of" in stderr
    assert json.loads(stdout)["synthesis"].strip()
    assert sorted(path.name for path in sandbox.home.iterdir()) == [".consult", "chosen"]
    wait_until(lambda: not running_from(chosen), "the server to stop")
