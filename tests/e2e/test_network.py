"""Proxies and private certificate authorities, as company networks have them."""

import contextlib
import selectors
import socket
import socketserver
import ssl
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest
import trustme

from support import MockProvider, Sandbox
from support.runs import question, statuses

# Reserved never to resolve, so only the proxy can get a request to it.
REMOTE_HOST = "models.example.invalid"


class Proxy(socketserver.ThreadingTCPServer):
    """Notes each CONNECT, and joins it to one loopback port whatever host it names."""

    daemon_threads = True

    def __init__(self, upstream_port: int) -> None:
        super().__init__(("127.0.0.1", 0), Tunnel)
        self.upstream_port = upstream_port
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.asked: list[str] = []


class Tunnel(socketserver.StreamRequestHandler):
    server: Proxy

    def handle(self) -> None:
        self.server.asked.append(self.rfile.readline().decode().rsplit(" ", 1)[0])
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        with (
            contextlib.suppress(ConnectionError),
            socket.create_connection(("127.0.0.1", self.server.upstream_port)) as upstream,
            selectors.DefaultSelector() as selector,
        ):
            selector.register(self.connection, selectors.EVENT_READ, upstream)
            selector.register(upstream, selectors.EVENT_READ, self.connection)
            while True:
                ready, _ = selector.select()[0]
                if not (data := ready.fileobj.recv(65536)):
                    return
                ready.data.sendall(data)


@pytest.fixture(scope="module")
def authority() -> trustme.CA:
    return trustme.CA()


@pytest.fixture
def bundle(authority: trustme.CA, tmp_path: Path) -> str:
    path = tmp_path / "company.pem"
    authority.cert_pem.write_to_path(path)
    return str(path)


@pytest.fixture
def secure(authority: trustme.CA) -> Iterator[MockProvider]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(REMOTE_HOST, "127.0.0.1").configure_cert(context)
    with contextlib.closing(MockProvider(tls=context)) as provider:
        yield provider


@pytest.fixture
def proxy(secure: MockProvider, sandbox: Sandbox) -> Iterator[Proxy]:
    del sandbox.env["https_proxy"]
    with Proxy(secure.port) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def add_ada_at(sandbox: Sandbox, origin: str) -> None:
    sandbox.add_provider("lab", base_url=f"{origin}/lab/v1")
    sandbox.add_models("ada", provider="lab")


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "CURL_CA_BUNDLE"])
def test_a_custom_bundle_is_trusted(
    sandbox: Sandbox, secure: MockProvider, bundle: str, variable: str
) -> None:
    add_ada_at(sandbox, secure.url)

    result = sandbox.call("panel", question("ada:3"), env={variable: bundle})

    assert list(statuses(result).values()) == ["OK"] * 3
    assert len(secure.requests) == 3


@pytest.mark.parametrize("variable", ["NODE_EXTRA_CA_CERTS", "SSL_CERT_DIR"])
@pytest.mark.parametrize("holder", ["the bundle", "the extra", "neither"])
def test_extra_certificates_add_to_the_bundle(
    sandbox: Sandbox, secure: MockProvider, authority: trustme.CA, variable: str, holder: str
) -> None:
    add_ada_at(sandbox, secure.url)
    # Of a folder, only files named as `openssl rehash` names them are trusted.
    paths = {"the bundle": sandbox.home / "bundle.pem", "the extra": sandbox.cwd / "5ed36f99.0"}
    if variable == "SSL_CERT_DIR":
        authority.cert_pem.write_to_path(sandbox.cwd / "not-hashed.pem")
    for name, path in paths.items():
        (authority if name == holder else trustme.CA()).cert_pem.write_to_path(path)
    extra = sandbox.cwd if variable == "SSL_CERT_DIR" else paths["the extra"]
    sandbox.env |= {"SSL_CERT_FILE": str(paths["the bundle"]), variable: str(extra)}

    sandbox.start("panel", question("ada:3")).result()

    assert len(secure.requests) == (0 if holder == "neither" else 3)


def test_an_untrusted_server_is_sent_nothing_and_the_remedy_is_named(
    sandbox: Sandbox, secure: MockProvider
) -> None:
    add_ada_at(sandbox, secure.url)

    message = sandbox.call_error("panel", question("ada"))["message"]

    assert not secure.requests
    assert "certificate" in message
    assert "SSL_CERT_FILE" in message


@pytest.mark.parametrize("variable", ["https_proxy", "HTTPS_PROXY", "ALL_PROXY"])
def test_a_remote_provider_is_reached_through_the_proxy(
    sandbox: Sandbox, proxy: Proxy, bundle: str, variable: str
) -> None:
    add_ada_at(sandbox, f"https://{REMOTE_HOST}")
    sandbox.env |= {variable: proxy.url, "SSL_CERT_FILE": bundle}

    assert statuses(sandbox.call("panel", question("ada"))) == {"ada": "OK"}
    assert proxy.asked == [f"CONNECT {REMOTE_HOST}:443"]


def test_a_certificate_for_another_host_is_refused(
    sandbox: Sandbox, secure: MockProvider, proxy: Proxy, bundle: str
) -> None:
    add_ada_at(sandbox, "https://other.example.invalid")
    sandbox.env |= {"https_proxy": proxy.url, "SSL_CERT_FILE": bundle}

    assert "certificate" in sandbox.call_error("panel", question("ada"))["message"]
    assert proxy.asked
    assert not secure.requests


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_bypasses_the_proxy(
    sandbox: Sandbox, mock: MockProvider, proxy: Proxy, host: str
) -> None:
    add_ada_at(sandbox, f"http://{host}:{mock.port}")
    sandbox.env |= dict.fromkeys(["http_proxy", "https_proxy", "ALL_PROXY"], proxy.url)
    sandbox.env["no_proxy"] = "intranet.example.invalid"

    assert statuses(sandbox.call("panel", question("ada"))) == {"ada": "OK"}
    assert not proxy.asked
