"""A value that was found once, and surely, is removed wherever it comes up again.

The detector reads prose best. A model repeats a name where it has little to go on: in SQL, a file name or a URL.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

import regex

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.placeholders import PLACEHOLDER, fold

_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")
_MAX_WORDS, _MAX_STORED_WORDS = 12, 4
_MAX_GAP = 3  # Characters between two words of one value.
_MIN_LETTERS = 3
_MIN_DIGITS = 5  # A shorter number is as likely a dose, a count or a year.


class StoredValues(Protocol):
    """The values that any process has removed, known by their keyed digests."""

    def __call__(self, value: str) -> str | None:
        """Its type, if it is one."""

    def may_hold(self, word: str) -> bool: ...


class KnownValues:
    """The identifiers found so far, each as a hash of its folded words that means nothing outside this process."""

    def __init__(self, fewest_digits: int = _MIN_DIGITS) -> None:
        self._fewest_digits = fewest_digits
        self._types: dict[int, str] = {}
        self._first_words: set[int] = set()
        self.in_store: StoredValues | None = None

    def __len__(self) -> int:
        return len(self._types)

    def learn(self, value: str, entity_type: str) -> None:
        words = [fold(word) for word in _WORD.findall(value)]
        names = [[word] for word in words if word.isalpha()] if entity_type == "PERSON" else []
        for phrase in filter(self._is_distinctive, [words, *names]):
            self._types.setdefault(hash(" ".join(phrase)), entity_type)
            self._first_words.add(hash(phrase[0]))

    def find(self, text: str) -> Iterator[Finding]:
        """Some may be ordinary words here, which only the detector can tell."""
        # The suffix of a pseudonym is random letters, which may spell a short name.
        masked = PLACEHOLDER.sub(lambda match: " " * len(match[0]) if match["suffix"] else match[0], text)
        matches = list(_WORD.finditer(masked)) if self._types or self.in_store else []
        words, in_store = [fold(match[0]) for match in matches], self.in_store
        held = set(filter(in_store.may_hold, set(words))) if in_store else set()
        for first, word in enumerate(words):
            is_near = not held.isdisjoint(words[first : first + _MAX_STORED_WORDS])
            longest = _MAX_WORDS if hash(word) in self._first_words else _MAX_STORED_WORDS * is_near
            for last in range(first, min(first + longest, len(words))):
                if last > first and matches[last].start() - matches[last - 1].end() > _MAX_GAP:
                    break
                phrase, start, end = words[first : last + 1], matches[first].start(), matches[last].end()
                entity_type = self._types.get(hash(" ".join(phrase)))
                if not entity_type and in_store and not held.isdisjoint(phrase) and self._is_distinctive(phrase):
                    entity_type = in_store(text[start:end])
                if entity_type:
                    yield Finding(entity_type, start, end, 0.5)

    def _is_distinctive(self, words: Sequence[str]) -> bool:
        joined = "".join(words)
        return len(words) <= _MAX_WORDS and len(joined) >= (self._fewest_digits if joined.isnumeric() else _MIN_LETTERS)
