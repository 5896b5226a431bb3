"""config.json and the files beside it, and refreshing the catalogue."""

import json

import pytest

from support import MockProvider, Sandbox
from support.exchange import Json

COMMENTED = """// Café settings
{
  /* a "cheap" tier, see https://example.test */
  "tiers": {"mine": ["gpt-nano", "gpt-mini",], "nano": null},
  "defaults": {"tier": "mine",}, // trailing commas are fine
}
"""


def write(sandbox: Sandbox, name: str, content: str | bytes) -> None:
    path = sandbox.state / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def models(sandbox: Sandbox) -> dict[str, Json]:
    return {row["name"]: row for row in sandbox.call("list_models")["models"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_config_as_people_save_it(sandbox: Sandbox, encoding: str) -> None:
    sandbox.use("openai")
    write(sandbox, "config.json", COMMENTED.replace("\n", "\r\n").encode(encoding))
    plan = sandbox.call("panel", {"prompt": "Which?", "dry_run": True})["plan"]
    assert [line["slug"] for line in plan] == ["gpt-nano", "gpt-mini"]
    assert "nano" not in [tier["name"] for tier in sandbox.call("list_models")["tiers"]]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{\n"tiers": {}\n"models": {}}', "line 3: '}' expected"),
        ('{\n/* never closed\n"tiers": {}}', "line 2"),
        ("[]", "line 1: the file must be an object"),
        ('{"defaults": {\n\n"max_run_usd": "5"}}', "line 3: defaults.max_run_usd must be a number"),
        ('{"defaults": {\n"max_run_ussd": 1}}', "line 2: defaults.max_run_ussd is not a setting"),
        ('{\n"max_day_usd": 1}', 'line 2: max_day_usd belongs inside "defaults"'),
        ('{"providers": {\n"lab": {\n"wire": "grpc"}}}', "line 3: providers.lab.wire must be one"),
        ('{"providers": {\n"lab": {}}}', 'line 2: providers.lab has no "wire"'),
        ('{"providers": {"openai": {\n"api_key": "sk-x"}}}', "line 2: providers.openai.api_key"),
        ('{"providers": {"xai": {"base_url": "x.ai"}}}', "line 1: providers.xai.base_url must be"),
        ('{"models": {"a": {"model": "xai/a",\n"pricing": {}}}}', "line 2: models.a.pricing has"),
        ('{"tiers": {"mine": "gpt"}}', "line 1: tiers.mine must be a list"),
    ],
)
def test_a_broken_config_names_the_file_line_and_cause(
    sandbox: Sandbox, text: str, complaint: str
) -> None:
    write(sandbox, "config.json", text)
    message = sandbox.call_error("consult", {"prompt": "Which?"})["message"]
    assert message.startswith(f"~/.consult/config.json, {complaint}")


def test_the_files_of_consult_mcp_server_are_read(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.use("anthropic")
    row = {"litellm_id": "anthropic/claude-opus-4-7", "provider": "anthropic", "mode": "chat"}
    old = {"$schema": "x", "models": {"claude-opus": row}, "defaults": {"concurrency": {"a": 2}}}
    write(sandbox, "models.json", json.dumps(old))
    write(sandbox, "stances.json", '{"pirate": "Answer as a pirate."}')
    write(sandbox, "rubrics/haiku.md", "Reply in one haiku.".encode("utf-16"))

    args = {"models": ["claude-opus", "claude-haiku"], "stance": "pirate", "rubric": "haiku"}
    result = sandbox.call("consult", {"prompt": "Which?", **args})

    assert "Answer as a pirate." in mock.calls("claude-opus-4-7")[0].prompt
    assert "Reply in one haiku." in mock.requests[-1].prompt
    assert not result["cost_known"], "the alias kept the price of the model that it had before"


def test_an_alias_of_a_known_model_takes_its_price(sandbox: Sandbox) -> None:
    sandbox.use("anthropic")
    sandbox.configure(models={"smart": {"model": "anthropic/claude-opus-5-6"}})
    assert models(sandbox)["smart"]["output_usd_per_mtok"] == 20


def test_a_tiers_typical_cost_is_near_a_dry_runs(sandbox: Sandbox) -> None:
    sandbox.use("openrouter")
    tiers = {tier["name"]: tier for tier in sandbox.call("list_models")["tiers"]}
    dry = sandbox.call("consult", {"prompt": "word " * 400, "tier": "code", "dry_run": True})
    assert tiers["code"]["typical_usd"] == pytest.approx(dry["estimated_usd"], rel=0.01)
    assert tiers["nano"]["typical_usd"] < tiers["code"]["typical_usd"]


def listing(price: float, released: str, **more: object) -> Json:
    cost = {"input": price, "output": price * 5}
    return {"cost": cost, "limit": {"context": 2_000_000}, "release_date": released, **more}


def test_refresh_moves_aliases_along_their_line_and_reprices(sandbox: Sandbox) -> None:
    sandbox.use("anthropic", "xai", "deepseek")
    claude = {
        "claude-opus-5-6": listing(4, "2026-12-21"),
        "claude-opus-6": listing(3, "2027-03-01"),
        "claude-opus-6-20270301": listing(3, "2027-03-01"),
        "claude-opus-7": listing(9, "2027-04-01", status="beta"),
        "claude-haiku-5-5": listing(0.2, "2026-10-01"),
    }
    grok = {"grok-4.7": listing(2, "2026-09-01"), "grok-4.20": listing(2, "2026-03-01")}
    deepseek = {"deepseek-v4-pro": listing(0.66, "2026-08-13")}
    lists = {"anthropic": claude, "xai": grok, "deepseek": deepseek}
    source = sandbox.cwd / "api.json"
    source.write_text(json.dumps({name: {"models": rows} for name, rows in lists.items()}))
    sandbox.configure(models={"claude-haiku": {"pricing": {"input_usd_per_mtok": 7}}})

    report = sandbox.call("refresh_models", {"from": str(source)})

    assert [(move["alias"], move["to"]) for move in report["moved"]] == [
        ("claude-opus", "anthropic/claude-opus-6")
    ]
    assert {"model_id": "anthropic/claude-opus-6", "was": "$4/$20", "now": "$3/$15"} in report[
        "changed"
    ]
    now = models(sandbox)
    assert now["claude-opus"]["model_id"] == "anthropic/claude-opus-6"
    assert now["claude-opus"]["input_usd_per_mtok"] == 3
    assert now["claude-haiku"]["input_usd_per_mtok"] == 7, "the user's own price must win"
    assert now["deepseek"]["input_usd_per_mtok"] == 1.32, "the listed price is the off-peak one"
    assert not sandbox.call("refresh_models", {"from": str(source)})["moved"]


def test_refresh_reads_openrouters_list_and_prices_any_of_its_models(sandbox: Sandbox) -> None:
    sandbox.use("openrouter")
    rows = [
        {"id": "lab/new", "pricing": {"prompt": "0.000001", "completion": "0.000002"}},
        {"id": "openrouter/auto", "pricing": {"prompt": "-1", "completion": "-1"}},
    ]
    (sandbox.cwd / "list.json").write_text(json.dumps({"data": rows}))
    args = {"prompt": "Which?", "models": ["openrouter/lab/new"], "dry_run": True}
    assert not sandbox.call("panel", args)["cost_known"]
    assert sandbox.call("refresh_models", {"from": "list.json"})["models"] == 1
    assert sandbox.call("panel", args)["cost_known"]


def test_a_failed_refresh_changes_nothing(sandbox: Sandbox) -> None:
    (sandbox.cwd / "other.json").write_text('{"hello": 1}')
    sandbox.configure(price_list_url=f"{sandbox.closed.url}/api.json")
    assert "no prices" in sandbox.call_error("refresh_models", {"from": "other.json"})["message"]
    assert sandbox.call_error("refresh_models")["code"] == "upstream_error"
    assert not (sandbox.state / "prices.json").exists()


def test_settings_shows_no_password_in_a_url(sandbox: Sandbox) -> None:
    sandbox.add_provider("lab", base_url="http://me:hunter22@127.0.0.1:9/v1")
    for key in ("providers.lab", "providers.lab.base_url"):
        shown = sandbox.run("settings", key).stdout
        assert "127.0.0.1:9/v1" in shown
        assert "hunter22" not in shown
