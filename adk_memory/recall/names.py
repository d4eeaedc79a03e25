"""Showing, in place of a pseudonym, the value that the query itself spelled out."""

import re
from collections.abc import Mapping, Sequence

import regex

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import STOP_WORDS, Vocabulary, is_telling, split_words, stem
from adk_memory.config import QUERY_CHARACTERS
from adk_memory.privacy.placeholders import PLACEHOLDER, fold
from adk_memory.privacy.redaction import suffix
from adk_memory.recall.weights import is_common

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*")
_MOST_WORDS = 12


class QueryNames:
    """Tells the asker nothing but that what they typed is what was removed, or is a word of it.

    Only the very value, or a first name that can mean nobody else, takes a pseudonym's place. Another word of a
    person's name is said beside it.
    """

    def __init__(
        self, query: str, vocabulary: Vocabulary, found: Sequence[StoredEntry], removed: Mapping[str, str]
    ) -> None:
        self._query, self._vocabulary = query[:QUERY_CHARACTERS], vocabulary
        names = {**vocabulary.names(removed), **{suffix: terms for e in found for suffix, terms in e.names.items()}}
        self._names, self._found = names, found
        self._words = [(match, self._terms(match[0])) for match in _WORD.finditer(self._query)] if names else []

    def show(self, text: str) -> str:
        return PLACEHOLDER.sub(self._spell, text) if self._words else text

    def _spell(self, placeholder: re.Match[str]) -> str:
        key, name = self._vocabulary.key, self._names.get(placeholder["suffix"], ())
        own = [word for word, terms in self._words if terms and terms.issubset(name)][: 2 * _MOST_WORDS]
        if key is None or not own:
            return placeholder[0]
        runs = (
            self._query[first.start() : last.end()]
            for at, first in enumerate(own)
            for last in own[at : at + _MOST_WORDS]
        )
        for run in runs:
            if suffix(key, run, self._vocabulary.namespace) == placeholder["suffix"] and run not in STOP_WORDS:
                return run
        if placeholder["type"] == "PERSON" and self._is_their_first_name(own[0], name):
            return own[0][0]
        words = " ".join(dict.fromkeys(word[0] for word in own if word[0] not in STOP_WORDS))
        return (
            f'{placeholder[0]} (a name with "{words}" in it)'
            if words and placeholder["type"] == "PERSON"
            else placeholder[0]
        )

    def _is_their_first_name(self, word: regex.Match[str], name: Sequence[str]) -> bool:
        """Emma Jones is not Emma Lindqvist, and of two Emmas neither is just Emma."""
        bearers = sum(len(each) > 1 and name[0] in each for each in self._names.values())
        if self._terms(word[0]) != {name[0]} or bearers > 1 or _is_everyday(word[0]):
            return False
        if not (after := _WORD.match(self._query, word.end() + 1)) or self._query[word.end()] != " ":
            return True
        is_known = _is_everyday(after[0]) or any(fold(after[0]) in fold(each.entry.content) for each in self._found)
        return is_known and not after[0].istitle()

    def _terms(self, text: str) -> set[str]:
        return {self._vocabulary.term(word) for word in split_words(text) if is_telling(word)}


def _is_everyday(word: str) -> bool:
    return fold(word) in STOP_WORDS or is_common(stem(fold(word)))
