"""Automatic saves. They only add, and remove only what was rewound or blocked.

A turn sees its own copy of the session, which may lack an overlapping turn, or all that was said before a restart.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event, EventActions
from google.adk.memory import BaseMemoryService
from google.adk.sessions import Session
from google.adk.sessions.base_session_service import GetSessionConfig
from google.genai import types

from adk_memory._util.caching import Recent
from adk_memory._util.failures import report_failure
from adk_memory.adk.foreign import redacted
from adk_memory.entries import MemoryMetadata, user_namespace
from adk_memory.longterm.erasure import last_removal
from adk_memory.longterm.memory import Memory
from adk_memory.longterm.service import MemoryService
from adk_memory.turns import Turn, active_turns, to_turns, with_leads

IsApproved = Callable[[str], bool]
"""Whether the turns of an invocation may be added."""
_TRACKED_USERS = 10_000
_OTHER_SESSIONS = 3
_OPEN_SECONDS = 1800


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
        options = self.service.memory.in_a_turn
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
        return await last_removal(self.service.memory, self.service.conversation(self.session).namespace)


@dataclass(frozen=True)
class ServiceSaver(Saver):
    """For a service that is not ours, which applies rewinds by itself. It gets what was said, redacted."""

    service: BaseMemoryService
    session: Session
    is_approved: IsApproved
    sent: dict[str, str | None]
    is_whole: bool

    async def add(self, events: Sequence[Event]) -> None:
        turns = with_leads(to_turns(events))
        if not (new := await self._events([turn for turn in turns if turn.id not in self.sent])):
            return
        ids: dict[str, Any] = {"app_name": self.session.app_name, "user_id": self.session.user_id}
        try:
            await self.service.add_events_to_memory(**ids, session_id=self.session.id, events=new, custom_metadata=None)
        except NotImplementedError:
            if not self.is_whole:  # Saving a part as the session would erase the rest.
                raise
            await self.service.add_session_to_memory(
                Session(**ids, id=self.session.id, events=await self._events(turns))
            )
        self.sent.update(dict.fromkeys(event.id for event in new))

    async def withdraw(self) -> None:
        events = self.session.events
        end = max(number for number, event in enumerate(events, 1) if event.actions.rewind_before_invocation_id)
        await self.add(events[:end])

    async def _events(self, turns: Sequence[Turn]) -> list[Event]:
        said = [turn for turn in turns if turn.text and self.is_approved(turn.invocation)]
        texts = await redacted(user_namespace(self.session.app_name, self.session.user_id), said)
        parts = {turn.id: [types.Part(text=text)] for turn, text in zip(said, texts, strict=True)}
        return [
            Event(
                id=turn.id,
                invocation_id=turn.invocation,
                author=turn.author,
                timestamp=turn.at,
                content=types.Content(role=turn.role, parts=parts[turn.id]) if turn.id in parts else None,
                actions=EventActions(rewind_before_invocation_id=turn.rewinds_to),
            )
            for turn in turns
        ]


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
        for turn in with_leads(active_turns(to_turns(events))):
            if turn.id in self.entry_ids or not (turn.text and self.is_approved(turn.invocation)):
                continue
            self.entry_ids[turn.id] = None  # Before the write: parallel agents may be saving too.
            try:
                metadata = MemoryMetadata(author=turn.author, role=turn.role, session_id=self.session.id)
                [text] = await redacted(self.namespace, [turn])
                entry = await self.memory.add(text, namespace=self.namespace, metadata=metadata)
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


@dataclass(frozen=True)
class _Look:
    invocation: str
    session: str
    others: dict[str, float]
    """The user's latest other sessions, with the times of their last events."""
    applied: set[str]
    """The ids of the rewinds that it found."""


class Rewinds:
    """Looks in the turn's own session, and in the user's latest others.

    Those are listed when the user changes sessions. After that, only the ones that may still be open are read.
    """

    def __init__(self) -> None:
        self._looks: Recent[str, _Look] = Recent(_TRACKED_USERS)

    async def apply(self, invocation: InvocationContext, withdraw: Callable[[Session], Awaitable[None]]) -> None:
        session, owner = invocation.session, user_namespace(invocation.app_name, invocation.user_id)
        last = self._looks.get(owner)
        if last and last.invocation == invocation.invocation_id:
            return
        others: dict[str, float] = {}
        rewound = [session]
        try:
            if last and last.session == session.id:
                others = {id: at for id, at in last.others.items() if time.time() - at < _OPEN_SECONDS}
            else:
                others = await _latest_others(invocation)
            rewound += filter(None, await asyncio.gather(*(_if_rewound(invocation, id) for id in others)))
        except Exception as error:
            report_failure("Looking for rewinds in the user's other sessions", error)
        for each in rewound:
            if _rewinds([each]) - (last.applied if last else set()):
                await withdraw(each)
        self._looks.put(owner, _Look(invocation.invocation_id, session.id, others, _rewinds(rewound)))


def _rewinds(sessions: Sequence[Session]) -> set[str]:
    return {event.id for session in sessions for event in session.events if event.actions.rewind_before_invocation_id}


async def _latest_others(invocation: InvocationContext) -> dict[str, float]:
    listed = await invocation.session_service.list_sessions(app_name=invocation.app_name, user_id=invocation.user_id)
    others = [(each.id, each.last_update_time) for each in listed.sessions if each.id != invocation.session.id]
    return dict(sorted(others, key=lambda each: -each[1])[:_OTHER_SESSIONS])


async def _if_rewound(invocation: InvocationContext, id: str) -> Session | None:
    """The session, if it ends in a rewind. A turn after one has applied it."""
    sessions, app, user = invocation.session_service, invocation.app_name, invocation.user_id
    config = GetSessionConfig(num_recent_events=1)
    end = await sessions.get_session(app_name=app, user_id=user, session_id=id, config=config)
    return await sessions.get_session(app_name=app, user_id=user, session_id=id) if end and _rewinds([end]) else None
