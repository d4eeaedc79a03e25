"""A conversation goes on with an erased or off-the-record turn in the model's view. A reply may then repeat it."""

import time
from collections.abc import Collection, Mapping, Sequence

from adk_memory.core.back_end import BackEnd, Tombstone
from adk_memory.core.erasure import CLOCK_SKEW, last_removal
from adk_memory.core.stored import ConversationKey, Target
from adk_memory.core.wording import Words, hashes, words_of
from adk_memory.events import Turn

_READ_CHARACTERS = 8000


async def keep_out_echoes(
    back_end: BackEnd, conversation: ConversationKey, turns: Sequence[Turn], new: Collection[str]
) -> set[str]:
    """Gives the `new` replies that repeat one, and leaves tombstones on them. Each turn's id is its entry's."""
    shown = back_end.shown.of(conversation)
    erased, corrected = await _taken_back(back_end, conversation, turns, shown)
    if not (erased or corrected or any(turn.unsaid for turn in turns)):
        return set()
    of_user, of_model = [shown[id] for id in (erased | corrected) & shown.keys()], set[int]()
    said, echoes = set[str](), dict[Target, Tombstone]()
    for each in await back_end.get(list(corrected)) if corrected else []:
        said.update(words_of(each.entry.content))
    for turn in turns:
        words = words_of((turn.text or turn.unsaid)[:_READ_CHARACTERS])
        if turn.unsaid or turn.id in erased or turn.id in corrected:
            of_user.append(hashes(words)) if turn.role == "user" else of_model.update(hashes(words))
        elif turn.role == "user":
            said.update(words)
        elif turn.id in new and _repeats({word: words[word] for word in words.keys() - said}, of_user, of_model):
            echoes["entry", conversation[0], turn.id] = Tombstone(max(time.time(), turn.at))
    if echoes:
        await back_end.put_tombstones(conversation[0], echoes)
    return {str(id) for *_, id in echoes}


def _repeats(words: Words, of_user: Sequence[frozenset[int]], of_model: set[int]) -> bool:
    """One unusual word of the user's is enough, or two plain ones, or the only one of a very short turn."""
    every, unusual = hashes(words), hashes(filter(words.__getitem__, words))
    return len(unusual & of_model) > 1 or any(
        unusual & own or len(every & own) >= (2 if len(own) > 2 else 1) for own in of_user
    )


async def _taken_back(
    back_end: BackEnd, conversation: ConversationKey, turns: Sequence[Turn], shown: Mapping[str, object]
) -> tuple[set[str], set[str]]:
    """Of the turns and of the memories that were shown, the ids of the erased ones and of the corrected ones."""
    namespace, removed_at = conversation[0], await last_removal(back_end, conversation[0])
    if removed_at < turns[0].at - CLOCK_SKEW:
        return set(), set()
    ids = [*(turn.id for turn in turns if turn.text and turn.at < removed_at + CLOCK_SKEW), *shown]
    whole: list[Target] = [("namespace", namespace), ("session", *conversation)]
    found = await back_end.tombstones(
        namespace, [*whole, *((w, namespace, id) for id in ids for w in ("entry", "corrected"))]
    )
    until = max((found[target].at for target in whole if target in found), default=0)
    erased = {id for id in ids if ("entry", namespace, id) in found}.union(t.id for t in turns if t.at <= until)
    return erased, {id for id in ids if ("corrected", namespace, id) in found} - erased
