"""Finding the nearest records."""

import math

import pytest

from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import InvalidInputError
from adk_memory.stores.base import VectorStore
from adk_memory.testing.contract.base import EAST, FILTERS, StoreTests, crowd, ids, ranked, record, records_to_filter


class SearchTests(StoreTests):
    async def test_scores_are_cosines_best_first(self, store: VectorStore) -> None:
        await store.upsert([record("c", [0, 1]), record("a", [1, 0]), record("d", [-1, 0]), record("b", [0.6, 0.8])])
        hits = await store.query(EAST, namespace="ann", limit=10)
        assert ranked(hits) == ["a", "b", "c", "d"]
        assert [hit.score for hit in hits] == pytest.approx([1, 0.6, 0, -1], abs=1e-4)

    async def test_length_does_not_count(self, store: VectorStore) -> None:
        await store.upsert([record("long", [60, 80]), record("short", [0.01, 0])])
        hits = await store.query([5, 0], namespace="ann", limit=10)
        assert {hit.record.id: hit.score for hit in hits} == pytest.approx({"short": 1, "long": 0.6}, abs=1e-4)

    async def test_the_limit_keeps_the_best(self, store: VectorStore) -> None:
        records = crowd(30, "ann")
        await store.upsert(records[::-1])
        assert ranked(await store.query(EAST, namespace="ann", limit=3)) == [each.id for each in records[:3]]
        assert len(await store.query(EAST, namespace="ann", limit=200)) == 30

    async def test_filters_apply_before_the_limit(self, store: VectorStore) -> None:
        far = crowd(10, "ann", around=math.pi)
        far_fact = record("fact", [-1, 0], "bob", kind=MemoryKind.SEMANTIC)
        await store.upsert([*far, far_fact, *crowd(5000, "bob")])
        assert sorted(ranked(await store.query(EAST, namespace="ann", limit=10))) == ids(far)
        facts = MemorySearchFilter(kind=MemoryKind.SEMANTIC)
        assert ranked(await store.query(EAST, namespace="bob", limit=1, filter=facts)) == ["fact"]

    async def test_many_equal_vectors_hide_no_record(self, store: VectorStore) -> None:
        for turn in range(6):
            await store.upsert([record(f"{turn}-{n}", [1, n % 2], f"user{n % 5}") for n in range(100)])
        for user in range(5):
            assert len(await store.query(EAST, namespace=f"user{user}", limit=200)) == 120

    async def test_kind_session_time_and_namespace_combine(self, store: VectorStore) -> None:
        await store.upsert(records_to_filter())
        for filter, expected in FILTERS:
            assert ranked(await store.query(EAST, namespace="ann", limit=9, filter=filter)) == list(expected), filter

    async def test_a_bad_query_vector_is_refused(self, store: VectorStore) -> None:
        await store.upsert([record("a")])
        for bad in [[0.0, 0.0], [math.nan, 1.0], [1.0, 0.0, 0.0]]:
            for namespace in ["ann", "nobody"]:
                with pytest.raises(InvalidInputError):
                    await store.query(bad, namespace=namespace, limit=5)
