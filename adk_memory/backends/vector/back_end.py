"""An embedder and a vector store as a back end."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from adk_memory._util.workers import on_worker
from adk_memory.backends.base import BackEnd, StoredEntry
from adk_memory.backends.keywords import Names, Vocabulary
from adk_memory.backends.look import look_again
from adk_memory.backends.vector import journal, twins
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.index_cache import IndexCache
from adk_memory.backends.vector.notes import StoredNotes
from adk_memory.backends.vector.records import (
    PACKS,
    TELLS,
    bookkeeping_namespace,
    chunk_id,
    distilled,
    embedded_text,
    from_records,
    is_bookkeeping,
    is_head,
    names_of,
    record_ids,
    to_records,
    turn_of,
    under_key,
)
from adk_memory.backends.vector.retention import Retention
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import InvalidInputError
from adk_memory.stores.base import Record, SupportsKeywords, SupportsScrubbing, SupportsSwapping, Vector

_MOST_WITH_FACTS = 1000
_UNKNOWN_REMAINS = "The store does not say whether deleted bytes leave its disk."


class VectorBackEnd(BackEnd):
    def __init__(self, catalog: Catalog, retention: Retention) -> None:
        super().__init__(catalog.redactor)
        self.catalog = catalog
        self.retention = retention
        self.notes: StoredNotes = StoredNotes(catalog)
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
        held = await self.catalog.get(self.catalog.with_twins([each.id for each in entries]))
        if any(each.id in held and held[each.id].namespace != each.entry.namespace for each in entries):
            raise InvalidInputError("An id is taken in another namespace. Ids are global: choose another.")
        records = await on_worker(lambda: list(map(self._records, entries)))
        stored = [*held.values(), *(record for each in entries for record in each.records)]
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
                replaces=each.id in held or twins.twin_id(each.id) in held,
            )
            for each, own in zip(entries, embedded, strict=True)
        ]

    async def put(self, entries: Sequence[StoredEntry]) -> None:
        # Heads last: where a store has no transactions, an entry appears with its head.
        records = [record for each in entries for record in reversed(each.records)]
        added = _by_namespace([each for each in entries if not each.replaces])
        write = partial(self.catalog.put, [*records, *await journal.entries_for(self.catalog, added, exist=True)])
        if not (replaced := [each for each in entries if each.replaces]):
            return await write()
        await self._change(_by_namespace(replaced), write, records)
        if leftovers := await self._further_chunks(replaced):
            for namespace, ids in leftovers.items():
                await self._delete(namespace, ids)
            # Those may have been the end of another writer's text, which has just replaced ours.
            heads = await self.catalog.get([each.id for each in replaced])
            broken = heads.keys() - {own[0].id for own in await self.catalog.whole(list(heads.values()))}
            await self.put([each for each in replaced if each.id in broken])
        return None

    async def rewrite(self, namespace: str, ids: Sequence[str], change: twins.Change) -> None:
        """Writes what `change` makes of those records, and undoes nothing that others do to them meanwhile."""
        store = self.catalog.store
        async with journal.announced(self.catalog, {namespace: ids}, exist=None):
            if isinstance(store, SupportsSwapping):
                while (new := change(old := await store.get(ids))) and not await store.swap(old, new):
                    continue
            else:
                await twins.rewrite(store, ids, change, await self.catalog.blank_vector())
        look_again()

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
        leftovers = await self._further_chunks(entries)
        for namespace, ids in _by_namespace(entries).items():
            await self._delete(namespace, [*leftovers[namespace], *ids])
        await self._remove_receipts(entries)

    async def scrub(self) -> None:
        if isinstance(self.catalog.store, SupportsScrubbing):
            await self.catalog.store.scrub()

    async def clear(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        catalog = self.catalog
        if session_id is not None or not catalog.store_can(SupportsSwapping):
            # By id: chunks too whose head was never written, and what only a twin holds.
            records = [each async for each in catalog.scan(namespace, MemorySearchFilter(session_id=session_id))]
            ids = [each.id for each in sorted(records, key=is_head)]
            own = catalog.scan(twins.home(namespace), MemorySearchFilter(session_id=session_id))
            await self._delete(namespace, list(dict.fromkeys([*ids, *[each.metadata["of"][1] async for each in own]])))
        if session_id is None:
            async with journal.announced(catalog, {namespace: None}, exist=False):
                try:
                    await catalog.store.clear(namespace)
                finally:
                    self.cache.drop(namespace)
            await journal.trim(catalog, namespace, keep=1)
        await self._remove_receipts(found)

    async def tidy(self, namespace: str | None) -> None:
        """Packs or deletes the bookkeeping that can be."""
        marks, own_twins = defaultdict[str, list[Record]](list), []
        home = namespace and bookkeeping_namespace(namespace)
        for scope in [home, home + PACKS, twins.home(namespace)] if namespace and home else [None]:
            async for record in self.catalog.scan(scope):
                if is_bookkeeping(record):
                    marks[record.namespace.removesuffix(PACKS)].append(record)
                own_twins += [record] if twins.twin_of(record) else []
        for home, own in marks.items():
            await self.notes.tidy(home, own)
        if spent := await twins.spent(self.catalog.store, own_twins):
            await self.catalog.delete(spent)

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

    async def with_facts(self, namespace: str) -> list[StoredEntry] | None:
        """The entries that have facts or are still to be read. None if the index is the better way to them."""
        catalog, store = self.catalog, self.catalog.store
        if self.cache.holds(namespace) or not (await catalog.open() and catalog.marks_facts):
            return None
        if not isinstance(store, SupportsKeywords):
            return None
        hits = await store.query_terms(
            await catalog.blank_vector(), [TELLS], namespace=namespace, limit=_MOST_WITH_FACTS
        )
        heads = [under_key(hit.record, self.redactor.key) for hit in hits if hit.record.namespace == namespace]
        return await self._entries(heads, to_erase=False) if len(hits) < _MOST_WITH_FACTS else None

    async def add_facts(self, entries: Sequence[StoredEntry]) -> None:
        """To entries of one namespace, unless they have been erased, read or reworded meanwhile."""
        read = {each.id: each for each in entries}

        def with_facts(heads: Sequence[Record]) -> list[Record]:
            return [
                replace(head, metadata={**head.metadata, "facts": read[head.id].facts})
                for head in heads
                if "facts" not in head.metadata and embedded_text(head) == embedded_text(read[head.id].records[0])
            ]

        await self.rewrite(entries[0].entry.namespace, list(read), with_facts)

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
        return Index(vocabulary, self.retention)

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
        with self.cache.deleting(namespace, ids):
            await self._change({namespace: ids}, partial(self.catalog.delete, ids))

    async def _change(
        self, ids: Mapping[str, Sequence[str]], write: Callable[[], Awaitable[None]], records: Sequence[Record] = ()
    ) -> None:
        """Has `write` replace those ids with the records, or delete them, so that readers and rewrites can tell."""
        async with journal.announced(self.catalog, ids, exist=bool(records)):
            if self.catalog.store_can(SupportsSwapping):
                await write()
            else:
                await twins.change(self.catalog.store, ids, records, await self.catalog.blank_vector(), write)

    async def _remove_receipts(self, entries: Sequence[StoredEntry]) -> None:
        await self.notes.remove([distilled(e.entry.namespace, e.id, e.entry.created_at.timestamp()) for e in entries])

    async def _further_chunks(self, entries: Sequence[StoredEntry]) -> dict[str, list[str]]:
        """By namespace, the last first: the end of a longer text under the same id, which their heads do not count."""
        further: dict[str, list[str]] = defaultdict(list)
        counts, step = {each.id: len(record_ids(each.records[0])) for each in entries}, 1
        while asked := [chunk_id(id, count + n) for id, count in counts.items() for n in range(step)]:
            found = await self.catalog.get(asked)
            for each in filter(None, map(found.get, asked)):
                further[each.namespace].append(each.id)
            counts = {id: count + step for id, count in counts.items() if chunk_id(id, count + step - 1) in found}
            step *= 8
        return defaultdict(list, {namespace: ids[::-1] for namespace, ids in further.items()})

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
