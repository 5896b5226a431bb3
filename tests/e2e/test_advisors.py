"""What advisors are sent and how their faults are reported, against stand-in programs."""

import json
from typing import Any

import pytest

from support import Sandbox
from support.stand_in import AGENTS, ANSWER, CLAUDE_INIT, CLAUDE_RESULT, SESSION, StandIn, save

AGY_SETTINGS = ".gemini/antigravity-cli/settings.json"


@pytest.mark.parametrize("agent", AGENTS)
def test_the_prompt_goes_by_stdin_and_is_no_command(sandbox: Sandbox, agent: str) -> None:
    cli = StandIn(sandbox, agent)

    assert cli.ask("/logout $(id)")["answer"] == ANSWER

    (call,) = cli.noted("calls")
    prompt = json.loads(call["prompt"])["message"]["content"] if agent == "agy" else call["prompt"]
    assert "/logout $(id)" in prompt
    assert prompt[0].isalpha()
    assert not any("logout" in arg for arg in call["args"])


def test_at_signs_are_masked_for_grok_and_restored_in_its_answer(sandbox: Sandbox) -> None:
    grok = StandIn(sandbox, "grok")
    grok.play({"type": "text", "data": "Drop \uff20cache."}, {"type": "end"})

    assert grok.ask("@cache (@/etc/hosts) by ada@example.test")["answer"] == "Drop @cache."
    assert "\uff20cache (\uff20/etc/hosts) by ada@example.test" in grok.noted("calls")[0]["prompt"]


def test_narration_is_not_the_answer(sandbox: Sandbox) -> None:
    grok = StandIn(sandbox, "grok")
    grok.play(
        {"type": "text", "data": "Let me look."},
        {"type": "tool_call", "toolName": "read_file", "rawInput": {"target_file": "a.c"}},
        ["stdout", "A notice that is not JSON\n{nor this\n"],
        {"type": "text", "data": "Use "},
        ["stdout", '{"type":"text","data":"DuckDB."}\r\n{"type":"end"}'],
    )

    assert grok.ask()["answer"] == ANSWER


@pytest.mark.parametrize("model", ["--dangerously-skip-permissions", "-x", "@secrets"])
def test_a_model_never_becomes_a_flag(sandbox: Sandbox, model: str) -> None:
    claude = StandIn(sandbox, "claude")

    assert "model" in claude.failure(model=model)
    assert not claude.noted("calls")


def test_a_session_never_becomes_a_flag(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    claude.play(CLAUDE_INIT | {"session_id": "--bare"}, CLAUDE_RESULT)

    assert claude.ask().get("session_id") != "--bare"
    assert "session" in claude.failure(session_id="--bare")
    assert len(claude.noted("calls")) == 1


def _failed(words: str, **more: Any) -> dict[str, Any]:
    return {"type": "result", "subtype": "success", "is_error": True, "result": words, **more}


@pytest.mark.parametrize(
    ("agent", "steps", "cause", "remedy"),
    [
        (
            "claude",
            [_failed("Not logged in · Please run /login")],
            "signed in",
            "claude auth login",
        ),
        ("claude", [_failed("You've hit your limit · resets 3pm")], "out of quota", "resets 3pm"),
        (
            "claude",
            [{"type": "system", "subtype": "api_retry", "error_status": 401}, "hang"],
            "not signed in",
            "claude auth login",
        ),
        (
            "claude",
            [["stderr", "error: unknown option '--restricted'\n"], ["exit", 1]],
            "too old",
            "npm install -g @anthropic-ai/claude-code",
        ),
        (
            "codex",
            [{"type": "error", "message": "Reconnecting... (401 Unauthorized)"}, "hang"],
            "not signed in",
            "codex login",
        ),
        (
            "codex",
            [{"type": "turn.failed", "error": {"message": "You've hit your usage limit."}}],
            "out of quota",
            "another panellist",
        ),
        ("grok", [{"type": "error", "message": "Not signed in."}], "not signed in", "grok login"),
        (
            "gemini",
            [["stderr", "Warning: no colour\nError: it broke\n    at main (a.js)\n"], ["exit", 1]],
            "failed (Error: it broke)",
            "by hand",
        ),
        (
            "gemini",
            [["stderr", "Attempt 1 failed. Retrying with backoff... Quota exceeded\n"], "hang"],
            "out of quota",
            "another panellist",
        ),
        (
            "opencode",
            [["stderr", 'level=ERROR error.error="You exceeded your current quota."\n'], "hang"],
            "out of quota",
            "another panellist",
        ),
        ("opencode", [["exit", 7]], "code 7", "by hand"),
        (
            "agy",
            [{"event": "result", "result": {"status": "SUCCESS", "denied_actions": [{}]}}],
            "without an answer",
            "by reading",
        ),
    ],
)
def test_a_fault_is_reported_once_with_its_remedy(
    sandbox: Sandbox, agent: str, steps: list[Any], cause: str, remedy: str
) -> None:
    cli = StandIn(sandbox, agent)
    cli.play(*steps)

    message = cli.failure()

    assert cause in message
    assert remedy in message
    assert len(cli.noted("calls")) == 1


@pytest.mark.parametrize("agent", AGENTS)
def test_one_that_is_signed_out_with_no_key_is_not_started(sandbox: Sandbox, agent: str) -> None:
    cli = StandIn(sandbox, agent, signed_in=False)

    assert f"{agent} is not signed in. To sign in, run `{agent}" in cli.failure()
    assert not cli.noted("calls")


def test_one_that_lost_the_race_for_its_database_is_started_again(sandbox: Sandbox) -> None:
    opencode = StandIn(sandbox, "opencode")
    clash = "Error: Unexpected error\n\nFailed query: \n CREATE TABLE `workspace` ("
    opencode.play(
        ["first time", ["stderr", clash], ["exit", 1]],
        {"type": "text", "part": {"text": "Use DuckDB."}},
        {"type": "step_finish", "part": {"reason": "stop"}},
    )

    assert opencode.ask()["answer"] == "Use DuckDB."
    assert len(opencode.noted("calls")) == 2


def test_another_fault_is_told_once_and_without_its_colours(sandbox: Sandbox) -> None:
    opencode = StandIn(sandbox, "opencode")
    opencode.play(["stderr", "\x1b[91m\x1b[1mError: \x1b[0mNo disk\n"], ["exit", 1])

    assert "opencode failed (Error: No disk)" in opencode.failure()
    assert len(opencode.noted("calls")) == 1


def test_an_old_version_is_refused_until_it_is_updated(sandbox: Sandbox) -> None:
    codex = StandIn(sandbox, "codex")
    codex.on("--version", ["stdout", "codex-cli 0.99.9\n"])
    message = codex.failure()
    assert "codex 0.99.9 is too old" in message
    assert "npm install -g @openai/codex" in message

    codex.on("--version", ["stdout", "codex-cli 0.1000.0\n"])
    assert codex.ask()["answer"] == ANSWER


@pytest.mark.full
def test_one_that_is_slow_to_give_its_version_is_not_called_broken(sandbox: Sandbox) -> None:
    pi = StandIn(sandbox, "pi")
    pi.on("--version", "hang")

    message = pi.failure()

    assert "--version` had not finished after 20 s" in message
    assert "npm install" not in message


def test_the_version_is_asked_again_only_when_the_program_changes(sandbox: Sandbox) -> None:
    pi = StandIn(sandbox, "pi")
    pi.ask()
    pi.ask()
    assert len(pi.noted("commands")) == 1

    pi.program.write_text(pi.program.read_text() + "\n")
    pi.ask()
    assert len(pi.noted("commands")) == 2


@pytest.mark.parametrize(
    ("agent", "event"),
    [
        ("claude", CLAUDE_INIT | {"tools": ["Read", "Bash"]}),
        ("grok", {"type": "available_commands", "tools": ["read_file", "Bash"]}),
    ],
)
def test_one_that_announces_a_tool_that_writes_is_stopped(
    sandbox: Sandbox, agent: str, event: dict[str, Any]
) -> None:
    cli = StandIn(sandbox, agent)
    cli.play(event, "hang")

    assert 'cannot be kept read-only: it offered its model "Bash"' in cli.failure()


def test_codex_has_each_server_of_the_folder_switched_off(sandbox: Sandbox) -> None:
    codex = StandIn(sandbox, "codex")
    codex.on("mcp", ["stdout", json.dumps([{"name": "consult"}, {"name": 'a."b'}])])
    codex.ask()
    table = 'mcp_servers={"consult"={enabled=false},"a.\\"b"={enabled=false}}'
    assert table in codex.noted("calls")[0]["args"]

    codex.on("mcp", ["stderr", "bad config"], ["exit", 1])
    message = codex.failure()
    assert "cannot be kept read-only" in message
    assert "bad config" in message
    assert len(codex.noted("calls")) == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('{"toolPermission": "always-proceed"}', "toolPermission"),
        ('{"toolPermission": "proceed-in-sandbox"}', "toolPermission"),
        ('\ufeff{"permissions": {"allow": ["command(git)"]}, /* c */}', "command(git)"),
        ('{"permissions": {"allow": ["write_file(*)"], "deny": ["write_file(a)"]}}', "write_file"),
        ('{"toolPermission": ', "cannot be read"),
    ],
)
def test_agys_settings_are_checked_before_every_call(
    sandbox: Sandbox, settings: str, cause: str
) -> None:
    agy = StandIn(sandbox, "agy")
    rules = {"allow": ["read_file(*)", "command(ls)"], "deny": ["command(*)"]}
    save(sandbox.home, AGY_SETTINGS, {"permissions": rules})
    session = agy.ask()["session_id"]

    save(sandbox.home, AGY_SETTINGS, settings)
    message = agy.failure(session_id=session)

    assert "cannot be kept read-only" in message
    assert cause in message
    assert AGY_SETTINGS in message
    assert len(agy.noted("calls")) == 1


def test_agy_is_given_strict_settings_and_takes_a_follow_up(sandbox: Sandbox) -> None:
    agy = StandIn(sandbox, "agy")

    agy.ask("And then?", session_id=agy.ask()["session_id"])

    args = agy.noted("calls")[1]["args"]
    assert args[args.index("--conversation") + 1] == SESSION
    denied = json.loads(args[args.index("--settings") + 1])["permissions"]["deny"]
    assert {"write_file(*)", "command(*)", "mcp(*)"} <= set(denied)


@pytest.mark.parametrize(
    ("agent", "file", "content"),
    [
        ("agy", ".agents/hooks.json", "{}"),
        ("opencode", ".opencode/plugins/ours.js", ""),
        ("opencode", "opencode.jsonc", '{"plugin": ["./ours.js"], // ours\n}'),
    ],
)
def test_one_that_would_run_a_projects_programs_is_refused(
    sandbox: Sandbox, agent: str, file: str, content: str
) -> None:
    cli = StandIn(sandbox, agent)
    save(sandbox.cwd, "src/opencode.json", {"model": "acme/m"})
    cli.ask(cwd=str(sandbox.cwd / "src"))

    save(sandbox.cwd, file, content)

    assert file.removesuffix("/ours.js") in cli.failure(cwd=str(sandbox.cwd / "src"))
    assert len(cli.noted("calls")) == 1
