"""What one invocation recalls, and what of that the model has yet to be shown."""

import asyncio
from collections.abc import Collection, Sequence
from functools import partial

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.placement import user_messages, with_text
from adk_memory.adk.repeats import is_shown, shown_texts
from adk_memory.adk.source import MemorySource
from adk_memory.context.assembly import Context, fit_context
from adk_memory.context.shown import Blocks, shown_blocks
from adk_memory.context.text import character_budget, one_line
from adk_memory.entries import user_namespace
from adk_memory.events import active_events, content_text, event_text
from adk_memory.tools.retrieval import Retrieved, retrieve

# The best matches are often the latest turns, which the request already holds, so more are fetched than shown.
_SPARE_MEMORIES = 20
_REPEATED = 2  # The best matches stand next to the question, even if an earlier block has them.
_EARLIER_BLOCKS = 2  # How many times the budget of one block they may take together.


class Recall:
    """Parallel agents share it, and so search once."""

    def __init__(self, config: MemoryConfig, source: MemorySource) -> None:
        self._config = config
        self._source = source
        self._lock = asyncio.Lock()
        self._latest: tuple[str, Retrieved] | None = None
        self.last_removal: float | None = None
        """Of the user's memory, when the invocation began."""

    async def add_to(self, request: LlmRequest, context: CallbackContext) -> None:
        """Puts the earlier blocks back on their messages, and a new one on the current message."""
        config, invocation = self._config, context.get_invocation_context()
        found, pinned = await self.search(invocation, _query(invocation)), self.pinned(context)
        places = user_messages(request, context.session.events)
        *earlier, current = places or [""]
        namespace = config.namespace or user_namespace(invocation.app_name, invocation.user_id)
        key = (namespace, id(self._source), context.user_id, context.session.id, context.agent_name)
        blocks = (shown_blocks.get(key) or Blocks()).still_good(
            earlier,
            last_removal=self.last_removal,
            pinned=set(map(one_line, pinned)),
            room=_EARLIER_BLOCKS * character_budget("max_context_tokens", config.max_context_tokens),
        )
        # What came after the message is not counted, or the block would change between the calls of one turn.
        said = shown_texts(request.contents[: places.get(current, 0) + 1])
        known = {text for block in blocks.values() for text in block.shows}
        block = self.block(context, found, pinned, said=said, known=known)
        new = {current: block} if block.text else {}
        shown_blocks.put(key, Blocks(blocks if found.failures else blocks | new, self.last_removal))
        for message, each in (blocks | new).items():
            if message in places:
                request.contents[places[message]] = with_text(request.contents[places[message]], each.text)
            else:
                request.contents.insert(0, types.UserContent(each.text))

    async def search(self, invocation: InvocationContext, query: str) -> Retrieved:
        config, source = self._config, self._source
        async with self._lock:
            if self._latest is None or self._latest[0] != query:
                found = await retrieve(
                    query,
                    partial(source.open, invocation) if config.inject and source.is_available(invocation) else None,
                    config.knowledge if config.inject_knowledge else None,
                    limit=config.max_memories + _SPARE_MEMORIES,
                    seconds=config.recall_timeout,
                )
                self._latest = query, found
            return self._latest[1]

    def pinned(self, context: CallbackContext) -> Sequence[str]:
        pinned = self._config.pinned(context) if callable(self._config.pinned) else self._config.pinned
        return [pinned] if isinstance(pinned, str) else list(pinned)

    def block(
        self,
        context: CallbackContext,
        found: Retrieved,
        pinned: Sequence[str],
        *,
        said: set[str],
        known: Collection[str] = (),
    ) -> Context:
        """Leaves out what was `said` in the conversation, and what is `known` from other blocks."""
        memories = [memory for memory in found.memories if not is_shown(memory, said, context.session.id)]
        return fit_context(
            [
                memory.as_item()
                for rank, memory in enumerate(memories[: self._config.max_memories])
                if rank < _REPEATED or one_line(memory.text) not in known
            ],
            [passage.as_item() for passage in found.passages if one_line(passage.text) not in {*said, *known}],
            [text for text in pinned if one_line(text) not in known],
            found.failures,
            self._config.max_context_tokens,
        )


def _query(invocation: InvocationContext) -> str:
    """The user's message; or their last one, when this run starts with a tool's result or a picture."""
    if text := content_text(invocation.user_content):
        return text
    said = (event_text(event) for event in reversed(active_events(invocation.session.events)) if event.author == "user")
    return next(filter(None, said), "")
