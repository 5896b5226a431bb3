"""The wheel that carries the program and its libraries."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pip
import pytest

from support import Sandbox
from support.bundles import (
    LINKED,
    LOADED,
    NEXT_VERSION,
    VERSION,
    make_next,
    packaged,
    registered,
    system_libraries,
    use_every_library,
    version_served,
)
from support.hosts import rows
from support.roots import Root, RootSandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The bundler is tested on Linux.")

OF_PYTHON = {"libcrypto", "libsqlite3", "libexpat"}  # Debian's python3 brings these

# Python's own modules link to the system's copies of three of the libraries that the wheel carries.
PANEL = """
import asyncio, json, re, sys

def use_pythons_own():
    import pyexpat, sqlite3, ssl
    assert sqlite3.connect(":memory:").execute("select 1").fetchone() == (1,)
    assert ssl.create_default_context().get_ciphers()

if sys.argv[1] == "before":
    use_pythons_own()
import consult
result = asyncio.run(consult.panel("Which?", ["ada", "bo"]))
use_pythons_own()
files = set(re.findall(r"[^/]+\\.so\\S*$", open("/proc/self/maps").read(), re.MULTILINE))
print(json.dumps({"statuses": [entry.status for entry in result.manifest], "files": list(files)}))
"""


@pytest.fixture(scope="session")
def wheel(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return packaged("wheel", tmp_path_factory)


def python(*args: str | Path) -> str:
    return subprocess.run([sys.executable, *args], check=True, capture_output=True).stdout.decode()


def next_release(wheel: Path, folder: Path) -> Path:
    python("-m", "wheel", "unpack", wheel, "--dest", folder)
    (tree,) = folder.iterdir()
    make_next(tree / "consult/_native/bin/consult")
    info = (tree / f"consult-{VERSION}.dist-info").rename(
        tree / f"consult-{NEXT_VERSION}.dist-info"
    )
    metadata = (info / "METADATA").read_text()
    (info / "METADATA").write_text(metadata.replace(f": {VERSION}\n", f": {NEXT_VERSION}\n", 1))
    python("-m", "wheel", "pack", tree, "--dest-dir", folder)
    return next(folder.glob("*.whl"))


def uv_tool(sandbox: Sandbox, verb: str, *args: str | Path) -> str:
    options = ["--offline", "--no-index", "--python", sys.executable]
    done = sandbox.launch(
        [str(shutil.which("uv")), "tool", verb, *options, *map(str, args)]
    ).finish()
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_works_on_a_system_that_lacks_the_libraries(
    wheel: Path, root: Root, root_sandbox: RootSandbox
) -> None:
    root.install("python3")
    assert system_libraries(root) & (LOADED | LINKED) == OF_PYTHON
    shutil.copytree(pip.__path__[0], root.shared / "pip")
    install = ["python3", "-m", "pip", "install", "--no-index", shutil.copy(wheel, root.shared)]
    root.run(*install, cwd=root.shared, env={"PIP_BREAK_SYSTEM_PACKAGES": "1"})

    use_every_library(root_sandbox)
    rows(root_sandbox, "install", "cursor")
    assert registered(root_sandbox)["command"] == "/usr/local/bin/consult"

    for when in ("before", "after"):
        seen = root_sandbox.launch(["python3", "-c", PANEL, when]).result()
        assert seen["statuses"] == ["OK", "OK"]
        names = {file.partition(".")[0] for file in seen["files"]}
        assert names >= OF_PYTHON | {f"consult-{name}" for name in OF_PYTHON | {"libcurl"}}


def test_every_library_has_its_licence(wheel: Path) -> None:
    native = zipfile.Path(wheel, "consult/_native/")
    listed = dict(
        re.findall(r"(\S+)\n  Licence: (\S+)", (native / "share/licenses/README").read_text())
    )

    carried = {f"lib/consult/{file.name}" for file in (native / "lib/consult").iterdir()}
    assert set(listed) == carried
    assert {re.split(r"[-.]", file)[1] for file in carried} >= LOADED | LINKED
    for folder in listed.values():
        assert (native / "share/licenses" / folder / "copyright").read_bytes()


@pytest.mark.full
def test_auditwheel_agrees_with_the_tag(wheel: Path) -> None:
    verdict = json.loads(python("-m", "auditwheel", "show", "--json", wheel))
    assert wheel.name == f"consult-{VERSION}-py3-none-{verdict['overall_tag']}.whl"


@pytest.mark.full
def test_what_is_registered_survives_an_upgrade_by_uv(
    wheel: Path, sandbox: Sandbox, tmp_path: Path
) -> None:
    uv_tool(sandbox, "install", wheel)
    script = sandbox.home / ".local/bin/consult"
    sandbox.binary = script.with_name("consult-mcp")
    rows(sandbox, "install", "cursor")
    assert registered(sandbox)["command"] == str(script)
    assert version_served(sandbox) == VERSION

    uv_tool(sandbox, "install", next_release(wheel, tmp_path / "next"))

    assert version_served(sandbox) == NEXT_VERSION
    assert rows(sandbox, "install", "cursor")["cursor"]["action"] == "unchanged"


@pytest.mark.full
def test_what_uvx_registers_outlasts_its_cache(wheel: Path, sandbox: Sandbox) -> None:
    for program in ("realpath", "dirname"):  # for the script that uv writes
        sandbox.link(program)
    said = uv_tool(sandbox, "run", "--from", wheel, "consult", "install", "cursor", "--json")
    assert "a copy is kept as ~/.consult/program/bin/consult" in json.loads(said)["warnings"][0]

    shutil.rmtree(sandbox.home / ".cache")

    assert version_served(sandbox) == VERSION
