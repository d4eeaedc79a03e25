"""The export file: a header, a line for each memory and each record of bookkeeping, and a last line with their count.

Each memory that is known to be redacted is signed with the key. Only a good signature spares it the detector, and
vouches for its facts.
"""

import hmac
import json
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import IO, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt

from adk_memory.backends.notes import ALL_OF_IT, TurnPlace
from adk_memory.backends.vector.records import turn_of
from adk_memory.config import deterministic_json
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata, Role
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.drafts import Draft, as_json, check_draft, check_key
from adk_memory.privacy.keys import Key
from adk_memory.recall.reader import WHO
from adk_memory.stores.base import Record
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.fields import Fields, FileModel, Id, OptionalId, read_objects
from adk_memory.transfer.formats.text import TextFile
from adk_memory.transfer.moving import MovingEntry, entry_fields

HEADER = "adk_memory_export"
VERSION = 1

_read_date = BeforeValidator(lambda value, info: info.context.parse(value))
_any_case = BeforeValidator(lambda value: str(value).strip().lower())
_Date = Annotated[datetime, _read_date]
_OptionalDate = Annotated[datetime | None, _read_date]


# Fields with a pattern pass no detector, so they must have no room for words.
class _Header(FileModel):
    adk_memory_export: int
    namespace: OptionalId = None
    embedder: OptionalId = None
    key: str | None = Field(None, pattern="^([0-9a-f]{16})?$")
    key_history: str | None = None
    unredacted: bool = False


class _Line(FileModel):
    type: Annotated[Literal["memory", "mark", "end"], _any_case]
    lines: int | None = None


class _Turn(FileModel):
    position: NonNegativeInt
    invocation: Annotated[OptionalId, AfterValidator(lambda id: id or "")] = ""
    fingerprint: str = Field("", pattern="^[0-9a-f]{0,16}$")


class _Bookkeeping(FileModel):
    id: str = Field(pattern="^~[0-9a-f]{32}$")
    namespace: str = Field(pattern="^~marks/[0-9a-f]{32}$")
    session_id: OptionalId = Field(None, pattern="^[0-9a-f]{32}$")
    created_at: _Date
    checksum: OptionalId = Field(None, pattern=f"^([0-9a-f]{{1,4}}|{ALL_OF_IT}|{'|'.join(WHO)})$")
    turn: _Turn | None = None


class _Source(FileModel):
    id: Id
    created_at: _Date


class _Identifier(FileModel):
    type: str = Field(pattern="^[A-Z][A-Z0-9_]{0,39}$")
    count: NonNegativeInt


class _Name(FileModel):
    suffix: str = Field(pattern="^[a-z0-9]{6}$")
    terms: list[Annotated[str, Field(pattern="^[0-9a-f]{16}$")]]


class _Said(FileModel):
    content: str
    author: str | None = None
    custom: dict[str, Any] = Field(default_factory=dict)


class _Memory(_Said):
    id: Id
    namespace: Id
    kind: Annotated[MemoryKind, _any_case]
    role: Annotated[Role | None, BeforeValidator(lambda value: str(value).strip().lower() or None)] = None
    session_id: OptionalId = None
    created_at: _Date
    retrieved_at: _OptionalDate = None
    expires_at: _OptionalDate = None
    superseded_by: OptionalId = None
    sources: Sequence[_Source] = ()
    turn: _Turn | None = None
    identifiers: Sequence[_Identifier] = ()
    key: str | None = None
    names: Sequence[_Name] = ()
    sealed: str = ""
    built_on: Sequence[Annotated[str, Field(pattern="^[0-9a-f]{8}$")]] = ()
    corrected_at: float | None = None
    facts: list[dict[str, Any]] | None = None
    signature: str = ""
    original: _Said | None = None

    def entry(self, said: _Said) -> MemoryEntry:
        about = self.model_dump(include={"kind", "role", "session_id", "expires_at"})
        sources = {source.id: source.created_at for source in self.sources}
        metadata = MemoryMetadata(**about, author=said.author, sources=sources, custom=as_json(said.custom))
        check_key("namespace", self.namespace)
        # Pseudonyms can make a stored text longer than a new one may be.
        check_draft(Draft(said.content.strip()[:1], metadata, self.id))
        rest = self.model_dump(include={"id", "namespace", "created_at", "retrieved_at", "superseded_by"})
        return MemoryEntry(**rest, content=said.content, metadata=metadata)


class ExportWriter:
    def __init__(self, file: IO[str], key: Key | None) -> None:
        self._file = file
        self._key = key
        self._lines = 0

    def begin(self, identity: Mapping[str, Any], namespace: str | None) -> None:
        about = {
            "embedder": identity.get("embedder"),
            "key": identity.get("key"),
            "key_history": identity.get("key_history"),
            "unredacted": "unredacted" in identity,
        }
        self._write({HEADER: VERSION, "exported_at": datetime.now(UTC).isoformat(), "namespace": namespace, **about})

    def write_memory(self, moving: MovingEntry) -> None:
        line = _memory_line(moving)
        if self._key is not None and moving.is_redacted:
            line |= {"facts": moving.facts, "signature": _signature(moving, self._key)}
        if (original := moving.original) is not None:
            metadata = original.metadata
            line["original"] = {"content": original.content, "author": metadata.author, "custom": metadata.custom}
        self._write(line)

    def write_bookkeeping(self, record: Record) -> None:
        at, turn = datetime.fromtimestamp(record.created_at, UTC).isoformat(), turn_of(record)
        line = {"type": "mark", "id": record.id, "namespace": record.namespace, "session_id": record.session_id}
        self._write(
            {**line, "created_at": at, "checksum": record.metadata.get("checksum"), "turn": turn and turn._asdict()}
        )

    def end(self) -> None:
        self._write({"type": "end", "lines": self._lines - 1})

    def _write(self, line: Mapping[str, Any]) -> None:
        self._file.write(json.dumps({name: value for name, value in line.items() if value is not None}) + "\n")
        self._lines += 1


class Export:
    """Reading it checks every line."""

    def __init__(self, file: TextFile, header: Fields, dates: DateReader, key: Key | None) -> None:
        self._dates = DateReader(dates.order, dates.zone or UTC)
        about = header.parse(_Header, dates)
        if (version := about.adk_memory_export) != VERSION:
            raise header.error(f"its format is version {version}, and this adk-memory reads {VERSION}. Upgrade it")
        self.label, self.namespace, self.embedder, self.key = file.label, about.namespace, about.embedder, about.key
        self._file = file
        self.fitted_key = key and key.fitted_to(about.key, about.key_history)
        self._signing_key = self.fitted_key or key
        sealed = sum(isinstance(item, MovingEntry) and bool(item.sealed) for item in self._items())
        self.privacy = "pseudonymize" if about.key or about.unredacted else "redact"
        if sealed and self.fitted_key:
            self.privacy = "reversible"

    async def contents(self) -> AsyncIterator[MovingEntry | Record]:
        for item in self._items():
            yield item

    def _items(self) -> Iterator[MovingEntry | Record]:
        objects = read_objects(self._file)
        next(objects)
        for lines, fields in enumerate(objects):
            line = fields.parse(_Line, self._dates)
            if line.type != "end":
                yield self._memory(fields) if line.type == "memory" else self._bookkeeping(fields)
                continue
            if line.lines != lines:
                raise fields.error(
                    f"the file has {lines:,} lines before this one, which is not the number written here"
                )
            if (extra := next(objects, None)) is not None:
                raise extra.error("the export has ended already. Give each export as a file of its own")
            return
        raise InvalidInputError(f"{self.label} was cut short: its last line is missing. Export it again.")

    def _memory(self, fields: Fields) -> MovingEntry:
        line, key = fields.parse(_Memory, self._dates), self._signing_key
        try:
            entry, original = line.entry(line), line.entry(line.original) if line.original else None
        except InvalidInputError as error:
            raise fields.error(str(error).removesuffix(".")) from None
        moving = MovingEntry(
            entry=entry,
            is_redacted=True,
            facts=line.facts,
            key=line.key,
            turn=TurnPlace(**line.turn.model_dump()) if line.turn else None,
            identifiers={each.type: each.count for each in line.identifiers},
            names={each.suffix: each.terms for each in line.names},
            sealed=line.sealed,
            built_on=line.built_on,
            corrected_at=line.corrected_at,
            original=original,
        )
        if key and hmac.compare_digest(line.signature.encode(errors="replace"), _signature(moving, key).encode()):
            return moving
        return replace(moving, is_redacted=False, facts=None)

    def _bookkeeping(self, fields: Fields) -> Record:
        line = fields.parse(_Bookkeeping, self._dates)
        metadata = {"turn": list(line.turn.model_dump().values())} if line.turn else {"checksum": line.checksum}
        ids = line.model_dump(include={"id", "namespace", "session_id"})
        return Record(**ids, vector=(), created_at=line.created_at.timestamp(), metadata=metadata)


def _memory_line(moving: MovingEntry) -> dict[str, Any]:
    return {
        "type": "memory",
        **entry_fields(moving.entry),
        "turn": moving.turn and moving.turn._asdict(),
        "identifiers": [{"type": kind, "count": count} for kind, count in moving.identifiers.items()],
        "key": moving.key,
        "names": [{"suffix": suffix, "terms": list(terms)} for suffix, terms in moving.names.items()],
        "sealed": moving.sealed or None,
        "built_on": list(moving.built_on) or None,
        "corrected_at": moving.corrected_at,
    }


def _signature(moving: MovingEntry, key: Key) -> str:
    """Covers the text, its owner and any facts. Nothing else is needed to say that the text was redacted."""
    entry, facts = moving.entry, [] if moving.facts is None else [moving.facts]
    signed = [entry.id, entry.content, entry.metadata.author, entry.metadata.custom, moving.sealed, *facts]
    return key.digest(f"export:{deterministic_json(signed)}", scope=entry.namespace).hex()
