"""What a run adds to its models' time. Each round has a new server and an empty home folder."""

import contextlib
import socket
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import urlsplit

from bench.lab import Lab, check_answers, time_ms
from bench.peers import LiteLLM
from bench.provider import Model, take_calls, writes_for
from bench.rows import Figures, Row
from bench.server import Server, new_sandbox
from support.exchange import Json

MODEL = Model(seconds=0.5, words=600, chunks=20)
TARGETS = {10: 1.05, 64: 1.15}
FIRST, LATER = "a server's first run", "a later run"


def _over_waits(name: str, times: list[float], waits: int, at_most: float | None = None) -> Row:
    """The divisor is what the models should take, so a late provider can only count against us."""
    return Row(name, [ms / (waits * MODEL.seconds * 1000) for ms in times], at_most=at_most)


def _ask_with_bare_sockets(lab: Lab, count: int) -> None:
    """The least that any client could take, which shows the provider's own delay."""
    url, size = urlsplit(lab.origin), sum(map(len, writes_for(MODEL)))
    with contextlib.ExitStack() as stack:
        replies = []
        for _ in range(count):
            connection = stack.enter_context(
                socket.create_connection((url.hostname, url.port or 0))
            )
            connection.sendall(f"POST {MODEL.path} HTTP/1.1\r\n\r\n".encode())
            replies.append(stack.enter_context(connection.makefile("rb")))
        assert all(len(reply.read(size)) == size for reply in replies)


def _time_runs(lab: Lab, tool: str, members: int, calls: int, times: Figures) -> None:
    with new_sandbox() as sandbox:
        question = lab.question(sandbox, MODEL, members)
        server = Server(sandbox)
        results: list[Json] = []
        for which in (FIRST, LATER):
            take_calls(lab.origin)
            times[which].append(time_ms(lambda: results.append(server.call(tool, question))))
            times["calls"].append(len(take_calls(lab.origin)))
            check_answers(sandbox, results[-1], MODEL, calls)


def measure_panels(lab: Lab) -> Iterator[Row]:
    with new_sandbox() as theirs:
        litellm = LiteLLM(theirs, lab.origin) if lab.has_peers else None
        for size, target in TARGETS.items():
            times: Figures = defaultdict(list)
            if litellm:
                litellm.ask(MODEL, size)
            for _ in range(lab.rounds):
                times["bare"].append(time_ms(_ask_with_bare_sockets, lab, size))
                _time_runs(lab, "panel", size, size, times)
                if litellm:
                    times["LiteLLM"].append(time_ms(litellm.ask, MODEL, size))
            for which in (FIRST, LATER):
                yield _over_waits(f"A panel of {size} / 500 ms, {which}", times[which], 1, target)
            yield _over_waits(f"{size} calls by a warm LiteLLM / 500 ms", times["LiteLLM"], 1)
            yield _over_waits(f"{size} calls on bare sockets / 500 ms", times["bare"], 1)


def measure_consult(lab: Lab) -> Iterator[Row]:
    times: Figures = defaultdict(list)
    for _ in range(lab.rounds):
        _time_runs(lab, "consult", 10, 11, times)
    yield Row("Provider calls in a `consult` of 10", times["calls"], at_most=11)
    for which in (FIRST, LATER):
        yield _over_waits(f"That `consult` / its two waits, {which}", times[which], 2, 1.05)
