"""ADK tells no plugin of a rewind, so the turn after it has to look."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from google.adk.agents.invocation_context import InvocationContext
from google.adk.sessions import Session
from google.adk.sessions.base_session_service import GetSessionConfig

from adk_memory.caching import Recent
from adk_memory.entries import user_namespace
from adk_memory.failures import report_failure

_TRACKED_USERS = 10_000
_OTHER_SESSIONS = 3
_OPEN_SECONDS = 1800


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
