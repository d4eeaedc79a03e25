"""The plugin's settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.memory import BaseMemoryService
from pydantic import PositiveFloat, PositiveInt, SkipValidation

from adk_memory.adk.compaction import DEFAULT_HISTORY_TOKENS
from adk_memory.core.base import Memory
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.validation import checked_options


@checked_options
@dataclass(frozen=True, kw_only=True)
class MemoryConfig:
    memory: SkipValidation[Memory | BaseMemoryService | None] = None
    """Used in place of the runner's memory service, by the tools too. Whoever opened it closes it."""
    namespace: str | None = None
    """One namespace for every caller. Without it, each user of each app has their own."""
    save: bool = True
    inject: bool = True
    """Recall what bears on the user's message, and show it to the model."""
    compact: bool = True
    knowledge: KnowledgeBase | None = None
    """What `search_knowledge_base` searches."""
    inject_knowledge: bool = True
    """Show the model the passages that bear on the user's message, without a tool call."""
    pinned: SkipValidation[Sequence[str] | Callable[[ReadonlyContext], Sequence[str]]] = ()
    """Facts shown on every call, or a function that gives them for the calling user."""
    max_memories: PositiveInt = 10
    max_context_tokens: PositiveInt = 1500
    """The budget of the injected block."""
    max_history_tokens: PositiveInt = DEFAULT_HISTORY_TOKENS
    """The budget of the conversation."""
    recall_timeout: PositiveFloat | None = 30.0
    """Seconds after which a search counts as an outage."""
