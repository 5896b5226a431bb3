"""The rig keeps the real CLIs away from the machine that runs the tests."""

import os
import tempfile
from pathlib import Path

from support import wait_until
from support.rig import Rig, open_rig


def test_the_only_network_interface_is_loopback(rig: Rig) -> None:
    _, _, *interfaces = rig.program("cat", "/proc/net/dev").stdout.splitlines()
    assert [row.split()[0] for row in interfaces] == ["lo:"]


def test_what_others_keep_in_tmp_is_out_of_sight(rig: Rig) -> None:
    with tempfile.NamedTemporaryFile(dir="/tmp") as other:
        assert "No such file" in rig.program("ls", other.name, check=False).stderr


def test_a_daemon_ends_with_its_rig(rig: Rig, tmp_path: Path) -> None:
    """The daemon holds a pipe open, so the pipe ends only when it does."""
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with open_rig(rig.binary, tmp_path / "inner") as inner:
        inner.link("setsid")
        inner.program("sh", "-c", "setsid sleep 987 >/dev/null &", pass_fds=[writer])
        os.close(writer)
        wait_until(lambda: inner.enclosure.commands() == ["sleep 987"], "the daemon")

    assert os.read(reader, 1) == b""
    os.close(reader)
