"""Erasures between two stores: what either has erased stays erased where the memories go."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from adk_memory.core.catalog import Catalog
from adk_memory.core.erasure import Claim, Eraser
from adk_memory.core.records import is_head, to_entry
from adk_memory.core.vector_memory import VectorMemory
from adk_memory.entries import MemoryEntry
from adk_memory.stores.base import Record

_BATCH = 500
_ROUNDING = 1e-5  # A file keeps times to the microsecond.


class Erasures:
    """A store's marks count only against the other store's entries.

    Its own entries have outlived them, though one that was saved with an early date may not look it.
    """

    def __init__(self, target: VectorMemory) -> None:
        self._catalog = target._catalog
        self._eraser = target._eraser
        self.incoming: dict[str, Record] = {}

    async def ruled_out(self, namespace: str, claims: Sequence[Claim]) -> set[str]:
        """The incoming entries that the target has erased, with all that was derived from them."""
        eraser = Eraser(_MarksOfTarget(self._catalog, self.incoming), None)
        erased: set[str] = set()
        for start in range(0, len(claims), _BATCH):
            erased |= await eraser.defeated(namespace, claims[start : start + _BATCH])
        while more := {claim.id for claim in claims if not erased.isdisjoint(claim.sources)} - erased:
            erased |= more
        return erased

    async def carry_over(self, namespace: str | None, alive: Iterable[str]) -> int:
        """Erases in the target what the source has erased, keeps the marks, and counts the entries that went."""
        ours = await self._catalog.get(list(self.incoming))
        new = {id: mark for id, mark in self.incoming.items() if _is_news(mark, ours.get(id))}
        if not new:
            return 0
        eraser, spared = Eraser(_IncomingMarks(self._catalog, new), None), set(alive)
        doomed: dict[str, list[Record]] = {}
        async for record in self._catalog.scan(namespace):
            is_exposed = is_head(record) and record.id not in spared
            if is_exposed and await eraser.defeated(record.namespace, [claim_of(to_entry([record]))]):
                doomed.setdefault(record.namespace, []).append(record)
        # The marks go in last: a run that is cut short must find them new again.
        erased = sum([await self._eraser.erase_entries(*each) for each in doomed.items()])
        vector, marks = await self._catalog.blank_vector(), list(new.values())
        for start in range(0, len(marks), _BATCH):
            await self._catalog.store.upsert([replace(mark, vector=vector) for mark in marks[start : start + _BATCH]])
        return erased


def claim_of(entry: MemoryEntry) -> Claim:
    sources = {id: date.timestamp() for id, date in entry.metadata.sources.items()}
    return Claim(entry.id, entry.metadata.session_id, entry.created_at.timestamp(), sources)


def _is_news(mark: Record, known: Record | None) -> bool:
    return known is None or (known.namespace == mark.namespace and mark.created_at > known.created_at + _ROUNDING)


class _IncomingMarks(Catalog):
    """The target as an eraser would see it if it held these marks and no others."""

    def __init__(self, target: Catalog, marks: Mapping[str, Record]) -> None:
        super().__init__(target.store, target.embedder, target.redactor)
        self._marks = marks

    async def get(self, ids: Sequence[str]) -> dict[str, Record]:
        return {id: self._marks[id] for id in ids if id in self._marks}


class _MarksOfTarget(Catalog):
    """The target without the marks that the source holds too."""

    def __init__(self, target: Catalog, shared: Mapping[str, Record]) -> None:
        super().__init__(target.store, target.embedder, target.redactor)
        self._target = target
        self._shared = shared

    async def get(self, ids: Sequence[str]) -> dict[str, Record]:
        return {id: mark for id, mark in (await self._target.get(ids)).items() if _is_news(mark, self._shared.get(id))}
