"""The whole indexes of the namespaces that were read last. Each read asks the store what changed, in any process."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from adk_memory.caching import Recent
from adk_memory.core.catalog import Catalog
from adk_memory.core.records import tombstone_id
from adk_memory.core.search.index import Index
from adk_memory.entries import MemorySearchFilter
from adk_memory.stores.base import Record, SupportsChanges

CACHED_RECORDS = 60_000
BACKDATED_SECONDS = 600
"""A write that is dated further back leaves a note, as a read of the latest records would miss it."""

_OVERLAP_SECONDS = 2 * BACKDATED_SECONDS  # The rest is for clocks that differ.
_TRUSTED_SECONDS = 3600  # Some stores show a write only after its note.
_QUICK_TO_INDEX = 100


@dataclass(frozen=True)
class _Held:
    index: Index
    version: Any
    read_at: float = 0


class IndexCache:
    def __init__(self) -> None:
        self._held: Recent[str, _Held] = Recent(CACHED_RECORDS, size=lambda held: len(held.index) or 1)
        self._drops = 0

    async def current(self, catalog: Catalog, namespace: str, empty: Index, with_backdated: bool) -> Index:
        drops, held = self._drops, self._held.get(namespace) or _Held(empty, None)
        if isinstance(catalog.store, SupportsChanges):
            changes = await catalog.store.changes(namespace, held.version)
            index = await extend(empty if changes.complete else held.index, changes.records, vectors=True)
            held = _Held(index, changes.generation)
        else:
            held = await _scanned(catalog, namespace, held, empty, with_backdated)
        self._held.put(namespace, held)
        if (
            with_backdated and not held.index
        ) or drops != self._drops:  # After an erasure, this copy may hold what was erased.
            self._held.pop(namespace)
        return held.index

    def drop(self, namespace: str | None = None) -> None:
        self._drops += 1
        self._held.clear(only=lambda each: namespace in (None, each))


async def _scanned(catalog: Catalog, namespace: str, held: _Held, empty: Index, with_backdated: bool) -> _Held:
    """A store with no feed of changes is asked for its latest records, unless something was removed or backdated."""

    async def scan(since: float | None) -> list[Record]:
        latest = MemorySearchFilter(since=datetime.fromtimestamp(since, UTC)) if since else None
        return [record async for record in catalog.scan(namespace, latest) if record.namespace == namespace]

    now = time.time()
    ids = [tombstone_id((kind, namespace)) for kind in ("anything", "backdated")]
    notes = await catalog.get(ids)
    hour = (now + hash(namespace) % 997) // _TRUSTED_SECONDS
    version = (hour, *(notes[id].created_at if id in notes else None for id in ids))
    if held.version and not with_backdated and version[:2] == held.version[:2]:
        version = held.version
    if version == held.version:
        latest, index = await scan(held.read_at - _OVERLAP_SECONDS), held.index
        known = [(record, index.records[index.row_of[record.id]]) for record in latest if record.id in index.row_of]
        if all((a.created_at, a.text, a.metadata) == (b.created_at, b.text, b.metadata) for a, b in known):
            new = [record for record in latest if record.id not in index.row_of]
            return _Held(await extend(index, new, vectors=True), version, now)
    return _Held(await extend(empty, await scan(None), vectors=True), version, now)


async def extend(index: Index, records: Sequence[Record], *, vectors: bool) -> Index:
    if len(records) > _QUICK_TO_INDEX:
        return await asyncio.to_thread(index.extended, records, vectors=vectors)
    return index.extended(records, vectors=vectors)
