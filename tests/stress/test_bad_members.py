"""One bad member never stalls the rest, whether it is a provider or an advisor."""

import json
import threading
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

import pytest

from support import WIRES, MockProvider, Reply, Request, Sandbox, answer, wait_until
from support.exchange import Json
from support.hostile import FAULTS, TEXT, garble, good_stream
from support.mcp_client import Connection
from support.runs import entry, question, statuses
from support.stand_in import CLAUDE_INIT, StandIn, is_alive
from support.stress import Stress
from support.vitals import MIB, needs_proc, release_freed_memory, vitals

pytestmark = needs_proc

GOOD = "Use the simpler one."
MEMORY_FOR_EACH = 96 * MIB  # a line may reach 32 MiB, and a buffer is copied as it grows


def add_good_members(sandbox: Sandbox) -> list[str]:
    release_freed_memory(sandbox)
    return [sandbox.add_models(f"good-{wire}", wire=wire)[0] for wire in WIRES]


def read(server: Connection, run_id: str, slug: str) -> str:
    return str(server.call("get_run", {"run_id": run_id, "slug": slug})["text"])


def cancel_once_the_good_have_answered(
    sandbox: Sandbox, asked: Json, good: list[str], bad_are_at_it: Callable[[], bool]
) -> None:
    """The good answer only after the bad have begun, and can be read before the bad have ended."""
    begun = threading.Event()
    sandbox.mock.default = answer(GOOD, wait=begun)
    server = Connection(sandbox, "--wait", "0")
    run = {"run_id": server.call("panel", asked)["run_id"]}
    wait_until(bad_are_at_it, "the bad members to begin")
    begun.set()

    def stored() -> set[str]:
        manifest = server.call("get_run", run).get("manifest", [])
        return {each["slug"] for each in manifest if each["status"] == "OK"}

    wait_until(lambda: stored() == set(good), "the good members' answers")
    assert all(read(server, run["run_id"], slug).startswith(GOOD) for slug in good)
    assert bad_are_at_it()

    server.call("cancel_run", run)
    wait_until(lambda: server.call("get_run", run)["state"] == "cancelled", "the cancel")
    assert stored() == set(good)
    server.close()


def run_to_the_end(server: Connection, asked: Json, good: list[str]) -> Json:
    server.call("panel", question(*good))
    before = vitals(server.process.pid).peak
    result = server.call("panel", asked)
    while result["state"] == "running":
        result = server.call("get_run", {"run_id": result["run_id"]})

    growth, bad_count = vitals(server.process.pid).peak - before, len(asked["models"]) - len(good)
    print(f"Peak memory grew by {growth / MIB:.0f} MiB for {bad_count} bad.")
    assert growth < bad_count * MEMORY_FOR_EACH
    assert result["state"] == "done"
    assert {statuses(result)[slug] for slug in good} == {"OK"}
    return result


@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_provider(sandbox: Sandbox, mock: MockProvider, stress: Stress, name: str) -> None:
    fault, loose, good = FAULTS[name], threading.Event(), add_good_members(sandbox)
    wires = stress.random.sample(WIRES, stress.size(1, len(WIRES)))
    bad = [sandbox.add_models(f"bad-{wire}", wire=wire)[0] for wire in wires]
    for slug in bad:
        mock.script(slug, fault.reply(loose))
    asked = question(*bad, *good)

    def open_calls() -> int:
        return sum(call.ended is None for slug in bad for call in mock.calls(slug))

    cancel_once_the_good_have_answered(sandbox, asked, good, lambda: open_calls() == len(bad))
    wait_until(lambda: not open_calls(), "consult to hang up")

    loose.set()
    if fault.status == "TIMEOUT":
        sandbox.configure(models={slug: {"default_timeout_s": 1} for slug in bad})
    server = Connection(sandbox)
    result = run_to_the_end(server, asked, good)

    for slug in bad:
        member = entry(result, slug)
        assert member["status"] == fault.status, member
        if fault.status == "OK":
            assert read(server, result["run_id"], slug) == TEXT
        else:
            assert fault.words in member["error"]
    wait_until(lambda: not open_calls(), "consult to hang up")
    server.close()


FLOODS = {
    "output": ("stdout", "lines " * 100 + "\n"),
    "one line": ("stdout", "no line end " * 50),
    "errors": ("stderr", "noise " * 100),
    "events": ("stdout", json.dumps(CLAUDE_INIT | {"cwd": "far/" * 1000}) + "\n"),
}


@pytest.mark.parametrize("name", [*FLOODS, "deaf"])
def test_a_bad_advisor(sandbox: Sandbox, stress: Stress, name: str) -> None:
    """None reads its prompt, which is more than a pipe holds. `deaf` ignores every signal."""
    good, claude, flood = add_good_members(sandbox), StandIn(sandbox, "claude"), FLOODS.get(name)
    asked = question("cli/claude", *good, prompt="More than a pipe holds. " * 4000)

    def play(pace: str) -> None:
        step: Any = [pace, *flood] if flood else "hang"
        claude.play(CLAUDE_INIT, "daemonise", step, reads_prompt=False)

    def living() -> int:
        return sum(map(is_alive, claude.noted("pids")))

    play("trickle")
    cancel_once_the_good_have_answered(sandbox, asked, good, lambda: living() == 2)
    assert not living()
    if flood and not stress.size(name == "one line", True):
        return  # the others take 128 MiB to reach their limit

    play("flood")
    server = Connection(sandbox, env={} if flood else {"CONSULT_TIMEOUT_SEC": "2"})
    member = entry(run_to_the_end(server, asked, good), "claude")

    assert member["status"] == ("MALFORMED" if flood else "TIMEOUT"), member
    assert not living()
    server.close()


def test_garbled_streams(sandbox: Sandbox, mock: MockProvider, stress: Stress) -> None:
    good = add_good_members(sandbox)
    bad = [sandbox.add_models(f"{wire}{n}", wire=wire)[0] for wire in WIRES for n in range(8)]
    sandbox.configure(defaults={"max_run_usd": 1000, "max_day_usd": 100_000})
    seeds: dict[str, float] = {}

    def garbled(request: Request) -> Reply:
        stream = garble(good_stream(request), Random(seeds[request.model]))
        return Reply(raw=stream, headers={"content-type": "text/event-stream"})

    for slug in bad:
        mock.script(slug, garbled)
    server, seen = Connection(sandbox), Counter[str]()
    for _ in range(stress.size(1, 40)):
        seeds.update((slug, stress.random.random()) for slug in bad)
        mock.requests.clear()
        run_id = server.call("panel", question(*bad, *good))["run_id"]

        calls = sandbox.query(
            "SELECT slug, status, text, error FROM calls WHERE run_id = ?", run_id
        )
        assert {call["slug"] for call in calls} == {*bad, *good}
        for call in calls:
            seen[call["status"]] += call["slug"] in bad
            assert call["status"] == "OK" or call["slug"] in bad
            usable = call["status"] in ("OK", "TRUNCATED")
            assert (bool(call["text"]), bool(call["error"])) == (usable, not usable), call
            assert len(mock.calls(call["slug"])) <= 3
    assert not sandbox.query("SELECT * FROM charges WHERE amount < 0 OR NOT settled")
    print(dict(seen))
    assert all(seen[status] for status in ("OK", "MALFORMED", "ERROR"))
    server.close()
