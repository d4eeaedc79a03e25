"""The person whom a page is about. Their memories reach a page through here, so each showing is audited."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import Vocabulary
from adk_memory.console.directory import Owner
from adk_memory.console.forms import Refusal, current_form
from adk_memory.console.holdings import Holdings, holdings_of
from adk_memory.console.state import Console, Memories, ThisConsole
from adk_memory.entries import MemoryEntry, MemoryKind, role_of
from adk_memory.errors import ConfigurationError
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.longterm.profiles import Life
from adk_memory.stores.base import Record

_PATIENCE_SECONDS = 1.0


@dataclass(frozen=True, kw_only=True)
class Listed:
    """One memory on a page."""

    entry: MemoryEntry
    stored: StoredEntry
    handle: str
    url: str
    conversation_url: str | None
    has_expired: bool
    is_revealed: bool = False

    @property
    def label(self) -> str:
        about = self.entry.metadata
        if about.kind == MemoryKind.EPISODIC:
            return "Agent" if role_of(about) == "model" else "User"
        return "Document" if about.kind == MemoryKind.KNOWLEDGE else "Fact" if about.sources else "Note"


@dataclass(frozen=True)
class Person:
    console: Console
    memories: Memories
    owner: Owner
    held: Holdings

    @classmethod
    async def of(cls, console: Console, memories: Memories, namespace: str) -> "Person":
        held = await holdings_of(memories.reading, namespace, console.links)
        owner = Owner.of(namespace)
        if held.heads:
            owner.memories, owner.newest = len(held.heads), held.heads[0].created_at
        console.directory.update(owner)
        return cls(console, memories, owner, held)

    @property
    def namespace(self) -> str:
        return self.owner.namespace

    @property
    def keeper(self) -> RedactingMemory:
        return self.memories.reading

    @property
    def url(self) -> str:
        return self.console.links.person(self.namespace)

    def handle(self, *ids: str) -> str:
        return self.console.links.handle(self.namespace, *ids)

    def memory_url(self, id: str) -> str:
        return f"{self.url}/memories/{self.handle(id)}"

    def conversation_url(self, id: str) -> str:
        return f"{self.url}/conversations/{self.handle(id)}"

    def memory(self, handle: str) -> Record:
        if (head := self.held.memory(handle)) is None:
            raise Refusal(HTTPStatus.NOT_FOUND, "This memory is not in the store", "It may have been erased.")
        return head

    def conversation(self, handle: str) -> str:
        if (id := self.held.conversation(handle)) is None:
            raise Refusal(HTTPStatus.NOT_FOUND, "This conversation is not in the store", "It may have been erased.")
        return id

    def containing(self, words: str) -> list[Record]:
        return self.held.containing(words, Vocabulary(self.keeper.redactor.key, self.namespace))

    async def life(self) -> Life:
        """Memories from an earlier version are read for their facts in the background."""
        self.reader.require("profile")
        index = await self.reader.index(self.namespace)
        return await Life.of(self.reader, self.namespace, index=index, patience=_PATIENCE_SECONDS)

    def searching(self) -> RedactingMemory:
        if self.memories.lacks:
            raise ConfigurationError(self.memories.lacks)
        return self.memories.reading

    @property
    def reader(self) -> RedactingMemory:
        """The one that shows originals, if this showing asked for them."""
        if not current_form.get().reveals:
            return self.memories.reading
        if self.memories.revealing is None:
            raise ConfigurationError(self.memories.lacks or "This store keeps no originals.")
        return self.memories.revealing

    def show(self, heads: Sequence[Record]) -> list[Listed]:
        stored = list(map(self.held.whole, heads))
        shown = list(map(self._shown, stored))
        self.keeper.report("read", stored)
        if self.reader is self.keeper:
            return shown
        return [
            replace(each, entry=entry, is_revealed=originals is not None)
            for each, (entry, originals) in zip(shown, self.reader.reveal(stored), strict=True)
        ]

    def _shown(self, stored: StoredEntry) -> Listed:
        session_id = stored.entry.metadata.session_id
        is_held = session_id is not None and session_id in self.held.conversations
        return Listed(
            entry=stored.entry,
            stored=stored,
            handle=self.handle(stored.id),
            url=self.memory_url(stored.id),
            conversation_url=self.conversation_url(str(session_id)) if is_held else None,
            has_expired=self.keeper.retention.has_expired(stored.records[0]),
        )


async def _person_at(console: ThisConsole, who: str) -> Person:
    memories = await console.memories()
    if (namespace := await console.directory.namespace(memories.reading, who)) is None:
        raise Refusal(
            HTTPStatus.NOT_FOUND,
            "This link leads to nobody",
            "The person may have been erased, or the link was made with another store or key. Look them up by id.",
        )
    return await Person.of(console, memories, namespace)


ThisPerson = Annotated[Person, Depends(_person_at)]
