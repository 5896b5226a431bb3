"""Providers that misbehave below the level of a reply. Each writes to the socket itself."""

import itertools
import select
import socket
import struct
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from random import Random

from . import wires
from .exchange import Reply, Request
from .wires.common import HALFWAY

TEXT = "Naïve 数据 🦆: use DuckDB."  # characters of two, three and four bytes

_WORDS = "and so on " * 400
_BLOCK = 1 << 18
_TRICKLE_SECONDS = 0.01


def _head(status: int = 200, kind: str = "text/event-stream", more: str = "") -> bytes:
    return (
        f"HTTP/1.1 {status} X\r\ncontent-type: {kind}\r\nconnection: close\r\n{more}\r\n".encode()
    )


def _events(request: Request, reply: Reply) -> list[bytes]:
    return list(wires.BY_NAME[request.wire].stream(request, reply))


def good_stream(request: Request) -> bytes:
    return b"".join(_events(request, Reply(TEXT, thinking="Hmm.")))


def _first_half(request: Request) -> bytes:
    events = _events(request, Reply(TEXT))
    return b"".join(events[: events.index(HALFWAY)])


def _delta(request: Request, reply: Reply) -> bytes:
    """The first event that carries the words."""
    return next(event for event in _events(request, reply) if _WORDS.encode() in event)


class Line:
    """One connection. Until `loose` is set, a fault keeps it busy but far from any limit."""

    def __init__(self, request: Request, connection: socket.socket, loose: threading.Event) -> None:
        self.request, self.connection, self._loose = request, connection, loose
        self.send = connection.sendall

    def _pause(self) -> None:
        # A client sends nothing while it awaits a reply, so readable means closed.
        poll = select.poll()
        poll.register(self.connection, select.POLLIN)
        if poll.poll(_TRICKLE_SECONDS * 1000):
            raise ConnectionAbortedError

    def trickle(self, pieces: Iterable[bytes]) -> None:
        for piece in pieces:
            self.send(piece)
            self._pause()

    def hold(self, piece: bytes = b"") -> None:
        while not self._loose.is_set():
            self.trickle([piece])

    def flood(self, opening: bytes, piece: bytes, pack: Callable[[bytes], bytes] = bytes) -> None:
        """Send the opening, and then the piece until the client hangs up."""
        self.send(opening)
        while not self._loose.is_set():
            self.trickle([pack(piece)])
        block = piece * (_BLOCK // len(piece))
        while True:
            self.send(pack(block))


def _bytewise(content: Iterable[int]) -> Iterator[bytes]:
    return (bytes([byte]) for byte in content)


def _hang(line: Line) -> None:
    line.trickle(itertools.repeat(b""))


def _hang_midway(line: Line) -> None:
    line.send(_head() + _first_half(line.request))
    _hang(line)


def _drip_for_ever(line: Line) -> None:
    line.send(_head())
    line.trickle(_bytewise(itertools.cycle(b": still here\n\n")))


def _drip(line: Line) -> None:
    """Each byte is a chunk of its own, so every character and line ending is split."""
    line.send(_head(more="transfer-encoding: chunked\r\n"))
    line.hold(b"1\r\n\n\r\n")
    for byte in _bytewise(good_stream(line.request).replace(b"\n", b"\r\n")):
        line.send(b"1\r\n%s\r\n" % byte)
    line.send(b"0\r\n\r\n")


def _reset(line: Line) -> None:
    line.send(_head() + _first_half(line.request))
    line.hold()
    line.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    socket.close(line.connection.detach())  # the server would first send an orderly end


def _endless(piece: Callable[[Request], bytes], opening: bytes = b"") -> Callable[[Line], None]:
    return lambda line: line.flood(
        _head() + _first_half(line.request) + opening, piece(line.request)
    )


def _text(request: Request) -> bytes:
    return _delta(request, Reply(_WORDS * 2))


def _reasoning(request: Request) -> bytes:
    return _delta(request, Reply(thinking=_WORDS))


def _compressed(line: Line) -> None:
    packer = zlib.compressobj(1, wbits=31)
    line.flood(
        _head(more="content-encoding: gzip\r\n"),
        _text(line.request),
        lambda block: packer.compress(block) + packer.flush(zlib.Z_SYNC_FLUSH),
    )


def _dense(line: Line) -> None:
    """Within the limit on bytes, but each three of them would take hundreds to hold."""
    line.send(_head())
    line.hold(b"\n")
    line.send(b'data: {"a":[' + b"{}," * 5_000_000 + b"{}]}\n\n")


@dataclass(frozen=True)
class Fault:
    act: Callable[[Line], None]
    status: str  # what its member ends as
    words: str = ""  # part of its member's error

    def reply(self, loose: threading.Event) -> Reply:
        return Reply(seize=lambda request, connection: self.act(Line(request, connection, loose)))


def _too_large(act: Callable[[Line], None]) -> Fault:
    return Fault(act, "MALFORMED", "larger than")


def _too_many_headers(opening: bytes, piece: bytes) -> Fault:
    return Fault(lambda line: line.flood(opening, piece), "MALFORMED", "of headers")


FAULTS = {
    "hang": Fault(_hang, "TIMEOUT"),
    "hang midway": Fault(_hang_midway, "TIMEOUT"),
    "drip for ever": Fault(_drip_for_ever, "TIMEOUT"),
    "drip": Fault(_drip, "OK"),
    "reset": Fault(_reset, "ERROR", "reset"),
    "text": _too_large(_endless(_text)),
    "reasoning": _too_large(_endless(_reasoning)),
    "comments": _too_large(_endless(lambda _: f": {_WORDS}\n\n".encode())),
    "one line": _too_large(_endless(lambda _: _WORDS.encode(), b'data: {"a":"')),
    "compressed": _too_large(_compressed),
    "dense": Fault(_dense, "MALFORMED", "holds JSON"),
    "headers": _too_many_headers(b"HTTP/1.1 200 X\r\n", b"x: y\r\n"),
    "interim replies": _too_many_headers(b"", b"HTTP/1.1 102 X\r\n\r\n"),
    "error body": Fault(lambda line: line.flood(_head(400, "text/plain"), b"Wrong. "), "ERROR"),
}

_SPLINTERS = (b"\0", b"\xff", b"\xf0\x9f", b"\\ud800", b'"', b"\\", b"\n\n", b"\r", b"[" * 200)
_VALUES = (b"null", b"-1", b"1e308", b"99999999999999999999", b"[]", b"{}", b'""', b"true")


def garble(stream: bytes, random: Random) -> bytes:
    """A stream with one to three of its parts changed, lost, doubled or moved."""
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(stream) + 1)
        events = stream.split(b"\n\n")
        match random.choice(["byte", "splinter", "gap", "cut", "value", "value", "events"]):
            case "byte":
                stream = stream[:at] + random.randbytes(1) + stream[at + 1 :]
            case "splinter":
                stream = stream[:at] + random.choice(_SPLINTERS) + stream[at:]
            case "gap":
                stream = stream[:at] + stream[at + random.randint(1, 80) :]
            case "cut":
                stream = stream[:at]
            case "value":  # the JSON stays sound: the old value moves to a key that nobody reads
                other = b'": %s, "was": ' % random.choice(_VALUES)
                stream = stream[:at] + stream[at:].replace(b'": ', other, 1)
            case "events":
                stream = b"\n\n".join(random.choices(events, k=len(events))) + b"\n\n"
    return stream
