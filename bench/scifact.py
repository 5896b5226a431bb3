"""Measures document search on SciFact, as nDCG@10.

    PYTHONPATH=tests python -m bench.scifact DATA_FOLDER [--fused HOME_FOLDER]

Each abstract is given to the real binary ($CONSULT_BIN, else build/consult) as a memory, and each
claim is searched for over MCP. A document ranks where its best passage does.
"""

import argparse
import gzip
import json
import math
import sys
import time
from pathlib import Path

from bench.server import Server, new_sandbox
from support import Sandbox
from support.exchange import Json

CORPUS, QUERIES = "scifact-corpus.jsonl.gz", "scifact-queries.jsonl.gz"
NEEDS = (
    "The corpus has a line for each abstract, {id, title, text}, and the queries one for each "
    "claim, {id, query, relevant}, made from the BEIR edition of SciFact. See docs/search.md."
)
DEPTH = 10


def load(path: Path) -> list[Json]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def ndcg(ranking: list[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(place + 2) for place in range(DEPTH)]
    found = sum(gain for gain, name in zip(gains, ranking, strict=False) if name in relevant)
    return found / sum(gains[: len(relevant)])


def call(server: Server, tool: str, **arguments: object) -> Json:
    result = server.request("tools/call", {"name": tool, "arguments": arguments})
    assert not result["isError"], result
    return dict(json.loads(result["content"][0]["text"]))


def store(server: Server, corpus: list[Json], record: Path) -> dict[str, str]:
    """SciFact's id for each documentId. The corpus is stored unless `record` shows that it is."""
    if not record.exists():
        names = {}
        for row in corpus:
            memory = {"title": row["title"], "content": row["text"], "category": "other"}
            names[call(server, "rag_add_memory", **memory)["documentId"]] = str(row["id"])
        record.write_text(json.dumps(names))
    return dict(json.loads(record.read_text()))


def rank(server: Server, query: str, mode: str) -> list[str]:
    result = call(server, "rag_search", query=query, topK=3 * DEPTH, minScore=0)
    if result["mode"] != mode or "notice" in result:
        sys.exit(f"The search was not fully {mode}. {result.get('notice', 'Run `docs setup`.')}")
    return list(dict.fromkeys(hit["documentId"] for hit in result["hits"]))


def measure(sandbox: Sandbox, folder: Path, mode: str) -> None:
    server = Server(sandbox)
    names = store(server, load(folder / CORPUS), sandbox.cwd / "scifact-ids.json")
    if mode == "hybrid":
        sandbox.spawn("docs", "embed", stderr=None).communicate()
    queries = load(folder / QUERIES)
    total, began = 0.0, time.monotonic()
    for row in queries:
        ranking = [names[document] for document in rank(server, row["query"], mode)]
        total += ndcg(ranking, set(map(str, row["relevant"])))
    milliseconds = (time.monotonic() - began) * 1000
    print(f"{mode:10}{total / len(queries):8.4f}{milliseconds / len(queries):12.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure document search on SciFact.")
    parser.add_argument("folder", type=Path, help=f"the folder that holds {CORPUS} and {QUERIES}")
    parser.add_argument(
        "--fused",
        type=Path,
        metavar="HOME_FOLDER",
        help="measure fused search too, in a spare CONSULT_HOME where `consult docs setup` has "
        "been run; the vectors stay there for the next time",
    )
    options = parser.parse_args()
    for name in (CORPUS, QUERIES):
        if not (options.folder / name).is_file():
            sys.exit(f"This benchmark needs {options.folder / name}. {NEEDS}")
    print(f"{'mode':10}{'nDCG@10':>8}{'ms a query':>12}")
    with new_sandbox() as sandbox:
        measure(sandbox, options.folder, "keyword")
    if options.fused:
        with new_sandbox() as sandbox:
            sandbox.cwd = options.fused.resolve() / "scifact"
            sandbox.cwd.mkdir(exist_ok=True)
            sandbox.env["CONSULT_HOME"] = str(sandbox.cwd.parent)
            measure(sandbox, options.folder, "hybrid")


if __name__ == "__main__":
    main()
