"""Paid work is never lost: a run that was stopped is finished without repeating a call."""

import threading
from collections import Counter

from support import Failure, MockProvider, Reply, Sandbox, answer, wait_until
from support.exchange import Json
from support.runs import StalledRun, dollars, only_run, question, start_stalled_run, statuses


def calls_by_model(mock: MockProvider) -> Counter[str]:
    return Counter(request.model for request in mock.requests)


def killed_run(sandbox: Sandbox, **more: object) -> StalledRun:
    run = start_stalled_run(sandbox, **more)
    run.process.kill()
    run.process.wait()
    return run


def kill_during_synthesis(sandbox: Sandbox, mock: MockProvider, *models: str) -> Json:
    """Return the arguments that resume the run."""
    sandbox.add_models(*models, "judge")
    mock.script("judge", Reply("Never sent.", wait=threading.Event()), Reply("The verdict."))
    process = sandbox.start("consult", question(*models, synthesiser="judge"))
    wait_until(lambda: mock.calls("judge"), "the synthesis to begin")
    process.kill()
    process.wait()
    return {"run_id": only_run(sandbox)["run_id"]}


def test_a_killed_run_shows_as_interrupted_at_once(sandbox: Sandbox) -> None:
    run = start_stalled_run(sandbox)
    assert only_run(sandbox)["state"] == "running"

    run.process.kill()
    run.process.wait()

    assert only_run(sandbox)["state"] == "interrupted"
    assert sandbox.call("get_run", {"run_id": run.run_id})["state"] == "interrupted"


def test_resuming_asks_only_those_who_had_not_finished(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    run = killed_run(sandbox)
    run.release.set()

    result = sandbox.call("resume_run", {"run_id": run.run_id})

    assert (result["run_id"], result["state"], result["partial"]) == (run.run_id, "done", False)
    assert statuses(result) == {"ada": "OK", "bob": "OK", "slow": "OK"}
    assert calls_by_model(mock) == {"ada": 1, "bob": 1, "slow": 2, "judge": 1}
    synthesis = mock.calls("judge")[0].prompt
    assert "Polars is quicker." in synthesis
    assert "DuckDB spills to disk." in synthesis


def test_the_call_that_was_in_flight_stays_charged(sandbox: Sandbox, mock: MockProvider) -> None:
    run = killed_run(sandbox)
    run.release.set()

    result = sandbox.call("resume_run", {"run_id": run.run_id})

    assert result["cost_usd"] >= dollars(mock.bill())
    assert not result["cost_known"]


def test_a_run_resumes_with_the_inputs_it_began_with(sandbox: Sandbox, mock: MockProvider) -> None:
    notes = sandbox.cwd / "notes.txt"
    notes.write_text("The files are partitioned by day.\n")
    run = killed_run(sandbox, attachments=["notes.txt"])
    notes.unlink()
    sandbox.configure(models={"slow": {"model": "lab-chat/another-model"}})
    run.release.set()

    sandbox.call("resume_run", {"run_id": run.run_id}, cwd=sandbox.home)

    before, after = mock.calls("slow")
    assert "The files are partitioned by day." in after.text
    assert after.text == before.text
    assert not mock.calls("another-model")


def test_a_kill_during_the_synthesis_repeats_it_word_for_word(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    members = [f"member{number}" for number in range(6)]
    mock.default = lambda request: answer(f"Opinion {request.model[-1]}.")

    result = sandbox.call("resume_run", kill_during_synthesis(sandbox, mock, *members))

    assert "The verdict." in result["synthesis"]
    assert calls_by_model(mock) == {**dict.fromkeys(members, 1), "judge": 2}
    before, after = mock.calls("judge")
    assert after.text == before.text


def test_a_failure_stands_once_a_later_step_has_begun(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("broke", Failure("no_credit"), answer())

    result = sandbox.call("resume_run", kill_during_synthesis(sandbox, mock, "ada", "bob", "broke"))

    assert statuses(result)["broke"] == "ERROR"
    assert len(mock.calls("broke")) == 1


def test_a_failed_run_can_be_resumed_once_its_cause_is_mended(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada")
    error = sandbox.call_error("panel", question("ada"), env={"LAB_CHAT_KEY": "sk-a-wrong-key"})

    result = sandbox.call("resume_run", {"run_id": error["run_id"]})

    assert (result["state"], statuses(result)) == ("done", {"ada": "OK"})
    assert [request.status for request in mock.requests] == [401, 200]


def test_resuming_a_finished_run_gives_its_result_and_calls_nobody(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    first = sandbox.call("consult", question(*sandbox.add_models("ada", "bob")))

    again = sandbox.call("resume_run", {"run_id": first["run_id"]})

    assert len(mock.requests) == 3
    for field in ("synthesis", "manifest", "cost_usd", "state"):
        assert again[field] == first[field]


def test_resumes_that_race_make_each_call_once(sandbox: Sandbox, mock: MockProvider) -> None:
    run = killed_run(sandbox)

    resumes = [sandbox.start("resume_run", {"run_id": run.run_id}) for _ in range(3)]
    wait_until(lambda: len(mock.calls("slow")) >= 2, "one of them to take the run")
    # Waiting on the run gives the others time to find that it is taken.
    assert sandbox.call("get_run", {"run_id": run.run_id, "wait_sec": 1})["state"] == "running"
    run.release.set()
    results = [resume.result() for resume in resumes]

    assert [result["state"] for result in results] == ["done"] * 3
    assert len({result["synthesis"] for result in results}) == 1
    assert calls_by_model(mock) == {"ada": 1, "bob": 1, "slow": 2, "judge": 1}


def test_an_unknown_run_is_not_found(sandbox: Sandbox) -> None:
    for tool in ("get_run", "resume_run", "cancel_run"):
        assert sandbox.call_error(tool, {"run_id": "no-such-run"})["code"] == "run_not_found"
