"""A store that lives as long as the process."""

import copy
import threading
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from adk_memory.entries import MemorySearchFilter
from adk_memory.stores.base import Changes, Hit, Record, Vector
from adk_memory.stores.vectors import nearest, unit_rows


@dataclass
class _Namespace:
    records: dict[str, Record] = field(default_factory=dict)
    written_at: dict[str, int] = field(default_factory=dict)
    generation: int = 0
    shrunk_at: int = 0


class InMemoryVectorStore:
    """For tests and prototypes. Records are copied on the way in and out, as any real store would."""

    is_shared = False

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._namespaces: dict[str, _Namespace] = {}
        self._namespace_of: dict[str, _Namespace] = {}
        self._generations = count(1)
        self._dimension: int | None = None

    async def upsert(self, records: Sequence[Record]) -> None:
        with self._lock:
            vectors = unit_rows([record.vector for record in records], self._dimension)
            vectors.flags.writeable = False
            for record, vector in zip(records, vectors, strict=True):
                self._dimension = len(vector)
                self._remove([record.id])
                home = self._namespace_of[record.id] = self._namespaces.setdefault(record.namespace, _Namespace())
                home.records[record.id] = _copy(replace(record, vector=vector, terms=tuple(record.terms)))
                home.generation = home.written_at[record.id] = next(self._generations)

    async def query(
        self, vector: Vector, *, namespace: str, limit: int, filter: MemorySearchFilter | None = None
    ) -> list[Hit]:
        return self._nearest(vector, self._select(namespace, filter), limit)

    async def query_terms(
        self,
        vector: Vector,
        terms: Sequence[str],
        *,
        namespace: str,
        limit: int,
        filter: MemorySearchFilter | None = None,
    ) -> list[Hit]:
        wanted = set(terms)
        holders = [record for record in self._select(namespace, filter) if not wanted.isdisjoint(record.terms)]
        return self._nearest(vector, holders, limit)

    async def get(self, ids: Sequence[str]) -> list[Record]:
        with self._lock:
            return [_copy(self._namespace_of[id].records[id]) for id in dict.fromkeys(ids) if id in self._namespace_of]

    async def scan(
        self, namespace: str | None = None, *, filter: MemorySearchFilter | None = None
    ) -> AsyncIterator[Record]:
        for record in self._select(namespace, filter):
            yield _copy(record)

    async def changes(self, namespace: str, since: int | None) -> Changes:
        with self._lock:
            home = self._namespaces.get(namespace, _Namespace())
            if since is None or since < home.shrunk_at:
                return Changes(home.generation, [_copy(record) for record in home.records.values()], complete=True)
            added = [] if since == home.generation else [id for id, at in home.written_at.items() if at > since]
            return Changes(home.generation, [_copy(home.records[id]) for id in added], complete=False)

    async def touch(self, ids: Sequence[str], at: float) -> None:
        with self._lock:
            for id in ids:
                if home := self._namespace_of.get(id):
                    home.records[id] = replace(home.records[id], retrieved_at=at)

    async def delete(self, ids: Sequence[str]) -> None:
        with self._lock:
            self._remove(ids)

    async def clear(self, namespace: str) -> None:
        with self._lock:
            self._remove(list(self._namespaces.get(namespace, _Namespace()).records))

    async def close(self) -> None:
        """There is nothing to release."""

    def _select(self, namespace: str | None, filter: MemorySearchFilter | None) -> list[Record]:
        with self._lock:
            homes = self._namespaces.values() if namespace is None else [self._namespaces.get(namespace, _Namespace())]
            return [record for home in homes for record in home.records.values() if record.passes(filter)]

    def _nearest(self, vector: Vector, records: Sequence[Record], limit: int) -> list[Hit]:
        unit_rows([vector], self._dimension)
        return [Hit(_copy(hit.record), hit.score) for hit in nearest(vector, records, limit)]

    def _remove(self, ids: Iterable[str]) -> None:
        for id in ids:
            if home := self._namespace_of.pop(id, None):
                del home.records[id], home.written_at[id]
                home.generation = home.shrunk_at = next(self._generations)


def _copy(record: Record) -> Record:
    return replace(record, metadata=copy.deepcopy(dict(record.metadata)))
