"""Recording when memories were last retrieved, off the search path."""

import asyncio
import contextlib
import contextvars
import logging
import threading
import time
from collections.abc import Iterable
from itertools import islice

from pydantic import NonNegativeFloat, PositiveInt, SkipValidation

from adk_memory._util.validation import checked_options
from adk_memory.entries import MemoryKind, MemorySearchResult
from adk_memory.stores.base import SupportsTouch

logger = logging.getLogger(__name__)


def extract_vector_memory_ids(results: Iterable[MemorySearchResult]) -> list[str]:
    """The unique ids of the results, in order. Knowledge is left out: its files decide how long it stays."""
    entries = (result.entry for result in results)
    return list(dict.fromkeys(entry.id for entry in entries if entry.metadata.kind != MemoryKind.KNOWLEDGE))


@checked_options
class RetrievalTouchBatcher:
    """Gathers the ids of nearby searches and hands them to `memory_client.touch(ids, at)` from one background task.

    A touch is a hint. Ids beyond `max_pending_memory_ids` are dropped, and so is a batch that the store refuses.
    """

    def __init__(
        self,
        *,
        memory_client: SkipValidation[SupportsTouch],
        batch_delay_seconds: NonNegativeFloat = 1.0,
        max_batch_size: PositiveInt = 500,
        max_pending_memory_ids: PositiveInt = 10_000,
    ) -> None:
        self._client = memory_client
        self._delay = batch_delay_seconds
        self._max_batch_size = max_batch_size
        self._max_pending = max_pending_memory_ids
        self._lock = threading.Lock()
        self._pending: dict[str, None] = {}
        self._task: asyncio.Task[None] | None = None
        self._due = 0.0
        self._closed = False

    def enqueue(self, memory_ids: Iterable[str]) -> None:
        """Returns at once. Outside an event loop, the ids wait for the next call inside one."""
        with self._lock:
            if self._closed:
                return
            if not self._pending:
                self._due = time.monotonic() + self._delay
            for id in memory_ids:
                if len(self._pending) < self._max_pending:
                    self._pending[id] = None
            # A task whose loop has stopped will never finish, as with successive calls of Runner.run.
            running = self._task is not None and not self._task.done() and self._task.get_loop().is_running()
            if self._pending and not running:
                with contextlib.suppress(RuntimeError):
                    loop = asyncio.get_running_loop()
                    self._cancel()
                    self._task = loop.create_task(self._work(), context=contextvars.Context())

    async def flush(self) -> None:
        """Records what is pending now."""
        while batch := self._take():
            try:
                await self._client.touch(batch, time.time())
            except Exception as error:
                logger.warning("Could not record the retrieval of %d memories: %s.", len(batch), type(error).__name__)

    def close(self) -> None:
        """Stops the task and drops what is pending. Safe from any thread, and from a finalizer."""
        self._closed = True  # No lock: a finalizer may run on a thread that already holds it.
        self._pending = {}
        self._cancel()

    async def aclose(self) -> None:
        """As `close`, and waits until the task has ended."""
        task = self._task
        self.close()
        if task is not None and task.get_loop() is asyncio.get_running_loop():
            await asyncio.wait([task])

    async def _work(self) -> None:
        while True:
            await asyncio.sleep(max(0, self._due - time.monotonic()))  # An earlier loop may have begun the wait.
            await self.flush()
            with self._lock:
                if not self._pending:
                    self._task = None
                    return

    def _take(self) -> list[str]:
        with self._lock:
            pending = self._pending
            batch = list(islice(pending, self._max_batch_size))
            for id in batch:
                del pending[id]
            return batch

    def _cancel(self) -> None:
        if (task := self._task) is not None:
            with contextlib.suppress(RuntimeError):  # Its loop is closed.
                task.get_loop().call_soon_threadsafe(task.cancel)
