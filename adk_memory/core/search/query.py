"""What a query asks for, apart from its meaning: words, names and times."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Self

from adk_memory.config import QUERY_CHARACTERS
from adk_memory.core.search.periods import as_seconds, named_periods
from adk_memory.core.terms import Vocabulary, suffixes, without_placeholders
from adk_memory.core.traits import Floats, intents
from adk_memory.core.words import PAST_FORMS, STOP_WORDS, VAGUE, sentences, split_words, stem

_FIRST_PERSON = frozenset({"i", "me", "my", "we", "us", "our"})
_SHORT_WORD = re.compile("[a-z]{1,5}")
_CAPITALISED = re.compile(r"(?<=\w )[A-Z]\w+")
_LAST_WORDS, _FIRST_WORDS = re.compile(r"\s\S{0,100}\Z"), re.compile(r"\A\S{0,100}\s")
_LONGEST_QUESTION, _END_CHARACTERS = 500, 300


@dataclass(frozen=True)
class Keyword:
    terms: tuple[str, ...]
    """A memory that holds any of these holds the word."""
    telling: bool = True
    capitalised: bool = False
    distinctive: bool = False
    """Long, or with a digit, or in another script. Unlike "set" or "pick", it seldom has a second sense."""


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
