"""One call, waited for on a thread of its own, so that no event loop or executor is held up."""

import atexit
import contextvars
import ctypes
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future

from ._formatter import Formatting
from ._handle import handle
from ._library import NO_TIME_LIMIT, library

_unfinished: set["Job"] = set()


class Job:
    """`outcome` gets the result's JSON once the job is freed. `listen` runs on the job's thread."""

    def __init__(self, tool: bytes, arguments: bytes, listen: Callable[[bytes], None]) -> None:
        self.outcome: Future[bytes] = Future()
        self._tool, self._arguments, self._listen = tool, arguments, listen
        self._lock = threading.RLock()  # keeps a cancel from meeting a freed job
        self._pointer: int | None = None
        self._cancelled = False
        self._process = os.getpid()
        # A daemon, or the interpreter would wait for the run rather than reach _end_all().
        self._thread = threading.Thread(
            target=contextvars.copy_context().run, args=(self._work,), name="consult", daemon=True
        )

    def start(self) -> None:
        _unfinished.add(self)
        self._thread.start()

    def cancel(self) -> None:
        """Ask it to end soon, from any thread and at any time."""
        if os.getpid() == self._process:
            with self._lock:
                self._cancelled = True
                library.consult_job_cancel(self._pointer)

    def join(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _work(self) -> None:
        try:
            with handle.job(self._tool, self._arguments) as pointer:
                result = self._follow(pointer)
        except BaseException as failure:
            self.outcome.set_exception(failure)
        else:
            self.outcome.set_result(result)
        finally:
            _unfinished.discard(self)

    def _follow(self, pointer: int) -> bytes:
        self._point_at(pointer)
        try:
            while event := library.consult_job_next_event(pointer, NO_TIME_LIMIT):
                self._listen(event)
            formatting, result = Formatting(), ctypes.c_char_p()
            library.consult_job_wait(pointer, ctypes.byref(result))
        finally:
            self._point_at(None)
        if formatting.failure:
            raise formatting.failure
        return result.value or b""

    def _point_at(self, pointer: int | None) -> None:
        with self._lock:
            self._pointer = pointer
            if self._cancelled:
                self.cancel()


@atexit.register
def _end_all() -> None:
    """Leave each run cancelled, and no thread inside a library that is about to be torn down."""
    jobs = list(_unfinished)
    for job in jobs:
        job.cancel()
    for job in jobs:
        job.join()
    handle.close_if_idle()


os.register_at_fork(after_in_child=_unfinished.clear)
