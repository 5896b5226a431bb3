"""The first process of an enclosure. It prepares the namespaces, which last as long as its stdin.

Its arguments are the folders that must stay visible.
"""

import os
import pwd
import signal
import subprocess
import sys
from pathlib import Path

# Where agent CLIs keep sockets and settings whatever HOME and TMPDIR say.
HIDDEN = (
    pwd.getpwuid(os.getuid()).pw_dir,
    "/tmp",
    "/run",
    "/etc/claude-code",
    "/etc/codex",
    "/etc/gemini-cli",
    "/etc/grok",
    "/etc/opencode",
)


def mount(*args: str, pass_fds: tuple[int, ...] = ()) -> None:
    command = ["mount", "--no-mtab", "--no-canonicalize", *args]
    subprocess.run(command, check=True, pass_fds=pass_fds)


def main() -> None:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    kept = {folder: os.open(folder, os.O_RDONLY) for folder in sorted(sys.argv[1:])}
    for folder in filter(os.path.isdir, HIDDEN):
        mount("--types", "tmpfs", "tmpfs", folder)
    for folder, handle in kept.items():
        if not Path(folder).exists():
            Path(folder).mkdir(parents=True)
            mount("--bind", f"/proc/self/fd/{handle}", folder, pass_fds=(handle,))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that the kernel reaps orphans
    print("ready", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
