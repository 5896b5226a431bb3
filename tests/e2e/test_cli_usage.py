"""How the command line reads its words, flags and stdin."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

from support import MockProvider, Sandbox


@pytest.fixture(autouse=True)
def _ada_is_the_default(sandbox: Sandbox) -> None:
    sandbox.add_models("ada", "bo", "cy")
    sandbox.configure(tiers={"solo": ["ada"]}, defaults={"tier": "solo"})


def test_version(sandbox: Sandbox) -> None:
    done = sandbox.run("--version")
    assert done.returncode == 0
    assert done.stdout.split()[0] == "consult"
    assert done.stdout.split()[1].count(".") == 2


def test_no_arguments_is_wrong_usage_and_prints_the_help(sandbox: Sandbox) -> None:
    bare, asked = sandbox.run(), sandbox.run("--help")
    assert (bare.returncode, asked.returncode) == (2, 0)
    assert bare.stdout == asked.stdout == sandbox.run("help").stdout
    assert "--max-run-usd" in bare.stdout


def test_every_command_has_help_and_examples_that_parse(sandbox: Sandbox) -> None:
    listing = sandbox.run("--help").stdout.split("Commands\n")[1].split("\n\n")[0]
    names = {line.split()[0] for line in listing.splitlines() if line[2] != " "}
    assert names >= {"panel", "synthesise", "runs", "show", "resume", "export", "gc", "serve"}
    for name in [*names, "consult"]:
        page = sandbox.run("help", name).stdout
        assert page == sandbox.run(name, "--help").stdout
        assert "(null)" not in page
        for example in page.split("Examples\n")[1].splitlines():
            for flag in (word for word in shlex.split(example) if word.startswith("--")):
                assert flag[2:].split("=")[0] in page.split("Examples\n")[0], example


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("modles", "Did you mean models?"),
        ("shwo last", "Did you mean `consult show`?"),
        ("pannel tabs or spaces", "Did you mean `consult panel`?"),
        ("doc add notes.md", "Did you mean `consult docs add`?"),
        ("task strat codex tidy up", "Did you mean `consult tasks start`?"),
        ("model list", "Did you mean `consult models`?"),
        ("list models", "Did you mean `consult models`?"),
        ("config set tier quick", "Did you mean `consult settings`?"),
        ("login openrouter", "Did you mean `consult keys set`?"),
        ("mcp serve", "Did you mean `consult serve`?"),
        ("version", "Did you mean `consult --version`?"),
        ("reveiw --base main", "Did you mean `consult review`?"),
        ("doc --folder a --shared", "Did you mean `consult docs`?"),
        ("docs ls", "It can be followed by one of add, search, list"),
        ("review -m ada", "The flags are --agents, --base, --staged, --focus"),
        ("ask 'Why not?'", "QUESTION is missing, since what you gave was taken as PANELLIST"),
        ("'Why not?' -f a.c b.c", '--file takes one value, so "b.c" is left over'),
        ("panel -m ada bo 'Why not?'", '--models takes one value, so "bo" is left over'),
        ("completions", "Name a shell"),
        ("completions csh", "Use one of bash, zsh, fish"),
        ("README.md", 'no command "README.md"'),
        ("help pannel", "Did you mean panel"),
        ("'Why not?' --max-run-ud 1", "Did you mean --max-run-usd?"),
        ("'Why not?' -models ada", "Did you mean --models?"),
        ("'Why not?' '--tier solo'", "Did you mean --tier?"),
        ("'Why not?' '-m bo'", "no flag -m bo"),
        ("'Why not?' --tier", "--tier needs a value"),
        ("'Why not?' --tier --dry-run", "--tier needs a value"),
        ("'Why not?' --no-dry-run=true", "takes no value"),
        ("'Why not?' --max-run-usd lots", "max_run_usd"),
        ("'Why not?' --diff a...b", "BASE..HEAD"),
        ("'Why not?' --prompt 'Why so?'", "given twice"),
        ("'Why not?' -m adda", "ada"),
        ("'Why not?' -f absent.txt", "absent.txt"),
        ("--dry-run", "QUESTION is missing"),
        ("--tier solo show last", "no flag --tier"),
        ("export last", "DIR is missing"),
        ("show me the best way", "put it in quotes"),
        ("serve --wait soon", "wait"),
        ("serve --http=", "--http is empty"),
        ("panel Why? --max-run-usd=", "--max-run-usd is empty"),
        ("-", "Standard input is empty"),
    ],
)
def test_wrong_usage_is_explained_and_costs_nothing(
    sandbox: Sandbox, mock: MockProvider, line: str, complaint: str
) -> None:
    done = sandbox.run(*shlex.split(line))
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
    assert not mock.requests


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("tabs or spaces", "tabs or spaces"),
        ("--tier solo tabs --effort=low or spaces", "tabs or spaces"),
        ("--tier solo panel tabs or spaces", "tabs or spaces"),
        ("'runs or walks?'", "runs or walks?"),
        ("'--force or not?'", "--force or not?"),
        ("-- --json or --help", "--json or --help"),
        ("'-f or not?' '-m[\"ada\", \"bo\"]'", "-f or not?"),
        ("define entropy", "define entropy"),
        ("expert view of tabs", "expert view of tabs"),
        ("'key differences of tabs'", "key differences of tabs"),
        ("-m ada tabs or spaces", "tabs or spaces"),
        ("-m ada 'Why not?'", "Why not?"),
        ("set or list?", "set or list?"),
        ("history of the tab character", "history of the tab character"),
        ("'list models'", "list models"),
        ("-- list models", "list models"),
        ("-- runs", "runs"),
        ("panel Why", "Why"),
        ("哪个更快？", "哪个更快？"),
    ],
)
def test_what_counts_as_the_question(sandbox: Sandbox, line: str, question: str) -> None:
    done = sandbox.run(*shlex.split(line))
    assert done.returncode == 0, done.stderr
    assert sandbox.call("list_runs")["runs"][0]["title"] == question


def test_list_flags_add_up_and_others_take_the_last_value(sandbox: Sandbox) -> None:
    flags = ["-m", "ada,bo", '--models=[{"model": "cy", "slug": "third"}]', "-mbo:2"]
    done = sandbox.run("--json", "panel", "Why not?", *flags, "--dry-run", "--no-dry-run")
    slugs = [entry["slug"] for entry in json.loads(done.stdout)["manifest"]]
    assert slugs[0] == "ada"
    assert slugs[2] == "third"
    assert len(slugs) == 5


def test_files_and_diffs_are_attached(sandbox: Sandbox, mock: MockProvider) -> None:
    def git(*args: str) -> None:
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *who, *args], cwd=sandbox.cwd, env=sandbox.env, check=True)

    git("init", "-q")
    for version in ("first", "second", "third"):
        (sandbox.cwd / "code.txt").write_text(f"{version} version\n")
        git("add", ".")
        git("commit", "-qm", version)
    (sandbox.cwd / "[a,b].txt").write_text("oddly named")
    (sandbox.cwd / "notes.txt").write_text("plainly named")

    flags = ["-f", "[a,b].txt", "--file=notes.txt", "--diff", "HEAD~2..HEAD~1"]
    done = sandbox.run("panel", "Is it right?", *flags)

    prompt = mock.calls("ada")[0].prompt
    assert all(part in prompt for part in ("oddly named", "plainly named", "+second version"))
    assert "third version" not in prompt
    assert "notes.txt (13 bytes)" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_question_on_stdin_in_any_encoding(
    sandbox: Sandbox, mock: MockProvider, tmp_path: Path, encoding: str
) -> None:
    (tmp_path / "question").write_bytes("Café\r\nor thé?".encode(encoding))
    with (tmp_path / "question").open() as question:
        assert sandbox.spawn("panel", "-", stdin=question).finish().returncode == 0
    assert "Café\nor thé?" in mock.calls("ada")[0].prompt


def test_piped_text_that_was_not_sent_is_pointed_out(sandbox: Sandbox) -> None:
    assert "Standard input was not read" in sandbox.run("Is it right?", stdin="+a line").stderr
    assert "Standard input" not in sandbox.run("-", stdin="Is it right?").stderr
    assert "Standard input" not in sandbox.run("Is it right?").stderr
    assert "Standard input" not in sandbox.run("runs", stdin="+a line").stderr


def test_endless_stdin_is_refused(sandbox: Sandbox) -> None:
    with open("/dev/zero") as endless:
        done = sandbox.spawn("-", stdin=endless).finish()
    assert done.returncode == 2
    assert "16 MiB" in done.stderr


def test_call_reads_its_arguments_from_stdin(sandbox: Sandbox) -> None:
    done = sandbox.run("call", "panel", "-", stdin='\ufeff{"prompt": "Why?",\r\n"models": ["bo"]}')
    assert json.loads(done.stdout)["manifest"][0]["slug"] == "bo"


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["call"], "TOOL is missing"),
        (["call", "pannel", "{}"], "Did you mean panel"),
        (["call", "panel", "{prompt"], "not valid JSON (line 1"),
        (["call", "panel", "[]"], "object"),
        (["call", "panel", "[" * 200], "128"),
        (["runs", "--bogus", "--json"], "--bogus"),
    ],
)
def test_wrong_usage_is_json_when_json_was_asked_for(
    sandbox: Sandbox, args: list[str], complaint: str
) -> None:
    done = sandbox.run(*args)
    failure = json.loads(done.stdout)
    assert (done.returncode, done.stderr, failure["ok"]) == (2, "", False)
    assert failure["error"]["code"] == "invalid_input"
    assert complaint in failure["error"]["message"]
