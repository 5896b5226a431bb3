"""The HTTP side of the mock provider: routing, pacing and noticing a client that has left."""

import json
import selectors
import socket
import ssl
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TYPE_CHECKING, Any

from . import wires
from .exchange import Json, Reply, Request, made_up_key
from .wires.common import HALFWAY

if TYPE_CHECKING:
    from .provider import MockProvider

_POLL_SECONDS = 0.01


class Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, provider: "MockProvider", tls: ssl.SSLContext | None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
        self.provider = provider
        self.stopping = False
        threading.Thread(target=self.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()

    def stop(self) -> None:
        self.stopping = True
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client may vanish at any time; any other exception is a fault in a script."""
        fault = sys.exc_info()[1]
        if not isinstance(fault, OSError):
            self.provider.violations.append(f"the mock raised {fault!r}")
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are recorded, not logged."""

    def do_GET(self) -> None:
        if self.path in self.server.provider.guarded:
            self._serve_guarded()
        elif (document := self.server.provider.documents.get(self.path)) is None:
            self._serve_other({})
        else:
            self._send(200, json.dumps(document).encode(), {})

    def _serve_guarded(self) -> None:
        mock, name = self.server.provider, self.path.split("/")[1]
        key = mock.keys.get(name, made_up_key(name))
        header = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}.get(name)
        if self.headers[header or "authorization"] != (key if header else f"Bearer {key}"):
            self._send(401, b"{}", {})
        elif name == "anthropic" and "anthropic-version" not in self.headers:
            self._send(400, b"{}", {})
        else:
            self._send(200, json.dumps(mock.guarded[self.path]).encode(), {})

    def do_POST(self) -> None:
        began = time.monotonic()
        length = int(self.headers.get("Content-Length", 0))
        content = self.rfile.read(length)
        if len(content) < length:
            raise ConnectionAbortedError
        body, wire = json.loads(content), wires.name_for(self.path)
        if wire is None:
            self._serve_other(body)
            return
        first = self.path.split("/")[1]
        provider = "ollama" if first == "v1" else first
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(provider, wire, self.path, headers, body, began)
        try:
            self._reply(request, self.server.provider.begin(request))
        except OSError:
            request.hung_up = self.close_connection = True
        finally:
            request.ended = request.ended or time.monotonic()

    def _serve_other(self, body: Json) -> None:
        served = self.server.provider.ollama.serve(self.command, self.path, body)
        status, document = served or (404, {"error": f"nothing is served at {self.path}"})
        self._send(status, json.dumps(document).encode(), {})

    def _reply(self, request: Request, reply: Reply) -> None:
        self._hold(request.began + reply.delay, reply.wait)
        wire = wires.BY_NAME[request.wire]
        request.status, headers = reply.status, {}
        if reply.seize:
            self.close_connection = True
            reply.seize(request, self.connection)
            return
        if reply.error:
            request.status, document = wire.error(request, reply.error)
            content = json.dumps(document).encode()
            if reply.error.retry_after is not None and request.wire != "gemini":
                headers["retry-after"] = f"{reply.error.retry_after:g}"
        elif reply.raw is not None:
            content = reply.raw
            if content.startswith((b"data:", b"event:", b":")):
                headers["content-type"] = "text/event-stream"
        elif reply.plain or not request.stream:
            content = json.dumps(wire.plain(request, reply)).encode()
        else:
            self._stream(request, reply)
            return
        # Ended before the last byte is sent, so that a client's next call never overlaps this one.
        request.ended = time.monotonic()
        self._send(request.status, content, headers | reply.headers)

    def _stream(self, request: Request, reply: Reply) -> None:
        wire = wires.BY_NAME[request.wire]
        framing = {"content-type": "text/event-stream", "transfer-encoding": "chunked"}
        self._send_head(200, framing | reply.headers)
        events = list(wire.stream(request, reply))
        middle = events.index(HALFWAY)
        self._send_chunks(events[:middle])
        self._hold(0, reply.pause)
        request.ended = time.monotonic()
        if reply.cut == "socket":
            self.close_connection = True
        elif reply.cut == "body":
            self._send_chunks([b""])
        elif reply.stream_error:
            self._send_chunks([wire.stream_error(request, reply.stream_error), b""])
        else:
            self._send_chunks([*events[middle + 1 :], b""])

    def _hold(self, until: float, gate: threading.Event | None) -> None:
        """Wait for a time and for a gate. Raise if the client hangs up meanwhile."""
        with selectors.PollSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            while (left := until - time.monotonic()) > 0 or (gate and not gate.is_set()):
                # A client sends nothing while it awaits a reply, so readable means closed.
                if self.server.stopping or selector.select(left if left > 0 else _POLL_SECONDS):
                    self.connection.shutdown(socket.SHUT_RDWR)
                    raise ConnectionAbortedError

    def _send_head(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {name.lower(): value for name, value in headers.items()}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, status: int, content: bytes, headers: dict[str, str]) -> None:
        framing = {"content-type": "application/json", "content-length": str(len(content))}
        self._send_head(status, framing | headers)
        self.wfile.write(content)

    def _send_chunks(self, chunks: list[bytes]) -> None:
        """An empty chunk ends the body."""
        self.wfile.write(b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks))
