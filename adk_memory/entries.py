"""The values that go into a memory and come out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Literal
from urllib.parse import quote, unquote

from adk_memory.errors import InvalidInputError

Role = Literal["user", "model"]
ROLE_NAMES = ("user", "model", "assistant")
"""Authors that name nobody."""
UNDATED = datetime.fromtimestamp(0, UTC)
"""The time of a memory from a service that gave none."""


class MemoryKind(StrEnum):
    EPISODIC = "episodic"
    """Something that was said or happened."""
    SEMANTIC = "semantic"
    """A fact that stands on its own."""
    KNOWLEDGE = "knowledge"
    """A passage of a shared document."""


@dataclass(frozen=True, kw_only=True)
class MemoryMetadata:
    """What is known about a memory. `author` and `custom`, which is any JSON, are redacted like the text."""

    kind: MemoryKind = MemoryKind.EPISODIC
    author: str | None = None
    session_id: str | None = None
    expires_at: datetime | None = None
    sources: Mapping[str, datetime] = field(default_factory=dict)
    """The ids and dates of the memories this one was derived from. It is erased with any of them."""
    custom: Mapping[str, Any] = field(default_factory=dict)
    role: Role | None = None
    """Which side of the conversation said it, whatever the author is called. None if that was not recorded."""


@dataclass(frozen=True, kw_only=True)
class MemoryEntry:
    id: str
    namespace: str
    content: str
    created_at: datetime
    metadata: MemoryMetadata = field(default_factory=MemoryMetadata)
    retrieved_at: datetime | None = None
    superseded_by: str | None = None
    """The id of the newer fact that made this one history."""
    about: str = "user"
    """In a profile: whom it is about, such as "user", "mother", "dog" or a speaker's name."""


@dataclass(frozen=True, kw_only=True)
class Fact:
    """Something lasting that was said, and what has become of it."""

    id: str
    entry: MemoryEntry
    """The memory that said it, with its `content` cut to the fact."""
    category: str
    is_confided: bool = False
    replaces: Sequence[str] = ()
    """The ids of the facts that it replaced or ended."""
    replaced_by: str | None = None
    ended_at: datetime | None = None
    """When it was replaced, was ended or ran out. None if it holds."""


@dataclass(frozen=True, kw_only=True)
class MemorySearchFilter:
    """Conditions that must all hold. `since` is inclusive and `until` is not; a naive datetime is local time."""

    kind: MemoryKind | None = None
    session_id: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    author: str | None = None
    custom: Mapping[str, Any] | None = None
    """Items that the memory's custom metadata must have."""


@dataclass(frozen=True, kw_only=True)
class MemorySearchResult:
    entry: MemoryEntry
    score: float = 0.0
    """Higher is better. Comparable within one search."""
    signals: Mapping[str, float] = field(default_factory=dict)
    """What each ranking signal gave. They add up to `score`."""
    passage: str | None = None
    """The part that matters, where that is not the whole entry."""
    asked: MemoryEntry | None = None
    """In what a model is sent: the question that it answered."""
    reply: MemoryEntry | None = None
    """In what a model is sent: the reply to it. Both are cut to the part that matters."""
    remark: str | None = None
    """What a model is told about it: that it was confided, or no longer holds."""
    since: Sequence[MemoryEntry] = ()
    """The facts that took the place of what no longer holds."""

    @property
    def text(self) -> str:
        return self.passage or self.entry.content

    @property
    def ids(self) -> list[str]:
        """Its own, and those of the memories that come with it."""
        return [each.id for each in (self.entry, self.asked, self.reply, *self.since) if each]


def role_of(metadata: MemoryMetadata) -> Role:
    """Who spoke. Where that was not recorded, it is guessed from the author."""
    author, is_turn = metadata.author or "user", metadata.kind == MemoryKind.EPISODIC
    by_agent = author != "user" and author.isidentifier() if is_turn else author in ("model", "assistant")
    return metadata.role or ("model" if by_agent else "user")


def is_by_a_guest(metadata: MemoryMetadata) -> bool:
    """By another person in a group chat."""
    return (
        metadata.kind == MemoryKind.EPISODIC
        and role_of(metadata) == "user"
        and metadata.author not in (None, *ROLE_NAMES)
    )


def require_id(name: str, value: object) -> str:
    """Refuses an empty id, which would otherwise pool everyone who lacks one."""
    if not isinstance(value, str) or not value.strip():
        raise InvalidInputError(f"{name} is empty or not a string. Pass a non-empty string.")
    return value


def user_namespace(app_name: str, user_id: str) -> str:
    """The namespace of one user of one app. No two pairs share one."""
    ids = (require_id("app_name", app_name), require_id("user_id", user_id))
    return "/".join(["adk", *(quote(id, safe="@", errors="surrogatepass") for id in ids)])


def namespace_owner(namespace: str) -> tuple[str, str] | None:
    """The app and user behind a `user_namespace`, or None for any other namespace."""
    match namespace.split("/"):
        case ["adk", app_name, user_id]:
            return unquote(app_name, errors="surrogatepass"), unquote(user_id, errors="surrogatepass")
    return None


def fact_fields(fact: Fact) -> dict[str, Any]:
    """As JSON holds it."""
    return {
        "id": fact.id,
        "text": fact.entry.content,
        "about": fact.entry.about,
        "category": fact.category,
        "is_confided": fact.is_confided,
        "source": fact.entry.id,
        "said_at": fact.entry.created_at.isoformat(),
        "replaces": list(fact.replaces),
        "replaced_by": fact.replaced_by,
        "ended_at": fact.ended_at and fact.ended_at.isoformat(),
    }
