"""A run of each method that can be stopped anywhere, since no reply depends on an earlier one."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from . import delphi, reviewing
from .exchange import Json, Reply, Request, answer
from .sandbox import Sandbox
from .workflows import stages

NAMES = list(delphi.NAMES)
_SCORES = ("coverage", "agreement", "depth", "calibration", "actionability")

# One object serves every helper call, each of which reads only its own fields.
_EVERY_FIELD = {
    **dict.fromkeys(_SCORES, 0.5),
    **json.loads(delphi.AGREE.text),
    **json.loads(reviewing.found(reviewing.finding()).text),
    "gaps": ["Nobody measured it."],
    "reasoning": "Memory decides it.",
    "claims": delphi.CLAIMS,
    "ranking": ["A", "B"],
}


def mark(request: Request) -> str:
    """What the reply to this request says, and no other does."""
    return f"Reply-{request.id}"


def marks_in(text: str) -> set[str]:
    return set(re.findall(r"Reply-[0-9a-f]{32}", text))


def reply_to(request: Request) -> Reply:
    if "Final answer" in request.text:
        return Reply(f"{mark(request)}\n\nFinal answer: 4")
    if "key_points" in request.text:
        return answer(f"Use DuckDB. {mark(request)}")
    if "JSON" in request.text:
        return Reply(json.dumps(_EVERY_FIELD | {"mark": mark(request)}))
    return Reply(f"## Verdict\n\nUse DuckDB. {mark(request)}")


def prepare(sandbox: Sandbox) -> None:
    """Give the sandbox all that the errands need."""
    sandbox.add_models(*NAMES, "judge")
    sandbox.configure(workflows={"two": stages(["ada", "bob"], ["cyd"])})
    sandbox.mock.default = reply_to
    reviewing.plant_bug(sandbox)
    rows = (json.dumps({"question": f"Double {n}", "answer": 2 * n}) for n in range(2))
    (sandbox.cwd / "sums.jsonl").write_text("\n".join(rows))


@dataclass
class Errand:
    tool: str
    calls: int  # how many a whole run makes
    given: Json
    earlier: Callable[[Sandbox], Json] | None = None  # makes a run, and refers to it

    def arguments(self, sandbox: Sandbox) -> Json:
        return self.given | (self.earlier(sandbox) if self.earlier else {})


def _after(tool: str, arguments: Json, field: str) -> Callable[[Sandbox], Json]:
    return lambda sandbox: {field: sandbox.call(tool, arguments)[field]}


_PANEL = {"prompt": delphi.QUESTION, "models": NAMES}
_JUDGE = {"synthesiser": "judge"}
_ASK = {"question": delphi.QUESTION, "agent": "ada"}
_CHAT = {"question": delphi.QUESTION, "model": "ada"}

ERRANDS = [
    Errand("consult", 4, _PANEL | _JUDGE),
    Errand("panel", 6, _PANEL | {"peer_rank": True}),
    Errand("synthesise", 1, {"by_model": "judge"}, _after("panel", _PANEL, "run_id")),
    Errand("refine", 9, _PANEL | _JUDGE | {"max_rounds": 2}),
    Errand("sequence", 8, {"prompts": [delphi.QUESTION, "And then?"], "models": NAMES} | _JUDGE),
    Errand("vote", 2, _PANEL),
    Errand("eval", 6, {"file": "sums.jsonl", "models": NAMES}),
    Errand("delphi_query", 8, {"question": delphi.QUESTION, "models": NAMES}),
    # Its members leave a claim out, and are asked once more.
    Errand("delphi_factcheck", 11, {"claim": "The moon has rivers.", "models": NAMES}),
    Errand("review_changes", 3, {"agents": NAMES}),
    Errand("ask_agent", 1, _ASK, _after("ask_agent", _ASK, "session_id")),
    Errand("ask_agents", 3, {"question": delphi.QUESTION, "agents": NAMES}),
    Errand("consult_agent", 1, _CHAT),
    Errand(
        "continue_conversation",
        1,
        {"message": "Why?"},
        _after("consult_agent", _CHAT, "conversationId"),
    ),
    Errand("run_workflow", 3, {"workflow": "two", "prompt": "Move to DuckDB."}),
]
