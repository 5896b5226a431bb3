"""Times search by meaning beside sqlite-vec, and exits with 1 if a target is missed.

Run it with `scripts/bench vectors`, which installs apsw, numpy and sqlite-vec.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import contextlib
import re
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import apsw
import numpy as np
import sqlite_vec

from bench.server import Server, new_sandbox
from support import Sandbox
from support.embeddings import MockEmbeddings
from support.exchange import Json

DIMENSIONS = 384
CHUNKS_PER_FILE = 50
NEAREST = 10
FILLER = "The passage goes on with a sentence or two, as any passage in a real manual would. " * 3

T = TypeVar("T")


def make_vectors(count: int) -> Any:
    """As a model's are: in topics, leaning one way, and with a few dimensions far larger."""
    generator = np.random.default_rng(1)

    def normal(*shape: int) -> Any:
        return generator.standard_normal(shape, dtype=np.float32)

    decay = np.arange(1, DIMENSIONS + 1, dtype=np.float32) ** -0.4
    topics = normal(200, DIMENSIONS)[generator.integers(200, size=count)]
    turn = np.linalg.qr(normal(DIMENSIONS, DIMENSIONS))[0]
    vectors = ((topics + 0.7 * normal(count, DIMENSIONS) + normal(DIMENSIONS)) * decay) @ turn
    vectors[:, :4] *= 4
    return np.rint(vectors * 4000).astype(np.int32)  # whole numbers are quicker to serve as JSON


def number_in(text: str) -> int:
    """A search also embeds a few sentences of its own. They get the last vector, a spare."""
    found = re.search(r"\[(\d+)\]", text)
    return int(found[1]) if found else -1


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def search(server: Server, number: int) -> Json:
    """No passage holds the query's word, so the ranking is by meaning alone."""
    return server.call("rag_search", {"query": f"[{number}]", "topK": NEAREST, "minScore": 0})


def index(sandbox: Sandbox, count: int) -> float:
    for first in range(0, count, CHUNKS_PER_FILE):
        numbers = range(first, min(first + CHUNKS_PER_FILE, count))
        text = "".join(f"# Part\n\n[{number}] {FILLER}\n\n" for number in numbers)
        (sandbox.cwd / f"file{first}.md").write_text(text)
    status, seconds = timed(lambda: sandbox.spawn("docs", "add", ".").wait())
    assert status == 0
    assert sandbox.query("SELECT count(*) AS n FROM vectors") == [{"n": count}]
    return seconds


def open_rival(sandbox: Sandbox, vectors: Any) -> Any:
    """On disk, as consult's are, and by Euclidean distance, which is its quickest measure."""
    rival = apsw.Connection(str(sandbox.home / "rival.db"))
    rival.enable_load_extension(True)
    rival.load_extension(sqlite_vec.loadable_path())
    with rival:
        rival.execute(f"CREATE VIRTUAL TABLE items USING vec0(embedding float[{DIMENSIONS}])")
        rows = ((number, vector.tobytes()) for number, vector in enumerate(vectors))
        rival.executemany("INSERT INTO items (rowid, embedding) VALUES (?, ?)", rows)
    return rival


def search_rival(rival: Any, vector: Any) -> list[Any]:
    sql = "SELECT rowid FROM items WHERE embedding MATCH ? AND k = ?"
    return list(rival.execute(sql, (vector.tobytes(), NEAREST)))


def show(name: str, samples: list[float], is_met: Callable[[float], bool] | None = None) -> bool:
    low, median, high = statistics.quantiles(samples, n=4) if samples[1:] else samples * 3
    verdict = "" if is_met is None else "met" if is_met(median) else "MISSED"
    print(f"  {name:<44}{median:9.3f}{low:9.3f}{high:9.3f}  {verdict}".rstrip(), flush=True)
    return verdict != "MISSED"


def compare(sandbox: Sandbox, without: Server, units: Any, count: int) -> bool:
    """The three take turns, so that other work on the machine slows them alike."""
    server, rival = Server(sandbox), open_rival(sandbox, units[:count])
    whole, words, theirs, recalls = [], [], [], []
    for number in range(count, len(units) - 1):
        result, seconds = timed(partial(search, server, number))
        whole.append(seconds * 1000)
        words.append(timed(partial(search, without, number))[1] * 1000)
        theirs.append(timed(partial(search_rival, rival, units[number]))[1] * 1000)
        exact = set(np.argsort(units[:count] @ units[number])[-NEAREST:].tolist())
        found = {number_in(hit["snippet"]) for hit in result["hits"]}
        recalls.append(len(exact & found) / NEAREST)
    added = np.subtract(whole, words)
    results = [
        show("ms, sqlite-vec in process", theirs),
        show("ms, rag_search over MCP", whole),
        show("ms, the same with no embedder", words),
        show("what meaning adds / sqlite-vec", list(added / theirs), lambda ratio: ratio <= 1),
        show("whole rag_search / sqlite-vec", list(np.divide(whole, theirs))),
        show("mean recall@10", [statistics.mean(recalls)], lambda recall: recall >= 0.98),
        show("resident MiB", [server.resident_mib()], lambda mib: mib < 150),
    ]
    return all(results)


def measure(count: int, queries: int) -> bool:
    print(f"{f'{count:,} chunks':<46}{'median':>9}{'quartiles':>18}", flush=True)
    vectors = make_vectors(count + queries + 1)
    units = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    with new_sandbox() as sandbox, contextlib.closing(MockEmbeddings()) as endpoint:
        endpoint.embed = lambda text: vectors[number_in(text)].tolist()
        without = Server(sandbox)
        sandbox.env["RAG_EMBED_URL"] = endpoint.url
        show("ms to add and embed a chunk", [index(sandbox, count) * 1000 / count])
        return compare(sandbox, without, units, count)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chunks", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--queries", type=int, default=60)
    options = parser.parse_args()
    results = [measure(count, options.queries) for count in options.chunks]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
