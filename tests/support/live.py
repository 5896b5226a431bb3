"""Real interactive sessions of Claude Code, Codex and Grok, each in a tmux pane inside a rig."""

import json
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from .agent_clis import codex_tool
from .exchange import Json, Reply, ToolCall
from .rig import Rig
from .sandbox import wait_until

LIVE_AGENTS = ("claude", "codex", "grok")

_PROMPTS = {"claude": "❯", "codex": "? for shortcuts", "grok": "❯"}
_APPROVING = {
    "claude": ["--permission-mode=acceptEdits"],
    "codex": [],
    "grok": ["--always-approve"],
}
_TRANSCRIPTS = {
    "claude": ".claude/projects/*/{id}.jsonl",
    "codex": ".codex/sessions/*/*/*/rollout-*-{id}.jsonl",
    "grok": ".grok/sessions/*/{id}/chat_history.jsonl",
}
_TURN_MARKS = {
    "claude": ('"turn_duration"',),
    "codex": ('"task_complete"', '"turn_aborted"'),
    "grok": ('"turn_ended"',),
}

T = TypeVar("T")


def consult_tool(agent: str, tool: str, args: Json | None = None) -> ToolCall:
    """How that CLI's model calls one of consult's tools."""
    if agent == "codex":
        return codex_tool(f"mcp__consult__{tool}", args or {})
    if agent == "grok":
        return ToolCall("use_tool", {"tool_name": f"consult__{tool}", "tool_input": args or {}})
    return ToolCall(f"mcp__consult__{tool}", args or {})


def _prepare(rig: Rig, agent: str, cwd: Path) -> None:
    """Answer beforehand all that the CLI would ask."""
    if not (rig.bin / "tmux").exists():
        rig.link("tmux")
    if not (rig.bin / agent).exists():
        rig.add_agents(agent)
    if agent == "claude":
        trusted = {str(cwd.resolve()): {"hasTrustDialogAccepted": True}}
        permissions = {"allow": ["mcp__consult", "Bash"]}
        rig.write({".claude.json": {"hasCompletedOnboarding": True, "projects": trusted}})
        rig.write({".claude/settings.json": {"permissions": permissions}})
    if agent == "codex":
        tables = {
            "[features]": "plugins = false\ndaemon_updates = false",
            f'[projects."{cwd.resolve()}"]': 'trust_level = "trusted"',
        }
        for header, keys in tables.items():
            if header not in (rig.home / ".codex/config.toml").read_text():
                rig.add_toml(".codex/config.toml", f"{header}\n{keys}")


class Live:
    """A session that is ready for its first line. The rig ends it, if the test does not.

    `flags` go to the CLI. With `consult`, `consult install` first registers the server with it.
    `resume` is the id of a conversation to go on with.
    """

    def __init__(
        self,
        rig: Rig,
        agent: str,
        *flags: str,
        cwd: Path | None = None,
        consult: bool = False,
        resume: str | None = None,
    ) -> None:
        self.rig, self.agent, self.cwd = rig, agent, cwd or rig.cwd
        self._name = uuid.uuid4().hex
        _prepare(rig, agent, self.cwd)
        if consult:
            done = rig.run("install", agent)
            assert done.returncode == 0, done.stdout + done.stderr
        self._threads = self._codex_threads()
        self._thread = resume
        if resume:
            flags = ("resume" if agent == "codex" else "--resume", resume, *flags)
        command = ["env", agent, *_APPROVING[agent], *flags]
        pane = ["-s", self._name, "-x", "200", "-y", "50", "-c", str(self.cwd)]
        # Each has a tmux server of its own, so that it starts with the rig's variables of now.
        self.pid = int(self._tmux("new-session", "-dP", "-F", "#{pane_pid}", *pane, *command))
        self.wait_for(lambda: _PROMPTS[agent] in self.screen() and self._id(), "its prompt")

    @property
    def session_id(self) -> str:
        return self.wait_for(self._id, "its id")

    @property
    def transcript(self) -> Path:
        """The file of the conversation, which most write only once something has been said."""
        return self.wait_for(self._transcript, "its transcript")

    def screen(self) -> str:
        return self._tmux("capture-pane", "-p")

    def wait_for(self, condition: Callable[[], T | None], what: str) -> T:
        """As wait_until(), but a failure shows the screen."""
        try:
            return wait_until(condition, what)
        except TimeoutError as error:
            raise TimeoutError(f"{self.agent}: {error}\n{self.screen().strip()}") from None

    def type(self, line: str) -> None:
        """Enter a line, and return without waiting for what it starts."""
        start = line[:40]
        shown = self.screen().count(start)
        self._tmux("set-buffer", "--", line, ";", "paste-buffer", "-p")  # Enter is no part of it
        self.wait_for(lambda: self.screen().count(start) > shown, "the line to show")
        self.press("Enter")

    def press(self, key: str) -> None:
        self._tmux("send-keys", key)

    def say(self, line: str) -> None:
        """Enter a line, and wait for the end of its turn."""
        turns = self.turns()
        self.type(line)
        self.wait_idle(turns + 1)

    def call(self, tool: str, args: Json | None = None) -> str:
        """Have its model call one of consult's tools. Returns what the model was given back."""
        model = f"cli/{self.agent}"
        self.rig.mock.script(model, consult_tool(self.agent, tool, args), Reply("Done."))
        self.say(f"Call {tool}.")
        return self.rig.mock.calls(model)[-1].results[-1]

    def turns(self) -> int:
        """How many turns have ended in its present conversation."""
        return sum(map(self._events().count, _TURN_MARKS[self.agent]))

    def wait_idle(self, turns: int = 1) -> None:
        """Wait until at least that many turns have ended, and no other is under way."""
        self.wait_for(lambda: self.turns() >= turns and not self._is_busy(), "the turn to end")

    def clear(self) -> None:
        """Begin a new conversation, which has a new id."""
        old = self.session_id
        self._threads, self._thread = self._codex_threads(), None
        refusals = -1

        def has_begun() -> bool:
            # Codex's terminal can learn of a turn's end later than its transcript does.
            nonlocal refusals
            if (count := self.screen().count("disabled while a task")) > refusals:
                refusals = count
                self.type("/new" if self.agent == "grok" else "/clear")
            return self._id() not in (None, old)

        self.wait_for(has_begun, "a new conversation")

    def quit(self) -> None:
        self.type("/quit")
        self._wait_gone()

    def kill(self) -> None:
        """End it as a crash would, leaving its files behind."""
        self.rig.program("bash", "-c", f"kill -KILL {self.pid}")
        self._wait_gone()

    def _wait_gone(self) -> None:
        alive = ["ps", "--pid", str(self.pid)]
        self.wait_for(lambda: self.rig.program(*alive, check=False).returncode, "it to end")

    def _tmux(self, *args: str) -> str:
        return self.rig.program("tmux", "-L", self._name, *args, check=False).stdout

    def _codex_threads(self) -> set[str]:
        return {lock.stem for lock in self.rig.home.glob(".codex/thread-writer-locks/[!.]*.lock")}

    def _record(self) -> Json:
        """What Claude Code or Grok has noted of this process."""
        try:
            if self.agent == "claude":
                text = (self.rig.home / f".claude/sessions/{self.pid}.json").read_text()
                return dict(json.loads(text))
            rows = json.loads((self.rig.home / ".grok/active_sessions.json").read_text())
            return next((row for row in reversed(rows) if row["pid"] == self.pid), {})
        except (OSError, ValueError):
            return {}

    def _id(self) -> str | None:
        if self.agent == "codex":
            self._thread = self._thread or min(self._codex_threads() - self._threads, default=None)
            return self._thread
        return self._record().get("sessionId" if self.agent == "claude" else "session_id")

    def _transcript(self) -> Path | None:
        return next(self.rig.home.glob(_TRANSCRIPTS[self.agent].format(id=self._id())), None)

    def _events(self) -> str:
        path = self._transcript()
        if path and self.agent == "grok":
            path = path.with_name("events.jsonl")
        return path.read_text(errors="replace") if path and path.exists() else ""

    def _is_busy(self) -> bool:
        if self.agent == "claude":
            return self._record().get("status") == "busy"
        began = '"task_started"' if self.agent == "codex" else '"turn_started"'
        return self._events().count(began) > self.turns()
