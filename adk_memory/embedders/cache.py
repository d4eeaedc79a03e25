"""An opt-in cache of vectors, for embedders that charge for each call."""

import hashlib
import threading
from array import array
from collections import OrderedDict
from collections.abc import Sequence

from adk_memory.errors import ConfigurationError


class EmbeddingLRUCache:
    """The last `max_size` vectors, under hashes of their texts. Thread-safe, and safe to share between models."""

    def __init__(self, max_size: int = 2048) -> None:
        if not isinstance(max_size, int) or max_size < 1:
            raise ConfigurationError("max_size must be a whole number, 1 or more.")
        self.max_size = max_size
        self._vectors: OrderedDict[bytes, array[float]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, model: str, text: str) -> list[float] | None:
        key = _key(model, text)
        with self._lock:
            if key not in self._vectors:
                return None
            self._vectors.move_to_end(key)
            return self._vectors[key].tolist()

    def put(self, model: str, text: str, vector: Sequence[float]) -> None:
        key = _key(model, text)
        with self._lock:
            self._vectors[key] = array("d", vector)
            self._vectors.move_to_end(key)
            if len(self._vectors) > self.max_size:
                self._vectors.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._vectors.clear()

    def __len__(self) -> int:
        return len(self._vectors)


def _key(model: str, text: str) -> bytes:
    return hashlib.sha256(f"{len(model)}:{model}{text}".encode(errors="surrogatepass")).digest()
