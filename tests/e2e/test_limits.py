"""Every limit in SECURITY.md, tried at its figure and past it, under caps on memory and CPU."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import ROOT, Reply, Sandbox, trials
from support.sandbox import find_binary
from support.trials import GIB, KIB, MIB, Refused

pytestmark = pytest.mark.timeout(900)

HOLE = 64 * GIB  # the size of a file with almost nothing in it
TOO_MUCH = "printed more than"


@dataclass(frozen=True)
class Cap:
    mib: int
    seconds: int


TO_WORK, TO_REFUSE = Cap(1024, 60), Cap(512, 5)


@dataclass(frozen=True)
class Case:
    trial: Callable[[Sandbox, int], None]
    far: int  # a size far past the limit
    words: str  # that the refusal must hold
    step: int = 1  # how far past the limit the trial is sure to have crossed it
    quick: bool = False  # the trial far past the limit is in the default set


CASES = {
    "A question on standard input": Case(trials.prompt, HOLE, "16 MiB", quick=True),
    "An attachment": Case(trials.attachment, HOLE, "5 MiB", quick=True),
    "Attachments of a question": Case(trials.attachments, 1000, "32", quick=True),
    "Members of a panel": Case(trials.panel, 100_000, "64", quick=True),
    "Steps of a sequence": Case(trials.sequence, 100_000, "25"),
    "Rounds of refining": Case(trials.rounds, 10**18, "10"),
    "Files in a review": Case(trials.review_files, 20_000, "1000 files"),
    "A change under review": Case(trials.review_size, 600 * MIB, "32 MiB", step=4 * MIB),
    "An evaluation's file": Case(trials.eval_file, HOLE, "32 MiB", quick=True),
    "An evaluation's questions": Case(trials.eval_questions, 900_000, "5000"),
    "An evaluation's models": Case(trials.eval_models, 60, "at most 10"),
    "A settings file": Case(trials.config, HOLE, "512 KiB", quick=True),
    "A `.env` file": Case(trials.dotenv, HOLE, "1 MiB", quick=True),
    "A stored key": Case(trials.key, 15 * MIB, "4000 bytes"),
    "A host's settings file": Case(trials.host_file, HOLE, "64 MiB", quick=True),
    "Depth of JSON": Case(trials.json_depth, 5_000_000, "128"),
    "Values in one JSON text": Case(trials.json_values, 5_000_000, "1000000", step=20, quick=True),
    "A provider's headers": Case(trials.reply_headers, 64 * MIB, "256 KiB", step=8 * KIB),
    "A provider's reply": Case(trials.reply, 600 * MIB, "16 MiB"),
    "One event of a stream": Case(trials.event, 600 * MIB, "16 MiB", step=2 * KIB),
    "A whole stream": Case(trials.stream, 600 * MIB, "64 MiB", step=MIB),
    "An advisor's output": Case(trials.advisor_output, HOLE, TOO_MUCH, step=MIB),
    "One line from an advisor": Case(trials.advisor_line, HOLE, TOO_MUCH, step=MIB, quick=True),
    "A document": Case(trials.document, HOLE, "100 MiB", quick=True),
    "A DOCX, unpacked": Case(trials.docx_size, 600 * MIB, "100 MiB"),
    "Parts of a DOCX": Case(trials.docx_parts, 200_000, "damaged"),
    "Depth of a DOCX's XML": Case(trials.docx_depth, 5_000_000, "damaged"),
    "A PDF's text": Case(trials.pdf_text, HOLE, "100 MiB"),
    "A memory": Case(trials.memory, 15 * MIB, "100 KiB"),
    "Length of a vector": Case(trials.vector, 500_000, "8192"),
    "An MCP message": Case(trials.mcp_message, 600 * MIB, "16 MiB"),
    "An MCP batch": Case(trials.mcp_batch, 100_000, "128"),
    "Output that an MCP client has not read": Case(trials.mcp_backlog, HOLE, "ended", step=8 * MIB),
    "An HTTP body": Case(trials.http_body, 600 * MIB, "413"),
    "An HTTP body with no token": Case(trials.http_open_body, 600 * MIB, "413"),
    "HTTP headers": Case(trials.http_head, 16 * MIB, "431", step=2 * KIB, quick=True),
    "An upload to the web app": Case(trials.upload, 600 * MIB, "413"),
    "A task's text": Case(trials.task_text, 15 * MIB, "100000"),
    "A worker's output": Case(trials.worker_output, HOLE, TOO_MUCH, step=2 * MIB),
    "Workflows": Case(trials.workflow, 1000, "100"),
    "Stages of a workflow": Case(lambda box, n: trials.workflow(box, steps=n), 1000, "20"),
    "Consultants in a stage": Case(lambda box, n: trials.workflow(box, width=n), 10_000, "20"),
    "A workflow's context file": Case(trials.workflow_context, HOLE, "5 MiB", quick=True),
}

# These limits have tests of their own, which are run again here under the cap.
TESTED = {
    "A file under review": "review_collect::a_file_too_large_to_read_makes_the_review_incomplete",
    "MCP requests at once": "mcp_calls::requests_past_the_limit_are_refused",
    "Runs at once in a server": "http_tools::runs_at_once_are_limited",
    "HTTP connections": "http_limits::a_server_full_of_requests_turns_the_next_away",
    "An HTTP client's silence": "http_limits::only_the_clients_own_time_counts_against_it",
    "A message between agents": "messages::the_size_limit_counts_characters",
    "Messages waiting": "messages::a_full_mailbox_refuses_more_and_empties_in_batches",
    "Messages an hour between two sessions": "messages::the_hourly_limit_holds_across_processes",
    "Tasks at once": "task_lifetime::no_more_than_eight_run_at_once",
    "A task's time": "task_lifetime::a_task_ends_at_its_time_limit",
    "A workflow's request": "workflows_limits::what_is_sent_is_counted_in_characters",
}


def stated_limits() -> dict[str, int]:
    section = (ROOT / "SECURITY.md").read_text().split("## Limits")[1].split("\n## ")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("|")][2:]
    limits = {}
    for _, name, figure, *_ in rows:
        number, _, unit = figure.strip().replace(",", "").partition(" ")
        limits[name.strip()] = int(number) * {"KiB": KIB, "MiB": MIB, "GiB": GIB}.get(unit, 1)
    return limits


def capped(cap: Cap, folder: Path) -> Path:
    """A script that becomes consult, under a cap. A build with ASan is given more of each."""
    binary = find_binary()
    if b"__asan_init" in binary.read_bytes():
        memory = f"export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb={cap.mib * 2}"
        limits = f"{memory}:quarantine_size_mb=16; ulimit -t {cap.seconds * 5}"
    else:
        limits = f"ulimit -d {cap.mib * KIB}; ulimit -t {cap.seconds}"
    script = folder / "consult"
    script.write_text(f"#!/bin/sh -e\n{limits}\nexec '{binary}' \"$@\"\n")
    script.chmod(0o755)
    return script


def located(test: str) -> tuple[Path, str]:
    file, name = test.split("::")
    return Path(__file__).with_name(f"test_{file}.py"), f"test_{name}"


def test_every_stated_limit_is_tried_and_no_other() -> None:
    assert sorted(stated_limits()) == sorted([*CASES, *TESTED])
    for file, name in map(located, TESTED.values()):
        assert f"def {name}(" in file.read_text()


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if c.quick else pytest.mark.full) for name, c in CASES.items()],
)
def test_far_past_a_limit_is_refused_cheaply(sandbox: Sandbox, tmp_path: Path, name: str) -> None:
    sandbox.binary = capped(TO_REFUSE, tmp_path)

    with pytest.raises(Refused, match=re.escape(CASES[name].words)):
        CASES[name].trial(sandbox, CASES[name].far)


@pytest.mark.full
@pytest.mark.parametrize("name", CASES)
def test_just_past_a_limit_is_refused(sandbox: Sandbox, tmp_path: Path, name: str) -> None:
    sandbox.binary = capped(TO_WORK, tmp_path)

    with pytest.raises(Refused, match=re.escape(CASES[name].words)):
        CASES[name].trial(sandbox, stated_limits()[name] + CASES[name].step)


@pytest.mark.full
@pytest.mark.parametrize("name", CASES)
def test_input_at_a_limit_works(sandbox: Sandbox, tmp_path: Path, name: str) -> None:
    sandbox.binary = capped(TO_WORK, tmp_path)

    CASES[name].trial(sandbox, stated_limits()[name])


@pytest.mark.full
@pytest.mark.parametrize("name", TESTED)
def test_a_limits_own_test_passes_under_the_cap(tmp_path: Path, name: str) -> None:
    test = "{}::{}".format(*located(TESTED[name]))
    command = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'inner'}", test]
    env = os.environ | {"CONSULT_BIN": str(capped(TO_WORK, tmp_path))}

    assert subprocess.run(command, env=env, check=False).returncode == 0


@pytest.mark.full
def test_a_models_answer_is_held_to_the_limit_on_values(sandbox: Sandbox, tmp_path: Path) -> None:
    sandbox.binary = capped(TO_WORK, tmp_path)
    sandbox.mock.script("ada", Reply('{"key_points": [' + "{}," * 5_000_000 + "{}]}", plain=True))

    trials.ask(sandbox)


@pytest.mark.full
def test_the_cap_on_memory_bites(sandbox: Sandbox, tmp_path: Path) -> None:
    many = '{"nonsense": [' + "{}," * 900_000 + "{}]}"

    for cap, is_read in ((TO_WORK, True), (Cap(32, 60), False)):
        sandbox.binary = capped(cap, tmp_path)
        done = sandbox.run("call", "get_run", "-", stdin=many, env={"ASAN_OPTIONS": "exitcode=9"})
        assert ("nonsense" in done.stdout) == is_read
