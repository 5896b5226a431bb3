"""Linux namespaces for programs that are not ours: only loopback, and no process left behind."""

import contextlib
import ctypes
import functools
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from .sandbox import PATIENCE

_SYSTEM = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
_UNSHARE = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


@functools.cache
def why_no_enclosure() -> str | None:
    """Why this machine cannot make an enclosure, or None if it can."""
    if sys.platform != "linux":
        return "this is not Linux."
    if os.geteuid() != 0:
        return "making them needs root."
    done = subprocess.run([*_UNSHARE, "true"], env=_SYSTEM, capture_output=True, text=True)
    return done.stderr.strip() if done.returncode else None


def _join(handle: int) -> None:
    if ctypes.CDLL(None, use_errno=True).setns(handle, 0) != 0:
        raise OSError(ctypes.get_errno(), "Cannot join the namespace")


@contextlib.contextmanager
def visiting(namespace: Path) -> Iterator[None]:
    """Move the calling thread, and no other, into a namespace for a while."""
    with Path("/proc/thread-self/ns", namespace.name).open() as own, namespace.open() as other:
        _join(other.fileno())
        try:
            yield
        finally:
            _join(own.fileno())


class Enclosure:
    """A network, a process table and a view of the files. /tmp and the real home look empty."""

    def __init__(self, visible: Iterable[Path]) -> None:
        init = Path(__file__).with_name("enclosure_init.py")
        command = [*_UNSHARE, sys.executable, "-IS", str(init), *map(str, visible)]
        self._holder = subprocess.Popen(
            command, env=_SYSTEM, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._holder.stdout
        assert self._holder.stdout.readline(), "The enclosure could not be prepared."
        self._namespaces = Path(f"/proc/{self._holder.pid}/ns")

    def network(self) -> contextlib.AbstractContextManager[None]:
        """Within this, the thread's new sockets, threads and children have only loopback."""
        return visiting(self._namespaces / "net")

    @contextlib.contextmanager
    def entry(self, cwd: Path) -> Iterator[list[str]]:
        """Within this, a command that starts with the given words runs inside the enclosure.

        They end in exec, so the child that is started is the program itself, and takes signals.
        """
        mounts = f"--mount={self._namespaces / 'mnt'}"
        with self.network(), visiting(self._namespaces / "pid_for_children"):
            yield ["/usr/bin/nsenter", mounts, "/usr/bin/env", f"--chdir={cwd}"]

    def commands(self) -> list[str]:
        """The command lines of the processes that are running inside, but for the first."""
        lines = []
        for folder in (self._namespaces.parent / "root/proc").iterdir():
            if folder.name.isdigit() and folder.name != "1":
                with contextlib.suppress(OSError):
                    lines.append((folder / "cmdline").read_text().replace("\0", " ").strip())
        return list(filter(None, lines))

    def close(self) -> None:
        """End every process inside. The caller must have waited for its own children."""
        self._holder.communicate(timeout=PATIENCE)
