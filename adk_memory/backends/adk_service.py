"""Another ADK memory service as a back end. It is given only what was said, redacted."""

from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, TypeVar

from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry
from google.genai import types

from adk_memory._util.caching import Recent
from adk_memory._util.failures import failing_as, translated
from adk_memory.backends.base import Ability, RankingBackEnd, Search, StoredEntry
from adk_memory.backends.notes import REMEMBERED_TURNS, ConversationKey
from adk_memory.entries import (
    MemoryEntry,
    MemoryKind,
    MemoryMetadata,
    MemorySearchFilter,
    Role,
    namespace_owner,
    role_of,
)
from adk_memory.errors import AdkMemoryError, ConfigurationError, InvalidInputError, StoreError, UnsupportedError
from adk_memory.privacy.redaction import Redactor
from adk_memory.turns import content_text

T = TypeVar("T")

_LEAD_CHARACTERS = 120  # Of a turn that was sent, enough to read the answer to it.


class ServiceBackEnd(RankingBackEnd):
    """ADK's interface can neither list nor erase a user, so this only adds and searches."""

    shows_asked_names = False

    def __init__(self, service: BaseMemoryService, redactor: Redactor, name: str) -> None:
        if redactor.mode == "reversible":
            raise ConfigurationError(
                f"{name} has no place for sealed originals, so privacy='reversible' cannot work on it. "
                "Choose 'pseudonymize', or a vector store such as sqlite:///memory.db."
            )
        super().__init__(redactor)
        self.service = service
        self.name = name
        erasing: list[Ability] = ["rewrite", "forget_session", "forget_user"]
        self.unsupported: Mapping[Ability, str] = {
            **dict.fromkeys(erasing, f"{name} cannot erase that, so nothing was erased. A vector store can."),
            "facts": f"{name} keeps no expiry, sources or history. Use a vector store.",
            "labels": f"{name} keeps no authors or metadata to filter by. Use a vector store.",
            "profile": f"{name} cannot list its memories, so it has no profile. Use a vector store.",
            "namespaces": f"{name} has no namespaces. Leave out namespace=, or pass memory=.",
        }
        self._sent: Recent[ConversationKey, dict[str, StoredEntry]] = Recent(REMEMBERED_TURNS, lambda all: 1 + len(all))

    async def put(self, entries: Sequence[StoredEntry]) -> None:
        def call(each: StoredEntry) -> tuple[ConversationKey, bool, dict[str, object]]:
            metadata = each.entry.metadata
            return (each.entry.namespace, metadata.session_id), each.turn is not None, dict(metadata.custom)

        for (conversation, are_turns, custom), group in groupby(entries, call):
            if are_turns:
                await self._put_turns(conversation, list(group), custom)
            else:
                await self._put_notes(conversation[0], [each.entry for each in group], custom)

    async def search(self, search: Search) -> list[tuple[StoredEntry, float]]:
        app_name, user_id = self.owner(search.namespace)
        asking = self.service.search_memory(app_name=app_name, user_id=user_id, query=search.text)
        found = [self.recognized(memory, search.namespace) for memory in (await self.ask("search", asking)).memories]
        passing = [each for each in found if each and each.passes(search.filter)][: search.limit]
        return [(each, 1 / rank) for rank, each in enumerate(passing, 1)]

    async def get(
        self, ids: Sequence[str], namespace: str | None = None, *, to_erase: bool = False
    ) -> list[StoredEntry]:
        if not to_erase:
            raise UnsupportedError(f"{self.name} cannot look a memory up by its id.")
        return []

    def scan(
        self, namespace: str | None, filter: MemorySearchFilter | None = None, *, to_erase: bool = False
    ) -> AsyncIterator[StoredEntry]:
        raise UnsupportedError(f"{self.name} cannot list its memories.")

    async def remove(self, entries: Sequence[StoredEntry]) -> None:
        raise UnsupportedError(self.unsupported["rewrite"])

    async def close(self) -> None:
        self._sent.clear()

    async def turns(self, namespace: str, session_id: str | None) -> list[StoredEntry]:
        return list((self._sent.get((namespace, session_id)) or {}).values())

    def drop_cache(self, namespace: str) -> None:
        self._sent.clear(only=lambda conversation: conversation[0] == namespace)

    def recognized(self, memory: AdkMemoryEntry, namespace: str) -> StoredEntry | None:
        """One of the service's results in our terms."""
        return StoredEntry(entry=from_adk(memory, namespace))

    def owner(self, namespace: str) -> tuple[str, str]:
        if (owner := namespace_owner(namespace)) is None:
            raise UnsupportedError(self.unsupported["namespaces"])
        return owner

    async def ask(self, action: str, call: Coroutine[Any, Any, T]) -> T:
        def explain(error: Exception) -> AdkMemoryError:
            if isinstance(error, NotImplementedError):
                return UnsupportedError(f"{self.name} cannot {action}.")
            return StoreError(f"{self.name} failed to {action}: it raised {type(error).__name__}.")

        with translated(Exception, explain):
            return await call

    async def _put_turns(
        self, conversation: ConversationKey, turns: Sequence[StoredEntry], custom: Mapping[str, object]
    ) -> None:
        (app_name, user_id), events = self.owner(conversation[0]), [to_event(each.entry) for each in turns]
        adding = self.service.add_events_to_memory(
            app_name=app_name, user_id=user_id, events=events, session_id=conversation[1], custom_metadata=custom
        )
        await self.ask("add events", adding)
        sent = {
            e.id: replace(
                e,
                entry=replace(e.entry, content=e.entry.content[-_LEAD_CHARACTERS:], metadata=MemoryMetadata()),
                names={},
            )
            for e in turns
        }
        self._sent.put(conversation, {**(self._sent.get(conversation) or {}), **sent})

    async def _put_notes(self, namespace: str, notes: Sequence[MemoryEntry], custom: Mapping[str, object]) -> None:
        app_name, user_id = self.owner(namespace)
        memories = [
            AdkMemoryEntry(author=e.metadata.author, timestamp=e.created_at.isoformat(), content=to_content(e))
            for e in notes
        ]
        adding = self.service.add_memory(app_name=app_name, user_id=user_id, memories=memories, custom_metadata=custom)
        await self.ask("add memories", adding)


def to_event(entry: MemoryEntry) -> Event:
    author = entry.metadata.author or "user"
    return Event(id=entry.id, author=author, timestamp=entry.created_at.timestamp(), content=to_content(entry))


def to_content(entry: MemoryEntry) -> types.Content:
    return types.Content(role=role_of(entry.metadata), parts=[types.Part(text=entry.content)])


def from_adk(
    memory: AdkMemoryEntry, namespace: str, shared_metadata: Mapping[str, object] | None = None
) -> MemoryEntry:
    if not isinstance(memory, AdkMemoryEntry):
        raise InvalidInputError(f"Each memory must be an ADK MemoryEntry, not a {type(memory).__name__}.")
    custom = {**(shared_metadata or {}), **memory.custom_metadata}
    about = custom.pop("adk_memory", None)
    with failing_as(InvalidInputError, "A memory's timestamp must be ISO 8601, such as 2030-01-31T09:30:00Z."):
        created_at = datetime.fromisoformat(memory.timestamp) if memory.timestamp else datetime.now(UTC)
    author = memory.author or memory.content.role
    role: Role = "model" if {author, memory.content.role} & {"model", "assistant"} else "user"
    session_id = about.get("session_id") if isinstance(about, Mapping) else None
    metadata = MemoryMetadata(kind=MemoryKind.SEMANTIC, author=author, role=role, session_id=session_id, custom=custom)
    text = content_text(memory.content)
    return MemoryEntry(id=memory.id or "", namespace=namespace, content=text, created_at=created_at, metadata=metadata)
