"""`consult serve --http` or `consult ui` in a sandbox, and plain requests to it."""

import contextlib
import http.client
import json
import re
import socket
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from .exchange import Json
from .sandbox import PATIENCE, Sandbox, wait_until


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Json:
        return dict(json.loads(self.body))

    @property
    def message(self) -> str:
        """The message of a failure."""
        return str(self.json["error"]["message"])


def read_response(connection: socket.socket) -> Response:
    with http.client.HTTPResponse(connection) as reply:
        reply.begin()
        return Response(reply.status, reply.headers, reply.read())


class HttpServer:
    """The sandbox ends it. `flags` follow `serve --http ADDRESS`."""

    def __init__(
        self,
        sandbox: Sandbox,
        *flags: str,
        address: str = "127.0.0.1:0",
        env: dict[str, str] | None = None,
    ) -> None:
        self.process = sandbox.spawn("serve", "--http", address, *flags, env=env)
        self.url = wait_until(self._announced, "the server's URL")
        parts = urlsplit(self.url)
        self.host, self.port = str(parts.hostname), int(parts.port or 0)
        given = (sandbox.env | (env or {})).get("CONSULT_HTTP_TOKEN")
        self.token = given or (sandbox.state / "http-token").read_text().strip()

    def _announced(self) -> str | None:
        ended = self.process.poll() is not None
        log = self.process.log.read_text()
        assert not ended, log
        found = re.search(r"Serving on (\S+)\n", log)
        return found and found[1]

    def request(
        self,
        method: str,
        path: str,
        body: Json | list[Any] | bytes | Iterable[bytes] | None = None,
        headers: Mapping[str, str | None] | None = None,
    ) -> Response:
        """Send the token, and a dict or a list as JSON. A header set to None is left out."""
        usual: dict[str, str | None] = {"Authorization": f"Bearer {self.token}"}
        if isinstance(body, dict | list):
            usual["Content-Type"] = "application/json"
            body = json.dumps(body).encode()
        sent = {k: v for k, v in {**usual, **(headers or {})}.items() if v is not None}
        connection = http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE)
        with contextlib.closing(connection):
            connection.request(method, path, body, sent)
            reply = connection.getresponse()
            return Response(reply.status, reply.headers, reply.read())

    def call(self, tool: str, args: Json | None = None) -> Json:
        """The result of a tool that must succeed."""
        reply = self.request("POST", f"/tools/{tool}", args or {})
        assert reply.status == 200, reply.body
        return reply.json

    def connect(self, first: str = "") -> socket.socket:
        """A raw connection on which `first` has been sent."""
        connection = socket.create_connection((self.host, self.port), timeout=PATIENCE)
        connection.sendall(first.encode())
        return connection

    def head(self, method: str, path: str, *headers: str) -> str:
        """A request's line and headers, with the token, for connect()."""
        usual = [f"{method} {path} HTTP/1.1", "Host: localhost"]
        return "\r\n".join([*usual, f"Authorization: Bearer {self.token}", *headers, "", ""])


class Ui(HttpServer):
    """A `consult ui` that has printed its link, whether it serves or has found a server."""

    def __init__(self, sandbox: Sandbox, *flags: str, env: dict[str, str] | None = None) -> None:
        self.process = sandbox.spawn("ui", *flags or ["--no-open"], env=env)
        assert self.process.stdout
        self.link = self.process.stdout.readline().strip()
        assert self.link, self.process.finish().stderr
        parts = urlsplit(self.link)
        self.host, self.port = str(parts.hostname), int(parts.port or 0)
        self.token = parse_qs(parts.query).get("token", [""])[0]

    def visit(self, link: str, **headers: str) -> Response:
        """As a browser would, with no token of its own."""
        path = link.removeprefix(f"http://{self.host}:{self.port}")
        return self.request("GET", path, headers={"Authorization": None, **headers})

    def api(self, op: str, args: Json | None = None) -> Json:
        reply = self.request("POST", f"/api/{op}", args or {})
        assert reply.status == 200, reply.body
        return reply.json

    def upload(self, name: str, content: bytes) -> Path:
        return Path(self.request("POST", f"/uploads?name={quote(name)}", content).json["path"])

    def stop(self) -> None:
        self.process.terminate()
        assert self.process.finish().returncode == 0
