"""An opt-in cache of vectors, for embedders that charge for each call."""

import hashlib
from array import array
from collections.abc import Sequence

from pydantic import PositiveInt

from adk_memory._util.caching import Recent
from adk_memory._util.validation import checked_options


@checked_options
class EmbeddingLRUCache:
    """The last `max_size` vectors, under hashes of their texts. Thread-safe, and safe to share between models."""

    def __init__(self, max_size: PositiveInt = 2048) -> None:
        self.max_size = max_size
        self._vectors: Recent[bytes, array[float]] = Recent(max_size)

    def get(self, model: str, text: str) -> list[float] | None:
        vector = self._vectors.get(_key(model, text))
        return None if vector is None else vector.tolist()

    def put(self, model: str, text: str, vector: Sequence[float]) -> None:
        self._vectors.put(_key(model, text), array("d", vector))

    def clear(self) -> None:
        self._vectors.clear()

    def __len__(self) -> int:
        return len(self._vectors)


def _key(model: str, text: str) -> bytes:
    return hashlib.sha256(f"{len(model)}:{model}{text}".encode(errors="surrogatepass")).digest()
