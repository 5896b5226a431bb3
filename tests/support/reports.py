"""A run of each method with lifelike answers, and a way to read its report."""

import json
import re
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path

from . import delphi, reviewing
from .exchange import Failure, Json, Reply, Request, answer
from .runs import QUESTION
from .sandbox import Sandbox
from .workflows import add_two_stages

NAMES = ["ada", "bob", "cyd"]
HOSTILE = """<script>alert(1)</script> <img src=x onerror=alert(2)> "><iframe src=//example.com>
[a](javascript:alert(3)) [b](JaVaScRiPt:alert(4)) [c](&#106;avascript:alert(5))
[d](< javascript:alert(6)>) [e](data:text/html,hello) <javascript:alert(7)> [f](//example.com)
[g](https://example.com/"onfocus="alert(8)) ![h](https://example.com/pixel.png) &lt;svg&gt;"""

_ANSWERS = {
    "ada": """Use **DuckDB**. It reads Parquet in place and spills to disk.

# How they compare

| Engine | Peak memory | Spills |
|---|--:|---|
| DuckDB | 2 GB | yes |
| Polars | 14 GB | in part |

```sql
SELECT region, sum(total) FROM 'orders/*.parquet' GROUP BY region;
```

- [x] Joins larger than memory
- [ ] A frame API""",
    "bob": "DuckDB is the safer default.\n\n" + "Its planner prunes row groups unasked. " * 40,
    "cyd": "Polars is quicker if the data fits.\n\n> Use `scan_parquet`, and collect last.",
}
_VERDICT = """## Verdict

Use **DuckDB**: two of three chose it, because it spills to disk when a join outgrows memory.

## Dissent

One member expects Polars to be quicker when the data fits. Time both on a sample."""


def _seat(sandbox: Sandbox) -> Json:
    sandbox.add_models(
        *NAMES, "judge", pricing={"input_usd_per_mtok": 5, "output_usd_per_mtok": 25}
    )
    for place, (name, text) in enumerate(_ANSWERS.items()):
        capsule = {"position": text.split(".")[0].replace("*", ""), "confidence": 0.9 - place / 8}
        sandbox.mock.script(name, answer(text, capsule, delay=place / 20))
    sandbox.mock.script("judge", Reply(_VERDICT))
    return {"prompt": QUESTION, "models": NAMES, "synthesiser": "judge"}


def consult(sandbox: Sandbox, **more: object) -> Json:
    (sandbox.cwd / "schema.sql").write_text("CREATE TABLE orders (region TEXT);")
    prompt = f"{QUESTION}\n\nThe job runs nightly on a machine with 16 GB of memory."
    asked = {"prompt": prompt, "attachments": [{"path": "schema.sql"}]}
    return sandbox.call("consult", _seat(sandbox) | asked | more)


def _partial(sandbox: Sandbox) -> Json:
    arguments = _seat(sandbox)
    sandbox.mock.script("cyd", Failure("no_credit"))
    return sandbox.call("consult", arguments)


def _failed(sandbox: Sandbox) -> Json:
    sandbox.mock.default = Failure("no_credit")
    return sandbox.call_error("panel", {"prompt": QUESTION, "models": sandbox.add_models("ada")})


def _ranked(sandbox: Sandbox) -> Json:
    _seat(sandbox)
    for name in NAMES:
        sandbox.mock.script(name, answer(_ANSWERS[name]), Reply('{"ranking": ["A", "B"]}'))
    return sandbox.call("panel", {"prompt": QUESTION, "models": NAMES, "peer_rank": True})


def _refine(sandbox: Sandbox) -> Json:
    def scores(level: float, *gaps: str) -> Reply:
        names = ("coverage", "agreement", "depth", "calibration", "actionability")
        said = {"gaps": gaps, "reasoning": "Memory decides it."}
        return Reply(json.dumps(dict.fromkeys(names, level) | said))

    arguments = _seat(sandbox)
    sandbox.mock.script("judge", scores(0.6, "Nobody measured it."), scores(0.9), Reply(_VERDICT))
    return sandbox.call("refine", arguments)


def _sequence(sandbox: Sandbox) -> Json:
    arguments = _seat(sandbox)
    return sandbox.call("sequence", {"prompts": [arguments.pop("prompt"), "And then?"]} | arguments)


def _vote(sandbox: Sandbox) -> Json:
    for name, count in zip(sandbox.add_models(*NAMES), (25, 24, 25), strict=True):
        sandbox.mock.script(name, Reply(f"I sieved them.\n\nFinal answer: {count}"))
    return sandbox.call("vote", {"prompt": "How many primes are below 100?", "models": NAMES})


def _eval(sandbox: Sandbox) -> Json:
    def solve(request: Request) -> Reply:
        number = int(re.findall(r"Double (\d+)", request.prompt)[0])
        return Reply(f"Final answer: {2 * number + (NAMES.index(request.model) == number)}")

    sandbox.mock.default = solve
    rows = (json.dumps({"question": f"Double {n}", "answer": 2 * n}) for n in range(4))
    (sandbox.cwd / "sums.jsonl").write_text("\n".join(rows))
    return sandbox.call("eval", {"file": "sums.jsonl", "models": sandbox.add_models(*NAMES)})


def split_delphi(sandbox: Sandbox, **more: object) -> Json:
    panel = delphi.Panel(sandbox)
    panel.script("bob", "stance", delphi.stances("partly", "unsure"), delphi.AGREE)
    panel.script("cyd", "stance", delphi.stances("disagree", "unsure", reason="It is slower."))
    return panel.query(**more)


def _review(sandbox: Sandbox) -> Json:
    reviewing.plant_bug(sandbox)
    stray = reviewing.finding("Nothing checks run().", file="main.c", code="", severity="low")
    sandbox.mock.script("ada", reviewing.found(reviewing.finding(), stray))
    sandbox.mock.script("bob", reviewing.found(reviewing.finding()))
    return reviewing.review(sandbox, "ada", "bob")


def _workflow(sandbox: Sandbox) -> Json:
    add_two_stages(sandbox)
    return sandbox.call("run_workflow", {"workflow": "two", "prompt": "Move to DuckDB."})


def _chat(sandbox: Sandbox) -> Json:
    sandbox.add_models("ada")
    sandbox.mock.script("ada", Reply(_ANSWERS["ada"]), Reply("Set `memory_limit`."))
    first = sandbox.call("consult_agent", {"question": QUESTION, "model": "ada"})
    follow = {"conversationId": first["conversationId"], "message": "How do I bound it?"}
    return sandbox.call("continue_conversation", follow)


def _ask_again(sandbox: Sandbox) -> Json:
    sandbox.add_models("ada")
    sandbox.mock.script("ada", Reply("DuckDB."), Reply("It spills."))
    first = sandbox.call("ask_agent", {"agent": "ada", "question": QUESTION})
    again = {"agent": "ada", "question": "Why?", "session_id": first["session_id"]}
    return sandbox.call("ask_agent", again)


def _ask_many(sandbox: Sandbox) -> Json:
    sandbox.mock.default = lambda request: Reply(_ANSWERS[request.model])
    return sandbox.call("ask_agents", {"question": QUESTION, "agents": sandbox.add_models(*NAMES)})


def _ping(sandbox: Sandbox) -> Json:
    sandbox.use("anthropic")
    sandbox.mock.default = Reply("OK")
    return sandbox.call("ping", {"ping": True})


SCENES: dict[str, Callable[[Sandbox], Json]] = {
    "consult": consult,
    "partial": _partial,
    "failed": _failed,
    "dry": lambda box: consult(box, dry_run=True),
    "blinded": lambda box: consult(box, blinded=True),
    "ranked": _ranked,
    "synthesise": lambda box: box.call("synthesise", {"run_id": consult(box)["run_id"]}),
    "refine": _refine,
    "sequence": _sequence,
    "vote": _vote,
    "eval": _eval,
    "delphi": split_delphi,
    "factcheck": lambda box: delphi.Panel(box).check(),
    "review": _review,
    "workflow": _workflow,
    "chat": _chat,
    "ask_again": _ask_again,
    "ask_agents": _ask_many,
    "ping": _ping,
}


class Report(HTMLParser):
    """What `consult view` writes. Elements that do not balance fail the test."""

    def __init__(self, sandbox: Sandbox, run_id: str = "last") -> None:
        super().__init__()
        self.path = Path(sandbox.run("view", run_id).stdout.strip())
        self.html = self.path.read_text()
        self.tags: list[tuple[str, dict[str, str | None]]] = []
        self._open: list[str] = []
        self._words: list[str] = []
        self.feed(self.html)
        assert not self._open
        self.text = " ".join(self._words)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))
        if tag not in {"meta", "br", "hr"}:
            self._open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        assert self._open.pop() == tag

    def handle_data(self, data: str) -> None:
        if "body" in self._open:
            self._words += data.split()

    def says(self, *phrases: str) -> None:
        """Asserts that these come in this order, with a space wherever an element ends."""
        rest = self.text
        for phrase in phrases:
            assert phrase in rest, f"{phrase!r} is missing from: {rest}"
            rest = rest.split(phrase, 1)[1]
