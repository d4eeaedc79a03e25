"""A cross-encoder, which reads the query together with each of the best matches."""

from pathlib import Path

import numpy as np

from adk_memory.core.records import embedded_text
from adk_memory.core.search.index import Index
from adk_memory.core.search.signals import Scored
from adk_memory.inference import load_encoder
from adk_memory.inference.source import Source

_CANDIDATES = 30
_WEIGHT = 0.25
_SURE_UPDATE = 3.0


class Reranker:
    def __init__(self, model: str | Path) -> None:
        self._source = Source.parse(model)

    def rescored(self, index: Index, scored: Scored, query: str) -> Scored:
        """Adds the signal `reranker`. Blocks on the model, and loads it on first use."""
        related, lift = np.flatnonzero(scored.related), np.zeros(len(index))
        if len(best := related[np.argsort(-scored.total[related])[:_CANDIDATES]]):
            logits = load_encoder(self._source).score_pairs(query, [embedded_text(index.records[row]) for row in best])
            lift[best] = _WEIGHT * (logits - logits.min())
        # It cannot tell that "they doubled it" answers the query, so an update keeps pace with what it updates.
        lift = np.maximum(lift, lift.max() * np.minimum(scored.signals.get("recency", 0) / _SURE_UPDATE, 1))
        return scored.with_signal("reranker", lift)
