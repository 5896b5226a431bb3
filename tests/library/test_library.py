"""libconsult inside another program, host.c, which is built with the same sanitizers."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from support import Failure, MockProvider, Reply, Sandbox, answer
from support.exchange import Json
from support.runs import only_run, question, statuses
from support.stand_in import ANSWER, StandIn

OK, INVALID_INPUT, UNKNOWN_MODEL, RUN_NOT_FOUND, UPSTREAM_ERROR, INTERNAL_ERROR = range(6)


def play(
    sandbox: Sandbox,
    scene: str,
    tool: str = "panel",
    args: Json | str = "{}",
    host: list[str] | None = None,
) -> list[Json]:
    """What the host printed. The library itself must print nothing."""
    program = sandbox.binary.with_name("library_host")
    if not host and not program.exists():
        pytest.skip("The library's host is built only with a sanitizer; run scripts/test.")
    text = args if isinstance(args, str) else json.dumps(args)
    done = sandbox.launch([*(host or [str(program)]), scene, tool, text]).finish()
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_call_gives_its_events_in_order_and_then_the_whole_result(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "bo", "judge")
    mock.script("judge", Reply("A long verdict. " * 2000))

    *events, end = play(sandbox, "plain", "consult", question("ada", "bo", synthesiser="judge"))

    names = [event["event"] for event in events]
    assert (names[0], names[-1], names.count("call_finished")) == ("run_started", "run_finished", 3)
    assert {event["run_id"] for event in events} == {end["result"]["run_id"]}
    assert end["status"] == OK
    assert end["result"]["synthesis"].count("A long verdict.") == 2000


def test_it_describes_itself(sandbox: Sandbox) -> None:
    (about,) = play(sandbox, "about")

    assert sandbox.run("--version").stdout == f"consult {about['version']}\n"
    panel = next(tool for tool in about["tools"] if tool["name"] == "panel")
    assert (panel["group"], panel["inputSchema"]["required"]) == ("panels", ["prompt"])


@pytest.mark.parametrize(
    ("tool", "args", "status", "said"),
    [
        ("pannel", "{}", INVALID_INPUT, "Did you mean panel?"),
        ("panel", '{"prompt": ', INVALID_INPUT, "not valid JSON"),
        ("panel", "[1]", INVALID_INPUT, "object"),
        ("panel", "[" * 5000, INVALID_INPUT, "not valid JSON"),
        ("panel", question("adda"), UNKNOWN_MODEL, "Did you mean ada?"),
        ("get_run", '\ufeff{"run_id":\r\n"nothing"}', RUN_NOT_FOUND, "nothing"),
        ("panel", question("ada"), UPSTREAM_ERROR, "ada"),
    ],
    ids=["tool", "cut off", "array", "deep", "model", "marked", "provider"],
)
def test_a_failure_is_a_status_and_a_message(
    sandbox: Sandbox, mock: MockProvider, tool: str, args: Json | str, status: int, said: str
) -> None:
    mock.script(*sandbox.add_models("ada"), Failure("bad_key"))

    end = play(sandbox, "plain", tool, args)[-1]

    assert (end["status"], end["result"]["ok"]) == (status, False)
    assert said in end["result"]["error"]["message"]


def test_a_folder_that_cannot_be_used_is_an_internal_error(sandbox: Sandbox) -> None:
    sandbox.state.write_text("a file, where the folder should be")

    (end,) = play(sandbox, "plain", "get_run")

    assert end["status"] == INTERNAL_ERROR
    assert str(sandbox.state) in end["result"]["error"]["message"]


def test_broken_arguments_that_hold_a_key_are_not_quoted(sandbox: Sandbox) -> None:
    (end,) = play(sandbox, "plain", "set_key", '{"key": secretive}')

    assert "hold a key" in end["result"]["error"]["message"]
    assert "secretive" not in json.dumps(end)


def test_null_and_excess_are_refused(sandbox: Sandbox, mock: MockProvider) -> None:
    ends = play(sandbox, "misuse", "panel", question(*sandbox.add_models("ada")))

    causes = ["handle is NULL", "no tool", "prompt", "over 16 MiB", "empty name", "job is NULL"]
    for end, cause in zip(ends, causes, strict=True):
        assert end["status"] == INVALID_INPUT
        assert cause in end["result"]["error"]["message"]
    assert not mock.requests


@pytest.mark.parametrize("scene", ["listener_cancels", "thread_cancels", "free_cancels"])
def test_a_cancelled_run_keeps_its_answers_and_resumes(
    sandbox: Sandbox, mock: MockProvider, scene: str
) -> None:
    release = threading.Event()
    mock.script("slow", answer("Measure both.", wait=release))

    play(sandbox, scene, "panel", question(*sandbox.add_models("ada", "slow")))

    run = only_run(sandbox)
    assert run["state"] == "cancelled"
    release.set()
    end = play(sandbox, "plain", "resume_run", {"run_id": run["run_id"]})[-1]
    assert statuses(end["result"]) == {"ada": "OK", "slow": "OK"}
    assert len(mock.calls("ada")) == 1


def test_a_job_outlasts_its_handle_in_the_folder_that_was_named(sandbox: Sandbox) -> None:
    sandbox.add_models("ada")
    sandbox.state.rename(sandbox.cwd / "elsewhere")

    (end,) = play(sandbox, "close_first", "panel", question("ada"))

    assert statuses(end["result"]) == {"ada": "OK"}
    assert (sandbox.cwd / "elsewhere/consult.db").exists()
    assert not sandbox.state.exists()


def test_the_caller_chooses_the_form_of_uris(sandbox: Sandbox) -> None:
    (sandbox.cwd / "notes.txt").write_text("The kettle is in the shed.")
    args = question(*sandbox.add_models("ada", "bo"), attachments=["notes.txt"])

    own, stored = (end["result"] for end in play(sandbox, "own_uris", "panel", args))

    def uris(result: Json) -> list[str]:
        return [each["resource_uri"] for each in result["manifest"] + result["attachments"]]

    run, padding = own["run_id"], "0" * 1000
    assert uris(own) == [
        f"mine://{run}/responses/ada?{padding}",
        f"consult://runs/{run}/responses/bo",
        f"mine://{run}/attachments/1?{padding}",
    ]
    assert all(uri.startswith(f"consult://runs/{run}/") for uri in uris(stored))


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_threads_share_a_handle_and_open_their_own(sandbox: Sandbox, sanitizer: str) -> None:
    host = None
    if sanitizer == "thread":
        if not (launcher := os.environ.get("CONSULT_THREAD_BIN")):
            pytest.skip("ThreadSanitizer cannot run here, or CONSULT_THREAD_BIN is not set.")
        host = [str(Path(launcher).with_name("launch-library_host"))]
    sandbox.add_models("ada", wire="anthropic")
    sandbox.add_provider("narrow", concurrency=1)
    sandbox.add_models("queued", provider="narrow")

    ends = play(sandbox, "threads", "panel", question("ada", "queued"), host)

    assert [statuses(end["result"]) for end in ends] == [{"ada": "OK", "queued": "OK"}] * 16
    assert len({end["result"]["run_id"] for end in ends}) == 16


def test_a_locale_with_a_decimal_comma_changes_nothing(sandbox: Sandbox, tmp_path: Path) -> None:
    if not shutil.which("localedef") or not Path("/usr/share/i18n/charmaps").is_dir():
        pytest.skip("This needs glibc's localedef and its character maps.")
    source = tmp_path / "comma.txt"
    source.write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    )
    # It warns of the categories that are left out, and exits with 1.
    subprocess.run(["localedef", "-c", "-i", source, tmp_path / "comma"], capture_output=True)
    sandbox.env |= {"LOCPATH": str(tmp_path), "LC_NUMERIC": "comma"}
    args = question(*sandbox.add_models("ada"), max_run_usd=0.25, dry_run=True)

    *_, end, hosts_own = play(sandbox, "own_locale", "panel", args)

    usual = sandbox.call("panel", args)
    assert hosts_own == {"half": "0,5"}
    assert end["result"]["estimated_usd"] == usual["estimated_usd"] > 0
    assert end["result"]["partial_reason"] == usual["partial_reason"]
    assert "$0." in usual["partial_reason"]


def test_an_agent_cli_runs_under_the_program_that_came_with_the_library(sandbox: Sandbox) -> None:
    StandIn(sandbox, "claude")
    stranger = sandbox.bin / "consult"
    stranger.write_text("#!/bin/sh\nexit 9\n")
    stranger.chmod(0o755)

    end = play(sandbox, "plain", "ask_agent", {"agent": "claude", "question": "Which?"})[-1]

    assert end["result"].get("answer") == ANSWER, end


def test_a_host_that_ignores_its_children_is_told_so(sandbox: Sandbox) -> None:
    StandIn(sandbox, "claude")

    (end,) = play(sandbox, "ignoring_children", "ask_agent", {"agent": "claude", "question": "So?"})

    assert "ignores SIGCHLD" in end["result"]["error"]["message"]


def test_install_registers_the_program_and_not_its_host(sandbox: Sandbox) -> None:
    (sandbox.home / ".cursor").mkdir()

    play(sandbox, "plain", "install")

    entry = json.loads((sandbox.home / ".cursor/mcp.json").read_text())["mcpServers"]["consult"]
    assert Path(entry["command"]).name == "consult"
