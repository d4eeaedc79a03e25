"""Taking in conversations that happened before this memory was there to hear them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from adk_memory.core.conversations import Conversations, Turn, turn_entry_id
from adk_memory.core.drafts import Draft, check_draft
from adk_memory.core.terms import digest
from adk_memory.core.threads import on_saving_thread
from adk_memory.core.vector_memory import VectorMemory
from adk_memory.entries import MemoryMetadata, user_namespace
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.redaction import Redactor
from adk_memory.transfer.intake import Tally

_BATCH = 32
_MOST_BATCHES = 50  # Each one reads back the conversation so far.
_ROLES = ("user", "model", "assistant")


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
    has_speakers: bool = False
    """True where an author that is not a role is a person. In ADK's own events it is an agent."""


async def import_history(
    history: History, memory: VectorMemory, namespace: str, tally: Tally, advance: Callable[[int], None]
) -> None:
    """Saves turns under the ids that the live service gives them. Turns stored since the history ended stay."""
    catalog, session_id = memory._catalog, history.session_id
    if session_id == "":
        marks = [await _mark(turn.text, catalog.redactor, namespace) for turn in filter(_is_acceptable, history.turns)]
        session_id = f"imported-{digest(marks)[:12]}"
    if session_id is not None and namespace != (own := user_namespace(history.app_name, history.user_id)):
        session_id = f"{own}/{session_id}"  # As the live service has it, where users share a namespace.
    rewound = await catalog.get([turn_entry_id(namespace, session_id, id) for id in history.rewound])
    if rewound:
        tally.removed += await memory._eraser.erase_entries(namespace, list(rewound.values()), for_good=False)

    conversations, repeats = Conversations(memory), Counter[str]()
    size = max(_BATCH, len(history.turns) // _MOST_BATCHES)
    for start in range(0, len(history.turns), size):
        batch = history.turns[start : start + size]
        turns: dict[str, Turn] = {}
        for turn in filter(_is_acceptable, batch):
            id = turn.id or await _derived_id(turn, catalog.redactor, namespace, repeats)
            turns.setdefault(turn_entry_id(namespace, session_id, id), replace(turn, id=id))
        acceptable = sum(map(_is_acceptable, batch))
        present = await catalog.get(list(turns))
        new = {id: turn for id, turn in turns.items() if id not in present}
        if history.has_speakers:
            new = {id: await _without_speaker(turn, catalog.redactor, namespace) for id, turn in new.items()}
        if new:
            await conversations.extend(list(new.values()), namespace=namespace, session_id=session_id, custom={})
        added = len(await catalog.get(list(new)))
        tally.read += len(batch)
        tally.refused += len(batch) - acceptable
        tally.present += acceptable - len(new)
        tally.added += added
        tally.verified += acceptable - len(new) + added
        tally.erased += len(new) - added
        advance(len(batch))


async def _mark(text: str, redactor: Redactor, namespace: str) -> str:
    """Stands for a text in an id. An unkeyed digest of the words as they were said would let a value be guessed."""
    if redactor.key is not None:
        return redactor.key.digest(f"import:{text}", scope=namespace).hex()
    return digest((await on_saving_thread(lambda: redactor.redact([text], scope=namespace)))[0].value)


def _is_acceptable(turn: Turn) -> bool:
    try:
        check_draft(Draft(turn.text, MemoryMetadata(author=turn.author)))
    except InvalidInputError:
        return False
    return True


async def _derived_id(turn: Turn, redactor: Redactor, namespace: str, repeats: Counter[str]) -> str:
    mark = await _mark(turn.text, redactor, namespace)
    id = digest(mark, turn.invocation)
    repeats[id] += 1
    return f"{id}-{repeats[id]}"


async def _without_speaker(turn: Turn, redactor: Redactor, namespace: str) -> Turn:
    """The live service takes a one-word author for an agent's name, and would keep it."""
    if turn.author in _ROLES:
        return turn
    [author] = await on_saving_thread(lambda: redactor.redact([turn.author], scope=namespace, labels=["author_name"]))
    return replace(turn, author=author.value)
