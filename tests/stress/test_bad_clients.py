"""An MCP client that stops reading holds up no run, and cannot fill the server's memory."""

import contextlib
import socket

import pytest

from support import MockProvider, Reply, Sandbox, wait_until
from support.exchange import Json
from support.http_server import HttpServer
from support.mcp_client import Connection, stall
from support.mcp_http import HttpClient
from support.runs import question, stored_answer
from support.stress import Stress
from support.vitals import MIB, needs_proc, release_freed_memory, vitals

pytestmark = needs_proc

LONG = 6 * MIB  # more than a pipe or a socket holds


@pytest.fixture
def long_answer(sandbox: Sandbox, mock: MockProvider) -> Json:
    """The parameters of a `resources/read` whose reply cannot be sent unless it is read."""
    release_freed_memory(sandbox)
    sandbox.add_models("ada", "wordy")
    mock.script("wordy", Reply("~" * LONG))
    return {"uri": sandbox.call("panel", question("wordy"))["manifest"][0]["resource_uri"]}


def await_ada_beside_slow(sandbox: Sandbox) -> str:
    wait_until(lambda: sandbox.mock.calls("slow"), "the run to start")
    run_id = str(sandbox.query("SELECT id FROM runs WHERE state = 'running'")[0]["id"])
    wait_until(lambda: stored_answer(sandbox, run_id, "ada"), "the good member's answer")
    return run_id


def await_cancel(sandbox: Sandbox, run_id: str) -> None:
    wait_until(lambda: sandbox.mock.calls("slow")[0].hung_up, "consult to hang up")
    assert sandbox.call("get_run", {"run_id": run_id})["state"] == "cancelled"


def test_on_stdio_runs_go_on_and_can_be_cancelled(sandbox: Sandbox, long_answer: Json) -> None:
    stall(sandbox)
    server = Connection(sandbox, read=False)
    unread = server.send("resources/read", long_answer)
    call = server.start("panel", question("ada", "slow"), token="progress")
    run_id = await_ada_beside_slow(sandbox)

    server.notify("notifications/cancelled", requestId=call)

    await_cancel(sandbox, run_id)
    server.listen()
    assert server.response(unread)["result"]["contents"][0]["text"] == "~" * LONG
    server.close()


@pytest.mark.full
def test_on_stdio_one_that_only_asks_is_given_up_on(sandbox: Sandbox) -> None:
    release_freed_memory(sandbox)
    server = Connection(sandbox, read=False)

    def ask_for_a_gigabyte() -> None:
        for _ in range(50_000):
            server.send("tools/list")

    with pytest.raises(BrokenPipeError):
        ask_for_a_gigabyte()
    assert server.process.wait() >= 0


def test_on_http_others_are_served(sandbox: Sandbox, long_answer: Json, stress: Stress) -> None:
    stall(sandbox)
    server = HttpServer(sandbox)
    pid, count = server.process.pid, stress.size(2, 24)
    idle_threads = vitals(pid).threads  # a request's own may outlast its reply
    client = HttpClient(server)
    client.call("get_run")
    before = vitals(pid)

    with contextlib.ExitStack() as unread:
        for _ in range(count):
            message = client.message("resources/read", long_answer)
            assert unread.enter_context(client.send(message)).recv(1, socket.MSG_PEEK)
        call = client.tool_call("panel", question("ada", "slow"), progressToken="progress")
        unread.enter_context(client.send(call))
        run_id = await_ada_beside_slow(sandbox)

        client.call("cancel_run", {"run_id": run_id})

        await_cancel(sandbox, run_id)
        assert vitals(pid).threads >= idle_threads + count
        # An unread reply is held three times, and the allocator keeps what making it took.
        assert vitals(pid).resident - before.resident < (6 * count + 8) * LONG
    wait_until(lambda: vitals(pid).threads <= before.threads, "their threads to end")
