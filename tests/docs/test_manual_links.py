"""The manual's links lead somewhere, and every page can be found from the README."""

from pathlib import Path

import pytest
from pages import PAGES, anchors, links, name_of

from support import ROOT

_OTHERS = [ROOT / name for name in ("SECURITY.md", "tests/README.md", "ui/README.md")]


def targets(page: Path) -> list[tuple[Path, str]]:
    """The file and the fragment of each link within the repository."""
    parts = (link.partition("#") for link in links(page) if "://" not in link)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


@pytest.mark.parametrize("page", [*PAGES, *_OTHERS], ids=name_of)
def test_links_and_anchors_exist(page: Path) -> None:
    broken = [
        f"{file}#{anchor}"
        for file, anchor in targets(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_links_to_every_page() -> None:
    readme, *others = PAGES
    linked = {file for file, _ in targets(readme)}
    assert [name_of(page) for page in others if page not in linked] == []
