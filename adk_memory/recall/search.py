"""From a query to the stored entries that answer it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

import numpy as np

from adk_memory.backends.base import Labels, Search, StoredEntry
from adk_memory.backends.keywords import Vocabulary, without_placeholders
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.index_cache import extend
from adk_memory.backends.vector.records import entry_id, from_records, is_head
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.recall.calibration import Calibration
from adk_memory.recall.candidates import MOST_NEAREST, NEAREST, Pool
from adk_memory.recall.query import Query, parts_of
from adk_memory.recall.ranking import Rows, Scored, Scores, best_of, rank, score
from adk_memory.recall.succession import Facts

T = TypeVar("T")

_SEEDS = 30
_ONE_THING, _IN_REACH = 120, 1.5
"""In a longer turn, a successor that scores further behind than this has replaced something else."""

Match = tuple[StoredEntry, Mapping[str, float], str | None]
"""With its signals, and of a long one the passage that matched."""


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
        queries, whole = await asyncio.gather(self.read(search), reading)
        index, meanings = (whole, None) if whole is not None else await self._pooled(search, queries, history)
        if not index:
            return []

        def work() -> dict[int, dict[str, float]]:
            eligible = index.eligible(search.filter, labels, history=history)
            each = zip_longest(queries, meanings or ())
            scored = best_of([score(index, query, eligible, meaning) for query, meaning in each])
            ranked = {row: scored.at(row) for row in rank(index, scored, eligible, search.limit)}
            return ranked if queries[0].periods else _successors_first(index, scored, ranked, eligible, queries[0])

        return (await self._matches(index, await self.compute(work, index, search.limit)))[: search.limit]

    async def read(self, search: Search) -> list[Query]:
        """Each part of the query that is searched with."""
        vocabulary, texts = Vocabulary(self.catalog.redactor.key, search.namespace), parts_of(search.text)
        words, queries = parts_of(search.words), []
        for text, spelled in zip(texts, words if len(words) == len(texts) else texts, strict=True):
            embedded = await self.catalog.embed_query(as_plain_tags(text))
            calibration = self._calibration or await self._calibrate(len(embedded))
            has_meaning = any(map(str.isalnum, without_placeholders(text)))  # A bare [PERSON] is near to every other.
            vector = has_meaning * calibration.focus(embedded) / calibration.noise
            queries.append(Query.parse(text, spelled, vector, vocabulary))
        return queries

    async def calibration_if_free(self) -> Calibration | None:
        """A hosted embedder is not asked just for this."""
        dimension = self.catalog.dimension if self.catalog.embedder.is_local else None
        return self._calibration or (await self._calibrate(dimension) if dimension else None)

    async def calibrate_as(self, other: "Searcher") -> None:
        """For one with the same embedder, which is then measured only once."""
        if dimension := other.catalog.dimension:
            self._calibration = other._calibration or await other._calibrate(dimension)

    async def compute(self, work: Callable[[], T], index: Index, results: int) -> T:
        """In a thread, unless it is quicker than the way there."""
        is_quick = results <= 100 and len(index) <= 20_000
        return work() if is_quick else await asyncio.to_thread(work)

    async def _pooled(self, search: Search, queries: Sequence[Query], history: bool) -> tuple[Index, list[Scores]]:
        """The likely records of a namespace too large to hold, with their nearness to each query."""
        pools = await asyncio.gather(*(self._pool(search, query, history) for query in queries))
        index = pools[0].index
        for pool in pools[1:]:
            index = await extend(index, [r for r in pool.records if r.id not in index.row_of], vectors=False)
        return index, [
            pool.similarities(index) * np.linalg.norm(each.vector) for each, pool in zip(queries, pools, strict=True)
        ]

    async def _pool(self, search: Search, query: Query, history: bool) -> Pool:
        towards = query.vector if query.vector.any() else await self.catalog.blank_vector()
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
            await pool.add_holders(query.keywords)
            await pool.add_periods(query.periods)
            eligible = pool.index.eligible(search.filter, history=history)
            scored = score(pool.index, query, eligible, pool.similarities(pool.index) * np.linalg.norm(query.vector))
            await pool.add_neighbours(rank(pool.index, scored, eligible, _SEEDS))
        return pool

    async def _calibrate(self, dimension: int) -> Calibration:
        task = self._calibrating  # Searches that start together share one measurement.
        if task is None or task.done() or task.get_loop() is not asyncio.get_running_loop():
            task = self._calibrating = asyncio.ensure_future(Calibration.measure(self.catalog, dimension))
        self._calibration = await asyncio.shield(task)
        return self._calibration

    async def _matches(self, index: Index, ranked: Mapping[int, dict[str, float]]) -> list[Match]:
        hits = {entry_id(index.records[row]): (index.records[row], signals) for row, signals in ranked.items()}
        heads = {id: record for id, (record, _) in hits.items() if is_head(record)}
        heads |= await self.catalog.get([id for id in hits if id not in heads])
        matches: list[Match] = []
        for records in await self.catalog.whole([heads[id] for id in hits if id in heads]):
            hit, signals = hits[records[0].id]
            matches.append((from_records(records), signals, hit.text if len(records) > 1 else None))
        return matches


def _successors_first(
    index: Index, scored: Scored, ranked: Mapping[int, dict[str, float]], eligible: Rows, query: Query
) -> dict[int, dict[str, float]]:
    """What replaced a match goes just ahead of it, unless the query has words that only the older one has."""
    lifted, ended = dict(ranked), index.once(Facts).successors
    for row, signals in ranked.items():
        reach = _IN_REACH if index.rows["characters"][row] > _ONE_THING else np.inf
        for newer in (e for e in ended.get(row, ()) if eligible[e] and scored.total[e] > scored.total[row] - reach):
            own = lifted.setdefault(newer, scored.at(newer))
            is_asked_for = query.gives_a_number and (scored.holders[:, row] & ~scored.holders[:, newer]).any()
            behind = sum(signals.values()) - sum(own.values()) + (-0.01 if is_asked_for else 0.01)
            own["replaces"] = own.get("replaces", 0) + (behind if is_asked_for else max(behind, 0))
    return dict(sorted(lifted.items(), key=lambda each: -round(sum(each[1].values()), 6)))
