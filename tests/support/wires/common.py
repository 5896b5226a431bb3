"""Checks and framing that more than one wire format needs."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..exchange import Failure, Json, Request

HALFWAY = b""
CREATED = 1_790_000_000


class Rejected(Exception):
    """The real provider would refuse this request."""

    def __init__(self, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.failure = Failure("bad_request", message, param)


def check(holds: object, param: str, rule: str) -> None:
    if not holds:
        raise Rejected(f"Invalid '{param}': {rule}.", param)


def check_fields(body: Json, required: str, optional: str) -> None:
    """Both lists are names separated by spaces."""
    for name in required.split():
        if not body.get(name):
            raise Rejected(f"Missing required parameter: '{name}'.", name)
    for name in body.keys() - {*required.split(), *optional.split()}:
        raise Rejected(f"Unknown parameter: '{name}'.", name)


def check_limit(limit: object, param: str, least: int = 1) -> None:
    valid = limit is None or (type(limit) is int and limit >= least)
    check(valid, param, f"expected an integer of at least {least}")


def check_choice(value: object, param: str, choices: str) -> None:
    check(value is None or value in choices.split(), param, f"expected one of {choices}")


def offers(request: Request, *kinds: str) -> bool:
    """Whether the request has a tool of one of these types. consult sends no other."""
    tools = request.body.get("tools", [])
    for tool in tools:
        check(tool.get("type") in kinds, "tools.type", f"expected one of {kinds}")
    return bool(tools)


def citation(url: str, title: str) -> Json:
    """The fields of OpenAI's `url_citation`."""
    return {"url": url, "title": title, "start_index": 0, "end_index": 1}


def bearer(request: Request) -> str | None:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key if scheme == "Bearer" else None


def blocks_of(content: Any) -> list[Json]:
    """A message's content as a list of blocks."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content or [])


def text_of(content: Any) -> str:
    """The text of a message, which is a string or a list of blocks."""
    return "\n\n".join(block["text"] for block in blocks_of(content) if "text" in block)


def add_image(request: Request, media_type: str, data: str) -> None:
    check_choice(media_type, "media_type", "image/png image/jpeg image/webp image/gif")
    try:
        request.images.append((media_type, base64.b64decode(data, validate=True)))
    except ValueError as fault:
        raise Rejected("The image is not in base64.") from fault


def _read_images(request: Request, content: Any) -> None:
    chat = request.wire == "chat"
    kinds = "text image_url" if chat else "input_text output_text input_image"
    for block in blocks_of(content) if isinstance(content, list) else []:
        check_choice(block["type"], "content.type", kinds)
        if "image" in block["type"]:
            url = block["image_url"]["url"] if chat else block["image_url"]
            if not (found := re.fullmatch(r"data:([^;]+);base64,(.+)", url)):
                raise Rejected("Expected a data URL.", "image_url")
            add_image(request, *found.groups())


def read_messages(request: Request, messages: list[Json]) -> None:
    """Read messages in OpenAI's style, where the system's is one of them."""
    for message in messages:
        role, text = message.get("role", ""), text_of(message.get("content"))
        check_choice(role, "role", "system developer user assistant")
        _read_images(request, message.get("content"))
        if role in ("system", "developer"):
            request.system += text
        else:
            request.messages.append((role, text))


def event(data: Json, name: str | None = None) -> bytes:
    head = f"event: {name}\n" if name else ""
    return f"{head}data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def in_halves(text: str, delta: Callable[[str], bytes]) -> Iterator[bytes]:
    middle = len(text) // 2
    if text[:middle]:
        yield delta(text[:middle])
    yield HALFWAY
    if text[middle:]:
        yield delta(text[middle:])


_OPENAI_ERRORS = {
    "bad_key": (401, "invalid_request_error", "invalid_api_key"),
    "no_credit": (429, "insufficient_quota", "insufficient_quota"),
    "rate_limit": (429, "requests", "rate_limit_exceeded"),
    "overloaded": (503, "server_error", "server_is_overloaded"),
    "server": (500, "server_error", "server_error"),
    "not_found": (404, "invalid_request_error", "model_not_found"),
    "bad_request": (400, "invalid_request_error", None),
}


def openai_error(request: Request, failure: Failure) -> tuple[int, Json]:
    """OpenAI's error, or the variant of it that the request's provider sends."""
    status, kind, code = _OPENAI_ERRORS[failure.kind]
    broke = failure.kind == "no_credit"
    if request.provider == "openrouter":
        status = 402 if broke else status
        return status, {"error": {"code": status, "message": failure.message}}
    if broke and request.provider == "xai":
        return 403, {"code": "permission-denied", "error": "Your team has used all its credits."}
    if broke and request.provider == "deepseek":
        status, kind, code = 402, "unknown_error", "invalid_request_error"
    if failure.kind == "bad_request" and failure.param:
        code = "unsupported_parameter"
    error = {"message": failure.message, "type": kind, "param": failure.param, "code": code}
    return status, {"error": error}
