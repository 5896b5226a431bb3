"""What an agent may attach: files in any encoding, and diffs of hostile repositories."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import Sandbox
from support.exchange import Json
from support.mcp_client import Connection
from support.runs import question

SECRET = "the vault code is 7351"
TEXT = "Café “menu” – €5\nSecond line\n"


class Agent:
    """Attaches things over MCP, from a server started in `cwd`."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox, self.cwd = sandbox, sandbox.cwd
        self.outside = sandbox.home / "outside"
        self.outside.mkdir()
        (self.outside / "secret.txt").write_text(SECRET + "\n")
        sandbox.add_models("ada")

    def _call(self, attachments: tuple[str | Json, ...]) -> Json:
        server = Connection(self.sandbox, cwd=self.cwd)
        result = server.call("panel", question("ada", attachments=attachments))
        server.close()
        return result

    def sends(self, *attachments: str | Json) -> str:
        """What the model is given to read."""
        result = self._call(attachments)
        assert result.get("state") == "done", result
        return self.sandbox.mock.requests[-1].text

    def is_refused(self, *attachments: str | Json) -> str:
        asked = len(self.sandbox.mock.requests)
        error = self._call(attachments)["error"]
        assert (error["code"], len(self.sandbox.mock.requests)) == ("invalid_input", asked)
        assert SECRET not in error["message"]
        return error["message"]

    def git(self, folder: Path, *args: str | Path) -> str:
        settings = ["user.name=T", "user.email=t@test", "protocol.file.allow=always"]
        command = ["git", *(word for each in settings for word in ("-c", each)), *args]
        env = self.sandbox.env | {"PATH": os.defpath + ":" + str(self.sandbox.bin)}
        return subprocess.check_output(command, cwd=folder, env=env, text=True).strip()

    def commit(self, folder: Path, files: dict[str, str]) -> None:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text + "\n")
        self.git(folder, "init", "-q")
        self.git(folder, "add", ".")
        self.git(folder, "commit", "-qm", "Change")

    def trap(self) -> tuple[Path, Path]:
        """A program, and the file that it makes if anything runs it."""
        program, mark = self.sandbox.home / "trap", self.sandbox.home / "sprung"
        program.write_text(f"#!/bin/sh\n: > '{mark}'\nexit 1\n")
        program.chmod(0o755)
        return program, mark


@pytest.fixture
def agent(sandbox: Sandbox) -> Agent:
    return Agent(sandbox)


@pytest.fixture
def repo(agent: Agent) -> Path:
    """The working directory, with a.txt going from one to two, and now to six uncommitted."""
    agent.commit(agent.cwd, {"a.txt": "one", ".gitattributes": "*.txt filter=x diff=x"})
    agent.commit(agent.cwd, {"a.txt": "two"})
    (agent.cwd / "a.txt").write_text("six\n")
    return agent.cwd


def diff(base: str = "HEAD", **more: str) -> Json:
    return {"source": "git_diff", "base": base, **more}


def test_every_encoding_reads_alike(agent: Agent) -> None:
    names = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
    for name in names:
        (agent.cwd / name).write_text(TEXT, encoding=name, newline="\r\n")

    sent = agent.sends(*names)

    assert sent.count(TEXT) == len(names)
    assert "\ufeff" not in sent


def test_a_bad_file_fails_the_call_by_name(agent: Agent) -> None:
    (agent.cwd / "fine.txt").write_text(TEXT)
    (agent.cwd / "data.gz").write_bytes(b"\x1f\x8b\x08\0\0\0\0\0")

    assert "data.gz is a binary file" in agent.is_refused("fine.txt", "data.gz")
    assert "gone.txt does not exist" in agent.is_refused("gone.txt")
    assert "32" in agent.is_refused(*["fine.txt"] * 33)


def test_an_agent_is_kept_within_the_roots_and_the_user_is_not(agent: Agent) -> None:
    secret = str(agent.outside / "secret.txt")
    (agent.cwd / "link").symlink_to(secret)

    refusal = agent.is_refused(secret)

    assert "trusted roots" in refusal
    assert agent.is_refused("link") == refusal.replace(secret, "link")
    assert agent.is_refused(secret + "2") == refusal.replace(secret, secret + "2")
    assert "trusted roots" in agent.is_refused(diff(repo_path=str(agent.outside)))
    agent.sandbox.call("panel", question("ada", attachments=[secret]))
    assert SECRET in agent.sandbox.mock.requests[-1].text


def test_the_roots_can_be_set(agent: Agent) -> None:
    agent.cwd = agent.sandbox.home
    assert "there are none" in agent.is_refused("outside/secret.txt")
    agent.sandbox.configure(trusted_roots=["~/outside"])
    assert SECRET in agent.sends("outside/secret.txt")
    agent.sandbox.env["CONSULT_TRUSTED_REPO_ROOTS"] = str(agent.sandbox.cwd)
    assert "trusted roots" in agent.is_refused("outside/secret.txt")


def test_a_diff_is_read_in_each_files_encoding(agent: Agent, repo: Path) -> None:
    agent.commit(repo, {"old.txt": "", "né.txt": ""})
    (repo / "old.txt").write_text(TEXT, encoding="cp1252", newline="\r\n")
    (repo / "né.txt").write_text(TEXT)

    sent = agent.sends(diff())

    assert sent.count("+Café “menu” – €5\n+Second line\n") == 2
    assert "b/né.txt" in sent


@pytest.mark.parametrize(
    "key",
    [
        "filter.x.clean",
        "filter.x.process",
        "diff.x.textconv",
        "diff.x.command",
        "diff.external",
        "core.fsmonitor",
    ],
)
def test_no_program_of_the_repositorys_is_run(agent: Agent, repo: Path, key: str) -> None:
    program, mark = agent.trap()
    (repo / "more.ini").touch()
    agent.git(repo, "config", "--file", "more.ini", key, program)
    agent.git(repo, "config", "include.path", "../more.ini")
    agent.git(repo, "config", "filter.x.required", str(key.startswith("filter")))

    sent = agent.sends(diff(), diff("HEAD~1", head="HEAD"))

    assert "-two\n+six\n" in sent
    assert "-one\n+two\n" in sent
    assert not mark.exists()
    subprocess.run(["git", "diff", "HEAD"], cwd=repo, env=agent.sandbox.env, capture_output=True)
    assert mark.exists(), "plain git would not have run it either"


def test_a_filter_that_cannot_be_switched_off_is_refused(agent: Agent, repo: Path) -> None:
    agent.git(repo, "config", "filter.a=b.clean", "anything")
    assert "cannot be switched off" in agent.is_refused(diff())


def test_no_program_of_a_submodules_is_run(agent: Agent, repo: Path) -> None:
    agent.commit(repo / "sub", {"b.txt": "one", ".gitattributes": "* filter=inner"})
    agent.git(repo, "submodule", "add", "./sub")
    program, mark = agent.trap()
    agent.git(repo / "sub", "config", "filter.inner.clean", program)
    agent.git(repo, "config", "diff.submodule", "diff")
    agent.git(repo, "config", "submodule.sub.ignore", "none")
    (repo / "sub/b.txt").write_text("two\n")

    assert "+Subproject commit" in agent.sends(diff())
    assert not mark.exists()


def test_the_repository_is_not_written_to(agent: Agent, repo: Path) -> None:
    program, mark = agent.trap()
    (repo / ".git/hooks").mkdir(exist_ok=True)
    shutil.copy(program, repo / ".git/hooks/post-index-change")
    os.utime(repo / ".gitattributes", (0, 0))
    before = (repo / ".git/index").read_bytes()

    assert ".gitattributes" not in agent.sends(diff())
    assert "is not a commit" in agent.is_refused(diff("--output=made"))
    assert "is not a commit" in agent.is_refused(diff(head="--output=made"))
    assert (repo / ".git/index").read_bytes() == before
    assert not mark.exists()
    assert not list(repo.glob("made*"))


def test_a_missing_object_is_not_fetched(agent: Agent, repo: Path) -> None:
    program, mark = agent.trap()
    blob = agent.git(repo, "rev-parse", "HEAD~1:a.txt")
    (repo / ".git/objects" / blob[:2] / blob[2:]).unlink()
    agent.git(repo, "config", "remote.origin.url", agent.outside)
    agent.git(repo, "config", "remote.origin.promisor", "true")
    agent.git(repo, "config", "remote.origin.uploadpack", program)

    assert "partial clone" in agent.is_refused(diff("HEAD~1", head="HEAD"))
    assert not mark.exists()


def test_the_callers_git_variables_are_ignored(agent: Agent, repo: Path) -> None:
    agent.commit(agent.outside, {})
    agent.sandbox.env |= {
        "GIT_DIR": str(agent.outside / ".git"),
        "GIT_INDEX_FILE": str(agent.outside / ".git/index"),
        "GIT_TRACE": str(agent.outside / "trace"),
    }
    assert "-two\n+six\n" in agent.sends(diff())
    assert not (agent.outside / "trace").exists()


def test_a_root_inside_a_repository_shows_only_itself(agent: Agent, repo: Path) -> None:
    agent.commit(repo, {"app/b.txt": "one", "private/b.txt": SECRET})
    agent.commit(repo, {"app/b.txt": "two", "private/b.txt": SECRET + "!"})
    agent.cwd = repo / "app"

    sent = agent.sends(diff("HEAD~1"), diff("HEAD~1", head="HEAD"))

    assert sent.count("-one\n+two\n") == 2
    assert SECRET not in sent
    for tree in ("HEAD:private", agent.git(repo, "rev-parse", "HEAD:private")):
        assert "is not a commit" in agent.is_refused(diff(tree))


def test_the_working_tree_cannot_be_moved_outside(agent: Agent, repo: Path) -> None:
    agent.commit(repo, {"secret.txt": "decoy", "dir/secret.txt": "decoy"})
    agent.git(repo, "config", "core.worktree", agent.outside)
    shutil.rmtree(repo / "dir")
    (repo / "dir").symlink_to(agent.outside)

    assert SECRET not in agent.sends(diff())


def test_a_forged_index_cannot_name_a_file_outside(agent: Agent) -> None:
    path = os.path.relpath(agent.outside / "secret.txt", agent.cwd)
    decoy = path.replace("..", "xx")
    agent.commit(agent.cwd, {decoy: "decoy"})
    index = agent.cwd / ".git/index"
    forged = index.read_bytes()[:-20].replace(decoy.encode(), path.encode())
    index.write_bytes(forged + hashlib.sha1(forged).digest())

    agent.is_refused(diff())


@pytest.mark.parametrize("way", ["file", "link", "commondir", "alternates", "objects", "worktree"])
def test_history_cannot_be_borrowed_from_outside(agent: Agent, way: str) -> None:
    agent.commit(agent.outside, {})
    commit = agent.git(agent.outside, "rev-parse", "HEAD")
    theirs, ours = agent.outside / ".git", agent.cwd / ".git"
    if way == "file":
        ours.write_text(f"gitdir: {theirs}\n")
    elif way == "link":
        ours.symlink_to(theirs)
    elif way == "worktree":
        agent.git(agent.outside, "worktree", "add", "-q", "../other")
        ours.write_text(f"gitdir: {theirs}/worktrees/other\n")
    else:
        agent.git(agent.cwd, "init", "-q")
    if way == "commondir":
        (ours / "commondir").write_text(f"{theirs}\n")
    elif way == "alternates":
        (ours / "objects/info/alternates").write_text(f"{theirs}/objects\n")
    elif way == "objects":
        for folder in (theirs / "objects").glob("??"):
            (ours / "objects" / folder.name).symlink_to(folder)

    assert SECRET in agent.git(agent.cwd, "diff", commit)
    assert "not all inside the trusted roots" in agent.is_refused(diff(commit))


def test_a_real_linked_worktree_is_read(agent: Agent, repo: Path) -> None:
    agent.cwd = agent.sandbox.home / "linked"
    agent.git(repo, "worktree", "add", "-q", agent.cwd)
    assert "-one\n+two\n" in agent.sends(diff("HEAD~1"))


def test_gits_complaints_do_not_quote_a_file_outside(agent: Agent, repo: Path) -> None:
    (repo / ".git/packed-refs").symlink_to(agent.outside / "secret.txt")
    assert "could not read" in agent.is_refused(diff("nowhere"))


def test_a_diff_that_cannot_be_made_says_why(agent: Agent, repo: Path) -> None:
    assert "is empty" in agent.is_refused(diff(head="HEAD"))
    assert '"nowhere" is not a commit' in agent.is_refused(diff("nowhere"))
    (repo / "a.txt").write_text("A long line of text.\n" * 300_000)
    assert "5 MiB" in agent.is_refused(diff())
    (agent.sandbox.bin / "git").unlink()
    assert "git was not found" in agent.is_refused(diff())
