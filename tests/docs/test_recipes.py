"""CONTRIBUTING.md's own code, added to a copy of the tree, is all that each addition takes."""

import shutil
import subprocess
from pathlib import Path

import pytest
from pages import blocks

from support import ROOT, Sandbox, answer, made_up_key
from support.http_server import HttpServer
from support.mcp_client import Connection
from support.stand_in import StandIn

pytestmark = [pytest.mark.full, pytest.mark.timeout(1200)]


def insert(file: Path, text: str, before: str) -> None:
    head, found, tail = file.read_text().partition(before)
    assert found, f"{file} no longer has {before!r}."
    file.write_text(head + text + found + tail)


@pytest.fixture
def binary(tmp_path: Path) -> Path:
    tree, build = tmp_path / "tree", tmp_path / "build"
    bulk = shutil.ignore_patterns(".*", "build", "dist", "node_modules", "tests")
    shutil.copytree(ROOT, tree, ignore=bulk)

    code = [block.text for block in blocks(ROOT / "CONTRIBUTING.md") if block.language != "sh"]
    provider, agent_row, agent_file, method_file, method_row, command = code
    insert(tree / "data/catalog.json", provider, before='"mistral": {')
    insert(tree / "data/catalog.json", agent_row, before='"opencode": {')
    (tree / "src/backends/agents/owl.c").write_text(agent_file)
    (tree / "src/methods/surest.c").write_text(method_file)
    insert(tree / "src/ops/table.def", method_row, before="OP(vote)")
    insert(tree / "src/cli/commands.c", command, before="&command_refine,")

    options = ["-DCMAKE_BUILD_TYPE=None", "-DCONSULT_WERROR=ON"]
    subprocess.run(["cmake", "-S", tree, "-B", build, *options], check=True)
    subprocess.run(["cmake", "--build", build, "--parallel", "2", "-t", "consult"], check=True)
    return build / "consult"


def test_the_new_provider_cli_method_and_command_work(sandbox: Sandbox) -> None:
    sandbox.env["ACME_BASE_URL"] = f"{sandbox.mock.url}/acme/v1"
    assert sandbox.run("keys", "set", "acme", stdin=made_up_key("acme")).returncode == 0
    sandbox.mock.script("rocket", answer("Use Polars.", {"confidence": 0.4}))
    owl = StandIn(sandbox, "owl")
    said = answer("Use DuckDB.", {"confidence": 0.9}).text
    owl.play({"type": "text", "text": said}, {"type": "end", "reason": "stop", "session": "s1"})
    question = {"prompt": "Polars or DuckDB?", "models": ["acme/rocket", "cli/owl"]}

    for caller in (sandbox, Connection(sandbox)):
        result = caller.call("surest", question)
        assert result["synthesis"] == "Use DuckDB."
        assert [entry["status"] for entry in result["manifest"]] == ["OK", "OK"]
    assert "--read-only" in owl.noted("calls")[0]["args"]
    remote = HttpServer(sandbox).call("surest", question | {"models": ["acme/rocket"]})
    assert remote["synthesis"] == "Use Polars."
    assert sandbox.run("surest", "Which?", "-m", "acme/rocket,cli/owl").stdout == "Use DuckDB.\n"
