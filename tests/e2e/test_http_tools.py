"""The tools as JSON routes of `consult serve --http`."""

import json
import signal
import socket
import threading

import pytest

from support import Failure, MockProvider, Sandbox, answer, wait_until
from support.http_server import HttpServer
from support.runs import QUESTION, only_run, question, statuses, stored_answer

pytestmark = pytest.mark.threads

RUN_LIMIT = 32


def test_a_panel_answers(sandbox: Sandbox, mock: MockProvider) -> None:
    models = sandbox.add_models("ada", "bo")

    result = HttpServer(sandbox).call("panel", question(*models))

    assert (result["state"], statuses(result)) == ("done", {"ada": "OK", "bo": "OK"})
    assert only_run(sandbox)["run_id"] == result["run_id"]
    assert len(mock.requests) == 2


def test_only_the_tools_asked_for_are_served_and_described(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox, "--tools", "chat")

    listed = {tool["name"] for tool in server.request("GET", "/tools").json["tools"]}
    paths = server.request("GET", "/openapi.json").json["paths"]

    chat = {"consult_agent", "continue_conversation", "end_conversation"}
    assert listed == chat | {"get_run", "resume_run", "cancel_run"}
    assert {path for path in paths if path.startswith("/tools/")} == {f"/tools/{n}" for n in listed}
    assert server.request("POST", "/tools/panel", question("ada")).status == 404


def test_the_users_own_operations_are_out_of_reach(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)

    for name in ("settings", "install", "export_run", "doctor", "gc", "get_run%00", "", "%ff"):
        assert server.request("POST", f"/tools/{name}", {}).status == 404, name
    assert "Did you mean panel?" in server.request("POST", "/tools/pannel", {}).message


def test_each_failure_has_its_status(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    mock.script("ada", Failure("bad_key"))
    server = HttpServer(sandbox)

    for tool, args, status, code in [
        ("panel", {"promt": QUESTION}, 400, "invalid_input"),
        ("panel", question("nobody"), 400, "unknown_model"),
        ("get_run", {"run_id": "20260101-000000-abcd"}, 404, "run_not_found"),
        ("panel", question("ada"), 424, "upstream_error"),
    ]:
        reply = server.request("POST", f"/tools/{tool}", args)
        assert (reply.status, reply.json["error"]["code"]) == (status, code), reply.body


def test_a_body_is_read_as_people_send_it(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)
    text = '{\r\n"run_id": "café"\r\n}'

    for body, kind in [
        (text.encode(), None),
        (text.encode(), "application/x-www-form-urlencoded"),
        (text.encode(), "Application/JSON; charset=utf-8"),
        (text.encode("utf-8-sig"), "application/json"),
        (text.encode("utf-16"), "application/json"),
        (iter([text[:5].encode(), text[5:].encode()]), "application/json"),
    ]:
        reply = server.request("POST", "/tools/get_run", body, {"Content-Type": kind})
        assert "café" in reply.message, (body, kind)
    assert server.request("POST", "/tools/get_run").json["runs"] == []


def test_a_body_that_is_no_json_object_is_refused(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)

    for body in (b"{", b"[]", b"null", b"run_id=1", b"\0", b"\xff\xfe\0", b"[" * 100_000):
        assert server.request("POST", "/tools/get_run", body).status == 400, body[:9]
    for headers in ({"Content-Type": "application/xml"}, {"Content-Encoding": "gzip"}):
        assert server.request("POST", "/tools/get_run", {}, headers).status == 415


def test_a_wrong_path_or_method_is_explained(sandbox: Sandbox) -> None:
    server = HttpServer(sandbox)

    assert server.request("GET", "/nothing").status == 404
    for method, path, allowed in [("GET", "/tools/panel", "POST"), ("PUT", "/tools", "GET, HEAD")]:
        reply = server.request(method, path)
        assert (reply.status, reply.headers["Allow"]) == (405, allowed)
    head = server.request("HEAD", "/health")
    assert (head.status, head.body) == (200, b"")


def test_a_file_outside_the_roots_is_not_read(sandbox: Sandbox, mock: MockProvider) -> None:
    (sandbox.home / "diary.txt").write_text("Private.")
    args = question(*sandbox.add_models("ada"), attachments=[str(sandbox.home / "diary.txt")])

    reply = HttpServer(sandbox).request("POST", "/tools/panel", args)

    assert (reply.status, mock.requests) == (400, [])
    assert "trusted" in reply.message


def test_a_long_result_is_cut_as_for_an_agent(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("ada", answer("Measure it. " * 3000))
    sandbox.add_models("ada")
    server = HttpServer(sandbox)
    run = server.call("panel", question("ada"))

    page = server.request("POST", "/tools/get_run", {"run_id": run["run_id"], "slug": "ada"})

    assert len(page.body) <= 16_000
    assert page.json["next_offset"] > 0


def test_a_run_goes_on_after_the_wait(sandbox: Sandbox, mock: MockProvider) -> None:
    release = threading.Event()
    mock.script("ada", answer(wait=release))
    sandbox.add_models("ada")
    server = HttpServer(sandbox, "--wait", "0")

    begun = server.call("panel", question("ada"))
    release.set()
    ended = server.call("get_run", {"run_id": begun["run_id"], "wait_sec": 50})

    assert (begun["state"], ended["state"]) == ("running", "done")


def test_a_run_that_calls_nobody_comes_back_finished(sandbox: Sandbox) -> None:
    models = sandbox.add_models("ada")
    server = HttpServer(sandbox, "--wait", "0")

    for more in [{"dry_run": True}, {"max_run_usd": 0.000001}] * 5:
        result = server.call("panel", question(*models, **more))
        assert result["state"] != "running"
        assert result["estimated_usd"] > 0


def test_a_run_outlives_its_client(sandbox: Sandbox, mock: MockProvider) -> None:
    release = threading.Event()
    mock.script("ada", answer(wait=release))
    body = json.dumps(question(*sandbox.add_models("ada")))
    server = HttpServer(sandbox)

    head = server.head("POST", "/tools/panel", f"Content-Length: {len(body)}")
    with server.connect(head + body) as client:
        wait_until(lambda: mock.requests)
        client.shutdown(socket.SHUT_WR)
        assert client.recv(100).startswith(b"HTTP/1.1 503")
    release.set()

    assert server.call("get_run", {"run_id": "last"})["state"] == "done"


def test_runs_at_once_are_limited(sandbox: Sandbox, mock: MockProvider) -> None:
    release = threading.Event()
    mock.script("ada", answer(wait=release))
    args = question(*sandbox.add_models("ada"))
    server = HttpServer(sandbox, "--wait", "0")
    runs = [server.call("panel", args) for _ in range(RUN_LIMIT)]

    refused = server.request("POST", "/tools/panel", args)
    server.call("cancel_run", {"run_id": runs[0]["run_id"]})

    assert (refused.status, refused.headers["Retry-After"]) == (429, "5")
    wait_until(lambda: server.request("POST", "/tools/panel", args).status == 200, "a free place")
    release.set()


@pytest.mark.parametrize(("number", "wait"), [(signal.SIGTERM, "0"), (signal.SIGINT, "60")])
def test_a_signal_leaves_runs_resumable(
    sandbox: Sandbox, mock: MockProvider, number: int, wait: str
) -> None:
    release = threading.Event()
    mock.script("slow", answer(wait=release))
    body = json.dumps(question(*sandbox.add_models("ada", "slow")))
    server = HttpServer(sandbox, "--wait", wait)

    with server.connect(server.head("POST", "/tools/panel", f"Content-Length: {len(body)}") + body):
        wait_until(lambda: len(mock.requests) == 2)
        run_id = only_run(sandbox)["run_id"]
        wait_until(lambda: stored_answer(sandbox, run_id, "ada"))
        server.process.send_signal(number)
        assert server.process.finish().returncode == 0
    release.set()

    assert only_run(sandbox)["state"] == "interrupted"
    assert sandbox.call("resume_run", {"run_id": run_id})["state"] == "done"
    assert len(mock.calls("ada")) == 1
