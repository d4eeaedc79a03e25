"""A memory to try recall on. It answers as the real one does, and the real one is left as it was."""

import copy
import re
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Self

from adk_memory.backends.base import BackEnd, StoredEntry
from adk_memory.backends.keywords import telling_stems
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.catalog import IDENTITY, Catalog
from adk_memory.backends.vector.records import bookkeeping_namespace
from adk_memory.longterm.keeper import Readable
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.observability import AuditEvent
from adk_memory.privacy.placeholders import restore, values_behind
from adk_memory.recall.request import Recalled, Request
from adk_memory.stores.in_memory import InMemoryVectorStore

_FIRST_MASK = 0xF0000  # Of Unicode's private use.
_MASKED = re.compile(r"([\U000f0000-\U000ffffd])(?:\1|\.?\s+\1)*")
_WORD = re.compile(r"\S+?(?=\.?(?:\s|$))")


class StandIn(RedactingMemory):
    """With `known` stems, it masks every other word of an original. A mask is as long as its word, and so takes the
    same room: what is chosen and where it is cut are as for the model. `tagged` then turns the masks into tags.
    """

    def __init__(self, back_end: BackEnd, known: Set[str] | None) -> None:
        self.events: list[AuditEvent] = []
        super().__init__(back_end, self.events.append)
        self.recalls: list[Recalled] = []
        self.failure: Exception | None = None
        self.may_be_written = False
        self._known = known
        self._masks: dict[str, str] = {}

    @classmethod
    async def of(cls, real: RedactingMemory, namespace: str, *, to_write: bool, known: Set[str] | None) -> Self:
        """To be written to, it takes a copy of the namespace. Only a vector store can be copied."""
        await real.open()
        if not (to_write and isinstance(real.back_end, VectorBackEnd)):
            stand_in = cls(real.back_end, known)
        else:
            catalog, store = real.back_end.catalog, InMemoryVectorStore()
            await store.upsert(await catalog.store.get([IDENTITY]))
            for scope in (namespace, bookkeeping_namespace(namespace)):
                await store.upsert([record async for record in catalog.scan(scope)])
            back_end = VectorBackEnd(Catalog(store, catalog.embedder, copy.copy(real.redactor)), real.retention)
            back_end.has_local_keywords = real.back_end.has_local_keywords
            stand_in = cls(back_end, known)
            stand_in.may_be_written = True
        if stand_in.searcher and real.searcher:
            await stand_in.searcher.calibrate_as(real.searcher)
        return stand_in

    async def recall(self, request: Request) -> Recalled:
        try:
            self.recalls.append(await super().recall(replace(request, counts_as_use=False, explains=True)))
        except Exception as error:
            self.failure = error
            raise
        return self.recalls[-1]

    def reveal(self, found: Sequence[StoredEntry]) -> list[Readable]:
        read = super().reveal(found)
        return read if self._known is None else list(map(self._masked, found, read))

    def tagged(self, text: str) -> str:
        tags = {mask: tag for tag, mask in self._masks.items()}
        return _MASKED.sub(lambda match: tags.get(match[1], match[0]), text)

    def _masked(self, stored: StoredEntry, read: Readable) -> Readable:
        """Made from the stored text, so a value that cannot be placed keeps its tag."""
        (said, originals), entry, about = read, stored.entry, stored.entry.metadata
        if originals is None:
            return read
        values = {**values_behind(about.author or "", said.metadata.author or ""), **originals}
        values |= values_behind(entry.content, said.content)
        masked = {tag: self._mask(tag, value) for tag, value in values.items() if value != tag}
        about = replace(about, author=about.author and restore(about.author, masked))
        return replace(entry, content=restore(entry.content, masked), metadata=about), masked

    def _mask(self, tag: str, value: str) -> str:
        mask, known = self._masks.setdefault(tag, chr(_FIRST_MASK + len(self._masks))), self._known or set()
        return _WORD.sub(
            lambda word: word[0] if set() < telling_stems(word[0]) <= known else mask * len(word[0]), value
        )
