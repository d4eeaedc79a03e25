"""What one invocation recalls, and what of that the model has yet to be shown."""

import asyncio
from collections.abc import Collection, Sequence

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.consent import allows
from adk_memory.adk.contents import is_shown, shown_texts, shows, user_messages, with_text
from adk_memory.adk.shield.hooks import Shield
from adk_memory.adk.source import MemorySource, actor_of
from adk_memory.context.assembly import Context
from adk_memory.context.shown import Blocks, shown_blocks
from adk_memory.context.text import character_budget, one_line
from adk_memory.entries import Role, user_namespace
from adk_memory.observability import acting_as
from adk_memory.privacy.redaction import redacting
from adk_memory.recall.block import Veiled, as_it_is, profile_text, recalled_block, retrieve
from adk_memory.recall.request import Recalled, Request, Talk
from adk_memory.turns import active_events, content_text, to_turns

_TURNS, _EVENTS = 8, 80
_EARLIER_BLOCKS = 2  # How many times the budget of one block they may take together.


class Recall:
    """Parallel agents share it, and so search once."""

    def __init__(self, config: MemoryConfig, source: MemorySource) -> None:
        self._config = config
        self._source = source
        self._lock = asyncio.Lock()
        self._found: dict[str, Recalled] = {}
        self.last_removal: float | None = None
        """Of the user's memory, when the invocation began."""

    async def add_to(self, request: LlmRequest, context: CallbackContext, shield: Shield | None = None) -> None:
        """Puts the earlier blocks back on their messages, and a new one on the current message."""
        config, invocation = self._config, context.get_invocation_context()
        places = user_messages(request, context.session.events)
        *earlier, current = places or [""]
        # What came after the message is not counted, or the block would change between the calls of one turn.
        said = shown_texts(request.contents[: places.get(current, 0) + 1])
        is_wanted = await allows("inject", config.inject, context)
        found, pinned = await self._search(context, talk_of(invocation), said, is_wanted), self.pinned(context)
        # None makes the earlier blocks' memories go.
        last_removal = self.last_removal if is_wanted else None
        if shield:
            pinned = await redacting(lambda: list(map(shield.veil.text, pinned)))
        namespace = config.namespace or user_namespace(invocation.app_name, invocation.user_id)
        key = (
            namespace,
            shield.veil.id if shield else id(self._source),
            context.user_id,
            context.session.id,
            context.agent_name,
        )
        blocks = (shown_blocks.get(key) or Blocks()).still_good(
            earlier,
            last_removal=last_removal,
            pinned=set(map(one_line, pinned)),
            room=_EARLIER_BLOCKS * character_budget("max_context_tokens", config.max_context_tokens),
        )
        known = {text for block in blocks.values() for text in block.shows}

        def assemble() -> tuple[str, Context]:
            veiled = shield.item if shield else as_it_is
            return profile_text(found, veiled), self.block(
                context, found, pinned, said=said, known=known, veiled=veiled
            )

        profile, block = await redacting(assemble) if shield else assemble()
        new = {current: block} if block.text else {}
        shown_blocks.put(key, Blocks(blocks if found.failures else blocks | new, last_removal))
        # On the first message, the profile is part of the prefix that every later request shares.
        texts = [(min(places, key=places.__getitem__, default=current), profile)]
        for message, text in [*texts, *((message, each.text) for message, each in (blocks | new).items())]:
            text = shield.block(text) if shield else text
            if text and message not in places:
                request.contents.insert(0, types.UserContent(text))
                places[message] = 0
            elif text:
                request.contents[places[message]] = with_text(request.contents[places[message]], text)

    async def search(self, context: CallbackContext, talk: Talk, said: set[str]) -> Recalled:
        """`said` are the texts that the request already holds."""
        return await self._search(context, talk, said, await allows("inject", self._config.inject, context))

    async def _search(self, context: CallbackContext, talk: Talk, said: set[str], is_wanted: bool) -> Recalled:
        config, source, invocation = self._config, self._source, context.get_invocation_context()
        filter = source.filter_for(context)

        def is_in_view(text: str, is_passage: bool) -> bool:
            return shows(said, text, is_passage=is_passage)

        async def recall(request: Request) -> Recalled:
            return await (await source.open(invocation, filter)).recall(request)

        room = character_budget("max_profile_tokens", config.max_profile_tokens) * config.profile
        request = Request(
            talk=talk,
            is_in_view=is_in_view,
            most_in_view=len(said) + _EVENTS,
            limit=config.max_memories,
            profile_characters=room,
            counts_as_use=True,
        )
        is_on = is_wanted and source.is_available(invocation)
        async with self._lock:
            if (key := repr((talk, sorted(said), filter, is_on))) not in self._found:
                with acting_as(actor_of(invocation)):
                    found = await retrieve(
                        request,
                        recall if is_on else None,
                        config.knowledge.look_up if config.knowledge and config.inject_knowledge else None,
                        seconds=config.recall_timeout,
                    )
                self._found = {key: found}
            return self._found[key]

    def pinned(self, context: CallbackContext) -> Sequence[str]:
        pinned = self._config.pinned(context) if callable(self._config.pinned) else self._config.pinned
        return [pinned] if isinstance(pinned, str) else list(pinned)

    def block(
        self,
        context: CallbackContext,
        found: Recalled,
        pinned: Sequence[str],
        *,
        said: set[str],
        known: Collection[str] = (),
        veiled: Veiled = as_it_is,
    ) -> Context:
        return recalled_block(
            found,
            pinned=pinned,
            is_shown=lambda memory: is_shown(memory, said, context.session.id),
            said=said,
            known=known,
            veiled=veiled,
            max_memories=self._config.max_memories,
            max_tokens=self._config.max_context_tokens,
        )


def talk_of(invocation: InvocationContext) -> Talk:
    """Up to the user's message; or their last one, when this run starts with a tool's result or a picture."""
    latest = active_events(invocation.session.events)[-_EVENTS:]
    earlier = [event for event in latest if event.invocation_id != invocation.invocation_id]
    if text := content_text(invocation.user_content):
        return [*talk_in(earlier, whole=True), ("user", text)]
    return talk_in(active_events(invocation.session.events))


def talk_in(events: Sequence[Event], *, whole: bool = False) -> Talk:
    """The latest turns. Unless it is `whole`, it ends with the user's last."""
    talk: list[tuple[Role, str]] = [(turn.role, turn.text) for turn in to_turns(events[-_EVENTS:]) if turn.text]
    while talk and not whole and talk[-1][0] != "user":
        talk.pop()
    return talk[-_TURNS:]
