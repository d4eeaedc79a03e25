"""A feed of changes for any store that has none, kept as records beside the namespace.

Each write or removal adds an entry with the ids that it touched, and then replaces the head. So a reader that finds the
head as it was has nothing to do. What replaces or removes is announced beforehand too, and until a second entry closes
the first, readers keep fetching its ids. So they follow a writer that dies half way.
"""

import random
import secrets
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from adk_memory.backends.keywords import digest
from adk_memory.backends.look import one_look
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.backends.vector.records import head_id
from adk_memory.stores.base import Record, SupportsChanges

Touched = Mapping[str, Sequence[str] | None]
"""Ids by namespace. None stands for all of it."""

KEPT_ENTRIES = 64
LONGEST_CHANGE_SECONDS = 600
"""After that, a change that was announced and never closed is taken to be over."""
_MOST_IDS = 500  # More would not fit in some stores' metadata. Readers then start afresh.
_SETTLING_SECONDS = 30  # Some stores show a record only after its entry.
_TRUSTED_SECONDS = 3600  # Someone may have edited the database by hand.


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


async def entries_for(catalog: Catalog, touched: Touched, **about: object) -> list[Record]:
    """To be written in this order."""
    vector, now, records = await catalog.blank_vector(), time.time(), []
    for namespace, ids in () if catalog.store_can(SupportsChanges) else touched.items():
        if random.random() < 2 / KEPT_ENTRIES:
            await trim(catalog, namespace)
        token = secrets.token_hex(16)
        listed = {"ids": list(ids)} if ids is not None and len(ids) <= _MOST_IDS else {}
        records += [
            Record(id=f"~{token}", namespace=_home(namespace), vector=vector, created_at=now, metadata=about | listed),
            Record(id=head_id(namespace), namespace="~heads", vector=vector, created_at=now, metadata={"token": token}),
        ]
    return records


@asynccontextmanager
async def announced(catalog: Catalog, touched: Touched, *, exist: bool | None) -> AsyncIterator[None]:
    """A change that fails stays open, as its request may yet arrive."""
    change = secrets.token_hex(8)
    await catalog.put(await entries_for(catalog, touched, exist=None, opens=change))
    yield
    await catalog.put(await entries_for(catalog, touched, exist=exist, closes=change))


async def trim(catalog: Catalog, namespace: str, keep: int = KEPT_ENTRIES) -> None:
    entries = [] if catalog.store_can(SupportsChanges) else await _entries(catalog, namespace)
    if old := {entry.id for entry in sorted(entries, key=lambda entry: -entry.created_at)[keep:]} - _open(entries):
        await catalog.delete(list(old))


async def news(catalog: Catalog, namespace: str, since: Position | None) -> News:
    head = next((each.metadata["token"] for each in (await catalog.get([head_id(namespace)])).values()), None)
    if since and time.monotonic() > since.began_at + _TRUSTED_SECONDS:
        since = None
    if since and head == since.head:
        return News(since)
    entries = await _entries(catalog, namespace)
    ids, unsettled = frozenset(entry.id for entry in entries), _open(entries)
    head = head if head is None or f"~{head}" in ids else ""  # Its entry is not to be seen yet, so look again.
    new = [entry for entry in entries if not (since and entry.id in since.seen)]
    # The oldest are trimmed first. While one that was seen is left, none that was not has gone.
    is_unbroken = since and (not since.seen.isdisjoint(ids) or (not since.seen and len(ids) < KEPT_ENTRIES))
    if since is None or not is_unbroken or any("ids" not in entry.metadata for entry in new):
        return News(Position("" if unsettled else head, ids - unsettled), records=None)
    touched = list({id for entry in new for id in entry.metadata["ids"]})
    with one_look(namespace):  # A fresh one: these must be read after the entries.
        found = await catalog.get(touched)
    unsettled |= {
        entry.id
        for entry in new
        if entry.metadata["exist"] is not None and time.time() < entry.created_at + _SETTLING_SECONDS
        if any((id in found) != entry.metadata["exist"] for id in entry.metadata["ids"])
    }
    position = Position("" if unsettled else head, ids - unsettled, since.began_at)
    return News(position, touched, [record for record in found.values() if record.namespace == namespace])


def _open(entries: Sequence[Record]) -> set[str]:
    closed, cutoff = {None, *(each.metadata.get("closes") for each in entries)}, time.time() - LONGEST_CHANGE_SECONDS
    return {each.id for each in entries if each.metadata.get("opens") not in closed and each.created_at > cutoff}


async def _entries(catalog: Catalog, namespace: str) -> list[Record]:
    return [record async for record in catalog.scan(_home(namespace))]


def _home(namespace: str) -> str:
    return f"~journal/{digest(namespace)}"
