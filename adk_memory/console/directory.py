"""Who is in the store. Only a reading of all of it can tell, so that runs in the background and its result is kept."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from adk_memory.console.links import Links
from adk_memory.entries import namespace_owner
from adk_memory.longterm.memory import RedactingMemory, VectorMemory
from adk_memory.privacy.placeholders import fold

_PATIENCE_SECONDS = 0.5
_QUICK_SECONDS = 0.1  # A store that is counted this quickly is counted for every page.
_REST = 30  # A larger one waits this many times as long as its count took.
_BETWEEN_PAUSES = 200


@dataclass(slots=True)
class Owner:
    """A user of an app, or a namespace that is nobody's in particular and so has no app."""

    namespace: str
    app: str
    name: str
    memories: int = 0
    newest: float = float("-inf")

    @classmethod
    def of(cls, namespace: str) -> "Owner":
        return cls(namespace, *(namespace_owner(namespace) or ("", namespace)))

    @property
    def folded(self) -> str:
        return fold(self.name)


ORDERS: dict[str, Callable[[Owner], Any]] = {
    "newest": lambda owner: -owner.newest,
    "largest": lambda owner: -owner.memories,
    "name": lambda owner: (owner.folded, owner.app),
}


class Census:
    def __init__(self, owners: dict[str, Owner], at: float) -> None:
        self.owners = owners
        self.at = at
        self._ordered: dict[str, list[Owner]] = {}

    @cached_property
    def apps(self) -> Counter[str]:
        return Counter(owner.app for owner in self.owners.values())

    @cached_property
    def memories(self) -> int:
        return sum(owner.memories for owner in self.owners.values())

    def ordered(self, order: str) -> list[Owner]:
        if order not in self._ordered:
            self._ordered[order] = sorted(self.owners.values(), key=ORDERS[order])
        return self._ordered[order]

    def with_those(self, fresher: dict[str, Owner]) -> "Census":
        return Census({name: owner for name, owner in (self.owners | fresher).items() if owner.memories}, self.at)


class Directory:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._namespaces: dict[str, str] = {}
        self._census: Census | None = None
        self._counting: asyncio.Task[None] | None = None
        self._so_far: dict[str, Owner] = {}
        self._fresher: dict[str, Owner] = {}
        self._due = 0.0

    @property
    def is_counting(self) -> bool:
        return self._counting is not None and not self._counting.done()

    @property
    def is_complete(self) -> bool:
        return self._census is not None

    async def census(self, memory: RedactingMemory, *, afresh: bool = False) -> Census:
        """The last full count, or as far as the first has come. Of a hosted service, those who were looked up."""
        if isinstance(memory, VectorMemory):
            await self._wait(0)
            if self._counting is None and (afresh or time.monotonic() >= self._due):
                self._start(memory)
                await self._wait(_PATIENCE_SECONDS)
        return self._census or Census(dict(self._so_far), time.time()).with_those(self._fresher)

    async def namespace(self, memory: RedactingMemory, handle: str) -> str | None:
        """A bookmark is answered as soon as the count meets its owner."""
        if handle not in self._namespaces and isinstance(memory, VectorMemory):
            if not self.is_counting:
                self._start(memory)
            while self._counting and handle not in self._namespaces:
                await self._wait(0.05)
        return self._namespaces.get(handle)

    def admit(self, namespace: str) -> None:
        self._namespaces[self._links.handle(namespace)] = namespace

    def update(self, owner: Owner) -> None:
        """What a person's own page has seen is newer than any count that has begun."""
        self._fresher[owner.namespace] = owner
        if self._census and self._census.owners.get(owner.namespace) != (owner if owner.memories else None):
            self._census = self._census.with_those({owner.namespace: owner})

    async def aclose(self) -> None:
        if self._counting:
            self._counting.cancel()
            await asyncio.gather(self._counting, return_exceptions=True)

    def _start(self, memory: VectorMemory) -> None:
        self._so_far, self._fresher = {}, {}
        self._counting = asyncio.create_task(self._count(memory))

    async def _wait(self, seconds: float) -> None:
        """Raises what the count has raised: an outage must not look like an empty store."""
        if task := self._counting:
            await asyncio.wait([task], timeout=seconds)
            if task.done():
                self._counting = None if self._counting is task else self._counting
                task.result()

    async def _count(self, memory: VectorMemory) -> None:
        began, at, owners, number = time.monotonic(), time.time(), self._so_far, 0
        self._due = 0.0
        async for head in memory.heads(None):
            if (owner := owners.get(head.namespace)) is None:
                owner = owners[head.namespace] = Owner.of(head.namespace)
                self.admit(head.namespace)
            owner.memories += 1
            owner.newest = max(owner.newest, head.created_at)
            if (number := number + 1) % _BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)  # Some stores hand over many records without letting a page be served.
        self._census = Census(owners, at).with_those(self._fresher)
        took = time.monotonic() - began
        self._due = time.monotonic() + _REST * took * (took > _QUICK_SECONDS)
