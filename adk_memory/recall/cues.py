"""What a memory's wording says about it, whatever the query."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from adk_memory.stores.base import Record


def cues_of(records: Sequence[Record]) -> NDArray[np.bool_]:
    return np.array(["?" in record.text for record in records], dtype=bool)
