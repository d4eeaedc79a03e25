"""One user's memory, read and written the same way whether a `Memory` or an ADK service holds it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from adk_memory.entries import (
    UNDATED,
    Fact,
    MemoryEntry,
    MemoryKind,
    MemoryMetadata,
    MemorySearchFilter,
    MemorySearchResult,
    require_id,
    user_namespace,
)
from adk_memory.errors import ConfigurationError, UnsupportedError
from adk_memory.longterm.copies import mark
from adk_memory.longterm.drafts import Draft, check_text
from adk_memory.longterm.erasure import erase_named
from adk_memory.longterm.memory import Memory, RedactingMemory
from adk_memory.recall.query import queries_for
from adk_memory.recall.request import Recalled, Request
from adk_memory.turns import content_text

if TYPE_CHECKING:
    from google.adk.memory import BaseMemoryService
    from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry

_IN_VIEW = 20  # The best matches are often the latest turns, which the request already holds.


@runtime_checkable
class _OurService(Protocol):
    memory: RedactingMemory
    namespace: str | None
    top_k: int | None

    def stored_session_id(self, app_name: str, user_id: str, session_id: str) -> str: ...


class UserMemory(ABC):
    """Bound to its user when made, so nothing that a model passes can reach another's."""

    @abstractmethod
    async def search(self, query: str, limit: int) -> list[MemorySearchResult]: ...

    async def recall(self, request: Request) -> Recalled:
        """For a request whose namespace, session and filter are this memory's to fill in."""
        queries = queries_for(request.talk)
        found = await self.search(queries[0], request.limit + _IN_VIEW) if queries else []
        return Recalled(memories=found)

    async def profile(self, characters: int) -> Recalled:
        raise _needs_ours("give a profile")

    async def facts(self) -> Sequence[Fact]:
        raise _needs_ours("give a profile")

    async def mend(self, id: str, about: str | None, is_ended: bool | None) -> None:
        raise _needs_ours("give a profile")

    @abstractmethod
    async def remember(self, content: str) -> None: ...

    @abstractmethod
    async def forget(self, id: str) -> bool | None:
        """Whether the user had that memory, or None if the back end does not say."""

    async def correct(self, id: str, text: str) -> None:
        raise _needs_ours("correct a memory")

    async def on_topic(self, topic: str) -> list[MemorySearchResult]:
        """All that forgetting the topic would erase."""
        raise _needs_ours("find a topic")

    async def forget_all(self, ids: Sequence[str]) -> None:
        raise _needs_ours("find a topic")


def open_user_memory(
    source: "Memory | BaseMemoryService",
    *,
    app_name: str | None,
    user_id: str | None,
    namespace: str | None = None,
    session_id: str | None = None,
    filter: MemorySearchFilter | None = None,
) -> UserMemory:
    """The memory of that app's user, or of the fixed namespace. Notes are erased with the session, if one is given."""
    if namespace is not None:
        owner = user_namespace(app_name, user_id) if app_name and user_id else namespace
        return _in_namespace(memory_behind(source), namespace, owner, session_id and f"{owner}/{session_id}", filter)
    app_name, user_id = require_id("app_name", app_name), require_id("user_id", user_id)
    if isinstance(source, Memory):
        owner = user_namespace(app_name, user_id)
        return _in_namespace(source, owner, owner, session_id, filter)
    if isinstance(source, _OurService):
        owner = user_namespace(app_name, user_id)
        session_id = session_id and source.stored_session_id(app_name, user_id, session_id)
        return _in_namespace(source.memory, source.namespace or owner, owner, session_id, filter, source.top_k)
    if filter is not None:
        raise ConfigurationError(
            f"{type(source).__name__} cannot filter. Leave out filter=, or use create_memory_service()."
        )
    return _InService(source, app_name, user_id)


def memory_behind(source: "Memory | BaseMemoryService") -> Memory:
    """What a fixed namespace needs: ADK's own services know only apps and users."""
    memory = source if isinstance(source, Memory) else getattr(source, "memory", None)
    if not isinstance(memory, Memory) or (isinstance(memory, RedactingMemory) and not memory.can("namespaces")):
        raise ConfigurationError(f"{type(source).__name__} has no namespaces. Leave out namespace=, or pass memory=.")
    return memory


@dataclass(frozen=True)
class _InNamespace(UserMemory):
    _memory: Memory
    _namespace: str
    _owner: str
    _session_id: str | None = None
    _filter: MemorySearchFilter | None = None
    _top_k: int | None = None

    def __post_init__(self) -> None:
        require_id("namespace", self._namespace)

    async def search(self, query: str, limit: int) -> list[MemorySearchResult]:
        options: dict[str, Any] = {"filter": self._filter} if self._filter else {}
        found = await self._memory.search(query, namespace=self._namespace, limit=self._at_most(limit), **options)
        return list(map(self._with_own_session, found))

    def _at_most(self, limit: int) -> int:
        return min(limit, self._top_k or limit)

    def _with_own_session(self, found: MemorySearchResult) -> MemorySearchResult:
        """In a shared namespace a session's id starts with its owner. Other users' ids stay so, and never match."""
        about = found.entry.metadata
        if not (about.session_id or "").startswith(prefix := f"{self._owner}/"):
            return found
        own = replace(about, session_id=str(about.session_id).removeprefix(prefix))
        return replace(found, entry=replace(found.entry, metadata=own))

    async def remember(self, content: str) -> None:
        metadata = MemoryMetadata(kind=MemoryKind.SEMANTIC, session_id=self._session_id)
        await self._memory.add(content, namespace=self._namespace, metadata=metadata)

    async def forget(self, id: str) -> bool:
        entry = await self._memory.get(id)  # Ids are global.
        return entry is not None and entry.namespace == self._namespace and await self._memory.delete(id)


class _InOurs(_InNamespace):
    _memory: RedactingMemory

    async def search(self, query: str, limit: int) -> list[MemorySearchResult]:
        found = await super().search(query, limit)
        self._memory.shown.add((self._namespace, self._session_id), [each.entry for each in found])
        return found

    async def recall(self, request: Request) -> Recalled:
        own = replace(request, namespace=self._namespace, session_id=self._session_id, filter=self._filter)
        recalled = await self._memory.recall(replace(own, limit=self._at_most(request.limit)))
        return replace(recalled, memories=list(map(self._with_own_session, recalled.memories)))

    async def profile(self, characters: int) -> Recalled:
        return await self._memory.profile_within(characters, self._namespace, self._filter)

    async def facts(self) -> Sequence[Fact]:
        return await self._memory.facts(self._namespace)

    async def mend(self, id: str, about: str | None, is_ended: bool | None) -> None:
        await self._memory.mend_fact(id, namespace=self._namespace, about=about, is_ended=is_ended)

    async def remember(self, content: str) -> None:
        metadata = MemoryMetadata(kind=MemoryKind.SEMANTIC, session_id=self._session_id)
        built_on = self._memory.shown.behind((self._namespace, self._session_id), check_text("content", content))
        await self._memory.add_one(
            Draft(content, metadata, built_on=[mark(self._session_id), *built_on]), self._namespace
        )

    async def forget(self, id: str) -> bool:
        return await erase_named(self._memory, self._namespace, id) > 0

    async def correct(self, id: str, text: str) -> None:
        await self._memory.update(id, text, namespace=self._namespace)

    async def on_topic(self, topic: str) -> list[MemorySearchResult]:
        if self._namespace != self._owner:
            raise UnsupportedError("This memory is shared, and a topic would take other users' words too.")
        entries = await self._memory.forget_topic(topic, namespace=self._namespace, dry_run=True)
        return [MemorySearchResult(entry=entry) for entry in entries]

    async def forget_all(self, ids: Sequence[str]) -> None:
        await self._memory.delete_shown(ids, namespace=self._namespace)


def _in_namespace(memory: Memory, *scope: Any) -> UserMemory:
    return (_InOurs if isinstance(memory, RedactingMemory) else _InNamespace)(memory, *scope)


class _InService(UserMemory):
    def __init__(self, service: "BaseMemoryService", app_name: str, user_id: str) -> None:
        self._service = service
        self._app_name = app_name
        self._user_id = user_id
        self._owner = user_namespace(app_name, user_id)

    async def search(self, query: str, limit: int) -> list[MemorySearchResult]:
        search = self._service.search_memory
        options = {"limit": limit} if "limit" in inspect.signature(search).parameters else {}
        response = await search(app_name=self._app_name, user_id=self._user_id, query=query, **options)
        found = [_from_service(entry, self._owner) for entry in response.memories]
        return [memory for memory in found if memory.text.strip()][:limit]

    async def remember(self, content: str) -> None:
        from google.adk.events import Event
        from google.adk.memory.memory_entry import MemoryEntry
        from google.genai import types

        note = types.Content(role="user", parts=[types.Part(text=content)])
        entry = MemoryEntry(content=note)
        try:
            await self._service.add_memory(app_name=self._app_name, user_id=self._user_id, memories=[entry])
        except NotImplementedError:  # ADK's in-memory service takes only events.
            await self._service.add_events_to_memory(
                app_name=self._app_name, user_id=self._user_id, events=[Event(author="user", content=note)]
            )

    async def forget(self, id: str) -> bool | None:
        await self._service.delete_memory(app_name=self._app_name, user_id=self._user_id, memory_id=id)
        return None


def _needs_ours(action: str) -> UnsupportedError:
    return UnsupportedError(f"Only a memory from create_memory_service() can {action}.")


def _from_service(memory: "AdkMemoryEntry", owner: str) -> MemorySearchResult:
    details = memory.custom_metadata.get("adk_memory") or {}
    kind = MemoryKind.EPISODIC if details.get("event", True) else MemoryKind.SEMANTIC
    entry = MemoryEntry(
        id=memory.id or "",
        namespace=owner,
        content=content_text(memory.content),
        created_at=_parse_time(memory.timestamp),
        metadata=MemoryMetadata(kind=kind, author=memory.author, session_id=details.get("session_id")),
    )
    return MemorySearchResult(entry=entry, passage=details.get("passage"))


def _parse_time(timestamp: str | None) -> datetime:
    try:
        return datetime.fromisoformat(timestamp or "")
    except ValueError:  # ADK only prefers ISO 8601.
        return UNDATED
