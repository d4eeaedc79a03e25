"""Chroma, embedded or as a server: one collection, filtered by namespace.

This uses the blocking client, in threads. The async one skips certificate checks by default, and shares one set of
headers, API key included, among all its instances on a loop.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_exponential

from adk_memory._util.batching import batches
from adk_memory.errors import MissingExtraError
from adk_memory.settings import setting
from adk_memory.stores.base import Hit, Record
from adk_memory.stores.driver import DriverStore
from adk_memory.stores.rows import Row, Where, digest, to_record
from adk_memory.stores.vectors import nearest

try:
    import chromadb
    from chromadb.api import ClientAPI
    from chromadb.config import Settings
    from chromadb.errors import InternalError, NotFoundError
except ImportError as error:
    raise MissingExtraError("Chroma", "chroma") from error

_CLOUD_HOST = "trychroma.com"
_CLOUD_RESULTS = 300
_CLOUD_PREDICATES = 8
_CLOUD_DOCUMENT_BYTES = 16_384
_READ_ATTEMPTS = 5

_opening = threading.Lock()  # Chroma's registry of clients is not thread-safe.


class ChromaVectorStore(DriverStore[ClientAPI]):
    """Takes `chroma://:key@host:8000`, `chroma:///folder`, or one of chromadb's blocking clients."""

    leaves_behind = "Chroma marks records as deleted, and their text stays in its files."

    _name = "Chroma"
    _options = ("tls", "tenant", "database")
    _client_type = ClientAPI
    _client_is_loop_bound = False
    _rows_per_write = _CLOUD_RESULTS
    _keys_per_request = _CLOUD_RESULTS

    def _configure(self) -> None:
        host = None
        if self._given is not None:
            host = self._given.get_settings().chroma_server_host
        elif self._address.is_local:
            self._folder = self._address.path.resolve()
        else:
            self._server = self._address.server()
            host = self._server.host
        self.is_shared = host is not None
        self._is_cloud = host is not None and host.endswith(_CLOUD_HOST)
        self._handle: Any = None

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[ClientAPI]:
        stack = ExitStack()
        try:
            yield await asyncio.to_thread(self._open_client, stack)
        finally:
            with _opening:
                stack.close()

    def _open_client(self, stack: ExitStack) -> ClientAPI:
        options: dict[str, Any] = self._given_options(["tenant", "database"])
        options["settings"] = Settings(anonymized_telemetry=False)
        client: Any
        if self.is_shared:
            server = self._server
            key = server.key or (setting("CHROMA_API_KEY") if self._is_cloud else None)
            headers = {"X-Chroma-Token": key, "Authorization": f"Bearer {key}"} if key else None
            port = server.port or (443 if self._is_cloud else 8000)
            client = chromadb.HttpClient(server.host, port, server.tls, headers, **options)
            # Chroma has no setting for this, and a request that never ends would hold its thread for good.
            with suppress(AttributeError):
                client._server._session.timeout = self._timeout
        else:
            with _opening:
                # A second process would corrupt the index. Stores in this one share the lock, as they share the engine.
                lock = FileLock(self._folder / "adk_memory.lock", timeout=0, thread_local=False, is_singleton=True)
                stack.enter_context(lock)
                client = chromadb.PersistentClient(self._folder, **options)
        opened: ClientAPI = stack.enter_context(client)
        return opened

    async def _read_dimension(self, client: ClientAPI) -> int | None:
        try:
            handle = await asyncio.to_thread(client.get_collection, self._collection, embedding_function=None)
        except NotFoundError:
            return None
        dimension = (handle.metadata or {}).get("adk_memory_dimension")
        if dimension is None:
            raise self._not_ours()
        self._handle = handle
        return int(dimension)

    async def _create(self, client: ClientAPI, dimension: int) -> None:
        await asyncio.to_thread(
            client.get_or_create_collection,
            self._collection,
            configuration={"hnsw": {"space": "cosine"}},
            metadata={"adk_memory_dimension": dimension},
            embedding_function=None,
        )

    def _refusal(self, row: Row) -> str | None:
        if self._is_cloud and len(row.document.encode()) > _CLOUD_DOCUMENT_BYTES:
            return f"Chroma Cloud allows {_CLOUD_DOCUMENT_BYTES} bytes for its text, keywords and metadata"
        return None

    async def _write(self, client: ClientAPI, rows: Sequence[Row]) -> None:
        await asyncio.to_thread(
            self._handle.upsert,
            ids=[row.key for row in rows],
            embeddings=[row.vector for row in rows],
            documents=[row.document for row in rows],
            # An upsert merges metadata, and None removes a field.
            metadatas=[{"retrieved_at": None, **row.fields()} for row in rows],
        )

    async def _search(self, client: ClientAPI, vector: NDArray[np.float32], where: Where, limit: int) -> list[Hit]:
        terms_per_query = 250  # Each is one level of a SQL expression, whose depth is limited.
        if self._is_cloud:
            terms_per_query = _CLOUD_PREDICATES - len(_conditions(replace(where, any_term=())))
            limit = min(limit, _CLOUD_RESULTS)
        hits: dict[str, Hit] = {}
        for terms in list(batches(where.any_term, terms_per_query)) or [()]:
            hits |= await self._query(client, vector, _filter(replace(where, any_term=terms)), limit)
        return sorted(hits.values(), key=lambda hit: -hit.score)[:limit]

    async def _query(self, client: ClientAPI, vector: NDArray[np.float32], filter: Any, limit: int) -> dict[str, Hit]:
        found = await _read(self._handle.query, [vector], n_results=limit, where=filter)
        columns = (found[name][0] for name in ("ids", "documents", "metadatas", "distances"))
        hits = {
            key: Hit(to_record(document, fields.get("retrieved_at")), 1 - distance)
            for key, document, fields, distance in zip(*columns, strict=True)
            if document and fields  # Otherwise it was deleted during the search.
        }
        if len(hits) < limit:
            # Many equal vectors (everyone's "thanks") cut records off from the graph. A filter still finds them.
            matching = await _read(self._handle.get, where=filter, limit=limit, include=[])
            if missed := [key for key in matching["ids"] if key not in hits]:
                records = [
                    record for keys in batches(missed, _CLOUD_RESULTS) for record in await self._fetch(client, keys)
                ]
                hits |= {digest(hit.record.id): hit for hit in nearest(vector, records, limit)}
        return hits

    async def _fetch(self, client: ClientAPI, keys: Sequence[str]) -> list[Record]:
        found = await _read(self._handle.get, list(keys), include=["documents", "metadatas", "embeddings"])
        return [
            to_record(document, fields.get("retrieved_at"), vector)
            for document, fields, vector in zip(
                found["documents"], found["metadatas"], found["embeddings"], strict=True
            )
        ]

    async def _keys(self, client: ClientAPI, where: Where) -> list[str]:
        size = _CLOUD_RESULTS if self._is_cloud else 20_000
        keys: list[str] = []
        while True:
            found = await _read(self._handle.get, where=_filter(where), limit=size, offset=len(keys), include=[])
            keys += found["ids"]
            if len(found["ids"]) < size:
                return list(dict.fromkeys(keys))

    async def _touch(self, client: ClientAPI, keys: Sequence[str], at: float) -> None:
        await asyncio.to_thread(self._handle.update, list(keys), metadatas=[{"retrieved_at": at}] * len(keys))

    async def _delete(self, client: ClientAPI, keys: Sequence[str]) -> None:
        await asyncio.to_thread(self._handle.delete, list(keys))

    async def _clear(self, client: ClientAPI, scope: str) -> None:
        for keys in batches(await self._keys(client, Where({"scope": scope})), self._keys_per_request):
            await self._delete(client, keys)


@retry(
    retry=retry_if_exception_type(InternalError),
    stop=stop_after_attempt(_READ_ATTEMPTS),
    wait=wait_exponential(0.02, 1),
    reraise=True,
)
async def _read(method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Chroma updates its two indexes one after the other, and a read that falls between them fails."""
    return await asyncio.to_thread(method, *arguments, **options)


def _conditions(where: Where) -> list[Any]:
    conditions: list[Any] = [{name: value} for name, value in where.equal.items()]
    conditions += [{"created_at": {word: time}} for word, time in where.bounds("$gte", "$lt").items()]
    if where.any_term:
        conditions.append(_joined("$or", [{"terms": {"$contains": term}} for term in where.any_term]))
    return conditions


def _filter(where: Where) -> Any:
    return _joined("$and", _conditions(where))


def _joined(operator: str, conditions: list[Any]) -> Any:
    """Chroma refuses an operator with fewer than two operands."""
    return {operator: conditions} if len(conditions) > 1 else next(iter(conditions), None)
