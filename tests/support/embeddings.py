"""An embeddings endpoint on loopback, in OpenAI's form and in RAG_EMBED_URL's."""

import contextlib
import json
import random
import re
import threading
from collections.abc import Callable, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .exchange import Json

TOKENS_PER_TEXT = 1000


def topic_vector(text: str, dimensions: int) -> list[float]:
    """Texts mean the same if they hold one number in brackets, or that many asterisks."""
    marked = re.search(r"\[(\d+)\]", text)
    generator = random.Random(int(marked[1]) if marked else text.count("*"))
    return [generator.gauss(0, 1) for _ in range(dimensions)]


class MockEmbeddings(ThreadingHTTPServer):
    """`url` is for RAG_EMBED_URL, and `base_url` for a provider. A test may set the rest."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.base_url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        self.url = f"{self.base_url}/texts"
        self.dimensions = 64
        self.embed: Callable[[str], Sequence[Any]] = lambda t: topic_vector(t, self.dimensions)
        self.status: Callable[[list[str]], int] = lambda texts: 200
        self.tamper: Callable[[Json], object] = lambda reply: None
        self.asked: list[list[str]] = []
        self.embedded: list[str] = []
        self.keys: set[str | None] = set()
        self.last_headers: dict[str, str] = {}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, path: str, body: Json) -> tuple[int, Json]:
        is_openai = path.endswith("/embeddings")
        texts = body["input" if is_openai else "texts"]
        self.asked.append(texts)
        if (status := self.status(texts)) != 200:
            return status, {"error": {"message": "refused"}}
        self.embedded += texts
        vectors = [self.embed(text) for text in texts]
        reply: Json = {"vectors": vectors}
        if is_openai:
            # Backwards, since only `index` promises an order.
            data = [{"index": i, "embedding": vector} for i, vector in enumerate(vectors)][::-1]
            usage = {"prompt_tokens": TOKENS_PER_TEXT * len(texts)}
            reply = {"model": body["model"], "data": data, "usage": usage}
        self.tamper(reply)
        return 200, reply


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True
    server: MockEmbeddings

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are recorded, not logged."""

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.add(self.headers["Authorization"])
        self.server.last_headers = dict(self.headers)
        status, reply = self.server.answer(self.path, body)
        content = json.dumps(reply).encode()
        with contextlib.suppress(OSError):
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)
