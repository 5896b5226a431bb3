"""Each limit of a workflow: untouched at the limit, and reported past it."""

import json

import pytest

from support import Failure, MockProvider, Reply, Sandbox
from support.exchange import Json
from support.workflows import between, stages


def run(sandbox: Sandbox, workflow: Json, **args: str) -> Json:
    sandbox.add_models("ada", "bo")
    sandbox.configure(workflows={"mine": workflow})
    arguments = json.dumps({"workflow": "mine", **args}, ensure_ascii=False)
    return sandbox.spawn("call", "run_workflow", arguments).result()


@pytest.mark.parametrize("over", [0, 1])
@pytest.mark.parametrize(
    ("argument", "tag", "limit"), [("prompt", "request", 8000), ("context", "conversation", 24000)]
)
def test_what_is_sent_is_counted_in_characters(
    sandbox: Sandbox, argument: str, tag: str, limit: int, over: int
) -> None:
    result = run(sandbox, stages(["ada"]), **{argument: "A" + "é" * (limit - 2 + over) + "Z"})

    sent = between(sandbox.mock.requests[0].prompt, tag)
    assert (len(sent), sent[0], sent[-1], "cut to fit" in sent) == (limit, "A", "Z", bool(over))
    note = f"The {tag} was truncated from {limit + 1} characters to its limit of {limit}."
    assert result["diagnostics"] == [note] * over


@pytest.mark.parametrize("over", [0, 1])
def test_an_answer_is_cut_and_kept_whole(sandbox: Sandbox, mock: MockProvider, over: int) -> None:
    mock.script("ada", Reply("語" * (12000 + over)))
    result = run(sandbox, stages(["ada"]))
    (output,) = result["outputs"]
    assert (len(output["text"]), output["truncated"]) == (12000, bool(over))
    assert len(result["diagnostics"]) == over
    assert sandbox.run("show", "last", output["slug"]).stdout.count("語") == 12000 + over


def test_the_hand_off_and_the_result_drop_nobody(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("ada", Reply("§" * 11000))
    mock.script("bo", Reply("Short."))
    crowd = ["ada"] * 5 + ["bo"]

    result = run(sandbox, stages(crowd, crowd))

    hand_off = mock.requests[-1].prompt.split("<instructions>")[0]
    assert 22000 < len(hand_off) <= 24000
    assert (hand_off.count("<output from="), hand_off.count("Short.")) == (6, 1)
    assert 46000 < sum(len(each["text"]) for each in result["outputs"]) <= 48000
    assert [each["truncated"] for each in result["outputs"]] == [True] * 5 + [False]
    notes = " ".join(result["diagnostics"])
    assert (notes.count("the hand-off within"), notes.count("the result within")) == (5, 5)


def test_the_largest_workflow_runs_and_its_diagnostics_are_bounded(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    mock.script("ada", Reply("Half an ans", stop="length"))
    result = run(sandbox, stages(*[["ada"] * 20] * 20))
    assert (len(mock.requests), len(result["outputs"])) == (400, 20)
    assert len(result["diagnostics"]) == 100
    assert result["diagnostics"][-1].startswith("301 more diagnostics were left out")


def test_long_diagnostics_are_bounded_in_characters(sandbox: Sandbox, mock: MockProvider) -> None:
    name = "m" * 190
    sandbox.add_provider("lab")
    (wordy,) = sandbox.add_models("w" * 64)
    sandbox.configure(workflows={"mine": stages(*[[wordy] * 20] * 3, [f"lab/{name}"] * 20)})
    mock.script(wordy, Reply("Half an ans", stop="length"))
    mock.script(name, Failure("bad_request", "No. " * 400))
    sandbox.call_error("run_workflow", {"workflow": "mine", "max_run_usd": 50})
    notes = sandbox.call("get_run", {"run_id": "last"})["diagnostics"]
    assert sum(map(len, notes)) <= 20000
    assert "more diagnostics were left out" in notes[-1]


@pytest.mark.parametrize(
    ("workflows", "complaint"),
    [
        ({"w": stages(*[["ada"]] * 21)}, '"stages" has 21 entries, and the limit is 20'),
        ({"w": stages(["ada"] * 21)}, '"consultants" has 21 entries, and the limit is 20'),
        ({f"w{n}": stages(["ada"]) for n in range(101)}, "has 101 entries, and the limit is 100"),
        ({"w": stages(["ada"]) | {"description": "x" * 512 * 1024}}, "512"),
        ({"two words": stages(["ada"])}, "needs another name"),
        ({"w": stages(["ada"]) | {"context": "yes"}}, '"context" must be true or false'),
    ],
    ids=["stages", "consultants", "workflows", "file", "name", "context"],
)
def test_settings_past_a_limit_are_refused(
    sandbox: Sandbox, workflows: Json, complaint: str
) -> None:
    sandbox.configure(workflows=workflows)
    assert complaint in sandbox.call_error("list_workflows")["message"]
