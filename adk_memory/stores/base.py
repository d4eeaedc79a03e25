"""What a store is. `VectorStore` is all that is required; each other protocol adds one ability."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from adk_memory.entries import MemoryKind, MemorySearchFilter

Vector = Sequence[float] | NDArray[np.float32]
NONE_REMOVED = -1


@dataclass(frozen=True, kw_only=True, eq=False, slots=True)
class Record:
    """One row of a store. Everything in it is already redacted, and a store hands it back as it came."""

    id: str
    """Unique in the whole store, not only in its namespace."""
    namespace: str
    vector: Vector = field(repr=False)
    """Only its direction matters: a store may hand it back scaled to length 1."""
    text: str = field(default="", repr=False)
    kind: MemoryKind = MemoryKind.EPISODIC
    session_id: str | None = None
    created_at: float = 0.0
    """Seconds since the epoch, like `retrieved_at`."""
    retrieved_at: float | None = None
    terms: Sequence[str] = field(default=(), repr=False)
    """Keywords as short tokens of `[a-z0-9]`. Repeats count."""
    metadata: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Any JSON. Stores never look inside."""

    def passes(self, filter: MemorySearchFilter | None) -> bool:
        return filter is None or (
            filter.kind in (None, self.kind)
            and filter.session_id in (None, self.session_id)
            and (filter.since is None or self.created_at >= filter.since.timestamp())
            and (filter.until is None or self.created_at < filter.until.timestamp())
        )


@dataclass(frozen=True, slots=True)
class Hit:
    record: Record
    """Its vector may be left empty, to spare the network."""
    score: float
    """Cosine similarity."""


@runtime_checkable
class VectorStore(Protocol):
    """Keeps records and finds the nearest. The first write sets the dimension; until then reads find nothing.

    A failure raises `StoreError`, and never passes for an empty result.
    """

    async def upsert(self, records: Sequence[Record]) -> None:
        """Writes the records, each replacing the whole of any with its id. Of repeated ids the last wins."""

    async def query(
        self, vector: Vector, *, namespace: str, limit: int, filter: MemorySearchFilter | None = None
    ) -> list[Hit]:
        """The nearest records of the namespace that pass the filter, best first."""

    async def get(self, ids: Sequence[str]) -> list[Record]:
        """The records that exist, in any order."""

    async def delete(self, ids: Sequence[str]) -> None:
        """Removes the records. Unknown ids are ignored."""

    async def clear(self, namespace: str) -> None:
        """Removes every record of the namespace."""

    async def close(self) -> None:
        """Releases what the store opened itself. Closing twice is harmless."""


@runtime_checkable
class SupportsListing(Protocol):
    def scan(self, namespace: str | None = None, *, filter: MemorySearchFilter | None = None) -> AsyncIterator[Record]:
        """Every record that passes the filter, with its vector, in any order. None means all namespaces."""


@runtime_checkable
class SupportsKeywords(Protocol):
    async def query_terms(
        self,
        vector: Vector,
        terms: Sequence[str],
        *,
        namespace: str,
        limit: int,
        filter: MemorySearchFilter | None = None,
    ) -> list[Hit]:
        """As `query`, among the records that hold at least one of the terms."""


@runtime_checkable
class SupportsTouch(Protocol):
    async def touch(self, ids: Sequence[str], at: float) -> None:
        """Sets `retrieved_at` on the records that exist. It changes nothing else, and never creates one."""


@runtime_checkable
class SupportsSwapping(Protocol):
    async def swap(self, old: Sequence[Record], new: Sequence[Record]) -> bool:
        """In one step, upserts `new` if each of `old` is still as `get` returned it. Says whether it did."""


def are_unchanged(old: Sequence[Record], now: Sequence[Record]) -> bool:
    """A vector changes only with its text. `repr` makes NaN equal itself."""

    def states(records: Sequence[Record]) -> dict[str, str]:
        return {each.id: repr((each, each.text, each.terms, each.metadata)) for each in records}

    return states(old) == states(now)


@runtime_checkable
class SupportsScrubbing(Protocol):
    async def scrub(self) -> None:
        """Takes the bytes of deleted and replaced records off the disk, or raises. Each erasure ends with it."""


@dataclass(frozen=True, slots=True)
class Changes:
    generation: int
    records: Sequence[Record]
    complete: bool
    """True if `records` is the whole namespace, False if it is only what was added."""


@runtime_checkable
class SupportsChanges(Protocol):
    """For stores so near that keeping a user's records in process memory beats asking for candidates."""

    async def changes(self, namespace: str, since: int | None) -> Changes:
        """What brings a copy of the namespace at generation `since` up to date. Touches do not count."""


@runtime_checkable
class SupportsEdits(Protocol):
    """Lets a copy of a namespace follow replacements and deletions without being read again."""

    async def written_since(self, namespace: str, since: int | None) -> tuple[Changes, int]:
        """The records that were added or replaced after that generation, and how many the namespace now has.

        The number is `NONE_REMOVED` if it need not be checked.
        """

    async def ids(self, namespace: str) -> list[str]: ...
