"""`mem0://`: mem0's hosted service behind the redaction."""

import uuid
from collections.abc import AsyncIterator, Collection, Mapping, Sequence

from adk_memory.backends.base import RankingBackEnd, Search, StoredEntry
from adk_memory.backends.mem0 import rows
from adk_memory.backends.mem0.client import Mem0Client, Mem0Row
from adk_memory.backends.notes import Anchors, Note, NoteKey, Notes
from adk_memory.entries import MemorySearchFilter
from adk_memory.errors import UnsupportedError
from adk_memory.privacy.redaction import Redactor

_MOST_RESULTS = 1000
_REVERSIBLE = {"adk_mode": "reversible"}
_ERASED_FOR, _ERASED, _ERASED_AT, _CHECKSUM = "adk_erased_for", "adk_erased", "adk_erased_at", "adk_erased_checksum"


class Mem0BackEnd(RankingBackEnd):
    entries_a_write = 1

    def __init__(self, client: Mem0Client, redactor: Redactor) -> None:
        super().__init__(redactor)
        self.notes = _Mem0Notes(client)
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
            replaced = await self._rows_of(each)
            for row in rows.to_rows(each):
                await _add(self._client, row)
            await self._client.delete(replaced)

    async def search(self, search: Search) -> list[tuple[StoredEntry, float]]:
        filter = search.filter or MemorySearchFilter()
        # mem0 dates a memory by its arrival, so the times when things were said are compared here.
        wanted = _MOST_RESULTS if filter.since or filter.until else min(search.limit, _MOST_RESULTS)
        found = await self._client.search(search.text, rows.scope_tags(search.namespace, filter), wanted)
        matches = [(await self._entry(row), row.score) for row in rows.distinct(found)]
        return sorted((m for m in matches if m[0].passes(filter)), key=lambda m: -m[1])[: search.limit]

    async def get(
        self, ids: Sequence[str], namespace: str | None = None, *, to_erase: bool = False
    ) -> list[StoredEntry]:
        owner = {} if namespace is None else rows.scope_tags(namespace)
        found = [row for id in ids for row in await self._client.find(owner | rows.id_tag(id))]
        return [await self._entry(row) for row in rows.distinct(found)]

    async def scan(
        self, namespace: str | None, filter: MemorySearchFilter | None = None, *, to_erase: bool = False
    ) -> AsyncIterator[StoredEntry]:
        if namespace is None:
            raise UnsupportedError("The mem0 back end can be listed only by namespace.")
        for row in rows.distinct(await self._client.find(rows.scope_tags(namespace, filter))):
            if (each := await self._entry(row)).passes(filter):
                yield each

    async def remove(self, entries: Sequence[StoredEntry]) -> None:
        for each in entries:
            await self._client.delete(await self._rows_of(each))

    async def clear(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        """Row by row: mem0's delete_all knows only its own user, which is everyone here."""
        scope = rows.scope_tags(namespace, MemorySearchFilter(session_id=session_id))
        for tags in (scope, rows.on_parts(scope)):
            await self._client.delete(await self._client.find(tags))

    async def close(self) -> None:
        self._client.close()

    async def _rows_of(self, stored: StoredEntry) -> list[Mem0Row]:
        found = await self._client.find(rows.scope_tags(stored.entry.namespace) | rows.id_tag(stored.id))
        return [each for row in found for each in [row, *await self._parts_of(row)]]

    async def _parts_of(self, row: Mem0Row) -> list[Mem0Row]:
        return await self._client.find({rows.PARTS_OF: row.tags[rows.SPREAD]}) if rows.SPREAD in row.tags else []

    async def _entry(self, row: Mem0Row) -> StoredEntry:
        return rows.from_row(row, await self._parts_of(row))

    async def _record_mode(self) -> None:
        mode = self.redactor.mode_to_record("reversible" if self._modes else None)
        if mode == "reversible" and not self._modes:
            await _add(self._client, Mem0Row("", "adk-memory mode", _REVERSIBLE))
            self._modes = await self._client.find(_REVERSIBLE)
        elif mode != "reversible" and self._modes:
            await self._client.delete(self._modes)
            self._modes = []


class _Mem0Notes(Notes):
    def __init__(self, client: Mem0Client) -> None:
        super().__init__()
        self._client = client

    async def read(self, namespace: str, keys: Collection[NoteKey]) -> Mapping[NoteKey, Note]:
        found = [row.tags for row in await self._client.find({_ERASED_FOR: rows.scope_tags(namespace)[rows.OWNER]})]
        found.sort(key=lambda tags: float(tags[_ERASED_AT]))
        latest = {tags[_ERASED]: Note(float(tags[_ERASED_AT]), tags.get(_CHECKSUM)) for tags in found}
        return {key: latest[tag] for key in keys if (tag := rows.target_tag(key)) in latest}

    async def write(self, namespace: str, notes: Mapping[NoteKey, Note], anchors: Anchors = ()) -> None:
        await super().write(namespace, {}, anchors)
        owner = rows.scope_tags(namespace)[rows.OWNER]
        for key, (at, checksum) in notes.items():
            tags = {
                _ERASED_FOR: owner,
                _ERASED: rows.target_tag(key),
                _ERASED_AT: str(at),
                _CHECKSUM: checksum or "-",
            }
            await _add(self._client, Mem0Row("", "adk-memory tombstone", tags))


async def _add(client: Mem0Client, row: Mem0Row) -> None:
    write = {rows.WRITE: uuid.uuid4().hex}
    await client.add(row.text, {**row.tags, **write}, found_by=write)
