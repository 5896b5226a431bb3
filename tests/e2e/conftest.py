"""The fixtures that every end-to-end test may use."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from support import MockProvider, Sandbox
from support.sandbox import find_binary


@pytest.fixture
def mock() -> Iterator[MockProvider]:
    provider = MockProvider()
    yield provider
    provider.close()
    # consult drops a rejected parameter and tries again, which would hide a malformed request.
    assert not provider.violations


@pytest.fixture
def sandbox(tmp_path: Path, mock: MockProvider) -> Iterator[Sandbox]:
    box = Sandbox(find_binary(), tmp_path.resolve() / "sandbox", mock)
    yield box
    box.close()
