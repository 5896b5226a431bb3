"""Short ways to hand out a task and to see it end."""

from typing import Any

from .exchange import Json
from .sandbox import PATIENCE, Sandbox


def dispatch(sandbox: Sandbox, agent: str = "codex", task: str = "Tidy up.", **args: Any) -> str:
    return str(sandbox.call("dispatch_task", {"agent": agent, "task": task, **args})["task_id"])


def ending(sandbox: Sandbox, task_id: str) -> Json:
    """The task's status once it has ended."""
    status = sandbox.call("task_status", {"task_id": task_id, "wait_sec": PATIENCE - 1})
    assert status["state"] != "running", status
    return status


def steps(status: Json) -> list[tuple[str, str]]:
    return [(update["kind"], update["text"]) for update in status["updates"]]
