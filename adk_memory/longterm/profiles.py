"""A user's facts: read at the save, caught up with in older stores, and mended or pinned by hand."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property, partial

import numpy as np

from adk_memory._util.failures import report_failure
from adk_memory._util.workers import LONG_CHARACTERS, on_worker, work_on
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.notes import Note
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.index import Index
from adk_memory.context.assembly import CONFIDED
from adk_memory.context.text import shorten
from adk_memory.entries import Fact, MemoryEntry, MemorySearchResult, require_id
from adk_memory.errors import InvalidInputError, ModelError
from adk_memory.longterm.drafts import check_key
from adk_memory.longterm.erasure import find_named, note_removal, possible_ids
from adk_memory.longterm.keeper import Keeper
from adk_memory.privacy.placeholders import restore, values_behind
from adk_memory.recall import profile
from adk_memory.recall.reader import WHO
from adk_memory.recall.selection import question_in
from adk_memory.recall.succession import Facts, Statement, settle, statements_in, with_facts

_IN, _OUT = "1", "0"
_AT_A_TIME = 16
_ENTRY_CHARACTERS = 60
_catching_up: dict[object, asyncio.Task[None]] = {}


async def with_their_facts(keeper: Keeper, entries: Sequence[StoredEntry]) -> list[StoredEntry]:
    """For redacted entries of one namespace on their way in. If the model fails, they are read later."""
    if not ((unread := [each for each in entries if each.is_unread]) and keeper.can("profile")):
        return list(entries)
    index, new = await keeper.index(unread[0].entry.namespace), {each.id for each in entries}
    others = [*(each for each in index.once(Facts).entries if each.id not in new), *entries]
    try:
        done = await on_worker(partial(with_facts, _after_their_leads(unread, index, entries), others))
    except ModelError as error:
        report_failure("Reading facts", error)
        return list(entries)
    by_id = {each.id: each for each in done}
    return [by_id.get(each.id, each) for each in entries]


def _after_their_leads(
    entries: Sequence[StoredEntry], index: Index, beside: Sequence[StoredEntry] = ()
) -> list[tuple[StoredEntry, MemoryEntry | None]]:
    """Each with the turn before it, if that was the other side's."""
    new = {(each.entry.metadata.session_id, each.turn.position): each for each in beside if each.turn}

    def lead(stored: StoredEntry) -> MemoryEntry | None:
        if not stored.turn:
            return None
        session_id, position = stored.entry.metadata.session_id, stored.turn.position - 1
        if (before := new.get((session_id, position))) is None:
            rows = np.flatnonzero(index.in_session(session_id) & (index.rows["position"] == position))
            before = index.entry_at(int(rows[0])) if len(rows) else None
        return before.entry if before and before.entry.metadata.author != stored.entry.metadata.author else None

    return [(each, lead(each)) for each in entries]


async def _found_by_term(keeper: Keeper, namespace: str) -> Sequence[StoredEntry] | None:
    back_end = keeper.back_end
    return await back_end.with_facts(namespace) if isinstance(back_end, VectorBackEnd) else None


@dataclass(frozen=True)
class Life:
    """All that a user's memories state."""

    keeper: Keeper
    namespace: str
    statements: Sequence[Statement]
    pins: Mapping[str, bool]
    """Whether each memory that has a pin is in the profile or out of it, by its id."""
    is_whole: bool
    """False while memories are still to be read."""
    index: Index | None = None

    @classmethod
    async def of(
        cls, keeper: Keeper, namespace: str, *, index: Index | None = None, patience: float | None = None
    ) -> "Life":
        """Unread memories are read first, or for `patience` seconds and then in the background."""
        found = await _found_by_term(keeper, namespace) if index is None else None
        if found is None:
            found = (index := index or await keeper.index(namespace)).once(Facts).entries
        entries = found
        if any(each.is_unread for each in entries):
            await asyncio.wait([task := _catch_up(keeper, namespace)], timeout=patience)
            if patience is None:
                task.result()
            entries = (index := await keeper.index(namespace)).once(Facts).entries
        live = [each for each in entries if not (each.records and keeper.retention.has_expired(each.records[0]))]
        edited = await keeper.notes.read(namespace, [("pins", namespace), ("mends", namespace)])
        is_mended = ("mends", namespace) in edited
        if index and len(live) == len(entries) and not is_mended:
            statements = index.once(Facts).statements
        else:
            statements = statements_in(live)
            settle(await _mended(keeper, namespace, statements) if is_mended else statements)
        pins = await _pins(keeper, namespace, edited["pins", namespace].at) if ("pins", namespace) in edited else {}
        return cls(keeper, namespace, statements, pins, not any(each.is_unread for each in entries), index)

    @classmethod
    def within(cls, keeper: Keeper, found: Sequence[StoredEntry]) -> "Life":
        """As far as some search results tell, where listing the rest would cost requests."""
        return cls(keeper, found[0].entry.namespace, settle(statements_in(found)), {}, is_whole=False)

    @cached_property
    def by_entry(self) -> Mapping[str, list[Statement]]:
        found = defaultdict(list)
        for each in self.statements:
            found[each.stored.id].append(each)
        return found

    async def profile(
        self, is_allowed: Callable[[StoredEntry], bool], room: int
    ) -> tuple[list[MemorySearchResult], bool]:
        """What is pinned and then what holds, within so many characters. Also says whether that is all of it."""
        pinned = await self._whole([id for id, is_in in self.pins.items() if is_in])
        pinned = [each for each in pinned if is_allowed(each) and not each.entry.superseded_by]
        pinned.sort(key=lambda each: each.entry.created_at)
        found = [_in_profile(entry, profile.PINNED) for entry, _ in self.keeper.reveal(pinned)]
        own = [e for e in self.statements if e.stored.id not in self.pins and is_allowed(e.stored) and self._counts(e)]
        lines = profile.lines(profile.current(own, datetime.now(UTC)))
        chosen = profile.most_needed(lines, room - sum(len(each.text) for each in found))
        questions = await self._questions(
            {line[0].stored.id: line[0].clause.asked for line in chosen if line[0].clause.asked}
        )
        for fact, line in zip(self.facts(chosen), chosen, strict=True):
            asked = questions.get(fact.entry.id) if line[0].clause.asked and not line[0].named_by else None
            found.append(
                replace(
                    _in_profile(fact.entry, fact.category), asked=asked, remark=CONFIDED if fact.is_confided else None
                )
            )
        return list(map(self._if_pinned_remarked, found)), self.is_whole and len(chosen) == len(lines)

    def remarked(self, found: MemorySearchResult) -> MemorySearchResult:
        """Marked if it was confided. What no longer holds, or may not, is marked too, and comes with what does."""
        now, own = datetime.now(UTC), self.by_entry.get(found.entry.id, [])
        stated = [each for each in own if not each.clause.is_end]
        ended = [each for each in stated if each.ended_at(now)]
        doubters = [each.doubted_by for each in stated if each.doubted_by and each not in ended]
        latest = {each.last_word: None for each in [*ended, *doubters] if each.last_word.stored.id != found.entry.id}
        facts = self.facts([[each] for each in [*ended, *latest]]) if ended or latest else []
        clauses = " and ".join(f'"{shorten(each.entry.content, _ENTRY_CHARACTERS)}"' for each in facts[: len(ended)])
        change = "no longer holds" if len(ended) == len(stated) else f"{clauses} no longer holds"
        remarks = [CONFIDED] * any(each.clause.is_confided for each in own)
        remarks += [change] if ended else ["may have changed"] * bool(latest)
        since = [
            replace(e.entry, content=f"{e.entry.content} (also over)") if e.ended_at else e.entry
            for e in facts[len(ended) :]
        ]
        return replace(found, remark=", ".join(remarks), since=since) if remarks else found

    def _counts(self, statement: Statement) -> bool:
        """Of a turn that a corrected fact has superseded, the other facts still hold."""
        successor = statement.stored.entry.superseded_by
        return successor is None or bool(statement.stored.turn and successor in self.by_entry)

    def _if_pinned_remarked(self, found: MemorySearchResult) -> MemorySearchResult:
        return self.remarked(found) if found.entry.id in self.pins else found

    async def _questions(self, asked: Mapping[str, str]) -> dict[str, MemoryEntry]:
        """By the id of its answer, each question that is still held."""
        read = {
            e.id: replace(e, content=question_in(e.content))
            for e, _ in self.keeper.reveal(await self._whole(list(asked.values())))
        }
        return {answer: read[id] for answer, id in asked.items() if id in read}

    async def _whole(self, ids: Sequence[str]) -> list[StoredEntry]:
        if self.index is None:
            return await self.keeper.back_end.get(ids, self.namespace) if ids else []
        return [each for id in ids if id in self.index.row_of and (each := self.index.entry_at(self.index.row_of[id]))]

    def facts(self, lines: Sequence[Sequence[Statement]]) -> list[Fact]:
        """As the mode lets them be read."""
        turns = {each.stored.id: each.stored for line in lines for each in (line[0], line[0].named_by) if each}
        read = dict(zip(turns, (entry for entry, _ in self.keeper.reveal(list(turns.values()))), strict=True))

        def spell(statement: Statement, text: str) -> str:
            return restore(text, values_behind(statement.stored.entry.content, read[statement.stored.id].content))

        facts = []
        for line in lines:
            first, entry = line[0], read[line[0].stored.id]
            speaker = first.speaker and entry.metadata.author
            about = (
                first.subject if not speaker else speaker if first.subject == "user" else f"{speaker}'s {first.subject}"
            )
            facts.append(
                Fact(
                    id=first.id,
                    entry=replace(entry, content=profile.wording(line, spell), about=about),
                    category=first.category,
                    is_confided=any(each.clause.is_confided for each in line),
                    replaces=[each.id for each in first.replaces],
                    replaced_by=first.replaced_by.id if first.replaced_by else None,
                    ended_at=first.ended_at(datetime.now(UTC)),
                )
            )
        return facts


async def set_pin(keeper: Keeper, namespace: str, id: str, *, is_pinned: bool) -> None:
    keeper.require("profile")
    if not (found := await find_named(keeper, check_key("namespace", namespace), require_id("The memory's id", id))):
        raise InvalidInputError("This user has no memory with that id.")
    pin = Note(time.time(), _IN if is_pinned else _OUT)
    await keeper.notes.write(namespace, {("pin", namespace, each.id): pin for each in found})
    await keeper.notes.write(namespace, {("pins", namespace): Note(time.time())})


async def mend(keeper: Keeper, namespace: str, id: str, about: str | None, is_ended: bool | None) -> None:
    keeper.require("profile")
    if about not in (None, *WHO):
        raise InvalidInputError(f"A fact is about one of: {', '.join(WHO)}.")
    if about is None and is_ended is None:
        raise InvalidInputError("Say whom the fact is about, or whether it has ended.")
    found = await keeper.back_end.get(possible_ids([require_id("The fact's id", id).rpartition(":")[0]]), namespace)
    if id not in [each.id for each in statements_in(found)]:
        raise InvalidInputError("This user has no fact with that id. Nothing was changed.")
    changes = {"about": about, "ended": None if is_ended is None else _IN if is_ended else _OUT}
    await keeper.notes.write(
        namespace, {(what, namespace, id): Note(time.time(), to) for what, to in changes.items() if to}
    )
    await keeper.notes.write(namespace, {("mends", namespace): Note(time.time())})
    keeper.report("write", found)
    await note_removal(keeper, namespace)  # What models were shown before no longer holds.


def _in_profile(entry: MemoryEntry, category: str) -> MemorySearchResult:
    custom = {**entry.metadata.custom, "adk_memory": {"subject": category}}
    return MemorySearchResult(entry=replace(entry, metadata=replace(entry.metadata, custom=custom)))


async def _mended(keeper: Keeper, namespace: str, statements: list[Statement]) -> list[Statement]:
    notes = await keeper.notes.read(
        namespace, [(what, namespace, each.id) for each in statements for what in ("about", "ended")]
    )
    for each in statements:
        if about := notes.get(("about", namespace, each.id)):
            each.subject, each.is_mended = str(about.value), True
        if ended := notes.get(("ended", namespace, each.id)):
            each.ended_by_hand = datetime.fromtimestamp(ended.at, UTC) if ended.value == _IN else None
            each.holds_since = datetime.fromtimestamp(ended.at, UTC) if ended.value == _OUT else None
    return statements


async def _pins(keeper: Keeper, namespace: str, version: float) -> Mapping[str, bool]:
    if (known := keeper.pins.get(namespace)) is None or known[0] != version:
        keys = [("pin", namespace, record.id) for record in (await keeper.index(namespace)).records]
        pins = {str(key[2]): each.value == _IN for key, each in (await keeper.notes.read(namespace, keys)).items()}
        known = keeper.pins.put(namespace, (version, pins))
    return known[1]


def _catch_up(keeper: Keeper, namespace: str) -> asyncio.Task[None]:
    key = asyncio.get_running_loop(), keeper, namespace
    if key not in _catching_up:
        _catching_up[key] = task = asyncio.create_task(_read_the_unread(keeper, namespace))
        task.add_done_callback(lambda _: _finished(key))
    return _catching_up[key]


def _finished(key: object) -> None:
    if not (task := _catching_up.pop(key)).cancelled() and (error := task.exception()):
        report_failure("Reading the facts of earlier memories", error)


async def _read_the_unread(keeper: Keeper, namespace: str) -> None:
    """The newest first, as they say what holds now."""
    index = await keeper.index(namespace)
    unread = sorted(
        (each for each in index.once(Facts).entries if each.is_unread), key=lambda each: each.entry.created_at
    )
    while batch := unread[-_AT_A_TIME:]:
        del unread[-_AT_A_TIME:]
        others = (await keeper.index(namespace)).once(Facts).entries
        with work_on(LONG_CHARACTERS + 1):
            read = await on_worker(partial(with_facts, _after_their_leads(batch, index), others))
        await keeper.add_facts(read)
