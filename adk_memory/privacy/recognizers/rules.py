"""What the pattern recognizers are written with."""

import re
from collections.abc import Callable, Iterable, Iterator

from adk_memory.privacy.findings import Finding

MASK = "\ufffc"
"""What a pattern sees in place of a placeholder or an earlier finding."""

# A labelled value outranks a checked one, which outranks a shape, when they cover the same characters.
LABELLED, CHECKED, SHAPED, GUESSED = 1.0, 0.95, 0.85, 0.6


def pattern(source: str) -> re.Pattern[str]:
    """Verbose, blind to case except inside `(?-i:...)`, and with word boundaries next to other scripts.

    To keep time linear, bound every repeat, or let a look-behind allow only one start in each run.
    """
    return re.compile(source, re.VERBOSE | re.IGNORECASE | re.ASCII)


def words(listed: str) -> frozenset[str]:
    """A word list. An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in listed.split())


def any_of(listed: Iterable[str]) -> str:
    """A pattern for any of the words, longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(listed, key=lambda word: (-len(word), word))))})"


def before(text: str, position: int, reach: int = 40) -> str:
    return text[max(0, position - reach) : position]


class Rule:
    """A pattern for one type. If it has a group named `value`, only that group is the identifier."""

    def __init__(
        self, entity_type: str, score: float, source: str, check: Callable[[re.Match[str]], object] | None = None
    ) -> None:
        self._entity_type = entity_type
        self._score = score
        self._pattern = pattern(source)
        self._group = self._pattern.groupindex.get("value", 0)
        self._check = check

    def find(self, text: str) -> Iterator[Finding]:
        for match in self._pattern.finditer(text):
            if self._check is None or self._check(match):
                yield Finding(self._entity_type, *match.span(self._group), self._score)


def apply(rules: Iterable[Rule], text: str) -> Iterator[Finding]:
    for rule in rules:
        yield from rule.find(text)
