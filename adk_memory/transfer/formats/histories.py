"""What every source of conversations comes down to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from adk_memory.transfer.history import History


@dataclass(frozen=True)
class Defaults:
    """The ids for what names none itself."""

    app_name: str | None = None
    user_id: str | None = None
    session_id: str | None = None
    speakers: Mapping[str, str] = field(default_factory=dict)
    """The role, or "other", by a log's folded name for the sender, or "*" for all who are unknown."""


@dataclass(frozen=True)
class HistorySource:
    label: str
    histories: Callable[[], Iterable[History]]
    turns: int
    notes: list[str] = field(default_factory=list)
    """What was left out or assumed."""
