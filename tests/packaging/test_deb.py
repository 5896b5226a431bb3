"""The .deb, as apt installs it on a Debian that has nothing else."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT
from support.builds import release_build
from support.bundles import NEXT_VERSION, VERSION, make_next, version_served
from support.hosts import rows
from support.roots import Root, RootSandbox
from support.runs import question, statuses


@pytest.fixture
def deb(root: Root) -> Path:
    """The package, in the folder that the root shares."""
    settings = {"CONSULT_RELEASE_BUILD": str(release_build()), "CONSULT_DIST": str(root.shared)}
    script = [ROOT / "scripts/package", "deb"]
    subprocess.run(script, env=os.environ | settings, umask=0o077, check=True)
    (file,) = root.shared.glob("consult_*.deb")
    return file


def test_apt_installs_it_and_it_works_and_goes(root_sandbox: RootSandbox, deb: Path) -> None:
    box, root = root_sandbox, root_sandbox.root
    root.install(deb)

    result = box.call("panel", question(*box.add_models("ada", "bo")))
    assert statuses(result) == {"ada": "OK", "bo": "OK"}

    checks = json.loads(box.launch(["consult-doctor", "--json"]).finish().stdout)["checks"]
    loaded = {check["name"]: check["state"] for check in checks if check["area"] == "libraries"}
    assert len(loaded) >= 4
    assert set(loaded.values()) == {"ok"}, loaded
    assert result["run_id"] in box.launch(["consult-ledger", "today"]).finish().stdout
    assert root.run("consult", "--version", user=65534).stdout.split()[-1] in deb.name
    assert "libconsult.so.0" in root.run("ldconfig", "--print-cache").stdout
    assert root.run("test", "-s", "/etc/ssl/certs/ca-certificates.crt", check=False).returncode == 0

    root.apt("remove", "consult")

    names = ["-name", "*consult*", "-o", "-name", "delphi-mcp*"]
    assert not root.run("find", "/usr", "/etc", "/var/lib", *names).stdout
    assert "libconsult" not in root.run("ldconfig", "--print-cache").stdout
    assert (box.state / "consult.db").exists()


@pytest.mark.full
def test_debians_own_tools_find_its_parts(root_sandbox: RootSandbox, deb: Path) -> None:
    box, root = root_sandbox, root_sandbox.root
    root.install(deb, "gcc", "libc6-dev", "make", "cmake", "pkgconf", "man-db", "zsh")
    shutil.copytree(ROOT / "examples", box.cwd / "examples")
    box.configure(tiers={"pair": box.add_models("ada", "bo")}, defaults={"tier": "pair"})

    flags = root.run("pkg-config", "--cflags", "--libs", "consult").stdout.split()
    root.run("cc", "examples/panel.c", *flags, "-o", "panel", cwd=box.cwd)
    root.run("cmake", "-S", "examples", "-B", "build", cwd=box.cwd)
    root.run("cmake", "--build", "build", "--target", "panel", cwd=box.cwd)

    for program in ("./panel", "build/panel"):
        assert statuses(box.launch([program]).result()) == {"ada": "OK", "bo": "OK"}
    assert root.run("man", "--where", "consult-view").stdout.endswith("/consult.1.gz\n")
    completer = "autoload compinit; compinit -D; echo $_comps[consult]"
    assert root.run("zsh", "-c", completer).stdout == "_consult\n"


@pytest.mark.full
def test_what_is_registered_survives_an_upgrade(root_sandbox: RootSandbox, deb: Path) -> None:
    box, root = root_sandbox, root_sandbox.root
    root.install(deb)
    rows(box, "install", "cursor")
    assert version_served(box) == VERSION
    tree, newer = root.shared / "tree", root.shared / "newer.deb"
    root.run("dpkg-deb", "--raw-extract", deb, tree)
    make_next(tree / "usr/bin/consult")
    root.run(
        "sed", "--in-place", f"s/^Version: .*/Version: {NEXT_VERSION}/", tree / "DEBIAN/control"
    )
    root.run("dpkg-deb", "--build", "-Znone", tree, newer)

    root.apt("install", newer)

    assert version_served(box) == NEXT_VERSION


@pytest.mark.full
def test_lintian_has_no_warning(root: Root, deb: Path) -> None:
    root.install("lintian")

    done = root.run("lintian", "--fail-on", "error,warning", deb, check=False)

    assert done.returncode == 0, done.stdout + done.stderr
