"""The tables of ADK's session services, old and new, and of its SQLite memory service."""

import json
import pickletools
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from datetime import UTC
from typing import Any

from adk_memory._util.failures import failing_as
from adk_memory.errors import InvalidInputError
from adk_memory.transfer.formats.adk_sessions import to_history
from adk_memory.transfer.formats.databases import Query
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.fields import Fields
from adk_memory.transfer.formats.histories import HistorySource
from adk_memory.transfer.history import History

Connect = Callable[[], AbstractContextManager[tuple[set[str], Query]]]

_NO_SESSION = "__unknown_session_id__"
_REWIND = "rewind_before_invocation_id"
_DATES = DateReader(zone=UTC)  # ADK's timestamp columns hold UTC, and do not say so.


def read_database(label: str, connect: Connect, *, is_sqlite: bool) -> HistorySource:
    """Goes through it once to check it and count, and holds one session at a time."""

    def histories() -> Iterator[History]:
        with connect() as (tables, query):
            found = [table for table in ("events", "memory_events") if table in tables]
            if not found:
                ours = " It is an adk-memory store, which `adk-memory copy` reads." if "bodies" in tables else ""
                raise InvalidInputError(f"{label} has none of the tables of ADK's session or memory services.{ours}")
            for table in found:
                yield from _histories(label, table, query, is_sqlite)

    return HistorySource(label, histories, sum(len(history.turns) for history in histories()))


def _histories(label: str, table: str, query: Query, is_sqlite: bool) -> Iterator[History]:
    order = f"timestamp, {'rowid' if is_sqlite else 'id'}"
    for session in query(f"SELECT DISTINCT app_name, user_id, session_id FROM {table} ORDER BY 1, 2, 3", []):
        ids = list(session.values())
        rows = query(
            f"SELECT * FROM {table} WHERE app_name = ? AND user_id = ? AND session_id = ? ORDER BY {order}", ids
        )
        owner = Fields(session, f"{label}, table {table}, session {session['session_id']}")
        events = [_event(row, f"{owner.place}, event {number}") for number, row in enumerate(rows, 1)]
        session_id = None if session["session_id"] == _NO_SESSION else owner.need_id("session_id")
        yield to_history(owner.need_id("app_name"), owner.need_id("user_id"), session_id, events, _DATES)


def _event(row: Mapping[str, Any], place: str) -> Fields:
    at = row.get("timestamp")
    event = {"id": row.get("event_id", row.get("id")), "timestamp": at if isinstance(at, int | float) else str(at)}
    with failing_as(InvalidInputError, f"{place}: it is damaged, or not an event of ADK's."):
        if "event_data" in row:
            return Fields({**event, "author": "", **(_json(row["event_data"]) or {})}, place)
        for name in ("input_transcription", "output_transcription", "custom_metadata", "usage_metadata"):
            event[name] = _json(row.get(name))
        event |= {
            "author": row["author"],
            "content": _json(row["content_json" if "content_json" in row else "content"]),
        }
        event |= {"invocation_id": row.get("invocation_id"), "partial": bool(row.get("partial"))}
        return Fields({**event, "actions": {_REWIND: _rewind_in(row.get("actions"))}}, place)


def _json(value: object) -> Any:
    return json.loads(value) if isinstance(value, str | bytes) else value


def _rewind_in(actions: bytes | None) -> str | None:
    """ADK's first schema pickled an event's actions, and loading a pickle can run code. This only reads its tokens."""
    if not actions or _REWIND.encode() not in actions:
        return None
    skipped = ("MEMOIZE", "BINPUT", "LONG_BINPUT", "FRAME")
    tokens = (argument for code, argument, _ in pickletools.genops(actions) if code.name not in skipped)
    for token in tokens:
        if token == _REWIND:
            return value if isinstance(value := next(tokens, None), str) else None
    return None
