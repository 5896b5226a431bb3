"""Prints each measure beside its target, and exits with 1 if a median misses one."""

import argparse
import os
import platform
import statistics
import sys
import time
from dataclasses import dataclass

from bench.hooks import hook_times
from bench.server import Server, new_sandbox
from support import WIRES, MockProvider, answer

PANEL_SIZE = 10
MODEL_SECONDS = 0.5
ANSWER = "A paragraph of advice, about as long as a model would make it. " * 50
RATIO_TARGET = 1.05
MEMORY_TARGET_MIB = 12
HOOK_TARGET_MS = 15


@dataclass
class Measure:
    name: str
    samples: list[float]
    target: float | None = None

    @property
    def missed(self) -> bool:
        return self.target is not None and statistics.median(self.samples) > self.target

    def __str__(self) -> str:
        low, median, high = min(self.samples), statistics.median(self.samples), max(self.samples)
        verdict = f"{self.target:g} {'MISSED' if self.missed else 'met'}" if self.target else ""
        return f"{self.name:<42}{median:8.3f}{low:8.3f}{high:8.3f}  {verdict}".rstrip()


def panel_ratio(server: Server, mock: MockProvider, models: list[str]) -> float:
    """One panel's time as its client sees it, over the time of that panel's slowest model."""
    mock.requests.clear()
    arguments = {"prompt": "Polars or DuckDB for 10 GB of Parquet?", "models": models}
    began = time.monotonic()
    result = server.request("tools/call", {"name": "panel", "arguments": arguments})
    elapsed = time.monotonic() - began
    statuses = [entry["status"] for entry in result["structuredContent"]["manifest"]]
    assert statuses == ["OK"] * len(mock.requests) == ["OK"] * PANEL_SIZE, result
    return elapsed / max(each.ended - each.began for each in mock.requests if each.ended)


def measure(rounds: int) -> list[Measure]:
    """Each round has a new server and an empty home folder."""
    first = Measure("panel / slowest model, a server's first", [], RATIO_TARGET)
    later = Measure("panel / slowest model, its second", [], RATIO_TARGET)
    idle = Measure("resident MiB after tools/list", [], MEMORY_TARGET_MIB)
    used = Measure("resident MiB after both panels", [])
    for _ in range(rounds):
        with new_sandbox() as sandbox:
            models = [f"model{number}" for number in range(PANEL_SIZE)]
            for number, model in enumerate(models):
                sandbox.add_models(model, wire=WIRES[number % len(WIRES)])
            sandbox.mock.default = answer(ANSWER, delay=MODEL_SECONDS)
            server = Server(sandbox)
            idle.samples.append(server.resident_mib())
            first.samples.append(panel_ratio(server, sandbox.mock, models))
            later.samples.append(panel_ratio(server, sandbox.mock, models))
            used.samples.append(server.resident_mib())
    return [first, later, idle, used]


def measure_hooks(rounds: int) -> list[Measure]:
    bare, idle, other = hook_times(rounds * 10)
    return [
        Measure("ms for a shell to start /bin/true", bare),
        Measure("ms for a hook with no mail", idle, HOOK_TARGET_MS),
        Measure("the same, with another's mail waiting", other, HOOK_TARGET_MS),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=15, help="servers to measure (default 15)")
    rounds = parser.parse_args().rounds
    if rounds < 1:
        parser.error("--rounds must be at least 1")
    print(f"{PANEL_SIZE} mock models of {MODEL_SECONDS} s each, over MCP stdio, {rounds} rounds")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, ", end="")
    print(f"load {os.getloadavg()[0]:.1f}\n")
    measures = measure(rounds) + measure_hooks(rounds)
    print(f"{'':<42}{'median':>8}{'least':>8}{'most':>8}  target", *measures, sep="\n")
    return int(any(each.missed for each in measures))


if __name__ == "__main__":
    sys.exit(main())
