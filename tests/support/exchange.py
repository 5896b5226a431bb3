"""A request and its reply, in terms that do not depend on the wire format."""

import hashlib
import json
import socket
import threading
import uuid
from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
FailureKind = Literal[
    "bad_key", "no_credit", "rate_limit", "overloaded", "server", "not_found", "bad_request"
]


def made_up_key(provider: str) -> str:
    """The one key that the mock accepts for a provider."""
    return "sk-test-" + hashlib.sha256(provider.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Usage:
    """Token counts. No field includes another; each wire sums them in its vendor's way."""

    fresh: int = 0
    cached: int = 0
    cache_writes: int = 0
    text: int = 0
    reasoning: int = 0

    @property
    def input(self) -> int:
        return self.fresh + self.cached + self.cache_writes

    @property
    def output(self) -> int:
        return self.text + self.reasoning

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


@dataclass
class Failure:
    """An error, which each wire sends with the status and body that its vendor uses."""

    kind: FailureKind
    message: str = "The mock provider was told to fail."
    param: str | None = None  # the request field that is at fault
    retry_after: float | None = None  # seconds, sent where the vendor puts them


@dataclass
class ToolCall:
    """A model's call of a tool. Text for `arguments` calls a free-form tool (Responses only)."""

    name: str
    arguments: Json | str


@dataclass
class Reply:
    """What a model does with one request."""

    text: str = ""
    thinking: str = ""
    # end, length, refusal, filter or (Gemini) continuation; any other word is sent as it is.
    stop: str = "end"
    call: ToolCall | None = None  # made after the text
    sources: list[tuple[str, str]] = field(default_factory=list)  # the (url, title) that it cites
    searches: int = 0  # how many web searches it reports

    usage: Usage | None = None  # by default, a token for every four bytes
    use_all: bool = False  # fill the request's output limit with reasoning tokens
    report_usage: bool = True  # False leaves usage out (chat and gemini), but still bills it
    usage_extra: Json = field(default_factory=dict)  # such as OpenRouter's `cost`

    delay: float = 0  # seconds before the first byte
    wait: threading.Event | None = None  # send nothing until this is set
    pause: threading.Event | None = None  # stop halfway through the text until this is set

    error: Failure | None = None  # an HTTP error
    stream_error: Failure | None = None  # an error event halfway through the text
    cut: Literal["socket", "body"] | None = None  # halfway, drop the socket or end the body
    plain: bool = False  # one JSON document even when a stream was asked for
    raw: bytes | None = None  # the whole body, sent with `status`
    seize: Callable[["Request", socket.socket], None] | None = None  # writes all, headers too
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Request:
    """One request for a completion, as the mock saw it. Times are time.monotonic()."""

    provider: str
    wire: str
    path: str
    headers: dict[str, str]  # names in lower case
    body: Json
    began: float
    ended: float | None = None
    hung_up: bool = False
    status: int | None = None
    billed: Usage = Usage()
    id: str = field(default_factory=lambda: uuid.uuid4().hex)  # agents merge items that share one

    model: str = ""
    system: str = ""
    messages: list[tuple[str, str]] = field(default_factory=list)  # (role, text)
    limit: int | None = None
    effort: str | None = None
    stream: bool = False
    search: bool = False  # the vendor's web search tool was offered
    images: list[tuple[str, bytes]] = field(default_factory=list)  # (media type, file)

    # These are read only from an agent CLI's requests.
    tools: list[str] = field(default_factory=list)  # the names on offer
    results: list[str] = field(default_factory=list)  # what each earlier tool call gave
    is_side: bool = False  # the CLI's own errand, such as a title for the session

    @property
    def agent(self) -> str | None:
        """The agent CLI that sent this. Each is pointed at the provider `cli-NAME`."""
        return self.provider.removeprefix("cli-") if self.provider.startswith("cli-") else None

    @property
    def panellist(self) -> str:
        """The name under which this request is scripted: its model's, or `cli/AGENT`."""
        return f"cli/{self.agent}" if self.agent else self.model

    @property
    def prompt(self) -> str:
        """The text of every message but the system's."""
        return "\n\n".join(text for _, text in self.messages)

    @property
    def text(self) -> str:
        """All that the model is given to read."""
        return f"{self.system}\n\n{self.prompt}" if self.system else self.prompt

    @property
    def is_synthesis(self) -> bool:
        return "Member-A" in self.prompt


def answer(text: str = "Use the simpler one.", capsule: Json | None = None, **reply: Any) -> Reply:
    """A member's answer that ends with a decision capsule; `capsule` overrides its fields."""
    fields = {
        "kind": "decision",
        "position": text[:80],
        "recommendation": "Try it on a sample first.",
        "key_points": ["It has fewer moving parts."],
        "unique_claims": [],
        "caveats": [],
        "confidence": 0.8,
        **(capsule or {}),
    }
    return Reply(f"{text}\n\n```json\n{json.dumps(fields)}\n```", **reply)
