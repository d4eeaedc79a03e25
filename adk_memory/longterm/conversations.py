"""Keeping a memory in step with conversations that are saved again and again, and sometimes rewound."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any
from weakref import WeakValueDictionary

from adk_memory._util.batching import batches
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import digest
from adk_memory.backends.look import one_look
from adk_memory.backends.notes import ConversationKey, Note, NoteKey, TurnPlace
from adk_memory.entries import MemoryMetadata
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.copies import Words, hashes, words_of
from adk_memory.longterm.drafts import Draft, as_json, check_draft, check_key, turn_entry_id
from adk_memory.longterm.erasure import CLOCK_SKEW, PendingWrite, erase_entries, last_removal
from adk_memory.longterm.keeper import Keeper, LastSave
from adk_memory.longterm.writing import write
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.turns import Turn, active_turns, undone_rewinds, with_leads

logger = logging.getLogger(__name__)

Placed = list[tuple[Turn, TurnPlace]]

_TURNS_A_WRITE = 500
_LIKELY_NEW = 6
_ECHOED_TURNS = 100  # No further back, so that a long conversation costs no more.
_YEAR_3000 = 32_503_680_000
_locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
_READ_CHARACTERS = 8000


@dataclass(frozen=True)
class Conversation:
    keeper: Keeper
    namespace: str
    session_id: str | None
    custom: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The metadata of the turns that are saved."""
    is_approved: Callable[[str], bool] = lambda _: True
    """Whether the turns of an invocation may be added."""

    async def add(self, turns: Sequence[Turn]) -> None:
        """Adds the turns that memory lacks, and removes only what their rewinds undo."""
        await self._save(turns, replaces=False)

    async def replace(self, turns: Sequence[Turn]) -> None:
        """Makes memory hold these turns and no others."""
        await self._save(turns, replaces=True)

    async def withdraw(self, turns: Sequence[Turn]) -> None:
        """Removes what was rewound or blocked, and adds nothing."""
        async with self._lock():
            self.keeper.last_saves.pop(self._key)
            await self._make_room_for_more(turns)

    async def taken_back(
        self, turns: Mapping[str, Turn], shown: Collection[str], removed_at: float
    ) -> dict[str, str | None]:
        """Of those turns and memories, by entry id: None for each that was erased, and the words of a corrected one."""
        known = self.keeper.taken_back.get(self._key)
        if known is None or known[0] != removed_at:
            own = [replace(turn, id=id) for id, turn in turns.items()]
            known = removed_at, *await _taken_back(self.keeper, self._key, own, shown, removed_at)
        _, erased, corrected = self.keeper.taken_back.put(self._key, known)
        found = await self.keeper.back_end.get(list(corrected), self.namespace) if corrected else []
        words = {entry.id: entry.content for entry, _ in self.keeper.reveal(found) if not entry.superseded_by}
        return {id: words.get(id) for id in erased | corrected}

    def entry_id(self, turn: Turn) -> str:
        return turn_entry_id(self.namespace, self.session_id, turn.id)

    @property
    def _key(self) -> ConversationKey:
        return self.namespace, self.session_id

    def _lock(self) -> asyncio.Lock:
        return _locks.setdefault((asyncio.get_running_loop(), self.keeper, self._key), asyncio.Lock())

    async def _save(self, turns: Sequence[Turn], *, replaces: bool) -> None:
        check_key("namespace", self.namespace)
        as_json(self.custom)
        if self.session_id is not None:
            check_key("session_id", self.session_id)
        latest = [self.entry_id(turn) for turn in turns[-_LIKELY_NEW:] if turn.text]
        writes = (PendingWrite(id, self.session_id, 0, undone_rewinds=(), is_history=True) for id in latest)
        async with self._lock():
            await self.keeper.open()
            with one_look(self.namespace, {key for each in writes for key in each.targets(self.namespace)}, latest):
                refusals = await self._catch_up(turns, replaces)
        if refusals:
            raise InvalidInputError(f"{len(refusals)} of the events were refused, and the rest saved. {refusals[0]}")

    async def _catch_up(self, turns: Sequence[Turn], replaces: bool) -> list[str]:
        hashes = [hash((turn.id, turn.text)) for turn in turns]
        # Taken out, as a save that fails or is cancelled may have written all the same.
        last = self.keeper.last_saves.pop(self._key)
        done = len(last.turns) if last else 0
        is_continued = last and last.replaced == replaces and last.turns == hashes[:done]
        if last and is_continued and _only_appends(turns[done:], replaces):
            said = next((at for at in reversed(range(done)) if turns[at].text and not turns[at].is_from_tools), done)
            placed, position = self._placed(with_leads(turns[said:])[done - said :], last.next_position)
        elif replaces:
            placed, position = await self._make_room_for_all(with_leads(active_turns(turns)), last)
        else:
            placed, position = await self._make_room_for_more(with_leads(turns))
        placed = await self._without_echoes(turns, [each for each in placed if self.is_approved(each[0].invocation)])
        refusals = await self._write(placed, None if replaces else {turn.at for turn in undone_rewinds(turns)})
        self.keeper.last_saves.put(self._key, LastSave(hashes, replaces, position))
        return refusals

    def _placed(self, turns: Sequence[Turn], position: int) -> tuple[Placed, int]:
        """Each turn with its place, and the next position. Only a turn with text takes one up."""
        placed = []
        for turn in turns:
            placed.append((turn, TurnPlace(position, turn.invocation, turn.text and self.fingerprint(turn))))
            position += bool(turn.text)
        return placed, position

    async def _without_echoes(self, turns: Sequence[Turn], placed: Placed) -> Placed:
        if not (new := {self.entry_id(turn) for turn, _ in placed if turn.text and turn.role == "model"}):
            return placed
        latest = [replace(turn, id=self.entry_id(turn)) for turn in turns[-_ECHOED_TURNS:]]
        echoes = await keep_out_echoes(self.keeper, self._key, latest, new)
        return [(replace(t, text="") if echoes and self.entry_id(t) in echoes else t, place) for t, place in placed]

    async def _make_room_for_all(self, turns: Sequence[Turn], last: LastSave | None) -> tuple[Placed, int]:
        stored, anchors = await self._read()
        # A tool's result that the plugin has saved stays for as long as its event does.
        wanted = {self.entry_id(turn) for turn in turns if turn.text or turn.is_from_tools}
        invocations = {turn.invocation for turn in turns}
        others = [each for each in stored.values() if each.id not in wanted]
        await self._remove(others, [anchor for anchor in anchors if anchor.invocation not in invocations])
        # Without a key the fingerprint misses an edit, which only the last save can then show.
        seen = set(last.turns) if last and self.keeper.redactor.mode == "redact" else None
        placed, position = self._placed(turns, 0)
        spoken = {turn.invocation for turn in turns if turn.text}
        needed = [(turn, place) for turn, place in placed if turn.text or turn.invocation not in spoken]
        return [each for each in needed if not _is_stored(*each, stored.get(self.entry_id(each[0])), seen)], position

    async def _make_room_for_more(self, turns: Sequence[Turn]) -> tuple[Placed, int]:
        stored, anchors = await self._read()
        shown = [replace(turn, id=self.entry_id(turn)) for turn in turns]
        ids, invocations = {turn.id for turn in shown}, {turn.invocation for turn in shown}
        # What memory holds and the caller does not show came before what the caller shows.
        unshown = [(each.turn.position, id, each.turn) for id, each in stored.items() if each.turn and id not in ids]
        unshown += [(anchor.position, "", anchor) for anchor in anchors if anchor.invocation not in invocations]
        active = active_turns([*(Turn(id, place.invocation, 0) for _, id, place in sorted(unshown)), *shown])
        kept, live = {turn.id for turn in active if not turn.is_blocked}, {turn.invocation for turn in active}
        undone = [each for each in stored.values() if each.id not in kept]
        withdrawn = {turn.id for turn in shown if turn.text or turn.is_blocked}.union(stored) - kept
        await self._keep_out(withdrawn, max((turn.at for turn in turns if turn.rewinds_to), default=0.0))
        await self._remove(undone, [anchor for anchor in anchors if anchor.invocation not in live])

        places = [each.turn for each in stored.values() if each.turn and each.id in kept]
        places += [anchor for anchor in anchors if anchor.invocation in live]
        begun = {place.invocation for place in places}
        fresh = [
            turn
            for turn, renamed in zip(turns, shown, strict=True)
            if renamed.id in kept or (turn.is_blocked and turn.invocation in live)
            if (renamed.id not in stored if turn.text else turn.invocation not in begun)
        ]
        before = next((stored[id].entry.content for _, id, _ in sorted(unshown, reverse=True) if id and id in kept), "")
        fresh = [replace(turn, lead=turn.lead or before) for turn in fresh]
        return self._placed(fresh, max((place.position + 1 for place in places), default=0))

    async def _keep_out(self, ids: Collection[str], rewound_at: float) -> None:
        """A turn that began before the rewind still holds these, and would save them when it ends."""
        wanted: dict[NoteKey, Note] = {("withdrawn", self.namespace, id): Note(rewound_at) for id in ids}
        held = await self.keeper.notes.read(self.namespace, wanted) if wanted else {}
        if new := {target: each for target, each in wanted.items() if target not in held or held[target].at < each.at}:
            await self.keeper.notes.write(self.namespace, new)

    async def _read(self) -> tuple[dict[str, StoredEntry], frozenset[TurnPlace]]:
        stored = await self.keeper.back_end.turns(self.namespace, self.session_id)
        return {each.id: each for each in stored}, await self.keeper.notes.anchors(self._key)

    async def _remove(self, entries: Sequence[StoredEntry], anchors: Sequence[TurnPlace]) -> None:
        if entries and not self.keeper.can("rewrite"):
            logger.warning(
                "The back end cannot find a turn again, so it keeps %d rewound or replaced turns.", len(entries)
            )
        elif entries:
            await erase_entries(self.keeper, self.namespace, entries, for_good=False)
        if anchors:
            await self.keeper.notes.remove_anchors(self._key, anchors)

    async def _write(self, placed: Placed, undone_rewinds: Collection[float] | None) -> list[str]:
        """Returns why any turns could never be stored. If the back end refuses some, it raises after the rest."""
        drafts: dict[str, Draft] = {}
        unstored: dict[str, TurnPlace] = {}
        refusals, failure = [], None
        for turn, place in placed:
            unstored.setdefault(turn.invocation, TurnPlace(place.position, turn.invocation))
            try:
                if turn.text:
                    drafts.setdefault(self.entry_id(turn), self.draft(turn, place))
            except InvalidInputError as error:
                refusals.append(str(error))
        pending = list(drafts.values())
        for batch in batches(pending, _TURNS_A_WRITE):
            try:
                await write(self.keeper, batch, self.namespace, undone_rewinds)
            except InvalidInputError as error:
                failure = error
        spoken = {draft.turn.invocation for draft in pending if draft.turn}
        if anchors := [(self.session_id, place) for invocation, place in unstored.items() if invocation not in spoken]:
            await self.keeper.notes.write(self.namespace, {}, anchors)
        if failure:
            raise failure
        return refusals

    def draft(self, turn: Turn, place: TurnPlace | None = None) -> Draft:
        """Refuses a turn that cannot be stored."""
        if not abs(turn.at) < _YEAR_3000:
            raise InvalidInputError("An event's timestamp must be in seconds since 1970, not milliseconds.")
        draft = Draft(
            turn.text,
            MemoryMetadata(author=turn.author, role=turn.role, session_id=self.session_id, custom=self.custom),
            self.entry_id(turn),
            datetime.fromtimestamp(turn.at, UTC),
            replayed=True,
            turn=place,
            by_agent=turn.by_agent,
            by_person=turn.by_person,
            given_id=turn.id,
            results=turn.results,
            lead=turn.lead,
            built_on=self.keeper.shown.behind(self._key, turn.text) if turn.role == "model" else (),
        )
        check_draft(draft)
        return draft

    def fingerprint(self, turn: Turn) -> str:
        redactor = self.keeper.redactor
        if redactor.key is not None:
            return redactor.key.token(f"turn:{turn.text}", scope=self.namespace)
        # An unkeyed digest would let a removed value be guessed, so there the time has to do.
        return digest(turn.text if redactor.mode == "off" else turn.at)[:16]


def _only_appends(new: Sequence[Turn], replaces: bool) -> bool:
    """Whether the turns since the last save can be written without a look at what is stored."""
    if any(turn.rewinds_to or turn.is_blocked for turn in new):
        return False
    return replaces or len({turn.invocation for turn in new}) <= 1  # Another process may have saved the others.


def _is_stored(turn: Turn, place: TurnPlace, stored: StoredEntry | None, seen: set[int] | None) -> bool:
    if stored is None or stored.turn is None:
        return False
    if not stored.turn.fingerprint:  # mem0 may hold none, and counts positions in its own way.
        return True
    if place.position != stored.turn.position:
        return False
    if place.fingerprint == stored.turn.fingerprint and (seen is None or hash((turn.id, turn.text)) in seen):
        return True
    # A redacted session gives its old turns back with placeholders, which must not replace the fuller memory.
    said, kept = as_plain_tags(turn.text), as_plain_tags(stored.entry.content)
    is_long = any("chunks" in record.metadata for record in stored.records)
    is_redacted_copy = "[" in kept and (said.startswith(kept) if is_long else said == kept)
    return is_redacted_copy and abs(turn.at - stored.entry.created_at.timestamp()) < 1e-3


async def keep_out_echoes(
    keeper: Keeper, conversation: ConversationKey, turns: Sequence[Turn], new: Collection[str]
) -> set[str]:
    """Gives the `new` replies that repeat one, and leaves tombstones on them. Each turn's id is its entry's."""
    shown = keeper.shown.of(conversation)
    removed_at = await last_removal(keeper, conversation[0])
    erased, corrected = await _taken_back(keeper, conversation, turns, shown, removed_at)
    if not (erased or corrected or any(turn.unsaid for turn in turns)):
        return set()
    of_user, of_model = [shown[id] for id in (erased | corrected) & shown.keys()], set[int]()
    said, echoes = set[str](), dict[NoteKey, Note]()
    for each in await keeper.back_end.get(list(corrected)) if corrected else []:
        said.update(() if each.entry.superseded_by else words_of(each.entry.content))
    for turn in turns:
        words = words_of((turn.text or turn.unsaid)[:_READ_CHARACTERS])
        if turn.unsaid or turn.id in erased or turn.id in corrected:
            of_user.append(hashes(words)) if turn.role == "user" else of_model.update(hashes(words))
        elif turn.role == "user":
            said.update(words)
        elif turn.id in new and _repeats({word: words[word] for word in words.keys() - said}, of_user, of_model):
            echoes["entry", conversation[0], turn.id] = Note(max(time.time(), turn.at))
    if echoes:
        await keeper.notes.write(conversation[0], echoes)
    return {str(id) for *_, id in echoes}


def _repeats(words: Words, of_user: Sequence[frozenset[int]], of_model: set[int]) -> bool:
    """One unusual word of the user's is enough, or two plain ones, or the only one of a very short turn."""
    every, unusual = hashes(words), hashes(filter(words.__getitem__, words))
    return len(unusual & of_model) > 1 or any(
        unusual & own or len(every & own) >= (2 if len(own) > 2 else 1) for own in of_user
    )


async def _taken_back(
    keeper: Keeper, conversation: ConversationKey, turns: Sequence[Turn], shown: Collection[str], removed_at: float
) -> tuple[set[str], set[str]]:
    """Of the turns and of the memories that were shown, the ids of the erased ones and of the corrected ones."""
    namespace = conversation[0]
    if not turns or removed_at < turns[0].at - CLOCK_SKEW:
        return set(), set()
    ids = [*(turn.id for turn in turns if turn.text and turn.at < removed_at + CLOCK_SKEW), *shown]
    whole: list[NoteKey] = [("namespace", namespace), ("session", *conversation)]
    found = await keeper.notes.read(
        namespace, [*whole, *((w, namespace, id) for id in ids for w in ("entry", "corrected"))]
    )
    until = max((found[target].at for target in whole if target in found), default=0)
    erased = {id for id in ids if ("entry", namespace, id) in found}.union(t.id for t in turns if t.at <= until)
    return erased, {id for id in ids if ("corrected", namespace, id) in found} - erased
