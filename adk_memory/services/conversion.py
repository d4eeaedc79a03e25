"""ADK's events and memory entries as ours, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from google.adk.events import Event
from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry
from google.genai import types

from adk_memory.core.conversations import Turn
from adk_memory.core.drafts import Draft
from adk_memory.core.terms import digest
from adk_memory.entries import MemoryKind, MemoryMetadata, MemorySearchResult
from adk_memory.errors import InvalidInputError
from adk_memory.events import content_text, event_text, is_by_agent


def to_turns(events: Sequence[Event]) -> list[Turn]:
    return [
        Turn(
            id=event.id,
            invocation=event.invocation_id,
            at=event.timestamp,
            text=event_text(event),
            author=event.author,
            by_agent=is_by_agent(event),
            rewinds_to=event.actions.rewind_before_invocation_id,
        )
        for event in events
        if not event.partial
    ]


def given_id(namespace: str, id: str) -> str:
    """A caller's id is unique only to its user, and may itself identify them."""
    return digest("given", namespace, id)


def to_draft(memory: AdkMemoryEntry, namespace: str, shared_metadata: Mapping[str, object]) -> Draft:
    text, custom = content_text(memory.content), {**shared_metadata, **memory.custom_metadata}
    about = custom.pop("adk_memory", None)
    session_id = about.get("session_id") if isinstance(about, Mapping) else None
    try:
        created_at = datetime.fromisoformat(memory.timestamp) if memory.timestamp else datetime.now(UTC)
    except ValueError:
        created_at = None
    if created_at is None:
        raise InvalidInputError("A memory's timestamp must be ISO 8601, such as 2030-01-31T09:30:00Z.")
    author = memory.author or (memory.content.role if memory.content else None)
    metadata = MemoryMetadata(kind=MemoryKind.SEMANTIC, author=author, session_id=session_id, custom=custom)
    draft = Draft(text, metadata, created_at=created_at)
    return replace(draft, id=given_id(namespace, memory.id)) if memory.id else draft


def to_adk_entry(result: MemorySearchResult) -> AdkMemoryEntry:
    entry, metadata = result.entry, result.entry.metadata
    about = {
        "kind": metadata.kind.value,
        "session_id": metadata.session_id,
        "event": metadata.kind == MemoryKind.EPISODIC,
        "score": result.score,
        **({"passage": result.passage} if result.passage else {}),
    }
    by_agent = metadata.author not in (None, "user") if about["event"] else metadata.author in ("model", "assistant")
    return AdkMemoryEntry(
        id=entry.id,
        author=metadata.author,
        timestamp=entry.created_at.astimezone().isoformat(),
        content=types.Content(role="model" if by_agent else "user", parts=[types.Part(text=entry.content)]),
        custom_metadata={**metadata.custom, "adk_memory": about},
    )
