"""Notes and anchors as records. Many tombstones and anchors at once go into packs, or they would outweigh the memories.

A reader holds a user's packs, and reads them again when their pointer has changed.
"""

import json
import re
import secrets
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from adk_memory._util.batching import batches_within
from adk_memory._util.caching import Recent
from adk_memory.backends.keywords import digest
from adk_memory.backends.notes import ALL_OF_IT, Anchors, ConversationKey, Note, NoteKey, Notes, TurnPlace
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.backends.vector.records import (
    PACKS,
    anchor_record,
    bookkeeping_namespace,
    note_id,
    pointer_id,
    turn_of,
)
from adk_memory.entries import MemorySearchFilter
from adk_memory.stores.base import Record, Vector

GRACE_SECONDS = 30 * 86_400
"""Until then, an erased user's turn is known again even if it comes back under a new date."""
FEWEST_TO_PACK = 16
_PACK_BYTES = 15_000  # Chroma Cloud takes 16 KB a record.
_HELD_MARKS = 200_000
_CHECKSUM = re.compile(r"[0-9a-f]{4}")


@dataclass(frozen=True)
class _Packed:
    version: str | None = None
    marks: Mapping[str, Record] = field(default_factory=dict)
    anchors: Mapping[str | None, Sequence[Record]] = field(default_factory=dict)
    """By the digest of their session's id."""


class StoredNotes(Notes):
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._packed: Recent[str, _Packed] = Recent(_HELD_MARKS, lambda packed: 1 + len(packed.marks))

    async def read(self, namespace: str, keys: Collection[NoteKey]) -> Mapping[NoteKey, Note]:
        ids, home = list(map(note_id, keys)), bookkeeping_namespace(namespace)
        may_be_packed = any(key[0] == "entry" for key in keys)
        return notes_among(await (self.marks(home, ids) if may_be_packed else self._catalog.get(ids)), keys)

    async def write(self, namespace: str, notes: Mapping[NoteKey, Note], anchors: Anchors = ()) -> None:
        home = bookkeeping_namespace(namespace)
        marks = [
            Record(id=note_id(key), namespace=home, vector=(), created_at=at, metadata={"checksum": value})
            for key, (at, value) in notes.items()
        ]
        await self.put(home, [*marks, *(anchor_record((namespace, id), place) for id, place in anchors)])

    async def remove(self, keys: Collection[NoteKey]) -> None:
        """Any but tombstones."""
        if found := await self._catalog.get(list(map(note_id, keys))):
            await self._catalog.delete(list(found))

    async def anchors(self, conversation: ConversationKey) -> frozenset[TurnPlace]:
        home, session = bookkeeping_namespace(conversation[0]), digest(conversation[1])
        loose = [each async for each in self._catalog.scan(home, MemorySearchFilter(session_id=session))]
        packed = await self._packs(home, await self._catalog.get([pointer_id(home)]))
        return frozenset(filter(None, map(turn_of, [*loose, *packed.anchors.get(session, ())])))

    async def remove_anchors(self, conversation: ConversationKey, places: Collection[TurnPlace]) -> None:
        home, ids = bookkeeping_namespace(conversation[0]), {anchor_record(conversation, each).id for each in places}
        await self._catalog.delete(list(ids))
        lighter = [
            replace(pack, metadata={"marks": rest})
            async for pack in self._catalog.scan(home + PACKS)
            if (rest := [row for row in pack.metadata["marks"] if row[0] not in ids]) != pack.metadata["marks"]
        ]
        if lighter:
            await self._put_packs(home, lighter)

    async def marks(self, home: str, ids: Sequence[str]) -> dict[str, Record]:
        """The records of those notes and anchors, packed or not."""
        loose = await self._catalog.get([*ids, pointer_id(home)])
        packed = (await self._packs(home, loose)).marks
        return unpacked(held[id] for held in (loose, packed) for id in ids if id in held)

    async def put(self, home: str, marks: Sequence[Record]) -> None:
        vector, packable = await self._catalog.blank_vector(), list(filter(_is_packable, marks))
        if len(packable) >= FEWEST_TO_PACK:
            marks = [each for each in marks if not _is_packable(each)]
            own = batches_within(packable, len(packable), _PACK_BYTES, lambda mark: len(json.dumps(_row(mark))))
            await self._catalog.upgrade_format()
            await self._put_packs(home, [_pack(home, each, vector) for each in own])
        await self._catalog.put([replace(each, vector=vector) for each in marks])

    async def tidy(self, home: str, records: Sequence[Record]) -> None:
        """Packs a user's loose marks. Their erasure keeps out all that is dated before it, so earlier notes can go."""
        erasures = [each for each in records if each.metadata.get("checksum") == ALL_OF_IT]
        until = max((e.created_at for e in erasures if e.created_at < time.time() - GRACE_SECONDS), default=0)
        moot = {each.id for each in records if 0 < each.created_at <= until and each not in erasures}
        loose = [each for each in records if _is_packable(each) and each.id not in moot]
        if len(loose) >= FEWEST_TO_PACK:
            await self.put(home, loose)
            moot.update(each.id for each in loose)
        if moot:
            await self._catalog.delete(list(moot))
        if any(each.id in moot and each.namespace != home for each in records):
            await self._put_packs(home, [])

    async def _put_packs(self, home: str, packs: Sequence[Record]) -> None:
        about, vector = {"token": secrets.token_hex(16)}, await self._catalog.blank_vector()
        await self._catalog.put(packs)
        await self._catalog.put([Record(id=pointer_id(home), namespace="~heads", vector=vector, metadata=about)])

    async def _packs(self, home: str, found: Mapping[str, Record]) -> _Packed:
        if (pointer := found.get(pointer_id(home))) is None:
            return _Packed()
        if (held := self._packed.get(home)) and held.version == pointer.metadata["token"]:
            return held
        marks, anchors = unpacked([pack async for pack in self._catalog.scan(home + PACKS)]), defaultdict(list)
        for each in filter(turn_of, marks.values()):
            anchors[each.session_id].append(each)
        return self._packed.put(home, _Packed(pointer.metadata["token"], marks, anchors))


def unpacked(records: Iterable[Record]) -> dict[str, Record]:
    """The latest of each mark, by its id."""
    marks = []
    for each in records:
        home = each.namespace.removesuffix(PACKS)
        marks += [each] if home == each.namespace else []
        for id, at, session, about in each.metadata.get("marks", ()):
            marks.append(Record(id=id, namespace=home, vector=(), created_at=at, session_id=session, metadata=about))
    return {each.id: each for each in sorted(marks, key=lambda each: each.created_at)}


def notes_among(records: Mapping[str, Record], targets: Collection[NoteKey]) -> dict[NoteKey, Note]:
    found = ((target, records.get(note_id(target))) for target in targets)
    return {target: Note(each.created_at, each.metadata.get("checksum")) for target, each in found if each}


def _is_packable(mark: Record) -> bool:
    return bool(turn_of(mark) or _CHECKSUM.fullmatch(mark.metadata.get("checksum") or ""))


def _row(mark: Record) -> list[object]:
    return [mark.id, mark.created_at, mark.session_id, dict(mark.metadata)]


def _pack(home: str, marks: Sequence[Record], vector: Vector) -> Record:
    at, about = max(each.created_at for each in marks), {"marks": list(map(_row, marks))}
    return Record(id=f"~{secrets.token_hex(16)}", namespace=home + PACKS, vector=vector, created_at=at, metadata=about)
