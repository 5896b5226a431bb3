"""A reply that is not an answer is reported with its true status, and never counted."""

import threading

import pytest

from support import Failure, MockProvider, Reply, Sandbox, answer, wait_until
from support.exchange import Json
from support.runs import answer_text, entry, every_wire, only_run, question, statuses

HALF_AN_ANSWER = "Delete the production database, unless the second half says otherwise."


def ask_beside_a_good_model(sandbox: Sandbox, wire: str = "chat", **row: object) -> Json:
    """Ask `ada` and a model that answers. Return ada's entry, which must be a failure."""
    sandbox.add_models("ada", wire=wire, **row)
    sandbox.add_models("good", provider="elsewhere")
    result = sandbox.call("panel", question("ada", "good"))
    assert (result["state"], result["partial"]) == ("done", True)
    assert result["partial_reason"].startswith("1 of 2 answered")
    assert entry(result, "good")["status"] == "OK"
    assert not entry(result, "ada").get("capsule")
    assert entry(result, "ada")["error"]
    return entry(result, "ada")


def test_a_completed_response_that_fills_its_limit_was_cut(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    """Ollama's Responses endpoint never says "incomplete"."""
    mock.script("full", Reply("word" * 20))
    mock.script("short", Reply("word" * 19))
    models = sandbox.add_models("full", "short", wire="responses")

    result = sandbox.call("panel", question(*models, max_output_tokens=20))

    assert statuses(result) == {"full": "TRUNCATED", "short": "OK"}


@every_wire
def test_an_answer_that_reached_its_limit_is_truncated_but_usable(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    sandbox.add_models("ada", wire=wire)
    mock.script("ada", Reply("DuckDB, because", stop="length"))

    result = sandbox.call("panel", question("ada"))

    assert statuses(result) == {"ada": "TRUNCATED"}
    assert answer_text(sandbox, result, "ada") == "DuckDB, because"
    assert len(mock.requests) == 1


@every_wire
@pytest.mark.parametrize("text", ["", " \n\t\n"], ids=["nothing", "white space"])
def test_a_reply_with_no_text_is_empty(
    sandbox: Sandbox, mock: MockProvider, wire: str, text: str
) -> None:
    mock.script("ada", Reply(text, thinking="I have thought of nothing."))

    assert ask_beside_a_good_model(sandbox, wire)["status"] == "EMPTY"


@pytest.mark.parametrize(
    ("wire", "stop", "status"),
    [
        ("anthropic", "refusal", "REFUSED"),
        ("responses", "refusal", "REFUSED"),
        ("chat", "refusal", "REFUSED"),
        ("responses", "filter", "CONTENT_FILTERED"),
        ("chat", "filter", "CONTENT_FILTERED"),
        ("gemini", "SAFETY", "CONTENT_FILTERED"),
        ("gemini", "RECITATION", "CONTENT_FILTERED"),
    ],
)
def test_a_refusal_or_a_filter_is_final(
    sandbox: Sandbox, mock: MockProvider, wire: str, stop: str, status: str
) -> None:
    mock.script("ada", Reply("I would rather not.", stop=stop))

    assert ask_beside_a_good_model(sandbox, wire)["status"] == status
    assert len(mock.calls("ada")) == 1


def test_a_prompt_that_gemini_blocks_is_filtered(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("ada", Reply(raw=b'data: {"promptFeedback": {"blockReason": "SAFETY"}}\r\n\r\n'))

    assert ask_beside_a_good_model(sandbox, "gemini")["status"] == "CONTENT_FILTERED"


@pytest.mark.parametrize(
    ("wire", "stop"),
    [
        ("anthropic", "schema_enforcement_failed"),
        ("chat", "insufficient_system_resource"),
        ("gemini", "MALFORMED_FUNCTION_CALL"),
    ],
)
def test_text_that_ends_in_a_failing_stop_reason_is_no_answer(
    sandbox: Sandbox, mock: MockProvider, wire: str, stop: str
) -> None:
    mock.script("ada", answer(stop=stop))

    ada = ask_beside_a_good_model(sandbox, wire)

    assert ada["status"] in ("ERROR", "MALFORMED")
    assert stop in ada["error"]


@every_wire
@pytest.mark.parametrize("cut", ["socket", "body"])
def test_a_cut_stream_is_no_answer(
    sandbox: Sandbox, mock: MockProvider, wire: str, cut: str
) -> None:
    mock.script("ada", Reply(HALF_AN_ANSWER, cut=cut))

    assert ask_beside_a_good_model(sandbox, wire)["status"] in ("ERROR", "MALFORMED")


@every_wire
def test_an_error_midway_gives_the_providers_words(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    mock.script("ada", Reply(HALF_AN_ANSWER, stream_error=Failure("server", "A GPU caught fire.")))

    ada = ask_beside_a_good_model(sandbox, wire)

    assert ada["status"] == "ERROR"
    assert "A GPU caught fire" in ada["error"]


@pytest.mark.parametrize(
    ("wire", "body"),
    [
        pytest.param("chat", b'{"error": {"code": 400, "message": "No route."}}', id="openrouter"),
        pytest.param(
            "responses",
            b'event: error\ndata: {"type": "error", "code": "x", "message": "No route."}\n\n',
            id="flat event",
        ),
        pytest.param(
            "gemini",
            b'data: {"candidates": [{"content": {"parts": [{"text": "Half"}]}}]}\r\n\r\n'
            b'{\n  "error": {\n    "code": 400,\n    "message": "No route."\n  }\n}\n',
            id="outside any event",
        ),
    ],
)
def test_an_error_under_status_200_is_an_error(
    sandbox: Sandbox, mock: MockProvider, wire: str, body: bytes
) -> None:
    mock.script("ada", Reply(raw=body))

    ada = ask_beside_a_good_model(sandbox, wire)

    assert ada["status"] == "ERROR"
    assert "No route" in ada["error"]


@every_wire
def test_a_web_page_in_place_of_a_reply_is_malformed(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    page = b"<html><body>Sign in to the hotel's network.</body></html>"
    mock.script("ada", Reply(raw=page, headers={"content-type": "text/html"}))

    assert ask_beside_a_good_model(sandbox, wire)["status"] == "MALFORMED"


@every_wire
def test_a_rate_limit_that_lasts_says_so(sandbox: Sandbox, mock: MockProvider, wire: str) -> None:
    mock.script("ada", Failure("rate_limit", retry_after=0))

    assert ask_beside_a_good_model(sandbox, wire)["status"] == "RATE_LIMITED"


@pytest.mark.parametrize("held_at", ["wait", "pause"], ids=["before any byte", "midway"])
def test_a_silent_model_times_out_and_is_hung_up_on(
    sandbox: Sandbox, mock: MockProvider, held_at: str
) -> None:
    mock.script("ada", answer(**{held_at: threading.Event()}))

    assert ask_beside_a_good_model(sandbox, default_timeout_s=2)["status"] == "TIMEOUT"
    (request,) = mock.calls("ada")
    assert wait_until(lambda: request.hung_up)


def test_silence_is_given_up_on_sooner_where_keep_alives_are_expected(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_provider("lab-chat", silence_s=1)
    mock.script("ada", answer(pause=threading.Event()))

    assert ask_beside_a_good_model(sandbox)["status"] == "TIMEOUT"


def test_a_server_that_is_not_running_is_named(sandbox: Sandbox) -> None:
    sandbox.add_provider("lab-chat", base_url=f"{sandbox.closed.url}/v1")

    ada = ask_beside_a_good_model(sandbox)

    assert (ada["status"], ada["cost_usd"]) == ("ERROR", 0)
    assert "127.0.0.1" in ada["error"]


def test_when_nobody_answers_the_error_gives_each_cause_and_remedy(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", wire="anthropic")
    sandbox.add_models("bob", wire="gemini")
    mock.script("ada", Failure("bad_key"))
    mock.script("bob", Failure("no_credit"))

    error = sandbox.call_error("consult", question("ada", "bob"))

    assert error["code"] == "upstream_error"
    assert all(word in error["message"] for word in ("ada", "LAB_ANTHROPIC_KEY", "bob", "credit"))
    assert (only_run(sandbox)["run_id"], only_run(sandbox)["state"]) == (error["run_id"], "failed")
    assert len(mock.requests) == 2


def test_a_failed_members_half_answer_never_reaches_the_synthesiser(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    models = sandbox.add_models("ada", "bob", "cut")
    sandbox.add_models("judge")
    mock.script("cut", Reply(HALF_AN_ANSWER, cut="body"))

    result = sandbox.call("consult", question(*models, synthesiser="judge"))

    (synthesis,) = mock.calls("judge")
    assert "Delete the production" not in synthesis.text
    assert result["partial_reason"].startswith("2 of 3 answered")
