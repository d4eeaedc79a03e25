"""Pruning the notes that erasure leaves, where they no longer keep anything out."""

import time
from collections import defaultdict

from adk_memory.batching import batches
from adk_memory.core.catalog import Catalog
from adk_memory.core.erasure import ALL_OF_IT
from adk_memory.core.records import bookkeeping_namespace, is_bookkeeping
from adk_memory.stores.base import Record

GRACE_SECONDS = 30 * 86_400
"""Until then, an erased turn is known again even if it comes back under a new date."""


async def prune_bookkeeping(catalog: Catalog, namespace: str | None) -> None:
    """A user's erasure keeps out all that is dated before it, so the notes on their single entries can go."""
    notes: dict[str, list[Record]] = defaultdict(list)
    async for record in catalog.scan(namespace and bookkeeping_namespace(namespace)):
        if is_bookkeeping(record):
            notes[record.namespace].append(record)
    moot: list[str] = []
    for own in notes.values():
        erased_at = next((each.created_at for each in own if each.metadata.get("checksum") == ALL_OF_IT), time.time())
        if erased_at < time.time() - GRACE_SECONDS:
            moot += [e.id for e in own if 0 < e.created_at <= erased_at and e.metadata.get("checksum") != ALL_OF_IT]
    for batch in batches(moot, 1000):
        await catalog.store.delete(batch)
