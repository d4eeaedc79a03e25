"""Rewriting records in place, on a store that has no conditional write.

There a rewrite may land on top of a change that was made since it read. So it first raises a flag, and marks what it
writes. While the flag is up, whoever replaces or deletes a record leaves a twin beside it: its new state. A marked
record that was not made from its twin reads as the twin, until the rewrite, or its rerun, has put that back.
"""

import secrets
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from adk_memory.backends.keywords import digest
from adk_memory.backends.vector.records import is_head
from adk_memory.stores.base import Record, Vector, VectorStore

Change = Callable[[Sequence[Record]], Sequence[Record]]
"""From the records that exist to those to write, in order. Of what it has written, it makes nothing more."""

FLAG_SECONDS = 3600
"""Far longer than any request may take, so that a rewrite which has stalled or died has nothing still to land."""
_FLAG, _HOME, _MARK = "~rewriting", "~twins/", "made_from"


def twin_id(id: str) -> str:
    return f"~{digest('twin', id)}"


def home(namespace: str) -> str:
    return f"{_HOME}{digest(namespace)}"


def twin_of(record: Record) -> tuple[str, str] | None:
    """If it is a twin, the namespace and the id of its record."""
    return tuple(record.metadata["of"]) if record.namespace.startswith(_HOME) else None


def is_marked(record: Record) -> bool:
    return _MARK in record.metadata


async def latest(store: VectorStore, records: Sequence[Record]) -> Sequence[Record]:
    """The records as a reader must see them."""
    if not (marked := [each.id for each in records if is_marked(each)]):
        return records
    twins = await _twins(store, marked)
    found = (_state(twins[r.id]) if _is_overtaken(r, twins.get(r.id)) else _unmarked(r) for r in records)
    return list(filter(None, found))


async def change(
    store: VectorStore,
    ids: Mapping[str, Sequence[str]],
    records: Sequence[Record],
    blank: Vector,
    write: Callable[[], Awaitable[None]],
) -> None:
    """Has `write` replace or delete those ids of those namespaces. The ones that are among the records are replaced."""
    if not _is_up(flag := await store.get([_FLAG])):
        if flag:
            await store.delete([twin_id(id) for own in ids.values() for id in own])
        await write()
        if not _is_up(await store.get([_FLAG])):
            return
    new = {each.id: each for each in records}
    # A marked head reads as its twin from the next write on, so the chunks that the twin counts must exist by then.
    chunks = [each.id for each in records if not is_head(each)]
    if lacking := chunks and set(chunks).difference(each.id for each in await store.get(chunks)):
        await store.upsert([new[id] for id in chunks if id in lacking])
    await store.upsert([_twin(namespace, id, new.get(id), blank) for namespace, own in ids.items() for id in own])
    await write()


async def rewrite(store: VectorStore, ids: Sequence[str], change: Change, blank: Vector) -> None:
    while True:
        await store.upsert([Record(id=_FLAG, namespace=_FLAG, vector=blank, created_at=time.time())])
        held, twins = {each.id: each for each in await store.get(ids)}, await _twins(store, ids)
        wrong = {id: _state(twin) for id, twin in twins.items() if _needs_mending(held.get(id), twin)}
        # A twin is written first, so a record without the mark may be behind it.
        newer = {id: _state(twin) for id, twin in twins.items() if id not in held or not is_marked(held[id])}
        truth = {id: _unmarked(each) for id, each in held.items()} | newer | wrong
        writes = change(list(filter(None, truth.values())))
        if not (wrong or writes):
            return
        if gone := [id for id, state in wrong.items() if state is None]:
            await store.delete(gone)
        stamps = {id: twin.metadata["stamp"] for id, twin in twins.items()}
        for records in (sorted(filter(None, wrong.values()), key=is_head), writes):
            for _, step in groupby(records, is_head):
                await store.upsert([replace(r, metadata={**r.metadata, _MARK: stamps.get(r.id, "")}) for r in step])


async def spent(store: VectorStore, twins: Sequence[Record]) -> list[str]:
    """The ids of the twins that nothing needs any more."""
    if not twins or _is_up(await store.get([_FLAG])):
        return []
    held = {each.id: each for each in await store.get([twin.metadata["of"][1] for twin in twins])}
    return [twin.id for twin in twins if not _needs_mending(held.get(twin.metadata["of"][1]), twin)]


def _is_up(flag: Sequence[Record]) -> bool:
    return any(time.time() < each.created_at + FLAG_SECONDS for each in flag)


async def _twins(store: VectorStore, ids: Sequence[str]) -> dict[str, Record]:
    return {each.metadata["of"][1]: each for each in await store.get(list(map(twin_id, ids)))}


def _twin(namespace: str, id: str, record: Record | None, blank: Vector) -> Record:
    about = {"of": [namespace, id], "stamp": secrets.token_hex(8), "fields": record and dict(record.metadata)}
    twin = record or Record(id=id, namespace=namespace, vector=blank)
    return replace(twin, id=twin_id(id), namespace=home(namespace), metadata=about)


def _state(twin: Record) -> Record | None:
    (namespace, id), fields = twin.metadata["of"], twin.metadata["fields"]
    return None if fields is None else replace(twin, id=id, namespace=namespace, metadata=fields)


def _unmarked(record: Record) -> Record:
    return replace(record, metadata={name: value for name, value in record.metadata.items() if name != _MARK})


def _is_overtaken(record: Record, twin: Record | None) -> bool:
    return twin is not None and is_marked(record) and record.metadata[_MARK] != twin.metadata["stamp"]


def _needs_mending(record: Record | None, twin: Record) -> bool:
    """Mending deletes blindly too, so a record may be missing that should be there."""
    return _is_overtaken(record, twin) if record else _state(twin) is not None
