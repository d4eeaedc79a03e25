"""mem0's own client: silent, off the event loop, and with errors that quote nothing."""

import asyncio
import atexit
import functools
import os
import shutil
import tempfile
import threading
import uuid
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
from tenacity import AsyncRetrying, retry_if_not_result, stop_after_delay, wait_exponential

from adk_memory._util.failures import translated
from adk_memory.errors import AdkMemoryError, ConfigurationError, InvalidInputError, MissingExtraError, StoreError
from adk_memory.settings import environment, setting

T = TypeVar("T")

_PAGE = 100
_REQUEST_SECONDS = 30.0
_QUEUE_SECONDS = 30.0
_WRITE = "adk_write"


@dataclass(frozen=True)
class Mem0Row:
    """One of mem0's memories."""

    id: str
    text: str = field(repr=False)
    tags: Mapping[str, str] = field(repr=False)
    score: float = 0.0
    at: float = 0.0
    """When mem0 stored it, by mem0's clock."""

    def has(self, tags: Mapping[str, str]) -> bool:
        return all(self.tags.get(name) == value for name, value in tags.items())


class Mem0Client:
    """Keeps text with tags under one mem0 user. It connects on first use."""

    def __init__(self, api_key: str | None, user_id: str | None, base_url: str | None) -> None:
        given = {"MEM0_API_KEY": api_key, "MEM0_USER_ID": user_id, "MEM0_BASE_URL": base_url}
        settings = {name: (setting(name, value or None) or "").strip() for name, value in given.items()}
        if missing := [name for name, value in settings.items() if not value]:
            raise ConfigurationError(f"The mem0 back end needs {', '.join(missing)} to be set.")
        self._api_key, self._user_id, self._base_url = settings.values()
        if not (self._api_key.isascii() and self._api_key.isprintable()):  # mem0 would log the refused header.
            raise ConfigurationError("MEM0_API_KEY holds a line break or a character that is not ASCII.")
        if self._user_id == "*":
            raise ConfigurationError("MEM0_USER_ID must name one user. To mem0, * means all of them.")
        if not _is_plain_url(self._base_url):
            raise ConfigurationError("MEM0_BASE_URL must be like https://api.mem0.ai, with no password or options.")
        self._client_class = _import_client()
        self._client: Any = None
        self._connecting = threading.Lock()
        self._closed = False

    async def add(self, row: Mem0Row) -> None:
        """Returns once the row is stored."""
        found_by = {_WRITE: uuid.uuid4().hex}

        def send(client: Any) -> bool:
            # With infer, mem0's model would reword the text, and merge it with that of other ADK users.
            text, tags = row.text + _ending(found_by), {**row.tags, **found_by}
            answer = client.add(text, user_id=self._user_id, metadata=tags, infer=False)
            if not isinstance(answer, dict) or answer.get("status") == "PENDING":
                return False
            if answer.get("status") == "FAILED":
                raise StoreError("mem0 reports that it failed to store a memory.")
            return any(each.get("event", "ADD") == "ADD" for each in answer.get("results") or ())

        if await self._call(send):
            return
        waiting = AsyncRetrying(
            retry=retry_if_not_result(bool),
            wait=wait_exponential(0.1, max=2),
            stop=stop_after_delay(_QUEUE_SECONDS),
            retry_error_callback=lambda _: None,
        )
        if not await waiting(self.find, found_by):
            raise StoreError(f"mem0 accepted a memory, but does not show it after {_QUEUE_SECONDS:g} seconds.")

    async def search(self, query: str, tags: Mapping[str, str], limit: int) -> list[Mem0Row]:
        request = {"filters": self._filters([tags]), "top_k": limit, "include_merged": True}
        return await self._call(lambda client: self._rows(client.search(query, **request), [tags]))

    async def delete(self, rows: Sequence[Mem0Row]) -> None:
        from mem0.exceptions import MemoryNotFoundError

        def send(client: Any, id: str) -> None:
            with suppress(MemoryNotFoundError):
                client.delete(id)

        for row in rows:
            await self._call(functools.partial(send, id=row.id))

    def close(self) -> None:
        self._closed = True
        if self._client is not None:
            self._client.client.close()

    def _filters(self, any_of: Sequence[Mapping[str, str]], since: float | None = None) -> dict[str, Any]:
        """Several alternatives have one tag each."""
        tags = [{"metadata": {name: value}} for each in any_of for name, value in each.items()]
        dates = [] if since is None else [{"created_at": {"gte": datetime.fromtimestamp(since // 1, UTC).isoformat()}}]
        return {"AND": [{"user_id": self._user_id}, *([{"OR": tags}] if len(any_of) > 1 else tags), *dates]}

    def _rows(self, answer: Any, any_of: Sequence[Mapping[str, str]]) -> list[Mem0Row]:
        rows = [_row(each) for each in answer["results"] if each.get("user_id", self._user_id) == self._user_id]
        # Checked again here, so that a server that ignores a filter cannot show or erase another user's memories.
        return [row for row in rows if any(map(row.has, any_of))]

    async def find(self, *any_of: Mapping[str, str], since: float | None = None) -> list[Mem0Row]:
        """Also the rows that mem0 has merged into another, which may be another ADK user's."""
        request = {"filters": self._filters(any_of, since), "page_size": _PAGE, "include_merged": True}

        def read_pages(client: Any) -> list[Mem0Row]:
            rows, page, more = {}, 0, True
            while more:
                answer = client.get_all(**request, page=(page := page + 1))
                rows.update({row.id: row for row in self._rows(answer, any_of)})
                more = bool(answer.get("next") and answer["results"])
            return list(rows.values())

        return await self._call(read_pages)

    async def _call(self, request: Callable[[Any], T]) -> T:
        if self._closed:
            raise StoreError("The mem0 back end is closed.")
        with translated(Exception, self._explain):
            return await asyncio.to_thread(lambda: request(self._connect()))

    def _explain(self, error: Exception) -> AdkMemoryError:
        status = _status_of(error)
        if status in (401, 403):
            return ConfigurationError(f"mem0 refused the key (HTTP {status}). Check MEM0_API_KEY.")
        if status in (400, 413, 422):
            return InvalidInputError(f"mem0 refused a request as invalid or too large (HTTP {status}).")
        cause = f"HTTP {status}" if status else type(error).__name__
        return StoreError(f"The request to mem0 at {self._base_url} failed with {cause}.")

    def _connect(self) -> Any:
        with self._connecting:
            if self._client is None:
                http = httpx.Client(timeout=_REQUEST_SECONDS)
                try:
                    self._client = self._client_class(api_key=self._api_key, host=self._base_url, client=http)
                except BaseException:
                    http.close()
                    raise
        return self._client


def _ending(tags: Mapping[str, str]) -> str:
    """mem0 drops a text that its user already has, and its one user is all of ours. This makes each text new."""
    return f" #{tags[_WRITE][:12]}" if _WRITE in tags else ""


def _row(found: Mapping[str, Any]) -> Mem0Row:
    tags, date = found.get("metadata") or {}, found.get("created_at")
    at = datetime.fromisoformat(date).timestamp() if date else 0.0
    return Mem0Row(
        str(found["id"]), found["memory"].removesuffix(_ending(tags)), tags, float(found.get("score") or 0), at
    )


def _status_of(error: BaseException | None) -> int | None:
    while error is not None and not isinstance(error, httpx.HTTPStatusError):
        error = error.__context__
    return None if error is None else error.response.status_code


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_place = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_place and parts.scheme in ("http", "https") and not set("@?# ").intersection(url)


@functools.cache
def _import_client() -> Any:
    """Importing mem0 starts its telemetry and writes to ~/.mem0, unless these two variables say otherwise."""
    if not (folder := os.environ.get("MEM0_DIR")):
        folder = tempfile.mkdtemp(prefix="adk-memory-mem0-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        # It also turns on every DeprecationWarning of the process.
        with environment({"MEM0_TELEMETRY": "False", "MEM0_DIR": folder}), warnings.catch_warnings():
            from mem0 import MemoryClient
            from mem0.memory import telemetry
    except ImportError as error:
        raise MissingExtraError("The mem0 back end", "mem0") from error
    # The app may have imported it first.
    telemetry.MEM0_TELEMETRY = False
    telemetry.client_telemetry.close()
    return MemoryClient
