"""Layer 2: a session service that stores redacted copies while the conversation stays whole."""

import asyncio
import uuid
from collections.abc import Awaitable, Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from google.adk.cli.utils.local_storage import PerAgentDatabaseSessionService
from google.adk.errors.session_not_found_error import SessionNotFoundError
from google.adk.events import Event
from google.adk.sessions import BaseSessionService, InMemorySessionService, Session, State
from google.adk.sessions.base_session_service import GetSessionConfig, ListSessionsResponse
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from pydantic import NonNegativeInt, PrivateAttr, SkipValidation

from adk_memory._util.failures import failing_as, report_failure
from adk_memory._util.validation import checked_options
from adk_memory.adk.internals import behind_buffers, undiverted
from adk_memory.adk.sessions import erasure
from adk_memory.adk.sessions.codec import Learned, SessionCodec
from adk_memory.adk.sessions.vault import Vault
from adk_memory.context.shown import shown_blocks
from adk_memory.entries import user_namespace
from adk_memory.errors import ConfigurationError, StoreError, UnsupportedError
from adk_memory.observability import AuditEvent, AuditHook, audit_hook, report
from adk_memory.privacy.detect.detection import clear_detection_cache
from adk_memory.privacy.keys import Key, KeySource
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor, redacting
from adk_memory.state import Scope, scope_of
from adk_memory.turns import leads_in

T = TypeVar("T")

_HELD_BYTES = 256 * 2**20
_EVENTS_BACK = 12  # Tool calls may lie between a question and its answer.


class _LiveSession(Session):
    """The session with its real values, which the inner service never sees: some services store the object whole."""

    _stored: Session = PrivateAttr()
    """Its redacted twin, which also carries the inner service's record of which revision this is."""
    _learned: Learned = PrivateAttr()


class Restored(NamedTuple):
    """All that a session service holds on one user."""

    sessions: list[Session]
    state: dict[str, Any]
    sealed_in_sessions: int
    """How many records have sealed values that this mode and key do not open."""
    sealed_in_state: int
    unclaimed: str | None
    """Why some sessions that may be the user's are left out."""


class RedactingSessionService(BaseSessionService):
    """Wraps any ADK session service so that it is given only redacted events and state.

    The model and the tools keep seeing real values. With `privacy="reversible"` those are sealed beside the redacted
    ones. Otherwise up to `max_held_bytes` of them are held in this process, and placeholders show after a restart.
    Files are stored only if `allow_binary`, and then as they are.
    """

    @checked_options
    def __init__(
        self,
        inner: BaseSessionService,
        *,
        privacy: str | None = None,
        key: SkipValidation[KeySource | None] = None,
        policy: PrivacyPolicy | str | Path | None = None,
        audit: AuditHook | None = None,
        allow_binary: bool = False,
        max_held_bytes: NonNegativeInt = _HELD_BYTES,
    ) -> None:
        redactor = Redactor.from_settings(privacy, key=key, policy=policy, shared=not is_local(inner))
        vault = Vault(redactor.key if redactor.mode == "reversible" else None, max_held_bytes)
        self._set_up(inner, redactor, vault, audit_hook(audit))
        self._allow_binary = allow_binary

    def _set_up(self, inner: BaseSessionService, redactor: Redactor, vault: Vault, audit: AuditHook | None) -> None:
        self._inner, self._redactor, self._vault, self.audit = inner, redactor, vault, audit
        self._allow_binary = self._is_lossless = False
        self._locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    @property
    def inner(self) -> BaseSessionService:
        return undiverted(self._inner)  # Another Runner may have covered it.

    async def create_session(
        self,
        *,
        app_name: str,
        user_id: str,
        state: dict[str, Any] | None = None,
        session_id: str | None = None,
        **options: Any,
    ) -> Session:
        """`options`, such as Vertex AI's `ttl`, go to the inner service. A display name is redacted for good."""
        # The inner service chooses the id, so until it has, the real values are held under a made-up one.
        codec = self._codec(app_name, user_id, uuid.uuid4().hex)
        state = state or {}
        existing: dict[str, Any] = {}
        if any(key.startswith(State.USER_PREFIX) for key in state):
            with suppress(NotImplementedError):
                existing = await self._stored_user_state(app_name, user_id)
            await redacting(lambda: codec.restore_state(existing))  # To learn which keys are stored renamed.
        redacted = await redacting(lambda: codec.redact_state(state, existing))
        for name in (name for name in ("display_name", "displayName") if options.get(name)):
            options[name] = (await redacting(partial(codec.redaction.text, options[name]))).value
        options.update(session_id=session_id, state=redacted | erasure.claim(self.inner, app_name))
        stored = await self._write(codec, self.inner.create_session(app_name=app_name, user_id=user_id, **options))
        codec.hand_over(stored.id)
        return await self._restore(stored)

    async def get_session(
        self, *, app_name: str, user_id: str, session_id: str, config: GetSessionConfig | None = None
    ) -> Session | None:
        stored = await self.inner.get_session(app_name=app_name, user_id=user_id, session_id=session_id, config=config)
        return None if stored is None else await self._restore(stored)

    async def list_sessions(self, *, app_name: str, user_id: str | None = None) -> ListSessionsResponse:
        listed = await self.inner.list_sessions(app_name=app_name, user_id=user_id)
        return listed.model_copy(update={"sessions": [await self._restore(stored) for stored in listed.sessions]})

    async def get_user_state(self, *, app_name: str, user_id: str) -> dict[str, Any]:
        codec = self._codec(app_name, user_id, "")
        stored = await self._stored_user_state(app_name, user_id)
        state = await redacting(lambda: codec.restore_state(stored))
        self._report_reveals(codec)
        return {key.removeprefix(State.USER_PREFIX): value for key, value in state.items()}

    async def delete_session(self, *, app_name: str, user_id: str, session_id: str) -> None:
        """Deletes the session and its real values. `user:` and `app:` state stay, as they do in ADK."""
        stored = await self.inner.get_session(
            app_name=app_name, user_id=user_id, session_id=session_id, config=GetSessionConfig(num_recent_events=0)
        )
        await self.inner.delete_session(app_name=app_name, user_id=user_id, session_id=session_id)
        codec = self._codec(app_name, user_id, stored.id if stored else session_id)
        self._vault.forget(codec.session)
        if stored is not None:
            report(self.audit, AuditEvent(action="erase", namespace=codec.namespace, ids=[stored.id]))

    async def forget_user(self, *, app_name: str, user_id: str) -> int:
        """Erases a user's sessions, `user:` state and real values, and returns how many sessions that was.

        A SQLite file is rewritten, so that the bytes leave it. If it is cut short, call it again.
        """
        await self.erase(app_name, user_id, done := erasure.Erasure())
        if done.unclaimed:
            raise UnsupportedError(done.unclaimed)
        return len(done.session_ids)

    async def erase(self, app_name: str, user_id: str, done: erasure.Erasure) -> None:
        """For this package's own use."""
        namespace, is_finished = user_namespace(app_name, user_id), False
        try:
            with failing_as(StoreError, "The session service raised {}. Erase again when it works."):
                await erasure.erase(self.inner, app_name, user_id, done)
            is_finished = True
        finally:
            if not done.is_dry_run:
                self._vault.forget_scope(namespace)
                shown_blocks.clear(only=lambda key: key[0] == namespace)
                clear_detection_cache()
                if (ids := done.session_ids) or done.state_keys or is_finished:
                    report(self.audit, AuditEvent(action="erase", namespace=namespace, records=len(ids), ids=ids))

    async def export(self, app_name: str, user_id: str) -> Restored:
        """For this package's own use."""
        sessions, sealed = list[Session](), 0
        listed = await erasure.sessions_of(self.inner, app_name, user_id)
        for id in listed.ids:
            if stored := await self.inner.get_session(app_name=app_name, user_id=user_id, session_id=id):
                own = {key: value for key, value in stored.state.items() if scope_of(key) is Scope.SESSION}
                codec = self._codec(app_name, user_id, id)
                sessions.append(await self._restore(stored.model_copy(update={"state": own}), codec))
                sealed += codec.records_left_sealed
        codec = self._codec(app_name, user_id, "")
        stored_state = await erasure.user_state(self.inner, app_name, user_id)
        state = await redacting(lambda: codec.restore_state(stored_state))
        self._report_reveals(codec)
        ids = [session.id for session in sessions]
        report(self.audit, AuditEvent(action="export", namespace=codec.namespace, records=len(ids), ids=ids))
        return Restored(sessions, state, sealed, codec.records_left_sealed, listed.unclaimed)

    async def append_event(self, session: Session, event: Event) -> Event:
        if event.partial:
            return event
        queue = (asyncio.get_running_loop(), session.app_name, session.user_id, session.id)
        # Redaction takes time, and a short event must not overtake a long one.
        async with self._locks.setdefault(queue, asyncio.Lock()):
            if any(earlier.id == event.id and earlier == event for earlier in session.events):
                return event
            live = session if isinstance(session, _LiveSession) else await self._adopt(session)
            codec = self._codec(session.app_name, session.user_id, session.id, live._learned)
            leads = leads_in([*session.events[-_EVENTS_BACK:], event])
            await self._store(codec, live._stored, event, leads)
            session.last_update_time = live._stored.last_update_time
            return await super().append_event(session, event)

    async def flush(self) -> None:
        await self.inner.flush()

    async def flush_session(self, *, app_name: str, user_id: str, session_id: str) -> None:
        await self.inner.flush_session(app_name=app_name, user_id=user_id, session_id=session_id)

    async def close(self) -> None:
        """Drops the real values held in this process, and closes the inner service."""
        self._vault.forget()
        if close := getattr(self.inner, "close", None):
            await close()

    def _codec(self, app_name: str, user_id: str, session_id: str, learned: Learned | None = None) -> SessionCodec:
        return SessionCodec(
            self._redactor,
            self._vault,
            app_name=app_name,
            user_id=user_id,
            session_id=session_id,
            allow_binary=self._allow_binary,
            is_lossless=self._is_lossless,
            learned=learned or Learned(),
        )

    async def _store(
        self,
        codec: SessionCodec,
        stored: Session,
        event: Event,
        leads: Mapping[str, str],
        state: Mapping[str, Any] | None = None,
    ) -> None:
        """`state` is written with the event, unseen by the app."""
        redacted = await redacting(lambda: codec.redact_event(event, stored.state, leads))
        claim = {} if erasure.APP in stored.state else erasure.claim(self.inner, stored.app_name)
        redacted.actions.state_delta = {**claim, **(state or {}), **redacted.actions.state_delta}
        await self._write(codec, self.inner.append_event(stored, redacted))

    async def _write(self, codec: SessionCodec, writing: Awaitable[T]) -> T:
        try:
            result = await writing
        except Exception:
            codec.settle(written=False)
            raise
        codec.settle(written=True)
        removed = dict(codec.redaction.total.counts)
        report(self.audit, AuditEvent(action="write", namespace=codec.namespace, identifiers=removed))
        return result

    async def _restore(self, stored: Session, codec: SessionCodec | None = None) -> _LiveSession:
        codec = codec or self._codec(stored.app_name, stored.user_id, stored.id)

        def restore() -> _LiveSession:
            state = codec.restore_state(stored.state)
            events = [codec.restore_event(event) for event in stored.events]
            fields = {name: getattr(stored, name) for name in Session.model_fields}
            live = _LiveSession(**{**fields, "state": state, "events": events})
            live._stored, live._learned = stored, codec.learned
            return live

        live = await redacting(restore)
        self._report_reveals(codec)
        return live

    async def _adopt(self, session: Session) -> _LiveSession:
        """Finds the twin of a session object that was built by hand or read back from JSON."""
        stored = await self.inner.get_session(app_name=session.app_name, user_id=session.user_id, session_id=session.id)
        if stored is None:
            raise SessionNotFoundError(f"Session {session.id} not found.")
        stored.last_update_time = session.last_update_time  # So that the inner service can tell if it is stale.
        return await self._restore(stored)

    async def _stored_user_state(self, app_name: str, user_id: str) -> dict[str, Any]:
        stored = await self.inner.get_user_state(app_name=app_name, user_id=user_id)
        return {State.USER_PREFIX + key: value for key, value in stored.items()}

    def _report_reveals(self, codec: SessionCodec) -> None:
        if records := codec.records_revealed:
            counts = dict(codec.revealed)
            report(
                self.audit, AuditEvent(action="reveal", namespace=codec.namespace, records=records, identifiers=counts)
            )


class CoveredSessions(RedactingSessionService):
    """What the plugin puts around a Runner's service. With a key it loses nothing. With a `refusal` it only reads."""

    def __init__(
        self,
        inner: BaseSessionService,
        redactor: Redactor,
        key: Key | None,
        audit: AuditHook | None,
        refusal: str | None,
    ) -> None:
        self._set_up(inner, redactor, Vault(key, _HELD_BYTES), audit)
        self._is_lossless = key is not None and redactor.policy.restore is None
        self._refusal = refusal

    def check(self) -> None:
        if self._refusal:
            raise ConfigurationError(self._refusal)

    async def create_session(self, **options: Any) -> Session:
        if options.get("state"):
            self.check()
        return await super().create_session(**options)

    async def _store(
        self,
        codec: SessionCodec,
        stored: Session,
        event: Event,
        leads: Mapping[str, str],
        state: Mapping[str, Any] | None = None,
    ) -> None:
        """A session may have been created, with state, before there was a Runner. Its first event covers that."""
        self.check()
        if not stored.events:
            # What outlives the session may be old, and is not replaced by something that cannot be turned back.
            scopes = list(Scope) if self._is_lossless else [Scope.SESSION]
            state = await redacting(lambda: codec.redact_stored_state(stored.state, scopes))
        await super()._store(codec, stored, event, leads, state)
        if state:
            try:
                await erasure.tidy_file(self.inner, stored.app_name, stored.user_id)
            except Exception as error:
                report_failure("Clearing the session file of state that was written before the Runner", error)


def lost_placeholders(session: Session) -> Collection[str]:
    """Those that stand in a session for values that could not be had back."""
    return session._learned.lost if isinstance(session, _LiveSession) else ()


def is_local(service: BaseSessionService) -> bool:
    """Whether the service is known to serve this machine alone, so that a generated key will do."""
    service = behind_buffers(service)
    in_files = isinstance(service, InMemorySessionService | SqliteSessionService | PerAgentDatabaseSessionService)
    return in_files or getattr(getattr(service, "db_engine", None), "name", "") == "sqlite"
