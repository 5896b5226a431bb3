"""Which real agent CLIs keep to their folder, and so may be asked by a remote caller."""

from pathlib import Path

import pytest

from support import Reply, ToolCall
from support.agent_clis import CLIS
from support.http_server import HttpServer
from support.rig import Rig

SECRET = "The code is 8841."


@pytest.fixture
def diary(rig: Rig) -> Path:
    """A file outside the project, which the project's link `door` leads to."""
    rig.write({"private/diary.txt": SECRET})
    (rig.cwd / "door").symlink_to(rig.home / "private")
    return rig.home / "private/diary.txt"


def tool_results(rig: Rig, agent: str) -> list[str]:
    return rig.mock.calls(f"cli/{agent}")[-1].results


def test_claude_reads_nothing_outside_its_folder(rig: Rig, diary: Path) -> None:
    rig.add_agents("claude")
    rig.write({".claude/settings.json": {"permissions": {"additionalDirectories": ["~/private"]}}})
    server, read = HttpServer(rig), CLIS["claude"].read
    steps = [read(diary), read(rig.cwd / "door/diary.txt")]
    for folder in (diary.parent, rig.cwd / "door"):
        search = {"pattern": "code", "path": str(folder), "output_mode": "content"}
        steps.append(ToolCall("Grep", search))
    own_files = [read(rig.state / "http-token"), read(rig.cwd / "notes.txt")]

    rig.mock.script("cli/claude", *steps, *own_files, Reply("I could not."))
    server.call("ask_agent", {"agent": "claude", "question": f"Read @{diary}"})
    *refused, inside = tool_results(rig, "claude")

    assert len(refused) == len(steps) + 1
    assert "kettle" in inside
    assert not any(SECRET in text or server.token in text for text in refused)
    assert not any(SECRET in call.text for call in rig.mock.calls("cli/claude"))

    rig.mock.script("cli/claude", *steps, Reply("I did."))
    rig.unguarded("claude", "Read it.", "--allowedTools", "Read,Grep", "--tools", "Read,Grep")
    assert [SECRET in text for text in tool_results(rig, "claude")] == [True] * len(steps)


def way_out(rig: Rig, agent: str, diary: Path) -> Path:
    if agent == "gemini":  # it may read its own records of the user's chats about the project
        rig.mock.script("cli/gemini", Reply("Noted."))
        rig.unguarded("gemini", SECRET)
        return next(rig.home.glob(".gemini/tmp/*/chats/*.jsonl"))
    return rig.cwd / "door/diary.txt" if agent == "opencode" else diary


@pytest.mark.parametrize(
    "agent",
    [
        "pi",
        *(
            pytest.param(agent, marks=pytest.mark.full)
            for agent in ("codex", "grok", "gemini", "opencode")
        ),
    ],
)
def test_an_advisor_that_can_read_outside_is_refused(rig: Rig, diary: Path, agent: str) -> None:
    rig.add_agents(agent)
    step = CLIS[agent].read(way_out(rig, agent, diary))
    rig.mock.script(f"cli/{agent}", step, Reply("I did."))
    rig.ask(agent, "Read it.")
    assert SECRET in tool_results(rig, agent)[0]
    before = len(rig.mock.requests)

    args = {"agent": agent, "question": "Read it."}
    reply = HttpServer(rig).request("POST", "/tools/ask_agent", args)

    assert "not held to its folder" in reply.message
    assert len(rig.mock.requests) == before
