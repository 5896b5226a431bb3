"""The web app's page of live sessions and tasks, in a real browser."""

import re
import time
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

from support import Sandbox
from support.board import PacedWorker, ran, reported, wrote
from support.browser import App
from support.reviewing import commit
from support.sandbox import Process
from support.stand_in import ANSWER, StandIn, save

HOSTILE = '<img src=x onerror="alert(1)"><b>bold'
NEAR, FAR = "aaaaaaaa-2222-4333-8444-555555555555", "bbbbbbbb-2222-4333-8444-555555555555"


def open_session(sandbox: Sandbox, session_id: str, title: str, cwd: Path) -> Process:
    """A process, and the files by which Claude Code would say that it is a session."""
    process = sandbox.launch(["/bin/cat"])
    now = int(time.time() * 1000)
    record = {"pid": process.pid, "sessionId": session_id, "cwd": str(cwd), "name": title}
    save(sandbox.home, f".claude/sessions/{process.pid}.json", record | {"startedAt": now})
    project = re.sub(r"[^a-zA-Z0-9]", "-", str(cwd))
    save(sandbox.home, f".claude/projects/{project}/{session_id}.jsonl", '{"type":"user"}\n')
    return process


def rows(page: Page, name: str) -> Locator:
    return page.get_by_role("list", name=name).get_by_role("listitem")


def test_what_is_off_is_explained_and_follows_its_switch(app: App, sandbox: Sandbox) -> None:
    page = app.open("agents", app.window(width=390))
    expect(page.get_by_text("Tasks are off")).to_be_visible()
    assert page.evaluate("pages.scrollWidth <= pages.clientWidth")

    sandbox.configure(tasks=True)
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    page.get_by_role("link", name="Turn on in Providers").click()
    expect(page.get_by_label("Live sessions")).to_be_in_viewport()


def test_a_task_appears_streams_and_is_cancelled(app: App, sandbox: Sandbox) -> None:
    worker = PacedWorker(sandbox)
    worker.play(*ran("make"), worker.pause, *ran(HOSTILE), *wrote("new.txt"), "hang")
    page = app.open("agents")
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    page.evaluate("window.neverReloaded = true")

    task_id = worker.start(HOSTILE)
    expect(rows(page, "Tasks")).to_contain_text("running")
    page.get_by_role("link", name=HOSTILE).click()
    updates = page.get_by_role("region", name="Updates").get_by_role("listitem")
    expect(updates).to_contain_text(["make"])
    worker.go_on()
    expect(updates).to_have_text(["ranmake", f"ran{HOSTILE}", "editednew.txt"])
    expect(page.get_by_role("region", name="Files edited")).to_contain_text("new.txt")

    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Stop it").click()
    expect(page.locator(".badge")).to_have_text("cancelled")
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    assert sandbox.call("task_status", {"task_id": task_id})["state"] == "cancelled"
    expect(page.locator("main img, main b")).to_have_count(0)
    assert page.evaluate("window.neverReloaded")


def test_a_finished_task_shows_its_report_and_its_branch(app: App, sandbox: Sandbox) -> None:
    commit(sandbox, {"old.txt": "old\n"})
    worker = PacedWorker(sandbox)
    worker.play(*wrote(HOSTILE), *reported(f"**Done** {HOSTILE} [go](javascript:alert(1))"))
    task_id = worker.start("Add a file", "--worktree")
    page = app.open(f"agents/{task_id}")

    report, branch = (page.get_by_role("region", name=name) for name in ("Report", "Branch"))
    expect(report.locator("strong")).to_have_text("Done")
    expect(report).to_contain_text(HOSTILE)
    expect(branch.get_by_role("listitem")).to_have_text(f"{HOSTILE}+2 \N{MINUS SIGN}0")
    expect(branch.locator("pre")).to_have_text(
        re.findall(r"^To \w+ it: (.*)", sandbox.run("tasks", "show", task_id).stderr, re.MULTILINE)
    )
    expect(page.locator("main img, main b, .prose a[href]")).to_have_count(0)


def test_sessions_come_and_go_and_a_draft_stays(app: App, sandbox: Sandbox) -> None:
    commit(sandbox, {"old.txt": "old\n"})
    sandbox.configure(sessions="repo", messages=True)
    StandIn(sandbox, "claude")
    far = open_session(sandbox, FAR, "Another project", sandbox.home)
    page = app.open("agents")
    sessions = rows(page, "Live sessions")
    expect(sessions).to_contain_text(["Outside this repository"])
    expect(sessions.get_by_role("button")).to_have_count(0)

    open_session(sandbox, NEAR, HOSTILE, sandbox.cwd)
    near = sessions.filter(has_text=HOSTILE)
    near.get_by_role("button", name="Send a message").click()
    page.keyboard.type("The schema has")
    far.kill()
    far.wait()
    expect(sessions).to_have_count(1)
    page.keyboard.type(" changed.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("The message is queued.")).to_be_visible()
    assert sandbox.query("SELECT recipient, text FROM messages") == [
        {"recipient": NEAR, "text": "The schema has changed."}
    ]
    expect(page.locator("main img, main b")).to_have_count(0)

    near.get_by_role("button", name="Ask a fork").click()
    near.get_by_label("Question").fill("What did you choose?")
    near.get_by_role("button", name="Ask", exact=True).click()
    expect(page).to_have_url(re.compile("#/runs/."))
    expect(page.get_by_text(ANSWER).first).to_be_visible()
