"""The official MCP clients, in both eras and on both transports, through one conversation."""

import contextlib
import json
import shutil
import subprocess
from collections.abc import AsyncIterator
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from support import ROOT, WIRES, Sandbox, answer
from support.exchange import Json
from support.http_server import HttpServer
from support.mcp_client import stall
from support.mcp_schema import LEGACY, META, MODERN, needs_schemas, validate
from support.runs import question, statuses

every_client = pytest.mark.parametrize(
    ("library", "mode"),
    [
        ("sdk", "legacy"),
        ("client", "legacy"),
        ("client", "auto"),
        ("python", "legacy"),
        ("python", "auto"),
    ],
)

# A client may start more than one server, so each gets its own pair of transcripts.
RECORDER = '"$1" "$3/$$.in" | "$2" serve | "$1" "$3/$$.out"'


async def cancel(client: Client, args: Json, other_run: str) -> str:
    """Cancel at the first sign of progress, and give the state that the run ends in."""
    with anyio.CancelScope() as scope:

        async def stop(*_: object) -> None:
            scope.cancel()

        await client.call_tool("panel", args, progress_callback=stop)
    while True:
        runs = (await client.call_tool("get_run", {})).structured_content["runs"]
        (state,) = (run["state"] for run in runs if run["run_id"] != other_run)
        if state != "running":
            return state
        await anyio.sleep(0.05)


@contextlib.asynccontextmanager
async def connect_python(server: Json, mode: str) -> AsyncIterator[Client]:
    async with httpx2.AsyncClient(
        headers=server.get("headers"), timeout=60, trust_env=False
    ) as http:
        if "url" in server:
            transport = streamable_http_client(server["url"], http_client=http)
        else:
            transport = StdioServerParameters(**server)
        async with Client(transport, mode=mode) as client:
            yield client


async def drive_python(plan: Json) -> Json:
    """What tests/clients/drive.js does, with the Python client."""
    seen: Json = {"progress": []}

    async def note(progress: float, *_: object) -> None:
        seen["progress"].append(progress)

    async with connect_python(plan["server"], plan["mode"]) as client:
        seen["version"] = client.protocol_version
        seen["tools"] = [tool.name for tool in (await client.list_tools()).tools]
        reply = await client.call_tool("consult", plan["consult"], progress_callback=note)
        result = seen["result"] = reply.structured_content
        resource = await client.read_resource(result["manifest"][0]["resource_uri"])
        seen["resource"] = resource.contents[0].text
        seen["stopped"] = await cancel(client, plan["cancel"], result["run_id"])
    return seen


def drive_typescript(plan: Json) -> Json:
    node = shutil.which("node")
    assert node, "This test needs Node.js; run scripts/test."
    command = [node, ROOT / "tests/clients/drive.js", json.dumps(plan)]
    done = subprocess.run(command, env={}, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def over_stdio(sandbox: Sandbox, transcripts: Path) -> Json:
    args = ["-c", RECORDER, "sh", shutil.which("tee"), str(sandbox.binary), str(transcripts)]
    return {"command": "/bin/sh", "args": args, "env": sandbox.env, "cwd": str(sandbox.cwd)}


def over_http(sandbox: Sandbox) -> Json:
    server = HttpServer(sandbox)
    return {"url": f"{server.url}/mcp", "headers": {"Authorization": f"Bearer {server.token}"}}


def converse(sandbox: Sandbox, library: str, mode: str, transcripts: Path | None) -> Json:
    """Over HTTP if there is no folder for the transcripts."""
    for wire in WIRES:
        sandbox.add_models(f"on-{wire}", wire=wire)
        sandbox.mock.script(f"on-{wire}", answer(f"An answer by {wire}.", delay=0.1))
    stall(sandbox)
    server = over_stdio(sandbox, transcripts) if transcripts else over_http(sandbox)
    plan = {
        "library": library,
        "mode": mode,
        "server": server,
        "consult": question(
            *(f"on-{wire}" for wire in WIRES), synthesiser=sandbox.add_models("judge")[0]
        ),
        "cancel": question("slow"),
    }
    return anyio.run(drive_python, plan) if library == "python" else drive_typescript(plan)


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def assert_all_was_done(sandbox: Sandbox, seen: Json) -> None:
    assert {"consult", "panel", "get_run"} <= set(seen["tools"])
    assert statuses(seen["result"]) == {f"on-{wire}": "OK" for wire in WIRES}
    assert {request.wire for request in sandbox.mock.requests} == set(WIRES)
    assert "Use the simpler one." in seen["result"]["synthesis"]
    assert len(seen["progress"]) > 1
    assert seen["progress"] == sorted(set(seen["progress"]))
    assert seen["resource"].startswith("An answer by anthropic.")
    assert seen["stopped"] == "cancelled"


@every_client
def test_an_official_client_can_do_it_all(
    sandbox: Sandbox, tmp_path: Path, library: str, mode: str
) -> None:
    seen = converse(sandbox, library, mode, tmp_path)

    assert_all_was_done(sandbox, seen)
    sent = [message for path in tmp_path.glob("*.in") for message in read_lines(path)]
    call = next(message for message in sent if message["method"] == "tools/call")
    assert (call["params"]["_meta"].get(META + "protocolVersion") == MODERN) == (mode == "auto")


@every_client
def test_an_official_client_can_do_it_all_over_http(
    sandbox: Sandbox, library: str, mode: str
) -> None:
    seen = converse(sandbox, library, mode, None)

    assert_all_was_done(sandbox, seen)
    assert seen["version"] == (MODERN if mode == "auto" else LEGACY)


@needs_schemas
@every_client
def test_all_that_a_client_is_sent_fits_the_schemas(
    sandbox: Sandbox, tmp_path: Path, library: str, mode: str
) -> None:
    converse(sandbox, library, mode, tmp_path)

    checked = 0
    for path in tmp_path.glob("*.out"):
        requests = [each for each in read_lines(path.with_suffix(".in")) if "id" in each]
        for message in read_lines(path):
            validate(message, requests)
            checked += 1
    assert checked >= 8
