"""Pinecone's serverless indexes.

Pinecone fetches by id within one of its own namespaces, and our ids are global. So the collection is one Pinecone
namespace, and our namespace is a field to filter on.

Pinecone is eventually consistent. Each write here returns only once reads reflect it, or an erasure could miss it.
"""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tenacity import AsyncRetrying, retry_if_not_result, wait_exponential

from adk_memory._util.batching import batches
from adk_memory.errors import ConfigurationError, MissingExtraError
from adk_memory.settings import setting
from adk_memory.stores.base import Hit, Record
from adk_memory.stores.driver import DriverStore, Page
from adk_memory.stores.rows import Row, Where, to_record

try:
    from pinecone import ApiError, AsyncIndex, AsyncPinecone, ConflictError, NotFoundError
except ImportError as error:
    raise MissingExtraError("Pinecone", "pinecone") from error

Client = AsyncIndex | AsyncPinecone

_METADATA_BYTES = 40_000
_MAX_TOP_K = 10_000
_PAGE = 50  # So that the largest records stay within the 4 MB of a response.
_KEYS_PER_FETCH = 150  # They travel in the URL.
_MARKER = "marker"


class PineconeVectorStore(DriverStore[Client]):
    """Takes `pinecone://:key@index-name`, `pinecone://:key@index-host`, or a `pinecone.AsyncIndex`.

    An index given by name is created at the first write, if it is missing.
    """

    leaves_behind = "Pinecone does not say when deleted records leave its disks."

    _name = "Pinecone"
    _options = ("tls", "cloud", "region")
    _client_type = AsyncIndex
    _bytes_per_write = 2_000_000

    def _configure(self) -> None:
        if self._given is not None:
            return
        self._server = self._address.server()
        self._key = self._server.key or setting("PINECONE_API_KEY")
        if not self._key:
            raise ConfigurationError("Pinecone needs a key: set PINECONE_API_KEY, or write pinecone://:key@index.")

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Client]:
        self._named_index: AsyncIndex | None = None
        async with AsyncExitStack() as self._resources:
            if "." in self._server.host or self._server.port:
                client: Client = AsyncIndex(host=self._server.url(443), api_key=self._key)
            else:
                client = AsyncPinecone(self._key)
            self._resources.push_async_callback(client.close)
            yield client

    async def _index(self, client: Client) -> AsyncIndex:
        if isinstance(client, AsyncIndex):
            return client
        if self._named_index is None:
            description = await _until(lambda it: it.status.ready)(client.indexes.describe, self._server.host)
            self._named_index = await client.index(host=description.host or "")
            self._resources.push_async_callback(self._named_index.close)
        return self._named_index

    async def _read_dimension(self, client: Client) -> int | None:
        try:
            index = await self._index(client)
        except NotFoundError:
            return None
        stats = await index.describe_index_stats()
        # Vectors are written with length 1, so their dot product is their cosine.
        if not stats.dimension or stats.metric not in (None, "cosine", "dotproduct"):
            raise ConfigurationError("The Pinecone index must hold dense vectors, with the cosine metric.")
        return stats.dimension

    async def _create(self, client: Client, dimension: int) -> None:
        assert isinstance(client, AsyncPinecone)  # An index that was reached by its host exists.
        options = self._address.options
        place = {"cloud": options.get("cloud", "aws"), "region": options.get("region", "us-east-1")}
        try:
            await client.indexes.create(
                name=self._server.host,
                dimension=dimension,
                metric="cosine",
                deployment={"deployment_type": "managed", **place},
                timeout=-1,
            )
        except ConflictError:
            return

    def _refusal(self, row: Row) -> str | None:
        size = len(json.dumps(_metadata(row), ensure_ascii=False, separators=(",", ":")).encode())
        if size > _METADATA_BYTES:
            return f"its text, keywords and metadata take {size} bytes, and the limit is {_METADATA_BYTES}"
        return None

    async def _write(self, client: Client, rows: Sequence[Row]) -> None:
        await self._upsert(client, [(row.key, row.vector.tolist(), _metadata(row)) for row in rows])

    async def _search(self, client: Client, vector: NDArray[np.float32], where: Where, limit: int) -> list[Hit]:
        index = await self._index(client)
        query: dict[str, Any] = {
            "namespace": self._collection,
            "vector": vector.tolist(),
            "filter": _filter(where),
            "top_k": min(limit, _MAX_TOP_K),
        }
        try:
            found = await index.query(**query, include_metadata=True)
            return [Hit(_record(match), match.score) for match in found.matches]
        except ApiError as error:
            if error.status_code not in (400, 413):
                raise
        # The answer may have been over 4 MB, so get the records apart from their scores.
        scores = {match.id: match.score for match in (await index.query(**query)).matches}
        records = await self._fetch_by_key(client, list(scores), _PAGE)
        return [Hit(records[key], score) for key, score in scores.items() if key in records]

    async def _fetch(self, client: Client, keys: Sequence[str]) -> list[Record]:
        return list((await self._fetch_by_key(client, keys, _KEYS_PER_FETCH)).values())

    async def _fetch_by_key(self, client: Client, keys: Sequence[str], batch_size: int) -> dict[str, Record]:
        index = await self._index(client)
        records: dict[str, Record] = {}
        for batch in batches(keys, batch_size):
            found = await index.fetch(ids=batch, namespace=self._collection)
            records |= {key: _record(vector) for key, vector in found.vectors.items()}
        return records

    async def _page(self, client: Client, where: Where, cursor: str | None) -> Page:
        found = await (await self._index(client)).fetch_by_metadata(
            filter=_filter(where), namespace=self._collection, limit=_PAGE, pagination_token=cursor
        )
        return [_record(vector) for vector in found.vectors.values()], found.pagination and found.pagination.next

    async def _touch(self, client: Client, keys: Sequence[str], at: float) -> None:
        await (await self._index(client)).update(
            filter={"key": {"$in": list(keys)}}, set_metadata={"retrieved_at": at}, namespace=self._collection
        )
        await self._settle(client)

    async def _delete(self, client: Client, keys: Sequence[str]) -> None:
        await self._remove(client, ids=keys)

    async def _clear(self, client: Client, scope: str) -> None:
        await self._remove(client, filter=_filter(Where({"scope": scope})))

    async def _remove(self, client: Client, **selector: Any) -> None:
        with suppress(NotFoundError):  # The collection was never written to. A missing index fails below.
            await (await self._index(client)).delete(namespace=self._collection, **selector)
        await self._settle(client)

    async def _settle(self, client: Client) -> None:
        """Waits for earlier writes. The SDK hides a deletion's place in the log, so this waits for a later write."""
        await self._upsert(client, [(_MARKER, await self._any_vector(client), {"key": _MARKER})])

    async def _upsert(self, client: Client, vectors: Sequence[tuple[str, list[float], dict[str, Any]]]) -> None:
        index = await self._index(client)
        written = await index.upsert(vectors=vectors, namespace=self._collection)
        position = None if written.response_info is None else written.response_info.lsn_committed
        if position is None:
            raise ConfigurationError("This Pinecone index does not say when a write is visible. Use a serverless one.")
        visible = _until(lambda seen: seen.response_info and seen.response_info.is_reconciled(position))
        await visible(
            index.query, vector=vectors[0][1], top_k=1, filter={"key": {"$eq": _MARKER}}, namespace=self._collection
        )

    async def _any_vector(self, client: Client) -> list[float]:
        return [1.0] * (self._known_dimension or await self._read_dimension(client) or 0)


def _until(is_done: Callable[[Any], object]) -> Callable[..., Awaitable[Any]]:
    """Repeats a call. The request's own timeout ends the wait."""
    return AsyncRetrying(
        retry=retry_if_not_result(lambda answer: bool(is_done(answer))), wait=wait_exponential(0.02, 1)
    )


def _metadata(row: Row) -> dict[str, Any]:
    return {**row.fields(), "key": row.key, "document": row.document}


def _record(vector: Any) -> Record:
    return to_record(vector.metadata["document"], vector.metadata.get("retrieved_at"), vector.values or ())


def _filter(where: Where) -> dict[str, Any]:
    # Every record has a scope, and the marker has none.
    conditions: list[Any] = [{name: {"$eq": value}} for name, value in where.equal.items()]
    if "scope" not in where.equal:
        conditions.append({"scope": {"$exists": True}})
    conditions += [{"created_at": {word: time}} for word, time in where.bounds("$gte", "$lt").items()]
    if where.any_term:
        conditions.append({"terms": {"$in": list(where.any_term)}})
    return {"$and": conditions}
