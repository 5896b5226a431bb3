"""Adding files and directories to the library, and keeping it in step with them."""

import ctypes
import json
import os
import signal
import subprocess
from typing import Any

from support import Sandbox, wait_until
from support.exchange import Json
from support.mcp_client import Connection

TOKEN = "ghp_" + "a1B2" * 9


def put(sandbox: Sandbox, files: dict[str, str]) -> None:
    for name, text in files.items():
        (sandbox.cwd / name).parent.mkdir(parents=True, exist_ok=True)
        (sandbox.cwd / name).write_text(text)


def upload(sandbox: Sandbox, *paths: str, **args: Any) -> Json:
    return sandbox.call("rag_upload_files", {"paths": paths, **args})


def stored(sandbox: Sandbox) -> list[str]:
    documents = sandbox.call("rag_list_docs")["documents"]
    return sorted(os.path.relpath(each["sourcePath"], sandbox.cwd) for each in documents)


def hits(sandbox: Sandbox, query: str) -> list[Json]:
    return list(sandbox.call("rag_search", {"query": query})["hits"])


def obey_permissions() -> None:
    """Root reads anything, until it gives up CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH."""
    pr_capbset_drop = 24
    for capability in (1, 2) if os.geteuid() == 0 else ():
        assert ctypes.CDLL(None).prctl(pr_capbset_drop, capability, 0, 0, 0) == 0


def test_a_document_is_known_by_its_real_path(sandbox: Sandbox) -> None:
    put(sandbox, {"a/notes, old.md": "Otters swim.", "b/notes, old.md": "Herons wade."})
    (sandbox.cwd / "link").symlink_to("a")

    result = upload(sandbox, "a/notes, old.md", "b/notes, old.md", "link/notes, old.md")

    assert [(each["documentId"], each["title"]) for each in result["uploaded"]] == [
        ("1", "notes, old.md"),
        ("2", "notes, old.md"),
    ]
    assert [hit["documentId"] for hit in hits(sandbox, "herons")] == ["2"]


def test_skip_replace_and_allow(sandbox: Sandbox) -> None:
    put(sandbox, {"a.txt": "Otters swim."})
    upload(sandbox, "a.txt", folder="zoo")
    put(sandbox, {"a.txt": "Herons wade."})

    assert "already exists" in upload(sandbox, "a.txt")["skipped"][0]["reason"]
    assert sandbox.query("SELECT text FROM chunks") == [{"text": "Otters swim."}]
    assert upload(sandbox, "a.txt", ifExists="replace")["uploaded"][0]["documentId"] == "1"
    assert sandbox.query("SELECT text FROM chunks") == [{"text": "Herons wade."}]
    assert sandbox.call("rag_list_folders")["folders"] == [{"name": "zoo", "count": 1}]
    assert not hits(sandbox, "otters")
    assert upload(sandbox, "a.txt", ifExists="allow")["uploaded"][0]["documentId"] == "2"


def test_a_bad_file_loses_neither_the_rest_nor_its_own_old_text(sandbox: Sandbox) -> None:
    put(sandbox, {"a.txt": "Otters swim.", "b.txt": "Herons wade."})
    upload(sandbox, "a.txt")
    (sandbox.cwd / "a.txt").write_bytes(bytes(range(256)))
    os.mkfifo(sandbox.cwd / "pipe")

    result = upload(sandbox, "a.txt", "missing.md", "", "pipe", "b.txt", ifExists="replace")

    assert result["counts"]["errors"] == 4
    assert stored(sandbox) == ["a.txt", "b.txt"]
    assert [hit["snippet"] for hit in hits(sandbox, "otters")] == ["Otters swim."]


def test_adding_a_directory_again_updates_and_prunes_it(sandbox: Sandbox) -> None:
    subprocess.run(["git", "init", "-q"], cwd=sandbox.cwd, env=sandbox.env, check=True)
    names = ["d/same", "d/changed", "d/gone", "d/hidden", "d/named", "d2/gone", "d-x/gone"]
    put(sandbox, {f"{name}.md": f"The text of {name}." for name in names})
    upload(sandbox, "d/named.md", "d", "d2", "d-x")
    put(sandbox, {"d/changed.md": "Herons.", "d/new.md": "New.", ".gitignore": "hidden*\nnamed*"})
    for path in sandbox.cwd.glob("*/gone.md"):
        path.unlink()

    result = upload(sandbox, "d")

    assert [(each["title"], "replaced" in each) for each in result["uploaded"]] == [
        ("changed.md", True),
        ("new.md", False),
    ]
    assert [each["reason"] for each in result["removed"]] == ["gone", "ignored"]
    kept = ["d-x/gone", "d/changed", "d/named", "d/new", "d/same", "d2/gone"]
    assert stored(sandbox) == [f"{name}.md" for name in kept]
    assert sandbox.query("SELECT count(*) AS n FROM chunks") == [{"n": len(kept)}]


def test_what_cannot_be_read_is_not_pruned(sandbox: Sandbox) -> None:
    names = ["d/locked.md", "d/shut/a.md", "d/unlisted/a.md"]
    put(sandbox, dict.fromkeys(names, "Otters swim."))
    upload(sandbox, "d")
    modes = {"d/locked.md": 0, "d/shut": 0, "d/unlisted": 0o100}
    for name, mode in modes.items():
        (sandbox.cwd / name).chmod(mode)

    result = sandbox.call("rag_upload_files", {"paths": ["d"]}, preexec_fn=obey_permissions)

    for name in modes:
        (sandbox.cwd / name).chmod(0o700)
    assert result["counts"]["errors"] == 1
    assert stored(sandbox) == names


def test_the_same_text_keeps_its_chunks(sandbox: Sandbox) -> None:
    put(sandbox, {"d/a.md": "Otters swim."})
    upload(sandbox, "d")
    before = sandbox.query("SELECT id FROM chunks")
    os.utime(sandbox.cwd / "d/a.md", (1, 1))

    upload(sandbox, "d", folder="zoo")

    assert sandbox.query("SELECT id FROM chunks") == before
    assert sandbox.call("rag_list_folders")["folders"] == [{"name": "zoo", "count": 1}]


def test_a_hit_is_refreshed_or_marked_stale(sandbox: Sandbox) -> None:
    put(sandbox, {"a.txt": "Otters swim."})
    upload(sandbox, "a.txt")
    put(sandbox, {"a.txt": "Otters dive."})
    assert [(h["snippet"], h.get("stale")) for h in hits(sandbox, "otters")] == [
        ("Otters dive.", None)
    ]

    (sandbox.cwd / "a.txt").unlink()
    (sandbox.home / "private.txt").write_text("Otters keep secrets.")
    (sandbox.cwd / "a.txt").symlink_to(sandbox.home / "private.txt")
    assert [(h["snippet"], h.get("stale")) for h in hits(sandbox, "otters")] == [
        ("Otters dive.", True)
    ]


def test_secrets_are_never_stored(sandbox: Sandbox) -> None:
    put(sandbox, {"a.txt": f"Deploy.\n\ntoken = {TOKEN}\n"})

    (entry,) = upload(sandbox, "a.txt")["uploaded"]
    memory = sandbox.call(
        "rag_add_memory", {"title": TOKEN, "content": f"Use {TOKEN}", "category": "auth"}
    )

    assert [find["line"] for find in entry["redacted"]] == [3]
    assert len(memory["redacted"]) == 2
    for path in sandbox.state.glob("consult.db*"):
        assert TOKEN[4:].lower().encode() not in path.read_bytes().lower()


def test_an_agent_adds_only_within_the_trusted_roots(sandbox: Sandbox) -> None:
    (sandbox.home / "private.txt").write_text("Otters keep secrets.")
    (sandbox.cwd / "link.txt").symlink_to(sandbox.home / "private.txt")
    server = Connection(sandbox)

    paths = [str(sandbox.home), "link.txt", "."]
    result = server.call("rag_upload_files", {"paths": paths})

    assert ["trusted roots" in each["error"] for each in result["errors"]] == [True, True]
    assert stored(sandbox) == []


def test_a_failing_embedder_loses_nothing(sandbox: Sandbox) -> None:
    put(sandbox, {"a.txt": "Otters swim."})
    sandbox.env["RAG_EMBED_URL"] = sandbox.closed.url

    result = upload(sandbox, "a.txt")

    assert result["embeddingError"]
    assert result["unembeddedChunks"] == 1
    assert hits(sandbox, "otters")


def test_a_cancel_keeps_what_is_done(sandbox: Sandbox) -> None:
    total = 3000
    put(sandbox, {f"d/{n}.txt": f"Note {n}. " * 50 for n in range(total)})
    sandbox.call("rag_list_docs")
    process = sandbox.spawn("docs", "add", "d", "--json")
    wait_until(lambda: sandbox.query("SELECT 1 FROM documents LIMIT 1") or None)

    process.send_signal(signal.SIGINT)
    first = json.loads(process.finish().stdout)

    assert first["stopped"]
    assert process.returncode == -signal.SIGINT
    done = first["counts"]["uploaded"]
    assert 0 < done < total
    counts = upload(sandbox, "d")["counts"]
    assert (counts["skipped"], counts["uploaded"]) == (done, total - done)


def test_two_processes_store_each_file_once(sandbox: Sandbox) -> None:
    put(sandbox, {f"d/{n}.txt": f"Note {n}." for n in range(200)})
    both = [sandbox.start("rag_upload_files", {"paths": ["d"]}) for _ in range(2)]
    assert sum(each.result()["counts"]["uploaded"] for each in both) == 200
    assert len(stored(sandbox)) == 200


def test_an_agent_gets_progress_and_every_row_in_pages(sandbox: Sandbox) -> None:
    put(sandbox, {f"d/{n}.txt": f"Note {n}." for n in range(300)})
    put(sandbox, {"long.md": "\n\n".join(f"Paragraph {n}. " * 40 for n in range(100))})
    server = Connection(sandbox)

    def every(tool: str, key: str, **args: Any) -> list[Json]:
        pages = [server.call(tool, args)]
        while "next_offset" in pages[-1]:
            pages.append(server.call(tool, args | {"offset": pages[-1]["next_offset"]}))
        assert len(pages) > 1
        return [row for page in pages for row in page[key]]

    args = {"paths": ["long.md", "d", "missing"]}
    result = server.outcome(server.start("rag_upload_files", args, token="p"))

    assert result["counts"]["uploaded"] == 301 > len(result["uploaded"])
    assert [each["sourcePath"] for each in result["errors"]] == ["missing"]
    assert server.progress("p")
    assert every("rag_list_docs", "documents") == sandbox.call("rag_list_docs")["documents"]
    whole = sandbox.call("rag_get_doc_chunks", {"documentId": 1})["chunks"]
    assert every("rag_get_doc_chunks", "chunks", documentId="1") == whole
