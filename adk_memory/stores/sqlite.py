"""The default store: one SQLite file, safe for several processes."""

import asyncio
import os
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from tenacity import AsyncRetrying, retry_if_not_result, stop_after_delay, wait_exponential

from adk_memory.errors import StoreError
from adk_memory.stores import sqlite_file
from adk_memory.stores.sqlite_tables import TableStore

T = TypeVar("T")


class Connection:
    def __init__(self, path: Path, timeout: float) -> None:
        self._path = path
        self._timeout = timeout
        self._closed = False
        self._inode = 0
        self._start()

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def on_thread() -> T:
            with sqlite_file.explained(self._path):
                return work(self._open())

        if self._closed:
            raise StoreError(f"The store at {self._path} is closed. Open a new one.")
        return await self._submit(on_thread)

    async def close(self) -> None:
        def on_thread() -> None:
            if self._db is not None:
                self._db.close()

        if not self._closed:
            self._closed = True
            closing = self._submit(on_thread)
            self._thread.shutdown(wait=False)
            await closing

    def _start(self) -> None:
        self._process = os.getpid()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="adk-memory-sqlite")
        self._db: sqlite3.Connection | None = None

    def _submit(self, work: Callable[[], T]) -> asyncio.Future[T]:
        if self._process != os.getpid():  # Neither a thread nor a connection may be carried across a fork.
            self._start()
        return asyncio.wrap_future(self._thread.submit(work))

    def _open(self) -> sqlite3.Connection:
        if self._db is None:
            self._db = sqlite_file.connect(self._path, self._timeout)
            self._inode = self._path.stat().st_ino
        elif not self._path.exists() or self._path.stat().st_ino != self._inode:
            # SQLite would go on acknowledging writes to a file that no longer has a name.
            raise StoreError(f"The database {self._path} was deleted or replaced while open. Open it again.")
        return self._db


class SQLiteVectorStore(TableStore):
    """Each write is one transaction, on disk when it returns. A delete removes the bytes as well as the rows.

    Only a long reader can hold that up, and then `scrub` waits for it.
    """

    def __init__(self, path: str | os.PathLike[str], *, lock_timeout: float = 30.0) -> None:
        self.path = Path(path).expanduser().absolute()
        self._lock_timeout = lock_timeout
        with sqlite_file.explained(self.path):
            sqlite_file.prepare(self.path, lock_timeout)
        self._reader = Connection(self.path, lock_timeout)
        self._writer = Connection(self.path, lock_timeout)

    def __repr__(self) -> str:
        return f"SQLiteVectorStore({str(self.path)!r})"

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()

    async def scrub(self) -> None:
        # Between attempts neither the write lock nor the writer's thread is held, so others go on saving.
        attempts = AsyncRetrying(
            retry=retry_if_not_result(bool),
            stop=stop_after_delay(self._lock_timeout),
            wait=wait_exponential(0.02, 1),
            retry_error_callback=lambda _: False,
        )
        if not await attempts(self._writer.run, sqlite_file.give_back_space):
            raise StoreError(
                f"The records are deleted, but a long-running reader keeps their bytes in {self.path} and its log. "
                "Erase again when it has finished."
            )

    async def _run(self, work: Callable[[sqlite3.Connection], T], *, write: bool = False) -> T:
        def atomically(db: sqlite3.Connection) -> T:
            with sqlite_file.transaction(db, write=write):
                return work(db)

        return await (self._writer if write else self._reader).run(atomically)

    async def _erase(self, work: Callable[[sqlite3.Connection], None]) -> None:
        await super()._erase(work)
        await self._writer.run(sqlite_file.give_back_space)
