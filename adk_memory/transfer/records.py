"""From a parcel to the records of the store it goes to, under that store's key and privacy mode."""

import json
from collections import Counter
from dataclasses import dataclass, replace

from adk_memory.core.drafts import Draft, RedactedDraft, redact_drafts, storable
from adk_memory.core.records import to_records, with_fields
from adk_memory.core.terms import Vocabulary
from adk_memory.core.vector_memory import VectorMemory
from adk_memory.entries import MemoryEntry
from adk_memory.errors import RedactionError
from adk_memory.observability import AuditEvent, report
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.privacy.redaction import Redactor
from adk_memory.stores.base import Record
from adk_memory.transfer.keys import KeyChange, rewritten
from adk_memory.transfer.parcels import Parcel


@dataclass(frozen=True)
class Unpacked:
    records: list[Record]
    """Still without vectors."""
    was_checked: bool
    """It went through the detector."""
    was_redacted: bool
    """And that found something."""
    lost_names: bool
    lost_original: bool


def unpack(parcel: Parcel, redactor: Redactor, key_change: KeyChange | None) -> Unpacked:
    """Blocks on the model, unless the parcel is known to be redacted."""
    if parcel.is_document:
        redactor = Redactor("off")
    moved = _under_new_key(parcel, redactor, key_change)
    was_checked = not moved.is_redacted and redactor.mode != "off"
    final = redacted(moved, redactor) if was_checked else moved
    return Unpacked(
        records=_records(final, redactor),
        was_checked=was_checked,
        was_redacted=final.entry != moved.entry,
        lost_names=len(final.names) < len(parcel.names),
        lost_original=bool(parcel.sealed) and not final.sealed,
    )


def redacted(parcel: Parcel, redactor: Redactor) -> Parcel:
    """The parcel after the detector has read it, with whatever that found removed."""
    entry, scope = parcel.entry, parcel.entry.namespace
    parcel = replace(parcel, is_redacted=True, sealed=parcel.sealed if _opens(parcel, redactor) else "")
    # As a turn's author, one word would pass unread for an agent's name.
    [item] = redact_drafts([replace(_draft(parcel), turn=None)], redactor, scope)
    if not item.counts:
        return parcel
    # The writer's own records hold the seal in the form that its reader expects.
    sealed = parcel.sealed or "".join(each.metadata.get("sealed", "") for each in to_records(item, {}, redactor, scope))
    return replace(
        parcel.without_fingerprint(),
        entry=replace(
            entry, content=item.content, metadata=replace(entry.metadata, author=item.author, custom=item.custom)
        ),
        identifiers=dict(Counter(parcel.identifiers) + Counter(item.counts)),
        names={**parcel.names, **Vocabulary(redactor.key, scope).names(item.originals)},
        sealed=sealed,
    )


def revealed(parcel: Parcel, memory: VectorMemory) -> Parcel:
    """The parcel with its sealed original opened, if it has one. Raw text counts as a reveal too."""
    entry = parcel.entry
    report(memory._audit, AuditEvent(action="reveal", namespace=entry.namespace, identifiers=parcel.identifiers))
    return replace(parcel, original=_original(parcel, memory._catalog.redactor)) if parcel.sealed else parcel


def _original(parcel: Parcel, redactor: Redactor) -> MemoryEntry:
    entry = parcel.entry
    content, author, custom, _ = json.loads(redactor.unseal(parcel.sealed, scope=entry.namespace, record_id=entry.id))
    return replace(entry, content=content, metadata=replace(entry.metadata, author=author, custom=custom))


def _draft(parcel: Parcel) -> Draft:
    entry = parcel.entry
    return Draft(entry.content, entry.metadata, entry.id, entry.created_at, turn=parcel.turn)


def _under_new_key(parcel: Parcel, redactor: Redactor, key_change: KeyChange | None) -> Parcel:
    if parcel.key == (redactor.key and redactor.key.fingerprint) and parcel.key is not None:
        return parcel
    if parcel.key is not None or redactor.key is not None:
        parcel = parcel.without_fingerprint()
    if key_change is not None and key_change.applies_to(parcel):
        return key_change.apply(parcel)
    parcel = replace(parcel, names={}, sealed="")
    if parcel.original is not None:
        return replace(parcel, entry=parcel.original, is_redacted=False, identifiers={})
    if parcel.key is not None and redactor.mode == "redact":
        return replace(parcel, entry=rewritten(parcel.entry, as_plain_tags))
    return parcel


def _opens(parcel: Parcel, redactor: Redactor) -> bool:
    """Whether what claims to be sealed is. Anything else in that field could be plain text."""
    try:
        return bool(parcel.sealed and _original(parcel, redactor))
    except RedactionError:
        return False


def _records(parcel: Parcel, redactor: Redactor) -> list[Record]:
    entry, metadata = parcel.entry, parcel.entry.metadata
    author = metadata.author and storable(metadata.author)
    item = RedactedDraft(_draft(parcel), storable(entry.content), author, metadata.custom, {}, parcel.identifiers)
    never_seals = Redactor(key=redactor.key) if redactor.key else redactor
    records = to_records(item, parcel.names, never_seals, entry.namespace)
    share = -(-len(parcel.sealed) // len(records))
    for number, record in enumerate(records):
        fields = {"sealed": parcel.sealed[number * share : (number + 1) * share], "superseded_by": entry.superseded_by}
        records[number] = with_fields(record, {name: value for name, value in fields.items() if value})
    if entry.retrieved_at is not None:
        records[0] = replace(records[0], retrieved_at=entry.retrieved_at.timestamp())
    return records
