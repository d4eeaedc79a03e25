"""From a conversation to what is searched with, and what that asks for apart from its meaning."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adk_memory._util.clock import start_of, today
from adk_memory.backends.keywords import (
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
from adk_memory.config import QUERY_CHARACTERS
from adk_memory.context.text import shorten
from adk_memory.privacy.placeholders import as_plain_tags, fold
from adk_memory.recall.periods import named_periods
from adk_memory.recall.request import Talk
from adk_memory.recall.weights import fitted, is_common

INTENTS = ("recap", "own", "when", "said", "order", "follow", "other")
"""Asks for the last conversation, for something of the user's or its time, for what the assistant said, or for the
order of events; leans on the turn before; or none of these."""

_TOKEN = re.compile(r"\w+|\?")
_CAPITALISED = re.compile(r"(?<=\w )[A-Z]\w+")
_LAST_WORDS, _FIRST_WORDS = re.compile(r"\s\S{0,100}\Z"), re.compile(r"\A\S{0,100}\s")
_LONGEST_QUESTION, _END_CHARACTERS = 500, 300
_MOST_TURNS = 7
_TURN_CHARACTERS = 160
_QUERY_CHARACTERS = 480
_FEW_WORDS, _SHORT_MESSAGE = 2, 5


@dataclass(frozen=True)
class Query:
    text: str = field(repr=False)
    vector: NDArray[np.float32] = field(repr=False)
    """Scaled so that its product with a memory's is in standard deviations above chance. It may be zero."""
    keywords: list[Keyword]
    periods: list[tuple[float, float]]
    intents: Mapping[str, float]
    gives_a_number: bool
    """Then it asks for that value, though a later one may have replaced it."""

    @property
    def topics(self) -> int:
        return sum(keyword.telling for keyword in self.keywords)

    @classmethod
    def parse(cls, text: str, spelled: str, vector: NDArray[np.float32], vocabulary: Vocabulary) -> Self:
        """`spelled` is the text before redaction, where its words leave the process only as digests."""
        plain = without_placeholders(spelled)
        capitalised = set(split_words(" ".join(_CAPITALISED.findall(plain))))
        periods, rest = named_periods(plain[:_LONGEST_QUESTION], today())
        topical = set(split_words(f"{rest} {plain[_LONGEST_QUESTION:]}"))
        keywords: dict[str, Keyword] = {}
        for word in dict.fromkeys(split_words(plain)):
            root = word if word in STOP_WORDS else stem(word)
            # A removed word is indexed as it was spelled. Stop words are looked up too, as Will and May are names.
            terms = {vocabulary.term(root), vocabulary.term(word), *keywords.get(root, Keyword(())).terms}
            telling = word in topical and (word in capitalised or (word not in STOP_WORDS and root not in VAGUE))
            keywords[root] = Keyword(tuple(terms), telling, word in capitalised, telling and not is_common(root))
        for suffix in suffixes(spelled):
            keywords[f"[{suffix}]"] = Keyword((vocabulary.pseudonym_term(suffix),), True, True, True)
        seconds = [(start_of(first), start_of(after)) for first, after in periods]
        return cls(
            text, vector, list(keywords.values()), seconds, intents(spelled), any(word[0].isdigit() for word in topical)
        )


def intents(text: str) -> dict[str, float]:
    """A linear classifier over the words."""
    found, weights = grams(text), fitted()["intents"]
    scores = np.sum([weights[each] for each in found if each in weights], axis=0) / len(found) ** 0.35
    chances = np.exp(scores - scores.max())
    return dict(zip(INTENTS, (chances / chances.sum()).tolist(), strict=True))


def grams(text: str) -> set[str]:
    words = _TOKEN.findall(re.sub(r"\d+", "0", re.sub("['’]", "", fold(as_plain_tags(text[:_LONGEST_QUESTION])))))
    return {"", f"#{min(len(words).bit_length(), 5)}", *words, *map(" ".join, pairwise(["^", *words]))}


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
    if len(talk) < 2 or not (_leans(message) or _content_words(message) <= _SHORT_MESSAGE):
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
    recap = max(intents(text)["recap"] for role, text in talk[-3:] if role == "user")
    said = query.intents["said"] + max(query.intents["recap"] - recap, 0)
    return replace(query, intents={**query.intents, "recap": min(recap, query.intents["recap"]), "said": said})


def _leans(message: str) -> bool:
    return _content_words(message) == 0 or intents(message)["follow"] > 0.4


def _content_words(message: str) -> int:
    return sum(word not in STOP_WORDS for word in split_words(message[:_QUERY_CHARACTERS]))
