"""A store on SQLite's tables, whether they are in a file or in process memory."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import Any, TypeVar

from adk_memory._util.batching import batches
from adk_memory._util.reopening import Reopenable
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.stores import sqlite_file
from adk_memory.stores.base import NONE_REMOVED, Changes, Hit, Record, Vector, are_unchanged
from adk_memory.stores.vectors import nearest, unit_rows

T = TypeVar("T")

_PAGE = 1000
_KINDS = {kind.value: kind for kind in MemoryKind}


class TableStore(Reopenable, ABC):
    is_shared = False
    leaves_behind: str | None = None

    @abstractmethod
    async def _run(self, work: Callable[[sqlite3.Connection], T], *, write: bool = False) -> T:
        """Does the work in one transaction."""

    async def _erase(self, work: Callable[[sqlite3.Connection], None]) -> None:
        await self._run(work, write=True)

    async def upsert(self, records: Sequence[Record]) -> None:
        if records:
            await self._run(lambda db: _insert(db, records), write=True)

    async def swap(self, old: Sequence[Record], new: Sequence[Record]) -> bool:
        def write(db: sqlite3.Connection) -> bool:
            if (is_same := are_unchanged(old, _get(db, [each.id for each in old]))) and new:
                _insert(db, new)
            return is_same

        return await self._run(write, write=True)

    async def query(
        self, vector: Vector, *, namespace: str, limit: int, filter: MemorySearchFilter | None = None
    ) -> list[Hit]:
        return await self._run(lambda db: _nearest(db, vector, _select(db, *_where(namespace, filter)), limit))

    async def query_terms(
        self,
        vector: Vector,
        terms: Sequence[str],
        *,
        namespace: str,
        limit: int,
        filter: MemorySearchFilter | None = None,
    ) -> list[Hit]:
        def search(db: sqlite3.Connection) -> list[Hit]:
            wanted = set(terms)
            holders = [each for each in _select(db, *_where(namespace, filter)) if not wanted.isdisjoint(each.terms)]
            return _nearest(db, vector, holders, limit)

        return await self._run(search)

    async def get(self, ids: Sequence[str]) -> list[Record]:
        return await self._run(lambda db: _get(db, ids))

    async def scan(
        self, namespace: str | None = None, *, filter: MemorySearchFilter | None = None
    ) -> AsyncIterator[Record]:
        where, values = _where(namespace, filter)
        # Ids first, then pages of records: no read stays open to block an erasure while the caller works.
        rows = await self._run(lambda db: db.execute(f"SELECT id FROM records WHERE {where}", values).fetchall())
        for page in batches(rows, _PAGE):
            for record in await self.get([id for (id,) in page]):
                yield record

    async def changes(self, namespace: str, since: int | None) -> Changes:
        def read(db: sqlite3.Connection) -> Changes:
            row = db.execute("SELECT generation, shrunk_at FROM namespaces WHERE name = ?", [namespace]).fetchone()
            generation, shrunk_at = row or (0, 0)
            if since == generation:
                return Changes(generation, [], complete=False)
            if since is None or row is None or not shrunk_at <= since < generation:
                return Changes(generation, _select(db, "namespace = ?", [namespace]), complete=True)
            added = _select(db, "namespace = ? AND generation > ?", [namespace, since])
            return Changes(generation, added, complete=False)

        return await self._run(read)

    async def written_since(self, namespace: str, since: int | None) -> tuple[Changes, int]:
        def read(db: sqlite3.Connection) -> tuple[Changes, int]:
            row = db.execute("SELECT generation, shrunk_at FROM namespaces WHERE name = ?", [namespace]).fetchone()
            generation, shrunk_at = row or (0, 0)
            if since is None or since > generation:
                records = _select(db, "namespace = ?", [namespace])
                return Changes(generation, records, complete=True), len(records)
            records = _select(db, "namespace = ? AND generation > ?", [namespace, since]) if since < generation else []
            count = "SELECT count(*) FROM records WHERE namespace = ?"
            size = db.execute(count, [namespace]).fetchone()[0] if shrunk_at > since else NONE_REMOVED
            return Changes(generation, records, complete=False), size

        return await self._run(read)

    async def ids(self, namespace: str) -> list[str]:
        query = "SELECT id FROM records WHERE namespace = ?"
        return await self._run(lambda db: [id for (id,) in db.execute(query, [namespace])])

    async def touch(self, ids: Sequence[str], at: float) -> None:
        update, rows = "UPDATE records SET retrieved_at = ? WHERE id = ?", [(at, id) for id in ids]
        await self._run(lambda db: db.executemany(update, rows).close(), write=True)

    async def delete(self, ids: Sequence[str]) -> None:
        await self._erase(lambda db: _remove(db, "id", ids))

    async def clear(self, namespace: str) -> None:
        await self._erase(lambda db: _remove(db, "namespace", [namespace]))


def _where(namespace: str | None, filter: MemorySearchFilter | None) -> tuple[str, list[Any]]:
    filter = filter or MemorySearchFilter()
    conditions = {
        "namespace = ?": namespace,
        "kind = ?": filter.kind,
        "session_id = ?": filter.session_id,
        "created_at >= ?": filter.since and filter.since.timestamp(),
        "created_at < ?": filter.until and filter.until.timestamp(),
    }
    given = {condition: value for condition, value in conditions.items() if value is not None}
    return " AND ".join(given) or "1", list(given.values())


def _select(db: sqlite3.Connection, where: str, values: Sequence[Any]) -> list[Record]:
    rows = db.execute(
        "SELECT id, namespace, kind, session_id, created_at, retrieved_at, body, (SELECT dimension FROM store) "
        f"FROM records JOIN bodies USING (row) WHERE {where}",
        values,
    ).fetchall()
    records = []
    for id, namespace, kind, session_id, created_at, retrieved_at, body, dimension in rows:
        (text, terms, metadata), vector = sqlite_file.unpack(body, dimension)
        records.append(
            Record(
                id=id,
                namespace=namespace,
                vector=vector,
                text=text,
                kind=_KINDS[kind],
                session_id=session_id,
                created_at=created_at,
                retrieved_at=retrieved_at,
                terms=tuple(terms.split()),
                metadata=metadata,
            )
        )
    return records


def _get(db: sqlite3.Connection, ids: Sequence[str]) -> list[Record]:
    return [each for id in dict.fromkeys(ids) for each in _select(db, "id = ?", [id])]


def _dimension(db: sqlite3.Connection) -> int | None:
    dimension: int | None = db.execute("SELECT dimension FROM store").fetchone()[0]
    return dimension


def _nearest(db: sqlite3.Connection, vector: Vector, records: Sequence[Record], limit: int) -> list[Hit]:
    unit_rows([vector], _dimension(db))
    return nearest(vector, records, limit)


def _next_generation(db: sqlite3.Connection) -> int:
    db.execute("UPDATE store SET generation = generation + 1")
    return int(db.execute("SELECT generation FROM store").fetchone()[0])


def _insert(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    records = list({record.id: record for record in records}.values())
    vectors = unit_rows([record.vector for record in records], _dimension(db))
    db.execute("UPDATE store SET dimension = ?", [vectors.shape[1]])
    _remove(db, "id", [record.id for record in records])
    generation = _next_generation(db)
    for each, vector in zip(records, vectors, strict=True):
        row = db.execute(
            "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [each.id, each.namespace, generation, each.kind, each.session_id, each.created_at, each.retrieved_at],
        ).lastrowid
        body = sqlite_file.pack([each.text, " ".join(each.terms), dict(each.metadata)], vector)
        db.execute("INSERT INTO bodies VALUES (?, ?)", [row, body])
    # A new namespace counts as shrunk, in case a reader still holds a copy of an erased one of the same name.
    db.executemany(
        "INSERT INTO namespaces VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE SET generation = excluded.generation",
        [(namespace, generation, generation) for namespace in {record.namespace for record in records}],
    )


def _remove(db: sqlite3.Connection, column: str, values: Iterable[str]) -> None:
    shrunk: set[tuple[str]] = set()
    for value in values:
        shrunk.update(db.execute(f"SELECT DISTINCT namespace FROM records WHERE {column} = ?", [value]))
        db.execute(f"DELETE FROM records WHERE {column} = ?", [value])
    for (namespace,) in shrunk:
        db.execute("DELETE FROM namespaces WHERE name = ?", [namespace])
        if db.execute("SELECT 1 FROM records WHERE namespace = ?", [namespace]).fetchone():
            generation = _next_generation(db)
            db.execute("INSERT INTO namespaces VALUES (?, ?, ?)", [namespace, generation, generation])
