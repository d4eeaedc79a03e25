"""The record format: how one entry is spread over a store's records. docs/architecture.md lists the fields."""

import copy
from collections.abc import Sequence
from datetime import UTC, datetime

from adk_memory.core.chunks import split_chunks
from adk_memory.core.stored import ConversationKey, StoredEntry, Target, TurnPlace
from adk_memory.core.terms import Vocabulary, digest, suffixes, turn_term
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.stores.base import Record, Vector

_BOOKKEEPING = "~marks/"


def to_records(stored: StoredEntry, vocabulary: Vocabulary) -> list[Record]:
    """One record a chunk, still without vectors. The first, the head, has the entry's id and its metadata."""
    entry, metadata, names = stored.entry, stored.entry.metadata, stored.names
    chunks = split_chunks(entry.content)
    share = -(-len(stored.sealed) // len(chunks))
    on_every_chunk = {
        "key": stored.key,
        "expires_at": metadata.expires_at and _expiry(metadata.expires_at),
        "superseded_by": entry.superseded_by,
        "turn": stored.turn and list(stored.turn),
        "role": metadata.role,
        "whole": len(chunks) > 1 and digest(entry.content),
    }
    on_head = {
        "author": metadata.author,
        "custom": metadata.custom,
        "sources": {id: date.timestamp() for id, date in metadata.sources.items()},
        "identifiers": stored.identifiers,
        "chunks": len(chunks) > 1 and len(chunks),
    }
    place = [turn_term(metadata.session_id, stored.turn.position)] if stored.turn else []
    records = []
    for number, chunk in enumerate(chunks):
        fields = {
            **on_every_chunk,
            **({"chunk_of": entry.id} if number else on_head),
            "names": {suffix: list(names[suffix]) for suffix in suffixes(chunk) if suffix in names},
            "sealed": stored.sealed[number * share : (number + 1) * share],
        }
        records.append(
            Record(
                id=_chunk_id(entry.id, number),
                namespace=entry.namespace,
                vector=(),
                text=chunk,
                kind=MemoryKind(metadata.kind),
                session_id=metadata.session_id,
                created_at=entry.created_at.timestamp(),
                retrieved_at=entry.retrieved_at.timestamp() if entry.retrieved_at and not number else None,
                terms=vocabulary.terms(chunk, names) + place,
                metadata={name: value for name, value in fields.items() if value},
            )
        )
    return records


def from_records(records: Sequence[Record]) -> StoredEntry:
    """The entry of a head and its further chunks, in order."""
    head, fields = records[0], records[0].metadata
    entry = MemoryEntry(
        id=head.id,
        namespace=head.namespace,
        content="".join(record.text for record in records),
        created_at=_date(head.created_at),
        retrieved_at=_date(head.retrieved_at) if head.retrieved_at else None,
        superseded_by=fields.get("superseded_by"),
        metadata=MemoryMetadata(
            kind=head.kind,
            author=fields.get("author"),
            role=fields.get("role"),
            session_id=head.session_id,
            expires_at=_date(fields["expires_at"]) if "expires_at" in fields else None,
            sources={id: _date(at) for id, at in fields.get("sources", {}).items()},
            custom=copy.deepcopy(fields["custom"]) if "custom" in fields else {},
        ),
    )
    return StoredEntry(
        entry=entry,
        key=fields.get("key"),
        turn=turn_of(head),
        identifiers=fields.get("identifiers", {}),
        names=names_of(records),
        sealed="".join(record.metadata.get("sealed", "") for record in records),
        records=records,
    )


def embedded_text(record: Record) -> str:
    """With plain tags: a pseudonym's random letters would only blur the meaning."""
    return as_plain_tags(record.text).strip() or "."


def entry_id(record: Record) -> str:
    return str(record.metadata.get("chunk_of", record.id))


def is_head(record: Record) -> bool:
    return "chunk_of" not in record.metadata and not record.namespace.startswith("~")


def record_ids(head: Record) -> list[str]:
    return [_chunk_id(head.id, number) for number in range(head.metadata.get("chunks", 1))]


def turn_of(record: Record) -> TurnPlace | None:
    return TurnPlace(*record.metadata["turn"]) if "turn" in record.metadata else None


def names_of(records: Sequence[Record]) -> dict[str, Sequence[str]]:
    return {suffix: terms for record in records for suffix, terms in record.metadata.get("names", {}).items()}


def bookkeeping_namespace(namespace: str) -> str:
    """Where a namespace's tombstones and anchors are, and the notes of what was distilled."""
    return f"{_BOOKKEEPING}{digest(namespace)}"


def is_bookkeeping(record: Record) -> bool:
    return record.namespace.startswith(_BOOKKEEPING)


def tombstone_id(target: Target) -> str:
    return f"~{digest(*target)}"


def anchor_record(conversation: ConversationKey, place: TurnPlace, vector: Vector = ()) -> Record:
    namespace, session_id = conversation
    return Record(
        id=f"~{digest('anchor', namespace, session_id, place.invocation, place.position)}",
        namespace=bookkeeping_namespace(namespace),
        vector=vector,
        session_id=digest(session_id),
        metadata={"turn": list(place)},
    )


def _expiry(date: datetime) -> float:
    """`datetime.max` and `datetime.min` say "never" and "already", but have no timestamp."""
    return (date if 1971 <= date.year <= 9000 else datetime(min(max(date.year, 1971), 9000), 1, 1)).timestamp()


def _chunk_id(entry_id: str, number: int) -> str:
    return f"~{digest('chunk', entry_id, number)}" if number else entry_id


def _date(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
