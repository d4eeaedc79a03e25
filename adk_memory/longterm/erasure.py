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

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import digest
from adk_memory.backends.notes import ALL_OF_IT, BEGUN, Note, NoteKey, TurnPlace
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.journal import LONGEST_CHANGE_SECONDS
from adk_memory.backends.vector.records import split_chunks
from adk_memory.entries import MemoryEntry, MemoryKind
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.copies import copies_in, duplicates_in
from adk_memory.longterm.drafts import Draft, given_id, is_key, turn_entry_id
from adk_memory.longterm.keeper import Keeper

logger = logging.getLogger(__name__)

ReadNotes = Callable[[str, Collection[NoteKey]], Awaitable[Mapping[NoteKey, Note]]]

_ERASING_SECONDS = 60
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
    is_history: bool = False
    """It stays out if it was ever corrected."""

    @classmethod
    def of(cls, entry: Draft | MemoryEntry, since: float | None = None) -> Self:
        sources = {id: date.timestamp() for id, date in entry.metadata.sources.items()}
        return cls(entry.id, entry.metadata.session_id, since or entry.created_at.timestamp(), sources)

    def targets(self, namespace: str) -> dict[NoteKey, float]:
        """Each with the time from which its erasure counts."""
        return {
            ("namespace", namespace): min([self.since, *self.sources.values()]),
            ("session", namespace, self.session_id): self.since,
            **{("entry", namespace, id): at for id, at in {self.id: self.since, **self.sources}.items()},
            **({} if self.undone_rewinds is None else {("withdrawn", namespace, self.id): -math.inf}),
            **({("corrected", namespace, self.id): -math.inf} if self.is_history else {}),
        }

    def overtaken_by(self, tombstones: Mapping[NoteKey, Note], namespace: str) -> dict[NoteKey, Note]:
        return {
            target: each
            for target, since in self.targets(namespace).items()
            if (each := tombstones.get(target)) and each.at not in (self.undone_rewinds or ())
            if since <= each.at or (self.checksum is not None and self.checksum == each.value)
        }

    def after(self, tombstones: Mapping[NoteKey, Note], namespace: str) -> Self:
        """As made after those erasures, whatever the clocks say."""
        times = [each.at for target in self.targets(namespace) if (each := tombstones.get(target))]
        return replace(self, since=max([self.since, *(math.nextafter(at, math.inf) for at in times)]))


async def tombstones_for(read: ReadNotes, namespace: str, writes: Collection[PendingWrite]) -> Mapping[NoteKey, Note]:
    return await read(namespace, {target for write in writes for target in write.targets(namespace)}) if writes else {}


async def ruled_out(read: ReadNotes, namespace: str, writes: Collection[PendingWrite]) -> set[str]:
    """The ids of the writes that an erasure has overtaken."""
    found = await tombstones_for(read, namespace, writes)
    return {write.id for write in writes if write.overtaken_by(found, namespace)}


def report_close_calls(tombstones: Mapping[NoteKey, Note], namespace: str, writes: Iterable[PendingWrite]) -> None:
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


async def last_removal(keeper: Keeper, namespace: str) -> float:
    """When something was last removed, by any process, or 0. What was read before then may be gone."""
    at, state = next(iter((await keeper.notes.read(namespace, [("anything", namespace)])).values()), Note(0.0))
    return max(at, time.time()) if state == BEGUN and time.time() < at + LONGEST_CHANGE_SECONDS else at


async def as_correction(
    keeper: Keeper, namespace: str, write: PendingWrite, tombstones: Mapping[NoteKey, Note]
) -> PendingWrite:
    """It yields to any erasure of its entry, but for those that the entry has clearly outlived."""
    times = [each.at for each in write.overtaken_by(tombstones, namespace).values()]
    is_over = max(times, default=0) < time.time() - _ERASING_SECONDS
    if times and not (is_over and await keeper.back_end.get([write.id], namespace, to_erase=True)):
        return write
    return write.after(tombstones, namespace)


def begun(namespace: str) -> dict[NoteKey, Note]:
    """To be written before a removal, whose process may die before it can say that it is over."""
    return {("anything", namespace): Note(time.time(), BEGUN)}


def checksum(stored: StoredEntry) -> str:
    """Sixteen bits: enough to tell a replay from new words under a reused id, too few to say what the words were."""
    return digest(stored.records[0].text if stored.records else split_chunks(stored.entry.content)[0])[:4]


async def erase_ids(keeper: Keeper, ids: Sequence[str], namespace: str | None = None, *, copies: bool = True) -> int:
    """Erases entries and the facts derived from them, and counts both. A namespace limits it to its own."""
    by_namespace = defaultdict(list)
    for each in await keeper.back_end.get(possible_ids(ids), namespace, to_erase=True):
        by_namespace[each.entry.namespace].append(each)
    count = sum([await _erase(keeper, *each, for_good=True, copies=copies) for each in by_namespace.items()])
    await finish(keeper, None if by_namespace else namespace)
    return count


async def erase_named(keeper: Keeper, namespace: str, id: str) -> int:
    if found := await find_named(keeper, namespace, id):
        return await erase_entries(keeper, namespace, found)
    await finish(keeper, namespace)
    return 0


async def find_named(keeper: Keeper, namespace: str, id: str) -> list[StoredEntry]:
    """Takes the id of a search result, or the id that the event or memory had when it was added."""
    if found := await keeper.back_end.get(possible_ids([id, given_id(namespace, id)]), namespace, to_erase=True):
        return found
    entries = keeper.back_end.scan(namespace, to_erase=True)
    return [each async for each in entries if each.id == turn_entry_id(namespace, each.entry.metadata.session_id, id)]


async def erase_entries(
    keeper: Keeper, namespace: str, entries: Sequence[StoredEntry], *, for_good: bool = True, copies: bool = True
) -> int:
    """Unless it is for good, they may be saved again, and their copies stay. The count leaves copies out."""
    count = await _erase(keeper, namespace, entries, for_good=for_good, copies=copies and for_good)
    if for_good:
        await keeper.back_end.scrub()
    return count


async def finish(keeper: Keeper, namespace: str | None) -> None:
    """An erasure that finds nothing may be the retry of one that was cut short after its delete."""
    if namespace is not None and await last_removal(keeper, namespace):
        await note_removal(keeper, namespace)
    await keeper.back_end.scrub()


async def _erase(
    keeper: Keeper, namespace: str, entries: Sequence[StoredEntry], *, for_good: bool, copies: bool
) -> int:
    if is_personal := any(each.entry.metadata.kind != MemoryKind.KNOWLEDGE for each in entries):
        await keeper.notes.write(namespace, begun(namespace))
    try:
        entries = await with_duplicates(keeper, namespace, entries) if copies else entries
        if for_good:
            await _leave_tombstones(keeper, namespace, entries)
        count = await erase_dependents(keeper, namespace, entries, copies=copies)
        await keeper.back_end.remove(entries)
    finally:
        await note_removal(keeper, namespace) if is_personal else keeper.drop_copies(namespace)
    keeper.report("erase", entries)
    return count + len(entries)


async def erase_all(keeper: Keeper, namespace: str, session_id: str | None) -> int:
    """Erases a namespace, or one conversation of it. Nothing said before now can be saved to it again."""
    keeper.require("forget_user" if session_id is None else "forget_session")
    target = ("namespace", namespace) if session_id is None else ("session", namespace, session_id)
    began = Note(time.time(), ALL_OF_IT if session_id is None else None)
    await keeper.notes.write(namespace, {target: began} | begun(namespace))
    found = await keeper.held(namespace, session_id)
    if keeper.back_end.entries_a_write is None:  # Elsewhere each would cost a request.
        await _leave_tombstones(keeper, namespace, [each for each in found if session_id or each.turn], began.at)
    try:
        count = 0 if session_id is None else await erase_dependents(keeper, namespace, found)
        await keeper.back_end.clear(namespace, session_id, found)
    finally:
        await note_removal(keeper, namespace)
    if session_id is None:
        keeper.known_values.pop(namespace)
    keeper.report("erase", found, namespace)
    await keeper.back_end.scrub()
    return count + len(found)


async def erase_dependents(
    keeper: Keeper,
    namespace: str,
    sources: Sequence[StoredEntry],
    *,
    copies: bool = True,
    spared: Collection[str] = (),
    outdated: Sequence[StoredEntry] = (),
) -> int:
    """Counts the facts. They go first, the last found first: if this is cut short, what stays still leads to them."""
    facts, rest = await dependents(keeper, namespace, sources, copies=copies, spared=spared, outdated=outdated)
    if doomed := [*facts, *rest][::-1]:
        await _leave_tombstones(keeper, namespace, doomed)
        await keeper.back_end.remove(doomed)
        keeper.report("erase", doomed)
    return len(facts)


async def dependents(
    keeper: Keeper,
    namespace: str,
    sources: Sequence[StoredEntry],
    *,
    copies: bool = True,
    spared: Collection[str] = (),
    outdated: Sequence[StoredEntry] = (),
) -> tuple[list[StoredEntry], list[StoredEntry]]:
    """The facts that were drawn from the sources, and the copies of either. Of the `outdated`, only the copies."""
    facts = await _derived_from(keeper, namespace, sources)
    return facts, await _copies_of(keeper, namespace, [*sources, *facts, *outdated], spared) if copies else []


async def with_dependents(keeper: Keeper, namespace: str, entries: Sequence[StoredEntry]) -> list[StoredEntry]:
    """All that erasing the entries takes: themselves, the facts drawn from them, and the replies that repeat either."""
    facts, copies = await dependents(keeper, namespace, entries)
    return [*entries, *facts, *copies]


async def with_duplicates(keeper: Keeper, namespace: str, entries: Sequence[StoredEntry]) -> list[StoredEntry]:
    """A search shows one of each text, so an id stands for them all. It comes last, and so still leads to the rest."""
    if not _may_have_copies(keeper, entries):
        return list(entries)
    ids = duplicates_in(await keeper.index(namespace), [each.id for each in entries])
    return [*(await keeper.back_end.get(ids, namespace, to_erase=True) if ids else []), *entries]


def _may_have_copies(keeper: Keeper, entries: Sequence[StoredEntry]) -> bool:
    return keeper.can("profile") and any(each.entry.metadata.kind != MemoryKind.KNOWLEDGE for each in entries)


async def note_removal(keeper: Keeper, namespace: str) -> None:
    keeper.drop_copies(namespace)
    await keeper.notes.write(namespace, {("anything", namespace): Note(time.time())})


def possible_ids(ids: Sequence[str]) -> list[str]:
    if isinstance(ids, str) or not all(isinstance(id, str) for id in ids):
        raise InvalidInputError("An id is a string, and several go in a list.")
    return list(filter(is_key, dict.fromkeys(ids)))


async def _copies_of(
    keeper: Keeper, namespace: str, sources: Sequence[StoredEntry], spared: Collection[str] = ()
) -> list[StoredEntry]:
    """With the facts that were drawn from those."""
    if not _may_have_copies(keeper, sources):
        return []
    index = await keeper.index(namespace)
    ids = await asyncio.to_thread(copies_in, index, sources, spared)
    copies = await keeper.back_end.get(ids, to_erase=True) if ids else []
    going = {each.id for each in sources}
    return [*copies, *(each for each in await _derived_from(keeper, namespace, copies) if each.id not in going)]


async def _derived_from(keeper: Keeper, namespace: str, sources: Sequence[StoredEntry]) -> list[StoredEntry]:
    if not sources or not isinstance(keeper.back_end, VectorBackEnd):
        return []
    facts = await keeper.back_end.derived(namespace)
    erased = {each.id for each in sources}
    derived: list[StoredEntry] = []
    while more := [f for f in facts if f.id not in erased and not erased.isdisjoint(f.entry.metadata.sources)]:
        derived += more
        erased.update(fact.id for fact in more)
    return derived


async def _leave_tombstones(
    keeper: Keeper, namespace: str, entries: Sequence[StoredEntry], at: float | None = None
) -> None:
    personal, now = [each for each in entries if each.entry.metadata.kind != MemoryKind.KNOWLEDGE], at or time.time()
    tombstones: dict[NoteKey, Note] = {("entry", namespace, e.id): Note(now, checksum(e)) for e in personal}
    starts: dict[tuple[str | None, str], TurnPlace] = {}
    turns = [(each.turn, each.entry.metadata.session_id) for each in personal if each.turn]
    for turn, session_id in sorted(turns, key=lambda each: each[0]):
        starts.setdefault((session_id, turn.invocation), TurnPlace(turn.position, turn.invocation))
    if personal:
        await keeper.notes.write(namespace, tombstones, [(id, place) for (id, _), place in starts.items()])
