"""What the tests of reviews share: a repository with a bug, and reviewers' replies."""

import json
import subprocess
from pathlib import Path
from typing import Any

from .exchange import Json, Reply
from .sandbox import Sandbox

BEFORE = """int sum(const int *items, int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += items[i];
    return total;
}
"""
AFTER = BEFORE.replace("i < count", "i <= count")
LOOP = "for (int i = 0; i <= count; i++)"


def git(sandbox: Sandbox, *args: str, cwd: Path | None = None, check: bool = True) -> str:
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *args]
    done = subprocess.run(
        command, cwd=cwd or sandbox.cwd, env=sandbox.env, capture_output=True, check=check
    )
    return done.stdout.decode()


def write(sandbox: Sandbox, files: dict[str, str | bytes]) -> None:
    for name, content in files.items():
        path = sandbox.cwd / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def commit(sandbox: Sandbox, files: dict[str, str | bytes]) -> None:
    if not (sandbox.cwd / ".git").exists():
        git(sandbox, "init", "-b", "main")
    write(sandbox, files)
    git(sandbox, "add", "-A")
    git(sandbox, "commit", "-m", "A commit")


def plant_bug(sandbox: Sandbox) -> None:
    commit(sandbox, {"src/sum.c": BEFORE, "main.c": "int main(void)\n{\n    return run();\n}\n"})
    write(sandbox, {"src/sum.c": AFTER})


def finding(problem: str = "The loop reads one item past the end.", **fields: Any) -> Json:
    usual = {"file": "src/sum.c", "line": 4, "code": LOOP, "severity": "high", "fix": "Use <."}
    return usual | {"problem": problem} | fields


def found(*findings: Json, **reply: Any) -> Reply:
    return Reply(json.dumps({"findings": findings}), **reply)


def review(sandbox: Sandbox, *agents: str, **args: Any) -> Json:
    """Review with the models named, or with ada. Unscripted, they find nothing."""
    sandbox.mock.default = found()
    return sandbox.call("review_changes", {"agents": sandbox.add_models(*agents or ["ada"])} | args)


def shown(sandbox: Sandbox, model: str = "ada") -> str:
    """The change as a model was last sent it."""
    return sandbox.mock.calls(model)[-1].prompt.split("</change>")[0]
