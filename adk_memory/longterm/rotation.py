"""Moving a store to a new key, in place and while it is in use.

The store's identity changes first. From then on every reader carries old records over as it meets them (`under_key`),
so the rewriting can stop at any record and go on later.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from adk_memory._util.batching import batches
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.records import RESEALED, from_records, is_head, record_ids, shares, under_key
from adk_memory.errors import ConfigurationError, UnsupportedError
from adk_memory.longterm.erasure import PendingWrite, ruled_out
from adk_memory.longterm.keeper import Keeper
from adk_memory.privacy.keys import Key
from adk_memory.settings import KEY_VARIABLE, OLD_KEY_VARIABLE
from adk_memory.stores.base import Record, SupportsListing

_BATCH = 100


async def rotate(keeper: Keeper, back_end: VectorBackEnd, advance: Callable[[int], None]) -> int:
    """Returns how many memories it rewrote."""
    catalog, store = back_end.catalog, back_end.catalog.store
    if not isinstance(store, SupportsListing):
        raise UnsupportedError("This store has no `scan` method, so its key cannot be rotated.")
    is_written, key, given = await catalog.open(), back_end.redactor.key, back_end.redactor.given_key
    if key is None or given is None:
        raise ConfigurationError(f"privacy={back_end.redactor.mode!r} uses no key, so there is none to rotate.")
    if back_end.redactor.awaits_rotation:
        await catalog.note_rotation(key := Key(given.secret, given.origin, earlier=key), is_under_way=True)
    if not is_written or key.earlier is None:
        raise ConfigurationError(
            f"The store is under this key already. Put the new one in {KEY_VARIABLE}, and this one in "
            f"{OLD_KEY_VARIABLE}; or pass key=[new, old]."
        )
    heads = defaultdict(list)
    async for record in store.scan(None):
        if is_head(record) and "key" in record.metadata:
            heads[record.namespace].append(record.id)
    count = 0
    for namespace, ids in heads.items():
        for batch in batches(ids, _BATCH):
            keeper.report("rotate", rewritten := await _rewrite(back_end, key, namespace, batch))
            count += len(rewritten)
            advance(len(batch))
    await back_end.scrub()
    await catalog.note_rotation(key, is_under_way=False)
    return count


async def _rewrite(back_end: VectorBackEnd, key: Key, namespace: str, ids: Sequence[str]) -> list[StoredEntry]:
    store, began = back_end.catalog.store, time.time()
    heads = await store.get(ids)
    chunks = [id for head in heads for id in record_ids(head)[1:]]
    raw = {record.id: record for record in [*heads, *(await store.get(chunks) if chunks else [])]}
    entries = []
    for own in ([raw[id] for id in each] for each in map(record_ids, heads) if raw.keys() >= set(each)):
        stored = from_records(records := [under_key(record, key) for record in own])
        if records != own or RESEALED in own[0].metadata or _is_sealed_earlier(stored, key):
            entries.append(stored)
    if not entries:
        return []

    resealed = [_with_new_shares(each, key) for each in entries]
    # A sealed original that spans records must open at every moment, and a store may lack transactions.
    if long := [own for own in resealed if len(own) > 1 and RESEALED in own[0].metadata]:
        await _put_heads_last(back_end, long)
    await _put_heads_last(back_end, [list(map(_settled, own)) for own in resealed])

    writes = [PendingWrite(e.id, e.entry.metadata.session_id, began, rewrites=True) for e in entries]
    gone = await ruled_out(back_end.notes.read, namespace, writes)
    if overtaken := [each for each in entries if each.id in gone]:
        await back_end.remove(overtaken)
    return entries


def _is_sealed_earlier(stored: StoredEntry, key: Key) -> bool:
    return bool(stored.sealed) and not key.has_sealed(stored.sealed, scope=stored.entry.namespace, record_id=stored.id)


def _with_new_shares(stored: StoredEntry, key: Key) -> Sequence[Record]:
    if not _is_sealed_earlier(stored, key):
        return stored.records
    where = {"scope": stored.entry.namespace, "record_id": stored.id}
    parts = shares(key.seal(key.unseal(stored.sealed, **where), **where), len(stored.records))
    return [replace(r, metadata={**r.metadata, RESEALED: part}) for r, part in zip(stored.records, parts, strict=True)]


def _settled(record: Record) -> Record:
    fields = dict(record.metadata)
    if RESEALED in fields:
        fields["sealed"] = fields.pop(RESEALED)
    return replace(record, metadata=fields)


async def _put_heads_last(back_end: VectorBackEnd, entries: Sequence[Sequence[Record]]) -> None:
    if chunks := [record for own in entries for record in own[1:]]:
        await back_end.put_records(chunks)
    await back_end.put_records([own[0] for own in entries])
