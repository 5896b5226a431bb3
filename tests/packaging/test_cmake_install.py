"""What `cmake --install` gives, used from another folder than the one it was installed in."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, Sandbox
from support.builds import install_into, release_build
from support.enclosure import why_no_enclosure
from support.runs import question, statuses

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("installed")
    return install_into(folder / "first").rename(folder / "moved")


@pytest.fixture
def binary(prefix: Path) -> Path:
    return prefix / "bin/consult"


@pytest.fixture(autouse=True)
def _default_panel(sandbox: Sandbox) -> None:
    sandbox.configure(tiers={"pair": sandbox.add_models("ada", "bo")}, defaults={"tier": "pair"})


def output(*command: str | Path, **variables: str) -> str:
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compile_with_pkg_config(prefix: Path, source: Path, program: Path, *flags: str) -> Path:
    (folder,) = prefix.glob("lib*/pkgconfig")
    found = output("pkg-config", "--cflags", "--libs", "consult", PKG_CONFIG_PATH=str(folder))
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-Wl,-rpath,{folder.parent}"]
    output("cc", *strict, *flags, source, *found.split(), "-o", program)
    return program


def assert_runs_a_panel(sandbox: Sandbox, program: Path) -> None:
    done = sandbox.launch([str(program)]).finish()
    assert done.returncode == 0, done.stdout
    assert statuses(json.loads(done.stdout)) == {"ada": "OK", "bo": "OK"}
    assert json.loads(done.stderr.splitlines()[-1])["event"] == "run_finished"


def test_the_program_runs_a_panel(sandbox: Sandbox) -> None:
    assert statuses(sandbox.call("panel", question("ada", "bo"))) == {"ada": "OK", "bo": "OK"}


def test_the_manual_and_completions_are_where_their_readers_look(prefix: Path) -> None:
    for name in (
        "man/man1/consult.1",
        "bash-completion/completions/consult",
        "zsh/site-functions/_consult",
        "fish/vendor_completions.d/consult.fish",
    ):
        assert "consult" in (prefix / "share" / name).read_text()


def test_the_example_builds_with_pkg_config(sandbox: Sandbox, prefix: Path, tmp_path: Path) -> None:
    program = compile_with_pkg_config(prefix, EXAMPLES / "panel.c", tmp_path / "panel", "-std=c99")

    assert_runs_a_panel(sandbox, program)


def test_the_example_builds_with_cmake_both_shared_and_static(
    sandbox: Sandbox, prefix: Path, tmp_path: Path
) -> None:
    build = tmp_path / "build"
    output("cmake", "-S", EXAMPLES, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", build)

    assert_runs_a_panel(sandbox, build / "panel")
    assert_runs_a_panel(sandbox, build / "panel_static")
    assert b"libconsult.so" not in (build / "panel_static").read_bytes()


def test_neither_the_source_nor_the_build_is_needed(
    sandbox: Sandbox, prefix: Path, tmp_path: Path
) -> None:
    if reason := why_no_enclosure():
        pytest.skip(f"Hiding the folders needs a mount namespace: {reason}")
    example = compile_with_pkg_config(prefix, EXAMPLES / "panel.c", tmp_path / "panel")
    for program in ("unshare", "mount", "sh"):
        sandbox.link(program)
    hide = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
    hidden = ["unshare", "--mount", "sh", "-c", hide, "sh", str(release_build()), str(ROOT)]

    for command in ([str(example)], [str(sandbox.binary), "panel", "Which one?", "--json"]):
        assert statuses(sandbox.launch(hidden + command).result()) == {"ada": "OK", "bo": "OK"}


def test_the_manuals_example_runs(sandbox: Sandbox, prefix: Path, tmp_path: Path) -> None:
    (code,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    (tmp_path / "example.c").write_text(code)
    program = compile_with_pkg_config(prefix, tmp_path / "example.c", tmp_path / "example")

    result = json.loads(sandbox.launch([str(program)]).finish().stdout)

    assert result["synthesis"]
    assert result["manifest"][0]["resource_uri"] == f"/runs/{result['run_id']}/responses/ada"


@pytest.mark.parametrize("kind", ["shared", "static"])
def test_a_library_exports_what_the_header_declares_and_no_more(prefix: Path, kind: str) -> None:
    header = (prefix / "include/consult.h").read_text()
    declared = set(re.findall(r"^CONSULT_API [^(]*\b(consult_\w+)\(", header, re.MULTILINE))
    shared = "dylib" if sys.platform == "darwin" else "so"
    (library,) = prefix.glob(f"lib*/libconsult.{shared if kind == 'shared' else 'a'}")

    table = "-D" if library.suffix == ".so" else "-g"
    listing = output("nm", table, "--defined-only", library)

    assert set(re.findall(r"^[0-9a-f]+ \w _?(\S+)$", listing, re.MULTILINE)) == declared


@pytest.mark.skipif(sys.platform != "linux", reason="Only ELF has run paths in a list.")
def test_a_build_never_looks_for_libraries_in_the_working_folder(tmp_path: Path) -> None:
    system = Path(output("pkg-config", "--variable=libdir", "md4c").strip())
    (tmp_path / "libmd4c.so").symlink_to(system / "libmd4c.so")
    (tmp_path / "md4c.pc").write_text(
        f"Name: md4c\nDescription: Elsewhere\nVersion: 1\nLibs: -L{tmp_path} -lmd4c\n"
    )
    build = tmp_path / "build"

    output("cmake", "-S", ROOT, "-B", build, "-GUnix Makefiles", PKG_CONFIG_PATH=str(tmp_path))

    for target in ("consult", "consult_shared"):
        command = (build / f"CMakeFiles/{target}.dir/link.txt").read_text()
        assert re.findall(r"-rpath,(\S*)", command) == [str(tmp_path)]


def test_the_links_act_as_commands(sandbox: Sandbox, prefix: Path) -> None:
    run_id = sandbox.call("panel", question("ada"))["run_id"]

    def run(name: str, *args: str, stdin: str | None = None) -> str:
        return sandbox.launch([str(prefix / "bin" / name), *args]).finish(stdin).stdout

    assert run("consult-doctor", "--config") == sandbox.run("doctor", "--config").stdout != ""
    assert [each["run_id"] for each in json.loads(run("consult-ledger", "today"))["runs"]] == [
        run_id
    ]
    assert run("consult-view", run_id).strip().endswith(f"{run_id}/feed.html")
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}) + "\n"
    for name in ("consult-mcp", "delphi-mcp"):
        assert json.loads(run(name, stdin=ping))["id"] == 1
        assert json.loads(run(name, "--tools", "panels", stdin=ping))["id"] == 1
        assert run_id in run(name, "runs")
