"""From a conversation to what is searched with."""

from dataclasses import replace

from adk_memory.context.text import shorten
from adk_memory.core.recall.request import Talk
from adk_memory.core.search.query import Query
from adk_memory.core.traits import intents
from adk_memory.core.words import STOP_WORDS, split_words

_MOST_TURNS = 7
_TURN_CHARACTERS = 160
_QUERY_CHARACTERS = 480
_FEW_WORDS = 2


def queries_for(talk: Talk) -> list[str]:
    """The main one first. A message such as "yes, go ahead" is searched with the turns that it leans on."""
    message = talk[-1][1] if talk else ""
    if len(talk) < 2 or not (_leans(message) or _content_words(message) <= _FEW_WORDS):
        return [message] if message.strip() else []
    turns = [message]
    for role, text in reversed(talk[-_MOST_TURNS:-1]):
        turns.insert(0, shorten(text, _TURN_CHARACTERS))
        if role == "user" and not _leans(text):
            break
    topic = shorten("\n".join(turns), _QUERY_CHARACTERS)
    if not _leans(message):
        return [message, topic]
    return [topic, message] if _content_words(message) > _FEW_WORDS else [topic]


def is_follow_up(talk: Talk) -> bool:
    return len(talk) > 1 and _leans(talk[-1][1])


def as_follow_up(query: Query, talk: Talk) -> Query:
    """The assistant's "shall I go over it?" asks for no recap, but may point at what it said before."""
    recap = max(intents(text, None)["recap"] for role, text in talk[-3:] if role == "user")
    said = query.intents["said"] + max(query.intents["recap"] - recap, 0)
    return replace(query, intents={**query.intents, "recap": min(recap, query.intents["recap"]), "said": said})


def _leans(message: str) -> bool:
    return _content_words(message) == 0 or intents(message, None)["follow"] > 0.4


def _content_words(message: str) -> int:
    return sum(word not in STOP_WORDS for word in split_words(message[:_QUERY_CHARACTERS]))
