"""Tasks with a stand-in for the worker: what they report, how they end, and what is refused."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from support import Sandbox, wait_until
from support.exchange import Json
from support.mcp_client import Connection
from support.stand_in import ANSWER, StandIn, save
from support.tasks import dispatch, ending, steps

DONE = {"type": "turn.completed", "usage": {"input_tokens": 1000, "output_tokens": 100}}


def says(text: str) -> Json:
    return {"type": "item.completed", "item": {"type": "agent_message", "text": text}}


def runs(command: str) -> Json:
    item = {"type": "command_execution", "command": f"/bin/bash -lc '{command}'"}
    return {"type": "item.started", "item": item}


def edits(path: object, status: str = "completed") -> Json:
    item = {"type": "file_change", "status": status, "changes": [{"path": str(path)}]}
    return {"type": "item.completed", "item": item}


def ps(field: str, pid: int) -> str:
    command = ["ps", "-ww", "-o", f"{field}=", "-p", str(pid)]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def all_gone(pids: list[int]) -> bool:
    """An orphan stays a zombie where the first process does not reap."""
    return all(ps("stat", pid)[:1] in ("", "Z") for pid in pids)


@pytest.fixture
def codex(sandbox: Sandbox) -> Iterator[StandIn]:
    sandbox.configure(tasks=True)
    yield StandIn(sandbox, "codex")
    for lock in sandbox.state.glob("tasks/*.lock"):
        lock.unlink()  # which ends a task that a test has left running


def hanging(codex: StandIn) -> list[int]:
    """Once the worker hangs: the ids of the daemon that it left, and its own."""
    return wait_until(lambda: pids if len(pids := codex.noted("pids")) == 2 else None)


def refusal(sandbox: Sandbox, env: Json | None = None, **args: Any) -> str:
    error = sandbox.call_error("dispatch_task", {"agent": "codex", "task": "Go.", **args}, env=env)
    return str(error["message"])


def test_status_gives_the_steps_and_the_report_without_keys(
    sandbox: Sandbox, codex: StandIn
) -> None:
    sandbox.use("anthropic")
    key = sandbox.env["ANTHROPIC_API_KEY"]
    work = runs(f"{'x' * 480} {key}"), edits(sandbox.cwd / "a.c"), edits("/etc/b", "failed")
    codex.play(says("Looking."), runs("make"), *work, says(f"Found {key}."), DONE)

    task_id = dispatch(sandbox, task=f"Use {key}.", model="gpt-5.5", effort="low")
    status = ending(sandbox, task_id)

    assert (status["state"], status["model"], status["error"]) == ("succeeded", "gpt-5.5", None)
    assert steps(status)[:2] == [("note", "Looking."), ("command", "make")]
    assert (status["commands_run"], status["files_edited"]) == (2, ["a.c"])
    assert status["result"].startswith("Found ")
    assert (status["cost_usd"], status["cost_known"]) == (0, True)
    (call,) = codex.noted("calls")
    assert key[:12] not in json.dumps([status, call])
    assert {"gpt-5.5", 'model_reasoning_effort="low"'} <= set(call["args"])

    later = sandbox.call("task_status", {"task_id": task_id, "since": 3})
    assert (steps(later), later["next_since"]) == ([("edit", "a.c")], 4)
    (listed,) = sandbox.call("task_status")["tasks"]
    assert status.keys() - listed.keys() == {"updates", "next_since", "result"}


def test_a_task_outlives_its_server_and_is_cancelled_from_another(
    sandbox: Sandbox, codex: StandIn
) -> None:
    codex.play(runs("make"), "daemonise", "hang")
    first = Connection(sandbox)
    task_id = first.call("dispatch_task", {"agent": "codex", "task": "Go."})["task_id"]
    os.killpg(first.process.pid, signal.SIGKILL)
    first.process.wait()
    first.await_end()  # of its output, which the task must not hold open
    pids = hanging(codex)

    second = Connection(sandbox)
    waiting = second.start("task_status", {"task_id": task_id, "wait_sec": 600}, token="t")
    wait_until(lambda: any(note["message"] == "Running make" for note in second.progress("t")))
    impatient = Connection(sandbox, "--wait", "0")
    assert (
        impatient.call("task_status", {"task_id": task_id, "wait_sec": 600})["state"] == "running"
    )

    assert sandbox.call("cancel_task", {"task_id": task_id})["state"] == "cancelled"
    assert all_gone(pids)
    assert second.outcome(waiting)["state"] == "cancelled"
    assert "already ended" in sandbox.call("cancel_task", {"task_id": task_id})["note"]


@pytest.mark.parametrize("victims", [[0], [1], [2], [1, 2]], ids=str)
def test_a_killed_worker_or_keeper_fails_the_task_and_leaves_nothing(
    sandbox: Sandbox, codex: StandIn, victims: list[int]
) -> None:
    codex.play("daemonise", "hang")
    task_id = dispatch(sandbox)
    daemon, worker = hanging(codex)
    line = [worker]
    for _ in range(2):
        line.append(int(ps("ppid", line[-1])))
    assert task_id in ps("args", line[2])

    for number in (signal.SIGSTOP, signal.SIGKILL):  # so that neither sees the other die
        for victim in victims:
            os.kill(line[victim], number)

    status = ending(sandbox, task_id)
    assert (status["state"], status["result"]) == ("failed", None)
    assert status["error"]
    wait_until(lambda: all_gone([daemon, *line]))


def test_a_task_ends_at_its_time_limit(sandbox: Sandbox, codex: StandIn) -> None:
    codex.play("daemonise", "hang")
    sandbox.env["CONSULT_TASK_TIMEOUT_SEC"] = "0.5"
    status = ending(sandbox, dispatch(sandbox))
    assert status["state"] == "failed"
    assert "time limit of 0.5 s" in status["error"]
    assert all_gone(codex.noted("pids"))


@pytest.mark.parametrize(
    ("events", "error"),
    [
        ([{"type": "text", "data": "So"}, {"type": "end", "stopReason": "cancelled"}], "before it"),
        ([{"type": "end", "stopReason": "cancelled"}], "without a report"),
        ([{"type": "available_commands", "tools": ["spawn_subagent"]}], "spawn_subagent"),
        ([], "ended with code 0"),
    ],
)
def test_an_exit_of_zero_is_not_enough(sandbox: Sandbox, events: list[Json], error: str) -> None:
    sandbox.configure(tasks=True)
    grok = StandIn(sandbox, "grok")
    grok.on("--sandbox")
    grok.play(*events)
    status = ending(sandbox, dispatch(sandbox, "grok"))
    assert status["state"] == "failed"
    assert error in status["error"]


def test_an_agent_pages_a_long_report_and_many_updates(sandbox: Sandbox, codex: StandIn) -> None:
    report = 'Line "é"\n' * 4000
    codex.play(*(edits(f"{n:03}{'f' * 100}") for n in range(120)), says(report), DONE)
    task = {"task_id": dispatch(sandbox, task="Long. " * 5000)}
    assert ending(sandbox, task["task_id"])["result"] == report

    client = Connection(sandbox)
    pages = [client.call("task_status", task)]
    assert len(pages[0]["files_edited"]) + pages[0]["more_files"] == 120
    while "next_offset" in pages[-1]:
        pages.append(client.call("task_status", {**task, "offset": pages[-1]["next_offset"]}))
    assert "".join(page["result"] for page in pages) == report

    pages = pages[:1]
    while "more_updates" in pages[-1]:
        pages.append(client.call("task_status", {**task, "since": pages[-1]["next_since"]}))
    assert [update["n"] for page in pages for update in page["updates"]] == list(range(1, 121))


@pytest.mark.full
def test_only_the_latest_updates_are_kept(sandbox: Sandbox, codex: StandIn) -> None:
    codex.play(*(runs(f"step {n}") for n in range(2100)), says("x" * 2**21), DONE)
    status = ending(sandbox, dispatch(sandbox))
    assert (status["commands_run"], len(status["result"])) == (2100, 2**20)
    assert [update["n"] for update in status["updates"]] == list(range(101, 2101))


def test_what_can_be_known_is_refused_at_once(sandbox: Sandbox, codex: StandIn) -> None:
    assert "not installed" in refusal(sandbox, agent="grok")
    assert "codex" in refusal(sandbox, agent="claude")
    assert "task" in refusal(sandbox, task=" ")
    assert "limit is 100000" in refusal(sandbox, task="x" * 100_001)
    assert "model" in refusal(sandbox, model="--yolo")
    assert "missing" in refusal(sandbox, cwd="missing")
    for folder in ("/", sandbox.home, sandbox.home.parent):
        assert "home directory" in refusal(sandbox, cwd=str(folder))
    assert "consult's own" in refusal(sandbox, cwd=str(sandbox.state))
    assert "settings or keys" in refusal(sandbox, cwd=str(sandbox.home / ".codex"))
    assert "git repository" in refusal(sandbox, worktree=True)
    assert "above 0" in refusal(sandbox, env={"CONSULT_TASK_TIMEOUT_SEC": "soon"})
    assert "no task" in sandbox.call_error("cancel_task", {"task_id": "t0"})["message"]

    client = Connection(sandbox, env={"CONSULT_TRUSTED_REPO_ROOTS": str(sandbox.bin)})
    outside = client.call("dispatch_task", {"agent": "codex", "task": "Go."})
    assert "trusted roots" in outside["error"]["message"]
    sandbox.configure(max_privacy_tier="local")
    assert "privacy" in refusal(sandbox)
    sandbox.configure(max_privacy_tier="aggregator")
    (sandbox.home / ".codex/auth.json").unlink()
    assert "codex login" in refusal(sandbox)

    assert sandbox.call("task_status") == {"tasks": []}
    assert not codex.noted("calls")


def test_a_repository_of_settings_is_no_project(sandbox: Sandbox, codex: StandIn) -> None:
    for folder in (".claude", ".config/nvim", ".local/src/project"):
        assert sandbox.launch(["git", "init", str(sandbox.home / folder)]).finish().returncode == 0
    (sandbox.home / ".claude/hooks").mkdir()
    codex.play(says("Done."), DONE)

    for folder in (".claude", ".claude/hooks", ".config/nvim"):
        assert "settings or keys" in refusal(sandbox, cwd=str(sandbox.home / folder))
    task = dispatch(sandbox, cwd=str(sandbox.home / ".local/src/project"))
    assert ending(sandbox, task)["state"] == "succeeded"


@pytest.mark.full
def test_no_more_than_eight_run_at_once(sandbox: Sandbox, codex: StandIn) -> None:
    codex.play("hang")
    starts = [sandbox.start("dispatch_task", {"agent": "codex", "task": "Go."}) for _ in range(9)]
    (refused,) = [result for start in starts if "error" in (result := start.result())]
    assert "8 tasks are running" in refused["error"]["message"]


def test_a_worker_cannot_dispatch_workers(sandbox: Sandbox, codex: StandIn) -> None:
    again = [str(sandbox.binary), "tasks", "start", "codex", "Again."]
    codex.play(["run", again, sandbox.env], says(ANSWER), DONE)  # with none of the worker's marks
    ending(sandbox, dispatch(sandbox))
    assert "Do the work yourself" in codex.noted("ran")[0]
    assert len(sandbox.call("task_status")["tasks"]) == 1


def test_a_worker_on_a_key_is_in_the_ledger_and_under_the_days_cap(
    sandbox: Sandbox, codex: StandIn
) -> None:
    (sandbox.home / ".codex/auth.json").unlink()
    sandbox.use("openai", "xai")
    codex.play(says(ANSWER), DONE)
    advice = codex.ask(model="gpt-5.5")
    cost = advice["cost_usd"]

    status = ending(sandbox, dispatch(sandbox, model="gpt-5.5"))

    assert (status["cost_usd"], status["cost_known"]) == (cost, advice["cost_known"])
    assert sandbox.query("SELECT amount FROM days") == [{"amount": round(2e9 * cost)}]
    assert status["task_id"] in sandbox.run("ledger").stdout
    given = codex.noted("calls")[-1]["env"].values()
    assert sandbox.env["OPENAI_API_KEY"] in given
    assert sandbox.env["XAI_API_KEY"] not in given
    sandbox.configure(defaults={"max_day_usd": 3 * cost})
    assert "max_day_usd" in refusal(sandbox, model="gpt-5.5")


def test_grok_is_stopped_when_it_passes_a_cap(sandbox: Sandbox) -> None:
    sandbox.configure(tasks=True)
    sandbox.use("xai")
    grok = StandIn(sandbox, "grok", signed_in=False)
    grok.on("--sandbox")
    grok.play({"type": "usage", "usage": {"input_tokens": 10**8}}, "hang")

    status = ending(sandbox, dispatch(sandbox, "grok"))

    assert "max_run_usd" in status["error"]
    assert status["cost_usd"] > 5
    assert not status["cost_known"]


def test_a_failed_tasks_worktree_is_summed_up_and_outlasts_gc(
    sandbox: Sandbox, codex: StandIn
) -> None:
    save(sandbox.home, ".gitconfig", "[user]\nname = Tester\nemail = tester@example.test\n")
    for args in (["init"], ["commit", "--allow-empty", "--message", "Begin"]):
        assert sandbox.launch(["git", *args]).finish().returncode == 0
    codex.play(["run", ["/bin/sh", "-c", "echo x >new.txt"], {}], runs("make"), ["exit", 1])
    status = ending(sandbox, dispatch(sandbox, task="Secret plan.", worktree=True))
    assert status["state"] == "failed"
    assert status["diff"]["files"] == [{"path": "new.txt", "added": 1, "removed": 0}]
    assert not (sandbox.cwd / "new.txt").exists()
    wait_until(lambda: not Path(f"{status['worktree']}.kept").exists(), "the tidying")

    codex.play("hang")
    running = dispatch(sandbox)
    assert sandbox.call("gc")["removed_tasks"] == 0
    assert sandbox.call("gc", {"older_than_days": 0, "dry_run": True})["removed_tasks"] == 1
    assert sandbox.call("gc", {"older_than_days": 0})["removed_tasks"] == 1

    after = sandbox.call("task_status", {"task_id": status["task_id"]})
    assert (after["task"], after["updates"], after["branch"]) == ("", [], status["branch"])
    assert Path(after["worktree"], "new.txt").exists()
    assert sandbox.call("cancel_task", {"task_id": running})["task"] == "Tidy up."
