"""The calls that the five replaced tools document, and the gaps that docs/switching/ admits."""

import json

import pytest
from reader import LIVE_SESSION, Reader

from support import ROOT, Sandbox
from support.exchange import Json
from support.mcp_client import Connection
from support.stand_in import save

QUESTION = {"question": "Polars or DuckDB?"}
PROMPT = {"prompt": "Polars or DuckDB?"}
PAIR = {"models": [{"model": "claude-opus"}, {"model": "deepseek"}]}


@pytest.fixture
def reader(sandbox: Sandbox) -> Reader:
    return Reader(sandbox)


def test_consult_mcp_server(reader: Reader, sandbox: Sandbox) -> None:
    mine = {"mine": {"litellm_id": "ollama/qwen3:4b", "provider": "ollama"}, "llama": None}
    save(sandbox.state, "models.json", {"models": mine})
    save(sandbox.state, "runs/an-old-run/synthesis.md", "Old advice.")
    server = Connection(sandbox)

    first = server.call("consult", PROMPT | {"tier": "code"})
    assert first.keys() >= {"run_id", "synthesis", "manifest", "cost_usd", "synthesiser"}
    entry = first["manifest"][0]
    fields = {"slug", "model_id", "status", "capsule", "resource_uri", "latency_ms", "cost_usd"}
    assert entry.keys() >= fields
    assert entry["resource_uri"] == f"consult://runs/{first['run_id']}/responses/claude-opus"
    assert server.result("resources/read", {"uri": entry["resource_uri"]})["contents"][0]["text"]
    assert (sandbox.state / "runs" / first["run_id"] / "_progress.log").exists()

    more = {"threshold": 0.85, "continuation_id": first["run_id"]}
    assert server.call("refine", PROMPT | PAIR | more)["synthesis"]
    assert server.call("sequence", {"prompts": ["Split it.", "Join it."]} | PAIR)["final_synthesis"]
    assert server.call("synthesise", {"run_id": first["run_id"], "rubric": "critique"})["synthesis"]
    copies = {"models": [{"model": "claude-haiku:3"}, {"model": "mine"}]}
    assert len(server.call("panel", PROMPT | copies)["manifest"]) == 4
    for tier in ("nano", "quick", "standard", "wide", "deep", "code", "review"):
        planned = server.call("consult", PROMPT | {"tier": tier, "dry_run": True})
        assert planned["partial_reason"].startswith("dry_run:")

    assert "error" in server.call("refine", PROMPT | {"continuation_id": "an-old-run"})
    reader.run("consult gc --older-than-days 0")
    assert (sandbox.state / "runs/an-old-run/synthesis.md").exists()


def test_ai_consultation_mcp(reader: Reader, sandbox: Sandbox) -> None:
    call = Connection(sandbox).call

    upload = {"paths": ["docs/keys.md"], "ifExists": "skip", "folder": "ops/keys"}
    document = {"documentId": call("rag_upload_files", upload)["uploaded"][0]["documentId"]}
    scope = {"docIds": [document["documentId"]], "docTitles": ["keys"]}
    search = {"query": "signing keys", "folder": "ops/keys", "topK": 4, "minScore": 0.35}
    assert call("rag_search", search | scope)["hits"]
    assert call("rag_list_docs", {"folder": "ops/keys"})["documents"]
    assert call("rag_get_doc_chunks", document)["chunks"]
    assert call("rag_update_doc_folder", document | {"folder": "a"})["success"]
    assert call("rag_bulk_update_folders", {"mappings": [document | {"folder": "b"}]})["updated"]
    assert call("rag_list_folders")["folders"] == [{"name": "b", "count": 1}]
    call("rag_add_memory", {"category": "auth", "title": "Login", "content": "It lasts a day."})
    assert call("rag_list_memories")["memories"][0]["title"] == "Login"

    modes = "general debug analyzeCode reviewArchitecture validatePlan explainConcept"
    models = "deepseek-reasoner deepseek-chat gemini-2.0-flash claude-sonnet-4 o1 gpt-4o-mini"
    for mode, model in zip(modes.split(), models.split(), strict=True):
        asked = QUESTION | scope | {"mode": mode, "model": model, "context": "It is 10 GB."}
        first = call("consult_agent", asked)
        assert (first["model"], first["remainingMessages"]) == (model, 4)
    conversation = {"conversationId": first["conversationId"]}
    assert call("continue_conversation", conversation | scope | {"message": "Why?"})["response"]
    assert call("end_conversation", conversation)["success"]


def test_consult_mcp(reader: Reader, sandbox: Sandbox) -> None:
    sandbox.configure(sessions="repo", messages=True, tasks=True)
    call = Connection(sandbox).call
    usual = {"effort": "high", "cwd": str(sandbox.cwd)}

    first = call("ask_agent", QUESTION | usual | {"agent": "claude", "model": "opus"})
    assert first.keys() >= {"agent", "answer", "session_id", "model", "duration_ms"}
    again = {"agent": "claude", "session_id": first["session_id"]}
    assert call("ask_agent", QUESTION | again)["answer"]
    several = call("ask_agents", QUESTION | usual | {"agents": ["claude", "grok"]})
    assert all(each["answer"] and each["session_id"] for each in several["results"])
    review = call("review_changes", usual | {"agents": ["codex"], "base": "main", "focus": "loops"})
    assert review["results"][0]["session_id"]
    assert {"claude", "codex", "grok", "agy"} <= {a["agent"] for a in call("list_agents")["agents"]}

    live = {"session_id": LIVE_SESSION}
    assert call("list_sessions")["sessions"][0]["session_id"] == LIVE_SESSION
    assert call("ask_session", QUESTION | live | {"effort": "low"})["cwd"] == usual["cwd"]
    assert "error" not in call("send_message", live | {"message": "Rebase first."})

    work = {"agent": "codex", "task": "Tidy up.", "model": "gpt-6-astra"}
    task = {"task_id": call("dispatch_task", work | usual)["task_id"]}
    assert call("task_status", task | {"wait_sec": 600, "since": 0})["state"] == "succeeded"
    assert call("cancel_task", task)["state"] == "succeeded"
    reader.run("consult ask grok - < question.md")


def test_delphi_mcp_needs_only_an_openrouter_key(sandbox: Sandbox) -> None:
    sandbox.use("openrouter")
    options = {"expertise": "security", "diversePersonas": True, "dry_run": True}
    for preset in ("quick", "balanced", "research", "factcheck"):
        assert sandbox.call("delphi_query", QUESTION | options | {"preset": preset})["plan"]
    named = {"claim": "It scales.", "models": ["openrouter/x-ai/grok-4.7", "gpt"], "dry_run": True}
    assert sandbox.call("delphi_factcheck", named | {"autoExpertise": True})["plan"]


@pytest.mark.parametrize(
    ("tool", "arguments", "gap"),
    [
        ("synthesise", {"run_id": "last", "anonymised": True}, "anonymised"),
        ("consult", PROMPT | {"gate_synth_at_agreement": 0.2}, "gate_synth_at_agreement"),
        ("refine", PROMPT | {"strategy": "elimination"}, "strategy"),
        ("panel", PROMPT | {"attachments": [{"path": "plan.md", "kind": "text"}]}, "kind"),
        ("sequence", {"prompts": [PROMPT | {"attachments": []}]}, "attachments"),
    ],
)
def test_what_is_listed_as_missing_is_refused_before_any_spending(
    sandbox: Sandbox, tool: str, arguments: Json, gap: str
) -> None:
    sandbox.use("openrouter")
    page = (ROOT / "docs/switching/consult-mcp-server.md").read_text()

    assert gap in json.dumps(sandbox.call_error(tool, arguments))
    assert gap in page.partition("## What consult lacks")[2]
    assert not sandbox.mock.requests
