"""The web app's frame and its lists of runs and conversations, in a real browser."""

from playwright.sync_api import expect

from support import Sandbox
from support.browser import App
from support.history import copy_run
from support.runs import QUESTION, question, start_stalled_run


def test_another_process_s_run_appears_and_finishes_without_a_reload(
    app: App, sandbox: Sandbox
) -> None:
    page = app.open("runs")
    expect(page.get_by_text("No runs yet")).to_be_visible()
    page.evaluate("window.neverReloaded = true")

    stalled = start_stalled_run(sandbox)
    row = page.get_by_role("listitem").filter(has_text=QUESTION)
    expect(row).to_contain_text("running")
    stalled.release.set()

    expect(row).to_contain_text("done")
    expect(row).to_contain_text("Consult · ada, bob, slow")
    assert page.evaluate("window.neverReloaded")


def test_a_killed_run_turns_to_interrupted(app: App, sandbox: Sandbox) -> None:
    stalled = start_stalled_run(sandbox)
    row = app.open("runs").get_by_role("listitem")
    expect(row).to_contain_text("running")
    stalled.process.kill()
    expect(row).to_contain_text("interrupted")


def test_ten_thousand_runs_are_paged_and_searched_by_keyboard(app: App, sandbox: Sandbox) -> None:
    markup = '<img src=x onerror="alert(1)"> or <b>not</b>?'
    run_id = sandbox.call("panel", question(*sandbox.add_models("ada"), prompt=markup))["run_id"]
    copy_run(sandbox.state, run_id, 10_000)
    page = app.open("runs")
    rows = page.get_by_role("listitem")

    expect(rows).to_have_count(50)
    expect(rows.first).to_contain_text(markup)
    page.get_by_role("link", name="Older").press("Enter")
    expect(rows.first).to_contain_text("Question 50?")

    page.get_by_label("Search runs").press_sequentially("9876?")
    expect(rows).to_have_count(1)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(f"{app.url}/#/runs/copy-9876")
    page.go_back()
    expect(page.get_by_label("Search runs")).to_have_value("9876?")
    expect(rows).to_have_count(1)


def test_conversations_of_every_project_are_listed(app: App, sandbox: Sandbox) -> None:
    (model,) = sandbox.add_models("ada")
    sandbox.call("consult_agent", {"question": "Asked here?", "model": model})
    sandbox.call("consult_agent", {"question": "Asked there?", "model": model}, cwd=sandbox.bin)
    rows = app.open("conversations").get_by_role("listitem")

    expect(rows).to_contain_text(["Asked there?", "Asked here?"])
    expect(rows.first).to_contain_text("elsewhere")
    expect(rows.last.get_by_role("link", name="Continue")).to_be_visible()


def test_the_theme_is_remembered_and_a_stopped_server_is_reported(app: App) -> None:
    page = app.open("runs", app.window(color_scheme="dark"))
    body = page.locator("body")
    expect(body).to_have_css("background-color", "rgb(17, 19, 24)")
    page.get_by_role("button", name="Theme: auto").click()
    page.reload()
    expect(body).to_have_css("background-color", "rgb(246, 247, 249)")
    expect(page.get_by_text("No runs yet")).to_be_visible()
    assert not app.errors

    app.server.terminate()
    expect(page.get_by_text("consult is not answering")).to_be_visible()
    page.close()
    app.errors.clear()  # the browser logs each refused connection
