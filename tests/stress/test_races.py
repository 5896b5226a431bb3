"""Many processes share one home folder from the moment of its creation."""

import json
import re
import shutil

import pytest

from support import MockProvider, Reply, Request, Sandbox, Usage
from support.audit import audited
from support.errands import ERRANDS, prepare
from support.exchange import Json
from support.runs import about, dollars, question
from support.stress import Stress

PROCESSES = 32
LOCK_ERROR = re.compile(r"locked|busy|holding it|Cannot use the store|unsaved", re.IGNORECASE)


def race(sandbox: Sandbox, calls: list[tuple[str, Json]]) -> list[Json]:
    """Each process waits for its arguments, so that all reach the store together."""
    processes = [sandbox.spawn("call", tool, "-") for tool, _ in calls]
    for process, (_, arguments) in zip(processes, calls, strict=True):
        process.stdin.write(json.dumps(arguments))
        process.stdin.flush()
    for process in processes:
        process.stdin.close()
        process.stdin = None
    finished = [process.finish() for process in processes]
    for done in finished:
        assert not LOCK_ERROR.search(done.stdout + done.stderr), done
    return [json.loads(done.stdout) for done in finished]


def start_afresh(sandbox: Sandbox) -> None:
    sandbox.mock.requests.clear()
    shutil.rmtree(sandbox.state)
    sandbox.configure()


def ledger_usd(sandbox: Sandbox) -> float:
    with audited(sandbox.state) as store:
        assert not store.execute("SELECT 1 FROM charges WHERE NOT settled").fetchall()
        return store.execute("SELECT total(amount) / 1e9 FROM days").fetchone()[0]


@pytest.mark.full
def test_racers_make_the_folder_itself(sandbox: Sandbox, stress: Stress) -> None:
    for number in range(stress.size(1, 10)):
        sandbox.env["CONSULT_HOME"] = str(sandbox.home / f"not/yet/{number}/made")

        results = race(sandbox, [("list_runs", {})] * PROCESSES)

        assert [result["runs"] for result in results] == [[]] * PROCESSES


def test_every_racing_run_is_done(sandbox: Sandbox, mock: MockProvider, stress: Stress) -> None:
    prepare(sandbox)
    unaided = [errand for errand in ERRANDS if not errand.earlier]
    for _ in range(stress.size(1, 10)):
        start_afresh(sandbox)
        errands = stress.random.choices(unaided, k=stress.size(8, PROCESSES))

        results = race(sandbox, [(errand.tool, errand.given) for errand in errands])

        assert {(each.get("state"), each.get("partial")) for each in results} == {("done", False)}
        assert len(mock.requests) == sum(errand.calls for errand in errands)
        assert ledger_usd(sandbox) == about(dollars(mock.bill()))


def test_the_days_cap_holds_in_a_race(sandbox: Sandbox, mock: MockProvider, stress: Stress) -> None:
    def greedy(request: Request) -> Reply:
        usage = Usage(fresh=len(request.text.encode()), text=1)
        return Reply("DuckDB.", usage=usage, use_all=True)

    mock.default = greedy
    models = sandbox.add_models("ada", "bob")
    for _ in range(stress.size(1, 10)):
        start_afresh(sandbox)
        cap = round(stress.random.uniform(0.1, 1), 3)  # unchecked, they would spend over $2
        sandbox.configure(defaults={"max_day_usd": cap})

        results = race(sandbox, [("panel", question(*models))] * PROCESSES)

        assert cap - 0.01 < dollars(mock.bill()) <= cap
        assert ledger_usd(sandbox) == about(dollars(mock.bill()))
        refused = [result for result in results if result.get("partial") is not False]
        assert refused
        assert all("cap" in json.dumps(result) for result in refused)
