"""An MCP server and a bare MCP client, whose own time is too little to count."""

import contextlib
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from support import MockProvider, Sandbox
from support.exchange import Json
from support.sandbox import Process, find_binary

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


def cpu_seconds(process: Process) -> float:
    """User and system time so far, with that of threads which have ended. Linux only."""
    return time.clock_gettime(~process.pid << 3 | 2)  # what clock_getcpuclockid() gives


def peak_mib(process: Process) -> float:
    """The most that has been resident so far. Linux only."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


class Server:
    """A server that has been greeted and has listed its tools, as a host leaves it at start-up.

    It is `consult serve`, unless a command is given.
    """

    def __init__(
        self, sandbox: Sandbox, command: list[str] | None = None, env: dict[str, str] | None = None
    ) -> None:
        self._last_id = 0
        began = time.perf_counter()
        self.process = sandbox.launch(command or [str(sandbox.binary), "serve"], env)
        self.request("initialize", _GREETING)
        self._send({"method": "notifications/initialized"})
        self._ask("tools/list", {})
        assert self.process.stdout
        self.listing = self.process.stdout.readline()
        self.start_ms = (time.perf_counter() - began) * 1000
        assert json.loads(self.listing)["result"]["tools"], self.listing

    def request(self, method: str, params: Json) -> Json:
        self._ask(method, params)
        return self._next_result()

    def call_at_once(self, tool: str, arguments: Json, count: int) -> list[Json]:
        """What a tool gives to `count` calls that are sent together. Each must succeed."""
        for _ in range(count):
            self._ask("tools/call", {"name": tool, "arguments": arguments})
        results = [self._next_result() for _ in range(count)]
        assert not any(result.get("isError") for result in results), results
        return [result["structuredContent"] for result in results]

    def call(self, tool: str, arguments: Json) -> Json:
        return self.call_at_once(tool, arguments, 1)[0]

    def resident_mib(self) -> float:
        kib = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])
        return int(kib) / 1024

    def _next_result(self) -> Json:
        for line in self.process.stdout or ():
            message = json.loads(line)
            if "id" in message:
                assert "result" in message, message
                return dict(message["result"])
        raise EOFError(f"The server has ended: {self.process.finish().stderr}")

    def _ask(self, method: str, params: Json) -> None:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})

    def _send(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)
