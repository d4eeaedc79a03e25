"""Redaction in front of any ADK memory service."""

import asyncio
import hashlib
import re
from collections import Counter, OrderedDict
from collections.abc import Awaitable, Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from google.adk.events import Event, EventActions
from google.adk.memory import BaseMemoryService
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session
from google.genai import types

from adk_memory.config import MAX_TEXT_CHARACTERS
from adk_memory.entries import require_id, user_namespace
from adk_memory.errors import AdkMemoryError, ConfigurationError, InvalidInputError, StoreError, UnsupportedError
from adk_memory.events import active_events, content_text, event_text
from adk_memory.observability import AuditEvent, AuditHook, report
from adk_memory.privacy.detection import clear_detection_cache
from adk_memory.privacy.redaction import Redacted, Redactor
from adk_memory.services.service import MemoryService

T = TypeVar("T")

_SESSIONS_HELD = 1024
_DURATION = re.compile(r"\d+(\.\d+)?s")


class RedactingMemoryService(MemoryService):
    """Gives `inner` only what was said, redacted, under the ids and times that it came with.

    `options` names the keys of `custom_metadata` that steer `inner`. A flag, time or duration there passes as it is.
    """

    def __init__(
        self,
        inner: BaseMemoryService,
        *,
        redactor: Redactor,
        audit: AuditHook | None = None,
        options: Collection[str] = (),
    ) -> None:
        if not isinstance(inner, BaseMemoryService):
            raise ConfigurationError(f"inner must be an ADK memory service, not {type(inner).__name__}.")
        if redactor.mode == "reversible":
            raise ConfigurationError(
                f"{type(inner).__name__} has no place for sealed originals, so privacy='reversible' cannot work on it. "
                "Choose 'pseudonymize', or a vector store such as sqlite:///memory.db."
            )
        self.inner = inner
        self._redactor = redactor
        self._audit = audit
        self._options = options
        # By namespace and session: the redacted text of each event that was saved, under a digest of the event.
        self._saved: OrderedDict[tuple[str, str | None], dict[bytes, str]] = OrderedDict()
        self._locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    async def add_session_to_memory(self, session: Session) -> None:
        scope = user_namespace(session.app_name, session.user_id)
        session_id = require_id("session_id", session.id)
        events = active_events(session.events)
        async with self._turn(scope):
            copies, new = await self._redact_events(events, scope, session_id)
            copy = Session(app_name=session.app_name, user_id=session.user_id, id=session_id, events=copies)
            await self._ask("save a session", self.inner.add_session_to_memory(copy))
            self._note_saved(new, scope, session_id)

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        scope, session_id = user_namespace(app_name, user_id), session_id or None
        async with self._turn(scope):
            copies, new = await self._redact_events(events, scope, session_id)
            metadata = await self._redact_metadata(custom_metadata, scope)
            adding = self.inner.add_events_to_memory(
                app_name=app_name, user_id=user_id, events=copies, session_id=session_id, custom_metadata=metadata
            )
            await self._ask("add events", adding)
            self._note_saved(new, scope, session_id)

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[MemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        scope = user_namespace(app_name, user_id)
        for memory in memories:
            _check(memory)
        if not memories:
            return
        async with self._turn(scope):
            texts = await self._redact([content_text(memory.content) for memory in memories], scope)
            copies = [
                MemoryEntry(
                    id=memory.id,
                    author=memory.author,
                    timestamp=memory.timestamp,
                    content=_content(text.value, memory.content.role),
                    custom_metadata=await self._redact_metadata(memory.custom_metadata, scope),
                )
                for memory, text in zip(memories, texts, strict=True)
            ]
            metadata = await self._redact_metadata(custom_metadata, scope)
            await self._ask("add memories", self._add_memories(app_name, user_id, copies, metadata))
            self._wrote(texts, scope, None)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        scope = user_namespace(app_name, user_id)
        if not isinstance(query, str):
            raise InvalidInputError(f"query must be a string, not {type(query).__name__}.")
        if not query.strip():
            return SearchMemoryResponse()
        query = await self._redact_query(query, scope)
        return await self._ask("search", self.inner.search_memory(app_name=app_name, user_id=user_id, query=query))

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        scope = user_namespace(app_name, user_id)
        async with self._turn(scope):
            deleting = self.inner.delete_memory(app_name=app_name, user_id=user_id, memory_id=memory_id)
            await self._ask("delete a memory", deleting)
            clear_detection_cache()

    async def forget_user(self, *, app_name: str, user_id: str) -> int:
        scope = user_namespace(app_name, user_id)
        async with self._turn(scope):
            count = await self._ask("erase", self._eraser().forget_user(app_name=app_name, user_id=user_id))
            self._erased(count, scope, None)
        return count

    async def forget_session(self, *, app_name: str, user_id: str, session_id: str) -> int:
        scope, session_id = user_namespace(app_name, user_id), require_id("session_id", session_id)
        async with self._turn(scope):
            erasing = self._eraser().forget_session(app_name=app_name, user_id=user_id, session_id=session_id)
            count = await self._ask("erase", erasing)
            self._erased(count, scope, session_id)
        return count

    async def close(self) -> None:
        self._saved.clear()
        if close := getattr(self.inner, "close", None):
            await self._ask("close", close())

    def _turn(self, scope: str) -> asyncio.Lock:
        """One write or erasure at a time for each user, so that none overtakes another while it is being redacted."""
        return self._locks.setdefault((asyncio.get_running_loop(), scope), asyncio.Lock())

    async def _redact(self, texts: Sequence[str], scope: str) -> list[Redacted[str]]:
        if any(len(text) > MAX_TEXT_CHARACTERS for text in texts):
            raise InvalidInputError(f"A text has more than {MAX_TEXT_CHARACTERS:,} characters. Split it.")
        return await asyncio.to_thread(self._redactor.redact, texts, scope=scope) if texts else []

    async def _redact_query(self, query: str, scope: str) -> str:
        return (await self._redact([query], scope))[0].value

    async def _redact_events(
        self, events: Sequence[Event], scope: str, session_id: str | None
    ) -> tuple[list[Event], dict[bytes, Redacted[str]]]:
        """A copy of each finished event, and the texts among them that were not saved before."""
        saved = self._saved.get((scope, session_id), {})
        said = [(event, text := event_text(event), _digest(event, text)) for event in events if not event.partial]
        unseen = {digest: text for _, text, digest in said if text and digest not in saved}
        new = dict(zip(unseen, await self._redact(list(unseen.values()), scope), strict=True))
        texts = saved | {digest: text.value for digest, text in new.items()}
        return [_copy(event, texts.get(digest)) for event, _, digest in said], new

    async def _redact_metadata(self, metadata: Mapping[str, object] | None, scope: str) -> dict[str, Any]:
        metadata = metadata or {}
        options = {key: value for key, value in metadata.items() if key in self._options and _is_setting(value)}
        if data := {key: value for key, value in metadata.items() if key not in options}:
            data = (await asyncio.to_thread(self._redactor.redact_value, data, scope=scope)).value
        return data | options

    async def _add_memories(
        self, app_name: str, user_id: str, memories: list[MemoryEntry], metadata: dict[str, Any]
    ) -> None:
        try:
            await self.inner.add_memory(app_name=app_name, user_id=user_id, memories=memories, custom_metadata=metadata)
        except NotImplementedError:
            events = [_as_event(memory, metadata) for memory in memories]
            await self.inner.add_events_to_memory(app_name=app_name, user_id=user_id, events=events)

    async def _ask(self, action: str, call: Awaitable[T]) -> T:
        """Raises outside the handler, so that the service's own error, which may quote anything, is not attached."""
        service = type(self.inner).__name__
        failure: AdkMemoryError
        try:
            return await call
        except AdkMemoryError:
            raise
        except NotImplementedError:
            failure = UnsupportedError(f"{service} cannot {action}.")
        except Exception as error:
            failure = StoreError(f"{service} failed to {action}: it raised {type(error).__name__}.")
        raise failure

    def _eraser(self) -> MemoryService:
        if not isinstance(self.inner, MemoryService):
            raise UnsupportedError(f"{type(self.inner).__name__} has no way to erase a user or a session.")
        return self.inner

    def _note_saved(self, new: Mapping[bytes, Redacted[str]], scope: str, session_id: str | None) -> None:
        if session_id is not None:
            saved = self._saved.pop((scope, session_id), {})
            self._saved[scope, session_id] = saved | {digest: text.value for digest, text in new.items()}
            if len(self._saved) > _SESSIONS_HELD:
                self._saved.popitem(last=False)
        if new:
            self._wrote(list(new.values()), scope, session_id)

    def _wrote(self, texts: Sequence[Redacted[str]], scope: str, session_id: str | None) -> None:
        counts = dict(sum((Counter(text.counts) for text in texts), Counter[str]()))
        report(self._audit, AuditEvent(action="write", namespace=scope, records=len(texts), identifiers=counts))

    def _erased(self, count: int, scope: str, session_id: str | None) -> None:
        for key in [key for key in self._saved if key[0] == scope and session_id in (None, key[1])]:
            del self._saved[key]
        clear_detection_cache()
        report(self._audit, AuditEvent(action="erase", namespace=scope, records=count))


def _digest(event: Event, text: str) -> bytes:
    return hashlib.sha256(f"{len(event.id)}:{event.id}{text}".encode(errors="surrogatepass")).digest()


def _content(text: str, role: str | None) -> types.Content:
    return types.Content(role=role or "user", parts=[types.Part(text=text)])


def _copy(event: Event, text: str | None) -> Event:
    """An event that says nothing is still copied, since a rewind may point at its invocation."""
    role = (event.content and event.content.role) or ("user" if event.author == "user" else "model")
    return Event(
        id=event.id,
        invocation_id=event.invocation_id,
        author=event.author,
        timestamp=event.timestamp,
        content=_content(text, role) if text else None,
        actions=EventActions(rewind_before_invocation_id=event.actions.rewind_before_invocation_id),
    )


def _as_event(memory: MemoryEntry, metadata: Mapping[str, Any]) -> Event:
    return Event(
        id=memory.id or Event.new_id(),
        author=memory.author or "user",
        timestamp=(datetime.fromisoformat(memory.timestamp) if memory.timestamp else datetime.now()).timestamp(),
        content=memory.content,
        custom_metadata={**metadata, **memory.custom_metadata, "adk_memory": {"kind": "semantic", "event": False}},
    )


def _check(memory: MemoryEntry) -> None:
    if not isinstance(memory, MemoryEntry) or not content_text(memory.content):
        raise InvalidInputError("Each memory must be an ADK MemoryEntry that holds some text.")
    try:
        if memory.timestamp:
            datetime.fromisoformat(memory.timestamp)
        return
    except ValueError:
        pass
    raise InvalidInputError("A memory's timestamp must be ISO 8601, such as 2030-01-31T09:30:00Z.")


def _is_setting(value: object) -> bool:
    return isinstance(value, bool | datetime) or (isinstance(value, str) and bool(_DURATION.fullmatch(value)))
