"""Search time over 1,000 users against 100: `scripts/servers run python -m evals.stores_scale [--uri URI]`.

Two collections are filled with seeded, made-up memories, a few for each user in turn, so that one user's rows lie
scattered as they do in service. Searches then alternate between the two. The embedder is a table of random vectors and
redaction is off, so that no model's time hides the store's. The collections are kept, for a next run to use.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import time
import zlib
from collections.abc import Sequence

import numpy as np

from adk_memory import Embedder, VectorMemory
from adk_memory.core.drafts import Draft
from adk_memory.stores.uri import open_store

WORDS = [f"word{n}" for n in range(2000)]
_ROW_OF = {word: row for row, word in enumerate(WORDS)}
PER_SAVE = 25


class WordTable(Embedder):
    is_local = True

    def __init__(self) -> None:
        self._vectors = np.random.default_rng(0).normal(size=(len(WORDS), 384))

    async def aembed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        return [await self.aembed_query(text) for text in texts]

    async def aembed_query(self, text: str) -> list[float]:
        rows = [_ROW_OF.get(word, zlib.crc32(word.encode()) % len(WORDS)) for word in text.split()]
        return self._vectors[rows].sum(axis=0).tolist()


async def filled(uri: str, users: int, memories: int, rng: random.Random) -> VectorMemory:
    store = open_store(f"{uri}{'&' if '?' in uri else '?'}collection=scale_{users}_{memories}")
    memory = VectorMemory(store=store, embedder=WordTable(), privacy="off")
    if len([entry async for entry in memory.entries(f"user{users - 1}")]) >= memories:
        return memory
    for start in range(0, memories, PER_SAVE):
        for user in range(users):
            drafts = [Draft(" ".join(rng.choices(WORDS, k=15))) for _ in range(min(PER_SAVE, memories - start))]
            await memory.add_many(drafts, namespace=f"user{user}")
    return memory


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--uri", default=os.environ.get("ADK_MEMORY_TEST_PGVECTOR"))
    parser.add_argument("--memories", type=int, default=250, help="for each user")
    parser.add_argument("--searches", type=int, default=300)
    options = parser.parse_args()
    if not options.uri:
        parser.error("pass --uri, or run this under scripts/servers run")

    rng = random.Random(0)
    memories = {users: await filled(options.uri, users, options.memories, rng) for users in (100, 1000)}
    seconds: dict[int, list[float]] = {users: [] for users in memories}
    for _ in range(options.searches):
        query = " ".join(rng.choices(WORDS, k=8))
        for users, memory in memories.items():
            started = time.perf_counter()
            found = await memory.search(query, namespace=f"user{rng.randrange(users)}")
            seconds[users].append(time.perf_counter() - started)
            if not found:
                raise SystemExit("A search found nothing, so its time means nothing.")
    for memory in memories.values():
        await memory.close()
    few, many = (1000 * statistics.median(each) for each in seconds.values())
    print(
        json.dumps(
            {"p50_ms_100_users": round(few, 2), "p50_ms_1000_users": round(many, 2), "ratio": round(many / few, 2)}
        )
    )


if __name__ == "__main__":
    asyncio.run(main())
