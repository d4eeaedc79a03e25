"""What recall is asked, and what it answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from adk_memory.context.assembly import ContextItem
from adk_memory.entries import MemorySearchFilter, MemorySearchResult, Role
from adk_memory.observability import Action

Talk = Sequence[tuple[Role, str]]
"""The latest turns of a conversation. The last is the user's message."""


@dataclass(frozen=True, kw_only=True)
class Request:
    namespace: str = ""
    talk: Talk = field(default=(), repr=False)
    session_id: str | None = None
    is_in_view: Callable[[str, bool], bool] = lambda text, is_passage: False
    """Whether the model already sees this stored turn of the session."""
    most_in_view: int = 0
    """It sees at most this many turns, the latest."""
    filter: MemorySearchFilter | None = None
    limit: int = 20
    profile_characters: int = 0
    counts_as_use: bool = False
    """It is for a model's request."""
    explains: bool = False

    @property
    def action(self) -> Action:
        return "inject" if self.counts_as_use else "search" if self.talk else "read"


@dataclass(frozen=True)
class Reason:
    cause: str
    score: float | None = None
    """None if the score had no say."""
    signals: Sequence[tuple[str, float]] = ()
    """What each added to the score, the weightiest first."""
    place: int = 0

    def __str__(self) -> str:
        shares = ", ".join(f"{name} {share:+.2f}" for name, share in self.signals)
        return self.cause if self.score is None else f"{self.cause} Its score is {self.score:.2f} ({shares})."


@dataclass(frozen=True)
class Recalled:
    profile: Sequence[MemorySearchResult] = ()
    memories: Sequence[MemorySearchResult] = ()
    """The best first."""
    reasons: Mapping[str, Reason] = field(default_factory=dict)
    """If the request `explains`: why each memory is in or out, by its id."""
    has_more_facts: bool = False
    """The profile had no room for some, or memories are still to be read for theirs."""
    is_in_order: bool = False
    """The memories are best shown oldest first."""
    passages: Sequence[ContextItem] = ()
    """Of the knowledge base."""
    failures: Mapping[str, str] = field(default_factory=dict)
    """The cause, for each source that could not be read."""
