"""Whether ten times the work takes more than ten times the CPU or the memory."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bench.lab import BRIEF, Lab, check_answers
from bench.provider import Model, take_calls
from bench.rows import Figures, Row, rise
from bench.server import Server, cpu_seconds, new_sandbox, peak_mib

MODEL = Model(seconds=0.2, words=600, chunks=20)  # slow enough for the calls to overlap
IN_STEP = 12  # ten, and a fifth for noise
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


def measure(lab: Lab) -> Iterator[Row]:
    usual_cases = {
        "An attachment of 2 MB / of 200 KB": ("attached_bytes", 200_000),
        "A panel of 60 / of 6": ("members", 6),
        "30 runs at once / 3": ("runs", 3),
    }
    for name, (field, usual) in usual_cases.items():
        cpu: Figures = defaultdict(list)
        memory: Figures = defaultdict(list)
        for _ in range(lab.rounds):
            for label, amount in {"usual": usual, "tenfold": usual * 10}.items():
                ms, mib = _cost(lab, replace(Work(), **{field: amount}))
                cpu[label].append(ms)
                memory[label].append(mib)
        yield rise(f"{name}: CPU time", cpu, "ms", IN_STEP)
        yield rise(f"{name}: added memory", memory, "MiB", IN_STEP)
