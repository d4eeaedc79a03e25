"""The default store: one SQLite file, safe for several processes."""

import os
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from adk_memory.stores import sqlite_file
from adk_memory.stores.sqlite_connection import Connection
from adk_memory.stores.sqlite_tables import TableStore

T = TypeVar("T")


class SQLiteVectorStore(TableStore):
    """Each write is one transaction, on disk when it returns. A delete removes the bytes as well as the rows."""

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

    async def _run(self, work: Callable[[sqlite3.Connection], T], *, write: bool = False) -> T:
        def atomically(db: sqlite3.Connection) -> T:
            with sqlite_file.transaction(db, write=write):
                return work(db)

        return await (self._writer if write else self._reader).run(atomically)

    async def _erase(self, work: Callable[[sqlite3.Connection], None]) -> None:
        await super()._erase(work)
        await self._writer.run(lambda db: sqlite_file.empty_the_log(db, self.path, self._lock_timeout))
