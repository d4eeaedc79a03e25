"""`agentengine://`: Vertex AI Memory Bank behind the redaction, with every failure raised."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Coroutine, Mapping
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace
from typing import Any, TypeVar

from google.adk.memory.vertex_ai_memory_bank_service import VertexAiMemoryBankService
from google.genai import errors, types

from adk_memory.errors import ConfigurationError, InvalidInputError, StoreError
from adk_memory.failures import translated
from adk_memory.observability import AuditHook
from adk_memory.privacy.redaction import Redactor
from adk_memory.services.wrapper import ServiceBackEnd
from adk_memory.settings import setting

T = TypeVar("T")

_ENGINE = re.compile(r"(projects/(?P<project>[^/]+)/locations/(?P<location>[\w-]+)/reasoningEngines/)?(?P<id>[\w-]+)/?")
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


class _RefusedError(StoreError, InvalidInputError):
    """Memory Bank will never take this request."""


class MemoryBankBackEnd(ServiceBackEnd):
    """`engine` is an Agent Engine's id or full resource name. `client_options` go to `MemoryBank`."""

    service: "MemoryBank"

    def __init__(self, engine: str, redactor: Redactor, audit: AuditHook | None = None, **client_options: Any) -> None:
        named = _ENGINE.fullmatch(engine.strip())
        if named is None:
            raise ConfigurationError(
                "Name the engine as agentengine://ID or "
                "agentengine://projects/PROJECT/locations/REGION/reasoningEngines/ID."
            )
        for part in [] if client_options.get("express_mode_api_key") else ["project", "location"]:
            variable = f"GOOGLE_CLOUD_{part.upper()}"
            client_options[part] = setting(variable, named[part] or client_options.get(part))
            if not client_options[part]:
                raise ConfigurationError(f"Memory Bank needs a {part}. Set {variable}, or give the engine's full name.")
        super().__init__(MemoryBank(agent_engine_id=named["id"], **client_options), redactor, audit, "Memory Bank")

    def is_option(self, key: str, value: object) -> bool:
        is_duration = isinstance(value, str) and bool(_DURATION.fullmatch(value))
        return key in _OPTIONS and (is_duration or isinstance(value, bool | datetime))

    async def ask(self, action: str, call: Coroutine[Any, Any, T]) -> T:
        return await self.service.call(call)

    async def close(self) -> None:
        await super().close()
        await self.service.close()


class MemoryBank(VertexAiMemoryBankService):
    """ADK's service, except that it waits up to `timeout` seconds for each write, and hides no failure."""

    def __init__(self, *, http_options: types.HttpOptions | None = None, timeout: float = 120, **options: Any) -> None:
        super().__init__(**options)
        self._http_options = http_options
        self._timeout = timeout
        self._clients: dict[asyncio.AbstractEventLoop, Any] = {}

    async def add_events_to_memory(self, *, custom_metadata: Mapping[str, object] | None = None, **delta: Any) -> None:
        # This key makes ADK use the call that it awaits, rather than the one that it fires and forgets.
        metadata = {**(custom_metadata or {}), "wait_for_completion": True}
        await super().add_events_to_memory(custom_metadata=metadata, **delta)

    async def close(self) -> None:
        if client := self._clients.pop(asyncio.get_running_loop(), None):
            await client.aclose()

    async def _connect(self) -> None:
        """Builds this loop's client in a thread, because the SDK imports for seconds on first use."""
        loop = asyncio.get_running_loop()
        if loop not in self._clients:
            client = await asyncio.to_thread(self._build_api_client)
            await asyncio.to_thread(lambda: client.memory_banks.memories)
            self._clients = {loop: client} | {k: v for k, v in self._clients.items() if not k.is_closed()}

    async def call(self, call: Coroutine[Any, Any, T]) -> T:
        with translated(Exception, self._explain), closing(call):
            await self._connect()
            async with asyncio.timeout(self._timeout):
                return await call

    def _explain(self, error: Exception) -> StoreError:
        if isinstance(error, TimeoutError):
            return StoreError(f"Memory Bank did not finish within {self._timeout:g} s. A write may still complete.")
        if isinstance(error, errors.APIError):
            kind = _RefusedError if error.code in (400, 413) else StoreError
            return kind(
                f"Memory Bank answered HTTP {error.code}. Check the engine's id and region, permissions and quota."
            )
        advice = "Check the credentials, network and custom_metadata."
        return StoreError(f"Memory Bank could not be called: {type(error).__name__}. {advice}")

    # ADK's hooks for subclasses. tests/services/test_vertex.py fails if they change.

    def _api_client_http_options_override(self) -> types.HttpOptions | None:
        return self._http_options

    def _get_api_client(self) -> Any:
        memories = _StrictMemories(self._clients[asyncio.get_running_loop()].memory_banks.memories)
        return SimpleNamespace(memory_banks=SimpleNamespace(memories=memories))


class _StrictMemories:
    """The SDK's memory calls, raising the failures that the SDK or ADK would pass over."""

    def __init__(self, memories: Any) -> None:
        self._memories = memories

    async def create(self, *, config: dict[str, Any], **request: Any) -> Any:
        return await _finished(self._memories.create(config={**config, "wait_for_completion": True}, **request))

    async def generate(self, *, config: dict[str, Any], **request: Any) -> Any:
        return await _finished(self._memories.generate(config={**config, "wait_for_completion": True}, **request))

    async def retrieve(self, **request: Any) -> AsyncIterator[Any]:
        """Reads all pages now. ADK would log a failure on a later page and return what it had."""
        found = [memory async for memory in await self._memories.retrieve(**request)]

        async def replay() -> AsyncIterator[Any]:
            for memory in found:
                yield memory

        return replay()


async def _finished(write: Awaitable[Any]) -> Any:
    """The SDK raises RuntimeError for an operation that fails while polled, but returns one that failed at once."""
    try:
        operation = await write
    except RuntimeError:
        operation = None
    if operation is None or operation.error:
        raise StoreError("Memory Bank accepted a write, but its operation failed. The project's logs give the reason.")
    return operation
