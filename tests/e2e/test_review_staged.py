"""`consult review --staged`, alone and in the hooks of a real `git commit`."""

import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from support import MockProvider, Sandbox
from support.exchange import Json
from support.reviewing import (
    AFTER,
    BEFORE,
    commit,
    finding,
    found,
    git,
    plant_bug,
    review,
    shown,
    write,
)
from support.runs import only_run
from support.sandbox import ROOT, wait_until
from support.stand_in import StandIn

AS_TESTER = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]


def doubts(result: Json) -> dict[str, str | None]:
    return {each["problem"]: each.get("doubt") for each in result["findings"]}


def test_only_the_index_is_reviewed(sandbox: Sandbox) -> None:
    commit(sandbox, {"src/sum.c": BEFORE, "old.txt": "moved\n" * 9, "gone.txt": "deleted\n"})
    write(sandbox, {"src/sum.c": AFTER, "wide.txt": "staged é\n".encode("utf-16"), "x.gen": "x\n"})
    git(sandbox, "mv", "old.txt", "new.txt")
    git(sandbox, "rm", "--cached", "gone.txt")
    git(sandbox, "add", "src", "wide.txt", "x.gen")
    later = {"wide.txt": "unstaged\n".encode("utf-16"), "loose.txt": "unstaged\n"}
    write(sandbox, later | {"src/sum.c": BEFORE, "intended.txt": "unstaged\n"})
    git(sandbox, "add", "--intent-to-add", "intended.txt")
    index = (sandbox.cwd / ".git/index").read_bytes()

    result = review(sandbox, staged=True, exclude=["*.gen"])

    assert result["complete"]
    assert result["skipped"] == [{"file": "x.gen", "reason": "excluded"}]
    assert all(part in shown(sandbox) for part in ("i <= count", "staged é", "new.txt", "deleted"))
    assert not any(part in shown(sandbox) for part in ("unstaged", "intended", "loose"))
    assert (sandbox.cwd / ".git/index").read_bytes() == index


def test_with_nothing_staged_nobody_is_asked(sandbox: Sandbox, mock: MockProvider) -> None:
    plant_bug(sandbox)
    assert review(sandbox, staged=True)["complete"]
    assert not mock.requests


def test_with_a_base_it_is_the_branch_as_staged(sandbox: Sandbox) -> None:
    commit(sandbox, {"src/sum.c": BEFORE})
    git(sandbox, "switch", "-c", "work")
    commit(sandbox, {"src/sum.c": AFTER})
    write(sandbox, {"src/sum.c": "unstaged\n"})
    review(sandbox, staged=True, base="main")
    assert "i <= count" in shown(sandbox)
    assert "unstaged" not in shown(sandbox)


def test_conflicts_are_refused(sandbox: Sandbox) -> None:
    commit(sandbox, {"a.txt": "one\n"})
    git(sandbox, "switch", "-c", "work")
    commit(sandbox, {"a.txt": "two\n"})
    git(sandbox, "switch", "main")
    commit(sandbox, {"a.txt": "three\n"})
    git(sandbox, "merge", "work", check=False)
    assert "conflicts" in sandbox.call_error("review_changes", {"staged": True})["message"]


def test_findings_are_grounded_in_what_was_staged_even_on_a_resume(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    commit(sandbox, {"src/sum.c": BEFORE, "main.c": "committed();\n", "a.lock": "pinned = 1\n"})
    write(sandbox, {"src/sum.c": AFTER, "a.lock": "pinned = 2\n"})
    git(sandbox, "add", "-A")
    write(sandbox, {"main.c": "edited();\n", "loose.c": "loose();\n", "a.lock": "pinned = 3\n"})
    cited = {
        "untouched": ("./main.c", "committed();"),
        "unstaged": ("main.c", "edited();"),
        "untracked": ("loose.c", "loose();"),
        "skipped": ("a.lock", "pinned = 2"),
        "outside": ("../project/main.c", "committed();"),
    }
    findings = [finding(why, file=file, line=1, code=code) for why, (file, code) in cited.items()]
    release = threading.Event()
    mock.default = found(finding("changed"), *findings, wait=release)
    first = sandbox.start("review_changes", {"agents": sandbox.add_models("ada"), "staged": True})
    wait_until(lambda: mock.requests, "the reviewer to be asked")
    first.kill()
    first.wait()
    git(sandbox, "add", "-A")
    release.set()

    result = sandbox.call("resume_run", {"run_id": only_run(sandbox)["run_id"]})

    assert doubts(result) == {
        "changed": None,
        "untouched": None,
        "skipped": None,
        "unstaged": "the code that it quotes is not there",
        "untracked": "there is no such file",
        "outside": "there is no such file",
    }


def test_an_agent_cli_is_warned_and_never_gets_the_hooks_index(sandbox: Sandbox) -> None:
    plant_bug(sandbox)
    git(sandbox, "add", "-A")
    codex = StandIn(sandbox, "codex")
    sandbox.run("review", "--staged", "--agents", "codex", env={"GIT_INDEX_FILE": ".git/index"})
    call = json.dumps(codex.noted("calls")[0])
    assert "may hold edits that are not part of this change" in call
    assert "GIT_CONFIG_NOSYSTEM" in call
    assert "GIT_INDEX_FILE" not in call


def test_a_hooks_index_is_not_taken_for_another_repositorys(sandbox: Sandbox) -> None:
    plant_bug(sandbox)
    git(sandbox, "add", "-A")
    other = sandbox.home / "other"
    git(sandbox, "init", str(other))
    sandbox.mock.default = found()
    arguments = {"agents": sandbox.add_models("ada"), "staged": True, "cwd": str(sandbox.cwd)}
    hook = {"GIT_INDEX_FILE": str(other / ".git/index")}
    sandbox.call("review_changes", arguments, cwd=other, env=hook)
    assert "i <= count" in shown(sandbox)


def git_commit(
    sandbox: Sandbox, *args: str, cwd: Path | None = None, **env: str
) -> subprocess.CompletedProcess[str]:
    command = [*AS_TESTER, "commit", "-m", "A change", *args]
    return sandbox.launch(command, env=env, cwd=cwd or sandbox.cwd).finish()


@pytest.fixture
def installed(sandbox: Sandbox) -> None:
    """consult is on PATH, and ada is its only panellist."""
    (sandbox.bin / "consult").symlink_to(sandbox.binary)
    sandbox.add_models("ada")
    git(sandbox, "init", "-b", "main")


def add_plain_hook(sandbox: Sandbox) -> None:
    write(
        sandbox,
        {".git/hooks/pre-commit": "#!/bin/sh\nexec consult review --staged --fail-on high\n"},
    )
    (sandbox.cwd / ".git/hooks/pre-commit").chmod(0o755)


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("in_worktree", [False, pytest.param(True, marks=pytest.mark.full)])
@pytest.mark.parametrize(
    ("args", "taken"),
    [([], {"staged"}), (["-a"], {"staged", "named", "other"}), (["named"], {"named"})],
    ids=["plain", "all", "partial"],
)
def test_a_hook_reviews_just_what_the_commit_takes(
    sandbox: Sandbox, args: list[str], taken: set[str], in_worktree: bool
) -> None:
    names = ("staged", "named", "other")
    commit(sandbox, dict.fromkeys(names, "old\n"))
    add_plain_hook(sandbox)
    folder = sandbox.home / "worktree" if in_worktree else sandbox.cwd
    if in_worktree:
        git(sandbox, "worktree", "add", str(folder))
    for name in names:
        (folder / name).write_text(f"new {name}\n")
    git(sandbox, "add", "staged", cwd=folder)
    sandbox.mock.default = found()

    assert git_commit(sandbox, *args, cwd=folder).returncode == 0

    assert set(git(sandbox, "show", "--name-only", "--format=", cwd=folder).split()) == taken
    assert {name for name in names if f"new {name}" in shown(sandbox)} == taken


@pytest.mark.usefixtures("installed")
def test_a_hook_can_stop_the_first_commit(sandbox: Sandbox, mock: MockProvider) -> None:
    add_plain_hook(sandbox)
    write(sandbox, {"src/sum.c": AFTER})
    git(sandbox, "add", "-A")
    mock.default = found(finding())
    done = git_commit(sandbox)
    assert done.returncode == 1
    assert "src/sum.c:4" in done.stderr
    assert not git(sandbox, "rev-list", "--all")


@pytest.mark.usefixtures("installed")
def test_the_real_pre_commit_runs_the_published_hook(sandbox: Sandbox, mock: MockProvider) -> None:
    hooks = sandbox.home / "hooks"
    git(sandbox, "init", str(hooks))
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    git(sandbox, "add", "-A", cwd=hooks)
    git(sandbox, "commit", "-m", "The hook", cwd=hooks)
    revision = git(sandbox, "rev-parse", "HEAD", cwd=hooks).strip()
    config = {"repos": [{"repo": str(hooks), "rev": revision, "hooks": [{"id": "consult-review"}]}]}
    commit(sandbox, {"src/sum.c": BEFORE, ".pre-commit-config.yaml": json.dumps(config)})
    for program in ("bash", "dirname", "basename", "sed", "uname"):
        sandbox.link(program)
    assert sandbox.launch([sys.executable, "-m", "pre_commit", "install"]).finish().returncode == 0
    write(sandbox, {"src/sum.c": AFTER})

    mock.default = found(finding())
    stopped = git_commit(sandbox, "-a")
    assert stopped.returncode == 1
    assert "exit code: 3" in stopped.stderr
    assert "The loop reads one item past the end." in stopped.stderr

    asked = len(mock.requests)
    unreachable = git_commit(sandbox, "-a", LAB_CHAT_KEY="")
    assert unreachable.returncode == 1
    assert "no panellist" in unreachable.stderr

    assert git_commit(sandbox, "-a", SKIP="consult-review").returncode == 0
    assert len(mock.requests) == asked

    write(sandbox, {"src/sum.c": f"{AFTER}/* More. */\n"})
    mock.default = found(finding("A small matter.", severity="low"))
    passed = git_commit(sandbox, "-a")
    assert passed.returncode == 0
    assert "A small matter." in passed.stderr
    assert sandbox.call("get_run", {"run_id": "last"})["max_run_usd"] == 1
