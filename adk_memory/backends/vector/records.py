"""The record format: how one entry is spread over a store's records. docs/architecture.md lists the fields."""

import copy
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import TERM_LENGTH, Vocabulary, digest, suffixes, turn_term
from adk_memory.backends.notes import ConversationKey, NoteKey, TurnPlace
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata
from adk_memory.privacy.keys import Key
from adk_memory.privacy.placeholders import PLACEHOLDER, as_plain_tags
from adk_memory.stores.base import Record

RESEALED = "resealed"
"""During a rotation, a chunk's new share. Once the head has one, every chunk does or has been given it as `sealed`."""
RESEALED_FROM = "resealed_from"
"""Beside it, how the head's new share starts: one rotation may write a chunk after another has finished the head."""
PACKS = "/packs"
"""After a bookkeeping namespace, where its packs are."""
TELLS = digest("facts")[:TERM_LENGTH]
"""The term of each head that has facts or is still to be read, by which a store can find them."""
_BOOKKEEPING = "~marks/"
CHUNK_CHARACTERS = 800
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"[.!?]\s+|[。！？\n]", r"\s")]


def to_records(stored: StoredEntry, vocabulary: Vocabulary) -> list[Record]:
    """One record a chunk, still without vectors. The first, the head, has the entry's id and its metadata."""
    entry, metadata, names = stored.entry, stored.entry.metadata, stored.names
    chunks = split_chunks(entry.content)
    sealed = shares(stored.sealed, len(chunks))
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
        "built_on": list(stored.built_on),
        "corrected_at": stored.corrected_at,
        "chunks": len(chunks) > 1 and len(chunks),
    }
    place = [turn_term(metadata.session_id, stored.turn.position)] if stored.turn else []
    facts = {} if stored.facts is None else {"facts": list(stored.facts)}
    tells = [TELLS] if stored.facts or stored.is_unread else []
    records = []
    for number, chunk in enumerate(chunks):
        fields = {
            **on_every_chunk,
            **({"chunk_of": entry.id} if number else on_head),
            "names": {suffix: list(names[suffix]) for suffix in suffixes(chunk) if suffix in names},
            "sealed": sealed[number],
        }
        records.append(
            Record(
                id=chunk_id(entry.id, number),
                namespace=entry.namespace,
                vector=(),
                text=chunk,
                kind=MemoryKind(metadata.kind),
                session_id=metadata.session_id,
                created_at=entry.created_at.timestamp(),
                retrieved_at=entry.retrieved_at.timestamp() if entry.retrieved_at and not number else None,
                terms=vocabulary.terms(chunk, names) + place + ([] if number else tells),
                metadata={name: value for name, value in fields.items() if value} | ({} if number else facts),
            )
        )
    return records


def from_records(records: Sequence[Record]) -> StoredEntry:
    """The entry of a head and its further chunks, in order."""
    head, fields = records[0], records[0].metadata
    starts = tuple(record.metadata[RESEALED_FROM] for record in records if RESEALED_FROM in record.metadata)
    share = RESEALED if RESEALED in fields or fields.get("sealed", "").startswith(starts) else "sealed"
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
        sealed="".join(record.metadata.get(share, record.metadata.get("sealed", "")) for record in records),
        built_on=fields.get("built_on", ()),
        corrected_at=fields.get("corrected_at"),
        facts=fields.get("facts"),
        records=records,
    )


def shares(sealed: str, count: int) -> list[str]:
    size = -(-len(sealed) // count)
    return [sealed[number * size : (number + 1) * size] for number in range(count)]


def under_key(record: Record, key: Key | None) -> Record:
    """A record that a rotation has yet to reach, as it will be then. Its sealed share opens either way."""
    if key is None or key.earlier is None or record.metadata.get("key") not in [e.fingerprint for e in key.layers[1:]]:
        return record
    record = under_key(record, key.earlier)
    rename = partial(key.with_next_pseudonyms, scope=record.namespace)
    next_token = partial(key.next_token, scope=record.namespace)
    text, fields, turn = rename(record.text), {**record.metadata, "key": key.fingerprint}, turn_of(record)
    fields |= json.loads(rename(json.dumps({name: fields[name] for name in ("author", "custom") if name in fields})))
    names = {
        key.next_suffix(s, scope=record.namespace): list(map(next_token, t)) for s, t in names_of([record]).items()
    }
    fields |= {"names": names} if names else {}
    fields |= {"whole": next_token(fields["whole"])} if "whole" in fields else {}
    fields |= {"turn": [*turn[:2], turn.fingerprint and next_token(turn.fingerprint)]} if turn else {}
    place = [turn_term(record.session_id, turn.position)] if turn else []
    place += [TELLS] if TELLS in record.terms else []
    return replace(
        record, text=text, terms=Vocabulary(key, record.namespace).terms(text, names) + place, metadata=fields
    )


def embedded_text(record: Record) -> str:
    """With plain tags: a pseudonym's random letters would only blur the meaning."""
    return as_plain_tags(record.text).strip() or "."


def entry_id(record: Record) -> str:
    return str(record.metadata.get("chunk_of", record.id))


def is_head(record: Record) -> bool:
    return "chunk_of" not in record.metadata and not record.namespace.startswith("~")


def record_ids(head: Record) -> list[str]:
    return [chunk_id(head.id, number) for number in range(head.metadata.get("chunks", 1))]


def turn_of(record: Record) -> TurnPlace | None:
    return TurnPlace(*record.metadata["turn"]) if "turn" in record.metadata else None


def names_of(records: Sequence[Record]) -> dict[str, Sequence[str]]:
    """A value that was once found surely has its terms without the last one, of doubt."""
    named = (pair for record in records for pair in record.metadata.get("names", {}).items())
    return dict(sorted(named, key=lambda pair: -len(pair[1])))


def bookkeeping_namespace(namespace: str) -> str:
    """Where a namespace's tombstones and anchors are, and the notes of what was distilled."""
    return f"{_BOOKKEEPING}{digest(namespace)}"


def is_bookkeeping(record: Record) -> bool:
    return record.namespace.startswith(_BOOKKEEPING)


def pointer_id(home: str) -> str:
    """Of the record that changes whenever the packs beside that bookkeeping namespace do."""
    return f"~{digest('packs', home)}"


def head_id(namespace: str) -> str:
    """Of the record that changes whenever the namespace's journal does."""
    return f"~{digest('head', namespace)}"


def note_id(target: NoteKey) -> str:
    return f"~{digest(*target)}"


def distilled(namespace: str, entry_id: str, created_at: float) -> NoteKey:
    """Of the note that an entry was distilled. One that was replaced under its id is new, hence the date."""
    return "distilled", namespace, entry_id, datetime.fromtimestamp(created_at, UTC).isoformat()


def anchor_record(conversation: ConversationKey, place: TurnPlace) -> Record:
    namespace, session_id = conversation
    return Record(
        id=f"~{digest('anchor', namespace, session_id, place.invocation, place.position)}",
        namespace=bookkeeping_namespace(namespace),
        vector=(),
        session_id=digest(session_id),
        metadata={"turn": list(place)},
    )


def _expiry(date: datetime) -> float:
    """`datetime.max` and `datetime.min` say "never" and "already", but have no timestamp."""
    return (date if 1971 <= date.year <= 9000 else datetime(min(max(date.year, 1971), 9000), 1, 1)).timestamp()


def chunk_id(entry_id: str, number: int) -> str:
    return f"~{digest('chunk', entry_id, number)}" if number else entry_id


def _date(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def split_chunks(text: str) -> list[str]:
    """Pieces that join back into the text, cut at a paragraph, else a sentence, else a word."""
    chunks = []
    start = 0
    while len(text) - start > CHUNK_CHARACTERS:
        end = _cut(text, start + CHUNK_CHARACTERS // 2, start + CHUNK_CHARACTERS)
        chunks.append(text[start:end])
        start = end
    return [*chunks, text[start:]]


def _cut(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(text, earliest, latest)):
            return breaks[-1].end()
    bracket = text.rfind("[", earliest, latest)
    return bracket if bracket > 0 and PLACEHOLDER.match(text, bracket) else latest
