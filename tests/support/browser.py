"""Debian's Chromium, driven by Playwright, on a `consult ui` that runs in a sandbox."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Page, expect, sync_playwright

from .sandbox import PATIENCE, Sandbox

# Only loopback names resolve, so neither the browser nor a page can reach anything else.
_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
    "--disable-gpu",
)


@contextmanager
def open_browser(home: Path) -> Iterator[Browser]:
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need Chromium; run scripts/setup --dev."
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        environment: dict[str, str | float | bool] = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS, env=environment)
        yield browser
        browser.close()


class App:
    """The web app. Its server starts at the first `open()`, with the sandbox as it is by then."""

    def __init__(self, browser: Browser, sandbox: Sandbox) -> None:
        self.browser, self.sandbox = browser, sandbox
        self.errors: list[str] = []  # the test fails unless this ends empty
        self.link = self.url = ""
        self._contexts: list[BrowserContext] = []

    def start(self) -> None:
        self.server = self.sandbox.spawn("ui", "--no-open")
        assert self.server.stdout
        self.link = self.server.stdout.readline().strip()
        assert self.link.startswith("http://"), self.server.finish().stderr
        self.url = self.link.split("/?")[0]

    def window(self, width: int = 1280, height: int = 900, **options: Any) -> BrowserContext:
        """A browser profile of its own. `color_scheme="dark"` is one of the options."""
        context = self.browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda event: self.errors.append(str(event.error)))
        context.on("console", lambda line: self._note(line.type, line.text))
        self._contexts.append(context)
        return context

    def _note(self, kind: str, text: str) -> None:
        if kind == "error":
            self.errors.append(text)

    def open(self, route: str = "runs", window: BrowserContext | None = None) -> Page:
        """A new tab, signed in by the printed link, at `#/ROUTE`."""
        if not self.link:
            self.start()
        page = (window or self.window()).new_page()
        page.goto(f"{self.link}#/{route}")
        page.wait_for_selector("#pages a")
        return page

    def close(self) -> None:
        errors = list(self.errors)
        for context in self._contexts:
            context.close()
        assert not errors, errors


_TRANSFER = """([kind, files]) => {
    const data = new DataTransfer();
    for (const [name, text] of Object.entries(files)) data.items.add(new File([text], name));
    const how = { bubbles: true, cancelable: true };
    const event = kind === "drop"
        ? new DragEvent(kind, { ...how, dataTransfer: data })
        : new ClipboardEvent(kind, { ...how, clipboardData: data });
    document.querySelector(".drop").dispatchEvent(event);
}"""


def transfer_files(page: Page, kind: str, files: dict[str, str]) -> None:
    """Hand the page files, by their names and texts, in a `drop` or a `paste` event."""
    page.wait_for_selector(".drop")
    page.evaluate(_TRANSFER, [kind, files])
