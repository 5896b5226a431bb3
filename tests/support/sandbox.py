"""Runs the real binary where it can reach nothing but what the test gave it."""

import contextlib
import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from .exchange import Json, made_up_key
from .provider import MockProvider

ROOT = Path(__file__).resolve().parents[2]
WIRES = ("anthropic", "responses", "chat", "gemini")
PATIENCE = 60  # seconds; only a hung test waits this long

_BASE_PATHS = {"anthropic": "", "responses": "/v1", "chat": "/v1", "gemini": ""}
_SANITIZER_EXIT = 97
_SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|FATAL): \w+Sanitizer|: runtime error: ")

T = TypeVar("T")


def wait_until(condition: Callable[[], T | None], what: str = "the condition") -> T:
    """Poll until `condition` gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.02)
    return value


class ClosedPort:
    """A loopback port that refuses connections, and that nobody else can take meanwhile."""

    def __init__(self) -> None:
        self._socket = socket.socket()
        self._socket.bind(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"

    def close(self) -> None:
        self._socket.close()


def built_in_providers() -> dict[str, Json]:
    return dict(json.loads((ROOT / "data/catalog.json").read_text())["providers"])


def provider_urls(origin: str, names: Iterable[str] | None = None) -> dict[str, str]:
    """The variables that send built-in providers (by default all) to a mock or a closed port."""
    rows, variables = built_in_providers(), {}
    for name in rows if names is None else names:
        if name == "ollama":
            variables["OLLAMA_HOST"] = origin
        else:
            row = rows[name]
            path = urlsplit(row["base_url"]).path if row.get("base_url") else "/v1"
            variables[row["base_url_env"]] = f"{origin}/{name}{path}"
    return variables


def merge(base: Json, changes: Json) -> None:
    for name, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(name), dict):
            merge(base[name], value)
        else:
            base[name] = value


class Process(subprocess.Popen[str]):
    """A started consult. Unless the test redirects it, its stderr goes to the file `log`."""

    log: Path

    def finish(self, stdin: str | None = None) -> subprocess.CompletedProcess[str]:
        stdout, stderr = self.communicate(stdin, timeout=PATIENCE)
        if stderr is None:
            stderr = self.log.read_text(errors="replace")
        else:
            self.log.write_text(stderr)
        return subprocess.CompletedProcess(self.args, self.returncode, stdout, stderr)

    def result(self) -> Json:
        """Finish, and read the JSON that was printed."""
        done = self.finish()
        assert done.stdout.startswith("{"), f"Exit {done.returncode} with no JSON:\n{done.stderr}"
        return dict(json.loads(done.stdout))


class Sandbox:
    """A throw-away user. At first it has no keys, and every provider's URL refuses connections."""

    def __init__(self, binary: Path, root: Path, mock: MockProvider) -> None:
        self.binary, self.mock = binary, mock
        self.home, self.cwd, self.bin = root / "home", root / "project", root / "bin"
        self.state = self.home / ".consult"
        self.closed = ClosedPort()
        self._logs = root / "logs"
        self._config: Json = {}
        self._processes: list[Process] = []
        for folder in (self.home, self.cwd, self.bin, self._logs, root / "tmp"):
            folder.mkdir(parents=True)
        self.link("git")
        reports = f"exitcode={_SANITIZER_EXIT}:log_path={self._logs}/sanitizer"
        self.env = {
            "HOME": str(self.home),
            "PATH": str(self.bin),
            "TMPDIR": str(root / "tmp"),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            # Nothing listens there, so no program goes looking for the machine's own keychain.
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={root}/no-bus",
            "ASAN_OPTIONS": reports,
            # Otherwise a process with other threads sleeps for a second as it exits.
            "TSAN_OPTIONS": f"{reports}:atexit_sleep_ms=0",
            "UBSAN_OPTIONS": f"{reports}:halt_on_error=1:print_stacktrace=1",
            # Whatever URL a test forgets to redirect still cannot leave this machine.
            "https_proxy": self.closed.url,
            **provider_urls(self.closed.url),
        }

    def link(self, program: str) -> None:
        """Put one of the system's programs on the sandbox's PATH."""
        found = shutil.which(program)
        assert found, f"This test needs {program}; run scripts/setup --dev."
        (self.bin / program).symlink_to(found)

    def use(self, *providers: str) -> None:
        """Point built-in providers at the mock, and set their keys."""
        self.env |= provider_urls(self.mock.url, providers)
        for name in providers:
            variables = built_in_providers()[name].get("api_key_env")
            if variables and name != "ollama":
                first = variables if isinstance(variables, str) else variables[0]
                self.env[first] = made_up_key(name)

    def configure(self, **sections: Any) -> None:
        """Merge sections into config.json."""
        merge(self._config, sections)
        self.state.mkdir(mode=0o700, exist_ok=True)
        (self.state / "config.json").write_text(json.dumps(self._config, indent=2))

    def add_provider(self, name: str, wire: str = "chat", **row: Any) -> None:
        """Configure a provider that the mock serves; `row` overrides its fields."""
        variable = name.upper().replace("-", "_") + "_KEY"
        self.env[variable] = made_up_key(name)
        url = f"{self.mock.url}/{name}{_BASE_PATHS[wire]}"
        usual = {"wire": wire, "base_url": url, "api_key_env": variable}
        self.configure(providers={name: usual | {"privacy_tier": "first_party"} | row})

    def add_models(
        self, *names: str, wire: str = "chat", provider: str | None = None, **row: Any
    ) -> list[str]:
        """Configure models at $1 in and $2 out per million tokens, on `lab-WIRE` by default.

        Each name is the model's alias, its family and its id at the mock.
        """
        provider = provider or f"lab-{wire}"
        if provider not in {**built_in_providers(), **self._config.get("providers", {})}:
            self.add_provider(provider, wire)
        for name in names:
            pricing = {"input_usd_per_mtok": 1, "output_usd_per_mtok": 2}
            model = {"model": f"{provider}/{name}", "family": name, "pricing": pricing} | row
            self.configure(models={name: {k: v for k, v in model.items() if v is not None}})
        return list(names)

    def spawn(self, *args: str, env: dict[str, str] | None = None, **popen: Any) -> Process:
        """Start consult. `env` adds variables; other options go to Popen."""
        return self.launch([str(self.binary), *args], env=env, **popen)

    def launch(
        self, command: list[str], env: dict[str, str] | None = None, **popen: Any
    ) -> Process:
        """Start any program as the sandbox's user."""
        log = self._logs / f"stderr.{len(self._processes)}"
        with log.open("w") as stderr:
            usual: Json = {
                "stdin": subprocess.PIPE,
                "stdout": subprocess.PIPE,
                "stderr": stderr,
                "cwd": self.cwd,
                "encoding": "utf-8",
                "start_new_session": True,
            }
            process = Process(command, env=self.env | (env or {}), **usual | popen)
        process.log = log
        self._processes.append(process)
        return process

    def run(
        self, *args: str, stdin: str | None = None, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Run consult to its end."""
        return self.spawn(*args, **options).finish(stdin)

    def start(self, tool: str, args: Json | None = None, **options: Any) -> Process:
        """Start a tool in a process of its own; `result()` waits for it."""
        return self.spawn("call", tool, json.dumps(args or {}), **options)

    def call(self, tool: str, args: Json | None = None, **options: Any) -> Json:
        """The result of a tool that must succeed."""
        process = self.start(tool, args, **options)
        result = process.result()
        assert process.returncode == 0, result
        return result

    def call_error(self, tool: str, args: Json | None = None, **options: Any) -> Json:
        """The `error` of a tool that must fail, with the exit code that goes with it."""
        process = self.start(tool, args, **options)
        result = process.result()
        assert result.get("ok") is False, result
        misuse = result["error"]["code"] in ("invalid_input", "unknown_model")
        assert process.returncode == (2 if misuse else 1), result
        return dict(result["error"])

    def query(self, sql: str, *parameters: object) -> list[Json]:
        """Rows from the store, which is opened read-only."""
        uri = (self.state / "consult.db").as_uri() + "?mode=ro"
        with contextlib.closing(sqlite3.connect(uri, uri=True, timeout=PATIENCE)) as store:
            store.row_factory = sqlite3.Row
            return [dict(row) for row in store.execute(sql, parameters)]

    def close(self) -> None:
        """End what is still running, and fail if a sanitizer reported anything."""
        for process in self._processes:
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
                with contextlib.suppress(OSError):
                    pipe.close()
        self.closed.close()
        logs = [log.read_text(errors="replace") for log in self._logs.iterdir()]
        reports = [text for text in logs if _SANITIZER_REPORT.search(text)]
        assert not reports, "\n".join(reports)
        assert all(process.returncode != _SANITIZER_EXIT for process in self._processes)


def find_binary() -> Path:
    """$CONSULT_BIN, or else what scripts/setup builds."""
    binary = Path(os.environ.get("CONSULT_BIN") or ROOT / "build/consult").resolve()
    assert binary.is_file(), f"There is no program at {binary}; run scripts/test."
    return binary
