"""What the end-to-end tests and the benchmark share: a mock provider and a sandbox."""

from .exchange import Failure, Reply, Request, ToolCall, Usage, answer, made_up_key
from .provider import MockProvider
from .sandbox import ROOT, WIRES, ClosedPort, Sandbox, provider_urls, wait_until

__all__ = [
    "ROOT",
    "WIRES",
    "ClosedPort",
    "Failure",
    "MockProvider",
    "Reply",
    "Request",
    "Sandbox",
    "ToolCall",
    "Usage",
    "answer",
    "made_up_key",
    "provider_urls",
    "wait_until",
]
