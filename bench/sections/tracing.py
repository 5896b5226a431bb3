"""What tracing adds to a command, from its start to its exit, by the state of the collector."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator

from bench.lab import Lab, time_ms
from bench.provider import Model
from bench.rows import Figures, Row, rise
from bench.server import new_sandbox
from support import Sandbox
from support.collector import Collector
from support.exchange import Json

MODEL = Model(seconds=1, words=100, chunks=10)
MEMBERS = 10
OFF, LIVE, REFUSING = "tracing off", "is live", "refuses connections"
# Each collector's status, and the seconds before it gives that.
STATES = {
    LIVE: (200, 0),
    "answers 503": (503, 0),
    "takes 2 s to answer": (200, 2),
    "never answers": (200, None),
}


def _run(sandbox: Sandbox, question: Json, endpoint: str) -> None:
    result = sandbox.call("panel", question, env={"OTEL_EXPORTER_OTLP_ENDPOINT": endpoint})
    assert not result["partial"], result


def measure(lab: Lab) -> Iterator[Row]:
    times: Figures = defaultdict(list)
    with new_sandbox() as sandbox, contextlib.ExitStack() as stack:
        question = lab.question(sandbox, MODEL, MEMBERS)
        collectors = {name: stack.enter_context(contextlib.closing(Collector())) for name in STATES}
        for name, (status, delay) in STATES.items():
            collectors[name].statuses, collectors[name].delay = [status], delay
        endpoints = {OFF: "", REFUSING: sandbox.closed.url}
        endpoints |= {name: collector.url for name, collector in collectors.items()}
        sandbox.call("get_run")  # makes the store
        for _ in range(lab.rounds):
            for name, endpoint in endpoints.items():
                times[name].append(time_ms(_run, sandbox, question, endpoint))
        spans = sum(export.body.count(b"consult.run.id") for export in collectors[LIVE].exports)
    for name in list(endpoints)[1:]:
        figures = {"off": times[OFF], "on": times[name]}
        yield rise(f"A traced command / untraced, if the collector {name}", figures, "ms", 1.05)
    yield Row(
        "Share of spans that the live collector got",
        [spans / (lab.rounds * (MEMBERS + 1))],
        at_least=1,
    )
