"""A `consult serve` and a bare MCP client, whose own time is too little to count."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from support import MockProvider, Sandbox
from support.exchange import Json
from support.sandbox import find_binary

_GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


@contextlib.contextmanager
def new_sandbox() -> Iterator[Sandbox]:
    with (
        tempfile.TemporaryDirectory() as root,
        contextlib.closing(MockProvider()) as mock,
        contextlib.closing(Sandbox(find_binary(), Path(root), mock)) as sandbox,
    ):
        yield sandbox


class Server:
    """A server that has been greeted and has listed its tools, as a host leaves it at start-up."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._process = sandbox.spawn("serve")
        self._last_id = 0
        self.request("initialize", _GREETING)
        self._send({"method": "notifications/initialized"})
        self.request("tools/list", {})

    def request(self, method: str, params: Json) -> Json:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        assert self._process.stdout
        for line in self._process.stdout:
            message = json.loads(line)
            if message.get("id") == self._last_id:
                assert "result" in message, message
                return dict(message["result"])
        raise EOFError(f"The server ended during {method}: {self._process.finish().stderr}")

    def resident_mib(self) -> float:
        kib = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._process.pid)])
        return int(kib) / 1024

    def _send(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)
