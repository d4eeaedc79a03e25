"""From a query to the stored entries that answer it."""

import asyncio
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from adk_memory.config import QUERY_CHARACTERS
from adk_memory.core.back_end import Search
from adk_memory.core.catalog import Catalog
from adk_memory.core.records import entry_id, from_records, is_head
from adk_memory.core.retention import Retention
from adk_memory.core.search.calibration import Calibration
from adk_memory.core.search.candidates import MOST_NEAREST, NEAREST, IndexCache, Pool
from adk_memory.core.search.index import Index
from adk_memory.core.search.query import Query
from adk_memory.core.search.ranking import Ranked, rank
from adk_memory.core.search.signals import score
from adk_memory.core.stored import Match
from adk_memory.core.terms import Vocabulary
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.stores.base import SupportsChanges

_SEEDS = 30


class Searcher:
    def __init__(self, catalog: Catalog, retention: Retention) -> None:
        self._catalog = catalog
        self._retention = retention
        self._calibration: Calibration | None = None
        self._calibrating: asyncio.Future[Calibration] | None = None
        self.cache = IndexCache()

    async def search(self, search: Search) -> list[Match]:
        if not await self._catalog.open():
            return []
        namespace, limit, filter, history = search.namespace, search.limit, search.filter, search.history
        vocabulary = Vocabulary(self._catalog.redactor.key, namespace)
        query = Query.parse(search.words[:QUERY_CHARACTERS], vocabulary)
        # A user who is not in the cache is read while the model runs.
        embedded, index = await asyncio.gather(
            self._catalog.embed_query(as_plain_tags(search.text)[:QUERY_CHARACTERS]), self.whole_index(namespace)
        )
        calibration = self._calibration or await self._calibrate(len(embedded))
        vector = calibration.focus(embedded)

        async def best(index: Index, similarities: NDArray[np.float32], count: int) -> list[Ranked]:
            def work() -> list[Ranked]:
                eligible = index.eligible(filter, now=time.time(), history=history)
                scored = score(index, query, similarities * (vector.any() / calibration.noise), eligible)
                return rank(index, scored, count, prefer_newer=not (query.periods or index.is_knowledge))

            return work() if count <= 100 and len(index) <= 20_000 else await asyncio.to_thread(work)

        if index is not None:
            return await self._read(index, await best(index, index.similarities(vector), limit)) if index else []

        towards = vector if vector.any() else await self._catalog.blank_vector()
        pool = Pool(self._catalog.store, towards, namespace, filter, Index(vocabulary, self._retention))
        wanted = max(NEAREST, 2 * limit)
        while has_more := await pool.add_nearest(wanted):
            # A store cannot leave out what has expired or was superseded, and those may have filled the page.
            if pool.index.eligible(filter, now=time.time(), history=history).mean() > 0.25 or wanted >= MOST_NEAREST:
                break
            wanted = MOST_NEAREST
        if has_more:
            await pool.add_holders(query.keywords)
            await pool.add_periods(query.periods)
            await pool.add_neighbours([each.row for each in await best(pool.index, pool.similarities, _SEEDS)])
        return await self._read(pool.index, await best(pool.index, pool.similarities, limit)) if pool.index else []

    async def whole_index(self, namespace: str) -> Index | None:
        """All of a namespace as it now is, if its store is one whose records are kept in process memory."""
        store = self._catalog.store
        if not isinstance(store, SupportsChanges) or not await self._catalog.open():
            return None
        empty = Index(Vocabulary(self._catalog.redactor.key, namespace), self._retention)
        return await self.cache.current(store, namespace, empty)

    async def _calibrate(self, dimension: int) -> Calibration:
        task = self._calibrating  # Searches that start together share one measurement.
        if task is None or task.done() or task.get_loop() is not asyncio.get_running_loop():
            task = self._calibrating = asyncio.ensure_future(Calibration.measure(self._catalog, dimension))
        self._calibration = await asyncio.shield(task)
        return self._calibration

    async def _read(self, index: Index, ranked: Sequence[Ranked]) -> list[Match]:
        hits = {entry_id(index.records[each.row]): (index.records[each.row], each.signals) for each in ranked}
        heads = {id: record for id, (record, _) in hits.items() if is_head(record)}
        heads |= await self._catalog.get([id for id in hits if id not in heads])
        matches = []
        for records in await self._catalog.whole([heads[id] for id in hits if id in heads]):
            hit, signals = hits[records[0].id]
            matches.append(Match(from_records(records), signals, hit.text if len(records) > 1 else None))
        return matches
