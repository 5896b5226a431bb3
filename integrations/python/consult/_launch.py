"""The commands that pip puts on PATH. Each replaces itself with the native program."""

import os
import sys

from ._layout import native_file

# `signal` takes longer to import than the rest of a launch, and adds only enums to this.
import _signal  # type: ignore[import-not-found]  # isort: skip


def become_program(name: str) -> int:
    """Run consult as `name` in this process. It returns, with an exit code, only on failure."""
    # Python ignores these two, and an ignored signal stays so across exec.
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(number, _signal.SIG_DFL)
    program = native_file("bin", "consult")
    try:
        os.execv(program, [name, *sys.argv[1:]])
    except OSError as fault:
        print(
            f"consult: Cannot run {program}: {fault.strerror}. Install the package again.",
            file=sys.stderr,
        )
        return 1


def main() -> int:
    # `consult install` registers the script, whose path outlives an upgrade of Python or consult.
    script = os.environ["CONSULT_LAUNCHER"] = os.path.abspath(sys.argv[0])
    return become_program(script)
