"""The libraries that are loaded on first use."""

import json
import re
import sys
from pathlib import Path

import pytest

from support import Sandbox, made_up_key
from support.exchange import Json
from support.mcp_client import Connection

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and Linux's loader")

HEAVY = {"libcurl", "libcrypto", "libzip", "libmicrohttpd"}
HANDBOOK = Path(__file__).parents[1] / "data/documents/handbook.docx"


def mapped(pid: int | str) -> dict[str, str]:
    """The path of each library in a process, by its name."""
    maps = Path(f"/proc/{pid}/maps").read_text()
    return {name: path for path, name in re.findall(r"(/\S*/(lib\w+)\.so\S*)", maps)}


def library_checks(sandbox: Sandbox) -> dict[str, Json]:
    report = json.loads(sandbox.run("doctor", "--json").stdout)
    return {check["name"]: check for check in report["checks"] if check["area"] == "libraries"}


def spoil(sandbox: Sandbox, library: str) -> Path:
    """Put a file that cannot be loaded where the loader looks first."""
    file = library_checks(sandbox)[library]["detail"]
    if "/" in file:
        pytest.skip(f"this build loads {library} by its whole path")
    sandbox.env["LD_LIBRARY_PATH"] = str(sandbox.bin)
    spoiled = sandbox.bin / file
    spoiled.write_text("not a library")
    return spoiled


def test_a_server_maps_a_library_only_when_it_needs_it(sandbox: Sandbox) -> None:
    models = sandbox.add_models("one", "two")  # so that the settings hold a URL to be checked
    sandbox.run("keys", "set", "openai", stdin=made_up_key("openai"))
    assert list(sandbox.state.glob("master-*.key"))
    server = Connection(sandbox)
    assert server.result("tools/list")["tools"]
    assert not HEAVY & set(mapped(server.process.pid))

    server.call("panel", {"prompt": "Which?", "models": models})
    assert HEAVY & set(mapped(server.process.pid)) == {"libcurl", "libcrypto"}
    server.close()


def test_doctor_reports_each_library(sandbox: Sandbox) -> None:
    states = {name: check["state"] for name, check in library_checks(sandbox).items()}
    assert states == dict.fromkeys(HEAVY, "ok")

    spoiled = spoil(sandbox, "libzip")
    spoiled.unlink()
    spoiled.symlink_to(mapped("self")["libm"])  # it loads, but lacks the functions
    check = library_checks(sandbox)["libzip"]
    assert check["state"] == "fault"
    assert "undefined symbol: zip_" in check["detail"]


@pytest.mark.parametrize(
    ("library", "command"),
    [
        ("libcurl", ["ask", "one", "Which?"]),
        ("libcrypto", ["keys", "set", "openai"]),
        ("libcrypto", ["docs", "setup"]),
        ("libzip", ["docs", "add", "handbook.docx"]),
        ("libmicrohttpd", ["serve", "--http", "127.0.0.1:0"]),
    ],
)
def test_a_missing_library_is_named_with_the_remedy(
    sandbox: Sandbox, library: str, command: list[str]
) -> None:
    sandbox.add_models("one")
    sandbox.env |= dict.fromkeys(("HF_ENDPOINT", "PIP_INDEX_URL"), sandbox.closed.url)
    (sandbox.cwd / HANDBOOK.name).write_bytes(HANDBOOK.read_bytes())
    file = spoil(sandbox, library).name
    done = sandbox.run(*command, stdin=made_up_key("openai"))
    said = " ".join((done.stdout + done.stderr).split())
    assert done.returncode > 0
    assert f"consult needs {library} for" in said
    assert f"Install or update the package that provides {file}" in said


def test_a_missing_libcurl_costs_nothing_and_needs_no_restart(sandbox: Sandbox) -> None:
    question = {"prompt": "Which?", "models": sandbox.add_models("one", "two")}
    spoiled = spoil(sandbox, "libcurl")
    server = Connection(sandbox)
    assert "consult needs libcurl" in json.dumps(server.call("panel", question))
    assert sandbox.call("ledger")["total_usd"] == 0

    spoiled.unlink()
    server.call("panel", question)
    assert sandbox.call("ledger")["total_usd"] > 0
    server.close()
