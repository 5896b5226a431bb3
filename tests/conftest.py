"""The fixtures that every end-to-end or stress test may use."""

import contextlib
import platform
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser

from support import MockProvider, Sandbox
from support.browser import App, open_browser
from support.enclosure import why_no_enclosure
from support.rig import Rig, open_rig
from support.roots import Root, RootSandbox
from support.sandbox import find_binary
from support.stress import Stress


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--seed", type=int, default=1, help="the seed of the stress tests")
    parser.addoption("--full-size", action="store_true", help="run stress tests at full size")


def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    for item in items:
        if "root" in item.fixturenames and not item.get_closest_marker("timeout"):
            item.add_marker(pytest.mark.timeout(900))  # any of them may be the one to bootstrap


@pytest.fixture
def stress(request: pytest.FixtureRequest) -> Stress:
    seed = request.config.getoption("seed")
    print(f"To make the same choices again, pass --seed {seed}.")  # shown if the test fails
    return Stress(seed, request.node.name, request.config.getoption("full_size"))


@pytest.fixture
def mock() -> Iterator[MockProvider]:
    provider = MockProvider()
    yield provider
    provider.close()
    # consult drops a rejected parameter and tries again, which would hide a malformed request.
    assert not provider.violations


@pytest.fixture
def binary() -> Path:
    return find_binary()


@pytest.fixture
def sandbox(binary: Path, tmp_path: Path, mock: MockProvider) -> Iterator[Sandbox]:
    box = Sandbox(binary, tmp_path.resolve() / "sandbox", mock)
    yield box
    box.close()


@pytest.fixture
def rig(tmp_path: Path) -> Iterator[Rig]:
    if platform.machine() != "x86_64":
        pytest.skip("The real agent CLIs are pinned for x86-64 only.")
    if reason := why_no_enclosure():
        pytest.skip(f"The real agent CLIs run only in namespaces of their own: {reason}")
    with open_rig(find_binary(), tmp_path.resolve()) as opened:
        yield opened


@pytest.fixture
def root(tmp_path: Path) -> Iterator[Root]:
    with contextlib.closing(Root(tmp_path.resolve() / "root")) as opened:
        yield opened


@pytest.fixture
def root_sandbox(root: Root, mock: MockProvider) -> Iterator[RootSandbox]:
    with contextlib.closing(RootSandbox(root, mock)) as box:
        yield box


# Playwright keeps an event loop running, which other modules' asyncio.run() cannot share.
@pytest.fixture(scope="module")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    with open_browser(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture
def app(browser: Browser, sandbox: Sandbox) -> Iterator[App]:
    opened = App(browser, sandbox)
    yield opened
    opened.close()
