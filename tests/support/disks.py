"""Ways to deny a sandbox's consult the room, or the right, to write in its state folder."""

import errno
import resource
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from .enclosure import why_no_enclosure
from .sandbox import Process, Sandbox


def run_through(sandbox: Sandbox, *command: str) -> None:
    """From now on, start consult by way of a system program that ends in exec."""
    program = shutil.which(command[0])
    assert program, f"This test needs {command[0]}."
    wrapper = sandbox.bin / f"consult-by-{command[0]}"
    words = shlex.join([program, *command[1:], str(sandbox.binary)])
    wrapper.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
    wrapper.chmod(0o700)
    sandbox.binary = wrapper


class SmallDisk:
    """A real tmpfs over the state folder, in a mount namespace that only consult joins."""

    def __init__(self, sandbox: Sandbox) -> None:
        if reason := why_no_enclosure():
            pytest.skip(f"A small disk needs a mount namespace: {reason}")
        self._point = str(sandbox.state)
        holder = sandbox.launch(["/usr/bin/unshare", "--mount", "/bin/sh", "-c", "echo; read _"])
        assert holder.stdout
        assert holder.stdout.readline()
        self._enter = ["nsenter", f"--target={holder.pid}", "--mount", "--wd=."]
        self._mount("-t", "tmpfs", "-o", "size=8m,mode=700", "tmpfs")
        self.folder = Path(f"/proc/{holder.pid}/root{self._point}")
        shutil.copytree(sandbox.state, self.folder, dirs_exist_ok=True)
        run_through(sandbox, *self._enter)

    def _mount(self, *options: str) -> None:
        subprocess.run([*self._enter, "mount", *options, self._point], check=True)

    def remount(self, mode: str) -> None:
        self._mount("-o", f"remount,{mode}")

    def fill(self, process: Process | None = None, leaving: int = 0) -> None:
        with (self.folder / "filler").open("wb", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(1 << 20))
            except OSError as fault:
                if fault.errno != errno.ENOSPC:
                    raise
            filler.truncate(filler.tell() - leaving)

    def free(self) -> None:
        (self.folder / "filler").unlink()


class SizeLimit:
    """RLIMIT_FSIZE, as `ulimit -f` sets it."""

    def __init__(self, sandbox: Sandbox) -> None:
        if sys.platform != "linux":
            pytest.skip("Only Linux can limit the file size of another process.")
        self.folder = sandbox.state
        self._sandbox, self._binary = sandbox, sandbox.binary

    def fill(self, process: Process | None = None, leaving: int = 0) -> None:
        """Limit a process that is running, or else those to come."""
        if process:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (leaving, leaving))
        else:
            run_through(self._sandbox, "prlimit", f"--fsize={leaving}")

    def free(self) -> None:
        self._sandbox.binary = self._binary


Disk = SmallDisk | SizeLimit
