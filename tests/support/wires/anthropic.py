"""Anthropic's Messages API."""

import json
from collections.abc import Iterator
from typing import Any

from ..exchange import Failure, Json, Reply, Request, Usage
from .common import (
    HALFWAY,
    add_image,
    bearer,
    blocks_of,
    check,
    check_choice,
    check_fields,
    check_limit,
    event,
    in_halves,
    offers,
    text_of,
)

_STOPS = {"end": "end_turn", "length": "max_tokens", "filter": "refusal"}
_ERRORS = {
    "bad_key": (401, "authentication_error"),
    "no_credit": (402, "billing_error"),
    "rate_limit": (429, "rate_limit_error"),
    "overloaded": (529, "overloaded_error"),
    "server": (500, "api_error"),
    "not_found": (404, "not_found_error"),
    "bad_request": (400, "invalid_request_error"),
}
_OPTIONAL = (
    "system stream thinking output_config cache_control metadata stop_sequences tools tool_choice"
)


def key(request: Request) -> str | None:
    return request.headers.get("x-api-key") or bearer(request)


def read(request: Request) -> None:
    body, version = request.body, request.headers.get("anthropic-version", "")
    check_choice(version, "anthropic-version", "2023-06-01 2026-10-21")
    sampling = " temperature top_p top_k" if version == "2023-06-01" else ""
    check_fields(body, "model max_tokens messages", _OPTIONAL + sampling)
    request.model, request.limit = body["model"], body["max_tokens"]
    request.system, request.stream = text_of(body.get("system")), body.get("stream", False)
    request.effort = body.get("output_config", {}).get("effort")
    request.messages = [(each["role"], text_of(each["content"])) for each in body["messages"]]
    check_limit(request.limit, "max_tokens")
    check_choice(request.effort, "output_config.effort", "low medium high xhigh max")
    check_choice(body.get("thinking", {}).get("type"), "thinking.type", "adaptive")
    request.search = offers(request, "web_search_20250305")
    for message in body["messages"]:
        check_choice(message["role"], "messages.role", "user assistant")
        check(message["content"], "messages.content", "must not be empty")
        for block in blocks_of(message["content"]):
            check(block.get("text", "-").strip(), "messages.content", "text must not be empty")
            if block["type"] == "image":
                check_choice(block["source"]["type"], "source.type", "base64")
                add_image(request, block["source"]["media_type"], block["source"]["data"])


def _usage(usage: Usage) -> Json:
    return {
        "input_tokens": usage.fresh,
        "cache_read_input_tokens": usage.cached,
        "cache_creation_input_tokens": usage.cache_writes,
        "output_tokens": usage.output,
        "output_tokens_details": {"thinking_tokens": usage.reasoning},
    }


def _searches(request: Request, reply: Reply) -> Iterator[Json]:
    results = [
        {"type": "web_search_result", "url": url, "title": title, "encrypted_content": "cGFnZQ=="}
        for url, title in reply.sources
    ]
    for number in range(reply.searches):
        use, query = f"srvtoolu_{request.id}{number}", {"query": f"query {number}"}
        yield {"type": "server_tool_use", "id": use, "name": "web_search", "input": query}
        yield {"type": "web_search_tool_result", "tool_use_id": use, "content": results}


def _citations(reply: Reply) -> Json:
    place = {"type": "web_search_result_location", "cited_text": "So.", "encrypted_index": "MA=="}
    cited = [place | {"url": url, "title": title} for url, title in reply.sources]
    return {"citations": cited} if cited else {}


def plain(request: Request, reply: Reply) -> Json:
    content: list[Json] = []
    if reply.thinking:
        content.append({"type": "thinking", "thinking": reply.thinking, "signature": "c2ln"})
    content += _searches(request, reply)
    if reply.text:
        content.append({"type": "text", "text": reply.text, **_citations(reply)})
    usage = _usage(request.billed) | reply.usage_extra
    if reply.searches:
        usage["server_tool_use"] = {"web_search_requests": reply.searches, "web_fetch_requests": 0}
    if reply.call:
        call = {"id": f"toolu_{request.id}", "name": reply.call.name, "input": reply.call.arguments}
        content.append({"type": "tool_use", **call})
    return {
        "id": f"msg_{request.id}",
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": content,
        "stop_reason": "tool_use" if reply.call else _STOPS.get(reply.stop, reply.stop),
        "stop_sequence": None,
        "usage": usage,
    }


def _event(name: str, **fields: Any) -> bytes:
    return event({"type": name, **fields}, name)


def _block(index: int, block: Json) -> Iterator[bytes]:
    def delta(field: str, value: str | Json, kind: str | None = None) -> bytes:
        change = {"type": f"{kind or field}_delta", field: value}
        return _event("content_block_delta", index=index, delta=change)

    empty: Json = dict.fromkeys(block, "") | {"type": block["type"]}
    if "input" in block:
        empty = block | {"input": {}}
    elif "citations" in block:
        empty["citations"] = []
    elif block["type"] == "web_search_tool_result":
        empty = block
    yield _event("content_block_start", index=index, content_block=empty)
    if block["type"] == "text":
        yield from (delta("citation", each, "citations") for each in block.get("citations", []))
        yield from in_halves(block["text"], lambda half: delta("text", half))
    elif "input" in block:
        yield delta("partial_json", json.dumps(block["input"]), "input_json")
    elif block["type"] == "thinking":
        yield delta("thinking", block["thinking"])
        yield delta("signature", block["signature"])
    yield _event("content_block_stop", index=index)


def stream(request: Request, reply: Reply) -> Iterator[bytes]:
    message = plain(request, reply)
    so_far = {name: count for name, count in message["usage"].items() if "input" in name}
    start: Json = {"content": [], "stop_reason": None, "usage": so_far | {"output_tokens": 1}}
    yield _event("message_start", message=message | start)
    yield _event("ping")
    for index, block in enumerate(message["content"]):
        yield from _block(index, block)
    if not reply.text:
        yield HALFWAY
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    rest = {name: count for name, count in message["usage"].items() if name not in so_far}
    yield _event("message_delta", delta=ending, usage=rest)
    yield _event("message_stop")


def error(request: Request, failure: Failure) -> tuple[int, Json]:
    status, kind = _ERRORS[failure.kind]
    return status, {"type": "error", "error": {"type": kind, "message": failure.message}}


def stream_error(request: Request, failure: Failure) -> bytes:
    return event(error(request, failure)[1], "error")
