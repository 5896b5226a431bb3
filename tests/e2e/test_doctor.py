"""consult doctor."""

import json

from support import Failure, MockProvider, Reply, Sandbox, made_up_key
from support.exchange import Json
from support.rig import Rig


def checks(sandbox: Sandbox, *flags: str) -> dict[tuple[str, str], Json]:
    report = json.loads(sandbox.run("doctor", "--json", *flags).stdout)
    return {(check["area"], check["name"]): check for check in report["checks"]}


def test_a_sound_set_up_passes_and_shows_nothing_private(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("openai")
    (sandbox.home / ".cursor").mkdir()
    assert checks(sandbox)["hosts", "cursor"]["state"] == "note"
    sandbox.run("install")

    done = sandbox.run("doctor")
    assert (done.returncode, mock.requests) == (0, [])
    for shown in ("0.1.0", "OPENAI_API_KEY, from the environment", "Registered in ~/.cursor/"):
        assert shown in done.stdout
    assert made_up_key("openai") not in done.stdout
    assert str(sandbox.home) not in done.stdout


def test_every_fault_is_found_at_once_with_its_remedy(sandbox: Sandbox) -> None:
    sandbox.state.mkdir()
    (sandbox.state / "config.json").write_text("{\n oops")
    (sandbox.state / "consult.db").write_bytes(b"junk" * 999)
    (sandbox.home / ".cursor").mkdir()
    (sandbox.home / ".cursor/mcp.json").write_text("{not json")

    faults = {
        name: c["detail"] for (_, name), c in checks(sandbox).items() if c["state"] == "fault"
    }
    assert set(faults) == {"config", "store", "auto", "cursor"}
    assert faults["config"].startswith("~/.consult/config.json, line 2")
    assert "Move it aside" in faults["store"]
    assert "OPENROUTER_API_KEY" in faults["auto"]
    assert sandbox.run("doctor").returncode == 1


def test_ping_makes_one_small_call_to_each_provider(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.use("anthropic", "openai", "xai")
    mock.script("gpt-6-luna", Reply(stop="length", use_all=True))
    mock.script("grok-4.7", Failure("overloaded"))
    states = {
        name: c["state"] for (area, name), c in checks(sandbox, "--ping").items() if area == "calls"
    }
    assert states == {
        "anthropic/claude-haiku-5-5": "ok",
        "openai/gpt-6-luna": "ok",
        "xai/grok-4.7": "fault",
    }
    assert [request.limit for request in mock.requests] == [16] * 3
    assert sandbox.call("ledger")["total_usd"] > 0


def test_ask_tries_each_advisor_and_a_signed_out_one_is_a_fault(rig: Rig) -> None:
    rig.add_agents("codex")
    rig.add_agents("claude", signed_in=False)
    found = checks(rig, "--ask")
    assert (found["calls", "cli/codex"]["state"], found["agents", "codex"]["state"]) == ("ok", "ok")
    assert found["agents", "claude"]["state"] == "fault"


def test_an_alias_falls_back_to_its_vendors_signed_in_cli(rig: Rig) -> None:
    rig.add_agents("claude")
    entry = rig.call("panel", {"prompt": "Which?", "models": ["claude-sonnet"]})["manifest"][0]
    assert (entry["model_id"], entry["cost_usd"]) == ("cli/claude/claude-sonnet-5-6", 0)
    assert rig.mock.calls("cli/claude")[0].model == "claude-sonnet-5-6"
    assert rig.call("list_models")["auto"] == ["cli/claude"] * 3


def test_config_prints_a_block_to_paste(sandbox: Sandbox) -> None:
    entry = json.loads(sandbox.run("doctor", "--config").stdout)["mcpServers"]["consult"]
    assert (entry["command"], entry["args"][0]) == (str(sandbox.binary), "serve")
