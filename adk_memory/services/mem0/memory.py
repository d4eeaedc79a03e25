"""mem0's hosted service as a `Memory`. It is sent redacted text only, queries included."""

import uuid
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from pathlib import Path

from adk_memory.core.back_end import BackEnd, Search, Tombstone
from adk_memory.core.erasure import erase_entries
from adk_memory.core.redacting_memory import RedactingMemory
from adk_memory.core.stored import Match, StoredEntry, Target, TurnPlace
from adk_memory.entries import MemorySearchFilter
from adk_memory.errors import UnsupportedError
from adk_memory.observability import AuditHook
from adk_memory.privacy.keys import KeySource
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor
from adk_memory.services.mem0 import rows
from adk_memory.services.mem0.client import Mem0Client, Row

_MOST_RESULTS = 1000
_REVERSIBLE = {"adk_mode": "reversible"}
_ERASED_FOR, _ERASED, _ERASED_AT, _CHECKSUM = "adk_erased_for", "adk_erased", "adk_erased_at", "adk_erased_checksum"


class Mem0Memory(RedactingMemory):
    """Keeps any number of namespaces apart under one mem0 user.

    The first three arguments fall back on MEM0_API_KEY, MEM0_USER_ID and MEM0_BASE_URL, and the rest are as for
    `VectorMemory`.
    """

    def __init__(
        self,
        *,
        api_key: str | None = None,
        user_id: str | None = None,
        base_url: str | None = None,
        privacy: str | None = None,
        key: KeySource | None = None,
        policy: PrivacyPolicy | str | Path | None = None,
        audit: AuditHook | None = None,
    ) -> None:
        client = Mem0Client(api_key, user_id, base_url)
        super().__init__(
            Mem0BackEnd(client, Redactor.from_settings(privacy, key=key, policy=policy, shared=True), audit)
        )

    async def turns(self, namespace: str, session_id: str | None) -> dict[str, TurnPlace]:
        """The place of each stored turn of a conversation, by its entry's id."""
        return {each.id: each.turn for each in await self.back_end.turns(namespace, session_id) if each.turn}

    async def retract(self, ids: Sequence[str], *, namespace: str) -> None:
        """Removes entries that may be saved again, such as the turns that a rewind undid."""
        found = [each for each in await self.back_end.get(ids, to_erase=True) if each.entry.namespace == namespace]
        await erase_entries(self.back_end, namespace, found, for_good=False)


class Mem0BackEnd(BackEnd):
    entries_a_write = 1

    def __init__(self, client: Mem0Client, redactor: Redactor, audit: AuditHook | None) -> None:
        super().__init__(redactor, audit)
        self.unsupported = {"facts": "The mem0 back end keeps no expiry, sources or history. Use a vector store."}
        self._client = client
        self._modes: list[Row] | None = None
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
                await self._add(row)
            await self._client.delete(replaced)

    async def search(self, search: Search) -> list[Match]:
        filter = search.filter or MemorySearchFilter()
        # mem0 dates a memory by its arrival, so the times when things were said are compared here.
        wanted = _MOST_RESULTS if filter.since or filter.until else min(search.limit, _MOST_RESULTS)
        found = await self._client.search(search.text, rows.scope_tags(search.namespace, filter), wanted)
        matches = [Match(await self._entry(row), {"mem0": row.score}) for row in rows.distinct(found)]
        return sorted((m for m in matches if m.stored.passes(filter)), key=lambda m: -m.signals["mem0"])[: search.limit]

    async def get(self, ids: Sequence[str], *, to_erase: bool = False) -> list[StoredEntry]:
        found = [row for id in ids for row in await self._client.find(rows.id_tag(id))]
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

    async def remove_all(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        """Row by row: mem0's delete_all knows only its own user, which is everyone here."""
        scope = rows.scope_tags(namespace, MemorySearchFilter(session_id=session_id))
        for tags in (scope, rows.on_parts(scope)):
            await self._client.delete(await self._client.find(tags))

    async def close(self) -> None:
        self._client.close()

    async def tombstones(self, namespace: str, targets: Collection[Target]) -> Mapping[Target, Tombstone]:
        found = [row.tags for row in await self._client.find({_ERASED_FOR: rows.scope_tags(namespace)[rows.OWNER]})]
        found.sort(key=lambda tags: float(tags[_ERASED_AT]))
        latest = {tags[_ERASED]: Tombstone(float(tags[_ERASED_AT]), tags.get(_CHECKSUM)) for tags in found}
        return {target: latest[tag] for target in targets if (tag := rows.target_tag(target)) in latest}

    async def put_tombstones(self, namespace: str, tombstones: Mapping[Target, Tombstone]) -> None:
        owner = rows.scope_tags(namespace)[rows.OWNER]
        for target, (at, checksum) in tombstones.items():
            tags = {
                _ERASED_FOR: owner,
                _ERASED: rows.target_tag(target),
                _ERASED_AT: str(at),
                _CHECKSUM: checksum or "-",
            }
            await self._add(Row("", "adk-memory tombstone", tags))

    async def _rows_of(self, stored: StoredEntry) -> list[Row]:
        found = await self._client.find(rows.scope_tags(stored.entry.namespace) | rows.id_tag(stored.id))
        return [each for row in found for each in [row, *await self._parts_of(row)]]

    async def _parts_of(self, row: Row) -> list[Row]:
        return await self._client.find({rows.PARTS_OF: row.tags[rows.SPREAD]}) if rows.SPREAD in row.tags else []

    async def _entry(self, row: Row) -> StoredEntry:
        return rows.from_row(row, await self._parts_of(row))

    async def _add(self, row: Row) -> None:
        write = {rows.WRITE: uuid.uuid4().hex}
        await self._client.add(row.text, {**row.tags, **write}, found_by=write)

    async def _record_mode(self) -> None:
        mode = self.redactor.mode_to_record("reversible" if self._modes else None)
        if mode == "reversible" and not self._modes:
            await self._add(Row("", "adk-memory mode", _REVERSIBLE))
            self._modes = await self._client.find(_REVERSIBLE)
        elif mode != "reversible" and self._modes:
            await self._client.delete(self._modes)
            self._modes = []
