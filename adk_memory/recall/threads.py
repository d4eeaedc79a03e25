"""Where redaction runs."""

import asyncio
import contextvars
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

T = TypeVar("T")


@cache
def _saving_threads(process: int) -> ThreadPoolExecutor:
    """A burst of saves would fill the event loop's own pool. Threads do not survive a fork, so a child has its own."""
    return ThreadPoolExecutor(2, thread_name_prefix="adk-memory-save")


async def on_saving_thread(work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(_saving_threads(os.getpid()).submit(contextvars.copy_context().run, work))
