"""The record format: how one entry is spread over a store's records. docs/architecture.md lists the fields."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal

from adk_memory.core.chunks import split_chunks
from adk_memory.core.drafts import RedactedDraft, TurnMark, as_json
from adk_memory.core.terms import Names, Vocabulary, digest, suffixes, turn_term
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata
from adk_memory.observability import AuditEvent
from adk_memory.privacy.placeholders import restore
from adk_memory.privacy.redaction import Redactor
from adk_memory.stores.base import Record


def to_records(item: RedactedDraft, names: Names, redactor: Redactor, namespace: str) -> list[Record]:
    """One record a chunk, still without vectors. The first, the head, has the entry's id and its metadata."""
    draft, metadata = item.draft, item.draft.metadata
    vocabulary = Vocabulary(redactor.key, namespace)
    chunks = split_chunks(item.content)
    sealed = _seal(item, redactor, namespace, chunked=len(chunks) > 1)
    share = -(-len(sealed) // len(chunks))
    on_every_chunk = {
        "key": redactor.key and redactor.key.fingerprint,
        "expires_at": metadata.expires_at and _expiry(metadata.expires_at),
        "superseded_by": draft.superseded_by,
        "turn": draft.turn and list(draft.turn),
        "whole": len(chunks) > 1 and digest(item.content),
    }
    on_head = {
        "author": item.author,
        "custom": item.custom,
        "sources": {id: date.timestamp() for id, date in metadata.sources.items()},
        "identifiers": item.counts,
        "chunks": len(chunks) > 1 and len(chunks),
    }
    place = [turn_term(metadata.session_id, draft.turn.position)] if draft.turn else []
    records = []
    for number, chunk in enumerate(chunks):
        fields = {
            **on_every_chunk,
            **({"chunk_of": draft.id} if number else on_head),
            "names": {suffix: list(names[suffix]) for suffix in suffixes(chunk) if suffix in names},
            "sealed": sealed[number * share : (number + 1) * share],
        }
        records.append(
            Record(
                id=_chunk_id(draft.id, number),
                namespace=namespace,
                vector=(),
                text=chunk,
                kind=MemoryKind(metadata.kind),
                session_id=metadata.session_id,
                created_at=draft.created_at.timestamp(),
                terms=vocabulary.terms(chunk, names) + place,
                metadata={name: value for name, value in fields.items() if value},
            )
        )
    return records


def to_entry(records: Sequence[Record]) -> MemoryEntry:
    """The entry as it is stored, from its head and further chunks in order."""
    head, fields = records[0], records[0].metadata
    return MemoryEntry(
        id=head.id,
        namespace=head.namespace,
        content="".join(record.text for record in records),
        created_at=_date(head.created_at),
        retrieved_at=_date(head.retrieved_at) if head.retrieved_at else None,
        superseded_by=fields.get("superseded_by"),
        metadata=MemoryMetadata(
            kind=head.kind,
            author=fields.get("author"),
            session_id=head.session_id,
            expires_at=_date(fields["expires_at"]) if "expires_at" in fields else None,
            sources={id: _date(at) for id, at in fields.get("sources", {}).items()},
            custom=json.loads(json.dumps(fields["custom"])) if "custom" in fields else {},
        ),
    )


def unseal(records: Sequence[Record], redactor: Redactor, passage: str | None = None) -> tuple[MemoryEntry, str | None]:
    """The entry as it was said, and a passage of it likewise."""
    entry = to_entry(records)
    sealed = "".join(record.metadata.get("sealed", "") for record in records)
    content, author, custom, originals = json.loads(redactor.unseal(sealed, scope=entry.namespace, record_id=entry.id))
    original = replace(entry, content=content, metadata=replace(entry.metadata, author=author, custom=custom))
    return original, passage and restore(passage, originals)


def entry_id(record: Record) -> str:
    return str(record.metadata.get("chunk_of", record.id))


def is_head(record: Record) -> bool:
    return "chunk_of" not in record.metadata and not record.namespace.startswith("~")


def record_ids(head: Record) -> list[str]:
    return [_chunk_id(head.id, number) for number in range(head.metadata.get("chunks", 1))]


def turn_of(record: Record) -> TurnMark | None:
    return TurnMark(*record.metadata["turn"]) if "turn" in record.metadata else None


def names_of(records: Sequence[Record]) -> dict[str, Sequence[str]]:
    return {suffix: terms for record in records for suffix, terms in record.metadata.get("names", {}).items()}


def with_fields(record: Record, fields: Mapping[str, Any]) -> Record:
    return replace(record, metadata={**record.metadata, **fields})


def audit_event(action: Literal["write", "erase", "reveal"], namespace: str, heads: Sequence[Record]) -> AuditEvent:
    identifiers: Counter[str] = Counter()
    for head in heads:
        identifiers.update(head.metadata.get("identifiers", {}))
    return AuditEvent(action=action, namespace=namespace, records=len(heads), identifiers=dict(identifiers))


def _seal(item: RedactedDraft, redactor: Redactor, namespace: str, *, chunked: bool) -> str:
    """Seals the whole text and not its parts, so that it comes back exactly, whatever it looked like."""
    draft = item.draft
    if redactor.mode != "reversible" or not (item.counts or draft.originals or item.content != draft.content):
        return ""
    said = restore(draft.content, draft.originals)
    original = [said, draft.metadata.author, as_json(draft.metadata.custom), item.originals if chunked else {}]
    return redactor.seal(json.dumps(original, ensure_ascii=False), scope=namespace, record_id=draft.id)


def _expiry(date: datetime) -> float:
    """`datetime.max` and `datetime.min` say "never" and "already", but have no timestamp."""
    return (date if 1971 <= date.year <= 9000 else datetime(min(max(date.year, 1971), 9000), 1, 1)).timestamp()


def _chunk_id(entry_id: str, number: int) -> str:
    return f"~{digest('chunk', entry_id, number)}" if number else entry_id


def _date(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
