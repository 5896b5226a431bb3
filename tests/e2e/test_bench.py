"""The benchmark runs and reports truly. No figure that it measures is checked here."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT
from support.sandbox import find_binary

ROWS = {
    "panel": 8,
    "consult": 3,
    "streams": 5,
    "store": 3,
    "web": 3,
    "hooks": 2,
    "growth": 6,
    "tracing": 6,
}
LINUX_ONLY = ("streams", "growth")


def python(*args: str | Path) -> subprocess.CompletedProcess[str]:
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": "tests", "CONSULT_BIN": str(find_binary())}
    command = [sys.executable, "-B", "-X", "utf8", *args]
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("section", "count"),
    [("startup", 3), *(pytest.param(*each, marks=pytest.mark.full) for each in ROWS.items())],
)
def test_a_section_prints_and_keeps_its_rows(tmp_path: Path, section: str, count: int) -> None:
    if section in LINUX_ONLY and sys.platform != "linux":
        pytest.skip("This section needs Linux.")
    kept = tmp_path / "figures.json"

    done = python("-m", "bench", section, "--small", "--no-peers", "--rounds=1", "--json", kept)

    assert not done.stderr
    rows = json.loads(kept.read_text())["rows"]
    table = [line.split("|")[1:-1] for line in done.stdout.splitlines() if line.startswith("|")]
    assert len(rows) == count
    assert {len(cells) for cells in table} == {5}
    for row, (name, median, _, target, _) in zip(rows, table[2:], strict=True):
        assert name.strip() == row["name"]
        assert (median.strip() == "no peer") == ("LiteLLM" in name or "peer" in name)
        assert ("MISSED" in target) == row["missed"]
    assert done.returncode == any(row["missed"] for row in rows)


def test_a_target_is_judged_by_the_median_against_the_better_peer() -> None:
    script = """
from bench.rows import lead, rise
figures = {"consult": [1, 2, 10], "slow": [900, 900, 900], "quick": [300]}
print(lead("A", figures, "ms", at_least=150))
print(lead("B", figures, "ms", at_least=151))
print(lead("C", {"consult": [4]}, "ms", at_least=1))
print(rise("D", {"few": [2], "many": [4]}, "ms", at_most=2))
print(rise("E", {"few": [2], "many": [5]}, "ms", at_most=2))
"""
    assert python("-c", script).stdout.splitlines() == [
        "| A | 150 | 30 to 300 | ≥ 150: met | consult 2 ms; slow 900 ms; quick 300 ms |",
        "| B | 150 | 30 to 300 | ≥ 151: MISSED | consult 2 ms; slow 900 ms; quick 300 ms |",
        "| C | no peer |  | ≥ 1: not measured | consult 4 ms |",
        "| D | 2 |  | ≤ 2: met | few 2 ms; many 4 ms |",
        "| E | 2.5 |  | ≤ 2: MISSED | few 2 ms; many 5 ms |",
    ]


def test_an_unknown_section_is_refused() -> None:
    done = python("-m", "bench", "pannel")
    assert done.returncode == 2
    assert "There is no section pannel. Try startup, panel" in done.stderr
