"""Chat Completions, as OpenAI and the many compatible servers speak it."""

import json
from collections.abc import Iterator

from ..exchange import Failure, Json, Reply, Request
from .common import (
    CREATED,
    bearer,
    check,
    check_fields,
    check_limit,
    citation,
    event,
    in_halves,
    offers,
    openai_error,
    read_messages,
)

_STOPS = {"end": "stop", "refusal": "stop", "filter": "content_filter"}
_OPTIONAL = (
    "max_tokens max_completion_tokens stream stream_options reasoning_effort response_format "
    "temperature top_p seed stop store tools tool_choice prompt_cache_key"
)
_EXTENSIONS = {"openrouter": " reasoning usage provider cache_control", "deepseek": " thinking"}
_COMMENTS = {"openrouter": b": OPENROUTER PROCESSING\n\n", "deepseek": b": keep-alive\n\n"}
_IGNORE_MAX_COMPLETION_TOKENS = ("ollama", "deepseek")

error = openai_error


def key(request: Request) -> str | None:
    return bearer(request) or request.headers.get("api-key")


def read(request: Request) -> None:
    body = request.body
    check_fields(body, "model messages", _OPTIONAL + _EXTENSIONS.get(request.provider, ""))
    request.model, request.stream = body["model"], body.get("stream", False)
    request.effort = body.get("reasoning_effort") or body.get("reasoning", {}).get("effort")
    request.limit = body.get("max_tokens")
    if request.provider not in _IGNORE_MAX_COMPLETION_TOKENS:
        request.limit = body.get("max_completion_tokens", request.limit)
    read_messages(request, body["messages"])
    request.search = offers(request, "openrouter:web_search")
    check_limit(request.limit, "max_tokens")
    check(request.stream or "stream_options" not in body, "stream_options", "needs stream")
    if request.provider == "openai":
        check("max_tokens" not in body, "max_tokens", "use max_completion_tokens")


def _usage(request: Request, reply: Reply) -> Json:
    usage = request.billed
    counts: Json = {
        "prompt_tokens": usage.input,
        "completion_tokens": usage.output,
        "total_tokens": usage.input + usage.output,
        "completion_tokens_details": {"reasoning_tokens": usage.reasoning},
    }
    if request.provider == "deepseek":
        counts["prompt_cache_hit_tokens"] = usage.cached
        counts["prompt_cache_miss_tokens"] = usage.input - usage.cached
    else:
        details = {"cached_tokens": usage.cached, "cache_write_tokens": usage.cache_writes}
        counts["prompt_tokens_details"] = details
    if reply.searches:
        counts["server_tool_use"] = {"web_search_requests": reply.searches}
    return counts | reply.usage_extra


def _envelope(request: Request, kind: str, **fields: object) -> Json:
    head = {"id": "chatcmpl-mock", "object": kind, "created": CREATED, "model": request.model}
    return head | fields


def _text_field(reply: Reply) -> str:
    return "refusal" if reply.stop == "refusal" else "content"


def _thinking(request: Request, reply: Reply) -> Json:
    field = "reasoning" if request.provider in ("openrouter", "ollama") else "reasoning_content"
    return {field: reply.thinking} if reply.thinking else {}


def _calls(request: Request, reply: Reply) -> Json:
    if not reply.call:
        return {}
    function = {"name": reply.call.name, "arguments": json.dumps(reply.call.arguments)}
    call = {"index": 0, "id": f"call_{request.id}", "type": "function", "function": function}
    return {"tool_calls": [call]}


def _annotations(reply: Reply) -> Json:
    cited = [{"type": "url_citation", "url_citation": citation(*each)} for each in reply.sources]
    return {"annotations": cited} if cited else {}


def _finish(reply: Reply) -> str:
    return "tool_calls" if reply.call else _STOPS.get(reply.stop, reply.stop)


def plain(request: Request, reply: Reply) -> Json:
    message = {"role": "assistant", "content": None, _text_field(reply): reply.text}
    choice = {
        "index": 0,
        "message": message
        | _thinking(request, reply)
        | _calls(request, reply)
        | _annotations(reply),
        "finish_reason": _finish(reply),
    }
    usage = {"usage": _usage(request, reply)} if reply.report_usage else {}
    return _envelope(request, "chat.completion", choices=[choice], **usage)


def _chunk(request: Request, delta: Json, finish: str | None = None, **fields: object) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return event(_envelope(request, "chat.completion.chunk", choices=[choice], **fields))


def stream(request: Request, reply: Reply) -> Iterator[bytes]:
    if request.provider in _COMMENTS:
        yield _COMMENTS[request.provider]
    yield _chunk(request, {"role": "assistant", "content": ""})
    if reply.thinking:
        yield _chunk(request, _thinking(request, reply))
    yield from in_halves(reply.text, lambda half: _chunk(request, {_text_field(reply): half}))
    if reply.sources:
        yield _chunk(request, _annotations(reply))
    if reply.call:
        yield _chunk(request, _calls(request, reply))
    yield _chunk(request, {}, _finish(reply))
    asked = request.body.get("stream_options", {}).get("include_usage")
    if reply.report_usage and (asked or request.provider == "openrouter"):
        usage = _usage(request, reply)
        yield event(_envelope(request, "chat.completion.chunk", choices=[], usage=usage))
    yield b"data: [DONE]\n\n"


def stream_error(request: Request, failure: Failure) -> bytes:
    body = error(request, failure)[1]
    return _chunk(request, {}, "error", **body) if request.provider == "openrouter" else event(body)
