"""Hosts' files, and ways to look at them that owe nothing to consult's own parsers."""

import json
import re
import sys
from pathlib import Path

from .exchange import Json
from .sandbox import Sandbox

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib  # which pytest brings with it there

_APP = "Library/Application Support" if sys.platform == "darwin" else ".config"
_ROO = f"{_APP}/Code/User/globalStorage/rooveterinaryinc.roo-cline"

# Each host's file under the home directory, and the key of its servers there.
HOSTS = {
    "claude": (".claude.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "grok": (".grok/config.toml", "mcp_servers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "pi": (".pi/agent/mcp.json", "mcpServers"),
    "opencode": (".config/opencode/opencode.json", "mcp"),
    "claude-desktop": (f"{_APP}/Claude/claude_desktop_config.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "windsurf": (".codeium/windsurf/mcp_config.json", "mcpServers"),
    "devin": (".config/devin/mcp_config.json", "mcpServers"),
    "cline": (".cline/data/settings/cline_mcp_settings.json", "mcpServers"),
    "roo": (f"{_ROO}/settings/mcp_settings.json", "mcpServers"),
    "continue": (".continue/mcpServers/consult.json", "mcpServers"),
    "zed": (".config/zed/settings.json", "context_servers"),
    "vscode": (f"{_APP}/Code/User/mcp.json", "servers"),
}

# The files that hold the agents' hooks.
HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "grok": ".grok/hooks/consult.json",
}

_STRING = r'("(?:\\.|[^"\\])*")'


def host_file(sandbox: Sandbox, host: str, content: str | bytes | None = None) -> Path:
    """The path of a host's file, which is first written if `content` is given."""
    path = sandbox.home / HOSTS[host][0]
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def parse(path: Path, encoding: str = "utf-8") -> Json:
    text = path.read_bytes().decode(encoding).removeprefix("\ufeff")
    if path.suffix == ".toml":
        return tomllib.loads(text)
    for extra in (r"//[^\r\n]*|/\*.*?\*/", r",(?=\s*[}\]])"):
        text = re.sub(f"{_STRING}|{extra}", lambda found: found[1] or "", text, flags=re.DOTALL)
    return dict(json.loads(text.strip() or "{}"))


def servers(sandbox: Sandbox, host: str) -> Json:
    return dict(parse(host_file(sandbox, host)).get(HOSTS[host][1], {}))


def snapshot(folder: Path, skip: Path | None = None) -> dict[str, object]:
    """Every name under a folder, with its mode, owner, and bytes or link."""
    found: dict[str, object] = {}
    for path in folder.rglob("*"):
        if not (skip and path.is_relative_to(skip)):
            info = path.lstat()
            held = path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
            found[str(path)] = (info.st_mode, info.st_uid, info.st_gid, held)
    return found


def rows(sandbox: Sandbox, *args: str, code: int = 0) -> dict[str, Json]:
    """Run install or uninstall, and give each host's row."""
    done = sandbox.run(*args, "--json")
    assert done.returncode == code, done.stdout + done.stderr
    return {row["host"]: row for row in json.loads(done.stdout)["hosts"]}
