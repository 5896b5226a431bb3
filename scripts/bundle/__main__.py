import argparse
import sys
import tempfile
from pathlib import Path

from . import npm, python
from .build import Build
from .tools import BundleError


def main() -> None:
    parser = argparse.ArgumentParser(prog="bundle")
    parser.add_argument("kind", choices=("wheel", "npm", "join"))
    parser.add_argument("--build", type=Path, required=True, help="an optimised build's folder")
    parser.add_argument("--dist", type=Path, required=True, help="where packages go")
    options = parser.parse_args()
    dist = options.dist.resolve()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            if options.kind == "join":
                print(npm.join(Path(scratch), dist))
            else:
                make = python.make if options.kind == "wheel" else npm.make
                print(make(Build(options.build), Path(scratch), dist))
    except BundleError as fault:
        sys.exit(str(fault))


main()
