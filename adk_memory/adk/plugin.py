"""One plugin that saves each turn, recalls before each model call, and keeps the request within a budget."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.memory import BaseMemoryService
from google.adk.models.llm_request import LlmRequest
from google.adk.plugins.base_plugin import BasePlugin
from pydantic import PositiveFloat, PositiveInt, SkipValidation

from adk_memory.adk.compaction import DEFAULT_HISTORY_TOKENS, compact
from adk_memory.adk.internals import insert_for_this_call
from adk_memory.adk.repeats import is_shown, shown_texts
from adk_memory.adk.source import MemorySource
from adk_memory.caching import Recent
from adk_memory.context import assemble_context
from adk_memory.context.text import one_line
from adk_memory.core.base import Memory
from adk_memory.errors import ConfigurationError
from adk_memory.events import active_events, content_text, event_text
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.tools.retrieval import Retrieved, retrieve
from adk_memory.validation import checked_options

logger = logging.getLogger(__name__)

# The best matches are often the latest turns, which the request already holds, so more are fetched than shown.
_SPARE_MEMORIES = 20
# A cancelled run ends without a callback, so what it recalled has to age out.
_OPEN_INVOCATIONS = 1024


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


@dataclass
class _Recall:
    """One invocation's search. Parallel agents share it."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    result: Retrieved | None = None


class MemoryPlugin(BasePlugin):
    """Saves, recalls and compacts for every agent of an app. A failure of memory never fails the user's turn."""

    def __init__(self, config: MemoryConfig | None = None) -> None:
        super().__init__(name="adk_memory")
        if not isinstance(config, MemoryConfig | None):
            raise ConfigurationError(f"MemoryPlugin takes a MemoryConfig, not {type(config).__name__}.")
        self.config = config or MemoryConfig()
        self._memory_source = MemorySource(self.config.memory, self.config.namespace)
        self._knowledge = self.config.knowledge
        self._recalls: Recent[str, _Recall] = Recent(_OPEN_INVOCATIONS)
        self._warned = False

    async def before_run_callback(self, *, invocation_context: InvocationContext) -> None:
        wants_memory = self.config.save or self.config.inject
        if wants_memory and not self._warned and not self._memory_source.is_available(invocation_context):
            self._warned = True
            logger.warning("Nothing is saved or recalled: pass memory_service=create_memory_service() to the Runner.")

    async def before_model_callback(self, *, callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        config = self.config
        if config.compact:
            compact(callback_context, llm_request, config.max_history_tokens)
        recalled = await self._recall_once(callback_context.get_invocation_context())
        shown = shown_texts(llm_request.contents)
        memories = [memory for memory in recalled.memories if not is_shown(memory, shown, callback_context.session.id)]
        block = assemble_context(
            memories=[memory.as_item() for memory in memories[: config.max_memories]],
            knowledge=[passage.as_item() for passage in recalled.passages if one_line(passage.text) not in shown],
            pinned=config.pinned(callback_context) if callable(config.pinned) else config.pinned,
            unavailable=recalled.failures,
            max_tokens=config.max_context_tokens,
        )
        if block:
            insert_for_this_call(llm_request, block)

    async def after_run_callback(self, *, invocation_context: InvocationContext) -> None:
        self._recalls.pop(invocation_context.invocation_id)
        if self.config.save:
            await self._memory_source.save(invocation_context)

    async def on_run_error_callback(self, *, invocation_context: InvocationContext, error: Exception) -> None:
        """What the user said still counts when the model fails."""
        await self.after_run_callback(invocation_context=invocation_context)

    async def _recall_once(self, invocation: InvocationContext) -> Retrieved:
        config, source = self.config, self._memory_source
        recall = self._recalls.setdefault(invocation.invocation_id, _Recall())
        async with recall.lock:
            recall.result = recall.result or await retrieve(
                _query(invocation),
                partial(source.open, invocation) if config.inject and source.is_available(invocation) else None,
                config.knowledge if config.inject_knowledge else None,
                limit=config.max_memories + _SPARE_MEMORIES,
                seconds=config.recall_timeout,
            )
            return recall.result


def _query(invocation: InvocationContext) -> str:
    """The user's message; or their last one, when this run starts with a tool's result or a picture."""
    if text := content_text(invocation.user_content):
        return text
    said = (event_text(event) for event in reversed(active_events(invocation.session.events)) if event.author == "user")
    return next(filter(None, said), "")
