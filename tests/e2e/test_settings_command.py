"""`consult settings`."""

import json

import pytest

from support import Sandbox
from support.exchange import Json
from support.hosts import parse

MINE = '\ufeff{\r\n\t// my caps\r\n\t"defaults": {\r\n\t\t"max_day_usd": 9, // low\r\n\t},\r\n}'


def listing(sandbox: Sandbox) -> dict[str, Json]:
    return {item["key"]: item for item in sandbox.call("settings")["settings"]}


def change(sandbox: Sandbox, *words: str) -> None:
    done = sandbox.run("settings", *words)
    assert done.returncode == 0, done.stderr


def test_each_setting_has_a_value_a_default_and_a_source(sandbox: Sandbox) -> None:
    sandbox.configure(defaults={"max_day_usd": 9}, tiers={"mine": ["gpt"]})
    sandbox.configure(max_privacy_tier="local")
    sandbox.env["CONSULT_MAX_RUN_USD"] = "1"

    found = {
        key: (at["value"], at["default"], at["source"]) for key, at in listing(sandbox).items()
    }

    assert found["defaults.max_day_usd"] == (9, 50, "config.json")
    assert found["defaults.max_run_usd"] == (1, 5, "CONSULT_MAX_RUN_USD")
    assert found["defaults.max_privacy_tier"] == ("local", "aggregator", "config.json")
    assert found["redact_secrets"] == (True, True, "default")
    assert found["tiers.mine"] == (["gpt"], None, "config.json")
    assert sandbox.run("settings", "max_day_usd").stdout == "9\n"
    assert "overrides the file" in sandbox.run("settings", "max_run_usd", "3").stderr


def test_every_listed_default_can_be_set(sandbox: Sandbox) -> None:
    for key, item in listing(sandbox).items():
        change(sandbox, key, json.dumps("low" if item["default"] is None else item["default"]))

    assert {item["source"] for item in listing(sandbox).values()} == {"config.json"}


def test_a_change_is_made_in_place_and_can_be_unset(sandbox: Sandbox) -> None:
    sandbox.configure()
    path = sandbox.state / "config.json"
    path.write_bytes(MINE.encode())

    change(sandbox, "tier", "nano")
    assert path.read_bytes().decode() == MINE.replace("low\r\n", 'low\r\n\t\t"tier": "nano",\r\n')
    assert sandbox.call("list_models")["default_tier"] == "nano"

    change(sandbox, "defaults.tier", "--unset")
    assert path.read_bytes().decode() == MINE


def test_values_take_the_shape_that_their_setting_needs(sandbox: Sandbox) -> None:
    change(sandbox, "providers.lab", '{"wire": "chat", "api_key_env": "LAB_KEY"}')
    change(sandbox, "providers.lab.concurrency", "8")
    change(sandbox, "models.qwen-3.5.model", "lab/qwen")
    change(sandbox, "models.qwen-3.5.family", "35")
    change(sandbox, "tiers.mine", "qwen-3.5, cli/codex")
    change(sandbox, "review_exclude", "*.lock")
    change(sandbox, "trusted_roots", ".")
    change(sandbox, "redact_secrets", "false")

    assert parse(sandbox.state / "config.json") == {
        "providers": {"lab": {"wire": "chat", "api_key_env": "LAB_KEY", "concurrency": 8}},
        "models": {"qwen-3.5": {"model": "lab/qwen", "family": "35"}},
        "tiers": {"mine": ["qwen-3.5", "cli/codex"]},
        "review_exclude": ["*.lock"],
        "trusted_roots": [str(sandbox.cwd)],
        "redact_secrets": False,
    }


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["max_rn_usd", "1"], "Did you mean max_run_usd"),
        (["max_run_usd", "lots"], "must be a number"),
        (["effort", "huge"], "one of low, medium, high"),
        (["tier", "nanno"], "Did you mean nano?"),
        (["tools", "panel"], "Did you mean panels?"),
        (["trusted_roots", "[1]"], "must be a list of strings"),
        (["providers.lab.base_ur", "x"], "Did you mean base_url?"),
        (["providers.lab.colour", "x"], "is not a setting"),
        (["providers.new", '{"wire": "chat", "colour": 1}'], "is not a setting"),
        (["providers.new", "{wire: chat}"], "not valid JSON"),
        (["providers.new.concurrency", "2"], 'has no "wire"'),
        (["providers.lab.api_key", "made-up"], "would keep a key"),
        (["providers.lab.api_key_env", "sk-made-up"], "not the key"),
        (["providers.lab.wire", "--unset"], "cannot do without"),
        (["tier", "nano", "--unset"], "KEY --unset"),
    ],
)
def test_a_bad_change_is_refused(sandbox: Sandbox, words: list[str], complaint: str) -> None:
    sandbox.add_provider("lab")
    before = (sandbox.state / "config.json").read_bytes()

    done = sandbox.run("settings", *words)

    assert done.returncode == 2
    assert complaint in done.stderr
    assert (sandbox.state / "config.json").read_bytes() == before


def test_a_faulty_file_can_be_mended(sandbox: Sandbox) -> None:
    sandbox.configure(defaults={"max_run_usd": "lots"})
    change(sandbox, "max_run_usd", "2")
    sandbox.configure(defaults={"max_run_usd": 2, "teir": "nano"})
    change(sandbox, "defaults.teir", "--unset")

    assert parse(sandbox.state / "config.json") == {"defaults": {"max_run_usd": 2}}


def test_headers_are_not_shown(sandbox: Sandbox) -> None:
    sandbox.add_provider("lab", headers={"X-Token": "made-up-token"})

    for key in ("providers", "providers.lab.headers.X-Token"):
        shown = sandbox.run("settings", key).stdout
        assert "***" in shown
        assert "made-up-token" not in shown


def test_a_change_replaces_the_setting_s_old_name(sandbox: Sandbox) -> None:
    sandbox.use("anthropic")
    sandbox.configure(max_privacy_tier="local")

    change(sandbox, "max_privacy_tier", "first_party")

    assert sandbox.call("list_models")["auto"]
