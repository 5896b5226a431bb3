"""When money, time or the store runs short: nothing paid for is lost, and each remedy works."""

import contextlib
import json
import sqlite3
import threading
from pathlib import Path

import pytest

from support import Failure, MockProvider, Reply, Request, Sandbox, Usage, answer, wait_until
from support.mcp_client import Connection

DEAR = {"input_usd_per_mtok": 100, "output_usd_per_mtok": 1}


def test_a_resume_that_cannot_synthesise_keeps_the_earlier_verdict(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    models = sandbox.add_models("ada", "bo") + sandbox.add_models("dear", pricing=DEAR)
    sandbox.add_models("judge")
    mock.script("judge", Reply("The first verdict."), Failure("no_credit"))
    args = {"models": models, "synthesiser": "judge", "max_run_usd": 0.1}
    first = sandbox.call("consult", {"prompt": "Which?", **args})
    assert first["synthesis"].startswith("2 of 3 answered.")

    second = sandbox.call("resume_run", {"run_id": first["run_id"], "max_run_usd": 5})
    assert second["manifest"][2]["status"] == "OK"
    assert second["synthesis"] == first["synthesis"]
    assert "from before this resume" in second["partial_reason"]


def test_a_member_whose_worst_case_passes_the_cap_is_named_by_a_dry_run(sandbox: Sandbox) -> None:
    models = sandbox.add_models("dear", pricing=DEAR)
    args = {"prompt": "Which?", "models": models, "max_run_usd": 0.1}
    dry = sandbox.call("panel", args | {"dry_run": True})
    assert "dear would not be called" in dry["partial_reason"]
    error = sandbox.call_error("panel", args)
    assert error["code"] == "upstream_error"
    assert "higher max_run_usd" in error["message"]


@pytest.mark.parametrize("kilobytes", [200, 600])
def test_a_long_attachment_does_not_starve_reasoning_models(
    sandbox: Sandbox, mock: MockProvider, kilobytes: int
) -> None:
    sandbox.use("anthropic", "openai", "gemini")
    (sandbox.cwd / "long.txt").write_text("some text " * 100 * kilobytes)
    result = sandbox.call("consult", {"prompt": "Which?", "attachments": ["long.txt"]})
    assert result["synthesis"]
    assert min(request.limit or 0 for request in mock.requests) > 4000


def test_an_answer_that_the_cap_cut_off_says_so(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.default = Reply("As far as it", stop="length")
    args = {"prompt": "Which?", "models": sandbox.add_models("ada"), "extract_capsules": False}
    assert "max_run_usd" in sandbox.call("panel", args | {"max_run_usd": 0.004})["notice"]
    assert "max_run_usd" not in sandbox.call("panel", args)["notice"]


def test_a_retry_that_the_cap_refused_is_made_on_a_resume(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    models = sandbox.add_models("ada", "bo", "cy")
    mock.script("cy", Reply(stop="length", use_all=True), answer())
    for name in ("ada", "bo"):
        mock.script(name, lambda request: answer(use_all=not request.is_synthesis))
    first = sandbox.call("consult", {"prompt": "Which?", "models": models, "max_run_usd": 0.06})
    assert first["partial_reason"].startswith("2 of 3 answered. No answer from cy (EMPTY).")
    assert not sandbox.call("resume_run", {"run_id": "last", "max_run_usd": 5})["partial"]


def test_a_resume_sees_a_raised_time_out(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("ada", answer(delay=1))
    models = sandbox.add_models("ada", default_timeout_s=0.2)
    error = sandbox.call_error("panel", {"prompt": "Which?", "models": models})
    sandbox.add_models("ada", default_timeout_s=60)
    assert sandbox.call("resume_run", {"run_id": error["run_id"]})["state"] == "done"


def test_money_that_is_only_reserved_is_not_called_spent(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.configure(defaults={"max_day_usd": 0.03})
    mock.script("ada", answer(wait=threading.Event()))
    args = {"prompt": "Which?", "models": sandbox.add_models("ada")}
    sandbox.start("panel", args)
    wait_until(lambda: mock.requests)
    assert (
        "Calls in flight have reserved" in sandbox.start("panel", args).result()["partial_reason"]
    )


def test_a_failed_continuation_keeps_the_hops_before_it(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    first_hop = Reply("The first half", stop="continuation", usage=Usage(fresh=10, text=5))
    mock.script("ada", first_hop, Failure("no_credit"))
    models = sandbox.add_models("ada", wire="gemini")
    result = sandbox.call("panel", {"prompt": "Q?", "models": models, "extract_capsules": False})
    assert result["manifest"][0]["status"] == "TRUNCATED"
    assert sandbox.call("get_run", {"run_id": "last", "slug": "ada"})["text"] == "The first half"


def test_unsaved_answers_reach_an_agent_whole(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.call("list_runs")
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store:
        store.execute(
            "CREATE TRIGGER fault BEFORE UPDATE ON calls BEGIN SELECT raise(ABORT, 'no room'); END"
        )
    reply = answer("Paid for. " * 900)

    def both_asked(_: Request) -> Reply:
        wait_until(lambda: len(mock.requests) == 2)
        return reply

    mock.default = both_asked
    models = sandbox.add_models("ada", "bo")
    result = Connection(sandbox).call("panel", {"prompt": "Which?", "models": models})

    assert len(json.dumps(result, ensure_ascii=False, separators=(",", ":")).encode()) <= 16000
    assert [len(entry["text"]) > 5000 for entry in result["answers"]] == [True, True]
    assert "get_run" not in result["truncated"]
    saved = json.loads(Path(result["answers_file"]).read_text())
    assert [entry["text"] for entry in saved] == [reply.text] * 2


def test_money_held_for_later_calls_never_keeps_the_first_from_being_made(sandbox: Sandbox) -> None:
    sandbox.add_models("ada")
    args = {"prompt": "Which?", "models": ["ada:40"], "peer_rank": True, "dry_run": True}
    estimate = sandbox.call("panel", args)["estimated_usd"]
    result = sandbox.call("panel", args | {"dry_run": False, "max_run_usd": estimate * 1.01})
    assert result["manifest"][0]["status"] == "OK"
