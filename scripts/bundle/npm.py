"""The npm package: packaging/npm/, with a prefix in native/ for each platform."""

import hashlib
import json
import platform
import shutil
import tarfile
from pathlib import Path
from typing import Any

from .build import Build
from .prefix import make_prefix
from .tools import SOURCE, BundleError, run

TEMPLATE = SOURCE / "packaging/npm"


def _read_manifest(package: Path) -> dict[str, Any]:
    return dict(json.loads((package / "package.json").read_text()))


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def _pack(package: Path, manifest: dict[str, Any], dist: Path, suffix: str) -> Path:
    # By this, `consult install --latest` knows whether the registry's package is the installed one.
    manifest["consultBuild"] = _digest(package / "native")
    (package / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    name = manifest["name"].lstrip("@").replace("/", "-")
    file = dist / f"{name}-{manifest['version']}{suffix}.tgz"
    with tarfile.open(file, "w:gz", compresslevel=6) as archive:
        archive.add(package, "package", filter=_without_owner)
    return file


def make(build: Build, scratch: Path, dist: Path) -> Path:
    """The package for this platform alone."""
    package, here = scratch / "package", f"{platform.system()}-{platform.machine()}"
    prefix = make_prefix(build, scratch, package / "native" / here, with_library=False)
    (prefix.folder / "oldest-system").write_text(prefix.oldest_system() + "\n")
    for name in ("LICENSE", "README.md"):
        shutil.copyfile(SOURCE / name, package / name)

    # pnpm starts a command by its file's path, so each name needs a file of its own.
    names = ["consult", *(link.name for link in build.install("links", scratch / "links"))]
    (package / "bin").mkdir()
    for name in names:
        shutil.copy(TEMPLATE / "launch.sh", package / "bin" / name)
    manifest = _read_manifest(TEMPLATE)
    # npx runs the command that is named after the package.
    commands = {manifest["name"].rpartition("/")[2]: "bin/consult"}
    commands |= {name: f"bin/{name}" for name in names}
    manifest |= {"version": build.version, "bin": commands}
    return _pack(package, manifest, dist, f"-{here}")


def join(scratch: Path, dist: Path) -> Path:
    """The package to publish, from those of single platforms in `dist`."""
    parts = sorted(file for name in ("Linux", "Darwin") for file in dist.glob(f"*-{name}-*.tgz"))
    if not parts:
        raise BundleError(f"{dist} has no npm package to join. Run `scripts/package npm` first.")
    package, versions = scratch / "package", set()
    for part in parts:
        run("tar", "-xzf", part, "-C", scratch)  # Debian 12's tarfile has no safe way to unpack
        versions.add(_read_manifest(package)["version"])
    if len(versions) > 1:
        raise BundleError(f"{dist} has npm packages of several versions. Remove the old ones.")
    return _pack(package, _read_manifest(package), dist, "")
