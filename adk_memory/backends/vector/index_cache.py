"""The whole indexes of the namespaces that were read last. Each read asks the store what changed, in any process."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from adk_memory._util.caching import Recent
from adk_memory.backends.vector import journal, twins
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.backends.vector.index import Index
from adk_memory.stores.base import NONE_REMOVED, Record, SupportsChanges, SupportsEdits

CACHED_RECORDS = 60_000
_QUICK_TO_INDEX = 100


@dataclass(frozen=True)
class _Held:
    index: Index
    version: Any = None


class IndexCache:
    def __init__(self) -> None:
        # A very large user must not be pushed out by each turn of any other.
        self._held: Recent[str, _Held] = Recent(
            CACHED_RECORDS, lambda held: min(len(held.index), CACHED_RECORDS // 4) or 1
        )
        self._too_large: Recent[str, bool] = Recent(1000)
        self._drops = 0

    def holds(self, namespace: str) -> bool:
        return self._held.get(namespace) is not None

    async def current(
        self, catalog: Catalog, namespace: str, empty: Index, *, if_it_fits: bool = False
    ) -> Index | None:
        """None only `if_it_fits`, for a namespace on a server that would not."""
        drops, held = self._drops, self._held.get(namespace)
        if held is None or held.index.vocabulary != empty.vocabulary:  # The key may have been rotated.
            held = _Held(empty)
        if catalog.store_can(SupportsEdits):
            held = await _edited(catalog.store, namespace, held, empty)  # type: ignore[arg-type]
        elif isinstance(catalog.store, SupportsChanges):
            changes = await catalog.store.changes(namespace, held.version)
            records = await twins.latest(catalog.store, changes.records)
            index = await extend(empty if changes.complete else held.index, records, vectors=True)
            held = _Held(index, changes.generation)
        elif if_it_fits and self._too_large.get(namespace):
            return None
        elif (followed := await _followed(catalog, namespace, held, empty, if_it_fits)) is None:
            self._too_large.put(namespace, True)
            return None
        else:
            held = followed
        if drops == self._drops:  # After an erasure, this copy may hold what was erased.
            self._held.put(namespace, held)
        return held.index

    @contextmanager
    def deleting(self, namespace: str, ids: Collection[str]) -> Iterator[None]:
        """Takes them out of the copy from before. A later one may hold what has been saved again under those ids."""
        before = self._held.get(namespace)
        try:
            yield
        finally:
            self.drop(namespace)
        if before:
            self._held.put(namespace, replace(before, index=before.index.without(ids)))

    def drop(self, namespace: str | None = None) -> None:
        self._drops += 1
        self._held.clear() if namespace is None else self._held.pop(namespace)


async def _edited(store: SupportsEdits, namespace: str, held: _Held, empty: Index) -> _Held:
    changes, size = await store.written_since(namespace, held.version)
    index = empty if changes.complete else held.index
    if size != NONE_REMOVED:
        index = index.without([record.id for record in changes.records])
    index = await extend(index, await twins.latest(store, changes.records), vectors=True)  # type: ignore[arg-type]
    if size not in (NONE_REMOVED, len(index)):
        index = index.without(index.row_of.keys() - await store.ids(namespace))
    return _Held(index, changes.generation)


async def _followed(catalog: Catalog, namespace: str, held: _Held, empty: Index, if_it_fits: bool) -> _Held | None:
    news = await journal.news(catalog, namespace, held.version)
    if news.records is not None:
        return _Held(await extend(held.index.without(news.touched), news.records, vectors=True), news.position)
    records: list[Record] = []
    async for record in catalog.scan(namespace):
        # Checked again here, so that a faulty store cannot show one user another's memories.
        records += [record] if record.namespace == namespace else []
        if if_it_fits and len(records) > CACHED_RECORDS:
            return None
    return _Held(await extend(empty, records, vectors=True), news.position)


async def extend(index: Index, records: Sequence[Record], *, vectors: bool) -> Index:
    if len(records) > _QUICK_TO_INDEX:
        return await asyncio.to_thread(index.extended, records, vectors=vectors)
    return index.extended(records, vectors=vectors)
