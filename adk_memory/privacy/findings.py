"""Where an identifier stands in a text."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    """`text[start:end]` is an identifier. The score, from 0 to 1, ranks findings; it is not a probability."""

    entity_type: str
    start: int
    end: int
    score: float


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
