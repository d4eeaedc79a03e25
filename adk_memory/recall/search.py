"""From a query to the stored entries that answer it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.base import Labels, Search, StoredEntry
from adk_memory.backends.keywords import Vocabulary
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.index_cache import extend
from adk_memory.backends.vector.records import entry_id, from_records, is_head
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.recall.calibration import Calibration
from adk_memory.recall.candidates import MOST_NEAREST, NEAREST, Pool
from adk_memory.recall.query import Query, parts_of
from adk_memory.recall.ranking import Ranked, rank
from adk_memory.recall.signals import Rows, Scored, Scores, best_of, score
from adk_memory.recall.updates import with_updates
from adk_memory.settings import DEFAULT_EMBEDDER

T = TypeVar("T")

_SEEDS = 30

Match = tuple[StoredEntry, Mapping[str, float], str | None]
"""With its signals, and of a long one the passage that matched."""


@dataclass(frozen=True)
class Asked:
    """A query, read."""

    text: str = field(repr=False)
    query: Query
    vector: NDArray[np.float32]
    """Less what all texts share. Zero if the embedder made nothing of the text."""
    calibration: Calibration


class Searcher:
    def __init__(self, back_end: VectorBackEnd) -> None:
        self._back_end = back_end
        self.catalog = back_end.catalog
        self._calibration: Calibration | None = None
        self._calibrating: asyncio.Future[Calibration] | None = None

    async def search(self, search: Search, labels: Labels | None, history: bool) -> list[Match]:
        if not await self.catalog.open():
            return []
        # A user who is not in the cache is read while the model runs.
        reading = self._back_end.nearby_index(search.namespace, if_it_fits=labels is None)
        parts, whole = await asyncio.gather(self.read(search), reading)
        views = (
            [(whole, asked, None) for asked in parts]
            if whole is not None
            else await self._pooled(search, parts, history)
        )
        if not (index := views[0][0]):
            return []

        def work() -> list[Ranked]:
            eligible = index.eligible(search.filter, labels, history=history)
            scored = best_of([self.score(index, asked, eligible, similarities) for _, asked, similarities in views])
            prefer_newer = not (parts[0].query.periods or index.is_knowledge)
            return rank(index, scored, eligible, search.limit, prefer_newer=prefer_newer)

        return await self._matches(index, await self.compute(work, index, search.limit))

    async def read(self, search: Search) -> list[Asked]:
        """Each part of the query that is searched with."""
        vocabulary, texts = Vocabulary(self.catalog.redactor.key, search.namespace), parts_of(search.text)
        words = parts_of(search.words)
        asked = []
        for text, spelled in zip(texts, words if len(words) == len(texts) else texts, strict=True):
            embedded = await self.catalog.embed_query(as_plain_tags(text))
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
        return scored

    async def compute(self, work: Callable[[], T], index: Index, results: int) -> T:
        """In a thread, unless it is quicker than the way there."""
        is_quick = results <= 100 and len(index) <= 20_000
        return work() if is_quick else await asyncio.to_thread(work)

    @property
    def _has_default_vectors(self) -> bool:
        return self.catalog.embedder.name == DEFAULT_EMBEDDER

    async def _pooled(
        self, search: Search, parts: Sequence[Asked], history: bool
    ) -> Sequence[tuple[Index, Asked, Scores | None]]:
        """The likely records of a namespace too large to hold, with their similarities to each part of the query."""
        pools = await asyncio.gather(*(self._pool(search, asked, history) for asked in parts))
        index = pools[0].index
        for pool in pools[1:]:
            index = await extend(index, [r for r in pool.records if r.id not in index.row_of], vectors=False)
        return [(index, asked, pool.similarities(index)) for asked, pool in zip(parts, pools, strict=True)]

    async def _pool(self, search: Search, asked: Asked, history: bool) -> Pool:
        towards = asked.vector if asked.vector.any() else await self.catalog.blank_vector()
        pool = Pool(
            self.catalog.store, towards, search.namespace, search.filter, self._back_end.empty_index(search.namespace)
        )
        wanted = max(NEAREST, 2 * search.limit)
        while has_more := await pool.add_nearest(wanted):
            # A store cannot leave out what has expired or was superseded, and those may have filled the page.
            if pool.index.eligible(search.filter, history=history).mean() > 0.25 or wanted >= MOST_NEAREST:
                break
            wanted = MOST_NEAREST
        if has_more:
            await pool.add_holders(asked.query.keywords)
            await pool.add_periods(asked.query.periods)
            eligible = pool.index.eligible(search.filter, history=history)
            scored = score(pool.index, asked.query, pool.similarities(pool.index) / asked.calibration.noise, eligible)
            await pool.add_neighbours(
                [each.row for each in rank(pool.index, scored, eligible, _SEEDS, prefer_newer=False)]
            )
        return pool

    async def _calibrate(self, dimension: int) -> Calibration:
        task = self._calibrating  # Searches that start together share one measurement.
        if task is None or task.done() or task.get_loop() is not asyncio.get_running_loop():
            task = self._calibrating = asyncio.ensure_future(Calibration.measure(self.catalog, dimension))
        self._calibration = await asyncio.shield(task)
        return self._calibration

    async def _matches(self, index: Index, ranked: Sequence[Ranked]) -> list[Match]:
        hits = {entry_id(index.records[each.row]): (index.records[each.row], each.signals) for each in ranked}
        heads = {id: record for id, (record, _) in hits.items() if is_head(record)}
        heads |= await self.catalog.get([id for id in hits if id not in heads])
        matches: list[Match] = []
        for records in await self.catalog.whole([heads[id] for id in hits if id in heads]):
            hit, signals = hits[records[0].id]
            matches.append((from_records(records), signals, hit.text if len(records) > 1 else None))
        return matches
