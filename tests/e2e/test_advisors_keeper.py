"""However a call to an advisor ends, nothing that it started is left."""

import signal

import pytest

from support import Sandbox, wait_until
from support.stand_in import ANSWER, CLAUDE_INIT, CLAUDE_RESULT, StandIn, is_alive

QUESTION = {"agent": "claude", "question": "Polars or DuckDB?"}


def survivors(cli: StandIn) -> list[int]:
    pids = cli.noted("pids")
    assert pids
    return [pid for pid in pids if is_alive(pid)]


def test_an_answer_ends_what_was_left_running(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    claude.play("daemonise", CLAUDE_INIT, CLAUDE_RESULT)

    assert claude.ask()["answer"] == ANSWER
    assert not survivors(claude)


def test_one_that_answers_and_then_hangs_is_not_waited_for(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    claude.play(CLAUDE_INIT, CLAUDE_RESULT, "hang")

    assert claude.ask()["answer"] == ANSWER
    assert not survivors(claude)


def test_a_time_out_ends_the_tree_though_the_prompt_was_never_read(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    claude.play("daemonise", "hang", reads_prompt=False)
    sandbox.env["CONSULT_TIMEOUT_SEC"] = "3"

    assert "3 s" in claude.failure(question="More than a pipe holds. " * 4000)
    assert not survivors(claude)


def test_one_that_exits_without_reading_is_an_ordinary_failure(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    claude.play(["exit", 3], reads_prompt=False)

    assert "code 3" in claude.failure(question="More than a pipe holds. " * 4000)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_cancel_or_consults_death_ends_the_tree(sandbox: Sandbox, number: int) -> None:
    claude = StandIn(sandbox, "claude")
    claude.play(CLAUDE_INIT, "daemonise", "hang")
    process = sandbox.start("ask_agent", QUESTION)
    wait_until(lambda: len(claude.noted("pids")) == 2)
    assert len(survivors(claude)) == 2

    process.send_signal(number)

    process.finish()
    wait_until(lambda: not survivors(claude))


@pytest.mark.parametrize(
    ("stream", "text"),
    [
        ("stdout", "no line end " * 10),
        ("stdout", "lines " * 100 + "\n"),
        ("stderr", "noise " * 100),
        ("stdout", '{"type":"text","data":"' + "answer " * 1000 + '"}\n'),
    ],
    ids=["one line", "lines", "errors", "answer"],
)
def test_a_flood_is_cut_off(sandbox: Sandbox, stream: str, text: str) -> None:
    grok = StandIn(sandbox, "grok")
    grok.play("daemonise", ["flood", stream, text])

    assert "more than consult will read" in grok.failure()
    assert not survivors(grok)


def test_an_advisor_and_an_api_model_share_one_wait(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    models = ["cli/claude", *sandbox.add_models("ada")]

    result = sandbox.call("panel", {"prompt": "Long. " * 15000, "models": models})

    assert [entry["status"] for entry in result["manifest"]] == ["OK", "OK"]
    assert claude.noted("calls")[0]["prompt"].count("Long.") == 15000


@pytest.mark.parametrize("stripped", [False, True])
def test_a_consult_beneath_an_advisor_asks_nobody(sandbox: Sandbox, stripped: bool) -> None:
    claude, codex = StandIn(sandbox, "claude"), StandIn(sandbox, "codex")
    command = [str(sandbox.binary), "ask", "codex", "Polars or DuckDB?"]
    claude.play(["run", command, sandbox.env if stripped else None], CLAUDE_INIT, CLAUDE_RESULT)

    claude.ask()

    assert "advisor" in claude.noted("ran")[0]
    assert not codex.noted("calls")
