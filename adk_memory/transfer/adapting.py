"""Fitting an entry to the key and the privacy mode of the store that it goes to."""

from collections import Counter
from dataclasses import replace

from adk_memory.errors import RedactionError
from adk_memory.longterm.drafts import Draft, storable
from adk_memory.longterm.writing import redact_drafts
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.privacy.redaction import Redactor
from adk_memory.transfer.keys import KeyChange, rewritten
from adk_memory.transfer.moving import MovingEntry


def under_new_key(moving: MovingEntry, redactor: Redactor, key_change: KeyChange | None) -> MovingEntry:
    if redactor.key and moving.key in [each.fingerprint for each in redactor.key.layers]:
        return moving
    if moving.key is not None or redactor.key is not None:
        moving = moving.without_fingerprint()
    if key_change is not None and key_change.applies_to(moving):
        return key_change.apply(moving)
    entry, had_key = moving.entry, moving.key is not None
    moving = replace(moving, key=redactor.fingerprint, names={}, sealed="")
    if moving.original is not None:
        return replace(moving, entry=moving.original, is_redacted=False, identifiers={})
    return replace(moving, entry=rewritten(entry, as_plain_tags)) if had_key and redactor.mode == "redact" else moving


def redacted(moving: MovingEntry, redactor: Redactor) -> MovingEntry:
    """The entry after the detector has read it, with whatever that found removed. Blocks on the model."""
    entry = moving.entry
    moving = replace(moving, is_redacted=True, sealed=moving.sealed if _opens(moving, redactor) else "")
    [new] = redact_drafts([Draft(entry.content, entry.metadata, entry.id)], redactor.within(entry.namespace))
    if not new.identifiers:
        return moving
    return replace(
        moving.without_fingerprint(),
        entry=replace(entry, content=new.entry.content, metadata=new.entry.metadata),
        identifiers=dict(Counter(moving.identifiers) + Counter(new.identifiers)),
        names={**moving.names, **new.names},
        sealed=moving.sealed or new.sealed,
        facts=None,
    )


def made_storable(moving: MovingEntry) -> MovingEntry:
    entry, author = moving.entry, moving.entry.metadata.author
    metadata = replace(entry.metadata, author=author and storable(author))
    return replace(moving, entry=replace(entry, content=storable(entry.content), metadata=metadata))


def _opens(moving: MovingEntry, redactor: Redactor) -> bool:
    """Whether what claims to be sealed is. Anything else in that field could be plain text."""
    try:
        return bool(moving.sealed and redactor.key and moving.unsealed(redactor.key))
    except RedactionError:
        return False
