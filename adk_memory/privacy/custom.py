"""A policy's own word lists."""

import re
from collections.abc import Collection

from adk_memory.privacy.views import plain_spelling


class TermList:
    """Finds whole words and phrases, whatever their case, accents or spacing."""

    def __init__(self, terms: Collection[str]) -> None:
        spellings = sorted({tuple(plain_spelling(term).split()) for term in terms} - {()}, key=_longest_first)
        choices = "|".join(r"\s+".join(map(re.escape, words)) for words in spellings)
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{choices})(?![a-z0-9])", re.IGNORECASE) if choices else None

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self._pattern.finditer(text)] if self._pattern else []

    def has(self, text: str) -> bool:
        """Whether the whole text is one of the terms."""
        return bool(self._pattern and self._pattern.fullmatch(plain_spelling(text).strip()))


def _longest_first(words: tuple[str, ...]) -> int:
    return -len(" ".join(words))
