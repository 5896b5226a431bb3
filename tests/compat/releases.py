"""The recorded releases. As a program, it records this one: scripts/record-release runs it."""

import contextlib
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import interface
import kept_store
from tour import Tour

from support import ROOT, MockProvider, Sandbox
from support.embeddings import MockEmbeddings
from support.exchange import Json
from support.sandbox import find_binary

FOLDER = Path(__file__).with_name("releases")
RELEASES = sorted(path.parent for path in FOLDER.glob("*/interface.json"))

# A store is full of absolute paths, so it is written where they say nothing of the machine.
NOWHERE = Path("/tmp/consult-release")


def _lines(value: Any, indent: str = "") -> str:
    """JSON with a line for each parameter or field, so that a diff shows what has changed."""
    if not isinstance(value, dict) or "required" in value or value.keys() <= {"gives"}:
        return json.dumps(value)
    inner = indent + " "
    rows = (f"{inner}{json.dumps(key)}: {_lines(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


@contextlib.contextmanager
def _sandbox() -> Iterator[Sandbox]:
    NOWHERE.mkdir(mode=0o700)
    with contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, NOWHERE)
        program = Path(shutil.copy(find_binary(), NOWHERE / "consult"))
        mock = stack.enter_context(contextlib.closing(MockProvider()))
        yield stack.enter_context(
            contextlib.closing(Sandbox(program, NOWHERE.resolve() / "user", mock))
        )


def _record() -> None:
    with _sandbox() as sandbox:
        version = sandbox.run("--version").stdout.split()[1]
        if subprocess.check_output(["git", "tag", "--list", f"v{version}"], cwd=ROOT):
            sys.exit(f"{version} has been released. Raise the version in CMakeLists.txt first.")
        snapshot: Json = {name: read(sandbox) for name, read in interface.READERS.items()}

    folder = FOLDER / version
    with _sandbox() as sandbox, contextlib.closing(MockEmbeddings()) as embeddings:
        tour = Tour(sandbox, embeddings)
        tour.take()
        snapshot["results"] = interface.results(tour.results)
        if missed := snapshot["tools"].keys() - snapshot["results"].keys():
            sys.exit(f"Have tests/compat/tour.py call {', '.join(sorted(missed))}.")
        folder.mkdir(parents=True, exist_ok=True)
        kept_store.pack(tour, folder / "store.tar.xz")
    (folder / "interface.json").write_text(_lines(snapshot) + "\n")
    print(f"Recorded {folder.relative_to(ROOT)}.", file=sys.stderr)


if __name__ == "__main__":
    _record()
