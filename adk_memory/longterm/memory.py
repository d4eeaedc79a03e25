"""What a memory is, and the two that redact: over any back end, and over an embedder and a store."""

import asyncio
import contextlib
import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from adk_memory._util.reopening import Reopenable
from adk_memory.backends.base import Labels, StoredEntry
from adk_memory.backends.look import one_look
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.backends.vector.retention import Retention
from adk_memory.embedders.base import Embedder
from adk_memory.embedders.spec import choose_embedder
from adk_memory.entries import Fact, MemoryEntry, MemoryMetadata, MemorySearchFilter, MemorySearchResult
from adk_memory.errors import ConfigurationError, InvalidInputError, UnsupportedError
from adk_memory.longterm import erasure, reading, writing
from adk_memory.longterm.correction import correct
from adk_memory.longterm.drafts import Draft, check_filter, check_key
from adk_memory.longterm.keeper import Keeper
from adk_memory.longterm.profiles import Life, mend, set_pin
from adk_memory.longterm.reading import split_filter
from adk_memory.longterm.rotation import rotate
from adk_memory.longterm.topics import on_topic
from adk_memory.longterm.touch import RetrievalTouchBatcher, extract_vector_memory_ids
from adk_memory.observability import AuditHook
from adk_memory.privacy.keys import KeySource
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor
from adk_memory.recall.request import Recalled, Request
from adk_memory.stores.base import Record, SupportsTouch, VectorStore

_LAST_TOUCH_SECONDS = 2.0


class Memory(ABC):
    """Remembers text by namespace.

    Ids are global, so code that takes an id from a model or an end user checks the entry's namespace first.
    """

    @abstractmethod
    async def add(self, content: str, *, namespace: str, metadata: MemoryMetadata | None = None) -> MemoryEntry:
        """Stores the content and returns the entry as stored."""

    @abstractmethod
    async def search(
        self, query: str, *, namespace: str, limit: int = 10, filter: MemorySearchFilter | None = None
    ) -> list[MemorySearchResult]:
        """The related entries, best first. An outage raises; it never reads as an empty list."""

    @abstractmethod
    async def get(self, id: str) -> MemoryEntry | None:
        """The entry with this id, whoever owns it, or None."""

    @abstractmethod
    async def delete(self, id: str) -> bool:
        """Erases one entry, and says whether there was one."""

    @abstractmethod
    async def clear(self, namespace: str) -> int:
        """Erases a namespace, and returns how many entries it held."""

    async def close(self) -> None:  # noqa: B027 - not every memory holds resources
        """Releases resources. Closing twice is harmless."""


class RedactingMemory(Reopenable, Keeper, Memory):
    """One instance serves any number of namespaces, threads and event loops."""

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
        return [each.entry for each in await writing.write(self, drafts, namespace)]

    async def search(
        self, query: str, *, namespace: str, limit: int = 10, filter: MemorySearchFilter | None = None
    ) -> list[MemorySearchResult]:
        return await reading.search(self, query, namespace, limit, filter)

    async def get(self, id: str) -> MemoryEntry | None:
        await self.open()
        found = await self.back_end.get(erasure.possible_ids([id]))
        self.report("read", found)
        return next((entry for entry, _ in self.reveal(found)), None)

    async def entries(
        self, namespace: str | None = None, *, filter: MemorySearchFilter | None = None
    ) -> AsyncIterator[MemoryEntry]:
        """Every entry as it is stored, in any order, superseded facts included. None means all namespaces."""
        if namespace is not None:
            check_key("namespace", namespace)
        check_filter(filter)
        await self.open()
        plain = filter and replace(filter, author=None, custom=None)
        labels: dict[str, Labels | None] = {}  # Each namespace has its own pseudonyms.
        async for each in self.back_end.scan(namespace, plain):
            if (home := each.entry.namespace) not in labels:
                _, labels[home] = await split_filter(filter, self.redactor, home)
            if reading.has_labels(each, labels[home]):
                yield each.entry

    async def profile(self, namespace: str, *, filter: MemorySearchFilter | None = None) -> list[MemoryEntry]:
        """What holds now of the user and of others, the most needed first. Each entry is cut to its fact."""
        return list(map(_as_profile_entry, (await self.profile_within(sys.maxsize, namespace, filter)).profile))

    async def profile_within(self, characters: int, namespace: str, filter: MemorySearchFilter | None) -> Recalled:
        """For this package's own use."""
        life = await self.life(namespace)
        plain, labels = await split_filter(filter, self.redactor, namespace)

        def passes(each: StoredEntry) -> bool:
            return each.passes(plain) and reading.has_labels(each, labels)

        found, is_whole = await life.profile(passes, characters)
        self.report(
            "read", [StoredEntry(entry=entry) for entry in {e.entry.id: e.entry for e in found}.values()], namespace
        )
        return Recalled(found, has_more_facts=not is_whole)

    async def facts(self, namespace: str) -> list[Fact]:
        """Every fact that was stated, oldest first, with what replaced it and when."""
        life = await self.life(namespace)
        self.report("read", [own[0].stored for own in life.by_entry.values()], namespace)
        return life.facts([[each] for each in life.statements])

    async def mend_fact(
        self, id: str, *, namespace: str, about: str | None = None, is_ended: bool | None = None
    ) -> None:
        """Says whom a fact is about, such as "user" or "mother", or that it has ended or still holds."""
        await self.open()
        await mend(self, check_key("namespace", namespace), id, about, is_ended)

    async def pin(self, id: str, *, namespace: str) -> None:
        """Puts a memory in the profile, whatever it says."""
        await set_pin(self, namespace, id, is_pinned=True)

    async def unpin(self, id: str, *, namespace: str) -> None:
        """Takes a memory out of the profile, however it came in. A search still finds it."""
        await set_pin(self, namespace, id, is_pinned=False)

    async def recall(self, request: Request) -> Recalled:
        """For this package's own use."""
        with one_look(request.namespace):
            return await reading.recall(self, request)

    async def update(self, id: str, text: str, *, namespace: str) -> MemoryEntry:
        """Puts new words in a memory's place, and erases the facts and replies that carry the old ones."""
        return (await correct(self, namespace, id, text)).entry

    async def forget_topic(self, topic: str, *, namespace: str, dry_run: bool = False) -> list[MemoryEntry]:
        """Erases what was said on a topic and all that was drawn from it. Returns that as it was stored."""
        going = await on_topic(self, namespace, topic)
        if dry_run:
            self.report("search", going, namespace)
        elif going:
            await erasure.erase_entries(self, namespace, going, copies=False)
        else:
            await erasure.finish(self, namespace)
        return [each.entry for each in going]

    async def delete(self, id: str) -> bool:
        return await self.delete_many([id]) > 0

    async def delete_many(self, ids: Sequence[str], *, namespace: str | None = None) -> int:
        """Erases entries and the facts derived from them, and counts both. A namespace limits it to its own.

        Later replies that repeat them go too, uncounted.
        """
        return await erasure.erase_ids(self, ids, namespace)

    async def delete_shown(self, ids: Sequence[str], *, namespace: str) -> int:
        """For this package's own use: erases what a preview listed, and no further copies."""
        return await erasure.erase_ids(self, ids, namespace, copies=False)

    async def clear(self, namespace: str, *, session_id: str | None = None) -> int:
        """Erases a namespace, or one conversation of it. Nothing said before now can be saved to it again."""
        session_id = None if session_id is None else check_key("session_id", session_id)
        return await erasure.erase_all(self, check_key("namespace", namespace), session_id)

    async def rotate_key(self, advance: Callable[[int], None] = lambda _: None) -> int:
        raise UnsupportedError(
            "Only a vector store can be moved to a new key. Here, pass key=[new, old] from now on: what the old one "
            "sealed still opens, but names no longer find the memories that were saved under it."
        )

    async def close(self) -> None:
        await self.back_end.close()

    async def life(self, namespace: str) -> Life:
        """For this package's own use."""
        self.require("profile")
        await self.open()
        return await Life.of(self, check_key("namespace", namespace))


class VectorMemory(RedactingMemory):
    """One instance serves any number of namespaces, threads and event loops.

    `embedder`, `privacy` and `key` fall back on ADK_MEMORY_EMBEDDER, ADK_MEMORY_PRIVACY and ADK_MEMORY_KEY.
    `ttl` is how long a memory lives.
    """

    back_end: VectorBackEnd
    _holds_talk = True

    def __init__(
        self,
        *,
        store: VectorStore,
        embedder: Embedder | str | None = None,
        privacy: str | None = None,
        key: KeySource | None = None,
        policy: PrivacyPolicy | str | Path | None = None,
        ttl: timedelta | None = None,
        audit: AuditHook | None = None,
    ) -> None:
        if not isinstance(store, VectorStore):
            raise ConfigurationError("A store needs the methods upsert, query, get, delete, clear and close.")
        chosen, retention = choose_embedder(embedder), Retention(ttl)
        redactor = Redactor.from_settings(privacy, key=key, policy=policy, shared=getattr(store, "is_shared", False))
        catalog = Catalog(store, chosen, redactor, insists=bool(embedder), holds_talk=self._holds_talk)
        super().__init__(VectorBackEnd(catalog, retention), audit)
        self._touches = RetrievalTouchBatcher(memory_client=store) if isinstance(store, SupportsTouch) else None
        if self._touches is not None:
            weakref.finalize(self, self._touches.close)

    async def search(
        self,
        query: str,
        *,
        namespace: str,
        limit: int = 10,
        filter: MemorySearchFilter | None = None,
        history: bool = False,
        touch: bool = True,
    ) -> list[MemorySearchResult]:
        """The related entries, best first.

        With `history`, superseded facts count too. Without `touch`, the results do not count as used, for `prune`.
        """
        results = await reading.search(self, query, namespace, limit, filter, history)
        if touch and self._touches is not None:
            self._touches.enqueue(extract_vector_memory_ids(results))
        return results

    async def recall(self, request: Request) -> Recalled:
        recalled = await super().recall(request)
        if request.counts_as_use and self._touches is not None:
            self._touches.enqueue([each.entry.id for each in [*recalled.profile, *recalled.memories]])
        return recalled

    async def prune(self, *, unused_for: timedelta | None = None, namespace: str | None = None) -> int:
        """Erases what has expired, and what was neither said nor retrieved within `unused_for`."""
        if namespace is not None:
            check_key("namespace", namespace)
        if self._touches is not None:
            await self._touches.flush()
        elif unused_for is not None:
            raise UnsupportedError("This store has no `touch` method, so it cannot tell what is in use.")
        due = await self.retention.due(self.back_end.catalog.heads(namespace), unused_for)
        await self.tidy(namespace)
        return await erasure.erase_ids(self, due, copies=False)

    async def tidy(self, namespace: str | None = None) -> None:
        """For this package's own use: the part of pruning that erases no memory."""
        await self.back_end.tidy(namespace)

    def heads(self, namespace: str | None = None) -> AsyncIterator[Record]:
        """For this package's own use: each memory's first record, for counting without reading."""
        return self.back_end.catalog.heads(namespace)

    async def rotate_key(self, advance: Callable[[int], None] = lambda _: None) -> int:
        """Moves the store from the old key to the new one of `key=[new, old]`, and counts the memories it rewrote.

        The store stays in use meanwhile. If it is cut short, call it again. `advance` is told of each batch.
        """
        return await rotate(self, self.back_end, advance)

    async def close(self) -> None:
        if self._touches is not None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._touches.flush(), _LAST_TOUCH_SECONDS)
            await self._touches.aclose()
        await super().close()


def _as_profile_entry(found: MemorySearchResult) -> MemoryEntry:
    custom = found.entry.metadata.custom
    about = {**custom["adk_memory"], **({"asked": found.asked.content} if found.asked else {})}
    return replace(
        found.entry, content=found.text, metadata=replace(found.entry.metadata, custom={**custom, "adk_memory": about})
    )
