"""Memories, sessions and state as the plain data of an export, less what belongs to the app and not to the person."""

import base64
import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from enum import Enum
from typing import Any

from google.adk.events import Event
from google.adk.sessions import Session, State
from pydantic import BaseModel

from adk_memory.entries import MemoryEntry, MemoryKind, role_of
from adk_memory.requests.archive import Archive

_CREDENTIAL = "(a credential, left out)"
_SECRETS = {"oauth2", "http", "api_key", "apiKey", "service_account", "serviceAccount"}


def memory_data(entries: Sequence[MemoryEntry], profile: Sequence[MemoryEntry], *, is_dated: bool) -> dict[str, Any]:
    facts, conversations = [], dict[str | None, list[dict[str, Any]]]()
    for entry in entries:
        if entry.metadata.kind == MemoryKind.EPISODIC:
            conversations.setdefault(entry.metadata.session_id, []).append(_memory(entry, is_dated))
        else:
            facts.append(_memory(entry, is_dated))
    return {
        "profile": [_memory(entry, is_dated) for entry in profile],
        "facts": facts,
        "conversations": [{"session_id": id, "turns": turns} for id, turns in conversations.items()],
    }


def session_data(session: Session, archive: Archive) -> dict[str, Any]:
    return {
        "id": session.id,
        "updated_at": moment(session.last_update_time),
        "state": state_data(session.state, archive),
        "events": [_event(event, archive) for event in session.events],
    }


def state_data(state: Mapping[str, Any], archive: Archive) -> dict[str, Any]:
    return {key: plain(value, archive) for key, value in state.items()}


def moment(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).isoformat()


def plain(value: Any, archive: Archive) -> Any:
    """As JSON can hold it. A file inside it moves into the archive."""
    match value:
        case BaseModel():
            return plain(value.model_dump(exclude_none=True, warnings=False), archive)
        case {"auth_type": _} | {"authType": _} if not _SECRETS.isdisjoint(value):
            return _CREDENTIAL  # ADK's carry the app's own client secret.
        case {"data": bytes(content), "mime_type": str(mime_type), **rest}:
            path = archive.add_file(str(rest.get("display_name", "attachment")), content, mime_type)
            return {**plain(rest, archive), "mime_type": mime_type, "path": path}
        case Mapping():
            return {str(key): plain(each, archive) for key, each in value.items()}
        case list() | tuple() | set() | frozenset():
            return [plain(each, archive) for each in value]
        case bytes():
            return base64.b64encode(value).decode()
        case Enum():
            return plain(value.value, archive)
        case float() if not math.isfinite(value):
            return str(value)
        case None | str() | int() | float():
            return value
    return str(value)


def _memory(entry: MemoryEntry, is_dated: bool) -> dict[str, Any]:
    about = entry.metadata
    return {
        "id": entry.id,
        "text": entry.content,
        "at": moment(entry.created_at.timestamp()) if is_dated else None,
        "role": role_of(about),
        "author": about.author,
        "session_id": about.session_id,
        "metadata": dict(about.custom),
        "sources": list(about.sources),
        "superseded_by": entry.superseded_by,
        "expires_at": about.expires_at and moment(about.expires_at.timestamp()),
    }


def _event(event: Event, archive: Archive) -> dict[str, Any]:
    dumped = event.model_dump(exclude_none=True, exclude={"timestamp"}, warnings=False)
    changes = dumped["actions"]["state_delta"]
    # The app's state is everyone's, and a change to it may repeat what other users put there.
    dumped["actions"]["state_delta"] = {key: changes[key] for key in changes if not key.startswith(State.APP_PREFIX)}
    return {"at": moment(event.timestamp), **plain(dumped, archive)}
