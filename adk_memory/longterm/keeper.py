"""What every operation on long-term memory works with: the back end, the audit trail, and what this process knows."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from adk_memory._util.caching import Recent
from adk_memory.backends.base import Ability, BackEnd, StoredEntry
from adk_memory.backends.keywords import RemovedValues, Vocabulary
from adk_memory.backends.notes import REMEMBERED_TURNS, ConversationKey
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.records import from_records, to_records
from adk_memory.backends.vector.retention import Retention
from adk_memory.context.shown import shown_blocks
from adk_memory.entries import MemoryEntry, MemorySearchFilter
from adk_memory.errors import UnsupportedError
from adk_memory.longterm.copies import Shown
from adk_memory.observability import Action, AuditEvent, AuditHook, audit_hook, report
from adk_memory.privacy.detect.detection import clear_detection_cache
from adk_memory.privacy.keys import require_same_key
from adk_memory.privacy.known_values import KnownValues
from adk_memory.recall.search import Searcher

_REMEMBERED_VALUES = _REMEMBERED_PINS = 200_000
_LISTING_SECONDS = 300

Readable = tuple[MemoryEntry, Mapping[str, str] | None]
"""An entry, and if it was unsealed, the values behind its pseudonyms."""


class LastSave(NamedTuple):
    turns: list[int]
    """A hash of each, which means nothing outside this process."""
    replaced: bool
    next_position: int


class Keeper:
    """For this package's own use. Only `longterm`, `facts` and `transfer` may touch `back_end`."""

    def __init__(self, back_end: BackEnd, audit: AuditHook | None = None) -> None:
        self.back_end = back_end
        self.notes = back_end.notes
        self.redactor = self.query_redactor = back_end.redactor
        self.retention = back_end.retention if isinstance(back_end, VectorBackEnd) else Retention(None)
        self.searcher = Searcher(back_end) if isinstance(back_end, VectorBackEnd) else None
        self.audit = audit_hook(audit)
        self.shown = Shown()
        self.last_saves: Recent[ConversationKey, LastSave] = Recent(REMEMBERED_TURNS, lambda save: 1 + len(save.turns))
        self.taken_back: Recent[ConversationKey, tuple[float, set[str], set[str]]] = Recent(10_000)
        """As of a removal, the ids of each conversation's erased turns and of its corrected ones."""
        self.known_values: Recent[str, KnownValues] = Recent(_REMEMBERED_VALUES, lambda values: 20 + len(values))
        self.pins: Recent[str, tuple[float, Mapping[str, bool]]] = Recent(_REMEMBERED_PINS, lambda all: 1 + len(all[1]))
        self._removed: Recent[str, tuple[float, RemovedValues]] = Recent(
            _REMEMBERED_VALUES, lambda all: 20 + len(all[1])
        )
        self._read_late: Recent[str, dict[str, Any]] = Recent(_REMEMBERED_VALUES, lambda all: 1 + len(all))
        back_end.on_late_failure = self.drop_copies

    @property
    def leaves_behind(self) -> str | None:
        """What may stay on disk after an erasure. None if nothing does."""
        return self.back_end.leaves_behind

    @property
    def in_a_turn(self) -> Mapping[str, object]:
        """The options of a save that a user is waiting for."""
        return self.back_end.in_a_turn

    @property
    def unsupported(self) -> Mapping[Ability, str]:
        """What the back end cannot do, each with the message that says so."""
        return self.back_end.unsupported

    def can(self, ability: Ability) -> bool:
        return ability not in self.unsupported

    def require(self, ability: Ability) -> None:
        if not self.can(ability):
            raise UnsupportedError(self.unsupported[ability])

    async def open(self) -> None:
        """Checks that the back end fits the settings."""
        await self.back_end.open()

    async def held(self, namespace: str, session_id: str | None = None) -> list[StoredEntry]:
        """All that erasing a namespace or one conversation would take. A long text may lack its end."""
        found = self.back_end.scan(namespace, MemorySearchFilter(session_id=session_id), to_erase=True)
        return [each async for each in found]

    async def held_in_full(self, namespace: str) -> list[StoredEntry]:
        if not isinstance(self.back_end, VectorBackEnd):
            return await self.held(namespace)
        heads = [head async for head in self.back_end.catalog.heads(namespace)]
        return list(map(from_records, await self.back_end.catalog.whole(heads)))

    async def stored(self, ids: Sequence[str]) -> list[StoredEntry]:
        return await self.back_end.get(ids)

    async def index(self, namespace: str) -> Index:
        """All of a namespace as it now is."""
        if isinstance(self.back_end, VectorBackEnd):
            return await self.back_end.index(namespace)
        vocabulary = Vocabulary(self.redactor.key, namespace)
        late = self._read_late.get(namespace) or {}
        entries = [replace(e, facts=late.get(e.id)) if e.is_unread else e async for e in self.back_end.scan(namespace)]
        records = [record for each in entries for record in to_records(each, vocabulary)]
        return await asyncio.to_thread(Index(vocabulary, self.retention).extended, records, vectors=False)

    async def add_facts(self, entries: Sequence[StoredEntry]) -> None:
        """To entries of one namespace that were saved without. Only a vector store can be rewritten safely."""
        namespace, facts = entries[0].entry.namespace, {each.id: each.facts for each in entries}
        if isinstance(self.back_end, VectorBackEnd):
            await self.back_end.add_facts(entries)
        else:
            self._read_late.put(namespace, {**(self._read_late.get(namespace) or {}), **facts})

    async def removed_values(self, namespace: str) -> RemovedValues:
        """A hosted service is listed for it now and then. This process knows what it has removed itself."""
        if isinstance(self.back_end, VectorBackEnd):
            return (await self.index(namespace)).removed
        listed_at, values = self._removed.get(namespace) or (0, None)
        if values is None or time.time() > listed_at + _LISTING_SECONDS:
            found = await self.held(namespace) if self.can("forget_user") and not self.back_end.is_in_process else []
            names = {suffix: terms for each in found for suffix, terms in each.names.items()}
            values = RemovedValues(Vocabulary(self.redactor.key, namespace))
            values = values.with_those_of((each.entry.content for each in found), names)
            self._removed.put(namespace, (time.time(), values))
        return values

    def known(self, namespace: str) -> KnownValues:
        """What this process has removed for that user. It goes from their later texts and queries too."""
        return self.known_values.put(namespace, self.known_values.setdefault(namespace, KnownValues()))  # It grows.

    def drop_copies(self, namespace: str) -> None:
        self.last_saves.clear(only=lambda conversation: conversation[0] == namespace)
        shown_blocks.clear(only=lambda key: key[0] == namespace)
        self._removed.pop(namespace)
        self._read_late.pop(namespace)
        self.back_end.drop_cache(namespace)
        clear_detection_cache()

    def reveal(self, found: Sequence[StoredEntry]) -> list[Readable]:
        """Each entry as the mode lets it be read."""
        for each in found:
            require_same_key("A memory", each.key, self.redactor.key)
        key = self.redactor.key if self.redactor.mode == "reversible" else None
        read: list[Readable] = [each.unsealed(key) if key and each.sealed else (each.entry, None) for each in found]
        self.report("reveal", [each for each in found if key and each.sealed])
        return read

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
