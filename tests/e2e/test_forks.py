"""ask_session's scope and money, with a made-up live session and a stand-in for its CLI."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support import Sandbox
from support.exchange import Json, made_up_key
from support.http_server import HttpServer
from support.mcp_client import Connection
from support.stand_in import ANSWER, CLAUDE_INIT, CLAUDE_RESULT, SESSION, StandIn, save

ORIGINAL = "aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee"
ASK = {"session_id": ORIGINAL, "question": "Polars or DuckDB?"}
FOLLOW_UP = {"agent": "claude", "session_id": SESSION, "question": "Why?"}
MODEL = "claude-haiku-5-5"


def reply_after(tokens: int) -> Json:
    usage = {"input_tokens": 10, "cache_read_input_tokens": tokens - 20, "output_tokens": 10}
    return {"type": "assistant", "message": {"model": MODEL, "usage": usage}}


def transcribe(sandbox: Sandbox, session: str, *lines: Json) -> None:
    """Its last line is still being written."""
    text = "".join(json.dumps(line) + "\n" for line in lines) + '{"output_tokens'
    save(sandbox.home, f".claude/projects/project/{session}.jsonl", text)


def repository(sandbox: Sandbox, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    subprocess.run([sandbox.bin / "git", "init", "--quiet", folder], env=sandbox.env, check=True)
    return folder


@pytest.fixture
def claude(sandbox: Sandbox) -> StandIn:
    """The CLI, with a session live in the sandbox's repository."""
    repository(sandbox, sandbox.cwd)
    holder = sandbox.launch([sys.executable, "-c", "input()"])
    record = {"pid": holder.pid, "sessionId": ORIGINAL, "cwd": str(sandbox.cwd)}
    record["startedAt"] = time.time_ns() // 1_000_000
    save(sandbox.home, f".claude/sessions/{holder.pid}.json", record)
    transcribe(sandbox, ORIGINAL, reply_after(1000))
    sandbox.configure(sessions="repo")
    return StandIn(sandbox, "claude")


@pytest.fixture
def elsewhere(sandbox: Sandbox) -> Path:
    return repository(sandbox, sandbox.home / "other")


def put_on_a_key(sandbox: Sandbox) -> None:
    (sandbox.home / ".claude/.credentials.json").unlink()
    sandbox.env["ANTHROPIC_API_KEY"] = made_up_key("anthropic")


def value_of(flag: str, call: Json) -> str:
    return str(call["args"][call["args"].index(flag) + 1])


def test_a_fork_is_asked_and_followed_up(sandbox: Sandbox, claude: StandIn) -> None:
    first = sandbox.call("ask_session", {**ASK, "effort": "high"})
    second = sandbox.call("ask_agent", FOLLOW_UP)

    for result in (first, second):
        assert (result["answer"], result["agent"], result["model"]) == (ANSWER, "claude", MODEL)
        assert (result["session_id"], result["source_session_id"]) == (SESSION, ORIGINAL)
        assert result["cwd"] == str(sandbox.cwd)
    fork, follow_up = claude.noted("calls")
    assert (value_of("--resume", fork), value_of("--effort", fork)) == (ORIGINAL, "high")
    assert "--fork-session" in fork["args"]
    assert value_of("--resume", follow_up) == SESSION
    assert "--fork-session" not in follow_up["args"]
    for call in (fork, follow_up):
        assert "--restricted" in call["args"]
        assert "Do not carry on its task" in call["prompt"]


def test_the_command_and_the_report_show_the_fork(sandbox: Sandbox, claude: StandIn) -> None:
    done = sandbox.run("sessions", "ask", ORIGINAL, "Polars", "or", "DuckDB?")
    page = Path(sandbox.run("view", "last").stdout.strip()).read_text()

    assert done.stdout.strip() == ANSWER
    assert f"consult ask claude --resume {SESSION}" in done.stderr
    assert ANSWER in page
    assert f"claude session {ORIGINAL[:8]}" in page


def test_an_original_is_never_added_to(sandbox: Sandbox, claude: StandIn) -> None:
    claude.play({**CLAUDE_INIT, "session_id": ORIGINAL}, CLAUDE_RESULT)
    assert "instead of copying it" in sandbox.call_error("ask_session", ASK)["message"]

    claude.play(CLAUDE_RESULT)  # which names no session
    assert sandbox.call("ask_session", ASK)["session_id"] is None

    assert "Use ask_session" in claude.failure(session_id=ORIGINAL)
    assert len(claude.noted("calls")) == 2


def test_a_session_with_no_conversation_is_refused(sandbox: Sandbox, claude: StandIn) -> None:
    (sandbox.home / f".claude/projects/project/{ORIGINAL}.jsonl").unlink()

    assert "no conversation to copy" in sandbox.call_error("ask_session", ASK)["message"]


@pytest.mark.parametrize("provider", ["customEndpoint", "anthropic"])
def test_a_fork_goes_through_a_gateway_only_if_its_original_does(
    sandbox: Sandbox, claude: StandIn, provider: str
) -> None:
    transcribe(sandbox, ORIGINAL, {"type": "api-request-route", "provider": provider})
    gateway, direct = {"ANTHROPIC_BASE_URL": sandbox.mock.url}, {"ANTHROPIC_BASE_URL": ""}
    same, other = (gateway, direct) if provider == "customEndpoint" else (direct, gateway)

    assert "somewhere new" in sandbox.call_error("ask_session", ASK, env=other)["message"]
    assert not claude.noted("calls")
    assert sandbox.call("ask_session", ASK, env=same)["answer"] == ANSWER


def test_the_users_ceilings_hold(sandbox: Sandbox, claude: StandIn, elsewhere: Path) -> None:
    private = sandbox.call_error("ask_session", {**ASK, "max_privacy_tier": "local"})
    sandbox.configure(trusted_roots=[str(elsewhere)])
    untrusted = Connection(sandbox).call("ask_session", ASK)["error"]

    assert "max_privacy_tier" in private["message"]
    assert "trusted roots" in untrusted["message"]
    assert not claude.noted("calls")


def test_another_repository_cannot_ask(sandbox: Sandbox, claude: StandIn, elsewhere: Path) -> None:
    forked = sandbox.call_error("ask_session", ASK, cwd=elsewhere)
    joined = sandbox.call_error("ask_agent", {**FOLLOW_UP, **ASK}, cwd=elsewhere)

    assert "no live session" in forked["message"]
    assert "no session" in joined["message"]
    assert not claude.noted("calls")


@pytest.mark.parametrize(
    ("scope", "reason"), [("repo", "outside the scope"), ("off", "turned off")]
)
def test_all_that_comes_of_a_fork_is_shut_when_the_scope_narrows(
    sandbox: Sandbox, claude: StandIn, elsewhere: Path, scope: str, reason: str
) -> None:
    sandbox.configure(sessions="machine")
    sandbox.add_models("judge")
    agent = Connection(sandbox, cwd=elsewhere)
    plain = agent.call("ask_agent", {"agent": "judge", "question": "Tea?"})["run_id"]
    asked = agent.call("ask_session", ASK)["run_id"]
    followed = agent.call("ask_agent", FOLLOW_UP)["run_id"]
    summed = agent.call("synthesise", {"run_id": asked, "by_model": "judge"})["run_id"]
    claude.play(["exit", 1])
    failed = agent.call("ask_session", ASK)["error"]["run_id"]
    assert agent.call("get_run", {"run_id": asked})["answer"] == ANSWER

    sandbox.configure(sessions=scope)

    attempts = [
        ("ask_agent", FOLLOW_UP),
        ("resume_run", {"run_id": failed}),
        ("get_run", {"run_id": asked, "slug": "claude"}),
        ("synthesise", {"run_id": asked}),
        ("refine", {"prompt": "And?", "continuation_id": asked}),
        *(("get_run", {"run_id": each}) for each in (asked, followed, summed, "last")),
    ]
    for tool, args in attempts:
        assert reason in agent.call(tool, args)["error"]["message"], (tool, args)
    assert [run["run_id"] for run in agent.call("get_run")["runs"]] == [plain]
    assert reason in sandbox.call_error("resume_run", {"run_id": failed}, cwd=elsewhere)["message"]
    assert len(claude.noted("calls")) == 3
    assert ANSWER in sandbox.run("show", asked, cwd=elsewhere).stdout


def test_a_fork_is_neither_remote_nor_a_resource(sandbox: Sandbox, claude: StandIn) -> None:
    sandbox.add_models("judge")
    asked = sandbox.call("ask_session", ASK)
    sandbox.call("synthesise", {"run_id": asked["run_id"], "by_model": "judge"})
    server, agent = HttpServer(sandbox), Connection(sandbox)

    for tool, args in (("get_run", {"run_id": asked["run_id"]}), ("ask_agent", FOLLOW_UP)):
        assert "not served over HTTP" in server.request("POST", f"/tools/{tool}", args).message
    uri = f"consult://runs/{asked['run_id']}/responses/{asked['slug']}"
    assert "get_run" in agent.error("resources/read", {"uri": uri})["message"]
    assert agent.result("resources/list")["resources"] == []


def test_reading_the_conversation_again_is_budgeted(sandbox: Sandbox, claude: StandIn) -> None:
    put_on_a_key(sandbox)
    short = sandbox.call("ask_session", {**ASK, "dry_run": True})["estimated_usd"]
    transcribe(sandbox, ORIGINAL, reply_after(51_000))
    long = sandbox.call("ask_session", {**ASK, "dry_run": True})["estimated_usd"]
    assert long - short == pytest.approx(0.005)  # at $0.10 a million

    capped = sandbox.start("ask_session", {**ASK, "max_run_usd": 0.005}).result()
    assert capped["partial"]
    assert not claude.noted("calls")
    resumed = sandbox.call("resume_run", {"run_id": capped["run_id"], "max_run_usd": 5})
    assert resumed["answer"] == ANSWER

    transcribe(sandbox, SESSION, reply_after(51_000))
    assert sandbox.call("ask_agent", {**FOLLOW_UP, "dry_run": True})["estimated_usd"] > 0.005
    transcribe(sandbox, ORIGINAL, reply_after(1000))
    sandbox.call("ask_session", ASK)
    for_long, for_short = (float(value_of("--max-budget-usd", c)) for c in claude.noted("calls"))
    assert for_long - for_short >= 0.005 * 1.5


def test_what_the_original_spent_is_not_the_forks(sandbox: Sandbox, claude: StandIn) -> None:
    """The figure lies behind lines longer than are read at once, and text that looks like it."""
    put_on_a_key(sandbox)
    decoy = {"type": "user", "result": {"type": "cost-state", "totalCostUSD": 900}}
    bulk = [{"type": "user", "text": "x" * size} for size in (5_000_000, 3_000_000, 3_000_000)]
    bill = {"type": "cost-state", "totalCostUSD": 70}
    transcribe(sandbox, ORIGINAL, bill, reply_after(1000), *bulk, decoy)
    claude.play(CLAUDE_INIT, {**CLAUDE_RESULT, "total_cost_usd": 70.002})

    result = sandbox.call("ask_session", ASK)

    assert result["cost_usd"] == pytest.approx(0.002)
    assert 70 < float(value_of("--max-budget-usd", claude.noted("calls")[0])) < 71
