"""What the core asks of a place that keeps memories.

A back end only keeps and finds. Checks, redaction, erasure, rewinds and the audit trail are written once, above it.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from adk_memory.caching import Recent
from adk_memory.context.shown import shown_blocks
from adk_memory.core.labels import Labels
from adk_memory.core.records import to_records
from adk_memory.core.removed_values import RemovedValues
from adk_memory.core.retention import Retention
from adk_memory.core.search.index import Index
from adk_memory.core.stored import ConversationKey, Match, StoredEntry, Target, TurnPlace
from adk_memory.core.terms import Names, Vocabulary
from adk_memory.core.wording import Shown
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import UnsupportedError
from adk_memory.observability import Action, AuditEvent, AuditHook, audit_hook, report
from adk_memory.privacy.detection import clear_detection_cache
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.redaction import Redactor

Ability = Literal["facts", "labels", "profile", "namespaces", "rewrite", "forget_session", "forget_user"]

REMEMBERED_TURNS = 200_000
_REMEMBERED_VALUES = _REMEMBERED_PINS = 200_000
_LISTING_SECONDS = 300


class Tombstone(NamedTuple):
    at: float
    checksum: str | None = None
    """Of the erased text."""


class LastSave(NamedTuple):
    turns: list[int]
    """A hash of each, which means nothing outside this process."""
    replaced: bool
    next_position: int


@dataclass(frozen=True, kw_only=True)
class Search:
    text: str
    """Redacted, unless the back end is in this process."""
    words: str
    """What keywords may be made from. Only their digests may leave the process."""
    namespace: str
    limit: int = 10
    filter: MemorySearchFilter | None = None
    labels: Labels | None = None
    history: bool = False


class BackEnd(ABC):
    """By default, tombstones and anchors are kept in this process."""

    unsupported: Mapping[Ability, str] = {}
    """What it cannot do, each with the message that says so."""
    entries_a_write: int | None = None
    """None if it takes any number at once."""
    leaves_behind: str | None = "The service does not say when deleted memories leave its disks."
    """What may stay on disk after an erasure. None if nothing does."""
    is_in_process = False
    has_local_keywords = False
    applies_labels = False
    shows_asked_names = True
    """Whether a result spells out the names that the query did."""
    in_a_turn: Mapping[str, object] = {}
    """The options of a save that a user is waiting for."""

    def __init__(self, redactor: Redactor, audit: AuditHook | None, retention: Retention | None = None) -> None:
        self.redactor = redactor
        self.query_redactor = redactor
        self.retention = retention or Retention(None)
        self.last_saves: Recent[ConversationKey, LastSave] = Recent(REMEMBERED_TURNS, lambda save: 1 + len(save.turns))
        self.known_values: Recent[str, KnownValues] = Recent(_REMEMBERED_VALUES, lambda values: 20 + len(values))
        self.pins: Recent[str, tuple[float, Mapping[str, bool]]] = Recent(_REMEMBERED_PINS, lambda all: 1 + len(all[1]))
        self.shown = Shown()
        self.audit = audit_hook(audit)
        self._removed: Recent[str, tuple[float, RemovedValues]] = Recent(
            _REMEMBERED_VALUES, lambda all: 20 + len(all[1])
        )
        self._anchors: Recent[ConversationKey, frozenset[TurnPlace]] = Recent(
            REMEMBERED_TURNS, lambda all: 1 + len(all)
        )
        self._tombstones: dict[Target, Tombstone] = {}

    @abstractmethod
    async def put(self, entries: Sequence[StoredEntry]) -> None:
        """Each replaces any entry with its id."""

    @abstractmethod
    async def search(self, search: Search) -> list[Match]: ...

    @abstractmethod
    async def get(self, ids: Sequence[str], *, to_erase: bool = False) -> list[StoredEntry]:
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

    async def find(self, namespace: str | None, ids: Sequence[str]) -> list[StoredEntry]:
        """The entries with these ids, to erase or correct. A namespace limits it to its own."""
        return [each for each in await self.get(ids, to_erase=True) if namespace in (None, each.entry.namespace)]

    async def to_erase(self, namespace: str, session_id: str | None) -> list[StoredEntry]:
        """All of a namespace, or of one conversation."""
        return [each async for each in self.scan(namespace, MemorySearchFilter(session_id=session_id), to_erase=True)]

    async def remove_all(self, namespace: str, session_id: str | None, found: Sequence[StoredEntry]) -> None:
        """Empties a namespace, or one conversation, in which `to_erase` has found those entries."""
        await self.remove(found)

    async def turns(self, namespace: str, session_id: str | None) -> list[StoredEntry]:
        found = await self.to_erase(namespace, session_id)
        return [each for each in found if each.turn and each.entry.metadata.session_id == session_id]

    async def facts_from_sources(self, namespace: str) -> list[StoredEntry]:
        """At least all that were derived from other entries."""
        facts = MemorySearchFilter(kind=MemoryKind.SEMANTIC)
        return [each async for each in self.scan(namespace, facts, to_erase=True)]

    async def distill_again(self, corrected: StoredEntry) -> None:  # noqa: B027 - only a vector store has facts
        """Forgets that facts were drawn from it."""

    async def index(self, namespace: str) -> Index:
        """All of a namespace as it now is."""
        vocabulary = Vocabulary(self.redactor.key, namespace)
        records = [record async for each in self.scan(namespace) for record in to_records(each, vocabulary)]
        return await asyncio.to_thread(Index(vocabulary, self.retention).extended, records, vectors=False)

    async def removed_values(self, namespace: str) -> RemovedValues:
        """By default the user's memories are listed for it, now and then. This process knows what it removed itself."""
        listed_at, values = self._removed.get(namespace) or (0, None)
        if values is None or time.time() > listed_at + _LISTING_SECONDS:
            can_list = not (self.is_in_process or "forget_user" in self.unsupported)
            found = await self.to_erase(namespace, None) if can_list else []
            names = {suffix: terms for each in found for suffix, terms in each.names.items()}
            values = RemovedValues(Vocabulary(self.redactor.key, namespace))
            values = values.with_those_of((each.entry.content for each in found), names)
            self._removed.put(namespace, (time.time(), values))
        return values

    async def names_behind(self, namespace: str, suffixes: Collection[str]) -> Names:
        return {}

    async def tombstones(self, namespace: str, targets: Collection[Target]) -> Mapping[Target, Tombstone]:
        return {target: self._tombstones[target] for target in targets if target in self._tombstones}

    async def put_tombstones(self, namespace: str, tombstones: Mapping[Target, Tombstone]) -> None:
        self._tombstones.update(tombstones)

    async def anchors(self, conversation: ConversationKey) -> frozenset[TurnPlace]:
        """The starts of invocations that have no stored text, so that a rewind to one still finds its place."""
        return self._anchors.get(conversation) or frozenset()

    async def put_anchors(self, conversation: ConversationKey, places: Collection[TurnPlace]) -> None:
        self._anchors.put(conversation, (await self.anchors(conversation)).union(places))

    async def remove_anchors(self, conversation: ConversationKey, places: Collection[TurnPlace]) -> None:
        self._anchors.put(conversation, (await self.anchors(conversation)).difference(places))

    def is_option(self, key: str, value: object) -> bool:
        """Whether this item of custom metadata steers the back end, and so must reach it as it is."""
        return False

    def drop_copies(self, namespace: str) -> None:
        self.last_saves.clear(only=lambda conversation: conversation[0] == namespace)
        shown_blocks.clear(only=lambda key: key[0] == namespace)
        self._removed.pop(namespace)
        clear_detection_cache()

    def require(self, ability: Ability) -> None:
        if ability in self.unsupported:
            raise UnsupportedError(self.unsupported[ability])

    def known(self, namespace: str) -> KnownValues:
        """What this process has removed for that user. It goes from their later texts and queries too."""
        return self.known_values.put(namespace, self.known_values.setdefault(namespace, KnownValues()))  # It grows.

    def report(self, action: Action, entries: Sequence[StoredEntry], *owners: str) -> None:
        """One audit event for each namespace of the entries, and for each of `owners` even if it has none."""
        if self.audit is None:
            return
        by_owner = defaultdict[str, list[StoredEntry]](list, {owner: [] for owner in owners})
        for each in entries:
            by_owner[each.entry.namespace].append(each)
        for namespace, own in by_owner.items():
            total, ids = Counter[str](), [each.id for each in own if each.id]
            for each in own:
                total.update(each.identifiers)
            event = AuditEvent(action=action, namespace=namespace, records=len(own), identifiers=dict(total), ids=ids)
            report(self.audit, event)
