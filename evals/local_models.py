"""Times the local embedder: a query alone, a query during an ingest, and the event loop's longest stall.

python evals/local_models.py
"""

import asyncio
import statistics
import time

from adk_memory import LocalEmbedder

QUERY = "What am I allergic to?"
DOCUMENT = "We moved last spring and opened a small bakery near the river, which keeps us busy from early morning."


async def query_milliseconds(embedder: LocalEmbedder) -> float:
    start = time.perf_counter()
    await embedder.aembed_query(QUERY)
    return (time.perf_counter() - start) * 1000


async def longest_stall_milliseconds(work: asyncio.Task) -> float:
    longest = 0.0
    while not work.done():
        start = time.perf_counter()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
    return longest * 1000


async def main() -> None:
    embedder = LocalEmbedder()
    stall = await longest_stall_milliseconds(asyncio.create_task(embedder.aembed_query(QUERY)))
    print(f"longest stall while loading: {stall:.0f} ms")
    alone = [await query_milliseconds(embedder) for _ in range(200)]
    print(f"query alone: median {statistics.median(alone):.1f} ms, fastest {min(alone):.1f} ms")

    ingest = asyncio.create_task(embedder.aembed_documents([DOCUMENT] * 500))
    watching = asyncio.create_task(longest_stall_milliseconds(ingest))
    during = []
    while not ingest.done():
        during.append(await query_milliseconds(embedder))
        await asyncio.sleep(0.02)
    print(f"query during an ingest: median {statistics.median(during) / statistics.median(alone):.1f} times as long")
    print(f"longest stall during the ingest: {await watching:.0f} ms")


if __name__ == "__main__":
    asyncio.run(main())
