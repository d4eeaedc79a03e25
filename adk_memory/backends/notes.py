"""What a back end keeps beside the memories: when something was erased, corrected, pinned or distilled."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from adk_memory._util.caching import Recent

ConversationKey = tuple[str, str | None]
"""A namespace and a session's id."""
NoteKey = tuple[str | None, ...]
"""What happened, the namespace, and mostly an id. docs/architecture.md lists them."""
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


class Notes:
    """Kept in this process. A back end that can store them derives from it."""

    def __init__(self) -> None:
        self._notes: dict[NoteKey, Note] = {}
        self._anchors: Recent[ConversationKey, frozenset[TurnPlace]] = Recent(
            REMEMBERED_TURNS, lambda all: 1 + len(all)
        )

    async def read(self, namespace: str, keys: Collection[NoteKey]) -> Mapping[NoteKey, Note]:
        return {key: self._notes[key] for key in keys if key in self._notes}

    async def write(self, namespace: str, notes: Mapping[NoteKey, Note]) -> None:
        self._notes.update(notes)

    async def anchors(self, conversation: ConversationKey) -> frozenset[TurnPlace]:
        """The starts of invocations that have no stored text, so that a rewind to one still finds its place."""
        return self._anchors.get(conversation) or frozenset()

    async def change_anchors(
        self, conversation: ConversationKey, *, add: Collection[TurnPlace] = (), remove: Collection[TurnPlace] = ()
    ) -> None:
        self._anchors.put(conversation, (await self.anchors(conversation)).union(add).difference(remove))
