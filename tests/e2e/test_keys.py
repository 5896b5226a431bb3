"""Keys at rest, with the master key in a file."""

import base64
import json
import stat

import pytest

from support import Failure, MockProvider, Sandbox, answer, made_up_key
from support.keys import decrypt, question, routes, store, vault
from support.mcp_client import Connection
from support.stand_in import StandIn

KEY = made_up_key("openai")


def row(sandbox: Sandbox, variable: str) -> dict[str, object]:
    return next(r for r in sandbox.call("list_keys")["keys"] if r["variable"] == variable)


def faults(sandbox: Sandbox) -> list[str]:
    checks = sandbox.spawn("doctor", "--json").result()["checks"]
    return [c["detail"] for c in checks if c["area"] == "keys" and c["state"] == "fault"]


def test_a_key_is_encrypted_in_private_files_with_a_fresh_nonce(sandbox: Sandbox) -> None:
    store(sandbox, "openai")
    first = base64.b64decode(vault(sandbox)["keys"]["OPENAI_API_KEY"])
    store(sandbox, "openai")

    assert base64.b64decode(vault(sandbox)["keys"]["OPENAI_API_KEY"])[:12] != first[:12]
    assert decrypt(sandbox, "OPENAI_API_KEY") == KEY
    assert {stat.S_IMODE(path.stat().st_mode) for path in sandbox.state.iterdir()} == {0o600}
    assert sandbox.call("list_keys")["master_key"] == {"place": "file", "problem": None}


def test_a_stored_key_is_used_and_never_shown(sandbox: Sandbox, mock: MockProvider) -> None:
    store(sandbox, "openai", "xai")
    unused = made_up_key("xai")
    mock.default = answer(f"The key is {KEY}.")

    result = sandbox.call("panel", question("gpt") | {"prompt": f"Is {unused} a good key?"})

    assert routes(result) == ["openai"]
    assert unused not in json.dumps([request.body for request in mock.requests])
    runs = [sandbox.run(*words.split()) for words in ("keys", "doctor", "models", "show last")]
    seen = "".join(done.stdout + done.stderr for done in runs) + json.dumps(result)
    seen += "".join(p.read_text("latin-1") for p in sandbox.home.rglob("*") if p.is_file())
    assert KEY[-12:] not in seen
    assert unused[-12:] not in seen


def test_the_store_comes_last(sandbox: Sandbox) -> None:
    store(sandbox, "gemini")
    assert row(sandbox, "GOOGLE_API_KEY")["source"] == "stored"
    (sandbox.cwd / ".env").write_text("GEMINI_API_KEY=from-the-project\n")
    assert row(sandbox, "GEMINI_API_KEY")["source"] == "./.env"
    sandbox.env["GEMINI_API_KEY"] = "from-the-shell"

    done = sandbox.run("keys", "set", "gemini", stdin=KEY)

    assert "GEMINI_API_KEY is also set in the environment, which comes first" in done.stderr
    assert "environment (also stored)" in sandbox.run("keys", "list").stdout


@pytest.mark.threads
def test_changes_reach_a_running_server(sandbox: Sandbox) -> None:
    sandbox.use("openai")
    del sandbox.env["OPENAI_API_KEY"]
    server = Connection(sandbox)
    assert "consult keys set openai" in server.call("panel", question("gpt"))["error"]["message"]
    store(sandbox, "openai")
    assert routes(server.call("panel", question("gpt"))) == ["openai"]
    assert sandbox.run("keys", "rm", "OPENAI_API_KEY").stdout == "Removed OPENAI_API_KEY.\n"
    assert server.call("panel", question("gpt"))["ok"] is False
    assert not [tool for tool in server.result("tools/list")["tools"] if "key" in tool["name"]]


@pytest.mark.parametrize(
    ("piped", "key"),
    [
        (f"\ufeff {KEY}\r\n".encode(), KEY),
        (f'"{KEY}"\r\n'.encode("utf-16"), KEY),
        (f"export OPENAI_API_KEY='{KEY}'\n".encode(), KEY),
        (f"# keys\nXAI_API_KEY=other\nOPENAI_API_KEY={KEY} # mine\n".encode(), KEY),
        (b"QUJDRA==\n", "QUJDRA=="),
    ],
    ids=["bom", "utf-16", "export", "dotenv", "base64"],
)
def test_a_key_is_read_as_people_save_it(sandbox: Sandbox, piped: bytes, key: str) -> None:
    (sandbox.cwd / "key").write_bytes(piped)
    with (sandbox.cwd / "key").open() as file:
        assert sandbox.spawn("keys", "set", "openai", stdin=file).finish().returncode == 0
    assert decrypt(sandbox, "OPENAI_API_KEY") == key


@pytest.mark.parametrize(
    ("words", "stdin", "advice"),
    [
        (["keys", "set", "openai", KEY], "", "rotate it"),
        (["keys", "set", "openai", "--key", KEY], "", "rotate it"),
        (["keys", "set", f"OPENAI_API_KEY={KEY}"], "", "rotate it"),
        (["keys", "test", KEY], "", "rotate it"),
        (["keys", KEY], "", "rotate it"),
        (["call", "set_key", json.dumps({"provider": "openai", "key": KEY})], "", "rotate it"),
        (["call", "set_key", "-"], json.dumps({"provider": "openai", "key": [KEY]}), "must be"),
        (["call", "set_key", "-"], f'{{"key" "{KEY[:14]}"}}', "not valid JSON"),
        (["keys", "set", "opnai"], KEY, "Did you mean openai"),
        (["keys", "set", "ollama"], KEY, "takes no key"),
        (["keys", "set", "openai"], "\n", "empty"),
        (["keys", "set", "openai"], f"Bearer {KEY}", "has a space"),
        (["keys", "set", "openai"], f"{KEY}\n{KEY}", "line break"),
        (["keys", "set", "openai"], KEY * 101, "longer than a key"),
        (["keys", "set", "openai"], f"export XAI_API_KEY={KEY}", "another provider's key"),
        (["keys", "set", "openai"], "OPENAI_API_KEY=", "No key was given"),
        (["keys", "set", "openai"], f"GITHUB_TOKEN={KEY}", "does not set OPENAI_API_KEY"),
        (["keys", "set", "openai"], "PORT=8080", "does not set OPENAI_API_KEY"),
        (["keys", "set", "openai"], f"db_password={KEY}", "does not set OPENAI_API_KEY"),
        (["keys", "set", "openai"], "OPENAI_API_KEY=${MY_KEY}", "for a shell to fill in"),
        (["key", "set", "openai", KEY], "", "Did you mean `consult keys set`?"),
        (["keys", "remove", "openai"], "", "one of list, set, rm"),
        (["key", "add", "openai", KEY], "", "rotate it"),
        (["kyes", "openai", KEY], "", "rotate it"),
        (["set", "key", "openai", KEY], "", "rotate it"),
        (["login", KEY], "", "rotate it"),
        ([f"OPENAI_API_KEY={KEY}"], "", "rotate it"),
        (["keys", "set", "claude"], KEY, "that of anthropic"),
        (["keys", "set", "gpt"], KEY, "that of openai"),
        (["keys", "set", "qwen"], KEY, "that of dashscope"),
    ],
    ids=range(30),
)
def test_a_refusal_stores_and_repeats_nothing(
    sandbox: Sandbox, words: list[str], stdin: str, advice: str
) -> None:
    done = sandbox.run(*words, stdin=stdin)

    assert done.returncode == 2
    assert advice in done.stdout + done.stderr
    assert KEY[:10] not in done.stdout + done.stderr
    assert not (sandbox.state / "keys.json").exists()


@pytest.mark.threads
def test_racing_writers_share_one_master_key_and_lose_nothing(sandbox: Sandbox) -> None:
    names = ["openai", "xai", "deepseek", "mistral", "zai", "moonshot"]
    writers = [sandbox.spawn("call", "set_key", "-") for _ in names]
    for name, writer in zip(names, writers, strict=True):
        writer.stdin.write(json.dumps({"provider": name, "key": made_up_key(name)}))
        writer.stdin.flush()
    for writer in writers:
        writer.stdin.close()

    assert [writer.wait() for writer in writers] == [0] * len(names)
    assert len(list(sandbox.state.glob("master-*"))) == 1
    for name in names:
        assert decrypt(sandbox, f"{name.upper()}_API_KEY") == made_up_key(name)


@pytest.mark.parametrize("damage", ["cut short", "another's entry", "not text"])
def test_a_damaged_entry_is_reported_kept_and_never_routed_around(
    sandbox: Sandbox, mock: MockProvider, damage: str
) -> None:
    store(sandbox, "openai", "xai")
    sandbox.use("openrouter")
    saved = vault(sandbox)
    keys = saved["keys"]
    keys["OPENAI_API_KEY"] = bad = {
        "cut short": keys["OPENAI_API_KEY"][:-8],
        "another's entry": keys["XAI_API_KEY"],
        "not text": 7,
    }[damage]
    (sandbox.state / "keys.json").write_text(json.dumps(saved))

    problem = row(sandbox, "OPENAI_API_KEY")["problem"]

    assert "`consult keys set OPENAI_API_KEY`" in problem
    assert faults(sandbox) == [problem]
    assert problem in sandbox.call_error("panel", question("gpt"))["message"]
    assert not mock.requests
    auto = sandbox.call("panel", {"prompt": "Polars or DuckDB?"})
    assert auto["left_out"] == [{"name": "openai", "reason": problem}]
    assert routes(sandbox.call("panel", question("grok"))) == ["xai"]
    store(sandbox, "deepseek")
    assert vault(sandbox)["keys"]["OPENAI_API_KEY"] == bad
    store(sandbox, "openai")
    assert routes(sandbox.call("panel", question("gpt"))) == ["openai"]


@pytest.mark.parametrize("loss", ["master gone", "master wrong", "file cut short"])
def test_after_a_loss_nothing_is_replaced_until_a_reset(sandbox: Sandbox, loss: str) -> None:
    store(sandbox, "openai")
    sandbox.use("xai", "openrouter")
    file, (master,) = sandbox.state / "keys.json", sandbox.state.glob("master-*")
    if loss == "master gone":
        master.unlink()
    elif loss == "master wrong":
        master.write_bytes(base64.b64encode(bytes(32)))
    else:
        file.write_text(file.read_text()[:40])
    before = file.read_bytes()

    listed = sandbox.run("keys")
    refused = sandbox.run("call", "set_key", "-", stdin=json.dumps({"provider": "zai", "key": KEY}))

    assert (listed.returncode, refused.returncode) == (1, 1)
    (fault,) = faults(sandbox)
    assert "`consult keys reset`" in fault
    assert listed.stderr.count(fault) == refused.stdout.count(fault) == 1
    assert fault in sandbox.call_error("panel", question("gpt"))["message"]
    assert routes(sandbox.call("panel", question("grok"))) == ["xai"]
    assert file.read_bytes() == before

    assert sandbox.run("keys", "reset").returncode == 0
    store(sandbox, "openai")
    assert (sandbox.state / "keys.json.old1").read_bytes() == before
    assert master.exists() == (loss != "master gone")
    assert decrypt(sandbox, "OPENAI_API_KEY") == KEY


def test_a_newer_file_is_left_alone(sandbox: Sandbox) -> None:
    store(sandbox, "openai")
    newer = vault(sandbox) | {"version": 2}
    (sandbox.state / "keys.json").write_text(json.dumps(newer))

    assert "Upgrade" in sandbox.run("keys", "rm", "openai").stderr
    assert vault(sandbox) == newer


def test_a_key_outlives_its_provider(sandbox: Sandbox) -> None:
    sandbox.add_provider("lab")
    sandbox.run("keys", "set", "lab", stdin=sandbox.env.pop("LAB_KEY"))
    (sandbox.state / "config.json").unlink()

    orphan = row(sandbox, "LAB_KEY")

    assert (orphan["provider"], orphan["stored"]) == (None, True)
    assert sandbox.call("remove_key", {"provider": "LAB_KEY"})["removed"] == ["LAB_KEY"]
    assert vault(sandbox)["keys"] == {}


def test_an_advisor_gets_only_its_own_vendors_stored_key(sandbox: Sandbox) -> None:
    store(sandbox, "anthropic", "openai")
    cli = StandIn(sandbox, "claude", signed_in=False)

    cli.ask()

    env = cli.noted("calls")[0]["env"]
    assert env["ANTHROPIC_API_KEY"] == made_up_key("anthropic")
    assert KEY not in json.dumps(env)


@pytest.mark.parametrize(
    ("provider", "path"),
    [
        ("anthropic", "/v1/models"),
        ("gemini", "/v1beta/models"),
        ("openai", "/v1/models"),
        ("openrouter", "/api/v1/key"),
    ],
)
def test_a_key_is_tried_for_free(
    sandbox: Sandbox, mock: MockProvider, provider: str, path: str
) -> None:
    store(sandbox, provider)
    mock.guarded[f"/{provider}{path}"] = {"data": []}
    assert sandbox.call("test_key", {"provider": provider})["works"] is True

    mock.keys[provider] = "rotated"
    done = sandbox.run("keys", "test", provider)

    assert done.returncode == 1
    assert f"Store a valid key with `consult keys set {provider}`" in done.stderr
    assert not mock.requests


def test_otherwise_by_one_small_run_under_the_caps(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    store(sandbox, "openai")  # whose list of models the mock does not serve

    assert sandbox.call("test_key", {"provider": "openai"})["works"] is True
    assert [request.provider for request in mock.requests] == ["openai"]
    assert len(sandbox.call("ledger")["runs"]) == 1

    mock.script("ada", Failure("bad_key", f"Bad key {made_up_key('lab-chat')}"))
    rejected = sandbox.call("test_key", {"provider": "lab-chat"})
    assert rejected["works"] is False
    assert "sk-test" not in rejected["message"]

    sandbox.configure(defaults={"max_run_usd": 0})
    assert sandbox.call("test_key", {"provider": "openai"})["works"] is False
    assert len(mock.requests) == 2


def test_an_openssl_without_ciphers_is_named_and_loses_no_key(sandbox: Sandbox) -> None:
    store(sandbox, "openai")
    settings = sandbox.home / "openssl.cnf"
    settings.write_text("openssl_conf=a\n[a]\nproviders=b\n[b]\nnull=c\n[c]\nactivate=1\n")
    env = {"OPENSSL_CONF": str(settings)}

    refused = sandbox.run("keys", "set", "xai", stdin=made_up_key("xai"), env=env)

    assert refused.returncode == 1
    assert "openssl.cnf" in refused.stderr
    assert "keys reset" not in refused.stderr
    assert "openssl.cnf" in sandbox.call("list_keys", env=env)["master_key"]["problem"]
    assert decrypt(sandbox, "OPENAI_API_KEY") == KEY
