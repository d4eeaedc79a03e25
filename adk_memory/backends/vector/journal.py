"""A feed of changes for any store that has none, kept as records beside the namespace.

Each write or removal adds an entry with the ids that it touched, and then replaces the head. So a reader that finds the
head as it was has nothing to do.
"""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from adk_memory.backends.keywords import digest
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.stores.base import Record

KEPT_ENTRIES = 64
LONGEST_CHANGE_SECONDS = 600
"""After that, a change that was announced and never closed is taken to be over."""
_MOST_IDS = 500  # More would not fit in some stores' metadata. Readers then start afresh.
_SETTLING_SECONDS = 30  # Some stores show a record only after its entry.
_TRUSTED_SECONDS = 3600  # A writer may have died between a removal and its entry.


@dataclass(frozen=True)
class Position:
    head: str | None
    seen: frozenset[str]
    began_at: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class News:
    position: Position
    touched: Sequence[str] = ()
    records: Sequence[Record] | None = ()
    """Those of the touched that exist. None if the namespace has to be read again."""


async def entry_for(catalog: Catalog, namespace: str, ids: Sequence[str] | None, *, exist: bool) -> list[Record]:
    """To be written after the change, in this order. None stands for all of the namespace."""
    vector, token, now = await catalog.blank_vector(), secrets.token_hex(16), time.time()
    about = {"ids": list(ids), "exist": exist} if ids is not None and len(ids) <= _MOST_IDS else {}
    return [
        Record(id=f"~{token}", namespace=_home(namespace), vector=vector, created_at=now, metadata=about),
        Record(id=_head_id(namespace), namespace="~heads", vector=vector, created_at=now, metadata={"token": token}),
    ]


async def trim(catalog: Catalog, namespace: str, keep: int = KEPT_ENTRIES) -> None:
    entries = sorted(await _entries(catalog, namespace), key=lambda entry: -entry.created_at)
    if old := [entry.id for entry in entries[keep:]]:
        await catalog.store.delete(old)


async def news(catalog: Catalog, namespace: str, since: Position | None) -> News:
    head = next((each.metadata["token"] for each in (await catalog.get([_head_id(namespace)])).values()), None)
    if since and time.monotonic() > since.began_at + _TRUSTED_SECONDS:
        since = None
    if since and head == since.head:
        return News(since)
    entries = await _entries(catalog, namespace)
    ids = frozenset(entry.id for entry in entries)
    head = head if head is None or f"~{head}" in ids else ""  # Its entry is not to be seen yet, so look again.
    new = [entry for entry in entries if not (since and entry.id in since.seen)]
    # The oldest are trimmed first. While one that was seen is left, none that was not has gone.
    is_unbroken = since and (not since.seen.isdisjoint(ids) or (not since.seen and len(ids) < KEPT_ENTRIES))
    if since is None or not is_unbroken or any("ids" not in entry.metadata for entry in new):
        return News(Position(head, ids), records=None)
    touched = list({id for entry in new for id in entry.metadata["ids"]})
    found = await catalog.get(touched)
    unsettled = {
        entry.id
        for entry in new
        if time.time() < entry.created_at + _SETTLING_SECONDS
        if any((id in found) != entry.metadata["exist"] for id in entry.metadata["ids"])
    }
    position = Position("" if unsettled else head, ids - unsettled, since.began_at)
    return News(position, touched, [record for record in found.values() if record.namespace == namespace])


async def _entries(catalog: Catalog, namespace: str) -> list[Record]:
    return [record async for record in catalog.scan(_home(namespace))]


def _home(namespace: str) -> str:
    return f"~journal/{digest(namespace)}"


def _head_id(namespace: str) -> str:
    return f"~{digest('head', namespace)}"
