"""A store that cannot be used is reported before any spending, and is left as it was."""

import contextlib
import os
import re
import sqlite3
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from support import MockProvider, Sandbox, keys, made_up_key, wait_until
from support.audit import audited
from support.disks import Disk, SizeLimit, SmallDisk, run_through
from support.errands import ERRANDS, Errand, mark, marks_in, prepare, reply_to
from support.exchange import Reply, Request
from support.mcp_client import Connection
from support.runs import QUESTION, start_stalled_run
from support.sandbox import Process
from support.stress import Stress

PAGE = 4096
CONSULT = ERRANDS[0]


@pytest.fixture(autouse=True)
def _prepared(sandbox: Sandbox) -> None:
    prepare(sandbox)


@pytest.fixture(params=[SmallDisk, SizeLimit])
def disk(request: pytest.FixtureRequest, sandbox: Sandbox) -> Disk:
    return request.param(sandbox)


def contents(folder: Path) -> dict[str, bytes]:
    """Every file that holds anything of the user's. SQLite's -shm file is only an index."""
    files = (f for f in folder.iterdir() if f.is_file() and not f.name.endswith(("-shm", "filler")))
    return {file.name: content for file in files if (content := file.read_bytes())}


def assert_refused(sandbox: Sandbox, folder: Path, *phrases: str) -> None:
    """By the command line and over MCP alike, with no call made and no byte changed."""
    before, calls = contents(folder), len(sandbox.mock.requests)
    done = sandbox.run("ask", "ada", QUESTION, stderr=subprocess.PIPE)
    server = Connection(sandbox)
    error = server.call(CONSULT.tool, CONSULT.given)["error"]
    server.close()

    assert done.returncode == 1, done
    for message in (" ".join(done.stderr.split()), error["message"]):
        assert all(phrase in message for phrase in (str(sandbox.state), *phrases)), message
    assert len(sandbox.mock.requests) == calls
    assert contents(folder) == before


def assert_works(sandbox: Sandbox) -> None:
    assert sandbox.call(CONSULT.tool, CONSULT.given)["partial"] is False


def assert_delivered(sandbox: Sandbox, output: str) -> None:
    assert {mark(request) for request in sandbox.mock.requests} <= marks_in(output), output


@pytest.mark.parametrize("store", ["new", "used"])
def test_a_full_disk_is_reported_before_spending(sandbox: Sandbox, disk: Disk, store: str) -> None:
    if store == "used":
        assert_works(sandbox)
    disk.fill()

    assert_refused(sandbox, disk.folder, "space")

    disk.free()
    assert_works(sandbox)


def test_any_amount_of_room_ends_well(
    sandbox: Sandbox, mock: MockProvider, disk: Disk, stress: Stress
) -> None:
    for _ in range(stress.size(2, 100)):
        for file in disk.folder.glob("consult.db*"):
            file.unlink()
        mock.requests.clear()
        disk.fill(leaving=stress.random.randrange(700_000))

        done = sandbox.start(CONSULT.tool, CONSULT.given, stderr=subprocess.PIPE).finish()

        disk.free()
        with audited(disk.folder) as store:
            if not mock.requests:
                assert (done.returncode, "space" in done.stdout) == (1, True), done
            elif '"unsaved"' in done.stdout:
                assert_delivered(sandbox, done.stdout)
            else:
                assert store.execute("SELECT state, partial FROM runs").fetchall() == [("done", 0)]


def fill_at_request(sandbox: Sandbox, number: int, fill: Callable[[], None]) -> None:
    """The disk fills once a request has arrived, and so been paid for, but before its reply."""

    def reply(request: Request) -> Reply:
        if sandbox.mock.requests.index(request) == number:
            fill()
        return reply_to(request)

    sandbox.mock.requests.clear()
    sandbox.mock.default = reply


def fill_during(sandbox: Sandbox, disk: Disk, errand: Errand, number: int) -> None:
    sandbox.mock.default = reply_to
    arguments = errand.arguments(sandbox)
    server = Connection(sandbox)
    fill_at_request(sandbox, number, lambda: disk.fill(server.process))

    result = server.call(errand.tool, arguments)

    server.close()
    assert (result.get("unsaved"), result.get("partial")) == (True, True), (errand.tool, result)
    assert "space" in result["partial_reason"]
    assert_delivered(sandbox, str(result))
    disk.free()
    sandbox.mock.default = reply_to
    resumed = sandbox.call("resume_run", {"run_id": result["run_id"]})
    assert (resumed["state"], resumed["partial"]) == ("done", False), resumed


def test_answers_reach_an_agent_when_the_disk_fills_midway(
    sandbox: Sandbox, disk: Disk, stress: Stress
) -> None:
    offered = [errand for errand in ERRANDS if errand.tool not in ("eval", "run_workflow")]
    every_moment = [(errand, number) for errand in offered for number in range(errand.calls)]
    # A method that fails for want of its next call, and one whose answers are its children's.
    hardest = [
        (e, n) for e, n in every_moment if (e.tool, n) in {("delphi_query", 2), ("sequence", 5)}
    ]
    for errand, number in stress.size(hardest, every_moment):
        fill_during(sandbox, disk, errand, number)
    with audited(disk.folder) as store:
        assert store.execute("SELECT DISTINCT state FROM runs").fetchall() == [("done",)]


COMMANDS = {
    "ask": ["ask", "ada,bob", QUESTION],
    "sequence": ["sequence", QUESTION, "And then?", "--models", "ada,bob"],
    "delphi": ["delphi", QUESTION, "--models", "ada,bob,cyd"],
    "eval": ["eval", "sums.jsonl", "--models", "ada,bob"],
    "workflow": ["run", "two", "Move to DuckDB."],
    "review": ["review", "--agents", "ada,bob"],
}


@pytest.mark.parametrize("command", COMMANDS)
def test_answers_reach_a_person_when_the_disk_fills_midway(
    sandbox: Sandbox, disk: Disk, command: str
) -> None:
    started: list[Process] = []
    fill_at_request(sandbox, 0, lambda: disk.fill(wait_until(lambda: started)[0]))
    started.append(sandbox.spawn(*COMMANDS[command], stderr=subprocess.PIPE))

    done = started[0].finish()

    files = re.findall(r"Every answer is in (.+)", done.stderr)
    assert_delivered(sandbox, done.stdout + (Path(files[0]).read_text() if files else done.stderr))
    assert "could be stored" in done.stderr


def test_settings_and_keys_survive_a_full_disk(sandbox: Sandbox, disk: Disk) -> None:
    keys.store(sandbox, "anthropic")
    before = contents(disk.folder)
    disk.fill()

    for words in (["settings", "max_day_usd", "7"], ["keys", "set", "openai"]):
        done = sandbox.run(*words, stdin=made_up_key("openai"), stderr=subprocess.PIPE)
        assert (done.returncode, "free space" in done.stderr) == (1, True), done

    assert {"config.json", "keys.json"} <= before.keys()
    assert contents(disk.folder) == before


def test_a_read_only_mount_is_reported(sandbox: Sandbox) -> None:
    disk = SmallDisk(sandbox)
    assert_works(sandbox)
    disk.remount("ro")

    assert_refused(sandbox, disk.folder, "CONSULT_HOME")

    disk.remount("rw")
    assert_works(sandbox)


@pytest.mark.parametrize("name", ["consult.db", ".", "runs"])
def test_a_lack_of_permission_is_reported(sandbox: Sandbox, name: str) -> None:
    if os.geteuid() == 0:
        run_through(sandbox, "setpriv", "--bounding-set=-dac_override", "--inh-caps=-all")
    assert_works(sandbox)
    path = sandbox.state / name
    mode = path.stat().st_mode
    path.chmod(mode & ~0o222)

    assert_refused(sandbox, sandbox.state, "permissions")

    path.chmod(mode)
    assert_works(sandbox)


DAMAGE: dict[str, Callable[[bytes, bytes], bytes]] = {
    "header": lambda good, junk: junk[:100] + good[100:],
    "schema": lambda good, junk: good[:100] + junk[100:] + good[PAGE:],
    "runs": lambda good, junk: good[:PAGE] + junk + good[2 * PAGE :],
    "cut in half": lambda good, junk: good[: len(good) // 2],
    "cut to a stub": lambda good, junk: good[:50],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_reported(sandbox: Sandbox, stress: Stress, damage: str) -> None:
    assert_works(sandbox)
    path = sandbox.state / "consult.db"
    path.write_bytes(DAMAGE[damage](path.read_bytes(), stress.random.randbytes(PAGE)))

    assert_refused(sandbox, sandbox.state, "left as it is")

    path.rename(sandbox.home / "aside.db")
    assert_works(sandbox)


def test_no_damaged_page_is_overwritten_or_costs_an_answer(
    sandbox: Sandbox, mock: MockProvider, stress: Stress
) -> None:
    """A run reads only the pages that it needs, so it may meet the damage late, or never."""
    assert_works(sandbox)
    path = sandbox.state / "consult.db"
    good = path.read_bytes()
    starts = range(PAGE, len(good), PAGE)
    for start in stress.random.sample(starts, stress.size(3, len(starts))):
        junk = stress.random.randbytes(PAGE)
        path.write_bytes(good[:start] + junk + good[start + PAGE :])
        mock.requests.clear()

        result = sandbox.start(CONSULT.tool, CONSULT.given).result()

        assert path.read_bytes()[start : start + PAGE] == junk
        if not mock.requests:
            assert "Move it aside" in result["error"]["message"], result
        elif result.get("unsaved"):
            assert "Move it aside" in result["partial_reason"]
            assert_delivered(sandbox, str(result))
        else:
            assert (result.get("state"), result.get("partial")) == ("done", False), result


def test_a_damaged_log_is_not_thrown_away(sandbox: Sandbox) -> None:
    run = start_stalled_run(sandbox)
    run.process.kill()
    run.process.wait()
    run.release.set()
    log = sandbox.state / "consult.db-wal"
    good = log.read_bytes()
    log.write_bytes(b"junk" * 9 + good[36:])

    assert_refused(sandbox, sandbox.state, "consult.db-wal", "left as it is")

    log.write_bytes(good)
    assert sandbox.call("resume_run", {"run_id": run.run_id})["state"] == "done"


def test_a_newer_store_is_reported(sandbox: Sandbox) -> None:
    assert_works(sandbox)
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store:
        store.execute("PRAGMA user_version = 999")

    assert_refused(sandbox, sandbox.state, "newer consult")
