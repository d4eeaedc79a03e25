"""What a console works on, and what it keeps while it runs. It writes none of that to disk."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Annotated, Protocol

from fastapi import Depends, Request

from adk_memory.console.directory import Directory
from adk_memory.console.forms import Forms
from adk_memory.console.links import Links
from adk_memory.console.receipts import Receipts
from adk_memory.console.trail import Trail
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.requests.request import PersonsRequest


@dataclass(frozen=True, kw_only=True)
class Memories:
    """One store, opened for each way in which it is used."""

    reading: RedactingMemory
    """It unseals nothing. It also pins and erases."""
    writing: RedactingMemory
    """In the store's own mode, so that a correction is kept as the agent would keep it."""
    revealing: RedactingMemory | None = None
    lacks: str | None = None
    """Why it cannot search or correct: the key or the embedder is missing."""
    is_unredacted: bool = False
    is_new: bool = False
    """Nothing was ever saved to it, and noting an erasure would tie it to an embedder."""


class OpenRequest(Protocol):
    """Of one person: in memory, and in the sessions and files that the console was given."""

    def __call__(
        self, app: str, user: str, memory: RedactingMemory, *, reveals: bool
    ) -> AbstractAsyncContextManager[PersonsRequest]: ...


@dataclass(kw_only=True)
class Console:
    open: Callable[[], Awaitable[Memories]]
    """Called for each page, as the store's first save, a new mode or a new key may come while the console runs."""
    store: str
    """What to call it. It holds no credential."""
    actor: str
    policy: PrivacyPolicy
    links: Links
    request: OpenRequest
    trail: Trail
    is_read_only: bool = False
    is_demo: bool = False

    def __post_init__(self) -> None:
        self.directory = Directory(self.links)
        self.forms = Forms()
        self.changing = asyncio.Lock()
        self.receipts = Receipts()

    async def memories(self) -> Memories:
        memories = await self.open()
        for memory in filter(None, [memories.reading, memories.writing, memories.revealing]):
            memory.audit = self.trail
        return memories


async def _console_of(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


ThisConsole = Annotated[Console, Depends(_console_of)]
