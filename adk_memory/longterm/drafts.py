"""A memory on its way in, and the checks on all that callers pass."""

import json
import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from adk_memory._util.failures import failing_as
from adk_memory.backends.keywords import digest
from adk_memory.backends.notes import TurnPlace
from adk_memory.config import MAX_DEPTH, MAX_ID_CHARACTERS, MAX_METADATA_BYTES, MAX_TEXT_CHARACTERS
from adk_memory.entries import MemoryKind, MemoryMetadata, MemorySearchFilter, require_id
from adk_memory.errors import InvalidInputError

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Draft:
    content: str = field(repr=False)
    metadata: MemoryMetadata = field(default_factory=MemoryMetadata, repr=False)
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    """A draft replaces any entry of its namespace with the same id."""
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    replayed: bool = False
    """True for history, such as a session's events: what was erased since it happened is left out."""
    supersedes: Sequence[str] = ()
    """The ids of entries that this one makes history."""
    turn: TurnPlace | None = None
    by_agent: bool = False
    """The author is an agent's name, which is not redacted."""
    superseded_by: str | None = None
    """Of a fact that is history as it arrives."""
    originals: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The values behind pseudonyms that the content already holds."""
    by_person: bool = False
    """The author is a person's name, whether or not the detector would take it for one."""
    given_id: str | None = field(default=None, repr=False)
    results: Mapping[str, Any] | None = field(default=None, repr=False)
    """The tools' results that the content spells out."""
    lead: str = field(default="", repr=False)
    """The turn before."""
    built_on: Sequence[str] = ()
    corrected_at: float | None = None
    revises: str = field(default="", repr=False)
    """The stored text that it corrects. What that has in the clear stays so."""


def turn_entry_id(namespace: str, session_id: str | None, turn_id: str) -> str:
    return digest("entry", namespace, session_id, turn_id)


def given_id(namespace: str, id: str) -> str:
    """A caller's id is unique only to its user, and may itself identify them."""
    return digest("given", namespace, id)


def is_key(value: str, name: str = "id") -> bool:
    try:
        return bool(check_key(name, value))
    except InvalidInputError:
        return False


def check_key(name: str, value: object) -> str:
    """Refuses an id or a namespace that some store could not keep as it is."""
    key = require_id(name, value)
    if len(key) > MAX_ID_CHARACTERS or _UNSTORABLE.search(key):
        raise InvalidInputError(f"{name} must have at most {MAX_ID_CHARACTERS} characters, and no NUL or surrogate.")
    if key.startswith("~") and name != "session_id":
        raise InvalidInputError(f"{name} must not start with '~', which is kept for the store's own bookkeeping.")
    return key


def check_text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise InvalidInputError(f"{name} must be a string, not {type(text).__name__}.")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InvalidInputError(
            f"{name} has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}. Split it up."
        )
    return text


def check_limit(name: str, limit: object) -> int:
    if not isinstance(limit, int) or limit < 1:
        raise InvalidInputError(f"{name} must be a whole number, 1 or more.")
    return limit


def check_filter(filter: object) -> None:
    if filter is None:
        return
    if not isinstance(filter, MemorySearchFilter):
        raise InvalidInputError(f"filter must be a MemorySearchFilter, not {type(filter).__name__}.")
    if filter.kind not in [None, *MemoryKind]:
        raise InvalidInputError(f"kind must be one of {', '.join(MemoryKind)}.")
    if not all(isinstance(date, datetime | None) for date in (filter.since, filter.until)):
        raise InvalidInputError("since and until must be datetimes.")
    if not isinstance(filter.author, str | None) or not isinstance(filter.custom, Mapping | None):
        raise InvalidInputError("A filter's author must be a string, and its custom a mapping.")


def check_draft(draft: Draft) -> None:
    check_key("id", draft.id)
    if not check_text("The text", draft.content).strip():
        raise InvalidInputError("The text is empty, so there is nothing to remember.")
    if not isinstance(draft.metadata, MemoryMetadata):
        raise InvalidInputError("metadata must be a MemoryMetadata. Put your own keys in MemoryMetadata(custom=...).")
    if draft.metadata.kind not in list(MemoryKind):
        raise InvalidInputError(f"kind must be one of {', '.join(MemoryKind)}.")
    if draft.metadata.role not in (None, "user", "model"):
        raise InvalidInputError("role must be user, model or None.")
    if draft.metadata.session_id is not None:
        check_key("session_id", draft.metadata.session_id)
    if len(check_text("author", draft.metadata.author or "")) > MAX_ID_CHARACTERS:
        raise InvalidInputError(f"author must have at most {MAX_ID_CHARACTERS} characters.")
    if draft.metadata.sources and draft.metadata.kind != MemoryKind.SEMANTIC:
        raise InvalidInputError("Only a fact has sources. Pass kind=MemoryKind.SEMANTIC with them.")
    for date in (draft.created_at, *draft.metadata.sources.values()):
        if not isinstance(date, datetime) or not 1900 <= date.year < 3000:
            raise InvalidInputError("A memory's time must be a datetime from the years 1900 to 2999.")
    if not isinstance(draft.metadata.expires_at, datetime | None):
        raise InvalidInputError("expires_at must be a datetime, or None.")
    as_json(draft.metadata.custom)


def as_json(custom: Mapping[str, Any]) -> dict[str, Any]:
    """A private copy of custom metadata, in the form it will come back in."""
    if not isinstance(custom, Mapping):
        raise InvalidInputError(f"Custom metadata must be a mapping, not {type(custom).__name__}.")
    if not custom:
        return {}
    level: list[Any] = [custom]
    for _ in range(MAX_DEPTH):
        children = [each.values() if isinstance(each, Mapping) else each for each in level]
        if sum(map(len, children)) > MAX_METADATA_BYTES:
            raise _too_large()
        level = [child for each in children for child in each if isinstance(child, Mapping | list | tuple)]
    if level:
        raise InvalidInputError(f"Metadata is nested more than {MAX_DEPTH} levels deep. Flatten it.")
    with failing_as(InvalidInputError, "Metadata must be JSON: its keys strings, and its numbers finite."):
        text = json.dumps(custom, default=_plain, allow_nan=False, ensure_ascii=False)
    if len(text.encode("utf-8", "surrogatepass")) > MAX_METADATA_BYTES:
        raise _too_large()
    return dict(json.loads(text))


def storable(text: str) -> str:
    """The text with NUL and lone surrogates, which stores and tokenizers refuse, as U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", text)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "isoformat"):
        return value.isoformat()
    raise InvalidInputError(f"Metadata must be JSON, and a {type(value).__name__} is not. Convert it first.")


def _too_large() -> InvalidInputError:
    return InvalidInputError(f"Metadata is larger than the limit of {MAX_METADATA_BYTES:,} bytes. Store less of it.")
