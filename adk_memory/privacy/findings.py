"""Where an identifier stands in a text."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Finding:
    """`text[start:end]` is an identifier. The score, from 0 to 1, ranks findings; it is not a probability."""

    entity_type: str
    start: int
    end: int
    score: float

    @property
    def is_sure(self) -> bool:
        """Only such a value is also removed wherever else it comes up."""
        return self.score >= 0.5


def merge(findings: Iterable[Finding]) -> list[Finding]:
    """Joins overlapping findings into one that covers them all, typed after the longest, then the surest."""
    merged: list[Finding] = []
    best = (0, 0.0)
    for finding in sorted(findings, key=lambda finding: finding.start):
        rank = (finding.end - finding.start, finding.score)
        if not merged or finding.start >= merged[-1].end:
            merged.append(finding)
            best = rank
            continue
        last = merged[-1]
        winner = finding if rank > best else last
        best = max(best, rank)
        merged[-1] = Finding(winner.entity_type, last.start, max(last.end, finding.end), winner.score)
    return merged


def replaced(
    text: str, findings: Iterable[Finding], by: Callable[[Finding], str] = lambda each: f"[{each.entity_type}]"
) -> str:
    """The text with something else in the place of each finding: by default, its tag."""
    pieces, done = [], 0
    for finding in findings:
        pieces += [text[done : finding.start], by(finding)]
        done = finding.end
    return "".join([*pieces, text[done:]])


class Cover:
    """Says whether a finding lies wholly inside one of some ordered spans."""

    def __init__(self, spans: Sequence[tuple[int, int]]) -> None:
        self._spans = spans

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> Self:
        return cls([(each.start, each.end) for each in merge(findings)])

    def __call__(self, finding: Finding) -> bool:
        index = bisect_right(self._spans, finding.start, key=lambda span: span[0]) - 1
        return index >= 0 and finding.end <= self._spans[index][1]
