"""What the pattern recognizers are written with."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from presidio_analyzer import EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from adk_memory._util.workers import give_way
from adk_memory.privacy.findings import Finding, merge

# A labelled value outranks a checked one, which outranks a shape, when they cover the same characters.
LABELLED, CHECKED, SHAPED, GUESSED = 1.0, 0.95, 0.85, 0.6
DIGITS = r"\d\S*"
_AROUND_A_CUE = 120


def pattern(source: str) -> re.Pattern[str]:
    """Verbose, blind to case except inside `(?-i:...)`, and with word boundaries next to other scripts.

    To keep time linear, bound every repeat, or let a look-behind allow only one start in each run.
    """
    return re.compile(source, re.VERBOSE | re.IGNORECASE | re.ASCII)


def words(listed: str) -> frozenset[str]:
    """A word list. An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in listed.split())


def before(text: str, position: int, reach: int = 40) -> str:
    return text[max(0, position - reach) : position]


def near(cue: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    """The stretches around a cue. Reading only those spares most of a text."""
    around = (Finding("", each.start() - _AROUND_A_CUE, each.end() + _AROUND_A_CUE, 0) for each in cue.finditer(text))
    return [(max(0, each.start), each.end) for each in merge(around)]


class Rule:
    """A pattern for one type. If it has a group named `value`, only that group is the identifier."""

    def __init__(
        self, entity_type: str, score: float, source: str, check: Callable[[re.Match[str]], object] | None = None
    ) -> None:
        self.entity_type = entity_type
        self._score = score
        self._pattern = pattern(source)
        self._group = self._pattern.groupindex.get("value", 0)
        self._check = check

    def find(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Finding]:
        give_way()
        for match in self._pattern.finditer(text, start, end):
            if self._check is None or self._check(match):
                yield Finding(self.entity_type, *match.span(self._group), self._score)


class RuleRecognizer(EntityRecognizer):
    """A Presidio recognizer made of rules. Unlike PatternRecognizer, it can match a label and report only its value."""

    def __init__(self, name: str, rules: Sequence[Rule], cue: str = r"(?s:.+)") -> None:
        """`cue` is a pattern for something that every match of every rule holds."""
        self._rules, self._cue = rules, pattern(cue)
        super().__init__(supported_entities=sorted({rule.entity_type for rule in rules}), name=name)

    def load(self) -> None:
        """The rules are compiled already."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        stretches = near(self._cue, text)
        found = (each for rule in self._rules for stretch in stretches for each in rule.find(text, *stretch))
        return as_results(found, entities)


def as_results(findings: Iterable[Finding], entities: list[str]) -> list[RecognizerResult]:
    return [
        RecognizerResult(finding.entity_type, finding.start, finding.end, finding.score)
        for finding in findings
        if finding.entity_type in entities
    ]
