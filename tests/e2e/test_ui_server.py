"""`consult ui`: one server for each home folder, the way in, its routes, and many tabs."""

import contextlib
import json
import os
import socket
import socketserver
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support import MockProvider, Sandbox, wait_until
from support.browser import App
from support.exchange import Json
from support.http_server import Ui
from support.mcp_client import Connection, stall
from support.runs import QUESTION, only_run, question
from support.sandbox import PATIENCE


def uploads(sandbox: Sandbox) -> list[Path]:
    return list(sandbox.state.glob("uploads/*"))


def test_the_link_is_exchanged_for_a_cookie(sandbox: Sandbox) -> None:
    ui = Ui(sandbox)
    token = (sandbox.state / "ui-token").read_text().strip()
    assert ui.link == f"http://127.0.0.1:{ui.port}/?token={token}"

    for link in ("/", "/?token=wrong", "/?ticket=../ui-token"):
        locked = ui.visit(link)
        assert (locked.status, locked.headers["Set-Cookie"]) == (401, None)
        assert b"consult ui" in locked.body
    assert ui.visit("/events").status == 401
    assert ui.visit("/ui/app.js").status == 200
    assert ui.visit("/ui/../catalog.json").status == 404

    entered = ui.visit(ui.link)
    cookie, *attributes = entered.headers["Set-Cookie"].split("; ")
    assert (entered.status, entered.headers["Location"]) == (303, "./")
    assert {"HttpOnly", "SameSite=Strict"} <= set(attributes)
    assert b"app.js" in ui.visit("/", Cookie=cookie).body

    other = Ui(sandbox, env={"CONSULT_HOME": str(sandbox.home / "other")})
    assert other.visit(other.link).headers["Set-Cookie"].split("=")[0] != cookie.split("=")[0]


@pytest.mark.threads
def test_racing_starts_give_one_server_whose_port_outlasts_it(sandbox: Sandbox) -> None:
    racers = [sandbox.spawn("ui", "--no-open") for _ in range(5)]
    (link,) = {racer.stdout.readline().strip() for racer in racers if racer.stdout}
    wait_until(lambda: [racer.poll() for racer in racers].count(0) == 4, "all but one to leave")

    (server,) = (racer for racer in racers if racer.poll() is None)
    server.kill()
    server.wait()
    again = Ui(sandbox)
    assert again.link == link
    again.stop()

    with socket.create_server(("127.0.0.1", again.port)):
        refused = sandbox.run("ui", "--no-open", "--port", str(again.port))
        assert refused.returncode
        assert str(again.port) in refused.stderr
        moved = Ui(sandbox)
    assert moved.port != again.port
    moved.stop()

    (sandbox.state / "ui-server").write_bytes(b'{"port": \xff')
    assert Ui(sandbox).api("list_runs")["runs"] == []


def test_the_browser_gets_a_ticket_that_works_once(sandbox: Sandbox) -> None:
    seen, browser = sandbox.home / "seen", sandbox.bin / "my-browser"
    browser.write_text(
        f"#!{sys.executable}\nimport os, sys\nprint('noise')\n"
        f"open('{seen}.new', 'w').write(' '.join(sys.argv[1:]))\nos.rename('{seen}.new', '{seen}')"
    )
    browser.chmod(0o700)
    ui = Ui(sandbox, "--open")
    wait_until(lambda: "No browser was found" in ui.process.log.read_text())

    second = sandbox.run("ui", env={"BROWSER": "absent:my-browser --new-tab %s"})
    assert (second.returncode, second.stdout) == (0, f"{ui.link}\n")
    wait_until(seen.exists, "the browser to start")
    flag, link = seen.read_text().split()

    assert flag == "--new-tab"
    assert ui.token not in link
    assert [ui.visit(link).status for _ in range(2)] == [303, 401]
    (sandbox.state / "ui-tickets" / "1000-expired").touch()
    assert ui.visit("/?ticket=1000-expired").status == 401


def test_a_server_with_another_token_can_still_be_entered(sandbox: Sandbox) -> None:
    token = "a+token/with=signs&more#0123456789"
    ui = Ui(sandbox, env={"CONSULT_HTTP_TOKEN": token})
    assert ui.token == token
    assert ui.visit(ui.link).status == 303
    assert ui.visit(Ui(sandbox).link).status == 303
    assert token not in (sandbox.state / "ui-server").read_text()


def test_only_the_pages_operations_are_offered(sandbox: Sandbox) -> None:
    ui = Ui(sandbox)
    for op in ("export_run", "install", "nonsense"):
        assert ui.request("POST", f"/api/{op}", {}).status == 404

    plain = ui.request("POST", "/api/panel", {})
    from_page = ui.request("POST", "/api/panel", {}, {"X-Consult-Page": "1"})
    assert (plain.status, from_page.status) == (400, 200)
    assert from_page.json == plain.json


@pytest.mark.threads
def test_a_run_is_answered_at_once_and_left_resumable(sandbox: Sandbox) -> None:
    sandbox.add_models("slow")
    release = stall(sandbox)
    ui = Ui(sandbox)
    assert ui.api("panel", question("slow"))["state"] == "running"
    ui.stop()
    release.set()
    assert only_run(sandbox)["state"] == "interrupted"


def test_estimates_leave_nothing_behind(sandbox: Sandbox, mock: MockProvider) -> None:
    models = sandbox.add_models("ada", "bob")
    ui = Ui(sandbox)
    for op, args in {
        "consult": {"prompt": QUESTION},
        "sequence": {"prompts": [QUESTION, "And then?"]},
        "consult_agent": {"question": QUESTION, "model": models[0]},
    }.items():
        assert ui.api(op, args | {"dry_run": True})["estimated_usd"] > 0

    assert not mock.requests
    assert not sandbox.query("SELECT id FROM runs UNION SELECT id FROM conversations")
    assert not (sandbox.state / "runs").exists()


@pytest.mark.threads
def test_changes_to_the_store_and_the_settings_are_announced(sandbox: Sandbox) -> None:
    ui = Ui(sandbox)
    headers = ui.head("GET", "/events").replace("HTTP/1.1", "HTTP/1.0")
    with ui.connect(headers) as connection, connection.makefile() as lines:
        assert "200" in lines.readline()
        news = (json.loads(line[5:]) for line in lines if line.startswith("data:"))

        (sandbox.state / ".env").write_text("LAB_KEY=made-up\n")
        assert next(news) == {"store": False, "settings": True}
        sandbox.call("rag_add_memory", {"title": "T", "content": "C", "category": "db"})
        assert any(each["store"] for each in news)
        sandbox.configure(defaults={"max_run_usd": 1})
        assert any(each["settings"] for each in news)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../config.json", "config.json"),
        ("C:\\Users\\me\\my notes.txt", "my notes.txt"),
        ("..", "unnamed"),
        ("two\nlines.md", "two_lines.md"),
        ("é" * 300 + ".pdf", "é" * 92 + "….pdf"),
    ],
    ids=["parents", "windows", "dots", "line break", "long"],
)
def test_an_upload_s_name_is_made_safe(sandbox: Sandbox, given: str, kept: str) -> None:
    path = Ui(sandbox).upload(given, b"\0any bytes\xff")
    assert (path.parents[1], path.name) == (sandbox.state / "uploads", kept)
    assert path.read_bytes() == b"\0any bytes\xff"


@pytest.mark.threads
def test_uploads_do_not_pile_up(sandbox: Sandbox) -> None:
    ui = Ui(sandbox)
    old = ui.upload("old.txt", b"Old.").parent
    old.rename(old.with_name("1000-" + old.name.split("-")[1]))
    fresh = ui.upload("fresh.txt", b"Fresh.")
    assert uploads(sandbox) == [fresh.parent]

    own = sandbox.cwd / "own.txt"
    own.write_text("The user's own.")
    assert not ui.api("discard_upload", {"path": str(own)})["discarded"]
    assert ui.request("POST", "/api/store_upload", {"path": str(own)}).status == 400
    assert own.exists()

    sandbox.call("gc")
    assert fresh.exists()
    sandbox.call("gc", {"older_than_days": 0})
    assert not uploads(sandbox)


def test_an_uploaded_document_needs_no_file_and_agents_find_it(sandbox: Sandbox) -> None:
    ui = Ui(sandbox)

    def store(content: bytes, **choices: str) -> Json:
        return ui.api("store_upload", {"path": str(ui.upload("kettle.md", content)), **choices})

    (first,) = store(b"The kettle is in the shed.")["uploaded"]
    assert store(b"The kettle is lost.")["skipped"]
    (fault,) = store(os.urandom(64) + b"\0" * 64, ifExists="replace")["errors"]
    assert fault["error"].startswith("kettle.md ")
    assert not uploads(sandbox)

    agent = Connection(sandbox)
    (hit,) = agent.call("rag_search", {"query": "kettle"})["hits"]
    assert hit["snippet"] == "The kettle is in the shed."
    assert "stale" not in hit
    assert "Upload: kettle.md" in sandbox.run("docs", "list").stdout

    (second,) = store(b"The kettle is in the loft.", ifExists="replace")["uploaded"]
    (third,) = store(b"The kettle is in the van.", ifExists="allow")["uploaded"]
    assert first["documentId"] == second["documentId"] != third["documentId"]


def test_ten_tabs_are_all_live(app: App, sandbox: Sandbox) -> None:
    window = app.window()
    tabs = [app.open("runs", window) for _ in range(10)]
    for tab in tabs:
        expect(tab.get_by_text("No runs yet")).to_be_visible()
    tabs.pop(0).close()  # the one that listened for the others

    sandbox.call("rag_add_memory", {"title": "Kettle", "content": "In the shed.", "category": "db"})
    tabs[0].goto(f"{app.url}/#/knowledge")
    expect(tabs[0].get_by_text("In the shed.")).to_be_visible()
    sandbox.call("rag_add_memory", {"title": "Spade", "content": "In the van.", "category": "db"})
    sandbox.call("panel", question(*sandbox.add_models("ada")))

    expect(tabs[0].get_by_text("In the van.")).to_be_visible()
    for tab in tabs[1:]:
        expect(tab.get_by_role("link", name=QUESTION)).to_be_visible()


def pump(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


@contextlib.contextmanager
def forwarded(port: int) -> Iterator[int]:
    """Another port that leads to this one, as `ssh -L` gives."""

    class Forward(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as server:
                threading.Thread(target=pump, args=(self.request, server), daemon=True).start()
                pump(server, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as forwarder:
        forwarder.daemon_threads = True
        threading.Thread(target=forwarder.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield forwarder.server_address[1]
        finally:
            forwarder.shutdown()


def test_a_link_on_another_site_leads_in_through_a_forwarded_port(
    app: App, sandbox: Sandbox
) -> None:
    app.start()
    with forwarded(int(urlsplit(app.url).port or 0)) as port:
        origin, page = f"http://localhost:{port}", app.window().new_page()
        link = f'<a href="{app.link.replace(app.url, origin)}#/knowledge">Open</a>'
        page.route(f"{app.url}/notes", lambda r: r.fulfill(content_type="text/html", body=link))
        page.goto(f"{app.url}/notes")
        page.get_by_role("link").click()

        expect(page).to_have_url(f"{origin}/#/knowledge")
        page.reload()
        note = {"name": "far.txt", "mimeType": "text/plain", "buffer": b"From far away."}
        page.locator("input[type=file]").set_input_files(note)
        expect(page.get_by_role("button", name="far.txt")).to_be_visible()
        sandbox.call("rag_add_memory", {"title": "Near", "content": "Close by.", "category": "db"})
        expect(page.get_by_text("Close by.")).to_be_visible()
        page.close()
