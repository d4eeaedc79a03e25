"""LanceDB, in a folder, in object storage or hosted: one table, searched exactly."""

import asyncio
import logging
import warnings
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
from filelock import AsyncFileLock
from numpy.typing import NDArray
from tenacity import retry, retry_if_exception_message, stop_after_attempt

from adk_memory.errors import ConfigurationError, MissingExtraError
from adk_memory.settings import setting
from adk_memory.stores.base import Hit, Record
from adk_memory.stores.driver import DriverStore
from adk_memory.stores.failures import describe_failure
from adk_memory.stores.rows import Row, Where, to_record

try:
    import lancedb
    import pyarrow as pa
    from lancedb import AsyncConnection, AsyncTable
except ImportError as error:
    raise MissingExtraError("LanceDB", "lancedb") from error

logger = logging.getLogger(__name__)

_COLUMNS = ["document", "retrieved_at", "vector"]
# Every write adds a file that each read must open, until they are merged.
_VERSIONS_PER_COMPACTION = 16
# A file this large is left alone, so that a compaction costs the same however large the table.
_ROWS_PER_FILE = 2048
# Time for other processes to finish reading a version before its files go.
_VERSION_LIFETIME = timedelta(minutes=10)
# An erasure removes the files of old versions at once, and a read of one then starts again on the latest.
_on_the_latest = retry(
    retry=retry_if_exception_message(match="(?is).*not found"), stop=stop_after_attempt(4), reraise=True
)
warnings.filterwarnings("ignore", r"optimize\(cleanup_older_than=0", module=__name__)


class LanceDBVectorStore(DriverStore[AsyncConnection]):
    """Takes `lancedb:///folder`, `lancedb://:key@database` (hosted), or a `lancedb.AsyncConnection`."""

    _name = "LanceDB"
    _options = ("region", "host_override")
    _client_type = AsyncConnection
    _client_is_loop_bound = False
    _rows_per_write = 10_000
    _bytes_per_write = 128_000_000
    _keys_per_request = 5000

    def _configure(self) -> None:
        self._settings: dict[str, Any] = {}
        self._writing = asyncio.Lock()
        if self._given is not None:
            self._location = self._given.uri
        elif self._address.is_local:
            self._location = str(self._address.path)
        else:
            server = self._address.server()
            self._location = f"db://{server.host}"
            self._settings = self._given_options(self._options)
            self._settings["api_key"] = server.key or setting("LANCEDB_API_KEY")
            if not self._settings["api_key"]:
                raise ConfigurationError(
                    "Hosted LanceDB needs a key: set LANCEDB_API_KEY. For a folder, write lancedb:///relative/path."
                )
        self.is_shared = "://" in self._location and not self._location.startswith(("file:", "memory:"))
        self._is_folder = "://" not in self._location
        self.leaves_behind = None if self._is_folder else "LanceDB keeps deleted rows in old versions of the table."

    async def scrub(self) -> None:
        if self._is_folder and await self._dimension() is not None:
            await self._request(self._drop_old_versions)

    async def _drop_old_versions(self, client: AsyncConnection) -> None:
        async with self._alone():  # So a file that no version names is what a killed writer left.
            await (await self._table(client)).optimize(
                cleanup_older_than=timedelta(0),
                delete_unverified=True,
                compaction_options={"target_rows_per_fragment": _ROWS_PER_FILE, "materialize_deletions_threshold": 0},
            )

    @asynccontextmanager
    async def _alone(self) -> AsyncIterator[None]:
        """Writers that collide start over, and of two that create a table the later wins. So ours take turns."""
        lock = AsyncFileLock(Path(self._location, "adk_memory.lock")) if self._is_folder else nullcontext()
        async with self._writing, lock:
            yield

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[AsyncConnection]:
        with await lancedb.connect_async(self._location, **self._settings) as connection:
            yield connection

    async def _table(self, client: AsyncConnection) -> AsyncTable:
        # Opened for each request, because an open table does not see other processes' writes.
        return await client.open_table(self._collection)

    @asynccontextmanager
    async def _table_to_change(self, client: AsyncConnection) -> AsyncIterator[AsyncTable]:
        async with self._alone():
            table = await self._table(client)
            before = await table.version()
            yield table
            is_due = await table.version() // _VERSIONS_PER_COMPACTION > before // _VERSIONS_PER_COMPACTION
            if is_due and not self._location.startswith("db://"):
                try:
                    await table.optimize(
                        cleanup_older_than=_VERSION_LIFETIME,
                        compaction_options={"target_rows_per_fragment": _ROWS_PER_FILE},
                    )
                except (RuntimeError, OSError) as error:
                    logger.warning("LanceDB was written to, but not compacted this time: %s.", describe_failure(error))

    @_on_the_latest
    async def _read_dimension(self, client: AsyncConnection) -> int | None:
        try:
            schema = await (await self._table(client)).schema()
        except ValueError as error:
            if f"'{self._collection}' was not found" in str(error):
                return None
            raise
        if not {"key", "scope", *_COLUMNS} <= set(schema.names):
            raise self._not_ours()
        return int(schema.field("vector").type.list_size)

    async def _create(self, client: AsyncConnection, dimension: int) -> None:
        async with self._alone():
            try:
                await client.create_table(self._collection, schema=_schema(dimension))
            except (ValueError, RuntimeError, OSError):
                if await self._read_dimension(client) is None:
                    raise

    async def _write(self, client: AsyncConnection, rows: Sequence[Row]) -> None:
        schema = _schema(len(rows[0].vector))
        data = pa.table({name: [getattr(row, name) for row in rows] for name in schema.names}, schema=schema)
        async with self._table_to_change(client) as table:
            await table.merge_insert("key").when_matched_update_all().when_not_matched_insert_all().execute(data)

    @_on_the_latest
    async def _search(
        self, client: AsyncConnection, vector: NDArray[np.float32], where: Where, limit: int
    ) -> list[Hit]:
        query = (await self._table(client)).vector_search(vector).distance_type("cosine").bypass_vector_index()
        columns = ["document", "retrieved_at", "_distance"]
        found = await query.where(_condition(where)).select(columns).limit(limit).to_list()
        return [Hit(to_record(row["document"], row["retrieved_at"]), 1 - row["_distance"]) for row in found]

    @_on_the_latest
    async def _fetch(self, client: AsyncConnection, keys: Sequence[str]) -> list[Record]:
        table = await self._table(client)
        return _records(await table.query().where(f"key IN ({_quoted(keys)})").select(_COLUMNS).to_arrow())

    @_on_the_latest
    async def _keys(self, client: AsyncConnection, where: Where) -> list[str]:
        found = await (await self._table(client)).query().where(_condition(where)).select(["key"]).to_arrow()
        return list(found["key"].to_pylist())

    async def _touch(self, client: AsyncConnection, keys: Sequence[str], at: float) -> None:
        async with self._table_to_change(client) as table:
            await table.update({"retrieved_at": at}, where=f"key IN ({_quoted(keys)})")

    async def _delete(self, client: AsyncConnection, keys: Sequence[str]) -> None:
        async with self._table_to_change(client) as table:
            await table.delete(f"key IN ({_quoted(keys)})")

    async def _clear(self, client: AsyncConnection, scope: str) -> None:
        async with self._table_to_change(client) as table:
            await table.delete(_condition(Where({"scope": scope})))


def _schema(dimension: int) -> pa.Schema:
    return pa.schema(
        [
            # With a declared key, two writers that insert the same one conflict. Without it, both rows stay.
            pa.field("key", pa.string(), nullable=False, metadata={"lance-schema:unenforced-primary-key": "true"}),
            pa.field("scope", pa.string()),
            pa.field("session", pa.string()),
            pa.field("kind", pa.string()),
            pa.field("created_at", pa.float64()),
            pa.field("retrieved_at", pa.float64()),
            pa.field("terms", pa.list_(pa.string())),
            pa.field("vector", pa.list_(pa.float32(), dimension)),
            pa.field("document", pa.string()),
        ]
    )


def _records(data: pa.Table | pa.RecordBatch) -> list[Record]:
    documents, times = data["document"].to_pylist(), data["retrieved_at"].to_pylist()
    return list(map(to_record, documents, times, data["vector"].to_numpy(zero_copy_only=False)))


def _quoted(tokens: Sequence[str]) -> str:
    return ", ".join(f"'{token}'" for token in tokens)


def _condition(where: Where) -> str:
    tests = [f"`{name}` = '{value}'" for name, value in where.equal.items()]
    tests += [f"created_at {sign} {time:.6f}" for sign, time in where.bounds().items()]
    if where.any_term:
        tests.append(f"array_has_any(terms, [{_quoted(where.any_term)}])")
    return " AND ".join(tests) or "true"
