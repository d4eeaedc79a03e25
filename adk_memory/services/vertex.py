"""`agentengine://`: Vertex AI Memory Bank behind the redaction."""

import logging
import re
import time
from collections.abc import AsyncIterator, Coroutine, Sequence
from datetime import datetime
from typing import Any, TypeVar

from google.adk.memory.vertex_ai_memory_bank_service import VertexAiMemoryBankService

from adk_memory.core.back_end import Search, Tombstone
from adk_memory.core.redacting_memory import RedactingMemory
from adk_memory.core.stored import Match, StoredEntry
from adk_memory.entries import MemorySearchFilter, user_namespace
from adk_memory.errors import ConfigurationError, UnsupportedError
from adk_memory.observability import AuditHook
from adk_memory.privacy.keys import explicit_key
from adk_memory.privacy.redaction import Redactor
from adk_memory.services.memory_bank import MemoryBank, top_k
from adk_memory.services.service import MemoryService
from adk_memory.services.wrapper import ServiceBackEnd
from adk_memory.settings import KEY_VARIABLE, PRIVACY_VARIABLE, setting

logger = logging.getLogger(__name__)

T = TypeVar("T")

_ENGINE = re.compile(r"(projects/(?P<project>[^/]+)/locations/(?P<location>[\w-]+)/reasoningEngines/)?(?P<id>[\w-]+)/?")
# The second location is the models', and often "global".
_VARIABLES = {
    "project": ["GOOGLE_CLOUD_PROJECT"],
    "location": ["GOOGLE_CLOUD_AGENT_ENGINE_LOCATION", "GOOGLE_CLOUD_LOCATION"],
}
_OPTIONS = (
    "disable_consolidation",
    "disable_memory_revisions",
    "enable_consolidation",
    "expire_time",
    "revision_expire_time",
    "revision_ttl",
    "ttl",
    "wait_for_completion",
)
_DURATION = re.compile(r"\d+(\.\d+)?s")


class MemoryBankBackEnd(ServiceBackEnd):
    """`engine` is an Agent Engine's id or full resource name, and `client_options` then go to `MemoryBank`."""

    service: MemoryBank
    in_a_turn = {"wait_for_completion": False}  # noqa: RUF012 - never changed

    def __init__(
        self, engine: str | MemoryBank, redactor: Redactor, audit: AuditHook | None = None, **client_options: Any
    ) -> None:
        bank = _open(engine, client_options) if isinstance(engine, str) else engine
        super().__init__(bank, redactor, audit, "Memory Bank")
        self.unsupported = {name: why for name, why in self.unsupported.items() if name != "forget_user"}
        self.service.on_late_failure = lambda scope: self.drop_copies(user_namespace(**scope))

    def is_option(self, key: str, value: object) -> bool:
        is_duration = isinstance(value, str) and bool(_DURATION.fullmatch(value))
        return key in _OPTIONS and (is_duration or isinstance(value, bool | datetime))

    async def put(self, entries: Sequence[StoredEntry]) -> None:
        customs = [(each.turn, each.entry.metadata.custom) for each in entries]
        generated = [custom for turn, custom in customs if turn or custom.get("enable_consolidation")]
        if any(custom.keys() & {"ttl", "expire_time"} for custom in generated):
            logger.warning("ttl and expire_time do not expire what Memory Bank generates. Set the engine's ttl_config.")
        await super().put(entries)

    async def search(self, search: Search) -> list[Match]:
        token = top_k.set(search.limit)
        try:
            return await super().search(search)
        finally:
            top_k.reset(token)

    async def scan(
        self, namespace: str | None, filter: MemorySearchFilter | None = None, *, to_erase: bool = False
    ) -> AsyncIterator[StoredEntry]:
        if namespace is None:
            raise UnsupportedError("Memory Bank can be listed only by user.")
        for memory in await self.service.call(self.service.all_of(self._scope(namespace))):
            if (each := self.recognized(memory, namespace)) and each.passes(filter):
                yield each

    async def find(self, namespace: str | None, ids: Sequence[str]) -> list[StoredEntry]:
        if namespace is None or not any("/memories/" in id for id in ids):
            raise UnsupportedError(
                "Memory Bank keeps facts of its own making in place of turns, so nothing was erased or changed. "
                "Name the user, and use the id of a search result."
            )
        return [each async for each in self.scan(namespace) if each.id in ids]

    async def remove(self, entries: Sequence[StoredEntry]) -> None:
        # Nothing says which turns a fact came from. So none that was said before now may be sent again.
        for namespace in {each.entry.namespace for each in entries}:
            await self.put_tombstones(namespace, {("namespace", namespace): Tombstone(time.time())})
        for each in entries:
            await self.service.call(self.service.delete(each.id))

    async def remove_all(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        await self.service.call(self.service.purge(self._scope(namespace), [each.id for each in found]))

    async def ask(self, action: str, call: Coroutine[Any, Any, T]) -> T:
        return await self.service.call(call)

    async def close(self) -> None:
        await super().close()
        await self.service.close()

    def _scope(self, namespace: str) -> dict[str, str]:
        return dict(zip(["app_name", "user_id"], self.owner(namespace), strict=True))


def redacting_stand_in(stock: VertexAiMemoryBankService) -> MemoryService:
    """The engine of ADK's own service, behind the redaction."""
    privacy = setting(PRIVACY_VARIABLE) or ("pseudonymize" if explicit_key() else "redact")
    back_end = MemoryBankBackEnd(MemoryBank.like(stock), Redactor.from_settings(privacy, shared=True))
    logger.warning(
        "The Runner has ADK's own Memory Bank service. The plugin and its tools reach it with privacy=%r, but other "
        "callers of that service send raw text. Give the Runner create_memory_service() instead, and set %s.",
        privacy,
        KEY_VARIABLE,
    )
    return MemoryService(RedactingMemory(back_end))


def _open(engine: str, options: dict[str, Any]) -> MemoryBank:
    named = _ENGINE.fullmatch(engine.strip())
    if named is None:
        raise ConfigurationError(
            "Name the engine as agentengine://ID or agentengine://projects/PROJECT/locations/REGION/reasoningEngines/ID."
        )
    for part, variables in [] if options.get("express_mode_api_key") else _VARIABLES.items():
        options[part] = next(filter(None, [named[part], options.get(part), *map(setting, variables)]), None)
        if not options[part]:
            raise ConfigurationError(f"Memory Bank needs a {part}. Set {variables[0]}, or give the engine's full name.")
    return MemoryBank(agent_engine_id=named["id"], **options)
