"""Prints the Python package's public names as JSON. interface.py runs it beside the package."""

import enum
import inspect
import json
import re
import types
import typing
from collections.abc import Callable
from typing import Any

import consult


def options(hint: Any) -> list[str]:
    """The types that a hint allows, with `list[a | b]` as `list[a]` and `list[b]`."""
    origin, inner = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return sorted({option for each in inner for option in options(each)})
    if origin is typing.Literal:
        return sorted(map(repr, inner))
    if origin and inner and not isinstance(inner[0], list):
        first = "".join(f"{'|'.join(options(each))}, " for each in inner[:-1])
        return [f"{origin.__name__}[{first}{option}]" for option in options(inner[-1])]
    return [re.sub(r"(\w+\.)+", "", hint.__name__ if isinstance(hint, type) else str(hint))]


def signature(function: Callable[..., Any]) -> dict[str, Any]:
    hints, parameters = typing.get_type_hints(function), {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        is_many = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        facts = {"takes": options(hints.get(each.name, Any))}
        facts |= {"required": each.default is each.empty and not is_many}
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            facts["place"] = place
        if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD):
            facts["by_name"] = True
        parameters[each.name] = facts
    return {
        "is_async": inspect.iscoroutinefunction(function),
        "parameters": parameters,
        "gives": options(hints.get("return", Any)),
    }


def describe_class(kind: type) -> dict[str, Any]:
    if issubclass(kind, enum.Enum):
        return {"members": {member.name: member.value for member in kind}}
    methods = inspect.getmembers(kind, inspect.isfunction)
    return {
        "bases": {base.__name__: True for base in kind.__mro__[1:-1] if base.__name__[0] != "_"},
        "fields": {k: {"gives": options(v)} for k, v in typing.get_type_hints(kind).items()},
        "methods": {k: signature(v) for k, v in methods if k == "__init__" or k[0] != "_"},
    }


def describe(value: Any) -> dict[str, Any]:
    if inspect.ismodule(value):
        return {name: describe(getattr(value, name)) for name in value.__all__}
    if typing.get_origin(value):
        return {"takes": options(value)}
    if inspect.isclass(value):
        return describe_class(value)
    return signature(value) if callable(value) else {"gives": [type(value).__name__]}


print(json.dumps(describe(consult)))
