"""Taking in another store's memories, or an export's. Cut short and run again, it goes on where it stopped."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from adk_memory._util.batching import batches
from adk_memory._util.workers import on_worker
from adk_memory.backends.vector.catalog import read_identity
from adk_memory.backends.vector.records import embedded_text, from_records, is_head
from adk_memory.errors import InvalidInputError, StoreError
from adk_memory.longterm.erasure import PendingWrite
from adk_memory.longterm.memory import VectorMemory
from adk_memory.longterm.writing import commit
from adk_memory.privacy.keys import Key
from adk_memory.privacy.redaction import Redactor
from adk_memory.stores.base import Record
from adk_memory.transfer.adapting import made_storable, redacted, under_new_key
from adk_memory.transfer.erasures import Erasures
from adk_memory.transfer.keys import KeyChange
from adk_memory.transfer.moving import Contents, MovingEntry

_BATCH = 32
_BATCH_WITHOUT_MODELS = 500


@dataclass
class Tally:
    """What became of the memories. The first is the sum of the next four."""

    read: int = 0
    added: int = 0
    present: int = 0
    erased: int = 0
    """Left out, as the target has erased them."""
    refused: int = 0
    verified: int = 0
    """Read back from the target: all that were added or present."""
    removed: int = 0
    """Erased in the target, as the source has erased them."""
    embedded: int = 0
    checked: int = 0
    """Not known to be redacted, and so read by the detector."""
    redacted: int = 0
    """Of those, the ones in which it found something."""
    documents: int = 0
    """Knowledge passages, which are stored as they are."""
    lost_names: int = 0
    lost_originals: int = 0


class Transfer:
    """Call `survey`, which writes nothing, and then `run`.

    Args:
        namespace: The one namespace that the contents cover, if they do not cover all.
        old_key: The source's key, where it is known.
        dimension: That of the source's vectors, if the target's embedder made them.
    """

    def __init__(
        self,
        contents: Contents,
        target: VectorMemory,
        *,
        namespace: str | None = None,
        old_key: Key | None = None,
        dimension: int | None = None,
    ) -> None:
        self._contents = contents
        self._memory = target
        self._target = target.back_end
        self._catalog = target.back_end.catalog
        self._namespace = namespace
        self._dimension = dimension
        self._erasures = Erasures(target)
        self._alive: set[str] = set()
        self._erased: set[str] = set()
        self._expected: set[str] = set()
        self._unread: set[str] = set()
        self._tally = Tally()
        self._old_key = old_key
        self._key_change: KeyChange | None = None

    async def survey(self) -> int:
        """Reads the whole source, and counts its memories."""
        await self._choose_key()
        writes = []
        async for item in self._contents():
            if isinstance(item, Record):
                self._erasures.incoming[item.id] = item
                continue
            if item.entry.id in self._alive:
                raise InvalidInputError("Two memories in the source have the same id. Nothing was written.")
            self._alive.add(item.entry.id)
            writes.append((item.entry.namespace, PendingWrite.of(item.entry)))
            if self._key_change is not None:
                self._key_change.learn(item)
        self._erased = await self._erasures.ruled_out(writes)
        return len(self._alive)

    async def run(self, advance: Callable[[int], None]) -> Tally:
        """Writes what the target lacks, and counts it there again."""
        if self._dimension is not None:
            await self._catalog.write_identity(self._dimension, personal=False)
        self._tally.removed = await self._erasures.carry_over(self._namespace, self._alive)
        batch: list[MovingEntry] = []
        async for item in self._contents():
            if isinstance(item, MovingEntry):
                batch.append(item)
                is_quick = self._dimension is not None and item.is_redacted
                if len(batch) >= (_BATCH_WITHOUT_MODELS if is_quick else _BATCH):
                    await self._take(batch)
                    advance(len(batch))
                    batch = []
        await self._take(batch)
        advance(len(batch))
        await self._verify()
        for namespace in self._unread:  # Only now, as a turn is read with the one before, and they come in any order.
            await self._memory.life(namespace)
        return self._tally

    async def _choose_key(self) -> None:
        await self._catalog.open()
        old, redactor = self._old_key, self._catalog.redactor
        if old is None or redactor.key is None:
            return
        if old.secret == redactor.key.secret and "key" not in await read_identity(self._catalog.store):
            redactor.follow_key(old.fingerprint, old.sealed_history())  # A new store takes over the source's rotations.
        if old.fingerprint not in [each.fingerprint for each in redactor.key.layers]:
            self._key_change = KeyChange(old, redactor.key)

    async def _take(self, batch: Sequence[MovingEntry]) -> None:
        tally = self._tally
        stored = await self._catalog.get([moving.entry.id for moving in batch])
        whole = {records[0].id for records in await self._catalog.whole(list(stored.values()))}
        wanted = []
        for moving in batch:
            id = moving.entry.id
            tally.read += 1
            if id in stored and stored[id].namespace != moving.entry.namespace:
                tally.refused += 1
            elif id in whole and not _is_newer(moving, stored[id]):
                tally.present += 1
                self._expected.add(id)
            elif id in self._erased:
                tally.erased += 1
            else:
                wanted.append(moving)
        if wanted:
            await self._write(wanted)

    def _adapted(self, given: MovingEntry) -> MovingEntry:
        """Blocks on the model, unless the entry is known to be redacted."""
        tally, redactor = self._tally, Redactor("off") if given.is_document else self._target.redactor
        final = moved = under_new_key(given, redactor, self._key_change)
        if not moved.is_redacted and redactor.mode != "off":
            final = redacted(moved, redactor)
            tally.checked += 1
            tally.redacted += final.entry != moved.entry
        tally.documents += given.is_document
        tally.lost_names += len(final.names) < len(given.names)
        tally.lost_originals += bool(given.sealed) and not final.sealed
        has_moved = len(final.entry.content) != len(given.entry.content) or final.identifiers != given.identifiers
        return made_storable(replace(final, facts=None) if has_moved else final)

    async def _write(self, wanted: Sequence[MovingEntry]) -> None:
        adapted = await on_worker(lambda: list(map(self._adapted, wanted)))
        vectors = {text: v for each in wanted if self._dimension is not None for text, v in each.vectors.items()}
        prepared = await self._target.prepare(adapted, vectors)
        self._unread.update(each.entry.namespace for each in adapted if each.is_unread)
        erased = partial(self._erasures.ruled_out, [(e.entry.namespace, PendingWrite.of(e.entry)) for e in prepared])
        written = await asyncio.shield(commit(self._memory, prepared, erased))
        self._expected.update(each.id for each in written)
        self._tally.embedded += sum(any(embedded_text(r) not in vectors for r in each.records) for each in prepared)
        self._tally.added += len(written)
        self._tally.erased += len(prepared) - len(written)

    async def _verify(self) -> None:
        ids, found = list(self._expected), 0
        for batch in batches(ids, _BATCH_WITHOUT_MODELS):
            heads = await self._catalog.get(batch)
            found += len(await self._catalog.whole([head for head in heads.values() if is_head(head)]))
        self._tally.verified = found
        if found != len(ids):
            raise StoreError(f"The target holds {found:,} of the {len(ids):,} memories it should. Run this again.")


def _is_newer(moving: MovingEntry, stored: Record) -> bool:
    """An old export must not turn the target's clock back."""
    ours, theirs = from_records([stored]).entry, moving.entry
    if ours.created_at != theirs.created_at:
        return ours.created_at < theirs.created_at
    if (moving.corrected_at or 0) != (corrected_at := stored.metadata.get("corrected_at", 0)):
        return bool(corrected_at < (moving.corrected_at or 0))
    return ours.superseded_by is None and theirs.superseded_by is not None
