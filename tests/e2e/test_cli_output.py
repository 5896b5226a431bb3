"""What the commands print into a pipe, and how they end."""

import contextlib
import json
import os
import re
import signal
import sqlite3
import threading
from pathlib import Path

import pytest

from support import Failure, MockProvider, Reply, Sandbox, answer, made_up_key, wait_until

QUESTION = "Polars or DuckDB?"
VERDICT = "## Verdict\n\nUse **DuckDB**, " + "since it spills to disk, " * 10 + "and no more."
CONTROLS = "\x1b]0;title\x07\x1b[2J\x08\x7f\x9b\u202e\u2066\r"
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@pytest.fixture(autouse=True)
def _a_panel_of_two(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", "bo", "judge")
    sandbox.configure(
        tiers={"two": ["ada", "bo"]}, defaults={"tier": "two", "synthesiser": "judge"}
    )
    mock.script("judge", Reply(VERDICT))


def last_run(sandbox: Sandbox) -> dict[str, str]:
    return dict(sandbox.call("list_runs")["runs"][0])


def test_the_verdict_is_on_stdout_and_the_rest_on_stderr(sandbox: Sandbox) -> None:
    done = sandbox.run(QUESTION)

    assert (done.returncode, done.stdout) == (0, VERDICT + "\n")
    *calls, who, cost = done.stderr.splitlines()
    assert [sum(name in line for line in calls) for name in ("ada", "bo", "judge")] == [1, 1, 1]
    assert len(calls) == 3
    assert who == "Answered by ada, bo; synthesised by judge."
    assert re.fullmatch(rf"Cost \$0\.\d+, \d+\.\d s, run {last_run(sandbox)['run_id']}", cost)
    assert sandbox.run("show", "last").stdout == done.stdout


def test_a_panel_prints_the_shortfall_and_then_whole_answers(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    essay = "A long answer. " * 3000 + "The end."
    mock.script("ada", answer(essay))
    mock.script("bo", Failure("bad_key"))

    done = sandbox.run("panel", QUESTION)

    assert done.returncode == 0
    assert "1 of 2 answered" in done.stdout.splitlines()[0]
    assert done.stdout.endswith(f"# ada (lab-chat/ada)\n\n{essay}\n")
    assert "No answer from bo:" in done.stderr
    assert sandbox.run("show", "last", "ada").stdout == essay + "\n"


def test_without_a_synthesis_the_answers_are_printed(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("judge", Failure("bad_request"))
    for name in ("ada", "bo"):
        mock.script(name, answer(f"So says {name}."), Failure("bad_request"))

    done = sandbox.run(QUESTION)

    assert done.returncode == 0
    assert "So says ada." in done.stdout
    assert "So says bo." in done.stdout

    mock.script("judge", Reply(VERDICT))
    assert sandbox.run("synthesise", "last", "--by-model", "judge").stdout.endswith(VERDICT + "\n")


def test_answers_that_could_not_be_stored_are_printed(sandbox: Sandbox, mock: MockProvider) -> None:
    go = threading.Event()
    mock.default = answer("Paid for.", wait=go)
    process = sandbox.spawn(QUESTION)
    wait_until(lambda: mock.calls("ada") and mock.calls("bo"))
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db", timeout=60)) as store:
        store.execute("ALTER TABLE calls RENAME TO lost")
    go.set()

    done = process.finish()

    assert "not saved" in done.stdout.splitlines()[0]
    assert done.stdout.count("\nPaid for.\n") == 2
    assert "Keep this output" in done.stderr


def test_a_run_with_no_answer_fails(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.default = Failure("bad_key")
    done = sandbox.run(QUESTION)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"consult resume {last_run(sandbox)['run_id']}" in done.stderr


def test_a_dry_run_succeeds_and_a_run_over_its_cap_fails(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    dry = sandbox.run(QUESTION, "--dry-run")
    capped = sandbox.run(QUESTION, "--max-run-usd", "0.000001")

    assert (dry.returncode, capped.returncode) == (0, 1)
    for done in (dry, capped):
        assert re.search(r"^judge +synthesis +lab-chat/judge +first_party +\$0", done.stdout, re.M)
    assert not mock.requests
    assert "--max-run-usd" in capped.stderr
    assert sandbox.run("resume", "last", "--max-run-usd", "1").stdout == VERDICT + "\n"


def test_an_estimate_says_whether_it_is_over_the_cap(sandbox: Sandbox) -> None:
    args = {"prompt": QUESTION, "dry_run": True}

    assert sandbox.call("consult", args)["over_cap"] is False
    assert sandbox.call("consult", args | {"max_run_usd": 0.000001})["over_cap"] is True


def test_an_unknown_cost_is_marked(sandbox: Sandbox) -> None:
    sandbox.add_models("mystery", pricing=None)
    assert "(not known exactly)" in sandbox.run("panel", QUESTION, "-m", "mystery").stderr
    assert "~$" in sandbox.run("runs").stdout
    assert "~$" in sandbox.run("ledger").stdout.splitlines()[0]


def test_trimming_is_reported(sandbox: Sandbox) -> None:
    sandbox.add_models("small", context_window=8000)
    (sandbox.cwd / "big.txt").write_text("A line of text.\n" * 8192)
    done = sandbox.run("panel", QUESTION, "-m", "small", "-f", "big.txt")
    assert re.search(r"Trimmed for small: big.txt, to [\d.]+ KiB of 128.0 KiB", done.stderr)


def test_the_history_commands(sandbox: Sandbox) -> None:
    assert sandbox.run("runs").stdout == ""
    sandbox.run(QUESTION)
    run_id = last_run(sandbox)["run_id"]

    row = sandbox.run("runs").stdout.splitlines()[1]
    assert re.fullmatch(rf"{run_id}  \w+ \d+ [\d:]+  consult +done +\$[\d.]+  Polars.*", row)
    ledger = sandbox.run("ledger", "today").stdout
    assert all(part in ledger for part in (run_id, "lab-chat/judge", "of the day's $50.00"))
    assert run_id not in sandbox.run("ledger", "2001-02-03").stdout

    listed = sandbox.run("export", run_id, "out").stdout.splitlines()[1:]
    assert "  registry_snapshot.json" in listed
    assert all((sandbox.cwd / "out" / name.strip()).is_file() for name in listed)

    sweep = ("gc", "--older-than-days", "0")
    assert sandbox.run(*sweep, "--dry-run").stdout.startswith("Would remove the text of 1 run ")
    assert sandbox.run(*sweep).stdout.startswith("Removed the text of 1 run ")
    assert sandbox.run("show", "no-such-run").returncode == 1


def test_models_shows_what_is_usable_first_and_no_key(sandbox: Sandbox) -> None:
    sandbox.use("anthropic")
    usable, rest = sandbox.run("models").stdout.split("Other providers")
    assert re.search(r"^anthropic +first_party +ANTHROPIC_API_KEY", usable, re.M)
    assert re.search(r"^ada +lab-chat/ada +first_party +\$1/\$2", usable, re.M)
    assert re.search(r"^two +\$0\.\d+ +ada, bo$", usable, re.M)
    assert "OPENAI_API_KEY" in rest
    assert made_up_key("anthropic") not in usable + rest


def test_models_refresh_names_the_prices_that_changed(sandbox: Sandbox) -> None:
    pricing = {"prompt": "0.000123", "completion": "0.000456"}
    sandbox.use("openrouter")
    models = sandbox.call("list_models")["models"]
    routed = next(model["model_id"] for model in models if model["name"] == "grok")
    listing = {"data": [{"id": routed.removeprefix("openrouter/"), "pricing": pricing}]}
    (sandbox.cwd / "listing.json").write_text(json.dumps(listing))

    done = sandbox.run("models", "refresh", "--from", "listing.json")

    assert done.returncode == 0, done.stderr
    assert "now $123/$456" in done.stdout


def test_control_characters_reach_no_pipe(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("ada", answer(f"before{CONTROLS}after"))
    mock.script("bo", Failure("bad_request", f"no{CONTROLS}"))
    mock.script("judge", answer(f"verdict{CONTROLS}"))
    name = f"notes{CONTROLS}.txt"
    (sandbox.cwd / name).write_text("text")
    commands = [
        [f"Why {CONTROLS}?", "-m", "ada,bo,judge", "-f", name],
        ["panel", f"Why {CONTROLS}?"],
        ["show", "last", "ada"],
        ["panel", QUESTION, "-m", "bo"],
        ["runs"],
        ["ledger"],
        ["show", CONTROLS],
        [f"--{CONTROLS}"],
    ]
    for command in commands:
        for form in ([], ["--json"]):
            process = sandbox.spawn(*command, *form, encoding=None)
            stdout, _ = process.communicate()
            printed = (stdout + process.log.read_bytes()).decode()
            assert printed
            assert not UNSAFE.search(printed), command


def test_json_keeps_control_characters_as_escapes(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("ada", answer(f"before{CONTROLS}after"))
    sandbox.run("panel", QUESTION)
    shown = json.loads(sandbox.run("show", "last", "ada", "--json").stdout)
    assert f"before{CONTROLS}after" in shown["text"]


@pytest.mark.parametrize(
    ("number", "state"),
    [(signal.SIGINT, "cancelled"), (signal.SIGTERM, "interrupted"), (signal.SIGHUP, "interrupted")],
)
def test_a_signal_leaves_a_run_that_resumes(
    sandbox: Sandbox, mock: MockProvider, number: signal.Signals, state: str
) -> None:
    mock.script("bo", answer(wait=threading.Event()), answer())
    process = sandbox.spawn(QUESTION, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    wait_until(lambda: mock.calls("bo") and "ada" in process.log.read_text())
    process.send_signal(number)
    done = process.finish()

    assert (done.returncode, done.stdout) == (-number, "")
    assert last_run(sandbox)["state"] == state
    assert sandbox.run("show", "last").returncode == 0
    program, *advice = done.stderr.splitlines()[-1].split()
    assert program == "consult"
    assert sandbox.run(*advice).stdout == VERDICT + "\n"
    assert len(mock.calls("ada")) == 1


def test_under_nohup_a_hang_up_stops_nothing(sandbox: Sandbox, mock: MockProvider) -> None:
    go = threading.Event()
    mock.script("bo", answer(wait=go))
    ignore = (signal.SIGHUP, signal.SIG_IGN)
    process = sandbox.spawn(QUESTION, preexec_fn=lambda: signal.signal(*ignore))
    wait_until(lambda: mock.calls("bo"))
    process.send_signal(signal.SIGHUP)
    go.set()
    assert process.finish().returncode == 0


def test_a_run_cancelled_from_elsewhere_fails(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("bo", answer(wait=threading.Event()))
    process = sandbox.spawn(QUESTION)
    wait_until(lambda: mock.calls("bo"))

    assert "Still running" in sandbox.run("show", "last").stderr
    assert sandbox.run("cancel", "last").returncode == 0
    done = process.finish()
    assert done.returncode == 1
    assert "The run was cancelled" in done.stderr


@pytest.mark.parametrize(("stream", "code"), [("stdout", -signal.SIGPIPE), ("stderr", 0)])
def test_a_closed_pipe_loses_no_work(sandbox: Sandbox, stream: str, code: int) -> None:
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = sandbox.run(QUESTION, **{stream: write_end})
    os.close(write_end)

    assert done.returncode == code
    assert "Cannot write" not in done.stderr
    assert sandbox.run("show", "last").stdout == VERDICT + "\n"


def test_a_failed_write_is_a_failure(sandbox: Sandbox, tmp_path: Path) -> None:
    (tmp_path / "out").touch()
    with (tmp_path / "out").open() as read_only:
        done = sandbox.run(QUESTION, stdout=read_only)
    assert done.returncode == 1
    assert "Cannot write the output" in done.stderr
    assert last_run(sandbox)["run_id"] in done.stderr


def test_a_non_blocking_pipe_gets_everything(sandbox: Sandbox, mock: MockProvider) -> None:
    essay = "word " * 100_000 + "end"
    mock.script("ada", answer(essay))
    sandbox.run("panel", QUESTION)
    done = sandbox.run("show", "last", "ada", preexec_fn=lambda: os.set_blocking(1, False))
    assert (done.returncode, done.stdout) == (0, essay + "\n")
