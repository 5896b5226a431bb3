"""A private Ollama server on loopback, which cannot outlive the process that started it."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from firstrun.report import FirstRunError, last_lines

CONTEXT_TOKENS = 8192
START_SECONDS = 60
STOP_SECONDS = 5
LOAD_SECONDS = 300

# Ollama and its runners share a process group with a watcher, which kills the group when its
# input closes. The kernel closes that pipe however this process ends, SIGKILL included.
WATCHED_SERVE = 'exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$0" serve'


@dataclass(frozen=True)
class Server:
    program: Path
    env: dict[str, str]

    @property
    def host(self) -> str:
        """The value for OLLAMA_HOST."""
        return self.env["OLLAMA_HOST"]

    def call(self, path: str, body: object = None, timeout: float = LOAD_SECONDS) -> Any:
        """One request to Ollama's own API, never through a proxy."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        data = None if body is None else json.dumps(body).encode()
        with direct.open(f"http://{self.host}{path}", data, timeout) as reply:
            return json.load(reply)

    def create(self, name: str, folder: Path) -> None:
        """Import the model that `folder`'s Modelfile describes, and prove that it loads."""
        done = subprocess.run(
            [self.program, "create", name],
            cwd=folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            check=False,
        )
        remedy = "Set CONSULT_TRY_MODEL to another model."
        if done.returncode != 0:
            reason = done.stderr.rpartition("Error: ")[2].strip()
            raise FirstRunError(f"Ollama could not import {name} ({reason}). {remedy}")
        try:
            self.call("/api/generate", {"model": name})
        except urllib.error.HTTPError as error:
            reason = error.read().decode(errors="replace")
            raise FirstRunError(f"Ollama could not load {name} ({reason}). {remedy}") from error


@contextmanager
def serve(program: Path, home: Path, context_tokens: int = CONTEXT_TOKENS) -> Iterator[Server]:
    """Run Ollama for the length of the block. Its models, key and log are all under `home`."""
    home.mkdir(parents=True, exist_ok=True)
    log = home / "server.log"
    server = Server(program, _environment(home, context_tokens))
    with log.open("wb") as output:
        # A session of its own keeps Ctrl-C from it, so that consult can first save the run.
        process = subprocess.Popen(
            ["/bin/sh", "-c", WATCHED_SERVE, program],
            env=server.env,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    with process:  # Leaving this block closes the watcher's pipe, then reaps the server.
        try:
            _wait_until_ready(server, process, log)
            yield server
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)


def _environment(home: Path, context_tokens: int) -> dict[str, str]:
    """Built from nothing, so that neither the user's keys nor their Ollama settings get in."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    return {
        "HOME": str(home),
        "PATH": os.defpath,
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_CONTEXT_LENGTH": str(context_tokens),
        "OLLAMA_NO_CLOUD": "1",
    }


def _wait_until_ready(server: Server, process: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            server.call("/api/version", timeout=1)
            return
        time.sleep(0.05)
    raise FirstRunError(
        f"Ollama did not start. Try again, or delete {server.program.parents[1]} to reinstall it. "
        f"{log} ends:\n{last_lines(log.read_text(errors='replace'))}"
    )
