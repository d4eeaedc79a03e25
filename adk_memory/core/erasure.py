"""Erasing so that it stays erased.

An eraser leaves tombstones and then deletes. A writer writes and then looks for tombstones. So in any order of events,
and across processes, one of the two sees the other.
"""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from adk_memory.core.back_end import BackEnd, Tombstone
from adk_memory.core.chunks import split_chunks
from adk_memory.core.copies import copies_in
from adk_memory.core.drafts import Draft, given_id, is_key, turn_entry_id
from adk_memory.core.stored import StoredEntry, Target, TurnPlace
from adk_memory.core.terms import digest
from adk_memory.entries import MemoryEntry, MemoryKind
from adk_memory.errors import InvalidInputError

logger = logging.getLogger(__name__)

ReadTombstones = Callable[[str, Collection[Target]], Awaitable[Mapping[Target, Tombstone]]]

ALL_OF_IT = "all"
"""In place of a checksum, on the tombstone of a whole namespace."""
CLOCK_SKEW = 300.0
"""By how many seconds two machines' clocks may differ."""


@dataclass(frozen=True)
class PendingWrite:
    """An entry on its way in. Any erasure of it after `since`, or of a source after that was said, rules it out."""

    id: str
    session_id: str | None
    since: float
    sources: Mapping[str, float] = field(default_factory=dict)
    checksum: str | None = None
    """Of history, which may come again under a new date."""
    undone_rewinds: Collection[float] | None = None
    """Of a turn that stays out if it was withdrawn, unless that was by the rewind of one of these times."""
    rewrites: bool = False
    """It puts back what was read at `since`, so a rewind or a correction after that rules it out too."""
    is_history: bool = False
    """It stays out if it was ever corrected."""

    @classmethod
    def of(cls, entry: Draft | MemoryEntry, since: float | None = None) -> Self:
        sources = {id: date.timestamp() for id, date in entry.metadata.sources.items()}
        return cls(entry.id, entry.metadata.session_id, since or entry.created_at.timestamp(), sources)

    def targets(self, namespace: str) -> dict[Target, float]:
        """Each with the time from which its erasure counts."""
        return {
            ("namespace", namespace): min([self.since, *self.sources.values()]),
            ("session", namespace, self.session_id): self.since,
            **{("entry", namespace, id): at for id, at in {self.id: self.since, **self.sources}.items()},
            **({} if self.undone_rewinds is None else {("withdrawn", namespace, self.id): -math.inf}),
            **({("corrected", namespace, self.id): -math.inf} if self.is_history else {}),
            **{(cause, namespace, self.id): self.since for cause in ("withdrawn", "corrected") if self.rewrites},
        }

    def overtaken_by(self, tombstones: Mapping[Target, Tombstone], namespace: str) -> dict[Target, Tombstone]:
        return {
            target: each
            for target, since in self.targets(namespace).items()
            if (each := tombstones.get(target)) and each.at not in (self.undone_rewinds or ())
            if since <= each.at or (self.checksum is not None and self.checksum == each.checksum)
        }

    def after(self, tombstones: Mapping[Target, Tombstone], namespace: str) -> Self:
        """As made after those erasures, whatever the clocks say."""
        times = [each.at for target in self.targets(namespace) if (each := tombstones.get(target))]
        return replace(self, since=max([self.since, *(math.nextafter(at, math.inf) for at in times)]))


async def tombstones_for(
    read: ReadTombstones, namespace: str, writes: Collection[PendingWrite]
) -> Mapping[Target, Tombstone]:
    return await read(namespace, {target for write in writes for target in write.targets(namespace)}) if writes else {}


async def ruled_out(read: ReadTombstones, namespace: str, writes: Collection[PendingWrite]) -> set[str]:
    """The ids of the writes that an erasure has overtaken."""
    found = await tombstones_for(read, namespace, writes)
    return {write.id for write in writes if write.overtaken_by(found, namespace)}


def report_close_calls(tombstones: Mapping[Target, Tombstone], namespace: str, writes: Iterable[PendingWrite]) -> None:
    """Warns of the writes that only their dates rule out, if a clock that is behind could explain those."""

    def is_close(write: PendingWrite) -> bool:
        causes = write.overtaken_by(tombstones, namespace)
        return bool(causes) and all(
            target[0] in ("namespace", "session") and (each.at < write.since + CLOCK_SKEW or each.at > time.time())
            for target, each in causes.items()
        )

    if count := sum(map(is_close, writes)):
        logger.warning(
            "%d memories were not saved: they are dated shortly before their user or session was erased. "
            "If they are in fact later, the clock that dated them is behind.",
            count,
        )


async def last_removal(back_end: BackEnd, namespace: str) -> float:
    """When something was last removed, by any process, or 0. What was read before then may be gone."""
    found = await back_end.tombstones(namespace, [("anything", namespace)])
    return max((each.at for each in found.values()), default=0.0)


def checksum(stored: StoredEntry) -> str:
    """Sixteen bits: enough to tell a replay from new words under a reused id, too few to say what the words were."""
    return digest(stored.records[0].text if stored.records else split_chunks(stored.entry.content)[0])[:4]


async def erase_ids(back_end: BackEnd, ids: Sequence[str], namespace: str | None = None, *, copies: bool = True) -> int:
    """Erases entries and the facts derived from them, and counts both. A namespace limits it to its own."""
    by_namespace = defaultdict(list)
    for each in await back_end.find(namespace, possible_ids(ids)):
        by_namespace[each.entry.namespace].append(each)
    if not by_namespace:
        await back_end.remove([])  # This may be the retry of an erasure whose bytes had to wait.
    return sum([await erase_entries(back_end, *each, copies=copies) for each in by_namespace.items()])


async def erase_named(back_end: BackEnd, namespace: str, id: str) -> int:
    if found := await find_named(back_end, namespace, id):
        return await erase_entries(back_end, namespace, found)
    await back_end.remove([])
    return 0


async def find_named(back_end: BackEnd, namespace: str, id: str) -> list[StoredEntry]:
    """Takes the id of a search result, or the id that the event or memory had when it was added."""
    if found := await back_end.find(namespace, possible_ids([id, given_id(namespace, id)])):
        return found
    entries = back_end.scan(namespace, to_erase=True)
    return [each async for each in entries if each.id == turn_entry_id(namespace, each.entry.metadata.session_id, id)]


async def erase_entries(
    back_end: BackEnd, namespace: str, entries: Sequence[StoredEntry], *, for_good: bool = True, copies: bool = True
) -> int:
    """Unless it is for good, they may be saved again, and their copies stay. The count leaves copies out."""
    if for_good:
        await _leave_tombstones(back_end, namespace, entries)
    try:
        count = await erase_dependents(back_end, namespace, entries, copies=copies and for_good)
        await back_end.remove(entries)
    finally:
        is_personal = any(each.entry.metadata.kind != MemoryKind.KNOWLEDGE for each in entries)
        await note_removal(back_end, namespace) if is_personal else back_end.drop_copies(namespace)
    back_end.report("erase", entries)
    return count + len(entries)


async def erase_all(back_end: BackEnd, namespace: str, session_id: str | None) -> int:
    """Erases a namespace, or one conversation of it. Nothing said before now can be saved to it again."""
    back_end.require("forget_user" if session_id is None else "forget_session")
    target = ("namespace", namespace) if session_id is None else ("session", namespace, session_id)
    began = Tombstone(time.time(), ALL_OF_IT if session_id is None else None)
    await back_end.put_tombstones(namespace, {target: began})
    found = await back_end.to_erase(namespace, session_id)
    if back_end.entries_a_write is None:  # Elsewhere each would cost a request.
        await _leave_tombstones(back_end, namespace, [each for each in found if session_id or each.turn], began.at)
    try:
        count = 0 if session_id is None else await erase_dependents(back_end, namespace, found)
        await back_end.remove_all(namespace, session_id, found)
    finally:
        await note_removal(back_end, namespace)
    if session_id is None:
        back_end.known_values.pop(namespace)
    back_end.report("erase", found, namespace)
    return count + len(found)


async def erase_dependents(
    back_end: BackEnd,
    namespace: str,
    sources: Sequence[StoredEntry],
    *,
    copies: bool = True,
    spared: Collection[str] = (),
) -> int:
    """Counts the facts. They go first, the last found first: if this is cut short, what stays still leads to them."""
    facts = await _derived_from(back_end, namespace, sources)
    rest = await _copies_of(back_end, namespace, [*sources, *facts], spared) if copies else []
    if doomed := [*facts, *rest][::-1]:
        await _leave_tombstones(back_end, namespace, doomed)
        await back_end.remove(doomed)
        back_end.report("erase", doomed)
    return len(facts)


async def with_dependents(back_end: BackEnd, namespace: str, entries: Sequence[StoredEntry]) -> list[StoredEntry]:
    """All that erasing the entries takes: themselves, the facts drawn from them, and the replies that repeat either."""
    going = [*entries, *await _derived_from(back_end, namespace, entries)]
    return [*going, *await _copies_of(back_end, namespace, going)]


async def note_removal(back_end: BackEnd, namespace: str) -> None:
    back_end.drop_copies(namespace)
    await back_end.put_tombstones(namespace, {("anything", namespace): Tombstone(time.time())})


def possible_ids(ids: Sequence[str]) -> list[str]:
    if isinstance(ids, str) or not all(isinstance(id, str) for id in ids):
        raise InvalidInputError("An id is a string, and several go in a list.")
    return list(filter(is_key, dict.fromkeys(ids)))


async def _copies_of(
    back_end: BackEnd, namespace: str, sources: Sequence[StoredEntry], spared: Collection[str] = ()
) -> list[StoredEntry]:
    """With the facts that were drawn from those."""
    if "profile" in back_end.unsupported or all(e.entry.metadata.kind == MemoryKind.KNOWLEDGE for e in sources):
        return []
    index = await back_end.index(namespace)
    ids = await asyncio.to_thread(copies_in, index, sources, spared)
    copies = await back_end.get(ids, to_erase=True) if ids else []
    going = {each.id for each in sources}
    return [*copies, *(each for each in await _derived_from(back_end, namespace, copies) if each.id not in going)]


async def _derived_from(back_end: BackEnd, namespace: str, sources: Sequence[StoredEntry]) -> list[StoredEntry]:
    if not sources or "facts" in back_end.unsupported:
        return []
    facts = await back_end.facts_from_sources(namespace)
    erased = {each.id for each in sources}
    derived: list[StoredEntry] = []
    while more := [f for f in facts if f.id not in erased and not erased.isdisjoint(f.entry.metadata.sources)]:
        derived += more
        erased.update(fact.id for fact in more)
    return derived


async def _leave_tombstones(
    back_end: BackEnd, namespace: str, entries: Sequence[StoredEntry], at: float | None = None
) -> None:
    personal, now = [each for each in entries if each.entry.metadata.kind != MemoryKind.KNOWLEDGE], at or time.time()
    if personal:
        tombstones: dict[Target, Tombstone] = {
            ("entry", namespace, e.id): Tombstone(now, checksum(e)) for e in personal
        }
        await back_end.put_tombstones(namespace, tombstones)
    starts: dict[str | None, dict[str, TurnPlace]] = defaultdict(dict)
    turns = [(each.turn, each.entry.metadata.session_id) for each in personal if each.turn]
    for turn, session_id in sorted(turns, key=lambda each: each[0]):
        starts[session_id].setdefault(turn.invocation, TurnPlace(turn.position, turn.invocation))
    for session_id, places in starts.items():
        await back_end.put_anchors((namespace, session_id), places.values())
