"""What describes consult to Homebrew, the MCP registry and Smithery."""

import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from support import ROOT, Sandbox
from support.exchange import Json
from support.mcp_client import Connection
from support.roots import Root
from support.runs import question, statuses
from support.sandbox import built_in_providers

FORMULA = ROOT / "packaging/homebrew/consult.rb"
SMITHERY = yaml.safe_load((ROOT / "smithery.yaml").read_text())["startCommand"]
SOURCE = b"An archive."


@pytest.fixture
def version(sandbox: Sandbox) -> str:
    return sandbox.run("--version").stdout.split()[-1]


def describe(folder: Path, repository: str, tag: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, ROOT / "scripts/describe_release.py", repository, tag, folder]
    return subprocess.run(command, capture_output=True, text=True)


def smithery_command(config: Json) -> Json:
    jsonschema.validate(config, SMITHERY["configSchema"])
    script = f"console.log(JSON.stringify(({SMITHERY['commandFunction']})({json.dumps(config)})))"
    return json.loads(subprocess.check_output([ROOT / ".cache/node/bin/node", "-e", script]))


def test_a_release_gets_its_own_names_version_and_checksum(tmp_path: Path, version: str) -> None:
    (tmp_path / f"consult-{version}.tar.gz").write_bytes(SOURCE)

    done = describe(tmp_path, "Example/Name", f"v{version}")

    assert done.stdout == f"ghcr.io/example/name:{version}\n", done.stderr
    server = json.loads((tmp_path / "server.json").read_text())
    assert (server["name"], server["version"]) == ("io.github.Example/Name", version)
    assert [package["identifier"] for package in server["packages"]] == [done.stdout.strip()]
    assert len(server["description"]) <= 100  # the registry's limit
    formula = (tmp_path / "consult.rb").read_text()
    assert f'/Example/Name/releases/download/v{version}/consult-{version}.tar.gz"' in formula
    assert f'sha256 "{hashlib.sha256(SOURCE).hexdigest()}"' in formula


@pytest.mark.parametrize(
    ("repository", "tag", "message"),
    [
        ("example/name", "v99.0.0", "Make them agree"),
        ('example/"name', "v{}", "OWNER/NAME"),
        ("example/name", "v{}", "git archive"),
    ],
)
def test_a_wrong_release_is_refused(
    tmp_path: Path, version: str, repository: str, tag: str, message: str
) -> None:
    done = describe(tmp_path, repository, tag.format(version))

    assert done.returncode == 1
    assert message in done.stderr
    assert not (tmp_path / "server.json").exists()


def test_the_formula_depends_on_what_setup_installs() -> None:
    script = 'source scripts/lib.sh; echo "$PRODUCT_NEEDS"'
    rows = subprocess.check_output(["bash", "-c", script], cwd=ROOT, text=True).split("\n")
    needed = {row.split("|")[-1].strip() for row in rows} - {""}

    declared = set(re.findall(r'depends_on "(.*?)"', FORMULA.read_text()))

    # Homebrew itself needs make and git, and Python is only for scripts/try.
    assert declared == needed - {"make", "git", "python"}


@pytest.mark.full
def test_the_formula_is_ruby(root: Root) -> None:
    root.install("ruby")

    assert root.run("ruby", "-wc", stdin=FORMULA.read_text()).stdout == "Syntax OK\n"


def test_both_listings_offer_the_same_variables_and_consult_reads_them() -> None:
    (package,) = json.loads((ROOT / "server.json").read_text())["packages"]
    offered = {variable["name"] for variable in package["environmentVariables"]}
    fields = SMITHERY["configSchema"]["properties"]
    config = {name: 0 if row["type"] == "number" else "x" for name, row in fields.items()}

    assert set(smithery_command(config)["env"]) == offered
    for name in offered - {"CONSULT_MAX_RUN_USD"}:
        assert f'"{name}"' in json.dumps(built_in_providers())


def test_smitherys_command_serves_a_panel_under_its_cap(sandbox: Sandbox) -> None:
    sandbox.use("openrouter")
    key = sandbox.env.pop("OPENROUTER_API_KEY")
    sandbox.add_models("ada", provider="openrouter")
    price = {"input_usd_per_mtok": 1e5, "output_usd_per_mtok": 1e5}
    sandbox.add_models("dear", provider="openrouter", pricing=price)
    config = SMITHERY["exampleConfig"] | {"openrouterApiKey": key, "xaiApiKey": ""}

    start = smithery_command(config)

    assert [start["command"], *start["args"]] == ["consult", "serve"]
    assert set(start["env"]) == {"OPENROUTER_API_KEY", "CONSULT_MAX_RUN_USD"}
    server = Connection(sandbox, env=start["env"])
    assert statuses(server.call("panel", question("ada"))) == {"ada": "OK"}
    assert "$1.00" in server.call("panel", question("dear"))["partial_reason"]
    server.close()
