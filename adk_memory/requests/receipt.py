"""What became of a request in each place. It holds ids, counts and causes, and never a user's text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from adk_memory.context.text import counted
from adk_memory.errors import AdkMemoryError, UnsupportedError

Place = Literal["memory", "sessions", "user_state", "artifacts"]


class Outcome(StrEnum):
    ERASED = "erased"
    MARKED_DELETED = "marked_deleted"
    """No call gives it back, but something may stay on a disk."""
    EXPORTED = "exported"
    FOUND = "found"
    """By a dry run."""
    UNREACHABLE = "unreachable"
    """The place failed, perhaps partway. The same request may work later."""
    HELD_BACK = "held_back"
    """Left alone, because it leads to files that could not be erased yet."""
    UNSUPPORTED = "unsupported"
    NOT_GIVEN = "not_given"
    NOT_SEARCHED = "not_searched"
    """The command or the console was not told where this is kept, or that there is none."""


_UNFINISHED = (Outcome.UNREACHABLE, Outcome.HELD_BACK, Outcome.UNSUPPORTED, Outcome.NOT_SEARCHED)
_WORDS = {
    Outcome.MARKED_DELETED: "only marked as deleted",
    Outcome.UNREACHABLE: "could not be reached",
    Outcome.UNSUPPORTED: "not supported",
}
_NOUNS = {"memories": "memory", "sessions": "session", "keys": "key", "files": "file", "versions": "version"}


@dataclass(frozen=True)
class Line:
    place: Place
    outcome: Outcome
    counts: Mapping[str, int] = field(default_factory=dict)
    """How many memories, sessions, keys, or files and versions. Empty if the place was never read."""
    reason: str | None = None

    @property
    def is_complete(self) -> bool:
        return self.outcome not in _UNFINISHED

    @property
    def summary(self) -> str:
        words = _WORDS.get(self.outcome, self.outcome.replace("_", " "))
        amounts = ", ".join(counted(number, _NOUNS[what]) for what, number in self.counts.items())
        if self.is_complete and amounts:
            words += f": {amounts}"
        elif any(self.counts.values()):
            words += f" in full (done: {amounts})"
        return f"{words}. {self.reason}" if self.reason else words


@dataclass(frozen=True, kw_only=True)
class Receipt:
    action: Literal["erase", "export"]
    app_name: str
    user_id: str
    at: datetime
    lines: Sequence[Line]
    """One for each place: memory, sessions, user_state and artifacts. `receipt["memory"]` gives one."""
    dry_run: bool = False

    @property
    def is_complete(self) -> bool:
        """Whether every place that was given did all it can. Some can only mark data as deleted."""
        return all(line.is_complete for line in self.lines)

    def __getitem__(self, place: Place) -> Line:
        return {line.place: line for line in self.lines}[place]

    def to_dict(self) -> dict[str, Any]:
        lines = [{**asdict(line), "outcome": line.outcome.value} for line in self.lines]
        return {**asdict(self), "at": self.at.isoformat(), "lines": lines, "is_complete": self.is_complete}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2)

    def __str__(self) -> str:
        what = "Export" if self.action == "export" else "Dry run of the erasure" if self.dry_run else "Erasure"
        verdict = "complete" if self.is_complete else "INCOMPLETE"
        if self.is_complete and any(line.outcome is Outcome.MARKED_DELETED for line in self.lines):
            verdict += ", but some of it is only marked as deleted"
        title = f"{what} of user {self.user_id!r} of app {self.app_name!r}, {self.at:%Y-%m-%d %H:%M:%S %Z}: {verdict}"
        return "\n".join([title, *(f"  {line.place.replace('_', ' '):<12}{line.summary}" for line in self.lines)])


@dataclass
class OpenLine:
    """A line in the making."""

    place: Place
    is_given: bool
    gap: str | None = None
    """Why it cannot be complete, whatever becomes of the service that was given."""
    outcome: Outcome | None = None
    counts: dict[str, int] = field(default_factory=dict)
    reason: str | None = None

    @property
    def is_pending(self) -> bool:
        return self.is_given and self.outcome is None

    def settle(self, outcome: Outcome, reason: str | None = None) -> None:
        self.outcome, self.reason = outcome, reason

    def line(self) -> Line:
        assert not self.is_pending
        line = Line(self.place, self.outcome or Outcome.NOT_GIVEN, dict(self.counts), self.reason)
        return replace(line, outcome=Outcome.NOT_SEARCHED, reason=self.gap) if self.gap and line.is_complete else line


@contextmanager
def noting_failure(*tallies: OpenLine) -> Iterator[None]:
    """A failure goes on the receipt, and the request goes on to the next place."""
    try:
        yield
    except Exception as error:
        outcome = Outcome.UNSUPPORTED if isinstance(error, UnsupportedError) else Outcome.UNREACHABLE
        cause = str(error) if isinstance(error, AdkMemoryError) else f"It raised {type(error).__name__}."
        for tally in tallies:
            tally.settle(outcome, cause)
