"""From a search of memory and knowledge, either of which may fail, to the text that a model is shown."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from adk_memory._util.clock import local
from adk_memory._util.failures import report_failure
from adk_memory.context.assembly import Context, ContextItem, fit_context, numbered, profile_block
from adk_memory.context.text import one_line
from adk_memory.entries import UNDATED, MemoryKind, MemorySearchResult, is_by_a_guest
from adk_memory.recall.query import queries_for
from adk_memory.recall.request import Recalled, Request

MEMORY, KNOWLEDGE = "memory", "knowledge base"
_Found = TypeVar("_Found")
MAX_MEMORIES, MAX_CONTEXT_TOKENS, MAX_PROFILE_TOKENS = 20, 1500, 500

_REPEATED = 2  # The best matches stand next to the question, even if the profile or an earlier block has them.
_MEMORIES_SHARE = 0.35
"""Of the budget. The best few memories may take more, and knowledge may take the rest."""
_BEST_FEW = 3


Veiled = Callable[[ContextItem], ContextItem]


async def retrieve(
    request: Request,
    recall: Callable[[Request], Awaitable[Recalled]] | None,
    look_up: Callable[[str], Awaitable[Sequence[ContextItem]]] | None,
    *,
    seconds: float | None,
) -> Recalled:
    """`recall` reads the user's memory, and `look_up` the knowledge base."""
    failures: dict[str, str] = {}
    queries = queries_for(request.talk)

    async def attempt(source: str, search: Awaitable[_Found] | None) -> _Found | None:
        try:
            async with asyncio.timeout(seconds):
                return await search if search else None
        except Exception as error:
            failures[source] = report_failure(f"Searching the {source}", error)
            return None

    found, passages = await asyncio.gather(
        attempt(MEMORY, recall(request) if recall and (queries or request.profile_characters) else None),
        attempt(KNOWLEDGE, look_up(queries[0]) if look_up and queries else None),
    )
    return replace(found or Recalled(), passages=passages or (), failures=dict(sorted(failures.items())))


def as_item(found: MemorySearchResult) -> ContextItem:
    entry, about = found.entry, found.entry.metadata
    source = ", ".join(
        filter(None, [about.author if about.kind == MemoryKind.EPISODIC else "saved note", found.remark])
    )
    at = None if entry.created_at == UNDATED else local(entry.created_at)
    since = [ContextItem(each.content, at=local(each.created_at)) for each in found.since]
    asked, reply = (each.content if each else None for each in (found.asked, found.reply))
    return ContextItem(found.text, source or None, at, asked, reply, since, is_by_a_guest(about))


def as_it_is(item: ContextItem) -> ContextItem:
    return item


def profile_text(found: Recalled, veiled: Veiled = as_it_is) -> str:
    """Another's fact says whose it is on its own line too, as a model may quote a line alone."""
    by_subject = defaultdict(list)
    for each in found.profile:
        about, category = each.entry.about, each.entry.metadata.custom["adk_memory"]["subject"]
        label = ", ".join(filter(None, ["" if about == "user" else about, category, each.remark]))
        subject = "the user" if about == "user" else f"{veiled(ContextItem(about)).text}, who is not the user"
        by_subject[subject].append(veiled(replace(as_item(each), source=label)))
    return profile_block(by_subject, has_more=found.has_more_facts)


def recalled_block(
    found: Recalled,
    *,
    pinned: Sequence[str] = (),
    is_shown: Callable[[MemorySearchResult], bool] = lambda _: False,
    said: Collection[str] = (),
    known: Collection[str] = (),
    veiled: Veiled = as_it_is,
    max_memories: int = MAX_MEMORIES,
    max_tokens: int = MAX_CONTEXT_TOKENS,
) -> Context:
    """Leaves out what the profile holds, what was `said` in the conversation, and what is `known` from other blocks."""
    in_profile = {entry.text for entry in found.profile}
    unseen = [each for each in found.memories if not is_shown(each)][:max_memories]
    memories: list[ContextItem] = []
    for rank, memory in enumerate(unseen):
        item = veiled(as_item(memory))
        adds_nothing = memory.text in in_profile and not (memory.reply and rank < _BEST_FEW)
        fits = (
            rank < _BEST_FEW
            or found.is_in_order
            or len(numbered([*memories, item])) <= _MEMORIES_SHARE * 4 * max_tokens
        )
        if fits and (rank < _REPEATED or not (adds_nothing or item.key in known)):
            memories.append(item)
    passages = [veiled(passage) for passage in found.passages if one_line(passage.text) not in said]
    return fit_context(
        memories,
        [item for item in passages if item.key not in known],
        [text for text in pinned if one_line(text) not in known],
        found.failures,
        max_tokens,
        in_order=found.is_in_order,
    )
