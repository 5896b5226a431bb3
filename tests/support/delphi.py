"""A scripted Delphi panel: ada (who administers), bob and cyd."""

import json
from typing import Any

from .exchange import Json, Reply, Request
from .provider import Outcome
from .sandbox import Sandbox

QUESTION = "Polars or DuckDB for 10 GB of Parquet?"
CLAIMS = ["DuckDB is the better choice.", "DuckDB spills to disk."]
CONCLUSION = "## Conclusion\n\nUse DuckDB.\n\n## Dissent\n\nAsk Member-A."
NAMES = ("ada", "bob", "cyd")
ANSWERS = {"ada": "It spills to disk.", "bob": "Its SQL is handy.", "cyd": "Frames are quicker."}

_STAGES = {
    "stance": "Take a stance on every claim",
    "claims": "List the distinct claims",
    "conclusion": "Write the conclusion",
    "experts": "Design a panel",
}


def stage(request: Request) -> str:
    return next((name for name, words in _STAGES.items() if words in request.prompt), "blind")


def stances(*words: str, reason: str = "", said: bool = True, **more: Any) -> Reply:
    """A stance on each claim in turn. Other arguments go to the Reply."""
    entries = [
        {"claim": i + 1, "stance": word, "reason": reason or f"So I {word}.", "said_before": said}
        for i, word in enumerate(words)
    ]
    return Reply(json.dumps({"stances": entries, "position": f"I {words[0]}."}), **more)


AGREE, DISSENT = stances("agree", "agree"), stances("disagree", "agree", reason="It is slower.")


class Panel:
    """Everyone agrees with everything, until `script` says otherwise."""

    def __init__(self, sandbox: Sandbox, **row: Any) -> None:
        self.sandbox = sandbox
        self._steps: dict[tuple[str, str], list[Outcome]] = {}
        for rank, name in enumerate(NAMES):
            sandbox.add_models(name, strength=90 - rank, **row)
            sandbox.mock.script(name, self._reply)
            self.script(name, "blind", Reply(ANSWERS[name]))
            self.script(name, "claims", Reply(json.dumps({"claims": CLAIMS})))
            self.script(name, "stance", AGREE)
            self.script(name, "conclusion", Reply(CONCLUSION))

    def script(self, name: str, at: str, *steps: Outcome) -> None:
        """One member's replies at a stage, in order. The last repeats."""
        self._steps[name, at] = list(steps)

    def script_all(self, at: str, *steps: Outcome) -> None:
        for name in NAMES:
            self.script(name, at, *steps)

    def _reply(self, request: Request) -> Outcome:
        steps = self._steps[request.model, stage(request)]
        return steps.pop(0) if len(steps) > 1 else steps[0]

    def asked(self, at: str, name: str | None = None) -> list[Request]:
        requests = self.sandbox.mock.requests
        return [each for each in requests if stage(each) == at and name in (None, each.model)]

    def arguments(self, **more: Any) -> Json:
        return {"question": QUESTION, "models": list(NAMES), **more}

    def query(self, **more: Any) -> Json:
        return self.sandbox.call("delphi_query", self.arguments(**more))

    def check(self, **more: Any) -> Json:
        arguments = {"claim": "The moon has rivers.", "models": list(NAMES), **more}
        return self.sandbox.call("delphi_factcheck", arguments)
