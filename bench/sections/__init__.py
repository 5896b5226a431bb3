"""The benchmark's sections, by the names that scripts/bench takes."""

from collections.abc import Callable, Iterator

from bench.lab import Lab
from bench.rows import Row
from bench.sections import growth, history, hooks, panels, startup, streams, tracing

SECTIONS: dict[str, Callable[[Lab], Iterator[Row]]] = {
    "startup": startup.measure,
    "panel": panels.measure_panels,
    "consult": panels.measure_consult,
    "streams": streams.measure,
    "store": history.measure_store,
    "web": history.measure_web,
    "hooks": hooks.measure,
    "tracing": tracing.measure,
    "growth": growth.measure,
}
WITH_PEERS = {"startup", "panel", "streams"}
LINUX_ONLY = {"streams", "growth"}  # they read another process's CPU time and peak memory
