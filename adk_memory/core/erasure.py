"""Erasing so that it stays erased.

An eraser leaves its marks and then deletes. A writer writes and then looks for marks. So in any order of events,
and across processes, one of the two sees the other.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from adk_memory.core.catalog import Catalog
from adk_memory.core.records import audit_event, entry_id, is_head, record_ids, turn_of
from adk_memory.core.terms import digest
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.observability import AuditHook, report
from adk_memory.privacy.detection import clear_detection_cache
from adk_memory.stores.base import Record, Vector


@dataclass(frozen=True)
class Claim:
    """An entry's bid to be written. Any erasure of it, or of its sources, since `since` defeats it."""

    id: str
    session_id: str | None
    since: float
    sources: dict[str, float] = field(default_factory=dict)
    replayed_text: str | None = None
    """Of history that may come again under a new date."""


def marks_namespace(namespace: str) -> str:
    return f"~marks/{digest(namespace)}"


def anchor(namespace: str, session_id: str | None, invocation: str, position: int, vector: Vector) -> Record:
    """Stands for the start of an invocation that has no stored text, so that a rewind to it still finds its place."""
    return Record(
        id=_mark_id("anchor", namespace, session_id, invocation, position),
        namespace=marks_namespace(namespace),
        vector=vector,
        session_id=digest(session_id),
        metadata={"turn": [position, invocation, ""]},
    )


class Eraser:
    def __init__(self, catalog: Catalog, audit: AuditHook | None) -> None:
        self._catalog = catalog
        self._audit = audit
        self.listeners: list[Callable[[str], None]] = []
        """Called with the namespace after each erasure, to drop copies."""

    async def defeated(self, namespace: str, claims: Sequence[Claim]) -> set[str]:
        """The ids of the claims that an erasure has overtaken."""
        everything = _mark_id("namespace", namespace)
        checks = [
            (claim, mark_id, since)
            for claim in claims
            for mark_id, since in [
                (everything, min([claim.since, *claim.sources.values()])),
                (_mark_id("session", namespace, claim.session_id), claim.since),
                *(
                    (_mark_id("entry", namespace, id), at)
                    for id, at in {claim.id: claim.since, **claim.sources}.items()
                ),
            ]
        ]
        marks = await self._catalog.get(list({mark_id for _, mark_id, _ in checks}))
        return {claim.id for claim, id, since in checks if id in marks and _defeats(marks[id], claim, since)}

    async def erase_entries(self, namespace: str, heads: Sequence[Record], *, for_good: bool = True) -> int:
        """Erases entries and what was derived from them. Unless it is for good, they may be saved again."""
        if for_good:
            await self._mark(namespace, heads)
        return await self._delete(namespace, heads)

    async def erase_session(self, namespace: str, session_id: str) -> int:
        await self._leave_marks(namespace, {_mark_id("session", namespace, session_id): None})
        records = [each async for each in self._catalog.scan(namespace, MemorySearchFilter(session_id=session_id))]
        await self._mark(namespace, [record for record in records if is_head(record)])
        return await self._delete(namespace, records)

    async def erase_namespace(self, namespace: str) -> int:
        await self._leave_marks(namespace, {_mark_id("namespace", namespace): None})
        heads = await self._catalog.heads(namespace)
        await self._mark(namespace, [head for head in heads if turn_of(head)])
        try:
            await self._catalog.store.clear(namespace)
        finally:
            self._drop_copies(namespace)
        return self._report(namespace, heads)

    async def _delete(self, namespace: str, records: Sequence[Record]) -> int:
        heads = [record for record in records if is_head(record)]
        derived = await self._derived_from(namespace, {entry_id(record) for record in records})
        # Derived facts go first: if this is cut short, their sources are still there to lead to them.
        ids = [id for head in [*derived, *heads] for id in reversed(record_ids(head))] + [each.id for each in records]
        try:
            await self._catalog.store.delete(list(dict.fromkeys(ids)))
        finally:
            self._drop_copies(namespace)
        return self._report(namespace, [*heads, *derived])

    async def _derived_from(self, namespace: str, erased: set[str]) -> list[Record]:
        facts = await self._catalog.heads(namespace, MemorySearchFilter(kind=MemoryKind.SEMANTIC)) if erased else []
        derived: list[Record] = []
        while more := [f for f in facts if f.id not in erased and not erased.isdisjoint(f.metadata.get("sources", ()))]:
            derived += more
            erased = erased | {fact.id for fact in more}
        await self._mark(namespace, derived)
        return derived

    async def _mark(self, namespace: str, heads: Iterable[Record]) -> None:
        personal = [head for head in heads if head.kind != MemoryKind.KNOWLEDGE]
        turns = [(head.session_id, turn) for head in personal if (turn := turn_of(head))]
        last_first = sorted(turns, key=lambda each: -each[1].position)
        starts = {(session_id, turn.invocation): turn.position for session_id, turn in last_first}
        await self._leave_marks(
            namespace,
            {_mark_id("entry", namespace, head.id): _checksum(head.text) for head in personal},
            [(*invocation, position) for invocation, position in starts.items()],
        )

    async def _leave_marks(
        self, namespace: str, checksums: dict[str, str | None], anchors: Sequence[tuple[str | None, str, int]] = ()
    ) -> None:
        if not checksums:
            return
        vector, home, now = await self._catalog.blank_vector(), marks_namespace(namespace), time.time()
        marks = [
            Record(id=id, namespace=home, vector=vector, created_at=now, metadata={"checksum": checksum})
            for id, checksum in checksums.items()
        ]
        await self._catalog.store.upsert([*marks, *(anchor(namespace, *place, vector) for place in anchors)])

    def _drop_copies(self, namespace: str) -> None:
        self._catalog.embedder.clear_cache()
        clear_detection_cache()
        for listener in self.listeners:
            listener(namespace)

    def _report(self, namespace: str, heads: Sequence[Record]) -> int:
        report(self._audit, audit_event("erase", namespace, heads))
        return len(heads)


def _defeats(mark: Record, claim: Claim, since: float) -> bool:
    same_words = claim.replayed_text is not None and mark.metadata["checksum"] == _checksum(claim.replayed_text)
    return since <= mark.created_at or same_words


def _checksum(text: str) -> str:
    """Sixteen bits: enough to tell a replay from new words under a reused id, too few to say what the words were."""
    return digest(text)[:4]


def _mark_id(*parts: object) -> str:
    return f"~{digest(*parts)}"
