"""PostgreSQL with pgvector: one table, searched exactly under a B-tree on the namespace.

An HNSW index would filter after it searched, and so lose the records of a small user among those of large ones.
"""

import asyncio
import struct
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from adk_memory._util.failures import failing_as
from adk_memory.errors import ConfigurationError, MissingExtraError
from adk_memory.stores.base import Hit, Record, are_unchanged
from adk_memory.stores.driver import DriverStore, Page
from adk_memory.stores.rows import Row, Where, digest, to_record

try:
    import psycopg
    from psycopg.adapt import Dumper
    from psycopg.conninfo import conninfo_to_dict
    from psycopg.rows import tuple_row
    from psycopg_pool import AsyncConnectionPool
except ImportError as error:
    raise MissingExtraError("PostgreSQL", "pgvector") from error

T = TypeVar("T")
Cursor = psycopg.AsyncCursor[tuple[Any, ...]]

_LIBPQ_OPTIONS = [option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()]
_PAGE = 500
_MAX_DIMENSION = 16_000
_SCHEMA_LOCK = int.from_bytes(b"adkmem")

_EXTENSIONS_SCHEMA = "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'"

# The storage settings keep a row in one piece, where by default each vector would cost a second lookup.
_SCHEMA = """
CREATE TABLE {table} (
    key text COLLATE "C" PRIMARY KEY,
    scope text COLLATE "C" NOT NULL,
    session text NOT NULL,
    kind text NOT NULL,
    created_at double precision NOT NULL,
    retrieved_at double precision,
    terms text[] COLLATE "C" NOT NULL,
    vector {pgvector}.vector({dimension}) NOT NULL,
    document text NOT NULL
) WITH (toast_tuple_target = 8160);
ALTER TABLE {table} ALTER vector SET STORAGE MAIN;
CREATE INDEX ON {table} (scope, key);
"""

_UPSERT = """
INSERT INTO {table} (key, scope, session, kind, created_at, retrieved_at, terms, vector, document)
VALUES (%s, %s, %s, %s, %s, %s, %s::text[], %s::{pgvector}.vector, %s)
ON CONFLICT (key) DO UPDATE SET
    scope = excluded.scope, session = excluded.session, kind = excluded.kind, created_at = excluded.created_at,
    retrieved_at = excluded.retrieved_at, terms = excluded.terms, vector = excluded.vector, document = excluded.document
"""


class _Connections:
    """psycopg's pool connects in the background, so in an outage its callers wait, and never learn the cause."""

    def __init__(self, settings: dict[str, Any], max_size: int) -> None:
        self.max_size = max_size
        self._settings = settings
        self._room = asyncio.Semaphore(max_size)
        self._idle: list[psycopg.AsyncConnection[Any]] = []

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[psycopg.AsyncConnection[Any]]:
        async with self._room:
            connection = self._idle.pop() if self._idle else await psycopg.AsyncConnection.connect(**self._settings)
            try:
                yield connection
            finally:
                self._idle.append(connection)
                if connection.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
                    await self.aclose()  # What broke one has most likely broken all.

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().close()


Pool = AsyncConnectionPool[Any] | _Connections


class PgVectorStore(DriverStore[Pool]):
    """Takes `postgresql://user:password@host/database`, or an open `psycopg_pool.AsyncConnectionPool`."""

    leaves_behind = "PostgreSQL keeps deleted rows in its log until that is recycled, and on disk until VACUUM FULL."

    _name = "PostgreSQL"
    _options = ("pool_size", *_LIBPQ_OPTIONS)
    _client_type = AsyncConnectionPool
    _rows_per_write = 5000
    _bytes_per_write = 64_000_000
    _keys_per_request = 5000

    def _configure(self) -> None:
        self._table = f'"{self._collection}"'
        self._pgvector: str | None = None
        pool_size = self._address.options.get("pool_size", "10")
        if not pool_size.isdecimal() or not int(pool_size):
            raise ConfigurationError("The option pool_size is a whole number above 0.")
        self._pool_size = int(pool_size)
        with failing_as(ConfigurationError, "The postgresql URI is malformed. Percent-encode any % or space in it."):
            place = conninfo_to_dict(f"postgresql://{self._address.place}")
        self._settings: dict[str, Any] = {
            "connect_timeout": 10,
            "client_encoding": "utf8",
            "fallback_application_name": "adk-memory",
            **place,
            **self._given_options(_LIBPQ_OPTIONS),
            # A prepared statement's one plan would have to suit users of every size, and some poolers reject it.
            "prepare_threshold": None,
            "autocommit": True,
        }

    def _connect(self) -> AbstractAsyncContextManager[Pool]:
        return aclosing(_Connections(self._settings, self._pool_size))

    async def _read_dimension(self, client: Pool) -> int | None:
        found = await _run(
            client,
            "SELECT attname, atttypmod FROM pg_attribute WHERE attrelid = to_regclass(%s) AND NOT attisdropped",
            [self._table],
        )
        columns: dict[str, int] = dict(found)
        if columns and not {"key", "scope", "vector", "document"} <= set(columns):
            raise self._not_ours()
        return columns.get("vector")

    async def _create(self, client: Pool, dimension: int) -> None:
        async def create(cursor: Cursor) -> None:
            async with cursor.connection.transaction():
                # IF NOT EXISTS alone fails when two sessions race.
                await cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_SCHEMA_LOCK])
                await cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
                [(pgvector,)] = await (await cursor.execute(_EXTENSIONS_SCHEMA)).fetchall()
                try:
                    async with cursor.connection.transaction():
                        await cursor.execute(_SCHEMA.format(table=self._table, pgvector=pgvector, dimension=dimension))
                except psycopg.errors.DuplicateTable:
                    pass

        await _with_cursor(client, create)

    def _refusal(self, row: Row) -> str | None:
        return f"a vector has at most {_MAX_DIMENSION} dimensions" if len(row.vector) > _MAX_DIMENSION else None

    async def swap(self, old: Sequence[Record], new: Sequence[Record]) -> bool:
        return await self._request(self._swap, old, await asyncio.to_thread(self._to_rows, new))

    async def _write(self, client: Pool, rows: Sequence[Row]) -> None:
        await self._swap(client, [], rows)

    async def _swap(self, client: Pool, old: Sequence[Record], rows: Sequence[Row]) -> bool:
        values = [
            (r.key, r.scope, r.session, r.kind, r.created_at, r.retrieved_at, r.terms, r.vector, r.document)
            for r in sorted(rows, key=lambda row: row.key)  # One order for all writers, or they could deadlock.
        ]
        statement = _UPSERT.format(table=self._table, pgvector=await self._extension(client))
        locking = f"SELECT document, retrieved_at FROM {self._table} WHERE key = ANY(%s) ORDER BY key FOR UPDATE"

        async def write(cursor: Cursor) -> bool:
            async with cursor.connection.transaction():
                now = await (await cursor.execute(locking, [[digest(r.id) for r in old]])).fetchall() if old else []
                if is_same := are_unchanged(old, [to_record(*each) for each in now]):
                    await cursor.executemany(statement, values)
            return is_same

        return await _with_cursor(client, write)

    async def _search(self, client: Pool, vector: NDArray[np.float32], where: Where, limit: int) -> list[Hit]:
        condition, values = _condition(where)
        pgvector = await self._extension(client)
        found = await _run(
            client,
            f"SELECT document, retrieved_at, 1 - (vector OPERATOR({pgvector}.<=>) %s::{pgvector}.vector) AS score "
            f"FROM {self._table} "
            f"WHERE {condition} ORDER BY score DESC, key LIMIT %s",
            [vector, *values, limit],
        )
        return [Hit(to_record(document, retrieved_at), score) for document, retrieved_at, score in found]

    async def _fetch(self, client: Pool, keys: Sequence[str]) -> list[Record]:
        records, _ = await self._select(client, "key = ANY(%s)", [list(keys)])
        return records

    async def _page(self, client: Pool, where: Where, cursor: str | None) -> Page:
        condition, values = _condition(where)
        records, last = await self._select(
            client, f"{condition} AND key > %s ORDER BY key LIMIT {_PAGE}", [*values, cursor or ""]
        )
        return records, last if len(records) == _PAGE else None

    async def _touch(self, client: Pool, keys: Sequence[str], at: float) -> None:
        statement = f"UPDATE {self._table} SET retrieved_at = %s WHERE {self._locked('key = ANY(%s)')}"
        await _run(client, statement, [at, list(keys)])

    async def _delete(self, client: Pool, keys: Sequence[str]) -> None:
        await _run(client, f"DELETE FROM {self._table} WHERE {self._locked('key = ANY(%s)')}", [list(keys)])

    async def _clear(self, client: Pool, scope: str) -> None:
        await _run(client, f"DELETE FROM {self._table} WHERE {self._locked('scope = %s')}", [scope])

    async def _extension(self, client: Pool) -> str:
        """pgvector's schema, quoted for a statement with parameters. Some hosts keep it outside `search_path`."""
        if self._pgvector is None:
            [(schema,)] = await _run(client, _EXTENSIONS_SCHEMA, [])
            self._pgvector = str(schema).replace("%", "%%")
        return self._pgvector

    def _locked(self, condition: str) -> str:
        """The same rows, locked in the order in which writes lock them."""
        return f"key IN (SELECT key FROM {self._table} WHERE {condition} ORDER BY key FOR UPDATE)"

    async def _select(self, client: Pool, condition: str, values: Sequence[Any]) -> Page:
        columns = f"key, document, retrieved_at, {await self._extension(client)}.vector_send(vector)"
        found = await _run(client, f"SELECT {columns} FROM {self._table} WHERE {condition}", values)
        records = [to_record(document, at, np.frombuffer(vector, ">f4", offset=4)) for _, document, at, vector in found]
        return records, found[-1][0] if found else None


class _VectorDumper(Dumper):
    """pgvector's wire format: the dimension, two unused bytes, then big-endian floats."""

    format = psycopg.pq.Format.BINARY

    def dump(self, obj: NDArray[np.float32]) -> bytes:
        return struct.pack(">HH", len(obj), 0) + obj.astype(">f4").tobytes()


def _condition(where: Where) -> tuple[str, list[Any]]:
    tests: dict[str, Any] = {
        **{f"{name} = %s": value for name, value in where.equal.items()},
        "created_at >= %s": where.since,
        "created_at < %s": where.until,
        "terms && %s::text[]": list(where.any_term) or None,
    }
    tests = {test: value for test, value in tests.items() if value is not None}
    return " AND ".join(tests) or "true", list(tests.values())


async def _run(pool: Pool, statement: str, values: Sequence[Any]) -> list[Any]:
    async def run(cursor: Cursor) -> list[Any]:
        await cursor.execute(statement, values, binary=True)
        return await cursor.fetchall() if cursor.description else []

    return await _with_cursor(pool, run)


async def _with_cursor(pool: Pool, work: Callable[[Cursor], Awaitable[T]]) -> T:
    """Runs the work, and again if its connection turns out to be dead. All our statements can be repeated."""
    retries = pool.max_size  # After a restart, every connection in the pool is dead.
    while True:
        async with pool.connection() as connection:
            # Set up on the cursor, because the connection may be the caller's.
            cursor = psycopg.AsyncCursor(connection, row_factory=tuple_row)
            cursor.adapters.register_dumper(np.ndarray, _VectorDumper)
            try:
                return await work(cursor)
            except psycopg.OperationalError:
                if not connection.broken or not retries:
                    raise
                retries -= 1
