"""Moving a store to a new key, in place and while it is in use.

The store's identity changes first. From then on every reader carries old records over as it meets them (`under_key`),
so the rewriting can stop at any record and go on later. It undoes no change that is made meanwhile: see
`VectorBackEnd.rewrite`.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from adk_memory._util.batching import batches
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.vector import twins
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.records import (
    RESEALED,
    RESEALED_FROM,
    from_records,
    is_head,
    record_ids,
    shares,
    under_key,
)
from adk_memory.errors import ConfigurationError, RedactionError, UnsupportedError
from adk_memory.longterm.keeper import Keeper
from adk_memory.privacy.keys import Key
from adk_memory.settings import KEY_VARIABLE, OLD_KEY_VARIABLE
from adk_memory.stores.base import Record, SupportsListing

logger = logging.getLogger(__name__)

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
    await back_end.tidy(None)  # Twins from an earlier rotation are under its key.
    found: dict[str, list[list[str]]] = defaultdict(list)
    async for record in store.scan(None):
        if is_head(record) and "key" in record.metadata:
            found[record.namespace].append(record_ids(record))
        elif of := twins.twin_of(record):  # An earlier run may have left its record to be mended.
            found[of[0]].append([of[1]])
    count = 0
    for namespace, entries in found.items():
        for batch in batches(entries, _BATCH):
            rewritten: dict[str, StoredEntry] = {}
            ids = list(dict.fromkeys(id for each in batch for id in each))
            await back_end.rewrite(namespace, ids, partial(_rotated, key=key, rewritten=rewritten))
            keeper.report("rotate", list(rewritten.values()))
            count += len(rewritten)
            advance(len(batch))
    await back_end.scrub()
    await catalog.note_rotation(key, is_under_way=False)
    return count


def _rotated(records: Sequence[Record], key: Key, rewritten: dict[str, StoredEntry]) -> list[Record]:
    """Those that must change, in an order in which a sealed original that spans records opens at every moment."""
    raw, entries = {record.id: record for record in records}, []
    for ids in (record_ids(each) for each in records if is_head(each) and "key" in each.metadata):
        if not raw.keys() >= set(ids):
            continue
        stored = from_records([under_key(raw[id], key) for id in ids])
        is_old = any(each is not raw[each.id] or RESEALED in each.metadata for each in stored.records)
        try:
            if is_old or _is_sealed_earlier(stored, key):
                entries.append(_with_new_shares(stored, key))
                rewritten[stored.id] = stored
        except RedactionError:
            logger.warning("A memory was left as it is: it is half written, or its sealed original was altered.")
    long = [each for own in entries if len(own) > 1 and RESEALED in own[0].metadata for each in own]
    return [*sorted(long, key=is_head), *sorted((_settled(each) for own in entries for each in own), key=is_head)]


def _is_sealed_earlier(stored: StoredEntry, key: Key) -> bool:
    return bool(stored.sealed) and not key.has_sealed(stored.sealed, scope=stored.entry.namespace, record_id=stored.id)


def _with_new_shares(stored: StoredEntry, key: Key) -> Sequence[Record]:
    if not _is_sealed_earlier(stored, key):
        return stored.records
    sealed = key.resealed(stored.sealed, scope=stored.entry.namespace, record_id=stored.id)
    parts = shares(sealed, len(stored.records))
    return [
        replace(record, metadata={**record.metadata, RESEALED: part, RESEALED_FROM: parts[0][:16]})
        for record, part in zip(stored.records, parts, strict=True)
    ]


def _settled(record: Record) -> Record:
    fields = {name: value for name, value in record.metadata.items() if name != RESEALED_FROM}
    if RESEALED in fields:
        fields["sealed"] = fields.pop(RESEALED)
    return replace(record, metadata=fields)
