"""Workflows as MCP prompts."""

import anyio
import pytest
from mcp import Client, StdioServerParameters

from support import Failure, MockProvider, Reply, Sandbox, wait_until
from support.exchange import Json
from support.mcp_client import VERSIONS, Connection, stall
from support.rig import Rig
from support.runs import only_run
from support.workflows import add_two_stages, between, stages

GET = {"name": "two", "arguments": {"prompt": "Move billing?", "context": "We use Postgres."}}


def text_of(result: Json) -> str:
    (message,) = result["messages"]
    assert message["role"] == "user"
    return str(message["content"]["text"])


@pytest.mark.parametrize("version", VERSIONS)
def test_a_prompt_runs_its_workflow(sandbox: Sandbox, mock: MockProvider, version: str) -> None:
    add_two_stages(sandbox)
    server = Connection(sandbox, version=version)

    names = [prompt["name"] for prompt in server.result("prompts/list")["prompts"]]
    assert names == ["review", "lateral", "pre-mortem", "two"]
    assert [path.name for path in sandbox.state.iterdir()] == ["config.json"]
    text = text_of(server.result("prompts/get", GET | {"_meta": {"progressToken": "p"}}))

    assert "## cy (lab-chat/cy)\n\n> Do it later." in text
    assert "Move billing?" in text
    assert between(mock.calls("ada")[0].prompt, "conversation") == "We use Postgres."
    assert server.progress("p")
    server.close()


def test_no_model_can_start_a_workflow(sandbox: Sandbox, mock: MockProvider) -> None:
    add_two_stages(sandbox)
    server = Connection(sandbox)
    assert not [t for t in server.result("tools/list")["tools"] if "workflow" in t["name"]]
    call = {"name": "run_workflow", "arguments": {"workflow": "two"}}
    assert server.error("tools/call", call)["code"] == -32602
    assert not mock.requests


def test_faults_are_errors_and_a_template_costs_nothing(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    add_two_stages(sandbox)
    server = Connection(sandbox)
    for params in (
        {},
        {"name": "nope"},
        {"name": "two", "arguments": {"max_run_usd": "50"}},
        {"name": "two", "arguments": ["prompt"]},
        {"name": "two", "arguments": {"prompt": 7}},
    ):
        assert server.error("prompts/get", params)["code"] == -32602
    template = {"name": "two", "arguments": {"prompt": "$1", "context": "$2"}}
    assert "has not been run" in text_of(server.result("prompts/get", template))
    assert not mock.requests

    mock.script("bo", Failure("server"))
    error = server.error("prompts/get", GET)
    assert (error["code"], "consult resume" in error["message"]) == (-32603, True)

    (sandbox.state / "config.json").write_text("{")
    assert len(server.result("prompts/list")["prompts"]) == 3
    assert "config.json" in server.error("prompts/get", {"name": "review"})["message"]
    server.close()


def test_outputs_are_not_cut_to_a_tool_s_limit(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.configure(workflows={"two": stages(sandbox.add_models("ada") * 3)})
    mock.script("ada", Reply("§" * 11000))
    assert text_of(Connection(sandbox).result("prompts/get", GET)).count("§") == 33000


def test_a_long_workflow_goes_on_and_says_how_to_collect_it(sandbox: Sandbox) -> None:
    release = stall(sandbox)
    sandbox.configure(workflows={"two": stages(["slow"])})
    server = Connection(sandbox, "--wait", "0")

    text = text_of(server.result("prompts/get", GET))

    run_id = only_run(sandbox)["run_id"]
    assert f'get_run tool with run_id "{run_id}"' in text
    release.set()
    result = server.call("get_run", {"run_id": run_id, "wait_sec": 50})
    assert result["outputs"][0]["text"].startswith("Measure both.")
    server.close()


def test_cancelling_the_request_cancels_the_run(sandbox: Sandbox, mock: MockProvider) -> None:
    stall(sandbox)
    sandbox.configure(workflows={"two": stages(["slow"], ["slow"])})
    server = Connection(sandbox)
    request = server.send("prompts/get", GET)
    wait_until(lambda: mock.requests)
    server.notify("notifications/cancelled", requestId=request)
    wait_until(lambda: only_run(sandbox)["state"] == "cancelled")
    server.close()
    assert (server.is_answered(request), len(mock.requests)) == (False, 1)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_official_client_gets_a_prompt(sandbox: Sandbox, mode: str) -> None:
    add_two_stages(sandbox)
    server = StdioServerParameters(
        command=str(sandbox.binary), args=["serve"], env=sandbox.env, cwd=sandbox.cwd
    )

    async def converse() -> str:
        async with Client(server, mode=mode) as client:
            assert "two" in [prompt.name for prompt in (await client.list_prompts()).prompts]
            reply = await client.get_prompt("two", {"prompt": "Move billing?"})
            return str(reply.messages[0].content.text)

    assert "Do it later." in anyio.run(converse)


def register(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)
    add_two_stages(rig)
    (rig.bin / "consult").symlink_to(rig.binary)
    assert rig.run("install").returncode == 0


def test_claude_code_runs_a_workflow_as_a_slash_command(rig: Rig) -> None:
    register(rig, "claude")

    done = rig.program("claude", "-p", "/mcp__consult__two Move billing today?", check=False)
    assert "double quotes" in done.stdout + done.stderr
    assert not rig.mock.calls("ada")

    rig.program("claude", "-p", '/mcp__consult__two "Move billing today?"')
    assert between(rig.mock.calls("ada")[0].prompt, "request") == "Move billing today?"
    assert "> Do it later." in rig.mock.calls("cli/claude")[-1].prompt


@pytest.mark.full
def test_opencode_s_template_starts_no_run(rig: Rig) -> None:
    register(rig, "opencode")
    rig.program("opencode", "run", "--command", "consult:two", "Move billing today?")
    assert "has not been run" in rig.mock.calls("cli/opencode")[0].prompt
    assert not rig.mock.calls("ada")
