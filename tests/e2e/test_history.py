"""Stored runs: finding, exporting and clearing them, and a store that cannot be used."""

import contextlib
import json
import sqlite3
import threading

from support import MockProvider, Sandbox, answer, wait_until
from support.exchange import Json


def run(sandbox: Sandbox, prompt: str = "Polars or DuckDB?", **args: object) -> Json:
    models = sandbox.add_models("ada", "bo")
    return sandbox.call("consult", {"prompt": prompt, "models": models, **args})


def test_a_run_is_found_by_either_end_of_its_id(sandbox: Sandbox) -> None:
    first, second = run(sandbox, "First?")["run_id"], run(sandbox, "Second\nquestion?")["run_id"]
    listed = sandbox.call("get_run")["runs"]
    assert [(row["run_id"], row["title"]) for row in listed] == [
        (second, "Second question?"),
        (first, "First?"),
    ]
    for name, expected in ((first[-6:], first), (first[:-1], first), ("last", second)):
        assert sandbox.call("get_run", {"run_id": name})["run_id"] == expected
    for name in (first[:4], "%%%%", "../x", "' OR 1=1 --"):
        assert sandbox.call_error("get_run", {"run_id": name})["code"] == "run_not_found"


def test_progress_is_logged_as_json_lines_in_a_private_folder(sandbox: Sandbox) -> None:
    run_id = run(sandbox)["run_id"]
    log = (sandbox.state / "runs" / run_id / "_progress.log").read_text()
    events = [json.loads(line)["event"] for line in log.splitlines()]
    assert (events[0], events[-1], events.count("call_finished")) == (
        "run_started",
        "run_finished",
        3,
    )
    assert not [path for path in sandbox.state.glob("[rc][uo]ns*") if path.stat().st_mode & 0o077]


def test_export_keeps_the_prices_of_the_day(sandbox: Sandbox) -> None:
    (sandbox.cwd / "notes.txt").write_text("Ten gigabytes.")
    result = run(sandbox, attachments=["notes.txt"])
    sandbox.configure(models={"ada": {"pricing": {"input_usd_per_mtok": 99}}})
    args = {"run_id": result["run_id"], "dir": "out/run"}
    sandbox.call("export_run", args)

    out = sandbox.cwd / "out/run"
    member = json.loads((out / "registry_snapshot.json").read_text())["panel"][0]
    assert (member["model_id"], member["pricing"]["input_usd_per_mtok"]) == ("lab-chat/ada", 1)
    assert (out / "synthesis.md").read_text() == result["synthesis"]
    assert (out / "responses/bo.md").read_text() == answer().text
    assert (out / "attachments/1-notes.txt").read_text() == "Ten gigabytes."
    assert json.loads((out / "result.json").read_text()) == result
    assert "already exists" in sandbox.call_error("export_run", args)["message"]


def test_gc_removes_text_keeps_the_ledger_and_touches_nothing_else(sandbox: Sandbox) -> None:
    old, other = run(sandbox, "A secret plan?")["run_id"], run(sandbox)["run_id"]
    foreign = [sandbox.state / "runs/20250101-000000-1/a.txt", sandbox.state / "runs" / other / "b"]
    for path in foreign:
        path.parent.mkdir(exist_ok=True)
        path.write_text("not consult's")
    spent = sandbox.call("ledger")["total_usd"]

    assert sandbox.call("gc")["removed_runs"] == 0
    assert sandbox.call("gc", {"older_than_days": 0, "dry_run": True})["removed_runs"] == 2
    assert sandbox.call("get_run", {"run_id": old})["synthesis"]
    assert sandbox.call("gc", {"older_than_days": 0})["removed_runs"] == 2

    assert sandbox.call("ledger")["total_usd"] == spent > 0
    assert "consult gc" in sandbox.call_error("get_run", {"run_id": old})["message"]
    assert all(path.exists() for path in foreign)
    assert not (sandbox.state / "runs" / old).exists()
    assert not any(b"secret plan" in path.read_bytes() for path in sandbox.state.glob("*.db*"))


def test_gc_spares_a_run_that_is_going(sandbox: Sandbox, mock: MockProvider) -> None:
    go = threading.Event()
    mock.script("ada", answer(wait=go))
    process = sandbox.start("panel", {"prompt": "Which?", "models": sandbox.add_models("ada")})
    wait_until(lambda: mock.requests)
    assert sandbox.call("gc", {"older_than_days": 0})["removed_runs"] == 0
    go.set()
    assert process.result()["state"] == "done"


def test_the_ledger_takes_only_real_dates(sandbox: Sandbox) -> None:
    assert sandbox.call("ledger", {"date": "2020-02-29"})["runs"] == []
    for date in ("2021-02-29", "soon", "2020-1-1"):
        assert "not a date" in sandbox.call_error("ledger", {"date": date})["message"]


def test_a_newer_or_damaged_store_is_left_alone(sandbox: Sandbox, mock: MockProvider) -> None:
    run(sandbox)
    path, calls = sandbox.state / "consult.db", len(mock.requests)
    with contextlib.closing(sqlite3.connect(path)) as store:
        store.execute("PRAGMA user_version = 999")
    for content, complaint in ((path.read_bytes(), "newer consult"), (b"junk" * 999, "Move it")):
        path.write_bytes(content)
        error = sandbox.call_error("panel", {"prompt": "Which?", "models": ["ada"]})
        assert complaint in error["message"]
        assert (path.read_bytes(), len(mock.requests)) == (content, calls)


def test_an_answer_that_cannot_be_stored_is_delivered_and_nothing_follows(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    run(sandbox)
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store:
        store.execute(
            "CREATE TRIGGER fault BEFORE UPDATE ON calls BEGIN SELECT raise(ABORT, 'no room'); END"
        )
    mock.script("ada", answer("Paid for."))
    result = run(sandbox)

    assert (result["unsaved"], result["partial"]) == (True, True)
    assert "no room" in result["partial_reason"]
    assert any(entry["text"].startswith("Paid for.") for entry in result["answers"])
    assert len(mock.requests) == 3 + 2
