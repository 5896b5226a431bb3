"""This version opens the store of every release, and finds in it all that the release did."""

import contextlib
import json
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import kept_store
import pytest
import tour
from narrowing import without_additions
from releases import RELEASES

from support import MockProvider, Sandbox, errands, made_up_key, provider_urls
from support.audit import audited
from support.embeddings import MockEmbeddings
from support.exchange import Json
from support.hosts import host_file
from support.runs import question, statuses
from support.stand_in import StandIn

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture
def embeddings() -> Iterator[MockEmbeddings]:
    with contextlib.closing(MockEmbeddings()) as server:
        yield server


@pytest.fixture
def record(release: Path, sandbox: Sandbox, embeddings: MockEmbeddings) -> Json:
    sandbox.mock.default = errands.reply_to
    return kept_store.unpack(release / "store.tar.xz", sandbox, embeddings)


def result_of(record: Json, tool: str, **arguments: object) -> Json:
    wanted = (tool, arguments)
    return next(e["result"] for e in record["readings"] if (e["tool"], e["arguments"]) == wanted)


def test_all_of_it_reads_back_as_it_was(sandbox: Sandbox, mock: MockProvider, record: Json) -> None:
    for reading in record["readings"]:
        now = sandbox.start(reading["tool"], reading["arguments"]).result()
        assert without_additions(now, reading["result"]) == reading["result"], reading["arguments"]
    assert kept_store.resources(sandbox, list(record["resources"])) == record["resources"]
    assert tour.NOTES in record["resources"].values()
    assert not mock.requests
    audited(sandbox.state)


def test_its_interrupted_run_resumes_without_repeating_a_call(
    sandbox: Sandbox, mock: MockProvider, record: Json
) -> None:
    before = result_of(record, "get_run", run_id=record["interrupted"])
    assert before["state"] == "interrupted"

    result = sandbox.call("resume_run", {"run_id": record["interrupted"]})

    assert statuses(result) == {"ada": "OK", "bob": "OK", "slow": "OK"}
    assert [request.model for request in mock.requests] == ["slow", "judge"]
    for member in before["manifest"]:
        (mark,) = errands.marks_in(record["resources"][member["resource_uri"]])
        assert mark in mock.calls("judge")[0].prompt
    audited(sandbox.state)


def test_its_conversation_goes_on(sandbox: Sandbox, mock: MockProvider, record: Json) -> None:
    results = (reading["result"] for reading in record["readings"])
    turn = next(each for each in results if each.get("tool") == "continue_conversation")
    asked = {"conversationId": turn["conversationId"], "message": "And then?"}
    sandbox.call("continue_conversation", asked)
    assert turn["response"] in mock.calls("ada")[0].text


@pytest.mark.usefixtures("record")
def test_its_vectors_are_searched_and_not_made_again(
    sandbox: Sandbox, embeddings: MockEmbeddings
) -> None:
    # To the mock, two asterisks mean topic 2. No keyword would find it.
    hits = sandbox.call("rag_search", {"query": "zebra **"})["hits"]
    assert "topic [2]" in hits[0]["snippet"]
    assert not [text for text in embeddings.embedded if "topic" in text or "monthly" in text]


@pytest.mark.usefixtures("record")
def test_its_waiting_message_is_delivered(sandbox: Sandbox) -> None:
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store, store:
        store.execute("UPDATE messages SET sent_ms = unixepoch() * 1000")  # or it has expired
    StandIn(sandbox, "claude")
    tour.open_session(sandbox)
    event = json.dumps({"session_id": tour.SESSION, "hook_event_name": "PostToolUse"})
    assert tour.MESSAGE in sandbox.run("hook", "claude", "tool", stdin=event).stdout


@pytest.mark.usefixtures("record")
def test_its_stored_key_is_used(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.env |= provider_urls(mock.url, ["openai"])
    assert "OPENAI_API_KEY" not in sandbox.env
    sandbox.call("panel", question("gpt"))
    assert mock.requests[0].headers["authorization"] == f"Bearer {made_up_key('openai')}"


@pytest.mark.usefixtures("record")
def test_what_it_installed_is_undone_from_its_backup(sandbox: Sandbox) -> None:
    assert "consult" in host_file(sandbox, "cursor").read_text()
    sandbox.call("uninstall", {"hosts": ["cursor"]})
    assert host_file(sandbox, "cursor").read_text() == tour.HOST_FILE
    assert not list(sandbox.state.glob("install/cursor-*"))


def test_its_migrations_are_unchanged_and_new_ones_come_after(record: Json) -> None:
    released = list(record["migrations"].items())
    assert list(kept_store.migrations().items())[: len(released)] == released


def test_it_holds_no_path_of_the_machine_that_wrote_it(release: Path) -> None:
    content = b"\n".join(kept_store.members(release / "store.tar.xz").values())
    starts = set(
        re.findall(rb"(?<![\w./])/(?:home|Users|root|work|opt|var|tmp)/[\w.-]{4}", content)
    )
    assert starts <= {b"/tmp/cons"}
