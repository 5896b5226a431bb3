"""A run's page in the web app, in a real browser."""

import threading
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

from support import MockProvider, Sandbox, answer, wait_until
from support.browser import App
from support.reports import HOSTILE, SCENES, Report
from support.runs import only_run, question, start_stalled_run


def card(page: Page, slug: str) -> Locator:
    return page.locator(".answer").filter(has=page.get_by_role("heading", name=slug, exact=True))


def standing(page: Page) -> Locator:
    return page.locator(".report > header .badge")


def test_another_process_streams_in_and_the_reader_is_not_disturbed(
    app: App, sandbox: Sandbox
) -> None:
    run = start_stalled_run(sandbox, extract_capsules=True)
    page = app.open(f"runs/{run.run_id}")
    pane = card(page, "slow").locator(".pane")
    expect(pane).to_contain_text("Measure both.")
    card(page, "ada").locator("summary").click()
    pane.evaluate("""(pane) => {
        const low = new CSSStyleSheet();
        low.replaceSync(".report .answer .pane { max-height: 40px }");
        document.adoptedStyleSheets = [low];
        pane.scrollTop = 20;
        pane.focus({ preventScroll: true });
        const text = pane.querySelector("p").firstChild;
        getSelection().setBaseAndExtent(text, 0, text, 7);
    }""")

    run.release.set()

    expect(standing(page)).to_have_text("done")
    expect(page.locator(".verdict")).to_contain_text("Use the simpler one.")
    expect(card(page, "slow").locator(".position")).to_contain_text("Measure both.")
    expect(card(page, "ada").locator(".pane")).to_be_hidden()
    expect(pane).to_be_focused()
    assert page.evaluate("getSelection().toString()") == "Measure"
    assert pane.evaluate("(pane) => pane.scrollTop") == 20


def test_a_run_is_cancelled_and_resumed(app: App, sandbox: Sandbox, mock: MockProvider) -> None:
    run = start_stalled_run(sandbox)
    page = app.open(f"runs/{run.run_id}")

    page.get_by_role("button", name="Cancel").click()
    expect(standing(page)).to_have_text("cancelled")
    run.release.set()
    page.get_by_label("Cap in $").fill("7")
    page.get_by_role("button", name="Resume").click()

    expect(standing(page)).to_have_text("done")
    expect(page.locator(".facts")).to_contain_text("$7.00")
    expect(page.locator(".run-actions button")).to_have_count(0)
    assert [len(mock.calls(name)) for name in ("ada", "slow")] == [1, 2]


def test_a_killed_owner_is_noticed(app: App, sandbox: Sandbox) -> None:
    run = start_stalled_run(sandbox)
    page = app.open(f"runs/{run.run_id}")
    expect(standing(page)).to_have_text("running")

    run.process.kill()

    expect(standing(page)).to_have_text("interrupted")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()


def test_text_stays_text_and_the_report_is_downloaded(
    app: App, sandbox: Sandbox, mock: MockProvider
) -> None:
    mock.default = answer(HOSTILE, {"caveats": [HOSTILE]})
    sandbox.call("consult", {"prompt": HOSTILE, "models": sandbox.add_models("ada")})
    page = app.open("runs/last")

    expect(page.locator("h1")).to_contain_text("<script>alert(1)</script>")
    expect(page.locator(".report :is(script, img, iframe, a:not([href^=https]))")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download report").click()
    assert Path(download.value.path()).read_text() == Report(sandbox).html


def test_a_sequence_links_to_its_steps(app: App, sandbox: Sandbox) -> None:
    page = app.open(f"runs/{SCENES['sequence'](sandbox)['run_id']}")

    page.get_by_role("link", name="Its own run").last.click()

    expect(page.locator("h1")).to_have_text("And then?")


def test_of_64_members_only_what_changed_is_sent(
    app: App, sandbox: Sandbox, mock: MockProvider
) -> None:
    models = sandbox.add_models(*(f"m{number}" for number in range(64)))
    first, rest = threading.Event(), threading.Event()
    mock.default = answer("Measure both. " * 40, pause=rest)
    mock.script("m0", answer("Use DuckDB. " * 40, pause=first))
    sandbox.start("panel", question(*models))
    wait_until(lambda: len(mock.requests) == 64, "every member to be asked")
    settled = "SELECT count(*) AS drafts, count(DISTINCT text) AS texts FROM drafts"
    wait_until(lambda: sandbox.query(settled) == [{"drafts": 64, "texts": 2}], "every draft")
    page = app.open(f"runs/{only_run(sandbox)['run_id']}")
    expect(page.locator(".answer .draft")).to_have_count(64)
    replies = []
    page.on("response", lambda reply: replies.append(reply))

    first.set()

    expect(page.locator(".answer .draft")).to_have_count(63)
    sent = [reply for reply in replies if reply.url.endswith("/pieces")]
    pieces = [piece for reply in sent for piece in reply.json()["pieces"]]
    assert {each["name"] for each in pieces if "grid" in each and "html" in each} == {"round-1-m0"}
    rest.set()
    expect(page.locator(".answer .badge.good")).to_have_count(64)
