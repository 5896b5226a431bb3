"""Each version of MCP, byte by byte, and what the server does with bad messages."""

import json
from typing import Any

import pytest
from jsonschema import Draft202012Validator, ValidationError

from support import Sandbox
from support.mcp_client import VERSIONS, Connection
from support.mcp_schema import LEGACY, META, MODERN, needs_schemas, validate
from support.runs import QUESTION, question

every_version = pytest.mark.parametrize("version", VERSIONS)
RUN_TOOLS = {"get_run", "resume_run", "cancel_run"}
MIB = 1 << 20


def tools(server: Connection) -> dict[str, Any]:
    return {tool["name"]: tool for tool in server.result("tools/list")["tools"]}


@pytest.mark.parametrize(
    ("asked", "given"), [*((v, v) for v in VERSIONS[:-1]), ("2019-01-01", LEGACY)]
)
def test_the_handshake_echoes_a_known_version(sandbox: Sandbox, asked: str, given: str) -> None:
    server = Connection(sandbox, version=asked)

    hello = server.response("hello")["result"]

    assert set(hello) == {"protocolVersion", "capabilities", "serverInfo", "instructions"}
    assert (hello["protocolVersion"], hello["serverInfo"]["name"]) == (given, "consult")
    for advice in ("two failed fixes", "hard to undo", "work done", "another vendor"):
        assert advice in hello["instructions"]
    assert server.result("ping") == {}


@every_version
def test_a_version_gets_only_the_fields_it_knows(sandbox: Sandbox, version: str) -> None:
    sandbox.add_models("ada")
    server = Connection(sandbox, version=version)
    stateless = {"resultType", "_meta"} if version == MODERN else set()
    cached = stateless and stateless | {"ttlMs", "cacheScope"}

    listing = server.result("tools/list")
    call = server.start("panel", question("ada"), token="t")
    uri = server.outcome(call)["manifest"][0]["resource_uri"]

    assert set(listing) == {"tools"} | cached
    hints = {"annotations"} if version >= "2025-03-26" else set()
    assert set(listing["tools"][0]) == {"name", "description", "inputSchema"} | hints
    structured = {"structuredContent"} if version >= "2025-06-18" else set()
    assert set(server.response(call)["result"]) == {"content", "isError"} | structured | stateless
    message = {"message"} if version >= "2025-03-26" else set()
    assert set(server.progress("t")[0]) == {"progressToken", "progress"} | message
    assert set(server.result("resources/read", {"uri": uri})) == {"contents"} | cached
    assert set(server.result("resources/list")) == {"resources"} | cached
    assert set(server.result("resources/templates/list")) == {"resourceTemplates"} | cached
    missing = server.error("resources/read", {"uri": "consult://runs/none/synthesis"})
    assert missing["code"] == (-32602 if version == MODERN else -32002)
    server.close()


def test_stateless_requests_say_who_they_are(sandbox: Sandbox) -> None:
    server = Connection(sandbox, version=MODERN)

    found = server.result("server/discover")
    future = server.error("tools/list", {"_meta": {META + "protocolVersion": "2099-01-01"}})

    assert sorted(found["supportedVersions"]) == list(VERSIONS)
    assert found["_meta"][META + "serverInfo"]["name"] == "consult"
    assert "another vendor" in found["instructions"]
    assert future["code"] == -32022
    assert future["data"] == {"supported": found["supportedVersions"], "requested": "2099-01-01"}
    for key in ("protocolVersion", "clientCapabilities"):
        assert server.error("tools/list", {"_meta": {META + key: None}})["code"] == -32602
    for removed in ("ping", "initialize", "logging/setLevel", "resources/subscribe"):
        assert server.error(removed)["code"] == -32601


def test_one_process_serves_both_eras(sandbox: Sandbox) -> None:
    server = Connection(sandbox, version="2024-11-05")
    server.version = MODERN
    assert "annotations" in tools(server)["consult"]
    server.version = None
    assert "annotations" not in tools(server)["consult"]


def test_a_subscription_is_acknowledged_and_lasts_until_the_end(sandbox: Sandbox) -> None:
    server = Connection(sandbox, version=MODERN)
    wish = {"notifications": {"toolsListChanged": True}}
    server.send("subscriptions/listen", wish, "kept")
    agreed = server.first(lambda m: m.get("method") == "notifications/subscriptions/acknowledged")
    server.notify(
        "notifications/cancelled", requestId=server.send("subscriptions/listen", wish, 77)
    )
    tools(server)

    assert agreed["params"] == wish | {"_meta": {META + "subscriptionId": "kept"}}
    assert not server.is_answered("kept")
    server.close()
    assert server.response("kept")["result"]["_meta"][META + "subscriptionId"] == "kept"
    assert not server.is_answered(77)


def test_a_batch_gets_one_array_of_answers(sandbox: Sandbox) -> None:
    sandbox.add_models("ada")
    server = Connection(sandbox, version="2025-03-26")
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    call = {"name": "panel", "arguments": question("ada")}

    server.write([note, note])
    server.write([server.message("tools/call", call, "a"), note, server.message("ping", id="b"), 7])

    answers = {each.get("id"): each for each in server.first(lambda m: isinstance(m, list))}
    assert set(answers) == {"a", "b", None}
    assert answers["a"]["result"]["isError"] is False
    assert answers[None]["error"]["code"] == -32600
    server.close()
    assert len(server.received()) == 2


@pytest.mark.parametrize(("version", "size"), [("2025-03-26", 0), ("2025-03-26", 129), (LEGACY, 1)])
def test_other_batches_are_refused(sandbox: Sandbox, version: str, size: int) -> None:
    server = Connection(sandbox, version=version)
    server.write([server.message("ping") for _ in range(size)])
    assert server.response(None)["error"]["code"] == -32600


def test_tools_keep_to_what_every_host_accepts(sandbox: Sandbox) -> None:
    def check(node: dict[str, Any]) -> None:
        assert isinstance(node["type"], str)
        assert not {"$ref", "$schema", "anyOf", "oneOf", "allOf", "not"} & set(node)
        if node["type"] == "array":
            check(node["items"])
        if node["type"] == "object":
            assert set(node.get("required", [])) <= set(node["properties"])
            for child in node["properties"].values():
                check(child)

    offered = tools(Connection(sandbox))

    assert set(offered) >= {"panel", "consult", "synthesise"} | RUN_TOOLS
    assert len(json.dumps(list(offered.values()), separators=(",", ":"))) <= 22_000
    for tool in offered.values():
        Draft202012Validator.check_schema(tool["inputSchema"])
        check(tool["inputSchema"])
    assert offered["consult"]["annotations"] == {"readOnlyHint": True, "openWorldHint": True}
    assert offered["get_run"]["annotations"] == {"readOnlyHint": True, "openWorldHint": False}
    assert not sandbox.state.exists()


def test_the_tools_can_be_narrowed(sandbox: Sandbox) -> None:
    server = Connection(sandbox, "--tools", "runs")
    assert set(tools(server)) == RUN_TOOLS
    assert server.error("tools/call", {"name": "consult"})["code"] == -32602

    refused = sandbox.run("serve", "--tools", "pannels")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "panels" in refused.stderr


def test_a_broken_config_is_reported_by_the_call(sandbox: Sandbox) -> None:
    sandbox.state.mkdir()
    (sandbox.state / "config.json").write_text('{\n"models": oops}')
    server = Connection(sandbox)

    assert "consult" in tools(server)
    assert "config.json" in server.call("consult", {"prompt": QUESTION})["error"]["message"]


def test_wrong_calls_are_told_apart(sandbox: Sandbox) -> None:
    server = Connection(sandbox)

    assert "Did you mean consult " in server.error("tools/call", {"name": "consul"})["message"]
    assert server.error("tools/call", {"name": "panel", "arguments": [1]})["code"] == -32602
    assert server.error("tools/call")["code"] == -32602
    assert server.error("tools/list", {"cursor": "2"})["code"] == -32602
    assert server.error("resources/read")["code"] == -32602
    assert server.error("no/such")["code"] == -32601
    assert server.call("panel", {"promt": "?"})["error"]["code"] == "invalid_input"
    assert server.call("get_run", {"run_id": "none"})["error"]["code"] == "run_not_found"
    assert "initialize" in Connection(sandbox, version=None).error("tools/list")["message"]


def ping_with(params: bytes) -> bytes:
    """With its id last, as the TypeScript client writes it."""
    return b'{"jsonrpc":"2.0","method":"ping","params":{"id":1,"x":' + params + b'},"id":"bad"}'


@pytest.mark.parametrize(
    ("line", "id", "code"),
    [
        pytest.param(b"hello", None, -32700, id="not JSON"),
        pytest.param(b"\0\xff\xfe", None, -32700, id="binary"),
        pytest.param(b'{"id":"bad","method":', "bad", -32700, id="cut"),
        pytest.param(b"7", None, -32600, id="not an object"),
        pytest.param(b'{"id":"bad","method":"ping"}', "bad", -32600, id="not JSON-RPC"),
        pytest.param(b'{"jsonrpc":"2.0","id":null,"method":"ping"}', None, -32600, id="null id"),
        pytest.param(ping_with(b"[" * 127 + b"]" * 127), "bad", -32700, id="129 deep"),
        pytest.param(b"[" * MIB, None, -32700, id="very deep"),
        pytest.param(ping_with(b'"' + b"x" * 16 * MIB + b'"'), "bad", -32600, id="too long"),
        pytest.param(b"x" * 17 * MIB, None, -32600, id="too long, no id"),
    ],
)
def test_the_server_goes_on_after_a_bad_line(
    sandbox: Sandbox, line: bytes, id: str | None, code: int
) -> None:
    server = Connection(sandbox)
    server.write(line + b"\n")

    assert server.response(id)["error"]["code"] == code
    assert server.result("ping") == {}
    server.close()
    assert len(server.received()) == 3


def test_a_long_message_is_refused_before_it_ends(sandbox: Sandbox) -> None:
    server = Connection(sandbox)
    server.write(b'{"id":"long","params":"' + b"x" * 17 * MIB)
    assert "16 MiB" in server.response("long")["error"]["message"]


def test_odd_but_sound_lines_are_served(sandbox: Sandbox) -> None:
    server = Connection(sandbox)

    def ping(id: str, filler: bytes) -> bytes:
        return json.dumps(server.message("ping", {"x": "@"}, id)).encode().replace(b'"@"', filler)

    server.write(b"\xef\xbb\xbf" + ping("marked", b"1") + b"\r\n\r\n \n")
    server.write(ping("mangled", b'"\xff\\ud800\\u0000"') + b"\n")
    server.write(ping("deep", b"[" * 126 + b"]" * 126) + b"\n")
    server.write(ping("full", b"1").ljust(16 * MIB) + b"\n")
    server.write({"jsonrpc": "2.0", "id": "stray", "result": {}})
    server.response("full")
    server.write(ping("unended", b"1"))
    server.close()

    answers = [(each["id"], each["result"]) for each in server.received()[1:]]
    assert answers == [(id, {}) for id in ("marked", "mangled", "deep", "full", "unended")]


@needs_schemas
@pytest.mark.parametrize(
    ("version", "field"), [(LEGACY, "tools"), (MODERN, "resultType"), (MODERN, "ttlMs")]
)
def test_the_schemas_catch_a_wrong_message(sandbox: Sandbox, version: str, field: str) -> None:
    server = Connection(sandbox, version=version)
    request = server.message("tools/list")
    server.write(request)
    response = server.response(request["id"])
    validate(response, [request])

    del response["result"][field]
    with pytest.raises(ValidationError):
        validate(response, [request])
    with pytest.raises(ValidationError):
        validate({"jsonrpc": "2.0", "method": "notifications/progress", "params": {}}, [request])
