"""The web app's Knowledge page, in a real browser."""

import contextlib
import sqlite3

import pytest
from playwright.sync_api import Locator, Page, expect

from support import ROOT, Sandbox
from support.browser import App, transfer_files

DOCUMENTS = ROOT / "tests/data/documents"
MARKUP = "<img src=x onerror=alert(1)>"


def items(page: Page, name: str) -> Locator:
    return page.get_by_role("list", name=name).get_by_role("listitem")


def rows(page: Page) -> Locator:
    return page.get_by_role("table", name="Documents").locator("tbody tr")


def test_documents_are_uploaded_and_searched(app: App, sandbox: Sandbox) -> None:
    page = app.open("knowledge")
    expect(page.get_by_text("No documents yet")).to_be_visible()
    page.get_by_label("Into folder").fill("house")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").press("Enter")
    chooser.value.set_files([DOCUMENTS / "locked.docx", DOCUMENTS / "handbook.docx"])
    expect(items(page, "Uploads")).to_contain_text(["locked.docx is password-protected", "added"])

    notes = {f"{MARKUP}.md": f"The kettle is in the shed. {MARKUP}", "van.md": "A spare kettle."}
    transfer_files(page, "drop", notes)
    expect(rows(page)).to_contain_text(["van.md", MARKUP, "handbook.docx"])
    transfer_files(page, "drop", {"van.md": "No kettle now."})
    expect(items(page, "Uploads")).to_contain_text(["skipped"])
    page.get_by_label("If the name is taken").select_option("replace")
    transfer_files(page, "drop", {"van.md": "The other kettle is in the van."})
    expect(items(page, "Uploads")).to_contain_text(["replaced"])

    hits = items(page, "Passages found")
    page.get_by_label("minScore").fill("0")
    page.get_by_label("Query").press_sequentially("kettle shed\n")
    expect(hits).to_contain_text([f"shed. {MARKUP}", "in the van"])
    score = sandbox.call("rag_search", {"query": "kettle shed"})["hits"][0]["score"]
    assert hits.first.get_by_role("meter").get_attribute("value") == str(score)
    expect(page.get_by_text("keyword", exact=True)).to_be_visible()

    page.get_by_label("topK").fill("1")
    page.keyboard.press("Enter")
    expect(hits).to_have_count(1)
    page.get_by_label("Only in").fill("van")
    items(page, "Matching documents").get_by_role("button").click()
    expect(hits).to_contain_text(["in the van"])
    hits.get_by_role("button", name="van.md").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The other kettle")
    page.keyboard.press("Escape")
    page.get_by_label("minScore").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No passage scores enough")).to_be_visible()


@pytest.mark.full
def test_thousands_of_documents_are_paged_moved_and_deleted(app: App, sandbox: Sandbox) -> None:
    sandbox.call("rag_list_docs")
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store, store:
        store.executemany(
            "INSERT INTO documents (project, title, created_ms) VALUES (?, ?, 0)",
            [(str(sandbox.cwd), f"note-{number:04}.md") for number in range(5000)],
        )
    page = app.open("knowledge")
    expect(rows(page)).to_have_count(25)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text("26\N{EN DASH}50 of 5,000")).to_be_visible()

    page.get_by_label("Filter documents").fill("note-12")
    page.get_by_label("Select all that match").check()
    page.get_by_label("Move to folder").press_sequentially("old\n")
    expect(page.get_by_text("Moved 100 documents.")).to_be_visible()
    page.get_by_label("Filter documents").fill("")
    page.get_by_label("Folder", exact=True).select_option(label="old (100)")
    for name in ("note-1299.md", "note-1297.md"):
        page.get_by_label(f"Select {name}").press("Space")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()

    expect(page.get_by_text("1\N{EN DASH}25 of 98")).to_be_visible()
    expect(rows(page).first).to_contain_text("note-1298.md")
    assert sandbox.call("rag_list_folders")["folders"] == [{"name": "old", "count": 98}]


def test_a_memory_is_added_and_forgotten(app: App, sandbox: Sandbox) -> None:
    page = app.open("knowledge")
    page.get_by_text("Add a memory").press("Enter")
    page.get_by_label("Title", exact=True).fill("Storage")
    page.get_by_label("Category").select_option("db")
    page.get_by_label("What to remember").fill(f"We chose DuckDB. {MARKUP}")
    page.get_by_role("button", name="Remember").click()
    expect(items(page, "Memories")).to_contain_text([MARKUP])
    assert [each["category"] for each in sandbox.call("rag_list_memories")["memories"]] == ["db"]

    page.get_by_role("button", name="Forget Storage").click()
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(items(page, "Memories")).to_have_count(0)
    assert not sandbox.call("rag_list_memories")["memories"]
