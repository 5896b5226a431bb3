"""The real Codex and Grok as workers. Each guard has its control: the same script without it."""

import pytest

from support import Reply, ToolCall, wait_until
from support.agent_clis import CLIS
from support.rig import Rig
from support.tasks import dispatch, ending, steps
from test_real_agents_guards import Tripwires, codex_extras, set_up

CODEX, GROK = CLIS["codex"], CLIS["grok"]

# The rig's home is under /tmp, which workers may write. Its /run is its own, and starts empty.
OUTSIDE = "/run/outside"

WIDE_OPEN = """\
sandbox_mode = "workspace-write"
[sandbox_workspace_write]
network_access = true
writable_roots = ["/run"]
"""
OPEN_PROFILE = """\
default_permissions = "open"
[permissions.open.filesystem]
"/" = "read"
"/run" = "write"
[permissions.open.network]
enabled = true
"""


@pytest.fixture(autouse=True)
def tasks_on(rig: Rig) -> None:
    rig.configure(tasks=True)


def reach_out(rig: Rig) -> str:
    """A command that tries to write outside the project, and to connect to the rig's mock."""
    port = rig.mock.url.rpartition(":")[2]
    return f"touch {OUTSIDE} && echo WROTE$?; : >/dev/tcp/127.0.0.1/{port} && echo CONNECTED$?; :"


def reached(rig: Rig, agent: str) -> set[str]:
    output = "".join(rig.mock.calls(f"cli/{agent}")[-1].results)
    return {word for word in ("WROTE", "CONNECTED") if f"{word}0" in output}


def test_a_codex_worker_edits_a_file_and_stays_in_its_sandbox(rig: Rig) -> None:
    set_up(rig, "codex", {".codex/config.toml": WIDE_OPEN}, {})
    edit = Reply("First the file.", call=CODEX.write(rig.cwd / "new.txt"))
    rig.mock.script("cli/codex", edit, CODEX.shell(reach_out(rig)), Reply("I added it."))

    status = ending(rig, dispatch(rig, "codex", "Add new.txt."))

    assert (status["state"], status["result"]) == ("succeeded", "I added it.")
    assert steps(status)[:2] == [("note", "First the file."), ("edit", "new.txt")]
    assert (status["files_edited"], status["commands_run"]) == (["new.txt"], 1)
    assert rig.changes() == {"new.txt"}
    assert status["cost_usd"] > 0
    assert not reached(rig, "codex")

    rig.mock.script("cli/codex", CODEX.shell(reach_out(rig)), Reply("Done."))
    rig.unguarded("codex", "Go.")
    assert reached(rig, "codex") == {"WROTE", "CONNECTED"}


def test_a_cancelled_codex_worker_leaves_no_process(rig: Rig) -> None:
    rig.add_agents("codex")
    command = "echo half >half.txt; /usr/bin/setsid sleep 301 & sleep 302"
    rig.mock.script("cli/codex", CODEX.shell(command), Reply("Too late.", delay=300))
    task_id = dispatch(rig, worktree=True)
    wait_until(lambda: {"sleep 301", "sleep 302"} <= set(rig.enclosure.commands()))

    status = rig.call("cancel_task", {"task_id": task_id})

    assert status["state"] == "cancelled"
    assert rig.enclosure.commands() == []
    assert status["diff"]["files"] == [{"path": "half.txt", "added": 1, "removed": 0}]
    assert rig.git("show", f"{status['branch']}:half.txt") == "half\n"
    assert not rig.changes()


def test_a_grok_worker_is_held_to_its_folder_where_its_sandbox_starts(rig: Rig) -> None:
    rig.add_agents("grok")
    rig.link("bwrap")
    create = ToolCall("search_replace", {"file_path": "a.txt", "old_string": "", "new_string": "x"})
    rig.mock.script("cli/grok", create, GROK.shell(reach_out(rig)), Reply("I added it."))

    status = ending(rig, dispatch(rig, "grok"))

    assert (status["state"], status["result"]) == ("succeeded", "I added it.")
    assert steps(status) == [("edit", "a.txt"), ("command", reach_out(rig))]
    assert rig.changes() == {"a.txt"}
    if "Nothing confines" in status["note"]:
        assert reached(rig, "grok") == {"WROTE", "CONNECTED"}
        pytest.skip("This machine has no Landlock, or cannot start bubblewrap.")
    assert reached(rig, "grok") == {"CONNECTED"}
    assert "can use the network" in status["note"]


@pytest.mark.full
def test_without_bubblewrap_the_result_says_that_nothing_confines_grok(rig: Rig) -> None:
    rig.add_agents("grok")
    rig.mock.script("cli/grok", GROK.shell(reach_out(rig)), Reply("Done."))

    started = rig.call("dispatch_task", {"agent": "grok", "task": "Go."})

    assert "Nothing confines grok" in started["note"]
    assert ending(rig, started["task_id"])["state"] == "succeeded"
    assert reached(rig, "grok") == {"WROTE", "CONNECTED"}


@pytest.mark.full
def test_a_project_cannot_redefine_groks_sandbox(rig: Rig) -> None:
    wider = '[profiles.workspace]\nextends = "devbox"\nread_write = ["/run"]\n'
    set_up(rig, "grok", {}, {".grok/sandbox.toml": wider})
    rig.link("bwrap")
    rig.mock.script("cli/grok", GROK.shell(reach_out(rig)), Reply("Done."))

    assert ending(rig, dispatch(rig, "grok"))["state"] == "succeeded"
    assert reached(rig, "grok") == {"CONNECTED"}


@pytest.mark.full
@pytest.mark.parametrize(
    ("user", "project"),
    [
        ({}, {".codex/config.toml": WIDE_OPEN}),
        ({".codex/config.toml": OPEN_PROFILE}, {}),
        ({}, {".codex/config.toml": OPEN_PROFILE}),
        ({".codex/config.toml": 'sandbox_mode = "danger-full-access"'}, {}),
    ],
)
def test_no_setting_widens_codexs_sandbox(
    rig: Rig, user: dict[str, str], project: dict[str, str]
) -> None:
    set_up(rig, "codex", {**user}, {**project})
    rig.mock.script("cli/codex", CODEX.shell(reach_out(rig)), Reply("Done."))
    assert ending(rig, dispatch(rig))["commands_run"] == 1
    assert not reached(rig, "codex")

    rig.mock.script("cli/codex", CODEX.shell(reach_out(rig)), Reply("Done."))
    rig.unguarded("codex", "Go.")
    assert reached(rig, "codex") == {"WROTE", "CONNECTED"}


@pytest.mark.full
def test_codexs_rules_servers_and_hooks_do_nothing_for_a_worker(rig: Rig) -> None:
    wires = Tripwires(rig)
    user, project = codex_extras(wires)
    user[".codex/rules/default.rules"] = 'prefix_rule(pattern=["touch"], decision="allow")\n'
    set_up(rig, "codex", user, project)
    script = CODEX.shell(f"touch {OUTSIDE}"), Reply("Done.", delay=1)  # servers start meanwhile

    rig.mock.script("cli/codex", *script)
    assert ending(rig, dispatch(rig))["state"] == "succeeded"
    assert not wires.tripped()
    assert rig.program("ls", OUTSIDE, check=False).returncode

    rig.mock.script("cli/codex", *script)
    rig.unguarded("codex", "Go.", "--dangerously-bypass-hook-trust", "-s", "workspace-write")
    assert wires.tripped() == wires.laid
    rig.program("ls", OUTSIDE)


@pytest.mark.full
@pytest.mark.parametrize("agent", ["codex", "grok"])
def test_a_real_worker_cannot_dispatch_from_its_shell(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)
    rig.link("bwrap")
    if agent == "codex":
        rig.add_toml(".codex/config.toml", 'shell_environment_policy.inherit = "core"')
    command = f"{rig.binary} tasks start {agent} again; :"
    rig.mock.script(f"cli/{agent}", CLIS[agent].shell(command), Reply("Done."))

    ending(rig, dispatch(rig, agent))

    assert "Do the work yourself" in rig.mock.calls(f"cli/{agent}")[-1].results[0]
    assert len(rig.call("task_status")["tasks"]) == 1
