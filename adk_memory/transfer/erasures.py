"""Erasures between two stores: what either has erased stays erased where the memories go."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from adk_memory._util.batching import batches
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.notes import Note, NoteKey
from adk_memory.backends.vector.notes import notes_among
from adk_memory.backends.vector.records import bookkeeping_namespace, note_id
from adk_memory.longterm.erasure import PendingWrite, erase_entries, ruled_out
from adk_memory.longterm.memory import VectorMemory
from adk_memory.stores.base import Record

_BATCH = 500
_ROUNDING = 1e-5  # A file keeps times to the microsecond.


class Erasures:
    """A store's tombstones count only against the other store's entries.

    Its own entries have outlived them, though one that was saved with an early date may not look it.
    """

    def __init__(self, target: VectorMemory) -> None:
        self._target = target
        self.incoming: dict[str, Record] = {}

    async def ruled_out(self, writes: Iterable[tuple[str, PendingWrite]]) -> set[str]:
        """Of incoming entries by their namespaces, those that the target has erased, and all derived from them."""
        by_namespace = defaultdict(list)
        for namespace, write in writes:
            by_namespace[namespace].append(write)
        erased: set[str] = set()
        for namespace, pending in by_namespace.items():
            for batch in batches(pending, _BATCH):
                erased |= await ruled_out(self._only_the_targets, namespace, batch)
            while more := {write.id for write in pending if not erased.isdisjoint(write.sources)} - erased:
                erased |= more
        return erased

    async def carry_over(self, namespace: str | None, alive: Collection[str]) -> int:
        """Erases in the target what the source has erased, keeps the tombstones, and counts the entries that went."""
        notes, homes = self._target.back_end.notes, defaultdict[str, list[Record]](list)
        for record in self.incoming.values():
            homes[record.namespace].append(record)
        new: dict[str, Record] = {}
        for home, own in homes.items():
            ours = await notes.marks(home, [each.id for each in own])
            new |= {each.id: each for each in own if _is_news(each, ours.get(each.id))}
        if not new:
            return 0

        async def only_the_new(_: str, targets: Collection[NoteKey]) -> Mapping[NoteKey, Note]:
            return notes_among(new, targets)

        doomed: dict[str, list[StoredEntry]] = defaultdict(list)
        async for each in self._target.back_end.scan(namespace, to_erase=True):
            if each.id not in alive and await ruled_out(
                only_the_new, each.entry.namespace, [PendingWrite.of(each.entry)]
            ):
                doomed[each.entry.namespace].append(each)
        # The tombstones go in last: a run that is cut short must find them new again.
        erased = sum([await erase_entries(self._target, *each) for each in doomed.items()])
        for home, own in homes.items():
            await notes.put(home, [each for each in own if each.id in new])
        return erased

    async def _only_the_targets(self, namespace: str, targets: Collection[NoteKey]) -> Mapping[NoteKey, Note]:
        held = await self._target.back_end.notes.marks(bookkeeping_namespace(namespace), list(map(note_id, targets)))
        return notes_among({id: each for id, each in held.items() if _is_news(each, self.incoming.get(id))}, targets)


def _is_news(record: Record, known: Record | None) -> bool:
    return known is None or (known.namespace == record.namespace and record.created_at > known.created_at + _ROUNDING)
