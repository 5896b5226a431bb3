"""Writes the generated files under the working directory. scripts/generate runs this."""

import sys
from pathlib import Path

from . import files

for name, text in files(Path(sys.argv[1])).items():
    path = Path(name)
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        print(f"Wrote {name}.", file=sys.stderr)
