"""A text as words, each with what the model made of it. The recognizers of names and places work on this."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers.rules import before, words
from adk_memory.privacy.vocabulary import GRAMMAR, PRODUCTS, is_everyday, is_medical

# A leak costs more than a lost word, so a word need not be more likely a name than not.
_THRESHOLD = 0.3
# Latin, Greek and Cyrillic. A possessive ending is left to the gap between two words.
_WORD = re.compile(r"(?!(?<=\w')[sS]\b)[A-Za-z0-9\u0370-\u052f]+")
_SHORTENED = words("st ste mt ft dr mr mrs ms prof jr sr med gen univ")


Span = tuple[int, int]
"""The indexes of a first and a last word."""


class Verdict(NamedTuple):
    """The model's chances that a word is part of each kind of name."""

    person: float = 0.0
    place: float = 0.0
    organization: float = 0.0
    rare: bool = False
    """The model has no token for the whole word, which is true of most surnames and few ordinary words."""


@dataclass(slots=True)
class Word:
    text: str
    lower: str
    start: int
    end: int
    gap: str
    """What stands between the previous word and this one."""
    verdict: Verdict
    named: bool
    """The model takes it for part of a name."""

    @property
    def capitalised(self) -> bool:
        return self.text[0].isupper()

    @property
    def is_term(self) -> bool:
        """A word of medicine, or a product."""
        return self.lower in PRODUCTS or is_medical(self.lower)

    @property
    def is_ordinary(self) -> bool:
        return is_everyday(self.lower) or self.is_term


class Reading:
    def __init__(self, text: str, verdicts: Mapping[int, Verdict]) -> None:
        """`verdicts` are keyed by where each word starts."""
        self.text = text
        self.words: list[Word] = []
        unread, done = Verdict(), 0
        for match in _WORD.finditer(text):
            word, (start, end) = match[0], match.span()
            verdict = verdicts.get(start, unread)
            named = sum(verdict[:3]) >= _THRESHOLD and word[0].isalpha() and word.isascii()
            self.words.append(Word(word, word.lower(), start, end, text[done:start], verdict, named))
            done = end

    def __iter__(self) -> Iterator[tuple[int, Word]]:
        return enumerate(self.words)

    def lower(self, index: int) -> str:
        """The word at an index, or "" beyond either end."""
        return self.words[index].lower if 0 <= index < len(self.words) else ""

    def phrase(self, first: int, last: int) -> str:
        return " ".join(word.lower for word in self.words[first : last + 1])

    def before(self, index: int, reach: int = 40) -> str:
        return before(self.text, self.words[index].start, reach)

    def after(self, index: int, reach: int = 40) -> str:
        return self.text[self.words[index].end : self.words[index].end + reach]

    def continues(self, index: int) -> bool:
        """Whether nothing parts this word from the last that would end a name."""
        if not 0 < index < len(self.words):
            return False
        gap, previous = self.words[index].gap, self.words[index - 1].lower
        if gap in (". ", "."):
            return len(previous) == 1 or previous in _SHORTENED or (gap == "." and not previous.isdigit())
        return gap in (" ", "  ", "-", "'", "_")

    def is_shouted(self, index: int) -> bool:
        """Whether the word stands among capitals, so that its own say nothing."""
        nearby = "".join(word.text for word in self.words[max(0, index - 2) : index + 3] if len(word.text) > 1)
        return nearby.isupper()

    def is_acronym(self, index: int) -> bool:
        return self.words[index].text.isupper() and len(self.words[index].text) > 1 and not self.is_shouted(index)

    def stands_out(self, index: int) -> bool:
        """Whether the word has a capital that neither the start of a sentence nor shouting explains."""
        word = self.words[index]
        opens = index == 0 or (not self.continues(index) and any(mark in word.gap for mark in '.!?\n"'))
        return word.capitalised and not opens and not self.is_shouted(index)

    def could_be_name(self, index: int) -> bool:
        """Whether a word that context marks as a name is believable as one."""
        word = self.words[index]
        if not word.text.isalpha() or word.lower in GRAMMAR or word.is_term:
            return False
        if self.stands_out(index) or not word.text.isascii():
            return True
        return (word.named or word.verdict.rare) and not is_everyday(word.lower)

    def finding(self, entity_type: str, first: int, last: int, score: float) -> Finding:
        return Finding(entity_type, self.words[first].start, self.words[last].end, score)
