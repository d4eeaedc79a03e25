"""The records that a search ranks: the likely ones, asked of a store that holds too many to load."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.keywords import Keyword, turn_term
from adk_memory.backends.vector.index import REACH, Index
from adk_memory.backends.vector.index_cache import extend
from adk_memory.backends.vector.records import turn_of
from adk_memory.entries import MemorySearchFilter
from adk_memory.stores.base import Hit, Record, SupportsKeywords, Vector, VectorStore

NEAREST, MOST_NEAREST = 200, 1000
_PER_KEYWORD = 50
_KEYWORD_QUERIES = 8


class Pool:
    """Candidates asked of a store: the nearest, those that hold a keyword, and the neighbours of the best."""

    def __init__(
        self,
        store: VectorStore,
        vector: Vector,
        namespace: str,
        filter: MemorySearchFilter | None,
        empty: Index,
    ) -> None:
        self._store = store
        self._vector = vector
        self._namespace = namespace
        self._filter = filter
        self._scores: dict[str, float] = {}
        self.index = empty
        self.records: list[Record] = []

    def similarities(self, index: Index) -> NDArray[np.float32]:
        """Zero for a record that this pool lacks."""
        return np.array([self._scores.get(record.id, 0) for record in index.records], np.float32)

    async def add_nearest(self, limit: int) -> bool:
        """Says whether the store may hold more than this."""
        hits = await self._store.query(self._vector, namespace=self._namespace, limit=limit, filter=self._filter)
        await self._add(hits)
        return len(hits) >= limit and len(self.index) > 0

    async def add_holders(self, keywords: Sequence[Keyword]) -> None:
        # The rarest words get a query each, so that a common one cannot crowd them out.
        counts = map(len, self.index.occurrences(keywords))
        by_rarity = [k for k, _ in sorted(zip(keywords, counts, strict=True), key=lambda e: (not e[0].telling, e[1]))]
        alone = [keyword for keyword in by_rarity[:_KEYWORD_QUERIES] if keyword.telling]
        rest = [term for keyword in by_rarity[len(alone) :] for term in keyword.terms]
        await self._add_terms([*(keyword.terms for keyword in alone), rest[:200]], _PER_KEYWORD)

    async def add_periods(self, periods: Sequence[tuple[float, float]]) -> None:
        given = self._filter or MemorySearchFilter()
        if given.since or given.until:
            return
        times = self.index.rows["created_at"]
        # "In March" means any year's. Those that the nearest memories span are the likely ones.
        likely = sorted(periods, key=lambda period: (period[0] <= times.max() and period[1] > times.min(), period[0]))
        for start, end in likely[-2:]:
            during = replace(given, since=datetime.fromtimestamp(start), until=datetime.fromtimestamp(end))
            await self._add(
                await self._store.query(self._vector, namespace=self._namespace, limit=_PER_KEYWORD, filter=during)
            )

    async def add_neighbours(self, rows: Sequence[int]) -> None:
        turns = [(record.session_id, turn) for row in rows if (turn := turn_of(record := self.index.records[row]))]
        terms = {
            turn_term(session, turn.position + step) for session, turn in turns for step in range(-REACH, REACH + 1)
        }
        await self._add_terms([list(terms)], NEAREST)

    async def _add_terms(self, queries: Sequence[Sequence[str]], limit: int) -> None:
        if isinstance(store := self._store, SupportsKeywords):
            answers = await asyncio.gather(
                *(
                    store.query_terms(self._vector, terms, namespace=self._namespace, limit=limit, filter=self._filter)
                    for terms in queries
                    if terms
                )
            )
            await self._add([hit for hits in answers for hit in hits])

    async def _add(self, hits: Sequence[Hit]) -> None:
        # The namespace is checked again here, so that a faulty store cannot show one user another's memories.
        new = {
            h.record.id: h for h in hits if h.record.id not in self._scores and h.record.namespace == self._namespace
        }
        self._scores.update({id: hit.score for id, hit in new.items()})
        self.records += (records := [hit.record for hit in new.values()])
        self.index = await extend(self.index, records, vectors=False)
