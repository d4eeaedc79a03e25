"""`agentengine://`: Vertex AI Memory Bank behind the redaction, with every failure raised."""

import asyncio
import os
import re
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Coroutine, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, NoReturn, TypeVar

from google.adk.events import Event
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.memory.vertex_ai_memory_bank_service import VertexAiMemoryBankService
from google.adk.sessions import Session
from google.genai import errors, types

from adk_memory.errors import ConfigurationError, StoreError, UnsupportedError
from adk_memory.events import active_events
from adk_memory.observability import AuditHook
from adk_memory.privacy.redaction import Redactor
from adk_memory.services.service import MemoryService
from adk_memory.services.wrapper import RedactingMemoryService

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
_EVENTS_REMEMBERED = 200_000


def open_vertex(
    engine: str, *, redactor: Redactor, audit: AuditHook | None = None, **client_options: Any
) -> MemoryService:
    """`engine` is an Agent Engine's id or full resource name. `client_options` go to `MemoryBank`."""
    named = _ENGINE.fullmatch(engine.strip())
    if named is None:
        raise ConfigurationError(
            "Name the engine as agentengine://ID or agentengine://projects/PROJECT/locations/REGION/reasoningEngines/ID."
        )
    if not client_options.get("express_mode_api_key"):
        for setting in ("project", "location"):
            variable = f"GOOGLE_CLOUD_{setting.upper()}"
            client_options[setting] = named[setting] or client_options.get(setting) or os.environ.get(variable)
            if not client_options[setting]:
                raise ConfigurationError(
                    f"Memory Bank needs a {setting}. Set {variable}, or give the engine's full name."
                )
    bank = MemoryBank(agent_engine_id=named["id"], **client_options)
    return RedactingMemoryService(bank, redactor=redactor, audit=audit, options=_OPTIONS)


class MemoryBank(VertexAiMemoryBankService, MemoryService):
    """ADK's service, except that it waits up to `timeout` seconds for each write and sends each event once."""

    def __init__(self, *, http_options: types.HttpOptions | None = None, timeout: float = 120, **options: Any) -> None:
        super().__init__(**options)
        self._http_options = http_options
        self._timeout = timeout
        self._clients: dict[asyncio.AbstractEventLoop, Any] = {}
        self._sent: OrderedDict[int, None] = OrderedDict()

    async def add_session_to_memory(self, session: Session) -> None:
        await self.add_events_to_memory(
            app_name=session.app_name, user_id=session.user_id, events=session.events, session_id=session.id
        )

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        said = {hash((app_name, user_id, session_id, e.id)): e for e in active_events(events) if e.content}
        if new := [event for mark, event in said.items() if mark not in self._sent]:
            # This key makes ADK use the call that it awaits, rather than the one that it fires and forgets.
            metadata = {**(custom_metadata or {}), "wait_for_completion": True}
            await self._call(
                super().add_events_to_memory(app_name=app_name, user_id=user_id, events=new, custom_metadata=metadata)
            )
        for mark in said:
            self._sent[mark] = None
            self._sent.move_to_end(mark)
        while len(self._sent) > _EVENTS_REMEMBERED:
            self._sent.popitem(last=False)

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[MemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        # A caller's id may identify someone, and ADK could neither find nor delete by it.
        unnamed = [memory.model_copy(update={"id": None}) for memory in memories]
        await self._call(
            super().add_memory(app_name=app_name, user_id=user_id, memories=unnamed, custom_metadata=custom_metadata)
        )

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        return await self._call(super().search_memory(app_name=app_name, user_id=user_id, query=query))

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        _cannot_delete()

    async def forget_user(self, *, app_name: str, user_id: str) -> int:
        _cannot_delete()

    async def forget_session(self, *, app_name: str, user_id: str, session_id: str) -> int:
        _cannot_delete()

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

    async def _call(self, call: Coroutine[Any, Any, T]) -> T:
        try:
            await self._connect()
            async with asyncio.timeout(self._timeout):
                return await call
        except StoreError:
            raise
        except TimeoutError:
            problem = f"did not finish within {self._timeout:g} s. A write may still complete"
        except errors.APIError as error:
            problem = f"answered HTTP {error.code}. Check the engine's id and region, permissions and quota"
        except Exception as error:
            problem = f"could not be called: {type(error).__name__}. Check the credentials, network and custom_metadata"
        finally:
            call.close()
        # Raised out here so that Google's error, which may quote the request, is not attached.
        raise StoreError(f"Memory Bank {problem}.")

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


def _cannot_delete() -> NoReturn:
    raise UnsupportedError(
        "Memory Bank cannot delete through ADK, so nothing was erased. "
        "Purge the user's scope with the Vertex AI SDK, or choose a vector store."
    )
