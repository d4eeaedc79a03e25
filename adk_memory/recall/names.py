"""Showing, in place of a pseudonym, the name that the query itself spelled out."""

import re
from collections import Counter

import regex

from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.recall.terms import Names, Vocabulary, is_telling
from adk_memory.recall.words import STOP_WORDS, split_words

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*")


class QueryNames:
    """Tells the asker nothing but that the name they typed is the one that was removed."""

    def __init__(self, query: str, vocabulary: Vocabulary, names: Names) -> None:
        self._query = query
        self._vocabulary = vocabulary
        self._spellings: dict[str, str] = {}
        self._first_names: dict[str, str] = {}
        if not names:
            return
        self._words = [
            (match, {vocabulary.term(word) for word in split_words(match[0]) if is_telling(word)})
            for match in _WORD.finditer(query)
        ]
        asked = set().union(*(terms for _, terms in self._words))
        for suffix, terms in names.items():
            if not asked.isdisjoint(terms):
                self._find(suffix, list(terms))
        self._bearers = Counter(name.casefold() for name in self._first_names.values())

    def show(self, text: str) -> str:
        return PLACEHOLDER.sub(self._spell, text) if self._spellings or self._first_names else text

    def _spell(self, placeholder: re.Match[str]) -> str:
        suffix = placeholder["suffix"]
        if suffix in self._spellings:
            return self._spellings[suffix]
        if placeholder["type"] != "PERSON" or suffix not in self._first_names:
            return placeholder[0]
        name = self._first_names[suffix]
        # Two people who share a first name must not read as one.
        return name if self._bearers[name.casefold()] == 1 else f"{name} {placeholder[0]}"

    def _find(self, suffix: str, terms: list[str]) -> None:
        """Notes the longest run of the query's words that belongs to this name."""
        runs: list[list[int]] = []
        in_run = False
        for at, (_, word) in enumerate(self._words):
            if not word:
                continue
            if (belongs := word <= set(terms)) and in_run:
                runs[-1].append(at)
            elif belongs:
                runs.append([at])
            in_run = belongs
        if not runs:
            return
        run = max(runs, key=len)
        spelling = self._query[self._words[run[0]][0].start() : self._words[run[-1]][0].end()]
        if {self._vocabulary.term(word) for word in split_words(spelling)} >= set(terms):
            self._spellings[suffix] = spelling
        elif not self._continues_as_another_name(run[-1]):
            self._first_names[suffix] = spelling

    def _continues_as_another_name(self, last: int) -> bool:
        """Asking for Emma Jones must not put "Emma" on Emma Lindqvist's allergy."""
        if last + 1 == len(self._words):
            return False
        this, following = self._words[last][0], self._words[last + 1][0]
        adjacent = self._query[this.end() : following.start()].isspace()
        return adjacent and following[0].istitle() and following[0].lower() not in STOP_WORDS
