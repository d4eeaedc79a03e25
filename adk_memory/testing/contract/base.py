"""The fixtures and helpers of the contract."""

from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any, TypeVar

import numpy as np
import pytest
import pytest_asyncio

from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.stores.base import Hit, Record, VectorStore

T = TypeVar("T")
Connect = Callable[[], VectorStore]

EAST = (1.0, 0.0)
NORTH = (0.0, 1.0)
NOON = 1_750_000_000.0

AWKWARD_NAMES = [
    "evt-1/0",
    "it's",
    'say "so"',
    "' OR '1'='1",
    "100%",
    "%",
    "_",
    "*",
    "a\\b",
    "a:b",
    "{a}",
    "$in",
    "name",
    "Name",
    "name ",
    "line\nbreak",
    "7",
    "07",
    "caf\u00e9",
    "cafe\u0301",
    "记忆🧠",
    "~bookkeeping",
    "long" * 300,
]


class StoreTests:
    pytestmark = pytest.mark.asyncio

    @pytest_asyncio.fixture
    async def store(self, connect: Connect) -> AsyncIterator[VectorStore]:
        store = connect()
        yield store
        await store.close()

    @pytest_asyncio.fixture
    async def second_store(self, connect: Connect) -> AsyncIterator[VectorStore]:
        """Another store on the same storage, as another process would have."""
        store = connect()
        yield store
        await store.close()


def record(id: str, vector: Any = EAST, namespace: str = "ann", **others: Any) -> Record:
    return Record(id=id, namespace=namespace, vector=vector, **others)


def crowd(count: int, namespace: str, *, around: float = 0.0, **others: Any) -> list[Record]:
    """Records whose vectors fan out over half a radian, from the angle `around`."""
    angles = around + np.linspace(0, 0.5, count)
    return [record(f"{namespace}-{n}", [np.cos(a), np.sin(a)], namespace, **others) for n, a in enumerate(angles)]


def contents(record: Record) -> str:
    """All but the vector, in a form that tells 1 from 1.0 and from True."""
    values = {field.name: getattr(record, field.name) for field in fields(record) if field.name != "vector"}
    return repr(_in_key_order({**values, "terms": list(record.terms), "metadata": dict(record.metadata)}))


def _in_key_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_key_order(value[key]) for key in sorted(value)}
    return [_in_key_order(item) for item in value] if isinstance(value, list) else value


def direction(record: Record) -> list[float]:
    vector = np.asarray(record.vector, dtype=float)
    return list(vector / np.linalg.norm(vector))


def ids(records: Iterable[Record]) -> list[str]:
    return sorted(record.id for record in records)


def ranked(hits: Iterable[Hit]) -> list[str]:
    return [hit.record.id for hit in hits]


def able(store: VectorStore, protocol: Any) -> Any:
    if not isinstance(store, protocol):
        pytest.skip(f"{type(store).__name__} does not implement {protocol.__name__}")
    return store


def _at(seconds: float) -> datetime:
    return datetime.fromtimestamp(NOON + seconds, UTC)


def records_to_filter() -> list[Record]:
    """Ann's a to e, nearest to EAST first, and one of Bob's that passes most filters and is nearer still."""
    fact = MemoryKind.SEMANTIC
    return [
        record("a", [9, 1], created_at=NOON, session_id="s1", terms=["tea"]),
        record("b", [8, 2], created_at=NOON + 0.25, session_id="s1", kind=fact, terms=["tea"]),
        record("c", [7, 3], created_at=NOON + 0.5, session_id="s'2\"%", kind=fact, terms=["tea"]),
        record("d", [6, 4], created_at=NOON + 60, terms=["tea"]),
        record("e", [5, 5], created_at=-1.5, session_id="none", kind=MemoryKind.KNOWLEDGE, terms=["tea"]),
        record("bob's", EAST, "bob", created_at=NOON + 0.25, session_id="s1", kind=fact, terms=["tea"]),
    ]


FILTERS = [
    (MemorySearchFilter(), "abcde"),
    (MemorySearchFilter(kind=MemoryKind.SEMANTIC), "bc"),
    (MemorySearchFilter(session_id="s1"), "ab"),
    (MemorySearchFilter(session_id="s'2\"%"), "c"),
    (MemorySearchFilter(session_id="none"), "e"),
    (MemorySearchFilter(session_id="s"), ""),
    (MemorySearchFilter(since=_at(0.25)), "bcd"),
    (MemorySearchFilter(until=_at(0.25)), "ae"),
    (MemorySearchFilter(since=_at(-NOON)), "abcd"),
    (MemorySearchFilter(since=_at(-NOON - 2), until=_at(-NOON - 1)), "e"),
    (MemorySearchFilter(kind=MemoryKind.SEMANTIC, since=_at(0), until=_at(0.5)), "b"),
    (MemorySearchFilter(kind=MemoryKind.EPISODIC, session_id="s1", since=_at(0), until=_at(61)), "a"),
    (MemorySearchFilter(since=_at(1), until=_at(0)), ""),
]
"""Each filter, and the ids of Ann's records that pass it."""
