"""An exception for each of the library's error codes."""

from collections.abc import Mapping
from typing import Any


class ConsultError(Exception):
    """A call failed. Its text gives the cause and the remedy, and `run_id` any run that began."""

    code: str
    run_id: str | None = None


class InvalidInputError(ConsultError, ValueError):
    """An argument, an attachment or a setting was refused."""

    code = "invalid_input"


class UnknownModelError(ConsultError, LookupError):
    """No model or tier has that name."""

    code = "unknown_model"


class RunNotFoundError(ConsultError, LookupError):
    """No stored run has that id."""

    code = "run_not_found"


class UpstreamError(ConsultError):
    """No model gave a usable answer."""

    code = "upstream_error"


class InternalError(ConsultError):
    """consult could not do its own part, such as writing to the store."""

    code = "internal_error"


_BY_CODE = {kind.code: kind for kind in ConsultError.__subclasses__()}


def error_from(error: Mapping[str, Any]) -> ConsultError:
    """The exception for a failure's `error`. A code from a later release gets the base class."""
    exception = _BY_CODE.get(error["code"], ConsultError)(error["message"])
    exception.code, exception.run_id = error["code"], error.get("run_id")
    return exception
