"""The files that scripts/generate writes: that they are fresh, and work in their real readers."""

import json
import os
import pty
import select
import shlex
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

import generated
from generated.reference import split_default
from support import MockProvider, Sandbox
from support.exchange import Json
from support.sandbox import ROOT, wait_until

MAN_PAGE = ROOT / "share/man/man1/consult.1"

# What is typed after `consult `, and the last word once Tab has been pressed. None is no change.
TABS = {
    "synth": "synthesise",
    "docs remem": "remember",
    "--json keys mas": "master",
    "keys master keyc": "keychain",
    "docs add --if-ex": "--if-exists",
    "docs add --if-exists rep": "replace",
    "docs add notes.md 'two words.md' not": "notes.md",
    "review --fail-on=crit": "--fail-on=critical",
    "review --staged --format sar": "sarif",
    "review --no-sta": "--no-staged",
    "review --agents claude,openc": "claude,opencode",
    "review --cwd fol": "folder/",
    "review --cwd not": None,
    "review --focus not": None,
    "review --tie": None,
    "--tier mi": "mine",
    "--tier docs --max-r": "--max-run-usd",
    "'Why not?' -m gpt,zeb": "gpt,zebra",
    "'Why not?' --models=gpt:2,cli/cod": "--models=gpt:2,cli/codex",
    "'Why not?' -f two": "two words.md",
    "'Why not?' --file=not": "--file=notes.md",
    "'Why not?' synth": None,
    "-- synth": None,
    "export la": "last",
    "export last fol": "folder/",
    "tasks start cod": "codex",
    "ask openc": "opencode",
    "keys set anth": "anthropic",
    "install zed winds": "windsurf",
    "call rag_sea": "rag_search",
    "help factc": "factcheck",
}


def test_the_committed_files_are_fresh(binary: Path) -> None:
    wanted = generated.files(binary)
    stale = [name for name, text in wanted.items() if (ROOT / name).read_text() != text]
    assert not stale, "Run scripts/generate, and commit what it writes."


def press_tab(sandbox: Sandbox, shell: list[str], loading: str) -> dict[str, str]:
    """Types each line at a real terminal, and has the shell write down the words that it got."""
    noted = sandbox.home / "noted"
    noted.touch()
    ours, theirs = pty.openpty()
    sandbox.launch(shell, env={"TERM": "dumb"}, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen = bytearray()

    def enter(keys: str) -> str:
        before = noted.read_text()
        os.write(ours, f"{keys}\n".encode())

        def has_run() -> bool:
            while select.select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 65536))
            now = noted.read_text()
            return now != before and now.endswith("\n")

        wait_until(has_run, f"the shell to run {keys!r}")
        return noted.read_text().splitlines()[-1]

    enter(f"""note() {{ for w; do :; done; echo "$w" >>{noted}; }}; {loading}; note ready""")
    # Ctrl-E ends the completion as typing on would, and Ctrl-A goes to the start of the line.
    words = {typed: enter(f"consult {typed}\t\x05\x01note ") for typed in TABS}
    os.close(ours)
    assert b"_consult" not in screen.split(b"ready", 1)[1], screen.decode()
    return words


def tab_in_bash(sandbox: Sandbox) -> dict[str, str]:
    loading = f"source {ROOT / generated.COMPLETIONS['bash']}"
    return press_tab(sandbox, ["bash", "--norc", "--noprofile", "-i"], loading)


def tab_in_zsh(sandbox: Sandbox) -> dict[str, str]:
    folder = (ROOT / generated.COMPLETIONS["zsh"]).parent
    loading = f"fpath=({folder} $fpath); bindkey -e; autoload compinit; compinit -uD"
    return press_tab(sandbox, ["zsh", "-f", "+m", "-i"], loading)


def tab_in_sourced_zsh(sandbox: Sandbox) -> dict[str, str]:
    loading = "bindkey -e; autoload compinit; compinit -uD; source <(consult completions zsh)"
    return press_tab(sandbox, ["zsh", "-f", "+m", "-i"], loading)


def tab_in_fish(sandbox: Sandbox) -> dict[str, str]:
    """fish lists near matches too, but Tab prefers those that go on from what was typed."""
    sandbox.link("ls")
    script = 'source $argv[1]; for line in $argv[2..]; complete -C "consult $line"; echo @; end'
    file = str(ROOT / generated.COMPLETIONS["fish"])
    done = sandbox.launch(["fish", "--no-config", "-c", script, "--", file, *TABS]).finish()
    assert done.stderr == ""
    words = {}
    for typed, listing in zip(TABS, done.stdout.split("@\n")[:-1], strict=True):
        last = shlex.split(typed)[-1]
        offered = [line.split("\t")[0] for line in listing.splitlines() if line.startswith(last)]
        words[typed] = offered[0] if len(offered) == 1 else last
    return words


@pytest.mark.parametrize(
    "tab",
    [
        tab_in_bash,
        tab_in_zsh,
        tab_in_fish,
        pytest.param(tab_in_sourced_zsh, marks=pytest.mark.full),
    ],
)
def test_tab_completes_in_the_real_shell(
    sandbox: Sandbox, mock: MockProvider, tab: Callable[[Sandbox], dict[str, str]]
) -> None:
    sandbox.link(tab.__name__.split("_")[-1])
    (sandbox.bin / "consult").symlink_to(sandbox.binary)
    sandbox.configure(tiers={"mine": sandbox.add_models("zebra")})
    (sandbox.cwd / "folder").mkdir()
    for name in ("notes.md", "two words.md"):
        (sandbox.cwd / name).touch()

    words = tab(sandbox)

    # zsh takes a folder's slash away again when the next key is not part of a name.
    assert {typed: word.rstrip("/") for typed, word in words.items()} == {
        typed: (word or shlex.split(typed)[-1]).rstrip("/") for typed, word in TABS.items()
    }
    assert not mock.requests


def test_names_are_completed_even_when_the_settings_are_broken(sandbox: Sandbox) -> None:
    sandbox.configure()
    (sandbox.state / "config.json").write_text("{broken")
    done = sandbox.run("completions", "--names", "tiers")
    assert (done.stdout.split()[0], done.stderr) == ("auto", "")


def test_the_man_page_has_no_warnings_and_every_example_as_typed(sandbox: Sandbox) -> None:
    mandoc = shutil.which("mandoc")
    assert mandoc, "This test needs mandoc; run scripts/setup --dev."
    lint = subprocess.run([mandoc, "-Tlint", "-Wwarning", MAN_PAGE], capture_output=True, text=True)
    assert (lint.returncode, lint.stdout + lint.stderr) == (0, "")
    page = subprocess.check_output([mandoc, "-Tascii", MAN_PAGE], text=True)
    for command in json.loads(sandbox.run("help", "--json").stdout)["commands"]:
        for example in command["examples"]:
            assert f"consult {example}\n" in page


@pytest.mark.parametrize(
    ("schema", "default", "meaning"),
    [
        ({"description": "The cap (default 0.85)"}, "0.85", "The cap"),
        ({"description": "Who (default: the first)"}, "the first", "Who"),
        ({"description": "One of auto (the default), nano"}, "auto", "One of auto, nano"),
        ({"description": "Sum up (on by default)", "type": "boolean"}, "true", "Sum up"),
        ({"description": "Hide names", "type": "boolean"}, "false", "Hide names"),
        ({"description": "Its model, if not its default"}, "none", "Its model, if not its default"),
    ],
)
def test_the_reference_finds_a_default_in_the_help(
    schema: Json, default: str, meaning: str
) -> None:
    assert split_default({"type": "string"} | schema) == (default, meaning)
