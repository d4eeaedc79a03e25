"""A `Memory` over any back end."""

import sys
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace

from adk_memory.core import erasure, reading, writing
from adk_memory.core.back_end import BackEnd
from adk_memory.core.base import Memory
from adk_memory.core.correction import correct
from adk_memory.core.drafts import Draft, check_filter, check_key
from adk_memory.core.labels import Labels, split_filter
from adk_memory.core.recall.pins import set_pin
from adk_memory.core.recall.recalling import recall
from adk_memory.core.recall.request import Recalled, Request
from adk_memory.core.topics import on_topic
from adk_memory.entries import MemoryEntry, MemoryMetadata, MemorySearchFilter, MemorySearchResult
from adk_memory.errors import InvalidInputError, UnsupportedError
from adk_memory.reopening import Reopenable


class RedactingMemory(Reopenable, Memory):
    """One instance serves any number of namespaces, threads and event loops."""

    def __init__(self, back_end: BackEnd) -> None:
        self.back_end = back_end
        """For this package's own use, with the functions of `core`."""

    async def add(self, content: str, *, namespace: str, metadata: MemoryMetadata | None = None) -> MemoryEntry:
        return await self.add_one(Draft(content, metadata or MemoryMetadata()), namespace)

    async def add_one(self, draft: Draft, namespace: str) -> MemoryEntry:
        """For this package's own use."""
        entries = await self.add_many([draft], namespace=namespace)
        if not entries:
            raise InvalidInputError("The memory was not stored: its user, session or source was erased meanwhile.")
        return entries[0]

    async def add_many(self, drafts: Sequence[Draft], *, namespace: str) -> list[MemoryEntry]:
        """Stores a batch. Returns the entries as stored, less any that an erasure rules out."""
        return [each.entry for each in await writing.write(self.back_end, drafts, namespace)]

    async def search(
        self, query: str, *, namespace: str, limit: int = 10, filter: MemorySearchFilter | None = None
    ) -> list[MemorySearchResult]:
        return await reading.search(self.back_end, query, namespace, limit, filter)

    async def get(self, id: str) -> MemoryEntry | None:
        await self.back_end.open()
        found = await self.back_end.get(erasure.possible_ids([id]))
        self.back_end.report("read", found)
        return next((entry for entry, _ in reading.reveal(self.back_end, found)), None)

    async def entries(
        self, namespace: str | None = None, *, filter: MemorySearchFilter | None = None
    ) -> AsyncIterator[MemoryEntry]:
        """Every entry as it is stored, in any order, superseded facts included. None means all namespaces."""
        if namespace is not None:
            check_key("namespace", namespace)
        check_filter(filter)
        await self.back_end.open()
        plain = filter and replace(filter, author=None, custom=None)
        labels: dict[str, Labels | None] = {}  # Each namespace has its own pseudonyms.
        async for each in self.back_end.scan(namespace, plain):
            if (home := each.entry.namespace) not in labels:
                _, labels[home] = await split_filter(filter, self.back_end.redactor, home)
            if reading.has_labels(each, labels[home]):
                yield each.entry

    async def profile(self, namespace: str, *, filter: MemorySearchFilter | None = None) -> list[MemoryEntry]:
        """What stays true of the user, each entry cut to the sentences that say so."""
        self.back_end.require("profile")
        request = Request(namespace=check_key("namespace", namespace), filter=filter, profile_characters=sys.maxsize)
        return [each.as_profile_entry() for each in (await self.recall(request)).profile]

    async def pin(self, id: str, *, namespace: str) -> None:
        """Puts a memory in the profile, whatever it says."""
        await set_pin(self.back_end, namespace, id, is_pinned=True)

    async def unpin(self, id: str, *, namespace: str) -> None:
        """Takes a memory out of the profile, however it came in. A search still finds it."""
        await set_pin(self.back_end, namespace, id, is_pinned=False)

    async def recall(self, request: Request) -> Recalled:
        """For this package's own use."""
        return await recall(self.back_end, request)

    async def update(self, id: str, text: str, *, namespace: str) -> MemoryEntry:
        """Puts new words in a memory's place, and erases the facts and replies that carry the old ones."""
        return (await correct(self.back_end, namespace, id, text)).entry

    async def forget_topic(self, topic: str, *, namespace: str, dry_run: bool = False) -> list[MemoryEntry]:
        """Erases what was said on a topic and all that was drawn from it. Returns that as it was stored."""
        going = await on_topic(self.back_end, namespace, topic)
        if dry_run:
            self.back_end.report("search", going, namespace)
        elif going:
            await erasure.erase_entries(self.back_end, namespace, going, copies=False)
        else:
            await self.back_end.remove([])
        return [each.entry for each in going]

    async def delete(self, id: str) -> bool:
        return await self.delete_many([id]) > 0

    async def delete_many(self, ids: Sequence[str], *, namespace: str | None = None) -> int:
        """Erases entries and the facts derived from them, and counts both. A namespace limits it to its own.

        Later replies that repeat them go too, uncounted.
        """
        return await erasure.erase_ids(self.back_end, ids, namespace)

    async def clear(self, namespace: str, *, session_id: str | None = None) -> int:
        """Erases a namespace, or one conversation of it. Nothing said before now can be saved to it again."""
        session_id = None if session_id is None else check_key("session_id", session_id)
        return await erasure.erase_all(self.back_end, check_key("namespace", namespace), session_id)

    async def rotate_key(self) -> int:
        raise UnsupportedError(
            "Only a vector store can be moved to a new key. Here, pass key=[new, old] from now on: what the old one "
            "sealed still opens, but names no longer find the memories that were saved under it."
        )

    async def close(self) -> None:
        await self.back_end.close()
