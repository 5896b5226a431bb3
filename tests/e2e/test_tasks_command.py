"""`consult tasks`, with a stand-in worker."""

import json
import re
import signal
import subprocess

from support import Sandbox
from support.board import PacedWorker, ran, reported, wrote
from support.reviewing import commit, git
from support.sandbox import wait_until


def test_updates_come_as_they_happen_and_the_advice_works(sandbox: Sandbox) -> None:
    commit(sandbox, {"old.txt": "old\n"})
    worker = PacedWorker(sandbox)
    worker.play(*ran("make \x1b[2Jtest"), worker.pause, *wrote("new.txt"), *reported("**Done**"))
    task_id = worker.start("Add a file", "--worktree")

    following = sandbox.spawn("tasks", "show", task_id, "--wait-sec", "120")
    wait_until(lambda: "make" in following.log.read_text(), "the first update")
    worker.go_on()
    shown = following.finish()

    assert (shown.returncode, shown.stdout) == (0, "**Done**\n")
    assert shown.stderr.count("make") == 1
    assert "\x1b" not in shown.stderr
    assert f"Branch consult/{task_id}: 1 file changed, +2 -0" in shown.stderr
    advice = dict(re.findall(r"^To (\w+) it: (.*)", shown.stderr, re.MULTILINE))
    script = " && ".join(advice[purpose] for purpose in ("review", "merge", "discard"))
    ran_it = subprocess.check_output(["/bin/sh", "-c", script], cwd=sandbox.cwd, env=sandbox.env)
    assert b"+two" in ran_it
    assert (sandbox.cwd / "new.txt").read_text() == "one\ntwo\n"
    assert git(sandbox, "branch") == "* main\n"


def test_a_task_outlives_its_watcher_and_is_cancelled(sandbox: Sandbox) -> None:
    worker = PacedWorker(sandbox)
    assert "no tasks" in sandbox.run("tasks").stderr
    worker.play(*ran("make"), "hang")
    task_id = worker.start("Never finish")

    # A shell makes its background jobs, which these tests may be, ignore SIGINT.
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    following = sandbox.spawn("tasks", "show", task_id, "--wait-sec", "120", **heed)
    wait_until(lambda: "make" in following.log.read_text(), "the first update")
    following.send_signal(signal.SIGINT)
    assert following.finish().returncode == -signal.SIGINT
    assert re.search(rf"{task_id} .* codex +running .* Never finish", sandbox.run("tasks").stdout)
    assert sandbox.run("tasks", "show", task_id, "--wait-sec", "1").returncode == 1

    cancelled = sandbox.run("tasks", "cancel", task_id, "--json")
    assert (cancelled.returncode, json.loads(cancelled.stdout)["state"]) == (0, "cancelled")
    [listed] = json.loads(sandbox.run("tasks", "--json").stdout)["tasks"]
    assert listed["state"] == "cancelled"


def test_only_waiting_for_a_failed_task_is_a_failure(sandbox: Sandbox) -> None:
    worker = PacedWorker(sandbox)
    worker.play(["stderr", "out of luck"], ["exit", 3])
    task_id = worker.start("Fail")

    waited = sandbox.run("tasks", "show", task_id, "--wait-sec", "120", "--json")
    assert (waited.returncode, json.loads(waited.stdout)["state"]) == (1, "failed")
    looked = sandbox.run("tasks", "show", task_id)
    assert looked.returncode == 0
    assert "out of luck" in looked.stderr


def test_wrong_usage_starts_nothing(sandbox: Sandbox) -> None:
    off = sandbox.run("tasks", "start", "codex", "Do it")
    assert off.returncode == 2
    assert "consult settings tasks" in off.stderr
    worker = PacedWorker(sandbox)
    for words in (["start", "codex"], ["show"], ["cancel"], ["strat", "codex", "Do it"]):
        assert sandbox.run("tasks", *words).returncode == 2, words
    unknown = sandbox.run("tasks", "show", "nothing")
    assert unknown.returncode != 0
    assert "nothing" in unknown.stderr
    assert not worker.cli.noted("calls")
