"""Lets any thread and any event loop use one async client, which can only ever live on one loop."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, Generic, TypeVar

Client = TypeVar("Client")
T = TypeVar("T")


class ClientLoop(Generic[Client]):
    """Opens the client on first use, on a loop in a thread of its own. Use after `close` opens another."""

    def __init__(self, connect: Callable[[], AbstractAsyncContextManager[Client]]) -> None:
        self._connect = connect
        self._guard = threading.Lock()
        self._worker: _Worker[Client] | None = None

    async def run(self, work: Callable[[Client], Awaitable[T]]) -> T:
        with self._guard:
            # Threads do not survive a fork, and the parent's sockets are not ours to use.
            if self._worker is None or self._worker.pid != os.getpid():
                self._worker = _Worker(self._connect)
            result = asyncio.run_coroutine_threadsafe(self._worker.call(work), self._worker.loop)
        return await asyncio.wrap_future(result)

    async def close(self) -> None:
        """Lets the calls under way finish, then closes the client and ends the thread."""
        with self._guard:
            worker, self._worker = self._worker, None
        if worker is not None and worker.pid == os.getpid():
            await asyncio.wrap_future(worker.stop())


class _Worker(Generic[Client]):
    def __init__(self, connect: Callable[[], AbstractAsyncContextManager[Client]]) -> None:
        self.pid = os.getpid()
        self.loop = asyncio.SelectorEventLoop()  # psycopg cannot use the default loop of Windows.
        self._connect = connect
        self._connecting: asyncio.Task[Client] | None = None
        self._resources = AsyncExitStack()
        self._calls: set[asyncio.Future[Any]] = set()
        self._stopping = asyncio.Event()
        self._stopped: Future[None] = Future()
        self._stopped.set_running_or_notify_cancel()
        threading.Thread(target=self._main, name="adk-memory-store", daemon=True).start()

    async def call(self, work: Callable[[Client], Awaitable[T]]) -> T:
        finished = self.loop.create_future()
        self._calls.add(finished)
        try:
            # Callers share one attempt to connect, so that during an outage they do not queue to time out.
            if self._connecting is None or (self._connecting.done() and self._connecting.exception()):
                self._connecting = asyncio.create_task(self._resources.enter_async_context(self._connect()))
            return await work(await asyncio.shield(self._connecting))
        finally:
            self._calls.discard(finished)
            finished.set_result(None)

    def stop(self) -> Future[None]:
        self.loop.call_soon_threadsafe(self._stopping.set)
        return self._stopped

    def _main(self) -> None:
        try:
            self.loop.run_until_complete(self._serve())
        except Exception as error:
            self._stopped.set_exception(error)
        else:
            self._stopped.set_result(None)
        finally:
            self.loop.close()

    async def _serve(self) -> None:
        async with self._resources:
            await self._stopping.wait()
            await asyncio.sleep(0)  # Calls submitted just before the stop get to start.
            await asyncio.gather(*self._calls, *filter(None, [self._connecting]), return_exceptions=True)
        await self.loop.shutdown_asyncgens()
        await asyncio.sleep(0)  # The last call's result is handed over by a callback.
