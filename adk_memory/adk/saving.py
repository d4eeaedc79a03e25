"""Automatic saves. They only add, and remove only what was rewound or blocked.

A turn sees its own copy of the session, which may lack an overlapping turn, or all that was said before a restart.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.sessions import Session

from adk_memory.core.base import Memory
from adk_memory.core.erasure import last_removal
from adk_memory.entries import MemoryMetadata
from adk_memory.events import Turn, active_turns, blocked_ids, to_turns
from adk_memory.services.service import MemoryService

IsApproved = Callable[[str], bool]
"""Whether the turns of an invocation may be added."""


class Saver(Protocol):
    """Keeps one session in step with one memory."""

    async def add(self, events: Sequence[Event]) -> None: ...

    async def withdraw(self) -> None:
        """Removes what the session's rewinds have undone."""

    async def last_removal(self) -> float | None:
        """When anything was last removed from the user's memory, or None if that cannot be known."""
        return None


@dataclass(frozen=True)
class CoreSaver(Saver):
    service: MemoryService
    session: Session
    is_approved: IsApproved
    remember_tools: Sequence[str]
    read: list[Turn]
    """The turns of the last save, which spare the reading of their events."""

    async def add(self, events: Sequence[Event]) -> None:
        options = self.service.memory.back_end.in_a_turn
        conversation = replace(self.service.conversation(self.session), custom=options, is_approved=self.is_approved)
        # The last invocation is read again, as it may since have been marked as blocked.
        done = len(self.read)
        while done and self.read[done - 1].invocation == self.read[-1].invocation:
            done -= 1
        if [turn.id for turn in self.read[:done]] != [event.id for event in events[:done]]:
            done = 0
        self.read[:] = turns = self.read[:done] + to_turns(events[done:], self.remember_tools)
        await conversation.add(turns)

    async def withdraw(self) -> None:
        await self.service.conversation(self.session).withdraw(to_turns(self.session.events))

    async def last_removal(self) -> float:
        return await last_removal(self.service.memory.back_end, self.service.conversation(self.session).namespace)


@dataclass(frozen=True)
class ServiceSaver(Saver):
    """For a service that is not ours, which applies rewinds by itself."""

    service: BaseMemoryService
    session: Session
    is_approved: IsApproved
    sent: dict[str, str | None]
    is_whole: bool

    async def add(self, events: Sequence[Event]) -> None:
        blocked = blocked_ids(events).union(event.id for event in events if not self.is_approved(event.invocation_id))
        events = [event.model_copy(update={"content": None}) if event.id in blocked else event for event in events]
        if not (new := [event for event in events if event.id not in self.sent]):
            return
        try:
            await self.service.add_events_to_memory(**_ids(self.session), events=new, custom_metadata=None)
        except NotImplementedError:
            if not self.is_whole:  # Saving a part as the session would erase the rest.
                raise
            await self.service.add_session_to_memory(self.session.model_copy(update={"events": events}))
        self.sent.update(dict.fromkeys(event.id for event in new))

    async def withdraw(self) -> None:
        events = self.session.events
        end = max(number for number, event in enumerate(events, 1) if event.actions.rewind_before_invocation_id)
        await self.add(events[:end])


@dataclass(frozen=True)
class MemorySaver(Saver):
    """A plain `Memory` cannot say what it has, so this process keeps track, from the first turn that it sees."""

    memory: Memory
    session: Session
    is_approved: IsApproved
    entry_ids: dict[str, str | None]
    namespace: str

    async def add(self, events: Sequence[Event]) -> None:
        await self.withdraw()
        for turn in active_turns(to_turns(events)):
            if turn.id in self.entry_ids or not (turn.text and self.is_approved(turn.invocation)):
                continue
            self.entry_ids[turn.id] = None  # Before the write: parallel agents may be saving too.
            try:
                metadata = MemoryMetadata(author=turn.author, role=turn.role, session_id=self.session.id)
                entry = await self.memory.add(turn.text, namespace=self.namespace, metadata=metadata)
                self.entry_ids[turn.id] = entry.id
            except BaseException:
                del self.entry_ids[turn.id]
                raise

    async def withdraw(self) -> None:
        turns = to_turns(self.session.events)
        for id in {turn.id for turn in turns} - {turn.id for turn in active_turns(turns) if not turn.is_blocked}:
            if entry_id := self.entry_ids.get(id):
                await self.memory.delete(entry_id)
            self.entry_ids[id] = None


def _ids(session: Session) -> dict[str, str]:
    return {"app_name": session.app_name, "user_id": session.user_id, "session_id": session.id}
