"""All of a user's rows, held in this process. One request brings them up to date, however many they are."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from adk_memory._util.caching import Recent
from adk_memory.backends.look import current_look, look_again
from adk_memory.backends.mem0 import rows
from adk_memory.backends.mem0.client import Mem0Client, Mem0Row
from adk_memory.backends.notes import BEGUN

_HELD_ROWS = 60_000
_TRUSTED_SECONDS = 300  # Someone may have deleted a row by hand.
_OVERLAP_SECONDS = 300  # A queued row shows late, and a writer takes back a row that an erasure has overtaken.


@dataclass(frozen=True)
class _Listing:
    rows: Mapping[str, Mem0Row]
    listed_at: float


class Listings:
    def __init__(self, client: Mem0Client) -> None:
        self._client = client
        self._held: Recent[str, _Listing] = Recent(_HELD_ROWS, lambda listing: 1 + len(listing.rows))

    async def current(self, namespace: str) -> Sequence[Mem0Row]:
        """Its memories, their parts and its notes."""
        read = look.read if (look := current_look()) else {}
        if (self, namespace) not in read:
            read[self, namespace] = self._held.put(namespace, await self._listed(namespace))
        return list(read[self, namespace].rows.values())

    async def last(self, namespace: str) -> Sequence[Mem0Row]:
        """As they were last read."""
        held = self._held.get(namespace)
        return list(held.rows.values()) if held else await self.current(namespace)

    def drop(self, namespace: str) -> None:
        self._held.pop(namespace)
        look_again()

    async def _listed(self, namespace: str) -> _Listing:
        owner, held, now = rows.scope_tags(namespace), self._held.get(namespace), time.monotonic()
        wanted = [owner, rows.on_parts(owner), {rows.NOTE_FOR: owner[rows.OWNER]}]
        if held and held.rows and now < held.listed_at + _TRUSTED_SECONDS and not _is_erasing(namespace, held):
            since = max(row.at for row in held.rows.values()) - _OVERLAP_SECONDS
            recent = {row.id: row for row in await self._client.find(*wanted, since=since)}
            # Older rows are deleted only after a note.
            if all(id in held.rows for id, row in recent.items() if rows.NOTE in row.tags):
                return _Listing({id: row for id, row in held.rows.items() if row.at < since} | recent, held.listed_at)
        return _Listing({row.id: row for row in await self._client.find(*wanted)}, now)


def _is_erasing(namespace: str, held: _Listing) -> bool:
    note = rows.notes_in(held.rows.values()).get(rows.target_tag(("anything", namespace)))
    return note is not None and note.value == BEGUN
