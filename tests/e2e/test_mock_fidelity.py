"""The vendors' own SDKs read from the mock what it was told to say, so it is true to life."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import anthropic
import openai
import pytest
from google import genai
from google.genai import errors as genai_errors

from support import ROOT, WIRES, Failure, MockProvider, Reply, Usage, made_up_key
from support.exchange import FailureKind
from support.search import search_terms

QUESTION, SYSTEM, LIMIT = "Polars or DuckDB?", "Be brief.", 500
TEXT = "DuckDB — it spills to disk. 🦆\nSecond line."
USAGE = Usage(fresh=100, cached=40, text=20, reasoning=7)
SDK_ERRORS = (anthropic.APIError, openai.APIError, genai_errors.APIError)

every_wire = pytest.mark.parametrize("wire", WIRES)
both_forms = pytest.mark.parametrize("stream", [True, False], ids=["streamed", "plain"])


@dataclass
class Reading:
    text: str
    stop: str | None
    usage: Usage
    sources: list[tuple[str, str]] = field(default_factory=list)
    searches: int = 0


def openai_usage(total_in: int, cached: int, total_out: int, reasoning: int) -> Usage:
    return Usage(total_in - cached, cached, 0, total_out - reasoning, reasoning)


def ask_anthropic(url: str, key: str, stream: bool, **extra: Any) -> Reading:
    messages = [{"role": "user", "content": QUESTION}]
    ask = {"model": "m", "max_tokens": LIMIT, "system": SYSTEM, "messages": messages, **extra}
    options = {"max_retries": 0, "_strict_response_validation": True}
    with anthropic.Anthropic(base_url=url, api_key=key, **options) as client:
        if stream:
            with client.messages.stream(**ask) as events:
                message = events.get_final_message()
        else:
            message = client.messages.create(**ask)
    used, thought = message.usage, message.usage.output_tokens_details.thinking_tokens
    return Reading(
        "".join(block.text for block in message.content if block.type == "text"),
        message.stop_reason,
        Usage(
            used.input_tokens,
            used.cache_read_input_tokens,
            used.cache_creation_input_tokens,
            used.output_tokens - thought,
            thought,
        ),
        [(c.url, c.title) for b in message.content for c in getattr(b, "citations", None) or []],
        used.server_tool_use.web_search_requests if used.server_tool_use else 0,
    )


def openai_client(url: str, key: str) -> openai.OpenAI:
    return openai.OpenAI(
        base_url=f"{url}/v1", api_key=key, max_retries=0, _strict_response_validation=True
    )


def ask_responses(url: str, key: str, stream: bool, **extra: Any) -> Reading:
    ask = {"model": "m", "max_output_tokens": LIMIT, "instructions": SYSTEM, "input": QUESTION}
    with openai_client(url, key) as client:
        if stream:
            with client.responses.stream(**ask, **extra) as events:
                seen = list(events)
            text = "".join(e.delta for e in seen if e.type == "response.output_text.delta")
            response = seen[-1].response
        else:
            response = client.responses.create(**ask, **extra)
            text = response.output_text
    if response.error:
        return Reading(response.error.message, response.status, Usage())
    used = response.usage
    usage = openai_usage(
        used.input_tokens,
        used.input_tokens_details.cached_tokens,
        used.output_tokens,
        used.output_tokens_details.reasoning_tokens,
    )
    details = response.incomplete_details
    parts = [part for item in response.output if item.type == "message" for part in item.content]
    sources = [(each.url, each.title) for part in parts for each in part.annotations]
    searches = sum(item.type == "web_search_call" for item in response.output)
    return Reading(text, details.reason if details else response.status, usage, sources, searches)


def ask_chat(url: str, key: str, stream: bool, **extra: Any) -> Reading:
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": QUESTION}]
    ask = {"model": "m", "max_completion_tokens": LIMIT, "messages": messages, **extra}
    with openai_client(url, key) as client:
        if stream:
            options = {"stream_options": {"include_usage": True}}
            with client.chat.completions.stream(**ask, **options) as events:
                list(events)
                completion = events.current_completion_snapshot
        else:
            completion = client.chat.completions.create(**ask)
    choice, used = completion.choices[0], completion.usage
    usage = openai_usage(
        used.prompt_tokens,
        used.prompt_tokens_details.cached_tokens,
        used.completion_tokens,
        used.completion_tokens_details.reasoning_tokens,
    )
    cited = [each.url_citation for each in choice.message.annotations or []]
    sources = [(each.url, each.title) for each in cited]
    searches = getattr(used, "server_tool_use", {}).get("web_search_requests", 0)
    return Reading(choice.message.content, choice.finish_reason, usage, sources, searches)


def ask_gemini(url: str, key: str, stream: bool, **extra: Any) -> Reading:
    config = {"system_instruction": SYSTEM, "max_output_tokens": LIMIT}
    ask = {"model": "m", "contents": QUESTION, "config": config}
    options = {"base_url": url, "retry_options": {"attempts": 1}, **extra}
    with genai.Client(api_key=key, http_options=options) as client:
        if stream:
            chunks = list(client.models.generate_content_stream(**ask))
        else:
            chunks = [client.models.generate_content(**ask)]
    used, grounding = chunks[-1].usage_metadata, chunks[-1].candidates[0].grounding_metadata
    return Reading(
        "".join(chunk.text or "" for chunk in chunks),
        chunks[-1].candidates[0].finish_reason.value,
        Usage(
            fresh=used.prompt_token_count - used.cached_content_token_count,
            cached=used.cached_content_token_count,
            text=used.candidates_token_count,
            reasoning=used.thoughts_token_count,
        ),
        [(c.web.uri, c.web.title) for c in grounding.grounding_chunks] if grounding else [],
        len(grounding.web_search_queries) if grounding else 0,
    )


SDKS: dict[str, Callable[..., Reading]] = {
    "anthropic": ask_anthropic,
    "responses": ask_responses,
    "chat": ask_chat,
    "gemini": ask_gemini,
}


def ask(mock: MockProvider, wire: str, stream: bool = False, **extra: Any) -> Reading:
    return SDKS[wire](f"{mock.url}/lab", made_up_key("lab"), stream, **extra)


def status_of(error: Exception) -> int:
    return error.code if isinstance(error, genai_errors.APIError) else error.status_code


@every_wire
@both_forms
@pytest.mark.parametrize(
    ("stop", "by_wire"),
    [
        ("end", ("end_turn", "completed", "stop", "STOP")),
        ("length", ("max_tokens", "max_output_tokens", "length", "MAX_TOKENS")),
        ("filter", ("refusal", "content_filter", "content_filter", "SAFETY")),
    ],
)
def test_the_sdk_reads_the_text_usage_and_stop_reason(
    mock: MockProvider, wire: str, stream: bool, stop: str, by_wire: tuple[str, ...]
) -> None:
    mock.script("m", Reply(TEXT, thinking="Let me think.", stop=stop, usage=USAGE))

    assert ask(mock, wire, stream) == Reading(TEXT, by_wire[WIRES.index(wire)], USAGE)
    assert mock.bill() == USAGE


@every_wire
@both_forms
def test_the_mock_reads_the_sdks_request(mock: MockProvider, wire: str, stream: bool) -> None:
    mock.script("m", Reply(TEXT, use_all=True))

    assert ask(mock, wire, stream).usage.output == LIMIT

    (seen,) = mock.requests
    assert (seen.wire, seen.system, seen.prompt) == (wire, SYSTEM, QUESTION)
    assert (seen.limit, seen.stream, seen.hung_up) == (LIMIT, stream, False)


@every_wire
@pytest.mark.parametrize(
    ("kind", "by_wire"),
    [
        ("bad_key", (401, 401, 401, 400)),
        ("no_credit", (402, 429, 429, 429)),
        ("rate_limit", (429, 429, 429, 429)),
        ("overloaded", (529, 503, 503, 503)),
        ("not_found", (404, 404, 404, 404)),
    ],
)
def test_the_sdk_raises_an_http_error_with_its_message(
    mock: MockProvider, wire: str, kind: FailureKind, by_wire: tuple[int, ...]
) -> None:
    mock.script("m", Failure(kind, "Out of order."))

    with pytest.raises(SDK_ERRORS, match="Out of order") as raised:
        ask(mock, wire)

    assert status_of(raised.value) == by_wire[WIRES.index(wire)]
    assert mock.bill() == Usage()


@every_wire
def test_the_sdk_sees_an_error_in_the_middle_of_a_stream(mock: MockProvider, wire: str) -> None:
    mock.script("m", Reply(TEXT, stream_error=Failure("server", "Out of order.")))

    if wire == "responses":  # its SDK hands a failed response back rather than raising
        assert ask(mock, wire, stream=True) == Reading("Out of order.", "failed", Usage())
    else:
        with pytest.raises(SDK_ERRORS, match="Out of order"):
            ask(mock, wire, stream=True)


@every_wire
@both_forms
def test_the_sdk_reads_sources_and_searches(mock: MockProvider, wire: str, stream: bool) -> None:
    sources = [("https://duckdb.example/a", "Spilling"), ("https://polars.example/b", "Streams")]
    mock.script("m", Reply(TEXT, sources=sources, searches=2))

    reading = ask(mock, wire, stream, extra_body=search_terms(wire)["request"])

    assert (reading.text, reading.sources, reading.searches) == (TEXT, sources, 2)
    assert mock.requests[0].search


def test_the_mock_reads_the_sdks_images(mock: MockProvider) -> None:
    data = (ROOT / "tests/data/images/plain.png").read_bytes()
    encoded, url, key = base64.b64encode(data).decode(), f"{mock.url}/lab", made_up_key("lab")
    source = {"type": "base64", "media_type": "image/png", "data": encoded}
    data_url = f"data:image/png;base64,{encoded}"

    def turn(**block: Any) -> list[dict[str, Any]]:
        return [{"role": "user", "content": [block]}]

    ask(mock, "anthropic", messages=turn(type="image", source=source))
    ask(mock, "chat", messages=turn(type="image_url", image_url={"url": data_url}))
    with openai_client(url, key) as client:
        client.responses.create(model="m", input=turn(type="input_image", image_url=data_url))
    with genai.Client(api_key=key, http_options={"base_url": url}) as gemini:
        part = genai.types.Part.from_bytes(data=data, mime_type="image/png")
        gemini.models.generate_content(model="m", contents=[part])

    assert [request.images for request in mock.requests] == [[("image/png", data)]] * 4


def test_the_sdk_sees_a_refusal_apart_from_text(mock: MockProvider) -> None:
    mock.script("m", Reply("I cannot help.", stop="refusal"))

    with openai_client(f"{mock.url}/lab", made_up_key("lab")) as client:
        events = client.responses.create(model="m", input=QUESTION, stream=True)
        refused = "".join(e.delta for e in events if e.type == "response.refusal.delta")
        messages = [{"role": "user", "content": QUESTION}]
        chunks = client.chat.completions.create(model="m", messages=messages, stream=True)
        chat_refused = "".join(chunk.choices[0].delta.refusal or "" for chunk in chunks)

    assert refused == chat_refused == "I cannot help."


@every_wire
def test_another_providers_key_is_refused(mock: MockProvider, wire: str) -> None:
    with pytest.raises(SDK_ERRORS, match="API key"):
        SDKS[wire](f"{mock.url}/lab", made_up_key("other"), stream=False)


@every_wire
def test_an_unknown_field_is_refused_and_noted(mock: MockProvider, wire: str) -> None:
    with pytest.raises(SDK_ERRORS, match="flavour") as raised:
        ask(mock, wire, extra_body={"flavour": "mint"})

    assert status_of(raised.value) == 400
    assert "flavour" in mock.violations.pop()
