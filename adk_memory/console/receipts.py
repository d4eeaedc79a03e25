"""What a change or an export came to. A receipt holds ids and counts, and no user's text."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from adk_memory._util.caching import Recent
from adk_memory.entries import namespace_owner

Outcome = Literal["Done", "Incomplete", "Nothing found"]

_KEPT_EXPORT_BYTES = 256 * 2**20


@dataclass(frozen=True, kw_only=True)
class ChangeReceipt:
    title: str
    namespace: str
    actor: str
    store: str
    lines: Mapping[str, str]
    ids: Sequence[str] = ()
    """Of the memories concerned."""
    notes: Sequence[str] = ()
    outcome: Outcome = "Done"
    is_export: bool = False
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    number: str = field(default_factory=lambda: secrets.token_hex(6))

    @property
    def url(self) -> str:
        return f"/receipts/{self.number}"

    def as_json(self) -> bytes:
        owner: dict[str, Any] = dict(zip(["app_name", "user_id"], namespace_owner(self.namespace) or (), strict=False))
        return json.dumps({**asdict(self), **owner, "at": self.at.isoformat()}, indent=2).encode()


class Receipts:
    """Those of this run, and the exports that wait to be downloaded."""

    def __init__(self) -> None:
        self.by_number: dict[str, ChangeReceipt] = {}
        self.exports: Recent[str, bytes] = Recent(_KEPT_EXPORT_BYTES, len)

    def drop_exports(self, namespace: str) -> bool:
        """They hold what has just been corrected or erased. Says whether there were any."""
        before = len(self.exports)
        self.exports.clear(only=lambda number: self.by_number[number].namespace == namespace)
        return len(self.exports) < before
