"""A stand-in worker that a test lets through its task step by step."""

import os
from typing import Any

from .exchange import Json
from .sandbox import Sandbox
from .stand_in import SESSION, StandIn

TOOLS = {"PATH": "/usr/bin:/bin"}


def ran(command: str) -> list[Json]:
    item = {"id": command, "type": "command_execution", "command": command}
    return [
        {"type": "item.started", "item": item},
        {"type": "item.completed", "item": item | {"exit_code": 0, "status": "completed"}},
    ]


def wrote(name: str) -> list[Any]:
    changes = [{"path": name, "kind": "add"}]
    item = {"id": name, "type": "file_change", "changes": changes, "status": "completed"}
    return [
        ["run", ["/bin/sh", "-c", 'printf "one\\ntwo\\n" >"$0"', name], TOOLS],
        {"type": "item.completed", "item": item},
    ]


def reported(text: str) -> list[Json]:
    return [
        {"type": "item.completed", "item": {"id": "end", "type": "agent_message", "text": text}},
        {"type": "turn.completed", "usage": {"input_tokens": 100, "output_tokens": 10}},
    ]


class PacedWorker:
    """Codex, with tasks turned on. At the step `pause`, it waits for `go_on()`."""

    def __init__(self, sandbox: Sandbox) -> None:
        sandbox.configure(tasks=True)
        self.sandbox, self.cli = sandbox, StandIn(sandbox, "codex")
        self._gate = sandbox.home / "gate"
        wait = 'for _ in $(seq 1200); do rm "$0" && break; sleep 0.05; done'
        self.pause = ["run", ["/bin/sh", "-c", wait, os.fspath(self._gate)], TOOLS]

    def play(self, *steps: Any) -> None:
        self.cli.play({"type": "thread.started", "thread_id": SESSION}, *steps)

    def go_on(self) -> None:
        self._gate.touch()

    def start(self, task: str, *flags: str) -> str:
        started = self.sandbox.run("tasks", "start", "codex", task, *flags)
        assert started.returncode == 0, started.stderr
        return started.stdout.strip()
