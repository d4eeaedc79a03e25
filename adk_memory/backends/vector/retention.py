"""How long memories stay. Knowledge is exempt: its files decide."""

import time
from collections.abc import AsyncIterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import inf

from adk_memory.entries import MemoryKind, MemoryMetadata
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.stores.base import Record

_FOR_EVER = timedelta(days=365_000)


@dataclass(frozen=True)
class Retention:
    ttl: timedelta | None

    def __post_init__(self) -> None:
        if self.ttl is not None and not (isinstance(self.ttl, timedelta) and self.ttl > timedelta(0)):
            raise ConfigurationError("ttl must be a positive timedelta, such as timedelta(days=90).")

    def stamped(self, metadata: MemoryMetadata, created_at: datetime) -> MemoryMetadata:
        """With the expiry written in, so that it holds for a process that was not told the ttl."""
        if self.ttl is None or metadata.expires_at is not None or metadata.kind == MemoryKind.KNOWLEDGE:
            return metadata
        return replace(metadata, expires_at=created_at + min(self.ttl, _FOR_EVER))

    def expiry(self, record: Record) -> float:
        """A memory's own expiry. One saved without any lives for the ttl."""
        if "expires_at" in record.metadata:
            return float(record.metadata["expires_at"])
        if self.ttl is None or record.kind == MemoryKind.KNOWLEDGE:
            return inf
        return record.created_at + self.ttl.total_seconds()

    def has_expired(self, record: Record) -> bool:
        return self.expiry(record) <= time.time()

    async def due(self, heads: AsyncIterable[Record], unused_for: timedelta | None) -> list[str]:
        """The ids to prune. A fact in use keeps its sources, as it would be erased with them."""
        if unused_for is not None and not (isinstance(unused_for, timedelta) and unused_for >= timedelta(0)):
            raise InvalidInputError("unused_for must be a timedelta that is not negative, such as timedelta(days=90).")
        cutoff = -inf if unused_for is None else time.time() - unused_for.total_seconds()
        expired, unused = [], {}
        needed: list[str] = []
        async for record in heads:
            if self.has_expired(record):
                expired.append(record.id)
            elif record.kind != MemoryKind.KNOWLEDGE and max(record.created_at, record.retrieved_at or 0) < cutoff:
                unused[record.id] = list(record.metadata.get("sources", ()))
            else:
                needed += record.metadata.get("sources", ())
        while needed:
            needed += unused.pop(needed.pop(), ())
        return [*expired, *unused]
