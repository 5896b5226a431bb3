"""The mock provider: its scripts, its record of requests and its bill."""

import math
import ssl
import threading
from collections.abc import Callable
from dataclasses import replace

from . import wires
from .exchange import Failure, Json, Reply, Request, ToolCall, Usage, answer, made_up_key
from .ollama import Ollama
from .server import Server
from .wires.agents import read_from_agent
from .wires.common import Rejected

Outcome = Reply | Failure | ToolCall
Step = Outcome | Callable[[Request], Outcome]

SYNTHESIS = "## Verdict\n\nUse the simpler one.\n\n## Dissent\n\nMember-A has a doubt."
_UNLIMITED = 1_000_000  # what a greedy model writes when the request sets no limit


def default_reply(request: Request) -> Reply:
    return Reply(SYNTHESIS) if request.is_synthesis else answer()


class MockProvider:
    """Every vendor on one loopback port: PROVIDER at /PROVIDER/..., and Ollama at the root."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.requests: list[Request] = []
        self.violations: list[str] = []  # requests that a real provider would call malformed
        self.peak_concurrency = 0
        self.default: Step = default_reply
        self.keys: dict[str, str | None] = {"ollama": None}  # overrides; None asks for no key
        self.ollama = Ollama()
        self.documents: dict[str, Json] = {}  # by path, for GET: model lists, price lists
        self.guarded: dict[str, Json] = {}  # documents that need their provider's key
        self._scripts: dict[str, list[Step]] = {}
        self._lock = threading.Lock()
        self._server = Server(self, tls)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def close(self) -> None:
        self._server.stop()

    def script(self, model: str, *steps: Step) -> None:
        """Give the replies of a model, or of `cli/AGENT`, in order. The last one repeats."""
        self._scripts[model] = list(steps)

    def calls(self, model: str) -> list[Request]:
        return [each for each in self.requests if each.panellist == model and not each.is_side]

    def bill(self, model: str | None = None) -> Usage:
        """The tokens served so far, whether or not the client stayed to hear of them."""
        requests = self.calls(model) if model else self.requests
        return sum((request.billed for request in requests), Usage())

    def begin(self, request: Request) -> Reply:
        """Check, record and bill a request, and choose its reply. Called by the server."""
        step: Step | None = self._check(request)
        if step is None and request.is_side:
            step = Reply("A side request.")
        with self._lock:
            self.requests.append(request)
            active = sum(each.ended is None for each in self.requests)
            self.peak_concurrency = max(self.peak_concurrency, active)
            if step is None:
                steps = self._scripts.get(request.panellist, [self.default])
                step = steps.pop(0) if len(steps) > 1 else steps[0]
        reply = _as_reply(step(request) if callable(step) else step)
        if reply.error is None and reply.status == 200:
            request.billed = _usage(request, reply)
        return reply

    def _check(self, request: Request) -> Failure | None:
        wire = wires.BY_NAME[request.wire]
        if request.agent:
            read_from_agent(request)
            return None if wire.key(request) else Failure("bad_key", "No key was given.")
        try:
            if not request.headers.get("content-type", "").startswith("application/json"):
                raise Rejected("The content type must be application/json.")
            wire.read(request)
        except (Rejected, AttributeError, KeyError, TypeError) as fault:
            self.violations.append(f"{request.path}: {fault!r}")
            return (fault if isinstance(fault, Rejected) else Rejected(repr(fault))).failure
        expected = self.keys.get(request.provider, made_up_key(request.provider))
        if expected is not None and wire.key(request) != expected:
            return Failure("bad_key", f"Incorrect API key provided: {wire.key(request)}.")
        if request.provider == "ollama" and request.model in self.ollama.models:
            self.ollama.models[request.model].loaded = True
        return None


def _as_reply(outcome: Outcome) -> Reply:
    if isinstance(outcome, Failure):
        return Reply(error=outcome)
    return Reply(call=outcome) if isinstance(outcome, ToolCall) else outcome


def _tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / 4)


def _usage(request: Request, reply: Reply) -> Usage:
    limit = request.limit or _UNLIMITED
    usage = reply.usage
    if usage is None:
        text = min(_tokens(reply.text), limit)
        reasoning = min(_tokens(reply.thinking), limit - text)
        usage = Usage(fresh=_tokens(request.text), text=text, reasoning=reasoning)
    return replace(usage, reasoning=limit - usage.text) if reply.use_all else usage
