"""A provider for the benchmark alone, in a process of its own.

The tests' mock checks every request, on a thread for each, and at 64 calls its time would be
taken for the client's. This one speaks only Chat Completions, parses no JSON, and has every reply
ready. The path of a request says what the model does.
"""

import asyncio
import functools
import json
import random
import re
import urllib.request
from dataclasses import dataclass
from itertools import cycle, islice
from typing import cast

from support import answer

_SENTENCE = "an index on the join column would spare this query its scan of every row"
_HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: %s\r\n%s\r\n\r\n"
_STREAM_HEAD = _HEAD % (b"text/event-stream", b"transfer-encoding: chunked")


@dataclass(frozen=True)
class Model:
    """It spreads its chunks over `seconds`. With no chunks, it sends one JSON document."""

    seconds: float
    words: int
    chunks: int

    @property
    def path(self) -> str:
        return f"/{self.seconds}/{self.words}/{self.chunks}/v1"

    @property
    def text(self) -> str:
        return "".join(self.pieces())

    def pieces(self) -> list[str]:
        """The last piece ends with a capsule."""
        words = [f" {word}" for word in islice(cycle(_SENTENCE.split()), self.words)]
        words[0] = "Advice:"
        words[-1] += answer("", {"position": "Add an index."}).text
        count = max(self.chunks, 1)
        ends = [number * self.words // count for number in range(count + 1)]
        return ["".join(words[ends[number] : ends[number + 1]]) for number in range(count)]


def _document(kind: str, **fields: object) -> bytes:
    head = {"id": "chatcmpl-bench", "object": kind, "created": 1_750_000_000, "model": "bench"}
    return json.dumps(head | fields, separators=(",", ":")).encode()


def _whole(body: bytes) -> bytes:
    return _HEAD % (b"application/json", b"content-length: %d" % len(body)) + body


def _frame(data: bytes) -> bytes:
    event = b"data: %s\n\n" % data
    return b"%x\r\n%s\r\n" % (len(event), event)


def _chunk(delta: dict[str, str], finish: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return _frame(_document("chat.completion.chunk", choices=[choice]))


@functools.cache
def writes_for(model: Model) -> list[bytes]:
    """The reply, as what is written to the socket at each moment."""
    usage = {"prompt_tokens": 9, "completion_tokens": model.words, "total_tokens": model.words + 9}
    if not model.chunks:
        message = {"role": "assistant", "content": model.text}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return [_whole(_document("chat.completion", choices=[choice], usage=usage))]
    writes = [_chunk({"content": piece}) for piece in model.pieces()]
    writes[0] = _STREAM_HEAD + _chunk({"role": "assistant", "content": ""}) + writes[0]
    bill = _frame(_document("chat.completion.chunk", choices=[], usage=usage))
    writes[-1] += _chunk({}, "stop") + bill + _frame(b"[DONE]") + b"0\r\n\r\n"
    return writes if model.seconds else [b"".join(writes)]


class _Connection(asyncio.Protocol):
    def __init__(self, sizes: list[int]) -> None:
        self._sizes = sizes
        self._received = bytearray()
        self._loop = asyncio.get_running_loop()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._received += data
        head_size = self._received.find(b"\r\n\r\n") + 4
        if head_size < 4:
            return
        head = self._received[:head_size].decode()
        length = re.search(r"(?im)^content-length: *(\d+)", head)
        size = int(length[1]) if length else 0
        if len(self._received) >= head_size + size:
            self._received.clear()
            self._serve(head.split()[1], size)

    def _serve(self, path: str, size: int) -> None:
        if path == "/calls":
            self._transport.write(_whole(json.dumps(self._sizes).encode()))
            self._sizes.clear()
            return
        self._sizes.append(size)
        seconds, words, chunks = path.split("/")[1:4]
        model = Model(float(seconds), int(words), int(chunks))
        self._schedule(writes_for(model), 0, self._loop.time(), model.seconds)

    def _schedule(self, writes: list[bytes], index: int, began: float, seconds: float) -> None:
        """Each write has a random moment in its slot, so that streams are not in step."""
        is_last = index == len(writes) - 1
        due = began + seconds * (index + (1 if is_last else random.random())) / len(writes)

        def write() -> None:
            if not self._transport.is_closing():
                self._transport.write(writes[index])
                if not is_last:
                    self._schedule(writes, index + 1, began, seconds)

        self._loop.call_at(due, write)


def take_calls(origin: str) -> list[int]:
    """The size of each request that the provider has had since it was last asked."""
    with urllib.request.urlopen(f"{origin}/calls") as reply:
        return list(json.load(reply))


async def _main() -> None:
    sizes: list[int] = []
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: _Connection(sizes), "127.0.0.1", 0, backlog=1024)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_main())
