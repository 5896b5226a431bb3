"""What consult sends on each wire format, and what it makes of a good reply."""

import json
import os

from support import WIRES, MockProvider, Reply, Sandbox, Usage, answer, made_up_key
from support.runs import QUESTION, answer_text, entry, every_wire, question, statuses
from support.sandbox import built_in_providers

TEXT = 'DuckDB — it "spills" to disk. 🦆\n\n\tdata: [DONE]\nC:\\temp 100%s'


def chat_chunk(content: str, finish: str | None = None) -> str:
    return json.dumps({"choices": [{"delta": {"content": content}, "finish_reason": finish}]})


@every_wire
def test_a_streamed_answer_arrives_whole(sandbox: Sandbox, mock: MockProvider, wire: str) -> None:
    sandbox.add_models("ada", wire=wire)
    usage = Usage(fresh=100, cached=40, text=20, reasoning=7)
    mock.script("ada", Reply(TEXT, thinking="Private thoughts.", usage=usage))

    result = sandbox.call("panel", question("ada"))

    (request,) = mock.requests
    assert (request.wire, request.stream, request.limit) == (wire, True, 16_000)
    assert QUESTION in request.prompt
    assert (result["state"], result["partial"], result["cost_known"]) == ("done", False, True)
    ada = entry(result, "ada")
    assert (ada["status"], ada["model_id"]) == ("OK", f"lab-{wire}/ada")
    assert (ada["tokens_in"], ada["tokens_out"]) == (140, 27)
    assert answer_text(sandbox, result, "ada") == TEXT


@every_wire
def test_a_gateway_may_reply_in_plain_json(sandbox: Sandbox, mock: MockProvider, wire: str) -> None:
    sandbox.add_models("ada", wire=wire)
    mock.script("ada", Reply(TEXT, thinking="Hm.", plain=True, usage=Usage(fresh=90, text=12)))

    result = sandbox.call("panel", question("ada"))

    ada = entry(result, "ada")
    assert (ada["status"], ada["tokens_in"], ada["tokens_out"]) == ("OK", 90, 12)
    assert answer_text(sandbox, result, "ada") == TEXT


def test_one_panel_spans_every_wire(sandbox: Sandbox, mock: MockProvider) -> None:
    for wire in WIRES:
        sandbox.add_models(f"on-{wire}", wire=wire)
        mock.script(f"on-{wire}", answer(f"Opinion number {WIRES.index(wire)}."))
    sandbox.add_models("judge", wire="gemini")

    result = sandbox.call("consult", question(*(f"on-{w}" for w in WIRES), synthesiser="judge"))

    assert statuses(result) == {f"on-{wire}": "OK" for wire in WIRES}
    (synthesis,) = mock.calls("judge")
    assert all(f"Opinion number {number}." in synthesis.prompt for number in range(len(WIRES)))
    assert "Use the simpler one." in result["synthesis"]


@every_wire
def test_effort_and_limit_reach_the_model(sandbox: Sandbox, mock: MockProvider, wire: str) -> None:
    sandbox.add_models("ada", wire=wire, reasoning=True)

    sandbox.call("panel", question("ada", effort="high", max_output_tokens=3000))

    assert [(request.effort, request.limit) for request in mock.requests] == [("high", 3000)]


@every_wire
def test_a_models_own_output_limit_is_kept(sandbox: Sandbox, mock: MockProvider, wire: str) -> None:
    sandbox.add_models("ada", wire=wire, max_output_tokens=4000)

    sandbox.call("panel", question("ada", max_output_tokens=9000))

    assert [request.limit for request in mock.requests] == [4000]


def test_openai_is_told_not_to_keep_the_conversation(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.use("openai")

    sandbox.call("panel", question("gpt"))

    assert [request.body["store"] for request in mock.requests] == [False]


def test_every_built_in_provider_gets_a_request_that_it_accepts_and_only_its_own_key(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    names = [name for name in built_in_providers() if name != "ollama"]
    sandbox.use(*names)
    models = [f"{name}/model-of-{name}" for name in names]

    result = sandbox.call("panel", question(*models, max_output_tokens=1000, max_run_usd=40))

    assert statuses(result) == {f"model-of-{name}": "OK" for name in names}
    assert sorted(request.provider for request in mock.requests) == sorted(names)
    for request in mock.requests:
        sent = json.dumps([request.path, request.headers, request.body])
        assert [name for name in names if made_up_key(name) in sent] == [request.provider]
        assert request.limit == 1000, request.provider


def test_a_gemini_answer_is_continued_and_each_hop_is_counted(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", wire="gemini")
    hop = Usage(fresh=100, text=50)
    mock.script("ada", Reply("First, ", stop="continuation", usage=hop), Reply("then.", usage=hop))

    result = sandbox.call("panel", question("ada"))

    first, second = mock.requests
    assert second.body["continuationToken"]
    assert second.body["contents"] == first.body["contents"]
    assert answer_text(sandbox, result, "ada") == "First, then."
    assert (entry(result, "ada")["status"], entry(result, "ada")["tokens_out"]) == ("OK", 100)


def test_comments_empty_choices_and_any_line_ending_are_read(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada")
    stream = (
        ": keep-alive\n\n"
        'data: {"choices": [], "prompt_filter_results": []}\n\n'
        f"data:{chat_chunk('One ')}\r\n\r\n"
        f"id: 7\nretry: 100\ndata: {chat_chunk('two.', 'stop')}\n\n"
        "data: [DONE]\n\n"
    )
    mock.script("ada", Reply(raw=stream.encode()))

    result = sandbox.call("panel", question("ada"))

    assert answer_text(sandbox, result, "ada") == "One two."


def test_broken_characters_do_not_lose_an_answer(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    chunk = chat_chunk("Lone \ud83d, bad BYTE, nul \0, end.", "stop").encode()
    mock.script("ada", Reply(raw=b"data: %s\n\ndata: [DONE]\n\n" % chunk.replace(b"BYTE", b"\xff")))

    text = answer_text(sandbox, sandbox.call("panel", question("ada")), "ada")

    assert text.startswith("Lone \ufffd, bad \ufffd, nul ")
    assert text.endswith(", end.")


def test_thinking_in_tags_is_no_part_of_the_answer(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    mock.script("ada", Reply("<think>Perhaps Polars? No.</think>\n\nDuckDB."))

    assert answer_text(sandbox, sandbox.call("panel", question("ada")), "ada").strip() == "DuckDB."


@every_wire
def test_shared_text_comes_before_what_differs_so_that_caches_work(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    sandbox.add_models("ada", wire=wire)
    (sandbox.cwd / "notes.txt").write_text("The files are partitioned by day.\n")
    members = [{"model": "ada", "stance": each, "slug": each} for each in ("security", "cost")]

    sandbox.call("panel", question(*members, attachments=["notes.txt"]))

    first, second = (request.text for request in mock.requests)
    shared = os.path.commonprefix([first, second])  # noqa: RUF071 - this is text, not a path
    assert first != second
    assert "The files are partitioned by day." in shared
    assert QUESTION in shared
