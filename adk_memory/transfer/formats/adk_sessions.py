"""ADK's sessions as JSON. ADK's own types and the live service's rules decide what of them is remembered."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from google.adk.events import Event, EventActions
from google.genai import types

from adk_memory.core.conversations import Turn
from adk_memory.events import active_events, event_text, is_by_agent
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.fields import Fields
from adk_memory.transfer.formats.histories import Archive
from adk_memory.transfer.history import History

_LAST_SECOND = datetime(2286, 1, 1, tzinfo=UTC).timestamp()


def read_sessions(label: str, sessions: Iterable[Fields], dates: DateReader) -> Archive:
    histories = []
    for session in sessions:
        session.need(list, "events")
        ids = session.need_id("app_name"), session.need_id("user_id"), session.need_id("id", "session_id")
        histories.append(to_history(*ids, session.children("events", "event"), dates))
    return Archive(label, lambda: histories, sum(len(history.turns) for history in histories))


def to_history(app: str, user: str, session: str | None, given: Sequence[Fields], dates: DateReader) -> History:
    events = [_event(fields, dates) for fields in given]
    active = active_events(events)
    turns = [
        Turn(event.id, event.invocation_id, event.timestamp, text, event.author, is_by_agent(event))
        for event in active
        if (text := event_text(event))
    ]
    return History(app, user, session, turns, rewound=list({each.id for each in events} - {each.id for each in active}))


def _event(fields: Fields, dates: DateReader) -> Event:
    """Takes only the fields that matter, so that those of a newer or older ADK do no harm."""
    parts = [
        types.Part(text=part.get(str, "text"), thought=part.get(bool, "thought"))
        for part in fields.child("content").children("parts", "part")
    ]
    heard, spoken = (fields.child(f"{way}_transcription").get(str, "text") for way in ("input", "output"))
    return Event(
        id=fields.need_id("id"),
        invocation_id=fields.id("invocation_id") or "",
        author=fields.need(str, "author"),
        timestamp=_timestamp(fields, dates),
        partial=fields.get(bool, "partial"),
        content=types.Content(parts=parts),
        input_transcription=types.Transcription(text=heard) if heard else None,
        output_transcription=types.Transcription(text=spoken) if spoken else None,
        actions=EventActions(rewind_before_invocation_id=fields.child("actions").id("rewind_before_invocation_id")),
    )


def _timestamp(fields: Fields, dates: DateReader) -> float:
    if type(seconds := fields.raw("timestamp")) in (int, float) and 0 <= seconds < _LAST_SECOND:
        return float(seconds)
    if (date := dates.read(fields, "timestamp")) is None:
        raise fields.error("timestamp is missing")
    return date.timestamp()
