"""A prompt is fitted to each model's window, and what is cut is reported."""

import pytest

from support import MockProvider, Request, Sandbox
from support.ollama import LocalModel
from support.runs import QUESTION, entry, question

LOG = "".join(f"Line {number} of the log says that all is well.\n" for number in range(4000))


def tokens_needed(request: Request) -> int:
    assert request.limit
    return request.billed.input + request.limit


def test_only_the_small_model_gets_a_trimmed_attachment(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("small", context_window=8000)
    sandbox.add_models("large", context_window=1_000_000)
    (sandbox.cwd / "app.log").write_text(LOG)

    result = sandbox.call("panel", question("small", "large", attachments=["app.log"]))

    (small,), (large,) = mock.calls("small"), mock.calls("large")
    assert LOG.strip() in large.text
    assert tokens_needed(small) <= 8000
    assert QUESTION in small.text
    assert "Line 0 of the log" in small.text
    assert entry(result, "small")["trimmed"]
    assert not entry(result, "large").get("trimmed")


@pytest.mark.parametrize(("loaded", "trimmed"), [(4096, True), (262_144, False)])
def test_ollama_is_fitted_to_the_window_it_loaded_not_the_one_it_was_trained_for(
    sandbox: Sandbox, mock: MockProvider, loaded: int, trimmed: bool
) -> None:
    sandbox.use("ollama")
    mock.ollama.add("qwen3:4b", LocalModel(trained_context=262_144, loaded_context=loaded))
    (sandbox.cwd / "app.log").write_text(LOG)

    result = sandbox.call("panel", question("ollama/qwen3:4b", attachments=["app.log"]))

    (request,) = mock.requests
    assert tokens_needed(request) <= loaded
    assert QUESTION in request.text
    assert (LOG.strip() not in request.text) == trimmed
    assert bool(result["manifest"][0].get("trimmed")) == trimmed
