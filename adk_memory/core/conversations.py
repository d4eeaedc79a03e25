"""Keeping a memory in step with conversations that are saved again and again, and sometimes rewound."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from adk_memory.core.drafts import Draft, TurnMark, as_json, check_draft, check_key
from adk_memory.core.erasure import anchor, marks_namespace
from adk_memory.core.records import is_head, turn_of
from adk_memory.core.terms import digest
from adk_memory.core.vector_memory import VectorMemory
from adk_memory.entries import MemoryMetadata, MemorySearchFilter
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.stores.base import Record

_REMEMBERED_TURNS = 200_000
_TURNS_A_WRITE = 500
_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    """Unique within its conversation."""
    invocation: str
    at: float
    text: str = field(default="", repr=False)
    author: str = "user"
    by_agent: bool = False
    rewinds_to: str | None = None
    """This turn undoes that invocation, and all since."""

    def as_draft(self, id: str, mark: TurnMark, session_id: str | None, custom: Mapping[str, Any]) -> Draft:
        if not abs(self.at) < _YEAR_3000:
            raise InvalidInputError("An event's timestamp must be in seconds since 1970, not milliseconds.")
        metadata = MemoryMetadata(author=self.author, session_id=session_id, custom=custom)
        said_at = datetime.fromtimestamp(self.at, UTC)
        return Draft(self.text, metadata, id, said_at, replayed=True, turn=mark, by_agent=self.by_agent)


def turn_entry_id(namespace: str, session_id: str | None, turn_id: str) -> str:
    return digest("entry", namespace, session_id, turn_id)


class _Saved(NamedTuple):
    turns: list[tuple[str, int]]
    """Each turn's id, and a hash of its text that means nothing outside this process."""
    undone: int


class _LastSaves:
    """What this process last saved of each conversation, so that saving it again reads nothing from the store."""

    def __init__(self) -> None:
        self._saves: OrderedDict[tuple[str, str], _Saved] = OrderedDict()
        self._turns = 0
        self._lock = threading.Lock()

    def take(self, key: tuple[str, str]) -> _Saved | None:
        """Takes it out, as a save that fails or is cancelled may have written all the same."""
        with self._lock:
            saved = self._saves.pop(key, None)
            self._turns -= len(saved.turns) if saved else 0
            return saved

    def put(self, key: tuple[str, str], saved: _Saved) -> None:
        with self._lock:
            replaced = self._saves.pop(key, None)
            self._saves[key] = saved
            self._turns += len(saved.turns) - (len(replaced.turns) if replaced else 0)
            while self._turns + len(self._saves) > _REMEMBERED_TURNS:
                self._turns -= len(self._saves.popitem(last=False)[1].turns)

    def drop(self, namespace: str) -> None:
        with self._lock:
            keys = [key for key in self._saves if key[0] == namespace]
        for key in keys:
            self.take(key)


class Conversations:
    def __init__(self, memory: VectorMemory) -> None:
        self._memory = memory
        self._catalog = memory._catalog
        self._last_saves = _LastSaves()
        memory._eraser.listeners.append(self._last_saves.drop)

    async def replace(self, turns: Sequence[Turn], *, namespace: str, session_id: str, undone: int = 0) -> None:
        """Makes memory hold these turns of the conversation and no others.

        Rewinds are already applied. `undone` counts what they took out, which another process may have saved.
        """
        key = (check_key("namespace", namespace), check_key("session_id", session_id))
        now, before = _Saved([(turn.id, hash(turn.text)) for turn in turns], undone), self._last_saves.take(key)
        if before is not None and before == (now.turns[: len(before.turns)], undone):
            start = sum(bool(turn.text) for turn in turns[: len(before.turns)])
            refusals = await self._save(turns[len(before.turns) :], start, {}, namespace, session_id, {})
        else:
            hashes = dict(before.turns if before else ())
            edited = {id for id, text_hash in now.turns if hashes.get(id, text_hash) != text_hash}
            stored = await self._remove_others(turns, namespace, session_id)
            refusals = await self._save(turns, 0, stored, namespace, session_id, {}, edited)
        self._last_saves.put(key, now)
        _raise_if_any(refusals)

    async def extend(
        self, turns: Sequence[Turn], *, namespace: str, session_id: str | None, custom: Mapping[str, Any]
    ) -> None:
        """Adds turns to the end of the conversation. Those it already has are skipped."""
        check_key("namespace", namespace)
        as_json(custom)
        if session_id is not None:
            self._last_saves.take((namespace, check_key("session_id", session_id)))
        places = {id: mark for id, (mark, _) in (await self._read_log(namespace, session_id)).items()}
        fresh: dict[str, Turn] = {}
        undone = []
        for turn in turns:
            id = turn_entry_id(namespace, session_id, turn.id)
            if turn.rewinds_to is None:
                if id not in places and not (id in fresh and fresh[id].text):
                    fresh[id] = turn
            elif starts := [mark.position for mark in places.values() if mark.invocation == turn.rewinds_to]:
                undone += [id for id, mark in places.items() if mark.position >= min(starts)]
                places = {id: mark for id, mark in places.items() if mark.position < min(starts)}
                fresh = {}
            elif turn.rewinds_to in (invocations := [each.invocation for each in fresh.values()]):
                fresh = dict(list(fresh.items())[: invocations.index(turn.rewinds_to)])
        await self._remove(namespace, undone)
        start = max((mark.position + 1 for mark in places.values()), default=0)
        _raise_if_any(await self._save(list(fresh.values()), start, {}, namespace, session_id, custom))

    async def _save(
        self,
        turns: Sequence[Turn],
        position: int,
        stored: Mapping[str, tuple[TurnMark, Record]],
        namespace: str,
        session_id: str | None,
        custom: Mapping[str, Any],
        edited: Collection[str] = (),
    ) -> list[str]:
        """Saves the turns that are not stored as they are, from `position` on. Returns why any were refused."""
        drafts: dict[str, Draft] = {}
        silent: dict[str, int] = {}
        refusals = []
        for turn in turns:
            if not turn.text:
                silent.setdefault(turn.invocation, position)
                continue
            id = turn_entry_id(namespace, session_id, turn.id)
            mark = TurnMark(position, turn.invocation, self._fingerprint(turn, namespace))
            position += 1
            if id in drafts or (id in stored and _is_stored(turn, mark, *stored[id], edited=turn.id in edited)):
                continue
            try:
                check_draft(draft := turn.as_draft(id, mark, session_id, custom))
                drafts[id] = draft
            except InvalidInputError as error:
                refusals.append(str(error))

        pending = list(drafts.values())
        for start in range(0, len(pending), _TURNS_A_WRITE):
            await self._memory.add_many(pending[start : start + _TURNS_A_WRITE], namespace=namespace)
        spoken = {turn.invocation for turn in turns if turn.text}
        if places := [(invocation, at) for invocation, at in silent.items() if invocation not in spoken]:
            vector = await self._catalog.blank_vector()
            await self._catalog.store.upsert([anchor(namespace, session_id, *place, vector) for place in places])
        return refusals

    def _fingerprint(self, turn: Turn, namespace: str) -> str:
        """Tells whether a turn has changed, without redacting it again."""
        redactor = self._catalog.redactor
        if redactor.key is not None:
            return redactor.key.digest(f"turn:{turn.text}", scope=namespace).hex()[:16]
        # An unkeyed digest would let a removed value be guessed, so there the time has to do.
        return digest(turn.text if redactor.mode == "off" else turn.at)[:16]

    async def _read_log(self, namespace: str, session_id: str | None) -> dict[str, tuple[TurnMark, Record]]:
        """Each stored turn and anchor of a conversation, with its place."""
        if not await self._catalog.open():
            return {}
        if (index := await self._memory._searcher.whole_index(namespace)) is not None:
            records = index.records
        else:
            records = await self._catalog.heads(namespace, MemorySearchFilter(session_id=session_id))
        records = [record for record in records if record.session_id == session_id and is_head(record)]
        anchors = MemorySearchFilter(session_id=digest(session_id))
        records += [record async for record in self._catalog.scan(marks_namespace(namespace), anchors)]
        return {record.id: (mark, record) for record in records if (mark := turn_of(record))}

    async def _remove_others(
        self, turns: Sequence[Turn], namespace: str, session_id: str
    ) -> dict[str, tuple[TurnMark, Record]]:
        """Removes what is stored of the conversation but not among its turns, and returns the rest."""
        log = await self._read_log(namespace, session_id)
        wanted = {turn_entry_id(namespace, session_id, turn.id) for turn in turns if turn.text}
        invocations = {turn.invocation for turn in turns}
        wanted |= {id for id, (mark, record) in log.items() if not is_head(record) and mark.invocation in invocations}
        await self._remove(namespace, [id for id in log if id not in wanted])
        return {id: log[id] for id in log if id in wanted}

    async def _remove(self, namespace: str, ids: Sequence[str]) -> None:
        records = list((await self._catalog.get(ids)).values())
        if any(map(is_head, records)):
            await self._memory._eraser.erase_entries(namespace, records, for_good=False)
        elif records:
            await self._catalog.store.delete(ids)


def _is_stored(turn: Turn, mark: TurnMark, stored: TurnMark, head: Record, *, edited: bool) -> bool:
    if mark.position != stored.position:
        return False
    if mark.fingerprint == stored.fingerprint and not edited:
        return True
    # A redacted session gives its old turns back with placeholders, which must not replace the fuller memory.
    said, kept = as_plain_tags(turn.text), as_plain_tags(head.text)
    is_redacted_copy = "[" in kept and (said.startswith(kept) if "chunks" in head.metadata else said == kept)
    return is_redacted_copy and abs(turn.at - head.created_at) < 1e-3


def _raise_if_any(refusals: Sequence[str]) -> None:
    if refusals:
        raise InvalidInputError(f"{len(refusals)} of the events were refused, and the rest saved. {refusals[0]}")
