"""Short ways to ask for a run and to read it back."""

import threading
from dataclasses import dataclass
from typing import Any

import pytest

from .exchange import Json, Usage, answer
from .sandbox import WIRES, Process, Sandbox, wait_until

QUESTION = "Polars or DuckDB for 10 GB of Parquet?"

every_wire = pytest.mark.parametrize("wire", WIRES)


def question(*models: str | Json, **more: Any) -> Json:
    """Arguments for `panel` or `consult` that make exactly one call for each member."""
    return {"prompt": QUESTION, "models": list(models), "extract_capsules": False, **more}


def entry(result: Json, slug: str) -> Json:
    (found,) = (each for each in result["manifest"] if each["slug"] == slug)
    return dict(found)


def statuses(result: Json) -> dict[str, str]:
    return {each["slug"]: each["status"] for each in result["manifest"]}


def answer_text(sandbox: Sandbox, result: Json, slug: str) -> str:
    """The first page of a member's answer."""
    return str(sandbox.call("get_run", {"run_id": result["run_id"], "slug": slug})["text"])


def only_run(sandbox: Sandbox) -> Json:
    """The one run that the sandbox has started, as another process lists it."""
    (run,) = sandbox.call("get_run")["runs"]
    return dict(run)


def dollars(usage: Usage) -> float:
    """What tokens cost at the prices that Sandbox.add_models gives by default."""
    return (usage.input * 1 + usage.output * 2) / 1e6


def about(usd: float) -> object:
    """Equal to a sum of money, give or take the rounding of each call to a millionth."""
    return pytest.approx(usd, abs=1e-5)


def stored_answer(sandbox: Sandbox, run_id: str, slug: str) -> bool:
    """Whether another process can see that a member has answered."""
    progress = sandbox.call("get_run", {"run_id": run_id, "wait_sec": 0})
    return any(e["slug"] == slug and e["status"] == "OK" for e in progress.get("manifest", []))


@dataclass
class StalledRun:
    """A `consult` run in which ada and bob have answered, and `slow` is halfway through."""

    process: Process
    run_id: str
    release: threading.Event  # lets `slow` finish, now and whenever it is asked again


def start_stalled_run(sandbox: Sandbox, **more: Any) -> StalledRun:
    mock, release = sandbox.mock, threading.Event()
    models = sandbox.add_models("ada", "bob", "slow")
    sandbox.add_models("judge")
    mock.script("ada", answer("Polars is quicker."))
    mock.script("bob", answer("DuckDB spills to disk."))
    mock.script("slow", answer("Measure both. " * 40, pause=release))
    process = sandbox.start("consult", question(*models, synthesiser="judge", **more))
    wait_until(lambda: len(mock.requests) == 3, "every member to be asked")
    run_id = only_run(sandbox)["run_id"]
    wait_until(lambda: all(stored_answer(sandbox, run_id, slug) for slug in ("ada", "bob")))
    return StalledRun(process, run_id, release)
