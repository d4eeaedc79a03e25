"""Finds what later changed the best matches, though it may share no word with them: "they doubled it"."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.vector.index import Index
from adk_memory.recall.query import Query
from adk_memory.recall.signals import Rows, Scored, Scores

_SEEDS = 3
_LEAST_CHANGE = 0.2
_LINKED = 1.0
_GENERAL, _PLAIN_MATCH = 0.6, 5.0
"""A general request brings up changes only to what it plainly touches."""
WEIGHTS = {"change": 2.1, "newer": 0.1}


def with_updates(index: Index, scored: Scored, eligible: Rows, query: Query) -> Scored:
    """Adds the signal `recency`, and counts as related what it lifts far.

    It lifts a turn that tells of a change, is later than one of the best matches, and gives the same kind of value.
    """
    times, values = index.rows["created_at"], index.rows["values"]
    found = np.flatnonzero(scored.related)
    seeds = found[np.argpartition(-scored.total[found], _SEEDS)[:_SEEDS]] if len(found) > _SEEDS else found
    best = scored.total[seeds].max(initial=-np.inf)
    if query.intents["other"] > _GENERAL:
        seeds = seeds[scored.meaning[seeds] >= _PLAIN_MATCH]
    lift, changes = index.once(_newness).copy(), index.once(_changes)
    follows = ((times[changes] > times[seeds, None]) & ((values[changes] & values[seeds, None]) > 0)).any(axis=0)
    lift[changes] += WEIGHTS["change"] * index.traits.change[changes] * (follows & eligible[changes])
    related = scored.related | (lift >= _LINKED)
    if len(seeds) and query.gives_a_number:
        lift = np.clip(best - scored.total - 0.01, 0, lift)
    return replace(scored.with_signal("recency", lift), related=related)


def _newness(index: Index) -> Scores:
    times = index.rows["created_at"]
    return np.asarray(WEIGHTS["newer"] / (1 + (times.max() - times) / (90 * 86_400)), np.float32)


def _changes(index: Index) -> NDArray[np.intp]:
    return np.flatnonzero(~index.is_ack & (index.traits.change > _LEAST_CHANGE))
