"""Which entries are still to be distilled."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.notes import Note
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.records import distilled
from adk_memory.entries import MemoryEntry
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.erasure import PendingWrite, ruled_out
from adk_memory.stores.base import Record


@dataclass(frozen=True)
class Pending:
    entries: list[MemoryEntry]
    heads: Mapping[str, Record]
    """By id. An entry of another memory has none."""


def other_namespace() -> InvalidInputError:
    return InvalidInputError("An entry belongs to another namespace, so nothing was distilled. Pass one at a time.")


class Backlog:
    """Each distilled entry leaves a receipt. So a deleted fact stays deleted, and small talk is paid for once."""

    def __init__(self, back_end: VectorBackEnd, namespace: str) -> None:
        self._back_end = back_end
        self._catalog = back_end.catalog
        self._namespace = namespace

    async def pending(self, entries: Sequence[MemoryEntry], facts: Sequence[StoredEntry]) -> Pending:
        """The entries that are neither erased, expired nor distilled."""
        heads = await self._catalog.get([entry.id for entry in entries])
        if any(head.namespace != self._namespace for head in heads.values()):
            raise other_namespace()
        dates = {e.id: heads[e.id].created_at if e.id in heads else e.created_at.timestamp() for e in entries}
        receipts = {id: distilled(self._namespace, id, at) for id, at in dates.items()}
        done = set(await self._back_end.notes.read(self._namespace, receipts.values()))
        # A run may have stopped between writing its facts and leaving its receipts.
        cited = [source for fact in facts for source in fact.entry.metadata.sources.items()]
        done.update(distilled(self._namespace, id, at.timestamp()) for id, at in cited if id in dates)

        absent = [PendingWrite(e.id, e.metadata.session_id, dates[e.id]) for e in entries if e.id not in heads]
        gone = await ruled_out(self._back_end.notes.read, self._namespace, absent)
        gone.update(e.id for e in entries if self._expiry(e, heads.get(e.id)) <= time.time())
        return Pending([entry for entry in entries if entry.id not in gone and receipts[entry.id] not in done], heads)

    async def leave_receipts(self, entries: Sequence[MemoryEntry]) -> None:
        if keys := [distilled(self._namespace, entry.id, entry.created_at.timestamp()) for entry in entries]:
            await self._back_end.notes.write(self._namespace, dict.fromkeys(keys, Note(time.time())))

    def _expiry(self, entry: MemoryEntry, head: Record | None) -> float:
        if head is not None:
            return self._back_end.retention.expiry(head)
        return entry.metadata.expires_at.timestamp() if entry.metadata.expires_at else inf
