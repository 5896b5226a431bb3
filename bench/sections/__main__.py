"""The half of the benchmark that runs in the enclosure. It prints each row as a line of JSON."""

import json
import subprocess
import sys
from typing import Any

from bench.lab import Lab
from bench.sections import SECTIONS


def main(names: list[str], **options: Any) -> None:
    command = [sys.executable, "-B", "-m", "bench.provider"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as provider:
        try:
            assert provider.stdout
            lab = Lab(provider.stdout.readline().strip(), **options)
            for name in names:
                for row in SECTIONS[name](lab):
                    print(json.dumps(vars(row)), flush=True)
        finally:
            provider.kill()


main(**json.loads(sys.argv[1]))
