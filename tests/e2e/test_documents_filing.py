"""Folders, memories, projects, and the `consult docs` commands."""

import json

import pytest

from support import Sandbox
from support.exchange import Json
from support.mcp_client import Connection

MEMORY = {"title": "Money", "content": "Amounts are whole pence.", "category": "db"}


def remember(sandbox: Sandbox, **changes: object) -> str:
    return str(sandbox.call("rag_add_memory", MEMORY | changes)["documentId"])


def folders(sandbox: Sandbox) -> Json:
    return {each["name"]: each["count"] for each in sandbox.call("rag_list_folders")["folders"]}


def test_a_memory_is_listed_found_and_deleted(sandbox: Sandbox) -> None:
    added = sandbox.call("rag_add_memory", MEMORY)

    assert added["memory"].items() >= MEMORY.items()
    assert sandbox.call("rag_list_memories")["memories"] == [added["memory"]]
    (hit,) = sandbox.call("rag_search", {"query": "pence"})["hits"]
    assert hit["documentId"] == added["documentId"]
    assert "stale" not in hit
    assert sandbox.call("rag_delete_document", {"documentId": added["documentId"]})["success"]
    assert sandbox.call("rag_list_memories")["memories"] == []
    assert sandbox.query("SELECT * FROM chunks") == []
    assert remember(sandbox) != added["documentId"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"category": "frontend"}, "architecture, backend, db, auth, config, flow, other"),
        ({"title": "t" * 301}, "300 bytes"),
        ({"content": "c " * 51_201}, "100 KiB"),
    ],
)
def test_a_bad_memory_is_refused(sandbox: Sandbox, change: Json, words: str) -> None:
    assert words in sandbox.call_error("rag_add_memory", MEMORY | change)["message"]


def test_moves_are_all_made_or_none(sandbox: Sandbox) -> None:
    first, second = remember(sandbox), remember(sandbox)
    good = [{"documentId": first, "folder": "it's"}, {"documentId": int(second), "folder": "b"}]

    for bad in ({"documentId": "99", "folder": "b"}, {"documentId": first}, "1"):
        sandbox.call_error("rag_bulk_update_folders", {"mappings": [*good, bad]})
    assert folders(sandbox) == {}
    assert sandbox.call("rag_bulk_update_folders", {"mappings": good})["updated"] == 2
    assert folders(sandbox) == {"b": 1, "it's": 1}
    listed = sandbox.call("rag_list_docs", {"folder": "it's"})["documents"]
    assert [each["id"] for each in listed] == [first]
    sandbox.call("rag_update_doc_folder", {"documentId": second, "folder": "/"})
    assert folders(sandbox) == {"it's": 1}


def test_another_project_sees_only_what_is_shared(sandbox: Sandbox) -> None:
    private, shared = remember(sandbox), remember(sandbox, shared=True)
    sandbox.call("rag_update_doc_folder", {"documentId": private, "folder": "client"})
    sandbox.cwd = sandbox.home / "other"
    sandbox.cwd.mkdir()
    server = Connection(sandbox)

    assert [each["id"] for each in server.call("rag_list_docs")["documents"]] == [shared]
    assert [each["id"] for each in server.call("rag_list_memories")["memories"]] == [shared]
    assert server.call("rag_list_folders")["folders"] == []
    found = server.call("rag_search", {"query": "pence"})["hits"]
    assert [hit["documentId"] for hit in found] == [shared]
    assert server.call("rag_get_doc_chunks", {"documentId": shared})["chunks"]
    assert server.call("rag_get_doc_chunks", {"documentId": private})["ok"] is False
    for number, words in ((private, "has no document"), (shared, "shared by another project")):
        move = {"documentId": number, "folder": "mine"}
        for tool, args in {
            "rag_delete_document": {"documentId": number},
            "rag_update_doc_folder": move,
            "rag_bulk_update_folders": {"mappings": [move]},
        }.items():
            assert words in server.call(tool, args)["error"]["message"]
    assert sandbox.run("docs", "rm", private).returncode == 2
    assert sandbox.run("docs", "rm", shared).returncode == 0


def test_the_ten_tools_are_cheap_to_list(sandbox: Sandbox) -> None:
    tools = Connection(sandbox).result("tools/list")["tools"]
    ours = [tool for tool in tools if tool["name"].startswith("rag_")]
    assert len(ours) == 10
    fields = {
        name: field for tool in ours for name, field in tool["inputSchema"]["properties"].items()
    }
    assert fields["documentId"] == {"type": "string"}
    assert list(fields["mappings"]["items"]["properties"]) == ["documentId", "folder"]
    assert len(json.dumps(ours, separators=(",", ":"))) <= 3600


def test_the_commands(sandbox: Sandbox) -> None:
    def docs(*words: str, stdin: str | None = None) -> str:
        done = sandbox.run("docs", *words, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    (sandbox.cwd / "pay.md").write_text("# Refunds\n\nRetry thrice.\x1b[2J\n\n    sleep(1)\n")

    assert "docs remember TITLE TEXT" in docs()
    assert docs("add", ".") == "1 document added.\n"
    assert docs("add", ".") == "0 documents added, 1 skipped.\n"
    found = docs("search", "retry", "refunds")
    assert found.startswith("pay.md, line 1: Refunds (id 1, score ")
    assert "\x1b" not in found
    assert "\n    sleep(1)\n" in docs("show", "1")
    docs("move", "1", "billing")
    assert docs("list").splitlines()[1].split() == ["1", "pay.md", "billing", "1"]
    assert docs("folders").splitlines()[1].split() == ["billing", "1"]
    docs("remember", "Money", "-", "--category", "db", stdin="Whole pence.")
    assert docs("memories") == "Money (id 2, db)\nWhole pence.\n"
    docs("rm", "1")
    assert "pay.md" not in docs("list")
    failed = sandbox.run("docs", "add", "missing.md", "pay.md")
    assert (failed.returncode, failed.stdout) == (1, "1 document added, 1 failed.\n")
    assert "missing.md does not exist" in failed.stderr
