"""This version offers all that every release did, and the comparison would notice if it did not."""

import contextlib
import copy
import ctypes
import json
from pathlib import Path
from typing import Any

import interface
import pytest
from narrowing import narrowings, without_additions
from releases import RELEASES
from tour import Tour

from support import Sandbox
from support.builds import release_build
from support.embeddings import MockEmbeddings
from support.exchange import Json

GONE = object()


@pytest.fixture
def binary() -> Path:
    """The optimised build, which was the one recorded, and starts far sooner."""
    return release_build() / "consult"


def snapshot(release: Path) -> Json:
    return dict(json.loads((release / "interface.json").read_text()))


def assert_kept(part: str, now: Json) -> None:
    assert RELEASES
    for release in RELEASES:
        faults = list(narrowings(snapshot(release)[part], now))
        assert not faults, "\n".join([f"This breaks users of {release.name}:", *faults])


@pytest.mark.parametrize("part", interface.READERS)
def test_nothing_is_narrowed(sandbox: Sandbox, part: str) -> None:
    assert_kept(part, interface.READERS[part](sandbox))


def test_results_keep_their_fields(sandbox: Sandbox) -> None:
    with contextlib.closing(MockEmbeddings()) as embeddings:
        tour = Tour(sandbox, embeddings)
        tour.take()
    assert_kept("results", interface.results(tour.results))


def faults_after(path: str, value: Any) -> list[str]:
    """What is said of the first release's snapshot, with one thing changed."""
    old = snapshot(RELEASES[0])
    new = parent = copy.deepcopy(old)
    *way, last = path.split(" > ")
    for key in way:
        parent = parent[key]
    if value is GONE:
        del parent[last]
    else:
        parent[last] = value
    return list(narrowings(old, new))


VOTE = "tools > vote > parameters"
PANEL = "python_package > panel"


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("tools > cancel_task", GONE),
        ("tools > vote > group", "votes"),
        (f"{VOTE} > tier", GONE),
        (f"{VOTE} > tier > required", True),
        (f"{VOTE} > quorum", {"takes": ["integer"], "required": True}),
        (f"{VOTE} > tier > only", ["quick"]),
        (f"{VOTE} > effort > only", ["low", "high"]),
        (f"{VOTE} > max_run_usd > takes", ["integer"]),
        (f"{VOTE} > max_run_usd > most", 100),
        (f"{VOTE} > max_run_usd > least", 1),
        (f"{VOTE} > prompt > most", 100),
        (f"{VOTE} > models > items > takes", ["string"]),
        (f"{VOTE} > models > items > parameters > slug", GONE),
        ("results > consult > manifest[].slug", GONE),
        ("results > consult > cost_usd > gives", ["number", "string"]),
        ("commands > docs add", GONE),
        ("commands > panel > parameters > -m", GONE),
        ("commands > panel > parameters > word 1 > stdin", GONE),
        ("commands > show > parameters > word 2 > required", True),
        ("routes > POST /mcp", GONE),
        ("routes > GET /health", 404),
        ("c_library > consult_call", GONE),
        ("c_library > consult_free", "int (char *)"),
        ("c_library > enum consult_status > CONSULT_UPSTREAM_ERROR", 9),
        ("c_library > struct consult_resource > kind", "2: const char *"),
        ("python_package > ModelSpec", GONE),
        (f"{PANEL} > is_async", False),
        (f"{PANEL} > parameters > models > place", GONE),
        (f"{PANEL} > parameters > tier > takes", ["str"]),
        ("python_package > ConsultResult > fields > synthesis", GONE),
    ],
)
def test_each_kind_of_narrowing_is_caught(path: str, value: Any) -> None:
    (fault,) = faults_after(path, value)
    assert fault.startswith(path)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("tools > debate", {"parameters": {"topic": {"required": True}}}),
        (f"{VOTE} > quorum", {"takes": ["integer"], "required": False}),
        (f"{VOTE} > prompt > required", False),
        (f"{VOTE} > prompt > takes", ["string", "array"]),
        (f"{VOTE} > effort > only", ["low", "medium", "high", "utmost"]),
        (f"{VOTE} > effort > only", GONE),
        (f"{VOTE} > models > most", 128),
        (f"{VOTE} > models > least", GONE),
        ("results > consult > mood", {"gives": ["string"]}),
        ("results > consult > manifest[].error > gives", ["null", "string"]),
        ("routes > GET /metrics", 200),
        ("c_library > enum consult_status > CONSULT_BUSY", 6),
    ],
)
def test_additions_pass(path: str, value: Any) -> None:
    assert faults_after(path, value) == []


def test_a_reading_may_gain_fields_but_lose_nothing() -> None:
    then = {"runs": [{"id": 1, "text": "whole"}]}
    assert without_additions({"runs": [{"id": 1, "text": "whole", "new": 1}]}, then) == then
    for runs in ([], [{"id": 1}], [{"id": 1, "text": "who"}], then["runs"] * 2):
        assert without_additions({"runs": runs}, then) != then


def test_a_function_that_is_declared_but_not_exported_is_left_out(tmp_path: Path) -> None:
    header = tmp_path / "test.h"
    header.write_text("int consult_absent(int);\nenum consult_kind { A = 4, B };\n")
    assert interface.c_names(header, ctypes.CDLL(None)) == {"enum consult_kind": {"A": 4, "B": 5}}
