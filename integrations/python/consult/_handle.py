"""The process's one handle, through which all its calls share each provider's limit."""

import contextlib
import os
import threading
from collections.abc import Iterator

from ._errors import InternalError
from ._formatter import format_uri
from ._library import library


class _Handle:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._pointer: int | None = None
        self._home: tuple[str | None, ...] = ()
        self._jobs = 0
        self._forked_while_busy = False
        os.register_at_fork(
            before=self._before_fork,
            after_in_parent=lambda: self._lock.release(),
            after_in_child=self._after_fork_in_child,
        )

    @contextlib.contextmanager
    def job(self, tool: bytes, arguments: bytes) -> Iterator[int]:
        """A started job, which is freed at the end of the block."""
        with self._lock:
            job = library.consult_job_start(self._opened(), tool, arguments)
            self._jobs += 1
        try:
            yield job
        finally:
            library.consult_job_free(job)
            with self._lock:
                self._jobs -= 1

    def close_if_idle(self) -> None:
        """Close the store and send the last spans. A later job opens it again."""
        with self._lock:
            if not self._jobs:
                self._close()

    def _opened(self) -> int | None:
        if self._forked_while_busy:
            raise InternalError(
                "This process was forked during a call, so it cannot safely open the store. "
                'Fork between calls, or use multiprocessing\'s "spawn" or "forkserver".'
            )
        home = os.environ.get("CONSULT_HOME"), os.environ.get("HOME")
        if home != self._home:
            self._close()
        if self._pointer is None:
            self._pointer, self._home = library.consult_open(None), home
            library.consult_set_uri_formatter(self._pointer, format_uri, None)
        return self._pointer

    def _close(self) -> None:
        library.consult_close(self._pointer)
        self._pointer = None

    def _before_fork(self) -> None:
        # A child inherits SQLite's record of the locks on an open store, but not the locks. It
        # would then write without them, even through connections of its own.
        self._lock.acquire()
        self.close_if_idle()

    def _after_fork_in_child(self) -> None:
        self._lock = threading.RLock()
        self._forked_while_busy = self._jobs > 0


handle = _Handle()
