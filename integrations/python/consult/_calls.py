"""Calling a tool from asyncio."""

import asyncio
import inspect
import json
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from ._arguments import encode
from ._errors import error_from
from ._job import Job
from ._library import library, take_text
from ._record import Result
from ._results import ProgressEvent

ProgressCallback = Callable[[ProgressEvent], object]
"""A function or a coroutine function. It runs in the task that made the call."""


async def call(
    tool: str,
    arguments: Mapping[str, object] | None = None,
    /,
    *,
    on_progress: ProgressCallback | None = None,
    **more: object,
) -> Result:
    """Call any of `tools()`. Its arguments, under its own names, are a mapping or keywords."""
    return Result(await perform(tool, {**(arguments or {}), **more}, on_progress))


def tools() -> list[Result]:
    """Each tool's `name`, `group`, `description` and `inputSchema`."""
    return [Result(tool) for tool in json.loads(take_text(library.consult_tools()))]


async def perform(
    tool: str, arguments: Mapping[str, object], on_progress: ProgressCallback | None
) -> dict[str, Any]:
    """A tool's result. If anything is raised instead, its run has ended first."""
    loop = asyncio.get_running_loop()
    events: deque[bytes] = deque()
    news = asyncio.Event()

    def wake(_: object = None) -> None:
        try:
            loop.call_soon_threadsafe(news.set)
        except RuntimeError:  # the loop has closed, so nobody will read the result
            job.cancel()

    def post(event: bytes) -> None:
        events.append(event)
        wake()

    async def follow(listener: ProgressCallback | None) -> None:
        while not job.outcome.done() or events:
            if events:
                await _tell(listener, events.popleft())
            else:
                await news.wait()
                news.clear()

    name = tool.encode("unicode_escape")  # a NUL must not cut it down to a real tool's name
    job = Job(name, encode(arguments), post)
    job.outcome.add_done_callback(wake)
    job.start()
    try:
        await follow(on_progress)
    except BaseException as interruption:
        job.cancel()
        if not isinstance(interruption, GeneratorExit):  # a discarded coroutine may not wait
            await follow(None)
        raise

    result: dict[str, Any] = json.loads(job.outcome.result())
    if result.get("ok") is False:
        raise error_from(result["error"])
    return result


async def _tell(on_progress: ProgressCallback | None, event: bytes) -> None:
    if on_progress and inspect.isawaitable(told := on_progress(ProgressEvent(json.loads(event)))):
        await told
