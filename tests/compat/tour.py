"""A user who calls every tool. A release records the store and the results that this gives."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

from support import Failure, Sandbox, board, errands, keys, wait_until
from support.embeddings import MockEmbeddings
from support.exchange import Json
from support.hosts import host_file
from support.runs import QUESTION, question
from support.sandbox import Process
from support.stand_in import StandIn, save

SESSION = "aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee"
MESSAGE = "The schema has changed: see db/0042.sql."
HOST_FILE = '{\n  // My own servers\n  "mcpServers": {"files": {"command": "files"}}\n}\n'
NOTES = "".join(f"# Part {n}\n\nCafé 日本語: topic [{n}], at some length.\n\n" for n in range(3))


def open_session(sandbox: Sandbox) -> None:
    """Make SESSION look like a live session of Claude Code."""
    holder = sandbox.launch([sys.executable, "-c", "input()"])
    record = {"pid": holder.pid, "sessionId": SESSION, "cwd": str(sandbox.cwd)}
    record["startedAt"] = time.time_ns() // 1_000_000
    save(sandbox.home, f".claude/sessions/{holder.pid}.json", record)
    usage = {"input_tokens": 10, "output_tokens": 10}
    turn = {"type": "assistant", "message": {"model": "claude-haiku-5-5", "usage": usage}}
    save(sandbox.home, f".claude/projects/project/{SESSION}.jsonl", turn)


class Tour:
    def __init__(self, sandbox: Sandbox, embeddings: MockEmbeddings) -> None:
        self.sandbox, self.mock, self.embeddings = sandbox, sandbox.mock, embeddings
        self.results: list[tuple[str, Json]] = []
        self.interrupted = ""  # the id of a run in which only `slow` and `judge` are yet to answer

    def call(self, tool: str, arguments: Json | None = None) -> Json:
        result = self.sandbox.call(tool, arguments)
        self.results.append((tool, result))
        return result

    def take(self) -> None:
        errands.prepare(self.sandbox)
        self.sandbox.add_models("slow", "broken")
        self.sandbox.configure(sessions="repo", messages=True)
        (self.sandbox.cwd / "notes.md").write_text(NOTES)
        for part in (self._documents, self._methods, self._mishaps, self._agents, self._set_up):
            part()

    def _documents(self) -> None:
        box = self.sandbox
        box.add_provider("lab", base_url=self.embeddings.base_url)
        box.add_models("embed", provider="lab")
        box.configure(defaults={"embedding_model": "lab/embed"})
        (box.cwd / "old.md").write_text("Soon deleted.")
        uploaded = self.call("rag_upload_files", {"paths": ["notes.md", "old.md"]})["uploaded"]
        notes, old = (each["documentId"] for each in uploaded)
        self.call("rag_upload_files", {"paths": ["notes.md", "sums.jsonl", "absent.md"]})
        memory = {"title": "Keys", "content": "They rotate monthly [7].", "category": "auth"}
        self.call("rag_add_memory", memory)
        self.call("rag_update_doc_folder", {"documentId": notes, "folder": "design"})
        self.call("rag_bulk_update_folders", {"mappings": [{"documentId": old, "folder": "bin"}]})
        self.call("rag_delete_document", {"documentId": old})
        self.call("rag_get_doc_chunks", {"documentId": notes})
        self.call("rag_search", {"query": "topic [1]"})
        for tool in ("rag_list_docs", "rag_list_folders", "rag_list_memories"):
            self.call(tool)

    def _methods(self) -> None:
        for errand in errands.ERRANDS:
            self.call(errand.tool, errand.arguments(self.sandbox))
        chat = {"question": "Which topic is [1]?", "model": "ada", "docTitles": ["notes"]}
        conversation = self.call("consult_agent", chat)["conversationId"]
        self.call("end_conversation", {"conversationId": conversation})
        self.call("consult", question("ada", "bob", dry_run=True))
        run = self.call("consult", question("ada", "bob", attachments=["notes.md"]))
        self.call("get_run", {"run_id": run["run_id"], "slug": "ada"})
        self.call("delphi_estimate_cost", {"models": errands.NAMES})
        self.call("delphi_list_models")

    @contextlib.contextmanager
    def _stalled_run(self) -> Iterator[tuple[Process, str]]:
        release, asked = threading.Event(), len(self.mock.calls("slow"))
        self.mock.script("slow", lambda request: release.wait() and errands.reply_to(request))
        arguments = question("ada", "bob", "slow", synthesiser="judge", attachments=["notes.md"])
        process = self.sandbox.start("consult", arguments)
        try:
            wait_until(lambda: len(self.mock.calls("slow")) > asked, "the slow model to be asked")
            latest = {"run_id": "last"}
            wait_until(lambda: len(self.sandbox.call("get_run", latest).get("manifest", [])) == 2)
            yield process, self.call("get_run", latest)["run_id"]
            process.wait()
        finally:
            release.set()

    def _mishaps(self) -> None:
        self.mock.script("broken", Failure("no_credit"))
        self.call("panel", question("ada", "broken"))
        self.call("ask_agents", {"agents": ["ada", "broken"], "question": QUESTION})
        self.results.append(("a failure", self.sandbox.start("panel", question("broken")).result()))
        with self._stalled_run() as (_, run_id):
            self.call("cancel_run", {"run_id": run_id})
        self.call("resume_run", {"run_id": run_id})
        with self._stalled_run() as (process, self.interrupted):
            process.kill()
        self.call("get_run")

    def _agents(self) -> None:
        StandIn(self.sandbox, "claude")
        open_session(self.sandbox)
        self.call("list_sessions")
        self.call("ask_session", {"session_id": SESSION, "question": QUESTION})
        self.call("send_message", {"session_id": SESSION, "message": MESSAGE})

        worker = board.PacedWorker(self.sandbox)
        self.call("list_agents")
        worker.play(*board.ran("make"), *board.wrote("new.txt"), *board.reported("**Done**"))
        task = self.call("dispatch_task", {"agent": "codex", "task": "Add a file."})
        self.call("task_status", {"task_id": task["task_id"], "wait_sec": 59})
        worker.play(*board.ran("make"), "hang")
        stuck = {"task_id": worker.start("Never finish.")}
        wait_until(lambda: self.sandbox.call("task_status", stuck)["updates"], "its first step")
        self.call("cancel_task", stuck)
        self.sandbox.call("task_status", stuck | {"wait_sec": 59})
        self.call("task_status")

    def _set_up(self) -> None:
        keys.store(self.sandbox, "openai")
        host_file(self.sandbox, "cursor", HOST_FILE)
        self.sandbox.call("install", {"hosts": ["cursor"]})
        for operation in ("list_runs", "ledger", "list_conversations", "list_keys"):
            self.call(operation)
