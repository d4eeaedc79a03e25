"""Keeping a memory in step with conversations that are saved again and again, and sometimes rewound."""

import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from adk_memory.entries import MemoryMetadata, MemorySearchFilter
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.recall.drafts import Draft, TurnMark, as_json, check_draft, check_key
from adk_memory.recall.erasure import anchor, marks_namespace
from adk_memory.recall.records import turn_of
from adk_memory.recall.terms import digest
from adk_memory.recall.vector_memory import VectorMemory

_REMEMBERED_TURNS = 200_000


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    """Unique within its conversation."""
    invocation: str
    at: float
    text: str = field(default="", repr=False)
    author: str = "user"
    rewinds_to: str | None = None
    """This turn undoes that invocation, and all since."""


def turn_entry_id(namespace: str, session_id: str | None, turn_id: str) -> str:
    return digest("entry", namespace, session_id, turn_id)


class Conversations:
    def __init__(self, memory: VectorMemory) -> None:
        self._memory = memory
        self._catalog = memory._catalog
        self._eraser = memory._eraser
        # What this process last saved of each conversation, so that saving it again reads nothing from the store.
        self._saved: OrderedDict[tuple[str, str], list[tuple[str, float, int]]] = OrderedDict()
        self._saved_turns = 0
        self._lock = threading.Lock()
        self._eraser.listeners.append(self._drop)

    async def replace(self, turns: Sequence[Turn], *, namespace: str, session_id: str) -> None:
        """Makes memory hold these turns of the conversation and no others. Rewinds are already applied."""
        key = (check_key("namespace", namespace), check_key("session_id", session_id))
        stamps = [(turn.id, turn.at, hash(turn.text)) for turn in turns]
        before = self._recall(key)
        if before is not None and before == stamps[: len(before)]:
            start = sum(bool(turn.text) for turn in turns[: len(before)])
            await self._save(turns[len(before) :], start, {}, namespace, session_id, {})
        else:
            log = await self._read_log(namespace, session_id)
            wanted = {turn_entry_id(namespace, session_id, turn.id) for turn in turns if turn.text}
            invocations = {turn.invocation for turn in turns}
            anchors = {id for id, (mark, _) in log.items() if not mark.fingerprint and mark.invocation in invocations}
            await self._remove(namespace, [id for id in log if id not in wanted and id not in anchors])
            await self._save(turns, 0, {id: log[id] for id in wanted & set(log)}, namespace, session_id, {})
        self._remember(key, stamps)

    async def extend(
        self, turns: Sequence[Turn], *, namespace: str, session_id: str | None, custom: Mapping[str, Any]
    ) -> None:
        """Adds turns to the end of the conversation. Those it already has are skipped."""
        check_key("namespace", namespace)
        as_json(custom)
        if session_id is not None:
            self._forget((namespace, check_key("session_id", session_id)))
        log = await self._read_log(namespace, session_id)
        places = {id: mark for id, (mark, _) in log.items()}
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
        await self._save(list(fresh.values()), start, {}, namespace, session_id, custom)

    async def _save(
        self,
        turns: Sequence[Turn],
        position: int,
        log: Mapping[str, tuple[TurnMark, float]],
        namespace: str,
        session_id: str | None,
        custom: Mapping[str, Any],
    ) -> None:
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
            if id in drafts or (id in log and _is_unchanged(turn, mark, *log[id])):
                continue
            metadata = MemoryMetadata(author=turn.author, session_id=session_id, custom=custom)
            draft = Draft(turn.text, metadata, id, datetime.fromtimestamp(turn.at, UTC), replayed=True, turn=mark)
            try:
                check_draft(draft)
            except InvalidInputError as error:
                refusals.append(str(error))
            else:
                drafts[id] = draft

        await self._memory.add_many(list(drafts.values()), namespace=namespace)
        for turn in turns:
            if turn.text:
                silent.pop(turn.invocation, None)
        if silent:
            catalog = self._catalog
            vector = await catalog.blank_vector()
            await catalog.store.upsert([anchor(namespace, session_id, *place, vector) for place in silent.items()])
        if refusals:
            raise InvalidInputError(f"{len(refusals)} of the events were refused, and the rest saved. {refusals[0]}")

    def _fingerprint(self, turn: Turn, namespace: str) -> str:
        """Tells whether a turn has changed, without redacting it again."""
        redactor = self._catalog.redactor
        if redactor.key is not None:
            return redactor.key.digest(f"turn:{turn.text}", scope=namespace).hex()[:16]
        # An unkeyed digest would let a removed value be guessed, so there the time has to do.
        return digest(turn.text if redactor.mode == "off" else turn.at)[:16]

    async def _read_log(self, namespace: str, session_id: str | None) -> dict[str, tuple[TurnMark, float]]:
        """The place and time of each stored turn and anchor of a conversation."""
        catalog = self._catalog
        heads = await catalog.heads(namespace, MemorySearchFilter(session_id=session_id))
        records = [head for head in heads if head.session_id == session_id]
        anchors = MemorySearchFilter(session_id=digest(session_id))
        records += [record async for record in catalog.scan(marks_namespace(namespace), anchors)]
        return {record.id: (mark, record.created_at) for record in records if (mark := turn_of(record))}

    async def _remove(self, namespace: str, ids: Sequence[str]) -> None:
        records = list((await self._catalog.get(ids)).values())
        if any(record.namespace == namespace for record in records):
            await self._eraser.erase_entries(namespace, records, for_good=False)
        elif records:
            await self._catalog.store.delete(ids)

    def _recall(self, key: tuple[str, str]) -> list[tuple[str, float, int]] | None:
        with self._lock:
            return self._saved.get(key)

    def _remember(self, key: tuple[str, str], stamps: list[tuple[str, float, int]]) -> None:
        with self._lock:
            self._saved_turns += len(stamps) - len(self._saved.pop(key, ()))
            if stamps:
                self._saved[key] = stamps
            while self._saved_turns > _REMEMBERED_TURNS:
                self._saved_turns -= len(self._saved.popitem(last=False)[1])

    def _forget(self, key: tuple[str, str]) -> None:
        self._remember(key, [])

    def _drop(self, namespace: str) -> None:
        with self._lock:
            keys = [key for key in self._saved if key[0] == namespace]
        for key in keys:
            self._forget(key)


def _is_unchanged(turn: Turn, mark: TurnMark, stored: TurnMark, stored_at: float) -> bool:
    if mark.position != stored.position:
        return False
    # A redacted session gives its old turns back with placeholders, which must not replace the fuller memory.
    is_redacted_copy = abs(turn.at - stored_at) < 1e-3 and PLACEHOLDER.search(turn.text) is not None
    return mark.fingerprint == stored.fingerprint or is_redacted_copy
