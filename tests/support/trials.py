"""Ways to hand consult an input of a given size. Each checks that it was taken, or raises."""

import contextlib
import gzip
import itertools
import json
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .embeddings import MockEmbeddings
from .exchange import Json, Reply
from .http_server import HttpServer, Response, Ui, read_response
from .mcp_client import Connection
from .reviewing import commit, found
from .runs import question
from .sandbox import Sandbox
from .stand_in import CLAUDE_INIT, CLAUDE_RESULT, StandIn
from .tasks import ending
from .workflows import stages

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
LINE = b"The kettle is in the shed, behind the old ladder that we kept.\n\n"
PLAIN_REPLY = b'{"choices": [{"message": {"content": "Yes."}, "finish_reason": "stop"}]}'
STREAM_END = b'data: {"choices": [{"delta": {"content": "Yes."}, "finish_reason": "stop"}]}\n\n'
FREE = {"input_usd_per_mtok": 0, "output_usd_per_mtok": 0}


class Refused(Exception):
    """What consult said when it turned the input down."""


def prose(size: int) -> bytes:
    return (LINE * (size // len(LINE) + 1))[:size]


def fill(path: Path, size: int, start: bytes | None = None) -> str:
    """A file of prose, or of `start` and then spaces. From 1 GiB, nearly all of it is a hole."""
    written = size if size < GIB else MIB
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(prose(written) if start is None else start.ljust(written))
    os.truncate(path, size)
    return str(path)


def command(box: Sandbox, *args: str, text: str | None = None, **options: Any) -> str:
    """With no deadline, since the cap on CPU is the measure, and a busy machine is slow."""
    process = box.spawn(*args, **options)
    output, errors = process.communicate(text)[0], process.log.read_text()
    assert process.returncode in (0, 1, 2), f"It was killed ({process.returncode}): {errors}"
    if process.returncode:
        raise Refused(output + errors)
    return output


def tool(box: Sandbox, name: str, args: Json | str) -> Json:
    text = args if isinstance(args, str) else json.dumps(args)
    return dict(json.loads(command(box, "call", name, "-", text=text)))


def model(box: Sandbox) -> str:
    return box.add_models("ada", pricing=FREE)[0]


def ask(box: Sandbox, **args: Any) -> None:
    assert not tool(box, "panel", question(model(box), **args))["partial"]


def attachment(box: Sandbox, size: int) -> None:
    ask(box, attachments=[fill(box.cwd / "big.txt", size)])


def attachments(box: Sandbox, count: int) -> None:
    """Each is as large as one may be."""
    paths = [box.cwd / f"{number}.txt" for number in range(count)]
    fill(paths[0], 5 * MIB)
    for path in paths[1:]:
        path.hardlink_to(paths[0])
    ask(box, attachments=list(map(str, paths)))


def prompt(box: Sandbox, size: int) -> None:
    """Put to eight members."""
    with Path(fill(box.cwd / "prompt.txt", size)).open() as text:
        output = command(box, "panel", "-", "--models", f"{model(box)}:8", "--json", stdin=text)
    assert not json.loads(output)["partial"]


def panel(box: Sandbox, count: int) -> None:
    assert len(tool(box, "panel", question(*[model(box)] * count))["manifest"]) == count


def sequence(box: Sandbox, count: int) -> None:
    args = {"prompts": ["And then?"] * count, "models": [model(box)]}
    assert len(tool(box, "sequence", args)["steps"]) == count


def rounds(box: Sandbox, count: int) -> None:
    args = {"prompt": "Why?", "models": [f"{model(box)}:2"], "max_rounds": count, "dry_run": True}
    assert "estimated_usd" in tool(box, "refine", args)


def config(box: Sandbox, size: int) -> None:
    args, path = question(model(box)), box.state / "config.json"
    fill(path, size, path.read_bytes())
    tool(box, "panel", args)


def dotenv(box: Sandbox, size: int) -> None:
    args = question(model(box))
    fill(box.state / ".env", size, f"LAB_CHAT_KEY={box.env.pop('LAB_CHAT_KEY')}\n".encode())
    tool(box, "panel", args)


def key(box: Sandbox, size: int) -> None:
    command(box, "keys", "set", "openai", text="k" * size)


def host_file(box: Sandbox, size: int) -> None:
    path = Path(fill(box.home / ".cursor/mcp.json", size, b"{}"))
    command(box, "install")
    assert b"consult" in path.read_bytes()


def reply_with(box: Sandbox, body: bytes, **headers: str) -> None:
    box.mock.script("ada", Reply(raw=body, headers=headers))
    ask(box)


def json_depth(box: Sandbox, depth: int) -> None:
    inner = "[" * (depth - 3) + "]" * (depth - 3)
    mcp_line(box, f'{{"method": "ping", "params": {{"_meta": {{"x": {inner}}}}}, ')


def json_values(box: Sandbox, count: int) -> None:
    """Empty objects, which cost the most memory for their bytes."""
    mcp_line(box, '{"method": "ping", "params": {"x": [' + "{}," * (count - 20) + "{}]}, ")


def reply(box: Sandbox, size: int) -> None:
    """Compressed, so that its size is known only as it is read."""
    body = gzip.compress(PLAIN_REPLY[:-1].ljust(size - 1) + b"}", compresslevel=1)
    reply_with(box, body, **{"content-encoding": "gzip"})


def reply_headers(box: Sandbox, size: int) -> None:
    reply_with(box, PLAIN_REPLY, **{f"x-{n}": "x" * 1000 for n in range(size // KIB - 1)})


def stream_of(box: Sandbox, start: bytes) -> None:
    body = gzip.compress(start + STREAM_END, compresslevel=1)
    headers = {"content-encoding": "gzip", "content-type": "text/event-stream"}
    box.mock.script("ada", Reply(raw=body, headers=headers))
    ask(box, max_output_tokens=16)


def event(box: Sandbox, size: int) -> None:
    stream_of(box, b'data: {"choices": []'.ljust(size - KIB) + b"}\n\n")


def stream(box: Sandbox, size: int) -> None:
    stream_of(box, (b":".ljust(KIB - 1) + b"\n") * (size // KIB))


def advisor_prints(box: Sandbox, text: str, times: int) -> None:
    steps = [CLAUDE_INIT, ["repeat", text, times], ["stdout", "\n"], CLAUDE_RESULT]
    StandIn(box, "claude").play(*steps)
    assert tool(box, "ask_agent", {"agent": "claude", "question": "Why?"})["answer"]


def advisor_output(box: Sandbox, size: int) -> None:
    advisor_prints(box, "{}".ljust(64 * KIB - 1) + "\n", size // (64 * KIB) - 1)


def advisor_line(box: Sandbox, size: int) -> None:
    advisor_prints(box, "x" * KIB, size // KIB - 1)


def work(box: Sandbox, task: str, *steps: Any) -> None:
    box.configure(tasks=True)
    said = {"type": "item.completed", "item": {"type": "agent_message", "text": "Done."}}
    StandIn(box, "codex").play(*steps, said, {"type": "turn.completed"})
    status = ending(box, tool(box, "dispatch_task", {"agent": "codex", "task": task})["task_id"])
    if status["state"] != "succeeded":
        raise Refused(status)


def task_text(box: Sandbox, size: int) -> None:
    work(box, "x" * size)


def worker_output(box: Sandbox, size: int) -> None:
    work(box, "Tidy up.", ["repeat", "x" * (MIB - 1) + "\n", size // MIB - 1])


def store(box: Sandbox, path: str) -> None:
    result = tool(box, "rag_upload_files", {"paths": [path]})
    if not result["uploaded"]:
        raise Refused(result["errors"])


def document(box: Sandbox, size: int) -> None:
    store(box, fill(box.cwd / "big.txt", size))


@contextlib.contextmanager
def docx(box: Sandbox) -> Iterator[zipfile.ZipFile]:
    with zipfile.ZipFile(box.cwd / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        yield archive
    store(box, "a.docx")


def word_xml(depth: int = 4) -> bytes:
    start = '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    text = "<sdt>" * (depth - 4) + "<p><r><t>A kettle.</t></r></p>" + "</sdt>" * (depth - 4)
    return f"{start}{text}</document>".encode()


def docx_size(box: Sandbox, size: int) -> None:
    with docx(box) as archive:
        archive.writestr("word/document.xml", word_xml().ljust(size))


def docx_depth(box: Sandbox, depth: int) -> None:
    with docx(box) as archive:
        archive.writestr("word/document.xml", word_xml(depth))


def docx_parts(box: Sandbox, count: int) -> None:
    with docx(box) as archive:
        archive.writestr("word/document.xml", word_xml())
        for number in range(count - 1):
            archive.writestr(zipfile.ZipInfo(str(number)), b"")


def pdf_text(box: Sandbox, size: int) -> None:
    """A stand-in for pdftotext prints the text, since no small PDF holds so much."""
    text = fill(box.cwd / "text", size, b"A kettle.")
    (box.bin / "pdftotext").write_text(f"#!/bin/sh\nexec /bin/cat '{text}'\n")
    (box.bin / "pdftotext").chmod(0o755)
    store(box, fill(box.cwd / "a.pdf", KIB, b"%PDF-1.7\n"))


def memory(box: Sandbox, size: int) -> None:
    tool(box, "rag_add_memory", {"title": "Tea", "content": "x" * size, "category": "other"})


def vector(box: Sandbox, dimensions: int) -> None:
    with contextlib.closing(MockEmbeddings()) as embedder:
        embedder.dimensions, box.env["RAG_EMBED_URL"] = dimensions, embedder.url
        result = tool(box, "rag_upload_files", {"paths": [fill(box.cwd / "a.txt", 100)]})
    if "embeddingError" in result:
        raise Refused(result["embeddingError"])
    assert embedder.embedded


def review(box: Sandbox, sizes: list[int]) -> None:
    commit(box, {"first.txt": "Hello.\n"})
    for number, size in enumerate(sizes):
        fill(box.cwd / f"{number}.txt", size)
    box.mock.default = found()
    assert not tool(box, "review_changes", {"agents": [model(box)]})["partial"]


def review_files(box: Sandbox, count: int) -> None:
    review(box, [20] * count)


def review_size(box: Sandbox, size: int) -> None:
    """A change just inside this limit is read, and then meets the limit on calls."""
    try:
        review(box, [MIB] * (size // MIB - 2))
    except Refused as refusal:
        if "calls" not in str(refusal):
            raise


def evaluate(box: Sandbox, path: str, models: int = 2) -> None:
    names = box.add_models(*(f"m{number}" for number in range(models)), pricing=FREE)
    command(box, "eval", path, "--models", ",".join(names), "--dry-run")


def questions(box: Sandbox, count: int = 1) -> str:
    rows = "".join(f"What is {number} + 1?,{number + 1}\n" for number in range(count))
    (box.cwd / "sums.csv").write_text(f"question,answer\n{rows}")
    return "sums.csv"


def eval_file(box: Sandbox, size: int) -> None:
    evaluate(box, fill(box.cwd / "q.jsonl", size, b'{"question": "1 + 1?", "answer": "2"}\n'))


def eval_questions(box: Sandbox, count: int) -> None:
    evaluate(box, questions(box, count))


def eval_models(box: Sandbox, count: int) -> None:
    evaluate(box, questions(box), count)


def workflow(box: Sandbox, count: int = 1, steps: int = 1, width: int = 1, *flags: str) -> None:
    each = stages(*[[model(box)] * width] * steps)
    box.configure(workflows={f"w{number}": each for number in range(count)})
    command(box, "run", "w0", *flags, "Go.")
    assert len(box.mock.requests) == steps * width


def workflow_context(box: Sandbox, size: int) -> None:
    workflow(box, 1, 1, 1, "--context", fill(box.cwd / "talk.txt", size))


def mcp_line(box: Sandbox, start: str, size: int = 0) -> None:
    """Send a request that begins with `start`, padded to `size`. The server must outlive it."""
    server, end = Connection(box), '"jsonrpc": "2.0", "id": "big"}\n'
    server.message("ping", id="big")  # so that the reply is checked as a ping's
    server.write((start.ljust(size + 1 - len(end)) + end).encode())
    response = server.first(lambda message: message.get("id") in ("big", None))
    assert server.result("ping") == {}
    if "error" in response:
        raise Refused(response["error"]["message"])


def mcp_message(box: Sandbox, size: int) -> None:
    mcp_line(box, '{"method": "ping", ', size)


def mcp_backlog(box: Sandbox, size: int) -> None:
    """Each reply repeats its request's id, which takes 1 MiB."""
    server, count = Connection(box, version=None, read=False), size // MIB - 1
    with contextlib.suppress(BrokenPipeError):
        for _ in range(count):
            server.write({"jsonrpc": "2.0", "id": "x" * MIB, "method": "ping"})
    assert server.process.stdout
    if sum(1 for _ in itertools.islice(server.process.stdout, count)) < count:
        raise Refused(f"The server ended with {server.process.wait()}.")


def mcp_batch(box: Sandbox, count: int) -> None:
    server = Connection(box, version="2025-03-26")
    server.write([server.message("ping") for _ in range(count)])
    response = server.first(lambda message: isinstance(message, list) or "error" in message)
    if isinstance(response, dict):
        raise Refused(response["error"]["message"])
    assert len(response) == count


def spaces(size: int) -> Iterator[bytes]:
    """An empty object, in chunks, so that the server learns its size only by reading it."""
    yield b"{}".ljust(size % MIB or MIB)
    yield from itertools.repeat(b" " * MIB, (size - 1) // MIB)


def expect_ok(response: Response) -> None:
    if response.status != 200:
        raise Refused(response.status, response.body)


def http_body(box: Sandbox, size: int) -> None:
    expect_ok(HttpServer(box).request("POST", "/tools/get_run", spaces(size)))


def http_open_body(box: Sandbox, size: int) -> None:
    expect_ok(HttpServer(box).request("GET", "/health", spaces(size), {"Authorization": None}))


def http_head(box: Sandbox, size: int) -> None:
    server = HttpServer(box)
    with server.connect() as client:
        with contextlib.suppress(ConnectionError):  # it may answer and hang up before the end
            client.sendall(server.head("GET", "/health", "X: " + "x" * (size - 2 * KIB)).encode())
        expect_ok(read_response(client))


def upload(box: Sandbox, size: int) -> None:
    response = Ui(box).request("POST", "/uploads?name=a.txt", spaces(size))
    expect_ok(response)
    assert Path(response.json["path"]).stat().st_size == size
