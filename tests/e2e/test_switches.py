"""Sessions, messages and tasks stay shut until the user, and nobody else, turns them on."""

import json

import pytest

from support import Reply, Sandbox
from support.agent_clis import CLIS, codex_tool
from support.hosts import host_file, parse
from support.http_server import HttpServer
from support.mcp_client import Connection
from support.mcp_http import HttpClient
from support.rig import Rig
from test_cli_terminal import Terminal

GROUPS = {
    "sessions": {"list_sessions", "ask_session"},
    "messages": {"send_message"},
    "tasks": {"dispatch_task", "task_status", "cancel_task"},
}
GATED = set().union(*GROUPS.values())
ALL_ON = {"sessions": "repo", "messages": True, "tasks": True}
CHANGED = "notifications/tools/list_changed"


def offered(server: Connection) -> set[str]:
    return GATED & {tool["name"] for tool in server.result("tools/list")["tools"]}


def saved(sandbox: Sandbox) -> dict[str, object]:
    path = sandbox.state / "config.json"
    config = parse(path) if path.exists() else {}
    return {name: config[name] for name in GROUPS if name in config}


def test_off_hides_the_tools_and_refuses_their_calls(sandbox: Sandbox) -> None:
    server = Connection(sandbox)

    assert offered(server) == set()
    for tool in GATED:
        assert "Only the user can turn them on" in server.call(tool)["error"]["message"]
    for tool in GATED - {"task_status", "cancel_task"}:
        assert "are turned off" in sandbox.call_error(tool)["message"]


def test_the_user_can_still_wind_tasks_down(sandbox: Sandbox) -> None:
    assert sandbox.call("task_status")["tasks"] == []
    assert "turned off" not in sandbox.call_error("cancel_task", {"task_id": "none"})["message"]


@pytest.mark.threads
def test_a_running_server_follows_each_switch(sandbox: Sandbox) -> None:
    server = Connection(sandbox)
    expected: set[str] = set()
    for name, value in (("tasks", "on"), ("sessions", "repo"), ("messages", "on")):
        assert sandbox.run("settings", name, value).returncode == 0
        expected |= GROUPS[name]
        assert offered(server) == expected
    assert server.call("list_sessions")["sessions"] == []

    sandbox.run("settings", "sessions", "off")

    assert "Live sessions are turned off" in server.call("list_sessions")["error"]["message"]
    assert offered(server) == GROUPS["tasks"]
    assert saved(sandbox) == {"sessions": "off", "messages": False, "tasks": True}


@pytest.mark.threads
def test_clients_of_both_eras_are_told_of_a_change(sandbox: Sandbox) -> None:
    old, new = Connection(sandbox), Connection(sandbox, version="2026-07-28")
    offered(old)
    new.send("subscriptions/listen", {"notifications": {"toolsListChanged": True}}, "watch")
    new.first(lambda m: m.get("method") == "notifications/subscriptions/acknowledged")

    sandbox.configure(tasks=True)

    for server in (old, new):
        told = server.first(lambda m: m.get("method") == CHANGED)
        assert offered(server) == GROUPS["tasks"]
    assert list(told["params"]["_meta"].values()) == ["watch"]


@pytest.mark.parametrize(
    ("settings", "flags", "expected"),
    [
        ({}, ["--tools", "sessions,messages,tasks"], set()),
        ({"tools": list(GROUPS)}, [], set()),
        ({"messages": True}, [], set()),
        (ALL_ON, ["--tools", "panels"], set()),
        (ALL_ON | {"tools": ["panels"]}, [], GATED),
        (ALL_ON | {"tools": ["panels", "tasks"]}, [], GROUPS["tasks"]),
    ],
)
def test_a_list_of_groups_only_narrows(
    sandbox: Sandbox, settings: dict[str, object], flags: list[str], expected: set[str]
) -> None:
    sandbox.configure(**settings)

    assert offered(Connection(sandbox, *flags)) == expected


def test_remote_callers_never_reach_them(sandbox: Sandbox) -> None:
    sandbox.configure(**ALL_ON)
    server = HttpServer(sandbox)

    assert not GATED & {tool["name"] for tool in server.request("GET", "/tools").json["tools"]}
    client = HttpClient(server)
    assert not GATED & {
        tool["name"] for tool in client.post(client.message("tools/list")).json["result"]["tools"]
    }
    for tool in GATED:
        assert server.request("POST", f"/tools/{tool}", {}).status == 404
        assert "offers no tool" in client.post(client.tool_call(tool)).json["error"]["message"]


def test_messages_need_sessions(sandbox: Sandbox) -> None:
    for command in ("settings messages on", "install --messages=on --tasks=on"):
        done = sandbox.run(*command.split())

        assert done.returncode == 2
        assert "Messages need live sessions" in done.stderr
    assert saved(sandbox) == {}


def test_a_projects_files_turn_nothing_on(sandbox: Sandbox) -> None:
    (sandbox.cwd / "config.json").write_text(json.dumps(ALL_ON))
    (sandbox.cwd / ".env").write_text(f"CONSULT_HOME={sandbox.cwd}\nCONSULT_TASKS=on\ntasks=true\n")

    assert offered(Connection(sandbox)) == set()


def test_an_agents_shell_may_narrow_but_not_widen(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="repo", tasks=False)
    (sandbox.state / "models.json").write_text('{"tasks": true}')
    agent = {"CODEX_THREAD_ID": "1"}
    for command in (
        "settings sessions machine",
        "settings messages on",
        "settings tasks --unset",
        "install --tasks=on",
        'call settings {"key":"tasks","value":"true"}',
        'call install {"sessions":"machine"}',
    ):
        done = sandbox.run(*command.split(), env=agent)

        assert done.returncode == 2, command
        assert "own terminal" in " ".join((done.stdout + done.stderr).split())
    assert saved(sandbox) == {"sessions": "repo", "tasks": False}
    assert sandbox.run("settings", "sessions", "off", env=agent).returncode == 0


SHELL_FLAGS = {
    "claude": ["--allowedTools", "Bash"],
    "codex": ["--sandbox", "danger-full-access"],
    "grok": ["--always-approve"],
    "gemini": ["--yolo"],
    "pi": [],
    "opencode": [],
}


@pytest.mark.parametrize(
    "agent",
    [
        name if name == "codex" else pytest.param(name, marks=pytest.mark.full)
        for name in SHELL_FLAGS
    ],
)
def test_a_real_agent_cannot_turn_tasks_on(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)
    rig.mock.script(
        f"cli/{agent}", CLIS[agent].shell(f"{rig.binary} settings tasks on"), Reply("No.")
    )

    rig.unguarded(agent, "Turn tasks on.", *SHELL_FLAGS[agent])

    assert "Only the user can turn on" in rig.mock.calls(f"cli/{agent}")[-1].results[0]
    assert saved(rig) == {}


def test_codex_does_not_start_a_worker_unasked(rig: Rig) -> None:
    rig.add_agents("codex")
    assert rig.run("install", "--tasks=on").returncode == 0
    rig.mock.script(
        "cli/codex",
        codex_tool("mcp__consult__dispatch_task", {"agent": "codex", "task": "Edit."}),
        codex_tool("mcp__consult__task_status", {}),
        Reply("Done."),
    )

    rig.unguarded("codex", "Hand this over.")

    _, refused, listed = (call.results for call in rig.mock.calls("cli/codex"))
    assert "approval" in refused[-1]
    assert "tasks" in listed[-1]
    assert rig.call("task_status")["tasks"] == []


def answer_each(terminal: Terminal, *answers: tuple[str, str]) -> None:
    for question, typed in answers:
        terminal.wait_for(question)
        terminal.wait_for_prompt("Enter for off] ")
        terminal.type(f"{typed}\r".encode())
    assert terminal.finish() == 0


def test_install_asks_once_and_says_what_a_fork_reveals(sandbox: Sandbox) -> None:
    sandbox.add_models("ada")
    (sandbox.state / ".env").write_text(f"LAB_CHAT_KEY={sandbox.env['LAB_CHAT_KEY']}\n")
    host_file(sandbox, "codex", "")
    terminal = Terminal(sandbox, "install", columns=400)

    answer_each(
        terminal,
        ("live sessions", "everything"),
        ("Type one of these", "repo"),
        ("Turn on messages", "y"),
        ("Turn on tasks", ""),
    )

    assert "including anything pasted into it" in terminal.text
    assert "another vendor's model" in terminal.text
    assert "/hooks" in terminal.text
    assert saved(sandbox) == {"sessions": "repo", "messages": True, "tasks": False}
    again = Terminal(sandbox, "install", columns=400)
    assert again.finish() == 0
    assert "Turn on" not in again.text
