"""The Python package, laid out as its wheel is, over the library that is already built."""

import contextlib
import json
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest
import tomllib

from support import Failure, Reply, Sandbox, answer, wait_until
from support.python_package import SOURCE, lay_out_package
from support.runs import only_run
from support.sandbox import ROOT, Process
from support.spans import ReadingCollector
from support.stand_in import ANSWER, CLAUDE_INIT, StandIn, is_alive

USER = Path(__file__).with_name("python_user.py")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
METHODS = ("consult", "panel", "refine", "sequence", "synthesise", "vote")
SCORES = dict.fromkeys(("coverage", "agreement", "depth", "calibration", "actionability"), 0.9)


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return lay_out_package(tmp_path_factory.mktemp("site"))


@pytest.fixture
def user(sandbox: Sandbox, site: Path) -> Iterator[Sandbox]:
    """A sandbox with the package, and the models that python_user.py expects."""
    sandbox.env["PYTHONPATH"] = str(site)
    sandbox.add_models("ada", "bob", "cy", "slow", "down", "arbiter")
    sandbox.configure(tiers={"pair": ["ada", "bob"]})
    never = threading.Event()
    sandbox.mock.script("slow", answer(wait=never))
    sandbox.mock.script("down", Failure("bad_key"))
    sandbox.mock.script("arbiter", Reply(json.dumps(SCORES | {"gaps": []})))
    yield sandbox
    never.set()


def python(sandbox: Sandbox, *args: str | Path) -> Process:
    return sandbox.launch([sys.executable, "-S", *map(str, args)])


def output_of(process: Process) -> str:
    done = process.finish()
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def console_script(sandbox: Sandbox, name: str) -> str:
    """What an installer writes for one of the package's commands."""
    module, function = PROJECT["project"]["scripts"][name].split(":")
    script = sandbox.bin / name
    script.write_text(
        f"#!{sys.executable}\nimport sys\nfrom {module} import {function}\nsys.exit({function}())\n"
    )
    script.chmod(0o755)
    return str(script)


@pytest.mark.parametrize(
    "program",
    [
        "gets_a_verdict",
        "uses_each_method",
        "reads_a_dry_run",
        "calls_other_tools",
        "reads_a_later_release",
        "gets_typed_errors",
        "hears_progress",
        "has_a_callback_that_raises",
        "formats_uris_in_each_task",
        "has_a_formatter_that_fails",
        "cancels_a_task",
        "times_out",
        "cancels_at_once",
        "is_cancelled_from_elsewhere",
        "makes_a_hundred_calls",
        "has_a_loop_in_each_thread",
        "changes_its_home",
        "forks_between_calls",
        "forks_during_a_call",
    ],
)
def test_a_program_that(user: Sandbox, program: str) -> None:
    output_of(python(user, "-W", "ignore:This process:DeprecationWarning", USER, program))


def test_an_agent_cli_answers_under_the_packages_own_keeper(user: Sandbox) -> None:
    StandIn(user, "codex")

    assert output_of(python(user, USER, "asks_an_agent")) == f"{ANSWER}\n"


def test_a_cancel_ends_an_agent_cli_though_the_process_has_forked(user: Sandbox) -> None:
    claude = StandIn(user, "claude")
    claude.play(CLAUDE_INIT, "daemonise", "hang")
    process = python(user, USER, "forks_and_cancels_an_agent")
    assert process.stdin
    assert process.stdout
    wait_until(lambda: len(claude.noted("pids")) == 2, "the agent to start")

    print(file=process.stdin, flush=True)

    assert process.stdout.readline() == "cancelled\n"
    wait_until(lambda: not any(is_alive(int(pid)) for pid in claude.noted("pids")))
    assert process.finish().returncode == 0


def test_ctrl_c_cancels_the_run(user: Sandbox) -> None:
    # Python keeps SIGINT ignored if it starts so, as it does under a shell's background job.
    process = user.launch(
        [sys.executable, str(USER), "waits_for_ctrl_c"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stdout
    assert process.stdout.readline() == "waiting\n"

    process.send_signal(signal.SIGINT)

    assert process.finish().stderr.endswith("KeyboardInterrupt\n")
    assert only_run(user)["state"] == "cancelled"


@pytest.mark.parametrize("program", ["exits_with_a_loop_left_open", "exits_with_a_daemon_waiting"])
def test_an_exit_cancels_a_run_in_flight(user: Sandbox, program: str) -> None:
    output_of(python(user, USER, program))

    assert only_run(user)["state"] == "cancelled"


def test_an_exit_sends_the_last_spans(user: Sandbox) -> None:
    program = "import asyncio, consult; asyncio.run(consult.panel('Why?', ['ada']))"
    with contextlib.closing(ReadingCollector()) as collector:
        user.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = collector.url
        user.env["CONSULT_TRACE_WAIT_MS"] = "50000"  # a busy machine may be slow to answer

        output_of(python(user, "-c", program))

    assert [span.raw.name for span in collector.spans()] == ["chat ada", "invoke_workflow panel"]


SIGNATURES = """
import consult, inspect, json, sys, typing

def describe(name, parameter):
    hint = typing.get_type_hints(getattr(consult, name))[parameter.name]
    kind = typing.get_args(hint)[0] if parameter.default is None else hint
    origin = typing.get_origin(kind) or kind
    return {
        "kind": origin.__name__,
        "enum": typing.get_args(kind) if origin is typing.Literal else None,
        "required": parameter.default is parameter.empty,
    }

print(json.dumps({
    tool.name: {
        "schema": tool["inputSchema"],
        "parameters": {
            parameter.name: describe(tool.name, parameter)
            for parameter in inspect.signature(getattr(consult, tool.name)).parameters.values()
            if parameter.name != "on_progress"
        },
    }
    for tool in consult.tools() if tool.name in sys.argv
}))
"""
JSON_TYPES = {
    "str": "string",
    "Literal": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "Sequence": "array",
    "Mapping": "object",
}


def test_each_function_takes_exactly_its_tools_arguments(user: Sandbox) -> None:
    tools = json.loads(output_of(python(user, "-c", SIGNATURES, *METHODS)))

    assert sorted(tools) == sorted(METHODS)
    for tool in tools.values():
        schema = tool["schema"]
        assert {
            name: (JSON_TYPES[each["kind"]], each["enum"], each["required"])
            for name, each in tool["parameters"].items()
        } == {
            re.sub("([A-Z])", r"_\1", name).lower(): (
                each["type"],
                each.get("enum"),
                name in schema["required"],
            )
            for name, each in schema["properties"].items()
        }


def test_a_users_program_passes_strict_mypy(user: Sandbox) -> None:
    # Its `type: ignore` comments mark misuse, and one that is not needed is an error.
    program = shutil.copy(USER, user.cwd)
    command = [sys.executable, "-m", "mypy", "--strict", "--python-version=3.10", program]

    done = user.launch(command).finish()

    assert done.returncode == 0, done.stdout


def test_the_package_exports_what_it_imports(user: Sandbox) -> None:
    program = "from consult import *; import consult as c; print(c.__version__, 'vote' in dir(c))"

    version = user.run("--version").stdout.split()[1]

    assert output_of(python(user, "-c", program)) == f"{version} True\n"


def test_a_launch_imports_only_the_launcher(user: Sandbox) -> None:
    program = (
        "import os, sys; before = set(sys.modules); import consult._launch\n"
        "print(*sorted(set(sys.modules) - before))"
    )

    assert output_of(python(user, "-c", program)) == "consult consult._launch consult._layout\n"


def test_the_commands_are_those_that_cmake_installs(site: Path) -> None:
    installed = {path.name for path in (site / "consult/_native/bin").iterdir()}

    assert set(PROJECT["project"]["scripts"]) == installed


def test_a_command_acts_by_its_name(user: Sandbox) -> None:
    ledger = user.launch([console_script(user, "consult-ledger")]).result()

    assert ledger["total_usd"] == 0


def test_the_module_is_the_command(user: Sandbox) -> None:
    assert output_of(python(user, "-m", "consult", "--version")) == user.run("--version").stdout
    assert python(user, "-m", "consult", "--no-such-flag").finish().returncode == 2


@pytest.fixture
def own_native(user: Sandbox, tmp_path: Path) -> Path:
    """The empty `_native` folder of a second copy of the package, which is the one in use."""
    package = shutil.copytree(SOURCE, tmp_path / "site/consult")
    user.env["PYTHONPATH"] = str(package.parent)
    (package / "_native/bin").mkdir(parents=True)
    return package / "_native"


def test_the_program_starts_as_a_shell_would_start_it(user: Sandbox, own_native: Path) -> None:
    (own_native / "bin/consult").symlink_to("/bin/sh")
    script = console_script(user, "consult")

    def shell(line: str) -> subprocess.CompletedProcess[str]:
        return user.launch(["../bin/consult", "-c", f"ulimit -c 0; {line}"]).finish()

    assert shell('echo "$CONSULT_LAUNCHER"').stdout == f"{script}\n"
    assert shell("kill -PIPE $$").returncode == -signal.SIGPIPE
    assert shell("kill -XFSZ $$").returncode == -signal.SIGXFSZ


@pytest.mark.usefixtures("own_native")
def test_a_damaged_installation_names_the_remedy(user: Sandbox) -> None:
    launched = python(user, "-m", "consult").finish()
    imported = python(user, "-c", "from consult import panel").finish()

    assert launched.returncode == 1
    assert re.fullmatch(r"consult: Cannot run .*Install the package again\.\n", launched.stderr)
    assert "ImportError: Cannot load libconsult" in imported.stderr


def test_a_failed_build_names_every_library() -> None:
    message = PROJECT["tool"]["scikit-build"]["messages"]["after-failure"]
    needs = (ROOT / "scripts/lib.sh").read_text().partition("DEV_NEEDS")[0]
    rows = re.findall(r"^has_library .*\| (\S+) *\| (\S+)$", needs, re.MULTILINE)

    assert rows
    assert {package for row in rows for package in row} <= set(message.split())
