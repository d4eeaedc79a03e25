"""Several tasks, threads, event loops and stores at once."""

import asyncio

from adk_memory.stores.base import VectorStore
from adk_memory.testing.contract.base import EAST, StoreTests, crowd, ids, ranked, record


class ConcurrencyTests(StoreTests):
    async def test_each_store_sees_the_others_writes(self, store: VectorStore, second_store: VectorStore) -> None:
        assert await second_store.query(EAST, namespace="ann", limit=5) == []
        await store.upsert([record("a"), record("b")])
        assert sorted(ranked(await second_store.query(EAST, namespace="ann", limit=5))) == ["a", "b"]
        await second_store.delete(["a"])
        assert ids(await store.get(["a", "b"])) == ["b"]
        await store.clear("ann")
        assert await second_store.query(EAST, namespace="ann", limit=5) == []

    async def test_concurrent_upserts_of_one_id_leave_one_record(
        self, store: VectorStore, second_store: VectorStore
    ) -> None:
        batches = [crowd(15, "ann", text=str(n), metadata={"writer": str(n)})[:: (-1) ** n] for n in range(8)]
        await asyncio.gather(*((store, second_store)[n % 2].upsert(batch) for n, batch in enumerate(batches)))
        hits = await store.query(EAST, namespace="ann", limit=200)
        assert sorted(ranked(hits)) == ids(await store.get(ids(batches[0]))) == ids(batches[0])
        assert all(hit.record.text == hit.record.metadata["writer"] for hit in hits)

    async def test_reads_hold_while_others_write_and_erase(self, store: VectorStore, second_store: VectorStore) -> None:
        steady, passing = crowd(5, "ann"), [record(f"passing-{n}") for n in range(20)]
        await store.upsert(steady)

        async def churn() -> None:
            for _ in range(8):
                await second_store.upsert([*passing, *steady])
                await second_store.delete(ids(passing))

        async def read() -> None:
            while not writer.done():
                assert set(ranked(await store.query(EAST, namespace="ann", limit=50))) >= set(ids(steady))
                assert set(ids(await store.get(ids([*passing, *steady])))) >= set(ids(steady))
                await asyncio.sleep(0)

        writer = asyncio.create_task(churn())
        await asyncio.gather(writer, read(), read())

    async def test_serves_several_threads_and_successive_loops(self, store: VectorStore) -> None:
        def work(name: str) -> list[str]:
            asyncio.run(store.upsert([record(name, namespace=name)]))
            return ranked(asyncio.run(store.query(EAST, namespace=name, limit=5)))

        names = ["a", "b", "c", "d"]
        assert await asyncio.gather(*(asyncio.to_thread(work, name) for name in names)) == [[name] for name in names]
        assert ids(await store.get(names)) == names
