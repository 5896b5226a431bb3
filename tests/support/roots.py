"""Clean Debian systems, for the tests of what a user installs.

The first test to ask pays for debootstrap, whose result is kept in .cache/roots. Each test then
has a throw-away copy, with its own mounts and processes and this machine's network.
"""

import contextlib
import fcntl
import os
import platform
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import pytest

from .enclosure import visiting, why_no_enclosure
from .provider import MockProvider
from .sandbox import PATIENCE, ROOT, Process, Sandbox

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

_ENVIRONMENT = {"PATH": PATH, "HOME": "/root", "LANG": "C.UTF-8"}
_UNSHARE = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]
_APT_SETTINGS = [
    f"Acquire::{name}" for name in ("Check-Date", "Check-Valid-Until", "http", "https")
]


def _output(*command: str | Path, env: dict[str, str] = _ENVIRONMENT) -> str:
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}:\n{done.stdout}\n{done.stderr}"
    return done.stdout


def _skip(reason: str) -> NoReturn:
    pytest.skip(f"This test needs a clean Debian root, in namespaces of its own: {reason}")


def _archive() -> tuple[str, str]:
    """This system's Debian release, and the mirror that apt has for it."""
    system = platform.freedesktop_os_release()
    if system["ID"] != "debian":
        _skip("this is not Debian.")
    suite, fields = system.get("VERSION_CODENAME", ""), "$(RELEASE) $(COMPONENT) $(REPO_URI)"
    targets = _output("apt-get", "indextargets", "--no-release-info", "--format", fields)
    for line in targets.splitlines():
        if line.startswith((f"{suite} main http", "stable main http")):
            return suite, line.split()[2]
    _skip("apt's sources name no mirror of this release.")


def _bootstrap(folder: Path, suite: str, mirror: str) -> None:
    files = {
        "etc/apt/apt.conf.d/90host": _output("apt-config", "dump", "--no-empty", *_APT_SETTINGS),
        "etc/apt/apt.conf.d/90quick": 'Acquire::Languages "none";\n',
        "etc/dpkg/dpkg.cfg.d/quick": "force-unsafe-io\n",
        "usr/sbin/policy-rc.d": "#!/bin/sh\nexit 101\n",  # no package may start a service
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "usr/sbin/policy-rc.d").chmod(0o755)
    proxy = _output("apt-config", "dump", "--format", "%v", "Acquire::http::Proxy")
    command = ["debootstrap", "--variant=minbase", suite, str(folder), mirror]
    _output(*_UNSHARE, *command, env=_ENVIRONMENT | {"http_proxy": proxy})
    for package in (folder / "var/cache/apt/archives").glob("*.deb"):
        package.unlink()


def base_root() -> Path:
    """The cached minimal system, which must never be changed. Skips the test if there is none."""
    if reason := why_no_enclosure():
        _skip(reason)
    suite, mirror = _archive()
    base = ROOT / ".cache/roots" / suite
    base.parent.mkdir(parents=True, exist_ok=True)
    with base.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not base.exists():
            draft = base.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            _bootstrap(draft, suite, mirror)
            draft.rename(base)
    return base


class Root:
    """A minimal Debian system. Of this machine's files it sees only the folder `shared`.

    That folder has the same path on both sides, so it serves to pass files in and out.
    """

    def __init__(self, folder: Path) -> None:
        base, layers, self.shared = base_root(), folder / "layers", folder / "shared"
        for each in (layers, self.shared):
            each.mkdir(parents=True)
        init = Path(__file__).with_name("roots_init.sh")
        self._holder = subprocess.Popen(
            [*_UNSHARE, "sh", str(init), str(base), str(layers), str(self.shared)],
            env=_ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout
        assert self._holder.stdout.readline(), "The clean root could not be prepared."
        self._namespaces = Path(f"/proc/{self._holder.pid}/ns")

    @contextlib.contextmanager
    def entry(self, cwd: Path | str = "/", user: int = 0) -> Iterator[list[str]]:
        """Within this, a command that starts with the given words runs inside the root.

        They end in exec, so the child that is started is the program itself, and takes signals.
        """
        enter = [f"--mount={self._namespaces / 'mnt'}", f"--setuid={user}", f"--setgid={user}"]
        with visiting(self._namespaces / "pid_for_children"):
            yield ["/usr/bin/nsenter", *enter, "/usr/bin/env", f"--chdir={cwd}"]

    def run(
        self,
        *command: str | Path,
        cwd: Path | str = "/",
        env: dict[str, str] | None = None,
        user: int = 0,
        stdin: str = "",
        check: bool = True,
    ) -> subprocess.CompletedProcess[str]:
        """Run a command to its end. Its environment is PATH, HOME, LANG and `env`."""
        with self.entry(cwd, user) as entry:
            done = subprocess.run(
                [*entry, *command],
                env=_ENVIRONMENT | (env or {}),
                input=stdin,
                capture_output=True,
                text=True,
            )
        assert not (check and done.returncode), f"{command}:\n{done.stdout}\n{done.stderr}"
        return done

    def apt(self, *args: str | Path) -> None:
        self.run("apt-get", "--yes", *args, env={"DEBIAN_FRONTEND": "noninteractive"})

    def install(self, *packages: str | Path) -> None:
        """Install packages by name, or .deb files that are inside, without what they recommend."""
        self.apt("update")
        self.apt("install", "--no-install-recommends", *packages)

    def copy_in(self, source: Path, destination: Path | str) -> None:
        """Copy a file or a folder of this machine's to the path `destination`."""
        staged = self.shared / "staged"
        _output("cp", "--archive", source.resolve(), staged)
        self.run("mkdir", "--parents", Path(destination).parent)
        self.run("cp", "--archive", "--no-target-directory", staged, destination)
        _output("rm", "--recursive", staged)

    def copy_checkout(self, destination: str) -> None:
        """Copy in the project's files as they now are, without what git ignores."""
        names, archive = self.shared / "checkout.list", self.shared / "checkout.tar"
        listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        names.write_text(_output("git", "-c", f"safe.directory={ROOT}", "-C", ROOT, *listing))
        _output("tar", "-cf", archive, "-C", ROOT, "--ignore-failed-read", "--null", "-T", names)
        self.run("mkdir", "--parents", destination)
        self.run("tar", "-xf", archive, "--no-same-owner", cwd=destination)

    def allow_downloads(self) -> dict[str, str]:
        """Pass in the authorities that were added to this machine, and give what `env` needs.

        They take effect when ca-certificates is installed, which is left to whatever is tested.
        """
        added = Path("/usr/local/share/ca-certificates")
        if added.is_dir():
            self.copy_in(added, added)
        names = ("PIP_INDEX_URL", "PIP_DEFAULT_TIMEOUT", "HF_HUB_", "HF_ENDPOINT", "https_proxy")
        bundle = "/etc/ssl/certs/ca-certificates.crt"
        return {
            **{name: value for name, value in os.environ.items() if name.startswith(names)},
            **dict.fromkeys(("PIP_CERT", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"), bundle),
            "no_proxy": "127.0.0.1,localhost",
        }

    def close(self) -> None:
        """End every process inside, and with them the mounts and all that was changed."""
        self._holder.communicate(timeout=PATIENCE)


class RootSandbox(Sandbox):
    """A sandbox whose processes run in a root, where `binary` and all on PATH are looked up."""

    def __init__(self, root: Root, mock: MockProvider, binary: Path | str = "consult") -> None:
        super().__init__(Path(binary), root.shared / "sandbox", mock)
        self.root = root
        self.env["PATH"] = PATH

    def launch(
        self, command: list[str], env: dict[str, str] | None = None, **popen: Any
    ) -> Process:
        with self.root.entry(popen.pop("cwd", self.cwd)) as entry:
            return super().launch([*entry, *command], env, **popen)
