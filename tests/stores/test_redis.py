"""The graphs under Redis's vector sets."""

import pytest
from redis.asyncio import Redis

from adk_memory.entries import MemorySearchFilter
from adk_memory.errors import StoreError
from adk_memory.stores import redis
from adk_memory.stores.uri import open_store
from adk_memory.testing.contract.base import EAST, contents, crowd, ids, ranked, record


@pytest.fixture
def uri(new_uri):
    return new_uri("redis")


@pytest.fixture
async def store(uri):
    store = open_store(uri)
    yield store
    await store.close()


async def links(uri):
    place, _, collection = uri.partition("?collection=")
    async with Redis.from_url(place, decode_responses=True) as client:
        return [(await client.vset().vinfo(key))["hnsw-m"] for key in await client.keys(f"{{{collection}}}:vectors:*")]


async def write_sparsely(store, records):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(redis, "_PRELUDE", redis._PRELUDE.replace("= 16,", "= 4,"))
        await store.upsert(records)


async def test_a_new_set_is_linked_densely(store, uri):
    await store.upsert([record("a")])
    assert await links(uri) == [16]


@pytest.mark.parametrize("change", ["write", "delete"])
async def test_a_sparse_set_is_rebuilt_whole_at_its_next_change(store, uri, change):
    kept = crowd(40, "ann", session_id="monday", terms=["tea"])
    await write_sparsely(store, [*kept, record("other")])
    before = await store.get(ids(kept))
    assert await links(uri) == [4]

    await (store.upsert([record("new")]) if change == "write" else store.delete(["other"]))

    assert await links(uri) == [16]
    for old, new in zip(before, await store.get(ids(kept)), strict=True):
        assert contents(new) == contents(old)
        assert new.vector == pytest.approx(old.vector, abs=1e-6)
    hits = await store.query(EAST, namespace="ann", limit=50, filter=MemorySearchFilter(session_id="monday"))
    assert ranked(hits) == [each.id for each in kept]


async def test_a_sparse_set_too_large_to_rebuild_still_takes_changes(store, uri):
    await write_sparsely(store, crowd(5002, "ann"))
    await store.upsert([record("new")])
    await store.delete(["ann-1"])
    assert (await links(uri), ids(await store.get(["new", "ann-1"]))) == ([4], ["new"])


async def test_a_failed_rebuild_erases_nothing_and_leaves_nothing_for_the_next(store):
    await write_sparsely(store, [record("a"), record("b"), record("c")])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(redis, "_PRELUDE", redis._PRELUDE.replace("'RENAME'", "'REFUSED'"))
        with pytest.raises(StoreError):
            await store.delete(["a"])
        assert ids(await store.get(["a", "b", "c"])) == ["a", "b", "c"]
        patch.setattr(redis, "_PRELUDE", redis._PRELUDE.replace("= 16,", "= 4,"))
        await store.delete(["b"])

    await store.delete(["a"])
    assert ranked(await store.query(EAST, namespace="ann", limit=5)) == ["c"]
