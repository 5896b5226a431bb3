"""What a run costs the machine, counted and never timed: commits, bytes read, steps of SQLite."""

import contextlib
import sqlite3
import struct
import sys
import threading
from pathlib import Path

import pytest

from support import WIRES, MockProvider, Sandbox, answer, wait_until
from support.history import copy_run
from support.mcp_client import Connection
from support.runs import question, statuses


def commits(sandbox: Sandbox) -> list[int]:
    """Where each transaction ends in the write-ahead log."""
    log = (sandbox.state / "consult.db-wal").read_bytes()
    frame = 24 + struct.unpack_from(">I", log, 8)[0]
    starts = range(32, len(log) - frame + 1, frame)
    return [at + frame for at in starts if struct.unpack_from(">I", log, at + 4)[0]]


def charges_as_of(sandbox: Sandbox, end: int, copy: Path) -> int:
    """How many charges the store would hold, had its process died at that point of the log."""
    copy.write_bytes((sandbox.state / "consult.db").read_bytes())
    Path(f"{copy}-wal").write_bytes((sandbox.state / "consult.db-wal").read_bytes()[:end])
    with contextlib.closing(sqlite3.connect(copy)) as store:
        return int(store.execute("SELECT count(*) FROM charges").fetchone()[0])


def test_a_round_is_reserved_in_one_commit_before_any_request_leaves(
    sandbox: Sandbox, mock: MockProvider, tmp_path: Path
) -> None:
    sandbox.add_models("ada")
    release, seen = threading.Event(), []

    def look_at_the_ledger(_: object) -> object:
        seen.append(len(sandbox.query("SELECT id FROM charges")))
        return answer(wait=release)

    mock.default = look_at_the_ledger
    run = sandbox.start("panel", question("ada:12"))
    wait_until(lambda: len(seen) == 12, "every request")
    counts = {charges_as_of(sandbox, end, tmp_path / f"{end}.db") for end in commits(sandbox)}
    release.set()

    assert seen == [12] * 12
    assert counts == {0, 12}
    assert set(statuses(run.result()).values()) == {"OK"}


def steps_to_charge(sandbox: Sandbox) -> int:
    """How many instructions SQLite takes to add and settle a charge like the first."""
    steps = []
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store:
        store.execute("BEGIN")
        store.set_progress_handler(lambda: steps.append(1), 1)
        store.execute(
            "INSERT INTO charges (run_id, call_id, model_id, day, started_ms, reserved, amount,"
            " known) SELECT run_id, -1, model_id, day, 0, 9, 9, 0 FROM charges WHERE id = 1"
        )
        store.execute("UPDATE charges SET amount = 5 WHERE id = last_insert_rowid()")
    return len(steps)


def test_a_charge_does_not_read_the_other_charges_of_its_day(sandbox: Sandbox) -> None:
    run = sandbox.call("panel", question(*sandbox.add_models("ada")))
    alone = steps_to_charge(sandbox)

    copy_run(sandbox.state, run["run_id"], 2000, step_ms=0)

    assert steps_to_charge(sandbox) < 2 * alone


def bytes_read_by_a_run_and_a_list(sandbox: Sandbox) -> int:
    server = Connection(sandbox)
    for tool, arguments in (("panel", question("ada")), ("get_run", {})):
        assert not server.result("tools/call", {"name": tool, "arguments": arguments})["isError"]
    read = int(Path(f"/proc/{server.process.pid}/io").read_text().split()[1])
    server.process.kill()
    server.process.wait()
    return read


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_a_long_history_is_not_read_to_make_a_run_or_list_the_last(sandbox: Sandbox) -> None:
    run = sandbox.call("panel", question(*sandbox.add_models("ada")))
    with_one = bytes_read_by_a_run_and_a_list(sandbox)

    copy_run(sandbox.state, run["run_id"], 20_000)

    # The smallest index of that many runs is larger than this.
    assert bytes_read_by_a_run_and_a_list(sandbox) - with_one < 300_000


def test_a_long_attachment_reaches_every_wire_whole(sandbox: Sandbox, mock: MockProvider) -> None:
    text = "".join(f'Line {number}: "é😀" \\ and\ta tab\n' for number in range(6000))
    (sandbox.cwd / "long.txt").write_text(text)
    for wire in WIRES:
        sandbox.add_models(wire, wire=wire, context_window=1_000_000)

    sandbox.call("panel", question(*WIRES, attachments=["long.txt"]))

    assert [text in request.prompt for request in mock.requests] == [True] * len(WIRES)
