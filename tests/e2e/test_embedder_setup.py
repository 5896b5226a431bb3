"""`consult docs setup` and `consult docs embed`, with the real model and runtime."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest

from support import Sandbox, wait_until
from support.embedder import PINS, RUNTIME, embedder_files, install_embedder
from support.mcp_client import Connection

QUESTION = {"query": "appliance for boiling water"}
FILES = ["model.onnx", "onnxruntime", "vocab.txt"]

needs_the_wheel = pytest.mark.skipif(
    any(any(Path(folder).glob("libonnxruntime.*")) for folder in PINS["library_folders"]),
    reason="This machine has an ONNX Runtime of its own, so the wheel is not used.",
)


class Mirror(ThreadingHTTPServer):
    """Both a hub, whose files are behind a redirect, and a package index, with relative links."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults: dict[str, str] = {}  # by file name
        self.served: list[str] = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Mirror

    def log_message(self, format: str, *args: Any) -> None:
        """Files are recorded, not logged."""

    def do_GET(self) -> None:
        name = self.path.rpartition("/")[2]
        fault = self.server.faults.get(name)
        if self.path == "/simple/onnxruntime/":
            links = ["other.whl", RUNTIME["wheel"]["path"]]
            page = "".join(f'<a href="../../files/{link}#sha256=0">{link}</a>' for link in links)
            self._send(page.encode())
        elif self.path.startswith(f"/{PINS['repository']}/resolve/main/") or fault == "loop":
            self.send_response(302)
            self.send_header("Location", f"/files/{name}")
            self.end_headers()
        elif fault == "busy":
            self.send_error(503)
        elif fault != "missing" and self.path.startswith("/files/"):
            self.server.served.append(name)
            self._send((embedder_files() / name).read_bytes(), fault)
        elif self.path == "/empty/onnxruntime/":
            self._send(b"<html></html>")
        else:
            self.send_error(404)

    def _send(self, content: bytes, fault: str | None = None) -> None:
        if fault == "altered":
            content = content[:-1] + b"?"
        self.send_response(200)
        self.send_header("Content-Length", str(2**40 if fault == "huge" else len(content)))
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(content[:1000] if fault in ("cut", "stalled") else content)
        if fault == "stalled":
            self.server.closing.wait()


@pytest.fixture
def mirror(sandbox: Sandbox) -> Iterator[Mirror]:
    embedder_files()
    server = Mirror()
    sandbox.env |= {"HF_ENDPOINT": server.url, "PIP_INDEX_URL": f"{server.url}/simple"}
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def add_notes(sandbox: Sandbox) -> None:
    (sandbox.cwd / "a.txt").write_text("The electric kettle makes hot tea.")
    (sandbox.cwd / "b.txt").write_text("Invoices are due within thirty days.")
    assert sandbox.run("docs", "add", "a.txt", "b.txt").returncode == 0


def finds_by_meaning(sandbox: Sandbox) -> bool:
    return "kettle" in str(sandbox.call("rag_search", QUESTION))


def installed(sandbox: Sandbox) -> list[str]:
    return sorted(path.name for path in sandbox.state.glob("embedder*/*"))


def set_up(sandbox: Sandbox, *flags: str) -> dict[str, Any]:
    return sandbox.spawn("docs", "setup", "--json", *flags).result()


def test_setup_downloads_once_and_embeds_what_is_stored(sandbox: Sandbox, mirror: Mirror) -> None:
    add_notes(sandbox)
    assert not finds_by_meaning(sandbox)
    assert "consult docs setup" in sandbox.run("docs", "embed").stderr
    assert mirror.served == []

    first = sandbox.run("docs", "setup")

    assert first.returncode == 0, first.stderr
    assert "Installed all-MiniLM-L6-v2" in first.stdout
    assert "Embedded 2 passages" in first.stdout
    assert "Downloading model.onnx: 86 of 86 MiB" in first.stderr
    assert installed(sandbox) == FILES
    assert finds_by_meaning(sandbox)

    mirror.served.clear()
    second = set_up(sandbox)
    assert (second["changed"], second["embedded"], mirror.served) == (False, 0, [])


def test_from_a_url_wins_over_the_variable(sandbox: Sandbox, mirror: Mirror) -> None:
    sandbox.env["HF_ENDPOINT"] = sandbox.closed.url

    assert set_up(sandbox, "--from", f"{mirror.url}/")["changed"]
    assert "model.onnx" in mirror.served


def test_from_a_folder_downloads_nothing(sandbox: Sandbox, mirror: Mirror) -> None:
    folder = sandbox.cwd / "my files"
    (folder / "onnx").mkdir(parents=True)
    for pin in (RUNTIME["wheel"], PINS["vocabulary"]):
        (folder / pin["path"]).symlink_to(embedder_files() / pin["path"])

    assert "has no onnx/model.onnx" in set_up(sandbox, "--from", "my files")["error"]["message"]
    (folder / "model.onnx").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "wrong checksum" in set_up(sandbox, "--from", "my files")["error"]["message"]
    assert "neither a folder nor" in set_up(sandbox, "--from", "nowhere")["error"]["message"]
    assert installed(sandbox) == []

    (folder / "onnx/model.onnx").symlink_to(embedder_files() / "model.onnx")
    assert set_up(sandbox, "--from", "my files")["changed"]
    assert (installed(sandbox), mirror.served) == (FILES, [])


@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        ("model.onnx", "altered", "wrong checksum"),
        ("model.onnx", "cut", "Cannot download"),
        ("vocab.txt", "missing", "HTTP 404"),
        ("vocab.txt", "busy", "HTTP 503. Try again later"),
        ("vocab.txt", "loop", "redirects too often"),
        ("vocab.txt", "huge", "Cannot download"),
        pytest.param(RUNTIME["wheel"]["path"], "altered", "wrong checksum", marks=needs_the_wheel),
    ],
)
def test_a_bad_download_installs_nothing(
    sandbox: Sandbox, mirror: Mirror, name: str, fault: str, cause: str
) -> None:
    mirror.faults[name] = fault

    message = set_up(sandbox)["error"]["message"]

    assert cause in message
    assert name in message
    assert installed(sandbox) == []


@needs_the_wheel
def test_an_index_without_the_wheel_is_named_without_its_password(
    sandbox: Sandbox, mirror: Mirror
) -> None:
    sandbox.env["PIP_INDEX_URL"] = mirror.url.replace("//", "//me:made-up@") + "/empty"

    message = set_up(sandbox)["error"]["message"]

    assert f"{mirror.url}/empty/onnxruntime/ does not list" in message
    assert "made-up" not in message


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_setup_can_be_run_again(
    sandbox: Sandbox, mirror: Mirror, ending: signal.Signals
) -> None:
    mirror.faults["model.onnx"] = "stalled"
    first = sandbox.spawn("docs", "setup")
    wait_until(lambda: "model.onnx" in mirror.served)
    assert "Another `consult docs setup`" in set_up(sandbox)["error"]["message"]

    first.send_signal(ending)

    assert first.finish().returncode != 0
    assert not (sandbox.state / "embedder").exists()
    mirror.faults.clear()
    assert set_up(sandbox)["changed"]
    assert installed(sandbox) == FILES


@pytest.mark.parametrize("name", FILES)
def test_damage_leaves_keyword_search_and_setup_mends_it(
    sandbox: Sandbox, mirror: Mirror, name: str
) -> None:
    install_embedder(sandbox)
    (sandbox.state / "embedder" / name).unlink()
    (sandbox.state / "embedder" / name).write_text("Damaged.\n")
    add_notes(sandbox)
    assert sandbox.call("rag_search", {"query": "kettle"})["mode"].startswith("keyword")
    assert "`consult docs setup` to repair" in sandbox.run("docs", "embed").stderr

    assert set_up(sandbox)["embedded"] == 2
    assert len(mirror.served) <= 1
    assert finds_by_meaning(sandbox)


def test_a_runtime_on_the_machine_is_linked_to(sandbox: Sandbox, mirror: Mirror) -> None:
    libraries = sandbox.home / "conda/lib"
    libraries.mkdir(parents=True)
    (libraries / "libonnxruntime.so").write_text("Not a library.")
    (libraries / "libonnxruntime.so.1").symlink_to(embedder_files() / "onnxruntime")
    sandbox.env["CONDA_PREFIX"] = str(libraries.parent)

    assert set_up(sandbox)["changed"]
    assert (sandbox.state / "embedder/onnxruntime").readlink() == libraries / "libonnxruntime.so.1"
    assert mirror.served == ["vocab.txt", "model.onnx"]


def test_the_setting_names_the_runtime(sandbox: Sandbox, mirror: Mirror) -> None:
    sandbox.env["CONSULT_ONNXRUNTIME"] = str(embedder_files() / "vocab.txt")
    assert "CONSULT_ONNXRUNTIME" in set_up(sandbox)["error"]["message"]
    assert mirror.served == []

    runtime = (embedder_files() / "onnxruntime").resolve()
    sandbox.env["CONSULT_ONNXRUNTIME"] = str(runtime)
    assert set_up(sandbox)["runtime"] == str(runtime)
    assert not set_up(sandbox)["changed"]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_the_server_loads_the_runtime_only_to_search(sandbox: Sandbox) -> None:
    install_embedder(sandbox)
    add_notes(sandbox)
    server = Connection(sandbox, "--tools", "rag")
    maps = Path(f"/proc/{server.process.pid}/maps")

    names = {tool["name"] for tool in server.result("tools/list")["tools"]}

    assert "rag_search" in names
    assert not names & {"install_embedder", "embed_documents"}
    assert "onnx" not in maps.read_text()
    assert "kettle" in str(server.call("rag_search", QUESTION))
    assert "onnxruntime" in maps.read_text()
    server.close()
