"""Members are asked at once, as far as each provider's limit allows."""

import threading

import pytest

from support import MockProvider, Sandbox, answer, wait_until
from support.runs import question, statuses

pytestmark = pytest.mark.threads


def test_the_largest_panel_is_asked_all_at_once(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    everyone_is_asked = threading.Event()
    mock.default = answer(wait=everyone_is_asked)

    panel = sandbox.start("panel", question("ada:64"))
    wait_until(lambda: len(mock.requests) == 64, "64 requests with none answered")
    everyone_is_asked.set()

    assert statuses(panel.result()) == {f"ada-{number}": "OK" for number in range(1, 65)}


def test_a_providers_limit_is_filled_but_never_passed(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_provider("narrow", concurrency=2)
    sandbox.add_models("ada", "bob", provider="narrow")
    limit_is_filled = threading.Event()
    mock.default = answer(wait=limit_is_filled, delay=0.1)

    panel = sandbox.start("panel", question("ada:3", "bob:3"))
    wait_until(lambda: len(mock.requests) >= 2, "two requests with none answered")
    limit_is_filled.set()

    assert list(statuses(panel.result()).values()) == ["OK"] * 6
    assert mock.peak_concurrency == 2


def test_a_queue_at_one_provider_holds_up_no_other(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_provider("narrow", concurrency=1)
    sandbox.add_models("queued", provider="narrow")
    sandbox.add_models("free")
    gate = threading.Event()
    mock.default = answer(wait=gate)

    panel = sandbox.start("panel", question("queued:3", "free:3"))
    wait_until(lambda: len(mock.calls("free")) == 3 and mock.calls("queued"), "four requests")
    assert len(mock.calls("queued")) == 1
    gate.set()

    assert not panel.result()["partial"]


def test_a_discovered_local_server_gets_one_call_at_a_time(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("ollama")
    mock.ollama.add("qwen3:4b")
    mock.ollama.add("gemma3:1b")
    mock.default = answer(delay=0.1)

    sandbox.call("panel", question("ollama/qwen3:4b:2", "ollama/gemma3:1b"))

    assert (len(mock.requests), mock.peak_concurrency) == (3, 1)


def test_a_deadline_starts_when_the_call_gets_its_turn(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_provider("narrow", concurrency=1)
    sandbox.add_models("ada", provider="narrow", default_timeout_s=3)
    mock.default = answer(delay=0.5)

    result = sandbox.call("panel", question("ada:8"))

    assert list(statuses(result).values()) == ["OK"] * 8


def test_processes_can_share_a_store_that_none_has_made_yet(sandbox: Sandbox) -> None:
    models = sandbox.add_models("ada", "bob")

    panels = [sandbox.start("panel", question(*models)) for _ in range(8)]
    results = [panel.result() for panel in panels]

    assert [result.get("state") for result in results] == ["done"] * 8, results
    listed = {run["run_id"] for run in sandbox.call("get_run")["runs"]}
    assert listed == {result["run_id"] for result in results}
    assert len(listed) == 8
