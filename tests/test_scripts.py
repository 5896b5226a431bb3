"""The checks that CI relies on must be able to fail."""

import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT


def run_script(name: str, *args: Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, ROOT / "scripts" / name, *args]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def check_include(source: Path, file: str, header: str) -> subprocess.CompletedProcess[str]:
    for name, text in (("engine/run.h", ""), (file, f"/* A file. */\n#include {header}\n")):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text)
    return run_script("check_layers.py", source)


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("engine/call.c", '"engine/run.h"'),
        ("engine/call.c", '"base/buf.h"'),
        ("backends/api/chat.c", '"backends/api/wire.h"'),
        ("cli/serve.c", '"mcp/server.h"'),
        ("cli/ui.c", '"web/server.h"'),
        ("mcp/server.c", '"consult.h"'),
        ("os/socket.c", "<net/if.h>"),
    ],
)
def test_an_include_that_follows_the_layers_passes(tmp_path: Path, file: str, header: str) -> None:
    done = check_include(tmp_path, file, header)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "line",
    ["#ifdef __APPLE__", "# if defined(__linux__)", "#ifndef SOCK_CLOEXEC", 'open("/proc/self");'],
)
@pytest.mark.parametrize("layer", ["os", "net"])
def test_only_os_may_depend_on_the_system(tmp_path: Path, layer: str, line: str) -> None:
    (tmp_path / layer).mkdir()
    (tmp_path / layer / "a.h").write_text(f"#ifndef A_H\n{line}\n")
    done = run_script("check_layers.py", tmp_path)
    assert done.returncode == (layer != "os")
    assert done.stderr.count("a.h:2: only os/") == done.stderr.count("\n") == (layer != "os")


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("store/runs.c", '"engine/run.h"'),
        ("store/runs.h", "<engine/run.h>"),
        ("store/runs.c", '"store/../engine/run.h"'),
        ("engine/call.c", '"run.h"'),
        ("mcp/server.c", '"cli/print.h"'),
        ("mcp/server.c", '"web/http.h"'),
    ],
)
def test_a_wrong_include_fails_with_its_place(tmp_path: Path, file: str, header: str) -> None:
    done = check_include(tmp_path, file, header)
    assert done.returncode == 1
    assert f"{file}:2: " in done.stderr


def test_a_folder_that_is_no_layer_fails(tmp_path: Path) -> None:
    done = check_include(tmp_path, "misc/util.c", '"base/buf.h"')
    assert done.returncode == 1
    assert "misc/util.c" in done.stderr


def test_the_total_counts_crashes_leaks_and_teardown_errors_as_failures(tmp_path: Path) -> None:
    passes = "[ RUN      ] a\n[       OK ] a\n"
    skips = (
        "[ RUN      ] b\n[  SKIPPED ] b\n[  SKIPPED ] 1 test(s), listed below:\n[  SKIPPED ] b\n"
    )
    (tmp_path / "ctest.xml").write_text(f"""<testsuite>
        <testcase name="good" status="run"><system-out>{passes}{skips}</system-out></testcase>
        <testcase name="leak" status="fail"><system-out>{passes}</system-out></testcase>
        <testcase name="crash" status="fail"><system-out>[ RUN      ] c</system-out></testcase>
    </testsuite>""")
    (tmp_path / "pytest.xml").write_text("""<testsuite>
        <testcase name="good"/>
        <testcase name="twice"><failure/></testcase>
        <testcase name="twice"><error/></testcase>
        <testcase name="teardown"><error/></testcase>
    </testsuite>""")

    done = run_script("count_tests.py", tmp_path / "ctest.xml", tmp_path / "pytest.xml")

    assert (done.returncode, done.stdout) == (1, "3 passed, 4 failed, 1 skipped\n")
