"""consult against a real Ollama and real weights. What the model says is never checked."""

from collections.abc import Iterator

import pytest

from firstrun.server import Server
from support import Sandbox
from support.exchange import Json
from support.real_model import real_model, real_ollama

# The limit covers the first download too.
pytestmark = pytest.mark.timeout(900)

WINDOW = 2048  # A quarter of what the model was trained for, so that the two can be told apart.
ANSWER_TOKENS = 24


@pytest.fixture(scope="module")
def server() -> Iterator[Server]:
    with real_ollama(WINDOW) as running:
        yield running


def panel(sandbox: Sandbox, server: Server, copies: int = 1, **more: object) -> list[Json]:
    arguments = {
        "prompt": "In one sentence, what is a database index for?",
        "models": [f"ollama/{real_model().name}"] * copies,
        "max_output_tokens": ANSWER_TOKENS,
        "extract_capsules": False,
    }
    result = sandbox.call("panel", arguments | more, env={"OLLAMA_HOST": server.host})
    assert not result["partial"], result
    assert (result["cost_usd"], result["cost_known"]) == (0, True)
    return list(result["manifest"])


def test_a_panel_runs_on_real_weights(sandbox: Sandbox, server: Server) -> None:
    manifest = panel(sandbox, server, copies=2)

    assert len({entry["slug"] for entry in manifest}) == 2
    for entry in manifest:
        assert entry["status"] in ("OK", "TRUNCATED")
        assert entry["tokens_in"] > 0
        assert 0 < entry["tokens_out"] <= ANSWER_TOKENS
        assert not entry.get("trimmed")


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("The index on orders made the slow query fast again.\n", id="prose"),
        # This model spends a token on each digit, which defeats a guess of four bytes a token.
        pytest.param("1790,44,2031.75,9,380127\n", id="digits"),
    ],
)
def test_a_long_attachment_is_trimmed_to_the_loaded_window(
    sandbox: Sandbox, server: Server, line: str
) -> None:
    (sandbox.cwd / "long.txt").write_text(line * 2000)

    (entry,) = panel(sandbox, server, attachments=["long.txt"])

    assert [model["context_length"] for model in server.call("/api/ps")["models"]] == [WINDOW]
    assert entry["trimmed"]
    # Had Ollama cut the prompt itself, it would report exactly the window.
    assert WINDOW // 8 < entry["tokens_in"] <= WINDOW - ANSWER_TOKENS


def test_effort_does_not_fail_a_model_that_cannot_think(sandbox: Sandbox, server: Server) -> None:
    (entry,) = panel(sandbox, server, effort="high")

    assert entry["status"] in ("OK", "TRUNCATED")
