"""What `MemoryPlugin`, with its default settings, would add to a model's request."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import compress

from adk_memory.adk.contents import is_shown
from adk_memory.context.text import character_budget, one_line
from adk_memory.entries import MemorySearchResult, Role
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.recall.block import MAX_MEMORIES, MAX_PROFILE_TOKENS, as_item, profile_text, recalled_block
from adk_memory.recall.reasons import Reason, Reasons
from adk_memory.recall.request import Request, Talk

_SPEAKER = re.compile(r"^[ \t]*(user|agent|assistant|model)[ \t]*:", re.IGNORECASE | re.MULTILINE)
_NO_ROOM = "It was found, but the block had no room for it, or the profile, the conversation or a better match says it."


@dataclass(frozen=True)
class Sending:
    profile: str
    block: str
    recalled: Sequence[MemorySearchResult]
    """Those in the block, the best first."""
    in_profile: Set[str]
    ids: Set[str]
    """The ids of all that the text holds, with the questions and replies."""
    dropped: Sequence[str]
    """Of those that were recalled, and then left out of the block."""
    reasons: Mapping[str, str]

    @property
    def text(self) -> str:
        return f"{self.profile}\n{self.block}".strip()

    def reason(self, id: str) -> Reason:
        if isinstance(self.reasons, Reasons) and id in self.reasons:
            reason = self.reasons.about(id)
        elif found := next((each for each in self.recalled if each.entry.id == id), None):
            reason = Reason("It was recalled.", found.score, list(found.signals.items()))
        else:
            reason = Reason("The back end ranks by itself, and does not say why it left a memory out.")
        if id in self.ids:
            return replace(reason, cause="It is in the profile." if id in self.in_profile else "It was recalled.")
        return replace(reason, cause=_NO_ROOM) if id in self.dropped else reason


def talk_of(earlier: str, message: str) -> Talk:
    """Each earlier turn starts on a line of its own, with who spoke."""
    before, *parts = _SPEAKER.split(earlier)
    if before.strip():
        raise InvalidInputError('Start each earlier turn with "User:" or "Agent:", so that it is plain who spoke.')
    roles: list[Role] = ["user" if speaker.lower() == "user" else "model" for speaker in parts[::2]]
    turns = [(role, text.strip()) for role, text in zip(roles, parts[1::2], strict=True) if text.strip()]
    return [*turns, ("user", message)]


async def sending(memory: RedactingMemory, namespace: str, talk: Talk) -> Sending:
    """In a new conversation that has had these turns. It does not count as use."""
    room = character_budget("max_profile_tokens", MAX_PROFILE_TOKENS)
    request = Request(namespace=namespace, talk=talk, limit=MAX_MEMORIES, profile_characters=room, explains=True)
    recalled = await memory.recall(request)
    said = {one_line(text) for _, text in talk}
    block = recalled_block(recalled, is_shown=lambda each: is_shown(each, said, session_id=""), said=said)
    has_room = [as_item(each).key in block.shows for each in recalled.memories]
    shown = list(compress(recalled.memories, has_room))
    sent = {*_ids(recalled.profile), *_ids(shown)}
    return Sending(
        profile_text(recalled),
        block.text,
        recalled=shown,
        in_profile=set(_ids(recalled.profile)),
        ids=sent,
        dropped=[id for id in _ids(recalled.memories) if id not in sent],
        reasons=recalled.reasons,
    )


def _ids(exchanges: Sequence[MemorySearchResult]) -> list[str]:
    return [id for each in exchanges for id in each.ids]
