"""What a query asks for, apart from its meaning: words, names and times."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Self

from adk_memory.core.search.periods import as_seconds, named_periods
from adk_memory.core.terms import Vocabulary, suffixes, without_placeholders
from adk_memory.core.words import PAST_FORMS, STOP_WORDS, split_words, stem

# Words of asking and of time. They count in the ranking, but sharing one does not make a memory related.
_VAGUE = frozenset(
    stem(word)
    for word in """ago ask best chat conversation day discuss earlier explain get go good happen hello help hi know
    last like make many mention month need new no not now ok one past please previous recent remember remind say
    talk tell thanks thing think time today two use user want way week work year yes yesterday""".split()  # noqa: SIM905
)
_FIRST_PERSON = frozenset({"i", "me", "my", "we", "us", "our"})
_SHORT_WORD = re.compile("[a-z]{1,5}")
_CAPITALISED = re.compile(r"(?<=\w )[A-Z]\w+")
_ASKS_WHEN = re.compile(r"\s*(?:when|how long|(?:what|which) (?:year|month|day|date))\b", re.IGNORECASE)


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
    asks_when: bool
    topics: int
    """How many of the keywords are telling."""
    is_about_a_period: bool
    """It asks about the user's own past, whatever the words then were: "what was wrong with me in March?"."""

    @classmethod
    def parse(cls, text: str, vocabulary: Vocabulary) -> Self:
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
            telling = word in topical and (word in capitalised or (word not in STOP_WORDS and root not in _VAGUE))
            keywords[root] = Keyword(tuple(terms), telling, word in capitalised, not _SHORT_WORD.fullmatch(root))
        for suffix in suffixes(text):
            keywords[f"[{suffix}]"] = Keyword((vocabulary.pseudonym_term(suffix),), capitalised=True)
        topics = sum(keyword.telling for keyword in keywords.values())
        is_past = any(end <= today for _, end in periods) or any(w in PAST_FORMS or w.endswith("ed") for w in topical)
        return cls(
            keywords=list(keywords.values()),
            periods=[(as_seconds(start), as_seconds(end)) for start, end in periods],
            asks_when=_ASKS_WHEN.match(text) is not None,
            topics=topics,
            is_about_a_period=topics == 0 or (is_past and (topics == 1 or not _FIRST_PERSON.isdisjoint(keywords))),
        )
