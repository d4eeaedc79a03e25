"""The vector checks and arithmetic that every store shares."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from adk_memory.errors import InvalidInputError
from adk_memory.stores.base import Hit, Record, Vector


def unit_rows(
    vectors: Sequence[Vector], dimension: int | None = None, *, allow_zero: bool = False
) -> NDArray[np.float32]:
    """The vectors as rows of length 1. Refuses any that is zero, not finite, or of another size."""
    sizes = {len(vector) for vector in vectors}
    if dimension is not None and sizes - {dimension}:
        raise InvalidInputError(
            f"This store holds vectors of dimension {dimension}, not {min(sizes - {dimension})}. "
            "Use the embedder it was made with, or a new store."
        )
    if len(sizes) > 1:
        raise InvalidInputError(f"Vectors must all have one dimension, not {sorted(sizes)}.")
    if not sizes:
        return np.empty((0, dimension or 0), dtype=np.float32)
    rows = np.array(vectors, dtype=np.float32)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    if allow_zero:
        lengths[lengths == 0] = 1
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise InvalidInputError("A vector is zero or holds NaN or infinity, so it has no direction to compare.")
    rows /= lengths
    return rows


def nearest(vector: Vector, records: Sequence[Record], limit: int) -> list[Hit]:
    """An exact search, for stores that rank in this process."""
    if not records:
        return []
    scores = unit_rows([record.vector for record in records]) @ unit_rows([vector], len(records[0].vector))[0]
    return [Hit(records[row], float(scores[row])) for row in np.argsort(-scores, kind="stable")[:limit]]
