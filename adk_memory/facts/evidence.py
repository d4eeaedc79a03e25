"""Entries and known facts, in the form in which an extractor may see them."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from math import inf

from adk_memory.core.drafts import storable
from adk_memory.core.records import to_entry, turn_of, unseal
from adk_memory.core.threads import on_saving_thread
from adk_memory.core.vector_memory import VectorMemory
from adk_memory.entries import MemoryEntry, MemoryKind, MemorySearchFilter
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
        self._namespace = namespace
        self._catalog = memory._catalog
        own = self._catalog.redactor
        self._keeps_originals = own.mode == "off"
        self._redactor = Redactor(key=Key(secrets.token_hex(32)), policy=own.policy) if self._keeps_originals else own

    async def entries(self, given: Sequence[MemoryEntry], heads: Mapping[str, Record]) -> list[Evidence]:
        """An entry without a head is from another memory, and is taken as given."""
        whole = {each[0].id: each for each in await self._catalog.whole([heads[e.id] for e in given if e.id in heads])}
        return await on_saving_thread(
            lambda: [
                self._from_records(whole[entry.id]) if entry.id in whole else self._from_entry(entry)
                for entry in given
                if entry.id in whole or entry.id not in heads
            ]
        )

    async def known_facts(self, facts: Sequence[Record], about: Sequence[Evidence]) -> list[Evidence]:
        """The current facts, or if they are many, those nearest to each of the entries."""
        retention = self._memory._retention
        current = [head for head in facts if "superseded_by" not in head.metadata and not retention.has_expired(head)]
        if len(current) > KNOWN_FACTS:
            # Not VectorMemory.search, which would count as use of the facts and as a reveal.
            search = self._memory._searcher.search
            found = [await search(each.entry.content, self._namespace, KNOWN_FACTS, FACTS, False) for each in about]
            nearest = [match.records[0] for rank in zip_longest(*found) for match in rank if match]
            current = list({head.id: head for head in nearest}.values())[:KNOWN_FACTS]
        whole = await self._catalog.whole(sorted(current, key=lambda head: (head.created_at, head.id)))
        return await on_saving_thread(lambda: [self._from_records(records) for records in whole])

    def for_storage(self, text: str, originals: Mapping[str, str]) -> tuple[str, Mapping[str, str]]:
        """A fact's text and the values behind its pseudonyms. With privacy off, no pseudonym outlives the call."""
        if self._keeps_originals:
            return restore(text, originals), {}
        return text, {pseudonym: value for pseudonym, value in originals.items() if pseudonym in text}

    def _from_records(self, records: Sequence[Record]) -> Evidence:
        head, entry = records[0], to_entry(records)
        # The text is redacted once more, as it may have been saved with privacy off or under a laxer policy.
        author = entry.metadata.author or "user"
        is_agent = turn_of(head) is not None and author != "user" and author.isidentifier()
        text, speaker, originals = self._redact(entry.content, "assistant" if is_agent else author)
        if self._memory._opens(head):
            said, _ = unseal(records, self._redactor)
            originals |= self._redact(said.content, said.metadata.author or "user")[2]
        expiry = self._memory._retention.expiry(head)
        return Evidence(entry=entry, text=text, speaker=speaker, originals=originals, expiry=expiry)

    def _from_entry(self, entry: MemoryEntry) -> Evidence:
        text, speaker, originals = self._redact(entry.content, entry.metadata.author or "user")
        expiry = entry.metadata.expires_at.timestamp() if entry.metadata.expires_at else inf
        return Evidence(entry=entry, text=text, speaker=speaker, originals=originals, expiry=expiry)

    def _redact(self, text: str, speaker: str) -> tuple[str, str, dict[str, str]]:
        is_role = speaker in ("user", "model", "assistant")
        redacted = self._redactor.redact([text] if is_role else [text, speaker], scope=self._namespace)
        originals = {pseudonym: value for each in reversed(redacted) for pseudonym, value in each.originals.items()}
        return storable(redacted[0].value), speaker if is_role else storable(redacted[1].value), originals
