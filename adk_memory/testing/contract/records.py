"""Writing, reading back and removing."""

import copy
from typing import Any

import numpy as np
import pytest

from adk_memory.entries import MemoryKind
from adk_memory.errors import InvalidInputError
from adk_memory.stores.base import Record, VectorStore
from adk_memory.testing.contract.base import (
    AWKWARD_NAMES,
    EAST,
    NOON,
    NORTH,
    Connect,
    StoreTests,
    contents,
    crowd,
    direction,
    ids,
    ranked,
    record,
)

METADATA: list[dict[str, Any]] = [
    {},
    {"none": None, "false": False, "true": True, "zero": 0, "one": 1, "float": 1.0, "text": "", "big": 2**62 + 1},
    {"nested": {"list": [1, "two", None, [], {}, {"deep": [False]}]}, "empty": {}, "nothing": []},
    {"a.b": 1, "$and": 2, "": 3, "#document": 4, "ключ": 'nul \x00, quote ", slash \\'},
]


def full_record() -> Record:
    return record(
        "full",
        [3.0, 4.0],
        text="Tabs\t, lines\r\n, a nul \x00, 'quotes\" and 记忆🧠 ",
        kind=MemoryKind.SEMANTIC,
        session_id="session/1",
        created_at=NOON + 0.123456,
        retrieved_at=NOON + 1.654321,
        terms=["tea", "007", "tea", "and"],
        metadata={"tags": ["old"], "only_before": 1},
    )


class RecordTests(StoreTests):
    async def test_is_a_vector_store(self, store: VectorStore) -> None:
        assert isinstance(store, VectorStore)

    async def test_is_empty_before_the_first_write(self, store: VectorStore) -> None:
        await store.delete(["a"])
        await store.clear("ann")
        await store.upsert([])
        assert await store.get(["a"]) == []
        assert await store.query(EAST, namespace="ann", limit=5) == []

    async def test_a_record_comes_back_whole(self, store: VectorStore) -> None:
        await store.upsert([full_record()])
        [found] = await store.get(["full", "absent"])
        [hit] = await store.query(EAST, namespace="ann", limit=5)
        assert contents(found) == contents(hit.record) == contents(full_record())
        assert direction(found) == pytest.approx([0.6, 0.8], abs=1e-5)

    async def test_any_id_round_trips(self, store: VectorStore) -> None:
        await store.upsert([record(name, text=name) for name in AWKWARD_NAMES])
        for name in AWKWARD_NAMES:
            assert [(found.id, found.text) for found in await store.get([name])] == [(name, name)]
        await store.delete(AWKWARD_NAMES[::2])
        assert ids(await store.get(AWKWARD_NAMES)) == sorted(AWKWARD_NAMES[1::2])

    async def test_any_namespace_round_trips_and_stands_apart(self, store: VectorStore) -> None:
        await store.upsert([record(str(n), namespace=name) for n, name in enumerate(AWKWARD_NAMES)])
        for n, name in enumerate(AWKWARD_NAMES):
            hits = await store.query(EAST, namespace=name, limit=50)
            assert [(hit.record.id, hit.record.namespace) for hit in hits] == [(str(n), name)]
        cleared = {"' OR '1'='1", "%", "_", "*", "name"}
        for name in cleared:
            await store.clear(name)
        left = await store.get([str(n) for n in range(len(AWKWARD_NAMES))])
        assert {found.namespace for found in left} == set(AWKWARD_NAMES) - cleared

    async def test_any_metadata_round_trips(self, store: VectorStore) -> None:
        records = [record(str(n), metadata=metadata) for n, metadata in enumerate(METADATA)]
        await store.upsert(records)
        assert sorted(map(contents, await store.get(ids(records)))) == sorted(map(contents, records))

    async def test_metadata_changes_no_scope(self, store: VectorStore) -> None:
        names = ["namespace", "user_id", "scope", "id", "key", "kind", "session_id", "text", "document"]
        mine = record("mine", metadata=dict.fromkeys(names, "bob"))
        await store.upsert([mine])
        assert await store.query(EAST, namespace="bob", limit=5) == []
        await store.clear("bob")
        assert [contents(hit.record) for hit in await store.query(EAST, namespace="ann", limit=5)] == [contents(mine)]

    async def test_an_upsert_replaces_the_whole_record(self, store: VectorStore) -> None:
        replacement = record("full", NORTH, "bob", metadata={"only_after": 2})
        await store.upsert([full_record()])
        await store.upsert([replacement])
        [found] = await store.get(["full"])
        assert contents(found) == contents(replacement)
        assert direction(found) == pytest.approx(NORTH, abs=1e-5)
        assert await store.query(EAST, namespace="ann", limit=5) == []
        await store.clear("ann")
        assert ranked(await store.query(EAST, namespace="bob", limit=5)) == ["full"]

    async def test_the_last_of_repeated_ids_wins(self, store: VectorStore) -> None:
        await store.upsert([record("a", text="first"), record("b"), record("a", text="last")])
        assert [found.text for found in await store.get(["a", "a"])] == ["last"]

    async def test_the_callers_objects_are_left_alone(self, store: VectorStore) -> None:
        vector, terms, metadata = np.array([3, 4], dtype=np.float32), ["b", "a", "b"], {"tags": ["x"]}
        records = [record("z", vector, terms=terms, metadata=metadata), record("a")]
        before = copy.deepcopy(records[0])
        await store.upsert(records)
        await store.query(vector, namespace="ann", limit=5)
        assert [each.id for each in records] == ["z", "a"]
        assert (list(vector), contents(records[0])) == ([3, 4], contents(before))

        metadata["tags"].append("changed after the write")
        (await store.get(["z"]))[0].metadata["tags"].append("changed after a read")
        assert contents((await store.get(["z"]))[0]) == contents(before)

    async def test_a_bad_vector_stops_the_batch_before_any_write(self, store: VectorStore) -> None:
        await store.upsert([record("kept", text="before")])
        good = [record("kept", text="after"), *crowd(1100, "ann")]
        for bad in [[0, 0], [np.nan, 1], [np.inf, 1], [1, 0, 0], [1], []]:
            with pytest.raises(InvalidInputError):
                await store.upsert([*good, record("bad", bad)])
        with pytest.raises(InvalidInputError):
            await store.upsert([record("bad", [1, 0, 0])])
        assert [found.text for found in await store.get([*ids(good), "bad"])] == ["before"]

    async def test_a_refused_first_write_sets_no_dimension(self, store: VectorStore) -> None:
        with pytest.raises(InvalidInputError):
            await store.upsert([record("a", [1, 0, 0]), record("b", [0, 0, 0])])
        await store.upsert([record("a")])
        assert ids(await store.get(["a", "b"])) == ["a"]

    async def test_a_large_record_is_kept_whole_or_its_batch_is_refused(self, store: VectorStore) -> None:
        large = record("large", text="é" * 2000, metadata={"notes": "x" * 65_000})
        try:
            await store.upsert([record("small"), large])
        except InvalidInputError:
            assert await store.get(["small", "large"]) == []
        else:
            assert [contents(found) for found in await store.get(["large"])] == [contents(large)]

    async def test_a_batch_of_many_megabytes_is_written_and_found(self, store: VectorStore) -> None:
        await store.upsert(crowd(150, "ann", metadata={"notes": "x" * 30_000}))
        hits = await store.query(EAST, namespace="ann", limit=200)
        assert [len(hit.record.metadata["notes"]) for hit in hits] == [30_000] * 150

    async def test_delete_removes_only_what_it_names(self, store: VectorStore) -> None:
        await store.upsert([record("a"), record("ab"), record("b", namespace="bob")])
        await store.delete(["a", "a", "b", "absent"])
        await store.delete([])
        assert await store.get([]) == []
        assert ids(await store.get(["a", "ab", "b"])) == ranked(await store.query(EAST, namespace="ann", limit=5))
        assert ids(await store.get(["a", "ab", "b"])) == ["ab"]

    async def test_a_cleared_namespace_can_be_used_again(self, store: VectorStore) -> None:
        await store.upsert([record("a"), record("b")])
        await store.clear("ann")
        assert await store.query(EAST, namespace="ann", limit=5) == []
        await store.upsert([record("a", text="again")])
        assert [hit.record.text for hit in await store.query(EAST, namespace="ann", limit=5)] == ["again"]

    async def test_get_delete_and_clear_reach_past_any_page(self, store: VectorStore) -> None:
        records = [*crowd(1100, "ann"), *crowd(1100, "bob"), record("kept", namespace="cy")]
        await store.upsert(records)
        assert ids(await store.get([*ids(records), *map(str, range(4000))])) == ids(records)
        await store.delete(ids(records[:1100]))
        await store.clear("bob")
        assert ids(await store.get(ids(records))) == ["kept"]

    async def test_reopening_keeps_everything(self, connect: Connect) -> None:
        first = connect()
        await first.upsert([full_record(), record("deleted")])
        await first.delete(["deleted"])
        await first.close()
        await first.close()

        again = connect()
        try:
            with pytest.raises(InvalidInputError):
                await again.upsert([record("wide", [1, 0, 0])])
            [hit] = await again.query(EAST, namespace="ann", limit=5)
            assert contents(hit.record) == contents(full_record())
            assert hit.score == pytest.approx(0.6, abs=1e-4)
        finally:
            await again.close()
