"""Each wire format against LiteLLM's own parser and writer: the mock behind it speaks another."""

from collections.abc import Iterator

import pytest

from support import WIRES, Failure, Reply, Usage, answer, made_up_key
from support.enclosure import why_no_enclosure
from support.exchange import FailureKind, Json
from support.litellm import KEY, URL, install_litellm, start_litellm
from support.rig import Rig, open_rig
from support.runs import QUESTION, about, answer_text, dollars, every_wire, question
from support.sandbox import find_binary

# The limit covers the first install too.
pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

# For each wire that consult speaks to the proxy: the one behind it, and LiteLLM's name for that.
BEHIND = {
    "chat": ("anthropic", "anthropic", ""),
    "responses": ("anthropic", "anthropic", ""),
    "anthropic": ("chat", "hosted_vllm", "/v1"),
    "gemini": ("chat", "hosted_vllm", "/v1"),
}
TEXT = 'Größe, 速度 and 🦆: say "DuckDB".\n\n' * 20 + "That is all."


@pytest.fixture(scope="module")
def proxied(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Rig]:
    """A rig with two models on each wire: `via-WIRE`, and `good-WIRE`, which no test scripts."""
    if reason := why_no_enclosure():
        pytest.skip(f"LiteLLM runs only in namespaces of its own: {reason}")
    install_litellm()
    with open_rig(find_binary(), tmp_path_factory.mktemp("litellm").resolve()) as rig:
        models = {}
        for wire, (_, vendor, path) in BEHIND.items():
            version = "/v1" if wire in ("chat", "responses") else ""
            rig.add_provider(f"lab-{wire}", wire, base_url=URL + version, api_key_env="PROXY_KEY")
            server = {"api_base": f"{rig.mock.url}/far{path}", "api_key": made_up_key("far")}
            for name in rig.add_models(f"via-{wire}", f"good-{wire}", wire=wire):
                models[name] = {"model": f"{vendor}/{name}", **server}
        start_litellm(rig, models)
        rig.env["PROXY_KEY"] = KEY
        yield rig


def ask(rig: Rig, wire: str, step: Reply | Failure, **more: object) -> tuple[Json, Json]:
    """A panel's result, and the entry of the member that took `step`."""
    rig.mock.script(f"via-{wire}", step)
    result = rig.call("panel", question(f"via-{wire}", f"good-{wire}", **more))
    scripted, good = result["manifest"]
    assert good["status"] == "OK", good
    return result, scripted


@every_wire
def test_the_question_the_answer_and_its_usage_cross(proxied: Rig, wire: str) -> None:
    usage = Usage(fresh=1234, text=567)

    result, member = ask(
        proxied, wire, answer(TEXT, usage=usage), max_output_tokens=777, extract_capsules=True
    )

    request = proxied.mock.calls(f"via-{wire}")[-1]
    assert (request.wire, request.limit, request.stream) == (BEHIND[wire][0], 777, True)
    assert QUESTION in request.prompt
    assert request.system
    assert answer_text(proxied, result, member["slug"]).startswith(TEXT)
    assert (member["status"], member["capsule"]["confidence"]) == ("OK", 0.8)
    assert (member["tokens_in"], member["tokens_out"]) == (1234, 567)
    assert member["cost_usd"] == about(dollars(usage))


@every_wire
def test_cached_input_and_thought_are_counted_once(proxied: Rig, wire: str) -> None:
    usage = Usage(fresh=100, cached=900, text=50, reasoning=200)

    result, member = ask(proxied, wire, Reply("Yes.", thinking="Let me see.", usage=usage))

    assert answer_text(proxied, result, member["slug"]) == "Yes."
    assert (member["tokens_in"], member["tokens_out"]) == (1000, 250)


@every_wire
def test_an_answer_that_reached_its_limit_is_truncated(proxied: Rig, wire: str) -> None:
    result, member = ask(proxied, wire, Reply(TEXT, stop="length"))

    assert member["status"] == "TRUNCATED"
    assert answer_text(proxied, result, member["slug"]) == TEXT


@every_wire
@pytest.mark.parametrize(
    ("kind", "status", "attempts"),
    [("bad_request", "ERROR", 1), ("rate_limit", "RATE_LIMITED", 3), ("server", "ERROR", 3)],
)
def test_an_error_keeps_its_kind_and_its_words(
    proxied: Rig, wire: str, kind: FailureKind, status: str, attempts: int
) -> None:
    before = len(proxied.mock.calls(f"via-{wire}"))

    _, member = ask(proxied, wire, Failure(kind, "The kettle is cold."))

    assert member["status"] == status, member
    assert "The kettle is cold." in member["error"]
    assert len(proxied.mock.calls(f"via-{wire}")) - before == attempts


@every_wire
def test_a_stream_that_is_cut_behind_the_proxy_is_no_answer(proxied: Rig, wire: str) -> None:
    _, member = ask(proxied, wire, Reply(TEXT, cut="socket"))

    assert member["status"] in ("ERROR", "MALFORMED"), member


def test_a_whole_consult_spans_the_wires(proxied: Rig) -> None:
    members = [f"good-{wire}:2" for wire in WIRES]

    result = proxied.call("consult", question(*members, synthesiser="good-anthropic"))

    assert not result["partial"]
    assert "Use the simpler one." in result["synthesis"]
