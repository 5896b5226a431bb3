"""The caps hold against greedy models, going by the provider's bill and not by consult's."""

import threading

import pytest

from support import WIRES, MockProvider, Reply, Request, Sandbox, Usage, answer, wait_until
from support.runs import about, dollars, only_run, question, statuses

# At the sandbox's prices, one answer that fills the default limit of 16,000 tokens.
FULL_ANSWER_USD = 0.032


def greedy(request: Request, text: str | None = None, **reply: object) -> Reply:
    """The dearest reply: a token for every byte read, and every output token granted."""
    usage = Usage(fresh=len(request.text.encode()), text=1)
    return Reply(answer().text if text is None else text, usage=usage, use_all=True, **reply)


def assert_within(cap: float, mock: MockProvider) -> None:
    assert mock.requests
    assert all(request.limit for request in mock.requests)
    assert dollars(mock.bill()) <= cap


@pytest.mark.parametrize("cap", [0.04, 0.07, 0.15])
def test_limits_are_lowered_evenly_and_the_synthesis_keeps_its_share(
    sandbox: Sandbox, mock: MockProvider, cap: float
) -> None:
    models = [sandbox.add_models(f"on-{wire}", wire=wire)[0] for wire in WIRES]
    sandbox.add_models("judge")
    mock.default = greedy

    result = sandbox.call("consult", question(*models, synthesiser="judge", max_run_usd=cap))

    assert_within(cap, mock)
    assert result["cost_usd"] == about(dollars(mock.bill()))
    assert list(statuses(result).values()) == ["OK"] * 4
    assert len({mock.calls(model)[0].limit for model in models}) == 1
    assert len(mock.calls("judge")) == 1
    assert result["synthesis"]


def test_the_share_held_back_allows_for_reading_long_answers(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    def long_winded(request: Request) -> Reply:
        return Reply(("word" * 20 + "\n") * (request.limit // 21), use_all=True)

    models = sandbox.add_models("ada", "bob", "cyd")
    sandbox.add_models("judge")
    mock.default = long_winded

    result = sandbox.call("consult", question(*models, synthesiser="judge", max_run_usd=0.1))

    assert_within(0.1, mock)
    assert len(mock.calls("judge")) == 1, result["partial_reason"]


@pytest.mark.parametrize(
    "waste",
    [
        pytest.param({"cut": "socket"}, id="cut streams"),
        pytest.param({"text": "", "stop": "length"}, id="thought alone"),
        pytest.param({"text": "More", "stop": "continuation"}, id="endless continuations"),
        pytest.param({"text": "No capsule here."}, id="capsule extraction"),
        pytest.param({"report_usage": False}, id="no usage report"),
    ],
)
def test_the_cap_covers_retries_and_helper_calls(
    sandbox: Sandbox, mock: MockProvider, waste: dict[str, object]
) -> None:
    models = sandbox.add_models("ada", "bob", wire="gemini", reasoning=True)
    mock.default = lambda request: greedy(request, **waste)

    sandbox.start("consult", question(*models, extract_capsules=True, max_run_usd=0.11)).result()

    assert_within(0.11, mock)
    assert only_run(sandbox)["cost_usd"] >= dollars(mock.bill()) - 1e-5


def test_a_run_whose_estimate_passes_the_cap_calls_nobody_until_it_is_raised(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    models = sandbox.add_models("ada", "bob")

    stopped = sandbox.start("consult", question(*models, max_run_usd=0.0001)).result()

    assert not mock.requests
    assert (stopped["partial"], stopped["cost_usd"]) == (True, 0)
    assert stopped["estimated_usd"] > 0.0001
    assert "max_run_usd" in stopped["partial_reason"]

    resumed = sandbox.call("resume_run", {"run_id": stopped["run_id"], "max_run_usd": 1})

    assert (resumed["state"], resumed["partial"]) == ("done", False)
    assert len(mock.requests) == 3


@pytest.mark.parametrize("set_in", ["config", "environment"])
def test_an_argument_cannot_raise_a_cap_that_the_user_set(
    sandbox: Sandbox, mock: MockProvider, set_in: str
) -> None:
    models = sandbox.add_models("ada", "bob")
    if set_in == "config":
        sandbox.configure(defaults={"max_run_usd": 0.03})
    else:
        sandbox.env["CONSULT_MAX_RUN_USD"] = "0.03"
    mock.default = greedy

    sandbox.call("panel", question(*models, max_run_usd=10))

    assert_within(0.03, mock)


def test_with_no_cap_set_an_argument_may_pass_the_default_of_five_dollars(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("dear", pricing={"input_usd_per_mtok": 0, "output_usd_per_mtok": 500})

    sandbox.call("panel", question("dear"))
    sandbox.call("panel", question("dear", max_run_usd=20))

    by_default, raised = mock.requests
    assert by_default.limit <= 10_000
    assert raised.limit == 16_000


def test_an_unpriced_model_is_reserved_at_a_high_price(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", pricing=None)

    sandbox.call("panel", question("ada", max_run_usd=0.4))

    # The catalogue has models at $40 for a million tokens of output.
    assert mock.requests[0].limit <= 10_000


def test_the_days_cap_counts_what_earlier_runs_spent(sandbox: Sandbox, mock: MockProvider) -> None:
    cap = 2.5 * FULL_ANSWER_USD
    sandbox.add_models("ada")
    sandbox.configure(defaults={"max_day_usd": cap})
    mock.default = greedy

    outputs = [sandbox.start("panel", question("ada")).finish().stdout for _ in range(5)]

    assert_within(cap, mock)
    assert [request.limit for request in mock.requests[:2]] == [16_000, 16_000]
    assert "max_day_usd" in outputs[-1]


def test_the_days_cap_holds_across_processes_that_run_at_once(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    cap = 2.5 * FULL_ANSWER_USD
    sandbox.add_models("ada")
    sandbox.configure(defaults={"max_day_usd": cap})
    gate = threading.Event()
    mock.default = lambda request: greedy(request, wait=gate)

    # Nothing is settled until every process has asked or given up, so only reservations can help.
    panels = [sandbox.start("panel", question("ada")) for _ in range(8)]
    wait_until(lambda: len(mock.requests) + sum(p.poll() is not None for p in panels) == 8)
    gate.set()
    for panel in panels:
        panel.result()

    assert_within(cap, mock)
    assert len(mock.requests) >= 2


def test_a_reservation_is_released_when_the_call_costs_less(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada")
    sandbox.configure(defaults={"max_day_usd": 2 * FULL_ANSWER_USD})

    for _ in range(4):
        sandbox.call("panel", question("ada"))

    assert [request.limit for request in mock.requests] == [16_000] * 4
