"""How an entry is kept in mem0: its redacted text, a few tags to filter by, and the rest as JSON in one more.

mem0 takes 2,000 characters of metadata. Longer JSON is spread over further rows, its parts, which no search finds.
"""

import base64
import json
import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import digest
from adk_memory.backends.mem0.client import Mem0Row
from adk_memory.backends.notes import Note, NoteKey, TurnPlace
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata, MemorySearchFilter
from adk_memory.errors import ConfigurationError, StoreError

FORMAT_VERSION = 1
# Tags hold digests, as mem0 gives some values, such as *, a meaning of their own.
OWNER, SESSION, ENTRY, KIND = "adk_owner", "adk_session", "adk_entry", "adk_kind"
SPREAD, PARTS_OF = "adk_spread", "adk_parts_of"
NOTE_FOR, NOTE, _NOTE_AT, _NOTE_VALUE = "adk_erased_for", "adk_erased", "adk_erased_at", "adk_erased_checksum"
_DETAILS, _PART = "adk_memory", "adk_part"
_OPTIONAL = ("sealed", "built_on", "corrected_at")
_ROOM = 1500  # What the tags leave.


def scope_tags(namespace: str, filter: MemorySearchFilter | None = None) -> dict[str, str]:
    tags = {OWNER: digest("owner", namespace)}
    if filter and filter.session_id is not None:
        tags[SESSION] = digest("session", namespace, filter.session_id)
    if filter and filter.kind is not None:
        tags[KIND] = MemoryKind(filter.kind).value
    return tags


def on_parts(tags: Mapping[str, str]) -> dict[str, str]:
    return {f"{name}_of_part": value for name, value in tags.items()}


def id_tag(id: str) -> dict[str, str]:
    return {ENTRY: digest("entry", id)}


def target_tag(target: NoteKey) -> str:
    """The value of the tag that the erased rows had."""
    kind, namespace, *id = target
    return {"namespace": digest("owner", namespace), "entry": digest("entry", *id)}.get(str(kind), digest(*target))


def note_row(namespace: str, key: NoteKey, note: Note) -> Mem0Row:
    tags = {NOTE_FOR: digest("owner", namespace), NOTE: target_tag(key), _NOTE_AT: str(note.at)}
    return Mem0Row("", "adk-memory tombstone", {**tags, _NOTE_VALUE: note.value or "-"})


def notes_in(found: Iterable[Mem0Row]) -> dict[str, Note]:
    """The latest of each, by its target's tag."""
    notes = sorted((row.tags for row in found if NOTE in row.tags), key=lambda tags: float(tags[_NOTE_AT]))
    return {tags[NOTE]: Note(float(tags[_NOTE_AT]), tags.get(_NOTE_VALUE)) for tags in notes}


def distinct(found: Sequence[Mem0Row]) -> list[Mem0Row]:
    """mem0 chooses its own ids, so two saves that race can each leave a row for one entry. The later counts."""
    return list({row.tags[ENTRY]: row for row in sorted(found, key=lambda row: row.at) if ENTRY in row.tags}.values())


def with_parts(heads: Sequence[Mem0Row], among: Sequence[Mem0Row]) -> list[tuple[Mem0Row, list[Mem0Row]]]:
    parts = defaultdict(list)
    for each in among:
        parts[each.tags.get(PARTS_OF)].append(each)
    return [(row, parts[row.tags[SPREAD]] if SPREAD in row.tags else []) for row in heads]


def to_rows(stored: StoredEntry) -> list[Mem0Row]:
    """Still without mem0's ids. The entry's own is last, so that it appears whole."""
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
        **{name: value for name in _OPTIONAL if (value := getattr(stored, name))},
        "facts": stored.facts,
    }
    tags = scope_tags(entry.namespace, MemorySearchFilter(session_id=metadata.session_id, kind=metadata.kind))
    own, text = {**tags, **id_tag(entry.id)}, json.dumps(details)
    if len(json.dumps(text)) <= _ROOM:
        return [Mem0Row("", entry.content, {**own, _DETAILS: text})]
    encoded = base64.b64encode(text.encode()).decode()
    pieces = [encoded[start : start + _ROOM] for start in range(0, len(encoded), _ROOM)]
    spread = f"{len(pieces)}-{uuid.uuid4().hex}"
    shared = {**on_parts(tags), PARTS_OF: spread}
    parts = [Mem0Row("", "adk-memory part", {**shared, _PART: f"{n}:{each}"}) for n, each in enumerate(pieces)]
    return [*parts, Mem0Row("", entry.content, {**own, SPREAD: spread})]


def from_row(row: Mem0Row, parts: Sequence[Mem0Row] = ()) -> StoredEntry:
    details = json.loads(_joined(row, parts) if SPREAD in row.tags else row.tags[_DETAILS])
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
    turn, more = details["turn"] and TurnPlace(*details["turn"]), {n: details[n] for n in _OPTIONAL if n in details}
    return StoredEntry(
        entry=entry,
        key=details["key"],
        turn=turn,
        identifiers=details["identifiers"],
        facts=details.get("facts"),
        **more,
    )


def _joined(row: Mem0Row, parts: Sequence[Mem0Row]) -> bytes:
    pieces = dict(part.tags[_PART].split(":") for part in parts)
    if len(pieces) != int(row.tags[SPREAD].partition("-")[0]):
        raise StoreError("mem0 lacks a part of one memory. If it is being erased, try again.")
    return base64.b64decode("".join(pieces[str(number)] for number in range(len(pieces))))
