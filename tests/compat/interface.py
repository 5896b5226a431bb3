"""What consult offers to other programs, read from the real thing. narrowing.py has the form."""

import ctypes
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from support import ROOT, Sandbox
from support.builds import release_build
from support.exchange import Json
from support.http_server import HttpServer
from support.mcp_client import Connection
from support.python_package import lay_out_package

_LIMITS = {"minimum": "least", "minItems": "least", "maximum": "most", "maxItems": "most"}
_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}


def _argument(schema: Json) -> Json:
    """A JSON Schema as facts. Where there are several forms, each adds its own."""
    facts: Json = {"takes": []}
    for form in schema.get("anyOf", [schema]):
        facts["takes"] += [form["type"], *["integer"] * (form["type"] == "number")]
        facts |= {name: form[key] for key, name in _LIMITS.items() if key in form}
        if "enum" in form:
            facts["only"] = form["enum"]
        if "items" in form:
            facts["items"] = _argument(form["items"])
        if "properties" in form:
            facts["parameters"] = parameters(form)
    return facts


def parameters(schema: Json) -> Json:
    return {
        name: _argument(each) | {"required": name in schema.get("required", [])}
        for name, each in schema["properties"].items()
    }


def tools(sandbox: Sandbox) -> Json:
    """Each tool's arguments as they are checked, and that a server with every group offers it."""
    sandbox.configure(sessions="repo", messages=True, tasks=True)
    offered = {tool["name"] for tool in Connection(sandbox).result("tools/list")["tools"]}
    tables = json.loads(sandbox.run("help", "--json").stdout)
    return {
        each["name"]: {"group": each["group"], "parameters": parameters(each["arguments"])}
        for each in tables["operations"]
        if each["name"] in offered
    }


def _command(command: Json) -> Json:
    arguments, takes = parameters(command["arguments"]), {}
    for place, word in enumerate(command["words"], 1):
        abilities = {name: True for name in ("many", "stdin") if word[name]}
        required = {"required": not word["optional"]}
        takes[f"word {place}"] = arguments[word["argument"]] | required | abilities
        arguments[word["argument"]] |= {"required": False}
    for flag in command["flags"]:
        for name in filter(None, (flag["name"], flag.get("short"))):
            takes[name] = arguments[flag["argument"]]
    return {"parameters": takes}


def commands(sandbox: Sandbox) -> Json:
    tables = json.loads(sandbox.run("help", "--json").stdout)
    return {command["name"]: _command(command) for command in tables["commands"]}


def routes(sandbox: Sandbox) -> Json:
    """The status of each route of `serve --http`, for a request that starts no work."""
    server = HttpServer(sandbox)
    listed = server.request("GET", "/openapi.json").json["paths"]
    paths = {path: list(methods) for path, methods in listed.items()} | {"/mcp": ["post", "delete"]}
    return {
        f"{method.upper()} {path}": server.request(
            method.upper(), path, {"no_such_argument": 1} if method == "post" else None
        ).status
        for path, methods in paths.items()
        for method in methods
    }


def _fields(value: Any, path: str) -> Iterator[tuple[str, str]]:
    yield path, _JSON_TYPES.get(type(value), "number")
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _fields(member, f"{path}.{name}")
    elif isinstance(value, list):
        for item in value:
            yield from _fields(item, f"{path}[]")


def results(given: list[tuple[str, Json]]) -> Json:
    """The fields of each tool's results, and their types."""
    found: Json = {}
    for tool, result in given:
        for path, kind in list(_fields(result, ""))[1:]:
            field = found.setdefault(tool, {}).setdefault(path[1:], {"gives": []})
            field["gives"] = sorted({*field["gives"], kind})
    return {tool: dict(sorted(fields.items())) for tool, fields in found.items()}


def _c_type(node: Json) -> str:
    return re.sub(r"\b_Bool\b", "bool", node["type"]["qualType"])


def _enumerators(node: Json) -> Json:
    values, value = {}, -1
    for each in node["inner"]:
        stated = [inner["value"] for inner in each.get("inner", []) if "value" in inner]
        values[each["name"]] = value = int(stated[0]) if stated else value + 1
    return values


def c_names(header: Path, library: ctypes.CDLL) -> Json:
    """What the compiler finds in the header. A function counts only if it is exported too."""
    command = ["clang", "-xc", "-fsyntax-only", "-Xclang", "-ast-dump=json", str(header)]
    names: Json = {}
    for node in json.loads(subprocess.check_output(command))["inner"]:
        kind, name = node["kind"], node.get("name", "")
        if not name.startswith("consult"):
            continue
        if kind == "EnumDecl":
            names[f"enum {name}"] = _enumerators(node)
        elif kind == "RecordDecl":
            fields = [each for each in node.get("inner", []) if each["kind"] == "FieldDecl"]
            names[f"struct {name}"] = {
                each["name"]: f"{place}: {_c_type(each)}" for place, each in enumerate(fields)
            }
        elif kind == "TypedefDecl" or hasattr(library, name):
            names[name] = _c_type(node)
    return names


def c_library(_: Sandbox) -> Json:
    name = "libconsult.0.dylib" if sys.platform == "darwin" else "libconsult.so.0"
    return c_names(ROOT / "include/consult.h", ctypes.CDLL(str(release_build() / name)))


def python_package(sandbox: Sandbox) -> Json:
    folder = lay_out_package(sandbox.home / "site")
    command = [sys.executable, "-B", str(Path(__file__).with_name("python_names.py"))]
    return sandbox.launch(command, env={"PYTHONPATH": str(folder)}).result()


# With `results`, which needs a tour, these are the parts of a snapshot.
READERS = {each.__name__: each for each in (tools, commands, routes, c_library, python_package)}
