"""Checks a copy of the store, so that the next consult meets the files just as they were left."""

import contextlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

# Each running sum, and the same worked out from the charges.
_SUMS = {
    "SELECT day, amount FROM days": "SELECT day, sum(amount) FROM charges GROUP BY 1",
    "SELECT day, model_id, calls, tokens_in, tokens_out, amount, unknown FROM model_days": """
        SELECT day, model_id, count(DISTINCT call_id),
            sum(fresh_tokens + cached_tokens + cache_write_tokens),
            sum(visible_tokens + reasoning_tokens), sum(amount), sum(NOT known)
        FROM charges GROUP BY 1, 2""",
    "SELECT run_id, amount FROM run_costs": """
        SELECT coalesce(parent_id, runs.id), sum(amount)
        FROM charges JOIN runs ON runs.id = run_id GROUP BY 1""",
}


def is_made(store: sqlite3.Connection) -> bool:
    return bool(store.execute("PRAGMA user_version").fetchone()[0])


@contextlib.contextmanager
def audited(state: Path) -> Iterator[sqlite3.Connection]:
    """The store in a folder that nobody is writing to, once it has passed every check."""
    with tempfile.TemporaryDirectory() as folder:
        for file in state.glob("consult.db*"):
            shutil.copyfile(file, Path(folder, file.name))
        with contextlib.closing(sqlite3.connect(Path(folder, "consult.db"))) as store:
            store.execute("PRAGMA synchronous = OFF")
            assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            for kept, afresh in _SUMS.items() if is_made(store) else ():
                assert sorted(store.execute(kept)) == sorted(store.execute(afresh))
            yield store
