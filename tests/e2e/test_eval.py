"""consult eval: its files, its figures, its cap and its progress."""

import json
import re
import threading
from collections.abc import Container
from typing import Any

import pytest

from support import Failure, MockProvider, Reply, Request, Sandbox, Usage, wait_until
from support.exchange import Json
from support.runs import about, dollars, only_run
from test_cli_terminal import Terminal

MODELS = ["ada", "bob", "cy"]


def number_of(request: Request) -> int:
    return int(re.findall(r"Double (\d+)", request.prompt)[0])


def add_solver(
    sandbox: Sandbox, name: str, wrong_on: Container[int] = (), price: float = 1, **more: Any
) -> None:
    def solve(request: Request) -> Reply:
        number = number_of(request)
        return Reply(f"Final answer: {name if number in wrong_on else 2 * number}", **more)

    sandbox.add_models(name, pricing={"input_usd_per_mtok": price, "output_usd_per_mtok": 2})
    sandbox.mock.script(name, solve)


def sums(sandbox: Sandbox, count: int) -> Json:
    rows = (json.dumps({"question": f"Double {n}", "answer": 2 * n}) for n in range(count))
    (sandbox.cwd / "sums.jsonl").write_text("\n".join(rows))
    return {"file": "sums.jsonl", "models": MODELS}


@pytest.fixture
def solvers(sandbox: Sandbox) -> None:
    """Each is wrong on its own ten of the first thirty, so a vote is always right."""
    for index, name in enumerate(MODELS):
        add_solver(sandbox, name, range(10 * index, 10 * index + 10))


@pytest.mark.usefixtures("solvers")
def test_a_vote_that_beats_every_model_is_recommended(sandbox: Sandbox, mock: MockProvider) -> None:
    result = sandbox.call("eval", sums(sandbox, 40))

    assert [model["correct"] for model in result["models"]] == [30, 30, 30]
    assert result["models"][0]["interval"] == [0.5981, 0.8581]
    assert result["models"][0]["cost_usd"] == about(dollars(mock.bill("ada")))
    (vote,) = result["panels"]
    assert (vote["accuracy"], vote["calls_per_question"]) == (1, 2.5)
    unneeded = sum(dollars(call.billed) for call in mock.calls("cy") if number_of(call) >= 20)
    assert vote["cost_usd"] == about(result["cost_usd"] - unneeded)
    assert (result["recommended"], result["conclusive"]) == (MODELS, True)
    assert len(mock.requests) == 120
    assert mock.peak_concurrency <= 24


def test_the_cheapest_of_equals_is_recommended(sandbox: Sandbox) -> None:
    add_solver(sandbox, "ada", price=5)
    add_solver(sandbox, "bob", wrong_on={3}, price=2)
    add_solver(sandbox, "cy", wrong_on=range(20))

    result = sandbox.call("eval", sums(sandbox, 80))

    assert (result["recommended"], result["best"]) == (["bob"], ["ada"])
    assert result["recommendation"].startswith("Use bob alone")


@pytest.mark.usefixtures("solvers")
def test_a_few_questions_are_too_few_to_tell(sandbox: Sandbox) -> None:
    result = sandbox.call("eval", sums(sandbox, 40) | {"limit": 4})

    assert (result["scored"], result["conclusive"]) == (4, False)
    assert result["recommendation"].startswith("There are too few questions (4)")


@pytest.mark.usefixtures("solvers")
def test_a_failing_model_is_named_and_tried_again(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("bob", Failure("no_credit"))
    result = sandbox.call("eval", sums(sandbox, 5))

    assert result["partial_reason"].startswith("bob failed on 5 of 5")
    assert result["models"][1]["unanswered"] == 5

    add_solver(sandbox, "bob")
    result = sandbox.call("resume_run", {"run_id": result["run_id"]})

    assert (result["models"][1]["correct"], result["partial"]) == (5, False)
    assert len(mock.calls("ada")) == 5


def test_the_cap_stops_it_on_a_whole_question(sandbox: Sandbox, mock: MockProvider) -> None:
    for name in MODELS:
        add_solver(sandbox, name, usage=Usage(fresh=100, text=1500))

    result = sandbox.call("eval", sums(sandbox, 20) | {"max_run_usd": 0.12})

    assert 0 < result["scored"] < 20
    assert len(mock.requests) == 3 * result["scored"]
    assert "cap" in result["partial_reason"]
    assert dollars(mock.bill()) <= 0.12

    result = sandbox.call("resume_run", {"run_id": result["run_id"], "max_run_usd": 1})

    assert (result["scored"], result["partial"], len(mock.requests)) == (20, False, 60)


@pytest.mark.usefixtures("solvers")
def test_a_killed_evaluation_is_resumed_without_its_file(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    release = threading.Event()
    add_solver(sandbox, "cy", wait=release)
    process = sandbox.start("eval", sums(sandbox, 12))
    wait_until(lambda: len(mock.requests) == 24)
    wait_until(lambda: len(sandbox.query("SELECT 1 FROM calls WHERE status = 'OK'")) == 16)
    process.kill()
    process.wait()
    release.set()
    (sandbox.cwd / "sums.jsonl").unlink()

    result = sandbox.call("resume_run", {"run_id": only_run(sandbox)["run_id"]})

    assert [model["correct"] for model in result["models"]] == [2, 10, 12]
    assert [len(mock.calls(name)) for name in MODELS] == [12, 12, 20]


@pytest.mark.parametrize(
    "content",
    [
        b'question,answer\n"Double 1, ""now""\nplease",2\nDouble 600,"1,200"',
        "Question\tAnswer\r\nDouble 1\t2\r\nDouble 600\t1200\r\n".encode("utf-16"),
        b"\xef\xbb\xbfsep=;\nMy sums;;\n\nID;Expected answer;Prompt\n7;2,0;Double 1\n;;\n"
        b"8;1200;Double 600\n",
        b'```\n# Sums\n{"input": "Double 1", "target": 2.0}\n\n{"Q": "Double 600", "A": "1200"}\n',
        b'[\n {"problem": "Double 1", "answer": 2},\n {"problem": "Double 600", "answer": 1200}]',
    ],
    ids=["quoted", "utf-16 tabs", "titled semicolons", "json lines", "json array"],
)
def test_a_file_is_read_as_people_save_it(sandbox: Sandbox, content: bytes) -> None:
    add_solver(sandbox, "ada")
    (sandbox.cwd / "sums.txt").write_bytes(content)

    result = sandbox.call("eval", {"file": "sums.txt", "models": ["ada"]})

    assert (result["questions"], result["models"][0]["correct"]) == (2, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('question,answer\n"a\nb",1\nc,\n', "line 4: there is no expected answer"),
        ("question,answer\na, b,1\n", "line 2: the row has more cells"),
        ('question,answer\n"a,1\n', "line 2: a quote is opened"),
        ('{"question": "a", "answer": 1}\n\n{"question"\n', "line 3: this is not valid JSON"),
        ('{"answer": 1}', "line 1: there is no question"),
        ("a,1\nb,2\n", "has no header"),
        ("", "has no questions"),
        pytest.param("q,a\n" + "x,1\n" * 5001, "over 5000 questions", id="too many"),
    ],
)
def test_a_faulty_file_is_refused(sandbox: Sandbox, text: str, message: str) -> None:
    (sandbox.cwd / "bad.csv").write_text(text)
    arguments = {"file": "bad.csv", "models": sandbox.add_models("ada")}

    assert message in sandbox.call_error("eval", arguments)["message"]
    assert not sandbox.mock.requests


@pytest.mark.usefixtures("solvers")
def test_a_pipe_gets_a_few_lines_of_progress_and_a_table(sandbox: Sandbox) -> None:
    sums(sandbox, 100)

    done = sandbox.run("eval", "sums.jsonl", "--models", "ada,bob,cy")

    assert "50 of 100 questions" in done.stderr
    assert len(done.stderr.splitlines()) < 25
    spent = [float(usd) for usd in re.findall(r"questions, \$([\d.]+)", done.stderr)]
    assert spent == sorted(spent)
    assert re.search(r"vote: ada, bob, cy \(recommended\) +100\.0% +96\.3-100\.0%", done.stdout)


@pytest.mark.usefixtures("solvers")
def test_a_terminal_gets_a_bar(sandbox: Sandbox) -> None:
    sums(sandbox, 30)
    terminal = Terminal(sandbox, "eval", "sums.jsonl", "--models", "ada,bob,cy")

    assert terminal.finish() == 0
    assert "90 calls ended, 0 without an answer" in terminal.text
    assert "█" * 24 + " 30 of 30 questions" in terminal.text


@pytest.mark.usefixtures("solvers")
def test_a_dry_run_has_a_line_for_each_model(sandbox: Sandbox, mock: MockProvider) -> None:
    sums(sandbox, 30)

    done = sandbox.run("eval", "sums.jsonl", "--models", "ada,bob,cy", "--dry-run")

    assert re.findall(r"^(\S+) +member", done.stdout, re.M) == MODELS
    assert not mock.requests
