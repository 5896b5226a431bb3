"""Long and large calls over MCP: concurrency, progress, waiting, cancelling and paging."""

import json
import time

import pytest

from support import MockProvider, Reply, Sandbox, answer, wait_until
from support.exchange import Json
from support.mcp_client import Connection, stall
from support.runs import only_run, question, statuses

pytestmark = pytest.mark.threads


def pages(server: Connection, **args: str) -> str:
    page: Json = {"next_offset": 0}
    text = ""
    while "next_offset" in page:
        page = server.call("get_run", args | {"offset": page["next_offset"]})
        text += page["text"]
    return text


def test_a_slow_call_holds_up_no_other(sandbox: Sandbox) -> None:
    release = stall(sandbox)
    sandbox.add_models("ada")
    server = Connection(sandbox)

    slow = server.start("panel", question("slow"))
    assert statuses(server.call("panel", question("ada"))) == {"ada": "OK"}
    assert not server.is_answered(slow)
    release.set()
    assert statuses(server.outcome(slow)) == {"slow": "OK"}
    server.close()


def test_a_full_server_refuses_a_run_but_can_cancel_one(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    stall(sandbox)
    sandbox.add_models("ada")
    server = Connection(sandbox, "--wait", "0")
    calls = [server.start("panel", question("slow")) for _ in range(32)]
    runs = [server.outcome(call)["run_id"] for call in calls]

    assert "32 runs" in server.call("panel", question("ada"))["error"]["message"]
    assert not mock.calls("ada")
    assert server.call("cancel_run", {"run_id": runs[0]})["run_id"] == runs[0]
    wait_until(lambda: server.call("panel", question("ada")).get("run_id"), "room for a run")


def test_requests_past_the_limit_are_refused(sandbox: Sandbox) -> None:
    server = Connection(sandbox, version="2026-07-28")
    for _ in range(128):
        server.send("subscriptions/listen", {"notifications": {}})

    assert "128 requests" in server.error("resources/list")["message"]
    assert server.result("tools/list")["tools"]


def test_progress_rises_goes_on_in_silence_and_ends_with_the_answer(sandbox: Sandbox) -> None:
    release = stall(sandbox)
    members = [*sandbox.add_models("ada"), "slow:8"]
    server = Connection(sandbox)
    began = time.monotonic()
    call = server.start("panel", question(*members), token=7)

    wait_until(lambda: len(server.progress(7)) >= 5, "progress")
    # The start and ada's answer, and then at most one a second for all eight slow members.
    assert len(server.progress(7)) <= 2 + time.monotonic() - began
    watch = server.start("get_run", {"run_id": only_run(sandbox)["run_id"]}, token="watch")
    wait_until(lambda: server.progress("watch"), "a heartbeat")
    release.set()
    assert server.outcome(call)["state"] == server.outcome(watch)["state"] == "done"
    server.close()

    steps = [note["progress"] for note in server.progress(7)]
    assert steps == sorted(set(steps))
    assert any("ada" in note["message"] for note in server.progress(7))
    after = server.received()[server.received().index(server.response(call)) :]
    assert all(each.get("params", {}).get("progressToken") != 7 for each in after)


def test_there_is_no_progress_without_a_token(sandbox: Sandbox) -> None:
    sandbox.add_models("ada")
    server = Connection(sandbox)
    assert server.call("panel", question("ada"))["state"] == "done"
    assert all("id" in message for message in server.received())


def test_a_cancelled_call_hangs_up_and_is_not_answered(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    stall(sandbox)
    server = Connection(sandbox)
    call = server.start("panel", question("slow"))
    (request,) = wait_until(lambda: mock.calls("slow"))

    server.notify("notifications/cancelled", requestId=call)

    wait_until(lambda: request.hung_up, "the provider's socket to close")
    wait_until(lambda: only_run(sandbox)["state"] == "cancelled")
    server.close()
    assert not server.is_answered(call)


def test_a_call_past_the_wait_goes_on_for_get_run(sandbox: Sandbox, mock: MockProvider) -> None:
    release = stall(sandbox)
    server = Connection(sandbox, "--wait", "0.3")
    call = server.start("consult", question(*sandbox.add_models("ada"), "slow", synthesiser="ada"))

    early = server.outcome(call)
    run = {"run_id": early["run_id"]}
    assert early["state"] == "running"
    assert "get_run" in json.dumps(early)
    assert server.call("get_run", run)["state"] == "running"

    # Neither a request that was answered, nor one that only watches, takes the run with it.
    watch = server.start("get_run", run | {"wait_sec": 60})
    for id in (call, watch, "unknown"):
        server.notify("notifications/cancelled", requestId=id)
    assert server.call("get_run", run)["state"] == "running"
    release.set()

    late = server.call("get_run", run | {"wait_sec": 60})
    assert (late["state"], statuses(late)) == ("done", {"ada": "OK", "slow": "OK"})
    assert "Use the simpler one." in late["synthesis"]
    assert len(mock.calls("slow")) == 1
    server.close()
    assert not server.is_answered(watch)


def test_a_panel_of_64_fits_and_the_rest_can_be_paged(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", "judge")
    points = [f'Point {n}: "déjà vu" 🦆 ' * 4 for n in range(5)]
    mock.script("ada", answer('A "long" answer, 🦆 and all.\n' * 40, {"key_points": points}))
    mock.script("judge", Reply("## Verdict\n\nUse DuckDB.\n\n" + '"Why" 🦆\n' * 3000))
    server = Connection(sandbox)
    args = question("ada:64", synthesiser="judge", extract_capsules=True, max_run_usd=20)

    result = server.call("consult", args)

    assert "Use DuckDB." in result["synthesis"]
    assert "get_run" in json.dumps(result)
    whole = json.loads(pages(server, run_id=result["run_id"]))
    assert len(whole["manifest"]) == 64
    assert whole == sandbox.call("get_run", {"run_id": result["run_id"]})


def test_answers_can_be_paged_or_read_whole(sandbox: Sandbox, mock: MockProvider) -> None:
    long = "".join(f'Line {n}: "déjà vu" 🦆\n' for n in range(2000)) + "The end."
    mock.script("ada", Reply(long))
    (sandbox.cwd / "notes.txt").write_text("Some notes.\n")
    models = sandbox.add_models("ada", "bob")
    server = Connection(sandbox)
    result = server.call("consult", question(*models, synthesiser="bob", attachments=["notes.txt"]))
    run = f"consult://runs/{result['run_id']}"

    def read(uri: str) -> str:
        (content,) = server.result("resources/read", {"uri": uri})["contents"]
        assert content["uri"] == uri
        return content["text"]

    assert pages(server, run_id=result["run_id"], slug="ada") == long
    assert read(f"{run}/responses/ada") == long
    assert read(f"{run}/synthesis") == result["synthesis"]
    assert read(f"{run}/attachments/1") == "Some notes.\n"
    listed = {each["uri"] for each in server.result("resources/list")["resources"]}
    assert listed >= {f"{run}/synthesis", f"{run}/responses/ada"}
    assert len(server.result("resources/templates/list")["resourceTemplates"]) == 3
    for rest in ("responses/eve", "attachments/0", "attachments/2", "responses/../../config.json"):
        assert server.error("resources/read", {"uri": f"{run}/{rest}"})["code"] == -32002
    server.close()
