"""The real pip, building the package from a git URL. It downloads only the build's back end."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, Sandbox
from support.runs import question, statuses

pytestmark = [pytest.mark.full, pytest.mark.timeout(1200)]

PANEL = """
import asyncio, consult
result = asyncio.run(consult.panel("Polars or DuckDB?", ["ada", "bob"]))
print(*(entry.status for entry in result.manifest))
"""


@pytest.fixture
def clone(tmp_path: Path) -> Path:
    if not (ROOT / ".git").exists():
        pytest.skip("This needs a git checkout.")
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    return tmp_path / "clone"


@pytest.fixture
def venv(tmp_path: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "my venv"], check=True)
    return tmp_path / "my venv"


def pip_install(venv: Path, source: str, **env: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [venv / "bin/python", "-m", "pip", "install", "--no-cache-dir", source],
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_a_git_url_gives_the_commands_and_the_package(
    sandbox: Sandbox, clone: Path, venv: Path
) -> None:
    installed = pip_install(venv, f"git+{clone.as_uri()}")
    assert installed.returncode == 0, installed.stdout
    clone.rename(clone.with_name("moved"))
    sandbox.env["PATH"] += f":{venv}/bin"
    models = sandbox.add_models("ada", "bob")

    asked = sandbox.launch(["consult", "call", "panel", json.dumps(question(*models))]).result()
    imported = sandbox.launch(["python", "-c", PANEL]).finish()

    assert statuses(asked) == {"ada": "OK", "bob": "OK"}
    assert imported.stdout == "OK OK\n", imported.stderr
    assert len(sandbox.launch(["consult-ledger"]).result()["runs"]) == 2

    (package,) = venv.glob("lib/python*/site-packages/consult")
    assert (package / "py.typed").exists()
    assert sorted(path.parent.name for path in package.glob("_native/*/*")) == ["bin", "lib"]
    (wheel,) = package.parent.glob("consult-*.dist-info/WHEEL")
    assert "Tag: py3-none-" in wheel.read_text()


@pytest.mark.parametrize(
    ("fault", "cause"), [("CC", "compiler set in"), ("PKG_CONFIG_LIBDIR", "not found")]
)
def test_a_missing_compiler_or_library_names_the_remedy(
    clone: Path, venv: Path, fault: str, cause: str
) -> None:
    installed = pip_install(venv, str(clone), PKG_CONFIG_PATH="", **{fault: str(clone / "none")})

    assert installed.returncode != 0
    assert cause in installed.stdout
    assert "apt-get install gcc" in installed.stdout
