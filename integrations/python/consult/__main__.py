"""`python -m consult` is the `consult` command."""

import os
import sys

from ._launch import become_program

if __name__ == "__main__":
    os.environ.pop("CONSULT_LAUNCHER", None)  # an inherited one may be another installation's
    sys.exit(become_program("consult"))
