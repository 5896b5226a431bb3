"""Comparing two snapshots of an interface, or two readings of a store.

A snapshot is objects within objects. What was in one must still be there, and the same, but for
these keys, when they do not hold an object:

    takes, gives    the types that go in, which may grow, and that come out, which may shrink.
                    A field that was only ever seen as null may come to hold anything.
    only            the values allowed, which may grow or cease to be listed
    least, most     bounds, which may widen or go
    required        may become false. Something that is new under `parameters` may not have it.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

# Whether a change from the old value to the new is safe. None is absent.
_SAFE: dict[str, Callable[[Any, Any], bool]] = {
    "takes": lambda old, new: set(old or []) <= set(new or []),
    "gives": lambda old, new: old in (None, ["null"]) or set(new or ["nothing"]) <= set(old),
    "only": lambda old, new: new is None or (old is not None and set(old) <= set(new)),
    "least": lambda old, new: new is None or new <= (-math.inf if old is None else old),
    "most": lambda old, new: new is None or new >= (math.inf if old is None else old),
    "required": lambda old, new: bool(old or not new),
}


def narrowings(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    """A sentence for each way in which something that worked with `old` may not with `new`."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        if old != new:
            yield f"{' > '.join(path)} was {old}, and is {new}"
        return
    for key in old | new:
        was, now, where = old.get(key), new.get(key), " > ".join((*path, key))
        if key in _SAFE and not isinstance(was, dict) and not isinstance(now, dict):
            if not _SAFE[key](was, now):
                yield f"{where} was {was}, and is {now}"
        elif key not in new:
            yield f"{where} is gone"
        elif key in old:
            yield from narrowings(was, now, (*path, key))
        elif path[-1:] == ("parameters",) and now["required"]:
            yield f"{where} is new, and required"


def without_additions(now: Any, then: Any) -> Any:
    """A result less the fields that an earlier one lacked, so that the two compare whole."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now
