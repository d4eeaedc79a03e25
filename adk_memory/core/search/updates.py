"""Finds what later changed the best matches, though it may share no word with them: "they doubled it"."""

from dataclasses import replace

import numpy as np

from adk_memory.core.search.index import Index
from adk_memory.core.search.query import Query
from adk_memory.core.search.signals import Rows, Scored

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
    times, values, change = index.rows["created_at"], index.rows["values"], index.traits.change
    found = np.flatnonzero(scored.related)
    seeds = found[np.argsort(-scored.total[found])[:_SEEDS]]
    if query.intents["other"] > _GENERAL:
        seeds = seeds[scored.meaning[seeds] >= _PLAIN_MATCH]
    follows = ((times[:, None] > times[seeds]) & ((values[:, None] & values[seeds]) > 0)).any(axis=1)
    lift = WEIGHTS["change"] * change * (follows & eligible & ~index.is_ack & (change > _LEAST_CHANGE))
    lift = lift + WEIGHTS["newer"] / (1 + (times.max() - times) / (90 * 86_400))
    related = scored.related | (lift >= _LINKED)
    if len(seeds) and query.gives_a_number:
        lift = np.clip(scored.total[seeds[0]] - scored.total - 0.01, 0, lift)
    return replace(scored.with_signal("recency", lift), related=related)
