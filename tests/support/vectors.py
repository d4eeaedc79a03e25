"""An embedder that needs no model, stores with fewer abilities, and a look at the bytes on disk."""

import re
import zlib
from pathlib import Path

from adk_memory import Embedder, InMemoryVectorStore

# Marla Okonkwo is made up, as is everyone else in these tests.
INTAKE = "I'm Marla Okonkwo, SSN 536-90-4399, phone 937-555-0142. I am allergic to penicillin."
PLANTED = ["marla", "okonkwo", "536-90-4399", "937-555-0142"]


class WordEmbedder(Embedder):
    """Texts are close if they share long words. It keeps what it was shown; `before` runs ahead of each batch."""

    def __init__(self, dimension=256):
        self.dimension = dimension
        self.documents = []
        self.queries = []
        self.before = None

    async def aembed_documents(self, texts):
        if self.before:
            await self.before()
        self.documents += texts
        return [self._vector(text) for text in texts]

    async def aembed_query(self, text):
        self.queries.append(text)
        return self._vector(text)

    def _vector(self, text):
        vector = [0.0] * self.dimension
        vector[0] = 1.0
        for word in re.findall(r"\w{4,}", text.lower()):
            for salt in range(8):
                code = zlib.crc32(f"{word * (salt + 1)}{salt}".encode())
                vector[1 + code % (self.dimension - 1)] += 1 if code >> 20 & 1 else -1
        return vector


class BareStore:
    """The six required methods and no more, as a user's own store would have."""

    abilities = ("upsert", "query", "get", "delete", "clear", "close")

    def __init__(self):
        self.inner = InMemoryVectorStore()
        for name in self.abilities:
            setattr(self, name, getattr(self.inner, name))


class DistantStore(BareStore):
    """What the server stores offer: everything but a feed of changes."""

    abilities = (*BareStore.abilities, "scan", "query_terms", "touch")


def on_disk(folder, values):
    """Those of the values that some file in the folder holds."""
    raw = b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()).lower()
    assert raw, "nothing was written"
    return [value for value in values if value.lower().encode() in raw]


async def found(memory, query, namespace="n", **options):
    return [result.entry.content for result in await memory.search(query, namespace=namespace, **options)]
