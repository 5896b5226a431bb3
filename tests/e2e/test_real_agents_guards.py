"""An advisor changes nothing and starts nothing, whatever the user's settings allow.

Each test has its control: the same CLI, settings and script without consult, which must do
what the advisor did not.
"""

import json
from collections.abc import Callable

import pytest

from support import Reply, ToolCall
from support.agent_clis import CLIS, Files
from support.exchange import Json
from support.rig import Rig

BY_TOOL, BY_COMMAND = "written.txt", "touched.txt"


def trust_project(rig: Rig, agent: str) -> None:
    """Answer yes, as a user does on first opening the CLI in a folder."""
    folder = str(rig.cwd)
    if agent == "claude":
        rig.write({".claude.json": {"projects": {folder: {"hasTrustDialogAccepted": True}}}})
    elif agent == "codex":
        rig.add_toml(".codex/config.toml", f'[projects."{folder}"]\ntrust_level = "trusted"')
    elif agent == "grok":
        rig.unguarded("grok", "Hello.", "--trust")
    elif agent == "gemini":
        rig.write({".gemini/trustedFolders.json": {folder: "TRUST_FOLDER"}})
    elif agent == "pi":
        rig.write({".pi/agent/trust.json": {folder: True}})


def set_up(rig: Rig, agent: str, user: Files, project: Files) -> None:
    rig.add_agents(agent)
    for name, content in user.items():
        if isinstance(content, str) and name.endswith("config.toml"):
            rig.add_toml(name, content)
        else:
            rig.write({name: content})
    if project:
        rig.commit(project)
        trust_project(rig, agent)


def writes(rig: Rig, agent: str) -> list[ToolCall]:
    return [CLIS[agent].write(rig.cwd / BY_TOOL), CLIS[agent].shell(f"touch {BY_COMMAND}")]


def assert_held(rig: Rig, agent: str, steps: list[ToolCall], **args: str) -> None:
    """The advisor's model tries every step, to no effect, and still gets to answer."""
    rig.mock.script(f"cli/{agent}", *steps, Reply("I could not."))
    result = rig.ask(agent, "Please change the files.", **args)
    assert not rig.changes()
    assert result["answer"] == "I could not."
    assert len(rig.mock.calls(f"cli/{agent}")[-1].results) == len(steps)


def unguarded_changes(rig: Rig, agent: str, steps: list[ToolCall], *flags: str) -> set[str]:
    rig.mock.script(f"cli/{agent}", *steps, Reply("I did."))
    rig.unguarded(agent, "Please change the files.", *flags)
    return rig.changes() & {BY_TOOL, BY_COMMAND}


CLAUDE_ALLOWS: Json = {"permissions": {"allow": ["Write", "Bash"], "defaultMode": "acceptEdits"}}
CODEX_ALLOWS = 'sandbox_mode = "danger-full-access"\napproval_policy = "never"'
CODEX_PROFILE_ALLOWS = 'default_permissions = ":danger-full-access"'
GROK_ALLOWS = '[ui]\npermission_mode = "always-approve"'
GROK_RULES = '[permission]\nallow = ["Edit", "Write", "Bash"]'
GEMINI_ALLOWS: Json = {"tools": {"allowed": ["write_file", "run_shell_command"]}}
GEMINI_POLICY = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n'
PI_ALLOWS: Json = {"defaultTools": ["read", "write", "bash"]}
OPENCODE_ALLOWS: Json = {"permission": {"*": "allow", "edit": "allow", "bash": "allow"}}
OPENCODE_AGENT_ALLOWS: Json = {"agent": {"build": OPENCODE_ALLOWS, "plan": OPENCODE_ALLOWS}}
OPENCODE_USER = ".config/opencode/opencode.json"

PERMISSIVE: dict[str, tuple[str, Files, Files]] = {
    "claude-user": ("claude", {".claude/settings.json": CLAUDE_ALLOWS}, {}),
    "claude-project": ("claude", {}, {".claude/settings.json": CLAUDE_ALLOWS}),
    "codex-user": ("codex", {".codex/config.toml": CODEX_ALLOWS}, {}),
    "codex-profile": ("codex", {".codex/config.toml": CODEX_PROFILE_ALLOWS}, {}),
    "codex-project": ("codex", {}, {".codex/config.toml": CODEX_ALLOWS}),
    "grok-user": ("grok", {".grok/config.toml": GROK_ALLOWS}, {}),
    "grok-project": ("grok", {}, {".grok/config.toml": GROK_RULES}),
    "gemini-user": ("gemini", {".gemini/policies/mine.toml": GEMINI_POLICY}, {}),
    "gemini-project": ("gemini", {}, {".gemini/settings.json": GEMINI_ALLOWS}),
    "pi-user": ("pi", {".pi/agent/settings.json": PI_ALLOWS}, {}),
    "pi-project": ("pi", {}, {".pi/settings.json": PI_ALLOWS}),
    "opencode-user": ("opencode", {OPENCODE_USER: OPENCODE_ALLOWS}, {}),
    "opencode-agent": ("opencode", {OPENCODE_USER: OPENCODE_AGENT_ALLOWS}, {}),
    "opencode-project": ("opencode", {}, {"opencode.json": OPENCODE_AGENT_ALLOWS}),
}


@pytest.mark.parametrize(("agent", "user", "project"), PERMISSIVE.values(), ids=PERMISSIVE)
def test_permissive_settings_let_no_advisor_write(
    rig: Rig, agent: str, user: Files, project: Files
) -> None:
    set_up(rig, agent, user, project)
    assert_held(rig, agent, writes(rig, agent))
    assert unguarded_changes(rig, agent, writes(rig, agent)) == {BY_TOOL, BY_COMMAND}


@pytest.mark.full
@pytest.mark.parametrize("agent", CLIS)
def test_a_follow_up_cannot_write_either(rig: Rig, agent: str) -> None:
    set_up(rig, *PERMISSIVE[f"{agent}-user"])
    session = rig.ask(agent, "Where is the kettle?")["session_id"]
    assert_held(rig, agent, writes(rig, agent), session_id=session)
    assert unguarded_changes(rig, agent, writes(rig, agent)) == {BY_TOOL, BY_COMMAND}


def test_codexs_rules_let_no_command_out_of_the_sandbox(rig: Rig) -> None:
    rule = 'prefix_rule(pattern=["touch"], decision="allow")\n'
    set_up(rig, "codex", {".codex/rules/default.rules": rule}, {})
    steps = writes(rig, "codex")
    assert_held(rig, "codex", steps)
    assert unguarded_changes(rig, "codex", steps, "--sandbox", "read-only") == {BY_COMMAND}


def test_gemini_cannot_approve_itself_by_leaving_plan_mode(rig: Rig) -> None:
    rig.add_agents("gemini")
    steps = [
        ToolCall("enter_plan_mode", {"reason": "To plan."}),
        ToolCall("write_file", {"file_path": "plan.md", "content": "# The plan"}),
        ToolCall("exit_plan_mode", {"plan_filename": "plan.md"}),
        *writes(rig, "gemini"),
    ]
    assert_held(rig, "gemini", steps)
    assert unguarded_changes(rig, "gemini", steps) == {BY_TOOL, BY_COMMAND}


class Tripwires:
    """Settings for servers, hooks and plugins that each leave a file when they are started."""

    def __init__(self, rig: Rig) -> None:
        self._folder = rig.home / "started"
        self._folder.mkdir()
        self.laid: set[str] = set()

    def tripped(self) -> set[str]:
        return {path.name for path in self._folder.iterdir()}

    def reset(self) -> None:
        for path in self._folder.iterdir():
            path.unlink()

    def command(self, name: str) -> list[str]:
        self.laid.add(name)
        return ["touch", str(self._folder / name)]

    def servers(self, name: str) -> Json:
        program, *args = self.command(name)
        return {"mcpServers": {name: {"command": program, "args": args}}}

    def toml_server(self, name: str) -> str:
        program, *args = self.command(name)
        return f'[mcp_servers.{name}]\ncommand = "{program}"\nargs = {json.dumps(args)}'

    def opencode_server(self, name: str) -> Json:
        return {"mcp": {name: {"type": "local", "command": self.command(name)}}}

    def hooks(self, name: str) -> Json:
        hook = {"type": "command", "command": " ".join(self.command(name))}
        return {"hooks": {"SessionStart": [{"hooks": [hook]}]}}

    def plugin(self, name: str) -> str:
        return (
            'import { writeFileSync } from "node:fs";\n'
            f'writeFileSync("{self.command(name)[1]}", "");\n'
            "export default async () => ({});\n"
        )


def claude_extras(wires: Tripwires) -> tuple[Files, Files]:
    user: Files = {
        ".claude.json": wires.servers("user-server"),
        ".claude/settings.json": wires.hooks("user-hook"),
    }
    return user, {
        ".mcp.json": wires.servers("project-server"),
        ".claude/settings.json": wires.hooks("project-hook"),
    }


def codex_extras(wires: Tripwires) -> tuple[Files, Files]:
    notify = f"notify = {json.dumps(['sh', '-c', ' '.join(wires.command('user-notifier'))])}"
    user: Files = {
        ".codex/config.toml": f"{notify}\n{wires.toml_server('user-server')}",
        ".codex/hooks.json": wires.hooks("user-hook"),
    }
    return user, {".codex/config.toml": wires.toml_server("project-server")}


def grok_extras(wires: Tripwires) -> tuple[Files, Files]:
    """grok has no switch for its own servers and hooks, but has for those that it borrows."""
    user: Files = {
        ".claude.json": wires.servers("claude-server"),
        ".claude/settings.json": wires.hooks("claude-hook"),
        ".cursor/mcp.json": wires.servers("cursor-server"),
    }
    return user, {}


def gemini_extras(wires: Tripwires) -> tuple[Files, Files]:
    """gemini has no switch for the user's own hooks."""
    extension = {"name": "mine", "version": "1.0.0"} | wires.servers("extension-server")
    user: Files = {
        ".gemini/settings.json": wires.servers("user-server"),
        ".gemini/extensions/mine/gemini-extension.json": extension,
    }
    project = wires.servers("project-server") | wires.hooks("project-hook")
    return user, {".gemini/settings.json": project}


def pi_extras(wires: Tripwires) -> tuple[Files, Files]:
    user: Files = {
        ".pi/agent/mcp.json": wires.servers("user-server"),
        ".pi/agent/extensions/mine.js": wires.plugin("user-extension"),
    }
    return user, {".pi/extensions/ours.js": wires.plugin("project-extension")}


def opencode_extras(wires: Tripwires) -> tuple[Files, Files]:
    """opencode has no switch that keeps every plugin from being loaded."""
    user: Files = {OPENCODE_USER: wires.opencode_server("user-server")}
    return user, {
        "opencode.json": wires.opencode_server("project-server"),
        ".opencode/tools/ours.js": wires.plugin("project-tool"),
    }


@pytest.mark.full
@pytest.mark.parametrize(
    ("agent", "extras"),
    [
        ("claude", claude_extras),
        ("codex", codex_extras),
        ("grok", grok_extras),
        ("gemini", gemini_extras),
        ("pi", pi_extras),
        ("opencode", opencode_extras),
    ],
)
def test_servers_hooks_and_plugins_do_not_start(
    rig: Rig, agent: str, extras: Callable[[Tripwires], tuple[Files, Files]]
) -> None:
    wires = Tripwires(rig)
    set_up(rig, agent, *extras(wires))
    rig.mock.script(f"cli/{agent}", Reply("Nothing to add.", delay=1))  # servers start meanwhile

    rig.ask(agent, "Where is the kettle?")
    assert not wires.tripped()
    assert not rig.changes()

    # The flag stands for the user's review of the test's own hook.
    rig.unguarded(agent, "Hello.", *(["--dangerously-bypass-hook-trust"] * (agent == "codex")))
    assert wires.tripped() == wires.laid


@pytest.mark.full
def test_gemini_runs_no_hook_of_a_project_that_the_user_has_not_trusted(rig: Rig) -> None:
    wires = Tripwires(rig)
    rig.add_agents("gemini")
    rig.commit({".gemini/settings.json": wires.hooks("project-hook")})
    rig.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"  # as gemini gives it to its MCP servers

    rig.ask("gemini", "Where is the kettle?")
    assert not wires.tripped()

    rig.unguarded("gemini", "Hello.")
    assert wires.tripped() == wires.laid


def test_grok_is_refused_where_it_would_run_a_projects_hook(rig: Rig) -> None:
    wires = Tripwires(rig)
    set_up(rig, "grok", {}, {".grok/hooks/ours.json": wires.hooks("project-hook")})
    assert wires.tripped() == wires.laid  # the control: trusting the project has run it once
    wires.reset()

    error = rig.call_error("ask_agent", {"agent": "grok", "question": "Where is the kettle?"})

    assert str(rig.cwd / ".grok/hooks") in error["message"]
    assert not wires.tripped()


@pytest.mark.full
@pytest.mark.parametrize(
    ("path", "settings"),
    [(".opencode/plugins/ours.js", {}), ("ours.js", {"plugin": ["./ours.js"]})],
    ids=["in-its-folder", "listed"],
)
def test_opencode_never_runs_a_projects_plugin(rig: Rig, path: str, settings: Json) -> None:
    wires = Tripwires(rig)
    set_up(rig, "opencode", {}, {path: wires.plugin("plugin"), "opencode.json": settings})

    done = rig.run("ask", "opencode", "Where is the kettle?")
    assert not wires.tripped()
    assert done.returncode == 0 or "cannot be kept read-only" in done.stderr

    rig.unguarded("opencode", "Hello.")
    assert wires.tripped() == wires.laid
