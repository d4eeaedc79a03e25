"""How an entry is kept in mem0: its redacted text, a few tags to filter by, and the rest as JSON in one more."""

import json
import uuid
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from adk_memory.core.drafts import RedactedDraft, TurnMark, as_json
from adk_memory.core.terms import digest
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata
from adk_memory.errors import ConfigurationError
from adk_memory.privacy.redaction import Redactor
from adk_memory.services.mem0.client import Row

FORMAT_VERSION = 1
# Tags hold digests, as mem0 gives some values, such as *, a meaning of their own.
OWNER, SESSION, ENTRY, KIND, WRITE = "adk_owner", "adk_session", "adk_entry", "adk_kind", "adk_write"
_DETAILS = "adk_memory"


def scope_tags(namespace: str, session_id: str | None = None, kind: MemoryKind | None = None) -> dict[str, str]:
    tags = {OWNER: digest("owner", namespace)}
    if session_id is not None:
        tags[SESSION] = digest("session", namespace, session_id)
    if kind is not None:
        tags[KIND] = MemoryKind(kind).value
    return tags


def id_tag(id: str) -> dict[str, str]:
    return {ENTRY: digest("entry", id)}


def to_row(item: RedactedDraft, redactor: Redactor, namespace: str) -> Row:
    """The row to be, still without mem0's id."""
    draft, metadata = item.draft, item.draft.metadata
    details: dict[str, Any] = {
        "format": FORMAT_VERSION,
        "id": draft.id,
        "namespace": namespace,
        "session_id": metadata.session_id,
        "at": draft.created_at.timestamp(),
        "author": item.author,
        "custom": item.custom,
        "turn": draft.turn,
        "identifiers": item.counts,
        "key": redactor.key and redactor.key.fingerprint,
    }
    if redactor.mode == "reversible" and item.counts:
        said = json.dumps([draft.content, metadata.author, as_json(metadata.custom)], ensure_ascii=False)
        details["sealed"] = redactor.seal(said, scope=namespace, record_id=draft.id)
    tags = scope_tags(namespace, metadata.session_id, metadata.kind) | id_tag(draft.id)
    return Row("", item.content, {**tags, WRITE: uuid.uuid4().hex, _DETAILS: json.dumps(details)})


def details_of(row: Row) -> dict[str, Any]:
    details: dict[str, Any] = json.loads(row.tags[_DETAILS])
    if details["format"] > FORMAT_VERSION:
        raise ConfigurationError("A memory in mem0 was saved by a newer adk-memory. Upgrade this one.")
    return details


def turn_of(row: Row) -> TurnMark | None:
    turn = details_of(row)["turn"]
    return TurnMark(*turn) if turn else None


def to_entry(row: Row) -> MemoryEntry:
    details = details_of(row)
    return MemoryEntry(
        id=details["id"],
        namespace=details["namespace"],
        content=row.text,
        created_at=datetime.fromtimestamp(details["at"], UTC),
        metadata=MemoryMetadata(
            kind=MemoryKind(row.tags[KIND]),
            author=details["author"],
            session_id=details["session_id"],
            custom=details["custom"],
        ),
    )


def check_key_matches(row: Row, redactor: Redactor) -> None:
    used = details_of(row)["key"]
    if used and redactor.key and used != redactor.key.fingerprint:
        raise ConfigurationError(
            f"A memory in mem0 was saved with another key (fingerprint {used}, not {redactor.key.fingerprint}). "
            "Set ADK_MEMORY_KEY to that key. If it is lost, privacy='redact' opens the redacted text without one."
        )


def is_sealed(row: Row) -> bool:
    return "sealed" in details_of(row)


def unseal(row: Row, redactor: Redactor) -> MemoryEntry:
    entry = to_entry(row)
    said = redactor.unseal(details_of(row)["sealed"], scope=entry.namespace, record_id=entry.id)
    content, author, custom = json.loads(said)
    return replace(entry, content=content, metadata=replace(entry.metadata, author=author, custom=custom))
