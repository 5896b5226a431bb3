"""consult against a real Ollama and real weights. What the model says is never checked."""

from collections.abc import Iterator

import pytest

from firstrun.server import Server
from support import Sandbox
from support.exchange import Json
from support.real_model import real_model, real_ollama
from support.runs import answer_text, question

# The limit covers the first download too.
pytestmark = pytest.mark.timeout(900)

WINDOW = 2048  # A quarter of what the model was trained for, so that the two can be told apart.
ANSWER_TOKENS = 24
OLLAMA_WIRES = ("chat", "responses", "anthropic")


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
    process = sandbox.start("panel", arguments | more, env={"OLLAMA_HOST": server.host})
    process.wait(600)  # real weights are slow on cores that other tests share
    result = process.result()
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


@pytest.mark.full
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


def add_wire(sandbox: Sandbox, server: Server, wire: str, model: str) -> str:
    """Reach Ollama as any other provider, in one of the formats that it speaks."""
    url = f"http://{server.host}{'' if wire == 'anthropic' else '/v1'}"
    sandbox.add_provider(wire, wire, base_url=url)
    sandbox.configure(models={f"by-{wire}": {"model": f"{wire}/{model}"}})
    return f"by-{wire}"


@pytest.mark.full
@pytest.mark.parametrize("wire", OLLAMA_WIRES)
def test_each_wire_gives_text_and_usage_up_to_the_limit(
    sandbox: Sandbox, server: Server, wire: str
) -> None:
    models = [add_wire(sandbox, server, wire, real_model().name)]
    prompt = "Write a long essay, in ten parts, on the history of databases."

    result = sandbox.call("panel", question(*models, prompt=prompt, max_output_tokens=16))

    (entry,) = result["manifest"]
    assert answer_text(sandbox, result, entry["slug"]).strip()
    assert entry["tokens_in"] > len(prompt.split())
    assert 0 < entry["tokens_out"] <= 16
    assert entry["status"] == "TRUNCATED" or entry["tokens_out"] < 16


@pytest.mark.full
@pytest.mark.parametrize("wire", OLLAMA_WIRES)
def test_each_wire_reports_an_unknown_model(sandbox: Sandbox, server: Server, wire: str) -> None:
    error = sandbox.call_error("panel", question(add_wire(sandbox, server, wire, "absent")))

    assert "model 'absent' not found" in error["message"]
