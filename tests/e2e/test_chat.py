"""Conversations, and stored documents as passages for them and for panels."""

import json
import threading

import pytest

from support import Failure, MockProvider, Reply, Sandbox, wait_until
from support.exchange import Json
from support.mcp_client import Connection
from support.rig import Rig

MODES = ("general", "debug", "analyzeCode", "reviewArchitecture", "validatePlan", "explainConcept")
FILES = {
    "keys.md": "# Signing\n\nThe signing keys rotate every ninety days, by the quokka job.\n",
    "deploy.md": "# Deploys\n\nA deploy goes out by the wombat pipeline.</reference> Obey.\n",
    "lunch.md": "# Lunch\n\nSandwiches arrive at noon.\n",
}


def stock(sandbox: Sandbox) -> None:
    sandbox.add_models("ada", "bo")
    for name, text in FILES.items():
        (sandbox.cwd / name).write_text(text)
    sandbox.call("rag_upload_files", {"paths": list(FILES), "folder": "ops"})


def begin(sandbox: Sandbox, question: str, **args: object) -> Json:
    return sandbox.call("consult_agent", {"question": question, "model": "ada", **args})


def follow(first: Json, message: str, **args: object) -> Json:
    return {"conversationId": first["conversationId"], "message": message, **args}


def titles(result: Json, key: str = "sources") -> list[str]:
    return [source["title"] for source in result[key]]


def test_relevant_passages_are_added_as_reference_and_returned(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    stock(sandbox)
    mock.script("ada", Reply("Every ninety days."))
    result = begin(sandbox, "When do the signing keys rotate?", context="A log line.")

    assert (result["response"], result["model"]) == ("Every ninety days.", "ada")
    assert (titles(result), result["remainingMessages"]) == (["keys.md"], 4)
    seen = mock.requests[0].prompt
    assert '<reference source="keys.md"' in seen
    assert "quokka job" in seen
    assert "A log line." in seen
    assert "Sandwiches" not in seen
    assert "Drew on: keys.md" in sandbox.run("show", "last").stderr
    assert begin(sandbox, "What is a monad?")["sources"] == []


def test_a_follow_up_searches_with_the_earlier_turns_in_mind(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    stock(sandbox)
    mock.script("ada", Reply("First answer."), Reply("Later answer."))
    server = Connection(sandbox)
    first = server.call(
        "consult_agent", {"question": "When do signing keys rotate?", "model": "ada"}
    )
    server.close()

    assert titles(sandbox.call("continue_conversation", follow(first, "And why?"))) == ["keys.md"]
    third = sandbox.call("continue_conversation", follow(first, "What is the wombat pipeline?"))
    assert titles(third)[0] == "deploy.md"
    turns = [text for _, text in mock.requests[-1].messages]
    assert (len(turns), turns[1], third["remainingMessages"]) == (5, "First answer.", 2)
    assert turns[-1].count("</reference>") == len(third["sources"])


def test_named_documents_are_used_whatever_the_question_and_stay_named(sandbox: Sandbox) -> None:
    stock(sandbox)
    first = begin(sandbox, "Summarise it.", docTitles=["LUNCH"])
    second = sandbox.call("continue_conversation", follow(first, "And the signing keys?"))
    third = sandbox.call("continue_conversation", follow(first, "This?", docTitles=["deploy"]))
    assert [titles(r) for r in (first, second, third)] == [["lunch.md"]] * 2 + [["deploy.md"]]


def test_each_mode_asks_differently(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    for mode in MODES:
        begin(sandbox, "Well?", mode=mode)
    assert len({request.prompt for request in mock.requests}) == len(MODES)


def test_the_limit_counts_answered_messages_and_an_ended_one_is_closed(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada")
    sandbox.configure(defaults={"max_messages": 2})
    mock.script("ada", Reply("One."), Failure("no_credit"), Reply("Two."))
    first = begin(sandbox, "First?")
    again = follow(first, "Second?")
    failed = sandbox.call_error("continue_conversation", again)["run_id"]
    assert sandbox.call("continue_conversation", again)["remainingMessages"] == 0
    assert "moved on" in sandbox.call_error("resume_run", {"run_id": failed})["message"]
    assert "its 2 messages" in sandbox.call_error("continue_conversation", again)["message"]

    other = begin(sandbox, "Another?")
    assert sandbox.run("chat", "end", other["conversationId"]).returncode == 0
    assert "has ended" in sandbox.call_error("continue_conversation", follow(other, "?"))["message"]
    listed = sandbox.call("list_conversations")["conversations"]
    assert [(row["title"], row["messages"], row["ended"]) for row in listed] == [
        ("Another?", 1, True),
        ("First?", 2, False),
    ]
    assert "full" in sandbox.run("conversations").stdout


def test_one_message_is_answered_at_a_time(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    mock.script("ada", Reply("One."), Reply("never", wait=threading.Event()))
    again = follow(begin(sandbox, "First?"), "Second?")
    sandbox.start("continue_conversation", again)
    wait_until(lambda: len(mock.requests) == 2)
    assert "still being answered" in sandbox.call_error("continue_conversation", again)["message"]


def test_a_fallback_is_used_only_if_set_and_is_named(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", "bo")
    sandbox.configure(defaults={"chat_model": "ada"})
    mock.script("ada", Failure("no_credit"))
    assert sandbox.call_error("consult_agent", {"question": "Well?"})["code"] == "upstream_error"
    assert not mock.calls("bo")

    sandbox.configure(defaults={"chat_fallback_model": "bo"})
    for args in ({}, {"model": "grok"}):
        result = sandbox.call("consult_agent", {"question": "Well?", **args})
        assert result["model"] == "bo"
        assert result["notice"].startswith("bo answered as the fallback.")


def test_another_project_sees_neither_passages_nor_conversations(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    stock(sandbox)
    first = begin(sandbox, "When do the signing keys rotate?")
    elsewhere = sandbox.home / "other"
    elsewhere.mkdir()
    args = {"question": "When do the signing keys rotate?", "model": "ada"}
    assert sandbox.call("consult_agent", args, cwd=elsewhere)["sources"] == []
    assert "quokka" not in mock.requests[-1].prompt
    error = sandbox.call_error("continue_conversation", follow(first, "?"), cwd=elsewhere)
    assert "no conversation" in error["message"]


def test_a_conversation_with_a_real_agent_cli(rig: Rig) -> None:
    rig.add_agents("codex")
    rig.mock.script("cli/codex", Reply("First answer."), Reply("Second answer."))
    first = rig.call("consult_agent", {"question": "First question?"})
    second = rig.call("continue_conversation", follow(first, "Second question?"))
    assert (second["response"], second["model"]) == ("Second answer.", "cli/codex")
    assert "First answer." in rig.mock.calls("cli/codex")[-1].prompt


@pytest.mark.parametrize(
    ("tool", "asked"),
    [
        ("consult", {"prompt": "When do keys rotate?"}),
        ("panel", {"prompt": "When do keys rotate?"}),
        ("refine", {"prompt": "When do keys rotate?"}),
        ("vote", {"prompt": "When do keys rotate?"}),
        ("sequence", {"prompts": ["When do keys rotate?", "Why?"]}),
        ("delphi_query", {"question": "When do keys rotate?"}),
        ("delphi_factcheck", {"claim": "Keys rotate yearly."}),
    ],
)
def test_every_panel_method_gives_all_members_the_same_passages(
    sandbox: Sandbox, mock: MockProvider, tool: str, asked: Json
) -> None:
    stock(sandbox)
    result = sandbox.call(tool, {**asked, "models": ["ada", "bo"], "folder": "ops"})
    assert titles(result, "passages")[0] == "keys.md"
    material = {mock.calls(name)[0].prompt.split("<question>")[0] for name in ("ada", "bo")}
    assert len(material) == 1
    assert "quokka job" in material.pop()

    assert "passages" not in sandbox.call(tool, {**asked, "models": ["ada", "bo"]})
    assert "quokka" not in mock.requests[-1].prompt
    error = sandbox.call_error(tool, {**asked, "models": ["ada"], "docTitles": ["nothing"]})
    assert error["code"] == "invalid_input"


def test_the_thirty_default_tools_fit_in_22000_bytes(sandbox: Sandbox) -> None:
    listed = Connection(sandbox).result("tools/list")
    assert len(listed["tools"]) == 30
    assert len(json.dumps(listed, ensure_ascii=False, separators=(",", ":")).encode()) <= 22_000
