"""MCP over HTTP with no library in between, so that a test chooses every header."""

import contextlib
import http.client
import itertools
import json
import socket
from collections.abc import Iterator
from typing import Any

from .exchange import Json
from .http_server import HttpServer, Response
from .mcp_schema import META, MODERN

Headers = dict[str, str | None]  # None leaves one out


def events(reply: http.client.HTTPResponse) -> Iterator[Json]:
    """The messages of an event stream, as they arrive."""
    assert reply.headers["Content-Type"] == "text/event-stream"
    return (json.loads(line[5:]) for line in reply if line.startswith(b"data:"))


class HttpClient:
    """A client of one version, which has shaken hands if that version does."""

    def __init__(self, server: HttpServer, version: str = MODERN) -> None:
        self.server, self.version = server, version
        self.session: str | None = None
        self._ids = itertools.count(1)
        if version != MODERN:
            client = {"name": "test", "version": "1"}
            hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": client}
            self.session = self.post(self.message("initialize", hello)).headers["Mcp-Session-Id"]

    def message(self, method: str, params: Json | None = None) -> Json:
        params = dict(params or {})
        if self.version == MODERN:
            usual = {META + "protocolVersion": MODERN, META + "clientCapabilities": {}}
            params["_meta"] = usual | params.get("_meta", {})
        return {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}

    def tool_call(self, tool: str, args: Json | None = None, **meta: Any) -> Json:
        return self.message("tools/call", {"name": tool, "arguments": args or {}, "_meta": meta})

    def _headers(self, message: Json | list[Json] | bytes) -> Headers:
        headers: Headers = {"MCP-Protocol-Version": self.version, "Mcp-Session-Id": self.session}
        if self.version == MODERN and isinstance(message, dict):
            params = message.get("params", {})
            name = params.get("name", params.get("uri"))
            headers |= {"Mcp-Method": message["method"], "Mcp-Name": name}
        return headers

    def post(self, message: Json | list[Json] | bytes, headers: Headers | None = None) -> Response:
        """Send a message as a client that takes only JSON."""
        usual = {"Accept": "application/json", **self._headers(message)}
        return self.server.request("POST", "/mcp", message, usual | (headers or {}))

    def send(self, message: Json, accept: str = "text/event-stream") -> socket.socket:
        """Send a message, and leave the reply unread."""
        body = json.dumps(message)
        headers = {"Accept": accept, "Content-Length": len(body), **self._headers(message)}
        lines = (f"{name}: {value}" for name, value in headers.items() if value)
        return self.server.connect(self.server.head("POST", "/mcp", *lines) + body)

    @contextlib.contextmanager
    def stream(self, message: Json) -> Iterator[http.client.HTTPResponse]:
        """The reply to a client that takes events. Leaving the block hangs up."""
        with self.send(message) as connection, http.client.HTTPResponse(connection) as reply:
            reply.begin()
            yield reply

    def call(self, tool: str, args: Json | None = None) -> Json:
        """A tool's result, or its failure."""
        result = self.post(self.tool_call(tool, args)).json["result"]
        return dict(json.loads(result["content"][0]["text"]))

    def refusal(self, tool: str, args: Json) -> str:
        """The message with which a tool fails."""
        return str(self.call(tool, args)["error"]["message"])
