"""A user's programs, which test_python.py runs by name and checks with mypy.

The mock has ada, bob and cy, who answer at once, `slow`, who never does, and `down`, who fails.
"""

import asyncio
import contextlib
import json
import multiprocessing
import os
import pickle
import sys
import tempfile
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import consult as package
from consult import (
    Capsule,
    ConsultError,
    ModelSpec,
    PanelResult,
    ProgressEvent,
    ReviewCapsule,
    Status,
    artifacts,
    call,
    consult,
    panel,
    refine,
    sequence,
    synthesise,
    vote,
)

QUESTION = "Polars or DuckDB?"
Error = TypeVar("Error", bound=BaseException)


async def raised(kind: type[Error], work: Awaitable[object]) -> Error:
    try:
        await work
    except kind as error:
        return error
    raise AssertionError(f"{kind.__name__} was not raised.")


async def stalled() -> tuple["asyncio.Task[PanelResult]", str]:
    """A panel and its run's id, once ada has answered and `slow` is being waited for."""
    answered: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def watch(event: ProgressEvent) -> None:
        if event.event == "call_finished" and event.slug == "ada" and event.run_id:
            answered.set_result(event.run_id)

    task = asyncio.create_task(panel(QUESTION, ["ada", "slow"], on_progress=watch))
    return task, await answered


async def states() -> list[str]:
    return [run.state for run in (await call("get_run")).runs]


def ask(model: str) -> PanelResult:
    return asyncio.run(panel(QUESTION, [model]))


async def gets_a_verdict() -> None:
    result = await consult(QUESTION, tier="pair")
    assert result.synthesis is not None
    assert "Use the simpler one." in result.synthesis
    assert result.cost_usd > sum(entry.cost_usd for entry in result.manifest) > 0
    assert (result.state, result.partial, result.partial_reason) == ("done", False, None)

    entry = result.manifest[0]
    assert entry.status is Status.OK
    assert f"{entry.status}" == "OK"
    assert isinstance(entry.capsule, Capsule)
    assert entry.capsule.key_points == ["It has fewer moving parts."]

    assert result.to_dict() == (await call("get_run", run_id=result.run_id)).to_dict()
    assert type(result.to_dict()["manifest"][0]) is dict
    assert json.loads(json.dumps(result)) == result
    assert pickle.loads(pickle.dumps(result)).manifest[0].status is Status.OK


async def uses_each_method() -> None:
    Path("notes.txt").write_text("Ten gigabytes.")
    members = [ModelSpec(model="ada", stance="cost", slug="miser"), ModelSpec("bob")]
    asked = await panel("Polars oder DuckDB? 🦆", members, attachments=(Path("notes.txt"),))
    assert [(each.slug, each.stance) for each in asked.manifest] == [
        ("miser", "cost"),
        ("bob", None),
    ]
    assert asked.attachments[0].bytes == len("Ten gigabytes.")

    verdict = await synthesise(asked.run_id, by_model="cy")
    assert (verdict.source_run_id, verdict.synthesiser) == (asked.run_id, "cy")

    refined = await refine(QUESTION, members, arbiter="arbiter", threshold=0.85)
    assert (refined.converged, refined.rounds_completed) == (True, 1)
    assert refined.verdicts[0].score == 0.9
    assert refined.final_manifest[0].slug.startswith("miser")

    steps = await sequence(["First?", "Second?"], ["ada", "bob"])
    assert [step.step for step in steps.steps] == [1, 2]
    assert steps.final_synthesis == steps.steps[1].synthesis

    poll = await vote("Which one?", ["ada", "bob", "cy"])
    assert (poll.calls, poll.unanimous, poll.votes[0].members) == (2, True, ["ada", "bob"])


async def reads_a_dry_run() -> None:
    result = await consult(QUESTION, ["ada", "bob"], dry_run=True)
    assert (result.partial, result.synthesis, result.manifest) == (True, None, [])
    assert result.estimated_usd
    assert [planned.slug for planned in result.plan if planned.role == "member"] == ["ada", "bob"]


async def calls_other_tools() -> None:
    memory = {"title": "Kettle", "content": "The kettle is in the shed."}
    added = await call("rag_add_memory", memory, category="other")
    found = await call("rag_search", query="kettle")
    assert found.hits[0].documentId == found["hits"][0]["documentId"] == added.documentId

    result = await panel("Where is the kettle?", ["ada"], doc_ids=[added.documentId])
    assert result["passages"][0]["documentId"] == added.documentId


async def reads_a_later_release() -> None:
    entries = [
        {"status": "ASLEEP", "mood": {"is": "fine"}, "capsule": {"kind": "poem", "lines": 3}},
        {"status": "OK", "capsule": {"kind": "review", "findings": [{"summary": "Leak"}]}},
    ]
    result = PanelResult({"manifest": entries, "carbon_g": 2})
    later, review = result.manifest
    assert result.carbon_g == 2  # type: ignore[attr-defined]
    assert (later.status, later["mood"]) == ("ASLEEP", {"is": "fine"})
    assert later.capsule == {"kind": "poem", "lines": 3}
    assert isinstance(review.capsule, ReviewCapsule)
    assert review.capsule.findings[0].summary == "Leak"
    assert not hasattr(result, "synthesys")


async def gets_typed_errors() -> None:
    unknown = await raised(package.UnknownModelError, panel(QUESTION, ["adda"]))
    assert (unknown.code, unknown.run_id) == ("unknown_model", None)
    assert "ada" in str(unknown)

    failed = await raised(package.UpstreamError, panel(QUESTION, ["down"]))
    copy = pickle.loads(pickle.dumps(failed))
    assert failed.run_id
    assert (type(copy), str(copy), copy.run_id) == (type(failed), str(failed), failed.run_id)

    await raised(package.RunNotFoundError, synthesise("20200101-000000-abcdef"))
    await raised(package.InvalidInputError, panel(" ", ["ada"]))
    await raised(package.InvalidInputError, panel(QUESTION, effort="most"))  # type: ignore[arg-type]
    await raised(package.InvalidInputError, call("panel", promt=QUESTION))
    await raised(package.InvalidInputError, call("get_run\0"))
    await raised(TypeError, panel(b"Bytes?", ["ada"]))  # type: ignore[arg-type]
    await raised(ValueError, panel(QUESTION, ["ada"], max_run_usd=float("nan")))
    assert await states() == ["failed"]


async def hears_progress() -> None:
    heard: list[ProgressEvent] = []

    async def listen(event: ProgressEvent) -> None:
        await asyncio.sleep(0)
        assert threading.current_thread() is threading.main_thread()
        heard.append(event)

    result = await panel(QUESTION, ["ada", "bob"], on_progress=listen)
    assert (heard[0].event, heard[-1].event) == ("run_started", "run_finished")
    assert {event.run_id for event in heard} == {result.run_id}
    finished = {event.slug: event.status for event in heard if event.event == "call_finished"}
    assert finished == {"ada": "OK", "bob": "OK"}


async def has_a_callback_that_raises() -> None:
    def listen(event: ProgressEvent) -> None:
        if event.event == "call_started":
            raise ZeroDivisionError

    await raised(ZeroDivisionError, panel(QUESTION, ["slow"], on_progress=listen))
    assert await states() == ["cancelled"]


async def formats_uris_in_each_task() -> None:
    async def uri_under(base: str) -> None:
        artifacts.set_resource_uri_formatter(lambda run_id, slug: f"{base}/{run_id}/{slug}")
        result = await panel(QUESTION, ["ada"])
        assert result.manifest[0].resource_uri == f"{base}/{result.run_id}/ada"

        artifacts.reset_resource_uri_formatter()
        stored = await call("get_run", run_id=result.run_id)
        assert stored.manifest[0].resource_uri == f"consult://runs/{result.run_id}/responses/ada"

    await asyncio.gather(uri_under("https://a.example"), uri_under("/é" * 400))


async def has_a_formatter_that_fails() -> None:
    artifacts.set_resource_uri_formatter(lambda run_id, slug: str(1 / 0))
    await raised(ZeroDivisionError, panel(QUESTION, ["ada"]))
    artifacts.set_resource_uri_formatter(lambda run_id, slug: None)  # type: ignore[arg-type,return-value]
    assert "NoneType" in str(await raised(TypeError, panel(QUESTION, ["ada"])))


async def cancels_a_task() -> None:
    task, run_id = await stalled()
    task.cancel()
    await raised(asyncio.CancelledError, task)
    run = await call("get_run", run_id=run_id)
    assert (run.state, run.manifest[0].slug, run.manifest[0].status) == ("cancelled", "ada", "OK")


async def times_out() -> None:
    task, _ = await stalled()
    await raised(asyncio.TimeoutError, asyncio.wait_for(task, 0.01))
    assert await states() == ["cancelled"]


async def cancels_at_once() -> None:
    for _ in range(20):
        task = asyncio.create_task(panel(QUESTION, ["slow"]))
        await asyncio.sleep(0)
        task.cancel()
        await raised(asyncio.CancelledError, task)
    assert set(await states()) <= {"cancelled"}


async def is_cancelled_from_elsewhere() -> None:
    task, run_id = await stalled()
    await call("cancel_run", run_id=run_id)
    result = await task
    assert (result.state, result.partial, result.peer_ranking) == ("cancelled", True, [])


async def makes_a_hundred_calls() -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    started = asyncio.Semaphore(0)

    def count(event: ProgressEvent) -> None:
        if event.event == "run_started":
            started.release()

    tasks = [asyncio.create_task(panel(QUESTION, ["slow"], on_progress=count)) for _ in range(100)]
    for _ in tasks:
        await started.acquire()
    assert await asyncio.to_thread(str, "free") == "free"
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    assert all(task.cancelled() for task in tasks)


def has_a_loop_in_each_thread() -> None:
    models = ["ada", "bob", "cy"] * 3
    with ThreadPoolExecutor(len(models)) as pool:
        assert [result.manifest[0].slug for result in pool.map(ask, models)] == models


def changes_its_home() -> None:
    ask("ada")
    os.environ["CONSULT_HOME"] = tempfile.mkdtemp()
    assert asyncio.run(states()) == []


def holds_the_store() -> bool:
    store = (Path.home() / ".consult/consult.db").stat()
    for descriptor in map(int, os.listdir("/dev/fd")):
        with contextlib.suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), store):
                return True
    return False


def forks_between_calls() -> None:
    ask("ada")
    assert holds_the_store()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert not pool.apply(holds_the_store)
        results = pool.map(ask, ["bob", "cy"])
        ask("ada")
    assert [result.manifest[0].slug for result in results] == ["bob", "cy"]
    assert asyncio.run(states()) == ["done"] * 4


async def forks_during_a_call() -> None:
    task, _ = await stalled()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        refusal = await raised(ConsultError, asyncio.to_thread(pool.apply, ask, ["bob"]))
        assert "spawn" in str(refusal)
        task.cancel()
        await raised(asyncio.CancelledError, task)
        assert await states() == ["cancelled"]


async def asks_an_agent() -> None:
    print((await call("ask_agent", agent="codex", question=QUESTION)).answer)


async def forks_and_cancels_an_agent() -> None:
    task = asyncio.create_task(panel(QUESTION, ["cli/claude"]))
    await asyncio.to_thread(os.read, sys.stdin.fileno(), 1)
    with multiprocessing.get_context("fork").Pool(1):  # its worker has a copy of every pipe
        task.cancel()
        await raised(asyncio.CancelledError, task)
        print("cancelled", flush=True)
        await asyncio.to_thread(os.read, sys.stdin.fileno(), 1)


async def waits_for_ctrl_c() -> None:
    task, _ = await stalled()
    print("waiting", flush=True)
    await task


def exits_with_a_loop_left_open() -> None:
    global abandoned
    abandoned = asyncio.new_event_loop()
    abandoned.set_exception_handler(lambda loop, complaint: None)  # of the task left pending
    abandoned.run_until_complete(stalled())


def exits_with_a_daemon_waiting() -> None:
    ready = threading.Event()

    async def wait() -> None:
        task, _ = await stalled()
        ready.set()
        await task

    threading.Thread(target=asyncio.run, args=[wait()], daemon=True).start()
    ready.wait()


abandoned: asyncio.AbstractEventLoop

if __name__ == "__main__":
    program: Callable[[], object] = globals()[sys.argv[1]]
    if asyncio.iscoroutine(begun := program()):
        asyncio.run(begun)
