"""How results refer to the text of a run's answers."""

from ._formatter import ResourceUriFormatter, chosen_formatter

__all__ = ["ResourceUriFormatter", "reset_resource_uri_formatter", "set_resource_uri_formatter"]


def set_resource_uri_formatter(fn: ResourceUriFormatter) -> None:
    """Have `fn(run_id, slug)` write each answer's `resource_uri`. The stored run is unchanged.

    It holds for later calls in this context: this task, and the tasks that it then starts. It runs
    on another thread than the event loop's, and whatever it raises is raised by the call.
    """
    if not callable(fn):
        raise TypeError(f"The formatter must be a function of (run_id, slug), not {fn!r}.")
    chosen_formatter.set(fn)


def reset_resource_uri_formatter() -> None:
    """Go back, in this context, to consult://runs/RUN_ID/responses/SLUG."""
    chosen_formatter.set(None)
