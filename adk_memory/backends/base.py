"""What the core asks of a place that keeps memories.

A back end only keeps and finds. Checks, redaction, erasure, rewinds and the audit trail are written once, above it.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from adk_memory.backends.keywords import Names
from adk_memory.backends.notes import Notes, TurnPlace
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata, MemorySearchFilter, role_of
from adk_memory.privacy.keys import Key
from adk_memory.privacy.redaction import Redactor
from adk_memory.stores.base import Record

Ability = Literal["facts", "labels", "profile", "namespaces", "rewrite", "forget_session", "forget_user"]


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
    facts: Sequence[Mapping[str, Any]] | None = None
    """Its clauses that say something lasting, as `recall.reader.Clause` writes them. None if it is still to be read."""
    given_id: str | None = field(default=None, repr=False)
    """The caller's own id for it. That may identify someone, so it never leaves the process."""
    records: Sequence[Record] = ()
    """In a vector store, what it was read from or will be written as."""
    replaces: bool = False
    """The store holds or has held an entry with its id."""

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def is_unread(self) -> bool:
        return self.facts is None and may_state_facts(self.entry.metadata)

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


@dataclass(frozen=True, kw_only=True)
class Search:
    text: str
    """Redacted, unless the back end is in this process."""
    words: str
    """What keywords may be made from. Only their digests may leave the process."""
    namespace: str
    limit: int = 10
    filter: MemorySearchFilter | None = None


@dataclass(frozen=True)
class Labels:
    """The forms in which the wanted author and metadata may be stored. Any one of each will do."""

    authors: Sequence[str] = field(repr=False)
    customs: Sequence[Mapping[str, Any]] = field(repr=False)

    def are_on(self, author: str | None, custom: Mapping[str, Any]) -> bool:
        has_custom = any(wanted.items() <= custom.items() for wanted in self.customs)
        return has_custom and (not self.authors or author in self.authors)


class BackEnd(ABC):
    """The five abstract methods are all that one must have."""

    unsupported: Mapping[Ability, str] = {}
    """What it cannot do, each with the message that says so."""
    entries_a_write: int | None = None
    """None if it takes any number at once."""
    leaves_behind: str | None = "The service does not say when deleted memories leave its disks."
    """What may stay on disk after an erasure. None if nothing does."""
    is_in_process = False
    has_local_keywords = False
    shows_asked_names = True
    """Whether a result spells out the names that the query did."""
    in_a_turn: Mapping[str, object] = {}
    """The options of a save that a user is waiting for."""

    def __init__(self, redactor: Redactor) -> None:
        self.redactor = redactor
        self.notes = Notes()
        self.on_late_failure: Callable[[str], None] = lambda _: None
        """To call with the namespace, if a write fails after `put` has returned."""

    @abstractmethod
    async def put(self, entries: Sequence[StoredEntry]) -> None:
        """Each replaces any entry with its id."""

    @abstractmethod
    async def get(
        self, ids: Sequence[str], namespace: str | None = None, *, to_erase: bool = False
    ) -> list[StoredEntry]:
        """`to_erase` includes what has expired or is half written, and may leave out the end of a long text."""

    @abstractmethod
    def scan(
        self, namespace: str | None, filter: MemorySearchFilter | None = None, *, to_erase: bool = False
    ) -> AsyncIterator[StoredEntry]: ...

    @abstractmethod
    async def remove(self, entries: Sequence[StoredEntry]) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def open(self) -> None:  # noqa: B027 - most have nothing to check
        """Checks that the back end fits the settings."""

    async def prepare(self, entries: Sequence[StoredEntry]) -> Sequence[StoredEntry]:
        """The slow part of a write, which may still be cancelled."""
        return entries

    async def turns(self, namespace: str, session_id: str | None) -> list[StoredEntry]:
        found = self.scan(namespace, MemorySearchFilter(session_id=session_id), to_erase=True)
        return [each async for each in found if each.turn and each.entry.metadata.session_id == session_id]

    async def clear(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        """Empties a namespace, or one conversation, in which a scan has found those entries."""
        await self.remove(found)

    async def scrub(self) -> None:  # noqa: B027 - few can
        """Takes the bytes of what was removed or replaced off the disk."""

    def is_option(self, key: str, value: object) -> bool:
        """Whether this item of custom metadata steers the back end, and so must reach it as it is."""
        return False

    def drop_cache(self, namespace: str) -> None:  # noqa: B027 - not all have one
        """Forgets what this process holds of texts that may have been erased."""


class RankingBackEnd(BackEnd):
    """One that embeds and ranks for itself. Over a vector store, `recall` does."""

    @abstractmethod
    async def search(self, search: Search) -> list[tuple[StoredEntry, float]]:
        """With their scores, the best first."""


def may_state_facts(about: MemoryMetadata) -> bool:
    return about.kind == MemoryKind.SEMANTIC or (about.kind == MemoryKind.EPISODIC and role_of(about) == "user")
