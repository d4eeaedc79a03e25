"""Memories that need no model, for tests of what is built on top of one."""

import re
from datetime import UTC, datetime
from uuid import uuid4

from adk_memory.entries import MemoryEntry, MemoryMetadata, MemorySearchResult
from adk_memory.longterm.memory import Memory


class WordMemory(Memory):
    """A user's own `Memory`, which matches on words of four letters or more. Set `failure` to make it raise."""

    def __init__(self):
        self.stored = {}
        self.queries = []
        self.failure = None

    @property
    def texts(self):
        return [entry.content for entry in self.stored.values()]

    async def add(self, content, *, namespace, metadata=None):
        self._check()
        entry = MemoryEntry(
            id=uuid4().hex,
            namespace=namespace,
            content=content,
            created_at=datetime.now(UTC),
            metadata=metadata or MemoryMetadata(),
        )
        self.stored[entry.id] = entry
        return entry

    async def search(self, query, *, namespace, limit=10, filter=None):
        self._check()
        self.queries.append(query)
        own = [entry for entry in self.stored.values() if entry.namespace == namespace]
        scored = [MemorySearchResult(entry=entry, score=len(_words(query) & _words(entry.content))) for entry in own]
        return sorted((result for result in scored if result.score), key=lambda result: -result.score)[:limit]

    async def get(self, id):
        self._check()
        return self.stored.get(id)

    async def delete(self, id):
        return self.stored.pop(id, None) is not None

    async def clear(self, namespace):
        return sum([await self.delete(e.id) for e in list(self.stored.values()) if e.namespace == namespace])

    def _check(self):
        if self.failure:
            raise self.failure


def _words(text):
    return set(re.findall(r"\w{4,}", text.lower()))
