"""Everything at once in one server, built with ThreadSanitizer. A report fails the test."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import MockProvider, Sandbox, made_up_key, wait_until
from support.exchange import Json
from support.http_server import HttpServer, Ui
from support.mcp_client import Connection, stall
from support.mcp_http import HttpClient, events
from support.mcp_schema import LEGACY, MODERN
from support.runs import question, statuses
from support.stand_in import StandIn
from support.stress import Stress

CHANGED = "notifications/tools/list_changed"
MEMBERS = ("ada", "queued", "gpt")
ALL_OK = dict.fromkeys(MEMBERS, "OK")

Caller = Callable[[str, Json], Json]


@pytest.fixture
def binary() -> Path:
    if not (path := os.environ.get("CONSULT_THREAD_BIN")):
        pytest.skip("ThreadSanitizer cannot run here, or CONSULT_THREAD_BIN does not name a build.")
    return Path(path)


@pytest.fixture(autouse=True)
def _members(sandbox: Sandbox) -> None:
    """The runs compete for `queued`'s one slot, and each decrypts the key for `gpt`."""
    sandbox.add_models("ada", wire="anthropic")
    sandbox.add_provider("narrow", concurrency=1)
    sandbox.add_models("queued", provider="narrow")
    sandbox.use("openai")
    del sandbox.env["OPENAI_API_KEY"]
    assert sandbox.run("keys", "set", "openai", stdin=made_up_key("openai")).returncode == 0
    sandbox.configure(defaults={"max_day_usd": 100_000})
    stall(sandbox)


def await_end(call: Caller, run: Json) -> Json:
    def ended() -> Json | None:
        result = call("get_run", {"run_id": run["run_id"], "wait_sec": 1})
        return result if result["state"] != "running" else None

    return wait_until(ended, "the run to end")


def finish_one_and_cancel_one(call: Caller) -> None:
    doomed = call("panel", question("slow", "queued"))
    assert statuses(await_end(call, call("panel", question(*MEMBERS)))) == ALL_OK
    call("cancel_run", {"run_id": doomed["run_id"]})
    assert await_end(call, doomed)["state"] == "cancelled"


def together(stress: Stress, *chores: Callable[[], object]) -> None:
    shuffled = list(chores) * stress.size(2, 40)
    stress.random.shuffle(shuffled)
    with ThreadPoolExecutor(8) as pool:
        for future in [pool.submit(chore) for chore in shuffled]:
            future.result()


def stop(server: HttpServer) -> None:
    server.process.terminate()
    assert server.process.finish().returncode == 0


def test_stdio(sandbox: Sandbox, mock: MockProvider, stress: Stress) -> None:
    StandIn(sandbox, "claude")
    server = Connection(sandbox, "--wait", "600")
    for _ in range(stress.size(1, 15)):
        mock.requests.clear()
        server.result("tools/list")
        doomed = [server.start("panel", question("slow")) for _ in range(2)]
        asked = question(*MEMBERS, "cli/claude")
        panels = [server.start("panel", asked, token=f"{doomed} {n}") for n in range(3)]
        note = {"title": "Engines", "content": "DuckDB spills to disk.", "category": "db"}
        notes = [server.start("rag_add_memory", note) for _ in range(2)]
        wait_until(lambda: len(mock.calls("slow")) == 2, "the runs that are to be cancelled")
        for id in doomed:
            server.notify("notifications/cancelled", requestId=id)

        assert all(statuses(server.outcome(id)) == ALL_OK | {"claude": "OK"} for id in panels)
        assert all("error" not in server.outcome(id) for id in notes)
        wait_until(lambda: all(call.hung_up for call in mock.calls("slow")), "the cancels")

    mock.requests.clear()
    server.start("panel", question("slow"), token="last")
    wait_until(lambda: mock.calls("slow"), "the run that the exit interrupts")
    sandbox.configure(tasks=True)
    server.first(lambda message: message.get("method") == CHANGED)
    server.close()


def test_mcp_over_http_beside_the_tool_routes(sandbox: Sandbox, stress: Stress) -> None:
    server = HttpServer(sandbox, "--wait", "0")
    shared, modern = HttpClient(server, LEGACY), HttpClient(server, MODERN)

    def hang_up_on_a_stream() -> None:
        wanted = {"notifications": {"toolsListChanged": True}}
        with modern.stream(modern.message("subscriptions/listen", wanted)) as reply:
            assert "acknowledged" in next(events(reply))["method"]

    def come_and_go() -> None:
        client = HttpClient(server, LEGACY)
        assert client.post(client.message("tools/list")).json["result"]["tools"]
        ended = server.request("DELETE", "/mcp", headers={"Mcp-Session-Id": client.session})
        assert ended.status < 300

    together(
        stress,
        lambda: finish_one_and_cancel_one(shared.call),
        lambda: finish_one_and_cancel_one(modern.call),
        lambda: finish_one_and_cancel_one(server.call),
        lambda: shared.post(shared.message("tools/list")).json["result"],
        hang_up_on_a_stream,
        come_and_go,
    )
    server.call("panel", question("slow"))
    stop(server)


def test_the_web_app(sandbox: Sandbox, stress: Stress) -> None:
    ui = Ui(sandbox)

    def watch() -> None:
        with ui.connect(ui.head("GET", "/events")) as connection, connection.makefile() as lines:
            assert "200" in lines.readline()
            finish_one_and_cancel_one(ui.api)
            assert any(line.startswith("data:") for line in lines)

    def upload() -> None:
        assert ui.upload("notes.txt", b"Ten gigabytes.").read_bytes() == b"Ten gigabytes."

    def store_the_key_again() -> None:
        assert sandbox.run("keys", "set", "openai", stdin=made_up_key("openai")).returncode == 0

    together(stress, watch, watch, upload, store_the_key_again)
    stop(ui)
