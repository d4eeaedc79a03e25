"""What a back end keeps beside the memories: when something was erased, corrected, pinned or distilled."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from adk_memory._util.caching import Recent

ConversationKey = tuple[str, str | None]
"""A namespace and a session's id."""
NoteKey = tuple[str | None, ...]
"""What happened, the namespace, and mostly an id. docs/architecture.md lists them."""
ALL_OF_IT = "all"
"""In place of a checksum, on the tombstone of a whole namespace."""
BEGUN = "b"
"""In place of a checksum, on the note of a removal that has yet to end."""
REMEMBERED_TURNS = 200_000


class Note(NamedTuple):
    at: float
    value: str | None = None


class TurnPlace(NamedTuple):
    """Where in its conversation a turn stands."""

    position: int
    invocation: str
    fingerprint: str = ""
    """Tells whether the turn has changed, without redacting it again."""


Anchors = Collection[tuple[str | None, TurnPlace]]
"""Each with the id of its session."""


class Notes:
    """Kept in this process. A back end that can store them derives from it."""

    def __init__(self) -> None:
        self._notes: dict[NoteKey, Note] = {}
        self._anchors: Recent[ConversationKey, set[TurnPlace]] = Recent(REMEMBERED_TURNS // 10)

    async def read(self, namespace: str, keys: Collection[NoteKey]) -> Mapping[NoteKey, Note]:
        return {key: self._notes[key] for key in keys if key in self._notes}

    async def write(self, namespace: str, notes: Mapping[NoteKey, Note], anchors: Anchors = ()) -> None:
        self._notes.update(notes)
        for session_id, place in anchors:
            self._anchors.setdefault((namespace, session_id), set()).add(place)

    async def anchors(self, conversation: ConversationKey) -> frozenset[TurnPlace]:
        """The starts of invocations that have no stored text, so that a rewind to one still finds its place."""
        return frozenset(self._anchors.get(conversation) or ())

    async def remove_anchors(self, conversation: ConversationKey, places: Collection[TurnPlace]) -> None:
        self._anchors.setdefault(conversation, set()).difference_update(places)
