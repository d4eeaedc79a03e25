"""The optional protocols."""

import asyncio
from dataclasses import replace
from typing import Any

import pytest

from adk_memory.entries import MemorySearchFilter
from adk_memory.stores.base import (
    Record,
    SupportsChanges,
    SupportsKeywords,
    SupportsListing,
    SupportsSwapping,
    SupportsTouch,
    VectorStore,
)
from adk_memory.testing.contract.base import (
    EAST,
    FILTERS,
    NOON,
    NORTH,
    StoreTests,
    able,
    contents,
    crowd,
    direction,
    ids,
    ranked,
    record,
    records_to_filter,
)
from adk_memory.testing.contract.records import full_record


async def listed(store: VectorStore, namespace: str | None = None, **options: Any) -> list[Record]:
    return [each async for each in able(store, SupportsListing).scan(namespace, **options)]


class ListingTests(StoreTests):
    async def test_scan_gives_whole_records_of_one_namespace_or_all(self, store: VectorStore) -> None:
        assert await listed(store) == []
        await store.upsert([full_record(), record("b", namespace="anna"), record("deleted")])
        await store.delete(["deleted"])
        [found] = await listed(store, "ann")
        assert contents(found) == contents(full_record())
        assert direction(found) == pytest.approx([0.6, 0.8], abs=1e-5)
        assert ids(await listed(store)) == ["b", "full"]
        assert await listed(store, "an") == []

    async def test_scan_filters(self, store: VectorStore) -> None:
        await store.upsert(records_to_filter())
        for filter, expected in FILTERS:
            assert ids(await listed(store, "ann", filter=filter)) == list(expected), filter
        assert ids(await listed(store, filter=MemorySearchFilter(session_id="s1"))) == ["a", "b", "bob's"]

    async def test_scan_reaches_past_any_page_while_the_caller_deletes(self, store: VectorStore) -> None:
        records = crowd(1100, "ann")
        await store.upsert([*records, record("other", namespace="bob")])
        assert ids(await listed(store)) == [*ids(records), "other"]
        seen = []
        async for each in able(store, SupportsListing).scan("ann"):
            seen.append(each)
            if len(seen) % 275 == 0:
                await store.delete(ids(seen[-275:]))
        assert ids(seen) == ids(records)
        assert ids(await listed(store)) == ["other"]


class KeywordTests(StoreTests):
    async def test_query_terms_ranks_the_holders_of_any_term(self, store: VectorStore) -> None:
        search = able(store, SupportsKeywords).query_terms
        assert await search(EAST, ["tea"], namespace="ann", limit=5) == []
        await store.upsert(
            [
                record("both", [0.6, 0.8], terms=["tea", "7", "tea"]),
                record("far", NORTH, terms=["and", "7"]),
                record("near miss", terms=["teapot", "07", "steam"]),
                record("only in text", text="tea"),
                record("bob's", namespace="bob", terms=["tea"]),
            ]
        )
        hits = await search(EAST, ["tea", "7", "7"], namespace="ann", limit=5)
        assert ranked(hits) == ["both", "far"]
        assert [hit.score for hit in hits] == pytest.approx([0.6, 0], abs=1e-4)
        assert list(hits[0].record.terms) == ["tea", "7", "tea"]
        assert ranked(await search(EAST, ["7"], namespace="ann", limit=1)) == ["both"]
        assert ranked(await search(EAST, ["and"], namespace="ann", limit=5)) == ["far"]
        assert await search(EAST, ["te"], namespace="ann", limit=5) == []
        assert await search(EAST, [], namespace="ann", limit=5) == []

    async def test_query_terms_takes_hundreds_of_terms(self, store: VectorStore) -> None:
        search = able(store, SupportsKeywords).query_terms
        records = [replace(each, terms=[f"t{n}"]) for n, each in enumerate(crowd(320, "ann"))]
        await store.upsert(records)
        hits = await search(EAST, [f"t{n}" for n in range(20, 320)], namespace="ann", limit=300)
        assert sorted(ranked(hits)) == ids(records[20:])

    async def test_query_terms_filters(self, store: VectorStore) -> None:
        search = able(store, SupportsKeywords).query_terms
        await store.upsert(records_to_filter())
        for filter, expected in FILTERS:
            hits = await search(EAST, ["tea", "milk"], namespace="ann", limit=9, filter=filter)
            assert ranked(hits) == list(expected), filter

    async def test_old_terms_go_with_the_record_that_held_them(self, store: VectorStore) -> None:
        search = able(store, SupportsKeywords).query_terms
        await store.upsert([record(id, terms=["tea"]) for id in "abc"])
        await store.delete(["c"])
        await store.upsert([record("a", terms=["milk"]), record("b"), record("c")])
        assert await search(EAST, ["tea"], namespace="ann", limit=5) == []
        assert ranked(await search(EAST, ["milk"], namespace="ann", limit=5)) == ["a"]


class TouchTests(StoreTests):
    async def test_a_touch_changes_only_the_time_of_retrieval(self, store: VectorStore) -> None:
        touch = able(store, SupportsTouch).touch
        await store.upsert([full_record(), record("untouched", NORTH)])
        await touch(["full", "full"], NOON + 9.000123)
        [found], [untouched] = await store.get(["full"]), await store.get(["untouched"])
        [hit] = await store.query(EAST, namespace="ann", limit=1)
        assert contents(found) == contents(hit.record) == contents(replace(full_record(), retrieved_at=NOON + 9.000123))
        assert direction(found) == pytest.approx([0.6, 0.8], abs=1e-5)
        assert untouched.retrieved_at is None

    async def test_a_touch_creates_nothing(self, store: VectorStore) -> None:
        touch = able(store, SupportsTouch).touch
        await touch(["absent"], NOON)
        await store.upsert([record("kept"), record("deleted")])
        await store.delete(["deleted"])
        await touch([], NOON)
        await touch(["absent", "deleted", "kept"], NOON)
        found = await store.get(["absent", "deleted", "kept"])
        assert [(each.id, each.retrieved_at) for each in found] == [("kept", NOON)]


class SwapTests(StoreTests):
    async def test_a_swap_writes_all_if_nothing_has_changed_and_else_none(
        self, store: VectorStore, second_store: VectorStore
    ) -> None:
        swap, new = able(store, SupportsSwapping).swap, [record(id, text="swapped") for id in ("full", "b")]
        changed = replace(full_record(), metadata={"other": 1})
        for change in [lambda: second_store.upsert([changed]), lambda: second_store.delete(["full"]), None]:
            await store.upsert([full_record(), record("b")])
            old = await store.get(["full", "b"])
            if change:
                await change()
            assert await swap(old, new) == (change is None)
            assert {each.text == "swapped" for each in await store.get(["full", "b"])} == {change is None}

    async def test_of_swaps_that_race_one_wins(self, store: VectorStore, second_store: VectorStore) -> None:
        stores = [able(each, SupportsSwapping) for each in (store, second_store)] * 4
        await store.upsert([record("a")])
        old = await store.get(["a"])
        won = await asyncio.gather(*(each.swap(old, [record("a", text=str(n))]) for n, each in enumerate(stores)))
        assert [str(n) for n in range(8) if won[n]] == [each.text for each in await store.get(["a"])]


class ChangesTests(StoreTests):
    async def test_changes_keep_a_copy_true(self, store: VectorStore, second_store: VectorStore) -> None:
        changes_since = able(store, SupportsChanges).changes
        copy: dict[str, str] = {}
        generation = None

        async def caught_up() -> dict[str, str]:
            nonlocal generation
            changes = await changes_since("ann", generation)
            if changes.complete:
                copy.clear()
            copy.update({each.id: each.text for each in changes.records})
            generation = changes.generation
            return copy

        assert await caught_up() == {}
        await second_store.upsert([record(id, text="old") for id in "abc"])
        assert await caught_up() == {"a": "old", "b": "old", "c": "old"}
        await second_store.upsert([record("a", text="new"), record("b", namespace="bob")])
        assert await caught_up() == {"a": "new", "c": "old"}
        await second_store.delete(["c"])
        assert await caught_up() == {"a": "new"}
        await second_store.clear("ann")
        await second_store.upsert([record("d", text="later")])
        assert await caught_up() == {"d": "later"}
        await second_store.upsert([record("e", namespace="bob")])
        unchanged = await changes_since("ann", generation)
        assert (list(unchanged.records), unchanged.complete) == ([], False)
