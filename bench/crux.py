"""Replays real models' recorded answers through `vote`.

    PYTHONPATH=tests python -m bench.crux DATA_FOLDER

The replies are served by the mock provider to the real binary ($CONSULT_BIN, else build/consult).
They are marked here, with none of consult's own code.
"""

import argparse
import ast
import gzip
import json
import re
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from bench.server import Server, new_sandbox
from support import Reply
from support.exchange import Json

FILE_NAME = "crux-answers.jsonl.gz"
PANEL = {
    "gpt-4o": "gpt-4o-2024-08-06",
    "claude-3-5-sonnet": "claude-3-5-sonnet-20241022",
    "gemini-1.5-pro": "gemini-1.5-pro-exp-0827",
}
NEEDS = (
    "It has a line for each question, {id, question, answer, replies: {model: text}}, made from "
    "the CRUX results in https://github.com/WildEval/ZeroEval. See docs/voting.md."
)


def loosely_right(given: str, expected: str) -> bool:
    """Equal but for white space, case and quotes."""
    given, expected = (re.sub(r"""[\s'"]""", "", text).lower() for text in (given, expected))
    return given == expected


def strictly_right(given: str, expected: str) -> bool:
    """Equal as Python values. A string may come without its quotes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            value = ast.literal_eval(expected)
            return bool(given == value or ast.literal_eval(given) == value)
        except (ValueError, SyntaxError, TypeError):
            return given == expected


MARKINGS: dict[str, Callable[[str, str], bool]] = {"loose": loosely_right, "strict": strictly_right}


def replay(rows: list[Json], panel: list[str]) -> Json:
    """Each marking's accuracy, and the calls that the provider saw for each question."""
    right = dict.fromkeys(MARKINGS, 0)
    calls = 0
    with new_sandbox() as sandbox:
        sandbox.add_models(*panel)
        sandbox.configure(defaults={"max_day_usd": 1000})
        server = Server(sandbox)
        for row in rows:
            for model in panel:
                sandbox.mock.script(model, Reply(row["replies"][PANEL[model]]))
            arguments = {"prompt": row["question"], "models": panel}
            content = server.request("tools/call", {"name": "vote", "arguments": arguments})
            answer = json.loads(content["content"][0]["text"]).get("answer")
            for name, is_right in MARKINGS.items():
                right[name] += answer is not None and is_right(answer, row["answer"])
            calls += len(sandbox.mock.requests)
            sandbox.mock.requests.clear()
    return {name: count / len(rows) for name, count in (right | {"calls": calls}).items()}


def load(folder: Path) -> list[Json]:
    with gzip.open(folder / FILE_NAME, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description="Replay recorded answers through vote.")
    parser.add_argument("folder", type=Path, help=f"the folder that holds {FILE_NAME}")
    folder = parser.parse_args().folder
    if not (folder / FILE_NAME).is_file():
        sys.exit(f"This benchmark needs {folder / FILE_NAME}. {NEEDS}")
    rows = load(folder)
    print(f"{f'{len(rows)} questions':20}{'loose':>8}{'strict':>8}{'calls':>7}")
    for name, panel in {"vote": list(PANEL), **{model: [model] for model in PANEL}}.items():
        score = replay(rows, panel)
        print(
            f"{name:20}{score['loose']:8.2%}{score['strict']:8.2%}{score['calls']:7.2f}", flush=True
        )


if __name__ == "__main__":
    main()
