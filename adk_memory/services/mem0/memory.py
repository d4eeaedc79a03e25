"""mem0's hosted service as a `Memory`. It is sent redacted text only, queries included."""

import asyncio
import time
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Literal

from adk_memory.core.base import Memory
from adk_memory.core.drafts import Draft, TurnMark, check_draft, check_key, check_text, redact_drafts, storable
from adk_memory.core.threads import on_saving_thread
from adk_memory.entries import MemoryEntry, MemoryMetadata, MemorySearchFilter, MemorySearchResult
from adk_memory.errors import InvalidInputError, UnsupportedError
from adk_memory.observability import AuditEvent, AuditHook, report, span
from adk_memory.privacy.detection import clear_detection_cache
from adk_memory.privacy.placeholders import restore
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor
from adk_memory.services.mem0 import rows as rows
from adk_memory.services.mem0.client import Mem0Client, Row

_MOST_RESULTS = 1000
_MARK_OWNER, _MARK_TARGET, _MARK_TIME = "adk_erased_for", "adk_erased", "adk_erased_at"


class Mem0Memory(Memory):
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
        key: str | None = None,
        policy: PrivacyPolicy | None = None,
        audit: AuditHook | None = None,
    ) -> None:
        self._client = Mem0Client(api_key, user_id, base_url)
        self._redactor = Redactor.from_settings(privacy, key=key, policy=policy, shared=True)
        self._audit = audit

    async def add(self, content: str, *, namespace: str, metadata: MemoryMetadata | None = None) -> MemoryEntry:
        entries = await self.add_many([Draft(content, metadata or MemoryMetadata())], namespace=namespace)
        if not entries:
            raise InvalidInputError("The memory was not stored: its user or session was erased meanwhile.")
        return entries[0]

    async def add_many(self, drafts: Sequence[Draft], *, namespace: str) -> list[MemoryEntry]:
        """Checks and redacts all, then sends them one by one. Returns them, less any that an erasure rules out."""
        check_key("namespace", namespace)
        started = time.time()
        for draft in drafts:
            check_draft(draft)
            if draft.metadata.expires_at or draft.metadata.sources or draft.supersedes:
                raise UnsupportedError("The mem0 back end keeps no expiry, sources or history. Use a vector store.")
        drafts = await self._unerased(list({draft.id: draft for draft in drafts}.values()), namespace, started)
        if not drafts:
            return []
        with span("save", drafts=len(drafts)):
            items = await on_saving_thread(lambda: redact_drafts(drafts, self._redactor, namespace))
            written: list[Row] = []
            refusals = []
            try:
                for item in items:
                    try:
                        written.append(await self._write(rows.to_row(item, self._redactor, namespace), item.draft))
                    except InvalidInputError as error:  # It would be refused every time, and hold up all after it.
                        refusals.append(str(error))
            finally:
                self._report("write", namespace, written)
            # An erasure leaves its mark and then deletes, so either it saw these rows or this sees its mark.
            kept = {draft.id for draft in await self._unerased(drafts, namespace, started)}
            await self.retract([draft.id for draft in drafts if draft.id not in kept], namespace=namespace)
            if refusals:
                raise InvalidInputError(f"{len(refusals)} of {len(items)} memories were not saved. {refusals[0]}")
            return [entry for entry in map(rows.to_entry, written) if entry.id in kept]

    async def search(
        self, query: str, *, namespace: str, limit: int = 10, filter: MemorySearchFilter | None = None
    ) -> list[MemorySearchResult]:
        check_key("namespace", namespace)
        if not isinstance(limit, int) or limit < 1:
            raise InvalidInputError("limit must be a whole number, 1 or more.")
        if not check_text("The query", query).strip():
            return []
        filter = filter or MemorySearchFilter()
        with span("search", limit=limit):
            [asked] = await asyncio.to_thread(self._redactor.redact, [query], scope=namespace)
            # mem0 dates a memory by its arrival, so the times when things were said are compared here.
            wanted = _MOST_RESULTS if filter.since or filter.until else min(limit, _MOST_RESULTS)
            tags = rows.scope_tags(namespace, filter.session_id, filter.kind)
            found = _distinct(await self._client.search(storable(asked.value), tags, wanted))
            found = sorted((row for row in found if _in_period(row, filter)), key=lambda row: -row.score)[:limit]
            entries = self._read(found, namespace, asked.originals)
        return [
            MemorySearchResult(entry=entry, score=row.score, signals={"mem0": row.score})
            for row, entry in zip(found, entries, strict=True)
        ]

    async def get(self, id: str) -> MemoryEntry | None:
        for row in await self._client.find(rows.id_tag(id)):
            return self._read([row], rows.to_entry(row).namespace, {})[0]
        return None

    async def entries(self, namespace: str) -> AsyncIterator[MemoryEntry]:
        """Every entry of the namespace as it is stored, in any order."""
        for row in _distinct(await self._client.find(rows.scope_tags(check_key("namespace", namespace)))):
            yield rows.to_entry(row)

    async def turns(self, namespace: str, session_id: str | None) -> dict[str, TurnMark]:
        """The place of each stored turn of a conversation, by its entry's id."""
        found = await self._client.find(rows.scope_tags(namespace, session_id))
        return {
            entry.id: turn
            for row in found
            if (turn := rows.turn_of(row)) and (entry := rows.to_entry(row)).metadata.session_id == session_id
        }

    async def delete(self, id: str) -> bool:
        return await self.delete_many([id]) > 0

    async def delete_many(self, ids: Sequence[str], *, namespace: str | None = None) -> int:
        """Erases entries for good, and counts them. A namespace limits it to its own."""
        erased = 0
        for id in dict.fromkeys(ids):
            tags = rows.id_tag(id) | ({} if namespace is None else rows.scope_tags(namespace))
            if found := await self._client.find(tags):
                owner = rows.to_entry(found[0]).namespace
                await self._leave_mark(owner, tags[rows.ENTRY])
                erased += await self._erase(owner, found)
        return erased

    async def retract(self, ids: Sequence[str], *, namespace: str) -> None:
        """Removes entries that may be saved again, such as the turns that a rewind undid."""
        for id in ids:
            await self._erase(namespace, await self._client.find(rows.scope_tags(namespace) | rows.id_tag(id)))

    async def clear(self, namespace: str, *, session_id: str | None = None) -> int:
        """Erases a namespace, or one conversation of it. Nothing said before now can be saved to it again."""
        check_key("namespace", namespace)
        tags = rows.scope_tags(namespace, None if session_id is None else check_key("session_id", session_id))
        await self._leave_mark(namespace, tags.get(rows.SESSION, tags[rows.OWNER]))
        # Row by row: mem0's delete_all knows only its own user, which is everyone here.
        return await self._erase(namespace, await self._client.find(tags))

    async def close(self) -> None:
        self._client.close()

    async def _write(self, row: Row, draft: Draft) -> Row:
        same_entry = {name: row.tags[name] for name in (rows.OWNER, rows.ENTRY)}
        replaced = [] if draft.turn else await self._client.find(same_entry)
        await self._client.add(row.text, row.tags, found_by={rows.WRITE: row.tags[rows.WRITE]})
        for old in replaced:
            await self._client.delete(old)
        return row

    def _read(self, found: Sequence[Row], namespace: str, spelled: Mapping[str, str]) -> list[MemoryEntry]:
        """Unseals what may be unsealed, and elsewhere shows only the names that the query itself spelled out."""
        entries, opened = [], []
        for row in found:
            rows.check_key_matches(row, self._redactor)
            if self._redactor.mode == "reversible" and rows.is_sealed(row):
                entries.append(rows.unseal(row, self._redactor))
                opened.append(row)
            else:
                entries.append(replace(rows.to_entry(row), content=restore(row.text, spelled)))
        self._report("reveal", namespace, opened)
        return entries

    async def _erase(self, namespace: str, found: Sequence[Row]) -> int:
        erased = []
        try:
            for row in found:
                await self._client.delete(row)
                erased.append(row)
        finally:
            clear_detection_cache()
            self._report("erase", namespace, _distinct(erased))
        return len(_distinct(erased))

    async def _leave_mark(self, namespace: str, target: str) -> None:
        """A session is saved whole after every turn. Without a mark, that would bring back what was erased."""
        write = {rows.WRITE: uuid.uuid4().hex}
        tags = {_MARK_OWNER: rows.scope_tags(namespace)[rows.OWNER], _MARK_TARGET: target, _MARK_TIME: str(time.time())}
        await self._client.add("adk-memory erasure mark", tags | write, found_by=write)

    async def _unerased(self, drafts: Sequence[Draft], namespace: str, started: float) -> list[Draft]:
        if not drafts:
            return []
        marks = await self._client.find({_MARK_OWNER: rows.scope_tags(namespace)[rows.OWNER]})
        erased_at = dict(sorted((mark.tags[_MARK_TARGET], float(mark.tags[_MARK_TIME])) for mark in marks))

        def is_newer_than_marks(draft: Draft) -> bool:
            since = min(started, draft.created_at.timestamp()) if draft.replayed else started
            targets = rows.scope_tags(namespace, draft.metadata.session_id) | rows.id_tag(draft.id)
            return all(erased_at.get(target, -inf) < since for target in targets.values())

        return list(filter(is_newer_than_marks, drafts))

    def _report(self, action: Literal["write", "erase", "reveal"], namespace: str, found: Sequence[Row]) -> None:
        if found:
            counts = sum((Counter(rows.details_of(row)["identifiers"]) for row in found), Counter[str]())
            event = AuditEvent(action=action, namespace=namespace, records=len(found), identifiers=dict(counts))
            report(self._audit, event)


def _distinct(found: Sequence[Row]) -> list[Row]:
    """mem0 chooses its own ids, so two saves that race can each leave a row for one entry."""
    return list({row.tags[rows.ENTRY]: row for row in found}.values())


def _in_period(row: Row, filter: MemorySearchFilter) -> bool:
    since, until = filter.since.timestamp() if filter.since else -inf, filter.until.timestamp() if filter.until else inf
    return since <= rows.to_entry(row).created_at.timestamp() < until
