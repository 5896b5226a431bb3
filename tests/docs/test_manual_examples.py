"""Every example in the manual is run, unless EXEMPT names it and says why not."""

from contextlib import closing
from pathlib import Path

import pytest
from pages import PAGES, Example, examples, name_of
from reader import Reader

from support import Sandbox
from support.collector import Collector

_TRY = "e2e/test_first_run.py runs scripts/try, with a real model."
_BENCH = "It is a benchmark, which e2e/test_bench.py runs at a small size."
_SETUP = "It downloads a model; e2e/test_embedder_setup.py runs it against a mirror."
_RECIPE = "test_recipes.py builds it."
_OUTPUT = "It shows output."

# By page: how an example starts, and why it is not run here. ``` and a language stands for all of
# that language but consult's own commands.
EXEMPT = {
    "README.md": {"scripts/try": _TRY, "scripts/test": "It is what runs this test."},
    "CONTRIBUTING.md": {"scripts/": "CI runs these scripts.", "```c": _RECIPE, "```json": _RECIPE},
    "docs/delphi.md": {"side(claim)": "It is a formula, which e2e/test_delphi.py checks."},
    "docs/embeddings.md": {"consult docs setup": _SETUP},
    "docs/first-run.md": {"scripts/try": _TRY},
    "docs/install.md": {
        "scripts/setup": "packaging/test_bare_debian.py runs it, through scripts/try.",
        "cmake --install": "packaging/test_cmake_install.py runs it.",
        "scripts/package deb": "packaging/test_deb.py runs it.",
        "sudo apt install": "packaging/test_deb.py runs it, in a clean root.",
        "scripts/package wheel npm": "packaging/test_wheel.py and test_npm.py run it.",
        "pipx install": "packaging/test_wheel.py installs the wheel.",
        "npm install": "packaging/test_npm.py runs it.",
        "brew": "It needs Homebrew, and the page says that it has not been run.",
        "cp consult.rb": "It needs Homebrew too.",
        "docker": "It needs Docker; packaging/test_image.py does the same with Buildah.",
    },
    "docs/library.md": {"```c": "The tests of the installed library compile and run it."},
    "docs/messages.md": {"[consult]": _OUTPUT},
    "docs/performance.md": {"scripts/bench": _BENCH},
    "docs/pi.md": {"pi install": "e2e/test_workflows_pi.py runs it, in the real Pi."},
    "docs/python.md": {"```python": "test_manual_python.py runs it."},
    "docs/reviews.md": {"```yaml": "The hook and the action have tests of their own."},
    "docs/search.md": {
        "PYTHONPATH=tests python -m bench": "e2e/test_document_search.py runs it, given data.",
        "CONSULT_HOME=/tmp/scifact consult docs setup": _SETUP,
    },
    "docs/vectors.md": {"scripts/bench": _BENCH},
    "docs/voting.md": {
        "PYTHONPATH=tests python3 -m bench": "e2e/test_vote_real.py runs it, given data."
    },
    "docs/workflows.md": {"~/.consult/config.json, line": _OUTPUT},
}

# What a page takes as done already.
BEFOREHAND = {
    "docs/report.md": 'consult "Polars or DuckDB?"',
}


def exempts(start: str, example: Example) -> bool:
    if start == f"```{example.language}":
        return not example.text.startswith("consult ")
    return example.text.startswith(start)


def to_run(page: Path) -> list[Example]:
    starts = EXEMPT.get(name_of(page), {})
    return [each for each in examples(page) if not any(exempts(start, each) for start in starts)]


@pytest.mark.parametrize("page", list(filter(to_run, PAGES)), ids=name_of)
def test_a_reader_can_follow_the_page(sandbox: Sandbox, page: Path) -> None:
    reader = Reader(sandbox)
    if name_of(page) in BEFOREHAND:
        reader.run(BEFOREHAND[name_of(page)])
    with closing(Collector()) as collector:
        reader.server_url = collector.url  # until the page starts a server of its own
        for example in to_run(page):
            reader.follow(example)


def test_every_exemption_is_still_needed() -> None:
    found = {name_of(page): examples(page) for page in PAGES}
    for page, starts in EXEMPT.items():
        for start in starts:
            assert any(exempts(start, each) for each in found[page]), f"{page}: {start}"


@pytest.mark.parametrize(
    "example",
    [
        Example("sh", "consult runs --no-such-flag"),
        Example("sh", "consult show last && consult runs"),
        Example("sh", "consult modles | cat"),
        Example("json", '{"default": {"tier": "nano"}}'),
        Example("json", '{"tiers": {"mine": ["claude-opsu"]}}'),
        Example("toml", "tier = 1"),
    ],
    ids=lambda example: example.text,
)
def test_a_wrong_example_is_caught(sandbox: Sandbox, example: Example) -> None:
    reader = Reader(sandbox)
    with pytest.raises(AssertionError):
        reader.follow(example)
