"""include/consult.h, declared for ctypes. Each call releases the interpreter's lock."""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from ._layout import native_file

NO_TIME_LIMIT = -1

_FILE = "libconsult.0.dylib" if sys.platform == "darwin" else "libconsult.so.0"


class Resource(ctypes.Structure):
    _fields_ = (("run_id", c_char_p), ("kind", c_char_p), ("name", c_char_p))


UriFormatter = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(Resource), c_void_p, c_size_t)

# What each function returns, and then what it takes.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "consult_version": (c_char_p,),
    "consult_free": (None, c_void_p),
    "consult_tools": (c_void_p,),
    "consult_open": (c_void_p, c_char_p),
    "consult_close": (None, c_void_p),
    "consult_set_uri_formatter": (None, c_void_p, UriFormatter, c_void_p),
    "consult_job_start": (c_void_p, c_void_p, c_char_p, c_char_p),
    "consult_job_next_event": (c_char_p, c_void_p, c_int),
    "consult_job_cancel": (None, c_void_p),
    "consult_job_wait": (c_int, c_void_p, POINTER(c_char_p)),
    "consult_job_free": (None, c_void_p),
}


def _load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(native_file("lib", _FILE))
    except OSError as fault:
        raise ImportError(
            f"Cannot load libconsult: {fault}. Install what is missing, or this package again."
        ) from None
    for name, (returns, *takes) in _FUNCTIONS.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = returns, takes
    return loaded


library = _load()


def version() -> str:
    return str(library.consult_version(), "utf-8")


def take_text(pointer: int) -> bytes:
    """Copy and free a string that the library handed over."""
    try:
        return ctypes.string_at(pointer)
    finally:
        library.consult_free(pointer)
