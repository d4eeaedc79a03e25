"""The export file: a header, a line for each memory and each erasure mark, and a last line with their count.

Each memory that is known to be redacted is signed with the key. Only a good signature spares it the detector.
"""

import hmac
import json
import re
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import IO, Any

from adk_memory.cli.views import entry_fields
from adk_memory.config import deterministic_json
from adk_memory.core.drafts import Draft, TurnMark, as_json, check_draft, check_key
from adk_memory.core.records import turn_of
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.keys import Key
from adk_memory.stores.base import Record
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.fields import Fields, read_objects
from adk_memory.transfer.formats.text import TextFile
from adk_memory.transfer.parcels import Parcel

HEADER = "adk_memory_export"
VERSION = 1

_DIGEST = "[0-9a-f]{32}"


class ExportWriter:
    def __init__(self, file: IO[str], key: Key | None) -> None:
        self._file = file
        self._key = key
        self._lines = 0

    def begin(self, identity: Mapping[str, Any], namespace: str | None) -> None:
        about = {
            "embedder": identity.get("embedder"),
            "key": identity.get("key"),
            "unredacted": "unredacted" in identity,
        }
        self._write({HEADER: VERSION, "exported_at": datetime.now(UTC).isoformat(), "namespace": namespace, **about})

    def write_memory(self, parcel: Parcel) -> None:
        line = _memory_line(parcel)
        if self._key is not None and parcel.is_redacted:
            line["signature"] = _signature(parcel, self._key)
        if (original := parcel.original) is not None:
            metadata = original.metadata
            line["original"] = {"content": original.content, "author": metadata.author, "custom": metadata.custom}
        self._write(line)

    def write_mark(self, mark: Record) -> None:
        at = datetime.fromtimestamp(mark.created_at, UTC).isoformat()
        line = {"type": "mark", "id": mark.id, "namespace": mark.namespace, "session_id": mark.session_id}
        turn = turn_of(mark)
        self._write(
            {**line, "created_at": at, "checksum": mark.metadata.get("checksum"), "turn": turn and turn._asdict()}
        )

    def end(self) -> None:
        self._write({"type": "end", "lines": self._lines - 1})

    def _write(self, line: Mapping[str, Any]) -> None:
        self._file.write(json.dumps({name: value for name, value in line.items() if value is not None}) + "\n")
        self._lines += 1


class Export:
    """Reading it checks every line."""

    def __init__(self, file: TextFile, header: Fields, dates: DateReader, key: Key | None) -> None:
        if (version := header.number(HEADER)) != VERSION:
            raise header.error(f"its format is version {version}, and this adk-memory reads {VERSION}. Upgrade it")
        self.label = file.label
        self.namespace = header.id("namespace")
        self.embedder = header.id("embedder")
        self.key = header.get(str, "key") and _matching(header, "key", header.raw("key"), "[0-9a-f]{16}")
        self.privacy = "pseudonymize" if self.key or header.raw("unredacted") else "redact"
        self._file = file
        self._dates = DateReader(dates.order, dates.zone or UTC)
        self._signing_key = key
        for _ in self._items():
            pass

    async def contents(self) -> AsyncIterator[Parcel | Record]:
        for item in self._items():
            yield item

    def _items(self) -> Iterator[Parcel | Record]:
        objects = read_objects(self._file)
        next(objects)
        for lines, fields in enumerate(objects):
            if fields.has(HEADER) or (kind := fields.need(str, "type").strip().lower()) not in (
                "memory",
                "mark",
                "end",
            ):
                raise fields.error("type must be memory, mark or end")
            if kind != "end":
                yield self._memory(fields) if kind == "memory" else self._mark(fields)
                continue
            if fields.number("lines") != lines:
                raise fields.error(f"the file has {lines:,} memories and marks, which is not the number written here")
            if (extra := next(objects, None)) is not None:
                raise extra.error("the export has ended already. Give each export as a file of its own")
            return
        raise InvalidInputError(f"{self.label} was cut short: its last line is missing. Export it again.")

    def _memory(self, fields: Fields) -> Parcel:
        if (kind := fields.need(str, "kind").lower()) not in list(MemoryKind):
            raise fields.error(f"kind must be one of {', '.join(MemoryKind)}")
        entry = MemoryEntry(
            id=fields.need_id("id"),
            namespace=fields.need_id("namespace"),
            content=fields.need(str, "content"),
            created_at=self._date(fields),
            retrieved_at=self._dates.read(fields, "retrieved_at"),
            superseded_by=fields.id("superseded_by"),
            metadata=MemoryMetadata(
                kind=MemoryKind(kind),
                author=fields.get(str, "author"),
                session_id=fields.id("session_id"),
                expires_at=self._dates.read(fields, "expires_at"),
                sources={each.need_id("id"): self._date(each) for each in fields.children("sources", "source")},
                custom=fields.get(dict, "custom") or {},
            ),
        )
        parcel = Parcel(
            entry=_checked(entry, fields),
            is_redacted=False,
            key=fields.get(str, "key"),
            turn=_turn(fields),
            identifiers={
                _matching(each, "type", each.raw("type"), "[A-Z][A-Z0-9_]{0,39}"): each.number("count")
                for each in fields.children("identifiers", "identifier")
            },
            names={
                _matching(each, "suffix", each.raw("suffix"), "[a-z0-9]{6}"): [
                    _matching(each, "terms", term, "[0-9a-f]{16}") for term in each.need(list, "terms")
                ]
                for each in fields.children("names", "name")
            },
            sealed=fields.get(str, "sealed") or "",
            original=_original(entry, fields.child("original")) if fields.raw("original") else None,
        )
        key, signature = self._signing_key, (fields.get(str, "signature") or "").encode(errors="replace")
        return replace(
            parcel, is_redacted=key is not None and hmac.compare_digest(signature, _signature(parcel, key).encode())
        )

    def _mark(self, fields: Fields) -> Record:
        session_id, checksum, turn = fields.id("session_id"), fields.id("checksum"), _turn(fields)
        return Record(
            id=_matching(fields, "id", fields.raw("id"), f"~{_DIGEST}"),
            namespace=_matching(fields, "namespace", fields.raw("namespace"), f"~marks/{_DIGEST}"),
            vector=(),
            session_id=session_id and _matching(fields, "session_id", session_id, _DIGEST),
            created_at=self._date(fields).timestamp(),
            metadata={"turn": list(turn)}
            if turn
            else {"checksum": checksum and _matching(fields, "checksum", checksum, "[0-9a-f]{1,4}")},
        )

    def _date(self, fields: Fields) -> datetime:
        if (date := self._dates.read(fields, "created_at")) is None:
            raise fields.error("created_at is missing")
        return date


def _memory_line(parcel: Parcel) -> dict[str, Any]:
    return {
        "type": "memory",
        **entry_fields(parcel.entry),
        "turn": parcel.turn and parcel.turn._asdict(),
        "identifiers": [{"type": kind, "count": count} for kind, count in parcel.identifiers.items()],
        "key": parcel.key,
        "names": [{"suffix": suffix, "terms": list(terms)} for suffix, terms in parcel.names.items()],
        "sealed": parcel.sealed or None,
    }


def _signature(parcel: Parcel, key: Key) -> str:
    """Covers the text and its owner. Nothing else is needed to say that the text was redacted."""
    entry = parcel.entry
    signed = [entry.id, entry.content, entry.metadata.author, entry.metadata.custom, parcel.sealed]
    return key.digest(f"export:{deterministic_json(signed)}", scope=entry.namespace).hex()


def _checked(entry: MemoryEntry, fields: Fields) -> MemoryEntry:
    try:
        check_key("namespace", entry.namespace)
        # Pseudonyms can make a stored text longer than a new one may be.
        check_draft(Draft(entry.content.strip()[:1], entry.metadata, entry.id))
    except InvalidInputError as error:
        raise fields.error(str(error).removesuffix(".")) from None
    return replace(entry, metadata=replace(entry.metadata, custom=as_json(entry.metadata.custom)))


def _original(entry: MemoryEntry, fields: Fields) -> MemoryEntry:
    metadata = replace(entry.metadata, author=fields.get(str, "author"), custom=fields.get(dict, "custom") or {})
    return _checked(replace(entry, content=fields.need(str, "content"), metadata=metadata), fields)


def _turn(fields: Fields) -> TurnMark | None:
    if fields.raw("turn") is None:
        return None
    turn = fields.child("turn")
    fingerprint = _matching(turn, "fingerprint", turn.raw("fingerprint") or "", "[0-9a-f]{0,16}")
    return TurnMark(turn.number("position"), turn.id("invocation") or "", fingerprint)


def _matching(fields: Fields, name: str, value: object, pattern: str) -> str:
    """These fields pass no detector, so they must have no room for words."""
    if isinstance(value, str) and re.fullmatch(pattern, value):
        return value
    raise fields.error(f"{name} is not as `adk-memory export` writes it")
