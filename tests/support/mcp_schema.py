"""Checks a server's messages against MCP's official JSON Schemas, which are kept elsewhere."""

import functools
import json
import os
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator  # type: ignore[import-untyped]

from .exchange import Json
from .sandbox import ROOT

MODERN, LEGACY = "2026-07-28", "2025-11-25"
META = "io.modelcontextprotocol/"

_FOLDER = Path(os.environ.get("CONSULT_TEST_DATA") or ROOT.parent / "shared/data") / "mcp-schema"
HAVE_SCHEMAS = all((_FOLDER / f"schema-{version}.json").is_file() for version in (MODERN, LEGACY))

needs_schemas = pytest.mark.skipif(
    not HAVE_SCHEMAS,
    reason=f"Needs the MCP specification's schema.json for {LEGACY} and {MODERN}, saved as "
    "$CONSULT_TEST_DATA/mcp-schema/schema-VERSION.json.",
)

_RESULTS = {
    "initialize": "InitializeResult",
    "ping": "EmptyResult",
    "server/discover": "DiscoverResult",
    "subscriptions/listen": "SubscriptionsListenResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "prompts/list": "ListPromptsResult",
    "prompts/get": "GetPromptResult",
    "resources/list": "ListResourcesResult",
    "resources/templates/list": "ListResourceTemplatesResult",
    "resources/read": "ReadResourceResult",
}


@functools.cache
def _validator(version: str, name: str) -> Draft202012Validator:
    schema = json.loads((_FOLDER / f"schema-{version}.json").read_text())
    return Draft202012Validator(schema | {"$ref": f"#/$defs/{name}"})


def validate(message: Json, requests: list[Json]) -> None:
    """Raise unless `message` is a valid thing to send to a client that has sent `requests`.

    Versions before 2025-11-25 are subsets of it, and are checked against its schema.
    """
    request = next((each for each in requests if each["id"] == message.get("id")), requests[-1])
    meta = request.get("params", {}).get("_meta", {})
    version = MODERN if meta.get(META + "protocolVersion") == MODERN else LEGACY
    _validator(version, "JSONRPCMessage").validate(message)
    if "method" in message:
        _validator(version, "ServerNotification").validate(message)
    elif "result" in message:
        _validator(version, _RESULTS[request["method"]]).validate(message["result"])
    elif message["error"]["code"] == -32022:
        _validator(MODERN, "UnsupportedProtocolVersionError").validate(message)
