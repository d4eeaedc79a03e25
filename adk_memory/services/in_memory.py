"""`memory://`: ADK's in-memory service behind the redaction, with erasure and search by name added."""

import time
from collections.abc import Mapping, Sequence

from google.adk.events import Event
from google.adk.memory import InMemoryMemoryService
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.sessions import Session

from adk_memory.events import event_text
from adk_memory.observability import AuditHook
from adk_memory.privacy.placeholders import PLACEHOLDER, folded_words
from adk_memory.privacy.redaction import Redacted, Redactor
from adk_memory.services.service import MemoryService
from adk_memory.services.wrapper import RedactingMemoryService


def open_in_memory(*, redactor: Redactor, audit: AuditHook | None = None) -> MemoryService:
    return _NameAwareService(ErasableInMemoryService(), redactor=redactor, audit=audit)


class ErasableInMemoryService(InMemoryMemoryService, MemoryService):
    """ADK offers no listing, so this reads its protected `_session_events`; tests/services/test_wrapper.py watches that."""

    def __init__(self) -> None:
        super().__init__()
        # By app, user and session: when it was last erased, and marks of the events that it held.
        self._erasures: dict[tuple[str, str, str | None], tuple[float, set[int]]] = {}

    async def add_session_to_memory(self, session: Session) -> None:
        events = self._not_erased(session.events, session.app_name, session.user_id, session.id)
        await super().add_session_to_memory(session.model_copy(update={"events": events}))

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        events = [
            event.model_copy(update={"custom_metadata": {**(custom_metadata or {}), **(event.custom_metadata or {})}})
            for event in self._not_erased(events, app_name, user_id, session_id)
        ]
        await super().add_events_to_memory(app_name=app_name, user_id=user_id, events=events, session_id=session_id)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        """Adds each result's metadata and origin, as the vector stores give them."""
        response = await super().search_memory(app_name=app_name, user_id=user_id, query=query)
        with self._lock:
            sessions = dict(self._session_events.get((app_name, user_id), {}))
        for session_id, events in sessions.items():
            about = {"kind": "episodic", "event": True, "session_id": session_id}
            for event in events:
                for memory in response.memories:
                    if memory.id == event.id and memory.content == event.content:
                        memory.custom_metadata = {"adk_memory": about, **(event.custom_metadata or {})}
        return response

    async def forget_user(self, *, app_name: str, user_id: str) -> int:
        sessions = list(self._session_events.get((app_name, user_id), {}))
        return sum(self._erase(app_name, user_id, session_id) for session_id in sessions)

    async def forget_session(self, *, app_name: str, user_id: str, session_id: str) -> int:
        return self._erase(app_name, user_id, session_id)

    async def close(self) -> None:
        """There is nothing to release."""

    def _erase(self, app_name: str, user_id: str, session_id: str | None) -> int:
        with self._lock:
            events = self._session_events.get((app_name, user_id), {}).pop(session_id, [])
            marks = [_mark(event) for event in events if event.content]
            _, earlier = self._erasures.get((app_name, user_id, session_id), (0.0, set()))
            self._erasures[app_name, user_id, session_id] = (time.time(), earlier.union(marks))
        return len(marks)

    def _not_erased(self, events: Sequence[Event], app_name: str, user_id: str, session_id: str | None) -> list[Event]:
        """An erasure also covers what was said in the session before it but not yet saved."""
        erased_at, marks = self._erasures.get((app_name, user_id, session_id), (float("-inf"), set()))
        return [
            event.model_copy(update={"content": None})
            if _mark(event) in marks or (session_id and event.timestamp < erased_at)
            else event
            for event in events
        ]


def _mark(event: Event) -> int:
    return hash((event.id, event_text(event)))


class _NameAwareService(RedactingMemoryService):
    """ADK matches whole words, so "Marla" would miss the pseudonym of "Marla Okonkwo". This adds it to the query."""

    def __init__(self, inner: MemoryService, *, redactor: Redactor, audit: AuditHook | None) -> None:
        super().__init__(inner, redactor=redactor, audit=audit)
        # By namespace and session: a keyed digest of each removed word, with the pseudonym that took its place.
        self._aliases: dict[str, dict[str | None, set[tuple[str, str]]]] = {}

    async def _redact_query(self, query: str, scope: str) -> str:
        redacted = await super()._redact_query(query, scope)
        if self._redactor.mode == "redact":
            return PLACEHOLDER.sub(" ", redacted)  # A bare [PERSON] would match every person.
        if not (sessions := list(self._aliases.get(scope, {}).values())):
            return redacted
        asked = {self._redactor.suffix(word, scope=scope) for word in set(folded_words(query))}
        return " ".join([redacted, *{name for aliases in sessions for word, name in aliases if word in asked}])

    def _wrote(self, texts: Sequence[Redacted[str]], scope: str, session_id: str | None) -> None:
        super()._wrote(texts, scope, session_id)
        aliases = {
            (self._redactor.suffix(word, scope=scope), pseudonym)
            for text in texts
            for pseudonym, original in text.originals.items()
            for word in folded_words(original)
        }
        if aliases:
            sessions = self._aliases.setdefault(scope, {})
            sessions[session_id] = sessions.get(session_id, set()) | aliases

    def _erased(self, count: int, scope: str, session_id: str | None) -> None:
        super()._erased(count, scope, session_id)
        if session_id is None:
            self._aliases.pop(scope, None)
        else:
            self._aliases.get(scope, {}).pop(session_id, None)
