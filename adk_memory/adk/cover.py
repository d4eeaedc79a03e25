"""With the plugin alone, nothing that a Runner stores is in the clear, and the app does not notice."""

import asyncio
import copy
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from google.adk.artifacts import FileArtifactService, InMemoryArtifactService
from google.adk.cli.utils.local_storage import PerAgentFileArtifactService
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService

from adk_memory.adk.artifacts import SealedArtifacts
from adk_memory.adk.internals import Diversion
from adk_memory.adk.sessions.service import CoveredSessions, RedactingSessionService, is_local
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.observability import audit_hook
from adk_memory.privacy.keys import HOW_TO_SET_A_KEY, Key, explicit_key, is_generated, key_ring, local_key
from adk_memory.privacy.redaction import Redactor
from adk_memory.settings import is_on_cloud_run

_OPENING_SECONDS = 5.0


def cover(runner: Runner, memory: RedactingMemory | None) -> None:
    """With the memory's mode, key, policy and audit hook. Without one of ours, with those of the environment."""
    sessions = None if _redacts(runner.session_service, runner.app_name) else runner.session_service
    for service, kind in [(sessions, _SessionCover), (runner.artifact_service, _FileCover)]:
        if diversion := Diversion.start(service):
            # An app may build a Runner for each request, and in "redact" mode a cover holds the real values.
            own = diversion.by_app.setdefault(runner.app_name, kind(diversion.bare))
            assert isinstance(own, _Cover)
            own.follow(memory)


async def session_cover(service: BaseSessionService, app_name: str) -> CoveredSessions | None:
    opener = (diversion := Diversion.of(service)) and diversion.by_app.get(app_name)
    opened = await opener() if opener else None
    return opened if isinstance(opened, CoveredSessions) else None


class _Cover(ABC):
    """Gives the service that answers for one app, anew whenever the store has changed the mode or the key."""

    def __init__(self, bare: Any) -> None:
        self._bare = bare
        self._memory: RedactingMemory | None = None
        self._redactor: Redactor | None = None
        self._made: tuple[object, Any] = None, None

    def follow(self, memory: RedactingMemory | None) -> None:
        if memory is not self._memory:
            self._memory, self._redactor = memory, None

    async def __call__(self) -> Any:
        if self._redactor is None and (memory := self._memory):
            with suppress(Exception):  # The turn's search and save meet the same failure, and report it.
                async with asyncio.timeout(_OPENING_SECONDS):
                    await memory.open()  # The store knows its mode, and the keys that it had before.
        self._redactor = self._memory.redactor if self._memory else self._redactor
        redactor = self._redactor = self._redactor or Redactor.from_settings()
        keys = redactor.fingerprint, redactor.given_key and redactor.given_key.secrets
        settings = redactor.mode, keys, redactor.policy, self._memory and self._memory.audit
        if settings != self._made[0]:
            self._made = settings, self._bare if redactor.mode == "off" else self._make(copy.copy(redactor))
        return self._made[1]

    @abstractmethod
    def _make(self, redactor: Redactor) -> object: ...

    def _refusal(self, key: Key | None, *, is_on_this_machine: bool) -> str | None:
        if key is None or not is_generated(key) or (is_on_this_machine and not is_on_cloud_run()):
            return None
        return (
            f"What goes to {type(self._bare).__name__} is encrypted, and a key that was generated here would not open "
            f"it on the next machine. {HOW_TO_SET_A_KEY} MemoryConfig(cover_storage=False) stores it in the clear."
        )


class _SessionCover(_Cover):
    def _make(self, redactor: Redactor) -> CoveredSessions:
        key = redactor.key and key_ring(redactor.key, redactor.given_key)
        audit = self._memory.audit if self._memory else audit_hook(None)
        refusal = self._refusal(key, is_on_this_machine=is_local(self._bare))
        return CoveredSessions(self._bare, redactor, key, audit, refusal)


class _FileCover(_Cover):
    def _make(self, redactor: Redactor) -> SealedArtifacts:
        # A file cannot be redacted, so it takes a key in "redact" mode too.
        key = key_ring(redactor.key or redactor.given_key or explicit_key() or local_key(), redactor.given_key)
        is_here = isinstance(self._bare, FileArtifactService | PerAgentFileArtifactService | InMemoryArtifactService)
        return SealedArtifacts(self._bare, key, self._refusal(key, is_on_this_machine=is_here))


def _redacts(service: object, app_name: str) -> bool:
    """Whether it is a `RedactingSessionService`, or a wrapper around one or around a service that has a cover."""
    held = [each for each in getattr(service, "__dict__", {}).values() if isinstance(each, BaseSessionService)]
    return isinstance(service, RedactingSessionService) or any(
        _redacts(each, app_name) or ((diversion := Diversion.of(each)) and app_name in diversion.by_app)
        for each in held
    )
