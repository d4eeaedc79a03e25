"""A set of records laid out in arrays, ready to be ranked."""

import copy
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.base import Labels, StoredEntry, may_state_facts
from adk_memory.backends.keywords import Keyword, Names, RemovedValues, Vocabulary, suffixes
from adk_memory.backends.vector.records import (
    CHUNK_CHARACTERS,
    entry_id,
    from_records,
    is_head,
    names_of,
    record_ids,
    under_key,
)
from adk_memory.backends.vector.retention import Retention
from adk_memory.entries import MemoryKind, MemoryMetadata, MemorySearchFilter, Role, role_of
from adk_memory.stores.base import Record
from adk_memory.stores.vectors import unit_rows

T = TypeVar("T")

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
        ("asking", "?"),
        ("dated", "?"),
        ("first_person", "i1"),  # How many words like "I" it has, up to three.
        ("second_person", "i1"),
        ("says_my", "?"),
        ("tells", "f4"),  # The chance that it states a fact.
        ("instructs", "?"),
        ("warns", "?"),  # Of an allergy.
        ("has_facts", "?"),  # Or is still to be read for them.
        ("by_model", "?"),
        ("speaker", "i8"),  # A hash
        ("characters", "i4"),
        ("variety", "f4"),  # The share of its words that are not repeats.
        ("is_head", "?"),
        ("has_sources", "?"),
        ("by_tool", "?"),  # A note that a model has saved.
        ("id", "i8"),  # A hash
    ]
)
_SMALL_BLOCK, _LARGE_BLOCK = 512, 1024
_DAYS = "day today yesterday monday tuesday wednesday thursday friday saturday sunday ayer hoy"
_WHEN = frozenset(f"{_DAYS} date last next ago week month year recently hace semana mes".split())
_MY, _YOU = frozenset(["my", "mi", "mis"]), frozenset(["you", "your", "tu", "te", "usted"])
_I = _MY | {"i", "me", "we", "our", "yo"}
_AS_SPACES = bytes(each if chr(each).isalnum() or each > 127 else 32 for each in range(256))
REACH = 2
"""How many turns to either side count as a turn's neighbours."""


class Index:
    """Never changes once built, so any thread may rank it. `extended` and `without` give another."""

    def __init__(self, vocabulary: Vocabulary, retention: Retention) -> None:
        self.vocabulary = vocabulary
        self._retention = retention
        self.records: list[Record] = []
        self.rows: dict[str, NDArray[Any]] = {name: np.empty(0, _COLUMNS[name]) for name in _COLUMNS.names or ()}
        self.names: Names = {}
        self.name_terms: frozenset[str] = frozenset()
        self.removed = RemovedValues(vocabulary)
        self._sessions: dict[str | None, int] = {}
        self._earlier: dict[object, Any] = {}
        self._blocks: list[NDArray[np.float32]] = []
        self._terms = np.empty(0, np.uint64)
        self._term_rows = np.empty(0, np.int32)

    def __len__(self) -> int:
        return len(self.records)

    @cached_property
    def is_knowledge(self) -> bool:
        """Documents are dated only by when they were loaded, and are not worded as talk is."""
        return bool((self.rows["kind"] == _KINDS[MemoryKind.KNOWLEDGE]).all())

    @cached_property
    def conversation(self) -> NDArray[np.intp]:
        """For each row, a number that it shares with the other turns of its conversation and nothing else."""
        return np.where(self.rows["position"] >= 0, self.rows["session"], len(self._sessions) + np.arange(len(self)))

    @cached_property
    def turn(self) -> NDArray[np.intp]:
        """For each row, a number that is one higher for the next turn of its conversation and far from all others."""
        return _number_turns(self.rows) if self.records else np.empty(0, np.intp)

    @cached_property
    def before(self) -> NDArray[np.intp]:
        """For each row, the turn before it, or -1. Of a long turn it is a chunk that asks, if one does."""
        return self._row_of_turn(prefer=self.rows["asking"])[self.turn - 1]

    @cached_property
    def after(self) -> NDArray[np.intp]:
        """For each row, the start of the turn after it, or -1."""
        return self._row_of_turn(prefer=self.rows["is_head"])[self.turn + 1]

    @cached_property
    def is_answer(self) -> NDArray[np.bool_]:
        """Follows another speaker's question."""
        rows, before = self.rows, self.before
        answers: NDArray[np.bool_] = rows["asking"][before] & (rows["speaker"][before] != rows["speaker"])
        return answers & (before >= 0)

    @cached_property
    def derived(self) -> dict[int, list[int]]:
        """For each distilled fact, the rows of its sources."""
        sources = {row: self.records[row].metadata["sources"] for row in self.facts}
        return {row: [self.row_of[id] for id in ids if id in self.row_of] for row, ids in sources.items()}

    @property
    def facts(self) -> list[int]:
        """The rows that were derived from others."""
        return self.rows["has_sources"].nonzero()[0].tolist()

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {record.id: row for row, record in enumerate(self.records)}

    def once(self, work: Callable[[Self], T]) -> T:
        """For what depends on the index alone, and not on a query."""
        if work not in self._worked_out:
            self._worked_out[work] = work(self)
        return self._worked_out[work]  # type: ignore[no-any-return]

    def before_extending(self, work: Callable[[Self], T]) -> T | None:
        """What that gave for an index which this one extends, and whose rows it therefore shares."""
        return self._earlier.get(work)

    @cached_property
    def _worked_out(self) -> dict[object, Any]:
        return {}

    def extended(self, records: Sequence[Record], *, vectors: bool) -> Self:
        if not records:
            return self
        longer, records = self._copy(), [under_key(record, self.vocabulary.key) for record in records]
        longer._sessions, longer._earlier = dict(self._sessions), self._earlier | self._worked_out
        terms = [[*self._terms_of(record), *self.vocabulary.type_terms(record.text)] for record in records]
        rows = np.array([longer._row(record, len(each)) for record, each in zip(records, terms, strict=True)], _COLUMNS)
        longer.rows = {name: np.concatenate([column, rows[name]]) for name, column in self.rows.items()}
        if names := names_of(records):
            longer.names, longer.name_terms = {**self.names, **names}, self.name_terms.union(*names.values())
        longer.removed = self.removed.with_those_of((record.text for record in records), names)
        longer.records = self.records + [replace(record, vector=(), terms=()) for record in records]
        new_terms = _as_numbers([term for each in terms for term in each])
        new_rows = np.repeat(np.arange(len(self), len(longer), dtype=np.int32), rows["length"])
        order = np.argsort(new_terms)
        at = np.searchsorted(self._terms, new_terms[order])
        longer._terms = np.insert(self._terms, at, new_terms[order])
        longer._term_rows = np.insert(self._term_rows, at, new_rows[order])
        if vectors:
            # Only the small last block is copied, so a save does not move a long history.
            new = unit_rows([record.vector for record in records])
            blocks = [*self._blocks, *(new[at : at + _LARGE_BLOCK].copy() for at in range(0, len(new), _LARGE_BLOCK))]
            if len(blocks) > 1 and len(blocks[-2]) < _SMALL_BLOCK:
                blocks[-2:] = [np.concatenate(blocks[-2:])]
            longer._blocks = blocks
        return longer

    def without(self, ids: Collection[str]) -> Self:
        ids = set(ids)
        alike = np.flatnonzero(np.isin(self.rows["id"], list(map(hash, ids)))).tolist() if ids else []
        if not (gone := [row for row in alike if self.records[row].id in ids]):
            return self
        shorter, stays = self._copy(), np.ones(len(self), bool)
        stays[gone], shorter._earlier = False, {}
        shorter.records = list(self.records)
        for row in reversed(gone):
            del shorter.records[row]
        shorter.rows = {name: _omitting(column, gone) for name, column in self.rows.items()}
        if len(gone) == 1:  # The usual case, and several times quicker.
            places, new_rows = np.flatnonzero(self._term_rows == gone[0]), self._term_rows - (self._term_rows > gone[0])
        else:
            places, new_rows = (
                np.flatnonzero(~stays[self._term_rows]),
                (np.cumsum(stays, dtype=np.int32) - 1)[self._term_rows],
            )
        shorter._terms, shorter._term_rows = (_omitting(each, places.tolist()) for each in (self._terms, new_rows))
        parts = zip(self._blocks, np.split(stays, np.cumsum([len(each) for each in self._blocks])), strict=False)
        shorter._blocks = [block if own.all() else block[own] for block, own in parts if own.any()]
        if any(suffixes(self.records[row].text) for row in gone):  # What is known of removed values goes too.
            named = [record for record in shorter.records if "[" in record.text]
            shorter.names = names_of(named)
            shorter.name_terms = frozenset().union(*shorter.names.values())
            shorter.removed = RemovedValues(self.vocabulary).with_those_of((r.text for r in named), shorter.names)
        return shorter

    def similarities(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.concatenate([block @ vector for block in self._blocks])

    def vectors(self, rows: Sequence[int] | NDArray[np.intp]) -> NDArray[np.float32]:
        """With no columns, if the index was built without them."""
        starts = np.cumsum([0, *map(len, self._blocks)])
        blocks = np.searchsorted(starts, rows, "right") - 1
        found = [self._blocks[b][row - starts[b]] if self._blocks else () for b, row in zip(blocks, rows, strict=True)]
        return np.array(found, np.float32)

    def entry_at(self, row: int) -> StoredEntry | None:
        """None if it is half written or half erased."""
        head = self.row_of.get(entry_id(self.records[row]))
        ids = [] if head is None else record_ids(self.records[head])
        return (
            from_records([self.records[self.row_of[id]] for id in ids])
            if ids and self.row_of.keys() >= set(ids)
            else None
        )

    def occurrences(self, keywords: Sequence[Keyword]) -> list[NDArray[np.int32]]:
        """For each keyword, the rows that hold it: a row once for each time it does."""
        terms = _as_numbers([term for keyword in keywords for term in keyword.terms])
        spans = zip(np.searchsorted(self._terms, terms), np.searchsorted(self._terms, terms, "right"), strict=True)
        holders = (self._term_rows[start:end] for start, end in spans)
        return [np.concatenate([next(holders) for _ in keyword.terms]) for keyword in keywords]

    def in_session(self, session_id: str | None) -> NDArray[np.bool_]:
        rows: NDArray[np.bool_] = self.rows["session"] == (
            -1 if session_id is None else self._sessions.get(session_id, -1)
        )
        return rows

    def eligible(
        self, filter: MemorySearchFilter | None, labels: Labels | None = None, *, history: bool = False
    ) -> NDArray[np.bool_]:
        rows, filter = self.rows, filter or MemorySearchFilter()
        eligible: NDArray[np.bool_] = rows["expires_at"] > time.time()
        if not history:
            eligible &= ~rows["superseded"]
        if filter.kind is not None:
            eligible &= rows["kind"] == _KINDS.get(filter.kind, -1)
        if filter.session_id is not None:
            eligible &= self.in_session(filter.session_id)
        if filter.since is not None:
            eligible &= rows["created_at"] >= filter.since.timestamp()
        if filter.until is not None:
            eligible &= rows["created_at"] < filter.until.timestamp()
        if labels is not None:
            heads = {
                r.id for r in self.records if labels.are_on(r.metadata.get("author"), r.metadata.get("custom", {}))
            }
            eligible &= np.array([entry_id(record) in heads for record in self.records], bool)
        return eligible

    def _copy(self) -> Self:
        copied = copy.copy(self)
        copied.__dict__ = {
            k: v for k, v in vars(self).items() if not isinstance(getattr(Index, k, None), cached_property)
        }
        return copied

    def _row_of_turn(self, prefer: NDArray[np.bool_]) -> NDArray[np.intp]:
        order = np.argsort(prefer, kind="stable")
        row_of_turn = np.full(self.turn.max() + 2, -1)
        row_of_turn[self.turn[order]] = order
        return row_of_turn

    def _terms_of(self, record: Record) -> Sequence[str]:
        key = self.vocabulary.key
        if record.metadata.get("key") == (key and key.fingerprint):
            return record.terms
        # Saved in another privacy mode, or under a key since lost.
        return self.vocabulary.terms(record.text, {})

    def _row(self, record: Record, length: int) -> tuple[float, ...]:
        fields, facts = record.metadata, record.metadata.get("facts", ())
        by_model, speaker, may_tell = _speaker(record.kind, fields.get("author"), fields.get("role"))
        # Several times quicker than a pattern, and a cold start does this for every record.
        said = record.text.lower().replace("’", " ").encode(errors="ignore").translate(_AS_SPACES).decode().split()
        words = set(said)
        categories = [each["category"] for each in facts]
        return (
            record.created_at,
            self._retention.expiry(record),
            self._sessions.setdefault(record.session_id, len(self._sessions)),
            fields["turn"][0] if "turn" in fields and record.session_id is not None else -1,
            length,
            _KINDS[record.kind],
            "superseded_by" in fields,
            _wording(record),
            "?" in record.text,
            not _WHEN.isdisjoint(words),
            min(len(_I & words), 3),
            min(len(_YOU & words), 3),
            not _MY.isdisjoint(words),
            max(each["chance"] for each in facts) if facts else 0,
            "style" in categories,
            "allergy" in categories,
            (head := is_head(record)) and (bool(facts) or ("facts" not in fields and may_tell)),
            by_model,
            speaker,
            len(record.text) if "whole" not in fields else CHUNK_CHARACTERS,
            len(words) / len(said) if said else 1,
            head,
            "sources" in fields,
            "built_on" in fields and "turn" not in fields,
            hash(record.id),
        )


@lru_cache(maxsize=1000)
def _speaker(kind: MemoryKind, author: str | None, role: Role | None) -> tuple[bool, int, bool]:
    """Whether it is a model, a hash of who it is, and whether they may state facts."""
    about = MemoryMetadata(kind=kind, author=author, role=role)
    return role_of(about) == "model", hash((role_of(about), author)), may_state_facts(about)


def _omitting(array: NDArray[Any], places: Sequence[int]) -> NDArray[Any]:
    return np.concatenate([array[start + 1 : end] for start, end in pairwise([-1, *places, len(array)])])


def _wording(record: Record) -> int:
    """A note's metadata is part of what it says, and so is which person spoke."""
    fields = record.metadata
    custom = fields.get("custom") if record.kind == MemoryKind.SEMANTIC and "whole" not in fields else None
    speaker = fields.get("author") if fields.get("role") == "user" and fields.get("author") != "user" else None
    return hash((fields.get("whole") or " ".join(record.text.lower().split()), custom and repr(custom), speaker))


def _number_turns(rows: Mapping[str, NDArray[Any]]) -> NDArray[np.intp]:
    in_conversation = rows["position"] >= 0
    place = (rows["session"].astype(np.int64) << 32) + rows["position"]
    place = np.where(in_conversation, place, np.arange(-len(place), 0, dtype=np.int64) << 32)
    places, of_row = np.unique(place, return_inverse=True)
    return np.cumsum(np.minimum(np.diff(places, prepend=places[0] - REACH), REACH + 1))[of_row]


def _as_numbers(terms: Sequence[str]) -> NDArray[np.uint64]:
    return np.frombuffer(bytes.fromhex("".join(terms)), np.uint64)
