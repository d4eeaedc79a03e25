"""Hybrid ranking."""

import numpy as np


def rank(index, similarity, keywords, eligible):
    words = np.zeros(len(index))
    for rows in index.occurrences(keywords):
        holders = np.unique(rows)
        words[holders] += np.log(1 + (len(index) - len(holders) + 0.5) / (len(holders) + 0.5))
    signals = {"meaning": similarity * 30, "keywords": words}
    total = sum(signals.values())
    related = eligible & ((similarity > 0.765) | (words > 0))
    for row in np.lexsort((-index.rows["created_at"], -total)):
        if related[row]:
            yield row, {name: float(values[row]) for name, values in signals.items()}
