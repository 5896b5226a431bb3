"""HTTPS, HTTP/2 and redirects, through a real nginx whose log is the witness."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
import trustme

from support import MockProvider, Sandbox, answer, wait_until
from support.exchange import made_up_key
from support.nginx import NGINX, Nginx, run_nginx
from support.runs import about, answer_text, dollars, question, statuses
from support.sandbox import WIRES, provider_urls

pytestmark = pytest.mark.skipif(not NGINX, reason="There is no nginx; run scripts/setup --dev.")

AUTHORITY = trustme.CA()
GOOD = AUTHORITY.issue_cert("127.0.0.1")
YESTERDAY = datetime.now(timezone.utc) - timedelta(days=1)

Serve = Callable[..., Nginx]


@pytest.fixture
def serve(sandbox: Sandbox, tmp_path: Path) -> Iterator[Serve]:
    """Starts an nginx in front of the mock. The sandbox trusts AUTHORITY alone."""
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    sandbox.env["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    with contextlib.ExitStack() as stack:
        yield lambda directives="", certificate=GOOD: stack.enter_context(
            run_nginx(sandbox.mock.url, certificate, directives)
        )


def behind(sandbox: Sandbox, nginx: Nginx, *wires: str) -> list[str]:
    """Add a model on each wire, named after it."""
    for wire in wires:
        version = "/v1" if wire in ("chat", "responses") else ""
        sandbox.add_provider(f"lab-{wire}", wire, base_url=f"{nginx.url}/lab-{wire}{version}")
        sandbox.add_models(wire, wire=wire)
    return list(wires)


def test_the_largest_panel_shares_one_connection_on_every_wire(
    sandbox: Sandbox, mock: MockProvider, serve: Serve
) -> None:
    nginx, release, text = serve(), threading.Event(), "Größe, 速度 and 🦆. " * 40
    mock.default = answer(text, pause=release)

    process = sandbox.start("panel", question(*(f"{m}:16" for m in behind(sandbox, nginx, *WIRES))))
    wait_until(lambda: mock.peak_concurrency == 64, "every stream to be open at once")
    release.set()
    result = process.result()

    assert list(statuses(result).values()) == ["OK"] * 64
    assert all(answer_text(sandbox, result, f"{wire}-16").startswith(text[:-1]) for wire in WIRES)
    assert result["cost_usd"] == pytest.approx(dollars(mock.bill()), abs=64e-6)
    (visit,) = set(nginx.visits(64))
    assert (visit.protocol, visit.status) == ("HTTP/2.0", "200")


def test_streams_past_the_servers_limit_go_on_other_connections(
    sandbox: Sandbox, mock: MockProvider, serve: Serve
) -> None:
    nginx, release = serve("http2_max_concurrent_streams 4;"), threading.Event()
    behind(sandbox, nginx, "chat")
    mock.default = answer(pause=release)

    process = sandbox.start("panel", question("chat:20"))
    wait_until(lambda: mock.peak_concurrency == 20, "every stream to be open at once")
    release.set()
    result = process.result()

    assert list(statuses(result).values()) == ["OK"] * 20
    assert len(mock.requests) == 20
    assert (result["cost_usd"], result["cost_known"]) == (about(dollars(mock.bill())), True)
    assert {visit.protocol for visit in nginx.visits(20)} == {"HTTP/2.0"}
    assert 5 <= len({visit.connection for visit in nginx.visits()}) < 20


@pytest.mark.parametrize(("allowed", "members"), [(10, 16), (2, 64)])
def test_calls_that_a_goaway_turns_back_are_made_again_and_paid_for_once(
    sandbox: Sandbox, mock: MockProvider, serve: Serve, allowed: int, members: int
) -> None:
    nginx = serve(f"keepalive_requests {allowed};")  # after so many, it sends GOAWAY
    behind(sandbox, nginx, "chat")

    result = sandbox.call("panel", question(f"chat:{members}"))

    assert [each.get("error") for each in result["manifest"]] == [None] * members
    assert len(mock.requests) == members
    assert (result["cost_usd"], result["cost_known"]) == (about(dollars(mock.bill())), True)
    assert len({visit.connection for visit in nginx.visits(members)}) >= members / allowed


@pytest.mark.parametrize(
    ("certificate", "cause"),
    [
        pytest.param(trustme.CA().issue_cert("127.0.0.1"), "issuer", id="unknown issuer"),
        pytest.param(AUTHORITY.issue_cert("other.example.invalid"), "name", id="wrong name"),
        pytest.param(AUTHORITY.issue_cert("127.0.0.1", not_after=YESTERDAY), "expired", id="old"),
    ],
)
def test_a_bad_certificate_is_refused_before_the_key_is_sent(
    sandbox: Sandbox, mock: MockProvider, serve: Serve, certificate: trustme.LeafCert, cause: str
) -> None:
    nginx = serve(certificate=certificate)
    models = [*behind(sandbox, nginx, *WIRES), *sandbox.add_models("plain", provider="near")]

    result = sandbox.call("panel", question(*models))

    for each in result["manifest"][:-1]:
        assert "certificate" in each["error"]
        assert cause in each["error"]
        assert not each["cost_usd"]
    assert not nginx.visits()
    assert [request.model for request in mock.requests] == ["plain"]


def redirecting(serve: Serve, status: int = 307) -> tuple[Nginx, Nginx]:
    """A server that redirects everything, and the one that it points to, which keeps a log."""
    elsewhere = serve()
    return serve(f"return {status} {elsewhere.url}$request_uri;"), elsewhere


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_no_wire_follows_a_redirect(sandbox: Sandbox, serve: Serve, status: int) -> None:
    nginx, elsewhere = redirecting(serve, status)

    error = sandbox.call_error("panel", question(*behind(sandbox, nginx, *WIRES)))

    assert f"redirects to {elsewhere.url}" in error["message"]
    assert {visit.status for visit in nginx.visits(len(WIRES))} == {str(status)}
    assert not elsewhere.visits()


@pytest.mark.parametrize("provider", ["anthropic", "openai", "gemini"])
def test_a_keys_test_follows_no_redirect(sandbox: Sandbox, serve: Serve, provider: str) -> None:
    nginx, elsewhere = redirecting(serve)
    sandbox.use(provider)
    sandbox.env |= provider_urls(nginx.url, [provider])

    done = sandbox.run("keys", "test", provider)

    assert done.returncode == 1
    assert "redirects to" in done.stdout + done.stderr
    assert nginx.visits(1)
    assert not elsewhere.visits()


@pytest.mark.parametrize("embedder", ["a provider", "RAG_EMBED_URL"])
def test_an_embedder_follows_no_redirect(sandbox: Sandbox, serve: Serve, embedder: str) -> None:
    nginx, elsewhere = redirecting(serve)
    if embedder == "RAG_EMBED_URL":
        sandbox.env[embedder] = nginx.url
    else:
        behind(sandbox, nginx, "chat")
        sandbox.configure(defaults={"embedding_model": "lab-chat/embedder"})
    (sandbox.cwd / "notes.txt").write_text("The kettle is in the shed.")

    result = sandbox.call("rag_upload_files", {"paths": ["notes.txt"]})

    assert "redirects to" in result["embeddingError"]
    assert nginx.visits(1)
    assert not elsewhere.visits()


@pytest.mark.parametrize("command", [("models", "refresh"), ("docs", "setup")], ids=" ".join)
def test_a_download_follows_a_redirect_without_the_password(
    sandbox: Sandbox, serve: Serve, command: tuple[str, str]
) -> None:
    answers_by_key = "if ($http_authorization) { return 403; }"
    elsewhere = serve(f"{answers_by_key} return 404;")
    nginx = serve(f"if ($http_authorization) {{ return 307 {elsewhere.url}$request_uri; }}")
    mirror = nginx.url.replace("://", f"://me:{made_up_key('mirror')}@")
    sandbox.env |= {"HF_ENDPOINT": mirror, "PIP_INDEX_URL": mirror}

    done = sandbox.run(*command, "--from", mirror)

    assert {visit.status for visit in nginx.visits(1)} == {"307"}
    assert {visit.status for visit in elsewhere.visits(1)} == {"404"}
    assert made_up_key("mirror") not in done.stdout + done.stderr


def test_a_download_is_not_led_out_of_tls(sandbox: Sandbox, serve: Serve) -> None:
    nginx = serve(f"return 302 {sandbox.closed.url}/prices.json;")

    done = sandbox.run("models", "refresh", "--from", nginx.url)

    assert "which was not followed" in done.stderr
