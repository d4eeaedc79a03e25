"""A value that was found once in a conversation is removed wherever it comes up again.

The detector reads prose best. A model repeats a name where it has little to go on: in SQL, a file name or a URL.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

import regex

from adk_memory.privacy.findings import Finding, merge
from adk_memory.privacy.placeholders import PLACEHOLDER, fold
from adk_memory.privacy.redaction import Redactor
from adk_memory.privacy.structured import rewrite_value
from adk_memory.privacy.vocabulary import EPONYMS, is_everyday, is_medical

_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")
_MAX_WORDS = 12
_MAX_GAP = 3  # Characters between two words of one value.
_MIN_LETTERS = 3
_MIN_DIGITS = 5  # A shorter number is as likely a dose, a count or a year.


class EchoRedactor(Redactor):
    """Redacts as `redactor` does, and adds each value that it finds to `known`: its folded words, and its type."""

    def __init__(self, redactor: Redactor, known: dict[str, str]) -> None:
        super().__init__(redactor.mode, key=redactor.key, policy=redactor.policy)
        self.known = known

    def known_in(self, value: Any) -> dict[str, str]:
        """The part of `known` that occurs in structured data."""
        found: dict[str, str] = {}

        def look(texts: Sequence[str], _: object) -> Sequence[str]:
            found.update((phrase, self.known[phrase]) for phrase, *_ in self._echoes(texts))
            return texts

        rewrite_value(value, look)
        return found

    def _detect(self, texts: Sequence[str], labels: Sequence[str | None] | None) -> list[list[Finding]]:
        found = [list(findings) for findings in super()._detect(texts, labels)]
        for text, findings in zip(texts, found, strict=True):
            for finding in findings:
                self._learn(text[finding.start : finding.end], finding.entity_type)
        detected = [list(findings) for findings in found]
        for phrase, index, start, end in self._echoes(texts):
            if not _is_covered(start, end, detected[index]):
                found[index].append(Finding(self.known[phrase], start, end, 0))
        return [merge(findings) for findings in found]

    def _learn(self, value: str, entity_type: str) -> None:
        words = [fold(word) for word in _WORD.findall(value)]
        names = [[word] for word in words if word.isalpha()] if entity_type == "PERSON" else []
        for phrase in [words, *names]:
            if _is_distinctive(phrase):
                self.known.setdefault(" ".join(phrase), entity_type)

    def _echoes(self, texts: Sequence[str]) -> Iterator[tuple[str, int, int, int]]:
        """Each known phrase, with the index of its text, its start and its end."""
        first_words = {phrase.partition(" ")[0] for phrase in self.known}
        for index, text in enumerate(texts if first_words else []):
            # The suffix of a pseudonym is random letters, which may spell a short name.
            masked = PLACEHOLDER.sub(lambda match: " " * len(match[0]) if match["suffix"] else match[0], text)
            matches = list(_WORD.finditer(masked))
            words = [fold(match[0]) for match in matches]
            for first in (n for n, word in enumerate(words) if word in first_words):
                for last in range(first, min(first + _MAX_WORDS, len(words))):
                    if last > first and matches[last].start() - matches[last - 1].end() > _MAX_GAP:
                        break
                    phrase = " ".join(words[first : last + 1])
                    start, end = matches[first].start(), matches[last].end()
                    if phrase in self.known and not _is_a_word_in_prose(text, start, end):
                        yield phrase, index, start, end


def _is_distinctive(words: Sequence[str]) -> bool:
    joined = "".join(words)
    if len(words) > _MAX_WORDS or len(joined) < (_MIN_DIGITS if joined.isnumeric() else _MIN_LETTERS):
        return False
    return len(words) > 1 or not (is_everyday(joined) or is_medical(joined) or joined in EPONYMS)


def _is_a_word_in_prose(text: str, start: int, end: int) -> bool:
    """Whether this reads like the "will" of "he will call", which only the detector can tell from a name."""
    word = text[start:end]
    return word.isalpha() and word.islower() and text[start - 1 : start] == " " and text[end : end + 1] in " .,;?!"


def _is_covered(start: int, end: int, findings: Sequence[Finding]) -> bool:
    before = bisect_right(findings, start, key=lambda finding: finding.start)
    return before > 0 and end <= findings[before - 1].end
