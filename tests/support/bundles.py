"""The wheel and the npm package as scripts/package makes them, and what both must be able to do."""

import fcntl
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from .builds import release_build
from .exchange import Json, made_up_key
from .hosts import servers
from .http_server import HttpServer
from .mcp_schema import LEGACY
from .roots import Root
from .runs import question, statuses
from .sandbox import ROOT, Sandbox

LOADED = {"libcurl", "libcrypto", "libzip", "libmicrohttpd"}
LINKED = {"libjansson", "libmd4c", "libutf8proc", "libsqlite3", "libexpat"}
VERSION = re.findall(r"consult VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[0]
NEXT_VERSION = f"{int(VERSION[0]) + 1}{VERSION[1:]}"


def run_packager(dist: Path, *args: str) -> Path:
    """Run scripts/package, and give the one file that it names."""
    env = os.environ | {"CONSULT_DIST": str(dist), "CONSULT_RELEASE_BUILD": str(release_build())}
    command = [str(ROOT / "scripts/package"), *args]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Path(done.stdout.strip())


def packaged(kind: str, factory: pytest.TempPathFactory) -> Path:
    """The package of that kind, which is made once for all of pytest's workers."""
    base = factory.getbasetemp()
    dist = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"dist-{kind}"
    with dist.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return next(dist.glob("*"), None) or run_packager(dist, kind)


def make_next(program: Path) -> None:
    """Have a program's file report NEXT_VERSION, so that a test can tell which one runs."""
    pattern = re.escape(VERSION).encode() + rb"(?=[\0\n])"
    program.write_bytes(re.sub(pattern, NEXT_VERSION.encode(), program.read_bytes()))


def registered(sandbox: Sandbox, host: str = "cursor") -> Json:
    return dict(servers(sandbox, host)["consult"])


def version_served(sandbox: Sandbox) -> str:
    """Start what Cursor would, with nothing on PATH, and give the version that answers."""
    entry = registered(sandbox)
    env = {"PATH": "/nonexistent", **entry.get("env", {})}
    hello = {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": {"name": "test"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    done = sandbox.launch([entry["command"], *entry["args"]], env).finish(request + "\n")
    assert done.stdout, done.stderr
    return str(json.loads(done.stdout)["result"]["serverInfo"]["version"])


def doctor_states(sandbox: Sandbox, area: str) -> dict[str, str]:
    checks = json.loads(sandbox.run("doctor", "--json").stdout)["checks"]
    return {check["name"]: check["state"] for check in checks if check["area"] == area}


def system_libraries(root: Root) -> set[str]:
    """The names, such as libc, of those that a root has."""
    files = root.run("find", "/usr/lib", "/usr/local/lib", "-name", "lib*.so*", "-printf", "%f ")
    return {re.split(r"[.-]", name)[0] for name in files.stdout.split()}


def use_every_library(sandbox: Sandbox) -> None:
    """Run a panel, and then something that calls each of the other libraries."""
    models = sandbox.add_models("ada", "bo")
    assert statuses(sandbox.call("panel", question(*models))) == {"ada": "OK", "bo": "OK"}
    assert doctor_states(sandbox, "libraries") == dict.fromkeys(LOADED, "ok")

    assert sandbox.run("keys", "set", "openai", stdin=made_up_key("openai")).returncode == 0
    assert list(sandbox.state.glob("master-*.key"))

    shutil.copy(ROOT / "tests/data/documents/handbook.docx", sandbox.cwd)
    (document,) = sandbox.call("rag_upload_files", {"paths": ["handbook.docx"]})["uploaded"]
    assert document["chunkCount"]

    assert HttpServer(sandbox).request("GET", "/tools").status == 200
