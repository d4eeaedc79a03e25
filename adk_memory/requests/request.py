"""Whom a request is about, the places that it goes to, and how far it has got in each."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

from google.adk.artifacts import BaseArtifactService
from google.adk.memory import BaseMemoryService
from google.adk.sessions import BaseSessionService

from adk_memory.adk.cover import session_cover
from adk_memory.adk.internals import unwrapped
from adk_memory.adk.sessions.erasure import sessions_of
from adk_memory.adk.sessions.service import RedactingSessionService
from adk_memory.backends.base import StoredEntry
from adk_memory.entries import user_namespace
from adk_memory.errors import InvalidInputError, StoreError, UnsupportedError
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.longterm.service import MemoryService
from adk_memory.observability import AuditEvent, AuditHook, audit_hook, report
from adk_memory.privacy.keys import Key, key_ring
from adk_memory.requests.artifacts import UserFiles
from adk_memory.requests.receipt import OpenLine, Outcome, Receipt, noting_failure


class PersonsRequest:
    """Serves one erasure or export. In place of a memory service it takes the error that kept one from opening.

    An export opens files with `key` or the memory's own, and sessions too if it `reveals`. `gaps` says of "sessions"
    and "artifacts" where they were not looked for.
    """

    def __init__(
        self,
        app_name: str,
        user_id: str,
        memory_service: BaseMemoryService | StoreError | None,
        session_service: BaseSessionService | None,
        artifact_service: BaseArtifactService | None,
        audit: AuditHook | None = None,
        *,
        key: Key | None = None,
        reveals: bool = True,
        gaps: Mapping[str, str] | None = None,
    ) -> None:
        self.app_name = app_name
        self.user_id = user_id
        self.namespace = user_namespace(app_name, user_id)
        _check_services(memory_service, session_service, artifact_service)
        self._memory_service = memory_service
        self._session_service = session_service
        self.artifact_service = artifact_service
        self._audit = audit_hook(audit or _hook_of(memory_service) or _hook_of(session_service))
        self._key, self.reveals, gaps = key, reveals, gaps or {}
        self.memory = OpenLine("memory", memory_service is not None)
        self.sessions = OpenLine("sessions", session_service is not None, gaps.get("sessions"))
        self.user_state = OpenLine("user_state", session_service is not None, gaps.get("sessions"))
        self.artifacts = OpenLine("artifacts", artifact_service is not None, gaps.get("artifacts"))
        self.only_remembered: set[str] = set()
        """The sessions that may have files, and that only the memory still knows."""

    async def open_memory(self) -> RedactingMemory:
        service = self._memory_service
        if isinstance(service, StoreError):
            raise service
        if not isinstance(service, MemoryService):
            raise UnsupportedError(
                f"{type(service).__name__} is not one of adk-memory's services, and ADK has no call to list or erase "
                "a user's memories."
            )
        if service.namespace is not None:
            raise UnsupportedError(
                "The memory service keeps all users in one namespace, where this user's memories cannot be told from "
                "the others'. forget_session erases a conversation there."
            )
        service.memory.require("forget_user")
        await service.memory.open()
        return service.memory

    async def list_memories(self) -> list[StoredEntry]:
        return await (await self.open_memory()).held(self.namespace)

    async def opening_key(self) -> Key | None:
        """After a rotation, only the store knows the keys that earlier sessions and files were sealed with."""
        if not isinstance(self._memory_service, MemoryService):
            return key_ring(self._key)
        memory = self._memory_service.memory
        with suppress(Exception):  # It goes on the memory's own line.
            await memory.open()
        return key_ring(memory.redactor.key, memory.redactor.given_key, self._key)

    async def open_sessions(self, *, to_read: bool = False) -> RedactingSessionService:
        """A bare service is wrapped too, to be read, erased and audited. Erasing needs no key."""
        assert self._session_service is not None
        if covered := await session_cover(self._session_service, self.app_name):
            return covered
        service = await unwrapped(self._session_service, self.app_name, self.user_id)
        if isinstance(service, RedactingSessionService):
            return service
        key = await self.opening_key() if to_read and self.reveals else None
        privacy, secrets = ("reversible", key.secrets) if key else ("redact", None)
        return RedactingSessionService(service, privacy=privacy, key=secrets, policy="clinical", audit=self._audit)

    async def known_sessions(self, holders: Sequence[UserFiles]) -> set[str]:
        """Where to look for files. A place that fails to tell is left alone, so that it can tell the next time."""
        if not any(each.needs_session_ids for each in holders):
            return set()
        listed, remembered = set[str](), set[str]()
        if self.sessions.is_pending:
            with noting_failure(self.sessions, self.user_state):
                listed = set((await sessions_of((await self.open_sessions()).inner, self.app_name, self.user_id)).ids)
        if self.memory.is_pending:
            with noting_failure(self.memory):
                remembered = {id for each in await self.list_memories() if (id := each.entry.metadata.session_id)}
        self.only_remembered = remembered - listed
        return listed | remembered

    def settle_artifacts(self, holders: Sequence[UserFiles], outcome: Outcome, reason: str | None = None) -> None:
        """With that outcome, unless some files may have been missed."""
        if left_alone := " ".join(each.left_alone for each in holders if each.left_alone):
            self.artifacts.settle(Outcome.UNSUPPORTED, left_alone)
        elif all(each.finds_deleted_sessions for each in holders):
            self.artifacts.settle(outcome, reason)
        elif Outcome.UNREACHABLE in (self.sessions.outcome, self.memory.outcome):
            self.artifacts.settle(Outcome.UNREACHABLE, "Files are found by session, and not all sessions are known.")
        elif not self.sessions.is_given:
            self.artifacts.settle(Outcome.UNSUPPORTED, "Files are found by session, so give the session service too.")
        else:
            limit = "The files of a session that was deleted earlier are found only if the memory holds some of it."
            self.artifacts.settle(outcome, f"{reason} {limit}" if reason else limit)

    def audit_files(self, action: Literal["erase", "export"]) -> None:
        """Without ids: a file's name is the user's text."""
        if files := self.artifacts.counts.get("files"):
            report(self._audit, AuditEvent(action=action, namespace=self.namespace, records=files))

    def receipt(self, action: Literal["erase", "export"], *, dry_run: bool = False) -> Receipt:
        lines = tuple(tally.line() for tally in (self.memory, self.sessions, self.user_state, self.artifacts))
        at = datetime.now(UTC)
        return Receipt(action=action, app_name=self.app_name, user_id=self.user_id, at=at, lines=lines, dry_run=dry_run)


def _check_services(memory: object, sessions: object, artifacts: object) -> None:
    if memory is None and sessions is None and artifacts is None:
        raise InvalidInputError("Say where to look: pass memory_service, session_service or artifact_service.")
    for name, given, kind in [
        ("memory_service", None if isinstance(memory, StoreError) else memory, BaseMemoryService),
        ("session_service", sessions, BaseSessionService),
        ("artifact_service", artifacts, BaseArtifactService),
    ]:
        if given is not None and not isinstance(given, kind):
            raise InvalidInputError(f"{name} takes what the Runner is given, not {type(given).__name__}.")


def _hook_of(service: object) -> AuditHook | None:
    if isinstance(service, MemoryService):
        return service.memory.audit
    return service.audit if isinstance(service, RedactingSessionService) else None
