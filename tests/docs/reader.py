"""Someone who follows a page of the manual from the top, with all that its examples assume."""

import json
import re
import shutil
import sys
import time
from pathlib import Path

from pages import Example

from support import ROOT, Sandbox, board, errands, made_up_key, reviewing, wait_until
from support.exchange import Json
from support.hosts import host_file
from support.http_server import HttpServer
from support.mcp_client import Connection
from support.python_package import lay_out_package
from support.sandbox import Process
from support.stand_in import SESSION, StandIn, save

LIVE_SESSION = "aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee"
_NOTE = "We rotate the signing keys monthly, and refunds are retried twice.\n"
_FILES = (
    "crash.log db/0042.sql design.md docs/keys.md docs/spec.md migrate.sql plan.md question.md "
    "schema.sql src/parse.c build/build.log"
)
_SERVER = re.compile(r"(\w+=\S+ )*consult (ui|serve .*--http)\b")
_LOCAL_URL = re.compile(r"http://(127\.0\.0\.1|localhost):\d+")

# An example's made-up id stands for the newest real one of its kind.
_IDS = {
    r"\bc-[0-9a-f]{16}\b": "SELECT id FROM conversations ORDER BY rowid DESC",
    r"\bt[0-9a-f]{8}\b": "SELECT id FROM tasks ORDER BY rowid DESC",
}


class Reader:
    """Has keys for the mock, signed-in agent CLIs, a live session and a project with a change."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.server: Process | None = None
        self.server_url = sandbox.closed.url
        sandbox.mock.default = errands.reply_to
        sandbox.mock.ollama.add("qwen3:4b")
        sandbox.use("anthropic", "openai", "gemini", "openrouter", "deepseek", "ollama")
        (sandbox.bin / "consult").symlink_to(sandbox.binary)
        for program in ("cat", "curl", "env", "pdftotext"):
            sandbox.link(program)
        self._add_agents()
        self._add_project()

    def _add_agents(self) -> None:
        box = self.sandbox
        for agent in ("claude", "grok", "pi"):
            StandIn(box, agent)
        save(box.home, ".pi/agent/auth.json", {"openai": {"type": "oauth"}})
        findings = reviewing.found(reviewing.finding()).text
        StandIn(box, "codex").play(
            {"type": "thread.started", "thread_id": SESSION}, *board.reported(findings)
        )
        host_file(box, "zed", "{}")
        holder = box.launch(["cat"])
        record = {"pid": holder.pid, "sessionId": LIVE_SESSION, "cwd": str(box.cwd)}
        record["startedAt"] = time.time_ns() // 1_000_000
        save(box.home, f".claude/sessions/{holder.pid}.json", record)
        save(box.home, f".claude/projects/project/{LIVE_SESSION}.jsonl", "{}\n")

    def _add_project(self) -> None:
        box = self.sandbox
        files: dict[str, str | bytes] = dict.fromkeys(_FILES.split(), _NOTE)
        files[".env"] = f"ANTHROPIC_API_KEY={made_up_key('anthropic')}\n"
        reviewing.commit(box, files | {"src/sum.c": reviewing.BEFORE})
        reviewing.git(box, "update-ref", "refs/remotes/origin/main", "main")
        reviewing.git(box, "switch", "--create", "feature")
        reviewing.commit(box, {"src/sum.c": reviewing.AFTER})
        reviewing.write(box, {"plan.md": _NOTE * 2})
        reviewing.git(box, "add", "plan.md")
        (box.home / "specs").mkdir()
        shutil.copy(ROOT / "tests/data/documents/handbook.pdf", box.home / "specs/payments.pdf")

    def follow(self, example: Example) -> None:
        # Nothing may be aimed at a port that belongs to this machine.
        text = _LOCAL_URL.sub(self.server_url, example.text)
        if example.language == "sh":
            (self._start_server if _SERVER.match(text) else self.run)(text)
        elif example.language == "python":
            self._run_python(text)
        elif example.language == "csv":
            (self.sandbox.cwd / "questions.csv").write_text(text)
        elif example.language in ("json", "jsonc"):
            self._use_json(json.loads(text if text.startswith("{") else f"{{{text}}}"))
        else:
            raise AssertionError(f"No test runs this block, and it is not exempt:\n{text}")

    def _run_python(self, program: str) -> None:
        site = self.sandbox.home.with_name("site")
        if not site.exists():
            lay_out_package(site)
        command = [sys.executable, "-c", program]
        done = self.sandbox.launch(command, env={"PYTHONPATH": str(site)}).finish()
        assert done.returncode == 0, f"{program}\n{done.stderr}"
        assert done.stdout.strip(), f"This printed nothing:\n{program}"

    def _shell(self, script: str) -> Process:
        return self.sandbox.launch(["/bin/bash", "--norc", "-aeo", "pipefail", "-c", script])

    def run(self, command: str) -> None:
        """Run a command that must succeed. The variables that it sets are kept for the next."""
        variables = self.sandbox.home.with_name("variables")
        process = self._shell(
            f"{self._with_real_ids(command)}\nstatus=$?; env -0 >{variables}\nexit $status"
        )
        done = process.finish(made_up_key("openrouter"))  # for the command that asks for a key
        if done.returncode == 3 and "--fail-on" in command:
            return
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
        pairs = (entry.split("=", 1) for entry in variables.read_text().split("\0") if entry)
        self.sandbox.env |= {name: value for name, value in pairs if name != "SHLVL"}

    def _with_real_ids(self, command: str) -> str:
        for pattern, query in _IDS.items():
            if re.search(pattern, command):
                command = re.sub(pattern, self.sandbox.query(query)[0]["id"], command)
        command = re.sub(r"(sessions \w+) ID\b", rf"\1 {LIVE_SESSION}", command)
        return re.sub(r"--resume [A-Z_]+\b", f"--resume {SESSION}", command)

    def _start_server(self, command: str) -> None:
        """Start it on a free loopback port, in place of the last, and wait for its address."""
        if self.server:
            self.server.terminate()
            self.server.wait()
        command = re.sub(r"--http \S+", "--http 127.0.0.1:0", command)
        command = re.sub(r"--port \d+", "--port 0", command)
        server = self.server = self._shell(f"exec >&2 env {command}")

        def address() -> re.Match[str] | None:
            assert server.poll() is None, f"{command}\n{server.log.read_text()}"
            return re.search(r"(http://127\.0\.0\.1:\d+)\D", server.log.read_text())

        self.server_url = wait_until(address, "the server's address")[1]

    def _use_json(self, value: Json) -> None:
        if "mcpServers" in value:
            self._connect(value["mcpServers"]["consult"])
        elif "attachments" in value:
            result = self.sandbox.call("panel", {"prompt": "Is this safe?"} | value)
            assert len(result["attachments"]) == len(value["attachments"])
        elif "master_key" in value:
            stored = json.loads((self.sandbox.state / "keys.json").read_text())
            assert stored.keys() == value.keys()
            assert stored["master_key"].keys() == value["master_key"].keys()
        elif value.keys() == {"models", "workflows"}:
            self._configure_pi(value)
        else:
            self._configure(value)

    def _connect(self, entry: Json) -> None:
        if "url" in entry:
            server = HttpServer(self.sandbox)
            headers = {k: v.replace("TOKEN", server.token) for k, v in entry["headers"].items()}
            client = {"name": "reader", "version": "1"}
            hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
            request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
            path = entry["url"].removeprefix(self.server_url)
            assert "result" in server.request("POST", path, request, headers).json
        else:
            command, *flags = entry["args"]
            assert (Path(entry["command"]).name, command) == ("consult", "serve")
            assert Connection(self.sandbox, *flags).result("tools/list")["tools"]

    def _configure(self, settings: Json) -> None:
        """Load it as config.json, see that no key is ignored, and use what it defines."""
        box = self.sandbox
        listed = {row["key"].split(".")[0] for row in box.call("settings")["settings"]}
        assert settings.keys() <= listed | {"providers", "models", "tiers", "workflows"}
        box.configure(**settings)
        for name in settings.get("workflows", {}):
            assert box.call("run_workflow", {"workflow": name, "prompt": "Move?"})["outputs"]
        for provider in settings.get("providers", {}).values():
            if "api_key_env" in provider:
                box.env[provider["api_key_env"]] = made_up_key("reader")
        panels = [{"tier": name} for name in settings.get("tiers", {})]
        panels += [{"models": [name]} for name in settings.get("models", {})]
        for panel in panels or [{}]:
            assert box.call("panel", {"prompt": "Which?", "dry_run": True} | panel)["plan"]

    def _configure_pi(self, settings: Json) -> None:
        """Load it as the Pi extension would have consult do."""
        save(self.sandbox.home, "pi-consult.json", settings)
        facts = {"own_file": str(self.sandbox.home / "pi-consult.json")}
        first = {"protocol": 1, "tool": "list_workflows", "arguments": {}, "pi": facts}
        done = self.sandbox.run("workflows", "--hosted", stdin=json.dumps(first) + "\n")
        last = json.loads(done.stdout.splitlines()[-1])
        assert last["type"] == "result", last
        assert settings["workflows"].keys() <= {row["name"] for row in last["result"]["workflows"]}
