"""What one client of `consult serve --http` can take from the others."""

import contextlib
import itertools
import json
import resource
import select
import socket
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from support import MockProvider, Sandbox, answer, wait_until
from support.http_server import HttpServer, read_response
from support.runs import question

pytestmark = pytest.mark.threads

MIB = 1024 * 1024
BODY_LIMIT = 16 * MIB
CONNECTION_LIMIT = 256


@pytest.fixture
def held() -> Iterator[contextlib.ExitStack]:
    """Closes connections at the end, and allows more of them than macOS does at first."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1024), hard))
    with contextlib.ExitStack() as stack:
        yield stack


def is_closed(client: socket.socket, within: float = 0) -> bool:
    if not select.select([client], [], [], within)[0]:
        return False
    try:
        return client.recv(1, socket.MSG_PEEK) == b""
    except ConnectionError:
        return True


def test_a_body_may_be_as_large_as_the_limit(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)

    assert server.request("POST", "/tools/get_run", b"{}".ljust(BODY_LIMIT)).status == 200
    assert server.request("POST", "/tools/get_run", b"{}".ljust(BODY_LIMIT + 1)).status == 413
    chunks = itertools.repeat(b" " * MIB, 17)
    assert server.request("POST", "/tools/get_run", chunks).status == 413


def test_a_body_too_large_is_refused_before_it_is_sent(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)

    head = server.head("POST", "/tools/get_run", f"Content-Length: {1 << 40}")
    with server.connect(head) as client:
        reply = read_response(client)

    assert reply.status == 413
    assert str(BODY_LIMIT) in reply.message
    assert server.request("GET", "/health", b" " * 4097, {"Authorization": None}).status == 413
    assert server.request("GET", "/tools", headers={"X-Long": "x" * 65536}).status == 431


def test_slow_clients_hold_up_nobody(sandbox: Sandbox, held: contextlib.ExitStack) -> None:
    server = HttpServer(sandbox)
    held.enter_context(server.connect("POST /tools/get_r"))
    head = server.head("POST", "/tools/get_run", "Content-Length: 2")
    halfway = held.enter_context(server.connect(head + "{"))
    held.enter_context(server.connect(server.head("GET", "/openapi.json") * 200))  # never read

    assert server.call("get_run")["runs"] == []
    halfway.sendall(b"}")
    assert read_response(halfway).status == 200
    server.process.terminate()
    assert server.process.finish().returncode == 0


def test_strangers_cannot_use_up_the_connections(
    sandbox: Sandbox, held: contextlib.ExitStack
) -> None:
    server = HttpServer(sandbox)
    regular = held.enter_context(server.connect(server.head("GET", "/health")))
    read_response(regular)

    strangers = [held.enter_context(server.connect("GET /")) for _ in range(CONNECTION_LIMIT + 20)]

    assert server.request("GET", "/tools").status == 200
    wait_until(lambda: all(map(is_closed, strangers[:22])), "the oldest to be hung up on")
    assert not any(map(is_closed, strangers[22:]))
    regular.sendall(server.head("GET", "/health").encode())
    assert read_response(regular).status == 200


def test_a_server_full_of_requests_turns_the_next_away(
    sandbox: Sandbox, held: contextlib.ExitStack
) -> None:
    server = HttpServer(sandbox)
    head = server.head("POST", "/tools/get_run", "Content-Length: 2", "Expect: 100-continue")
    for _ in range(CONNECTION_LIMIT):
        last = held.enter_context(server.connect(head))
        assert last.recv(100).startswith(b"HTTP/1.1 100")

    assert is_closed(held.enter_context(server.connect()), within=20)
    last.sendall(b"{}")
    assert read_response(last).status == 200
    wait_until(lambda: not is_closed(held.enter_context(server.connect()), within=0.2), "room")


@pytest.mark.skipif(not Path("/proc/self/fdinfo").exists(), reason="It reads Linux's /proc.")
def test_sockets_close_on_exec(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)
    process = Path(f"/proc/{server.process.pid}")

    with server.connect(server.head("GET", "/health")) as client:
        read_response(client)
        sockets = [fd.name for fd in process.glob("fd/*") if "socket:" in str(fd.readlink())]
        flags = [int((process / "fdinfo" / fd).read_text().split()[3], 8) for fd in sockets]

    assert [bool(each & socket.SOCK_CLOEXEC) for each in flags] == [True, True]


@pytest.mark.full
@pytest.mark.timeout(180)
def test_only_the_clients_own_time_counts_against_it(
    sandbox: Sandbox, mock: MockProvider, held: contextlib.ExitStack
) -> None:
    release = threading.Event()
    mock.script("ada", answer(wait=release))
    body = json.dumps(question(*sandbox.add_models("ada")))
    server = HttpServer(sandbox, "--wait", "150")
    head = server.head("POST", "/tools/panel", f"Content-Length: {len(body)}")
    waiting = held.enter_context(server.connect(head + body))
    silent = held.enter_context(server.connect())
    dripping = [held.enter_context(server.connect(first)) for first in (head[:-2] + "X: ", head)]

    silent_went_first = False
    for _ in range(len(body) - 1):
        dripping = [client for client in dripping if not is_closed(client, within=1)]
        silent_went_first |= len(dripping) == 2 and is_closed(silent)
        for client in dripping:
            client.send(b" ")
    release.set()

    assert silent_went_first
    assert not dripping
    assert read_response(waiting).json["state"] == "done"
