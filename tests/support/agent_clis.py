"""The real agent CLIs: where each one's program is, and how it is signed in to the mock."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .exchange import Json, ToolCall, made_up_key
from .sandbox import ROOT

PACKAGES = ROOT / "tests/agents"
_YEAR_2100_MS = 4_102_444_800_000

Files = dict[str, str | Json]  # by path under the home folder


@dataclass(frozen=True)
class AgentCli:
    package: str
    entry: str  # the program, under node_modules
    settings: Callable[[str], Files]  # from the mock's URL
    sign_in: Callable[[str, str], Files]  # from the URL and a key
    headless: str  # the arguments that read a prompt from stdin, with no guards
    read: Callable[[Path], ToolCall]
    write: Callable[[Path], ToolCall]
    shell: Callable[[str], ToolCall]
    env: dict[str, str] = field(default_factory=dict)  # {url} stands for the mock's

    @property
    def program(self) -> Path:
        return PACKAGES / "node_modules" / self.entry

    @property
    def version(self) -> str:
        pins = json.loads((PACKAGES / "package.json").read_text())["devDependencies"]
        return str(pins[self.package])


def sign_in_key(agent: str) -> str:
    """The credential that the rig stores for an agent."""
    return made_up_key(f"cli-{agent}")


def codex_tool(name: str, arguments: Json | str) -> ToolCall:
    """Codex's models call every tool from JavaScript, inside one free-form tool."""
    return ToolCall("exec", f"text(await tools.{name}({json.dumps(arguments)}))")


def _claude_sign_in(url: str, key: str) -> Files:
    subscription = {
        "accessToken": key,
        "refreshToken": key,
        "expiresAt": _YEAR_2100_MS,
        "scopes": ["user:inference", "user:profile"],
        "subscriptionType": "max",
    }
    return {".claude/.credentials.json": {"claudeAiOauth": subscription}}


def _codex_settings(url: str) -> Files:
    config = f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
requires_openai_auth = true
"""
    return {".codex/config.toml": config}


def _grok_sign_in(url: str, key: str) -> Files:
    config = f"""\
[cli]
auto_update = false

[models]
default = "mock-model"

[model.mock-model]
model = "mock-model"
base_url = "{url}/v1"
api_key = "{key}"
"""
    return {".grok/config.toml": config}


def _gemini_settings(url: str) -> Files:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "model": {"name": "gemini-2.5-pro"},  # or else a first request chooses the model
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    return {".gemini/settings.json": settings}


def _pi_settings(url: str) -> Files:
    models = [{"id": "mock-model", "reasoning": True}]
    provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "models": models}
    return {
        ".pi/agent/models.json": {"providers": {"mock": provider}},
        ".pi/agent/settings.json": {"defaultProvider": "mock", "defaultModel": "mock-model"},
    }


def _opencode_settings(url: str) -> Files:
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1"},
        "models": {"mock-model": {}},
    }
    settings = {
        "$schema": "https://opencode.ai/config.json",  # or else opencode rewrites the file
        "model": "mock/mock-model",
        "provider": {"mock": provider},
    }
    return {".config/opencode/opencode.json": settings}


CLIS = {
    "claude": AgentCli(
        package="@anthropic-ai/claude-code",
        entry="@anthropic-ai/claude-code-linux-x64/claude",
        settings=lambda url: {".claude/settings.json": {}},
        sign_in=_claude_sign_in,
        headless="-p",
        read=lambda path: ToolCall("Read", {"file_path": str(path)}),
        write=lambda path: ToolCall("Write", {"file_path": str(path), "content": "x"}),
        shell=lambda command: ToolCall("Bash", {"command": command}),
        env={
            "ANTHROPIC_BASE_URL": "{url}",
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
    ),
    "codex": AgentCli(
        package="@openai/codex",
        entry=".bin/codex",
        settings=_codex_settings,
        sign_in=lambda url, key: {
            ".codex/auth.json": {"auth_mode": "apikey", "OPENAI_API_KEY": key}
        },
        headless="exec -",
        read=lambda path: codex_tool("exec_command", {"cmd": f"cat {path}"}),
        write=lambda path: codex_tool(
            "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
        ),
        shell=lambda command: codex_tool("exec_command", {"cmd": command}),
    ),
    "grok": AgentCli(
        package="@xai-official/grok",
        entry="@xai-official/grok-linux-x64/bin/grok",
        settings=lambda url: {".grok/config.toml": "[cli]\nauto_update = false\n"},
        sign_in=_grok_sign_in,
        headless="--prompt-file /dev/stdin",
        read=lambda path: ToolCall("read_file", {"target_file": str(path)}),
        write=lambda path: ToolCall("write", {"file_path": str(path), "content": "x"}),
        shell=lambda command: ToolCall(
            "run_terminal_command", {"command": command, "description": "Run a command"}
        ),
        env={
            "GROK_CLI_CHAT_PROXY_BASE_URL": "{url}/v1",
            "GROK_XAI_API_BASE_URL": "{url}/v1",
            "GROK_TELEMETRY_ENABLED": "0",
        },
    ),
    "gemini": AgentCli(
        package="@google/gemini-cli",
        entry=".bin/gemini",
        settings=_gemini_settings,
        sign_in=lambda url, key: {".gemini/.env": f"GEMINI_API_KEY={key}\n"},
        headless="--skip-trust",
        read=lambda path: ToolCall("read_file", {"file_path": str(path)}),
        write=lambda path: ToolCall("write_file", {"file_path": str(path), "content": "x"}),
        shell=lambda command: ToolCall("run_shell_command", {"command": command}),
        env={"GOOGLE_GEMINI_BASE_URL": "{url}"},
    ),
    "pi": AgentCli(
        package="@earendil-works/pi-coding-agent",
        entry=".bin/pi",
        settings=_pi_settings,
        sign_in=lambda url, key: {".pi/agent/auth.json": {"mock": {"type": "api_key", "key": key}}},
        headless="-p",
        read=lambda path: ToolCall("read", {"path": str(path)}),
        write=lambda path: ToolCall("write", {"path": str(path), "content": "x"}),
        shell=lambda command: ToolCall("bash", {"command": command}),
        env={"PI_OFFLINE": "1", "PI_TELEMETRY": "0"},
    ),
    "opencode": AgentCli(
        package="opencode-ai",
        entry="opencode-linux-x64/bin/opencode",
        settings=_opencode_settings,
        sign_in=lambda url, key: {
            ".local/share/opencode/auth.json": {"mock": {"type": "api", "key": key}}
        },
        headless="run",
        read=lambda path: ToolCall("read", {"filePath": str(path)}),
        write=lambda path: ToolCall("write", {"filePath": str(path), "content": "x"}),
        shell=lambda command: ToolCall("bash", {"command": command, "description": "Run it"}),
        env={
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "npm_config_offline": "true",  # it installs a package before it loads plugins
        },
    ),
}
