"""SIGKILL at random moments in every method loses nothing that was stored, and hides no cost."""

import itertools
import queue
import signal
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from random import Random

from support import Reply, Request, Sandbox
from support.audit import audited, is_made
from support.errands import ERRANDS, Errand, mark, marks_in, prepare, reply_to
from support.exchange import Json
from support.runs import dollars
from support.sandbox import PATIENCE, Process
from support.stress import Stress

MOST_KILLS_OF_A_RUN = 4


@dataclass
class Kept:
    """What the store holds of one run, with its children."""

    run_id: str | None = None
    state: str | None = None
    answers: dict[str, str] = field(default_factory=dict)  # by mark
    settled: list[int] = field(default_factory=list)  # amounts
    unknown: list[int] = field(default_factory=list)


class Killer:
    """Starts and kills processes. Each has a URL of its own, so a late request is still its."""

    def __init__(self, sandbox: Sandbox, random: Random) -> None:
        self.sandbox, self.random = sandbox, random
        self.landed: Counter[str] = Counter()
        self._served: dict[int, list[Request]] = defaultdict(list)
        self._arrivals: dict[int, queue.Queue[float]] = {}
        self._sitting = 0
        self._start_up_seconds = 0.01
        self._earlier_runs = 0
        sandbox.mock.default = self._reply

    def _reply(self, request: Request) -> Reply:
        sitting = int(request.path.split("/")[2])
        self._served[sitting].append(request)
        self._arrivals[sitting].put(time.monotonic())
        return replace(reply_to(request), delay=int(request.id, 16) % 4 / 1000)

    def _next_sitting(self) -> None:
        self._sitting += 1
        self._arrivals[self._sitting] = queue.Queue()
        url = f"{self.sandbox.mock.url}/lab-chat/{self._sitting}/v1"
        self.sandbox.configure(providers={"lab-chat": {"base_url": url}})

    def _kill_within(self, process: Process, seconds: float) -> None:
        time.sleep(self.random.uniform(0, seconds))
        process.kill()
        done = process.finish()
        assert done.returncode in (0, -signal.SIGKILL), done

    def begin_a_store(self) -> None:
        """Leave a new store as a kill during its creation does."""
        for file in self.sandbox.state.glob("consult.db*"):
            file.unlink()
        process = self.sandbox.start("list_runs")
        while not (self.sandbox.state / "consult.db").exists() and process.poll() is None:
            time.sleep(0.0002)
        self._kill_within(process, 0.01)
        with audited(self.sandbox.state) as store:
            self.landed["making the store" if not is_made(store) else "outside a run"] += 1

    def _kill_during(self, tool: str, arguments: Json, calls_left: int) -> None:
        """Counting requests, rather than time alone, keeps the aim true on a loaded machine."""
        self._next_sitting()
        began, process = time.monotonic(), self.sandbox.start(tool, arguments)
        requests = self.random.randint(0, calls_left)
        arrivals = [self._arrivals[self._sitting].get(timeout=PATIENCE) for _ in range(requests)]
        if arrivals:
            self._start_up_seconds = arrivals[0] - began
        self._kill_within(process, 0.005 if arrivals else self._start_up_seconds * 1.2)

    def _count_runs(self) -> int:
        with audited(self.sandbox.state) as store:
            return store.execute("SELECT count(*) FROM runs").fetchone()[0] if is_made(store) else 0

    def _read(self) -> Kept:
        with audited(self.sandbox.state) as store:
            newer = "SELECT id, state FROM runs ORDER BY rowid LIMIT -1 OFFSET ?"
            runs = store.execute(newer, [self._earlier_runs]).fetchall() if is_made(store) else []
            kept = Kept(*runs[0]) if runs else Kept()
            for run_id, _ in runs:
                for (text,) in store.execute("SELECT text FROM calls WHERE run_id = ?", [run_id]):
                    kept.answers |= dict.fromkeys(marks_in(text or ""), text)
                charges = "SELECT amount, reserved, settled, known FROM charges WHERE run_id = ?"
                for amount, reserved, settled, known in store.execute(charges, [run_id]):
                    assert known if settled else (amount, known) == (reserved, 0)
                    (kept.settled if settled else kept.unknown).append(amount)
            return kept

    def _check(self, before: Kept, first_sitting: int) -> Kept:
        """Hold the store, after a sitting, against what it had before and what the mock served."""
        kept = self._read()
        assert before.answers.items() <= kept.answers.items(), "A stored answer was lost."
        served = [r for n in range(first_sitting, self._sitting + 1) for r in self._served[n]]
        answered = {(r.model, r.text) for r in served if mark(r) in before.answers}
        again = [r for r in self._served[self._sitting] if (r.model, r.text) in answered]
        assert not again, "A stored answer was paid for again."

        stored = [r for r in served if mark(r) in kept.answers]
        assert sorted(kept.settled) == sorted(round(dollars(r.billed) * 1e9) for r in stored)
        lost = [r for r in served if mark(r) not in kept.answers]
        assert len(kept.unknown) >= max(len(lost), len(before.unknown))
        assert sum(kept.unknown) >= sum(dollars(r.billed) * 1e9 for r in lost)
        return kept

    def torment(self, errand: Errand, kills: int) -> None:
        """Kill a run and then its resumes, and let the last resume finish."""
        self._next_sitting()
        tool, arguments = errand.tool, errand.arguments(self.sandbox)
        self._earlier_runs = self._count_runs()
        kept, first_sitting = Kept(), self._sitting + 1
        for _ in range(kills):
            self._kill_during(tool, arguments, errand.calls - len(kept.answers))
            before, kept = kept, self._check(kept, first_sitting)
            self.landed[place_of_kill(before, kept)] += 1
            if kept.run_id:
                tool, arguments = "resume_run", {"run_id": kept.run_id}
            if kept.state == "done":
                break

        self._next_sitting()
        result = self.sandbox.call(tool, arguments)
        kept = self._check(kept, first_sitting)
        assert (result["state"], kept.state, result["partial"]) == ("done", "done", False), result
        assert len(kept.answers) == errand.calls, errand.tool
        assert result["cost_known"] == (not kept.unknown)
        assert abs(result["cost_usd"] - sum(kept.settled + kept.unknown) / 1e9) < 1e-5
        self.sandbox.mock.requests.clear()
        self._served.clear()


def place_of_kill(before: Kept, after: Kept) -> str:
    """A resume that had changed nothing yet is not counted as inside its run."""
    if after.state != "running" or before == after:
        return "outside a run"
    return "inside a resume" if before.run_id else "inside a run"


def test_kills_lose_no_answer_and_every_run_resumes(sandbox: Sandbox, stress: Stress) -> None:
    prepare(sandbox)
    killer = Killer(sandbox, stress.random)
    landed, wanted = killer.landed, stress.size(12, 1000)

    for round_number in itertools.count():
        for _ in range(stress.size(2, 4)):
            killer.begin_a_store()
        for errand in stress.random.sample(ERRANDS, len(ERRANDS)):
            killer.torment(errand, stress.random.randint(1, MOST_KILLS_OF_A_RUN))
        if landed["inside a run"] + landed["inside a resume"] >= wanted:
            break
        assert round_number < wanted / 2, f"The kills keep missing: {landed}"

    print(f"{landed.total()} kills: {dict(landed)}")
    for place in stress.size((), ("making the store", "inside a run", "inside a resume")):
        assert landed[place] >= 10
