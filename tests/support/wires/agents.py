"""Reads what an agent CLI sends. The CLIs are not under test, so nothing is refused."""

import json
from collections.abc import Iterator
from typing import Any

from ..exchange import Json, Request
from .common import text_of
from .gemini import ROUTE


def read_from_agent(request: Request) -> None:
    """Fill in the wire-neutral fields."""
    body = request.body
    if route := ROUTE.search(request.path):
        request.model, request.stream = route[1], route[2].startswith("stream")
    else:
        request.model, request.stream = body["model"], body.get("stream", False)
    settings = body.get("output_config") or body.get("reasoning") or {}
    request.effort = settings.get("effort") or body.get("reasoning_effort")
    request.system = text_of(
        body.get("system")
        or body.get("instructions")
        or body.get("systemInstruction", {}).get("parts")
    )
    request.tools = list(_tool_names(body.get("tools") or []))
    for item in body.get("messages") or body.get("input") or body["contents"]:
        _read_item(request, item)
    request.is_side = _is_side(request)


def _is_side(request: Request) -> bool:
    choice = request.body.get("tool_choice")
    forces_a_tool = isinstance(choice, dict) and choice.get("type") in ("function", "tool")
    grok_errand = request.agent == "grok" and "x-grok-turn-idx" not in request.headers
    codex_title = request.agent == "codex" and "format" in (request.body.get("text") or {})
    return forces_a_tool or grok_errand or codex_title or not request.tools


def _tool_names(tools: list[Json]) -> Iterator[str]:
    for tool in tools:
        if group := tool.get("functionDeclarations") or tool.get("tools"):
            yield from _tool_names(group)
        elif name := tool.get("function", tool).get("name") or tool.get("type"):
            yield name


def _read_item(request: Request, item: Json) -> None:
    role, content = item.get("role"), item.get("content") or item.get("parts") or ""
    request.tools += _tool_names(item.get("tools") or [])
    if role == "tool" or "output" in item:
        request.results.append(_result_text(item.get("output", content)))
    elif role in ("system", "developer"):
        request.system += text_of(content)
    elif role:
        request.results += _results_among(content if isinstance(content, list) else [])
        if text := text_of(content):
            request.messages.append((role.replace("model", "assistant"), text))


def _results_among(blocks: list[Json]) -> Iterator[str]:
    for block in blocks:
        if block.get("type") == "tool_result":
            yield _result_text(block.get("content"))
        elif "functionResponse" in block:
            yield _result_text(block["functionResponse"]["response"])


def _result_text(result: Any) -> str:
    return json.dumps(result, ensure_ascii=False) if isinstance(result, dict) else text_of(result)
