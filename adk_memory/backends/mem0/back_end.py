"""`mem0://`: mem0's hosted service behind the redaction."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence

from adk_memory.backends.base import RankingBackEnd, Search, StoredEntry
from adk_memory.backends.look import look_again
from adk_memory.backends.mem0 import rows
from adk_memory.backends.mem0.client import Mem0Client, Mem0Row
from adk_memory.backends.mem0.listings import Listings
from adk_memory.backends.notes import Anchors, Note, NoteKey, Notes
from adk_memory.entries import MemorySearchFilter
from adk_memory.errors import UnsupportedError
from adk_memory.privacy.redaction import Redactor

_MOST_RESULTS = 1000
_REVERSIBLE = {"adk_mode": "reversible"}


class Mem0BackEnd(RankingBackEnd):
    entries_a_write = 1

    def __init__(self, client: Mem0Client, redactor: Redactor) -> None:
        super().__init__(redactor)
        self._listings = Listings(client)
        self.notes = _Mem0Notes(client, self._listings)
        self.unsupported = {"facts": "The mem0 back end keeps no expiry, sources or history. Use a vector store."}
        self._client = client
        self._modes: list[Mem0Row] | None = None
        """The rows that say that the last write was reversible."""

    async def open(self) -> None:
        if self._modes is None:
            self._modes = await self._client.find(_REVERSIBLE)
            self.redactor.follow("reversible" if self._modes else None)

    async def put(self, entries: Sequence[StoredEntry]) -> None:
        await self._record_mode()
        for each in entries:
            # Each write follows a look for erasures, which has just listed the user.
            replaced = _rows_of([each], await self._listings.last(each.entry.namespace))
            for row in rows.to_rows(each):
                await self._client.add(row)
            look_again()
            if replaced:
                await self._delete(each.entry.namespace, replaced)

    async def search(self, search: Search) -> list[tuple[StoredEntry, float]]:
        filter = search.filter or MemorySearchFilter()
        # mem0 dates a memory by its arrival, so the times when things were said are compared here.
        wanted = _MOST_RESULTS if filter.since or filter.until else min(search.limit, _MOST_RESULTS)
        found = await self._client.search(search.text, rows.scope_tags(search.namespace, filter), wanted)
        parts = await self._listings.current(search.namespace) if any(rows.SPREAD in row.tags for row in found) else []
        matches = [(rows.from_row(row, own), row.score) for row, own in rows.with_parts(rows.distinct(found), parts)]
        return sorted((m for m in matches if m[0].passes(filter)), key=lambda m: -m[1])[: search.limit]

    async def get(
        self, ids: Sequence[str], namespace: str | None = None, *, to_erase: bool = False
    ) -> list[StoredEntry]:
        if namespace is None:
            found = [row for id in ids for row in await self._client.find(rows.id_tag(id))]
            spreads = [{rows.PARTS_OF: row.tags[rows.SPREAD]} for row in found if rows.SPREAD in row.tags]
            found += [part for tags in spreads for part in await self._client.find(tags)]
        else:
            found = list(await self._listings.current(namespace))
        return [rows.from_row(*each) for each in rows.with_parts(rows.distinct(_heads(ids, found)), found)]

    async def scan(
        self, namespace: str | None, filter: MemorySearchFilter | None = None, *, to_erase: bool = False
    ) -> AsyncIterator[StoredEntry]:
        if namespace is None:
            raise UnsupportedError("The mem0 back end can be listed only by namespace.")
        found = await self._listings.current(namespace)
        for row, parts in rows.with_parts(rows.distinct(found), found):
            if (each := rows.from_row(row, parts)).passes(filter):
                yield each

    async def remove(self, entries: Sequence[StoredEntry]) -> None:
        for namespace in {each.entry.namespace for each in entries}:
            self._listings.drop(namespace)
            await self._delete(namespace, _rows_of(entries, await self._listings.current(namespace)))

    async def clear(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        """Row by row: mem0's delete_all knows only its own user, which is everyone here."""
        scope = rows.scope_tags(namespace, MemorySearchFilter(session_id=session_id))
        for tags in (scope, rows.on_parts(scope)):
            await self._delete(namespace, await self._client.find(tags))

    async def close(self) -> None:
        self._client.close()

    def drop_cache(self, namespace: str) -> None:
        self._listings.drop(namespace)

    async def _delete(self, namespace: str, doomed: Sequence[Mem0Row]) -> None:
        try:
            await self._client.delete(doomed)
        finally:
            self._listings.drop(namespace)

    async def _record_mode(self) -> None:
        mode = self.redactor.mode_to_record("reversible" if self._modes else None)
        if mode == "reversible" and not self._modes:
            await self._client.add(Mem0Row("", "adk-memory mode", _REVERSIBLE))
            self._modes = await self._client.find(_REVERSIBLE)
        elif mode != "reversible" and self._modes:
            await self._client.delete(self._modes)
            self._modes = []


class _Mem0Notes(Notes):
    def __init__(self, client: Mem0Client, listings: Listings) -> None:
        super().__init__()
        self._client = client
        self._listings = listings

    async def read(self, namespace: str, keys: Collection[NoteKey]) -> Mapping[NoteKey, Note]:
        latest = rows.notes_in(await self._listings.current(namespace))
        return {key: latest[tag] for key in keys if (tag := rows.target_tag(key)) in latest}

    async def write(self, namespace: str, notes: Mapping[NoteKey, Note], anchors: Anchors = ()) -> None:
        await super().write(namespace, {}, anchors)
        for key, note in notes.items():
            await self._client.add(rows.note_row(namespace, key, note))
            look_again()


def _heads(ids: Sequence[str], among: Sequence[Mem0Row]) -> list[Mem0Row]:
    tags = {rows.id_tag(id)[rows.ENTRY] for id in ids}
    return [row for row in among if row.tags.get(rows.ENTRY) in tags]


def _rows_of(entries: Sequence[StoredEntry], among: Sequence[Mem0Row]) -> list[Mem0Row]:
    found = rows.with_parts(_heads([each.id for each in entries], among), among)
    return [each for row, parts in found for each in [row, *parts]]
