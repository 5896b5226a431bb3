"""One server, run after run: what it holds late in the day is what it held early on."""

import json
import shutil
import threading
from statistics import median

from support import Failure, MockProvider, Reply, Sandbox, answer, wait_until
from support.delphi import Panel
from support.exchange import Json
from support.mcp_client import Connection
from support.runs import QUESTION, question
from support.stand_in import StandIn
from support.stress import Stress
from support.vitals import MIB, Vitals, needs_proc, release_freed_memory, vitals

RUNS_AT_ONCE = 10  # the last of which is cancelled
SAMPLES = 50
SCORES = dict.fromkeys(("coverage", "agreement", "depth", "calibration", "actionability"), 0.9)

Call = tuple[str, Json, str]  # the tool, its arguments, and the state that it ends in


def mixture(sandbox: Sandbox) -> list[tuple[Call, int]]:
    """Each kind of run, and how many in a hundred are of that kind."""
    mock = sandbox.mock
    sandbox.add_models("one", "broken", "stuck", "arbiter")
    sandbox.add_models("two", "writer", wire="anthropic")
    sandbox.add_models("three", "refuser", wire="responses")
    sandbox.add_models("four", wire="gemini")
    sandbox.configure(defaults={"max_day_usd": 100_000})
    StandIn(sandbox, "claude")
    mock.script("broken", Failure("bad_request"))
    mock.script("refuser", Reply("No.", stop="refusal"))
    mock.script("arbiter", Reply(json.dumps({"gaps": [], **SCORES})))
    mock.script("stuck", answer(pause=threading.Event()))
    written = {"models": ["one", "three"], "synthesiser": "writer"}
    return [
        (("panel", question("one", "two", "three", "four"), "done"), 10),
        (("panel", question("four", "refuser"), "done"), 20),
        (("panel", question("broken"), "failed"), 20),
        (("consult", question("two", "four", synthesiser="writer"), "done"), 15),
        (("vote", {"prompt": QUESTION, "models": ["one", "two", "four"]}, "done"), 10),
        (("refine", {"prompt": QUESTION, "arbiter": "arbiter", **written}, "done"), 5),
        (("sequence", {"prompts": [QUESTION, "And why?"], **written}, "done"), 4),
        (("delphi_query", Panel(sandbox).arguments(), "done"), 3),
        (("consult_agent", {"question": QUESTION, "model": "one"}, "done"), 10),
        (("panel", question("cli/claude", "one"), "done"), 3),
    ]


def run_together(server: Connection, mock: MockProvider, calls: list[Call]) -> None:
    """This reads for itself, since a Connection keeps and searches all that it has received."""
    assert server.process.stdout
    mock.requests.clear()
    stuck = server.start("panel", question("stuck"))
    expected = {server.start(tool, args): state for tool, args, state in calls}
    while expected:
        response = json.loads(server.process.stdout.readline())
        outcome = response["result"]["structuredContent"]
        assert outcome.get("state", "failed") == expected.pop(response["id"]), outcome
    (request,) = wait_until(lambda: mock.calls("stuck"), "the run that is to be cancelled")
    server.notify("notifications/cancelled", requestId=stuck)
    wait_until(lambda: request.hung_up, "the cancel")


@needs_proc
def test_a_server_stays_flat(sandbox: Sandbox, mock: MockProvider, stress: Stress) -> None:
    release_freed_memory(sandbox)
    rounds, (kinds, weights) = stress.size(5, 1000), zip(*mixture(sandbox), strict=True)
    server = Connection(sandbox, "--wait", "600", read=False)
    assert server.process.stdout
    server.process.stdout.readline()
    idle_threads = vitals(server.process.pid).threads

    def at_rest() -> Vitals | None:
        now = vitals(server.process.pid)
        return now if now.threads <= idle_threads and not now.children else None

    samples: list[Vitals] = []
    for number in range(rounds):
        # The first round has nearly every kind, so that all that is loaded once is loaded early.
        calls = stress.random.choices(kinds, weights, k=RUNS_AT_ONCE - 1)
        run_together(server, mock, calls if number else list(kinds[1:]))
        if number % max(rounds // SAMPLES, 1) == 0:
            samples.append(wait_until(at_rest, "every thread and child of the runs to end"))

    fifth = len(samples) // 5
    early, late = samples[fifth : 2 * fifth], samples[-fifth:]
    before, after = (median(each.resident for each in stretch) for stretch in (early, late))
    print(f"{rounds * RUNS_AT_ONCE} runs: {before / MIB:.1f} MiB early, {after / MIB:.1f} late.")
    print(f"Early: {early[-1]}\nLate: {late[-1]}")
    # The quick size ends before the allocator has settled. There, LeakSanitizer is the finer check.
    assert after - before < stress.size(32 * MIB, 3 * MIB)
    # SQLite keeps a closed connection's descriptor for the next, so the count follows the busiest
    # moment so far. A leak would go past that.
    assert late[-1].descriptors <= early[0].descriptors + RUNS_AT_ONCE

    server.listen()
    server.close()
    states = {
        row["state"]: row["n"]
        for row in sandbox.query("SELECT state, count(*) AS n FROM runs GROUP BY state")
    }
    assert states.keys() == {"done", "failed", "cancelled"}
    assert states["cancelled"] == rounds
    assert sum(states.values()) >= rounds * RUNS_AT_ONCE  # a sequence's steps are runs too
    shutil.rmtree(sandbox.state / "runs")  # a folder for each, which pytest would keep
