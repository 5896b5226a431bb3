"""What is tried again, how often and how soon. A wait is checked only for being long enough."""

import email.utils
import time

import pytest

from support import Failure, MockProvider, Reply, Request, Sandbox, answer, wait_until
from support.exchange import FailureKind
from support.runs import answer_text, entry, every_wire, question, statuses

ALL_THOUGHT = Reply(thinking="On the one hand...", stop="length", use_all=True)


def pause_between(first: Request, second: Request) -> float:
    assert first.ended
    return second.began - first.ended


@every_wire
@pytest.mark.parametrize("kind", ["rate_limit", "overloaded", "server"])
def test_a_passing_fault_is_tried_again(
    sandbox: Sandbox, mock: MockProvider, wire: str, kind: FailureKind
) -> None:
    sandbox.add_models("ada", wire=wire)
    mock.script("ada", Failure(kind, retry_after=0), answer())

    result = sandbox.call("panel", question("ada"))

    assert (statuses(result), result["partial"]) == ({"ada": "OK"}, False)
    first, second = mock.requests
    assert first.body == second.body


@every_wire
def test_a_second_attempt_keeps_nothing_of_a_cut_stream(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    sandbox.add_models("ada", wire=wire)
    mock.script("ada", Reply("Polars, without a doubt.", cut="socket"), Reply("DuckDB."))

    assert answer_text(sandbox, sandbox.call("panel", question("ada")), "ada") == "DuckDB."


def test_there_are_three_attempts_with_growing_pauses(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    mock.script("ada", Failure("server", "The database is down."))

    error = sandbox.call_error("panel", question("ada"))

    first, second, third = mock.requests
    assert pause_between(first, second) >= 0.3
    assert pause_between(second, third) >= 0.7
    assert "The database is down" in error["message"]


@every_wire
def test_the_providers_wait_is_honoured(sandbox: Sandbox, mock: MockProvider, wire: str) -> None:
    sandbox.add_models("ada", wire=wire)
    mock.script("ada", Failure("rate_limit", retry_after=2), answer())

    sandbox.call("panel", question("ada"))

    assert pause_between(*mock.requests) >= 1.99


@pytest.mark.parametrize("header", ["retry-after", "retry-after-ms"])
def test_a_wait_may_be_a_date_or_milliseconds(
    sandbox: Sandbox, mock: MockProvider, header: str
) -> None:
    def busy(_: Request) -> Reply:
        date = email.utils.formatdate(time.time() + 3, usegmt=True)
        value = date if header == "retry-after" else "1800"
        return Reply(error=Failure("rate_limit"), headers={header: value})

    sandbox.add_models("ada")
    mock.script("ada", busy, answer())

    sandbox.call("panel", question("ada"))

    assert pause_between(*mock.requests) >= 1.5


def test_a_wait_that_would_pass_the_deadline_is_not_begun(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "good")
    mock.script("ada", Failure("rate_limit", retry_after=3600))

    result = sandbox.call("panel", question("ada", "good"))

    assert statuses(result) == {"ada": "RATE_LIMITED", "good": "OK"}
    assert len(mock.calls("ada")) == 1


def test_one_deadline_covers_every_attempt(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", default_timeout_s=5)
    sandbox.add_models("good")
    # Each attempt would fit in the deadline, but the two together do not.
    mock.script("ada", Reply(error=Failure("server", retry_after=0), delay=2), answer(delay=4))

    result = sandbox.call("panel", question("ada", "good"))

    assert entry(result, "ada")["status"] == "TIMEOUT"
    assert len(mock.calls("ada")) == 2


def test_a_member_that_waits_to_retry_holds_up_no_other(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "bob")
    mock.script("ada", Failure("rate_limit", retry_after=600))
    mock.script("bob", Failure("server", retry_after=0), Failure("server", retry_after=0), answer())

    sandbox.start("panel", question("ada", "bob"))

    wait_until(lambda: len(mock.calls("bob")) == 3, "bob's third attempt")
    assert len(mock.calls("ada")) == 1


@every_wire
@pytest.mark.parametrize(
    ("kind", "remedy"), [("bad_key", "_KEY"), ("no_credit", "credit"), ("not_found", "model")]
)
def test_a_lasting_fault_is_never_tried_again(
    sandbox: Sandbox, mock: MockProvider, wire: str, kind: FailureKind, remedy: str
) -> None:
    sandbox.add_models("ada", "good", wire=wire)
    mock.script("ada", Failure(kind))

    ada = entry(sandbox.call("panel", question("ada", "good")), "ada")

    assert (ada["status"], ada["cost_usd"]) == ("ERROR", 0)
    assert remedy in ada["error"]
    assert len(mock.calls("ada")) == 1


@pytest.mark.parametrize("provider", ["openrouter", "deepseek", "xai"])
def test_an_empty_account_is_known_in_each_vendors_dialect(
    sandbox: Sandbox, mock: MockProvider, provider: str
) -> None:
    sandbox.use(provider)
    sandbox.add_models("ada", provider=provider)
    mock.script("ada", Failure("no_credit"))

    assert "credit" in sandbox.call_error("panel", question("ada"))["message"]
    assert len(mock.requests) == 1


def test_the_provider_may_forbid_a_retry(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", wire="anthropic")
    mock.script("ada", Reply(error=Failure("server"), headers={"x-should-retry": "false"}))

    sandbox.call_error("panel", question("ada"))

    assert len(mock.requests) == 1


def test_openrouter_is_asked_again_for_what_it_can_afford(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("openrouter")
    sandbox.add_models("ada", provider="openrouter")
    words = "You requested up to 16000 tokens, but can only afford 5000."
    mock.script("ada", Failure("no_credit", words), answer())

    assert statuses(sandbox.call("panel", question("ada"))) == {"ada": "OK"}
    assert mock.requests[1].limit <= 5000


@pytest.mark.parametrize(
    ("wire", "param"),
    [
        ("anthropic", "output_config.effort"),
        ("responses", "reasoning.effort"),
        ("chat", "reasoning_effort"),
        ("gemini", "thinkingLevel"),
    ],
)
def test_a_rejected_effort_is_dropped(
    sandbox: Sandbox, mock: MockProvider, wire: str, param: str
) -> None:
    rejection = Failure("bad_request", f"'{param}' is not supported with this model.", param)
    sandbox.add_models("ada", wire=wire, reasoning=True)
    mock.script("ada", lambda request: rejection if request.effort else answer())

    assert statuses(sandbox.call("panel", question("ada", effort="low"))) == {"ada": "OK"}
    assert [request.effort for request in mock.requests] == ["low", None]


def test_a_server_that_rejects_stream_options_is_asked_without(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    rejection = Failure("bad_request", "Extra inputs are not permitted: stream_options")
    sandbox.add_models("ada")
    mock.script("ada", lambda request: rejection if "stream_options" in request.body else answer())

    assert statuses(sandbox.call("panel", question("ada"))) == {"ada": "OK"}
    assert len(mock.requests) == 2


def test_the_output_limit_is_never_the_parameter_that_is_dropped(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    def reject_the_limit(request: Request) -> Failure:
        name = "max_tokens" if "max_tokens" in request.body else "max_completion_tokens"
        return Failure("bad_request", f"Unsupported parameter: '{name}'.", name)

    sandbox.add_models("ada")
    mock.script("ada", reject_the_limit)

    sandbox.call_error("panel", question("ada"))

    assert {request.limit for request in mock.requests} == {16_000}
    assert len(mock.requests) <= 3


def test_any_other_bad_request_is_final(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", reasoning=True)
    mock.script("ada", Failure("bad_request", "This organisation must be verified."))

    error = sandbox.call_error("panel", question("ada", effort="low"))

    assert "This organisation must be verified" in error["message"]
    assert len(mock.requests) == 1


@every_wire
def test_a_model_that_only_thought_gets_more_room(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    sandbox.add_models("ada", wire=wire, reasoning=True, max_output_tokens=128_000)
    mock.script("ada", ALL_THOUGHT, answer())

    assert statuses(sandbox.call("panel", question("ada"))) == {"ada": "OK"}
    first, second = mock.requests
    assert second.limit > first.limit


def test_more_room_is_given_only_once(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", "good", reasoning=True, max_output_tokens=128_000)
    mock.script("ada", ALL_THOUGHT)

    assert entry(sandbox.call("panel", question("ada", "good")), "ada")["status"] == "EMPTY"
    assert len(mock.calls("ada")) == 2
