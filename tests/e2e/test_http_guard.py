"""Where `consult serve --http` listens, and whom it lets in."""

import secrets
import socket
import stat

import pytest

from support import Sandbox, wait_until
from support.http_server import HttpServer, read_response

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def status_with(server: HttpServer, **headers: str | None) -> int:
    return server.request("GET", "/tools", headers=headers).status


def test_the_token_is_private_and_lasts(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox, address="0")
    server.process.terminate()
    said = server.process.finish()

    file = sandbox.state / "http-token"
    assert server.host == "127.0.0.1"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert str(file) in said.stderr
    assert server.token not in said.stderr + said.stdout
    assert len(server.token) == 64
    assert HttpServer(sandbox).token == server.token


def test_servers_that_start_together_share_one_token(sandbox: Sandbox) -> None:
    others = [sandbox.spawn("serve", "--http", "0") for _ in range(4)]
    server = HttpServer(sandbox)

    wait_until(lambda: all("The token" in other.log.read_text() for other in others))
    for other in others:
        server.port = int(other.log.read_text().splitlines()[0].rpartition(":")[2])
        assert status_with(server) == 200
    assert [file.name for file in sandbox.state.glob("http-token*")] == ["http-token"]


def test_a_token_file_saved_by_an_editor_works(sandbox: Sandbox) -> None:
    sandbox.configure()
    (sandbox.state / "http-token").write_bytes("my-own-token\r\n".encode("utf-8-sig"))

    assert status_with(HttpServer(sandbox), Authorization="Bearer my-own-token") == 200


def test_a_token_that_cannot_travel_is_refused(sandbox: Sandbox) -> None:
    for token in ("two words", "line\nbreak", "café", "a;b", "x" * 1025):
        done = sandbox.run("serve", "--http", "0", env={"CONSULT_HTTP_TOKEN": token})
        assert done.returncode == 2
        assert "CONSULT_HTTP_TOKEN cannot be sent" in done.stderr
        assert token not in done.stderr

    sandbox.configure()
    (sandbox.state / "http-token").write_text("\n")
    assert "Delete the file" in sandbox.run("serve", "--http", "0").stderr


def test_a_request_needs_the_token(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)
    token = server.token

    for wrong in (None, "Bearer", f"Bearer {token[:-1]}", f"Bearer {token}0", f"Basic {token}"):
        assert status_with(server, Authorization=wrong) == 401, wrong
    for path in (f"/tools?token={token}", "/openapi.json", "/mcp", "/nothing"):
        reply = server.request("GET", path, headers={"Authorization": None})
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, 'Bearer realm="consult"')
    assert status_with(server, Authorization=f"bearer  {token}") == 200
    assert server.request("GET", "/health", headers={"Authorization": None}).json == {"ok": True}


def test_a_foreign_host_or_origin_is_refused_before_all_else(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)

    assert status_with(server, Host="localhost:1", Origin="http://[::1]:2") == 200
    for header in ({"Host": "evil.example"}, {"Host": "box"}, {"Origin": "http://evil.example"}):
        assert status_with(server, **header) == 403
        assert status_with(server, **header, Authorization=None) == 403
        assert server.request("GET", "/health", headers=header).status == 403
    unsent_body = ("Origin: null", "Content-Length: 10")
    with server.connect(server.head("POST", "/tools/get_run", *unsent_body)) as client:
        assert read_response(client).status == 403


def test_every_reply_has_the_protective_headers(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)

    for path, headers in [("/tools", {}), ("/nothing", {}), ("/tools", {"Authorization": None})]:
        sent = server.request("GET", path, headers=headers).headers
        assert sent["Content-Security-Policy"] == POLICY
        assert sent["X-Content-Type-Options"] == "nosniff"
        assert sent["Referrer-Policy"] == "no-referrer"
        assert sent["Cache-Control"] == "no-store"


def test_beyond_loopback_the_user_must_choose_the_token(sandbox: Sandbox) -> None:
    refused = sandbox.run("serve", "--http", "0.0.0.0:0")
    assert refused.returncode == 2
    assert "CONSULT_HTTP_TOKEN" in refused.stderr

    env = {"CONSULT_HTTP_TOKEN": secrets.token_hex(), "CONSULT_HTTP_HOSTS": "Panel.Example:8443"}
    server = HttpServer(sandbox, address="0.0.0.0:0", env=env)
    server.host = "127.0.0.1"

    assert status_with(server, Host="consult:8765") == 200
    assert status_with(server, Host="panel.example") == 200
    assert status_with(server, Host="evil.example") == 403
    assert status_with(server, Host="consult", Origin="http://localhost:3000") == 403


def test_an_ipv6_address_is_served(sandbox: Sandbox) -> None:
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("This machine has no IPv6 loopback.")
    server = HttpServer(sandbox, address="[::1]:0")

    assert server.url == f"http://[::1]:{server.port}"
    assert status_with(server) == 200


def test_an_address_that_cannot_be_used_is_explained(sandbox: Sandbox) -> None:
    for address in (
        "localhost",
        "65536",
        "::1:80",
        "[::1",
        "127.0.0.1:",
        ":",
        "http://localhost:1",
    ):
        done = sandbox.run("serve", "--http", address)
        assert (done.returncode, "Give HOST:PORT" in done.stderr) == (2, True), address

    taken = sandbox.run("serve", "--http", str(HttpServer(sandbox).port))
    assert taken.returncode == 1
    assert "already in use" in taken.stderr
