"""How an entry is kept in mem0: its redacted text, a few tags to filter by, and the rest as JSON in one more."""

import json
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime

from adk_memory.core.back_end import Target
from adk_memory.core.stored import StoredEntry, TurnPlace
from adk_memory.core.terms import digest
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata, MemorySearchFilter
from adk_memory.errors import ConfigurationError
from adk_memory.services.mem0.client import Row

FORMAT_VERSION = 1
# Tags hold digests, as mem0 gives some values, such as *, a meaning of their own.
OWNER, SESSION, ENTRY, KIND, WRITE = "adk_owner", "adk_session", "adk_entry", "adk_kind", "adk_write"
_DETAILS = "adk_memory"


def scope_tags(namespace: str, filter: MemorySearchFilter | None = None) -> dict[str, str]:
    tags = {OWNER: digest("owner", namespace)}
    if filter and filter.session_id is not None:
        tags[SESSION] = digest("session", namespace, filter.session_id)
    if filter and filter.kind is not None:
        tags[KIND] = MemoryKind(filter.kind).value
    return tags


def id_tag(id: str) -> dict[str, str]:
    return {ENTRY: digest("entry", id)}


def target_tag(target: Target) -> str:
    """The value of the tag that the erased rows had."""
    kind, namespace, *id = target
    return {"namespace": digest("owner", namespace), "entry": digest("entry", *id)}.get(str(kind), digest(*target))


def distinct(found: Sequence[Row]) -> list[Row]:
    """mem0 chooses its own ids, so two saves that race can each leave a row for one entry."""
    return list({row.tags[ENTRY]: row for row in found}.values())


def to_row(stored: StoredEntry) -> Row:
    """The row to be, still without mem0's id."""
    entry, metadata = stored.entry, stored.entry.metadata
    details = {
        "format": FORMAT_VERSION,
        "id": entry.id,
        "namespace": entry.namespace,
        "session_id": metadata.session_id,
        "at": entry.created_at.timestamp(),
        "author": metadata.author,
        "role": metadata.role,
        "custom": metadata.custom,
        "turn": stored.turn,
        "identifiers": stored.identifiers,
        "key": stored.key,
        **({"sealed": stored.sealed} if stored.sealed else {}),
    }
    tags = scope_tags(entry.namespace, MemorySearchFilter(session_id=metadata.session_id, kind=metadata.kind))
    return Row("", entry.content, {**tags, **id_tag(entry.id), WRITE: uuid.uuid4().hex, _DETAILS: json.dumps(details)})


def from_row(row: Row) -> StoredEntry:
    details = json.loads(row.tags[_DETAILS])
    if details["format"] > FORMAT_VERSION:
        raise ConfigurationError("A memory in mem0 was saved by a newer adk-memory. Upgrade this one.")
    about = {name: details.get(name) for name in ("author", "role", "session_id", "custom")}
    entry = MemoryEntry(
        id=details["id"],
        namespace=details["namespace"],
        content=row.text,
        created_at=datetime.fromtimestamp(details["at"], UTC),
        metadata=MemoryMetadata(kind=MemoryKind(row.tags[KIND]), **about),
    )
    turn, sealed = details["turn"] and TurnPlace(*details["turn"]), details.get("sealed", "")
    return StoredEntry(entry=entry, key=details["key"], turn=turn, identifiers=details["identifiers"], sealed=sealed)
