"""An entry after redaction: the only form in which a back end meets one."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from adk_memory.core.terms import Names
from adk_memory.entries import MemoryEntry, MemorySearchFilter
from adk_memory.privacy.keys import Key
from adk_memory.stores.base import Record

ConversationKey = tuple[str, str | None]
"""A namespace and a session's id."""
Target = tuple[str | None, ...]
"""What was erased: `("namespace", namespace)`, `("session", namespace, id)` or `("entry", namespace, id)`.

`("withdrawn", namespace, id)` is a turn that was rewound or blocked, `("corrected", namespace, id)` one whose first
words must not return, and `("anything", namespace)` the last removal. Pins are noted in the same way.
"""


class TurnPlace(NamedTuple):
    """Where in its conversation a turn stands."""

    position: int
    invocation: str
    fingerprint: str = ""
    """Tells whether the turn has changed, without redacting it again."""


@dataclass(frozen=True, kw_only=True)
class StoredEntry:
    entry: MemoryEntry = field(repr=False)
    key: str | None = None
    """The fingerprint of the key behind its pseudonyms, `names` and `sealed`."""
    turn: TurnPlace | None = None
    identifiers: Mapping[str, int] = field(default_factory=dict)
    """How many of each type were removed."""
    names: Names = field(default_factory=dict)
    sealed: str = ""
    built_on: Sequence[str] = ()
    """Of a reply or a tool's note: marks of the memories that the model had been shown, and whose words it uses."""
    corrected_at: float | None = None
    given_id: str | None = field(default=None, repr=False)
    """The caller's own id for it. That may identify someone, so it never leaves the process."""
    records: Sequence[Record] = ()
    """In a vector store, what it was read from or will be written as."""
    leftovers: Sequence[str] = ()
    """The records of a longer entry that it replaces."""

    @property
    def id(self) -> str:
        return self.entry.id

    def passes(self, filter: MemorySearchFilter | None) -> bool:
        about, at = self.entry.metadata, self.entry.created_at.timestamp()
        return Record(
            id="", namespace="", vector=(), kind=about.kind, session_id=about.session_id, created_at=at
        ).passes(filter)

    def unsealed(self, key: Key) -> tuple[MemoryEntry, Mapping[str, str]]:
        """The entry as it was said, and if it is long, the values behind its pseudonyms."""
        entry = self.entry
        content, author, custom, *rest = json.loads(key.unseal(self.sealed, scope=entry.namespace, record_id=entry.id))
        said = replace(entry, content=content, metadata=replace(entry.metadata, author=author, custom=custom))
        return said, rest[0] if rest else {}


@dataclass(frozen=True)
class Match:
    stored: StoredEntry
    signals: Mapping[str, float]
    passage: str | None = None
