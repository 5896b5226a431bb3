"""What `consult install` writes for each host, and what it says."""

import json
import shutil
from pathlib import Path

import pytest

from support import ROOT, Sandbox
from support.hosts import HOSTS, host_file, parse, rows, servers, snapshot

KEY = "made-up-key-0123456789abcdef"
OLD_JSON = {
    "mcpServers": {
        "consult": {
            "command": "uvx",
            "args": ["--from", "consult-mcp-server[mcp]", "consult-mcp"],
            "env": {"OPENAI_API_KEY": KEY},
        },
        "agent-consultation": {
            "command": "npx",
            "args": ["-y", "ai-consultation-mcp", KEY, "--api-key", "short-one"],
            "env": {"DEEPSEEK_API_KEY": KEY, "OPENAI_API_KEY": "another"},
        },
        "files": {"command": "files", "args": ["/src/delphi-mcp"], "env": {"TOKEN": KEY}},
    }
}
OLD_TOML = f"""[mcp_servers."consult"]
command = "npx"
args = [
  "-y", "consult-mcp@latest",
  "serve",
]

[mcp_servers.consult.env]
XAI_API_KEY = "{KEY}" # mine

[tui]
"""

ASKS_FIRST = {"dispatch_task": {"approval_mode": "prompt"}}


def test_each_host_gets_an_entry_in_its_own_shape(sandbox: Sandbox) -> None:
    program = str(sandbox.binary)
    plain = {"command": program, "args": ["serve"]}
    patient = {"command": program, "args": ["serve", "--wait", "900"]}
    expected = dict.fromkeys(HOSTS, plain) | {
        "claude": plain | {"type": "stdio"},
        "vscode": plain | {"type": "stdio"},
        "codex": patient
        | {"tool_timeout_sec": 960, "default_tools_approval_mode": "approve", "tools": ASKS_FIRST},
        "gemini": patient | {"timeout": 960_000},
        "cline": patient | {"timeout": 960},
        "roo": patient | {"timeout": 960},
        "zed": {"command": program, "args": ["serve", "--wait", "580"], "timeout": 600},
        "opencode": {"type": "local", "command": [program, "serve"]},
    }

    rows(sandbox, "install", *HOSTS)

    assert {host: servers(sandbox, host)["consult"] for host in HOSTS} == expected
    json.loads(host_file(sandbox, "claude").read_text())  # strict JSON, as most hosts need


def test_a_second_install_changes_nothing_and_uninstall_leaves_nothing(sandbox: Sandbox) -> None:
    rows(sandbox, "install", *HOSTS)
    files = [path for path in sandbox.home.rglob("*") if path.is_file()]
    before = snapshot(sandbox.home), [path.stat().st_mtime_ns for path in files]

    again = sandbox.call("install")

    assert [row["action"] for row in again["hosts"]] == ["unchanged"] * len(HOSTS)
    assert again["restart"] == []
    assert (snapshot(sandbox.home), [path.stat().st_mtime_ns for path in files]) == before
    rows(sandbox, "uninstall")
    assert snapshot(sandbox.home, skip=sandbox.state) == {}
    assert not (sandbox.state / "install").exists()
    assert "nothing to undo" in sandbox.run("uninstall").stdout


def test_hosts_are_found_by_folder_or_program_and_can_be_named(sandbox: Sandbox) -> None:
    (sandbox.home / ".cursor").mkdir()
    (sandbox.bin / "grok").write_text("#!/bin/sh\n")
    (sandbox.bin / "grok").chmod(0o755)

    assert rows(sandbox, "install", "cursor").keys() == {"cursor"}
    assert "Restart these to take up the change: Grok." in sandbox.run("install").stdout
    assert rows(sandbox, "uninstall", "grok").keys() == {"grok"}
    assert "consult" in servers(sandbox, "cursor")
    assert "Did you mean cursor?" in sandbox.call_error("install", {"hosts": "curser"})["message"]


def test_a_replaced_tool_in_one_project_is_named_and_left(sandbox: Sandbox) -> None:
    old = {"command": "npx", "args": ["-y", "consult-mcp@latest", "serve"]}
    projects = {
        "/srv/old.app": {"mcpServers": {"consult": old}},
        "/srv/new": {"mcpServers": {"consult": {"command": str(sandbox.binary)}, "odd": 1}},
        "/srv/bare": None,
    }
    file = sandbox.home / ".claude.json"
    file.write_text(json.dumps({"projects": projects}))

    for said in (sandbox.run("install", "--replace").stdout, sandbox.run("doctor").stdout):
        assert said.count("the project's own entry") == 1
        assert "/srv/old.app" in said
        assert "still runs consult-mcp in place of this consult" in said
    assert json.loads(file.read_text())["projects"] == projects


def test_with_no_host_it_prints_the_block_to_paste(sandbox: Sandbox) -> None:
    said, _, block = sandbox.run("install").stdout.partition("\n\n")

    assert "No coding agent or editor was found" in said
    assert json.loads(block)["mcpServers"]["consult"]["command"] == str(sandbox.binary)


@pytest.mark.parametrize(
    ("host", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("zed", "XDG_CONFIG_HOME", "zed/settings.json"),
    ],
)
def test_a_moved_file_is_followed_and_remembered(
    sandbox: Sandbox, host: str, variable: str, file: str
) -> None:
    moved = sandbox.home / "moved" / file
    moved.parent.mkdir(parents=True)

    sandbox.call("install", env={variable: str(sandbox.home / "moved")})

    assert "consult" in parse(moved)[HOSTS[host][1]]
    rows(sandbox, "uninstall")
    assert not moved.exists()


def test_the_link_that_started_it_is_registered(sandbox: Sandbox) -> None:
    real, link = sandbox.binary, sandbox.home / 'my "bin" é' / "consult"
    link.parent.mkdir()
    link.symlink_to(real)
    sandbox.binary = Path("..") / link.relative_to(sandbox.cwd.parent)
    rows(sandbox, "install", "codex")
    assert servers(sandbox, "codex")["consult"]["command"] == str(link)

    sandbox.binary = real
    assert rows(sandbox, "install")["codex"]["action"] == "unchanged"


def test_the_home_folder_is_passed_on_and_keys_are_not(sandbox: Sandbox) -> None:
    state = sandbox.home / "state"
    state.mkdir()
    (state / ".env").write_text(f"XAI_API_KEY={KEY}\n")
    sandbox.env |= {"CONSULT_HOME": str(state), "OPENAI_API_KEY": KEY + "b", "XAI_API_KEY": KEY}

    done = sandbox.run("install", "claude", "opencode")

    assert servers(sandbox, "claude")["consult"]["env"] == {"CONSULT_HOME": str(state)}
    assert servers(sandbox, "opencode")["consult"]["environment"] == {"CONSULT_HOME": str(state)}
    (warning,) = done.stderr.splitlines()
    assert "`consult keys set openai`" in warning
    assert KEY not in str(snapshot(sandbox.home, skip=state / ".env")) + done.stdout + warning


def test_the_users_changes_to_our_entry_stay(sandbox: Sandbox) -> None:
    text = '[mcp_servers.consult]\ncommand = "/old/consult" # mine\ntool_timeout_sec = 120\n'
    text += 'args = ["serve", "--tools", "panels", "--wait", "900"]\nenv.A = "b"\n'
    path = host_file(sandbox, "codex", text + 'default_tools_approval_mode = "prompt"\n')

    assert rows(sandbox, "install")["codex"]["action"] == "updated"

    assert servers(sandbox, "codex")["consult"] == {
        "command": str(sandbox.binary),
        "args": ["serve", "--tools", "panels", "--wait", "100"],
        "tool_timeout_sec": 120,
        "env": {"A": "b"},
        "default_tools_approval_mode": "prompt",
        "tools": ASKS_FIRST,
    }
    assert "# mine" in path.read_text()


@pytest.fixture
def old_files(sandbox: Sandbox) -> dict[str, object]:
    host_file(sandbox, "cursor", json.dumps(OLD_JSON))
    host_file(sandbox, "codex", OLD_TOML)
    return snapshot(sandbox.home)


def test_an_older_tool_stays_unless_it_is_to_be_replaced(
    sandbox: Sandbox, old_files: dict[str, object]
) -> None:
    found = rows(sandbox, "install", code=1)

    assert "runs consult-mcp-server. Run `consult install --replace`" in found["cursor"]["problem"]
    assert "runs consult-mcp. " in found["codex"]["problem"]
    assert rows(sandbox, "uninstall") == {}
    assert snapshot(sandbox.home, skip=sandbox.state) == old_files


def test_replace_keeps_the_environment_and_uninstall_swaps_back(
    sandbox: Sandbox, old_files: dict[str, object]
) -> None:
    found = rows(sandbox, "install", "--replace")

    cursor = servers(sandbox, "cursor")
    assert cursor.keys() == {"consult", "files"}
    assert cursor["consult"]["command"] == str(sandbox.binary)
    assert cursor["consult"]["env"] == {"OPENAI_API_KEY": KEY, "DEEPSEEK_API_KEY": KEY}
    assert "another value for OPENAI_API_KEY" in found["cursor"]["notes"][-1]
    assert f'.env]\nXAI_API_KEY = "{KEY}" # mine' in host_file(sandbox, "codex").read_text()
    assert KEY not in (sandbox.state / "install/record.json").read_text()
    rows(sandbox, "uninstall")
    assert snapshot(sandbox.home, skip=sandbox.state) == old_files


@pytest.mark.usefixtures("old_files")
@pytest.mark.parametrize(("host", "comment"), [("cursor", "// new\n"), ("codex", "# new\n")])
def test_replaced_entries_come_back_after_the_users_edits(
    sandbox: Sandbox, host: str, comment: str
) -> None:
    path, before = host_file(sandbox, host), servers(sandbox, host)
    rows(sandbox, "install", "--replace")
    path.write_text(comment + path.read_text().replace(str(sandbox.binary), "/gone/consult"))
    rows(sandbox, "install")
    path.write_text(comment + path.read_text())

    assert rows(sandbox, "uninstall")[host]["action"] == "restored"

    assert servers(sandbox, host) == before
    assert path.read_text().startswith(comment * 2)


@pytest.mark.usefixtures("old_files")
def test_an_entry_that_cannot_come_back_is_named(sandbox: Sandbox) -> None:
    rows(sandbox, "install", "--replace")
    host_file(sandbox, "codex", '[mcp_servers.consult]\ncommand = "something-else"\n')
    (note,) = rows(sandbox, "uninstall", "codex")["codex"]["notes"]
    assert (sandbox.home / note.split("~/")[1].rstrip(".")).read_text() == OLD_TOML

    (backup,) = sandbox.state.glob("install/cursor-*.original")
    backup.unlink()
    notes = rows(sandbox, "uninstall")["cursor"]["notes"]
    assert ["its backup is gone" in note for note in notes] == [True, True]


def test_a_dry_run_shows_the_edits_without_secrets_and_makes_none(
    sandbox: Sandbox, old_files: dict[str, object]
) -> None:
    shown = sandbox.run("install", "--replace", "--dry-run").stdout

    assert '- command = "npx"' in shown
    assert f'+ command = "{sandbox.binary}"' in shown
    assert '"DEEPSEEK_API_KEY": "***"' in shown
    assert "short-one" not in shown
    assert KEY not in shown
    assert snapshot(sandbox.home) == old_files

    rows(sandbox, "install", "--replace")
    installed = snapshot(sandbox.home)
    shown = sandbox.run("uninstall", "--dry-run").stdout
    assert '+ command = "npx"' in shown
    assert KEY not in shown
    assert snapshot(sandbox.home) == installed


@pytest.mark.parametrize("package", ["npm:pi-consult@1.0.0", "npm:@arcanemachine/pi-consult"])
def test_tools_under_other_names_are_pointed_out(sandbox: Sandbox, package: str) -> None:
    old = {"command": {"path": "npx", "args": ["delphi-mcp"], "env": {"A": "b"}}}
    host_file(sandbox, "zed", json.dumps({"context_servers": {"delphi": old}}))
    host_file(sandbox, "pi", "{}").with_name("settings.json").write_text(
        json.dumps({"packages": [package]})
    )

    found = rows(sandbox, "install")

    assert "delphi-mcp" in found["zed"]["notes"][0]
    assert "pi-consult" in found["pi"]["notes"][0]
    assert servers(sandbox, "zed").keys() == {"delphi", "consult"}
    rows(sandbox, "install", "--replace")
    assert servers(sandbox, "zed")["consult"]["env"] == {"A": "b"}


@pytest.mark.parametrize("item", ["npm:pi-consult", {"source": "npm:pi-consult", "skills": []}])
def test_pi_consult_is_swapped_for_our_extension_and_back(sandbox: Sandbox, item: object) -> None:
    settings = host_file(sandbox, "pi", "{}").with_name("settings.json")
    original = json.dumps({"packages": ["npm:other", item]}, indent=3)
    settings.write_text(original)
    folder = sandbox.state / "pi-extension"

    assert sandbox.call("install")["extensions"] == []
    (row,) = sandbox.call("install", {"replace": True, "dry_run": True})["extensions"]
    assert (row["action"], settings.read_text(), folder.exists()) == ("replaced", original, False)
    assert "Pi extension: swapped in" in sandbox.run("install", "--replace").stdout
    assert json.loads(settings.read_text()) == {"packages": ["npm:other", str(folder)]}
    shipped = {file.name for file in (ROOT / "integrations/pi").iterdir()}
    assert {file.name for file in folder.iterdir()} == shipped

    (folder / "bridge.js").write_text("an older version")
    sandbox.call("install")
    assert (folder / "bridge.js").read_text() == (ROOT / "integrations/pi/bridge.js").read_text()
    sandbox.call("uninstall")
    assert (settings.read_text(), folder.exists()) == (original, False)

    sandbox.call("install", {"replace": True})
    settings.write_text(json.dumps({"packages": [str(folder), "npm:new"]}))
    sandbox.call("uninstall")
    assert json.loads(settings.read_text()) == {"packages": [item, "npm:new"]}


def test_uninstall_works_with_broken_settings_and_another_copy(sandbox: Sandbox) -> None:
    real, copy = sandbox.binary, sandbox.bin / "consult-0.1"
    sandbox.binary = Path(shutil.copy(real, copy))
    rows(sandbox, "install", "cursor")
    copy.unlink()
    sandbox.binary = real
    (sandbox.state / "config.json").write_text("{")

    assert rows(sandbox, "uninstall")["cursor"]["action"] == "removed"
