"""The extension in the real Pi, installed with `pi install`."""

import contextlib
import json
import os
import pty
import termios
import threading

import pytest

from support import ROOT, Failure, Reply, Sandbox, ToolCall, made_up_key, wait_until
from support.exchange import Json
from support.rig import Rig
from support.runs import about, only_run
from support.workflows import TWO_STAGES, between, stages

REPLIES = {"ada": "Too slow.", "bo": "Too dear.", "cy": "Do it later."}
CONFIG: Json = {
    "models": {"ada": "lab/ada", "bo": {"model": "lab/bo"}, "cy": {"model": "lab/cy"}},
    "workflows": {"two": TWO_STAGES},
}
OWN_FILE, SETTINGS = ".pi/agent/pi-consult.json", ".pi/agent/settings.json"


@pytest.fixture
def pi(rig: Rig) -> Rig:
    """Pi with the extension. Only Pi has the key to `lab`, and its own model is `cli/pi`."""
    rig.add_agents("pi")
    cost = {"input": 3, "output": 7, "cacheRead": 0, "cacheWrite": 0}
    lab = {
        "baseUrl": f"{rig.mock.url}/lab/v1",
        "api": "openai-completions",
        "models": [{"id": name, "cost": cost} for name in REPLIES],
    }
    rig.write({".pi/agent/models.json": {"providers": {"lab": lab}}})
    rig.write({".pi/agent/auth.json": {"lab": {"type": "api_key", "key": made_up_key("lab")}}})
    for name, text in (REPLIES | {"cli/pi": "Noted."}).items():
        rig.mock.script(name, Reply(text))
    (rig.bin / "consult").symlink_to(rig.binary)
    rig.program("pi", "install", str(ROOT))
    return rig


def say(pi: Rig, *words: str) -> tuple[str, str]:
    done = pi.program("pi", "--print", *words)
    return done.stdout, done.stderr


def test_success_shows_the_result_and_resumes_the_turn(pi: Rig) -> None:
    pi.write({OWN_FILE: CONFIG})

    stdout, stderr = say(pi, "We use Postgres.", "/consult two Move billing?")

    assert (stdout, stderr) == ("Noted.\n", "")
    assert "> Do it later." in pi.mock.calls("cli/pi")[1].messages[-1][1]
    (cy,) = pi.mock.calls("cy")
    assert between(cy.prompt, "request") == "Move billing?"
    assert "Too slow." in cy.prompt
    assert "Postgres" not in cy.text
    bill = sum((pi.mock.bill(name) for name in ("bo", "cy")), pi.mock.bill("ada"))
    result = pi.call("get_run", {"run_id": "last"})
    assert result["cost_usd"] == about((3 * bill.input + 7 * bill.output) / 1e6)
    assert {entry["privacy_tier"] for entry in result["manifest"]} == {"aggregator"}


def test_the_extension_that_install_swaps_in_needs_no_path(pi: Rig) -> None:
    pi.program("pi", "remove", str(ROOT))
    (pi.bin / "consult").unlink()
    pi.write({OWN_FILE: CONFIG})
    settings = pi.home / SETTINGS
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"packages": ["pi-consult"]}))

    pi.call("install", {"hosts": ["pi"], "replace": True})

    assert say(pi, "/consult two Move billing?") == ("Noted.\n", "")
    assert len(pi.mock.calls("cy")) == 1


def test_failure_shows_the_error_and_can_be_resumed_only_in_pi(pi: Rig) -> None:
    pi.write({OWN_FILE: CONFIG})
    pi.mock.script("bo", Failure("overloaded", "Come back later."), Reply("Too dear."))

    _, stderr = say(pi, "/consult two")

    assert "stage 1 of 2" in stderr
    assert "Come back later." in stderr
    assert sorted(request.model for request in pi.mock.requests) == ["ada", "bo"]
    assert "started without Pi" in pi.run("resume", "last").stderr
    assert say(pi, "/consult --resume last") == ("Noted.\n", "")
    assert [len(pi.mock.calls(name)) for name in REPLIES] == [1, 2, 1]


def test_the_conversation_comes_without_pi_s_prompt_tools_or_skills(pi: Rig) -> None:
    skill = ".pi/agent/skills/tea/SKILL.md"
    pi.write({OWN_FILE: CONFIG, skill: "---\nname: tea\ndescription: BREWING\n---\nWARM THE POT"})
    pi.write({"AGENTS.md": "HOUSE RULES"}, under=pi.cwd)
    pi.mock.script("cli/pi", ToolCall("read", {"path": str(pi.home / skill)}), Reply("Noted."))

    say(pi, "/skill:tea We use Postgres.", "/consult two --context Move billing?")

    private = ("BREWING", "WARM THE POT", "HOUSE RULES")
    assert all(words in pi.mock.calls("cli/pi")[0].text for words in private)
    assert "WARM THE POT" in pi.mock.calls("cli/pi")[1].results[0]
    for name in REPLIES:
        (request,) = pi.mock.calls(name)
        assert "We use Postgres." in between(request.prompt, "conversation")
        assert between(request.prompt, "request") == "Move billing?"
        assert not any(words in request.text for words in private)
        assert not request.body.get("tools")


def test_a_compacted_conversation_is_sent_as_its_summary(pi: Rig) -> None:
    config = CONFIG | {"workflows": {"two": TWO_STAGES | {"context": True}}}
    pi.write({SETTINGS: {"pi-consult": config, "compaction": {"keepRecentTokens": 1}}})
    say(pi, "FORGOTTEN words.", "Later words.")
    process = pi.launch(["pi", "--mode", "rpc", "--continue"])
    assert process.stdin
    assert process.stdout
    for command in ({"type": "compact"}, {"type": "prompt", "message": "/consult two"}):
        print(json.dumps(command), file=process.stdin, flush=True)
        assert next(e for e in map(json.loads, process.stdout) if e["type"] == "response")[
            "success"
        ]

    conversation = between(wait_until(lambda: pi.mock.calls("ada"))[0].prompt, "conversation")
    assert "A side request." in conversation  # what the mock gives for a summary
    assert "FORGOTTEN" not in conversation


def test_a_shipped_workflow_runs_on_the_models_chosen_in_pi(pi: Rig) -> None:
    say(pi, "--models", "mock/mock-model,lab/ada,lab/bo", "/consult review Move billing?")
    manifest = pi.call("get_run", {"run_id": "last"})["manifest"]
    own = "pi:mock/mock-model"
    assert [entry["model_id"] for entry in manifest] == [own, "pi:lab/ada", "pi:lab/bo", own]


def test_a_project_overlays_the_settings_only_when_trusted(pi: Rig) -> None:
    pi.write({SETTINGS: {"pi-consult": CONFIG | {"workflows": {"one": stages(["ada"])}}}})
    pi.write({".pi/settings.json": {"pi-consult": {"models": {"ada": "lab/bo"}}}}, under=pi.cwd)
    say(pi, "--no-approve", "/consult one")
    say(pi, "--approve", "/consult one")
    assert [each.model for each in pi.mock.requests if not each.agent] == ["ada", "bo"]


def test_faults_are_shown_before_anyone_is_asked(pi: Rig) -> None:
    crowd = {f"m{number}": "lab/ada" for number in range(101)}
    for config, complaint in (
        ("{\n\nnope", "pi-consult.json, line 3"),
        (CONFIG | {"theme": 1}, "only models and workflows"),
        (CONFIG | {"models": {"ada": "ada"}}, "models.ada must be a string of the form"),
        (CONFIG | {"models": crowd}, "101 aliases"),
        (CONFIG | {"models": {"ada": "lab/ada"}}, 'stage 1, consultants entry 2: The alias "bo"'),
        (CONFIG | {"models": {"ada": "lab/absent"}}, "not signed in to"),
    ):
        pi.write({OWN_FILE: config if isinstance(config, str) else json.dumps(config)})
        assert complaint in say(pi, "/consult two")[1]
    pi.write({OWN_FILE: json.dumps(CONFIG)})
    pi.configure(defaults={"max_privacy_tier": "local"})
    assert "max_privacy_tier is local" in say(pi, "/consult two")[1]
    pi.write({SETTINGS: {"pi-consult": {}}})
    assert "configured both in" in say(pi, "/consult two")[1]
    (pi.bin / "consult").unlink()
    assert "Check that it is on PATH" in say(pi, "/consult two")[1]
    assert not pi.mock.requests


def test_the_terminal_completes_a_name_and_escape_cancels(pi: Rig) -> None:
    pi.write({OWN_FILE: CONFIG})
    pi.mock.script("bo", Reply("Too dear. " * 40, pause=threading.Event()))
    keyboard, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (40, 160))
    os.set_blocking(keyboard, False)
    pi.launch(["pi", "--offline"], env={"TERM": "xterm-256color"}, stdin=terminal, stdout=terminal)
    screen = bytearray()

    def shows(text: str) -> bool:
        with contextlib.suppress(BlockingIOError):
            screen.extend(os.read(keyboard, 1 << 16))
        return text.encode() in screen

    try:
        wait_until(lambda: shows("consult"), "the list of extensions")
        os.write(keyboard, b"/consult tw")
        wait_until(lambda: shows(TWO_STAGES["description"]), "the completion")
        os.write(keyboard, b"\t Move billing?\r")
        wait_until(lambda: shows("Stage 1 of 2") and pi.mock.calls("bo"), "the first stage")
        os.write(keyboard, b"\x1b")
        wait_until(lambda: shows("/consult --resume"), "the way to go on")
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert only_run(pi)["state"] == "cancelled"
    assert not pi.mock.calls("cli/pi") + pi.mock.calls("cy")


def test_the_bare_command_lists_and_rpc_cancels(pi: Rig) -> None:
    pi.write({OWN_FILE: CONFIG})
    assert "two  Faults, then a decision" in say(pi, "/consult")[1]
    pi.mock.script("bo", Reply("Too dear.", wait=threading.Event()))
    process = pi.launch(["pi", "--mode", "rpc"])
    for message in ("/consult two", "/consult --cancel"):
        print(json.dumps({"type": "prompt", "message": message}), file=process.stdin, flush=True)
        wait_until(lambda: pi.mock.calls("bo"))
    wait_until(lambda: only_run(pi)["state"] == "cancelled")


def test_consult_ends_when_pi_goes_away(sandbox: Sandbox) -> None:
    """consult's side alone, with the test in Pi's place."""
    process = sandbox.spawn("workflows", "--hosted")
    assert process.stdin
    assert process.stdout
    facts = {"models": {"lab/ada": {}}, "seats": ["lab/ada"]}
    arguments = {"workflow": "review", "prompt": "This."}
    greeting = {"protocol": 1, "tool": "run_workflow", "arguments": arguments, "pi": facts}
    print(json.dumps(greeting), file=process.stdin, flush=True)
    next(line for line in process.stdout if json.loads(line)["type"] == "call")
    process.stdout.close()
    process.stdin.close()
    assert process.wait() == 1
    assert only_run(sandbox)["state"] in ("failed", "interrupted")


def test_an_agent_cli_consults_in_an_empty_folder(rig: Rig) -> None:
    rig.add_agents("pi")
    rig.configure(workflows={"one": stages(["cli/pi"])})
    rig.mock.script("cli/pi", ToolCall("read", {"path": "notes.txt"}), Reply("Nothing here."))
    assert rig.run("run", "one").stdout == "Nothing here.\n"
    assert "kettle" not in rig.mock.calls("cli/pi")[-1].results[0]
