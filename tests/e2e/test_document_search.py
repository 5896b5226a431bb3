"""What a search of the documents finds, how it scores it, and what it leaves out."""

import contextlib
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from support import Sandbox
from support.embedder import install_embedder
from support.embeddings import MockEmbeddings
from support.exchange import Json
from support.mcp_client import Connection
from support.sandbox import ROOT

DATA = Path(os.environ.get("CONSULT_TEST_DATA") or ROOT.parent / "shared/data")
NOTES = {
    "queue.md": "The service keeps its jobs in RabbitMQ, and a worker retries each one twice.",
    "billing.md": "The service sends invoices every month. The best time is early in the day.",
    "login.md": "People sign in to the service with a password, which is hashed with Argon2.",
}
BATCH = 250  # files in one upload, which embeds them all before it returns
LONG_QUESTION = (
    "Yesterday a colleague from the Lisbon office asked me over lunch whether anybody had ever "
    "compared the licensing, memory footprint and clustering story of RabbitMQ with its rivals, "
    "and I could not remember. What do we know?"
)
UNRELATED = [
    "What is the best way to bake sourdough bread?",
    "How many people a day climb Kilimanjaro, and what is the best time?",
    "Which service does the cathedral choir sing at Easter?",
]


@pytest.fixture
def endpoint() -> Iterator[MockEmbeddings]:
    """Like some real models, it gives unrelated texts a high cosine: 0.8."""
    subjects = [("rabbitmq", "broker"), ("invoices",), ("password",)]

    def embed(text: str) -> list[float]:
        about = [any(word in text.lower() for word in words) for words in subjects]
        return [2, *map(float, about), float(not any(about))]

    with contextlib.closing(MockEmbeddings()) as server:
        server.embed = embed
        yield server


def add(sandbox: Sandbox, files: dict[str, str], **args: object) -> dict[str, str]:
    """Store the files, and give each one's documentId."""
    for name, text in files.items():
        (sandbox.cwd / name).write_text(text)
    uploaded = sandbox.call("rag_upload_files", {"paths": list(files), **args})["uploaded"]
    return {entry["title"]: entry["documentId"] for entry in uploaded}


def search(sandbox: Sandbox, query: str, **args: object) -> Json:
    return sandbox.call("rag_search", {"query": query, **args})


def titles(sandbox: Sandbox, query: str, **args: object) -> list[str]:
    return [hit["title"] for hit in search(sandbox, query, **args)["hits"]]


def add_library(sandbox: Sandbox, size: int) -> None:
    """The notes, among others on software that have a few everyday words each."""
    add(sandbox, NOTES)
    parts = ["cache", "proxy", "index", "parser", "router", "logger", "schema", "client", "daemon"]
    acts = ["restarts", "validates", "throttles", "compresses", "replicates", "monitors"]
    asides = ["", "", "This is the best way.", "It runs all day.", "People want it on time."]
    pick = random.Random(1).choice
    numbers = range(size - len(NOTES))
    for first in numbers[::BATCH]:
        folder = sandbox.cwd / f"more-{first}"
        folder.mkdir()
        for number in numbers[first : first + BATCH]:
            text = f"The {pick(parts)} of the service {pick(acts)} the {pick(parts)}."
            (folder / f"n{number}.txt").write_text(f"{text} {pick(asides)}")
        sandbox.call("rag_upload_files", {"paths": [folder.name]})


def check_scores(sandbox: Sandbox, mode: str) -> None:
    for query in ("RabbitMQ", LONG_QUESTION):
        result = search(sandbox, query)
        assert (result["mode"], result.get("notice")) == (mode, None)
        assert result["hits"][0]["title"] == "queue.md"
    for query in UNRELATED:
        assert titles(sandbox, query) == [], query
    assert len(titles(sandbox, "service")) >= 3
    hits = search(sandbox, "service password hashed Argon2", minScore=0, topK=50)["hits"]
    scores = [hit["score"] for hit in hits]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < 0.35 < 0.9 < scores[0] <= 1


@pytest.mark.parametrize("size", [3, 2000])
def test_the_default_minimum_suits_a_library_of_any_size(sandbox: Sandbox, size: int) -> None:
    add_library(sandbox, size)

    check_scores(sandbox, "keyword")
    assert search(sandbox, "Argon2")["hits"][0]["score"] == pytest.approx(0.66, abs=0.01)


@pytest.mark.parametrize("size", [3, pytest.param(2000, marks=pytest.mark.full)])
@pytest.mark.timeout(900)
def test_the_default_minimum_suits_fused_search_too(sandbox: Sandbox, size: int) -> None:
    install_embedder(sandbox)
    add_library(sandbox, size)
    sandbox.call("embed_documents")

    check_scores(sandbox, "hybrid")
    assert titles(sandbox, "How often are customers charged a payment?")[0] == "billing.md"


def test_scores_allow_for_a_model_that_finds_everything_alike(
    sandbox: Sandbox, endpoint: MockEmbeddings
) -> None:
    add(sandbox, NOTES)
    sandbox.env["RAG_EMBED_URL"] = endpoint.url

    assert titles(sandbox, "broker") == ["queue.md"]
    assert titles(sandbox, "broker", docTitles=["login"]) == []


def test_an_embedder_that_falls_short_is_reported(
    sandbox: Sandbox, endpoint: MockEmbeddings
) -> None:
    def outcome() -> tuple[str, str]:
        result = search(sandbox, "Argon2")
        assert [hit["title"] for hit in result["hits"]] == ["login.md"]
        return result["mode"], result.get("notice", "")

    add(sandbox, NOTES)
    sandbox.env["RAG_EMBED_URL"] = sandbox.closed.url
    mode, notice = outcome()
    assert mode == "keyword"
    assert notice.startswith("Only keywords were searched.")

    sandbox.env["RAG_EMBED_URL"] = endpoint.url
    endpoint.status = lambda texts: 401 if any("hashed" in text for text in texts) else 200
    mode, notice = outcome()
    assert mode == "hybrid"
    assert "not embedded yet" in notice

    endpoint.status = lambda texts: 200
    assert outcome() == ("hybrid", "")

    del sandbox.env["RAG_EMBED_URL"]
    sandbox.add_provider("cloud", base_url=endpoint.base_url, privacy_tier="aggregator")
    sandbox.configure(defaults={"embedding_model": "cloud/e", "max_privacy_tier": "local"})
    endpoint.asked.clear()
    mode, notice = outcome()
    assert (mode, endpoint.asked) == ("keyword", [])
    assert "max_privacy_tier" in notice


def test_words_are_found_however_they_are_written(sandbox: Sandbox) -> None:
    files = {
        "a.py": "def parse_config(path):\n    return None",
        "b.js": "function loadUserProfile() {}",
        "c.txt": "Le café de Zürich a fermé.",
        "d.txt": "我们的数据库每天备份。猫在睡觉。",
        "e.txt": "東京のサーバーを再起動する。",
        "f.txt": "The connections were pooled in a naive way.",
    }
    add(sandbox, files)
    queries = {
        "a.py": ["parse_config", "parseConfig", "parseconfig", "config"],
        "b.js": ["load_user_profile", "profile", "LOADUSERPROFILE"],
        "c.txt": ["cafe", "ZURICH", "ferme\u0301"],
        "d.txt": ["数据库", "猫", "库", "请问数据库是怎么备份的"],
        "e.txt": ["東京", "ｻｰﾊﾞｰ", "再起動はどうやってしますか"],
        "f.txt": ["connecting pools", "naïve"],
    }

    for name, spellings in queries.items():
        for query in spellings:
            hits = search(sandbox, query)["hits"]
            assert [(hit["title"], hit["snippet"]) for hit in hits] == [(name, files[name])], query


def test_any_query_is_only_text(sandbox: Sandbox) -> None:
    add(sandbox, NOTES)
    server = Connection(sandbox)
    noise = " ".join(f"w{number}" for number in range(1_700_000))
    wrappings = ['"{}', "NOT {} AND", "NEAR({}, 2", "label:{}*", "^{} -", "'; DROP {} --", "\0{}"]

    for wrapping in [*wrappings, noise + " {}", "{} " + "x" * 15_000_000]:
        hits = server.call("rag_search", {"query": wrapping.format("Argon2")})["hits"]
        assert [hit["title"] for hit in hits] == ["login.md"], wrapping[:20]
    assert server.call("rag_search", {"query": '"*" () 🙂', "minScore": 0})["hits"] == []
    server.close()


def test_filters_apply_before_ranking(sandbox: Sandbox) -> None:
    add(sandbox, {f"loud{number}.txt": "Kafka, Kafka and Kafka." for number in range(5)})
    quiet = add(sandbox, {"Résumé.txt": "We once tried Kafka."}, folder="old")["Résumé.txt"]

    assert "Résumé.txt" not in titles(sandbox, "kafka")
    for only in ({"docIds": [quiet]}, {"docTitles": ["none", "RÉSUM"]}, {"folder": "old"}):
        assert titles(sandbox, "kafka", topK=1, **only) == ["Résumé.txt"]
    for only in ({"docIds": ["99"]}, {"docTitles": ["%"]}, {"folder": "old", "docTitles": ["lo"]}):
        error = sandbox.call_error("rag_search", {"query": "kafka", **only})
        assert "No document of this project matches" in error["message"]


def test_another_project_shows_in_neither_hits_nor_scores(sandbox: Sandbox) -> None:
    add(sandbox, NOTES)
    ours, before = sandbox.cwd, search(sandbox, "RabbitMQ invoices")
    sandbox.cwd = sandbox.home / "other"
    sandbox.cwd.mkdir()
    secret = add(sandbox, {"secret.md": "RabbitMQ is being sold."})["secret.md"]
    theirs, sandbox.cwd = sandbox.cwd, ours

    assert search(sandbox, "RabbitMQ invoices") == before
    sandbox.call_error("rag_search", {"query": "RabbitMQ", "docIds": [secret]})
    sandbox.cwd = theirs
    add(sandbox, {"style.md": "Name each RabbitMQ exchange."}, shared=True)
    sandbox.cwd = ours
    assert sorted(titles(sandbox, "RabbitMQ")) == ["queue.md", "style.md"]


def test_hits_follow_their_files(sandbox: Sandbox) -> None:
    ids = add(sandbox, NOTES)
    (sandbox.cwd / "queue.md").write_text("RabbitMQ has been replaced.")
    (sandbox.cwd / "login.md").unlink()
    sandbox.call("rag_delete_document", {"documentId": ids["billing.md"]})

    hits = search(sandbox, "RabbitMQ Argon2 invoices")["hits"]

    assert {hit["snippet"]: hit.get("stale") for hit in hits} == {
        "RabbitMQ has been replaced.": None,
        NOTES["login.md"]: True,
    }
    assert sandbox.query("SELECT rowid AS id FROM keywords") == sandbox.query(
        "SELECT id FROM chunks ORDER BY id"
    )


@pytest.mark.full
@pytest.mark.skipif(
    not (DATA / "scifact-corpus.jsonl.gz").is_file(),
    reason="This needs $CONSULT_TEST_DATA/scifact-corpus.jsonl.gz: see docs/search.md.",
)
def test_keywords_find_the_evidence_for_scientific_claims() -> None:
    report = subprocess.check_output(
        [sys.executable, "-B", "-m", "bench.scifact", DATA],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": "tests"},
        text=True,
    )

    mode, ndcg, _ = report.splitlines()[1].split()
    assert mode == "keyword"
    assert float(ndcg) >= 0.69
