"""One user's memory, read and written the same way whether a `Memory` or an ADK service holds it."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from adk_memory.context import ContextItem
from adk_memory.core.base import Memory
from adk_memory.core.erasure import erase_named
from adk_memory.core.redacting_memory import RedactingMemory
from adk_memory.entries import MemoryKind, MemoryMetadata, require_id, user_namespace
from adk_memory.errors import ConfigurationError
from adk_memory.events import content_text

if TYPE_CHECKING:
    from google.adk.memory import BaseMemoryService
    from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry


@dataclass(frozen=True, kw_only=True)
class Recollection:
    id: str | None
    text: str
    is_passage: bool = False
    """The text is only the part of a long memory that matched."""
    is_turn: bool = True
    """It was said in a conversation, and not saved as a note."""
    author: str | None = None
    at: datetime | None = None
    session_id: str | None = None

    def as_item(self) -> ContextItem:
        return ContextItem(self.text, self.author if self.is_turn else "saved note", self.at)


class UserMemory(ABC):
    """Bound to its user when made, so nothing that a model passes can reach another's."""

    @abstractmethod
    async def search(self, query: str, limit: int) -> list[Recollection]: ...

    @abstractmethod
    async def remember(self, content: str) -> None: ...

    @abstractmethod
    async def forget(self, id: str) -> bool | None:
        """Whether the user had that memory, or None if the back end does not say."""


def open_user_memory(
    source: "Memory | BaseMemoryService",
    *,
    app_name: str | None,
    user_id: str | None,
    namespace: str | None = None,
    session_id: str | None = None,
) -> UserMemory:
    """The memory of that app's user, or of the fixed namespace. Notes are erased with the session, if one is given."""
    if namespace is not None:
        owner = user_namespace(app_name, user_id) if app_name and user_id else namespace
        return _InNamespace(memory_behind(source), namespace, owner, session_id and f"{owner}/{session_id}")
    app_name, user_id = require_id("app_name", app_name), require_id("user_id", user_id)
    if isinstance(source, Memory):
        owner = user_namespace(app_name, user_id)
        return _InNamespace(source, owner, owner, session_id)
    return _InService(source, app_name, user_id, session_id)


def memory_behind(source: "Memory | BaseMemoryService") -> Memory:
    """What a fixed namespace needs: ADK's own services know only apps and users."""
    memory = source if isinstance(source, Memory) else getattr(source, "memory", None)
    if not isinstance(memory, Memory) or (
        isinstance(memory, RedactingMemory) and "namespaces" in memory.back_end.unsupported
    ):
        raise ConfigurationError(f"{type(source).__name__} has no namespaces. Leave out namespace=, or pass memory=.")
    return memory


class _InNamespace(UserMemory):
    def __init__(self, memory: Memory, namespace: str, owner: str, session_id: str | None = None) -> None:
        self._session_id = session_id
        self._memory = memory
        self._owner = owner
        self._namespace = require_id("namespace", namespace)

    async def search(self, query: str, limit: int) -> list[Recollection]:
        return [
            Recollection(
                id=result.entry.id,
                text=result.passage or result.entry.content,
                is_passage=bool(result.passage),
                is_turn=result.entry.metadata.kind == MemoryKind.EPISODIC,
                author=result.entry.metadata.author,
                at=result.entry.created_at.astimezone(),
                session_id=_own_session(result.entry.metadata.session_id, self._owner),
            )
            for result in await self._memory.search(query, namespace=self._namespace, limit=limit)
        ]

    async def remember(self, content: str) -> None:
        metadata = MemoryMetadata(kind=MemoryKind.SEMANTIC, session_id=self._session_id)
        await self._memory.add(content, namespace=self._namespace, metadata=metadata)

    async def forget(self, id: str) -> bool:
        # Ids are global. The core checks the owner itself, without unsealing what may be another's entry.
        if isinstance(self._memory, RedactingMemory):
            return await erase_named(self._memory.back_end, self._namespace, id) > 0
        entry = await self._memory.get(id)
        return entry is not None and entry.namespace == self._namespace and await self._memory.delete(id)


class _InService(UserMemory):
    def __init__(self, service: "BaseMemoryService", app_name: str, user_id: str, session_id: str | None) -> None:
        self._service = service
        self._session_id = session_id
        self._app_name = app_name
        self._user_id = user_id
        self._owner = user_namespace(app_name, user_id)

    async def search(self, query: str, limit: int) -> list[Recollection]:
        search = self._service.search_memory
        options = {"limit": limit} if "limit" in inspect.signature(search).parameters else {}
        response = await search(app_name=self._app_name, user_id=self._user_id, query=query, **options)
        found = [_recollection(entry, self._owner) for entry in response.memories]
        return [memory for memory in found if memory.text.strip()][:limit]

    async def remember(self, content: str) -> None:
        from google.adk.events import Event
        from google.adk.memory.memory_entry import MemoryEntry
        from google.genai import types

        note = types.Content(role="user", parts=[types.Part(text=content)])
        entry = MemoryEntry(content=note)
        if self._session_id and isinstance(getattr(self._service, "memory", None), Memory):
            owner = f"{self._owner}/" if getattr(self._service, "namespace", None) else ""
            entry.custom_metadata["adk_memory"] = {"session_id": owner + self._session_id}
        try:
            await self._service.add_memory(app_name=self._app_name, user_id=self._user_id, memories=[entry])
        except NotImplementedError:  # ADK's in-memory service takes only events.
            await self._service.add_events_to_memory(
                app_name=self._app_name, user_id=self._user_id, events=[Event(author="user", content=note)]
            )

    async def forget(self, id: str) -> bool | None:
        if isinstance(memory := getattr(self._service, "memory", None), Memory):
            namespace = getattr(self._service, "namespace", None) or self._owner
            return await _InNamespace(memory, namespace, self._owner).forget(id)
        await self._service.delete_memory(app_name=self._app_name, user_id=self._user_id, memory_id=id)
        return None


def _recollection(entry: "AdkMemoryEntry", owner: str) -> Recollection:
    details = entry.custom_metadata.get("adk_memory") or {}
    return Recollection(
        id=entry.id,
        text=details.get("passage") or content_text(entry.content),
        is_passage=bool(details.get("passage")),
        is_turn=details.get("event", True),
        author=entry.author,
        at=_parse_time(entry.timestamp),
        session_id=_own_session(details.get("session_id"), owner),
    )


def _own_session(session_id: str | None, owner: str) -> str | None:
    """In a shared namespace a session's id starts with its owner. Other users' ids stay so, and never match."""
    return session_id and session_id.removeprefix(f"{owner}/")


def _parse_time(timestamp: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(timestamp or "")
    except ValueError:  # ADK only prefers ISO 8601.
        return None
