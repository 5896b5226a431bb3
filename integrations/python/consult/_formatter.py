"""Lets each call have its own formatter of URIs, though the library takes one for a handle."""

import ctypes
from collections.abc import Callable
from contextvars import ContextVar

from ._library import Resource, UriFormatter

ResourceUriFormatter = Callable[[str, str], str]

_KEEP_THE_DEFAULT = -1

chosen_formatter: ContextVar[ResourceUriFormatter | None] = ContextVar("formatter", default=None)


class Formatting:
    """One call's use of the formatter. An exception cannot cross C, so it waits in `failure`."""

    def __init__(self) -> None:
        self.failure: BaseException | None = None
        self._uris: dict[tuple[str, str], bytes] = {}  # the library asks twice for a long one
        _formatting.set(self)

    def uri(self, run_id: str, slug: str) -> bytes | None:
        formatter = chosen_formatter.get()
        if formatter and not self.failure and (run_id, slug) not in self._uris:
            try:
                self._uris[run_id, slug] = _encoded(formatter(run_id, slug))
            except BaseException as failure:
                self.failure = failure
        return self._uris.get((run_id, slug))


_formatting: ContextVar[Formatting] = ContextVar("formatting")


def _encoded(uri: object) -> bytes:
    if not isinstance(uri, str):
        raise TypeError(f"The formatter must return a str, not {type(uri).__name__}.")
    if "\0" in uri:
        raise ValueError("The formatter must return a URI with no NUL in it.")
    return uri.encode()


def _format_uri(_: int, pointer: "ctypes._Pointer[Resource]", out: int, size: int) -> int:
    """Runs on the thread that waits for a job, and so in that call's context."""
    resource = pointer.contents
    if resource.kind != b"responses":
        return _KEEP_THE_DEFAULT
    uri = _formatting.get().uri(resource.run_id.decode(), resource.name.decode())
    if uri is None:
        return _KEEP_THE_DEFAULT
    if len(uri) < size:
        ctypes.memmove(out, uri + b"\0", len(uri) + 1)
    return len(uri)


format_uri = UriFormatter(_format_uri)
