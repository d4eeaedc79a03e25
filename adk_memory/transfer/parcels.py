"""Memories on their way from one store to another."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from adk_memory.core.catalog import IDENTITY
from adk_memory.core.drafts import TurnMark
from adk_memory.core.erasure import marks_namespace
from adk_memory.core.records import is_head, names_of, to_entry, turn_of
from adk_memory.core.terms import Names
from adk_memory.core.vector_memory import VectorMemory
from adk_memory.entries import MemoryEntry, MemoryKind
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.stores.base import Record, Vector, VectorStore

_MATCHES_NO_TEXT = "0"  # An empty fingerprint would mark an anchor.


@dataclass(frozen=True, kw_only=True)
class Parcel:
    """One entry, with all that a store keeps beside it."""

    entry: MemoryEntry = field(repr=False)
    is_redacted: bool
    """Known to be, which a file's own word does not settle."""
    key: str | None = None
    """The fingerprint of the key behind its pseudonyms, `names` and `sealed`."""
    turn: TurnMark | None = None
    identifiers: Mapping[str, int] = field(default_factory=dict)
    names: Names = field(default_factory=dict)
    sealed: str = ""
    original: MemoryEntry | None = field(default=None, repr=False)
    vectors: Mapping[str, Vector] = field(default_factory=dict, repr=False)
    """By `embedded_text`."""

    @property
    def is_document(self) -> bool:
        """A passage of a knowledge base that keeps its documents as they are."""
        in_knowledge_base = self.entry.namespace.startswith("knowledge/")
        return in_knowledge_base and self.entry.metadata.kind == MemoryKind.KNOWLEDGE and self.key is None

    def without_fingerprint(self) -> "Parcel":
        """A turn's fingerprint is a digest of its raw words. Without it, the next save renews the turn."""
        return replace(self, turn=self.turn and self.turn._replace(fingerprint=_MATCHES_NO_TEXT))


Contents = Callable[[], AsyncIterator[Parcel | Record]]
"""Reads a source from its start: its entries, and as bare records the marks that keep erased things erased."""


async def read_identity(store: VectorStore) -> Mapping[str, Any]:
    """What a store says of its format, embedder and key. Empty if nothing was ever written to it."""
    return next((record.metadata for record in await store.get([IDENTITY])), {})


async def read_store(memory: VectorMemory, namespace: str | None = None) -> AsyncIterator[Parcel | Record]:
    """All that is held on one namespace, or on all: expired and superseded entries too."""
    catalog = memory._catalog
    may_be_raw = (await read_identity(catalog.store)).get("unredacted", False)
    for scope in [None] if namespace is None else [namespace, marks_namespace(namespace)]:
        async for record in catalog.scan(scope):
            if is_mark(record):
                yield replace(record, vector=())
            elif is_head(record):
                for records in await catalog.whole([record]):
                    yield _parcel(records, may_be_raw or record.kind == MemoryKind.KNOWLEDGE)


def is_mark(record: Record) -> bool:
    return record.namespace.startswith("~marks/")


def embedded_text(record: Record) -> str:
    return as_plain_tags(record.text).strip() or "."


def _parcel(records: Sequence[Record], may_be_raw: bool) -> Parcel:
    fields = records[0].metadata
    return Parcel(
        entry=to_entry(records),
        is_redacted="key" in fields or not may_be_raw,
        key=fields.get("key"),
        turn=turn_of(records[0]),
        identifiers=fields.get("identifiers", {}),
        names=names_of(records),
        sealed="".join(record.metadata.get("sealed", "") for record in records),
        vectors={embedded_text(record): record.vector for record in records},
    )
