"""The real agent CLIs as hosts, after `consult install` in a throw-away home."""

import json

import pytest

from support import Reply, Request, ToolCall, answer, wait_until
from support.agent_clis import codex_tool
from support.exchange import Json
from support.rig import Rig

VERDICT = "Use DuckDB, and measure."


def install(rig: Rig) -> None:
    done = rig.run("install")
    assert done.returncode == 0, done.stdout + done.stderr


def bare_path(rig: Rig, host: str) -> dict[str, str]:
    """A PATH that holds the host and no other agent."""
    folder = rig.home / "bare"
    folder.mkdir()
    for program in (host, "node", "git"):
        (folder / program).symlink_to(rig.bin / program)
    return {"PATH": str(folder)}


def call_consult(host: str, args: Json) -> ToolCall:
    if host == "codex":
        return codex_tool("mcp__consult__consult", args)
    return ToolCall("mcp__consult__consult", args)


@pytest.mark.parametrize(
    ("host", "flags"), [("claude", ["--allowedTools", "mcp__consult"]), ("codex", [])]
)
def test_a_host_calls_consult_and_receives_the_verdict(
    rig: Rig, host: str, flags: list[str]
) -> None:
    """One member is another CLI, which a server with a bare PATH must still find."""
    rig.add_agents(host, "pi")
    rig.add_models("ada", "judge")
    # A host need not pass its environment on, so the key is kept where the server will look.
    rig.write({".env": f"LAB_CHAT_KEY={rig.env.pop('LAB_CHAT_KEY')}\n"}, under=rig.state)
    install(rig)
    args = {"prompt": "Polars or DuckDB?", "models": ["ada", "cli/pi"], "synthesiser": "judge"}
    rig.mock.script(f"cli/{host}", call_consult(host, args), Reply("The panel has spoken."))
    rig.mock.script("cli/pi", answer("Pi would measure."))
    rig.mock.script("judge", Reply(f"## Verdict\n\n{VERDICT}"))

    done = rig.unguarded(host, "Ask the panel.", *flags, env=bare_path(rig, host))

    assert "The panel has spoken." in done.stdout
    (received,) = rig.mock.calls(f"cli/{host}")[-1].results
    assert VERDICT in received
    assert "Pi would measure." in rig.mock.calls("judge")[0].prompt


@pytest.mark.parametrize(
    ("host", "command", "sign"),
    [
        ("grok", "mcp doctor", "handshake OK"),
        ("gemini", "mcp list", "Connected"),
        ("pi", "mcp list", "connected"),
        ("opencode", "mcp list", "connected"),
    ],
)
def test_a_host_lists_consult_as_a_working_server(
    rig: Rig, host: str, command: str, sign: str
) -> None:
    rig.add_agents(host)
    install(rig)

    done = rig.program(host, *command.split(), env={"GEMINI_CLI_TRUST_WORKSPACE": "true"})

    listing = done.stdout + done.stderr
    assert str(rig.binary) in listing
    assert sign in listing.replace("isconnected", "")


def test_a_consult_beneath_grok_as_an_advisor_offers_no_tools(rig: Rig) -> None:
    """grok starts its servers even as an advisor. This one strips its own environment."""
    rig.add_agents("grok")
    rig.link("tee")
    said = rig.home / "said.jsonl"
    server = f"env -i HOME={rig.home} {rig.binary} serve | tee {said}"
    entry = f'[mcp_servers.consult]\ncommand = "sh"\nargs = {json.dumps(["-c", server])}'
    rig.add_toml(".grok/config.toml", entry)

    offers: list[list[Json]] = []

    def listings() -> list[list[Json]]:
        lines = said.read_text().split("\n")[:-1] if said.exists() else []
        results = (json.loads(line).get("result", {}) for line in lines)
        return [result["tools"] for result in results if "tools" in result]

    def once_tools_are_listed(_: Request) -> Reply:
        offers.append(wait_until(listings, "grok to list consult's tools")[0])
        said.unlink()
        return Reply("Nothing to add.")

    rig.mock.script("cli/grok", once_tools_are_listed)

    rig.ask("grok", "Where is the kettle?")
    rig.unguarded("grok", "Where is the kettle?")

    as_advisor, as_host = offers
    assert as_advisor == []
    assert "consult" in [tool["name"] for tool in as_host]
