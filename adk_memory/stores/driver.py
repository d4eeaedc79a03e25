"""What the stores on a database's own client have in common, so that each file holds only its database's dialect."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from adk_memory._util.batching import batches, batches_within
from adk_memory._util.failures import translated
from adk_memory._util.reopening import Reopenable
from adk_memory.entries import MemorySearchFilter
from adk_memory.errors import ConfigurationError, InvalidInputError, StoreError
from adk_memory.stores.address import Address, without_credentials
from adk_memory.stores.base import Hit, Record, Vector
from adk_memory.stores.client_loop import ClientLoop
from adk_memory.stores.failures import describe_failure
from adk_memory.stores.rows import Row, Where, digest, to_row
from adk_memory.stores.silence import Silence
from adk_memory.stores.vectors import unit_rows

Client = TypeVar("Client")
T = TypeVar("T")

Page = tuple[list[Record], Any]
"""Some records, and the cursor that leads to the next ones: None after the last."""

_COLLECTION = re.compile(r"[a-z][a-z0-9_]{1,46}[a-z0-9]")


class DriverStore(Reopenable, ABC, Generic[Client]):
    """Checks input, splits batches, bounds every request in time and turns the driver's errors into ours.

    Batches go one after another, in the caller's order, so a call that is cut short leaves its end undone.
    """

    is_shared: bool = True
    leaves_behind: str | None
    """What may stay on its disk after a delete, for a receipt."""

    _name: ClassVar[str]
    _options: ClassVar[Sequence[str]] = ()
    _client_type: ClassVar[type]
    _client_is_loop_bound: ClassVar[bool] = True
    _rows_per_write: ClassVar[int] = 1000
    _bytes_per_write: ClassVar[int] = 16_000_000
    _keys_per_request: ClassVar[int] = 1000

    def __init__(self, source: str | Client, *, collection: str | None = None, timeout: float | None = None) -> None:
        """Opens nothing yet.

        Args:
            source: A URI, or a ready client, which stays the caller's to close.
            collection: The table, collection or key prefix. By default the URI's option, or else `adk_memory`.
            timeout: Seconds allowed for each request. By default the URI's option, or else 60.
        """
        self._given: Client | None = None
        if isinstance(source, str):
            self._address = Address.parse(source, options=["collection", "timeout", *self._options])
            self._label = f"{self._name} at {without_credentials(source)}"
        elif isinstance(source, self._client_type):
            self._given, self._address, self._label = source, Address("", ""), self._name
        else:
            expected = self._client_type.__name__
            raise ConfigurationError(f"{type(self).__name__} takes a URI or a {expected}, not {type(source).__name__}.")
        self._collection = self._address.options.get("collection", "adk_memory") if collection is None else collection
        if not _COLLECTION.fullmatch(self._collection):
            raise ConfigurationError(
                "A collection's name is 3 to 48 of a-z, 0-9 and _. It starts with a letter and does not end with _."
            )
        self._timeout = _seconds(self._address.options.get("timeout", 60) if timeout is None else timeout)
        self._known_dimension: int | None = None
        self._closed = False
        self._loop = ClientLoop(self._open)
        self._silence = Silence(lambda: self._send(self._read_dimension))
        self._configure()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._label}, collection {self._collection}>"

    async def upsert(self, records: Sequence[Record]) -> None:
        if not records:
            return
        rows = await asyncio.to_thread(self._to_rows, records)
        if await self._dimension() is None:
            await self._request(lambda client: self._create(client, len(rows[0].vector)))
        # Another writer may have created the collection first, with another dimension.
        unit_rows([rows[0].vector], await self._dimension())
        for batch in batches_within(rows, self._rows_per_write, self._bytes_per_write, _most_bytes):
            await self._request(self._write, batch)

    async def query(
        self, vector: Vector, *, namespace: str, limit: int, filter: MemorySearchFilter | None = None
    ) -> list[Hit]:
        return await self._nearest(vector, Where.of(namespace, filter), limit)

    async def query_terms(
        self,
        vector: Vector,
        terms: Sequence[str],
        *,
        namespace: str,
        limit: int,
        filter: MemorySearchFilter | None = None,
    ) -> list[Hit]:
        return await self._nearest(vector, Where.of(namespace, filter, terms), limit) if terms else []

    async def get(self, ids: Sequence[str]) -> list[Record]:
        return [record for keys in await self._key_batches(ids) for record in await self._request(self._fetch, keys)]

    async def scan(
        self, namespace: str | None = None, *, filter: MemorySearchFilter | None = None
    ) -> AsyncIterator[Record]:
        if await self._dimension() is None:
            return
        cursor = None
        while True:
            records, cursor = await self._request(self._page, Where.of(namespace, filter), cursor)
            for record in records:
                if namespace in (None, record.namespace) and record.passes(filter):
                    yield record
            if cursor is None:
                return

    async def touch(self, ids: Sequence[str], at: float) -> None:
        for keys in await self._key_batches(ids):
            await self._request(self._touch, keys, float(at))

    async def delete(self, ids: Sequence[str]) -> None:
        for keys in await self._key_batches(ids):
            await self._request(self._delete, keys)

    async def clear(self, namespace: str) -> None:
        if await self._dimension() is not None:
            await self._request(self._clear, digest(namespace))

    async def close(self) -> None:
        self._closed = True
        self._silence.close()
        await self._translated(self._loop.close())

    # What each database provides. All but the first four run only once the collection exists.

    @abstractmethod
    def _configure(self) -> None:
        """Reads the address or the given client, and refuses what is wrong with it. No network."""

    @abstractmethod
    def _connect(self) -> AbstractAsyncContextManager[Client]: ...

    @abstractmethod
    async def _read_dimension(self, client: Client) -> int | None:
        """None if the collection does not exist."""

    @abstractmethod
    async def _create(self, client: Client, dimension: int) -> None:
        """Must bear with another process that does the same at the same moment."""

    @abstractmethod
    async def _write(self, client: Client, rows: Sequence[Row]) -> None: ...

    @abstractmethod
    async def _search(self, client: Client, vector: NDArray[np.float32], where: Where, limit: int) -> list[Hit]: ...

    @abstractmethod
    async def _fetch(self, client: Client, keys: Sequence[str]) -> list[Record]: ...

    async def _page(self, client: Client, where: Where, cursor: Any) -> Page:
        """May return records that `where` excludes. A database whose cursors do not outlast deletes gives `_keys`."""
        keys, size = await self._keys(client, where) if cursor is None else cursor, self._keys_per_request
        return await self._fetch(client, keys[:size]) if keys else [], keys[size:] or None

    async def _keys(self, client: Client, where: Where) -> list[str]:
        raise NotImplementedError

    @abstractmethod
    async def _touch(self, client: Client, keys: Sequence[str], at: float) -> None: ...

    @abstractmethod
    async def _delete(self, client: Client, keys: Sequence[str]) -> None: ...

    @abstractmethod
    async def _clear(self, client: Client, scope: str) -> None: ...

    def _refusal(self, row: Row) -> str | None:
        """Why the database cannot hold this row, if it cannot."""
        return None

    def _given_options(self, names: Collection[str]) -> dict[str, Any]:
        return {name: value for name, value in self._address.options.items() if name in names}

    def _not_ours(self) -> ConfigurationError:
        return ConfigurationError(f"{self._collection} was made by something else. Set another collection.")

    def _to_rows(self, records: Sequence[Record]) -> list[Row]:
        vectors = unit_rows([record.vector for record in records], self._known_dimension)
        rows = {row.key: row for row in map(to_row, records, vectors)}
        for row in rows.values():
            if reason := self._refusal(row):
                raise InvalidInputError(f"{self._name} cannot hold a record: {reason}. Nothing was written.")
        return list(rows.values())

    async def _key_batches(self, ids: Sequence[str]) -> Iterator[Sequence[str]]:
        exists = bool(ids) and await self._dimension() is not None
        return batches(list(dict.fromkeys(map(digest, ids))) if exists else [], self._keys_per_request)

    async def _nearest(self, vector: Vector, where: Where, limit: int) -> list[Hit]:
        dimension = await self._dimension()
        [unit] = unit_rows([vector], dimension)
        if dimension is None or limit < 1:
            return []
        return await self._request(self._search, unit, where, limit)

    async def _dimension(self) -> int | None:
        # Absence is never remembered: another process may make the first write at any time.
        dimension = self._known_dimension or await self._request(self._read_dimension)
        self._known_dimension = dimension
        return dimension

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[Client]:
        if self._given is not None:
            yield self._given
            return
        if not self.is_shared:
            self._address.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(self._timeout):
                client = await stack.enter_async_context(self._connect())
            yield client

    async def _request(self, operation: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        send = partial(self._send, operation, *arguments)
        return await self._translated(self._silence.ask(send) if self.is_shared else send())

    async def _send(self, operation: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        async def work(client: Client) -> T:
            async with asyncio.timeout(self._timeout):
                return await operation(client, *arguments)

        if self._closed:
            raise StoreError(f"The store on {self._label} is closed. Open a new one.")
        if self._given is not None and self._client_is_loop_bound:
            return await work(self._given)  # Its owner uses it on their own loop, so we must too.
        return await self._loop.run(work)

    async def _translated(self, call: Awaitable[T]) -> T:
        def explain(error: Exception) -> StoreError:
            self._known_dimension = None  # The collection may have been dropped.
            return StoreError(f"{self._label} failed: {describe_failure(error)}.")

        with translated(Exception, explain):
            return await call


def _most_bytes(row: Row) -> int:
    """As JSON: escaping can double the document, and a float takes up to 24 characters."""
    return 2 * len(row.document.encode()) + sum(len(term) + 3 for term in row.terms) + 24 * len(row.vector) + 400


def _seconds(value: str | float) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?", str(value)) or not float(value):
        raise ConfigurationError("The timeout is a number of seconds above 0.")
    return float(value)
