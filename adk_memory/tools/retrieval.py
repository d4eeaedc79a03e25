"""Searches memory and knowledge ahead of a model call. Either may fail without the other."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from adk_memory.core.recall.queries import queries_for
from adk_memory.core.recall.request import Request
from adk_memory.failures import report_failure
from adk_memory.knowledge.base import KnowledgeBase, KnowledgeResult
from adk_memory.tools.user_memory import Recollection, Recollections, UserMemory

MEMORY, KNOWLEDGE = "memory", "knowledge base"
_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Retrieved:
    memories: Sequence[Recollection]
    profile: Sequence[Recollection]
    passages: Sequence[KnowledgeResult]
    failures: Mapping[str, str]
    """The cause, for each source that could not be read."""


async def retrieve(
    request: Request,
    open_memory: Callable[[], Awaitable[UserMemory]] | None,
    knowledge: KnowledgeBase | None,
    *,
    seconds: float | None,
) -> Retrieved:
    failures: dict[str, str] = {}
    queries = queries_for(request.talk)

    async def attempt(source: str, search: Awaitable[_Found], nothing: _Found) -> _Found:
        try:
            async with asyncio.timeout(seconds):
                return await search
        except Exception as error:
            failures[source] = report_failure(f"Searching the {source}", error)
            return nothing

    async def search_memory() -> Recollections:
        is_wanted = queries or request.profile_characters
        return await (await open_memory()).recall(request) if open_memory and is_wanted else Recollections()

    async def search_knowledge() -> list[KnowledgeResult]:
        return await knowledge.search_knowledge(queries[0]) if knowledge and queries else []

    found, passages = await asyncio.gather(
        attempt(MEMORY, search_memory(), Recollections()), attempt(KNOWLEDGE, search_knowledge(), [])
    )
    return Retrieved(found.memories, found.profile, passages, dict(sorted(failures.items())))
