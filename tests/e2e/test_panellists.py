"""Who is seated: aliases, routes, tiers, auto, copies, stances, keys and privacy."""

import json

import pytest

from support import ROOT, Failure, MockProvider, Sandbox, made_up_key, provider_urls
from support.exchange import Json
from support.ollama import LocalModel

CATALOG = json.loads((ROOT / "data/catalog.json").read_text())


def seated(sandbox: Sandbox, **args: object) -> list[str]:
    plan = sandbox.call("panel", {"prompt": "Which?", "dry_run": True, **args})["plan"]
    return [line["model_id"] for line in plan]


def panel(sandbox: Sandbox, **args: object) -> list[Json]:
    return list(sandbox.call("panel", {"prompt": "Which?", **args})["manifest"])


def refusal(sandbox: Sandbox, **args: object) -> Json:
    error = sandbox.call_error("consult", {"prompt": "Which?", **args})
    assert not sandbox.mock.requests
    return error


def test_every_alias_answers_at_its_own_vendor(sandbox: Sandbox) -> None:
    sandbox.use(*CATALOG["providers"])
    manifest = panel(sandbox, models=list(CATALOG["models"]), max_run_usd=50)
    assert {entry["slug"]: (entry["model_id"], entry["status"]) for entry in manifest} == {
        alias: (row["model"], "OK") for alias, row in CATALOG["models"].items()
    }


def test_an_alias_falls_back_to_openrouter_and_says_so(sandbox: Sandbox) -> None:
    sandbox.use("openrouter", "anthropic")
    manifest = panel(sandbox, models=["claude-opus", "grok"])
    assert [(entry["model_id"], entry["privacy_tier"]) for entry in manifest] == [
        ("anthropic/claude-opus-5-6", "first_party"),
        ("openrouter/x-ai/grok-4.7", "aggregator"),
    ]
    assert all(name.startswith("openrouter/") for name in seated(sandbox, tier="wide"))


def test_a_vendors_bare_id_is_accepted(sandbox: Sandbox) -> None:
    sandbox.use("openai", "deepseek")
    assert seated(sandbox, models=["gpt-5.2", "deepseek-reasoner"]) == [
        "openai/gpt-5.2",
        "deepseek/deepseek-reasoner",
    ]


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("claude-opsu", "claude-opus"),
        ("gemni-pro", "gemini-pro"),
        ("opnai/gpt-6", "openai"),
        ("x-ai/grok-4.7", "openrouter/x-ai/grok-4.7"),
        ("gpt-5-mini", "Its successor is gpt-mini"),
    ],
)
def test_an_unknown_or_retired_model_is_refused(sandbox: Sandbox, name: str, hint: str) -> None:
    sandbox.use("anthropic", "openai", "gemini")
    error = refusal(sandbox, models=["gpt", name])
    assert error["code"] == "unknown_model"
    assert hint in error["message"]


def test_an_id_that_the_vendor_has_dropped_suggests_the_next_of_its_line(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("anthropic")
    mock.script("claude-opus-4-1", Failure("not_found", "model: claude-opus-4-1"))
    error = sandbox.call_error("panel", {"prompt": "Which?", "models": ["claude-opus-4-1"]})
    assert "Its successor is claude-opus (anthropic/claude-opus-5-6)" in error["message"]


def test_a_named_model_with_no_key_fails_the_call(sandbox: Sandbox) -> None:
    sandbox.use("openai")
    assert "Set XAI_API_KEY" in refusal(sandbox, models=["gpt", "grok"])["message"]


def test_a_tier_leaves_out_and_names_those_with_no_route(sandbox: Sandbox) -> None:
    sandbox.use("anthropic", "openai")
    result = sandbox.call("consult", {"prompt": "Which?", "tier": "nano"})
    assert [entry["slug"] for entry in result["manifest"]] == ["claude-haiku", "gpt-nano"]
    assert [note["name"] for note in result["left_out"]] == ["gemini-flash"]
    assert "GOOGLE_API_KEY" in result["left_out"][0]["reason"]
    assert result["synthesis"].startswith("Left out of the tier: gemini-flash.")


@pytest.mark.parametrize(
    ("providers", "expected"),
    [
        (["anthropic", "openai", "gemini", "xai"], ["claude-opus", "gpt-pro", "gemini-pro"]),
        (["openrouter"], ["claude-opus", "gpt-pro", "gemini-pro"]),
        (["anthropic", "deepseek"], ["claude-opus", "deepseek", "claude-sonnet"]),
        (["anthropic"], ["claude-opus", "claude-sonnet", "claude-haiku"]),
        (["xai"], ["grok", "grok", "grok"]),
    ],
)
def test_auto_seats_the_strongest_of_different_families(
    sandbox: Sandbox, providers: list[str], expected: list[str]
) -> None:
    sandbox.use(*providers)
    assert sandbox.call("list_models")["auto"] == expected


def test_a_lone_model_sits_three_times_and_the_verdict_says_so(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("ollama")
    mock.ollama.add("qwen3:4b")
    mock.ollama.add("nomic-embed-text:latest", LocalModel(family="nomic-bert"))
    result = sandbox.call("consult", {"prompt": "Which?"})

    assert [entry["slug"] for entry in result["manifest"]] == [f"qwen3:4b-{n}" for n in (1, 2, 3)]
    assert len({request.prompt for request in mock.requests if not request.is_synthesis}) == 3
    assert result["synthesis"].startswith("This is one model, not three")
    assert "One model wrote them all" in mock.requests[-1].prompt
    assert (result["cost_usd"], result["cost_known"], mock.peak_concurrency) == (0, True, 1)


def test_ollamas_models_are_found_and_a_missing_one_is_refused(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("ollama")
    mock.ollama.add("llama3:latest", LocalModel(parameter_size="8B"))
    mock.ollama.add("llama3:70", LocalModel(parameter_size="70B"))
    mock.ollama.add("gemma:2b", LocalModel(parameter_size="2B"))
    assert seated(sandbox) == ["ollama/llama3:70", "ollama/gemma:2b", "ollama/llama3"]
    assert seated(sandbox, models=["ollama/llama3:70", "ollama/llama3:2", "gemma:2b"]) == [
        "ollama/llama3:70",
        "ollama/llama3",
        "ollama/llama3",
        "ollama/gemma:2b",
    ]
    assert "ollama pull gemma:3b" in refusal(sandbox, models=["ollama/gemma:3b"])["message"]


def test_another_local_server_is_found_by_its_variable(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    mock.ollama.add("served-model")
    sandbox.env["VLLM_BASE_URL"] = f"{mock.url}/v1"
    assert seated(sandbox) == ["vllm/served-model"] * 3


def test_with_nobody_to_ask_the_error_lists_the_ways(sandbox: Sandbox) -> None:
    message = refusal(sandbox)["message"]
    for way in ("OPENROUTER_API_KEY", "Ollama", "config.json", "scripts/try"):
        assert way in message


def test_copies_slugs_and_stances(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", "bo", "cy")
    models = [
        "ada:2",
        {"model": "bo", "slug": "ada-1", "stance": "security"},
        {"model": "cy", "stance": "Think like an auditor."},
    ]
    manifest = panel(sandbox, models=models, stance="cost")
    assert [(entry["slug"], entry["stance"]) for entry in manifest] == [
        ("ada-2", "cost"),
        ("ada-3", "cost"),
        ("ada-1", "security"),
        ("cy", "Think like an auditor."),
    ]
    assert "security engineer" in mock.calls("bo")[0].prompt
    assert "Think like an auditor." in mock.calls("cy")[0].prompt


@pytest.mark.parametrize(
    ("args", "hint"),
    [
        ({"models": ["ada:65"]}, "1 to 64"),
        ({"models": ["ada:0"]}, "1 to 64"),
        ({"tier": "standrad"}, "Did you mean standard?"),
        ({"tier": "nano"}, "No member of the tier nano can be asked"),
        ({"models": ["ada:99999999999999999999"]}, "1 to 64"),
        ({"models": [{"model": "ada", "slug": "../up"}]}, "cannot be a slug"),
        ({"models": ["ada"], "stance": "securty"}, "Did you mean security?"),
        ({"models": ["ada"], "rubric": "../../etc/passwd"}, "no rubric"),
        ({"models": ["ada"], "roles": {"bo": "sre"}}, "not on this panel"),
        ({"models": ["ada"], "synthesiser": "nobody"}, "The synthesiser cannot be used"),
    ],
)
def test_a_bad_panel_is_refused_before_any_spending(
    sandbox: Sandbox, args: Json, hint: str
) -> None:
    sandbox.add_models("ada")
    assert hint in refusal(sandbox, **args)["message"]


def test_blinded_hides_names_in_slugs_and_the_verdict(sandbox: Sandbox) -> None:
    models = sandbox.add_models("ada", "bo")
    result = sandbox.call("consult", {"prompt": "Which?", "models": models, "blinded": True})
    assert sorted(entry["slug"] for entry in result["manifest"]) == ["panellist-1", "panellist-2"]
    assert "panellist-" in result["synthesis"]


def test_the_privacy_setting_is_a_ceiling_in_every_role(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("ollama", "anthropic", "openrouter")
    mock.ollama.add("qwen3:4b")
    mock.ollama.add("big:120b", LocalModel(remote_host="https://ollama.com:443"))
    assert set(seated(sandbox, max_privacy_tier="local")) == {"ollama/qwen3:4b"}
    for barred in ({"models": ["ollama/big:120b"]}, {"synthesiser": "claude-opus"}):
        assert "max_privacy_tier" in refusal(sandbox, max_privacy_tier="local", **barred)["message"]

    sandbox.configure(defaults={"max_privacy_tier": "first_party"})
    error = refusal(sandbox, models=["grok"], max_privacy_tier="aggregator")
    assert "beyond max_privacy_tier (first_party)" in error["message"]
    assert seated(sandbox, tier="wide") == [
        "anthropic/claude-opus-5-6",
        "anthropic/claude-sonnet-5-6",
    ]


def test_keys_come_from_the_environment_then_each_env_file(sandbox: Sandbox) -> None:
    sandbox.env |= provider_urls(sandbox.mock.url, ["openai", "xai", "deepseek"])
    sandbox.env["OPENAI_API_KEY"] = made_up_key("openai")
    sandbox.state.mkdir()
    home_env = (
        f"# keys\r\nOPENAI_API_KEY=wrong-key\r\nexport XAI_API_KEY='{made_up_key('xai')}'\r\n"
    )
    (sandbox.state / ".env").write_bytes(home_env.encode("utf-16"))
    (sandbox.cwd / ".env").write_text(
        f"XAI_API_KEY=wrong-key\nDEEPSEEK_API_KEY = {made_up_key('deepseek')} # mine\n"
    )

    assert [e["status"] for e in panel(sandbox, models=["gpt", "grok", "deepseek"])] == ["OK"] * 3
    sources = {row["name"]: row["key_source"] for row in sandbox.call("list_models")["providers"]}
    assert (sources["openai"], sources["xai"], sources["deepseek"], sources["zai"]) == (
        "environment",
        "~/.consult/.env",
        "./.env",
        None,
    )


def test_a_projects_env_file_can_set_only_keys(sandbox: Sandbox) -> None:
    del sandbox.env["OPENAI_BASE_URL"]
    (sandbox.cwd / ".env").write_text(
        f"OPENAI_API_KEY=made-up-key\nOPENAI_BASE_URL={sandbox.mock.url}\nCONSULT_MAX_RUN_USD=40\n"
    )
    rows = {row["name"]: row for row in sandbox.call("list_models")["providers"]}
    assert rows["openai"]["base_url"] == CATALOG["providers"]["openai"]["base_url"]
    assert sandbox.call("panel", {"prompt": "Which?", "dry_run": True})["max_run_usd"] == 5


def test_shared_text_comes_first_in_every_role(sandbox: Sandbox, mock: MockProvider) -> None:
    (sandbox.cwd / "plan.md").write_text("The plan.\n" * 50)
    models = sandbox.add_models("ada", "bo")
    args = {"models": models, "attachments": ["plan.md"], "roles": {"ada": "for", "bo": "against"}}
    sandbox.call("consult", {"prompt": "Ship it?", **args})
    assert len({request.text for request in mock.requests}) == 3
    assert len({request.text.split("Ship it?")[0] for request in mock.requests}) == 1
    assert "The plan." in mock.requests[0].text.split("Ship it?")[0]


def test_a_slip_in_a_tier_is_refused(sandbox: Sandbox) -> None:
    sandbox.use("anthropic")
    sandbox.configure(tiers={"mine": ["claude-haiku", "claude-opsu"]})
    assert "Did you mean claude-opus?" in refusal(sandbox, tier="mine")["message"]
    assert "no tier" in refusal(sandbox, tier="nonsense", models=["claude-haiku"])["message"]


def test_a_stand_in_key_is_a_word_and_a_real_one_is_never_echoed(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("openai")
    sandbox.env["VLLM_API_KEY"] = "anything"
    assert made_up_key("openai") not in refusal(sandbox, stance=made_up_key("openai"))["message"]
    sandbox.call("panel", {"prompt": "Is anything wrong?", "models": ["gpt"]})
    assert "Is anything wrong?" in mock.requests[0].prompt
