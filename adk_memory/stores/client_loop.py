"""Lets any thread and any event loop use one async client, which can only ever live on one loop."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, Generic, TypeVar
from weakref import WeakSet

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
            stopping = asyncio.run_coroutine_threadsafe(worker.stop(), worker.loop)
            stopping.add_done_callback(lambda _: worker.loop.call_soon_threadsafe(worker.loop.stop))
            await asyncio.shield(asyncio.wrap_future(stopping))


class _Worker(Generic[Client]):
    def __init__(self, connect: Callable[[], AbstractAsyncContextManager[Client]]) -> None:
        self.pid = os.getpid()
        self.loop = asyncio.SelectorEventLoop()  # psycopg cannot use the default loop of Windows.
        self._connect = connect
        self._connecting: asyncio.Task[Client] | None = None
        self._resources = AsyncExitStack()
        self._calls: WeakSet[asyncio.Task[Any] | None] = WeakSet()
        threading.Thread(target=self._main, name="adk-memory-store", daemon=True).start()

    async def call(self, work: Callable[[Client], Awaitable[T]]) -> T:
        self._calls.add(asyncio.current_task())
        # Callers share one attempt to connect, so that during an outage they do not queue to time out.
        if self._connecting is None or (self._connecting.done() and self._connecting.exception()):
            self._connecting = asyncio.create_task(self._resources.enter_async_context(self._connect()))
        return await work(await asyncio.shield(self._connecting))

    async def stop(self) -> None:
        async with self._resources:
            await asyncio.gather(*filter(None, [*self._calls, self._connecting]), return_exceptions=True)

    def _main(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.get_loop().run_forever()
