"""The Spending page, and the sums behind it, against the ledger."""

import contextlib
import sqlite3
from collections import Counter

import pytest
from playwright.sync_api import Locator, Page, expect

from support import ROOT, Failure, Sandbox, Usage, answer
from support.browser import App
from support.exchange import Json
from support.history import copy_run
from support.runs import QUESTION, question, start_stalled_run

HOUR_MS = 3_600_000
FIGURES = ("calls", "tokens_in", "tokens_out", "cost_usd")


def change_store(sandbox: Sandbox, script: str) -> None:
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store:
        store.executescript(script)


def spend(sandbox: Sandbox) -> str:
    """A run in which ada costs $0.50, bob $0.25 on a second attempt, and eve fails."""
    models = sandbox.add_models("ada", "bob", "eve")
    sandbox.mock.script("ada", answer(usage=Usage(fresh=498_000, text=1000)))
    paid = answer(usage=Usage(fresh=249_000, text=500))
    sandbox.mock.script("bob", Failure("rate_limit", retry_after=0), paid)
    sandbox.mock.script("eve", Failure("bad_key"))
    return str(sandbox.call("panel", question(*models))["run_id"])


def assert_agrees_with_the_ledger(sandbox: Sandbox, spending: Json) -> None:
    sums: Counter[tuple[str, str]] = Counter()
    for day in spending["days"]:
        ledger = sandbox.call("ledger", {"date": day["date"]})
        assert (day["total_usd"], day["total_known"]) == (
            ledger["total_usd"],
            ledger["total_known"],
        )
        assert [(each["model_id"], each["cost_usd"]) for each in day["models"]] == [
            (each["model_id"], each["cost_usd"]) for each in ledger["models"]
        ]
        for model in ledger["models"]:
            sums.update({(model["model_id"], name): model[name] for name in FIGURES})
    ours = {(m["model_id"], name): m[name] for m in spending["models"] for name in FIGURES}
    assert ours == pytest.approx(dict(sums))


def card(page: Page, name: str) -> Locator:
    return page.get_by_role("region", name=name)


def test_the_sums_are_the_ledger_s_after_gc_and_after_an_upgrade(sandbox: Sandbox) -> None:
    stalled = start_stalled_run(sandbox)
    stalled.process.kill()
    stalled.process.wait()
    copy_run(sandbox.state, spend(sandbox), 12, step_ms=9 * HOUR_MS)
    before = sandbox.call("describe_spending", {"days": 3})
    assert not before["total_known"]
    assert_agrees_with_the_ledger(sandbox, before)

    sandbox.call("gc", {"older_than_days": 0})
    for run in before["runs"]:
        run["title"] = ""
    assert sandbox.call("describe_spending", {"days": 3}) == before

    forget = (
        "DROP TABLE model_days; DROP TABLE run_costs; DROP INDEX calls_by_model;"
        "DROP TRIGGER charge_summed; DROP TRIGGER charge_summed_again;"
    )
    (migration,) = (ROOT / "data/migrations").glob("*-spending.sql")
    change_store(sandbox, forget + migration.read_text())
    assert sandbox.call("describe_spending", {"days": 3}) == before


def test_speed_is_of_the_calls_that_succeeded(sandbox: Sandbox) -> None:
    copy_run(sandbox.state, spend(sandbox), 24, step_ms=1)
    change_store(
        sandbox,
        "UPDATE calls SET latency_ms = 1000 * CAST(substr(run_id, 6) AS INTEGER);"
        "UPDATE calls SET status = 'TIMEOUT' WHERE latency_ms NOT BETWEEN 1000 AND 20000"
        " OR run_id NOT LIKE 'copy-%'",
    )
    ada, _, eve = sandbox.call("describe_spending")["models"]

    assert (ada["recent_calls"], ada["recent_failures"]) == (25, 5)
    assert (ada["median_ms"], ada["slow_ms"]) == (10_000, 19_000)
    assert ada["tokens_per_s"] == pytest.approx(20 * 1000 / sum(range(21)))
    assert eve["recent_failures"] == 25
    assert "median_ms" not in eve


def test_a_sequence_is_one_run_among_the_dearest(sandbox: Sandbox) -> None:
    steps = {"prompts": ["First?", "Second?"], "models": sandbox.add_models("ada")}
    sequence = sandbox.call("sequence", steps)

    (run,) = sandbox.call("describe_spending")["runs"]

    assert (run["run_id"], run["cost_usd"]) == (sequence["run_id"], sequence["cost_usd"])


def test_the_charts_show_the_ledger_s_figures_by_keyboard(app: App, sandbox: Sandbox) -> None:
    sandbox.configure(defaults={"max_day_usd": 2})
    run_id = spend(sandbox)
    change_store(sandbox, "UPDATE runs SET title = '<b>Dear</b>'")
    copy_run(sandbox.state, run_id, 1, step_ms=20 * 24 * HOUR_MS)
    assert sandbox.call("ledger")["total_usd"] == 0.75
    page = app.open("spending")

    expect(card(page, "Today")).to_contain_text("$0.75$1.25 is left of the daily cap of $2.00")
    expect(card(page, "Last 30 days")).to_contain_text("$1.50")
    ada = page.get_by_role("row", name="lab-chat/ada").get_by_role("cell")
    expect(ada).to_contain_text(["$1.00", "2", "996,000", "2,000"])
    expect(page.get_by_role("row", name="lab-chat/eve")).to_contain_text("100%")

    blocks = page.locator(".day").last.locator("rect[fill]").all()
    heights = [float(block.get_attribute("height") or 0) for block in blocks]
    floor = float(page.locator("line.grid").first.get_attribute("y1") or 0)
    cap = floor - float(page.locator("line.cap").get_attribute("y1") or 0)
    assert [2 * height / cap for height in heights] == pytest.approx([0.5, 0.25])

    page.get_by_role("radio", name="30 days").press("ArrowLeft")
    expect(card(page, "Last 7 days")).to_contain_text("$0.75")
    page.keyboard.press("Tab")
    chart = page.get_by_role("slider")
    expect(chart).to_be_focused()
    spoken = chart.get_attribute("aria-valuetext") or ""
    assert spoken.endswith(": $0.75, lab-chat/ada $0.50, lab-chat/bob $0.25")
    page.keyboard.press("ArrowLeft")
    expect(card(page, "By day").get_by_role("heading", level=3)).to_contain_text(": $0.00")

    dearest = card(page, "Dearest runs").get_by_role("listitem")
    expect(dearest).to_contain_text(["$0.75 of $5.00"])
    expect(dearest.get_by_role("link", name="<b>Dear</b>")).to_have_attribute(
        "href", f"#/runs/{run_id}"
    )


def test_a_call_in_flight_is_marked_until_it_settles(app: App, sandbox: Sandbox) -> None:
    page = app.open("spending")
    expect(page.get_by_text("Nothing spent in this period")).to_be_visible()

    stalled = start_stalled_run(sandbox)
    expect(card(page, "Today")).to_contain_text("~$")
    expect(card(page, "Today")).to_contain_text("reserved by calls in flight")
    expect(page.get_by_text("A cost marked ~")).to_be_visible()
    stalled.release.set()
    stalled.process.result()

    expect(page.get_by_role("row", name="lab-chat/judge")).to_be_visible()
    expect(card(page, "Today")).not_to_contain_text("~")
    expect(card(page, "Dearest runs")).to_contain_text(QUESTION)
