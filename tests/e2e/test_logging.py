"""What a server writes to stderr for CONSULT_LOG_LEVEL."""

import json

import pytest

from support import Failure, MockProvider, Sandbox, made_up_key
from support.runs import question


def log_of_two_calls(sandbox: Sandbox, mock: MockProvider, level: str) -> str:
    """One run has a member that fails, and the other call is refused."""
    sandbox.add_models("ada", "bo", provider="lab")
    mock.script("bo", Failure("bad_request", f"No.\n\x1b[2J {made_up_key('lab')} is barred."))
    server = sandbox.spawn("serve", env={"CONSULT_LOG_LEVEL": level})
    assert server.stdin
    assert server.stdout
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test"}}
    requests = [("initialize", hello)] + [
        ("tools/call", {"name": "panel", "arguments": question(*models)})
        for models in (["ada", "bo"], ["nobody"])
    ]
    for number, (method, params) in enumerate(requests):
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        print(json.dumps(request), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == number
    return server.finish().stderr


@pytest.mark.parametrize(
    ("level", "shown"),
    [
        ("", set()),
        ("ERROR", {"error"}),
        ("warning", {"error", "warning"}),
        ("Info", {"error", "warning", "info"}),
        ("debug", {"error", "warning", "info", "debug"}),
    ],
)
def test_a_level_shows_itself_and_what_is_worse(
    sandbox: Sandbox, mock: MockProvider, level: str, shown: set[str]
) -> None:
    log = log_of_two_calls(sandbox, mock, level)

    assert {line.split()[1] for line in log.splitlines()} == shown
    assert ("is barred" in log) == ("warning" in shown)
    assert ("panel: " in log) == ("error" in shown)
    assert made_up_key("lab") not in log
    assert "\x1b" not in log


def test_an_unknown_level_is_reported_and_the_server_goes_on(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    (line,) = log_of_two_calls(sandbox, mock, "loud").splitlines()

    assert "debug, info, warning or error" in line
