"""Entries and known facts, in the form in which an extractor may see them."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from math import inf

from adk_memory._util.workers import on_worker
from adk_memory.backends.base import StoredEntry
from adk_memory.entries import ROLE_NAMES, MemoryEntry, MemoryKind, MemorySearchFilter, role_of
from adk_memory.longterm.drafts import storable
from adk_memory.longterm.memory import VectorMemory
from adk_memory.longterm.reading import find
from adk_memory.privacy.keys import Key
from adk_memory.privacy.placeholders import restore
from adk_memory.privacy.redaction import Redactor
from adk_memory.stores.base import Record

KNOWN_FACTS = 50
FACTS = MemorySearchFilter(kind=MemoryKind.SEMANTIC)


@dataclass(frozen=True, kw_only=True)
class Evidence:
    entry: MemoryEntry = field(repr=False)
    """As stored, which in some modes is not redacted."""
    text: str = field(repr=False)
    speaker: str
    originals: Mapping[str, str] = field(repr=False)
    """The values behind the pseudonyms of `text` and `speaker`, as far as they can be known."""
    expiry: float


class EvidenceReader:
    """Reads the store, not the caller's copies: a search result may spell out a name."""

    def __init__(self, memory: VectorMemory, namespace: str) -> None:
        self._memory = memory
        self._back_end = memory.back_end
        self._namespace = namespace
        own = memory.redactor
        self._keeps_originals = own.mode == "off"
        self._redactor = Redactor(key=Key(secrets.token_hex(32)), policy=own.policy) if self._keeps_originals else own

    async def entries(self, given: Sequence[MemoryEntry], heads: Mapping[str, Record]) -> list[Evidence]:
        """An entry without a head is from another memory, and is taken as given."""
        found = {each.id: each for each in await self._back_end.get([e.id for e in given if e.id in heads])}
        return await self._read(
            [found.get(e.id, StoredEntry(entry=e)) for e in given if e.id in found or e.id not in heads]
        )

    async def known_facts(self, facts: Sequence[StoredEntry], about: Sequence[Evidence]) -> list[Evidence]:
        """The current facts, or if they are many, those nearest to each of the entries."""
        expired = self._back_end.retention.has_expired
        ids = [fact.id for fact in facts if not fact.entry.superseded_by and not expired(fact.records[0])]
        if len(ids) > KNOWN_FACTS:
            # Not VectorMemory.search, which would count as use of the facts and as a reveal.
            found = [await find(self._memory, e.entry.content, self._namespace, KNOWN_FACTS, FACTS) for e in about]
            ranks = zip_longest(*(matches for matches, _ in found))
            ids = list(dict.fromkeys(match[0].id for rank in ranks for match in rank if match))[:KNOWN_FACTS]
        return await self._read(
            sorted(await self._back_end.get(ids), key=lambda each: (each.entry.created_at, each.id))
        )

    def for_storage(self, text: str, originals: Mapping[str, str]) -> tuple[str, Mapping[str, str]]:
        """A fact's text and the values behind its pseudonyms. With privacy off, no pseudonym outlives the call."""
        if self._keeps_originals:
            return restore(text, originals), {}
        return text, {pseudonym: value for pseudonym, value in originals.items() if pseudonym in text}

    async def _read(self, entries: Sequence[StoredEntry]) -> list[Evidence]:
        return await on_worker(lambda: list(map(self._evidence, entries)))

    def _evidence(self, stored: StoredEntry) -> Evidence:
        """The text is redacted once more, as it may have been saved with privacy off or under a laxer policy."""
        entry, redaction = stored.entry, self._redactor.within(self._namespace)
        author = "assistant" if stored.turn and role_of(entry.metadata) == "model" else entry.metadata.author or "user"
        speaker = author if author in ROLE_NAMES else storable(redaction.text(author).value)
        text = storable(redaction.text(entry.content).value)
        if stored.sealed and self._redactor.key and self._redactor.mode == "reversible":
            said, _ = stored.unsealed(self._redactor.key)
            redaction.texts([said.content, said.metadata.author or ""], [None, "author_name" if stored.turn else None])
        expiry = entry.metadata.expires_at.timestamp() if entry.metadata.expires_at else inf
        expiry = self._back_end.retention.expiry(stored.records[0]) if stored.records else expiry
        originals = redaction.originals_in(f"{speaker} {text}")
        return Evidence(entry=entry, text=text, speaker=speaker, originals=originals, expiry=expiry)
