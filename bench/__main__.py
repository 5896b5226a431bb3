"""Prints each measure beside its target, and exits with 1 if a median misses one."""

import argparse
import contextlib
import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench import peers
from bench.rows import TABLE_HEAD, Row
from bench.sections import LINUX_ONLY, SECTIONS, WITH_PEERS
from support import ROOT
from support.enclosure import Enclosure, why_no_enclosure
from support.sandbox import find_binary

VECTORS = "vectors"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", help=f"by default {', '.join(SECTIONS)}; or also {VECTORS}")
    add("--rounds", type=int, default=5, help="scales the number of samples (default 5)")
    add("--json", type=argparse.FileType("w"), metavar="FILE", help="keep the table's samples")
    add("--no-peers", action="store_true", help="measure consult alone")
    add("--small", action="store_true", help="use tiny sizes, to check the benchmark itself")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1.")
    if unknown := set(options.sections) - {*SECTIONS, VECTORS}:
        parser.error(f"There is no section {min(unknown)}. Try {', '.join(SECTIONS)} or {VECTORS}.")
    return options


@contextlib.contextmanager
def enclosed(python: str, *args: str, **popen: Any) -> Iterator["subprocess.Popen[str]"]:
    """Run a module with a cleared environment and, where that can be had, only loopback.

    All that it starts is inside already, so no measure includes the time to enter.
    """
    with contextlib.ExitStack() as stack:
        # Made out here to be on the disk: the enclosure's own /tmp is memory, where a sync is free.
        scratch, binary = stack.enter_context(tempfile.TemporaryDirectory()), find_binary()
        env = {"PATH": "/usr/bin:/bin", "HOME": scratch, "TMPDIR": scratch, "LANG": "C.UTF-8"}
        env |= {"PYTHONPATH": "tests", "CONSULT_BIN": str(binary)}
        entry: contextlib.AbstractContextManager[list[str]] = contextlib.nullcontext([])
        if not why_no_enclosure():
            visible = [ROOT, binary.parent, *map(Path, (scratch, sys.prefix, sys.base_prefix))]
            entry = stack.enter_context(contextlib.closing(Enclosure(visible))).entry(ROOT)
        with entry as prefix:
            command = [*prefix, python, "-B", "-m", *args]
            process = subprocess.Popen(command, env=env, cwd=ROOT, text=True, **popen)
        with process:
            yield process


def prepare_peers(names: list[str]) -> bool:
    """Whether the peers take part. They are never run with the machine's network in reach."""
    if WITH_PEERS.isdisjoint(names):
        return False
    if reason := why_no_enclosure():
        print(f"The peers are left out, for want of Linux namespaces: {reason}", file=sys.stderr)
        return False
    for name in peers.SERVERS:
        peers.install(name)
    return True


def run_sections(names: list[str], options: argparse.Namespace) -> bool:
    has_peers = not options.no_peers and prepare_peers(names)
    order = {"names": names, "rounds": options.rounds, "is_small": options.small}
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    setting = f"{machine}, load {os.getloadavg()[0]:.1f} at the start, --rounds {options.rounds}"
    print(f"{setting}\n\n{TABLE_HEAD}", flush=True)
    rows = []
    orders = json.dumps(order | {"has_peers": has_peers})
    with enclosed(sys.executable, "bench.sections", orders, stdout=subprocess.PIPE) as process:
        for line in process.stdout or ():
            rows.append(Row(**json.loads(line)))
            print(rows[-1], flush=True)
    if options.json:
        kept = [vars(row) | {"missed": row.missed} for row in rows]
        with options.json:
            json.dump({"setting": setting, "rows": kept}, options.json, indent=1)
    if process.returncode:
        sys.exit("The benchmark stopped early, so the table is not whole.")
    return not any(row.missed for row in rows)


def run_vectors(is_small: bool) -> bool:
    peers.install(VECTORS)
    sizes = ["500", "--queries", "5"] if is_small else []
    with enclosed(peers.program(VECTORS, "python"), "bench.vectors", *sizes) as process:
        return process.wait() == 0


def main() -> int:
    options = parse_options()
    names = [name for name in SECTIONS if name in (options.sections or SECTIONS)]
    if sys.platform != "linux" and (left_out := LINUX_ONLY.intersection(names)):
        print(f"Left out, for want of Linux: {', '.join(sorted(left_out))}.", file=sys.stderr)
        names = [name for name in names if name not in left_out]
    met = [run_sections(names, options)] if names else []
    if VECTORS in options.sections:
        met.append(run_vectors(options.small))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
