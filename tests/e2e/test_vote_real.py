"""vote and eval on what real models write: recorded replies, and a small model's own."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import run

import pytest

from support import ROOT, Sandbox
from support.real_model import real_model, real_ollama
from support.runs import answer_text

DATA = Path(os.environ.get("CONSULT_TEST_DATA") or ROOT.parent / "shared/data")

# The limit covers the model's first download too.
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def host() -> Iterator[str]:
    with real_ollama(2048) as server:
        yield server.host


def test_a_real_model_is_given_only_the_votes_it_cast(sandbox: Sandbox, host: str) -> None:
    sandbox.env["OLLAMA_HOST"] = host
    models = [f"ollama/{real_model().name}"] * 3

    result = sandbox.call(
        "vote", {"prompt": "What is 2 + 3?", "models": models, "max_output_tokens": 48}
    )

    whole = {entry["slug"] for entry in result["manifest"] if entry["status"] == "OK"}
    voters = {slug for vote in result["votes"] for slug in vote["members"]}
    assert voters <= whole
    for vote in result["votes"]:
        assert vote["answer"] in answer_text(sandbox, result, vote["members"][0])
    assert result["unanimous"] == (len(result["votes"]) == 1 and len(voters) > 1)
    assert result["partial"] == (len(voters) < result["calls"])
    assert "one model" in result["notice"]


def test_an_evaluation_of_a_real_model_claims_little(sandbox: Sandbox, host: str) -> None:
    sandbox.env["OLLAMA_HOST"] = host
    (sandbox.cwd / "quiz.csv").write_text("question,answer\nWhat is 2 + 3?,5\nMy PIN?,80417\n")
    models = [f"ollama/{real_model().name}"] * 2

    result = sandbox.call("eval", {"file": "quiz.csv", "models": models, "max_output_tokens": 32})

    assert (result["scored"], result["conclusive"], result["cost_usd"]) == (2, False, 0)
    assert all(score["correct"] <= 1 for score in result["models"] + result["panels"])


@pytest.mark.full
@pytest.mark.skipif(
    not (DATA / "crux-answers.jsonl.gz").is_file(),
    reason="This needs $CONSULT_TEST_DATA/crux-answers.jsonl.gz: see docs/voting.md.",
)
def test_a_vote_of_recorded_replies_beats_the_best_model() -> None:
    done = run(
        [sys.executable, "-B", "-m", "bench.crux", DATA],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": "tests"},
        capture_output=True,
        text=True,
        check=True,
    )

    rows = [line.replace("%", "").split() for line in done.stdout.splitlines()[1:]]
    accuracy = {name: float(loose) for name, loose, _, _ in rows}
    assert accuracy.pop("vote") >= max(89.5, *accuracy.values())
    assert float(rows[0][3]) <= 2.2
