"""From what was retrieved to the text that a model is shown."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from adk_memory.context.assembly import Context, ContextItem, fit_context, numbered, profile_block
from adk_memory.context.text import one_line
from adk_memory.tools.retrieval import Retrieved
from adk_memory.tools.user_memory import Recollection

MAX_MEMORIES, MAX_CONTEXT_TOKENS, MAX_PROFILE_TOKENS = 20, 1500, 300

_REPEATED = 2  # The best matches stand next to the question, even if the profile or an earlier block has them.
_MEMORIES_SHARE = 0.4
"""Of the budget. The best few memories may take more, and knowledge may take the rest."""
_BEST_FEW = 5


Veiled = Callable[[ContextItem], ContextItem]


def as_it_is(item: ContextItem) -> ContextItem:
    return item


def profile_text(found: Retrieved, veiled: Veiled = as_it_is) -> str:
    return profile_block([veiled(replace(entry.as_item(), source=None)) for entry in found.profile])


def recalled_block(
    found: Retrieved,
    *,
    pinned: Sequence[str] = (),
    is_shown: Callable[[Recollection], bool] = lambda _: False,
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
        item = veiled(memory.as_item())
        adds_nothing = memory.text in in_profile and not (memory.is_latest or (memory.reply and rank < _BEST_FEW))
        fits = rank < _BEST_FEW or len(numbered([*memories, item])) <= _MEMORIES_SHARE * 4 * max_tokens
        if fits and (rank < _REPEATED or not (adds_nothing or item.key in known)):
            memories.append(item)
    passages = [veiled(passage.as_item()) for passage in found.passages if one_line(passage.text) not in said]
    return fit_context(
        memories,
        [item for item in passages if item.key not in known],
        [text for text in pinned if one_line(text) not in known],
        found.failures,
        max_tokens,
    )
