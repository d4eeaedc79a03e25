"""Where redaction runs."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# A burst of saves would fill the event loop's own pool, and stall everything else that uses it.
_saving = ThreadPoolExecutor(2, thread_name_prefix="adk-memory-save")


async def on_saving_thread(work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(_saving.submit(contextvars.copy_context().run, work))
