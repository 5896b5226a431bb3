"""The Dockerfile, built by Buildah in a clean root, with another clean root as its base image."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support import ROOT
from support.mcp_client import Connection
from support.roots import Root, RootSandbox, base_root
from support.runs import question, statuses

pytestmark = [pytest.mark.full, pytest.mark.timeout(3600)]

BUILDAH = {"BUILDAH_ISOLATION": "chroot", "BUILDAH_FORMAT": "docker"}


def buildah(root: Root, *args: str | Path) -> str:
    return root.run("buildah", *args, env=BUILDAH).stdout.strip()


def build_image(root: Root) -> None:
    (base,) = set(re.findall(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE))
    # Its layers cannot lie on the root's own overlay.
    root.run("mount", "--mkdir", "--types", "tmpfs", "tmpfs", "/var/lib/containers")
    archive = root.shared / "base.tar"
    subprocess.run(["tar", "-cf", archive, "-C", base_root(), "."], check=True)
    draft = buildah(root, "from", "scratch")
    buildah(root, "add", draft, archive, "/")
    buildah(root, "commit", "--rm", draft, f"docker.io/library/{base}")
    archive.unlink()
    root.copy_checkout("/srv/consult")
    buildah(root, "build", "--pull-never", "--tag", "localhost/consult", "/srv/consult")


def test_the_image_serves_mcp_as_an_ordinary_user(root_sandbox: RootSandbox) -> None:
    box, root = root_sandbox, root_sandbox.root
    root.install("buildah", "git")
    build_image(root)
    image = json.loads(buildah(root, "inspect", "localhost/consult"))["Docker"]["config"]
    assert image["Entrypoint"] + image["Cmd"] == ["consult", "serve"]
    assert list(image["Volumes"]) == ["/state"]

    container = buildah(root, "from", "--pull-never", "localhost/consult")
    assert buildah(root, "run", container, "id", "--user") == "1000"
    assert buildah(root, "run", container, "stat", "--format=%u %a", "/state") == "1000 700"
    tools = "command -v cc cmake; ls -A /tmp"
    assert not buildah(root, "run", container, "bash", "-c", tools)

    # A project that another user owns, with a change in it.
    git = ["git", "-c", "user.name=Tester", "-c", "user.email=tester@example.test"]
    (box.cwd / "notes.txt").write_text("The kettle is in the shed.\n")
    for step in ("init", "add .", "commit --message First"):
        root.run(*git, *step.split(), cwd=box.cwd)
    (box.cwd / "notes.txt").write_text("The kettle is in the loft.\n")
    models = box.add_models("ada", "bo")
    root.run("chown", "--recursive", "1000", box.state)
    settings = [
        f"--env={name}={value}"
        for name, value in box.env.items()
        if name.endswith(("_KEY", "_URL", "_HOST", "_proxy"))
    ]
    volumes = [f"--volume={box.state}:/state", f"--volume={box.cwd}:/project:ro"]
    variables = [f"{name}={value}" for name, value in BUILDAH.items()]
    run = ["env", *variables, "buildah", "run", *settings, *volumes, container, "--", "consult"]
    box.binary = box.bin / "contained"
    box.binary.write_text(f'#!/bin/sh\nexec {shlex.join(run)} "$@"\n')
    box.binary.chmod(0o755)
    server = Connection(box)

    diff = [{"source": "git_diff", "base": "HEAD"}]
    result = server.call("panel", question(*models) | {"attachments": diff})
    server.close()

    assert statuses(result) == {"ada": "OK", "bo": "OK"}
    assert "+The kettle is in the loft." in box.mock.calls("ada")[0].text
    assert (box.state / "consult.db").stat().st_uid == 1000
