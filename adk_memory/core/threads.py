"""Where redaction runs."""

import asyncio
import contextlib
import contextvars
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from adk_memory.fairness import is_long

T = TypeVar("T")


@cache
def _saving_threads(process: int, for_long_work: bool) -> ThreadPoolExecutor:
    """A burst of saves would fill the event loop's own pool. Threads do not survive a fork, so a child has its own."""
    return ThreadPoolExecutor(1 if for_long_work else 2, thread_name_prefix="adk-memory-save", initializer=_give_way)


def _give_way() -> None:
    """When cores are short, the event loop and searches go first. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.nice(5)


async def on_saving_thread(work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(
        _saving_threads(os.getpid(), is_long()).submit(contextvars.copy_context().run, work)
    )
