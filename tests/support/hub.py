"""A model hub on loopback, whose transfers fail on request."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .exchange import Json

_LISTING = re.compile(r"/api/models/(.+)/tree/main")
_FILE = re.compile(r"/(.+)/resolve/main/(.+)")


class Hub(ThreadingHTTPServer):
    """As on Hugging Face, files are behind a redirect, and only weights have a SHA-256."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.listings: dict[str, list[Json]] = {}
        self.contents: dict[str, bytes] = {}
        self.cuts: list[int] = []  # Each of the next transfers ends after this many bytes.
        self.ignores_ranges = False
        self.transfers: list[tuple[str, int]] = []  # The file, and the offset asked for.
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def publish(self, repo: str, name: str, content: bytes) -> None:
        git_id = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        entry: Json = {"type": "file", "path": name, "size": len(content), "oid": git_id}
        if name.endswith((".gguf", ".safetensors")):
            entry |= {"oid": "0" * 40, "lfs": {"oid": hashlib.sha256(content).hexdigest()}}
        others = [other for other in self.listings.get(repo, []) if other["path"] != name]
        self.listings[repo] = [*others, entry]
        self.contents[name] = content

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Hub

    def log_message(self, format: str, *args: Any) -> None:
        """Transfers are recorded, not logged."""

    def do_GET(self) -> None:
        listing, file = _LISTING.fullmatch(self.path), _FILE.fullmatch(self.path)
        if listing and listing[1] in self.server.listings:
            self._send(200, json.dumps(self.server.listings[listing[1]]).encode())
        elif file:
            self.send_response(302)
            self.send_header("Location", f"/{file[2]}")
            self.end_headers()
        elif self.path[1:] in self.server.contents:
            self._transfer(self.path[1:])
        else:
            self.send_error(404)

    def _transfer(self, name: str) -> None:
        asked = int(self.headers.get("Range", "0").removeprefix("bytes=").removesuffix("-"))
        self.server.transfers.append((name, asked))
        start = 0 if self.server.ignores_ranges else asked
        cut = self.server.cuts.pop(0) if self.server.cuts else None
        self._send(206 if start else 200, self.server.contents[name][start:], cut)

    def _send(self, status: int, content: bytes, cut: int | None = None) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:cut])
