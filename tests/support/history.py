"""A long history, made quickly by copying the rows of one real run."""

import contextlib
import sqlite3
from pathlib import Path

_MINUTE_MS = 60_000
_DAY = "date((started_ms - n * :step) / 1000, 'unixepoch', 'localtime')"


def _copy(store: sqlite3.Connection, table: str, values: dict[str, object], **changed: str) -> None:
    columns = [row[1] for row in store.execute(f"PRAGMA table_info({table})")]
    key = "id" if table == "runs" else "run_id"
    changed[key] = "'copy-' || n"
    store.execute(
        "WITH RECURSIVE copies(n) AS (SELECT :count UNION ALL SELECT n - 1 FROM copies WHERE n > 1)"
        f" INSERT INTO {table} SELECT {', '.join(changed.get(name, name) for name in columns)}"
        f" FROM copies, {table} WHERE {key} = :run",
        values,
    )


def copy_run(state: Path, run_id: str, count: int, step_ms: int = 10 * _MINUTE_MS) -> None:
    """Add `copy-1` to `copy-COUNT`, titled `Question 1?` and so on, each older than the last."""
    values = {"run": run_id, "count": count, "step": step_ms}
    started = "started_ms - n * :step"
    with contextlib.closing(sqlite3.connect(state / "consult.db")) as store, store:
        values["calls"] = store.execute("SELECT max(id) FROM calls").fetchone()[0]
        title, created = "'Question ' || n || '?'", "created_ms - n * :step"
        _copy(store, "runs", values, title=title, created_ms=created)
        _copy(store, "inputs", values)
        _copy(store, "outcomes", values)
        _copy(store, "calls", values, id="id + n * :calls", started_ms=started)
        call = "call_id + n * :calls"
        _copy(store, "charges", values, id="NULL", call_id=call, started_ms=started, day=_DAY)
