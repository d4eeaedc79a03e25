"""Long-term memory as an ADK memory service."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry
from google.adk.sessions import Session
from google.genai import types

from adk_memory.adk.turns import active_events, content_text, event_text
from adk_memory.entries import MemoryKind, MemoryMetadata, MemorySearchResult, require_id, user_namespace
from adk_memory.errors import InvalidInputError
from adk_memory.recall.conversations import Conversations, Turn, turn_entry_id
from adk_memory.recall.drafts import Draft
from adk_memory.recall.terms import digest
from adk_memory.recall.vector_memory import VectorMemory


class MemoryService(BaseMemoryService):
    """ADK's memory service, with erasure."""

    @abstractmethod
    async def forget_user(self, *, app_name: str, user_id: str) -> int:
        """Erases all that is held on a user, and returns how many memories that was."""

    @abstractmethod
    async def forget_session(self, *, app_name: str, user_id: str, session_id: str) -> int:
        """Erases one conversation and the facts derived from it, and returns how many memories that was."""

    @abstractmethod
    async def close(self) -> None:
        """Releases the store. ADK's Runner does not call it. Closing twice is harmless."""


class VectorMemoryService(MemoryService):
    """Gives each user of each app a namespace of their own, unless `namespace` fixes one for all."""

    def __init__(self, memory: VectorMemory, namespace: str | None = None) -> None:
        self.memory = memory
        self.namespace = namespace
        self._conversations = Conversations(memory)

    async def add_session_to_memory(self, session: Session) -> None:
        namespace = self._namespace(session.app_name, session.user_id)
        turns = _turns(active_events(session.events))
        await self._conversations.replace(turns, namespace=namespace, session_id=self._session(session))

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        namespace = self._namespace(app_name, user_id)
        session_id = self._session_id(app_name, user_id, session_id) if session_id else None
        await self._conversations.extend(
            _turns(events), namespace=namespace, session_id=session_id, custom=custom_metadata or {}
        )

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[AdkMemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        namespace = self._namespace(app_name, user_id)
        drafts = [_draft(memory, namespace, custom_metadata or {}) for memory in memories]
        await self.memory.add_many(drafts, namespace=namespace)

    async def search_memory(self, *, app_name: str, user_id: str, query: str, limit: int = 10) -> SearchMemoryResponse:
        results = await self.memory.search(query, namespace=self._namespace(app_name, user_id), limit=limit)
        return SearchMemoryResponse(memories=[_adk_entry(result) for result in results])

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Takes the id of a search result, or the id that the event or memory had when it was added."""
        namespace = self._namespace(app_name, user_id)
        if memory_id is None:
            return
        require_id("memory_id", memory_id)
        if not await self.memory.delete_many([memory_id, _given_id(namespace, memory_id)], namespace=namespace):
            sessions = {entry.metadata.session_id async for entry in self.memory.entries(namespace)}
            events = [turn_entry_id(namespace, session_id, memory_id) for session_id in sessions]
            await self.memory.delete_many(events, namespace=namespace)

    async def forget_user(self, *, app_name: str, user_id: str) -> int:
        return await self.memory.clear(self._namespace(app_name, user_id))

    async def forget_session(self, *, app_name: str, user_id: str, session_id: str) -> int:
        session_id = self._session_id(app_name, user_id, session_id)
        return await self.memory.clear(self._namespace(app_name, user_id), session_id=session_id)

    async def close(self) -> None:
        await self.memory.close()

    def _namespace(self, app_name: str, user_id: str) -> str:
        own = user_namespace(app_name, user_id)
        return own if self.namespace is None else self.namespace

    def _session(self, session: Session) -> str:
        return self._session_id(session.app_name, session.user_id, session.id)

    def _session_id(self, app_name: str, user_id: str, session_id: str) -> str:
        require_id("session_id", session_id)
        # Two users who share a namespace may well use the same session id.
        return session_id if self.namespace is None else f"{user_namespace(app_name, user_id)}/{session_id}"


def _turns(events: Sequence[Event]) -> list[Turn]:
    return [
        Turn(
            id=event.id,
            invocation=event.invocation_id,
            at=event.timestamp,
            text=event_text(event),
            author=event.author,
            rewinds_to=event.actions.rewind_before_invocation_id,
        )
        for event in events
        if not event.partial
    ]


def _given_id(namespace: str, id: str) -> str:
    """A caller's id is unique only to its user, and may itself identify them."""
    return digest("given", namespace, id)


def _draft(memory: AdkMemoryEntry, namespace: str, shared_metadata: Mapping[str, object]) -> Draft:
    text, custom = content_text(memory.content), {**shared_metadata, **memory.custom_metadata}
    custom.pop("adk_memory", None)
    try:
        created_at = datetime.fromisoformat(memory.timestamp) if memory.timestamp else datetime.now(UTC)
    except ValueError:
        created_at = None
    if created_at is None:
        raise InvalidInputError("A memory's timestamp must be ISO 8601, such as 2030-01-31T09:30:00Z.")
    author = memory.author or (memory.content.role if memory.content else None)
    draft = Draft(text, MemoryMetadata(kind=MemoryKind.SEMANTIC, author=author, custom=custom), created_at=created_at)
    return replace(draft, id=_given_id(namespace, memory.id)) if memory.id else draft


def _adk_entry(result: MemorySearchResult) -> AdkMemoryEntry:
    entry, metadata = result.entry, result.entry.metadata
    about = {
        "kind": metadata.kind.value,
        "session_id": metadata.session_id,
        "event": metadata.kind == MemoryKind.EPISODIC,
        "score": result.score,
        **({"passage": result.passage} if result.passage else {}),
    }
    role = "user" if metadata.author in (None, "user") else "model"
    return AdkMemoryEntry(
        id=entry.id,
        author=metadata.author,
        timestamp=entry.created_at.astimezone().isoformat(),
        content=types.Content(role=role, parts=[types.Part(text=entry.content)]),
        custom_metadata={**metadata.custom, "adk_memory": about},
    )
