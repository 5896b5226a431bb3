"""The server ends promptly when told to, whatever it is doing, and loses no work."""

import json
import os
import signal

import pytest

from support import MockProvider, Sandbox, wait_until
from support.mcp_client import Connection, stall
from support.runs import only_run, question, statuses, stored_answer

pytestmark = pytest.mark.threads

EXIT_LIMIT = 2 + 1  # the promise, and a second for a machine that is busy with other tests

every_ending = pytest.mark.parametrize("ending", ["EOF", "SIGINT", "SIGTERM", "SIGHUP"])


def end(server: Connection, ending: str) -> None:
    if ending == "EOF":
        server.end_input()
    else:
        server.process.send_signal(signal.Signals[ending])
    assert server.process.wait(EXIT_LIMIT) == 0


def test_requests_can_be_piped_in(sandbox: Sandbox) -> None:
    requests = [
        {"method": "initialize", "params": {"protocolVersion": "2025-11-25"}},
        {"method": "tools/call", "params": {"name": "get_run"}},
    ]
    lines = [json.dumps({"jsonrpc": "2.0", "id": n, **each}) for n, each in enumerate(requests)]

    done = sandbox.run("serve", stdin="\n".join(lines))

    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout.splitlines()[1])["result"]["structuredContent"]["runs"] == []


@every_ending
@pytest.mark.parametrize("wait", ["0", "60"])
def test_an_unfinished_run_can_be_resumed(
    sandbox: Sandbox, mock: MockProvider, ending: str, wait: str
) -> None:
    release = stall(sandbox)
    server = Connection(sandbox, "--wait", wait)
    call = server.start("panel", question(*sandbox.add_models("ada"), "slow"))
    wait_until(lambda: mock.calls("slow"))
    run_id = only_run(sandbox)["run_id"]
    wait_until(lambda: stored_answer(sandbox, run_id, "ada"))

    end(server, ending)

    assert run_id in json.dumps(server.outcome(call))
    assert only_run(sandbox)["state"] == "interrupted"
    release.set()
    resumed = Connection(sandbox).call("resume_run", {"run_id": run_id})
    assert statuses(resumed) == {"ada": "OK", "slow": "OK"}
    assert len(mock.calls("ada")) == 1


@pytest.mark.parametrize("ending", ["EOF", "SIGTERM"])
def test_a_client_that_does_not_read_blocks_nothing(
    sandbox: Sandbox, mock: MockProvider, ending: str
) -> None:
    sandbox.add_models("ada")
    server = Connection(sandbox, read=False)
    for _ in range(500):
        server.send("tools/list")
    server.start("panel", question("ada"))

    wait_until(lambda: mock.calls("ada"), "the last request to be served")
    end(server, ending)


def test_a_late_reader_misses_nothing(sandbox: Sandbox) -> None:
    server = Connection(sandbox, read=False, preexec_fn=lambda: os.set_blocking(1, False))
    ids = [server.send("tools/list") for _ in range(40)]
    server.start("get_run")
    wait_until(sandbox.state.exists, "the last request to be served")

    server.listen()
    assert all(server.response(id)["result"]["tools"] for id in ids)


def test_a_client_that_closes_the_output_ends_the_server(sandbox: Sandbox) -> None:
    server = Connection(sandbox, version=None, read=False)
    server.process.stdout.close()

    def is_gone() -> bool:
        try:
            server.send("ping")
        except BrokenPipeError:
            return True
        return False

    wait_until(is_gone, "the server to end")
    assert server.process.wait(EXIT_LIMIT) == 0


@pytest.mark.parametrize("ending", ["EOF", "SIGINT"])
def test_stuck_work_does_not_hold_up_the_exit(sandbox: Sandbox, ending: str) -> None:
    sandbox.add_models("ada")
    (sandbox.cwd / ".git/objects").mkdir(parents=True)
    gate = sandbox.home / "gate"
    os.mkfifo(gate)
    (sandbox.bin / "git").unlink()
    (sandbox.bin / "git").write_text(f"#!/bin/sh\nread line < '{gate}'\n")
    (sandbox.bin / "git").chmod(0o755)
    sandbox.env["TSAN_OPTIONS"] += ":report_thread_leaks=0"  # abandoning them is the point
    server = Connection(sandbox)
    server.start("panel", question("ada", attachments=[{"source": "git_diff", "base": "HEAD"}]))

    with gate.open("w"):  # opens when git has started, and lets it go on closing
        end(server, ending)
