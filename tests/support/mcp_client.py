"""An MCP client with no library in between, so that a test sees and chooses every byte."""

import contextlib
import json
import threading
from collections.abc import Callable
from typing import Any

from .exchange import Json, answer
from .mcp_schema import HAVE_SCHEMAS, LEGACY, META, MODERN, validate
from .sandbox import Sandbox, wait_until

VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", LEGACY, MODERN)


def stall(sandbox: Sandbox, model: str = "slow") -> threading.Event:
    """Add a model that stops halfway through its answer until the event is set."""
    release = threading.Event()
    sandbox.add_models(model)
    sandbox.mock.script(model, answer("Measure both. " * 40, pause=release))
    return release


class Connection:
    """A running `consult serve`. Where the schemas are at hand, all that it sends is checked.

    With `version` None there is no handshake. With `read` False nothing is read until listen().
    """

    def __init__(
        self,
        sandbox: Sandbox,
        *flags: str,
        version: str | None = LEGACY,
        client: str = "test",
        read: bool = True,
        **options: Any,
    ) -> None:
        self.process = sandbox.spawn("serve", *flags, **options)
        self.version = version
        self._client = {"name": client, "version": "1"}
        self._requests: list[Json] = [{"id": 0}]
        self._lines: list[str] = []
        self._messages: list[Any] = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        if read:
            self.listen()
        if version not in (None, MODERN):
            hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": self._client}
            self.send("initialize", hello, "hello")
            self.notify("notifications/initialized")

    def listen(self) -> None:
        self._reader.start()

    def _read(self) -> None:
        with contextlib.suppress(ValueError):  # the sandbox closed the pipe
            for line in self.process.stdout or ():
                self._lines.append(line)

    def write(self, data: bytes | Json | list[Any]) -> None:
        """Send bytes as they are, or JSON as a line."""
        assert self.process.stdin
        pipe = self.process.stdin.buffer  # type: ignore[attr-defined]
        pipe.write(data if isinstance(data, bytes) else json.dumps(data).encode() + b"\n")
        pipe.flush()

    def message(self, method: str, params: Json | None = None, id: int | str = 0) -> Json:
        """A request in this connection's version, not yet sent."""
        params = dict(params or {})
        if self.version == MODERN:
            usual = {
                META + "protocolVersion": MODERN,
                META + "clientCapabilities": {},
                META + "clientInfo": self._client,
            }
            params["_meta"] = usual | params.get("_meta", {})
        id = id or len(self._requests)
        self._requests.append({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
        return self._requests[-1]

    def send(self, method: str, params: Json | None = None, id: int | str = 0) -> int | str:
        request = self.message(method, params, id)
        self.write(request)
        return id or int(request["id"])

    def notify(self, method: str, **params: Any) -> None:
        self.write({"jsonrpc": "2.0", "method": method, "params": params})

    def received(self) -> list[Any]:
        """Every message so far. A batch is a list."""
        for line in self._lines[len(self._messages) :]:
            value = json.loads(line)
            for message in (value if isinstance(value, list) else [value]) if HAVE_SCHEMAS else ():
                validate(message, self._requests)
            self._messages.append(value)
        return self._messages

    def first(self, wanted: Callable[[Any], bool]) -> Any:
        def look() -> Any:
            alive = self._reader.is_alive()
            found = next(filter(wanted, self.received()), None)
            assert found or alive, f"The server has gone:\n{self.process.log.read_text()}"
            return found

        return wait_until(look, "a message")

    def response(self, id: int | str | None) -> Json:
        """Wait for a response; None means one that has no id."""
        return dict(
            self.first(lambda m: isinstance(m, dict) and "method" not in m and m.get("id") == id)
        )

    def is_answered(self, id: int | str) -> bool:
        return any(message.get("id") == id for message in self.received())

    def result(self, method: str, params: Json | None = None) -> Json:
        response = self.response(self.send(method, params))
        assert "result" in response, response
        return dict(response["result"])

    def error(self, method: str, params: Json | None = None) -> Json:
        return dict(self.response(self.send(method, params))["error"])

    def start(self, tool: str, args: Json | None = None, token: int | str = 0) -> int | str:
        meta = {"_meta": {"progressToken": token}} if token else {}
        return self.send("tools/call", {"name": tool, "arguments": args or {}, **meta})

    def outcome(self, id: int | str) -> Json:
        """The object that a tool gave, after checking that it is packed as it should be."""
        result = self.response(id)["result"]
        (content,) = result["content"]
        assert len(content["text"].encode()) <= 16_000
        outcome = dict(json.loads(content["text"]))
        assert result.get("structuredContent", outcome) == outcome
        assert result["isError"] == (outcome.get("ok") is False)
        return outcome

    def call(self, tool: str, args: Json | None = None) -> Json:
        return self.outcome(self.start(tool, args))

    def progress(self, token: int | str) -> list[Json]:
        notes = (m["params"] for m in self.received() if "method" in m)
        return [note for note in notes if note.get("progressToken") == token]

    def end_input(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    def await_end(self) -> None:
        """Wait until no process has its output open."""
        wait_until(lambda: not self._reader.is_alive(), "the end of the server's output")

    def close(self) -> None:
        """End the input, and read what is left. Leaks are reported only on this way out."""
        self.end_input()
        assert self.process.wait() == 0
        self._reader.join()
        self.received()
