"""The hooks that messages need, in each agent's own file."""

import json
import shutil
from pathlib import Path

import pytest

from support import Sandbox
from support.exchange import Json
from support.hosts import HOOK_FILES, host_file, parse, snapshot

ON = ("install", "--sessions=repo", "--messages=on")
THEIRS = {"hooks": [{"type": "command", "command": "say done"}]}
MINE = f'{{\n\t// mine\n\t"hooks": {{\n\t\t"Stop": [{json.dumps(THEIRS)},],\n\t}},\n}}'


def hooks(sandbox: Sandbox, *args: str, code: int = 0) -> dict[str, Json]:
    done = sandbox.run(*args, "--json")
    assert done.returncode == code, done.stdout + done.stderr
    return {row["host"]: row for row in json.loads(done.stdout)["hooks"]}


def actions(rows: dict[str, Json]) -> dict[str, str]:
    return {host: row["action"] for host, row in rows.items()}


def hook_file(sandbox: Sandbox, agent: str, content: bytes) -> Path:
    path = sandbox.home / HOOK_FILES[agent]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def commands(path: Path, encoding: str = "utf-8") -> list[str]:
    events = parse(path, encoding)["hooks"].values()
    return [hook["command"] for groups in events for group in groups for hook in group["hooks"]]


@pytest.mark.parametrize(
    "off", ["settings messages off", "settings sessions --unset", "install --sessions=off"]
)
def test_turning_off_leaves_no_file_or_folder_behind(sandbox: Sandbox, off: str) -> None:
    for agent in HOOK_FILES:
        host_file(sandbox, agent, "")
    hooks(sandbox, "install", "--sessions=repo")
    before = snapshot(sandbox.home, skip=sandbox.state)

    added = hooks(sandbox, "settings", "messages", "on")

    assert actions(added) == dict.fromkeys(HOOK_FILES, "added")
    assert "/hooks" in added["codex"]["notes"][0]
    for agent, name in HOOK_FILES.items():
        assert all(f"'{sandbox.binary}' hook {agent} " in c for c in commands(sandbox.home / name))
    assert actions(hooks(sandbox, "install")) == dict.fromkeys(HOOK_FILES, "unchanged")
    assert actions(hooks(sandbox, *off.split())) == dict.fromkeys(HOOK_FILES, "removed")
    assert snapshot(sandbox.home, skip=sandbox.state) == before


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(MINE, "utf-8"), ("\ufeff" + MINE.replace("\n", "\r\n"), "utf-16-le"), ("", "utf-8")],
)
def test_uninstall_gives_back_the_same_bytes(sandbox: Sandbox, text: str, encoding: str) -> None:
    path = hook_file(sandbox, "claude", text.encode(encoding))
    before = snapshot(sandbox.home, skip=sandbox.state)

    hooks(sandbox, *ON)

    assert any("hook claude stop" in command for command in commands(path, encoding))
    assert ("say done" in commands(path, encoding)) == bool(text)
    assert ("// mine" in path.read_bytes().decode(encoding)) == bool(text)
    hooks(sandbox, "uninstall")
    assert snapshot(sandbox.home, skip=sandbox.state) == before


def test_edits_made_meanwhile_are_kept(sandbox: Sandbox) -> None:
    path = hook_file(sandbox, "claude", MINE.encode())
    hooks(sandbox, *ON)
    path.write_text(path.read_text().replace("say done", "say finished"))

    hooks(sandbox, "settings", "messages", "off")

    assert path.read_text() == MINE.replace("say done", "say finished")


def test_a_hook_added_beside_ours_is_kept(sandbox: Sandbox) -> None:
    host_file(sandbox, "codex", "")
    hooks(sandbox, *ON)
    path = sandbox.home / HOOK_FILES["codex"]
    edited = parse(path)
    edited["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    path.write_text(json.dumps(edited))

    assert actions(hooks(sandbox, "install")) == {"codex": "unchanged"}
    hooks(sandbox, "settings", "messages", "off")
    assert parse(path) == {"hooks": {"Stop": [THEIRS]}}


def test_a_moved_program_is_mended_in_place(sandbox: Sandbox) -> None:
    path = hook_file(sandbox, "codex", MINE.encode())
    hooks(sandbox, *ON)
    old, first = sandbox.binary, path.read_text()
    sandbox.binary = Path(shutil.copy(old, sandbox.cwd / "consult"))

    assert "out of date" in check(sandbox, "codex")["detail"]
    mended = hooks(sandbox, "install")["codex"]

    assert (mended["action"], "/hooks" in mended["notes"][0]) == ("updated", True)
    assert path.read_text() == first.replace(str(old), str(sandbox.binary))
    hooks(sandbox, "install", "--messages=off")
    assert path.read_text() == MINE


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [("{", 0o600, "line 1"), ('{"hooks": []}', 0o600, "each event"), ("{}", 0o400, "read-only")],
)
def test_a_file_that_cannot_be_edited_is_left_alone(
    sandbox: Sandbox, text: str, mode: int, cause: str
) -> None:
    path = hook_file(sandbox, "claude", text.encode())
    path.chmod(mode)
    host_file(sandbox, "codex", "")
    assert hooks(sandbox, "install", "--sessions=repo") == {}

    rows = hooks(sandbox, "settings", "messages", "on", code=1)

    assert actions(rows) == {"claude": "left_alone", "codex": "added"}
    assert cause in rows["claude"]["problem"]
    assert path.read_text() == text


def test_a_dry_run_shows_the_edits_and_makes_none(sandbox: Sandbox) -> None:
    hook_file(sandbox, "claude", MINE.encode())
    before = snapshot(sandbox.home)

    shown = sandbox.run(*ON, "--dry-run").stdout

    assert "messages: would be set to on" in shown
    assert "+ PostToolUse: " in shown
    assert "say done" not in shown
    assert snapshot(sandbox.home) == before


def test_hooks_go_where_a_variable_says_and_are_found_without_it(sandbox: Sandbox) -> None:
    moved = sandbox.home / "elsewhere"
    moved.mkdir()
    sandbox.run(*ON, env={"CLAUDE_CONFIG_DIR": str(moved)})
    assert commands(moved / "settings.json")

    hooks(sandbox, "settings", "messages", "off")

    assert not (moved / "settings.json").exists()


def check(sandbox: Sandbox, name: str, area: str = "hooks") -> Json:
    checks = json.loads(sandbox.run("doctor", "--json").stdout)["checks"]
    return next(each for each in checks if (each["area"], each["name"]) == (area, name))


def test_doctor_reports_the_switches_and_missing_hooks(sandbox: Sandbox) -> None:
    host_file(sandbox, "grok", "")
    sandbox.configure(sessions="machine", messages=True)

    assert check(sandbox, "sessions", "peers")["detail"] == "On, for the whole machine"
    assert check(sandbox, "tasks", "peers")["detail"] == "Off"
    assert "missing. Run `consult install grok`" in check(sandbox, "grok")["detail"]
    hooks(sandbox, "install", "grok")
    assert check(sandbox, "grok")["state"] == "ok"
