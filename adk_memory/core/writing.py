"""From a draft to the store: redact, then embed, then write."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace

from adk_memory.core.catalog import Catalog
from adk_memory.core.drafts import Draft, RedactedDraft, redact_drafts
from adk_memory.core.erasure import Claim, Eraser
from adk_memory.core.records import audit_event, names_of, record_ids, to_records, with_fields
from adk_memory.core.search.searcher import Searcher
from adk_memory.core.terms import Names, Vocabulary, suffixes
from adk_memory.core.threads import on_saving_thread
from adk_memory.entries import MemoryKind
from adk_memory.errors import InvalidInputError
from adk_memory.observability import AuditHook, report, span
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.stores.base import Record, SupportsKeywords


class Writer:
    def __init__(self, catalog: Catalog, eraser: Eraser, searcher: Searcher, audit: AuditHook | None) -> None:
        self._searcher = searcher
        self._catalog = catalog
        self._eraser = eraser
        self._audit = audit

    async def write(self, drafts: Sequence[Draft], namespace: str) -> list[list[Record]]:
        """Stores the drafts in one upsert, and returns the records of each that no erasure had overtaken."""
        started = time.time()
        drafts = list({draft.id: draft for draft in drafts}.values())
        with span("save", drafts=len(drafts)) as current:
            claims = {draft.id: _claim(draft, started) for draft in drafts}
            erased = await self._eraser.defeated(namespace, list(claims.values()))
            drafts = [draft for draft in drafts if draft.id not in erased]
            if not drafts:
                return []
            stored = await self._catalog.get([id for draft in drafts for id in (draft.id, *draft.supersedes)])
            if any(record.namespace != namespace for record in stored.values()):
                raise InvalidInputError("An id is taken in another namespace. Ids are global: choose another.")

            entries = await self._embedded(await self._redacted(drafts, namespace), stored)
            for draft, (head, *_) in zip(drafts, entries, strict=True):
                if draft.replayed:
                    claims[draft.id] = replace(claims[draft.id], replayed_text=head.text)
            superseded = await self._superseded(drafts, stored)
            claims |= {head.id: Claim(head.id, head.session_id, started) for head, *_ in superseded}

            personal = any(draft.metadata.kind != MemoryKind.KNOWLEDGE for draft in drafts)
            await self._catalog.claim(len(entries[0][0].vector), personal=personal)
            # Once begun, the write goes on to its check for erasures even if the caller is cancelled.
            written = await asyncio.shield(self._commit(namespace, entries, superseded, claims, stored))
            current.set_attribute("entries", len(written))
            return written

    async def _redacted(self, drafts: Sequence[Draft], namespace: str) -> list[list[Record]]:
        redactor = self._catalog.redactor
        items = await on_saving_thread(lambda: redact_drafts(drafts, redactor, namespace))
        vocabulary = Vocabulary(redactor.key, namespace)
        inherited = await self._names_in_store(items, vocabulary)
        return await on_saving_thread(
            lambda: [to_records(i, {**inherited, **vocabulary.names(i.originals)}, redactor, namespace) for i in items]
        )

    async def _names_in_store(self, items: Sequence[RedactedDraft], vocabulary: Vocabulary) -> Names:
        """A model may write a pseudonym that it read. The memory it writes is then found by the same name."""
        unknown = {suffix for item in items for suffix in suffixes(item.draft.content)}
        catalog, namespace = self._catalog, vocabulary.namespace
        if not unknown or vocabulary.key is None or not await catalog.open():
            return {}
        if (index := await self._searcher.whole_index(namespace)) is not None:
            return {suffix: index.names[suffix] for suffix in unknown if suffix in index.names}
        if not isinstance(catalog.store, SupportsKeywords) or len(unknown) > 8:
            return names_of([record async for record in catalog.scan(namespace)])
        vector, holders = await catalog.blank_vector(), []
        for suffix in unknown:
            term = vocabulary.pseudonym_term(suffix)
            holders += await catalog.store.query_terms(vector, [term], namespace=namespace, limit=50)
        return names_of([hit.record for hit in holders])

    async def _embedded(self, entries: list[list[Record]], stored: dict[str, Record]) -> list[list[Record]]:
        # Plain tags: a pseudonym's random letters would only blur the meaning.
        vectors = {as_plain_tags(record.text): record.vector for record in stored.values()}
        texts = [[as_plain_tags(record.text).strip() or "." for record in records] for records in entries]
        if new := list(dict.fromkeys(text for each in texts for text in each if text not in vectors)):
            vectors.update(zip(new, await self._catalog.embed_documents(new), strict=True))
        return [
            [replace(record, vector=vectors[text]) for record, text in zip(records, each, strict=True)]
            for records, each in zip(entries, texts, strict=True)
        ]

    async def _superseded(self, drafts: Sequence[Draft], stored: dict[str, Record]) -> list[list[Record]]:
        successor = {old: draft.id for draft in drafts for old in draft.supersedes if old in stored and old != draft.id}
        return [
            [with_fields(record, {"superseded_by": successor[records[0].id]}) for record in records]
            for records in await self._catalog.whole([stored[old] for old in successor])
        ]

    async def _commit(
        self,
        namespace: str,
        entries: list[list[Record]],
        superseded: list[list[Record]],
        claims: dict[str, Claim],
        stored: dict[str, Record],
    ) -> list[list[Record]]:
        erased = await self._eraser.defeated(namespace, list(claims.values()))
        entries = [each for each in entries if each[0].id not in erased]
        kept = {each[0].id for each in entries}
        superseded = [s for s in superseded if s[0].id not in erased and s[0].metadata["superseded_by"] in kept]
        if not entries:
            return []
        # Where a store has no transactions, an entry appears with its head, and an old fact yields after the new.
        records = [record for each in [*entries, *superseded] for record in reversed(each)]
        await self._catalog.store.upsert(records)

        erased = await self._eraser.defeated(namespace, list(claims.values()))
        unwanted = [record.id for each in [*entries, *superseded] if each[0].id in erased for record in each]
        unwanted += [id for e in entries if e[0].id in stored for id in record_ids(stored[e[0].id])[len(e) :]]
        if unwanted:
            await self._catalog.store.delete(unwanted)

        report(self._audit, audit_event("write", namespace, [each[0] for each in entries]))
        return [each for each in entries if each[0].id not in erased]


def _claim(draft: Draft, started: float) -> Claim:
    since = min(started, draft.created_at.timestamp()) if draft.replayed else started
    sources = {id: date.timestamp() for id, date in draft.metadata.sources.items()}
    return Claim(draft.id, draft.metadata.session_id, since, sources)
