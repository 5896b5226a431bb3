"""Stand-ins for agent CLIs, for faults that the real ones cannot be made to show, and for agy."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from .exchange import Json
from .sandbox import Sandbox

ANSWER = "Use DuckDB."
SESSION = "11111111-2222-4333-8444-555555555555"

CLAUDE_INIT = {"type": "system", "subtype": "init", "session_id": SESSION, "tools": ["Read"]}
CLAUDE_RESULT = {
    "type": "result",
    "result": ANSWER,
    "usage": {"input_tokens": 100, "output_tokens": 10},
}
_TURNS: dict[str, list[Json]] = {
    "claude": [CLAUDE_INIT, CLAUDE_RESULT],
    "codex": [
        {"type": "thread.started", "thread_id": SESSION},
        {"type": "item.completed", "item": {"type": "agent_message", "text": ANSWER}},
        {"type": "turn.completed", "usage": {"input_tokens": 100, "output_tokens": 10}},
    ],
    "grok": [
        {"type": "available_commands", "tools": ["read_file"]},
        {"type": "text", "data": ANSWER},
        {"type": "end", "stopReason": "end_turn", "sessionId": SESSION},
    ],
    "agy": [
        {"event": "init", "conversation_id": SESSION},
        {"event": "step_update", "step_update": {"text_delta": "Let me look."}},
        {"event": "step_update", "step_update": {"tool_name": "view_file"}},
        {"event": "result", "result": {"status": "SUCCESS", "response": ANSWER}},
    ],
    "gemini": [
        {"type": "message", "role": "assistant", "content": ANSWER},
        {"type": "result", "status": "success"},
    ],
    "pi": [
        {"type": "message_end", "message": {"role": "assistant", "content": [{"text": ANSWER}]}},
        {"type": "agent_settled"},
    ],
    "opencode": [
        {"type": "text", "part": {"text": ANSWER}},
        {"type": "step_finish", "part": {"reason": "stop"}},
    ],
}
_SIGN_INS: dict[str, dict[str, Json]] = {
    "claude": {".claude/.credentials.json": {"claudeAiOauth": {"subscriptionType": "max"}}},
    "codex": {".codex/auth.json": {"tokens": {}}},
    "grok": {".grok/auth.json": {"issuer": {"key": "made-up"}}},
    "agy": {},
    "gemini": {
        ".gemini/settings.json": {"security": {"auth": {"selectedType": "oauth-personal"}}},
        ".gemini/oauth_creds.json": {},
    },
    "pi": {".pi/agent/auth.json": {"openai-codex": {"type": "oauth"}}},
    "opencode": {".local/share/opencode/auth.json": {"github-copilot": {"type": "oauth"}}},
}
AGENTS = list(_TURNS)


def save(folder: Path, name: str, content: str | Json) -> None:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


class StandIn:
    """A program on the sandbox's PATH that answers ANSWER, until given other steps.

    A step is an event to print, or one of the actions in stand_in_cli.py.
    """

    def __init__(self, sandbox: Sandbox, name: str, signed_in: bool = True) -> None:
        self.sandbox, self.name, self.program = sandbox, name, sandbox.bin / name
        source = Path(__file__).with_name("stand_in_cli.py").read_text()
        self.program.write_text(f"#!{sys.executable} -IS\n{source}")
        self.program.chmod(0o755)
        commands = {
            "--version": [["stdout", f"{name} 99.0.0\n"]],
            "auth": [{"loggedIn": False}, ["exit", 1]],
            "mcp": [["stdout", "[]"]],
            "inspect": [{"projectTrusted": False}],
            "models": [["stdout", "one\ntwo\n"] if signed_in else ["exit", 1]],
        }
        self._script: Json = {"commands": commands}
        self.play(*_TURNS.get(name, ()))
        for path, content in _SIGN_INS.get(name, {}).items() if signed_in else ():
            save(sandbox.home, path, content)

    def play(self, *steps: Any, reads_prompt: bool = True) -> None:
        """Set what it does when it is asked a question."""
        self._script |= {"steps": steps, "reads_prompt": reads_prompt}
        save(self.program.parent, f"{self.name}.json", self._script)

    def on(self, command: str, *steps: Any) -> None:
        """Set what it does when its first argument is `command`."""
        self._script["commands"][command] = steps
        save(self.program.parent, f"{self.name}.json", self._script)

    def noted(self, kind: str) -> list[Any]:
        """What it has recorded: its `calls`, `commands`, `pids`, or what it `ran`."""
        log = self.program.with_suffix(f".{kind}")
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [json.loads(line) for line in lines]

    def ask(self, question: str = "Polars or DuckDB?", **args: Any) -> Json:
        return self.sandbox.call("ask_agent", {"agent": self.name, "question": question, **args})

    def failure(self, **args: Any) -> str:
        """The message with which a question fails."""
        request = {"agent": self.name, "question": "Polars or DuckDB?", **args}
        return str(self.sandbox.call_error("ask_agent", request)["message"])
