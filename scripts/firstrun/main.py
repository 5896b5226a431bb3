"""Asks the panellists that the user has, or else a local model started for the purpose."""

from __future__ import annotations

import json
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from firstrun.models import FALLBACK, LocalModel, prepare
from firstrun.report import FirstRunError, say
from firstrun.server import serve

ANSWER_TOKENS = 700
FALLBACK_ANSWER_TOKENS = 250
SIGNAL_EXIT_BASE = 128
GRACE_SECONDS = 2


def main(consult: str, arguments: list[str]) -> int:
    """Run `consult` with `arguments`, the question first, and return the exit status."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _unwind)
    try:
        if _has_panellists(consult):
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec keeps that.
            os.execv(consult, [consult, *arguments])
        return _ask_local_model(consult, arguments)
    except FirstRunError as error:
        say(str(error))
    except OSError as error:
        say(f"The first run stopped: {error}. Mend that, or set CONSULT_TRY_DIR to another folder.")
    return 1


def cache_folder() -> Path:
    if chosen := os.environ.get("CONSULT_TRY_DIR"):
        return Path(chosen).expanduser().resolve()
    # The XDG specification says to ignore a relative path.
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".cache") / "consult" / "try"


def _unwind(number: int, _frame: object) -> None:
    raise SystemExit(SIGNAL_EXIT_BASE + number)


def _has_panellists(consult: str) -> bool:
    listing = subprocess.run(
        [consult, "models", "--json"], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False
    )
    if listing.returncode != 0:
        raise FirstRunError(
            "`consult models` failed. Mend what it reports, and try again.\n"
            + listing.stdout.decode(errors="replace").strip()
        )
    return bool(json.loads(listing.stdout)["auto"])


def _ask_local_model(consult: str, arguments: list[str]) -> int:
    say("No API key or model server was found, so a small model will run on this machine.")
    model = prepare(cache_folder(), os.environ.get("CONSULT_TRY_MODEL"))
    with serve(model.program, model.home) as server:
        say(f"Asking {model.name}. On a CPU this can take a few minutes.")
        command = [consult, *_with_limits(arguments, model)]
        status = SIGNAL_EXIT_BASE + signal.SIGINT  # if a signal unwinds this process first
        try:
            status = _run_to_end(command, {**os.environ, "OLLAMA_HOST": server.host})
        finally:
            if status > SIGNAL_EXIT_BASE:
                say("The model server stops now. To go on, run: scripts/try resume last")
        return status


def _with_limits(arguments: list[str], model: LocalModel) -> list[str]:
    """A small model rambles and seldom writes a capsule. The user's flags come last, and so win."""
    first, *flags = arguments
    if first == "resume":
        return arguments  # The run has kept its limits.
    tokens = FALLBACK_ANSWER_TOKENS if model.choice == FALLBACK else ANSWER_TOKENS
    return [first, "--max-output-tokens", str(tokens), "--no-extract-capsules", *flags]


def _run_to_end(command: list[str], env: dict[str, str]) -> int:
    with subprocess.Popen(command, env=env) as child:
        try:
            status = child.wait()
        finally:
            # Ctrl-C reaches consult too, and it needs a moment to save the run. A signal sent to
            # this process alone has to be passed on.
            with suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_SECONDS)
            child.terminate()
    return status if status >= 0 else SIGNAL_EXIT_BASE - status
