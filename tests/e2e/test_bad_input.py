"""Bad arguments, settings and replies get a clear error, and cost nothing that they need not."""

import json
import re
from collections.abc import Callable

import pytest

from support import MockProvider, Reply, Sandbox
from support.exchange import Json
from support.runs import entry, every_wire, question

MIB = 1 << 20


def nested(depth: int) -> str:
    return "[" * depth + "]" * depth


def oversized_stream() -> bytes:
    chunk = json.dumps({"choices": [{"delta": {"content": "x" * 65_536}}]})
    return f"data: {chunk}\n\n".encode() * 272


@pytest.mark.parametrize(
    ("fault", "code", "hint"),
    [
        ({"promt": "A slip."}, "invalid_input", "prompt"),
        ({"prompt": " \n"}, "invalid_input", "prompt"),
        ({"models": ["alpah"]}, "unknown_model", "alpha"),
        ({"models": ["alpha:65"]}, "invalid_input", "64"),
        ({"max_run_usd": -1}, "invalid_input", "max_run_usd"),
        ({"max_run_usd": "NaN"}, "invalid_input", "max_run_usd"),
        ({"effort": "extreme"}, "invalid_input", "high"),
    ],
    ids=str,
)
def test_a_bad_argument_is_refused_before_any_spending(
    sandbox: Sandbox, mock: MockProvider, fault: Json, code: str, hint: str
) -> None:
    error = sandbox.call_error("panel", question(*sandbox.add_models("alpha")) | fault)

    assert error["code"] == code
    assert hint in error["message"]
    assert not mock.requests


def test_arguments_nested_too_deeply_are_refused(sandbox: Sandbox) -> None:
    done = sandbox.run("call", "panel", f'{{"prompt": "Why?", "models": {nested(50_000)}}}')

    assert done.returncode == 2
    assert "128" in done.stdout + done.stderr


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(oversized_stream, id="many events"),
        pytest.param(lambda: b"data: " + b"x" * 17 * MIB, id="one endless line"),
        pytest.param(lambda: b'{"id": "%s"}' % (b"x" * 17 * MIB), id="plain JSON"),
    ],
)
def test_a_reply_over_the_limit_is_refused_and_the_run_goes_on(
    sandbox: Sandbox, mock: MockProvider, body: Callable[[], bytes]
) -> None:
    models = sandbox.add_models("flood", "good")
    mock.script("flood", Reply(raw=body()))

    result = sandbox.call("panel", question(*models))

    assert entry(result, "good")["status"] == "OK"
    assert entry(result, "flood")["status"] in ("MALFORMED", "ERROR")
    assert "16 MiB" in entry(result, "flood")["error"]
    assert len(mock.calls("flood")) == 1


@every_wire
def test_replies_of_the_wrong_shape_are_failures_and_not_crashes(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    wrong_types = {"choices": [7], "content": 7, "output": [7], "candidates": [7], "usage": []}
    documents = [nested(50_000), "null", "[]", "{}", '{"choices": [', json.dumps(wrong_types)]
    bodies = ["", *documents, *(f"data: {document}\n\n" for document in documents)]
    models = sandbox.add_models(*(f"odd{number}" for number in range(len(bodies))), wire=wire)
    for model, body in zip(models, bodies, strict=True):
        mock.script(model, Reply(raw=body.encode()))

    result = sandbox.call("panel", question(*models, *sandbox.add_models("good")))

    assert result["partial_reason"].startswith(f"1 of {len(models) + 1} answered")


def test_impossible_token_counts_cannot_earn_money(sandbox: Sandbox, mock: MockProvider) -> None:
    models = sandbox.add_models("negative", "vast")
    mock.script("negative", Reply("Yes.", usage_extra={"completion_tokens": -(10**9)}))
    mock.script("vast", Reply("Yes.", usage_extra={"completion_tokens": 2**63 - 1}))

    result = sandbox.call("panel", question(*models))

    assert [each["cost_usd"] >= 0 for each in (result, *result["manifest"])] == [True] * 3


def test_a_broken_config_names_its_file_line_and_cause(sandbox: Sandbox) -> None:
    sandbox.configure()
    config = sandbox.state / "config.json"
    config.write_text('{\n  // Mine.\n  "tiers": {\n    "mine" ["gpt"]\n  }\n}\n')

    message = sandbox.call_error("panel", question("gpt"))["message"]

    assert ".consult/config.json" in message
    assert re.search(r"line 4\b|\.json:4\b", message)
    assert "':' expected" in message


def test_with_no_panellist_the_error_lists_the_ways_to_get_one(sandbox: Sandbox) -> None:
    message = sandbox.call_error("consult", {"prompt": "Is anyone there?"})["message"]

    assert all(way in message for way in ("_API_KEY", "Ollama", "config.json"))
