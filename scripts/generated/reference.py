"""docs/reference.md: every operation and its arguments."""

import re
from typing import Any

Json = dict[str, Any]

_OPENING = """\
# Reference

<!-- scripts/generate writes this page from the tables in src/ops/. Edit those. -->

Every tool and its arguments. [Tools](tools.md) has the rules that they share, and the form of their
results. `consult help --json` prints the same tables, with each operation's JSON Schema.

Agents are offered the tools of the groups that are [turned on](mcp.md). A run calls
models, so it [costs money and can be resumed](runs.md). On the command line an argument is a flag:
`max_run_usd` is `--max-run-usd`, and `docIds` is `--doc-ids`.
"""

_OTHERS = """\
## Operations that agents are not offered

The command line and the web app use these, and `consult call NAME JSON` reaches them.
"""

# The ways in which an argument's help gives its default, and what is left without it.
_DEFAULTS = [
    (r" \(default:? ([^()]*)\)", ""),
    (r" \((on) by default\)", ""),
    (r"(\S+) \(the default(?: source)?\)", r"\1"),
]


def _cell(text: str) -> str:
    """Outside code spans, nothing is left that Markdown would read as a tag or as emphasis."""
    parts = text.split("`")
    parts[::2] = [re.sub(r"[<*]", r"\\\g<0>", part) for part in parts[::2]]
    return "`".join(parts).replace("|", r"\|")


def _table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in [heads, *rows]]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]]) + "\n"


def _span(low: float, high: float) -> str:
    return f"{low:,.15g} to {high:,.15g}"


def type_of(schema: Json) -> str:
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(type_of, schema["anyOf"]))
    if schema["type"] == "array":
        size = f", {_span(schema['minItems'], schema['maxItems'])}" if "maxItems" in schema else ""
        return f"list of {type_of(schema['items'])}{size}"
    if schema["type"] == "object":
        return f"`{{{', '.join(schema['properties']) or 'name: string'}}}`"
    size = f", {_span(schema['minimum'], schema['maximum'])}" if "maximum" in schema else ""
    return f"{schema['type']}{size}"


def split_default(schema: Json) -> tuple[str, str]:
    """An argument's default, and the rest of its help."""
    text = schema["description"]
    for pattern, rest in _DEFAULTS:
        if found := re.search(pattern, text):
            return "true" if found[1] == "on" else found[1], re.sub(pattern, rest, text, count=1)
    return "false" if schema["type"] == "boolean" else "none", text


def _arguments(schema: Json) -> str:
    rows = []
    for name, each in schema["properties"].items():
        default, meaning = split_default(each)
        required = name in schema.get("required", [])
        rows.append([f"`{name}`", type_of(each), "required" if required else default, meaning])
    return _table(["Argument", "Type", "Default", "Meaning"], rows) if rows else "No arguments.\n"


def _operation(operation: Json) -> str:
    run = " It is a run." if operation["is_run"] else ""
    parts = [f"### `{operation['name']}`\n", f"{_cell(operation['summary'])}.{run}\n"]
    if operation["description"]:
        parts.append(f"Agents are told:\n\n> {_cell(operation['description'])}\n")
    return "\n".join([*parts, _arguments(operation["arguments"])])


def _links(operations: list[Json]) -> str:
    return ", ".join(f"[`{each['name']}`](#{each['name']})" for each in operations)


def page(tables: Json) -> str:
    groups: dict[str, list[Json]] = {}
    for operation in tables["operations"]:
        if operation["is_tool"]:
            groups.setdefault(operation["group"], []).append(operation)
    others = [operation for operation in tables["operations"] if not operation["is_tool"]]

    index = [[f"`{group}`", _links(tools)] for group, tools in groups.items()]
    parts = [_OPENING, _table(["Group", "Tools"], [*index, ["Not for agents", _links(others)]])]
    for group, tools in groups.items():
        parts += [f"## Group `{group}`\n", *map(_operation, tools)]
    return "\n".join([*parts, _OTHERS, *map(_operation, others)])
