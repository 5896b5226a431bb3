"""Delphi's presets, experts, grounding, fact checks, formats and commands."""

import json
import re

import pytest

from support import ROOT, MockProvider, Reply, Sandbox
from support.delphi import DISSENT, NAMES, QUESTION, Panel, stances
from support.exchange import Json
from support.ollama import LocalModel
from support.stand_in import StandIn

AIMS = {"quick": 0.04, "balanced": 0.20, "research": 0.50, "factcheck": 0.25}


@pytest.fixture
def panel(sandbox: Sandbox) -> Panel:
    return Panel(sandbox)


def presets(sandbox: Sandbox) -> dict[str, Json]:
    return {each["preset"]: each for each in sandbox.call("delphi_list_models")["presets"]}


def test_presets_meet_their_aims_with_an_openrouter_key(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("openrouter")
    catalogue = json.loads((ROOT / "data/catalog.json").read_text())["models"]

    for name, listed in presets(sandbox).items():
        estimate = sandbox.call("delphi_estimate_cost", {"question": QUESTION, "preset": name})
        dry = sandbox.call("delphi_query", {"question": QUESTION, "preset": name, "dry_run": True})

        assert dry["estimated_usd"] == estimate["estimated_usd"] <= estimate["all_rounds_usd"]
        assert estimate["estimated_usd"] == pytest.approx(AIMS[name], rel=0.2)
        assert estimate["models"] == listed["models"]
        families = {catalogue[model]["family"] for model in listed["models"]}
        assert 3 <= len(families) == len(listed["models"]) <= 5
    assert not mock.requests


@pytest.mark.parametrize("vendor", ["anthropic", "openai", "gemini", "deepseek"])
def test_one_key_seats_different_models_of_its_vendor(sandbox: Sandbox, vendor: str) -> None:
    sandbox.use(vendor)

    listed = presets(sandbox)

    assert all(2 <= len(set(each["models"])) == len(each["models"]) for each in listed.values())
    assert listed["quick"]["estimated_usd"] < listed["research"]["estimated_usd"]


@pytest.mark.parametrize("name", ["cli/codex", "ollama/tiny"])
def test_a_lone_cli_or_local_model_is_asked_three_times(
    sandbox: Sandbox, mock: MockProvider, name: str
) -> None:
    if name == "cli/codex":
        StandIn(sandbox, "codex")
    else:
        sandbox.use("ollama")
        mock.ollama.add("tiny:latest", LocalModel())

    for listed in presets(sandbox).values():
        assert (listed["models"], listed["estimated_usd"]) == ([name] * 3, 0)
    assert "This is one model" in sandbox.call("delphi_query", {"question": QUESTION})["synthesis"]


def test_with_no_panellist_the_remedy_is_given(sandbox: Sandbox) -> None:
    assert "OPENROUTER_API_KEY" in sandbox.call("delphi_list_models")["notice"]
    assert "API key" in sandbox.call_error("delphi_query", {"question": QUESTION})["message"]


def test_every_field_has_six_different_roles(panel: Panel, sandbox: Sandbox) -> None:
    fields = sandbox.call("delphi_list_models")["expertise"]
    assert len(fields) == 10

    for field in fields:
        panel.query(models=["ada:6"], expertise=field, diversePersonas=True, max_rounds=1)

        assert len({request.prompt for request in panel.asked("blind")[-6:]}) == 6


def test_the_administrator_designs_the_experts(panel: Panel) -> None:
    experts = [{"focus": f"Field {n}", "perspective": f"Angle {n}", "reason": "Why."} for n in "12"]
    panel.script("ada", "experts", Reply(json.dumps({"experts": experts})))

    result = panel.query(autoExpertise=True)

    assert result["experts"] == [{"member": n} | e for n, e in zip(NAMES, experts, strict=False)]
    assert "Angle 2" in panel.asked("blind", "bob")[0].prompt
    assert "Your role on this panel" in panel.asked("blind", "cyd")[0].prompt
    assert result["converged"]


def test_an_unreadable_design_falls_back_on_stock_roles(panel: Panel) -> None:
    panel.script("ada", "experts", Reply("A few clever people."))

    result = panel.query(autoExpertise=True, expertise="legal")

    assert result["synthesis"].startswith("No experts were designed")
    assert "litigator" in panel.asked("blind", "ada")[0].prompt


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("agree agree agree", "supported"),
        ("disagree disagree unsure", "refuted"),
        ("agree agree disagree", "mixed"),
        ("partly partly partly", "mixed"),
        ("agree unsure unsure", "unverifiable"),
    ],
)
def test_a_verdict_is_counted_on_the_claim_as_given(panel: Panel, words: str, verdict: str) -> None:
    for name, word in zip(NAMES, words.split(), strict=True):
        panel.script(name, "stance", stances(word, "agree", "agree"))

    result = panel.check()

    assert (result["verdict"], result["claims"][0]["text"]) == (verdict, "The moon has rivers.")
    assert result["synthesis"].startswith(f"**Verdict: {verdict}.")
    assert (result["grounded"], result["cannot_search"]) == (False, list(NAMES))
    assert "This is not grounded" in result["synthesis"]


@pytest.mark.parametrize("cites", [True, False])
def test_only_a_source_makes_a_run_grounded(panel: Panel, sandbox: Sandbox, cites: bool) -> None:
    sandbox.use("anthropic")
    sandbox.add_models("bob", provider="anthropic")
    url = "https://example.test/moon"
    panel.script("bob", "blind", Reply("It is dry.", sources=[(url, "The moon")] if cites else []))

    result = panel.query(grounding=True)

    assert "web_search" in json.dumps(panel.asked("blind", "bob")[0].body["tools"])
    assert "tools" not in panel.asked("stance", "bob")[0].body
    assert result["sources"] == [{"url": url, "title": "The moon", "cited_by": ["bob"]}] * cites
    assert (result["grounded"], result["cannot_search"]) == (cites, ["ada", "cyd"])
    assert (url in result["synthesis"]) == cites


def test_model_text_stays_text_in_html(panel: Panel) -> None:
    tricks = "<script>alert(1)</script> [go](javascript:alert(1)) ![x](https://example.test/x.png)"
    panel.script("ada", "conclusion", Reply(f"## Conclusion\n\n{tricks}\n\n```\n</pre><b>"))
    panel.script("cyd", "stance", stances("disagree", "agree", reason=tricks))

    html = panel.query(format="html")["synthesis"]

    assert set(re.findall(r"</?(\w+)", html)) == {"p", "strong", "h2", "pre", "ol", "ul", "li", "a"}
    assert re.findall(r"<a [^>]*>(\S+)", html) == ["[image]"]
    assert html.count("&lt;script&gt;") == 2
    assert "<h2>Claims</h2>" in html


def test_the_commands_print_each_format(panel: Panel, sandbox: Sandbox) -> None:
    panel.script("cyd", "stance", DISSENT)
    models = ("--models", ",".join(NAMES))

    markdown = sandbox.run("delphi", QUESTION, *models)
    text = sandbox.run("delphi", "-", *models, "--format", "text", stdin=QUESTION).stdout
    checked = sandbox.run("factcheck", "The moon has rivers.", *models, "--format", "json").stdout

    assert (markdown.returncode, "## Claims" in markdown.stdout) == (0, True)
    assert "1. disputed, 2 of 3: DuckDB is the better choice.\n   - cyd disagrees" in text
    assert not re.search(r"[*#]", text)
    assert json.loads(checked)["verdict"] == "mixed"


def test_a_wordy_contested_run_fits_an_agents_limit(panel: Panel) -> None:
    sentence = (
        "This is a sentence of the length that models write when they are asked for one. " * 2
    )
    panel.script(
        "ada", "claims", Reply(json.dumps({"claims": [f"{n} {sentence}" for n in range(8)]}))
    )
    panel.script("ada", "conclusion", Reply(sentence * 14))
    panel.script_all("stance", stances(*["agree"] * 8, reason=sentence))
    panel.script("cyd", "stance", stances(*["disagree", "agree"] * 4, reason=sentence))

    result = panel.query()

    assert next(iter(result)) == "synthesis"
    assert len(json.dumps(result, separators=(",", ":"))) < 12_000


def test_a_fact_check_on_which_nobody_took_a_stance_has_no_verdict(sandbox: Sandbox) -> None:
    models = sandbox.add_models("ada", "bo")
    result = sandbox.call("delphi_factcheck", {"claim": "The sky is green.", "models": models})
    assert (result["verdict"], result["partial"]) == (None, True)
    assert "Verdict: " not in result["synthesis"]
