"""vote: who is asked, what counts as a vote, and what the result admits."""

import threading
from typing import Any

import pytest

from support import Failure, MockProvider, Reply, Sandbox, Usage, wait_until
from support.exchange import Json
from support.runs import answer_text, only_run, statuses

QUESTION = "What is the chance of heads?"


def says(text: str, **more: Any) -> Reply:
    return Reply(f"Some working.\n\nFinal answer: {text}", **more)


def seat(sandbox: Sandbox, **replies: Reply | Failure) -> Json:
    for model, reply in replies.items():
        sandbox.mock.script(model, reply)
    return {"prompt": QUESTION, "models": sandbox.add_models(*replies)}


def asked(mock: MockProvider) -> list[str]:
    return sorted(request.model for request in mock.requests)


def test_two_who_agree_settle_it(sandbox: Sandbox, mock: MockProvider) -> None:
    result = sandbox.call("vote", seat(sandbox, ada=says("1/2"), bob=says("50%"), cy=says("1")))

    assert result["votes"] == [{"answer": "1/2", "count": 2, "members": ["ada", "bob"]}]
    assert (result["answer"], result["calls"], result["unanimous"]) == ("1/2", 2, True)
    assert not result["partial"]
    assert asked(mock) == list(statuses(result)) == ["ada", "bob"]
    assert "Some working." in answer_text(sandbox, result, "bob")


def test_a_split_asks_the_next_with_the_same_prompt(sandbox: Sandbox, mock: MockProvider) -> None:
    result = sandbox.call("vote", seat(sandbox, ada=says("1"), bob=says("0.5"), cy=says("1/2")))

    assert (result["answer"], result["calls"], result["unanimous"]) == ("0.5", 3, False)
    (prompt,) = {request.text for request in mock.requests}
    assert QUESTION in prompt
    assert not any(word in prompt for word in ("ada", "bob", "0.5", "Some working"))


def test_lasting_dissent_is_a_tie_and_says_so_first(sandbox: Sandbox) -> None:
    result = sandbox.call("vote", seat(sandbox, ada=says("1.5"), bob=says("15"), cy=says("-15")))

    assert next(iter(result.values())).startswith("The vote is tied")
    assert (result["answer"], result["tied"], result["unanimous"]) == ("1.5", True, False)


@pytest.mark.parametrize(
    "reply",
    [Failure("no_credit"), says("7", stop="length"), Reply("It depends on\nmany things.")],
    ids=["failed", "cut off", "unreadable"],
)
def test_the_next_is_asked_in_place_of_no_vote(sandbox: Sandbox, reply: Reply | Failure) -> None:
    result = sandbox.call(
        "vote", seat(sandbox, ada=reply, bob=says("7"), cy=says("7"), di=says("8"))
    )

    assert result["votes"] == [{"answer": "7", "count": 2, "members": ["bob", "cy"]}]
    assert next(iter(result)) == "partial_reason"
    assert "ada" in result["partial_reason"]


def test_one_vote_is_not_unanimous(sandbox: Sandbox) -> None:
    result = sandbox.call("vote", seat(sandbox, ada=says("I don't know"), bob=says("7")))

    assert (result["answer"], result["unanimous"], result["partial"]) == ("7", False, True)
    assert "one vote" in result["notice"]


def test_two_who_do_not_know_do_not_agree(sandbox: Sandbox) -> None:
    shrug = says("I don't know")
    result = sandbox.call("vote", seat(sandbox, ada=shrug, bob=shrug))

    assert (result["answer"], result["votes"], result["unanimous"]) == (None, [], False)
    assert result["partial_reason"].startswith("Nobody voted.")


@pytest.mark.parametrize(
    "shrug",
    [r"\boxed{\text{I don't know}}", "“I don’t know”", "`I don't know`", "<I don't know>"],
)
def test_a_shrug_is_no_vote_however_it_is_dressed(sandbox: Sandbox, shrug: str) -> None:
    result = sandbox.call("vote", seat(sandbox, ada=says(shrug), bob=says(shrug), cy=says("7")))

    assert result["votes"] == [{"answer": "7", "count": 1, "members": ["cy"]}]


@pytest.mark.parametrize(
    "form", ["[\n  1,\n  {}\n]", "\n- 1\n- {}", "\n1. 1\n2. {}", "\n\nThe value is:\n\n{}"]
)
def test_answers_that_share_only_their_first_line_differ(sandbox: Sandbox, form: str) -> None:
    two, three = (says(form.format(number) + "\n\nThat is all.") for number in (2, 3))

    result = sandbox.call("vote", seat(sandbox, ada=two, bob=three, cy=three))

    assert [vote["members"] for vote in result["votes"]] == [["bob", "cy"], ["ada"]]
    assert "3" in result["answer"]
    assert "That is all" not in result["answer"]


@pytest.mark.parametrize("models", [["ada:3"], ["bob", "ada:2"]])
def test_one_model_asked_twice_is_said_to_be_one(sandbox: Sandbox, models: list[str]) -> None:
    arguments = seat(sandbox, ada=says("7"), bob=says("8"))

    assert "one model" in sandbox.call("vote", arguments | {"models": models})["notice"]


def test_a_run_in_which_all_failed_is_resumed_whole(sandbox: Sandbox, mock: MockProvider) -> None:
    broke = Failure("no_credit")
    error = sandbox.call_error("vote", seat(sandbox, ada=broke, bob=broke, cy=broke))
    for model in ("ada", "bob"):
        mock.script(model, says("7"))

    assert sandbox.call("resume_run", {"run_id": error["run_id"]})["unanimous"]


def test_the_cap_can_stop_it_unsettled(sandbox: Sandbox, mock: MockProvider) -> None:
    dear = Usage(fresh=100, text=1100)
    arguments = seat(sandbox, ada=says("1", usage=dear), bob=says("2", usage=dear), cy=says("2"))

    result = sandbox.call("vote", arguments | {"max_run_usd": 0.006})

    assert result["partial_reason"].startswith("The vote stopped before it was settled")
    assert (result["calls"], result["tied"]) == (2, True)
    assert result["cost_usd"] <= 0.006

    result = sandbox.call("resume_run", {"run_id": result["run_id"], "max_run_usd": 1})

    assert (result["answer"], result["partial"]) == ("2", False)
    assert asked(mock) == ["ada", "bob", "cy"]


def test_a_killed_vote_repeats_no_finished_call(sandbox: Sandbox, mock: MockProvider) -> None:
    release = threading.Event()
    arguments = seat(sandbox, ada=says("1"), bob=says("2"), cy=says("2", wait=release))
    process = sandbox.start("vote", arguments)
    wait_until(lambda: mock.calls("cy"))
    process.kill()
    process.wait()
    release.set()

    result = sandbox.call("resume_run", {"run_id": only_run(sandbox)["run_id"]})

    assert (result["answer"], result["partial"]) == ("2", False)
    assert asked(mock) == ["ada", "bob", "cy", "cy"]


def test_an_unfinished_vote_waits_only_for_those_it_has_asked(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    hang = says("2", wait=threading.Event())
    sandbox.start("vote", seat(sandbox, ada=says("1"), bob=says("2"), cy=hang, di=hang, ed=hang))
    wait_until(lambda: mock.calls("cy"))

    so_far = sandbox.call("get_run", {"run_id": "last", "wait_sec": 0})

    assert so_far["pending"] == ["cy"]
    assert so_far["partial_reason"].startswith("2 of 3 answered so far.")


def test_the_command_prints_only_the_answer_on_stdout(sandbox: Sandbox) -> None:
    seat(sandbox, ada=says("1"), bob=says("Lima"), cy=says("lima"))

    done = sandbox.run("vote", QUESTION, "--models", "ada,bob,cy")

    assert (done.returncode, done.stdout) == (0, "Lima\n")
    assert "2 votes (bob, cy): Lima\n1 vote (ada): 1\n" in done.stderr
