"""Recall and search time on each store: `scripts/servers run python -m evals.stores_recall --data locomo10.json`.

The conversations are saved once, to SQLite, and the records are copied to each other store. Embeddings are
remembered between stores. A server's time includes redacting the query. The servers are those of the tests, and
Pinecone is their fake unless its variable is set.
"""

import argparse
import asyncio
import json
import os
import tempfile
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

from adk_memory import Embedder, LocalEmbedder, create_memory_service
from adk_memory.entries import user_namespace
from adk_memory.stores.base import Record
from adk_memory.stores.uri import open_store
from evals.conversations import APP, User, assistant_set, locomo
from evals.recall import ingest, score
from tests.stores.fake_pinecone import KEY, FakePinecone

STORES = ["pgvector", "redis", "lancedb", "chroma", "chroma_embedded", "pinecone", "qdrant"]
MEMORY_KEY = "the-key-of-this-measurement-0123456789"


class Remembering(Embedder):
    is_local = True

    def __init__(self) -> None:
        self._model = LocalEmbedder()
        self._documents: dict[tuple[str, ...], list[list[float]]] = {}
        self._queries: dict[str, list[float]] = {}

    async def aembed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        if tuple(texts) not in self._documents:
            self._documents[tuple(texts)] = await self._model.aembed_documents(texts)
        return self._documents[tuple(texts)]

    async def aembed_query(self, text: str) -> list[float]:
        if text not in self._queries:
            self._queries[text] = await self._model.aembed_query(text)
        return self._queries[text]


def new_uri(name: str, folder: str, pinecone: FakePinecone) -> str:
    collection = f"recall_{uuid.uuid4().hex}"
    if uri := os.environ.get(f"ADK_MEMORY_TEST_{name.upper()}"):
        return f"{uri}{'&' if '?' in uri else '?'}collection={collection}"
    if name == "pinecone":
        return f"pinecone://:{KEY}@{pinecone.address}?collection={collection}"
    if name in ("pgvector", "redis", "chroma"):
        raise SystemExit(f"There is no {name} server. Run this under scripts/servers run.")
    return f"{name.removesuffix('_embedded')}:///{folder}/{collection}"


async def measure(uri: str, records: list[Record], users: list[User], embedder: Embedder) -> tuple[float, float]:
    """The sum of the questions' recalls, and the seconds that they took."""
    store = open_store(uri)
    await store.upsert(records)
    await store.close()
    service = create_memory_service(uri, embedder=embedder, key=MEMORY_KEY)
    started = time.perf_counter()
    recall = (await score(service, users))["top 10"]
    seconds = time.perf_counter() - started
    await service.close()
    return recall * sum(bool(question.evidence) for user in users for question in user.questions), seconds


async def compare(users: list[User], names: list[str], folder: str) -> None:
    embedder, sqlite = Remembering(), f"sqlite:///{folder}/memory.db"
    service = create_memory_service(sqlite, embedder=embedder, key=MEMORY_KEY)
    await ingest(service, users)
    await score(service, users)
    await service.close()
    source = open_store(sqlite)
    records = [record async for record in source.scan()]
    await source.close()

    questions = [question for user in users for question in user.questions]
    with FakePinecone(dimension=len(records[0].vector)) as pinecone:
        for name in ["sqlite", *names]:
            # Local Qdrant reads every point for each query, which over all users would take most of an hour.
            groups = [[user] for user in users] if name == "qdrant" else [users]
            results = []
            for group in groups:
                wanted = {user_namespace(APP, user.id) for user in group}
                copied = [each for each in records if each.namespace in wanted or each.namespace.startswith("~")]
                results.append(await measure(new_uri(name, folder, pinecone), copied, group, embedder))
            recall, seconds = map(sum, zip(*results, strict=True))
            figures = {
                "top 10": round(recall / sum(bool(question.evidence) for question in questions), 3),
                "ms a search": round(1000 * seconds / len(questions), 1),
            }
            print(json.dumps({"store": name, "questions": len(questions), **figures}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, help="a LoCoMo file; the assistant set if left out")
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    parser.add_argument("--folder", type=Path, help="keeps the SQLite file, so that a next run need not save again")
    arguments = parser.parse_args()
    users = list(locomo(arguments.data) if arguments.data else assistant_set())
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(compare(users, arguments.stores, str(arguments.folder or temporary)))


if __name__ == "__main__":
    main()
