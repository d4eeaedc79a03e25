"""ChatGPT's and Claude's exports. A conversation there is a tree, in which each edit or retry begins a branch."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from adk_memory.context.text import counted
from adk_memory.errors import InvalidInputError
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.fields import Fields, FileModel, Id, OptionalId, Seconds
from adk_memory.transfer.formats.histories import Defaults, HistorySource
from adk_memory.transfer.history import History
from adk_memory.turns import Turn

KEYS = ("mapping", "chat_messages")
"""A conversation has one of these."""

_CLAUDES_ROOT = "00000000-0000-4000-8000-000000000000"
_UNKNOWN = ""
# ChatGPT's citations and widgets. That of an entity holds the words that were shown.
_MARKUP = re.compile(r'\ue200(?:entity\ue202\["[^"\ue200]*", ?"([^"\ue200]*)")?[^\ue200\ue201]*\ue201|[\ue203-\ue206]')


@dataclass(frozen=True)
class _Message:
    parent: str | None
    """None at the root."""
    role: str = ""
    text: str = ""
    at: float | None = None


class _Author(FileModel):
    role: str


class _ChatGptContent(FileModel):
    parts: list[Any] = Field(default_factory=list)
    """Thoughts, code that was run and custom instructions have none."""


class _Details(FileModel):
    is_visually_hidden_from_conversation: bool = False


class _ChatGptMessage(FileModel):
    author: _Author
    content: _ChatGptContent = Field(default_factory=_ChatGptContent)
    create_time: Seconds | None = None
    recipient: str = "all"
    metadata: _Details = Field(default_factory=_Details)

    @property
    def text(self) -> str:
        if self.recipient != "all" or self.metadata.is_visually_hidden_from_conversation:
            return ""
        # Of the parts that are objects, the transcript of speech has a text.
        parts = (part.get("text") if isinstance(part, dict) else part for part in self.content.parts)
        return _MARKUP.sub(r"\1", "\n".join(part for part in parts if part and isinstance(part, str)))


class _ChatGptNode(FileModel):
    parent: OptionalId = None
    message: _ChatGptMessage | None = None


class _ChatGpt(FileModel):
    mapping: dict[str, _ChatGptNode]

    def messages(self) -> dict[str, _Message]:
        return {
            id: _Message(node.parent, said.author.role, said.text, said.create_time)
            if (said := node.message)
            else _Message(node.parent)
            for id, node in self.mapping.items()
        }


class _Block(FileModel):
    type: str = "text"
    text: str = ""


class _ClaudeMessage(FileModel):
    uuid: Id
    sender: str
    created_at: Seconds | None = None
    parent_message_uuid: OptionalId = None
    content: list[_Block] = Field(default_factory=list)
    text: str = ""
    """Where there are blocks, this has the thinking and the tools folded in."""


class _Claude(FileModel):
    chat_messages: list[_ClaudeMessage]

    def messages(self) -> dict[str, _Message]:
        return {
            each.uuid: _Message(
                None if each.parent_message_uuid == _CLAUDES_ROOT else each.parent_message_uuid or _UNKNOWN,
                each.sender,
                "\n".join(b.text for b in each.content if b.type == "text" and b.text) if each.content else each.text,
                each.created_at,
            )
            for each in self.chat_messages
        }


class _Account(FileModel):
    uuid: OptionalId = None


class _About(FileModel):
    account: _Account = Field(default_factory=_Account)
    create_time: Seconds | None = None
    created_at: Seconds | None = None


def read_chats(label: str, chats: Iterable[Fields], defaults: Defaults, dates: DateReader, at: float) -> HistorySource:
    """`at` is the time of a conversation that gives none."""
    histories, accounts, edited, skipped = [], set(), 0, 0
    for chat in chats:
        messages = (chat.parse(_ChatGpt, dates) if chat.has("mapping") else chat.parse(_Claude, dates)).messages()
        about = chat.parse(_About, dates)
        if not defaults.app_name or not (user := defaults.user_id or about.account.uuid):
            raise InvalidInputError(f"{label} does not say whose it is in your app. Pass --app and --user.")
        accounts.add(about.account.uuid)
        branch = _current_branch(messages, chat.id("current_node", "current_leaf_message_uuid"))
        turns = _turns({id: messages[id] for id in branch}, about.create_time or about.created_at or at)
        replaced = [id for id, each in messages.items() if id not in branch and each.text]
        edited += len(replaced)
        skipped += sum(bool(messages[id].role) for id in branch) - len(turns)
        session = chat.id("conversation_id", "id", "uuid") or ""
        histories.append(History(defaults.app_name, user, session, turns, replaced))
    if defaults.user_id and len(accounts - {None}) > 1:
        raise InvalidInputError(f"{label} holds several accounts. Leave out --user, and each keeps its account's id.")
    left_out = {"that an edit or a retry had replaced": edited, "with no text, or from the system or a tool": skipped}
    notes = [f"left out {counted(number, 'message')} {why}." for why, number in left_out.items() if number]
    notes += [] if defaults.user_id else ["took each account's id for its user's. To choose the id, pass --user."]
    return HistorySource(label, lambda: histories, sum(len(each.turns) for each in histories), notes)


def _current_branch(messages: Mapping[str, _Message], leaf: str | None) -> dict[str, None]:
    """From the root to the leaf, or else to the latest. A message with no known parent follows the one before it."""
    before = dict(zip(list(messages)[1:], messages, strict=False))
    parents = {
        id: before.get(id) if m.parent is not None and m.parent not in messages else m.parent
        for id, m in messages.items()
    }
    if leaf not in messages:
        inner = set(parents.values())
        leaves = (id for id in reversed(parents) if id not in inner)
        leaf = max(leaves, key=lambda id: messages[id].at or 0, default=None)
    branch: dict[str, None] = {}
    while leaf is not None and leaf not in branch:
        branch[leaf], leaf = None, parents[leaf]
    return dict.fromkeys(reversed(branch))


def _turns(branch: Mapping[str, _Message], at: float) -> list[Turn]:
    turns = []
    for id, message in branch.items():
        at, role = message.at or at, message.role.strip().lower()
        if role == "assistant":
            turns.append(Turn(id, id, at, message.text, "assistant", "model"))
        elif role not in ("system", "tool"):
            turns.append(Turn(id, id, at, message.text, "user" if role in ("user", "human") else role, by_person=True))
    return [turn for turn in turns if turn.text.strip()]
