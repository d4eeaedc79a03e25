"""The one kind of cache in this package."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, Self, TypeVar

from cachetools import LRUCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


def _one(_: object) -> int:
    return 1


class Recent(Generic[K, V]):
    """Keeps what was used last, up to a total `size`, for any number of threads. The latest value always fits."""

    def __init__(self, capacity: int, size: Callable[[V], int] = _one) -> None:
        self._size = size
        self._values: LRUCache[K, V] = LRUCache(capacity, lambda value: min(size(value), capacity))
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type[Self], tuple[int, Callable[[V], int]]]:
        """A copy starts empty."""
        return type(self), (int(self._values.maxsize), self._size)

    def __len__(self) -> int:
        return len(self._values)

    @property
    def size(self) -> float:
        return self._values.currsize

    def get(self, key: K) -> V | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: K, value: V) -> V:
        with self._lock:
            self._values[key] = value
            return value

    def setdefault(self, key: K, value: V) -> V:
        with self._lock:
            return self._values.setdefault(key, value)

    def pop(self, key: K) -> V | None:
        with self._lock:
            return self._values.pop(key, None)

    def clear(self, only: Callable[[K], bool] = lambda _: True) -> None:
        with self._lock:
            for key in list(filter(only, self._values)):
                del self._values[key]
