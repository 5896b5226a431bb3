"""The official conformance scenarios that need none of the suite's own fixture tools."""

import contextlib
import json
import shutil
import socket
import socketserver
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from support import ROOT, Sandbox
from support.http_server import HttpServer
from support.mcp_schema import LEGACY, MODERN

COMMON = [
    "tools-list",
    "resources-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
]
WITH_HANDSHAKE = ["server-initialize", "ping", *COMMON]
STATELESS = [
    *COMMON,
    "caching",
    "http-header-validation",
    "sep-2164-resource-not-found",
    "server-stateless",
]

# These call tools that only the suite's own example server has.
NEED_FIXTURES = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
}

SCENARIOS = [
    *(pytest.param("alpha", MODERN, name) for name in STATELESS),
    *(
        pytest.param("alpha", LEGACY, name, marks=() if "session" in name else pytest.mark.full)
        for name in [*WITH_HANDSHAKE, "server-session-lifecycle"]
    ),
    *(pytest.param("latest", None, name, marks=pytest.mark.full) for name in WITH_HANDSHAKE),
]


class AddToken(socketserver.StreamRequestHandler):
    """The suite cannot send a token, so this adds one to each request, and changes nothing else."""

    server: "PassThrough"

    def handle(self) -> None:
        with self.server.target.connect() as onward, contextlib.suppress(OSError):
            threading.Thread(target=self.copy_replies, args=(onward,), daemon=True).start()
            while line := self.rfile.readline():
                head, length = [line, self.server.authorization], 0
                while head[-1] not in (b"\r\n", b""):
                    head.append(self.rfile.readline())
                    name, _, value = head[-1].partition(b":")
                    length = int(value) if name.lower() == b"content-length" else length
                onward.sendall(b"".join(head) + self.rfile.read(length))
            onward.shutdown(socket.SHUT_RDWR)

    def copy_replies(self, onward: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := onward.recv(65536):
                self.connection.sendall(data)
            self.connection.shutdown(socket.SHUT_RDWR)


class PassThrough(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target: HttpServer) -> None:
        super().__init__(("127.0.0.1", 0), AddToken)
        self.target = target
        self.authorization = f"Authorization: Bearer {target.token}\r\n".encode()


@pytest.fixture
def url(sandbox: Sandbox) -> Iterator[str]:
    with PassThrough(HttpServer(sandbox)) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_address[1]}/mcp"
        proxy.shutdown()


@pytest.mark.parametrize(("package", "version", "scenario"), SCENARIOS)
def test_a_scenario_passes(
    url: str, tmp_path: Path, package: str, version: str | None, scenario: str
) -> None:
    node = shutil.which("node")
    assert node, "This test needs Node.js; run scripts/test."
    program = ROOT / f"tests/clients/node_modules/conformance-{package}/dist/index.js"
    command = [node, program, "server", "--url", url, "--scenario", scenario, "-o", "results"]
    command += ["--spec-version", version] if version else []

    done = subprocess.run(
        command, env={}, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )

    reports = list(tmp_path.glob("results/*/checks.json"))
    assert reports, done.stdout + done.stderr
    checks = json.loads(reports[0].read_text())
    faults = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
    assert not [check for check in faults if check["id"] not in NEED_FIXTURES]
    assert any(check["status"] == "SUCCESS" for check in checks)
