"""The plugin's settings."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Literal

from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.memory import BaseMemoryService
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, SkipValidation

from adk_memory._util.validation import checked_options
from adk_memory.adk.compaction import DEFAULT_HISTORY_TOKENS
from adk_memory.adk.consent import Choice
from adk_memory.entries import MemorySearchFilter
from adk_memory.errors import ConfigurationError
from adk_memory.facts.extraction import Extractor
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.longterm.memory import Memory
from adk_memory.recall.block import MAX_CONTEXT_TOKENS, MAX_MEMORIES, MAX_PROFILE_TOKENS


@checked_options
@dataclass(frozen=True, kw_only=True)
class MemoryConfig:
    memory: SkipValidation[Memory | BaseMemoryService | None] = None
    """Used in place of the runner's memory service, by the tools too. Whoever opened it closes it."""
    namespace: str | None = None
    """One namespace for every caller. Without it, each user of each app has their own."""
    save: Choice = True
    """Save each turn. A function of ADK's context is asked as the turn ends, and one that it skips is never saved."""
    inject: Choice = True
    """Recall what bears on the user's message, and show it to the model. A function is asked before each call."""
    compact: bool = True
    """Fit a long conversation into `max_history_tokens`."""
    cover_storage: bool = True
    """Redact and encrypt what ADK writes to its session and artifact services, and keep text out of its telemetry."""
    knowledge: KnowledgeBase | None = None
    """What `search_knowledge_base` searches."""
    inject_knowledge: bool = True
    """Show the model the passages that bear on the user's message, without a tool call."""
    pinned: SkipValidation[Sequence[str] | Callable[[ReadonlyContext], Sequence[str]]] = ()
    """Facts shown on every call, or a function that gives them for the calling user."""
    profile: bool = True
    """Show what stays true of the user in every request."""
    filter: SkipValidation[MemorySearchFilter | Callable[[ReadonlyContext], MemorySearchFilter | None] | None] = None
    """Limits recall, the profile and the tools' searches. A function gives it for the calling user or agent."""
    remember_tools: Sequence[str] = ()
    """The names of the tools whose results are remembered."""
    distill: SkipValidation[Extractor | None] = None
    """Turns finished conversations into facts, in the background."""
    distill_after: NonNegativeFloat = 600.0
    """Seconds of silence after which a conversation counts as finished."""
    max_distill_calls: PositiveInt = 60
    """In any hour, for all the users of this process."""
    shield: bool = False
    """Show the model pseudonyms, and give the user and the tools the real values."""
    shield_media: Literal["refuse", "pass"] = "refuse"
    """What the shield does with a file that it cannot read as text: tell the model of it, or send it as it is."""
    tool_types: Mapping[str, Set[str]] = field(default_factory=dict, hash=False)
    """With the shield: by a tool's name, the only types that it is given. "*" is every tool that is not named."""
    max_memories: PositiveInt = MAX_MEMORIES
    """The most exchanges that are recalled for one message."""
    max_profile_tokens: PositiveInt = MAX_PROFILE_TOKENS
    """The budget of the profile."""
    max_context_tokens: PositiveInt = MAX_CONTEXT_TOKENS
    """The budget of the injected block."""
    max_history_tokens: PositiveInt = DEFAULT_HISTORY_TOKENS
    """The budget of the conversation. The latest three exchanges may exceed it."""
    recall_timeout: PositiveFloat | None = 30.0
    """Seconds after which a search counts as an outage."""
    save_timeout: NonNegativeFloat | None = 10.0
    """Seconds that a turn waits for its save, which then goes on in the background."""

    def __post_init__(self) -> None:
        if self.tool_types and not self.shield:
            raise ConfigurationError("tool_types needs shield=True. Without it, the model has the real values to pass.")
