"""The Python page's programs, against the package as an installer would lay it out."""

import sys
from pathlib import Path

from pages import blocks

from support import ROOT, Sandbox
from support.python_package import lay_out_package


def test_each_program_prints_its_result(sandbox: Sandbox, tmp_path: Path) -> None:
    (tmp_path / "site").mkdir()
    sandbox.env["PYTHONPATH"] = str(lay_out_package(tmp_path / "site"))
    sandbox.use("openrouter")
    programs = [each.text for each in blocks(ROOT / "docs/python.md") if each.language == "python"]

    assert programs
    for program in programs:
        done = sandbox.launch([sys.executable, "-S", "-c", program]).finish()
        assert (done.returncode, done.stderr) == (0, ""), program
        assert done.stdout
