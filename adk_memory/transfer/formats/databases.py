"""Read-only connections to the databases that ADK's own services write."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from adk_memory._util.failures import translated
from adk_memory.errors import InvalidInputError, MissingExtraError, StoreError
from adk_memory.stores.failures import describe_failure

Query = Callable[[str, Sequence[object]], list[dict[str, Any]]]
"""Runs SQL whose parameters are written `?`, and gives the rows by column."""


@contextmanager
def sqlite_database(path: Path, label: str) -> Iterator[tuple[set[str], Query]]:
    """Gives the names of the tables, and a way to query them."""

    def explain(error: sqlite3.Error) -> StoreError | InvalidInputError:
        code = getattr(error, "sqlite_errorname", type(error).__name__)
        if code.startswith(("SQLITE_BUSY", "SQLITE_IOERR")):
            return StoreError(f"Cannot read {label} now ({code}). Try again.")
        return InvalidInputError(f"Cannot read {label}: it is damaged, or its tables are not ADK's ({code}).")

    with translated(sqlite3.Error, explain), closing(_connect(path)) as db:
        db.row_factory = sqlite3.Row
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        yield tables, lambda sql, values: [dict(row) for row in db.execute(sql, values)]


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=ro"
    db = sqlite3.connect(uri, timeout=30, uri=True)
    try:
        db.execute("PRAGMA schema_version")
    except sqlite3.OperationalError as error:
        db.close()
        # A database in WAL mode wants to create files beside it, which a read-only folder, as of a backup, forbids.
        is_read_only = error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN"))
        if not is_read_only or any(Path(f"{path}-{log}").exists() for log in ("wal", "journal")):
            raise
        return sqlite3.connect(f"{uri}&immutable=1", uri=True)
    return db


@contextmanager
def postgresql_database(url: str, label: str) -> Iterator[tuple[set[str], Query]]:
    try:
        import psycopg
        from psycopg.rows import dict_row
    except ImportError:
        raise MissingExtraError("Reading a PostgreSQL database", "pgvector") from None
    with translated(psycopg.Error, lambda error: StoreError(f"Cannot read {label}: {describe_failure(error)}.")):
        plain_url = re.sub(r"^[\w+]+", "postgresql", url.strip())
        with psycopg.connect(plain_url, row_factory=dict_row, connect_timeout=30) as db:
            db.read_only = True

            def query(sql: str, values: Sequence[object]) -> list[dict[str, Any]]:
                with db.transaction():
                    return db.execute(sql.replace("?", "%s").encode(), values).fetchall()

            visible = "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND pg_table_is_visible(oid)"
            yield {row["relname"] for row in query(visible, [])}, query
