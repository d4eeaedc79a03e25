"""The threads that models run on. Long work gives way, between its slices, to searches and short saves."""

import asyncio
import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Literal, TypeVar

Lane = Literal["queries", "saves", "long"]

LONG_CHARACTERS = 4000
_LONGEST_PAUSE, _LEAST_RUN = 0.2, 0.02
"""So that long work still ends when short work never does."""

_is_long: ContextVar[bool] = ContextVar("is_long", default=False)
_changed = threading.Condition()
_urgent = 0
_last_pause = threading.local()
T = TypeVar("T")


@contextmanager
def work_on(characters: int) -> Iterator[None]:
    """Marks what runs inside, and in the threads that get its context, as long or as urgent."""
    global _urgent
    is_long = characters > LONG_CHARACTERS or _is_long.get()
    token = _is_long.set(is_long)
    with _changed:
        _urgent += not is_long
    try:
        yield
    finally:
        _is_long.reset(token)
        with _changed:
            _urgent -= not is_long
            _changed.notify_all()


def give_way() -> None:
    """Blocks long work for a moment while urgent work is under way. Only for worker threads."""
    if _urgent and _is_long.get() and time.monotonic() > getattr(_last_pause, "end", 0) + _LEAST_RUN:
        with _changed:
            is_free = _changed.wait_for(lambda: not _urgent, _LONGEST_PAUSE)
        _last_pause.end = 0 if is_free else time.monotonic()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


async def on_worker(work: Callable[[], T], *, is_query: bool = False) -> T:
    """Not in the event loop's own pool, which a burst of saves would fill. A query never queues behind a save."""
    lane: Lane = "queries" if is_query else "long" if _is_long.get() else "saves"
    return await asyncio.get_running_loop().run_in_executor(_pool(lane, os.getpid()), copy_context().run, work)


@cache
def _pool(lane: Lane, process: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so a child has its own."""
    size = {"queries": usable_cores(), "saves": 2, "long": 1}[lane]
    return ThreadPoolExecutor(size, f"adk-memory-{lane}", None if lane == "queries" else _lower_priority)


def _lower_priority() -> None:
    """When cores are short, the event loop and searches go first. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.nice(5)
