"""OpenAI's Responses API."""

import itertools
import json
from collections.abc import Callable, Iterator
from typing import Any

from ..exchange import Failure, Json, Reply, Request, ToolCall, Usage
from .common import (
    CREATED,
    HALFWAY,
    bearer,
    check_choice,
    check_fields,
    check_limit,
    citation,
    event,
    in_halves,
    offers,
    openai_error,
    read_messages,
)

_INCOMPLETE = {
    "end": None,
    "refusal": None,
    "length": "max_output_tokens",
    "filter": "content_filter",
}
_OPTIONAL = (
    "instructions max_output_tokens stream store reasoning text tools tool_choice include "
    "metadata prompt_cache_key prompt_cache_options max_tool_calls"
)

error = openai_error


def key(request: Request) -> str | None:
    return bearer(request) or request.headers.get("api-key")


def read(request: Request) -> None:
    body = request.body
    check_fields(body, "model input", _OPTIONAL + ("" if "reasoning" in body else " temperature"))
    request.model, request.limit = body["model"], body.get("max_output_tokens")
    request.system, request.stream = body.get("instructions") or "", body.get("stream", False)
    request.effort = body.get("reasoning", {}).get("effort")
    given = body["input"]
    as_messages = [{"role": "user", "content": given}] if isinstance(given, str) else given
    read_messages(request, as_messages)
    request.search = offers(request, "web_search")
    check_limit(request.limit, "max_output_tokens", least=16)
    check_choice(request.effort, "reasoning.effort", "none low medium high xhigh max")


def _usage(usage: Usage) -> Json:
    return {
        "input_tokens": usage.input,
        "input_tokens_details": {
            "cached_tokens": usage.cached,
            "cache_write_tokens": usage.cache_writes,
        },
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": usage.reasoning},
        "total_tokens": usage.input + usage.output,
    }


def _call(request: Request, call: ToolCall) -> Json:
    item = {"id": f"fc_{request.id}", "call_id": f"call_{request.id}", "name": call.name}
    if isinstance(call.arguments, str):
        return item | {"type": "custom_tool_call", "input": call.arguments}
    return item | {"type": "function_call", "arguments": json.dumps(call.arguments)}


def _output(request: Request, reply: Reply, status: str) -> Iterator[Json]:
    if reply.thinking:
        summary = [{"type": "summary_text", "text": reply.thinking}]
        yield {"id": "rs_mock", "type": "reasoning", "summary": summary}
    for number in range(reply.searches):
        action = {"type": "search", "query": f"query {number}"}
        yield {"id": f"ws_{number}", "type": "web_search_call", "status": status, "action": action}
    if reply.text:
        cited = [{"type": "url_citation", **citation(*each)} for each in reply.sources]
        part: Json = {"type": "output_text", "text": reply.text, "annotations": cited}
        if reply.stop == "refusal":
            part = {"type": "refusal", "refusal": reply.text}
        message = {"id": f"msg_{request.id}", "type": "message", "role": "assistant"}
        yield {**message, "status": status, "content": [part]}
    if reply.call:
        yield _call(request, reply.call)


def plain(request: Request, reply: Reply) -> Json:
    reason = _INCOMPLETE.get(reply.stop, reply.stop)
    status = "incomplete" if reason else "completed"
    return {
        "id": "resp_mock",
        "object": "response",
        "created_at": CREATED,
        "model": request.model,
        "status": status,
        "error": None,
        "incomplete_details": {"reason": reason} if reason else None,
        "output": list(_output(request, reply, status)),
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": _usage(request.billed) | reply.usage_extra,
    }


def _item(emit: Callable[..., bytes], index: int, item: Json) -> Iterator[bytes]:
    at = {"item_id": item["id"], "output_index": index}
    if item["type"] == "reasoning":
        yield emit("output_item.added", output_index=index, item=item | {"summary": []})
        thought = item["summary"][0]["text"]
        yield emit("reasoning_summary_text.delta", **at, summary_index=0, delta=thought)
    elif item["type"] != "message":
        yield emit("output_item.added", output_index=index, item=item)
    else:
        part, at = item["content"][0], at | {"content_index": 0}
        kind = part["type"]
        field, more = ("refusal", {}) if kind == "refusal" else ("text", {"logprobs": list[Json]()})
        yield emit("output_item.added", output_index=index, item=item | {"content": []})
        yield emit("content_part.added", **at, part=part | {field: ""})
        yield from in_halves(part[field], lambda s: emit(f"{kind}.delta", **at, **more, delta=s))
        for number, cited in enumerate(part.get("annotations", [])):
            yield emit(
                "output_text.annotation.added", **at, annotation_index=number, annotation=cited
            )
        yield emit(f"{kind}.done", **at, **more, **{field: part[field]})
        yield emit("content_part.done", **at, part=part)
    yield emit("output_item.done", output_index=index, item=item)


def stream(request: Request, reply: Reply) -> Iterator[bytes]:
    numbers = itertools.count()

    def emit(name: str, **fields: Any) -> bytes:
        name = f"response.{name}"
        return event({"type": name, "sequence_number": next(numbers), **fields}, name)

    response = plain(request, reply)
    start: Json = {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    yield emit("created", response=response | start)
    for index, item in enumerate(response["output"]):
        yield from _item(emit, index, item)
    if not reply.text:
        yield HALFWAY
    yield emit(response["status"], response=response)


def stream_error(request: Request, failure: Failure) -> bytes:
    code = "rate_limit_exceeded" if failure.kind == "rate_limit" else "server_error"
    failed = {
        "status": "failed",
        "usage": None,
        "error": {"code": code, "message": failure.message},
    }
    response = plain(request, Reply()) | failed
    name = "response.failed"
    return event({"type": name, "sequence_number": 99, "response": response}, name)
