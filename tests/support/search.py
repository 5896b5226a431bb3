"""Web search for a provider that a test configures."""

from .exchange import Json
from .sandbox import built_in_providers

FEE = 0.01
_VENDORS = {
    "anthropic": "anthropic",
    "responses": "openai",
    "chat": "openrouter",
    "gemini": "gemini",
}


def search_terms(wire: str) -> Json:
    """A provider's `web_search`: the tool of the wire's own vendor, at FEE a search."""
    request = built_in_providers()[_VENDORS[wire]]["web_search"]["request"]
    return {"request": request, "usd_per_search": FEE, "reserved_searches": 3}
