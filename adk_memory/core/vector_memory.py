"""Long-term memory over an embedder and a store. It redacts before either sees a word."""

import asyncio
import contextlib
import weakref
from datetime import timedelta
from pathlib import Path

from adk_memory.core import erasure, reading
from adk_memory.core.bookkeeping import prune_bookkeeping
from adk_memory.core.catalog import Catalog
from adk_memory.core.drafts import check_key
from adk_memory.core.recall.request import Recalled, Request
from adk_memory.core.redacting_memory import RedactingMemory
from adk_memory.core.retention import Retention
from adk_memory.core.rotation import rotate
from adk_memory.core.search.reranker import Reranker
from adk_memory.core.touch import RetrievalTouchBatcher, extract_vector_memory_ids
from adk_memory.core.vector_back_end import VectorBackEnd
from adk_memory.embedders.base import Embedder
from adk_memory.embedders.spec import choose_embedder
from adk_memory.entries import MemorySearchFilter, MemorySearchResult
from adk_memory.errors import ConfigurationError, UnsupportedError
from adk_memory.observability import AuditHook
from adk_memory.privacy.keys import KeySource
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor
from adk_memory.stores.base import SupportsTouch, VectorStore

_LAST_TOUCH_SECONDS = 2.0


class VectorMemory(RedactingMemory):
    """One instance serves any number of namespaces, threads and event loops.

    `embedder`, `privacy` and `key` fall back on ADK_MEMORY_EMBEDDER, ADK_MEMORY_PRIVACY and ADK_MEMORY_KEY.
    `ttl` is how long a memory lives. `reranker` is a cross-encoder, by its Hugging Face name or from a folder.
    """

    back_end: VectorBackEnd

    def __init__(
        self,
        *,
        store: VectorStore,
        embedder: Embedder | str | None = None,
        privacy: str | None = None,
        key: KeySource | None = None,
        policy: PrivacyPolicy | str | Path | None = None,
        ttl: timedelta | None = None,
        audit: AuditHook | None = None,
        reranker: str | Path | None = None,
    ) -> None:
        if not isinstance(store, VectorStore):
            raise ConfigurationError("A store needs the methods upsert, query, get, delete, clear and close.")
        chosen, retention = choose_embedder(embedder), Retention(ttl)
        redactor = Redactor.from_settings(privacy, key=key, policy=policy, shared=getattr(store, "is_shared", False))
        catalog = Catalog(store, chosen, redactor, insists=bool(embedder))
        super().__init__(VectorBackEnd(catalog, retention, audit, None if reranker is None else Reranker(reranker)))
        self._touches = RetrievalTouchBatcher(memory_client=store) if isinstance(store, SupportsTouch) else None
        if self._touches is not None:
            weakref.finalize(self, self._touches.close)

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
        results = await reading.search(self.back_end, query, namespace, limit, filter, history)
        if touch and self._touches is not None:
            self._touches.enqueue(extract_vector_memory_ids(results))
        return results

    async def recall(self, request: Request) -> Recalled:
        recalled = await super().recall(request)
        if request.counts_as_use and self._touches is not None:
            self._touches.enqueue([each.said.entry.id for each in [*recalled.profile, *recalled.exchanges]])
        return recalled

    async def prune(self, *, unused_for: timedelta | None = None, namespace: str | None = None) -> int:
        """Erases what has expired, and what was neither said nor retrieved within `unused_for`."""
        if namespace is not None:
            check_key("namespace", namespace)
        if self._touches is not None:
            await self._touches.flush()
        elif unused_for is not None:
            raise UnsupportedError("This store has no `touch` method, so it cannot tell what is in use.")
        due = await self.back_end.retention.due(self.back_end.catalog.heads(namespace), unused_for)
        await prune_bookkeeping(self.back_end.catalog, namespace)
        return await erasure.erase_ids(self.back_end, due, copies=False)

    async def rotate_key(self) -> int:
        """Moves the store from the old key to the new one of `key=[new, old]`, and counts the memories it rewrote.

        The store stays in use meanwhile. If it is cut short, call it again.
        """
        return await rotate(self.back_end)

    async def close(self) -> None:
        if self._touches is not None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._touches.flush(), _LAST_TOUCH_SECONDS)
            await self._touches.aclose()
        await super().close()
