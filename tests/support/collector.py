"""An OTLP/HTTP server on loopback. The benchmark uses it too, so spans.py does the decoding."""

import contextlib
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Export:
    path: str
    headers: dict[str, str]
    body: bytes
    status: int


class Collector:
    """It answers with each of `statuses` in turn, and the last repeats."""

    def __init__(self) -> None:
        self.exports: list[Export] = []
        self.statuses = [200]
        self.delay: float | None = 0  # seconds before an answer; None is until `release` is set
        self.release = threading.Event()
        collector = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self) -> None:
                with contextlib.suppress(ConnectionError):
                    collector._answer(self)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def _answer(self, handler: BaseHTTPRequestHandler) -> None:
        body = handler.rfile.read(int(handler.headers["content-length"]))
        headers = {name.lower(): value for name, value in handler.headers.items()}
        status = self.statuses.pop(0) if self.statuses[1:] else self.statuses[0]
        self.exports.append(Export(handler.path, headers, body, status))
        self.release.wait(self.delay)
        echo = b"" if status == 200 else str(headers).encode()
        handler.send_response(status)
        handler.send_header("content-length", str(len(echo)))
        handler.end_headers()
        handler.wfile.write(echo)

    def close(self) -> None:
        self.release.set()
        self._server.shutdown()
        self._server.server_close()
