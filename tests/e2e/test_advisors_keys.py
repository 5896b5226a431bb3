"""Which keys and variables reach an advisor, where it is found, and what it is charged."""

import pytest

from support import Sandbox, made_up_key
from support.stand_in import AGENTS, ANSWER, CLAUDE_INIT, CLAUDE_RESULT, StandIn, save

VENDORS = ("anthropic", "openai", "gemini", "xai", "deepseek")
SECRETS = ("GROQ_API_KEY", "MY_GATEWAY_KEY", "GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY")


@pytest.fixture(autouse=True)
def every_key(sandbox: Sandbox) -> None:
    sandbox.use(*VENDORS)
    sandbox.env |= {name: made_up_key(name) for name in SECRETS}
    sandbox.env["INNOCENT"] = f"Bearer {made_up_key('openai')}"


def keys_given(cli: StandIn, kind: str = "calls") -> dict[str, str]:
    """Each variable that held a key, and whose key that was."""
    return {
        name: owner
        for call in cli.noted(kind)
        for name, value in call["env"].items()
        for owner in (*VENDORS, *SECRETS)
        if made_up_key(owner) in value
    }


def spent(sandbox: Sandbox) -> float:
    return float(sandbox.spawn("ledger", "--json").result()["total_usd"])


@pytest.mark.parametrize("agent", AGENTS)
def test_one_that_is_signed_in_gets_no_key(sandbox: Sandbox, agent: str) -> None:
    cli = StandIn(sandbox, agent)
    sandbox.env |= {"CLAUDECODE": "1", "NODE_EXTRA_CA_CERTS": "/corporate.pem"}

    assert cli.ask()["answer"] == ANSWER

    assert keys_given(cli) == keys_given(cli, "commands") == {}
    env = cli.noted("calls")[0]["env"]
    assert env["NODE_EXTRA_CA_CERTS"] == "/corporate.pem"
    assert "CLAUDECODE" not in env
    assert spent(sandbox) == 0


@pytest.mark.parametrize(
    ("agent", "model", "expected"),
    [
        ("claude", None, {"ANTHROPIC_API_KEY": "anthropic"}),
        ("codex", None, {"CODEX_API_KEY": "openai"}),
        ("grok", None, {"XAI_API_KEY": "xai"}),
        ("gemini", None, {"GEMINI_API_KEY": "gemini"}),
        ("pi", "groq/some-model", {"GROQ_API_KEY": "GROQ_API_KEY"}),
        ("opencode", "deepseek/deepseek-chat", {"DEEPSEEK_API_KEY": "deepseek"}),
        ("opencode", "google/gemini-2.5-pro", {"GOOGLE_GENERATIVE_AI_API_KEY": "gemini"}),
    ],
)
def test_one_that_is_not_gets_its_vendors_alone(
    sandbox: Sandbox, agent: str, model: str | None, expected: dict[str, str]
) -> None:
    cli = StandIn(sandbox, agent, signed_in=False)

    cli.ask(model=model)

    assert keys_given(cli) == expected
    assert keys_given(cli, "commands").items() <= expected.items()
    assert spent(sandbox) > 0


def test_a_key_from_dotenv_goes_with_the_server_that_it_is_for(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude", signed_in=False)
    url = sandbox.env.pop("ANTHROPIC_BASE_URL")
    sandbox.configure(providers={"anthropic": {"base_url": url}})
    save(sandbox.state, ".env", f"ANTHROPIC_API_KEY={sandbox.env.pop('ANTHROPIC_API_KEY')}")

    claude.ask()

    assert keys_given(claude) == {"ANTHROPIC_API_KEY": "anthropic"}
    assert claude.noted("calls")[0]["env"]["ANTHROPIC_BASE_URL"] == url


def test_pi_is_not_given_a_gateways_key_to_send_to_the_vendor(sandbox: Sandbox) -> None:
    pi = StandIn(sandbox, "pi", signed_in=False)
    assert "providers.xai.baseUrl" in pi.failure(model="xai/grok-4.6")

    save(sandbox.home, ".pi/agent/models.json", {"providers": {"xai": {"baseUrl": "http://gw"}}})
    pi.ask(model="xai/grok-4.6")
    assert keys_given(pi) == {"XAI_API_KEY": "xai"}


@pytest.mark.parametrize(
    ("agent", "model", "file", "settings"),
    [
        (
            "codex",
            None,
            ".codex/config.toml",
            '\ufeffmodel_provider = "gw"\r\n[model_providers.other]\r\nenv_key = "GROQ_API_KEY"\r\n'
            "[model_providers.gw] # ours\r\nenv_key = 'MY_GATEWAY_KEY'\r\n",
        ),
        ("grok", "m.1", ".grok/config.toml", '[model."m.1"]\nenv_key = ["NONE", "MY_GATEWAY_KEY"]'),
        (
            "pi",
            "gw/m",
            ".pi/agent/models.json",
            '{"providers":{"gw":{"apiKey":"$MY_GATEWAY_KEY"}}}',
        ),
        (
            "opencode",
            None,
            ".config/opencode/opencode.jsonc",
            '{"model":"gw/m", "provider":{"gw":{"options":{"apiKey":"{env:MY_GATEWAY_KEY}"}},}}',
        ),
    ],
)
def test_a_variable_that_its_own_settings_name_is_passed(
    sandbox: Sandbox, agent: str, model: str | None, file: str, settings: str
) -> None:
    cli = StandIn(sandbox, agent)
    save(sandbox.home, file, settings)

    cli.ask(model=model)

    assert keys_given(cli) == {"MY_GATEWAY_KEY": "MY_GATEWAY_KEY"}


def test_claudes_settings_give_it_a_key_but_no_permission(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude")
    key = made_up_key("MY_GATEWAY_KEY")
    settings = {
        "env": {"ANTHROPIC_AUTH_TOKEN": key, "GROQ_API_KEY": made_up_key("GROQ_API_KEY")},
        "permissions": {"allow": ["Bash"], "deny": ["Read(.env)"]},
        "hooks": {"Stop": []},
    }
    save(sandbox.home, ".claude/settings.json", settings)
    claude.play(["stderr", f"Error: bad token {key}"], ["exit", 1])

    message = claude.failure()

    assert "bad token" in message
    assert key not in message
    assert keys_given(claude) == {"ANTHROPIC_AUTH_TOKEN": "MY_GATEWAY_KEY"}
    args = claude.noted("calls")[0]["args"]
    carried = sandbox.home / args[args.index("--settings") + 1]
    assert carried.read_text() == '{"permissions":{"deny":["Read(.env)"]}}'


def test_a_stated_cost_is_charged_and_a_refusal_is_not(sandbox: Sandbox) -> None:
    claude = StandIn(sandbox, "claude", signed_in=False)
    claude.play(CLAUDE_INIT, {"type": "result", "is_error": True, "api_error_status": 401})
    assert "its key was refused" in claude.failure()
    assert spent(sandbox) == 0

    claude.play(CLAUDE_INIT, CLAUDE_RESULT | {"total_cost_usd": 0.0125})
    claude.ask()
    assert spent(sandbox) == pytest.approx(0.0125)
    assert "--max-budget-usd" in claude.noted("calls")[1]["args"]


def test_a_follow_up_to_codex_is_charged_for_its_own_tokens(sandbox: Sandbox) -> None:
    codex = StandIn(sandbox, "codex", signed_in=False)
    session = codex.ask()["session_id"]
    first = spent(sandbox)
    codex.play(
        {"type": "item.completed", "item": {"type": "agent_message", "text": ANSWER}},
        {"type": "turn.completed", "usage": {"input_tokens": 200, "output_tokens": 20}},
    )

    codex.ask(session_id=session)

    assert spent(sandbox) == pytest.approx(2 * first)


def test_a_server_with_a_bare_path_finds_what_install_recorded(sandbox: Sandbox) -> None:
    pi = StandIn(sandbox, "pi", signed_in=False)
    moved, node = sandbox.home / "elsewhere", sandbox.home / "nodejs"
    save(moved, "auth.json", {"openai-codex": {"type": "oauth"}})
    save(node, "node", "")
    (node / "node").chmod(0o755)
    shell = {"PATH": f"{sandbox.bin}:{node}", "PI_CODING_AGENT_DIR": str(moved)}
    assert sandbox.run("install", env=shell).returncode == 0
    sandbox.env["PATH"] = "/nowhere"

    assert pi.ask()["answer"] == ANSWER

    env = pi.noted("calls")[0]["env"]
    assert env["PATH"] == f"{node}:/nowhere"
    assert env["PI_CODING_AGENT_DIR"] == str(moved)
