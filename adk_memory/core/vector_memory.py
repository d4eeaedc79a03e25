"""Long-term memory over an embedder and a store. It redacts before either sees a word."""

import asyncio
import contextlib
import weakref
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from datetime import timedelta

from adk_memory.core.base import Memory
from adk_memory.core.catalog import Catalog
from adk_memory.core.drafts import Draft, check_draft, check_filter, check_key, check_text
from adk_memory.core.erasure import Eraser
from adk_memory.core.records import audit_event, is_head, to_entry, unseal
from adk_memory.core.retention import Retention
from adk_memory.core.search.names import QueryNames
from adk_memory.core.search.searcher import QUERY_CHARACTERS, Searcher
from adk_memory.core.terms import Vocabulary
from adk_memory.core.touch import RetrievalTouchBatcher, extract_vector_memory_ids
from adk_memory.core.writing import Writer
from adk_memory.embedders.base import Embedder
from adk_memory.embedders.spec import embedder_from_spec
from adk_memory.entries import MemoryEntry, MemoryMetadata, MemorySearchFilter, MemorySearchResult
from adk_memory.errors import ConfigurationError, InvalidInputError, UnsupportedError
from adk_memory.observability import AuditHook, report, span
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor
from adk_memory.stores.base import Record, SupportsTouch, VectorStore

_LAST_TOUCH_SECONDS = 2.0


class VectorMemory(Memory):
    """One instance serves any number of namespaces, threads and event loops.

    `privacy` and `key` fall back on ADK_MEMORY_PRIVACY and ADK_MEMORY_KEY. `ttl` is how long a memory lives.
    """

    def __init__(
        self,
        *,
        store: VectorStore,
        embedder: Embedder | str | None = None,
        privacy: str | None = None,
        key: str | None = None,
        policy: PrivacyPolicy | None = None,
        ttl: timedelta | None = None,
        audit: AuditHook | None = None,
    ) -> None:
        if not isinstance(store, VectorStore):
            raise ConfigurationError("A store needs the methods upsert, query, get, delete, clear and close.")
        if embedder is None or isinstance(embedder, str):
            embedder = embedder_from_spec(embedder)
        if not isinstance(embedder, Embedder):
            raise ConfigurationError(f"embedder takes an Embedder or a model's name, not {type(embedder).__name__}.")
        redactor = Redactor.from_settings(privacy, key=key, policy=policy, shared=getattr(store, "is_shared", False))
        self._audit = audit
        self._retention = Retention(ttl)
        self._catalog = Catalog(store, embedder, redactor)
        self._eraser = Eraser(self._catalog, audit)
        self._searcher = Searcher(self._catalog, self._retention)
        self._writer = Writer(self._catalog, self._eraser, self._searcher, audit)
        self._eraser.listeners.append(self._searcher.cache.drop)
        self._touches = RetrievalTouchBatcher(memory_client=store) if isinstance(store, SupportsTouch) else None
        if self._touches is not None:
            weakref.finalize(self, self._touches.close)

    async def add(self, content: str, *, namespace: str, metadata: MemoryMetadata | None = None) -> MemoryEntry:
        entries = await self.add_many([Draft(content, metadata or MemoryMetadata())], namespace=namespace)
        if not entries:
            raise InvalidInputError("The memory was not stored: its user, session or source was erased meanwhile.")
        return entries[0]

    async def add_many(self, drafts: Sequence[Draft], *, namespace: str) -> list[MemoryEntry]:
        """Stores a batch in one write. Returns the entries as stored, less any that an erasure rules out."""
        check_key("namespace", namespace)
        for draft in drafts:
            check_draft(draft)
        if not drafts:
            return []
        written = await self._writer.write([self._retention.stamp(draft) for draft in drafts], namespace)
        return [to_entry(records) for records in written]

    async def search(
        self,
        query: str,
        *,
        namespace: str,
        limit: int = 10,
        filter: MemorySearchFilter | None = None,
        history: bool = False,
        touch: bool = True,
    ) -> list[MemorySearchResult]:
        """The related entries, best first.

        With `history`, superseded facts count too. Without `touch`, the results do not count as used, for `prune`.
        """
        check_key("namespace", namespace)
        check_filter(filter)
        if not isinstance(limit, int) or limit < 1:
            raise InvalidInputError("limit must be a whole number, 1 or more.")
        if not check_text("The query", query).strip():
            return []
        with span("search", limit=limit) as current:
            matches = await self._searcher.search(query, namespace, limit, filter, history)
            vocabulary = Vocabulary(self._catalog.redactor.key, namespace)
            found = [record for match in matches for record in match.records]
            names = QueryNames(query[:QUERY_CHARACTERS], vocabulary, found)
            results = []
            for match in matches:
                entry, passage = self._read(match.records, match.passage)
                if not self._opens(match.records[0]):
                    entry, passage = replace(entry, content=names.show(entry.content)), passage and names.show(passage)
                score = sum(match.signals.values())
                results.append(MemorySearchResult(entry=entry, score=score, signals=match.signals, passage=passage))
            self._report_reveals(namespace, [match.records[0] for match in matches])
            current.set_attribute("results", len(results))
        if touch and self._touches is not None:
            self._touches.enqueue(extract_vector_memory_ids(results))
        return results

    async def get(self, id: str) -> MemoryEntry | None:
        heads = [head for head in await self._heads([id]) if not self._retention.has_expired(head)]
        for records in await self._catalog.whole(heads):
            entry, _ = self._read(records)
            self._report_reveals(entry.namespace, heads)
            return entry
        return None

    async def entries(
        self, namespace: str | None = None, *, filter: MemorySearchFilter | None = None
    ) -> AsyncIterator[MemoryEntry]:
        """Every entry as it is stored, in any order, superseded facts included. None means all namespaces."""
        if namespace is not None:
            check_key("namespace", namespace)
        check_filter(filter)
        async for record in self._catalog.scan(namespace, filter):
            if is_head(record) and not self._retention.has_expired(record):
                for records in await self._catalog.whole([record]):
                    yield to_entry(records)

    async def delete(self, id: str) -> bool:
        return await self.delete_many([id]) > 0

    async def delete_many(self, ids: Sequence[str], *, namespace: str | None = None) -> int:
        """Erases entries and the facts derived from them, and counts both. A namespace limits it to its own."""
        heads = [head for head in await self._heads(ids) if namespace in (None, head.namespace)]
        return await self._erase(heads)

    async def clear(self, namespace: str, *, session_id: str | None = None) -> int:
        """Erases a namespace, or one conversation of it. Nothing said before now can be saved to it again."""
        check_key("namespace", namespace)
        if session_id is None:
            return await self._eraser.erase_namespace(namespace)
        return await self._eraser.erase_session(namespace, check_key("session_id", session_id))

    async def prune(self, *, unused_for: timedelta | None = None, namespace: str | None = None) -> int:
        """Erases what has expired, and what was neither said nor retrieved within `unused_for`."""
        if namespace is not None:
            check_key("namespace", namespace)
        if self._touches is not None:
            await self._touches.flush()
        elif unused_for is not None:
            raise UnsupportedError("This store has no `touch` method, so it cannot tell what is in use.")
        return await self._erase(await self._retention.due(self._catalog.scan(namespace), unused_for))

    async def close(self) -> None:
        if self._touches is not None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._touches.flush(), _LAST_TOUCH_SECONDS)
            await self._touches.aclose()
        self._searcher.cache.drop()
        await self._catalog.store.close()

    async def _heads(self, ids: Sequence[str]) -> list[Record]:
        if isinstance(ids, str) or not all(isinstance(id, str) for id in ids):
            raise InvalidInputError("An id is a string, and several go in a list.")
        possible = []
        for id in ids:
            with contextlib.suppress(InvalidInputError):  # No entry can have such an id.
                possible.append(check_key("id", id))
        return list((await self._catalog.get(possible)).values())

    async def _erase(self, heads: Sequence[Record]) -> int:
        if not heads:
            await self._catalog.store.delete([])  # This may be the retry of an erasure whose bytes had to wait.
        by_namespace = defaultdict(list)
        for head in heads:
            by_namespace[head.namespace].append(head)
        return sum([await self._eraser.erase_entries(*each) for each in by_namespace.items()])

    def _opens(self, head: Record) -> bool:
        return self._catalog.redactor.mode == "reversible" and "sealed" in head.metadata

    def _read(self, records: Sequence[Record], passage: str | None = None) -> tuple[MemoryEntry, str | None]:
        if self._opens(records[0]):
            return unseal(records, self._catalog.redactor, passage)
        return to_entry(records), passage

    def _report_reveals(self, namespace: str, heads: Sequence[Record]) -> None:
        if opened := [head for head in heads if self._opens(head)]:
            report(self._audit, audit_event("reveal", namespace, opened))
