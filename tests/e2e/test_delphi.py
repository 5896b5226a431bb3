"""Delphi's rounds: what is counted, why it stops, and what the members are shown."""

import json
import re
import threading
from dataclasses import replace

import pytest

from support import Failure, MockProvider, Reply, Sandbox, wait_until
from support.delphi import AGREE, ANSWERS, CLAIMS, DISSENT, QUESTION, Panel, stances
from support.real_model import real_model, real_ollama
from support.runs import answer_text, dollars, only_run


@pytest.fixture
def panel(sandbox: Sandbox) -> Panel:
    return Panel(sandbox)


def test_a_reasoned_change_of_mind_brings_convergence(panel: Panel, sandbox: Sandbox) -> None:
    panel.script("cyd", "stance", DISSENT, stances("agree", "agree", reason="It will not fit."))

    result = panel.query()

    assert (result["converged"], result["stop_reason"]) == (True, "threshold")
    assert not result["partial"]
    assert [each["agreement"] for each in result["rounds"]] == [None, 0.66, 1]
    change = {"member": "cyd", "reason": "It will not fit.", "claim": 1, "counted": True}
    assert result["rounds"][2]["changes"] == [change | {"from": "disagree", "to": "agree"}]
    assert [(c["text"], c["strength"]) for c in result["claims"]] == [
        (text, "unanimous") for text in CLAIMS
    ]
    assert result["synthesis"].startswith("**The panel converged. Agreement is 100% after 3")
    assert re.search(r"Ask (ada|bob|cyd)\.", result["synthesis"])
    assert answer_text(sandbox, result, "cyd") == ANSWERS["cyd"]
    assert sandbox.call("synthesise", {"run_id": result["run_id"]})["synthesis"]


def test_lasting_dissent_stops_the_run_and_is_kept(panel: Panel) -> None:
    panel.script("cyd", "stance", DISSENT)

    result = panel.query(max_rounds=6)

    assert (result["converged"], result["stop_reason"]) == (False, "no_change")
    assert len(result["rounds"]) == 3
    claim = result["claims"][0]
    assert (claim["strength"], claim["support"], claim["of"]) == ("disputed", 2, 3)
    assert claim["dissent"] == [{"member": "cyd", "stance": "disagree", "reason": "It is slower."}]
    assert "cyd disagrees: It is slower." in result["synthesis"]


def test_easy_claims_do_not_hide_a_split_on_the_answer(panel: Panel) -> None:
    panel.script("ada", "claims", Reply(json.dumps({"claims": [f"Fact {n}." for n in range(8)]})))
    panel.script_all("stance", stances(*["agree"] * 8))
    panel.script("cyd", "stance", stances("disagree", *["agree"] * 7))

    result = panel.query(max_rounds=2)

    assert (result["agreement"], result["stop_reason"]) == (0.66, "max_rounds")


@pytest.mark.parametrize("reason", ["...", "It is slower."])
def test_giving_in_without_a_new_reason_is_not_support(panel: Panel, reason: str) -> None:
    panel.script("cyd", "stance", DISSENT, stances("agree", "agree", reason=reason))

    result = panel.query()

    assert (result["converged"], result["claims"][0]["support"]) == (False, 2)
    assert result["claims"][0]["dissent"][0]["member"] == "cyd"
    assert result["rounds"][2]["changes"][0]["counted"] is False


def test_lone_claims_and_drift_are_counted(panel: Panel) -> None:
    panel.script("ada", "stance", stances("agree", "unsure", said=False))
    panel.script("bob", "stance", stances("agree", "unsure"))

    result = panel.query(max_rounds=2)

    assert [(c["strength"], c["flagged"]) for c in result["claims"]] == [
        ("unanimous", False),
        ("single", True),
    ]
    assert (result["control"], result["control_drift"]) == ("ada", 1)


def test_a_failed_member_counts_in_the_whole_but_not_as_support(panel: Panel) -> None:
    panel.script("ada", "blind", Failure("bad_key"))

    result = panel.query()

    assert (result["converged"], result["stop_reason"]) == (False, "missing_members")
    assert {(c["support"], c["of"], c["strength"]) for c in result["claims"]} == {(2, 3, "strong")}
    assert result["partial"]
    assert result["synthesis"].startswith("2 of 3 answered.")
    assert result["synthesiser"] == "bob"


def test_support_lapses_when_a_member_falls_silent(panel: Panel) -> None:
    panel.script("bob", "stance", AGREE, Failure("bad_key"))
    panel.script("cyd", "stance", DISSENT, AGREE)

    result = panel.query(max_rounds=3)

    assert (result["converged"], result["claims"][0]["support"]) == (False, 2)
    assert result["synthesis"].startswith("In round 3, 2 of 3 took a stance. bob:")


@pytest.mark.parametrize(
    "reply",
    [
        Reply("I agree with it all."),
        stances("...", "..."),
        stances("do not agree", "agree|disagree"),
    ],
)
def test_unreadable_stances_are_no_agreement(panel: Panel, reply: Reply) -> None:
    panel.script_all("stance", reply)

    result = panel.query()

    assert (result["converged"], result["agreement"], result["claims"]) == (False, 0, [])
    assert (result["partial"], result["stop_reason"]) == (True, "no_stances")
    assert all(text in result["synthesis"] for text in ANSWERS.values())


def test_unreadable_claims_return_the_answers(panel: Panel) -> None:
    panel.script_all("claims", Reply('{"claims": ["...", "..."]}'))

    result = panel.query()

    assert (result["partial"], result["stop_reason"]) == (True, "no_claims")
    assert all(text in result["synthesis"] for text in ANSWERS.values())
    assert not panel.asked("stance")


@pytest.mark.parametrize(("models", "stop"), [("ada:3", "one_model"), ("ada", "one_answer")])
def test_one_model_is_never_a_consensus(panel: Panel, models: str, stop: str) -> None:
    result = panel.query(models=[models])

    assert (result["converged"], result["stop_reason"]) == (False, stop)
    assert all(claim["strength"] != "unanimous" for claim in result["claims"])
    assert result["notice"].startswith("This is one")
    assert result["notice"] in result["synthesis"]


def test_the_first_round_is_blind_and_later_ones_name_nobody(
    panel: Panel, sandbox: Sandbox, mock: MockProvider
) -> None:
    (sandbox.cwd / "notes.txt").write_text("The laptop has 8 GB.")
    panel.script("cyd", "stance", stances("disagree", "agree", reason="Member-A is wrong."))

    panel.query(attachments=["notes.txt"], expertise="security", diversePersonas=True)

    for request in panel.asked("blind"):
        assert not any(text in request.text for text in ANSWERS.values())
    for request in mock.requests:
        assert QUESTION in request.prompt
        assert "The laptop has 8 GB." in request.prompt
        assert not re.search(r"\b(ada|bob|cyd)\b", request.text)
    last = panel.asked("stance", "bob")[-1].prompt
    assert all(last.count(text) == 1 for text in ANSWERS.values())
    assert "another member is wrong." in last
    assert "security architect" in last
    assert "penetration tester" not in last


def test_each_reader_gets_its_own_order(panel: Panel) -> None:
    panel.script("ada", "blind", *[Reply(f"Point {n}.") for n in range(8)])

    panel.query(models=["ada:8"])

    orders = [re.findall(r"Point (\d)\.", each.prompt)[1:] for each in panel.asked("stance")]
    pairs = {(a, b) for order in orders for i, a in enumerate(order) for b in order[i + 1 :]}
    assert any((b, a) in pairs for a, b in pairs)


def never_settle(panel: Panel) -> None:
    """cyd wavers in every round, and all use every token that they are allowed."""
    panel.script_all("stance", replace(AGREE, use_all=True))
    wavering = [stances(word, "agree", use_all=True) for word in ["disagree", "unsure"] * 5]
    panel.script("cyd", "stance", *wavering)


def test_the_cap_ends_the_rounds_and_a_resume_goes_on(
    panel: Panel, sandbox: Sandbox, mock: MockProvider
) -> None:
    never_settle(panel)

    result = panel.query(max_run_usd=0.06, max_rounds=10)

    held = len(result["rounds"])
    assert (result["partial"], result["stop_reason"]) == (True, "cost_cap")
    assert dollars(mock.bill()) <= 0.06
    assert result["synthesis"].startswith(f"Round {held + 1} was not held")
    assert "Use DuckDB." in result["synthesis"]

    panel.script_all("stance", AGREE)
    result = sandbox.call("resume_run", {"run_id": result["run_id"], "max_run_usd": 1})

    assert (result["converged"], result["partial"]) == (True, False)
    assert [len(panel.asked(at)) for at in ("blind", "claims", "stance")] == [3, 1, 3 * held]


@pytest.mark.parametrize("limit", [100, 4000, 20000, 60000])
def test_max_tokens_bounds_the_whole_run(panel: Panel, mock: MockProvider, limit: int) -> None:
    never_settle(panel)

    result = panel.query(max_tokens=limit, max_rounds=10)

    assert result.get("tokens_used", 0) == mock.bill().input + mock.bill().output <= limit
    assert (result["partial"], result["stop_reason"]) == (True, "max_tokens")
    assert bool(panel.asked("conclusion")) == (limit > 4000)


def test_a_killed_run_resumes_without_repeating_a_call(panel: Panel, sandbox: Sandbox) -> None:
    panel.script("cyd", "stance", DISSENT, Reply("Never sent.", wait=threading.Event()), AGREE)
    process = sandbox.start("delphi_query", panel.arguments())
    wait_until(lambda: len(panel.asked("stance")) == 6, "the third round")
    done = "SELECT count(*) AS n FROM calls WHERE role = 'stance' AND status = 'OK'"
    wait_until(lambda: sandbox.query(done)[0]["n"] == 5, "the others' stances to be stored")
    process.kill()
    process.wait()

    result = sandbox.call("resume_run", {"run_id": only_run(sandbox)["run_id"]})

    assert (result["converged"], len(result["rounds"])) == (True, 3)
    assert [len(panel.asked(at)) for at in ("blind", "claims", "stance")] == [3, 1, 7]


@pytest.mark.full
@pytest.mark.timeout(900)
def test_real_weights_make_no_false_agreement(sandbox: Sandbox) -> None:
    arguments = {"question": "Is a tomato a fruit?", "max_output_tokens": 64, "max_rounds": 2}
    arguments["models"] = [f"ollama/{real_model().name}:2"]
    with real_ollama() as server:
        process = sandbox.start("delphi_query", arguments, env={"OLLAMA_HOST": server.host})
        result = json.loads(process.communicate()[0])

    assert (result["state"], result["converged"]) == ("done", False)
    assert all(claim["strength"] != "unanimous" for claim in result["claims"])
    assert result["claims"] or result["partial"]
    assert "This is one model" in result["synthesis"]


def test_rejecting_one_answer_is_not_agreeing_on_another(panel: Panel) -> None:
    panel.script_all("stance", stances("disagree", "agree"))

    result = panel.query()

    assert (result["converged"], result["stop_reason"]) == (False, "rejected")
    panel.script_all("stance", stances("disagree", "agree", "agree"))
    assert panel.check()["converged"]
