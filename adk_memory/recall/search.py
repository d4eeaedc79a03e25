"""From a query to the stored entries that answer it."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from adk_memory.entries import MemorySearchFilter
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.recall.candidates import NEAREST, IndexCache, Pool
from adk_memory.recall.catalog import Catalog
from adk_memory.recall.drafts import storable
from adk_memory.recall.index import Index
from adk_memory.recall.ranking import rank
from adk_memory.recall.records import entry_id, is_head
from adk_memory.recall.retention import Retention
from adk_memory.recall.terms import Vocabulary
from adk_memory.stores.base import Record, SupportsChanges

QUERY_CHARACTERS = 2000


@dataclass(frozen=True)
class Match:
    records: Sequence[Record]
    signals: Mapping[str, float]
    passage: str | None


class Searcher:
    def __init__(self, catalog: Catalog, retention: Retention) -> None:
        self._catalog = catalog
        self._retention = retention
        self._cache = IndexCache()

    def drop(self, namespace: str) -> None:
        self._cache.drop(namespace)

    def drop_all(self) -> None:
        self._cache.drop()

    async def search(
        self, query: str, namespace: str, limit: int, filter: MemorySearchFilter | None, history: bool
    ) -> list[Match]:
        catalog = self._catalog
        if not await catalog.open():
            return []
        vocabulary = Vocabulary(catalog.redactor.key, namespace)
        keywords = vocabulary.keywords(query)
        text = query
        if not catalog.embedder.is_local:
            text = (await asyncio.to_thread(catalog.redactor.redact, [query], scope=namespace))[0].value
        vector = await catalog.embed_query(storable(as_plain_tags(text)))
        empty = Index(vocabulary, self._retention)
        if isinstance(catalog.store, SupportsChanges):
            index = await self._cache.current(catalog.store, namespace, empty)
            similarities = index.similarities(vector) if index else None
        else:
            pool = Pool(catalog.store, vector, namespace, filter, empty)
            if await pool.add_nearest(max(NEAREST, 2 * limit)):
                await pool.add_holders(keywords)
                eligible = pool.index.eligible(filter, now=time.time(), history=history)
                await pool.add_neighbours(
                    [r for r, _ in islice(rank(pool.index, pool.similarities, keywords, eligible), 30)]
                )
            index, similarities = pool.index, pool.similarities
        if not index:
            return []
        best = {}
        seen = set()
        for row, signals in rank(
            index, similarities, keywords, index.eligible(filter, now=time.time(), history=history)
        ):
            record = index.records[row]
            same = record.metadata.get("whole", record.text)
            if same not in seen:
                seen.add(same)
                best[entry_id(record)] = (record, signals)
            if len(best) == limit:
                break
        fetched = await catalog.get([id for id, (record, _) in best.items() if not is_head(record)])
        heads = [fetched.get(id, record) for id, (record, _) in best.items()]
        matches = []
        for records in await catalog.whole([head for head in heads if is_head(head)]):
            record, signals = best[records[0].id]
            matches.append(Match(records, signals, record.text if len(records) > 1 else None))
        return matches
