"""Checks the layers of the source: check_layers.py SRC.

Each folder includes only itself and the folders below, and only os/ asks which system it is on.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the top. The front ends share a row, so that none depends on another.
ROWS = (
    "cli web mcp lib",
    "ops",
    "setup",
    "peers",
    "methods",
    "knowledge",
    "engine",
    "context",
    "backends",
    "telemetry",
    "catalog",
    "store",
    "net",
    "os",
    "base",
)
DEPTH = {layer: depth for depth, row in enumerate(ROWS) for layer in row.split()}
# The command line starts the servers, and the HTTP server carries MCP.
SIDEWAYS = {("cli", "mcp"), ("cli", "web"), ("web", "mcp")}
PUBLIC_HEADER = "consult.h"

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')
CONDITION = re.compile(r"\s*#\s*(?:if|elif)\w*\b(.*)")
# Any other condition is taken to be about the system, since a macro can be tested for that too.
HARMLESS = re.compile(r"\w+_H|__cplusplus|CURL_AT_LEAST_VERSION\([\d, ]+\)")
SYSTEM_PATH = re.compile(r'"/(?:proc|sys|etc|Library|System)/')


def system_fault(line: str) -> str | None:
    """Why a line belongs in os/, if it does."""
    condition = CONDITION.match(line)
    if condition and not HARMLESS.fullmatch(condition[1].strip()):
        return "only os/ may be compiled differently by system; add a function to os/system.h"
    if SYSTEM_PATH.search(line):
        return "only os/ may name one system's folders; add a function to os/system.h"
    return None


def include_fault(source: Path, layer: str, quote: str, header: str) -> str | None:
    """What is wrong with a file in `layer` including `header`, if anything."""
    if header == PUBLIC_HEADER or (quote == "<" and not (source / header).exists()):
        return None
    target = header.split("/")[0]
    if quote == "<" or target not in DEPTH or ".." in header:
        return f'write the include of {header} as "layer/file.h"'
    if target == layer or DEPTH[target] > DEPTH[layer] or (layer, target) in SIDEWAYS:
        return None
    return f"{layer}/ may not include {header}, because {target}/ is not below it"


def faults(source: Path) -> Iterator[str]:
    for path in sorted(source.rglob("*.[ch]")):
        layer = path.relative_to(source).parts[0]
        if layer not in DEPTH:
            yield f"{path}: this file is in no layer; move it, or add a row to check_layers.py"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            match = INCLUDE.match(line)
            if match and (fault := include_fault(source, layer, match[1], match[2])):
                yield f"{path}:{number}: {fault}"
            if layer != "os" and (fault := system_fault(line)):
                yield f"{path}:{number}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
