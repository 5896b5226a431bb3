"""A key goes to its own provider, and to no result, log, file or other vendor."""

import json

import pytest

from support import Failure, MockProvider, Reply, Sandbox, answer, made_up_key
from support.runs import every_wire, question

KEY = made_up_key("vault")


def add_leaky_panel(sandbox: Sandbox, wire: str = "chat") -> list[str]:
    sandbox.add_models("leaky", provider="vault", wire=wire)
    sandbox.add_models("good", "judge", provider="other-vendor")
    sandbox.configure(defaults={"synthesiser": "judge"})
    sandbox.env["CONSULT_LOG_LEVEL"] = "debug"
    return ["leaky", "good"]


def assert_key_is_kept(sandbox: Sandbox, arguments: dict[str, object]) -> str:
    """Run a consult and look everywhere for the key. Return what was printed."""
    done = sandbox.start("consult", arguments).finish()
    run_id = json.loads(done.stdout)["run_id"]
    exported = sandbox.run("export", run_id, str(sandbox.home / "exported"))
    assert exported.returncode == 0, exported.stderr
    for shown in (done, sandbox.run("show", run_id), sandbox.run("models", "--json")):
        assert KEY not in shown.stdout + shown.stderr, shown.args

    files = [path for path in sandbox.home.rglob("*") if path.is_file() and path.name != ".env"]
    assert sandbox.state / "consult.db" in files
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []

    for request in sandbox.mock.requests:
        assert KEY not in request.path + json.dumps(request.body)
        assert (KEY in json.dumps(request.headers)) == (request.provider == "vault")
    return done.stdout


@every_wire
def test_a_key_in_a_providers_error_is_scrubbed(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    mock.script("leaky", Failure("bad_request", f"The holder of {KEY} is barred."))

    assert "is barred" in assert_key_is_kept(sandbox, question(*add_leaky_panel(sandbox, wire)))


@pytest.mark.parametrize(
    "reply",
    [
        # The mock sends text in two halves, so neither event holds the whole key.
        pytest.param(Reply(f"It is {KEY} here."), id="split across events"),
        pytest.param(answer("Rotate it.", {"recommendation": f"Revoke {KEY}."}), id="capsule"),
        pytest.param(Reply(f"{KEY} and then" + " more" * 20, cut="body"), id="cut stream"),
        pytest.param(Reply(raw=f"<p>Bearer {KEY}</p>".encode(), status=403), id="web page"),
    ],
)
def test_a_key_in_a_reply_is_scrubbed(sandbox: Sandbox, mock: MockProvider, reply: Reply) -> None:
    mock.script("leaky", reply)

    assert_key_is_kept(sandbox, question(*add_leaky_panel(sandbox)))


def test_a_key_pasted_into_the_question_or_an_attachment_is_scrubbed(sandbox: Sandbox) -> None:
    (sandbox.cwd / "notes.txt").write_text(f"We sign in with {KEY} on staging.\n")
    arguments = question(*add_leaky_panel(sandbox), attachments=["notes.txt"])

    assert_key_is_kept(sandbox, arguments | {"prompt": f"Why is {KEY} refused?"})


def test_a_key_from_a_dot_env_file_is_scrubbed_too(sandbox: Sandbox, mock: MockProvider) -> None:
    models = add_leaky_panel(sandbox)
    (sandbox.state / ".env").write_text(f"VAULT_KEY={sandbox.env.pop('VAULT_KEY')}\n")
    mock.script("leaky", answer(f"Your key is {KEY}."))

    assert_key_is_kept(sandbox, question(*models))


def test_a_redirect_does_not_carry_the_key_elsewhere(sandbox: Sandbox, mock: MockProvider) -> None:
    elsewhere = {"location": f"{mock.url}/elsewhere/v1/messages"}
    mock.script("leaky", Reply(raw=b"", status=307, headers=elsewhere))

    assert_key_is_kept(sandbox, question(*add_leaky_panel(sandbox, "anthropic")))


def test_a_line_break_in_a_key_cannot_add_a_header(sandbox: Sandbox, mock: MockProvider) -> None:
    models = add_leaky_panel(sandbox)
    sandbox.env["VAULT_KEY"] = f"{KEY}\r\nX-Added: yes"

    done = sandbox.start("panel", question(*models)).finish()

    assert not any("x-added" in request.headers for request in mock.requests)
    assert "line break" in done.stdout
    assert KEY not in done.stdout + done.stderr


def test_only_the_user_can_enter_the_home_folder(sandbox: Sandbox) -> None:
    sandbox.use("openai")

    sandbox.call("panel", question("gpt"))

    assert sandbox.state.stat().st_mode & 0o777 == 0o700


def test_an_attachment_is_screened_and_the_result_says_where(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    token = "ghp_" + "a1B2" * 9
    (sandbox.cwd / "deploy.sh").write_text(
        f"set -e\nTOKEN={token}\nKEY={made_up_key('lab-chat')}\n"
    )
    args = {"prompt": "Safe?", "models": sandbox.add_models("ada"), "attachments": ["deploy.sh"]}

    redacted = sandbox.call("panel", args)["attachments"][0]["redacted"]
    assert sorted((find["line"], find["kind"]) for find in redacted) == [
        (2, "GitHub token"),
        (3, "configured API key"),
    ]
    assert "TOKEN=[redacted GitHub token]" in mock.requests[0].prompt
    assert "Redacted from deploy.sh" in sandbox.run("show", "last").stderr

    sandbox.configure(redact_secrets=False)
    sandbox.call("panel", args)
    assert token in mock.requests[1].prompt
    assert made_up_key("lab-chat") not in mock.requests[1].prompt
