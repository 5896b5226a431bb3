"""The README's first command, on a Debian that has nothing: no compiler, Python or certificates."""

from pathlib import Path

import pytest

from firstrun.models import FALLBACK
from support.roots import RootSandbox

pytestmark = [pytest.mark.full, pytest.mark.timeout(3600)]


def test_try_installs_builds_and_answers(root_sandbox: RootSandbox) -> None:
    box, root = root_sandbox, root_sandbox.root
    root.copy_checkout("/srv/consult")
    assert not root.run("sh", "-c", "command -v cc || command -v python3", check=False).stdout
    del box.env["https_proxy"]
    box.env |= root.allow_downloads() | {"CONSULT_TRY_MODEL": FALLBACK}  # the default is 2 GB

    process = box.launch(["scripts/try", "Polars or DuckDB?"], cwd="/srv/consult")
    stdout, _ = process.communicate()

    assert process.returncode == 0, stdout + process.log.read_text()
    box.binary = Path("/srv/consult/build/consult")
    run = box.spawn("show", "last", "--json").result()
    assert (run["state"], run["partial"]) == ("done", False)
    assert run["synthesis"].strip()
    assert run["synthesis"].strip() in stdout
