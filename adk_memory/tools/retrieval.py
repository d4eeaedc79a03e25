"""Searches memory and knowledge ahead of a model call. Either may fail without the other."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from adk_memory.failures import report_failure
from adk_memory.knowledge.base import KnowledgeBase, KnowledgeResult
from adk_memory.tools.user_memory import Recollection, UserMemory

MEMORY, KNOWLEDGE = "memory", "knowledge base"
_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Retrieved:
    memories: Sequence[Recollection]
    passages: Sequence[KnowledgeResult]
    failures: Mapping[str, str]
    """The cause, for each source that could not be read."""


async def retrieve(
    query: str,
    open_memory: Callable[[], Awaitable[UserMemory]] | None,
    knowledge: KnowledgeBase | None,
    *,
    limit: int,
    seconds: float | None,
) -> Retrieved:
    failures: dict[str, str] = {}

    async def attempt(source: str, search: Callable[[], Awaitable[list[_Found]]] | None) -> list[_Found]:
        if search is None or not query.strip():
            return []
        try:
            async with asyncio.timeout(seconds):
                return await search()
        except Exception as error:
            failures[source] = report_failure(f"Searching the {source}", error)
            return []

    async def search_memory() -> list[Recollection]:
        return await (await open_memory()).search(query, limit) if open_memory else []

    memories, passages = await asyncio.gather(
        attempt(MEMORY, search_memory),
        attempt(KNOWLEDGE, (lambda: knowledge.search_knowledge(query)) if knowledge else None),
    )
    return Retrieved(memories, passages, dict(sorted(failures.items())))
