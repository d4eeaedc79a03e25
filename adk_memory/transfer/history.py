"""Taking in conversations that happened before this memory was there to hear them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from adk_memory._util.batching import batches
from adk_memory._util.workers import on_worker
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import digest
from adk_memory.entries import MemoryMetadata, user_namespace
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.drafts import Draft, check_draft, turn_entry_id
from adk_memory.longterm.erasure import erase_entries
from adk_memory.longterm.memory import VectorMemory
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.privacy.redaction import Redactor
from adk_memory.transfer.intake import Tally
from adk_memory.turns import Turn, with_leads

_BATCH = 32
_MOST_BATCHES = 50  # Each one reads back the conversation so far.


@dataclass(frozen=True)
class History:
    app_name: str
    user_id: str
    session_id: str | None
    """An empty one follows from what the turns say."""
    turns: Sequence[Turn]
    """Those that hold text and were not rewound. One with an empty id gets an id from what it says."""
    rewound: Sequence[str] = ()
    """The ids of the turns that were."""
    has_local_ids: bool = False
    """Its ids are unique only in its file, as line numbers are."""


async def import_history(
    history: History, memory: VectorMemory, namespace: str, tally: Tally, advance: Callable[[int], None]
) -> None:
    """Saves turns under the ids that the live service gives them. Turns stored since the history ended stay."""
    back_end, session_id = memory.back_end, history.session_id
    catalog, redactor = back_end.catalog, back_end.redactor
    await back_end.open()  # Ids come from the store's first key, which only the store can name.
    acceptable = [turn for turn in history.turns if _is_acceptable(turn)]
    if session_id == "":
        session_id = f"imported-{digest([await _text_digest(t.text, redactor, namespace) for t in acceptable])[:12]}"
    if session_id is not None and namespace != (own := user_namespace(history.app_name, history.user_id)):
        session_id = f"{own}/{session_id}"  # As the live service has it, where users share a namespace.
    if rewound := await back_end.get(
        [turn_entry_id(namespace, session_id, id) for id in history.rewound], to_erase=True
    ):
        tally.removed += await erase_entries(memory, namespace, rewound, for_good=False)

    conversation, repeats = Conversation(memory, namespace, session_id), Counter[str]()
    tally.read += len(history.turns)
    tally.refused += len(history.turns) - len(acceptable)
    for batch in batches(acceptable, max(_BATCH, len(acceptable) // _MOST_BATCHES)):
        turns: dict[str, Turn] = {}
        for turn in await _with_free_ids(batch, conversation) if history.has_local_ids else batch:
            if not turn.id:
                repeats[id := digest(await _text_digest(turn.text, redactor, namespace), turn.invocation)] += 1
                turn = replace(turn, id=f"{id}-{repeats[id]}")
            turns.setdefault(conversation.entry_id(turn), turn)
        present = await catalog.get(list(turns))
        if new := {id: turn for id, turn in turns.items() if id not in present}:
            await conversation.add(list(new.values()))
        added = len(await catalog.get(list(new)))
        tally.present += len(batch) - len(new)
        tally.added += added
        tally.verified += len(batch) - len(new) + added
        tally.erased += len(new) - added
        advance(len(batch))


async def _with_free_ids(turns: Sequence[Turn], conversation: Conversation) -> list[Turn]:
    """A turn whose id another message has gets one from what it says. An erased id stays, and keeps its turn out."""
    back_end, namespace = conversation.keeper.back_end, conversation.namespace
    held = {each.id: each for each in await back_end.get([conversation.entry_id(turn) for turn in turns if turn.id])}

    async def with_free_id(turn: Turn) -> Turn:
        stored = held.get(conversation.entry_id(turn))
        if stored is None or await _is_the_same(turn, stored, conversation):
            return turn
        text = await _text_digest(turn.text, back_end.redactor, namespace)
        return replace(turn, id=f"{turn.id}-{digest(text, turn.invocation)}")

    return [await with_free_id(turn) for turn in with_leads(turns)]


async def _is_the_same(turn: Turn, stored: StoredEntry, conversation: Conversation) -> bool:
    redactor, place = conversation.keeper.redactor, stored.turn
    if place is None or (
        place.invocation != turn.invocation and abs(stored.entry.created_at.timestamp() - turn.at) > 1
    ):
        return False
    if redactor.mode != "redact" and stored.key == redactor.fingerprint:
        return place.fingerprint == conversation.fingerprint(turn)
    redacted = await on_worker(lambda: redactor.within(conversation.namespace).text(turn.text, turn.lead))
    return as_plain_tags(redacted.value) == as_plain_tags(stored.entry.content)


async def _text_digest(text: str, redactor: Redactor, namespace: str) -> str:
    """Stands for a text in an id. An unkeyed digest of the words as they were said would let a value be guessed."""
    if redactor.key is not None:
        return redactor.key.layers[-1].digest(f"import:{text}", scope=namespace).hex()  # No rotation changes an id.
    return digest((await on_worker(lambda: redactor.within(namespace).text(text))).value)


def _is_acceptable(turn: Turn) -> bool:
    try:
        check_draft(Draft(turn.text, MemoryMetadata(author=turn.author)))
    except InvalidInputError:
        return False
    return True
