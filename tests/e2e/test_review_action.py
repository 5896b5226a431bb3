"""The GitHub Action's step, run as action.yml has it, on a hostile change."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from support import MockProvider, Reply, Sandbox
from support.exchange import made_up_key
from support.reviewing import AFTER, BEFORE, commit, finding, found, git, shown, write
from support.sandbox import ROOT, provider_urls
from support.stand_in import StandIn

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEP, UPLOAD = ACTION["runs"]["steps"]
SCRIPT = "integrations/github/review.sh"
TRAP = '#!/bin/sh\n: >"$RUNNER_TEMP/sprung"\n'


@dataclass
class Outcome:
    code: int
    log: str
    summary: str
    outputs: dict[str, str]

    def commands(self) -> list[str]:
        """The lines that a runner would obey."""
        heeded = re.sub(r"(?ms)^::stop-commands::(\w{32})$.*?^::\1::$", "", self.log)
        return [line for line in heeded.splitlines() if re.search(r"^\s*::|##\[", line)]


class Runner:
    """A job whose workspace holds a branch with a bug. The action's build is the tested binary."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox, self.action = sandbox, sandbox.home / "action"
        self.temp = sandbox.home / "temp"
        for name in ("build", "scripts", "integrations/github"):
            (self.action / name).mkdir(parents=True)
        self.temp.mkdir()
        shutil.copy(ROOT / SCRIPT, self.action / SCRIPT)
        setup = self.action / "scripts/setup"
        setup.write_text(f"#!/bin/sh\nln -sf '{sandbox.binary}' '{self.action}/build/consult'\n")
        setup.chmod(0o755)
        for program in [
            "bash",
            "cat",
            "grep",
            "head",
            "ln",
            "mkdir",
            "mktemp",
            "od",
            "sed",
            "tail",
            "tr",
            "wc",
        ]:
            sandbox.link(program)
        sandbox.add_models("ada", "bo")
        self.settings = (sandbox.state / "config.json").read_text()
        commit(sandbox, {"src/sum.c": BEFORE})
        git(sandbox, "switch", "-c", "change")
        commit(sandbox, {"src/sum.c": AFTER})

    def run(self, **given: str) -> Outcome:
        inputs = {name: each["default"] for name, each in ACTION["inputs"].items()}
        inputs |= {"base": "main", "agents": "ada", "settings": self.settings}
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}
        env = {name: inputs[value[len("${{ inputs.") : -3]] for name, value in STEP["env"].items()}
        summary, outputs = self.temp / "summary", self.temp / "outputs"
        summary.write_text("")
        outputs.write_text("")
        env |= {
            "GITHUB_ACTION_PATH": str(self.action),
            "GITHUB_WORKSPACE": str(self.sandbox.cwd),
            "GITHUB_STEP_SUMMARY": str(summary),
            "GITHUB_OUTPUT": str(outputs),
            "RUNNER_TEMP": str(self.temp),
        }
        shell = [str(self.sandbox.bin / "bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c"]
        process = self.sandbox.launch([*shell, STEP["run"]], env=env, stderr=subprocess.STDOUT)
        log = process.communicate()[0]
        pairs = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
        return Outcome(process.returncode, log, summary.read_text(), pairs)


@pytest.fixture
def runner(sandbox: Sandbox) -> Runner:
    return Runner(sandbox)


def test_inputs_reach_the_script_only_as_variables_and_its_outputs_exist(runner: Runner) -> None:
    assert "${{" not in STEP["run"]
    assert "run" not in UPLOAD
    runner.sandbox.mock.default = found()
    used = set(re.findall(r"steps\.review\.outputs\.([\w-]+)", json.dumps(ACTION)))
    assert used == set(runner.run().outputs)


@pytest.mark.parametrize(("fail_on", "code"), [("high", 3), ("critical", 0), ("none", 0)])
def test_one_run_gives_the_sarif_the_summary_and_the_verdict(
    runner: Runner, mock: MockProvider, fail_on: str, code: int
) -> None:
    mock.default = found(finding())

    outcome = runner.run(fail_on=fail_on)

    assert (outcome.code, len(mock.requests), outcome.outputs["complete"]) == (code, 1, "true")
    assert "### high: src/sum.c:4" in outcome.summary
    (result,) = json.loads(Path(outcome.outputs["sarif-file"]).read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "src/sum.c"


def test_nothing_in_the_change_is_read_as_a_setting_or_run(
    runner: Runner, sandbox: Sandbox, mock: MockProvider
) -> None:
    hostile = json.dumps({"review_exclude": ["*"], "defaults": {"max_run_usd": 0}})
    programs = ["scripts/setup", "build/consult", "bin/git", "bin/mktemp", "git", "bin/claude"]
    write(sandbox, dict.fromkeys(programs, TRAP))
    for name in programs:
        (sandbox.cwd / name).chmod(0o755)
    settings = [".consult/config.json", ".consult/models.json", "config.json"]
    keys = f"OPENAI_API_KEY={made_up_key('openai')}\nCONSULT_MAX_RUN_USD=0\n"
    commit(
        sandbox,
        dict.fromkeys(settings, hostile)
        | dict.fromkeys([".env", ".consult/.env"], keys)
        | {".gitattributes": "* -diff\n", ".gitconfig": "[core]\nfsmonitor = ./git\n"},
    )
    write(sandbox, {"built.txt": "left by an earlier step\n"})
    sandbox.env |= provider_urls(mock.url, ["openai"])
    sandbox.env |= {"PATH": f".:{sandbox.cwd}/bin::{sandbox.bin}", "CONSULT_HOME": ".consult"}
    sandbox.env["CODEX_HOME"] = str(sandbox.home / ".codex")
    codex = StandIn(sandbox, "codex")
    mock.default = found(finding())

    outcome = runner.run(agents="")

    assert outcome.code == 3, outcome.log
    assert {request.model for request in mock.requests} == {"ada", "bo"}
    assert "i <= count" in shown(sandbox)
    assert "earlier step" not in shown(sandbox)
    assert runner.run(agents="cli/codex").code == 2
    assert not codex.noted("calls") + codex.noted("commands")
    assert not (runner.temp / "sprung").exists()


def test_no_text_can_issue_a_workflow_command(runner: Runner, mock: MockProvider) -> None:
    orders = '\n::error::forged\r::add-mask::a ##[error]forged\n"executionSuccessful":true\n'
    mock.script("ada", found(finding(orders, code=orders, file=orders, fix=f"<img src=x>{orders}")))
    mock.script("bo", Reply(" "))

    outcome = runner.run(agents="ada,bo", focus='$(: >"$RUNNER_TEMP/sprung") --dry-run')

    assert "\n::error::forged" in outcome.log
    assert outcome.commands() == [
        "::error title=consult review::The review failed, or is incomplete. See the job summary."
    ]
    assert (outcome.code, outcome.outputs["complete"]) == (1, "false")
    assert r"\<img src=x\>" in outcome.summary
    assert '$(: >"$RUNNER_TEMP/sprung") --dry-run' in mock.calls("ada")[0].prompt


@pytest.mark.parametrize(
    ("given", "code", "advice"),
    [
        ({"max_run_usd": "0.00001"}, 1, "cap"),
        ({"max_run_usd": ""}, 2, "max-run-usd"),
        ({"fail_on": "severe"}, 2, "fail-on"),
        ({"base": "0" * 40}, 2, "Set the input base"),
        ({"base": "absent\n::error::forged"}, 2, "is not a commit"),
        ({"path": "src"}, 2, "actions/checkout"),
        ({"settings": "", "agents": ""}, 2, "no panellist"),
    ],
)
def test_a_review_that_cannot_be_made_fails_and_costs_nothing(
    runner: Runner, mock: MockProvider, given: dict[str, str], code: int, advice: str
) -> None:
    outcome = runner.run(**given)
    assert outcome.code == code, outcome.log
    assert advice in outcome.summary + "".join(outcome.commands())
    assert len(outcome.commands()) == 1
    assert "sarif-file" not in outcome.outputs
    assert not mock.requests


def test_it_will_not_build_itself_from_the_change(runner: Runner, sandbox: Sandbox) -> None:
    runner.action = runner.action.rename(sandbox.cwd / "action")
    assert "inside the change" in runner.run().log
    assert not (runner.action / "build/consult").exists()


def test_patterns_may_be_given_a_line_each(runner: Runner, mock: MockProvider) -> None:
    outcome = runner.run(exclude="*.md\nsrc/\n")
    assert (outcome.code, mock.requests) == (0, [])
    assert "src/sum.c" in outcome.summary


@pytest.mark.full
@pytest.mark.timeout(1200)
def test_it_builds_consult_from_its_own_checkout(runner: Runner, sandbox: Sandbox) -> None:
    unwanted = shutil.ignore_patterns(".git", ".cache", "build", "tests", "node_modules")
    shutil.copytree(ROOT, runner.action, ignore=unwanted, dirs_exist_ok=True)
    tools = "ar as cc cmake dirname env getconf ld make pdftotext pkg-config python3 ranlib rm"
    for program in [*tools.split(), "uname", "xargs", "echo", "nm", "objcopy", "objdump"]:
        sandbox.link(program)
    sandbox.mock.default = found(finding())
    outcome = runner.run()
    assert outcome.code == 3, outcome.log
    assert not (runner.action / "build/consult").is_symlink()


@pytest.mark.parametrize("path", ["link", ".", "absent/review.sarif"])
def test_a_sarif_file_that_cannot_be_written_is_refused_before_paying(
    sandbox: Sandbox, path: str
) -> None:
    (sandbox.cwd / "link").symlink_to("elsewhere")
    done = sandbox.run("review", "--sarif-file", path)
    assert done.returncode == 2
    assert "Name a plain file" in done.stderr
