"""What a run is said to cost is what the provider billed."""

import json

import pytest

from support import WIRES, Failure, MockProvider, Reply, Sandbox, Usage, answer
from support.runs import about, dollars, entry, every_wire, question

PRICES = {"input_usd_per_mtok": 3, "cached_input_usd_per_mtok": 0.5, "output_usd_per_mtok": 20}


@every_wire
def test_cached_fresh_and_reasoning_tokens_are_priced_apart(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    sandbox.add_models("ada", wire=wire, pricing=PRICES)
    mock.script("ada", answer(usage=Usage(fresh=1000, cached=8000, text=300, reasoning=700)))

    result = sandbox.call("panel", question("ada"))

    assert result["cost_usd"] == about(0.003 + 0.004 + 0.006 + 0.014)
    assert entry(result, "ada")["cost_usd"] == result["cost_usd"]
    assert result["cost_known"]


def test_deepseeks_own_field_for_cached_tokens_is_read(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("deepseek")
    sandbox.add_models("ada", provider="deepseek", pricing=PRICES)
    mock.script("ada", answer(usage=Usage(fresh=1000, cached=8000, text=100)))

    assert sandbox.call("panel", question("ada"))["cost_usd"] == about(0.003 + 0.004 + 0.002)


def test_writing_to_anthropics_cache_costs_a_quarter_more(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("anthropic")
    costs = []
    for usage in (Usage(fresh=100_000, text=1), Usage(cache_writes=100_000, text=1)):
        mock.default = answer(usage=usage)
        costs.append(sandbox.call("panel", question("claude-opus"))["cost_usd"])

    assert costs[0] > 0
    assert costs[1] == about(costs[0] * 1.25)


@pytest.mark.parametrize(
    ("provider", "charge"),
    [
        ("openrouter", {"cost": 0.0125}),
        (
            "openrouter",
            {"cost": 0.0025, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.01}},
        ),
        ("xai", {"cost_in_usd_ticks": 125_000_000}),
    ],
)
def test_a_charge_that_the_provider_states_is_believed(
    sandbox: Sandbox, mock: MockProvider, provider: str, charge: dict[str, object]
) -> None:
    sandbox.use(provider)
    sandbox.add_models("ada", provider=provider)
    mock.script("ada", answer(usage_extra=charge))

    assert sandbox.call("panel", question("ada"))["cost_usd"] == about(0.0125)


def test_helper_calls_are_in_the_total_and_the_ledger(sandbox: Sandbox, mock: MockProvider) -> None:
    models = [sandbox.add_models(f"on-{wire}", wire=wire)[0] for wire in WIRES]
    sandbox.add_models("judge", "extractor")
    sandbox.configure(defaults={"synthesiser": "judge", "capsule_extractor": "extractor"})
    mock.script("on-chat", Reply("DuckDB, and I shall give no capsule."))
    mock.script("extractor", answer())

    result = sandbox.call("consult", question(*models, extract_capsules=True))

    assert (len(mock.calls("extractor")), len(mock.calls("judge"))) == (1, 1)
    assert result["cost_usd"] == about(dollars(mock.bill()))
    ledger = json.loads(sandbox.run("ledger", "--json").stdout)
    assert (ledger["total_usd"], ledger["total_known"]) == (about(dollars(mock.bill())), True)


def test_a_request_that_was_turned_away_costs_nothing(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    mock.script("ada", Failure("rate_limit", retry_after=0), answer())

    result = sandbox.call("panel", question("ada"))

    assert (result["cost_usd"], result["cost_known"]) == (about(dollars(mock.bill())), True)


def test_failed_attempts_that_were_billed_are_counted(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("thinker", "refuser", reasoning=True, max_output_tokens=128_000)
    mock.script("thinker", Reply(thinking="Well...", stop="length", use_all=True), answer())
    mock.script("refuser", Reply("No.", stop="refusal", usage=Usage(fresh=500, text=900)))

    result = sandbox.call("panel", question("thinker", "refuser"))

    assert len(mock.calls("thinker")) == 2
    for name in ("thinker", "refuser"):
        assert entry(result, name)["cost_usd"] == about(dollars(mock.bill(name)))
    assert (result["cost_usd"], result["cost_known"]) == (about(dollars(mock.bill())), True)


@every_wire
def test_a_cut_stream_stays_charged_at_its_worst_case(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    sandbox.add_models("ada", wire=wire)
    mock.script("ada", answer(cut="socket", use_all=True), answer())

    result = sandbox.call("panel", question("ada"))

    assert result["cost_usd"] >= dollars(mock.bill()) > 0.032
    assert not result["cost_known"]


def test_an_answer_with_no_usage_report_has_an_unknown_cost(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada")
    mock.script("ada", answer(report_usage=False))

    result = sandbox.call("panel", question("ada"))

    assert entry(result, "ada")["status"] == "OK"
    assert result["cost_usd"] >= dollars(mock.bill())
    assert not result["cost_known"]


def test_an_unpriced_remote_model_is_not_taken_to_be_free(sandbox: Sandbox) -> None:
    sandbox.add_models("ada", pricing=None)

    result = sandbox.call("panel", question("ada"))

    assert result["cost_usd"] > 0
    assert not result["cost_known"]


def test_an_unpriced_local_model_is_free_under_any_cap(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_provider("desk", privacy_tier="local")
    sandbox.add_models("ada", provider="desk", pricing=None)

    result = sandbox.call("panel", question("ada", max_run_usd=0.0001))

    assert (result["cost_usd"], result["cost_known"], result["partial"]) == (0, True, False)
    assert mock.requests[0].limit == 16_000


@pytest.mark.parametrize("tool", ["panel", "consult"])
def test_a_dry_run_calls_nobody(sandbox: Sandbox, mock: MockProvider, tool: str) -> None:
    models = sandbox.add_models("ada", "bob")

    result = sandbox.call(tool, question(*models, dry_run=True))

    assert not mock.requests
    assert (result["partial"], result["cost_usd"]) == (True, 0)
    assert result["partial_reason"].startswith("dry_run:")
    assert 0 < result["estimated_usd"] < dollars(Usage(text=2 * 16_000))


def test_the_estimate_counts_reasoning_and_the_synthesis(sandbox: Sandbox) -> None:
    sandbox.add_models("plain", reasoning=False)
    sandbox.add_models("thinker", reasoning=True)

    def estimate(tool: str, model: str) -> float:
        return sandbox.call(tool, question(f"{model}:2", dry_run=True))["estimated_usd"]

    assert estimate("panel", "thinker") > estimate("panel", "plain")
    assert estimate("consult", "plain") > estimate("panel", "plain")
