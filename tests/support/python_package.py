"""The Python package without a compiler: its source beside the build that is already made."""

import shutil
from pathlib import Path

from .builds import install_into
from .sandbox import ROOT

SOURCE = ROOT / "integrations/python/consult"


def lay_out_package(site: Path) -> Path:
    """Puts it in `site` as its wheel would, and returns that folder, for PYTHONPATH."""
    install_into(shutil.copytree(SOURCE, site / "consult") / "_native")
    return site
