"""The four wire formats. Each module provides what `Wire` describes."""

from collections.abc import Iterator
from typing import Protocol

from ..exchange import Failure, Json, Reply, Request
from . import anthropic, chat, gemini, responses


class Wire(Protocol):
    def key(self, request: Request) -> str | None:
        """The API key, if it is where the vendor looks for it."""

    def read(self, request: Request) -> None:
        """Fill in the wire-neutral fields. Raise Rejected where the vendor would give 400."""

    def plain(self, request: Request, reply: Reply) -> Json:
        """The reply as one document."""

    def stream(self, request: Request, reply: Reply) -> Iterator[bytes]:
        """The reply as events, with HALFWAY between the two halves of its text."""

    def error(self, request: Request, failure: Failure) -> tuple[int, Json]:
        """The status and body of an HTTP error."""

    def stream_error(self, request: Request, failure: Failure) -> bytes:
        """The event that reports a failure after the stream has begun."""


BY_NAME: dict[str, Wire] = {
    "anthropic": anthropic,
    "responses": responses,
    "chat": chat,
    "gemini": gemini,
}

_BY_ENDING = {
    "/v1/messages": "anthropic",
    "/v1/messages?beta=true": "anthropic",
    "/responses": "responses",
    "/chat/completions": "chat",
    ":generateContent": "gemini",
    ":streamGenerateContent?alt=sse": "gemini",
}


def name_for(path: str) -> str | None:
    """The wire format that is served at a path."""
    return next((name for ending, name in _BY_ENDING.items() if path.endswith(ending)), None)
