"""Taking in another store's memories, or an export's. Cut short and run again, it goes on where it stopped."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from adk_memory.core.erasure import Claim
from adk_memory.core.records import audit_event, is_head, record_ids, to_entry
from adk_memory.core.threads import on_saving_thread
from adk_memory.core.vector_memory import VectorMemory
from adk_memory.entries import MemoryKind
from adk_memory.errors import InvalidInputError, StoreError
from adk_memory.observability import report
from adk_memory.privacy.keys import Key
from adk_memory.stores.base import Record
from adk_memory.transfer.keys import KeyChange
from adk_memory.transfer.marks import Erasures, claim_of
from adk_memory.transfer.parcels import Contents, Parcel, embedded_text
from adk_memory.transfer.records import unpack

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
        self._catalog = target._catalog
        self._audit = target._audit
        self._namespace = namespace
        self._dimension = dimension
        self._erasures = Erasures(target)
        self._alive: set[str] = set()
        self._erased: set[str] = set()
        self._expected: set[str] = set()
        self._tally = Tally()
        new_key = self._catalog.redactor.key
        self._key_change: KeyChange | None = None
        if old_key and new_key and old_key.fingerprint != new_key.fingerprint:
            self._key_change = KeyChange(old_key, new_key)

    async def survey(self) -> int:
        """Reads the whole source, and counts its memories."""
        await self._catalog.open()
        claims: dict[str, list[Claim]] = defaultdict(list)
        async for item in self._contents():
            if isinstance(item, Record):
                self._erasures.incoming[item.id] = item
                continue
            if item.entry.id in self._alive:
                raise InvalidInputError("Two memories in the source have the same id. Nothing was written.")
            self._alive.add(item.entry.id)
            claims[item.entry.namespace].append(claim_of(item.entry))
            if self._key_change is not None:
                self._key_change.learn(item)
        for namespace, each in claims.items():
            self._erased |= await self._erasures.ruled_out(namespace, each)
        return len(self._alive)

    async def run(self, advance: Callable[[int], None]) -> Tally:
        """Writes what the target lacks, and counts it there again."""
        if self._dimension is not None:
            await self._catalog.claim(self._dimension, personal=False)
        self._tally.removed = await self._erasures.carry_over(self._namespace, self._alive)
        batch: list[Parcel] = []
        async for item in self._contents():
            if isinstance(item, Parcel):
                batch.append(item)
                is_quick = self._dimension is not None and item.is_redacted
                if len(batch) >= (_BATCH_WITHOUT_MODELS if is_quick else _BATCH):
                    await self._take(batch)
                    advance(len(batch))
                    batch = []
        await self._take(batch)
        advance(len(batch))
        await self._verify()
        return self._tally

    async def _take(self, parcels: Sequence[Parcel]) -> None:
        tally = self._tally
        stored = await self._catalog.get([parcel.entry.id for parcel in parcels])
        whole = {records[0].id for records in await self._catalog.whole(list(stored.values()))}
        wanted = []
        for parcel in parcels:
            id = parcel.entry.id
            tally.read += 1
            if id in stored and stored[id].namespace != parcel.entry.namespace:
                tally.refused += 1
            elif id in whole and not _is_newer(parcel, stored[id]):
                tally.present += 1
                self._expected.add(id)
            elif id in self._erased:
                tally.erased += 1
            else:
                wanted.append(parcel)
        if wanted:
            await self._write(await self._records(wanted), stored)

    async def _records(self, parcels: Sequence[Parcel]) -> list[list[Record]]:
        tally, redactor = self._tally, self._catalog.redactor
        unpacked = await on_saving_thread(lambda: [unpack(each, redactor, self._key_change) for each in parcels])
        vectors = {text: v for each in parcels if self._dimension is not None for text, v in each.vectors.items()}
        for parcel, each in zip(parcels, unpacked, strict=True):
            tally.embedded += any(embedded_text(record) not in vectors for record in each.records)
            tally.checked += each.was_checked
            tally.redacted += each.was_redacted
            tally.documents += parcel.is_document
            tally.lost_names += each.lost_names
            tally.lost_originals += each.lost_original
        texts = dict.fromkeys(embedded_text(record) for each in unpacked for record in each.records)
        if new := [text for text in texts if text not in vectors]:
            vectors.update(zip(new, await self._catalog.embed_documents(new), strict=True))
        return [[replace(record, vector=vectors[embedded_text(record)]) for record in e.records] for e in unpacked]

    async def _write(self, entries: Sequence[Sequence[Record]], stored: dict[str, Record]) -> None:
        store = self._catalog.store
        personal = any(head.kind != MemoryKind.KNOWLEDGE for head, *_ in entries)
        await self._catalog.claim(len(entries[0][0].vector), personal=personal)
        # Heads last: where a store has no transactions, an entry appears with its head.
        await store.upsert([record for records in entries for record in reversed(records)])
        unwanted = [id for e in entries if e[0].id in stored for id in record_ids(stored[e[0].id])[len(e) :]]
        by_namespace = defaultdict(list)
        for head, *_ in entries:
            by_namespace[head.namespace].append(head)
        for namespace, heads in by_namespace.items():
            # Like every writer, it looks once more for an erasure that came meanwhile.
            erased = await self._erasures.ruled_out(namespace, [claim_of(to_entry([head])) for head in heads])
            unwanted += [id for head in heads if head.id in erased for id in record_ids(head)]
            self._expected.update(head.id for head in heads if head.id not in erased)
            self._tally.added += len(heads) - len(erased)
            self._tally.erased += len(erased)
            report(self._audit, audit_event("write", namespace, heads))
        if unwanted:
            await store.delete(unwanted)

    async def _verify(self) -> None:
        ids, found = list(self._expected), 0
        for start in range(0, len(ids), _BATCH_WITHOUT_MODELS):
            heads = await self._catalog.get(ids[start : start + _BATCH_WITHOUT_MODELS])
            found += len(await self._catalog.whole([head for head in heads.values() if is_head(head)]))
        self._tally.verified = found
        if found != len(ids):
            raise StoreError(f"The target holds {found:,} of the {len(ids):,} memories it should. Run this again.")


def _is_newer(parcel: Parcel, stored: Record) -> bool:
    """An old export must not turn the target's clock back."""
    ours, theirs = to_entry([stored]), parcel.entry
    if ours.created_at != theirs.created_at:
        return ours.created_at < theirs.created_at
    return ours.superseded_by is None and theirs.superseded_by is not None
