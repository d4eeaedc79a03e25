"""The form a record takes in a database: one opaque document, and a few plain fields to filter on.

Ids, namespaces and session ids are matched by digest. That meets every database's rules on length and alphabet, and
keeps the caller's strings out of every filter language.
"""

import hashlib
import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adk_memory._util.failures import failing_as
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import InvalidInputError
from adk_memory.stores.base import Record

_PLAIN_TERM = re.compile(r"[a-z0-9]{1,64}")
_AS_THEY_ARE = ("id", "namespace", "session_id", "created_at", "text")
NO_SESSION = "none"


def digest(value: str) -> str:
    return hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()[:32]


def index_terms(terms: Sequence[str]) -> list[str]:
    """Each term once, and safe to put in any filter."""
    return sorted({term if _PLAIN_TERM.fullmatch(term) else digest(term) for term in terms})


@dataclass(frozen=True, kw_only=True, repr=False, eq=False, slots=True)
class Row:
    key: str
    scope: str
    session: str
    kind: str
    created_at: float
    retrieved_at: float | None
    terms: list[str]
    document: str
    vector: NDArray[np.float32]

    def fields(self) -> dict[str, str | float | list[str]]:
        """What filters read, and the time of retrieval if there is one."""
        retrieved = {} if self.retrieved_at is None else {"retrieved_at": self.retrieved_at}
        return {
            "scope": self.scope,
            "session": self.session,
            "kind": self.kind,
            "created_at": self.created_at,
            "terms": self.terms or ["-"],  # Some databases refuse an empty list.
            **retrieved,
        }


def to_row(record: Record, unit_vector: NDArray[np.float32]) -> Row:
    if not (math.isfinite(record.created_at) and math.isfinite(record.retrieved_at or 0)):
        raise InvalidInputError("A record's time is NaN or infinite.")
    kind = MemoryKind(record.kind).value
    document = {name: getattr(record, name) for name in _AS_THEY_ARE}
    document |= {"kind": kind, "terms": list(record.terms), "metadata": dict(record.metadata)}
    with failing_as(InvalidInputError, "A record's metadata is not JSON."):
        text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    return Row(
        key=digest(record.id),
        scope=digest(record.namespace),
        session=NO_SESSION if record.session_id is None else digest(record.session_id),
        kind=kind,
        created_at=float(record.created_at),
        retrieved_at=None if record.retrieved_at is None else float(record.retrieved_at),
        terms=index_terms(record.terms),
        # A lone surrogate, which no driver can send, becomes its own JSON escape.
        document=text.encode(errors="backslashreplace").decode(),
        vector=unit_vector,
    )


def to_record(document: str | bytes, retrieved_at: float | None, vector: ArrayLike = ()) -> Record:
    fields = json.loads(document)
    fields |= {"kind": MemoryKind(fields["kind"]), "terms": tuple(fields["terms"])}
    retrieved_at = None if retrieved_at is None else float(retrieved_at)
    return Record(**fields, retrieved_at=retrieved_at, vector=np.array(vector, dtype=np.float32))


@dataclass(frozen=True, slots=True)
class Where:
    """Conditions on a row's fields. Every string in it is of `[a-z0-9]`."""

    equal: dict[str, str]
    since: float | None = None
    until: float | None = None
    any_term: Sequence[str] = ()

    @classmethod
    def of(cls, namespace: str | None, filter: MemorySearchFilter | None = None, terms: Sequence[str] = ()) -> "Where":
        filter = filter or MemorySearchFilter()
        equal = {}
        if namespace is not None:
            equal["scope"] = digest(namespace)
        if filter.session_id is not None:
            equal["session"] = digest(filter.session_id)
        if filter.kind is not None:
            equal["kind"] = MemoryKind(filter.kind).value
        since, until = (None if time is None else time.timestamp() for time in (filter.since, filter.until))
        return cls(equal, since, until, index_terms(terms))

    def bounds(self, since: str = ">=", until: str = "<") -> dict[str, float]:
        """The limits on `created_at` that are set, each under its database's word for the comparison."""
        return {word: time for word, time in [(since, self.since), (until, self.until)] if time is not None}
