"""Showing, in place of a pseudonym, the name that the query itself spelled out."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import STOP_WORDS, Vocabulary, is_telling, split_words
from adk_memory.backends.vector.traits import is_familiar
from adk_memory.config import QUERY_CHARACTERS
from adk_memory.privacy.placeholders import PLACEHOLDER, fold

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*")
_TITLES = frozenset({"dr", "mr", "mrs", "ms", "miss", "prof"})


@dataclass(frozen=True)
class _Spelling:
    text: str
    whole: bool
    doubtful: bool = False
    """It may be part of someone else's name."""


class QueryNames:
    """Tells the asker nothing but that the name they typed is the one that was removed.

    Where it could put one person's facts under another's name, the pseudonym stays beside the name.
    """

    def __init__(
        self, query: str, vocabulary: Vocabulary, found: Sequence[StoredEntry], removed: Mapping[str, str]
    ) -> None:
        self._query = query = query[:QUERY_CHARACTERS]
        self._vocabulary = vocabulary
        self._found = found
        names = {**vocabulary.names(removed), **{suffix: terms for e in found for suffix, terms in e.names.items()}}
        self._words = [(match, terms) for match in _WORD.finditer(query) if names and (terms := self._terms(match[0]))]
        asked = set().union(*(terms for _, terms in self._words))
        spelled = {suffix: self._find(terms) for suffix, terms in names.items() if not asked.isdisjoint(terms)}
        self._spellings = {suffix: spelling for suffix, spelling in spelled.items() if spelling}
        # A first name alone, stored as such, is taken for the same person as the one full name that has it.
        self._bearers = Counter((each.text.casefold(), each.whole) for each in self._spellings.values())

    def show(self, text: str) -> str:
        return PLACEHOLDER.sub(self._spell, text) if self._spellings else text

    def _spell(self, placeholder: re.Match[str]) -> str:
        spelling = self._spellings.get(placeholder["suffix"])
        if spelling is None or not (spelling.whole or placeholder["type"] == "PERSON"):
            return placeholder[0]
        is_shared = self._bearers[spelling.text.casefold(), spelling.whole] > 1
        return f"{spelling.text} {placeholder[0]}" if is_shared or spelling.doubtful else spelling.text

    def _terms(self, text: str) -> set[str]:
        return {self._vocabulary.term(word) for word in split_words(text) if is_telling(word)}

    def _find(self, name: Sequence[str]) -> _Spelling | None:
        """The longest run of the query's words that belongs to this name."""
        runs: list[list[int]] = []
        for at, (_, terms) in enumerate(self._words):
            if terms <= set(name) and runs and runs[-1][-1] == at - 1:
                runs[-1].append(at)
            elif terms <= set(name):
                runs.append([at])
        if not runs:
            return None
        run = max(runs, key=len)
        first, last = run[0], run[-1]
        text = self._query[self._words[first][0].start() : self._words[last][0].end()]
        if text in STOP_WORDS and len(self._words) > 1:  # "who will come?"
            return None
        if self._terms(text) >= set(name):
            return _Spelling(text, whole=True)
        # Emma Jones and John Lindqvist are not Emma Lindqvist.
        beside = [
            self._next_to(first, -1) if name[0] not in self._words[first][1] else "",
            self._next_to(last, +1) if name[-1] not in self._words[last][1] else "",
        ]
        strangers = [word for word in beside if word and self._could_be_a_name(word)]
        if any(word.istitle() for word in strangers):
            return None
        return _Spelling(text, whole=False, doubtful=bool(strangers))

    def _next_to(self, at: int, step: int) -> str:
        """The word before or after, if only a space lies between."""
        if not 0 <= at + step < len(self._words):
            return ""
        left, right = (self._words[each][0] for each in sorted([at, at + step]))
        return self._words[at + step][0][0] if self._query[left.end() : right.start()].isspace() else ""

    def _could_be_a_name(self, word: str) -> bool:
        word = fold(word)
        if word in STOP_WORDS or word in _TITLES or is_familiar(word):
            return False
        return not any(word in each.entry.content.lower() for each in self._found)
