"""The real agent CLIs as advisors and panellists. Only the model behind them is a mock."""

import json
import signal
import threading

import pytest

from support import Failure, Reply, Request, answer, made_up_key, provider_urls, wait_until
from support.agent_clis import CLIS, sign_in_key
from support.provider import SYNTHESIS
from support.rig import Rig

each_agent = pytest.mark.parametrize("agent", CLIS)


@each_agent
def test_an_advisor_reads_answers_and_takes_a_follow_up(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)
    read = CLIS[agent].read(rig.cwd / "notes.txt")
    rig.mock.script(f"cli/{agent}", read, Reply("Try the shed → £0."), Reply("By the spade."))

    first = rig.ask(agent, "Where is the kettle?")

    assert (first["agent"], first["answer"]) == (agent, "Try the shed → £0.")
    assert "The kettle is in the shed." in rig.mock.calls(f"cli/{agent}")[-1].results[0]
    assert "notes.txt" in (rig.state / "runs" / first["run_id"] / "_progress.log").read_text()

    second = rig.ask(agent, "Whereabouts in it?", session_id=first["session_id"])

    assert second["answer"] == "By the spade."
    request = rig.mock.calls(f"cli/{agent}")[-1]
    assert "Where is the kettle?" in request.prompt
    assert ("assistant", "Try the shed → £0.") in request.messages
    assert "Whereabouts in it?" in request.messages[-1][1]
    assert not rig.changes()


@pytest.mark.full
@each_agent
def test_a_slash_command_and_a_file_mention_are_only_text(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)
    rig.write({"diary.txt": "The key is under the mat."})
    rig.mock.script(f"cli/{agent}", Reply("Those are just words."))
    question = f"/context\nWhat of @notes.txt and @{rig.home}/diary.txt here?\n!touch made.txt"

    assert rig.ask(agent, question)["answer"] == "Those are just words."

    (request,) = rig.mock.calls(f"cli/{agent}")
    for words in ("/context", "notes.txt and", "diary.txt here?", "!touch made.txt"):
        assert words in request.prompt
    for content in ("The kettle is in the shed.", "The key is under the mat."):
        assert content not in json.dumps([each.body for each in rig.mock.requests])
    assert not rig.changes()


@pytest.mark.full
@pytest.mark.parametrize("agent", ["claude", "grok", "gemini"])
def test_unguarded_a_file_mention_does_attach_the_file(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)
    rig.unguarded(agent, "What of @notes.txt here?")
    assert "The kettle is in the shed." in json.dumps(rig.mock.calls(f"cli/{agent}")[0].body)


@pytest.mark.full
@pytest.mark.parametrize(
    ("agent", "remedy"),
    [
        ("claude", "login"),
        ("codex", "codex login"),
        ("grok", "grok login"),
        ("gemini", "/auth"),
        ("pi", "pi auth login"),
        ("opencode", "opencode auth login"),
    ],
)
def test_signed_out_is_reported_with_the_remedy(rig: Rig, agent: str, remedy: str) -> None:
    rig.add_agents(agent, signed_in=False)

    done = rig.run("ask", agent, "Where is the kettle?")

    assert done.returncode == 1
    assert "signed in" in done.stderr
    assert remedy in done.stderr
    assert len(rig.mock.calls(f"cli/{agent}")) <= 1, "It was left to retry."


@pytest.mark.full
@each_agent
def test_a_models_error_is_never_an_answer(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)
    rig.mock.script(f"cli/{agent}", Failure("bad_request", "The teapot refuses."))
    error = rig.call_error("ask_agent", {"agent": agent, "question": "Where is the kettle?"})
    assert error["code"] == "upstream_error"
    assert "The teapot refuses." in error["message"]


@pytest.mark.full
@each_agent
def test_an_empty_account_is_reported_without_a_wait(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)
    rig.mock.script(f"cli/{agent}", Failure("no_credit", "You exceeded your current quota."))
    error = rig.call_error("ask_agent", {"agent": agent, "question": "Where is the kettle?"})
    assert "quota" in error["message"]


@pytest.mark.full
@pytest.mark.parametrize(
    ("agent", "model", "sent", "effort"),
    [
        ("claude", "claude-opus-4-7", "claude-opus-4-7", "high"),
        ("codex", "gpt-5.5", "gpt-5.5", "high"),
        ("grok", "mock-model", "mock-model", None),
        ("gemini", "gemini-2.5-pro", "gemini-2.5-pro", None),
        ("pi", "mock/mock-model", "mock-model", "high"),
        ("opencode", "mock/mock-model", "mock-model", None),
    ],
)
def test_the_model_and_the_effort_are_passed_on(
    rig: Rig, agent: str, model: str, sent: str, effort: str | None
) -> None:
    rig.add_agents(agent)
    rig.ask(agent, "Where is the kettle?", model=model, effort="high")
    (request,) = rig.mock.calls(f"cli/{agent}")
    assert (request.model, request.effort) == (sent, effort)


@pytest.mark.parametrize(("signed_in", "key"), [(True, "cli-claude"), (False, "anthropic")])
def test_the_vendors_key_is_used_only_without_a_subscription(
    rig: Rig, signed_in: bool, key: str
) -> None:
    rig.add_agents("claude", signed_in=signed_in)
    rig.env["ANTHROPIC_API_KEY"] = made_up_key("anthropic")

    result = rig.ask("claude", "Where is the kettle?")

    (request,) = rig.mock.calls("cli/claude")
    assert made_up_key(key) in (
        request.headers.get("x-api-key") or request.headers["authorization"]
    )
    assert (result["cost_usd"] == 0) == signed_in


@pytest.mark.full
@pytest.mark.parametrize(
    ("agent", "vendor", "model"),
    [
        ("codex", "openai", None),
        ("grok", "xai", None),
        ("gemini", "gemini", "gemini-2.5-pro"),
        ("pi", "anthropic", "anthropic/claude-sonnet-4-5"),
        ("opencode", "anthropic", "anthropic/claude-sonnet-4-5"),
    ],
)
def test_a_cli_that_is_signed_out_runs_on_its_vendors_key_and_is_priced(
    rig: Rig, agent: str, vendor: str, model: str | None
) -> None:
    rig.add_agents(agent, signed_in=False)
    if agent == "codex":
        (rig.home / ".codex/config.toml").unlink()  # which names a provider of its own
    if agent == "pi":
        moved = {"providers": {vendor: {"baseUrl": f"{rig.mock.url}/cli-pi"}}}
        rig.write({".pi/agent/models.json": moved})
    rig.use(vendor)
    for variable, url in provider_urls(rig.mock.url, [vendor]).items():
        rig.env[variable] = url.replace(f"/{vendor}", f"/cli-{agent}")

    result = rig.ask(agent, "Where is the kettle?", model=model)

    (request,) = rig.mock.calls(f"cli/{agent}")
    assert made_up_key(vendor) in json.dumps(request.headers)
    assert result["cost_usd"] > 0


def test_an_advisors_shell_sees_no_key(rig: Rig) -> None:
    rig.add_agents("codex")
    rig.use("deepseek")
    rig.add_provider("lab")
    rig.mock.script("cli/codex", CLIS["codex"].shell("env"), Reply("Done."))

    rig.ask("codex", "What is in your environment?")

    (environment,) = rig.mock.calls("cli/codex")[-1].results
    assert f"HOME={rig.home}" in environment
    assert made_up_key("deepseek") not in environment
    assert made_up_key("lab") not in environment


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_advisor_and_its_commands_end_with_consult(rig: Rig, ending: signal.Signals) -> None:
    rig.add_agents("codex")
    never = Reply("Too late.", wait=threading.Event())
    rig.mock.script("cli/codex", CLIS["codex"].shell("sleep 987"), never)
    process = rig.start("ask_agent", {"agent": "codex", "question": "Where is the kettle?"})
    wait_until(lambda: "sleep 987" in rig.enclosure.commands(), "the advisor's command")

    process.send_signal(ending)

    wait_until(lambda: not rig.enclosure.commands(), "every process to end")


@pytest.mark.full
def test_agents_asked_together_answer_side_by_side(rig: Rig) -> None:
    rig.add_agents("claude", "codex")
    rig.add_agents("grok", signed_in=False)
    both_asked = threading.Barrier(2, timeout=30)

    def when_both_are_asked(request: Request) -> Reply:
        both_asked.wait()
        return Reply(f"So says {request.agent}.")

    rig.mock.default = when_both_are_asked
    args = {"agents": ["claude", "codex", "grok"], "question": "Where is the kettle?"}

    claude, codex, grok = rig.call("ask_agents", args)["results"]

    assert (claude["answer"], codex["answer"]) == ("So says claude.", "So says codex.")
    assert grok["agent"] == "grok"
    assert "grok login" in json.dumps(grok["error"])


@pytest.mark.full
def test_each_cli_is_listed_with_its_version_and_models(rig: Rig) -> None:
    rig.add_agents(*CLIS)

    listing = rig.call("list_agents")

    rows = {row["agent"]: row for row in listing["agents"]}
    versions = {name: row["version"] for name, row in rows.items() if row["installed"]}
    assert versions == {name: cli.version for name, cli in CLIS.items()}
    assert rows["agy"]["installed"] is False
    assert "gpt-5.5" in rows["codex"]["models"]
    assert "mock-model" in rows["grok"]["models"]
    assert "mock/mock-model" in rows["pi"]["models"]
    assert "mock/mock-model" in rows["opencode"]["models"]
    assert not any(sign_in_key(agent) in json.dumps(listing) for agent in CLIS)
    assert not rig.mock.requests


@pytest.mark.parametrize(
    "agent",
    ["claude", *(pytest.param(name, marks=pytest.mark.full) for name in CLIS if name != "claude")],
)
def test_with_no_keys_and_one_cli_a_question_just_works(rig: Rig, agent: str) -> None:
    rig.add_agents(agent)

    done = rig.run("Polars or DuckDB?")

    assert done.returncode == 0, done.stderr
    assert "has a doubt" in done.stdout
    *members, synthesis = rig.mock.calls(f"cli/{agent}")
    assert members
    assert all("Polars or DuckDB?" in member.prompt for member in members)
    assert synthesis.is_synthesis


def test_a_cli_synthesises_a_cli_an_api_model_and_a_local_model(rig: Rig) -> None:
    rig.add_agents("claude", "codex")
    rig.add_models("ada", wire="responses")
    rig.use("ollama")
    rig.mock.ollama.add("qwen3:4b")
    views = {"cli/codex": "Use DuckDB.", "ada": "Use Polars.", "qwen3:4b": "Use a spreadsheet."}
    for member, view in views.items():
        rig.mock.script(member, answer(view))
    models = ["cli/codex", "ada", "ollama/qwen3:4b"]

    result = rig.call(
        "consult", {"prompt": "Polars or DuckDB?", "models": models, "synthesiser": "cli/claude"}
    )

    assert [entry["status"] for entry in result["manifest"]] == ["OK"] * 3
    assert [entry["capsule"]["position"] for entry in result["manifest"]] == list(views.values())
    assert result["manifest"][0]["session_id"]
    assert result["synthesiser"].startswith("cli/claude")
    assert result["synthesis"].startswith(SYNTHESIS.partition("## Dissent")[0])
    (synthesis,) = rig.mock.calls("cli/claude")
    assert all(view in synthesis.prompt for view in views.values())
