"""Another ADK memory service as a back end. It is given only what was said, redacted."""

from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeVar

from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry

from adk_memory.caching import Recent
from adk_memory.core.back_end import REMEMBERED_TURNS, Ability, BackEnd, Search
from adk_memory.core.stored import ConversationKey, Match, StoredEntry
from adk_memory.entries import MemoryEntry, MemoryMetadata, MemorySearchFilter, namespace_owner
from adk_memory.errors import AdkMemoryError, ConfigurationError, StoreError, UnsupportedError
from adk_memory.failures import translated
from adk_memory.observability import AuditHook
from adk_memory.privacy.redaction import Redactor
from adk_memory.services.conversion import to_content, to_draft

T = TypeVar("T")

_LEAD_CHARACTERS = 120  # Of a turn that was sent, enough to read the answer to it.


class ServiceBackEnd(BackEnd):
    """ADK's interface can neither list nor erase a user, so this only adds and searches."""

    shows_asked_names = False

    def __init__(self, service: BaseMemoryService, redactor: Redactor, audit: AuditHook | None, name: str) -> None:
        if redactor.mode == "reversible":
            raise ConfigurationError(
                f"{name} has no place for sealed originals, so privacy='reversible' cannot work on it. "
                "Choose 'pseudonymize', or a vector store such as sqlite:///memory.db."
            )
        super().__init__(redactor, audit)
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

    async def search(self, search: Search) -> list[Match]:
        app_name, user_id = self.owner(search.namespace)
        asking = self.service.search_memory(app_name=app_name, user_id=user_id, query=search.text)
        found = [self.recognized(memory, search.namespace) for memory in (await self.ask("search", asking)).memories]
        passing = [each for each in found if each and each.passes(search.filter)][: search.limit]
        return [Match(each, {"rank": 1 / rank}) for rank, each in enumerate(passing, 1)]

    async def get(self, ids: Sequence[str], *, to_erase: bool = False) -> list[StoredEntry]:
        if not to_erase:
            raise UnsupportedError(f"{self.name} cannot look a memory up by its id.")
        return []

    def scan(
        self, namespace: str | None, filter: MemorySearchFilter | None = None, *, to_erase: bool = False
    ) -> AsyncIterator[StoredEntry]:
        raise UnsupportedError(f"{self.name} cannot list its memories.")

    async def remove(self, entries: Sequence[StoredEntry]) -> None:
        self.require("rewrite")

    async def close(self) -> None:
        self._sent.clear()

    async def turns(self, namespace: str, session_id: str | None) -> list[StoredEntry]:
        return list((self._sent.get((namespace, session_id)) or {}).values())

    def drop_copies(self, namespace: str) -> None:
        super().drop_copies(namespace)
        self._sent.clear(only=lambda conversation: conversation[0] == namespace)

    def recognized(self, memory: AdkMemoryEntry, namespace: str) -> StoredEntry | None:
        """One of the service's results in our terms."""
        draft = to_draft(memory, namespace, {})
        id, text, at = memory.id or "", draft.content, draft.created_at
        return StoredEntry(
            entry=MemoryEntry(id=id, namespace=namespace, content=text, created_at=at, metadata=draft.metadata)
        )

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
