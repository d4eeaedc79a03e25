"""Long-term memory as an ADK memory service."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace

from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry
from google.adk.sessions import Session

from adk_memory.core.conversations import Conversations, turn_entry_id
from adk_memory.core.vector_memory import VectorMemory
from adk_memory.entries import MemoryKind, require_id, user_namespace
from adk_memory.events import active_events
from adk_memory.services.conversion import given_id, to_adk_entry, to_draft, to_turns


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
        active = active_events(session.events)
        session_id = self._session_id(session.app_name, session.user_id, session.id)
        undone = len(session.events) - len(active)
        await self._conversations.replace(to_turns(active), namespace=namespace, session_id=session_id, undone=undone)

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
            to_turns(events), namespace=namespace, session_id=session_id, custom=custom_metadata or {}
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
        drafts = [to_draft(memory, namespace, custom_metadata or {}) for memory in memories]
        # A search result that was edited and handed back replaces the note that it came from.
        found = await self.memory._heads([memory.id for memory in memories if memory.id])
        notes = {head.id for head in found if head.namespace == namespace and head.kind == MemoryKind.SEMANTIC}
        drafts = [replace(d, id=m.id) if m.id in notes else d for d, m in zip(drafts, memories, strict=True)]
        await self.memory.add_many(drafts, namespace=namespace)

    async def search_memory(self, *, app_name: str, user_id: str, query: str, limit: int = 10) -> SearchMemoryResponse:
        results = await self.memory.search(query, namespace=self._namespace(app_name, user_id), limit=limit)
        return SearchMemoryResponse(memories=[to_adk_entry(result) for result in results])

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Takes the id of a search result, or the id that the event or memory had when it was added."""
        namespace = self._namespace(app_name, user_id)
        if memory_id is None:
            return
        require_id("memory_id", memory_id)
        if not await self.memory.delete_many([memory_id, given_id(namespace, memory_id)], namespace=namespace):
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

    def _session_id(self, app_name: str, user_id: str, session_id: str) -> str:
        require_id("session_id", session_id)
        # Two users who share a namespace may well use the same session id.
        return session_id if self.namespace is None else f"{user_namespace(app_name, user_id)}/{session_id}"
