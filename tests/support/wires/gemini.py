"""Gemini's generateContent."""

import re
from collections.abc import Iterator

from ..exchange import Failure, Json, Reply, Request
from .common import (
    Rejected,
    add_image,
    check,
    check_choice,
    check_fields,
    check_limit,
    event,
    in_halves,
    text_of,
)

CONTINUATION_TOKEN = "Y29udGludWU="

ROUTE = re.compile(r"/v1(?:beta)?/models/([^/]+):(\w+)")
_STOPS = {
    "end": "STOP",
    "length": "MAX_TOKENS",
    "filter": "SAFETY",
    "refusal": "PROHIBITED_CONTENT",
    "continuation": "CONTINUATION",
}
_ERRORS = {
    "bad_key": (400, "INVALID_ARGUMENT"),
    "no_credit": (429, "RESOURCE_EXHAUSTED"),
    "rate_limit": (429, "RESOURCE_EXHAUSTED"),
    "overloaded": (503, "UNAVAILABLE"),
    "server": (500, "INTERNAL"),
    "not_found": (404, "NOT_FOUND"),
    "bad_request": (400, "INVALID_ARGUMENT"),
}
# These share a status with other errors, so only their words set them apart.
_WORDS = {
    "bad_key": "API key not valid. Please pass a valid API key. ",
    "no_credit": "Your prepayment credits are depleted. ",
}
_OPTIONAL = "systemInstruction generationConfig safetySettings tools continuationToken"
_SETTINGS = (
    "maxOutputTokens thinkingConfig temperature topP seed stopSequences responseMimeType "
    "responseJsonSchema responseFormat"
)


def key(request: Request) -> str | None:
    return request.headers.get("x-goog-api-key")


def read(request: Request) -> None:
    body, settings = request.body, request.body.get("generationConfig", {})
    thinking = settings.get("thinkingConfig", {})
    route = ROUTE.search(request.path)
    if not route:
        raise Rejected("Expected the path /v1beta/models/ID:METHOD.")
    check_fields(body, "contents", _OPTIONAL)
    check_fields(settings, "", _SETTINGS)
    check_fields(thinking, "", "thinkingLevel includeThoughts")
    request.model, method = route.groups()
    request.stream, request.limit = method.startswith("stream"), settings.get("maxOutputTokens")
    request.system = text_of(body.get("systemInstruction", {}).get("parts"))
    request.effort = thinking.get("thinkingLevel", "").lower() or None
    for content in body["contents"]:
        role = content.get("role", "user")
        check_choice(role, "contents.role", "user model")
        check(content.get("parts"), "contents.parts", "must not be empty")
        request.messages.append((role.replace("model", "assistant"), text_of(content["parts"])))
        for image in (part["inlineData"] for part in content["parts"] if "inlineData" in part):
            # Like any protobuf JSON, it takes either spelling of a name and of base64.
            data = image["data"].replace("-", "+").replace("_", "/")
            add_image(request, image.get("mimeType") or image["mime_type"], data)
    request.search = "tools" in body
    check(body.get("tools") in (None, [{"googleSearch": {}}]), "tools", "expected googleSearch")
    check_limit(request.limit, "maxOutputTokens")
    check_choice(request.effort, "thinkingLevel", "low medium high xhigh")
    check_choice(body.get("continuationToken"), "continuationToken", CONTINUATION_TOKEN)


def _partial(request: Request, parts: list[Json]) -> Json:
    candidate = {"index": 0, "content": {"role": "model", "parts": parts}}
    return {"candidates": [candidate], "modelVersion": request.model, "responseId": "mock"}


def _final(request: Request, reply: Reply, parts: list[Json]) -> Json:
    if reply.call:
        call = {"functionCall": {"name": reply.call.name, "args": reply.call.arguments}}
        parts = [*(part for part in parts if part["text"]), call]
    response, usage = _partial(request, parts), request.billed
    response["candidates"][0]["finishReason"] = _STOPS.get(reply.stop, reply.stop)
    if reply.stop == "continuation":
        response["candidates"][0]["continuationToken"] = CONTINUATION_TOKEN
    if reply.sources or reply.searches:
        response["candidates"][0]["groundingMetadata"] = {
            "webSearchQueries": [f"query {number}" for number in range(reply.searches)],
            "groundingChunks": [{"web": {"uri": u, "title": t}} for u, t in reply.sources],
        }
    if reply.report_usage:
        response["usageMetadata"] = {
            "promptTokenCount": usage.input,
            "cachedContentTokenCount": usage.cached,
            "candidatesTokenCount": usage.text,
            "thoughtsTokenCount": usage.reasoning,
            "totalTokenCount": usage.input + usage.output,
            **reply.usage_extra,
        }
    return response


def _thoughts(reply: Reply) -> list[Json]:
    return [{"text": reply.thinking, "thought": True}] if reply.thinking else []


def plain(request: Request, reply: Reply) -> Json:
    return _final(request, reply, [*_thoughts(reply), {"text": reply.text}])


def _event(data: Json) -> bytes:
    return event(data).replace(b"\n", b"\r\n")


def stream(request: Request, reply: Reply) -> Iterator[bytes]:
    if reply.thinking:
        yield _event(_partial(request, _thoughts(reply)))
    yield from in_halves(reply.text, lambda half: _event(_partial(request, [{"text": half}])))
    yield _event(_final(request, reply, [{"text": ""}]))


def error(request: Request, failure: Failure) -> tuple[int, Json]:
    status, name = _ERRORS[failure.kind]
    details = []
    if failure.kind == "bad_key":
        kind = "type.googleapis.com/google.rpc.ErrorInfo"
        details.append({"@type": kind, "reason": "API_KEY_INVALID"})
    if failure.retry_after is not None:
        kind = "type.googleapis.com/google.rpc.RetryInfo"
        details.append({"@type": kind, "retryDelay": f"{failure.retry_after:g}s"})
    message = _WORDS.get(failure.kind, "") + failure.message
    body = {"code": status, "message": message, "status": name, "details": details}
    return status, {"error": body}


def stream_error(request: Request, failure: Failure) -> bytes:
    return _event(error(request, failure)[1])
