"""ADK's sessions as JSON. The live service's rules decide what of them is remembered.

Only the fields that matter are read, so that those of a newer or older ADK do no harm.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.fields import Fields, FileModel, Id, OptionalId, Seconds
from adk_memory.transfer.formats.histories import HistorySource
from adk_memory.transfer.history import History
from adk_memory.turns import active_turns, to_turns


class _Part(FileModel):
    text: str | None = None
    thought: bool = False


class _Content(FileModel):
    role: str | None = None
    parts: list[_Part] = Field(default_factory=list)


class _Actions(FileModel):
    rewind_before_invocation_id: OptionalId = None


class _Node(FileModel):
    path: str = ""


class _Event(FileModel):
    id: Id
    invocation_id: Annotated[OptionalId, AfterValidator(lambda id: id or "")] = ""
    author: str
    timestamp: Seconds
    partial: bool = False
    content: _Content | None = None
    input_transcription: _Part | None = None
    output_transcription: _Part | None = None
    custom_metadata: dict[str, object] | None = None
    usage_metadata: object = None
    node_info: _Node = Field(default_factory=_Node)
    actions: _Actions = Field(default_factory=_Actions)


def read_sessions(label: str, sessions: Iterable[Fields], dates: DateReader) -> HistorySource:
    histories = []
    for session in sessions:
        if session.raw("events") is None:
            raise session.error("events is missing")
        ids = session.need_id("app_name"), session.need_id("user_id"), session.need_id("id", "session_id")
        histories.append(to_history(*ids, session.children("events", "event"), dates))
    return HistorySource(label, lambda: histories, sum(len(history.turns) for history in histories))


def to_history(app: str, user: str, session: str | None, events: Sequence[Fields], dates: DateReader) -> History:
    turns = to_turns([fields.parse(_Event, dates) for fields in events])
    active = [turn for turn in active_turns(turns) if not turn.is_blocked]
    rewound = {turn.id for turn in turns} - {turn.id for turn in active}
    return History(app, user, session, [turn for turn in active if turn.text], list(rewound))
