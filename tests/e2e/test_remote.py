"""What a caller over HTTP cannot have read, and what no agent can: consult's own folder."""

from collections.abc import Callable
from pathlib import Path

import pytest

from support import Sandbox
from support.exchange import Json
from support.http_server import HttpServer
from support.mcp_client import Connection
from support.mcp_http import HttpClient
from support.reviewing import commit, finding, found, git, plant_bug, shown, write
from support.runs import question, statuses
from support.stand_in import AGENTS, StandIn, save
from support.workflows import stages

SECRET = "The code is 8841."
OUTSIDE = "inside the trusted roots"

Call = Callable[[str, Json], Json]  # gives a tool's result or its failure


def connect(sandbox: Sandbox, route: str = "mcp") -> Call:
    if route == "stdio":
        return Connection(sandbox).call
    server = HttpServer(sandbox)
    if route == "mcp":
        return HttpClient(server).call
    return lambda tool, args: server.request("POST", f"/tools/{tool}", args).json


def message(failure: Json) -> str:
    return str(failure["error"]["message"])


def was_sent(sandbox: Sandbox) -> bool:
    return any(SECRET in request.text for request in sandbox.mock.requests)


@pytest.fixture
def elsewhere(sandbox: Sandbox) -> Path:
    """A repository outside the roots, whose uncommitted change is the secret."""
    folder = sandbox.home / "elsewhere"
    save(folder, "diary.txt", "Nothing yet.\n")
    for command in (["init"], ["add", "-A"], ["commit", "-m", "Begin"]):
        git(sandbox, *command, cwd=folder)
    save(folder, "diary.txt", SECRET)
    return folder


@pytest.mark.parametrize("route", ["mcp", "tools"])
def test_no_tool_reads_outside_the_roots(sandbox: Sandbox, elsewhere: Path, route: str) -> None:
    sandbox.add_models("ada")
    (sandbox.cwd / "door").symlink_to(elsewhere)
    call = connect(sandbox, route)

    for folder in (str(elsewhere), "door"):
        diff = {"source": "git_diff", "base": "HEAD", "repo_path": folder}
        for tool, args in (
            ("panel", question("ada", attachments=[f"{folder}/diary.txt"])),
            ("panel", question("ada", attachments=[diff])),
            ("panel", question("ada", cwd=folder)),
            ("delphi_estimate_cost", {"models": ["ada:3"], "attachments": [f"{folder}/diary.txt"]}),
            ("ask_agent", {"agent": "ada", "question": "Well?", "cwd": folder}),
            ("review_changes", {"agents": ["ada"], "cwd": folder}),
        ):
            assert OUTSIDE in message(call(tool, args)), (tool, args)
        assert OUTSIDE in call("rag_upload_files", {"paths": [folder]})["errors"][0]["error"]
    assert not sandbox.mock.requests

    # With no roots set, an agent on this machine may name any project.
    sandbox.mock.default = found()
    connect(sandbox, "stdio")("review_changes", {"agents": ["ada"], "cwd": str(elsewhere)})
    assert was_sent(sandbox)


def test_a_server_started_in_the_users_home_has_no_folder_to_read(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    claude.play(["run", ["/bin/pwd"], {}])
    sandbox.cwd = sandbox.home
    call = connect(sandbox)

    assert "there are none" in message(call("review_changes", {}))
    call("ask_agent", {"agent": "claude", "question": "Well?"})
    assert claude.noted("ran") == [f"{sandbox.state / 'empty'}\n"]


def test_a_repository_above_the_root_shows_only_the_roots_part(sandbox: Sandbox) -> None:
    plant_bug(sandbox)
    write(sandbox, {"main.c": SECRET, "new.txt": SECRET})
    sandbox.add_models("ada")
    sandbox.configure(trusted_roots=[str(sandbox.cwd / "src")])
    sandbox.mock.default = found()
    call = connect(sandbox)
    diff = {"source": "git_diff", "base": "HEAD", "repo_path": "src"}

    call("review_changes", {"agents": ["ada"], "cwd": "src"})
    call("panel", question("ada", attachments=[diff]))

    assert ["i <= count" in request.text for request in sandbox.mock.requests] == [True, True]
    assert not was_sent(sandbox)


@pytest.mark.parametrize("route", ["mcp", "stdio"])
def test_consults_own_folder_is_not_read_even_inside_a_root(sandbox: Sandbox, route: str) -> None:
    sandbox.state = sandbox.cwd / "state"
    sandbox.env["CONSULT_HOME"] = str(sandbox.state)
    commit(sandbox, {"state/kept.md": "Nothing yet.\n"})
    plant_bug(sandbox)
    sandbox.add_models("ada")
    write(sandbox, {"state/kept.md": SECRET, "state/new.md": SECRET})
    sandbox.mock.default = found(finding(file="state/new.md", line=1, code=SECRET))
    call = connect(sandbox, route)

    for attachment in ("state/new.md", "state/gone.md", {"source": "git_diff", "base": "HEAD"}):
        assert "consult's own" in message(call("panel", question("ada", attachments=[attachment])))
    assert "consult's own" in message(call("panel", question("ada", cwd="state")))
    uploaded = call("rag_upload_files", {"paths": [".", "state", "state/new.md"]})["uploaded"]
    reviewed = call("review_changes", {"agents": ["ada"]})

    assert {each["title"] for each in uploaded} == {"main.c", "sum.c"}
    assert "i <= count" in shown(sandbox)
    assert not was_sent(sandbox)
    # That a quotation was found would give a file's text away too.
    assert [each["grounded"] for each in reviewed["findings"]] == [False]


def test_no_advisor_works_in_a_folder_that_has_consults_own_in_it(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    sandbox.configure(trusted_roots=[str(sandbox.home)])
    args = {"agent": "claude", "question": "Well?", "cwd": str(sandbox.home)}

    assert "consult's own folder" in message(connect(sandbox)("ask_agent", args))
    assert not claude.noted("calls")


def test_only_an_advisor_that_keeps_to_its_folder_has_any_role(sandbox: Sandbox) -> None:
    stand_ins = {name: StandIn(sandbox, name) for name in AGENTS}
    sandbox.configure(workflows={"loose": stages(["cli/codex"])})
    client = HttpClient(HttpServer(sandbox))
    reason = "is not held to its folder"

    for name in set(AGENTS) - {"claude"}:
        assert reason in client.refusal("ask_agent", {"agent": name, "question": "Well?"})
    assert reason in client.refusal("consult", question("cli/claude", synthesiser="cli/codex"))
    assert "cannot be reached" in client.refusal("panel", question("gpt"))  # codex would serve it
    prompt = client.post(client.message("prompts/get", {"name": "loose"}))
    assert reason in prompt.json["error"]["message"]
    automatic = client.call("panel", {"prompt": "Well?", "extract_capsules": False})

    assert statuses(automatic) == {f"claude-{copy}": "OK" for copy in (1, 2, 3)}
    assert [name for name, each in stand_ins.items() if each.noted("calls")] == ["claude"]


def test_what_began_with_a_wider_reach_does_not_go_on(sandbox: Sandbox, elsewhere: Path) -> None:
    claude, codex = StandIn(sandbox, "claude"), StandIn(sandbox, "codex")
    session = claude.ask(cwd=str(elsewhere))
    failed = {}
    for agent, folder in ((claude, elsewhere), (codex, sandbox.cwd)):
        agent.play(["exit", 1])
        args = {"agent": agent.name, "question": "Well?", "cwd": str(folder)}
        failed[agent.name] = {"run_id": sandbox.call_error("ask_agent", args)["run_id"]}
    client = HttpClient(HttpServer(sandbox))
    follow_up = {"agent": "claude", "question": "And?", "session_id": session["session_id"]}
    again = {"run_id": session["run_id"], "by_model": "cli/claude"}

    assert OUTSIDE in client.refusal("ask_agent", follow_up)
    assert "outside the trusted roots" in client.refusal("resume_run", failed["claude"])
    assert "not held to its folder" in client.refusal("resume_run", failed["codex"])
    assert "a remote caller may not" in str(client.call("synthesise", again))
    assert (len(claude.noted("calls")), len(codex.noted("calls"))) == (2, 1)


def test_a_stored_document_outside_the_roots_is_not_read_again(
    sandbox: Sandbox, elsewhere: Path
) -> None:
    save(elsewhere, "diary.txt", "The code is not chosen.")
    sandbox.call("rag_upload_files", {"paths": [str(elsewhere / "diary.txt")]})
    save(elsewhere, "diary.txt", SECRET)

    assert SECRET not in str(connect(sandbox)("rag_search", {"query": "code"}))
    assert SECRET in str(sandbox.call("rag_search", {"query": "code"}))
