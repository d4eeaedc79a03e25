"""A value that was found once is removed wherever it comes up again.

The detector reads prose best. A model repeats a name where it has little to go on: in SQL, a file name or a URL.
"""

from collections.abc import Iterator, Sequence

import regex

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.placeholders import PLACEHOLDER, fold
from adk_memory.privacy.vocabulary import EPONYMS, is_everyday, is_medical

_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")
_MAX_WORDS = 12
_MAX_GAP = 3  # Characters between two words of one value.
_MIN_LETTERS = 3
_MIN_DIGITS = 5  # A shorter number is as likely a dose, a count or a year.


class KnownValues:
    """The identifiers found so far, each as a hash of its folded words that means nothing outside this process."""

    def __init__(self) -> None:
        self._types: dict[int, str] = {}
        self._first_words: set[int] = set()

    def __len__(self) -> int:
        return len(self._types)

    def learn(self, value: str, entity_type: str) -> None:
        words = [fold(word) for word in _WORD.findall(value)]
        names = [[word] for word in words if word.isalpha()] if entity_type == "PERSON" else []
        for phrase in filter(_is_distinctive, [words, *names]):
            self._types.setdefault(hash(" ".join(phrase)), entity_type)
            self._first_words.add(hash(phrase[0]))

    def find(self, text: str) -> Iterator[Finding]:
        # The suffix of a pseudonym is random letters, which may spell a short name.
        masked = PLACEHOLDER.sub(lambda match: " " * len(match[0]) if match["suffix"] else match[0], text)
        matches = list(_WORD.finditer(masked)) if self._types else []
        words = [fold(match[0]) for match in matches]
        for first in (n for n, word in enumerate(words) if hash(word) in self._first_words):
            for last in range(first, min(first + _MAX_WORDS, len(words))):
                if last > first and matches[last].start() - matches[last - 1].end() > _MAX_GAP:
                    break
                entity_type = self._types.get(hash(" ".join(words[first : last + 1])))
                start, end = matches[first].start(), matches[last].end()
                if entity_type and not _is_a_word_in_prose(text, start, end):
                    yield Finding(entity_type, start, end, 0)


def _is_distinctive(words: Sequence[str]) -> bool:
    joined = "".join(words)
    if len(words) > _MAX_WORDS or len(joined) < (_MIN_DIGITS if joined.isnumeric() else _MIN_LETTERS):
        return False
    return len(words) > 1 or not (is_everyday(joined) or is_medical(joined) or joined in EPONYMS)


def _is_a_word_in_prose(text: str, start: int, end: int) -> bool:
    """Whether this reads like the "will" of "he will call", which only the detector can tell from a name."""
    word = text[start:end]
    return word.isalpha() and word.islower() and text[start - 1 : start] == " " and text[end : end + 1] in " .,;?!"
