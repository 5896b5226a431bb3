"""Any process can stop a run. Its sockets close, and what was paid for is kept."""

import threading

import pytest

from support import Failure, MockProvider, Sandbox, answer, wait_until
from support.runs import StalledRun, every_wire, only_run, question, start_stalled_run, statuses

pytestmark = pytest.mark.threads


def cancel(sandbox: Sandbox) -> None:
    sandbox.call("cancel_run", {"run_id": only_run(sandbox)["run_id"]})


def cancelled_run(sandbox: Sandbox) -> StalledRun:
    run = start_stalled_run(sandbox)
    cancel(sandbox)
    assert run.process.result()["state"] == "cancelled"
    return run


@every_wire
def test_cancelling_hangs_up_on_every_model(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    models = sandbox.add_models("silent", "halfway", wire=wire)
    mock.script("silent", answer(wait=threading.Event()))
    mock.script("halfway", answer(pause=threading.Event()))
    process = sandbox.start("consult", question(*models))
    wait_until(lambda: len(mock.requests) == 2)

    cancel(sandbox)

    wait_until(lambda: all(request.hung_up for request in mock.requests), "the sockets to close")
    result = process.result()
    assert (result["state"], result["partial"], result["cost_known"]) == ("cancelled", True, False)
    assert only_run(sandbox)["state"] == "cancelled"
    assert len(mock.requests) == 2


def test_cancelling_ends_a_wait_to_retry_and_starts_nothing_queued(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_provider("narrow", concurrency=1)
    sandbox.add_models("queued", provider="narrow")
    sandbox.add_models("busy")
    mock.script("queued", answer(wait=threading.Event()))
    mock.script("busy", Failure("rate_limit", retry_after=600))
    process = sandbox.start("panel", question("queued:3", "busy"))
    wait_until(lambda: len(mock.requests) == 2)

    cancel(sandbox)

    assert process.result()["state"] == "cancelled"
    assert len(mock.requests) == 2


def test_a_cancelled_run_can_be_resumed(sandbox: Sandbox, mock: MockProvider) -> None:
    run = cancelled_run(sandbox)
    run.release.set()

    result = sandbox.call("resume_run", {"run_id": run.run_id})

    assert (result["state"], list(statuses(result).values())) == ("done", ["OK"] * 3)
    assert [len(mock.calls(name)) for name in ("ada", "bob", "slow")] == [1, 1, 2]


def test_a_cancelled_run_can_be_synthesised_without_its_straggler(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    run = cancelled_run(sandbox)

    result = sandbox.call("synthesise", {"run_id": run.run_id, "by_model": "judge"})

    assert result["synthesis"]
    (synthesis,) = mock.calls("judge")
    assert "DuckDB spills to disk." in synthesis.prompt
    assert "Measure both." not in synthesis.prompt
    assert len(mock.calls("slow")) == 1


def test_cancelling_a_finished_run_changes_nothing(sandbox: Sandbox) -> None:
    done = sandbox.call("panel", question(*sandbox.add_models("ada")))

    cancel(sandbox)

    after = sandbox.call("get_run", {"run_id": done["run_id"]})
    assert (after["state"], after["manifest"]) == ("done", done["manifest"])
