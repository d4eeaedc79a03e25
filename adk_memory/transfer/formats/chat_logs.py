"""Chat logs: a message a line, or a conversation with its `messages` a line."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from adk_memory._util.failures import translated
from adk_memory.context.text import counted
from adk_memory.entries import Role
from adk_memory.privacy.placeholders import fold
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.fields import Fields
from adk_memory.transfer.formats.histories import Defaults, HistorySource
from adk_memory.transfer.formats.text import TextFile
from adk_memory.transfer.history import History
from adk_memory.turns import Turn

_APP = ("app_name", "app")
_USER = ("user_id", "user")
_SESSION = ("session_id", "session", "conversation_id", "conversation", "thread_id", "chat_id")
_TEXT = ("text", "content", "message", "body", "parts")
_AUTHOR = ("role", "author", "speaker", "sender", "from")
_TIME = ("timestamp", "time", "created_at", "sent_at", "datetime", "ts")

_ROLES = {
    **dict.fromkeys(["user", "human", "customer", "patient", "client"], "user"),
    **dict.fromkeys(["assistant", "ai", "bot", "chatbot", "agent", "gpt"], "assistant"),
    "model": "model",
}
_NOT_CONVERSATION = ("system", "developer", "tool", "function")
_UNNAMED_SESSION = "imported"
_WHO_IS_IT = (
    "its sender is unknown, and may be the user, the agent or someone else. "
    "Say which with --speaker NAME=user, NAME=agent or NAME=other, where '*' as the name covers all who are unknown"
)


class ChatLog:
    def __init__(self, file: TextFile, defaults: Defaults, dates: DateReader) -> None:
        self._file = file
        self._defaults = defaults
        self._dates = dates
        self._sessions: dict[tuple[str, str, str | int], list[Turn]] = {}
        self._ids: dict[tuple[object, str], str] = {}
        self._counts: Counter[str] = Counter()

    def read(self, objects: Iterable[Fields]) -> HistorySource:
        for number, fields in enumerate(objects):
            if fields.raw("messages") is None:
                self._add(fields, self._defaults, _UNNAMED_SESSION, None)
                continue
            shared = Defaults(
                _id(fields, *_APP) or self._defaults.app_name,
                _id(fields, *_USER) or self._defaults.user_id,
                _id(fields, *_SESSION, "id") or self._defaults.session_id,
            )
            for message in fields.children("messages", "message"):
                self._add(message, shared, number, self._time(fields))

        histories = [
            History(app, user, session if isinstance(session, str) else "", self._dated(turns), has_local_ids=True)
            for (app, user, session), turns in self._sessions.items()
        ]
        notes = {
            "skipped": "left out {} with no text, or from the system or a tool.",
            "anonymous": "took {} with no role for the user's own.",
            "undated": "{} had no time, and took that of the one before or else the file's own.",
        }
        shown = [notes[kind].format(counted(number, "message")) for kind, number in self._counts.items() if number]
        owners = {(history.app_name, history.user_id) for history in histories}
        if len({(fold(app), fold(user)) for app, user in owners}) < len(owners):
            shown.append("some app names or user ids differ only in case or accents. They count as different users.")
        return HistorySource(self._file.label, lambda: histories, sum(len(each.turns) for each in histories), shown)

    def _add(self, fields: Fields, defaults: Defaults, unnamed: str | int, shared_time: float | None) -> None:
        fields, kind = _unwrapped(fields)
        author = (fields.get(str, *_AUTHOR) or kind or "").strip()
        if not fields.has(*_TEXT, "tool_calls"):
            raise fields.error(f"it has no text. The key is one of {', '.join(_TEXT)}")
        if author.lower() in _NOT_CONVERSATION or not (text := _text(fields)).strip():
            self._counts["skipped"] += 1
            return
        app, user = _id(fields, *_APP) or defaults.app_name, _id(fields, *_USER) or defaults.user_id
        if app is None or user is None:
            missing, flag = ("app_name", "--app") if app is None else ("user_id", "--user")
            raise fields.error(f"it has no {missing}. Add one, or pass {flag}")
        session = (app, user, _id(fields, *_SESSION) or defaults.session_id or unnamed)
        id, at = fields.id("id", "message_id", "event_id"), self._time(fields) or shared_time
        if id is not None and self._ids.setdefault((session, id), text) != text:
            raise fields.error("an earlier message of its session has the same id and another text")
        self._counts["anonymous"] += not author
        author = self._speaker(author, user, fields)
        role: Role = "model" if author in ("assistant", "model") else "user"
        # A log has no invocations. The time stands in, which tells today's "yes" from yesterday's.
        turn = Turn(id or "", f"imported-{at or 0}", at or 0, text, author, role, by_person=True)
        self._sessions.setdefault(session, []).append(turn)

    def _speaker(self, sender: str, user_id: str, fields: Fields) -> str:
        """Their role, or their name if they are neither the user nor the agent."""
        told, name = self._defaults.speakers, fold(sender)
        role = told.get(name) or _ROLES.get(name) or ("user" if name in ("", fold(user_id)) else told.get("*"))
        if role is None:
            raise fields.error(_WHO_IS_IT)
        return sender if role == "other" else role

    def _time(self, fields: Fields) -> float | None:
        day, clock = fields.raw("date"), fields.raw("time")
        if isinstance(day, str) and isinstance(clock, str) and len(clock) < 20 and fields.raw(_TIME[0]) is None:
            fields = Fields({_TIME[0]: f"{day} {clock}"}, fields.place)
        with translated(ValueError, lambda error: fields.error(f"{_TIME[0]} {error}")):
            date = self._dates.parse(fields.raw(*_TIME, "date"))
        return date.timestamp() if date else None

    def _dated(self, turns: list[Turn]) -> list[Turn]:
        """In the order of their times, as many logs put the newest first."""
        self._counts["undated"] += sum(not turn.at for turn in turns)
        last = next((turn.at for turn in turns if turn.at), self._file.modified)
        dated = []
        for turn in turns:
            last = turn.at or last
            dated.append(replace(turn, at=last))
        return sorted(dated, key=lambda turn: turn.at)


def _unwrapped(fields: Fields) -> tuple[Fields, str | None]:
    """The message, and its role if its `type` is one. LangChain has it there, and may put the rest one level down."""
    inner = fields.raw("data", "kwargs")
    if isinstance(inner, dict) and not fields.has(*_TEXT):
        classes = fields.raw("id") if fields.has("lc") else None
        outer = {name: fields.raw(name) for name in (*_APP, *_USER, *_SESSION, *_TIME, "date", "type")}
        outer |= {"type": classes[-1]} if isinstance(classes, list) and classes else {}
        fields = Fields(outer | {name: value for name, value in inner.items() if value is not None}, fields.place)
    kind = str(fields.raw("type")).lower().removesuffix("chunk").removesuffix("message").rstrip("_")
    return fields, kind if kind in (*_ROLES, *_NOT_CONVERSATION) else None


def _id(fields: Fields, *names: str) -> str | None:
    return (fields.id(*names) or "").strip() or None


def _text(fields: Fields) -> str:
    """A string, or parts as OpenAI, Anthropic and Gemini write them."""
    value = fields.raw(*_TEXT)
    if value is None or type(value) in (str, int, float):
        return "" if value is None else str(value)
    if isinstance(value, dict) and (inner := Fields(value, fields.place)).has(*_TEXT):
        return _text(inner)
    if not isinstance(value, list):
        raise fields.error("text must be a string or a list of parts")
    parts = [Fields({"text": part} if isinstance(part, str) else part, fields.place) for part in value]
    return "\n".join(text for part in parts if (text := part.get(str, "text")) and not part.raw("thought"))
