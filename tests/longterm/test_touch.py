import asyncio
import gc
import threading
import time
from datetime import UTC, datetime

import pytest

from adk_memory import (
    MemoryEntry,
    MemoryKind,
    MemoryMetadata,
    MemorySearchResult,
    RetrievalTouchBatcher,
    VectorMemory,
    extract_vector_memory_ids,
)
from tests.support.vectors import DistantStore, WordEmbedder, found


class Client:
    def __init__(self):
        self.batches = asyncio.Queue()
        self.failures = 0

    async def touch(self, ids, at):
        self.batches.put_nowait(list(ids))
        if self.failures:
            self.failures -= 1
            raise OSError("down")

    async def next(self):
        return await asyncio.wait_for(self.batches.get(), 5)


def batcher(client, **options):
    sizes = {"batch_delay_seconds": 0.01, "max_batch_size": 3, "max_pending_memory_ids": 5}
    return RetrievalTouchBatcher(memory_client=client, **sizes | options)


def test_ids_are_unique_in_order_and_leave_knowledge_out():
    def result(id, kind=MemoryKind.EPISODIC):
        metadata = MemoryMetadata(kind=kind)
        entry = MemoryEntry(id=id, namespace="n", content="", created_at=datetime.now(UTC), metadata=metadata)
        return MemorySearchResult(entry=entry, score=1)

    assert extract_vector_memory_ids([result("b"), result("k", MemoryKind.KNOWLEDGE), result("a"), result("b")]) == [
        "b",
        "a",
    ]


async def test_nearby_searches_share_one_task_and_bounded_batches():
    client, before = Client(), asyncio.all_tasks()
    touches = batcher(client)
    for ids in ("ab", "bc", "defgh"):
        touches.enqueue(ids)
    assert len(asyncio.all_tasks() - before) == 1
    assert [await client.next(), await client.next()] == [list("abc"), list("de")]
    await touches.aclose()
    assert client.batches.empty()


async def test_it_carries_on_after_a_failure(caplog):
    client = Client()
    client.failures = 1
    touches = batcher(client)
    touches.enqueue("a")
    await client.next()
    touches.enqueue("b")
    assert await client.next() == ["b"]
    assert "OSError" in caplog.text
    await touches.aclose()


async def test_closing_cancels_the_task_even_from_another_thread():
    client, before = Client(), asyncio.all_tasks()
    touches = batcher(client, batch_delay_seconds=60)
    touches.enqueue("a")
    (task,) = asyncio.all_tasks() - before
    closing = threading.Thread(target=touches.close)
    closing.start()
    closing.join()
    await touches.aclose()
    touches.enqueue("b")
    assert task.cancelled()
    assert asyncio.all_tasks() == before


def test_it_survives_its_event_loop():
    client = Client()
    touches = batcher(client)

    async def search(id, wait):
        touches.enqueue([id])
        return await client.next() if wait else None

    asyncio.run(search("a", wait=False))
    assert asyncio.run(search("b", wait=True)) == ["a", "b"]
    touches.close()


@pytest.mark.parametrize("trouble", ["hangs", "fails"])
async def test_a_troubled_store_does_not_trouble_a_search_and_a_dropped_memory_stops_its_task(trouble):
    store, called, before = DistantStore(), asyncio.Event(), asyncio.all_tasks()

    async def touch(ids, at):
        called.set()
        await (asyncio.Event().wait() if trouble == "hangs" else asyncio.sleep(1 / 0))

    store.touch = touch
    memory = VectorMemory(store=store, embedder=WordEmbedder(), privacy="off")
    await memory.add("oboe", namespace="n")
    await found(memory, "oboe")
    await asyncio.wait_for(called.wait(), 10)
    assert await found(memory, "oboe") == ["oboe"]
    (task,) = asyncio.all_tasks() - before
    del memory
    gc.collect()
    await asyncio.wait([task], timeout=5)
    assert task.cancelled()


def test_short_event_loops_add_up_to_the_delay(monkeypatch):
    client, now = Client(), time.monotonic
    touches = batcher(client, batch_delay_seconds=60)

    async def search():
        touches.enqueue("a")
        await asyncio.sleep(0.01)

    asyncio.run(search())
    monkeypatch.setattr(time, "monotonic", lambda: now() + 61)
    asyncio.run(search())
    assert client.batches.get_nowait() == ["a"]
