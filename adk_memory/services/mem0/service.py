"""mem0 as an ADK memory service."""

from collections.abc import Mapping, Sequence
from typing import Any

from google.adk.events import Event
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry
from google.adk.sessions import Session

from adk_memory.config import MAX_TEXT_CHARACTERS
from adk_memory.core.conversations import Turn, turn_entry_id
from adk_memory.core.drafts import Draft, TurnMark
from adk_memory.entries import require_id, user_namespace
from adk_memory.events import active_events
from adk_memory.services.conversion import given_id, to_adk_entry, to_draft, to_turns
from adk_memory.services.mem0.memory import Mem0Memory
from adk_memory.services.service import MemoryService


class Mem0MemoryService(MemoryService):
    """Gives each user of each app a namespace of their own."""

    def __init__(self, memory: Mem0Memory) -> None:
        self.memory = memory

    async def add_session_to_memory(self, session: Session) -> None:
        namespace = user_namespace(session.app_name, session.user_id)
        stored = await self.memory.turns(namespace, require_id("session_id", session.id))
        turns = {
            turn_entry_id(namespace, session.id, t.id): t for t in to_turns(active_events(session.events)) if t.text
        }
        await self.memory.retract([id for id in stored if id not in turns], namespace=namespace)
        drafts = [_turn_draft(id, turn, at, session.id, {}) for at, (id, turn) in enumerate(turns.items())]
        await self._save_turns([draft for draft in drafts if draft.id not in stored], namespace)

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        namespace, session_id = user_namespace(app_name, user_id), session_id or None
        stored = await self.memory.turns(namespace, session_id)
        places = dict(sorted(stored.items(), key=lambda each: each[1]))
        fresh: dict[str, Turn] = {}
        for turn in to_turns(events):
            id = turn_entry_id(namespace, session_id, turn.id)
            if turn.rewinds_to in (invocations := [mark.invocation for mark in places.values()]):
                places = dict(list(places.items())[: invocations.index(turn.rewinds_to)])
            elif turn.rewinds_to is None and id not in places:
                position = max((mark.position + 1 for mark in places.values()), default=0)
                places[id], fresh[id] = TurnMark(position, turn.invocation, ""), turn
        await self.memory.retract([id for id in stored if id not in places], namespace=namespace)
        drafts = [
            _turn_draft(id, turn, places[id].position, session_id, custom_metadata or {})
            for id, turn in fresh.items()
            if turn.text and id in places and id not in stored
        ]
        await self._save_turns(drafts, namespace)

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[AdkMemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        namespace = user_namespace(app_name, user_id)
        drafts = [to_draft(memory, namespace, custom_metadata or {}) for memory in memories]
        await self.memory.add_many(drafts, namespace=namespace)

    async def search_memory(self, *, app_name: str, user_id: str, query: str, limit: int = 10) -> SearchMemoryResponse:
        results = await self.memory.search(query, namespace=user_namespace(app_name, user_id), limit=limit)
        return SearchMemoryResponse(memories=[to_adk_entry(result) for result in results])

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Takes the id of a search result, or the id that the event or memory had when it was added."""
        namespace = user_namespace(app_name, user_id)
        if memory_id is None:
            return
        require_id("memory_id", memory_id)
        if not await self.memory.delete_many([memory_id, given_id(namespace, memory_id)], namespace=namespace):
            events = [
                entry.id
                async for entry in self.memory.entries(namespace)
                if entry.id == turn_entry_id(namespace, entry.metadata.session_id, memory_id)
            ]
            await self.memory.delete_many(events, namespace=namespace)

    async def forget_user(self, *, app_name: str, user_id: str) -> int:
        return await self.memory.clear(user_namespace(app_name, user_id))

    async def forget_session(self, *, app_name: str, user_id: str, session_id: str) -> int:
        session_id = require_id("session_id", session_id)
        return await self.memory.clear(user_namespace(app_name, user_id), session_id=session_id)

    async def close(self) -> None:
        await self.memory.close()

    async def _save_turns(self, drafts: Sequence[Draft], namespace: str) -> None:
        """A turn that is too long is refused after the rest are saved, as it comes again with every save."""
        for too_long in (False, True):
            batch = [draft for draft in drafts if (len(draft.content) > MAX_TEXT_CHARACTERS) == too_long]
            await self.memory.add_many(batch, namespace=namespace)


def _turn_draft(id: str, turn: Turn, position: int, session_id: str | None, custom: Mapping[str, Any]) -> Draft:
    return turn.as_draft(id, TurnMark(position, turn.invocation, ""), session_id, custom)
