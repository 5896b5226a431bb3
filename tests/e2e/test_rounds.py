"""refine, sequence and peer ranking."""

import json
import re
import threading
from collections.abc import Callable

import pytest

from support import Failure, MockProvider, Reply, Request, Sandbox, Usage, answer, wait_until
from support.exchange import Json
from support.real_model import real_model, real_ollama

NAMES = ("ada", "bob", "cyd")
PICKS = {"ada": "Polars", "bob": "DuckDB", "cyd": "Spark"}
DIMENSIONS = ("coverage", "agreement", "depth", "calibration", "actionability")


def scores(level: float, **others: object) -> Reply:
    gaps = ["Member-A gives no figure for memory."]
    return Reply(json.dumps({"gaps": gaps, **dict.fromkeys(DIMENSIONS, level), **others}))


def seat(sandbox: Sandbox, *verdicts: Reply | Failure) -> Json:
    """Three members with different views, an arbiter and a synthesiser."""
    sandbox.add_models(*NAMES, "judge", "writer")
    for name, pick in PICKS.items():
        sandbox.mock.script(name, answer(f"Use {pick}."))
    if verdicts:
        sandbox.mock.script("judge", *verdicts)
    return {"models": list(NAMES), "synthesiser": "writer"}


def refine(sandbox: Sandbox, *verdicts: Reply | Failure, **args: object) -> Json:
    asked = {"prompt": "Which engine?", "arbiter": "judge", **seat(sandbox, *verdicts), **args}
    return sandbox.call("refine", asked)


def test_refine_converges_with_a_blind_first_round_and_no_names(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    (sandbox.cwd / "data.txt").write_text("Ten gigabytes.")
    result = refine(sandbox, scores(0.5), scores(9), attachments=["data.txt"])

    assert (result["converged"], result["stop_reason"], result["partial"]) == (
        True,
        "threshold",
        False,
    )
    assert [verdict["score"] for verdict in result["verdicts"]] == [0.5, 0.9]
    assert re.match("(ada|bob|cyd) gives no figure", result["verdicts"][0]["gaps"][0])
    assert (result["rounds_completed"], len(result["final_manifest"])) == (2, 3)
    assert result["synthesis"].startswith("Converged: in round 2")

    first, second = (request.prompt for request in mock.calls("ada"))
    assert not re.search("DuckDB|Spark|<answer", first)
    assert '<answer by="you">\nUse Polars.' in second
    assert second.count("<answer by=") == 3
    for part in ("Which engine?", "Ten gigabytes.", "Use DuckDB.", "another adviser gives no"):
        assert part in second
    assert not any(re.search(r"\b(ada|bob|cyd)\b", request.text) for request in mock.requests)
    assert sandbox.run("show", "last").stdout.startswith("Converged")


def test_lasting_dissent_is_not_convergence_however_good_the_answers(sandbox: Sandbox) -> None:
    result = refine(sandbox, scores(1, agreement=0.3))
    assert result["verdicts"][0]["score"] > 0.85
    assert (result["converged"], result["stop_reason"]) == (False, "max_rounds")
    assert (result["rounds_completed"], result["partial"]) == (3, False)


def test_copies_of_one_model_do_not_converge(sandbox: Sandbox) -> None:
    result = refine(sandbox, scores(1), models=["ada:3"])
    assert (result["converged"], result["stop_reason"]) == (False, "threshold")
    assert "Converged" not in result["synthesis"]


def test_a_near_miss_is_not_shown_as_the_threshold(sandbox: Sandbox) -> None:
    result = refine(sandbox, scores(0.848), max_rounds=1)
    assert "scored 0.848 against a threshold of 0.85" in result["synthesis"]


@pytest.mark.parametrize(
    "verdict", [Reply("They all agree!"), Reply('{"score": 1}'), Failure("no_credit")]
)
def test_an_arbiter_that_cannot_be_read_is_never_convergence(
    sandbox: Sandbox, verdict: Reply | Failure
) -> None:
    result = refine(sandbox, verdict)
    assert (result["converged"], result["stop_reason"], result["partial"]) == (
        False,
        "arbiter",
        True,
    )
    assert "## Verdict" in result["synthesis"]


def test_a_member_that_fails_later_keeps_its_dissent(sandbox: Sandbox, mock: MockProvider) -> None:
    args = seat(sandbox, scores(0.5), scores(0.9))
    mock.script("cyd", answer("Use Spark."), Failure("no_credit"))
    result = sandbox.call("refine", {"prompt": "Which?", "arbiter": "judge", **args})
    assert result["partial_reason"].startswith("cyd gave no answer in round 2")
    assert "Use Spark." in mock.calls("judge")[1].prompt
    assert "Spark" in sandbox.call("get_run", {"run_id": "last", "slug": "cyd"})["text"]


@pytest.mark.parametrize("cap", [0.072, 0.076])  # short of the arbiter, and of the next round
def test_refine_stops_at_the_cap_and_goes_on_with_a_higher_one(
    sandbox: Sandbox, mock: MockProvider, cap: float
) -> None:
    args = seat(sandbox, scores(0.5), scores(0.9)) | {"prompt": "Which?", "arbiter": "judge"}
    for name in NAMES:
        mock.script(name, answer(usage=Usage(text=10_000)), answer())
    result = sandbox.call("refine", args | {"max_run_usd": cap})
    assert (result["stop_reason"], result["converged"], result["partial"]) == ("cap", False, True)
    assert result["synthesis"]
    assert result["cost_usd"] <= cap

    resumed = sandbox.call("resume_run", {"run_id": "last", "max_run_usd": 5})
    assert (resumed["converged"], resumed["partial"]) == (True, False)
    assert [len(mock.calls(name)) for name in (*NAMES, "judge")] == [2, 2, 2, 2]


def kill_during(sandbox: Sandbox, tool: str, args: Json, reached: Callable[[], object]) -> Json:
    process = sandbox.start(tool, args)
    wait_until(reached)
    process.kill()
    process.wait()
    interrupted = sandbox.call("get_run", {"run_id": "last"})
    assert interrupted["state"] == "interrupted"
    return interrupted


def test_refine_resumes_after_kill_9(sandbox: Sandbox, mock: MockProvider) -> None:
    hang = Reply("never", wait=threading.Event())
    args = seat(sandbox, scores(0.5), hang, scores(0.9)) | {"prompt": "Which?", "arbiter": "judge"}
    kill_during(sandbox, "refine", args, lambda: len(mock.calls("judge")) == 2)
    assert sandbox.call("resume_run", {"run_id": "last"})["converged"]
    assert [len(mock.calls(name)) for name in (*NAMES, "judge")] == [2, 2, 2, 3]


@pytest.mark.parametrize("tool", ["consult", "panel", "ask_agent", "sequence"])
def test_refine_goes_on_from_any_earlier_run(
    sandbox: Sandbox, mock: MockProvider, tool: str
) -> None:
    args = seat(sandbox)
    mock.script("writer", Reply("Member-A says Use Polars."))
    earlier = {
        "consult": {"prompt": "The old question?", **args},
        "panel": {"prompt": "The old question?", "models": args["models"]},
        "ask_agent": {"question": "The old question?", "agent": "ada"},
        "sequence": {"prompts": ["The old question?"], **args},
    }
    run_id = sandbox.call(tool, earlier[tool])["run_id"]
    refine(sandbox, scores(0.9), continuation_id=run_id)
    seen = mock.calls("bob")[-1].prompt
    assert "The old question?" in seen
    assert "Use Polars." in seen
    assert not re.search(r"\b(ada|bob|cyd)\b", seen)


def test_refine_goes_on_from_a_workflow_without_its_authors(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    seat(sandbox)
    stage = {"prompt": "Choose.", "consultants": ["ada", "cyd"]}
    sandbox.configure(workflows={"pick": {"stages": [stage]}})
    assert sandbox.run("run", "pick", "The old question?").returncode == 0
    refine(sandbox, scores(0.9), continuation_id="last")
    seen = mock.calls("bob")[-1].prompt
    assert "The old question?" in seen
    assert "Use Polars." in seen
    assert "Use Spark." in seen
    assert not re.search(r"\b(ada|cyd)\b", seen)


def test_an_earlier_member_that_named_itself_is_not_named(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("old", family="claude")
    mock.script("old", answer("I am Claude, and I say Flink."))
    sandbox.call("panel", {"prompt": "The old question?", "models": ["old"]})
    refine(sandbox, scores(0.9), continuation_id="last")
    seen = mock.calls("bob")[-1].prompt
    assert "I say Flink." in seen
    assert "Claude" not in seen


def test_refine_goes_on_from_an_evaluation(sandbox: Sandbox, mock: MockProvider) -> None:
    seat(sandbox)
    (sandbox.cwd / "quiz.csv").write_text("question,answer\nWhich?,Flink\n")
    assert sandbox.run("eval", "quiz.csv", "--models", "ada,cyd").returncode == 0
    refine(sandbox, scores(0.9), continuation_id="last")
    assert "nothing to recommend" in mock.calls("bob")[-1].prompt


def numbered_verdicts(mock: MockProvider, *first: Reply | Failure) -> None:
    mock.script(
        "writer", *first, lambda _: Reply(f"Verdict {len(mock.calls('writer'))} by Member-A.")
    )


def test_each_step_of_a_sequence_sees_the_verdicts_before_it(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    args = seat(sandbox)
    numbered_verdicts(mock)
    result = sandbox.call("sequence", {"prompts": ["One, then?", "Two?", "Three?"], **args})

    assert result["final_synthesis"] == result["steps"][2]["synthesis"]
    first, _, third = (request.prompt for request in mock.calls("ada"))
    assert "Verdict" not in first
    for part in ("One, then?", "Verdict 1 by an adviser.", "Verdict 2 by an adviser."):
        assert part in third
    total = sum(step["cost_usd"] for step in result["steps"])
    assert result["cost_usd"] == pytest.approx(total) == sandbox.call("ledger")["total_usd"]
    assert sandbox.call("get_run", {"run_id": "last"}) == result
    step = result["steps"][1]["run_id"]
    assert "Polars" in sandbox.call("get_run", {"run_id": step, "slug": "ada"})["text"]

    done = sandbox.run("sequence", "A, or B?", "Why?", "-m", "ada,bob")
    assert re.findall("^# Step (.)", done.stdout, re.MULTILINE) == ["1", "2"]


def test_a_failed_step_stops_a_sequence_and_a_resume_finishes_it(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    args = seat(sandbox)
    numbered_verdicts(mock, Reply("First."), Failure("no_credit"))
    mock.script("cyd", Failure("bad_key"))
    result = sandbox.call("sequence", {"prompts": ["One?", "Two?", "Three?"], **args})
    assert (result["final_synthesis"], len(result["steps"])) == (None, 2)
    assert result["partial_reason"].startswith("Step 1: 2 of 3 answered.")
    assert "It stopped at step 2 of 3." in result["partial_reason"]

    resumed = sandbox.call("resume_run", {"run_id": result["steps"][1]["run_id"]})
    assert (resumed["run_id"], len(resumed["steps"])) == (result["run_id"], 3)
    assert resumed["final_synthesis"]
    assert len(mock.calls("ada")) == 3


def test_one_cap_holds_for_a_whole_sequence(sandbox: Sandbox, mock: MockProvider) -> None:
    args = seat(sandbox)
    for name in (*NAMES, "writer"):
        mock.script(name, answer(use_all=True))
    result = sandbox.call("sequence", {"prompts": ["Next?"] * 5, "max_run_usd": 0.2, **args})
    bill = sum((mock.bill(name) for name in (*NAMES, "writer")), Usage())
    assert (bill.input + 2 * bill.output) / 1e6 == pytest.approx(result["cost_usd"])
    assert result["cost_usd"] <= 0.2
    assert "It stopped at step" in result["partial_reason"]


def test_a_sequence_can_be_killed_or_cancelled_and_resumed(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    args = seat(sandbox) | {"prompts": ["One?", "Two?"]}
    hang = Reply("never", wait=threading.Event())
    numbered_verdicts(mock, Reply("First."), hang, hang)
    so_far = kill_during(sandbox, "sequence", args, lambda: len(mock.calls("writer")) == 2)
    assert [step["synthesis"] for step in so_far["steps"]] == ["First.", None]

    process = sandbox.start("resume_run", {"run_id": "last"})
    wait_until(lambda: len(mock.calls("writer")) == 3)
    sandbox.call("cancel_run", {"run_id": "last"})
    assert process.result()["state"] == "cancelled"
    assert sandbox.call("resume_run", {"run_id": "last"})["final_synthesis"]
    assert [len(mock.calls(name)) for name in NAMES] == [2, 2, 2]


def judging(name: str, *preference: str) -> Callable[[Request], Reply]:
    """A member that gives its pick, and later ranks what it is shown by `preference`."""

    def reply(request: Request) -> Reply:
        shown = {p: label for label, p in re.findall(r'"(Member-\w)">\nUse (\w+)', request.prompt)}
        if not shown:
            return answer(f"Use {PICKS[name]}.")
        return Reply(json.dumps({"ranking": [shown[p] for p in preference if p in shown]}))

    return reply


def test_peers_rank_only_each_other(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models(*NAMES)
    for name in NAMES:
        mock.script(name, judging(name, "DuckDB", "Spark", "Polars"))
    result = sandbox.call("panel", {"prompt": "Which?", "models": list(NAMES), "peer_rank": True})

    places = [(place["slug"], place["points"], place["rank"]) for place in result["peer_ranking"]]
    assert places == [("bob", 2, 1), ("cyd", 1, 2), ("ada", 0, 3)]
    for name, pick in PICKS.items():
        assert pick not in mock.calls(name)[1].prompt
    assert "1. bob: 2 points" in sandbox.run("show", "last").stdout


def test_each_judge_has_its_own_order(sandbox: Sandbox, mock: MockProvider) -> None:
    models = sandbox.add_models(*(f"m{n}" for n in range(9)))
    mock.default = lambda request: answer(f"Pick {request.model[1]}.")
    sandbox.call("panel", {"prompt": "Which?", "models": models, "peer_rank": True})
    orders = {"".join(re.findall(r">\nPick ([4-8])", mock.calls(m)[1].prompt)) for m in models[:4]}
    assert len(orders) > 1


def test_a_spoilt_ballot_is_not_counted(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models(*NAMES)
    mock.script("ada", judging("ada", "DuckDB", "DuckDB"))
    mock.script("bob", answer("Use DuckDB."), Reply("They are all fine."))
    mock.script("cyd", judging("cyd", "Polars", "DuckDB"))
    result = sandbox.call("panel", {"prompt": "Which?", "models": list(NAMES), "peer_rank": True})
    assert result["partial_reason"] == "1 of 3 judges gave a ranking that could be counted."
    assert [(place["slug"], place["score"]) for place in result["peer_ranking"]] == [
        ("ada", 1),
        ("bob", 0),
    ]


@pytest.mark.full
@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("refine", {"prompt": "Tabs or spaces?", "max_rounds": 2}),
        ("sequence", {"prompts": ["Tabs or spaces?", "Why?"]}),
        ("panel", {"prompt": "Tabs or spaces?", "peer_rank": True}),
    ],
)
def test_real_weights_end_well_and_claim_no_consensus(
    sandbox: Sandbox, tool: str, args: Json
) -> None:
    real_model()
    with real_ollama() as server:
        sandbox.env["OLLAMA_HOST"] = server.host
        process = sandbox.start(tool, args | {"max_output_tokens": 40, "extract_capsules": False})
        process.wait(600)
        result = process.result()
    assert result["state"] == "done"
    assert not result.get("converged")
    assert "This is one model" in json.dumps(result)


def test_an_arbiter_that_saw_only_part_makes_the_run_partial(sandbox: Sandbox) -> None:
    args = seat(sandbox, scores(0.9)) | {"prompt": "Which?", "arbiter": "judge"}
    sandbox.add_models("judge", context_window=2000)
    (sandbox.cwd / "long.txt").write_text("some text " * 2000)
    result = sandbox.call("refine", args | {"attachments": ["long.txt"]})
    assert "the arbiter read only part" in result["partial_reason"]
    assert result["verdicts"][0]["trimmed"][0]["label"] == "long.txt"
