"""An embedder and a vector store as a back end."""

import random
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import replace

from adk_memory._util.workers import on_worker
from adk_memory.backends.base import BackEnd, StoredEntry
from adk_memory.backends.keywords import Names, Vocabulary, digest
from adk_memory.backends.notes import ConversationKey, Note, NoteKey, Notes, TurnPlace
from adk_memory.backends.vector import journal
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.index_cache import IndexCache, has_a_feed
from adk_memory.backends.vector.records import (
    anchor_record,
    bookkeeping_namespace,
    chunk_id,
    embedded_text,
    from_records,
    is_head,
    names_of,
    note_id,
    record_ids,
    to_records,
    turn_of,
)
from adk_memory.backends.vector.retention import Retention
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import InvalidInputError
from adk_memory.settings import DEFAULT_EMBEDDER
from adk_memory.stores.base import Record, SupportsKeywords, SupportsScrubbing, Vector

_UNKNOWN_REMAINS = "The store does not say whether deleted bytes leave its disk."


class VectorBackEnd(BackEnd):
    def __init__(self, catalog: Catalog, retention: Retention) -> None:
        super().__init__(catalog.redactor)
        self.catalog = catalog
        self.retention = retention
        self.notes: _StoredNotes = _StoredNotes(catalog)
        self.has_local_keywords = getattr(catalog.store, "is_shared", True) is False  # An unknown store is remote.
        self.leaves_behind = getattr(catalog.store, "leaves_behind", _UNKNOWN_REMAINS)
        self.cache = IndexCache()

    async def open(self) -> None:
        await self.catalog.open()
        self.is_in_process = self.has_local_keywords and self.catalog.embedder.is_local

    async def prepare(
        self, entries: Sequence[StoredEntry], vectors: Mapping[str, Vector] | None = None
    ) -> Sequence[StoredEntry]:
        """Gives each its records, and embeds the texts for which neither the store nor `vectors` has one."""
        before = await self.catalog.get([each.id for each in entries])
        if any(each.id in before and before[each.id].namespace != each.entry.namespace for each in entries):
            raise InvalidInputError("An id is taken in another namespace. Ids are global: choose another.")
        records = await on_worker(lambda: list(map(self._records, entries)))
        stored = [*before.values(), *(record for each in entries for record in each.records)]
        known = {**{embedded_text(record): record.vector for record in stored}, **(vectors or {})}
        texts = dict.fromkeys(embedded_text(record) for each in records for record in each)
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, await self.catalog.embed_documents(new), strict=True))
        embedded = [[replace(record, vector=known[embedded_text(record)]) for record in each] for each in records]
        is_personal = any(each.entry.metadata.kind != MemoryKind.KNOWLEDGE for each in entries)
        await self.catalog.write_identity(len(embedded[0][0].vector), personal=is_personal)
        return [
            replace(
                each,
                entry=from_records(own).entry,
                records=own,
                leftovers=record_ids(before[each.id])[len(own) :] if each.id in before else (),
            )
            for each, own in zip(entries, embedded, strict=True)
        ]

    async def put(self, entries: Sequence[StoredEntry]) -> None:
        # Heads last: where a store has no transactions, an entry appears with its head.
        await self.put_records([record for each in entries for record in reversed(each.records)])
        for each in (each for each in entries if each.leftovers):
            await self._delete(each.entry.namespace, each.leftovers[::-1])
        for each in (each for each in entries if each.corrected_at):
            await self._delete_further_chunks(each)

    async def put_records(self, records: Sequence[Record]) -> None:
        ids = defaultdict(list)
        for record in records:
            ids[record.namespace].append(record.id)
        await self.catalog.store.upsert([*records, *await self._journal(ids, exist=True)])

    async def get(
        self, ids: Sequence[str], namespace: str | None = None, *, to_erase: bool = False
    ) -> list[StoredEntry]:
        found = (await self.catalog.get(ids)).values()
        return await self._entries([each for each in found if namespace in (None, each.namespace)], to_erase)

    async def scan(
        self, namespace: str | None, filter: MemorySearchFilter | None = None, *, to_erase: bool = False
    ) -> AsyncIterator[StoredEntry]:
        async for record in self.catalog.scan(namespace, filter):
            for each in await self._entries([record], to_erase):
                yield each

    async def remove(self, entries: Sequence[StoredEntry]) -> None:
        for namespace, ids in _by_namespace(entries).items():
            await self._delete(namespace, ids)

    async def scrub(self) -> None:
        if isinstance(self.catalog.store, SupportsScrubbing):
            await self.catalog.store.scrub()

    async def clear(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        if session_id is not None:  # Chunks too whose head was never written.
            records = self.catalog.scan(namespace, MemorySearchFilter(session_id=session_id))
            return await self._delete(namespace, [r.id for r in sorted([r async for r in records], key=is_head)])
        try:
            await self.catalog.store.clear(namespace)
        finally:
            self.cache.drop(namespace)
        if entries := await self._journal({namespace: None}, exist=False):
            await self.catalog.store.upsert(entries)
            await journal.trim(self.catalog, namespace, keep=1)
        return None

    async def close(self) -> None:
        self.cache.drop()
        await self.catalog.store.close()

    async def turns(self, namespace: str, session_id: str | None) -> list[StoredEntry]:
        if (index := await self.nearby_index(namespace)) is None:
            return await super().turns(namespace, session_id)
        rows = index.in_session(session_id).nonzero()[0] if session_id else range(len(index))
        own = (index.records[row] for row in rows)
        return await self._entries([r for r in own if r.session_id == session_id and turn_of(r)], to_erase=True)

    async def derived(self, namespace: str) -> list[StoredEntry]:
        """At least all that were drawn from other entries."""
        if not self.cache.holds(namespace):
            facts = MemorySearchFilter(kind=MemoryKind.SEMANTIC)
            return [each async for each in self.scan(namespace, facts, to_erase=True)]
        index = await self.index(namespace)
        return await self._entries([index.records[row] for row in index.facts], to_erase=True)

    async def index(self, namespace: str) -> Index:
        """All of a namespace as it now is."""
        index = await self.nearby_index(namespace, if_it_fits=False)
        assert index is not None
        return index

    async def nearby_index(self, namespace: str, *, if_it_fits: bool = True) -> Index | None:
        """The same, unless it is on a server and too large to hold."""
        is_written = await self.catalog.open()
        empty = self.empty_index(namespace)
        return await self.cache.current(self.catalog, namespace, empty, if_it_fits=if_it_fits) if is_written else empty

    def empty_index(self, namespace: str) -> Index:
        vocabulary = Vocabulary(self.catalog.redactor.key, namespace)
        return Index(vocabulary, self.retention, reads_vectors=self.catalog.embedder.name == DEFAULT_EMBEDDER)

    async def names_behind(self, namespace: str, suffixes: Collection[str]) -> Names:
        catalog = self.catalog
        if not await catalog.open():
            return {}
        if (index := await self.nearby_index(namespace)) is not None:
            return {suffix: index.names[suffix] for suffix in suffixes if suffix in index.names}
        if not isinstance(catalog.store, SupportsKeywords) or len(suffixes) > 8:
            return names_of([record async for record in catalog.scan(namespace)])
        vector, holders = await catalog.blank_vector(), []
        for term in map(Vocabulary(self.redactor.key, namespace).pseudonym_term, suffixes):
            holders += await catalog.store.query_terms(vector, [term], namespace=namespace, limit=50)
        return names_of([hit.record for hit in holders])

    def drop_cache(self, namespace: str) -> None:
        self.catalog.embedder.clear_cache()

    async def _delete(self, namespace: str, ids: Sequence[str]) -> None:
        try:
            await self.catalog.store.delete(ids)
        except BaseException:
            self.cache.drop(namespace)  # Some may have gone.
            raise
        finally:
            if entries := await self._journal({namespace: ids}, exist=False):
                await self.catalog.store.upsert(entries)
        self.cache.forget(namespace, ids)

    async def _delete_further_chunks(self, stored: StoredEntry) -> None:
        """A correction that was cut short may have left the end of the old text, which its head no longer counts."""
        further: list[str] = []
        while found := await self.catalog.get(
            [chunk_id(stored.id, len(stored.records) + len(further) + n) for n in range(50)]
        ):
            further += found
        if further:
            await self._delete(stored.entry.namespace, further[::-1])

    async def _journal(self, touched: Mapping[str, Sequence[str] | None], *, exist: bool) -> list[Record]:
        entries: list[Record] = []
        for namespace, ids in () if has_a_feed(self.catalog) else touched.items():
            if random.random() < 2 / journal.KEPT_ENTRIES:
                await journal.trim(self.catalog, namespace)
            entries += await journal.entry_for(self.catalog, namespace, ids, exist=exist)
        return entries

    def _records(self, stored: StoredEntry) -> list[Record]:
        if not stored.records:
            layers = self.redactor.key.layers if self.redactor.key else []
            key = next((each for each in layers if each.fingerprint == stored.key), None)
            return to_records(stored, Vocabulary(key, stored.entry.namespace))
        # An old fact that is now superseded. Its terms stay, as this process may lack their key.
        return [
            replace(r, metadata={**r.metadata, "superseded_by": stored.entry.superseded_by}) for r in stored.records
        ]

    async def _entries(self, records: Sequence[Record], to_erase: bool) -> list[StoredEntry]:
        heads = [
            record for record in records if is_head(record) and (to_erase or not self.retention.has_expired(record))
        ]
        return list(map(from_records, [[head] for head in heads] if to_erase else await self.catalog.whole(heads)))


def _by_namespace(entries: Sequence[StoredEntry]) -> dict[str, list[str]]:
    """The ids of their records, each head after its chunks."""
    ids: dict[str, list[str]] = defaultdict(list)
    for each in entries:
        ids[each.entry.namespace] += reversed(record_ids(each.records[0]))
    return ids


def notes_among(records: Mapping[str, Record], targets: Collection[NoteKey]) -> dict[NoteKey, Note]:
    found = ((target, records.get(note_id(target))) for target in targets)
    return {target: Note(each.created_at, each.metadata.get("checksum")) for target, each in found if each}


class _StoredNotes(Notes):
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    async def read(self, namespace: str, keys: Collection[NoteKey]) -> Mapping[NoteKey, Note]:
        return notes_among(await self._catalog.get(list(map(note_id, keys))), keys)

    async def write(self, namespace: str, notes: Mapping[NoteKey, Note]) -> None:
        vector, home = await self._catalog.blank_vector(), bookkeeping_namespace(namespace)
        await self._catalog.store.upsert(
            [
                Record(id=note_id(key), namespace=home, vector=vector, created_at=at, metadata={"checksum": value})
                for key, (at, value) in notes.items()
            ]
        )

    async def remove(self, keys: Collection[NoteKey]) -> None:
        await self._catalog.store.delete(list(map(note_id, keys)))

    async def anchors(self, conversation: ConversationKey) -> frozenset[TurnPlace]:
        namespace, session_id = conversation
        own = MemorySearchFilter(session_id=digest(session_id))
        return frozenset(
            [place async for r in self._catalog.scan(bookkeeping_namespace(namespace), own) if (place := turn_of(r))]
        )

    async def change_anchors(
        self, conversation: ConversationKey, *, add: Collection[TurnPlace] = (), remove: Collection[TurnPlace] = ()
    ) -> None:
        if add:
            vector = await self._catalog.blank_vector()
            await self._catalog.store.upsert([anchor_record(conversation, place, vector) for place in add])
        if remove:
            await self._catalog.store.delete([anchor_record(conversation, place).id for place in remove])
