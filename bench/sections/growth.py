"""Whether ten times the work takes more than ten times the CPU or the memory."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from bench.lab import BRIEF, Lab, check_answers
from bench.provider import Model, take_calls
from bench.rows import Figures, Row, rise
from bench.server import Server, cpu_seconds, new_sandbox, peak_mib

MODEL = Model(seconds=0.2, words=600, chunks=20)  # slow enough for the calls to overlap
SLACK = 1.2  # for noise
_LINE = "    total += price_of(item) * count;  /* before tax */\n"


@dataclass(frozen=True)
class Work:
    members: int = 3
    runs: int = 1
    attached_bytes: int = 0


def _cost(lab: Lab, work: Work) -> tuple[float, float]:
    """Milliseconds of CPU, and the MiB by which the peak passes that of one very small run."""
    with new_sandbox() as sandbox:
        warm_up, question = (
            lab.question(sandbox, BRIEF, 1),
            lab.question(sandbox, MODEL, work.members),
        )
        if work.attached_bytes:
            (sandbox.cwd / "prices.c").write_text(_LINE * (work.attached_bytes // len(_LINE)))
            question["attachments"] = ["prices.c"]
        server = Server(sandbox)
        server.call("panel", warm_up)
        take_calls(lab.origin)
        cpu, mib = cpu_seconds(server.process), peak_mib(server.process)
        results = server.call_at_once("panel", question, work.runs)
        cpu, mib = cpu_seconds(server.process) - cpu, peak_mib(server.process) - mib
        assert min(take_calls(lab.origin)) > work.attached_bytes
        for result in results:
            check_answers(sandbox, result, MODEL, work.members)
        return cpu * 1000, mib


def _compare(lab: Lab, name: str, usual: Work, tenfold: Work) -> Iterator[Row]:
    cpu: Figures = defaultdict(list)
    memory: Figures = defaultdict(list)
    for _ in range(lab.rounds):
        for label, work in {"usual": usual, "tenfold": tenfold}.items():
            ms, mib = _cost(lab, work)
            cpu[label].append(ms)
            memory[label].append(mib)
    # The warm-up has paid for one call's memory, so 60 members add 59 where 6 add 5.
    few, many = (work.members * work.runs - 1 for work in (usual, tenfold))
    in_step = max(10, many / few)
    yield rise(f"{name}: CPU time", cpu, "ms", 10 * SLACK)
    yield rise(f"{name}: added memory", memory, "MiB", round(in_step * SLACK, 1))


def measure(lab: Lab) -> Iterator[Row]:
    attached = Work(attached_bytes=200_000), Work(attached_bytes=2_000_000)
    yield from _compare(lab, "An attachment of 2 MB / of 200 KB", *attached)
    yield from _compare(lab, "A panel of 60 / of 6", Work(members=6), Work(members=60))
    yield from _compare(lab, "30 runs at once / 3", Work(runs=3), Work(runs=30))
