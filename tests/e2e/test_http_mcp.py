"""MCP's Streamable HTTP transport: statuses, headers, sessions, streams and hanging up."""

import base64
import json
import signal

import pytest

from support import Sandbox
from support.http_server import HttpServer, Response
from support.mcp_client import stall
from support.mcp_http import Headers, HttpClient, events
from support.mcp_schema import LEGACY, META, MODERN
from support.runs import only_run, question, statuses
from support.sandbox import PATIENCE, wait_until

pytestmark = pytest.mark.threads

both_eras = pytest.mark.parametrize("version", [LEGACY, MODERN])


@pytest.fixture
def server(sandbox: Sandbox) -> HttpServer:
    sandbox.add_models("slow")  # its key must be set before the server starts
    return HttpServer(sandbox)


def fault(reply: Response) -> tuple[int, int]:
    return reply.status, reply.json["error"]["code"]


def encoded(name: str) -> str:
    return f"=?base64?{base64.b64encode(name.encode()).decode()}?="


def await_call(sandbox: Sandbox) -> None:
    wait_until(lambda: sandbox.mock.calls("slow"), "the model to be asked")


def final_state(sandbox: Sandbox) -> str:
    return wait_until(lambda: (state := only_run(sandbox)["state"]) != "running" and state)


@both_eras
def test_a_request_gets_json_and_a_notification_nothing(server: HttpServer, version: str) -> None:
    client = HttpClient(server, version)

    with client.stream(client.message("tools/list")) as reply:
        assert reply.headers["Content-Type"].startswith("application/json")
        assert b'"get_run"' in reply.read()
    noted = client.post({"jsonrpc": "2.0", "method": "notifications/initialized"})

    assert (noted.status, noted.body) == (202, b"")
    assert fault(client.post(b'{"id": 7, "method": ')) == (400, -32700)
    assert fault(client.post(client.tool_call("nothing"))) == (200, -32602)
    unknown = client.post(client.message("nothing/here"))
    assert fault(unknown) == (404 if version == MODERN else 200, -32601)


def test_the_guard_comes_first_and_there_is_no_stream_to_get(server: HttpServer) -> None:
    client = HttpClient(server)
    message = client.message("tools/list")

    assert client.post(message, {"Authorization": None}).status == 401
    assert client.post(message, {"Origin": "https://elsewhere.test"}).status == 403
    reply = server.request("GET", "/mcp", headers={"Accept": "text/event-stream"})
    assert (reply.status, reply.headers["Allow"]) == (405, "POST, DELETE")


def test_modern_headers_must_repeat_the_message(server: HttpServer) -> None:
    client = HttpClient(server)
    call = client.tool_call("get_run")
    wrong: list[Headers] = [
        {"MCP-Protocol-Version": None},
        {"MCP-Protocol-Version": LEGACY},
        {"Mcp-Method": None},
        {"Mcp-Method": "TOOLS/CALL"},
        {"Mcp-Name": None},
        {"Mcp-Name": "cancel_run"},
        {"Mcp-Name": encoded("cancel_run")},
        {"Mcp-Name": encoded("get_run").replace("?=", "!?=")},
    ]

    for headers in wrong:
        reply = client.post(call, headers)
        assert (fault(reply), reply.json["id"]) == ((400, -32020), call["id"]), headers
    assert "result" in client.post(call, {"Mcp-Name": encoded("get_run")}).json
    read = client.message("resources/read", {"uri": "consult://runs/é/synthesis"})
    assert fault(client.post(read, {"Mcp-Name": encoded(read["params"]["uri"])})) == (200, -32602)


def test_a_modern_request_must_introduce_itself(server: HttpServer) -> None:
    client = HttpClient(server)

    for key in ("protocolVersion", "clientCapabilities"):
        message = client.message("tools/list")
        del message["params"]["_meta"][META + key]
        assert fault(client.post(message)) == (400, -32602)
    future = client.message("tools/list", {"_meta": {META + "protocolVersion": "2099-01-01"}})
    reply = client.post(future, {"MCP-Protocol-Version": "2099-01-01"})
    assert fault(reply) == (400, -32022)
    assert MODERN in reply.json["error"]["data"]["supported"]
    assert "Mcp-Session-Id" not in client.post(client.message("server/discover")).headers


def test_a_session_keeps_its_version_until_it_is_deleted(server: HttpServer) -> None:
    old, new = HttpClient(server, "2025-03-26"), HttpClient(server, LEGACY)
    ping = new.message("ping")

    assert "structuredContent" not in old.post(old.tool_call("get_run")).json["result"]
    assert "structuredContent" in new.post(new.tool_call("get_run")).json["result"]
    assert new.post(ping, {"MCP-Protocol-Version": None}).status == 200
    assert new.post(ping, {"MCP-Protocol-Version": "1999-01-01"}).status == 400
    assert new.post(ping, {"Mcp-Session-Id": None}).status == 400
    ending = {"Mcp-Session-Id": new.session}
    assert server.request("DELETE", "/mcp", headers=ending).status == 204
    assert server.request("DELETE", "/mcp", headers=ending).status == 404
    assert (new.post(ping).status, old.post(ping).status) == (404, 200)


def test_only_one_version_has_batches(server: HttpServer) -> None:
    client = HttpClient(server, "2025-03-26")
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    batch = [client.message("ping"), note, client.tool_call("get_run")]

    reply = client.post(batch)

    assert [each["id"] for each in json.loads(reply.body)] == [batch[0]["id"], batch[2]["id"]]
    assert client.post([note, note]).status == 202
    for version in (LEGACY, MODERN):
        assert fault(HttpClient(server, version).post(batch)) == (400, -32600)


@both_eras
def test_progress_streams_ahead_of_the_result(
    sandbox: Sandbox, server: HttpServer, version: str
) -> None:
    release, client = stall(sandbox), HttpClient(server, version)

    with client.stream(client.tool_call("panel", question("slow"), progressToken="t")) as reply:
        messages = events(reply)
        assert next(messages)["params"]["progressToken"] == "t"
        release.set()
        *_, last = messages

    assert reply.headers["X-Accel-Buffering"] == "no"
    assert statuses(last["result"]["structuredContent"]) == {"slow": "OK"}


def test_a_long_silent_call_is_kept_alive(sandbox: Sandbox, server: HttpServer) -> None:
    release, client = stall(sandbox), HttpClient(server)

    with client.stream(client.tool_call("panel", question("slow"))) as reply:
        assert reply.readline().startswith(b":")
        release.set()
        (only,) = events(reply)

    assert only["result"]["structuredContent"]["state"] == "done"


@pytest.mark.parametrize("accept", ["application/json", "text/event-stream"])
def test_hanging_up_cancels_a_modern_call(
    sandbox: Sandbox, server: HttpServer, accept: str
) -> None:
    stall(sandbox)
    client = HttpClient(server)

    with client.send(client.tool_call("panel", question("slow"), progressToken=1), accept):
        await_call(sandbox)

    assert final_state(sandbox) == "cancelled"


def test_hanging_up_leaves_a_legacy_call_going(sandbox: Sandbox, server: HttpServer) -> None:
    release, client = stall(sandbox), HttpClient(server, LEGACY)

    with client.send(client.tool_call("panel", question("slow"), progressToken=1)):
        await_call(sandbox)
    assert client.call("get_run", {"run_id": "last", "wait_sec": 1})["state"] == "running"
    release.set()

    assert final_state(sandbox) == "done"


@pytest.mark.parametrize("how", ["notification", "delete"])
def test_only_its_own_session_can_cancel_a_call(
    sandbox: Sandbox, server: HttpServer, how: str
) -> None:
    stall(sandbox)
    client, other = HttpClient(server, LEGACY), HttpClient(server, LEGACY)
    call = client.tool_call("panel", question("slow"), progressToken=1)

    def cancel(by: HttpClient) -> None:
        if how == "delete":
            server.request("DELETE", "/mcp", headers={"Mcp-Session-Id": by.session})
        else:
            params = {"requestId": call["id"]}
            by.post({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params})

    with client.stream(call) as reply:
        await_call(sandbox)
        cancel(other)
        assert client.call("get_run", {"run_id": "last", "wait_sec": 0.5})["state"] == "running"
        cancel(client)
        assert not any("id" in message for message in events(reply))

    assert final_state(sandbox) == "cancelled"


def test_a_run_outlasts_the_request_that_was_answered(sandbox: Sandbox) -> None:
    release, client = stall(sandbox), HttpClient(HttpServer(sandbox, "--wait", "0.1"))

    begun = client.call("panel", question("slow"))
    later = client.call("get_run", {"run_id": begun["run_id"], "wait_sec": 0.5})
    release.set()

    assert (begun["state"], later["state"], final_state(sandbox)) == ("running", "running", "done")


def test_the_servers_end_interrupts_runs_and_closes_subscriptions(
    sandbox: Sandbox, server: HttpServer
) -> None:
    stall(sandbox)
    client = HttpClient(server)
    listen = client.message("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
    assert client.post(listen).status == 406

    with client.stream(listen) as reply, client.send(client.tool_call("panel", question("slow"))):
        assert next(events(reply))["method"] == "notifications/subscriptions/acknowledged"
        await_call(sandbox)
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(PATIENCE) == 0

    assert only_run(sandbox)["state"] == "interrupted"
