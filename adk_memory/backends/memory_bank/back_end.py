"""`agentengine://`: Vertex AI Memory Bank behind the redaction."""

import logging
import re
import time
from collections.abc import AsyncIterator, Coroutine, Sequence
from datetime import datetime
from typing import Any, TypeVar

from adk_memory.backends.adk_service import ServiceBackEnd
from adk_memory.backends.base import Search, StoredEntry
from adk_memory.backends.memory_bank.client import MemoryBank, top_k
from adk_memory.backends.notes import Note
from adk_memory.entries import MemorySearchFilter, user_namespace
from adk_memory.errors import ConfigurationError, UnsupportedError
from adk_memory.privacy.redaction import Redactor
from adk_memory.settings import setting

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
    leaves_behind = (
        "Memory Bank keeps for 48 hours any revisions that adk-memory 0.2 or another program made, and does not say "
        "when deleted memories leave its disks."
    )
    in_a_turn = {"wait_for_completion": False}  # noqa: RUF012 - never changed

    def __init__(self, engine: str | MemoryBank, redactor: Redactor, **client_options: Any) -> None:
        bank = _open(engine, client_options) if isinstance(engine, str) else engine
        super().__init__(bank, redactor, "Memory Bank")
        self.unsupported = {name: why for name, why in self.unsupported.items() if name != "forget_user"}
        self.service.on_late_failure = lambda scope: self.on_late_failure(user_namespace(**scope))

    def is_option(self, key: str, value: object) -> bool:
        is_duration = isinstance(value, str) and bool(_DURATION.fullmatch(value))
        return key in _OPTIONS and (is_duration or isinstance(value, bool | datetime))

    async def put(self, entries: Sequence[StoredEntry]) -> None:
        customs = [(each.turn, each.entry.metadata.custom) for each in entries]
        generated = [custom for turn, custom in customs if turn or custom.get("enable_consolidation")]
        if any(custom.keys() & {"ttl", "expire_time"} for custom in generated):
            logger.warning("ttl and expire_time do not expire what Memory Bank generates. Set the engine's ttl_config.")
        await super().put(entries)

    async def search(self, search: Search) -> list[tuple[StoredEntry, float]]:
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

    async def get(
        self, ids: Sequence[str], namespace: str | None = None, *, to_erase: bool = False
    ) -> list[StoredEntry]:
        if not to_erase:
            return await super().get(ids)
        if namespace is None or not any("/memories/" in id for id in ids):
            raise UnsupportedError(
                "Memory Bank keeps facts of its own making in place of turns, so nothing was erased or changed. "
                "Name the user, and use the id of a search result."
            )
        return [each async for each in self.scan(namespace) if each.id in ids]

    async def remove(self, entries: Sequence[StoredEntry]) -> None:
        # Nothing says which turns a fact came from. So none that was said before now may be sent again.
        for namespace in {each.entry.namespace for each in entries}:
            await self.notes.write(namespace, {("namespace", namespace): Note(time.time())})
        for each in (each for each in entries if "/memories/" in each.id):  # A turn's facts have other ids.
            await self.service.call(self.service.delete(each.id))

    async def clear(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        await self.service.call(self.service.purge(self._scope(namespace), [each.id for each in found]))

    async def ask(self, action: str, call: Coroutine[Any, Any, T]) -> T:
        return await self.service.call(call)

    async def close(self) -> None:
        await super().close()
        await self.service.close()

    def _scope(self, namespace: str) -> dict[str, str]:
        return dict(zip(["app_name", "user_id"], self.owner(namespace), strict=True))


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
