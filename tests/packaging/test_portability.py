"""The source under other compilers, and for macOS. Nothing that is built for macOS is run."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.builds import release_build
from support.sandbox import ROOT

pytestmark = [
    pytest.mark.full,
    pytest.mark.timeout(3600),
    pytest.mark.skipif(sys.platform != "linux", reason="On macOS the ordinary build shows this."),
]

ZIG = "ziglang==0.15.2"  # it carries the headers of macOS's C library, and the list of its symbols
OLDEST_MACOS = "aarch64-macos.13.0"
LINKED = ("jansson", "sqlite3", "md4c", "libutf8proc", "expat")
HEADERS = "curl/* expat* jansson* md4c* microhttpd.h openssl/* sqlite3.h utf8proc.h zip*"


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def borrow_headers(folder: Path) -> Path:
    """This system's headers for the libraries, without those of its C library beside them."""
    for place in (Path("/usr/include"), Path("/usr/include", run("cc", "-dumpmachine").strip())):
        for header in (found for pattern in HEADERS.split() for found in place.glob(pattern)):
            link = folder / header.relative_to(place)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(header)
    return folder


def write_stand_ins(path: Path) -> Path:
    """An empty function for each that the libraries export, so that all else must be in macOS."""
    names = {"iconv", "iconv_close", "iconv_open"}
    for module in LINKED:
        library = run("pkg-config", "--libs-only-l", module).split()[0].removeprefix("-l")
        file = run("cc", f"-print-file-name=lib{library}.so").strip()
        listing = run("nm", "--dynamic", "--defined-only", file).splitlines()
        names |= {line.split()[2].split("@")[0] for line in listing if " T " in line}
    path.write_text("".join(f"void {name}(void) {{}}\n" for name in sorted(names)))
    return path


def product_sources() -> dict[str, list[str]]:
    """Each source file, with those of its options that do not depend on the system."""
    sources = {}
    for entry in json.loads((release_build() / "compile_commands.json").read_text()):
        if {ROOT / "src", release_build().resolve()} & set(Path(entry["file"]).resolve().parents):
            words = shlex.split(entry["command"])
            options = [word for word in words if word.startswith(("-D", "-W", "-std", f"-I{ROOT}"))]
            sources[entry["file"]] = options
    assert sources.keys() >= {str(path) for path in (ROOT / "src").rglob("*.c")}
    return sources


def test_it_compiles_and_links_for_macos(tmp_path: Path) -> None:
    run(sys.executable, "-m", "pip", "install", "--quiet", "--target", tmp_path, ZIG)
    cc = ["env", f"ZIG_GLOBAL_CACHE_DIR={tmp_path}/cache", f"{tmp_path}/ziglang/zig", "cc"]
    cc += ["-target", OLDEST_MACOS, "-O0", "-g0", "-fno-sanitize=undefined"]
    headers = borrow_headers(tmp_path / "include")
    sources = product_sources()
    objects = {source: tmp_path / f"{number}.o" for number, source in enumerate(sources)}

    def complaints(source: str) -> str:
        command = [*cc, *sources[source], "-Werror", "-isystem", str(headers)]
        command += ["-include", f"{ROOT}/src/base/banned.h", "-c", source]
        done = subprocess.run([*command, "-o", objects[source]], capture_output=True, text=True)
        return done.stderr

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = "".join(pool.map(complaints, sources))
    assert not faults, faults
    run(*cc, *objects.values(), write_stand_ins(tmp_path / "others.c"), "-o", tmp_path / "consult")
    assert (tmp_path / "consult").read_bytes().startswith(b"\xcf\xfa\xed\xfe")  # 64-bit Mach-O


def test_clang_builds_everything_without_a_warning(tmp_path: Path) -> None:
    assert shutil.which("clang"), "This test needs clang; run scripts/setup --dev."
    options = ["-DCONSULT_WERROR=ON", "-DCONSULT_TESTS=ON", "-DCMAKE_BUILD_TYPE=None"]
    run("cmake", "-S", ROOT, "-B", tmp_path, "-DCMAKE_C_COMPILER=clang", *options)
    run("cmake", "--build", tmp_path, "--parallel", str(os.cpu_count()))
    assert run(tmp_path / "consult", "--version").startswith("consult ")
