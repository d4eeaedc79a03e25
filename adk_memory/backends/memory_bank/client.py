"""ADK's Memory Bank service, made to hide no failure, to return as much as it is asked for, and to erase."""

import asyncio
import re
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping, Sequence
from contextlib import closing
from contextvars import ContextVar
from functools import partial
from types import SimpleNamespace
from typing import Any, Self, TypeVar

from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.memory.vertex_ai_memory_bank_service import VertexAiMemoryBankService
from google.auth.exceptions import GoogleAuthError
from google.genai import errors, types
from tenacity import AsyncRetrying, retry_if_exception, stop_before_delay, wait_random_exponential

from adk_memory._util.failures import report_failure, translated
from adk_memory.errors import InvalidInputError, StoreError

T = TypeVar("T")
Scope = Mapping[str, str]

top_k: ContextVar[int] = ContextVar("top_k", default=10)
"""For the search that is under way. ADK sends none, and then gets three results."""
_names: ContextVar[list[str]] = ContextVar("names")

_MOST_RESULTS = 100
_PAUSE_SECONDS = 1.0
"""The unit of all waiting. By default a project may make 100 writes and 300 reads a minute."""
_LONGEST_PAUSE = 16
_SEARCH_PAUSES = 3  # A user is waiting.
_PLAIN = re.compile(r"[\w@.+=-]+", re.ASCII)


class _RefusedError(StoreError, InvalidInputError):
    """Memory Bank will never take this request."""


class MemoryBank(VertexAiMemoryBankService):
    """Its methods go through `call`. A request may wait `timeout` seconds for quota, and as long for its outcome."""

    def __init__(self, *, http_options: types.HttpOptions | None = None, timeout: float = 120, **options: Any) -> None:
        super().__init__(**options)
        self.on_late_failure: Callable[[Scope], None] = lambda _: None
        self._http_options = http_options
        self._timeout = timeout
        self._new_client = self._build_api_client
        self._clients: dict[asyncio.AbstractEventLoop, Any] = {}
        self._generating: dict[str, Scope] = {}
        """The operations that were not waited for, by name."""
        self._writing: Counter[str] = Counter()
        """How many writes are yet to be accepted, by scope."""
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
            return await call

    async def add_events_to_memory(self, *, custom_metadata: Mapping[str, object] | None = None, **delta: Any) -> None:
        # This key makes ADK use the call that it awaits, rather than the one that it fires and forgets.
        metadata = {"wait_for_completion": True, **_without_revisions(custom_metadata or {})}
        await super().add_events_to_memory(custom_metadata=metadata, **delta)

    async def add_memory(self, *, custom_metadata: Mapping[str, object] | None = None, **notes: Any) -> None:
        metadata = {**_without_revisions(custom_metadata or {}), "wait_for_completion": True}
        if len(notes["memories"]) > 1 and not any(map(metadata.get, ["enable_consolidation", "ttl", "expire_time"])):
            # Together these store the facts as they are, five to a write.
            metadata |= {"enable_consolidation": True, "disable_consolidation": True}
        await super().add_memory(custom_metadata=metadata, **notes)

    async def all_of(self, scope: Scope) -> list[MemoryEntry]:
        """Under their resource names. It first waits for what this process is writing to that scope."""
        while self._writing[repr(scope)]:  # noqa: ASYNC110 - the writer may be on another loop
            await asyncio.sleep(_PAUSE_SECONDS / 20)
        for name in [name for name, owner in self._generating.items() if owner == scope]:
            await self._outcome(name, self._sdk._get_generate_memories_operation)
        found, place = list[MemoryEntry](), dict[str, Any]()
        while not place or place["page_token"]:
            # The SDK's pager puts the token in the wrong place.
            asked = {"page_size": _MOST_RESULTS, **place}
            pager = await self._send(self._sdk.retrieve, name=self._engine, scope=scope, simple_retrieval_params=asked)
            found += [_entry(each.memory) for each in pager.page]
            place = {"page_token": pager.config.get("page_token")}
        return found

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
        _checked(await self._send(self._sdk.delete, name=name))

    async def purge(self, scope: Scope, names: Sequence[str]) -> None:
        if all(map(_PLAIN.fullmatch, scope.values())):
            filter = " AND ".join(f'scope.{key}="{value}"' for key, value in scope.items())
            await self._write(self._sdk.purge, name=self._engine, filter=filter, force=True, config={})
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
        if _is_over_quota(error):
            return StoreError("Memory Bank's quota of requests a minute is used up (HTTP 429). Ask Google for more.")
        if isinstance(error, errors.APIError):
            kind = _RefusedError if error.code in (400, 413) else StoreError
            return kind(
                f"Memory Bank answered HTTP {error.code}. Check the engine's id and region, and the permissions."
            )
        advice = " Check the credentials." if isinstance(error, GoogleAuthError) else ""
        return StoreError(f"Memory Bank could not be called: {type(error).__name__}.{advice}")

    async def _send(self, method: Callable[..., Awaitable[T]], patience: float | None = None, /, **request: Any) -> T:
        async def attempt() -> T:
            async with asyncio.timeout(self._timeout):
                return await method(**request)

        return await AsyncRetrying(
            retry=retry_if_exception(_is_over_quota),
            wait=wait_random_exponential(_PAUSE_SECONDS, _PAUSE_SECONDS * _LONGEST_PAUSE),
            stop=stop_before_delay(min(patience or self._timeout, self._timeout)),
            reraise=True,
        )(attempt)

    async def _write(self, method: Callable[..., Awaitable[Any]], *, config: Mapping[str, Any], **request: Any) -> Any:
        """Does its own waiting, as the SDK would ask for the outcome twice a second."""
        is_generating, scope = method == self._sdk.generate, request.get("scope", {})
        ask = self._sdk._get_generate_memories_operation if is_generating else self._sdk._get_memory_operation
        self._writing[repr(scope)] += 1
        try:
            operation = await self._send(method, config={**config, "wait_for_completion": False}, **request)
            if not operation.done and config.get("wait_for_completion", True):
                operation = await self._outcome(operation.name, ask)
            elif not operation.done:
                self._generating[operation.name] = scope
                self._watchers.add(watcher := asyncio.create_task(self._watch(operation.name, scope)))
                watcher.add_done_callback(self._watchers.discard)
        finally:
            self._writing -= Counter([repr(scope)])
        return _checked(operation)

    async def _watch(self, name: str, scope: Scope) -> None:
        try:
            _checked(await self.call(self._outcome(name, self._sdk._get_generate_memories_operation, pauses=8)))
        except StoreError as error:
            report_failure("Generating memories", error)
            self.on_late_failure(scope)

    async def _outcome(self, name: str, ask: Callable[..., Awaitable[Any]], pauses: float = 0.5) -> Any:
        async with asyncio.timeout(self._timeout):
            while True:
                await asyncio.sleep(_PAUSE_SECONDS * min(pauses, _LONGEST_PAUSE))
                if (operation := await self._send(ask, operation_name=name)).done:
                    self._generating.pop(name, None)
                    return operation
                pauses *= 3

    async def _retrieve(self, *, similarity_search_params: Mapping[str, Any], **request: Any) -> AsyncIterator[Any]:
        """Reads all pages now. ADK would log a failure on a later page and return what it had."""
        asked = {**similarity_search_params, "top_k": min(top_k.get(), _MOST_RESULTS)}
        patience = _PAUSE_SECONDS * _SEARCH_PAUSES
        pager = await self._send(self._sdk.retrieve, patience, similarity_search_params=asked, **request)
        found = [memory async for memory in pager]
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
            create=partial(self._write, self._sdk.create),
            generate=partial(self._write, self._sdk.generate),
            retrieve=self._retrieve,
        )
        return SimpleNamespace(memory_banks=SimpleNamespace(memories=memories))


def _entry(memory: Any) -> MemoryEntry:
    at = memory.update_time and memory.update_time.isoformat()
    return MemoryEntry(id=memory.name, author="user", timestamp=at, content=types.UserContent(memory.fact))


def _without_revisions(options: Mapping[str, object]) -> dict[str, object]:
    """A revision outlives its memory, and no call deletes it. So none is made, unless the caller has set their life."""
    are_wanted = any(key.startswith("revision_") for key in options)
    return {**({} if are_wanted else {"disable_memory_revisions": True}), **options}


def _is_over_quota(error: BaseException) -> bool:
    return isinstance(error, errors.APIError) and error.code == 429


def _checked(operation: Any) -> Any:
    if operation.error:
        raise StoreError("Memory Bank accepted a write, but its operation failed. The project's logs give the reason.")
    return operation
