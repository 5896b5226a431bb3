"""What a host pays for each copy of a server before it has asked anything."""

from collections import defaultdict
from collections.abc import Iterator

from bench import peers
from bench.lab import Lab
from bench.rows import Figures, Row, lead
from bench.server import Server, new_sandbox


def _start(name: str) -> tuple[float, float, float]:
    """Milliseconds, resident MiB and the bytes of the listing, in a new home folder."""
    with new_sandbox() as sandbox:
        sandbox.use("openai")
        server = Server(sandbox) if name == "consult" else peers.start_server(sandbox, name)
        return server.start_ms, server.resident_mib(), len(server.listing.encode())


def measure(lab: Lab) -> Iterator[Row]:
    names = ["consult", *(peers.SERVERS if lab.has_peers else ())]
    times: Figures = defaultdict(list)
    memory: Figures = defaultdict(list)
    sizes: Figures = {}
    for name in names:
        _start(name)  # warms the file cache
    for _ in range(lab.rounds):
        for name in names:
            start_ms, mib, size = _start(name)
            times[name].append(start_ms)
            memory[name].append(mib)
            sizes[name] = [size]
    yield lead("Spawn to `tools/list`: the faster peer / consult", times, "ms", at_least=100)
    yield lead("Resident memory then: the smaller peer / consult", memory, "MiB", at_least=10)
    yield Row("Bytes in the `tools/list` reply", sizes["consult"], sizes, "B", at_most=22_000)
