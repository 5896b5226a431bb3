"""Which path `install` registers, in the layouts that package managers make.

tests/packaging/ does the same with the real pip, uv, npm and pnpm.
"""

import shutil
from pathlib import Path

import pytest

from support import Sandbox
from support.bundles import VERSION, doctor_states, registered, version_served
from support.hosts import HOOK_FILES, host_file, rows

IN_PYTHON = "lib/python3.12/site-packages/consult/_native/bin/consult"


def place(program: Path, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(program, path))


def link(path: Path, target: Path | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def pour(program: Path, prefix: Path, version: str) -> None:
    """Install or upgrade, as Homebrew does."""
    shutil.rmtree(prefix / "Cellar", ignore_errors=True)
    keg = prefix / "Cellar/consult" / version
    place(program, keg / "bin/consult")
    link(keg / "bin/consult-mcp", "consult")
    link(prefix / "opt/consult", keg)
    for name in ("consult", "consult-mcp"):
        link(prefix / "bin" / name, keg / "bin" / name)


@pytest.mark.parametrize(
    ("started", "expected"),
    [
        ("bin/consult", "bin/consult"),
        ("bin/consult-mcp", "bin/consult"),
        ("Cellar/consult/1.0/bin/consult", "opt/consult/bin/consult"),
    ],
)
def test_no_version_in_the_cellar_is_registered(
    sandbox: Sandbox, binary: Path, started: str, expected: str
) -> None:
    prefix = sandbox.home / "brew"
    pour(binary, prefix, "1.0")
    sandbox.binary = prefix / started
    rows(sandbox, "install", "cursor", "claude", "--sessions=repo", "--messages=on")

    pour(binary, prefix, "2.0")

    assert registered(sandbox)["command"] == str(prefix / expected)
    assert f"exec '{prefix / expected}'" in (sandbox.home / HOOK_FILES["claude"]).read_text()
    assert version_served(sandbox) == VERSION


@pytest.mark.parametrize(
    ("program", "is_its_script"),
    [
        (f".local/{IN_PYTHON}", True),
        (f".local/share/pipx/venvs/consult/{IN_PYTHON}", False),
        (f"another/{IN_PYTHON}", False),
        (".local/opt/bin/consult", False),
    ],
)
def test_a_launcher_counts_only_for_the_program_that_it_starts(
    sandbox: Sandbox, binary: Path, program: str, is_its_script: bool
) -> None:
    script = place(Path("/bin/sh"), sandbox.home / ".local/bin/consult")
    sandbox.env["CONSULT_LAUNCHER"] = str(script)
    sandbox.binary = place(binary, sandbox.home / program)

    rows(sandbox, "install", "cursor")

    assert registered(sandbox)["command"] == str(script if is_its_script else sandbox.binary)


@pytest.mark.parametrize(
    "program",
    [
        ".npm/_npx/1f/node_modules/name/native/System-cpu/bin/consult",
        f".cache/uv/archive-v0/1f/{IN_PYTHON}",
        f".cache/pipx/1f/{IN_PYTHON}",
    ],
)
def test_a_program_in_a_cache_is_copied(sandbox: Sandbox, binary: Path, program: str) -> None:
    sandbox.binary, copy = place(binary, sandbox.home / program), sandbox.state / "program"
    rows(sandbox, "install", "cursor", "--dry-run")
    assert not copy.exists()

    done = sandbox.run("install", "cursor", "claude", "--sessions=repo", "--messages=on")

    assert "a copy is kept as ~/.consult/program/bin/consult" in " ".join(done.stderr.split())
    assert f"exec '{copy}/bin/consult'" in (sandbox.home / HOOK_FILES["claude"]).read_text()
    assert doctor_states(sandbox, "hosts")["cursor"] == "ok"
    sandbox.binary.unlink()
    sandbox.binary = binary
    rows(sandbox, "uninstall", "claude")
    assert version_served(sandbox) == VERSION
    rows(sandbox, "uninstall")
    assert not copy.exists()


def test_the_copy_stays_for_a_host_that_was_set_up_by_hand(sandbox: Sandbox, binary: Path) -> None:
    sandbox.binary = place(binary, sandbox.home / ".npm/_npx/1f/node_modules/name/bin/consult")
    pasted = Path(sandbox.call("install")["snippet"]["mcpServers"]["consult"]["command"])
    rows(sandbox, "install", "cursor")

    rows(sandbox, "uninstall", "cursor")

    assert pasted.exists()


def test_latest_is_refused_when_consult_did_not_come_from_npm(sandbox: Sandbox) -> None:
    done = sandbox.run("install", "cursor", "--latest", "--tasks=on")

    assert done.returncode == 2
    assert "was not installed from npm" in done.stderr
    assert not host_file(sandbox, "cursor").exists()
    assert not (sandbox.state / "config.json").exists()
