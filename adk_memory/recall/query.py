"""From a conversation to what is searched with, and what that asks for apart from its meaning."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from adk_memory.backends.keywords import (
    PAST_FORMS,
    STOP_WORDS,
    VAGUE,
    Keyword,
    Vocabulary,
    sentences,
    split_words,
    stem,
    suffixes,
    without_placeholders,
)
from adk_memory.backends.vector.traits import Floats, intents
from adk_memory.config import QUERY_CHARACTERS
from adk_memory.context.text import shorten
from adk_memory.recall.periods import as_seconds, named_periods
from adk_memory.recall.request import Talk

_FIRST_PERSON = frozenset({"i", "me", "my", "we", "us", "our"})
_SHORT_WORD = re.compile("[a-z]{1,5}")
_CAPITALISED = re.compile(r"(?<=\w )[A-Z]\w+")
_LAST_WORDS, _FIRST_WORDS = re.compile(r"\s\S{0,100}\Z"), re.compile(r"\A\S{0,100}\s")
_LONGEST_QUESTION, _END_CHARACTERS = 500, 300
_MOST_TURNS = 7
_TURN_CHARACTERS = 160
_QUERY_CHARACTERS = 480
_FEW_WORDS = 2


@dataclass(frozen=True)
class Query:
    keywords: list[Keyword]
    periods: list[tuple[float, float]]
    gives_a_number: bool
    """Then it asks for that value, though a later one may have replaced it."""
    topics: int
    """How many of the keywords are telling."""
    is_about_a_period: bool
    """It asks about the user's own past, whatever the words then were: "what was wrong with me in March?"."""
    intents: Mapping[str, float]

    @classmethod
    def parse(cls, text: str, vocabulary: Vocabulary, vector: Floats | None = None) -> Self:
        """`vector` is the text's, if the default embedder made it."""
        plain = without_placeholders(text)
        capitalised = set(split_words(" ".join(_CAPITALISED.findall(plain))))
        today = date.today()
        periods, rest = named_periods(plain, today)
        topical = set(split_words(rest))
        keywords: dict[str, Keyword] = {}
        for word in dict.fromkeys(split_words(plain)):
            root = word if word in STOP_WORDS else stem(word)
            # A removed word is indexed as it was spelled. Stop words are looked up too, as Will and May are names.
            terms = {vocabulary.term(root), vocabulary.term(word), *keywords.get(root, Keyword(())).terms}
            telling = word in topical and (word in capitalised or (word not in STOP_WORDS and root not in VAGUE))
            keywords[root] = Keyword(tuple(terms), telling, word in capitalised, not _SHORT_WORD.fullmatch(root))
        for suffix in suffixes(text):
            keywords[f"[{suffix}]"] = Keyword((vocabulary.pseudonym_term(suffix),), capitalised=True)
        topics = sum(keyword.telling for keyword in keywords.values())
        is_past = any(end <= today for _, end in periods) or any(w in PAST_FORMS or w.endswith("ed") for w in topical)
        return cls(
            keywords=list(keywords.values()),
            periods=[(as_seconds(start), as_seconds(end)) for start, end in periods],
            gives_a_number=any(word[0].isdigit() for word in topical),
            topics=topics,
            is_about_a_period=topics == 0 or (is_past and (topics == 1 or not _FIRST_PERSON.isdisjoint(keywords))),
            intents=intents(text, vector),
        )


def parts_of(text: str) -> list[str]:
    """What is searched with. In a long paste the question would drown, so its two ends are searched by themselves."""
    if len(text) <= _LONGEST_QUESTION:
        return [text]
    opening, ending = sentences(text[:_END_CHARACTERS]), sentences(text[-_END_CHARACTERS:])
    asking = [place for place, sentence in enumerate(ending) if sentence.endswith("?")]
    question = " ".join(ending[asking[0] : asking[-1] + 1] if asking else ending[-1:])
    return [part for part in (question, *opening[:1], text[:QUERY_CHARACTERS]) if part.strip()]


def as_far_as_read(text: str) -> str:
    """Its start and its end, cut between words, so that redaction is spared the rest and meets no half identifier."""
    if len(text) <= QUERY_CHARACTERS + _END_CHARACTERS:
        return text
    start, end = text[:QUERY_CHARACTERS], text[-2 * _END_CHARACTERS :]
    return f"{_LAST_WORDS.sub('', start)}\n{_FIRST_WORDS.sub('', end)}"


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
