"""The programs that consult is measured against, each with its best fair settings."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

from bench.provider import Model
from bench.server import Server
from support import ROOT, Sandbox, made_up_key

SERVERS = {"consult-mcp-server": "consult-mcp", "pal-mcp-server": "pal-mcp-server"}
LITELLM_HOME = "consult-mcp-server"

_SETTINGS = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_MODE": "PRODUCTION",
    "LITELLM_LOG": "CRITICAL",
    "EXPERIMENTAL_OPENAI_BASE_LLM_HTTP_HANDLER": "True",
    "CONSULT_LOG_LEVEL": "ERROR",
    "LOG_LEVEL": "ERROR",
    "PAL_TRANSCRIPTS": "false",
    "OPENAI_API_KEY": made_up_key("openai"),
}


def program(environment: str, name: str) -> str:
    return str(ROOT / ".cache/bench" / environment / "bin" / name)


def install(environment: str) -> None:
    """Make a virtual environment from its pins, unless it is there. pip compiles the bytecode."""
    pins = ROOT / "bench/requirements" / f"{environment}.txt"
    python = Path(program(environment, "python"))
    folder = python.parents[1]
    receipt, version = folder / "installed", f"{folder}\n{sys.base_prefix}\n{pins.read_text()}"
    if receipt.exists() and receipt.read_text() == version:
        return
    print(f"Installing {environment} in {folder.relative_to(ROOT)}.", file=sys.stderr)
    subprocess.run([sys.executable, "-I", "-m", "venv", "--clear", folder], check=True)
    pip = [str(python), "-I", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--compile", "--requirement", pins], check=True)
    receipt.write_text(version)


def start_server(sandbox: Sandbox, name: str) -> Server:
    logs = {"PAL_LOG_DIR": sandbox.env["TMPDIR"]}
    return Server(sandbox, [program(name, SERVERS[name])], _SETTINGS | logs)


class LiteLLM:
    """A process that has imported the library."""

    def __init__(self, sandbox: Sandbox, origin: str) -> None:
        client = str(Path(__file__).with_name("litellm_client.py"))
        self.process = sandbox.launch([program(LITELLM_HOME, "python"), "-I", client], _SETTINGS)
        self._origin = origin

    def ask(self, model: Model, count: int) -> None:
        """Make the calls at once, and check that each gave all of the model's text."""
        order = [self._origin + model.path, model.chunks > 0, count]
        print(json.dumps(order), file=self.process.stdin, flush=True)
        assert self.process.stdout
        line = self.process.stdout.readline()
        assert line, self.process.finish().stderr
        assert json.loads(line) == [hashlib.sha256(model.text.encode()).hexdigest()] * count
