"""Web search on each wire, and what it costs. These look at ada's first call in a grounded run."""

import json
import threading

import pytest

from support import Failure, MockProvider, Reply, Sandbox, Usage, wait_until
from support.exchange import Json
from support.runs import QUESTION, about, dollars, every_wire, only_run, question
from support.search import FEE, search_terms
from support.wires import anthropic

SOURCES = [("https://duckdb.example/spill", "Spilling"), ("http://polars.example/a?b=c", "Streams")]
CITED = [{"url": url, "title": title} for url, title in SOURCES]
USAGE = Usage(fresh=9000, text=100)
TOOL = "delphi_query"


def seat(sandbox: Sandbox, wire: str, **row: object) -> None:
    """ada can search, and bob, who is stronger and so does any other work, cannot."""
    sandbox.add_provider("web", wire, web_search=search_terms(wire), **row)
    sandbox.add_models("ada", provider="web")
    sandbox.add_models("bob", strength=99)


def arguments(**more: object) -> Json:
    return {"question": QUESTION, "models": ["ada", "bob"], "grounding": True, **more}


def first_call(sandbox: Sandbox) -> Json:
    call = sandbox.query(
        "SELECT text, status, sources, could_search, sum(searches) AS searches,"
        " sum(amount) / 1e9 AS usd, max(reserved) / 1e9 AS reserved"
        " FROM calls JOIN charges ON call_id = calls.id"
        " WHERE slug = 'ada' GROUP BY calls.id ORDER BY calls.id"
    )[0]
    return call | {"sources": json.loads(call["sources"] or "null")}


def ask(sandbox: Sandbox, **more: object) -> Json:
    sandbox.start(TOOL, arguments(**more)).result()
    return first_call(sandbox)


@every_wire
@pytest.mark.parametrize("plain", [False, True], ids=["streamed", "plain"])
def test_sources_are_kept_and_searches_are_charged(
    sandbox: Sandbox, mock: MockProvider, wire: str, plain: bool
) -> None:
    seat(sandbox, wire)
    unfit = ["javascript:alert(1)", "file:///etc/passwd", "https://a.example/\x1b[2J", ""]
    sources = [*SOURCES, (SOURCES[0][0], "Again"), *((url, "Unfit") for url in unfit)]
    mock.script("ada", Reply("DuckDB.", sources=sources, searches=3, usage=USAGE, plain=plain))

    call = ask(sandbox)

    assert (mock.calls("ada")[0].search, mock.calls("bob")[0].search) == (True, False)
    assert (call["text"], call["sources"]) == ("DuckDB.", CITED)
    assert (call["could_search"], call["searches"]) == (1, 3)
    assert call["usd"] == about(dollars(USAGE) + 3 * FEE)
    assert call["reserved"] > 3 * (FEE + dollars(Usage(fresh=16_000)))


def test_gc_removes_the_sources_with_the_answer(sandbox: Sandbox, mock: MockProvider) -> None:
    seat(sandbox, "chat")
    mock.script("ada", Reply("DuckDB.", sources=SOURCES))
    assert ask(sandbox)["sources"] == CITED

    sandbox.call("gc", {"older_than_days": 0})

    assert first_call(sandbox)["sources"] is None


def test_a_stated_cost_already_holds_the_fees(sandbox: Sandbox, mock: MockProvider) -> None:
    seat(sandbox, "chat", reports_cost=True)
    mock.script("ada", Reply("DuckDB.", sources=SOURCES, searches=2, usage_extra={"cost": 0.025}))

    assert ask(sandbox)["usd"] == about(0.025)


def test_the_estimate_holds_the_fees_and_the_results(sandbox: Sandbox) -> None:
    seat(sandbox, "chat")

    def estimate() -> float:
        plan = sandbox.call(TOOL, arguments(dry_run=True))["plan"]
        return float(next(line["estimated_usd"] for line in plan if line["slug"] == "ada"))

    searching = estimate()
    sandbox.configure(models={"ada": {"web_search": False}})

    assert searching - estimate() == pytest.approx(2 * (FEE + 0.004), abs=0.002)


@every_wire
def test_a_rejected_tool_is_dropped(sandbox: Sandbox, mock: MockProvider, wire: str) -> None:
    seat(sandbox, wire)
    rejection = Failure("bad_request", "Web search is not enabled for this organisation.")
    mock.script("ada", rejection, Reply("DuckDB.", usage=USAGE))

    call = ask(sandbox)

    assert [request.search for request in mock.calls("ada")[:2]] == [True, False]
    assert (call["text"], call["could_search"], call["sources"]) == ("DuckDB.", 0, None)
    assert sandbox.call("get_run", {"run_id": "last"})["cannot_search"] == ["ada", "bob"]
    assert call["usd"] == about(dollars(USAGE))


def test_a_failed_attempts_sources_are_not_the_answers(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    seat(sandbox, "anthropic")
    mock.script("ada", Reply("Polars.", sources=SOURCES, searches=1, cut="body"), Reply("DuckDB."))

    call = ask(sandbox)

    assert (call["text"], call["could_search"], call["sources"]) == ("DuckDB.", 1, None)


@pytest.mark.parametrize("plain", [False, True], ids=["streamed", "plain"])
def test_a_paused_turn_is_sent_back_as_it_came(
    sandbox: Sandbox, mock: MockProvider, plain: bool
) -> None:
    seat(sandbox, "anthropic")
    pause = {"stop": "pause_turn", "searches": 1, "usage": USAGE, "plain": plain}
    hops = [
        Reply("First, ", thinking="Look it up.", sources=SOURCES[:1], **pause),
        Reply(**pause),
        Reply("DuckDB.", sources=SOURCES, usage=USAGE),
    ]
    mock.script("ada", *hops)

    call = ask(sandbox)

    first, second, third = mock.calls("ada")[:3]
    sent = [anthropic.plain(first, hops[0]), anthropic.plain(second, hops[1])]
    turn = {"role": "assistant", "content": sent[0]["content"] + sent[1]["content"]}
    assert third.body["messages"] == [*first.body["messages"], turn]
    assert (call["status"], call["text"], call["sources"]) == ("OK", "First, DuckDB.", CITED)
    assert call["usd"] == about(3 * dollars(USAGE) + 2 * FEE)


def test_a_resume_gives_the_sources_back(sandbox: Sandbox, mock: MockProvider) -> None:
    seat(sandbox, "responses")
    release = threading.Event()
    mock.script("ada", Reply("DuckDB.", sources=SOURCES, searches=1), Reply("Still DuckDB."))
    mock.script("bob", Reply("Polars.", pause=release))
    process = sandbox.start(TOOL, arguments())
    wait_until(lambda: mock.calls("ada") and mock.calls("bob"))
    wait_until(lambda: first_call(sandbox)["status"])
    process.kill()
    process.wait()
    release.set()

    result = sandbox.call("resume_run", {"run_id": only_run(sandbox)["run_id"]})

    assert [source["url"] for source in result["sources"]] == [url for url, _ in SOURCES]


def test_a_model_that_always_searches_pays_unasked(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", web_search={"always": True, "usd_per_search": FEE})
    mock.script("ada", Reply("DuckDB.", usage=USAGE))

    result = sandbox.call("panel", question("ada"))

    assert not mock.requests[0].search
    assert result["cost_usd"] == about(dollars(USAGE) + FEE)
    assert first_call(sandbox)["could_search"]


def test_nobody_searches_unless_asked(sandbox: Sandbox, mock: MockProvider) -> None:
    seat(sandbox, "gemini")

    sandbox.call("panel", question("ada"))

    assert not mock.requests[0].search


@pytest.mark.parametrize("wire", ["chat", "responses"])
def test_perplexitys_own_lists_of_sources_are_read(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    url, title = SOURCES[0]
    text = {"type": "message", "content": [{"type": "output_text", "text": "DuckDB [1]."}]}
    found = {"type": "search_results", "results": CITED[:1]}
    bodies = {
        "chat": {"choices": [{"message": {"content": "DuckDB [1]."}}], "citations": [url]},
        "responses": {"status": "completed", "output": [found, text]},
    }
    seat(sandbox, wire)
    mock.script("ada", Reply(raw=json.dumps(bodies[wire]).encode()))

    assert ask(sandbox)["sources"] == [{"url": url, "title": url if wire == "chat" else title}]
