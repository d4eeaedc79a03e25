"""How a search grows with one user's memories, on each store: `scripts/servers run python -m evals.stores_scale [URI]`.

The embedder is a table of random vectors and redaction is off, so that no model's time hides the store's. The first
search is by a replica that has just started.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import tempfile
import uuid
import zlib
from collections.abc import Sequence

import numpy as np

from adk_memory import Embedder, MemoryMetadata, VectorMemory
from adk_memory.longterm.drafts import Draft
from adk_memory.stores.uri import open_store
from evals.speed import Figures, timed

WORDS = [f"word{n}" for n in range(2000)]
SIZES = (1000, 10_000)
SERVERS = [f"ADK_MEMORY_TEST_{name}" for name in ("PGVECTOR", "REDIS", "CHROMA")]


class WordTable(Embedder):
    is_local = True

    def __init__(self) -> None:
        self._vectors = np.random.default_rng(0).normal(size=(len(WORDS), 384))

    async def aembed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        return [await self.aembed_query(text) for text in texts]

    async def aembed_query(self, text: str) -> list[float]:
        return self._vectors[[zlib.crc32(word.encode()) % len(WORDS) for word in text.split()]].sum(axis=0).tolist()


async def measure(uri: str) -> Figures:
    rng, store, figures = random.Random(0), open_store(uri), {}
    writer, memory = (VectorMemory(store=store, embedder=WordTable(), privacy="off") for _ in range(2))

    def search(namespace: str):
        return memory.search(" ".join(rng.choices(WORDS, k=8)), namespace=namespace, touch=False)

    for size in SIZES:
        namespace = str(size)
        reply = MemoryMetadata(role="model")  # No facts are read from these.
        drafts = [Draft(" ".join(rng.choices(WORDS, k=15)), reply) for _ in range(size)]
        await writer.add_many(drafts, namespace=namespace)
        figures[f"first at {size}"] = await timed(search(namespace))
        figures[f"search at {size}"] = statistics.median([await timed(search(namespace)) for _ in range(30)])
        deletions = [await timed(memory.delete(draft.id)) for draft in drafts[:7]]
        figures[f"delete at {size}"] = statistics.median(deletions)
    await memory.close()
    return {name: round(1000 * seconds, 1) for name, seconds in figures.items()}


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("uris", nargs="*", help="empty stores; by default the test servers and three local ones")
    with tempfile.TemporaryDirectory() as folder:
        servers = [f"{uri}?collection=scale_{uuid.uuid4().hex[:8]}" for uri in filter(None, map(os.getenv, SERVERS))]
        local = [f"{scheme}:///{folder}/{scheme}" for scheme in ("sqlite", "lancedb", "qdrant")]
        for uri in parser.parse_args().uris or [*servers, *local]:
            print(uri.partition(":")[0], "ms:", json.dumps(await measure(uri)), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
