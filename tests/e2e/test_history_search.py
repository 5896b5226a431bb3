"""Searching and paging the history of runs."""

from typing import Any

from support import MockProvider, Reply, Sandbox
from support.history import copy_run
from support.runs import question


def found(sandbox: Sandbox, **args: Any) -> list[str]:
    return [run["run_id"] for run in sandbox.call("list_runs", args)["runs"]]


def test_a_search_covers_the_question_verdict_models_and_id(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "bob", "judge")
    mock.script("judge", Reply("Keep the monolith."))
    long = "Why so slow? " * 20 + "Is it the ÜBERSETZUNG of a[0]*?"
    first = sandbox.call("consult", question("ada", "bob", synthesiser="judge", prompt=long))
    second = sandbox.call("panel", question("ada", prompt="Tabs or spaces, 100% of the time?"))
    one, two = first["run_id"], second["run_id"]

    expected = {
        "übersetzung": [one],
        "MONOLITH slow": [one],
        "monolith tabs": [],
        "bob": [one],
        "ada": [two, one],
        two: [two],
        "a[0]*?": [one],
        "*": [one],
        "100%": [two],
        "t?bs": [],
        "' OR 1 --": [],
    }
    assert {words: found(sandbox, search=words) for words in expected} == expected
    assert found(sandbox, tool="panel") == [two]
    assert "200 bytes" in sandbox.call_error("list_runs", {"search": "x" * 201})["message"]

    sandbox.call("gc", {"older_than_days": 0})
    assert found(sandbox, search="monolith") == []


def test_pages_miss_no_run_of_the_same_moment(sandbox: Sandbox) -> None:
    run_id = sandbox.call("panel", question(*sandbox.add_models("ada")))["run_id"]
    copy_run(sandbox.state, run_id, 6, step_ms=0)

    seen: list[str] = []
    page = {"next_before": None}
    while "next_before" in page:
        page = sandbox.call("list_runs", {"limit": 3, "before": page["next_before"]})
        seen += [run["run_id"] for run in page["runs"]]

    assert seen == found(sandbox)
    assert len(set(seen)) == 7
