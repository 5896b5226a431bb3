"""A real Secret Service of the sandbox's own: GNOME Keyring on a private session bus."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from .sandbox import Process, Sandbox, wait_until

# It names no folder of services, so the bus can start nothing: no keyring, and no prompt.
_BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:path={socket}</listen>
  <policy context="default">
    <allow own="*"/> <allow send_destination="*"/> <allow receive_sender="*"/>
  </policy>
</busconfig>"""
_SERVICE = "org.freedesktop.secrets"


class Keychain:
    """At first there is only the bus, to which the sandbox's environment leads."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._folder = Path(tempfile.mkdtemp())  # a socket's path must be short
        self._buses = 0
        self._daemon: Process | None = None
        for program in ("dbus-daemon", "dbus-send", "gnome-keyring-daemon", "secret-tool"):
            sandbox.link(program)
        self.new_bus()

    def new_bus(self) -> None:
        """Move to another address, as some systems do at each login."""
        self._buses += 1
        socket, config = self._folder / f"bus{self._buses}", self._folder / "bus.conf"
        config.write_text(_BUS_CONFIG.format(socket=socket))
        bus = self._sandbox.launch(["dbus-daemon", f"--config-file={config}", "--print-address"])
        assert bus.stdout
        self._env = {"DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().strip()}
        self._sandbox.env |= self._env
        self._env["PATH"] = str(self._sandbox.bin)

    def start(self) -> None:
        """Run the keyring, unlocked."""
        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        env = self._env | {"XDG_RUNTIME_DIR": str(self._folder)}
        self._daemon = self._sandbox.launch(command, env)
        assert self._daemon.stdin
        self._daemon.stdin.write("a made-up password")
        self._daemon.stdin.close()
        wait_until(self._is_served, "the keyring")

    def stop(self) -> None:
        assert self._daemon
        self._daemon.kill()
        self._daemon.wait()
        wait_until(lambda: not self._is_served(), "the keyring to leave the bus")

    def signal(self, number: int) -> None:
        assert self._daemon
        self._daemon.send_signal(number)

    def lock(self) -> None:
        root = "/org/freedesktop/secrets"
        login = f"array:objpath:{root}/collection/login"
        self._send(_SERVICE, root, "org.freedesktop.Secret.Service.Lock", login)

    def tool(self, command: str) -> str:
        """What secret-tool's `lookup` or `clear` prints for consult's items."""
        return self._run("secret-tool", command, "application", "consult").stdout

    def log(self) -> str:
        """What the keyring has said, which includes each attempt to raise a prompt."""
        assert self._daemon
        return self._daemon.log.read_text()

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _is_served(self) -> bool:
        bus = "org.freedesktop.DBus"
        return "true" in self._send(bus, "/", f"{bus}.NameHasOwner", f"string:{_SERVICE}")

    def _send(self, to: str, *words: str) -> str:
        done = self._run("dbus-send", "--session", "--print-reply", f"--dest={to}", *words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def _run(self, *command: str) -> subprocess.CompletedProcess[str]:
        return self._sandbox.launch(list(command), self._env).finish()
