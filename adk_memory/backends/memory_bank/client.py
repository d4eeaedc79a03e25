"""ADK's Memory Bank service, made to hide no failure, to return as much as it is asked for, and to erase."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping, Sequence
from contextlib import closing
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any, Self, TypeVar

from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.memory.vertex_ai_memory_bank_service import VertexAiMemoryBankService
from google.genai import errors, types

from adk_memory._util.failures import report_failure, translated
from adk_memory.errors import InvalidInputError, StoreError

T = TypeVar("T")
Scope = Mapping[str, str]

top_k: ContextVar[int] = ContextVar("top_k", default=10)
"""For the search that is under way. ADK sends none, and then gets three results."""
_names: ContextVar[list[str]] = ContextVar("names")

_MOST_RESULTS = 100
_POLL_SECONDS = 1.0
_PLAIN = re.compile(r"[\w@.+=-]+", re.ASCII)


class _RefusedError(StoreError, InvalidInputError):
    """Memory Bank will never take this request."""


class MemoryBank(VertexAiMemoryBankService):
    """Its methods go through `call`, which gives each up to `timeout` seconds."""

    def __init__(self, *, http_options: types.HttpOptions | None = None, timeout: float = 120, **options: Any) -> None:
        super().__init__(**options)
        self.on_late_failure: Callable[[Scope], None] = lambda _: None
        self._http_options = http_options
        self._timeout = timeout
        self._new_client = self._build_api_client
        self._clients: dict[asyncio.AbstractEventLoop, Any] = {}
        self._generating: dict[str, Scope] = {}
        """The operations that were not waited for, by name."""
        self._watchers: set[asyncio.Task[None]] = set()

    @classmethod
    def like(cls, stock: VertexAiMemoryBankService) -> Self:
        """With the engine and the client settings of another."""
        bank = cls(agent_engine_id=stock._agent_engine_id)
        bank._new_client = stock._build_api_client
        return bank

    async def call(self, call: Coroutine[Any, Any, T]) -> T:
        with translated(Exception, self._explain), closing(call):
            await self._connect()
            async with asyncio.timeout(self._timeout):
                return await call

    async def add_events_to_memory(self, *, custom_metadata: Mapping[str, object] | None = None, **delta: Any) -> None:
        # This key makes ADK use the call that it awaits, rather than the one that it fires and forgets.
        metadata = {"wait_for_completion": True, **(custom_metadata or {})}
        await super().add_events_to_memory(custom_metadata=metadata, **delta)

    async def add_memory(self, *, custom_metadata: Mapping[str, object] | None = None, **notes: Any) -> None:
        await super().add_memory(custom_metadata={**(custom_metadata or {}), "wait_for_completion": True}, **notes)

    async def all_of(self, scope: Scope) -> list[MemoryEntry]:
        """Under their resource names. It first waits for what this process has had generated for that scope."""
        for name in [name for name, owner in self._generating.items() if owner == scope]:
            await self._outcome(name)
        found = await self._sdk.retrieve(name=self._engine, scope=scope, simple_retrieval_params={"page_size": 100})
        return [_entry(each.memory) async for each in found]

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        """ADK's results have no ids, without which none could be erased."""
        token = _names.set(names := list[str]())
        try:
            response = await super().search_memory(app_name=app_name, user_id=user_id, query=query)
        finally:
            _names.reset(token)
        for memory, name in zip(response.memories, names, strict=True):
            memory.id = name
        return response

    async def delete(self, name: str) -> None:
        await _checked(self._sdk.delete(name=name))

    async def purge(self, scope: Scope, names: Sequence[str]) -> None:
        if all(map(_PLAIN.fullmatch, scope.values())):
            filter = " AND ".join(f'scope.{key}="{value}"' for key, value in scope.items())
            config = {"wait_for_completion": True}
            await _checked(self._sdk.purge(name=self._engine, filter=filter, force=True, config=config))
            return
        for name in names:  # In a filter, an id such as * would match other users.
            await self.delete(name)

    async def close(self) -> None:
        loop = asyncio.get_running_loop()
        for watcher in [each for each in self._watchers if each.get_loop() is loop]:
            watcher.cancel()
        if client := self._clients.pop(loop, None):
            await client.aclose()

    @property
    def _engine(self) -> str:
        return f"reasoningEngines/{self._agent_engine_id}"

    @property
    def _sdk(self) -> Any:
        return self._clients[asyncio.get_running_loop()].memory_banks.memories

    async def _connect(self) -> None:
        """Builds this loop's client in a thread, because the SDK imports for seconds on first use."""
        loop = asyncio.get_running_loop()
        if loop not in self._clients:
            client = await asyncio.to_thread(self._new_client)
            await asyncio.to_thread(lambda: client.memory_banks.memories)
            self._clients = {loop: client} | {k: v for k, v in self._clients.items() if not k.is_closed()}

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

    async def _generate(self, **request: Any) -> Any:
        operation = await _checked(self._sdk.generate(**request))
        if not (operation.done or request["config"]["wait_for_completion"]):
            self._generating[operation.name] = request["scope"]
            self._watchers.add(watcher := asyncio.create_task(self._watch(operation.name, request["scope"])))
            watcher.add_done_callback(self._watchers.discard)
        return operation

    async def _watch(self, name: str, scope: Scope) -> None:
        try:
            await self.call(_checked(self._outcome(name)))
        except StoreError as error:
            report_failure("Generating memories", error)
            self.on_late_failure(scope)

    async def _outcome(self, name: str) -> Any:
        while not (operation := await self._sdk._get_generate_memories_operation(operation_name=name)).done:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        self._generating.pop(name, None)
        return operation

    async def _retrieve(self, *, similarity_search_params: Mapping[str, Any], **request: Any) -> AsyncIterator[Any]:
        """Reads all pages now. ADK would log a failure on a later page and return what it had."""
        asked = {**similarity_search_params, "top_k": min(top_k.get(), _MOST_RESULTS)}
        found = [memory async for memory in await self._sdk.retrieve(similarity_search_params=asked, **request)]
        _names.get().extend(each.memory.name for each in found if each.memory and each.memory.fact)

        async def replay() -> AsyncIterator[Any]:
            for memory in found:
                yield memory

        return replay()

    # ADK's hooks for subclasses. tests/backends/test_memory_bank.py fails if they change.

    def _api_client_http_options_override(self) -> types.HttpOptions | None:
        return self._http_options

    def _get_api_client(self) -> Any:
        memories = SimpleNamespace(
            create=lambda **request: _checked(self._sdk.create(**request)),
            generate=self._generate,
            retrieve=self._retrieve,
        )
        return SimpleNamespace(memory_banks=SimpleNamespace(memories=memories))


def _entry(memory: Any) -> MemoryEntry:
    at = memory.update_time and memory.update_time.isoformat()
    return MemoryEntry(id=memory.name, author="user", timestamp=at, content=types.UserContent(memory.fact))


async def _checked(write: Awaitable[Any]) -> Any:
    """The SDK raises RuntimeError for an operation that fails while polled, but returns one that failed at once."""
    try:
        operation = await write
    except RuntimeError:
        operation = None
    if operation is None or operation.error:
        raise StoreError("Memory Bank accepted a write, but its operation failed. The project's logs give the reason.")
    return operation
