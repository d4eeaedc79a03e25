"""What recall is asked, and what it answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from adk_memory.entries import MemoryEntry, MemorySearchFilter, MemorySearchResult, Role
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


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """One memory with what it takes to understand it, each cut to the part that matters."""

    said: MemorySearchResult
    text: str = field(repr=False)
    asked: str | None = field(default=None, repr=False)
    """The question that it answered."""
    reply: str | None = field(default=None, repr=False)
    beside: Sequence[str] = ()
    """The ids of the question and the reply."""
    is_latest: bool = False
    """It changes an earlier memory, and nothing that was found changes it."""
    subject: str | None = None
    """In the profile: what it is about, or "pinned"."""

    def as_profile_entry(self) -> MemoryEntry:
        entry = self.said.entry
        about = {"subject": self.subject, **({"asked": self.asked} if self.asked else {})}
        metadata = replace(entry.metadata, custom={**entry.metadata.custom, "adk_memory": about})
        return replace(entry, content=self.text, metadata=metadata)


@dataclass(frozen=True)
class Recalled:
    profile: Sequence[Exchange] = ()
    exchanges: Sequence[Exchange] = ()
    """The best first."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """If the request `explains`: why each memory is in or out, by its id."""
