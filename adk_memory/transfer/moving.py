"""Memories on their way from one store to another."""

from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.vector.catalog import read_identity
from adk_memory.backends.vector.notes import unpacked
from adk_memory.backends.vector.records import (
    PACKS,
    bookkeeping_namespace,
    embedded_text,
    from_records,
    is_bookkeeping,
    is_head,
)
from adk_memory.entries import MemoryEntry, MemoryKind, namespace_owner
from adk_memory.longterm.memory import VectorMemory
from adk_memory.stores.base import Record, Vector

_MATCHES_NO_TEXT = "0"  # An empty fingerprint would pass for an anchor's.


@dataclass(frozen=True, kw_only=True)
class MovingEntry(StoredEntry):
    is_redacted: bool
    """Known to be, which a file's own word does not settle."""
    original: MemoryEntry | None = field(default=None, repr=False)
    vectors: Mapping[str, Vector] = field(default_factory=dict, repr=False)
    """By `embedded_text`."""

    @property
    def is_document(self) -> bool:
        """A passage of a knowledge base that keeps its documents as they are."""
        in_knowledge_base = self.entry.namespace.startswith("knowledge/")
        return in_knowledge_base and self.entry.metadata.kind == MemoryKind.KNOWLEDGE and self.key is None

    def without_fingerprint(self) -> Self:
        """A turn's fingerprint is a digest of its raw words. Without it, the next save renews the turn."""
        return replace(self, turn=self.turn and self.turn._replace(fingerprint=_MATCHES_NO_TEXT))


Contents = Callable[[], AsyncIterator[MovingEntry | Record]]
"""Reads a source from its start: its entries, and as bare records the bookkeeping that keeps erased things erased."""


async def read_store(memory: VectorMemory, namespace: str | None = None) -> AsyncIterator[MovingEntry | Record]:
    """All that is held on one namespace, or on all: expired and superseded entries too."""
    catalog = memory.back_end.catalog
    holds_raw_text = (await read_identity(catalog.store)).get("unredacted", False)
    marks, home = [], bookkeeping_namespace(namespace or "")
    for scope in [None] if namespace is None else [namespace, home, home + PACKS]:
        async for record in catalog.scan(scope):
            if is_bookkeeping(record):
                marks.append(replace(record, vector=()))
            for records in await catalog.whole([record] if is_head(record) else []):
                may_be_raw = "key" not in record.metadata and (holds_raw_text or record.kind == MemoryKind.KNOWLEDGE)
                stored, vectors = (
                    replace(from_records(records), records=()),
                    {embedded_text(r): r.vector for r in records},
                )
                yield MovingEntry(**vars(stored), is_redacted=not may_be_raw, vectors=vectors)
    for mark in unpacked(marks).values():
        yield mark


def owner_fields(namespace: str) -> dict[str, str | None]:
    app_name, user_id = namespace_owner(namespace) or (None, None)
    return {"namespace": namespace, "app_name": app_name, "user_id": user_id}


def entry_fields(entry: MemoryEntry) -> dict[str, Any]:
    """The form that `--json` and an export share."""
    metadata = entry.metadata
    return {
        "id": entry.id,
        **owner_fields(entry.namespace),
        "session_id": metadata.session_id,
        "kind": metadata.kind.value,
        "author": metadata.author,
        "role": metadata.role,
        "content": entry.content,
        "created_at": entry.created_at.isoformat(),
        "retrieved_at": entry.retrieved_at and entry.retrieved_at.isoformat(),
        "expires_at": metadata.expires_at and metadata.expires_at.isoformat(),
        "superseded_by": entry.superseded_by,
        "sources": [{"id": id, "created_at": date.isoformat()} for id, date in metadata.sources.items()],
        "custom": metadata.custom,
    }
