"""From a query to the stored entries that answer it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from adk_memory.core.back_end import Search
from adk_memory.core.catalog import Catalog
from adk_memory.core.records import entry_id, from_records, is_head
from adk_memory.core.retention import Retention
from adk_memory.core.search.calibration import Calibration
from adk_memory.core.search.candidates import MOST_NEAREST, NEAREST, Pool
from adk_memory.core.search.index import Index
from adk_memory.core.search.index_cache import IndexCache, extend
from adk_memory.core.search.query import Query, parts_of
from adk_memory.core.search.ranking import Ranked, rank
from adk_memory.core.search.reranker import Reranker
from adk_memory.core.search.signals import Rows, Scored, Scores, best_of, score
from adk_memory.core.search.updates import with_updates
from adk_memory.core.stored import Match
from adk_memory.core.terms import Vocabulary
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.settings import DEFAULT_EMBEDDER

T = TypeVar("T")

_SEEDS = 30


@dataclass(frozen=True)
class Asked:
    """A query, read."""

    text: str = field(repr=False)
    query: Query
    vector: NDArray[np.float32]
    """Less what all texts share. Zero if the embedder made nothing of the text."""
    calibration: Calibration


class Searcher:
    def __init__(self, catalog: Catalog, retention: Retention, reranker: Reranker | None) -> None:
        self._catalog = catalog
        self._retention = retention
        self._reranker = reranker
        self._calibration: Calibration | None = None
        self._calibrating: asyncio.Future[Calibration] | None = None
        self.cache = IndexCache()

    async def search(self, search: Search) -> list[Match]:
        if not await self._catalog.open():
            return []
        # A user who is not in the cache is read while the model runs.
        reading = self.index(search.namespace) if search.labels else self.nearby_index(search.namespace)
        parts, whole = await asyncio.gather(self.read(search), reading)
        views = [(whole, asked, None) for asked in parts] if whole is not None else await self._pooled(search, parts)
        if not (index := views[0][0]):
            return []

        def work() -> list[Ranked]:
            eligible = index.eligible(search.filter, search.labels, history=search.history)
            scored = best_of([self.score(index, asked, eligible, similarities) for _, asked, similarities in views])
            prefer_newer = not (parts[0].query.periods or index.is_knowledge)
            return rank(index, scored, eligible, search.limit, prefer_newer=prefer_newer)

        return await self._matches(index, await self.compute(work, index, search.limit))

    async def read(self, search: Search) -> list[Asked]:
        """Each part of the query that is searched with."""
        vocabulary, texts = Vocabulary(self._catalog.redactor.key, search.namespace), parts_of(search.text)
        words = parts_of(search.words)
        asked = []
        for text, spelled in zip(texts, words if len(words) == len(texts) else texts, strict=True):
            embedded = await self._catalog.embed_query(as_plain_tags(text))
            calibration = self._calibration or await self._calibrate(len(embedded))
            query = Query.parse(spelled, vocabulary, embedded if self._has_default_vectors else None)
            asked.append(Asked(text, query, calibration.focus(embedded), calibration))
        return asked

    def score(self, index: Index, asked: Asked, eligible: Rows, similarities: Scores | None = None) -> Scored:
        """May block: call it through `compute`."""
        similarities = index.similarities(asked.vector) if similarities is None else similarities
        scored = score(index, asked.query, similarities * (asked.vector.any() / asked.calibration.noise), eligible)
        if not index.is_knowledge:
            scored = with_updates(index, scored, eligible, asked.query)
        return self._reranker.rescored(index, scored, asked.text) if self._reranker else scored

    async def compute(self, work: Callable[[], T], index: Index, results: int) -> T:
        """In a thread, unless it is quicker than the way there."""
        is_quick = results <= 100 and len(index) <= 20_000 and self._reranker is None
        return work() if is_quick else await asyncio.to_thread(work)

    async def index(self, namespace: str) -> Index:
        """All of a namespace as it now is."""
        index = await self.nearby_index(namespace, if_it_fits=False)
        assert index is not None
        return index

    async def nearby_index(self, namespace: str, *, if_it_fits: bool = True) -> Index | None:
        """The same, unless it is on a server and too large to hold."""
        is_written = await self._catalog.open()
        empty = self._empty(namespace)
        return await self.cache.current(self._catalog, namespace, empty, if_it_fits=if_it_fits) if is_written else empty

    @property
    def _has_default_vectors(self) -> bool:
        return self._catalog.embedder.name == DEFAULT_EMBEDDER

    def _empty(self, namespace: str) -> Index:
        vocabulary = Vocabulary(self._catalog.redactor.key, namespace)
        return Index(vocabulary, self._retention, reads_vectors=self._has_default_vectors)

    async def _pooled(self, search: Search, parts: Sequence[Asked]) -> Sequence[tuple[Index, Asked, Scores | None]]:
        """The likely records of a namespace too large to hold, with their similarities to each part of the query."""
        pools = await asyncio.gather(*(self._pool(search, asked) for asked in parts))
        index = pools[0].index
        for pool in pools[1:]:
            index = await extend(index, [r for r in pool.records if r.id not in index.row_of], vectors=False)
        return [(index, asked, pool.similarities(index)) for asked, pool in zip(parts, pools, strict=True)]

    async def _pool(self, search: Search, asked: Asked) -> Pool:
        towards = asked.vector if asked.vector.any() else await self._catalog.blank_vector()
        pool = Pool(self._catalog.store, towards, search.namespace, search.filter, self._empty(search.namespace))
        wanted = max(NEAREST, 2 * search.limit)
        while has_more := await pool.add_nearest(wanted):
            # A store cannot leave out what has expired or was superseded, and those may have filled the page.
            if pool.index.eligible(search.filter, history=search.history).mean() > 0.25 or wanted >= MOST_NEAREST:
                break
            wanted = MOST_NEAREST
        if has_more:
            await pool.add_holders(asked.query.keywords)
            await pool.add_periods(asked.query.periods)
            eligible = pool.index.eligible(search.filter, history=search.history)
            scored = score(pool.index, asked.query, pool.similarities(pool.index) / asked.calibration.noise, eligible)
            await pool.add_neighbours(
                [each.row for each in rank(pool.index, scored, eligible, _SEEDS, prefer_newer=False)]
            )
        return pool

    async def _calibrate(self, dimension: int) -> Calibration:
        task = self._calibrating  # Searches that start together share one measurement.
        if task is None or task.done() or task.get_loop() is not asyncio.get_running_loop():
            task = self._calibrating = asyncio.ensure_future(Calibration.measure(self._catalog, dimension))
        self._calibration = await asyncio.shield(task)
        return self._calibration

    async def _matches(self, index: Index, ranked: Sequence[Ranked]) -> list[Match]:
        hits = {entry_id(index.records[each.row]): (index.records[each.row], each.signals) for each in ranked}
        heads = {id: record for id, (record, _) in hits.items() if is_head(record)}
        heads |= await self._catalog.get([id for id in hits if id not in heads])
        matches = []
        for records in await self._catalog.whole([heads[id] for id in hits if id in heads]):
            hit, signals = hits[records[0].id]
            matches.append(Match(from_records(records), signals, hit.text if len(records) > 1 else None))
        return matches
