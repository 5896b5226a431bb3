"""Whether commands and the web app slow down as the store fills."""

import contextlib
import json
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial

from bench.lab import BRIEF, Lab, time_ms
from bench.provider import Model
from bench.rows import Figures, Row, rise
from bench.server import Server, new_sandbox
from support import Sandbox
from support.exchange import Json
from support.history import copy_run

FEW = 100
_STEP_MS = 20 * 60_000  # FEW runs then reach back past midnight, so today's are alike in any store
_TOKEN = "a-made-up-token-for-the-benchmark"


@contextlib.contextmanager
def _store_of(lab: Lab, count: int) -> Iterator[Sandbox]:
    with new_sandbox() as sandbox:
        run_id = sandbox.call("consult", lab.question(sandbox, BRIEF, 3))["run_id"]
        copy_run(sandbox.state, run_id, count - 1, _STEP_MS)
        assert sandbox.query("SELECT count(*) AS n FROM runs") == [{"n": count}]
        yield sandbox


def _runs_today(sandbox: Sandbox) -> int:
    return len(sandbox.spawn("ledger", "today", "--json").result()["runs"])


def _in_turn(lab: Lab, cases: dict[str, Callable[[], float]]) -> Figures:
    """The first turn is not counted."""
    turns = [[case() for case in cases.values()] for _ in range(len(lab.share(5)) + 1)]
    return {name: [turn[index] for turn in turns[1:]] for index, name in enumerate(cases)}


def _start_ms(sandbox: Sandbox) -> float:
    server = Server(sandbox)
    server.process.finish()
    return server.start_ms


def _command_ms(words: list[str], sandbox: Sandbox) -> float:
    def run() -> None:
        # With no timeout: Popen would otherwise poll for the exit, and round the time up.
        process = sandbox.spawn(*words)
        assert process.communicate()[0]
        assert process.returncode == 0, process.log.read_text()

    return time_ms(run)


def measure_store(lab: Lab) -> Iterator[Row]:
    many = lab.size(200, 100_000)
    actions: dict[str, Callable[[Sandbox], float]] = {
        "Start-up": _start_ms,
        "`runs`": partial(_command_ms, ["runs"]),
        "`ledger today`": partial(_command_ms, ["ledger", "today"]),
    }
    with _store_of(lab, FEW) as small, _store_of(lab, many) as large:
        # The stores were made moments apart, so midnight may fall on either side of one run.
        assert abs(_runs_today(small) - _runs_today(large)) <= 1
        for name, action in actions.items():
            cases: dict[str, Callable[[], float]] = {
                "few": partial(action, small),
                "many": partial(action, large),
            }
            yield rise(
                f"{name} with {many:,} stored runs / with {FEW}", _in_turn(lab, cases), "ms", 2
            )


class _App:
    """`consult ui`, asked as its pages ask it."""

    def __init__(self, sandbox: Sandbox) -> None:
        process = sandbox.spawn("ui", "--no-open", env={"CONSULT_HTTP_TOKEN": _TOKEN})
        assert process.stdout
        self._url = process.stdout.readline().split("?")[0]

    def time_ms(self, path: str, body: Json, expected: str) -> float:
        headers = {"Authorization": f"Bearer {_TOKEN}", "Content-Type": "application/json"}
        request = urllib.request.Request(self._url + path, json.dumps(body).encode(), headers)

        def ask() -> None:
            with urllib.request.urlopen(request) as reply:
                assert expected.encode() in reply.read()

        return time_ms(ask)


def _measure_lists(lab: Lab) -> Iterator[Row]:
    many = lab.size(200, 10_000)
    with _store_of(lab, FEW) as small, _store_of(lab, many) as large:
        apps = {"few": _App(small), "many": _App(large)}
        # One run matches the search, so the page never fills and every run must be considered.
        searches = {
            "list": ({}, "Question 7?", 2),
            "search": ({"search": "Why is"}, "Why is", None),
        }
        for name, (search, expected, target) in searches.items():
            asked = ("api/list_runs", {"limit": 50, **search}, expected)
            times = _in_turn(
                lab, {size: partial(app.time_ms, *asked) for size, app in apps.items()}
            )
            yield rise(f"The web app's {name} with {many:,} runs / with {FEW}", times, "ms", target)


def _measure_page(lab: Lab) -> Iterator[Row]:
    with new_sandbox() as sandbox:
        app = _App(sandbox)
        cases: dict[str, Callable[[], float]] = {}
        for name, size in {"small": 4, "large": 64}.items():
            question = lab.question(sandbox, Model(0, 600, 20), size)
            asked = {"run_id": sandbox.call("panel", question)["run_id"], "known": {}}
            cases[name] = partial(app.time_ms, "report/pieces", asked, question["models"][-1])
        yield rise("A run's page with 64 members / with 4", _in_turn(lab, cases), "ms", 64 / 4)


def measure_web(lab: Lab) -> Iterator[Row]:
    yield from _measure_lists(lab)
    yield from _measure_page(lab)
