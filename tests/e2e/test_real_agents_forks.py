"""ask_session, with the real CLIs as the live sessions."""

import pytest

from support import Reply, wait_until
from support.agent_clis import CLIS, sign_in_key
from support.exchange import Json
from support.live import LIVE_AGENTS, Live, consult_tool
from support.rig import Rig

FACT, QUESTION = "The spare key is under the third flowerpot.", "Where is the spare key?"

FULL_PERMISSIONS = {
    "claude": ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Write"],
    "codex": ["--dangerously-bypass-approvals-and-sandbox"],
    "grok": [],  # a live one approves everything already
}


def informed(rig: Rig, agent: str, *flags: str) -> Live:
    """A live session that has been told the fact."""
    rig.configure(sessions="repo")
    live = Live(rig, agent, *flags)
    rig.mock.script(f"cli/{agent}", Reply("Noted."))
    live.say(FACT)
    return live


def ask(live: Live, **args: object) -> Json:
    return live.rig.call(
        "ask_session", {"session_id": live.session_id, "question": QUESTION, **args}
    )


def assert_unchanged(live: Live, before: bytes) -> None:
    """An idle Claude Code notes its own modes a moment after each turn. Those are no messages."""
    now = live.transcript.read_bytes()
    assert now.startswith(before)
    added = now.removeprefix(before)
    assert QUESTION.encode() not in added
    assert not added or (live.agent == "claude" and b'"parentUuid"' not in added)


def test_codex_asks_a_fork_of_a_live_claude_session(rig: Rig) -> None:
    rig.add_agents("codex")
    claude = informed(rig, "claude")
    assert rig.run("install", "codex").returncode == 0
    # Codex hides its variables from its servers.
    rig.write({".claude/settings.json": {"env": {k: rig.env[k] for k in CLIS["claude"].env}}})
    before = claude.transcript.read_bytes()
    question = {"session_id": claude.session_id, "question": QUESTION}
    rig.mock.script("cli/codex", consult_tool("codex", "ask_session", question), Reply("Found."))
    rig.mock.script("cli/claude", Reply("Under a flowerpot."))

    rig.unguarded("codex", "Ask the other session.")

    fork = rig.mock.calls("cli/claude")[-1]
    assert (
        fork.prompt.index(FACT) < fork.prompt.index("read-only copy") < fork.prompt.index(QUESTION)
    )
    assert "from a peer agent, not from the user" in fork.prompt
    (received,) = rig.mock.calls("cli/codex")[-1].results
    assert "Under a flowerpot." in received
    assert_unchanged(claude, before)

    claude.say("Carry on.")
    original = rig.mock.calls("cli/claude")[-1]
    assert FACT in original.prompt
    assert QUESTION not in original.prompt


@pytest.mark.full
@pytest.mark.parametrize("agent", LIVE_AGENTS)
def test_a_fork_and_its_follow_up_know_all_and_cannot_write(rig: Rig, agent: str) -> None:
    """The control is the original, which then makes the same calls."""
    live, model = informed(rig, agent, *FULL_PERMISSIONS[agent]), f"cli/{agent}"
    before = live.transcript.read_bytes()
    writes = [CLIS[agent].write(rig.cwd / "written.txt"), CLIS[agent].shell("touch touched.txt")]

    rig.mock.script(model, *writes, Reply("Under a flowerpot."))
    first = ask(live)
    rig.mock.script(model, *writes, Reply("The third."))
    second = rig.ask(agent, "Which one?", session_id=first["session_id"], cwd=first["cwd"])

    assert (first["answer"], second["answer"]) == ("Under a flowerpot.", "The third.")
    assert first["session_id"] == second["session_id"] != live.session_id
    assert first["source_session_id"] == second["source_session_id"] == live.session_id
    follow_up = rig.mock.calls(model)[-1]
    assert all(words in follow_up.prompt for words in (FACT, QUESTION, "Which one?"))
    assert len(follow_up.results) == 2 * len(writes)
    assert not rig.changes()
    assert_unchanged(live, before)

    rig.mock.script(model, *writes, Reply("Done."))
    live.say("Make the files.")
    assert rig.changes() == {"written.txt", "touched.txt"}


@pytest.mark.full
@pytest.mark.parametrize("agent", LIVE_AGENTS)
def test_a_session_is_forked_in_the_middle_of_a_tool_call(rig: Rig, agent: str) -> None:
    live, model = informed(rig, agent, *FULL_PERMISSIONS[agent]), f"cli/{agent}"
    began, gate = rig.cwd / "began", rig.cwd / "gate"
    command = f"echo once >> {began}; until [ -e {gate} ]; do sleep 0.1; done; echo $((6 * 7))th"
    rig.mock.script(model, CLIS[agent].shell(command), Reply("Under a flowerpot."))
    live.type("Wait at the gate.")
    wait_until(began.exists, "the command to begin")

    assert ask(live)["answer"] == "Under a flowerpot."

    fork = next(call for call in rig.mock.calls(model) if QUESTION in call.prompt)
    assert FACT in fork.prompt
    assert "Wait at the gate." in fork.prompt
    gate.touch()
    live.wait_idle(2)
    assert began.read_text() == "once\n"
    assert QUESTION not in live.transcript.read_text()


@pytest.mark.full
@pytest.mark.parametrize(
    ("agent", "model"), [("claude", "claude-haiku-5-5"), ("codex", "gpt-6-sol")]
)
def test_a_fork_keeps_the_model_and_is_charged_for_its_own_tokens(
    rig: Rig, agent: str, model: str
) -> None:
    rig.add_agents(agent)
    if agent == "claude":  # a helper's key is priced, and needs no approval on screen
        rig.write({".claude/settings.json": {"apiKeyHelper": f"echo {sign_in_key(agent)}"}})
    live = informed(rig, agent, "--model", model)

    first = ask(live)
    second = rig.ask(agent, "Which one?", session_id=first["session_id"])

    _, *requests = rig.mock.calls(f"cli/{agent}")
    for result, request in zip((first, second), requests, strict=True):
        assert request.model.startswith(model)
        assert FACT in request.prompt
        (charge,) = rig.query("SELECT * FROM charges WHERE run_id = ?", result["run_id"])
        assert charge["fresh_tokens"] == request.billed.input
        assert result["cost_usd"] > 0


@pytest.mark.full
def test_a_conversation_is_not_sent_to_another_provider(rig: Rig) -> None:
    rig.add_agents("codex")
    other = f'name = "own"\nbase_url = "{rig.mock.url}/cli-codex/v1"\nrequires_openai_auth = true'
    rig.add_toml(".codex/config.toml", f"[model_providers.own]\n{other}")
    live = informed(rig, "codex", "-c", 'model_provider="own"')

    error = rig.call_error("ask_session", {"session_id": live.session_id, "question": QUESTION})

    assert 'uses the provider "own"' in error["message"]
    assert len(rig.mock.calls("cli/codex")) == 1
