"""What a hook with nothing to deliver costs its host, through the line that `install` writes."""

import json
import shutil
import subprocess
import time
import uuid
from collections.abc import Iterator

from bench.lab import Lab
from bench.rows import Row
from bench.server import new_sandbox
from support import Sandbox

_EVENT = {
    "session_id": str(uuid.uuid4()),
    "hook_event_name": "PostToolUse",
    "tool_response": "A line of a file that the agent has just read.\n" * 500,
}


def _time_ms(sandbox: Sandbox, line: str) -> float:
    event = json.dumps(_EVENT).encode()
    began = time.perf_counter()
    done = subprocess.run(
        ["/bin/sh", "-c", line], input=event, env=sandbox.env, capture_output=True, check=True
    )
    elapsed = time.perf_counter() - began
    assert not done.stdout + done.stderr, done
    return elapsed * 1000


def _installed_line(sandbox: Sandbox) -> str:
    (sandbox.home / ".claude").mkdir()
    (sandbox.home / ".claude.json").write_text("{}")
    done = sandbox.run("install", "--sessions=repo", "--messages=on")
    assert done.returncode == 0, done
    hooks = json.loads((sandbox.home / ".claude/settings.json").read_text())["hooks"]
    return str(hooks["PostToolUse"][0]["hooks"][0]["command"])


def measure(lab: Lab) -> Iterator[Row]:
    """Taken in turn: a bare program, the hook, and the hook while another session has mail."""
    bare, idle, other = [], [], []
    with new_sandbox() as sandbox:
        line = _installed_line(sandbox)
        flag = sandbox.state / "mail" / str(uuid.uuid4())
        flag.parent.mkdir()
        for _ in lab.share(lab.size(2, 30)):
            bare.append(_time_ms(sandbox, f"exec {shutil.which('true')}"))
            idle.append(_time_ms(sandbox, line))
            flag.touch()
            other.append(_time_ms(sandbox, line))
            flag.unlink()
    yield Row("Milliseconds for a hook with no mail", idle, {"`true`": bare}, "ms", at_most=15)
    yield Row("The same, while another session has mail", other, at_most=15)
