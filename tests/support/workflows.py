"""Workflows for tests, and a way to read the prompts that they send."""

from .exchange import Json, Reply
from .sandbox import Sandbox

TWO_STAGES: Json = {
    "description": "Faults, then a decision",
    "stages": [
        {
            "prompt": "Find faults.",
            "consultants": ["ada", {"alias": "bo", "prompt": "Think sideways."}],
        },
        {"prompt": "Decide.", "consultants": ["cy"]},
    ],
}


def add_two_stages(sandbox: Sandbox) -> None:
    """Configure the workflow `two`, and script its three models."""
    for model, text in {"ada": "Too slow.", "bo": "Too dear.", "cy": "Do it later."}.items():
        sandbox.add_models(model)
        sandbox.mock.script(model, Reply(text))
    sandbox.configure(workflows={"two": dict(TWO_STAGES)})


def stages(*consultants: list[str]) -> Json:
    """A workflow with a stage for each list."""
    return {"stages": [{"prompt": "Go on.", "consultants": each} for each in consultants]}


def between(prompt: str, tag: str) -> str:
    return prompt.split(f"<{tag}>\n", 1)[1].split(f"\n</{tag}>", 1)[0]
