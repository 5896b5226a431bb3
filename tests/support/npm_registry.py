"""An npm registry on loopback, with as much of the protocol as installing needs."""

import base64
import hashlib
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from .exchange import Json


class NpmRegistry:
    def __init__(self) -> None:
        self.asked: list[str] = []
        self._files: dict[str, bytes] = {}
        self._packages: dict[str, Json] = {}
        registry = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                registry.asked.append(unquote(self.path))
                body = registry._files.get(unquote(self.path))
                self.send_response(200 if body else 404)
                self.send_header("Content-Length", str(len(body or b"")))
                self.send_header("Cache-Control", "no-cache")
                self.end_headers()
                self.wfile.write(body or b"")

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def publish(self, tarball: Path, **changes: str) -> None:
        """Make it the latest version. `changes` alter what the registry says of it."""
        with tarfile.open(tarball) as archive:
            member = archive.extractfile("package/package.json")
            assert member
            manifest = json.load(member) | changes
        name, version, content = manifest["name"], manifest["version"], tarball.read_bytes()
        path = f"/{name}/-/{version}.tgz"
        digest = base64.b64encode(hashlib.sha512(content).digest()).decode()
        manifest["dist"] = {"tarball": self.url + path, "integrity": f"sha512-{digest}"}
        package = self._packages.setdefault(name, {"name": name, "versions": {}})
        package["versions"][version] = manifest
        package["dist-tags"] = {"latest": version}
        self._files |= {path: content, f"/{name}": json.dumps(package).encode()}

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
