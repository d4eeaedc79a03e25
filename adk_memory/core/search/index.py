"""A set of records laid out in arrays, ready to be ranked."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from adk_memory.core.records import names_of
from adk_memory.core.retention import Retention
from adk_memory.core.search.cues import cues_of
from adk_memory.core.search.query import Keyword
from adk_memory.core.terms import Names, Vocabulary
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.stores.base import Record
from adk_memory.stores.vectors import unit_rows

_KINDS = {kind: number for number, kind in enumerate(MemoryKind)}
_COLUMNS = np.dtype(
    [
        ("created_at", "f8"),
        ("expires_at", "f8"),
        ("session", "i4"),
        ("position", "i4"),  # -1 if it is no turn of a conversation
        ("length", "i4"),
        ("kind", "i1"),
        ("superseded", "?"),
        ("wording", "i8"),  # The same for identical repeats, and for the chunks of one entry.
        ("asking", "f4"),
        ("dated", "?"),
        ("personal", "?"),
    ]
)
_SMALL_BLOCK = 256
REACH = 2
"""How many turns to either side count as a turn's neighbours."""


class Index:
    """Never changes once built, so any thread may rank it. `extended` gives a longer one."""

    def __init__(self, vocabulary: Vocabulary, retention: Retention) -> None:
        self._vocabulary = vocabulary
        self._retention = retention
        self.records: list[Record] = []
        self.rows: dict[str, NDArray[Any]] = {name: np.empty(0, _COLUMNS[name]) for name in _COLUMNS.names or ()}
        self.names: Names = {}
        self.name_terms: frozenset[str] = frozenset()
        self._sessions: dict[str | None, int] = {}
        self._blocks: list[NDArray[np.float32]] = []
        self._terms = np.empty(0, np.uint64)
        self._term_rows = np.empty(0, np.int32)
        self.conversation = np.empty(0, np.intp)
        """For each row, a number that it shares with the other turns of its conversation and nothing else."""
        self.turn = np.empty(0, np.intp)
        """For each row, a number that is one higher for the next turn of its conversation and far from all others."""

    def __len__(self) -> int:
        return len(self.records)

    @property
    def is_knowledge(self) -> bool:
        """Documents are dated only by when they were loaded, and are not worded as talk is."""
        return bool((self.rows["kind"] == _KINDS[MemoryKind.KNOWLEDGE]).all())

    def extended(self, records: Sequence[Record], *, vectors: bool) -> Self:
        if not records:
            return self
        longer = copy.copy(self)
        longer._sessions = dict(self._sessions)
        terms = [self._terms_of(record) for record in records]
        rows = np.array([longer._row(record, len(each)) for record, each in zip(records, terms, strict=True)], _COLUMNS)
        longer.rows = {name: np.concatenate([column, rows[name]]) for name, column in self.rows.items()}
        if names := names_of(records):
            longer.names, longer.name_terms = {**self.names, **names}, self.name_terms.union(*names.values())
        longer.records = self.records + [replace(record, vector=(), terms=()) for record in records]
        new_terms = _as_numbers([term for each in terms for term in each])
        new_rows = np.repeat(np.arange(len(self), len(longer), dtype=np.int32), rows["length"])
        order = np.argsort(new_terms)
        at = np.searchsorted(self._terms, new_terms[order])
        longer._terms = np.insert(self._terms, at, new_terms[order])
        longer._term_rows = np.insert(self._term_rows, at, new_rows[order])
        longer.turn = _number_turns(longer.rows)
        alone = len(longer._sessions) + np.arange(len(longer))
        longer.conversation = np.where(longer.rows["position"] >= 0, longer.rows["session"], alone)
        if vectors:
            # Only the small last block is copied, so a save does not move a long history.
            blocks = [*self._blocks, unit_rows([record.vector for record in records])]
            if len(blocks) > 1 and len(blocks[-2]) < _SMALL_BLOCK:
                blocks[-2:] = [np.concatenate(blocks[-2:])]
            longer._blocks = blocks
        return longer

    def similarities(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.concatenate([block @ vector for block in self._blocks])

    def occurrences(self, keywords: Sequence[Keyword]) -> list[NDArray[np.int32]]:
        """For each keyword, the rows that hold it: a row once for each time it does."""
        terms = _as_numbers([term for keyword in keywords for term in keyword.terms])
        spans = zip(np.searchsorted(self._terms, terms), np.searchsorted(self._terms, terms, "right"), strict=True)
        holders = (self._term_rows[start:end] for start, end in spans)
        return [np.concatenate([next(holders) for _ in keyword.terms]) for keyword in keywords]

    def eligible(self, filter: MemorySearchFilter | None, *, now: float, history: bool) -> NDArray[np.bool_]:
        rows, filter = self.rows, filter or MemorySearchFilter()
        eligible: NDArray[np.bool_] = rows["expires_at"] > now
        if not history:
            eligible &= ~rows["superseded"]
        if filter.kind is not None:
            eligible &= rows["kind"] == _KINDS.get(filter.kind, -1)
        if filter.session_id is not None:
            eligible &= rows["session"] == self._sessions.get(filter.session_id, -1)
        if filter.since is not None:
            eligible &= rows["created_at"] >= filter.since.timestamp()
        if filter.until is not None:
            eligible &= rows["created_at"] < filter.until.timestamp()
        return eligible

    def _terms_of(self, record: Record) -> Sequence[str]:
        key = self._vocabulary.key
        if record.metadata.get("key") == (key and key.fingerprint):
            return record.terms
        # Saved in another privacy mode, or under a key since lost.
        return self._vocabulary.terms(record.text, {})

    def _row(self, record: Record, length: int) -> tuple[float, ...]:
        fields = record.metadata
        return (
            record.created_at,
            self._retention.expiry(record),
            self._sessions.setdefault(record.session_id, len(self._sessions)),
            fields["turn"][0] if "turn" in fields and record.session_id is not None else -1,
            length,
            _KINDS[record.kind],
            "superseded_by" in fields,
            _wording(record),
            *cues_of(record.text),
        )


def _wording(record: Record) -> int:
    """A note's metadata is part of what it says. A turn's is about the call that saved it."""
    fields = record.metadata
    custom = fields.get("custom") if record.kind == MemoryKind.SEMANTIC and "whole" not in fields else None
    return hash((fields.get("whole") or " ".join(record.text.lower().split()), custom and repr(custom)))


def _number_turns(rows: Mapping[str, NDArray[Any]]) -> NDArray[np.intp]:
    in_conversation = rows["position"] >= 0
    place = (rows["session"].astype(np.int64) << 32) + rows["position"]
    place = np.where(in_conversation, place, np.arange(-len(place), 0, dtype=np.int64) << 32)
    places, of_row = np.unique(place, return_inverse=True)
    return np.cumsum(np.minimum(np.diff(places, prepend=places[0] - REACH), REACH + 1))[of_row]


def _as_numbers(terms: Sequence[str]) -> NDArray[np.uint64]:
    return np.frombuffer(bytes.fromhex("".join(terms)), np.uint64)
