"""list_sessions: who is live, who is asking, and what the scope lets them see."""

import json
import shutil
import sys
import uuid
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import pytest

from support import Reply, Sandbox
from support.exchange import Json, made_up_key
from support.live import LIVE_AGENTS, Live
from support.rig import Rig
from support.sandbox import Process, wait_until

FIELDS = {"session_id", "agent", "cwd", "branch", "title", "started_at", "last_active"}


def listed(box: Sandbox, **options: Any) -> dict[str, Json]:
    return {row["session_id"]: row for row in box.call("list_sessions", **options)["sessions"]}


def git(box: Sandbox, *args: str | Path) -> None:
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.test"]
    done = box.launch(["git", *identity, *map(str, args)]).finish()
    assert done.returncode == 0, done.stderr


def repository(box: Sandbox, path: Path) -> Path:
    git(box, "init", "--initial-branch=main", path)
    git(box, "-C", path, "commit", "--allow-empty", "--message=Begin")
    return path


def write(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, separators=(",", ":")) + "\n")


def bystander(box: Sandbox) -> Process:
    """A process that lasts until the test ends it."""
    return box.launch(["/bin/cat"])


def claude(box: Sandbox, cwd: Path, home: str = ".claude", **fields: object) -> str:
    """Make up Claude Code's record of a session, and give its id."""
    cwd.mkdir(parents=True, exist_ok=True)
    pid = fields.get("pid") or bystander(box).pid
    now_ms = int(datetime.now().timestamp() * 1000)
    record = {"pid": pid, "sessionId": str(uuid.uuid4()), "cwd": str(cwd), "startedAt": now_ms}
    write(box.home / home / f"sessions/{pid}.json", record | fields)
    return str((record | fields)["sessionId"])


def test_repo_scope_takes_worktrees_and_no_other_repository(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="repo")
    top, beside = repository(sandbox, sandbox.cwd), sandbox.cwd.parent
    git(sandbox, "worktree", "add", "-b", "feature/x", beside / "worktree")
    (beside / "link").symlink_to(top)
    (beside / "impostor").mkdir()
    (beside / "impostor/.git").write_text(f"gitdir: {top}/.git/worktrees/worktree\n")
    inside = [claude(sandbox, path) for path in (top / "a/b", beside / "link", beside / "worktree")]
    outside = [
        claude(sandbox, repository(sandbox, beside / "project-two")),
        claude(sandbox, repository(sandbox, top / "vendored")),
        claude(sandbox, beside / "impostor"),
        claude(sandbox, beside),
    ]

    rows = listed(sandbox)
    assert {name: row["branch"] for name, row in rows.items()} == dict(
        zip(inside, ["main", "main", "feature/x"], strict=True)
    )
    assert set(listed(sandbox, cwd=beside / "worktree")) == set(inside)
    assert set(listed(sandbox, cwd=beside / "impostor")) == {outside[2]}
    everything = json.loads(sandbox.run("sessions", "--all", "--json").stdout)["sessions"]
    assert {row["session_id"] for row in everything} == {*inside, *outside}
    sandbox.configure(sessions="machine")
    assert set(listed(sandbox)) == {*inside, *outside}


def test_outside_a_repository_the_scope_is_the_folder_tree(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="repo")
    below = claude(sandbox, sandbox.cwd / "notes")
    claude(sandbox, sandbox.cwd.with_name("project-two"))
    claude(sandbox, sandbox.home / "private")
    at_home = claude(sandbox, sandbox.home)

    assert set(listed(sandbox)) == {below}
    assert set(listed(sandbox, cwd=sandbox.home)) == {at_home}
    assert not listed(sandbox, cwd=Path("/"))


def test_ended_sessions_and_reused_pids_are_left_out(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="machine")
    live, ended = claude(sandbox, sandbox.cwd), bystander(sandbox)
    claude(sandbox, sandbox.cwd, pid=ended.pid)
    ended.finish()
    claude(sandbox, sandbox.cwd, startedAt=1_000_000, procStart="1")
    claude(sandbox, sandbox.cwd, startedAt=1_000_000)
    now, row = datetime.now(timezone.utc), {"pid": bystander(sandbox).pid, "cwd": str(sandbox.cwd)}
    rows = [
        row | {"session_id": str(uuid.uuid4()), "opened_at": f"{when:%Y-%m-%dT%H:%M:%S}.250999Z"}
        for when in (now, now - timedelta(hours=1))
    ]
    write(sandbox.home / ".grok/active_sessions.json", rows)

    found = listed(sandbox)
    assert set(found) == {live, rows[0]["session_id"]}
    assert found[str(rows[0]["session_id"])]["started_at"] == f"{now:%Y-%m-%dT%H:%M:%S}.250Z"


def test_broken_records_hide_no_other_session(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="machine")
    live = claude(sandbox, sandbox.cwd)
    for bad in ("../../etc", "--" + "a" * 34, 7):
        claude(sandbox, sandbox.cwd, sessionId=bad)
    (sandbox.home / ".claude/sessions/1.json").write_text('{"pid": 1, "sess')
    write(sandbox.home / ".grok/active_sessions.json", [None, {"pid": "x"}, []])

    assert set(listed(sandbox)) == {live}


def test_a_title_is_short_scrubbed_and_all_that_is_shown(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="machine")
    sandbox.use("openai")
    token = "ghp_" + "a1B2" * 9
    name = f"\x1b[2JUse {token}\nand {'then ' * 7}{made_up_key('openai')} " + "more " * 99
    named = claude(sandbox, sandbox.cwd, name=name, updatedAt=4_000_000_000_000)
    titled = claude(sandbox, sandbox.cwd / "café", name="cafe-1f", nameSource="derived")
    transcript = sandbox.home / f".claude/projects/-caf-/{titled}.jsonl"
    write(transcript, {"type": "ai-title", "aiTitle": "Mend the kettle"})

    rows = listed(sandbox)
    assert list(rows) == [named, titled]
    assert set(rows[named]) == FIELDS
    assert rows[titled]["title"] == "Mend the kettle"
    title = rows[named]["title"]
    assert "Use" in title
    assert len(title.encode()) <= 80
    assert not any(part in title for part in (token, "sk-test", "\n"))
    shown = sandbox.run("sessions", env={"COLUMNS": "300"}).stdout
    assert titled in shown
    assert "\x1b" not in shown


def test_a_moved_home_is_found_when_the_host_strips_the_variable(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="machine")
    moved = claude(sandbox, sandbox.cwd, home="elsewhere")
    variable = {"CLAUDE_CONFIG_DIR": str(sandbox.home / "elsewhere")}
    assert not listed(sandbox)
    assert set(listed(sandbox, env=variable)) == {moved}

    (sandbox.bin / "claude").symlink_to(str(shutil.which("true")))
    sandbox.run("install", "claude", env=variable)
    assert set(listed(sandbox)) == {moved}


def test_the_caller_is_its_nearest_ancestor_and_sets_the_scope(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="repo")
    elsewhere = sandbox.cwd.with_name("elsewhere")
    stale, peer = claude(sandbox, elsewhere), claude(sandbox, elsewhere)
    claude(sandbox, sandbox.cwd)
    script = 'read -r go; "$0" call list_sessions; exit'
    host = sandbox.launch(
        ["/bin/sh", "-c", script, str(sandbox.binary)], env={"CLAUDE_CODE_SESSION_ID": stale}
    )
    claude(sandbox, elsewhere, pid=host.pid)

    rows = json.loads(host.finish("go\n").stdout)["sessions"]
    assert {row["session_id"] for row in rows} == {stale, peer}


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_a_session_under_a_keeper_is_left_out(sandbox: Sandbox) -> None:
    sandbox.configure(sessions="machine")
    (sandbox.bin / "consult-keeper").symlink_to("/bin/sh")
    keeper = sandbox.launch(["consult-keeper", "-c", "/bin/sh -c 'echo $$; read -r end'; exit"])
    assert keeper.stdout
    claude(sandbox, sandbox.cwd, pid=int(keeper.stdout.readline()))
    live = claude(sandbox, sandbox.cwd)

    assert set(listed(sandbox)) == {live}


def test_only_a_held_codex_thread_is_listed_and_no_sub_agent(rig: Rig) -> None:
    rig.configure(sessions="machine")
    main, child, left = (str(uuid.uuid4()) for _ in range(3))
    files = []
    for thread, source in ((main, "vscode"), (child, {"subagent": "review"}), (left, "vscode")):
        meta = {"cwd": str(rig.cwd), "session_id": main, "source": source, "originator": "editor"}
        files += [f".codex/sessions/rollout-{thread}.jsonl"]
        files += [f".codex/thread-writer-locks/{thread}.lock"]
        rig.write({files[-2]: json.dumps({"payload": meta}) + "\n", files[-1]: ""})
    (rig.bin / "codex").symlink_to("/bin/sh")
    held = " ".join(f"{fd}<{rig.home / name}" for fd, name in enumerate(files[:4], 3))
    holder = rig.launch(["codex", "-c", f"exec {held}; echo; read -r end"])
    assert holder.stdout
    holder.stdout.readline()

    assert set(listed(rig)) == {main}


def sees(session: Live, ids: list[str]) -> list[str]:
    """Which of the ids the session's model is shown by list_sessions."""
    result = session.call("list_sessions")
    assert "sessions" in result
    assert "error" not in result.replace("isError", "")
    return [each for each in ids if each in result]


@pytest.mark.parametrize("agent", LIVE_AGENTS)
def test_a_real_session_is_listed_to_others_while_it_lasts(rig: Rig, agent: str) -> None:
    rig.configure(sessions="repo")
    rig.mock.default = Reply("Noted.")
    session = Live(rig, agent, consult=True)
    first = session.session_id
    wait_until(lambda: set(listed(rig)) == {first}, "it to be listed before its first line")
    assert not sees(session, [first])
    row = listed(rig)[first]
    assert (row["agent"], row["cwd"], row["branch"]) == (agent, str(rig.cwd), "main")
    assert row["started_at"] <= row["last_active"]

    session.clear()
    assert set(listed(rig)) == {session.session_id}
    assert not sees(session, [first, session.session_id])

    session.kill()
    assert not listed(rig)


@pytest.mark.full
@pytest.mark.parametrize(
    ("agent", "flags"), [*((agent, ()) for agent in LIVE_AGENTS), ("codex", ("--no-daemon",))]
)
def test_real_sessions_see_a_worktree_and_no_other_repository(
    rig: Rig, agent: str, flags: tuple[str, ...]
) -> None:
    rig.configure(sessions="repo")
    worktree, other = rig.cwd.with_name("worktree"), repository(rig, rig.cwd.with_name("other"))
    rig.git("worktree", "add", "-b", "side", str(worktree))
    caller = Live(rig, agent, *flags, consult=True)
    near, far = (Live(rig, agent, *flags, cwd=cwd) for cwd in (worktree, other))
    near.say("Mend the kettle")
    far.say("Paint the shed")
    ids = [each.session_id for each in (caller, near, far)]

    assert sees(caller, ids) == [near.session_id]
    assert sees(far, ids) == []
    assert listed(rig)[near.session_id]["branch"] == "side"
    assert listed(rig)[near.session_id]["title"]

    near.quit()
    assert sees(caller, ids) == []
    far.quit()  # Codex's daemon does not say which of two terminals just used has a new thread
    caller.clear()
    assert set(listed(rig)) == {caller.session_id}


@pytest.mark.full
@pytest.mark.parametrize("agent", LIVE_AGENTS)
def test_a_resumed_session_is_listed_under_its_old_id(rig: Rig, agent: str) -> None:
    rig.configure(sessions="repo")
    session = Live(rig, agent)
    session.say("Mend the kettle")
    first = session.session_id
    session.quit()
    assert not listed(rig)

    Live(rig, agent, resume=first)
    wait_until(lambda: set(listed(rig)) == {first}, "it to be listed again")


@pytest.mark.full
@pytest.mark.parametrize("agent", ["claude", "codex"])  # Grok's /resume takes no id
def test_a_session_that_goes_back_to_a_conversation_takes_its_id(rig: Rig, agent: str) -> None:
    rig.configure(sessions="repo")
    session = Live(rig, agent)
    session.say("Mend the kettle")
    first = session.session_id
    session.clear()
    assert first not in listed(rig)

    session.type(f"/resume {first}")
    session.wait_for(lambda: set(listed(rig)) == {first}, "it to be listed again")


@pytest.mark.full
def test_a_grok_session_that_is_taken_up_again_is_listed_again(rig: Rig) -> None:
    rig.configure(sessions="repo")
    session = Live(rig, "grok")
    session.say("Mend the kettle")
    first = session.session_id
    session.clear()
    session.say("Paint the shed")
    assert first not in listed(rig)

    session.type("/resume")
    session.wait_for(lambda: "Mend the kettle" in session.screen(), "the list of sessions")
    for key in ("Down", "Down", "Enter"):
        session.press(key)
    session.wait_for(lambda: "Paint the shed" not in session.screen(), "the first session")
    session.type("Descale it too")
    session.wait_for(lambda: first in listed(rig), "it to be listed again")


@pytest.mark.full
@pytest.mark.parametrize("agent", LIVE_AGENTS)
def test_a_real_advisor_is_not_listed(rig: Rig, agent: str) -> None:
    rig.configure(sessions="machine")
    rig.add_agents(agent)
    meanwhile = []

    def look(_: object) -> Reply:
        meanwhile.append(listed(rig))
        return Reply("In the shed.")

    rig.mock.script(f"cli/{agent}", look)
    rig.ask(agent, "Where is the kettle?")
    assert meanwhile == [{}]
