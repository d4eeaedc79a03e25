"""A store that lives as long as the process."""

import sqlite3
import threading
import weakref
from collections.abc import Callable
from typing import TypeVar

from adk_memory.stores import sqlite_file
from adk_memory.stores.sqlite_tables import TableStore

T = TypeVar("T")


class InMemoryVectorStore(TableStore):
    """For tests and prototypes: the default store's tables, with no file."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self._db.execute("PRAGMA temp_store = MEMORY")
        sqlite_file.migrate(self._db, 0)
        weakref.finalize(self, self._db.close)

    async def close(self) -> None:
        """The records stay, for whoever else holds this store."""

    async def _run(self, work: Callable[[sqlite3.Connection], T], *, write: bool = False) -> T:
        with self._lock, sqlite_file.transaction(self._db, write=write):
            return work(self._db)
