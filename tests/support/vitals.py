"""What a running process holds, as Linux reports it."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

import pytest

from .sandbox import Sandbox

MIB = 1 << 20

needs_proc = pytest.mark.skipif(
    not Path("/proc/self/status").exists(), reason="Memory is measured through Linux's /proc."
)


def release_freed_memory(sandbox: Sandbox) -> None:
    """AddressSanitizer would otherwise hold back 256 MiB of what has been freed."""
    sandbox.env["ASAN_OPTIONS"] += ":quarantine_size_mb=1"


@dataclass(frozen=True)
class Vitals:
    resident: int  # bytes
    peak: int
    descriptors: int
    threads: int
    children: int  # those not yet waited for too


def _count_children(pid: int) -> int:
    count = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):  # it has just gone
            count += int(stat.read_bytes().rpartition(b")")[2].split()[1]) == pid
    return count


def vitals(pid: int) -> Vitals:
    folder = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    resident, peak = (int(status[name].split()[0]) * 1024 for name in ("VmRSS", "VmHWM"))
    descriptors = len(list((folder / "fd").iterdir()))
    return Vitals(resident, peak, descriptors, int(status["Threads"]), _count_children(pid))
