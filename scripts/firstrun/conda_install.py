"""Installs one conda-forge package: python conda_install.py SPEC PREFIX CACHE.

This runs by itself in a virtual environment, as the only code that needs py-rattler.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def install_package(spec: str, prefix: Path, cache: Path) -> None:
    records = await solve(
        ["conda-forge"],
        [spec],
        gateway=Gateway(cache_dir=cache / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_package(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    # py-rattler's threads may call into Python as it shuts down, and crash a finished install.
    os._exit(0)
