"""JSON objects whose fields are also attributes, typed by a subclass's annotations."""

import copy
import functools
from collections.abc import Mapping
from enum import Enum
from types import UnionType
from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints


class Record(dict[str, Any]):
    """`record.name` is a field as its declared type, and `record["name"]` as it came.

    A declared field that is absent reads as its default, an empty list or None. One that is not
    declared, such as a later release's, is kept.
    """

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__(fields)
        for name, hint in _hints(self.__class__).items():
            absent = [] if get_origin(hint) is list else getattr(type(self), name, None)
            setattr(self, name, _typed(self.get(name, absent), hint))

    def to_dict(self) -> dict[str, Any]:
        """A plain copy, as `consult --json` prints it."""
        return copy.deepcopy(dict(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({super().__repr__()})"

    if not TYPE_CHECKING:  # so that a type checker still catches a misspelt field

        def __getattr__(self, name: str) -> Any:
            if name not in self:
                raise AttributeError(f"This {type(self).__name__} has no field {name!r}.")
            return _typed(self[name], Any)


class Result(Record):
    """A record that declares no fields, so that any may be read."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


@functools.cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _typed(value: Any, hint: Any) -> Any:
    options = get_args(hint) if isinstance(hint, UnionType) else (hint,)
    if isinstance(value, list):
        return [
            _typed(item, get_args(hint)[0] if get_origin(hint) is list else Any) for item in value
        ]
    if isinstance(value, dict):
        return value if get_origin(hint) is dict else _record_class(value, options)(value)
    for option in options:
        if _derives(option, Enum) and value in option.__members__:
            return option[value]
    return value


def _record_class(value: dict[str, Any], options: tuple[Any, ...]) -> type[Record]:
    """The class that is declared, or of several the one with this `kind`."""
    records: list[type[Record]] = [option for option in options if _derives(option, Record)]
    if len(records) > 1:
        records = [each for each in records if value.get("kind") in get_args(_hints(each)["kind"])]
    return records[0] if records else Result


def _derives(hint: Any, base: type) -> bool:
    return get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, base)
