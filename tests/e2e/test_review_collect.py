"""What a review collects from a repository, and what it leaves alone."""

import os
import re

import pytest

from support import MockProvider, Reply, Sandbox
from support.ollama import LocalModel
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

LONG = "".join(f"value_{n} = {n}\n" for n in range(1, 61))


def reasons(result: dict) -> dict[str, str]:
    return {entry["file"]: entry["reason"] for entry in result["skipped"]}


def test_staged_unstaged_and_new_work_is_sent_with_line_numbers(sandbox: Sandbox) -> None:
    commit(sandbox, {"a.c": BEFORE, "b.txt": "one\n", "same.txt": "x\n", ".gitignore": "*.log\n"})
    write(sandbox, {"a.c": AFTER, "b.txt": "one\nstaged\n", "new.txt": "fresh", "x.log": "noise"})
    git(sandbox, "add", "b.txt")
    os.utime(sandbox.cwd / "same.txt", (1, 1))

    result = review(sandbox, focus="the loop's bounds")

    text = shown(sandbox)
    assert "     -     for (int i = 0; i < count; i++)\n   4 +     for (int i = 0; i <=" in text
    assert "   6       return total;" in text
    assert "   2 + staged" in text
    assert 'File "new.txt" (added)\n   1 + fresh' in text
    assert "noise" not in text
    assert "same.txt" not in text
    assert "the loop's bounds" in sandbox.mock.calls("ada")[0].prompt
    assert result["complete"]
    assert result["files_changed"] == 3
    assert not result["partial"]


def test_nothing_in_the_repository_is_written_or_run(sandbox: Sandbox) -> None:
    commit(sandbox, {"a.c": BEFORE, "b.c": LONG, ".gitattributes": "*.c filter=x diff=x\n"})
    program, mark = sandbox.home / "program", sandbox.home / "ran"
    program.write_text(f"#!/bin/sh\n: > {mark}\n")
    program.chmod(0o755)
    for key in ("filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"):
        git(sandbox, "config", key, str(program))
    write(sandbox, {"a.c": AFTER, "new.c": "int x;\n"})
    os.utime(sandbox.cwd / "b.c", (1, 1))

    def snapshot() -> dict:
        return {path: path.stat().st_mtime_ns for path in sandbox.cwd.rglob("*")}

    before = snapshot()
    review(sandbox, exclude=["*.tmp"])

    assert "i <= count" in shown(sandbox)
    assert snapshot() == before
    assert not mark.exists()


def test_no_change_needs_no_panellist(sandbox: Sandbox, mock: MockProvider) -> None:
    commit(sandbox, {"a.c": BEFORE})

    done = sandbox.run("review", "--fail-on", "low")

    assert done.returncode == 0
    assert "nothing to review" in done.stdout
    assert not mock.requests


def test_what_is_left_out_is_named(sandbox: Sandbox) -> None:
    commit(sandbox, {"logo.png": b"\x89PNG\0\1", "gen/a.c": "1\n", "gen/gone.c": "2\n"})
    git(sandbox, "rm", "gen/gone.c")
    git(sandbox, "init", "inner")
    write(sandbox, {"logo.png": b"\x89PNG\0\2", "new.bin": b"\0\1\2\3\0\0\0", "gen/a.c": "HIDE\n"})
    write(sandbox, {"web/package-lock.json": "HIDE", "x/a.snap": "HIDE", "keep.snap": "kept\n"})
    sandbox.configure(review_exclude=["/gen/"])

    result = review(sandbox, exclude=["*.snap", "!keep.snap"])

    assert reasons(result) == {
        "gen/a.c": "excluded",
        "gen/gone.c": "excluded",
        "x/a.snap": "excluded",
        "logo.png": "binary",
        "new.bin": "binary",
        "web/package-lock.json": "lock file",
        "inner/": "another repository",
    }
    assert "HIDE" not in shown(sandbox)
    assert "kept" in shown(sandbox)
    assert result["complete"]


@pytest.mark.parametrize("tracked", [True, False])
def test_a_file_too_large_to_read_makes_the_review_incomplete(
    sandbox: Sandbox, tracked: bool
) -> None:
    commit(sandbox, {"huge.txt" if tracked else "other.txt": "x\n"})
    write(sandbox, {"huge.txt": "a line\n" * 700_000, "huge.bin": b"\0" * 5_000_000})

    result = review(sandbox)

    assert not result["complete"]
    assert "huge.txt was not read" in result["partial_reason"]
    assert reasons(result)["huge.bin"] == "binary"


def test_renames_deletions_and_changes_of_type(sandbox: Sandbox) -> None:
    commit(sandbox, {"old.py": LONG, "moved.c": BEFORE, "gone.c": "int x;\n", "t": "1", "d": "2"})
    git(sandbox, "mv", "old.py", "new.py")
    git(sandbox, "mv", "moved.c", "there.c")
    for name in ("gone.c", "t", "d"):
        (sandbox.cwd / name).unlink()
    (sandbox.cwd / "t").symlink_to("new.py")
    write(sandbox, {"new.py": LONG.replace("= 30", "= -1"), "d/inner": "once only\n"})
    git(sandbox, "add", "d")

    review(sandbox)

    text = shown(sandbox)
    assert 'File "new.py" (renamed from "old.py")' in text
    assert "  30 + value_30 = -1" in text
    assert '(renamed from "moved.c", with no change to any line)' in text
    assert 'File "gone.c" (deleted)\n   1 - int x;' in text
    assert 'File "t" (changed)\n     - 1\n   1 + new.py\n' in text
    assert text.count("once only") == 1


@pytest.mark.parametrize("name", ["a b.c", "-rf", 'q"\\.c', "né\n\tw.c", ":(top)*.c", "a:1"])
def test_odd_names(sandbox: Sandbox, mock: MockProvider, name: str) -> None:
    commit(sandbox, {name: BEFORE})
    write(sandbox, {name: AFTER, f"new/{name}": "int added;\n"})
    mock.script("ada", found(finding(file=name)))

    result = review(sandbox)

    assert "i <= count" in shown(sandbox)
    assert "int added;" in shown(sandbox)
    assert [(each["file"], each["grounded"]) for each in result["findings"]] == [(name, True)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(sandbox: Sandbox, encoding: str) -> None:
    commit(sandbox, {"a.txt": "first\r\n".encode(encoding)})
    text = "first\r\ncafé au lait\r\n".encode(encoding)
    write(sandbox, {"a.txt": text, "b.txt": text})

    review(sandbox)

    assert shown(sandbox).count("   2 + café au lait\n") == 2


def test_attributes_cannot_hide_a_change(sandbox: Sandbox) -> None:
    plant_bug(sandbox)
    write(sandbox, {".gitattributes": "*.c -diff\n"})

    assert not review(sandbox)["skipped"]
    assert "i <= count" in shown(sandbox)


def test_links_are_not_followed(sandbox: Sandbox, mock: MockProvider) -> None:
    plant_bug(sandbox)
    (sandbox.home / "diary").write_text("private words\n")
    (sandbox.cwd / "link").symlink_to(sandbox.home / "diary")
    (sandbox.cwd / "folder").symlink_to(sandbox.home)
    places = ["folder/diary", "../home/diary", str(sandbox.home / "diary"), "link"]
    mock.script("ada", found(*(finding(file=at, line=1, code="private words") for at in places)))

    result = review(sandbox)

    assert "private words" not in shown(sandbox)
    assert [each["grounded"] for each in result["findings"]] == [False] * 4


def test_a_repository_with_no_commit(sandbox: Sandbox) -> None:
    git(sandbox, "init")
    write(sandbox, {"a.c": "int staged;\n", "b.c": "int loose;\n"})
    git(sandbox, "add", "a.c")

    assert review(sandbox, exclude=["x"])["files_changed"] == 2
    assert "no commit yet" in sandbox.call_error("review_changes", {"base": "main"})["message"]


def test_a_branch_is_reviewed_from_its_merge_base_in_a_worktree(sandbox: Sandbox) -> None:
    commit(sandbox, {"src/a.c": BEFORE})
    tree = sandbox.home / "tree"
    git(sandbox, "worktree", "add", "-b", "topic", str(tree))
    commit(sandbox, {"later.c": "int only_on_main;\n"})
    (tree / "src/a.c").write_text(AFTER)
    git(sandbox, "commit", "-am", "Break it", cwd=tree)
    (tree / "draft.c").write_text("int uncommitted;\n")

    review(sandbox, base="main", cwd=str(tree / "src"))

    text = shown(sandbox)
    assert "i <= count" in text
    assert "uncommitted" in text
    assert "only_on_main" not in text


def test_a_conflict_is_reviewed_once(sandbox: Sandbox) -> None:
    commit(sandbox, {"a.txt": "base\n"})
    git(sandbox, "checkout", "-b", "topic")
    commit(sandbox, {"a.txt": "theirs\n"})
    git(sandbox, "checkout", "main")
    commit(sandbox, {"a.txt": "ours\n"})
    git(sandbox, "merge", "topic", check=False)

    assert review(sandbox)["files_changed"] == 1
    assert "+ theirs" in shown(sandbox)


def test_a_shallow_clone(sandbox: Sandbox) -> None:
    commit(sandbox, {"a.c": BEFORE})
    git(sandbox, "checkout", "-b", "topic")
    commit(sandbox, {"a.c": AFTER})
    clone = sandbox.home / "clone"
    git(sandbox, "clone", "--depth=1", "--no-single-branch", sandbox.cwd.as_uri(), str(clone))
    args = {"cwd": str(clone), "base": "origin/main"}

    assert "git fetch --unshallow" in sandbox.call_error("review_changes", args)["message"]
    git(sandbox, "fetch", "--unshallow", cwd=clone)
    assert review(sandbox, **args)["files_changed"] == 1


def test_bad_input_is_named(sandbox: Sandbox) -> None:
    assert "git repository" in sandbox.call_error("review_changes")["message"]
    plant_bug(sandbox)
    error = sandbox.call_error("review_changes", {"base": "--output=x"})
    assert "is not a commit" in error["message"]
    write(sandbox, {f"many/{n}": "x" for n in range(1001)})
    assert "limit of 1000 files" in sandbox.call_error("review_changes")["message"]


def test_secrets_are_redacted_in_the_change_and_around_it(sandbox: Sandbox) -> None:
    token, body = "ghp_" + "aB3dE6gH9" * 4, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 2
    fence = "-----{} PRIVATE KEY-----\n"
    key = fence.format("BEGIN") + f"{body}\n" * 500 + fence.format("END")
    commit(sandbox, {"a.py": f"gone\nTOKEN = '{token}'\n", "key.txt": key + "old\n"})
    write(sandbox, {"a.py": f"TOKEN = '{token}'\nnew\n", "key.txt": key + "new\n"})

    result = review(sandbox)

    assert token not in shown(sandbox)
    assert body not in shown(sandbox)
    assert " 503 + new" in shown(sandbox)
    assert [(each["file"], each["line"]) for each in result["redactions"]] == [
        ("a.py", 1),
        ("key.txt", 1),
    ]
    assert token not in str(sandbox.query("SELECT * FROM runs"))


def test_a_large_change_is_split_and_no_line_is_lost(sandbox: Sandbox, mock: MockProvider) -> None:
    old = [f"entry_{n} = compute({n})\n" for n in range(1500)]
    new = [
        line.replace("compute", "changed") if n % 40 == 0 else line for n, line in enumerate(old)
    ]
    commit(sandbox, {"hunks.py": "".join(old)})
    write(sandbox, {"hunks.py": "".join(new), "long.py": LONG * 10})
    write(sandbox, {f"small{n}.py": LONG for n in range(4)})
    sandbox.add_models("small", context_window=4096)
    sandbox.add_models("large")
    mock.default = found()

    result = sandbox.call("review_changes", {"agents": ["small", "large"]})

    def added(model: str) -> list[tuple[str, str]]:
        return sorted(
            (block.split('"')[0], line)
            for call in mock.calls(model)
            for block in call.prompt.split('\nFile "')[1:]
            for line in re.findall(r"^ *\d+ \+ .*", block, re.MULTILINE)
        )

    assert added("small") == added("large")
    assert len(added("small")) == 38 + 600 + 240
    assert sum(call.prompt.count('File "small2.py"') for call in mock.calls("small")) == 1
    assert [each["parts"] for each in result["results"]] == [len(mock.calls("small")), 1]
    assert len(mock.calls("small")) > 5
    assert result["complete"]


def test_a_line_that_no_part_can_hold_is_not_cut_silently(sandbox: Sandbox) -> None:
    commit(sandbox, {"a.js": "1\n"})
    write(sandbox, {"a.js": "f(1);" * 9000})
    sandbox.add_models("ada", context_window=4096)

    result = review(sandbox)

    assert result["results"][0]["status"] == "TRIMMED"
    assert not result["complete"]


def test_asking_again_does_not_crowd_out_a_full_part(sandbox: Sandbox, mock: MockProvider) -> None:
    commit(sandbox, {"a.py": "1\n"})
    write(sandbox, {"a.py": LONG * 10})
    sandbox.add_models("ada", context_window=4096)
    second = Reply('{"findings": [{"file": "a.py", "problem": "It is long."}]}')
    mock.script("ada", lambda asked: second if "<reply>" in asked.prompt else Reply("Hm. " * 500))

    result = review(sandbox)

    assert result["results"][0]["parts"] > 1
    assert result["complete"]


def test_an_ollama_model_gets_parts_that_fit_its_default_window(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    commit(sandbox, {"a.py": "1\n"})
    write(sandbox, {"a.py": LONG * 10})
    sandbox.use("ollama")
    mock.ollama.add("qwen3:4b", LocalModel())
    mock.default = found()

    result = sandbox.call("review_changes", {"agents": ["ollama/qwen3:4b"]})

    assert result["results"][0]["parts"] > 1
    assert result["complete"]


def test_work_that_only_the_index_holds_is_not_called_clean(sandbox: Sandbox) -> None:
    commit(sandbox, {"a.c": BEFORE, "old.txt": "moved\n"})
    write(sandbox, {"a.c": AFTER, "new.c": "fresh\n"})
    git(sandbox, "add", "-A")
    git(sandbox, "mv", "old.txt", "moved.txt")
    write(sandbox, {"a.c": BEFORE})
    (sandbox.cwd / "new.c").unlink()

    result = review(sandbox)

    assert reasons(result) == dict.fromkeys(["a.c", "new.c"], "undone in the working tree only")
    assert not result["complete"]


def test_text_that_was_binary_is_not_called_clean(sandbox: Sandbox) -> None:
    commit(sandbox, {"a.ps1": "echo 1\n".encode("utf-16")})
    write(sandbox, {"a.ps1": "echo 2\n"})

    result = review(sandbox)

    assert reasons(result) == {"a.ps1": "text, but was binary"}
    assert not result["complete"]
