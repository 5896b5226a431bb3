"""Reads the manual: its pages, their fenced blocks, links and headings."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]

_FENCE = re.compile(r"^ *(`{3,}|~{3,})(\w*)[^\n]*\n(.*?)^ *\1 *$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    """One command of a shell block, or the whole of any other block."""

    language: str
    text: str


def name_of(page: Path) -> str:
    return page.relative_to(ROOT).as_posix()


def blocks(page: Path) -> list[Example]:
    found = _FENCE.findall(page.read_text())
    return [Example(language, textwrap.dedent(text)) for _, language, text in found]


def examples(page: Path) -> list[Example]:
    found = []
    for block in blocks(page):
        if block.language != "sh":
            found.append(block)
            continue
        lines = map(str.strip, block.text.replace("\\\n", " ").splitlines())
        found += [Example("sh", line) for line in lines if line and not line.startswith("#")]
    return found


def prose(page: Path) -> str:
    return _FENCE.sub("", page.read_text())


def links(page: Path) -> list[str]:
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


def anchors(page: Path) -> set[str]:
    """The fragments that GitHub gives the page's headings."""
    seen: Counter[str] = Counter()
    found = set()
    for heading in re.findall(r"^#+ +(.*)", prose(page), re.MULTILINE):
        words = re.sub(r"\]\([^)]*\)", "", heading).lower()
        slug = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
        found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return found
