"""ADK's memory entries as ours, and back."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry
from google.genai import types

from adk_memory.core.drafts import Draft, given_id
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata, MemorySearchResult, Role, role_of
from adk_memory.errors import InvalidInputError
from adk_memory.events import content_text
from adk_memory.failures import failing_as


def to_draft(memory: AdkMemoryEntry, namespace: str, shared_metadata: Mapping[str, object]) -> Draft:
    if not isinstance(memory, AdkMemoryEntry):
        raise InvalidInputError(f"Each memory must be an ADK MemoryEntry, not a {type(memory).__name__}.")
    custom = {**shared_metadata, **memory.custom_metadata}
    about = custom.pop("adk_memory", None)
    with failing_as(InvalidInputError, "A memory's timestamp must be ISO 8601, such as 2030-01-31T09:30:00Z."):
        created_at = datetime.fromisoformat(memory.timestamp) if memory.timestamp else datetime.now(UTC)
    author = memory.author or memory.content.role
    role: Role = "model" if {author, memory.content.role} & {"model", "assistant"} else "user"
    session_id = about.get("session_id") if isinstance(about, Mapping) else None
    metadata = MemoryMetadata(kind=MemoryKind.SEMANTIC, author=author, role=role, session_id=session_id, custom=custom)
    draft = Draft(content_text(memory.content), metadata, created_at=created_at, given_id=memory.id)
    return replace(draft, id=given_id(namespace, memory.id)) if memory.id else draft


def to_content(entry: MemoryEntry) -> types.Content:
    return types.Content(role=role_of(entry.metadata), parts=[types.Part(text=entry.content)])


def to_adk_entry(result: MemorySearchResult) -> AdkMemoryEntry:
    entry, metadata = result.entry, result.entry.metadata
    about = {
        "kind": metadata.kind.value,
        "session_id": metadata.session_id,
        "event": metadata.kind == MemoryKind.EPISODIC,
        "score": result.score,
        **({"passage": result.passage} if result.passage else {}),
    }
    return AdkMemoryEntry(
        id=entry.id or None,
        author=metadata.author,
        timestamp=entry.created_at.astimezone().isoformat(),
        content=to_content(entry),
        custom_metadata={**metadata.custom, "adk_memory": about},
    )
