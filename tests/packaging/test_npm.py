"""The npm package, with the real npm, npx and pnpm, and a registry on loopback."""

import contextlib
import json
import platform
import shutil
import signal
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

import pytest
import trustme

from support import MockProvider, Sandbox, wait_until
from support.bundles import (
    LINKED,
    LOADED,
    NEXT_VERSION,
    VERSION,
    doctor_states,
    make_next,
    packaged,
    registered,
    run_packager,
    system_libraries,
    use_every_library,
    version_served,
)
from support.hosts import HOOK_FILES, host_file, rows
from support.mcp_client import stall
from support.nginx import run_nginx
from support.npm_registry import NpmRegistry
from support.roots import Root, RootSandbox
from support.runs import question, statuses
from support.sandbox import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The bundler is tested on Linux.")

NAME = "@lab/consult"  # not the package's own, so that no default can pass for it
HERE = f"{platform.system()}-{platform.machine()}"
PNPM = next(ROOT.glob("tests/clients/node_modules/@pnpm/exe.*/pnpm"), "pnpm")
PNPM_NEEDS = ("dirname", "sed", "uname")  # for the scripts that it writes
FEDORA_BUNDLE = "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem"

# With this, an OpenSSL that reads it can do nothing at all.
SPOILT_OPENSSL = """
openssl_conf = start
[start]
providers = providers
[providers]
null = null
[null]
activate = 1
"""


@pytest.fixture(scope="session")
def tarball(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return packaged("npm", tmp_path_factory)


@pytest.fixture
def registry(sandbox: Sandbox) -> Iterator[NpmRegistry]:
    """Gives the sandbox npm, which knows no other registry, and installs under ~/npm."""
    for program in ("node", "npm", "npx", "sh"):
        sandbox.link(program)
    with contextlib.closing(NpmRegistry()) as opened:
        settings = {"registry": opened.url, "noproxy": "127.0.0.1", "prefix": sandbox.home / "npm"}
        settings |= {"ignore-scripts": "true", "audit": "false", "update-notifier": "false"}
        (sandbox.home / ".npmrc").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
        sandbox.binary = sandbox.home / "npm/bin/consult"
        yield opened


def succeed(sandbox: Sandbox, *command: str | Path) -> str:
    done = sandbox.launch(list(map(str, command))).finish()
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def unpack(tarball: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-xzf", tarball, "-C", folder], check=True)
    return folder / "package"


def repack(package: Path, file: Path, **changes: str) -> Path:
    manifest = package / "package.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))
    with tarfile.open(file, "w:gz", compresslevel=0) as archive:
        archive.add(package, "package")
    return file


def release(tarball: Path, folder: Path, version: str = VERSION) -> Path:
    """The package as NAME, at this version or the next."""
    package = unpack(tarball, folder / version)
    if version == NEXT_VERSION:
        make_next(package / "native" / HERE / "bin/consult")
    return repack(package, folder / f"{version}.tgz", name=NAME, version=version)


def test_it_works_on_a_system_that_lacks_the_libraries(
    tarball: Path,
    registry: NpmRegistry,
    sandbox: Sandbox,
    root: Root,
    root_sandbox: RootSandbox,
    mock: MockProvider,
) -> None:
    assert not system_libraries(root) & (LOADED | LINKED)
    succeed(sandbox, "npm", "install", "--global", "--prefix", root.shared / "npm", tarball)
    assert not registry.asked
    root.run("cp", "--archive", root.shared / "npm/.", "/opt/npm")
    root_sandbox.binary = Path("/opt/npm/bin/consult")
    (root.shared / "openssl.cnf").write_text(SPOILT_OPENSSL)
    root.copy_in(root.shared / "openssl.cnf", "/usr/lib/ssl/openssl.cnf")

    use_every_library(root_sandbox)

    authority = trustme.CA()
    with run_nginx(mock.url, authority.issue_cert("127.0.0.1"), "") as nginx:
        root_sandbox.add_provider("tls", base_url=f"{nginx.url}/tls/v1")
        ask = question(*root_sandbox.add_models("cy", provider="tls"))
        assert "system has no certificates" in root_sandbox.call_error("panel", ask)["message"]

        authority.cert_pem.write_to_path(root.shared / "authority.pem")
        root.copy_in(root.shared / "authority.pem", FEDORA_BUNDLE)
        assert statuses(root_sandbox.call("panel", ask)) == {"cy": "OK"}


def test_hosts_can_start_the_latest_release(
    tarball: Path, registry: NpmRegistry, sandbox: Sandbox, tmp_path: Path
) -> None:
    registry.publish(release(tarball, tmp_path))
    succeed(sandbox, "npm", "install", "--global", NAME)
    original = host_file(sandbox, "cursor", '{"mcpServers": {}}').read_text()

    rows(sandbox, "install", "cursor", "--latest")

    entry = registered(sandbox)
    assert [entry["command"], *entry["args"]] == [
        f"{sandbox.bin}/npx",
        "-y",
        f"{NAME}@latest",
        "serve",
    ]
    assert version_served(sandbox) == VERSION
    registry.publish(release(tarball, tmp_path, NEXT_VERSION))
    assert version_served(sandbox) == NEXT_VERSION

    assert doctor_states(sandbox, "hosts")["cursor"] == "ok"
    assert rows(sandbox, "install", "cursor")["cursor"]["action"] == "unchanged"
    rows(sandbox, "install", "cursor", "--no-latest")
    program = sandbox.home / "npm/lib/node_modules" / NAME / "native" / HERE / "bin/consult"
    assert registered(sandbox) == {"command": str(program), "args": ["serve"]}
    rows(sandbox, "install", "cursor", "--latest")
    rows(sandbox, "uninstall")
    assert host_file(sandbox, "cursor").read_text() == original


@pytest.mark.full
def test_any_consult_understands_an_entry_for_the_latest_release(
    tarball: Path, registry: NpmRegistry, sandbox: Sandbox, binary: Path, tmp_path: Path
) -> None:
    registry.publish(release(tarball, tmp_path))
    hosts = ("codex", "opencode", "zed")
    other = {"command": f"{sandbox.bin}/npx", "args": ["-y", "consult-mcp@latest", "serve"]}
    host_file(sandbox, "zed", json.dumps({"context_servers": {"old": other}}))
    succeed(sandbox, "npx", "-y", NAME, "install", *hosts, "--latest")
    assert not (sandbox.state / "program").exists()
    assert registered(sandbox, "codex")["args"][1:] == [f"{NAME}@latest", "serve", "--wait", "900"]
    assert registered(sandbox, "opencode")["command"][1:] == ["-y", f"{NAME}@latest", "serve"]

    sandbox.binary = binary
    again = rows(sandbox, "install", *hosts)
    assert {row["action"] for row in again.values()} == {"unchanged"}
    assert "runs consult-mcp" in again["zed"]["notes"][0]

    moved = sandbox.bin.rename(tmp_path / "newer-node")
    sandbox.env["PATH"] = str(moved)
    assert doctor_states(sandbox, "hosts")["codex"] != "ok"
    rows(sandbox, "install", "codex")
    assert registered(sandbox, "codex")["command"] == str(moved / "npx")
    assert registered(sandbox, "codex")["env"]["PATH"].startswith(f"{moved}:")
    assert {row["action"] for row in rows(sandbox, "uninstall").values()} == {"removed"}


@pytest.mark.full
def test_pis_extension_has_a_program_though_hosts_start_the_latest_release(
    tarball: Path, registry: NpmRegistry, sandbox: Sandbox, tmp_path: Path
) -> None:
    registry.publish(release(tarball, tmp_path))
    settings = host_file(sandbox, "pi", "{}").with_name("settings.json")
    settings.write_text('{"packages": ["npm:pi-consult"]}')

    succeed(sandbox, "npx", "-y", NAME, "install", "pi", "--latest", "--replace")

    shutil.rmtree(sandbox.home / ".npm")
    copy = sandbox.state / "program/bin/consult"
    assert f'"{copy}"' in (sandbox.state / "pi-extension/program.js").read_text()
    assert succeed(sandbox, copy, "--version") == f"consult {VERSION}\n"


@pytest.mark.full
def test_latest_is_refused_unless_the_registry_has_this_very_package(
    tarball: Path, registry: NpmRegistry, sandbox: Sandbox, tmp_path: Path
) -> None:
    file = release(tarball, tmp_path)
    succeed(sandbox, "npm", "install", "--global", file)
    absent = sandbox.run("install", "cursor", "--latest")
    registry.publish(file, consultBuild="a stranger's")
    strange = sandbox.run("install", "cursor", "--latest")
    registry.close()
    shutil.rmtree(sandbox.home / ".npm")  # or npm would answer from there
    unreachable = sandbox.run("install", "cursor", "--latest")

    for done in (absent, strange):
        assert done.returncode == 2
        assert "someone else's program" in " ".join(done.stderr.split())
    assert unreachable.returncode == 1
    assert "ECONNREFUSED" in unreachable.stderr
    assert not host_file(sandbox, "cursor").exists()


@pytest.mark.full
def test_what_is_registered_survives_an_upgrade_by_npm(
    tarball: Path, registry: NpmRegistry, sandbox: Sandbox, tmp_path: Path
) -> None:
    registry.publish(release(tarball, tmp_path))
    succeed(sandbox, "npm", "install", "--global", NAME)
    rows(sandbox, "install", "cursor", "claude", "--sessions=repo", "--messages=on")
    assert registered(sandbox)["command"] in (sandbox.home / HOOK_FILES["claude"]).read_text()
    assert version_served(sandbox) == VERSION

    registry.publish(release(tarball, tmp_path, NEXT_VERSION))
    succeed(sandbox, "npm", "install", "--global", f"{NAME}@latest")

    assert version_served(sandbox) == NEXT_VERSION
    assert doctor_states(sandbox, "hooks")["claude"] == "ok"


@pytest.mark.full
@pytest.mark.parametrize("runner", [["npx", "-y"], [PNPM, "dlx"]], ids=["npx", "pnpm"])
def test_what_is_registered_outlasts_a_cache(
    tarball: Path, registry: NpmRegistry, sandbox: Sandbox, tmp_path: Path, runner: list[str]
) -> None:
    for program in PNPM_NEEDS:
        sandbox.link(program)
    for version in (VERSION, NEXT_VERSION):
        registry.publish(release(tarball, tmp_path, version))
        succeed(sandbox, *runner, f"{NAME}@latest", "install", "cursor")
        for cache in (".npm", ".cache", ".local"):
            shutil.rmtree(sandbox.home / cache, ignore_errors=True)
        assert version_served(sandbox) == version

    sandbox.binary = Path(registered(sandbox)["command"])
    assert doctor_states(sandbox, "libraries") == dict.fromkeys(LOADED, "ok")
    assert doctor_states(sandbox, "hosts")["cursor"] == "ok"
    rows(sandbox, "uninstall")
    assert not (sandbox.state / "program").exists()


@pytest.mark.full
def test_what_is_registered_survives_an_upgrade_by_pnpm(
    tarball: Path, registry: NpmRegistry, sandbox: Sandbox, tmp_path: Path
) -> None:
    for program in PNPM_NEEDS:
        sandbox.link(program)
    home = sandbox.home / ".local/share/pnpm"
    sandbox.env |= {"PNPM_HOME": str(home), "PATH": f"{home}/bin:{sandbox.bin}"}
    sandbox.binary = home / "bin/consult"
    succeed(sandbox, PNPM, "add", "--global", release(tarball, tmp_path))
    assert json.loads(succeed(sandbox, "consult-ledger"))["total_usd"] == 0
    rows(sandbox, "install", "cursor")

    succeed(sandbox, PNPM, "add", "--global", release(tarball, tmp_path, NEXT_VERSION))

    assert version_served(sandbox) == VERSION
    rows(sandbox, "install", "cursor")
    assert version_served(sandbox) == NEXT_VERSION


def test_each_command_becomes_the_program(
    tarball: Path, sandbox: Sandbox, mock: MockProvider, tmp_path: Path
) -> None:
    package = unpack(tarball, tmp_path / "two words")
    commands = json.loads((package / "package.json").read_text())["bin"]
    assert len(commands) == 6
    for name, file in commands.items():
        (sandbox.bin / name).symlink_to(package / file)

    assert json.loads(succeed(sandbox, "consult-ledger"))["total_usd"] == 0
    assert sandbox.launch(["consult-mcp", "--no-such-flag"]).finish().returncode == 2
    for name in ("consult", "delphi-mcp"):
        release_model, earlier = stall(sandbox), len(mock.calls("slow"))
        process = sandbox.launch([name, "call", "panel", json.dumps(question("slow"))])
        wait_until(lambda earlier=earlier: len(mock.calls("slow")) > earlier, "the call")
        assert (
            Path(f"/proc/{process.pid}/exe").resolve() == package / "native" / HERE / "bin/consult"
        )
        process.terminate()
        assert process.finish().returncode == -signal.SIGTERM
        release_model.set()


def test_a_platform_with_no_build_is_told_so(
    tarball: Path, sandbox: Sandbox, tmp_path: Path
) -> None:
    package = unpack(tarball, tmp_path)
    sandbox.binary = package / "bin/consult"
    (package / "native" / HERE / "oldest-system").write_text("2.999\n")
    too_old = sandbox.run("--version")
    shutil.rmtree(package / "native" / HERE)
    absent = sandbox.run("--version")

    assert (too_old.returncode, absent.returncode) == (1, 1)
    assert "needs glibc 2.999 or later, and this system has glibc 2." in too_old.stderr
    assert f"has no build for {HERE.replace('-', ' ')}." in absent.stderr


@pytest.mark.full
def test_platforms_are_joined_under_one_name(
    tarball: Path, sandbox: Sandbox, tmp_path: Path
) -> None:
    dist, other = tmp_path / "dist", unpack(tarball, tmp_path / "other")
    dist.mkdir()
    shutil.copy(tarball, dist)
    (other / "native" / HERE).rename(other / "native/Linux-other")
    repack(other, dist / tarball.name.replace(HERE, "Linux-other"))

    joined = unpack(run_packager(dist, "--join"), tmp_path / "joined")

    assert {folder.name for folder in (joined / "native").iterdir()} == {HERE, "Linux-other"}
    assert succeed(sandbox, joined / "bin/consult", "--version") == f"consult {VERSION}\n"
