"""Qdrant, as a server or in its client's local mode: one collection, with the namespace as its tenant field."""

import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adk_memory.errors import ConfigurationError, MissingExtraError
from adk_memory.settings import setting
from adk_memory.stores.base import Hit, Record
from adk_memory.stores.driver import DriverStore, Page
from adk_memory.stores.rows import Row, Where, to_record

try:
    from qdrant_client import AsyncQdrantClient, models
    from qdrant_client.http.exceptions import UnexpectedResponse
except ImportError as error:
    raise MissingExtraError("Qdrant", "qdrant") from error

_PAGE = 500
_PAYLOAD = ["document", "retrieved_at"]

# Qdrant Cloud refuses to filter on a field without an index.
_INDEXES: dict[str, Any] = {
    "scope": models.KeywordIndexParams(type=models.KeywordIndexType.KEYWORD, is_tenant=True),
    "session": models.PayloadSchemaType.KEYWORD,
    "kind": models.PayloadSchemaType.KEYWORD,
    "terms": models.PayloadSchemaType.KEYWORD,
    "created_at": models.PayloadSchemaType.FLOAT,
}


class QdrantVectorStore(DriverStore[AsyncQdrantClient]):
    """Takes `qdrant://:key@host:6333`, `qdrant:///folder`, or an `AsyncQdrantClient`."""

    leaves_behind = "Qdrant marks points as deleted, and does not say when their bytes leave its disk."

    _name = "Qdrant"
    _options = ("tls",)
    _client_type = AsyncQdrantClient
    _rows_per_write = 500

    def _configure(self) -> None:
        self._settings: dict[str, Any]
        if self._given is not None:
            self._settings = self._given.init_options
        elif self._address.is_local:
            self._settings = {"path": str(self._address.path)}
        else:
            server = self._address.server(takes_path=True)
            self._settings = {
                "url": server.url(6333),
                "prefix": server.path or None,
                "api_key": server.key or setting("QDRANT_API_KEY"),
                "timeout": max(1, round(self._timeout)),
                "check_compatibility": False,
            }
        self.is_shared = not self._settings.get("path") and self._settings.get("location") != ":memory:"

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[AsyncQdrantClient]:
        client = AsyncQdrantClient(**self._settings)
        try:
            yield client
        finally:
            await client.close()

    async def _read_dimension(self, client: AsyncQdrantClient) -> int | None:
        if not await client.collection_exists(self._collection):
            return None
        collection = await client.get_collection(self._collection)
        vectors = collection.config.params.vectors
        if not isinstance(vectors, models.VectorParams) or vectors.distance != models.Distance.COSINE:
            raise ConfigurationError(
                f"The collection {self._collection} does not hold one cosine vector a point. Set another collection."
            )
        # Done here, so that it is made good if the collection's creator stopped half way. Local mode has no indexes.
        for field, schema in _INDEXES.items():
            if self.is_shared and field not in collection.payload_schema:
                await client.create_payload_index(self._collection, field, schema)
        return vectors.size

    async def _create(self, client: AsyncQdrantClient, dimension: int) -> None:
        try:
            await client.create_collection(
                self._collection,
                vectors_config=models.VectorParams(size=dimension, distance=models.Distance.COSINE),
                # Every search is of one namespace, so a graph for each replaces the one over all.
                hnsw_config=models.HnswConfigDiff(m=0, payload_m=16),
            )
        except (UnexpectedResponse, ValueError):
            if not await client.collection_exists(self._collection):
                raise

    async def _write(self, client: AsyncQdrantClient, rows: Sequence[Row]) -> None:
        points = [
            models.PointStruct(
                id=str(uuid.UUID(row.key)),
                vector=row.vector.tolist(),
                payload={**row.fields(), "document": row.document},
            )
            for row in rows
        ]
        await client.upsert(self._collection, points, wait=True)

    async def _search(
        self, client: AsyncQdrantClient, vector: NDArray[np.float32], where: Where, limit: int
    ) -> list[Hit]:
        found = await client.query_points(
            self._collection, vector.tolist(), query_filter=_filter(where), limit=limit, with_payload=_PAYLOAD
        )
        return [Hit(_record(point), point.score) for point in found.points]

    async def _fetch(self, client: AsyncQdrantClient, keys: Sequence[str]) -> list[Record]:
        points = await client.retrieve(self._collection, _ids(keys), with_payload=_PAYLOAD, with_vectors=True)
        return [_record(point) for point in points]

    async def _page(self, client: AsyncQdrantClient, where: Where, cursor: Any) -> Page:
        points, cursor = await client.scroll(
            self._collection, _filter(where), limit=_PAGE, offset=cursor, with_payload=_PAYLOAD, with_vectors=True
        )
        return [_record(point) for point in points], cursor

    async def _touch(self, client: AsyncQdrantClient, keys: Sequence[str], at: float) -> None:
        # By filter, because a list of ids fails if one of them is gone.
        existing = models.Filter(must=[models.HasIdCondition(has_id=_ids(keys))])
        await client.set_payload(self._collection, {"retrieved_at": at}, points=existing, wait=True)

    async def _delete(self, client: AsyncQdrantClient, keys: Sequence[str]) -> None:
        await client.delete(self._collection, models.PointIdsList(points=_ids(keys)), wait=True)

    async def _clear(self, client: AsyncQdrantClient, scope: str) -> None:
        await client.delete(self._collection, _filter(Where({"scope": scope})), wait=True)


def _ids(keys: Sequence[str]) -> list[models.ExtendedPointId]:
    return [str(uuid.UUID(key)) for key in keys]


def _record(point: Any) -> Record:
    return to_record(point.payload["document"], point.payload.get("retrieved_at"), point.vector or ())


def _filter(where: Where) -> models.Filter:
    conditions: list[models.Condition] = [
        models.FieldCondition(key=name, match=models.MatchValue(value=value)) for name, value in where.equal.items()
    ]
    if where.since is not None or where.until is not None:
        conditions.append(models.FieldCondition(key="created_at", range=models.Range(gte=where.since, lt=where.until)))
    if where.any_term:
        conditions.append(models.FieldCondition(key="terms", match=models.MatchAny(any=list(where.any_term))))
    return models.Filter(must=conditions)
