"""Embedding at an endpoint, and the stored vectors."""

import contextlib
import fcntl
import sqlite3
import threading
from collections.abc import Callable, Iterator

import pytest

from support import Sandbox
from support.embeddings import TOKENS_PER_TEXT, MockEmbeddings
from support.exchange import Json, made_up_key
from support.sandbox import wait_until


@pytest.fixture
def endpoint(sandbox: Sandbox) -> Iterator[MockEmbeddings]:
    with contextlib.closing(MockEmbeddings()) as server:
        sandbox.env["RAG_EMBED_URL"] = server.url
        yield server


def use_hosted(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    del sandbox.env["RAG_EMBED_URL"]
    sandbox.add_provider("lab", base_url=endpoint.base_url)
    sandbox.add_models("embed", provider="lab")
    sandbox.configure(defaults={"embedding_model": "lab/embed"})


def write(sandbox: Sandbox, name: str, topics: range, more: str = "") -> None:
    parts = (f"# Part {n}\n\nAbout topic [{n}], at some length.{more}\n\n" for n in topics)
    (sandbox.cwd / name).write_text("".join(parts))


def add(sandbox: Sandbox, name: str, topics: range, more: str = "") -> None:
    write(sandbox, name, topics, more)
    sandbox.run("docs", "add", name)


def search(sandbox: Sandbox, topic: int, **args: object) -> Json:
    """The query shares no word with any passage."""
    return sandbox.call("rag_search", {"query": "zz " + "*" * topic, **args})


def finds(sandbox: Sandbox, topic: int, **args: object) -> bool:
    return any(f"[{topic}]" in hit["snippet"] for hit in search(sandbox, topic, **args)["hits"][:1])


def count(sandbox: Sandbox, rows: str = "vectors") -> int:
    return int(sandbox.query(f"SELECT count(*) AS n FROM {rows}")[0]["n"])


def test_packed_and_loose_vectors_are_found(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    add(sandbox, "manual.md", range(1, 301))
    assert (count(sandbox), count(sandbox, "vector_blocks")) == (300, 2)
    assert endpoint.embedded[0].startswith("manual.md\nPart 1\n")
    assert all(finds(sandbox, topic) for topic in (1, 200, 300))


@pytest.mark.usefixtures("endpoint")
def test_a_filter_comes_before_ranking(sandbox: Sandbox) -> None:
    write(sandbox, "wanted.md", range(7, 8))
    (sandbox.cwd / "crowd.md").write_text("".join(f"# P{n}\n\nOn [7].\n\n" for n in range(600)))
    sandbox.run("docs", "add", "crowd.md")
    sandbox.run("docs", "add", "wanted.md")
    add(sandbox, "rest.md", range(100, 228))
    assert finds(sandbox, 7, docTitles=["wanted.md", "rest.md"])


@pytest.mark.usefixtures("endpoint")
def test_deleting_takes_only_that_documents_vectors(sandbox: Sandbox) -> None:
    add(sandbox, "old.md", range(1, 11))
    add(sandbox, "kept.md", range(11, 141))
    sandbox.call("rag_delete_document", {"documentId": 1})
    assert (count(sandbox), count(sandbox, "vector_blocks")) == (130, 0)
    assert finds(sandbox, 20)
    assert count(sandbox, "vector_blocks") == 1
    assert finds(sandbox, 20)
    assert not finds(sandbox, 5)


@pytest.mark.parametrize("status", [400, 413, 422, 500])
def test_a_large_batch_is_halved(sandbox: Sandbox, endpoint: MockEmbeddings, status: int) -> None:
    endpoint.status = lambda texts: status if len(texts) > 5 else 200
    add(sandbox, "manual.md", range(1, 201))
    assert count(sandbox) == len(endpoint.embedded) == 200
    assert sum(len(texts) > 5 for texts in endpoint.asked) <= 3


@pytest.mark.parametrize("topic", [1, 17])
def test_a_refused_chunk_blocks_nothing(
    sandbox: Sandbox, endpoint: MockEmbeddings, topic: int
) -> None:
    endpoint.status = lambda texts: 400 if any(f"[{topic}]" in text for text in texts) else 200
    add(sandbox, "manual.md", range(1, 41))
    assert count(sandbox) == 39
    endpoint.asked.clear()
    assert finds(sandbox, 18)
    assert len(endpoint.asked) == 1


def test_refusing_everything_blames_no_chunk(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    endpoint.status = lambda texts: 400
    add(sandbox, "manual.md", range(1, 41))
    assert len(endpoint.asked) <= 4
    endpoint.status = lambda texts: 200
    assert finds(sandbox, 1)


def test_a_rate_limit_is_sat_out(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    endpoint.status = lambda texts: 429 if len(endpoint.asked) == 2 else 200
    add(sandbox, "manual.md", range(1, 11))
    assert count(sandbox) == 10


FAULTS: dict[str, Callable[[Json], object]] = {
    "too few": lambda reply: reply["data"].pop(),
    "an index twice": lambda reply: reply["data"][0].update(index=0),
    "an index too large": lambda reply: reply["data"][0].update(index=99),
    "uneven": lambda reply: reply["data"][0]["embedding"].pop(),
    "zeros": lambda reply: reply["data"][0].update(embedding=[0] * 64),
    "null": lambda reply: reply["data"][0].update(embedding=[None] * 64),
    "huge": lambda reply: reply["data"][0].update(embedding=[1e300] * 64),
    "NaN": lambda reply: reply["data"][0].update(embedding=[float("nan")] * 64),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_reply_is_not_stored(sandbox: Sandbox, endpoint: MockEmbeddings, fault: str) -> None:
    use_hosted(sandbox, endpoint)
    endpoint.tamper = lambda reply: len(reply["data"]) > 1 and FAULTS[fault](reply)
    add(sandbox, "manual.md", range(1, 6))
    assert (count(sandbox), count(sandbox, "chunks")) == (1, 5)


def test_a_hanging_endpoint_leaves_keywords(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    add(sandbox, "manual.md", range(1, 4))
    gate = threading.Event()
    endpoint.status = lambda texts: 200 if gate.wait() else 500
    result = sandbox.call("rag_search", {"query": "topic", "minScore": 0})
    gate.set()
    assert result["mode"].startswith("keyword")
    assert result["hits"]


def test_a_kill_loses_one_batch_at_most(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    gate = threading.Event()
    endpoint.status = lambda texts: 200 if len(endpoint.asked) != 3 or not gate.wait() else 503
    write(sandbox, "manual.md", range(1, 101))
    first = sandbox.spawn("docs", "add", "manual.md")
    wait_until(lambda: len(endpoint.asked) == 3)
    stored = count(sandbox)
    assert finds(sandbox, 1)
    assert count(sandbox) == stored > 0, "only one process embeds at a time"
    first.kill()
    first.wait()
    gate.set()
    sandbox.run("docs", "add", "manual.md")
    assert count(sandbox) == sum("topic" in text for text in endpoint.embedded) == 100


def test_a_new_length_is_never_mixed_in(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    add(sandbox, "manual.md", range(1, 21))
    endpoint.dimensions = 96
    search(sandbox, 3)
    assert finds(sandbox, 3)
    assert count(sandbox, "vectors WHERE length(exact) = 96 * 4") == 20


def test_an_old_models_vectors_go_once_idle(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    add(sandbox, "manual.md", range(1, 21))
    sandbox.env["RAG_EMBED_URL"] += "?model=other"
    assert finds(sandbox, 3)
    assert count(sandbox) == 40
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store, store:
        store.execute("UPDATE vector_spaces SET used_ms = used_ms - 8 * 86400000")
    assert finds(sandbox, 3)
    assert count(sandbox) == count(sandbox, "vectors WHERE space_id > 1") == 20


def test_a_hosted_endpoint_is_paid_for(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    use_hosted(sandbox, endpoint)
    endpoint.status = lambda texts: 413 if len(texts) > 8 else 200
    add(sandbox, "manual.md", range(1, 31))
    assert finds(sandbox, 12)
    assert endpoint.keys == {f"Bearer {made_up_key('lab')}"}
    ledger = sandbox.spawn("ledger", "--json").result()
    assert ledger["total_usd"] == pytest.approx(len(endpoint.embedded) * TOKENS_PER_TEXT / 1e6)
    assert [row["model_id"] for row in ledger["models"]] == ["lab/embed"]
    assert "embedding" not in sandbox.run("runs").stdout


@pytest.mark.parametrize("limit", [{"max_day_usd": 0.000001}, {"max_privacy_tier": "local"}])
def test_a_limit_stops_every_request(
    sandbox: Sandbox, endpoint: MockEmbeddings, limit: Json
) -> None:
    use_hosted(sandbox, endpoint)
    sandbox.configure(defaults=limit)
    add(sandbox, "manual.md", range(1, 4))
    sandbox.run("docs", "search", "topic")
    assert count(sandbox, "chunks") == 3
    assert not endpoint.asked


def test_keys_are_not_sent(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    key = made_up_key("openai")
    add(sandbox, "first.md", range(1, 2), f" {key}")
    sandbox.use("openai")
    sandbox.env["RAG_EMBED_URL"] += "?model=other"
    endpoint.embedded.clear()
    sandbox.call("rag_search", {"query": f"where is {key}"})
    assert sum("[redacted" in text for text in endpoint.embedded) == 2
    assert not any(key in text for text in endpoint.embedded)


def test_a_gateways_headers_go_with_its_embeddings(
    sandbox: Sandbox, endpoint: MockEmbeddings
) -> None:
    use_hosted(sandbox, endpoint)
    sandbox.configure(providers={"lab": {"key_header": "x-key", "headers": {"x-team": "red"}}})

    add(sandbox, "manual.md", range(1, 2))

    assert endpoint.last_headers["x-key"] == sandbox.env["LAB_KEY"]
    assert endpoint.last_headers["x-team"] == "red"
    assert endpoint.keys == {None}


@pytest.mark.parametrize("name", ["", "consult.db"], ids=["its folder", "the file"])
def test_adding_the_store_does_not_drop_the_lock_on_it(
    sandbox: Sandbox, endpoint: MockEmbeddings, name: str
) -> None:
    """Without that lock, the next process to close the store deletes the log that is in use."""
    was_locked = []

    def try_the_lock(texts: list[str]) -> int:
        with (sandbox.state / "consult.db").open("r+b") as store:
            try:
                fcntl.lockf(store, fcntl.LOCK_EX | fcntl.LOCK_NB)
                was_locked.append(False)
            except OSError:
                was_locked.append(True)
        return 200

    endpoint.status = try_the_lock
    write(sandbox, "manual.md", range(1, 2))

    sandbox.run("docs", "add", "manual.md", str(sandbox.state / name))

    assert was_locked == [True]


def test_ollama_is_local_and_free(sandbox: Sandbox, endpoint: MockEmbeddings) -> None:
    del sandbox.env["RAG_EMBED_URL"]
    sandbox.env["OLLAMA_HOST"] = endpoint.base_url
    sandbox.configure(defaults={"embedding_model": "ollama/embed", "max_privacy_tier": "local"})
    add(sandbox, "manual.md", range(1, 11))
    assert finds(sandbox, 4)
    assert count(sandbox, "charges") == 0


@pytest.mark.parametrize(
    ("model", "remedy"),
    [("embed", "provider/model"), ("cli/codex", "provider/model"), ("openai/x", "OPENAI_API_KEY")],
)
def test_a_bad_setting_names_its_remedy(sandbox: Sandbox, model: str, remedy: str) -> None:
    sandbox.configure(defaults={"embedding_model": model})
    done = sandbox.run("docs", "embed")
    assert done.returncode == 2
    assert remedy in done.stderr
