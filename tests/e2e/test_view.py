"""consult view: the file, what it says of each method and state, and what stays text."""

import json
import stat

import pytest

from support import MockProvider, Reply, Sandbox, answer, wait_until
from support.reports import HOSTILE, SCENES, Report, consult, split_delphi
from support.runs import question, start_stalled_run

SAID = {
    "consult": [
        "written by judge Use DuckDB",
        "two of three",
        "16 GB",
        "schema.sql",
        "Answers ada",
    ],
    "partial": ["partial", "2 of 3 answered.", "Verdict", "cyd failed", "Timeline"],
    "failed": ["failed", "0 of 1 answered.", "ada failed"],
    "dry": ["dry run", "nobody was called", "Who would be asked", "judge synthesis"],
    "blinded": ["panellist-1 answered", "This panel was blinded.", "/ada"],
    "ranked": ["Peer ranking", "1. ", "Answers", "ranking"],
    "synthesise": ["From the answers of another run", "Verdict", "cyd answered", "scan_parquet"],
    "refine": ["Round 1 0.6", "Gap: Nobody measured it.", "Round 2 0.9", "Answers in round 2"],
    "sequence": ["Calls 8", "Step 1 done", "Step 2 done", "And then?", "Answers in step 2 ada"],
    "vote": ["Verdict 25", "25 2 ada, cyd", "24 1 bob", "I sieved them."],
    "eval": ["Verdict", "ada choice so far 75.0%", "Vote: ada, bob, cyd", "100.0%", "cyd-q4"],
    "delphi": [
        "Claim ada bob cyd",
        "2 of 3 agree ✓ agrees ✓ agrees ✗ disagrees",
        "2 of 3 agree ✓ agrees ✓ agrees ? unsure",
        "cyd rejects claim 1: It is slower.",
        "Round 2 33%",
        "Round 3 66% bob went from partly to agree on claim 1",
    ],
    "factcheck": ["Verdict", "1. The moon has rivers.", "Agreement by round"],
    "review": ["2 findings", "src/sum.c high Line 4 Found by ada, bob", "main.c low", "Reviewers"],
    "workflow": ["Verdict Do it later.", "Stage 1 of 2", "Too dear.", "Stage 2 of 2", "later."],
    "chat": ["Conversation", "Polars or", "Peak memory", "bound it?", "This run Set memory_limit"],
    "ask_again": ["Conversation Polars or", "DuckDB.", "Why?", "It spills."],
    "ask_agents": ["Answers ada", "Peak memory", "bob", "cyd"],
    "ping": ["1 of 1 can be reached.", "anthropic answered"],
}


@pytest.mark.parametrize("scene", SCENES)
def test_each_kind_of_run_is_shown(sandbox: Sandbox, scene: str) -> None:
    Report(sandbox, SCENES[scene](sandbox)["run_id"]).says(*SAID[scene])


def test_the_file_is_private_and_stands_alone(sandbox: Sandbox) -> None:
    run_id = consult(sandbox)["run_id"]
    report = Report(sandbox)

    assert report.path == sandbox.state / "runs" / run_id / "feed.html"
    assert stat.S_IMODE(report.path.stat().st_mode) == 0o600
    printed = json.loads(sandbox.run("view", "last", "--json").stdout)
    assert printed == {"run_id": run_id, "path": str(report.path)}
    assert "content=\"default-src 'none';" in report.html
    assert "url(" not in report.html
    assert "<h4>How they compare</h4>" in report.html
    assert '<td align="right">14 GB</td>' in report.html
    report.says("90% sure", "Key points", "☑ Joins larger", "☐ A frame", "Model Calls", "member 3")


def test_open_starts_the_browser(sandbox: Sandbox) -> None:
    consult(sandbox)
    program = sandbox.cwd / "browser"
    program.write_text(f'#!/bin/sh\necho "$1" > {sandbox.cwd}/opened\n')
    program.chmod(0o755)
    sandbox.env["BROWSER"] = str(program)

    path = sandbox.run("view", "last", "--open").stdout

    opened = sandbox.cwd / "opened"
    wait_until(lambda: opened.exists() and path in opened.read_text(), "the browser")


def test_an_unknown_run_is_refused(sandbox: Sandbox) -> None:
    done = sandbox.spawn("view", "../elsewhere").finish()

    assert done.returncode != 0
    assert "../elsewhere" in done.stderr
    assert not list(sandbox.state.rglob("feed.html"))


def test_a_shortfall_is_said_once_and_first(sandbox: Sandbox) -> None:
    SCENES["partial"](sandbox)

    assert Report(sandbox).text.count("2 of 3 answered.") == 1


def test_blinded_members_are_named_only_in_the_key(sandbox: Sandbox) -> None:
    consult(sandbox, blinded=True)

    above, below = Report(sandbox).html.split("This panel was blinded")

    assert "/ada" not in above + below.split("Timeline")[1]
    assert "panellist-1" in below.split("Cost: ")[1]


@pytest.mark.parametrize("form", ["markdown", "html", "text", "json"])
def test_a_delphi_verdict_reads_alike_in_every_format(sandbox: Sandbox, form: str) -> None:
    split_delphi(sandbox, format=form)

    verdict = Report(sandbox).text.split("Claims Claim ada")[0]

    assert "Use DuckDB." in verdict
    assert "<" not in verdict
    assert "better choice" not in verdict


def test_a_run_is_shown_while_it_runs_and_once_its_owner_is_killed(sandbox: Sandbox) -> None:
    run = start_stalled_run(sandbox)
    wait_until(lambda: sandbox.query("SELECT 1 FROM drafts"), "a draft")
    Report(sandbox).says("running", "ada answered", "slow writing", "not an answer Measure both.")

    run.process.kill()
    run.process.wait()

    Report(sandbox).says("interrupted", "2 of 3 answered.", "slow unfinished", "Cost: not known")


def test_gc_removes_the_report_and_keeps_the_costs(sandbox: Sandbox) -> None:
    SCENES["sequence"](sandbox)
    path = Report(sandbox).path

    sandbox.call("gc", {"older_than_days": 0})

    assert not path.parent.exists()
    report = Report(sandbox)
    report.says("(text removed)", "Calls 8", "removed by consult gc", "Timeline", "member 6")
    assert "DuckDB" not in report.text


def test_text_stays_text(sandbox: Sandbox, mock: MockProvider) -> None:
    (member,) = sandbox.add_models("ada")
    mock.default = answer(HOSTILE, {"position": HOSTILE, "caveats": [HOSTILE]})
    (sandbox.cwd / "<img src=x>").write_text("A file.")
    sent = {"prompt": f"</title>{HOSTILE}", "attachments": [{"path": "<img src=x>"}]}
    sandbox.call("consult", sent | {"models": [{"model": member, "stance": HOSTILE}]})

    report = Report(sandbox)

    assert not {tag for tag, _ in report.tags} & {"script", "img", "iframe", "link"}
    assert not [name for _, attributes in report.tags for name in attributes if name[:2] == "on"]
    assert {attributes["href"] for tag, attributes in report.tags if tag == "a"} == {
        'https://example.com/"onfocus="alert(8)',
        "https://example.com/pixel.png",
    }
    report.says("</title><script>alert(1)</script>", "[image] h <svg>", "<img src=x>")


def test_pathological_markdown_is_shown_as_written(sandbox: Sandbox, mock: MockProvider) -> None:
    texts = {
        "brackets": "[ (](" * 10_000,
        "nested": ">" * 5000 + " deep",
        "echo": f"[x]: https://example.com/{'a' * 20_000}\n\n" + "[x]\n\n" * 5000,
        "long": "word " * 60_000,
    }
    mock.default = lambda request: Reply(texts[request.model])
    sandbox.call("panel", question(*sandbox.add_models(*texts)))

    report = Report(sandbox)

    assert report.tags.count(("pre", {"class": "plain"})) == len(texts)
    assert len(report.html) < 2 * sum(map(len, texts.values()))
