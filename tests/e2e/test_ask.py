"""ask_agent and ask_agents with API models. test_real_agents.py does the same with real CLIs."""

import pytest

from support import WIRES, Failure, MockProvider, Reply, Sandbox
from support.mcp_client import Connection


@pytest.mark.parametrize("wire", WIRES)
def test_a_conversation_goes_on_from_a_new_process(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    sandbox.add_models("ada", wire=wire)
    mock.script("ada", Reply("First answer."), Reply("Second answer."), Reply("Third answer."))
    first = sandbox.call("ask_agent", {"agent": "ada", "question": "One?"})
    assert (first["answer"], first["agent"], first["model"]) == (
        "First answer.",
        "ada",
        f"lab-{wire}/ada",
    )
    for question in ("Two?", "Three?"):
        done = sandbox.run("ask", "ada", "--resume", first["session_id"], question)

    assert done.stdout == "Third answer.\n"
    assert f"consult ask ada --resume {first['session_id']}" in done.stderr
    turns = [text for _, text in mock.requests[-1].messages]
    wanted = ["One?", "First answer.", "Two?", "Second answer.", "Three?"]
    assert all(part in turn for part, turn in zip(wanted, turns, strict=True))
    assert sandbox.run("show", "last").stdout == "Third answer.\n"


def test_a_session_is_refused_to_anyone_else(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", "bo")
    session = sandbox.call("ask_agent", {"agent": "ada", "question": "One?"})["session_id"]
    for agent, id, hint in (("bo", session, "is with lab-chat/ada"), ("ada", "x", "no session")):
        error = sandbox.call_error("ask_agent", {"agent": agent, "question": "?", "session_id": id})
        assert hint in error["message"]
    assert len(mock.requests) == 1


def test_several_answer_side_by_side_and_it_fails_only_if_all_do(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "bo")
    mock.script("ada", Reply("Yes."))
    mock.script("bo", Failure("bad_key"))
    result = sandbox.call("ask_agents", {"agents": ["ada", "bo", "codex"], "question": "Well?"})

    assert result["partial_reason"] == "1 of 3 answered."
    ada, bo, codex = result["results"]
    assert (ada["answer"], bo["agent"], codex["agent"]) == ("Yes.", "bo", "codex")
    assert "LAB_CHAT_KEY" in bo["error"]
    assert "not installed" in codex["error"]
    assert "# ada\n\nYes.\n" in sandbox.run("ask", "ada,bo", "Well?").stdout

    error = sandbox.call_error("ask_agents", {"agents": ["bo", "codex"], "question": "Well?"})
    assert (error["code"], error["message"].count("\n- ")) == ("upstream_error", 2)


def test_long_answers_share_an_agents_result(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.default = Reply("word " * 4000)
    agents = sandbox.add_models("ada", "bo", "cy")
    result = Connection(sandbox).call("ask_agents", {"agents": agents, "question": "Well?"})
    assert [len(entry["answer"]) > 4000 for entry in result["results"]] == [True] * 3


@pytest.mark.parametrize(
    ("args", "hint"),
    [
        ({"agent": "codx"}, "Did you mean cli/codex"),
        ({"agent": "cli/codx"}, "Did you mean codex"),
        ({"agent": "ada", "model": "big"}, "names one already"),
        ({"agent": "ada:2"}, "ask_agents"),
        ({"agent": "ada", "cwd": "nowhere"}, "does not exist"),
    ],
)
def test_a_bad_request_is_refused(sandbox: Sandbox, args: dict[str, str], hint: str) -> None:
    sandbox.add_models("ada")
    assert hint in sandbox.call_error("ask_agent", {"question": "Well?", **args})["message"]


def test_an_agents_cwd_obeys_roots_that_the_user_set(sandbox: Sandbox) -> None:
    sandbox.add_models("ada")
    sandbox.configure(trusted_roots=[str(sandbox.cwd)])
    args = {"agent": "ada", "question": "Well?", "cwd": str(sandbox.home)}
    assert "trusted roots" in Connection(sandbox).call("ask_agent", args)["error"]["message"]
