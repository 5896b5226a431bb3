"""The web app's Ask page, in a real browser."""

import re

import pytest
from playwright.sync_api import Page, expect

from support import MockProvider, Sandbox, wait_until
from support.browser import App, transfer_files
from support.exchange import Json
from support.reviewing import LOOP, plant_bug
from support.runs import QUESTION
from support.workflows import add_two_stages


def run_begun(page: Page, sandbox: Sandbox) -> Json:
    """The run that the page has gone to, once it has ended."""
    expect(page).to_have_url(re.compile(r"#/runs/."))
    return sandbox.call("get_run", {"run_id": page.url.rsplit("/", 1)[1], "wait_sec": 60})


def test_a_picked_panel_is_asked_with_attachments_after_a_reload(
    app: App, sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "bob", "cy")
    plant_bug(sandbox)
    sandbox.call("rag_add_memory", {"title": "Disk", "content": "It is slow.", "category": "db"})
    page = app.open("ask")
    page.get_by_role("radio", name="Consult").press("ArrowRight")
    page.get_by_label("Question").fill(QUESTION)
    page.get_by_label("Who is asked").select_option(label="Choose panellists…")
    page.get_by_role("button", name="ada").press("Enter")
    page.keyboard.type("lab-chat/bob\n")
    page.get_by_label("Stance of ada").fill("Answer as a <b>pirate</b> would.")
    transfer_files(page, "drop", {"dropped.txt": "A dropped note.", "unwanted.txt": "Unwanted."})
    transfer_files(page, "paste", {"pasted.txt": "A pasted note."})
    page.get_by_role("button", name="Remove unwanted.txt").click()
    page.get_by_label("File by its path").press_sequentially("main.c\n")
    page.get_by_label("Git diff against").press("Enter")
    page.get_by_label("Stored documents").fill("dis")
    page.get_by_role("button", name="Disk").click()
    attachments = page.get_by_role("list", name="Attachments").get_by_role("listitem")
    expect(attachments).to_have_count(4)

    page.reload()
    expect(attachments).to_have_count(4)
    expect(page.get_by_role("table", name="Calls").get_by_role("row")).to_have_count(2)
    page.get_by_label("Question").press("Control+Enter")

    assert run_begun(page, sandbox)["state"] == "done"
    assert sandbox.query("SELECT tool FROM runs") == [{"tool": "panel"}]
    assert mock.calls("bob")
    assert not mock.calls("cy")
    sent = str(mock.calls("ada")[0].body)
    for part in (QUESTION, "<b>pirate", "A dropped", "A pasted", "run();", LOOP, "It is slow."):
        assert part in sent
    assert "Unwanted" not in sent
    assert "uploads/" not in sent
    wait_until(lambda: not list(sandbox.state.glob("uploads/*")), "the uploads to be discarded")


def test_the_estimate_follows_the_form_and_a_refusal_loses_nothing(
    app: App, sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "bob")
    page = app.open("ask")
    estimate, run = page.get_by_label("Estimate"), page.get_by_role("button", name="Run")
    expect(estimate).to_contain_text("$")
    run.click()
    expect(page.get_by_role("alert")).to_have_text("Write the question first.")

    asked: list[str] = []
    page.on("request", lambda request: asked.append(request.url))
    page.get_by_label("Question").press_sequentially(QUESTION)
    page.get_by_label("Spend at most").fill("0.00001")
    expect(estimate).to_contain_text("over the cap")
    assert len(asked) < len(QUESTION) / 2
    run.click()
    expect(page.get_by_role("alert")).to_contain_text("Raise the cap")

    page.get_by_label("Spend at most").fill("")
    page.get_by_label("File by its path").press_sequentially("absent.txt\n")
    run.click()
    expect(page.get_by_role("alert")).to_contain_text("absent.txt")
    big = {"name": "big.txt", "mimeType": "text/plain", "buffer": b"x" * (5 * 2**20 + 1)}
    page.locator("input[type=file]").set_input_files(big)
    expect(page.get_by_text("big.txt is larger than the limit of 5 MiB.")).to_be_visible()

    expect(page.get_by_label("Question")).to_have_value(QUESTION)
    assert not mock.requests
    assert not sandbox.query("SELECT id FROM runs")


def test_every_method_is_offered_once_there_is_a_panellist(app: App, sandbox: Sandbox) -> None:
    sandbox.add_provider("lab-chat")
    plant_bug(sandbox)
    page = app.open("ask")
    expect(page.get_by_role("link", name="Set up a provider")).to_have_attribute(
        "href", "#/providers"
    )

    add_two_stages(sandbox)
    expect(page.get_by_role("radio", name="two")).to_be_attached()
    for method in page.get_by_role("radio").all():
        method.check()
        expect(page.get_by_label("Estimate")).not_to_have_attribute("aria-busy", "true")
        expect(page.get_by_role("table", name="Calls")).to_be_visible()


@pytest.mark.full
def test_a_sequence_and_a_workflow_are_run(app: App, sandbox: Sandbox, mock: MockProvider) -> None:
    add_two_stages(sandbox)
    page = app.open("ask")
    page.get_by_role("radio", name="two").check()
    page.get_by_role("button", name="Run").click()
    assert run_begun(page, sandbox)["outputs"][0]["text"] == "Do it later."

    page.go_back()
    page.get_by_role("radio", name="Sequence").check()
    page.get_by_role("textbox", name="Step 1").fill("First?")
    page.get_by_role("button", name="Add a step").click()
    page.keyboard.type("Second?")
    page.keyboard.press("Control+Enter")
    assert len(run_begun(page, sandbox)["steps"]) == 2
    assert any("Second?" in request.prompt for request in mock.calls("ada"))


@pytest.mark.full
def test_a_conversation_is_begun_and_continued(
    app: App, sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "bob")
    page = app.open("ask")
    page.get_by_role("radio", name="Chat").check()
    page.get_by_label("Model").fill("bob")
    page.get_by_label("Question").fill(QUESTION)
    page.get_by_role("button", name="Run").click()
    conversation = run_begun(page, sandbox)["conversationId"]

    page.goto(f"{app.url}/#/ask?conversation={conversation}")
    expect(page.get_by_text(f"Continuing {QUESTION}, with 4 messages left.")).to_be_visible()
    page.get_by_label("Message").fill("And for 100 GB?")
    page.keyboard.press("Control+Enter")

    assert run_begun(page, sandbox)["remainingMessages"] == 3
    assert "And for 100 GB?" in mock.calls("bob")[-1].prompt
