"""The CPU and memory that it takes to receive answers, beside LiteLLM's."""

from collections import defaultdict
from collections.abc import Iterator

from bench.lab import BRIEF, Lab, check_answers
from bench.peers import LiteLLM
from bench.provider import Model
from bench.rows import Figures, Row, lead
from bench.server import Server, cpu_seconds, new_sandbox, peak_mib

RUNS = 2


def _consult(lab: Lab, model: Model, members: int) -> tuple[float, float]:
    with new_sandbox() as sandbox:
        warm_up, question = lab.question(sandbox, BRIEF, 1), lab.question(sandbox, model, members)
        server = Server(sandbox)
        server.call("panel", warm_up)
        before = cpu_seconds(server.process)
        results = server.call_at_once("panel", question, RUNS)
        figures = cpu_seconds(server.process) - before, peak_mib(server.process)
        for result in results:
            check_answers(sandbox, result, model, members)
        return figures


def _litellm(lab: Lab, model: Model, members: int) -> tuple[float, float]:
    with new_sandbox() as sandbox:
        client = LiteLLM(sandbox, lab.origin)
        client.ask(BRIEF if model.chunks else model, 1)
        before = cpu_seconds(client.process)
        client.ask(model, RUNS * members)
        return cpu_seconds(client.process) - before, peak_mib(client.process)


def _compare(lab: Lab, model: Model, members: int) -> tuple[Figures, Figures]:
    """Microseconds of CPU for each chunk, or for each answer that has none, and peak MiB."""
    sides = [("consult", _consult)] * lab.rounds
    if lab.has_peers:
        # A round of LiteLLM's can take minutes, so it has one amid every five of consult's.
        for first in reversed(range(0, lab.rounds, 5)):
            sides.insert(first + 2, ("LiteLLM", _litellm))
    cpu: Figures = defaultdict(list)
    memory: Figures = defaultdict(list)
    for name, side in sides:
        seconds, mib = side(lab, model, members)
        cpu[name].append(seconds * 1e6 / (RUNS * members * max(model.chunks, 1)))
        memory[name].append(mib)
    return cpu, memory


def measure(lab: Lab) -> Iterator[Row]:
    words, members = lab.size(100, 2000), lab.size(2, 50)
    cpu, memory = _compare(lab, Model(0, words, words), members)
    yield lead("CPU per streamed chunk: LiteLLM / consult", cpu, "µs", at_least=50)
    yield lead("Peak memory in that test: LiteLLM / consult", memory, "MiB", at_least=30)
    cpu, memory = _compare(lab, Model(0, words, 0), members)
    yield lead("CPU per answer that is not streamed: LiteLLM / consult", cpu, "µs")
    yield lead("Peak memory without streaming: LiteLLM / consult", memory, "MiB")
    # Few and slow enough for LiteLLM to keep up; if it fell behind, its reads would coalesce.
    chunks = lab.size(5, 150)
    cpu, _ = _compare(lab, Model(chunks / 50, chunks, chunks), members=5)
    yield lead("CPU per chunk that arrives alone: LiteLLM / consult", cpu, "µs")
