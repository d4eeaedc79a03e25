"""From scores to the list of results."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.vector.index import Index
from adk_memory.recall.signals import Rows, Scored, Scores

_NEAR_IDENTICAL = 0.6
_SHORT_REPLY = 4
_MOST_LIFT = 4.0
_MOST_COMPARED = 30
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Ranked:
    row: int
    signals: dict[str, float]

    @property
    def score(self) -> float:
        return sum(self.signals.values())


def rank(index: Index, scored: Scored, eligible: Rows, limit: int, *, prefer_newer: bool) -> list[Ranked]:
    """The best related rows, one for each text."""
    total = scored.total
    related = np.flatnonzero(scored.related)
    rows = list(islice(_distinct(index, _best_first(related, total), set()), limit))
    rows = _with_every_keyword(index, scored, total, rows)
    rows = _with_questions(index, rows, eligible, limit)
    values = np.array([each[rows] for each in scored.signals.values()]).T.tolist()
    ranked = [Ranked(row, dict(zip(scored.signals, each, strict=True))) for row, each in zip(rows, values, strict=True)]
    if prefer_newer:
        ranked = [Ranked(_newest_repeat(index, scored, each.row), each.signals) for each in ranked]
        _lift_updates(index, scored, ranked)
    return sorted(ranked, key=lambda each: (-round(each.score, 6), -index.records[each.row].created_at))


def _best_first(rows: NDArray[np.intp], total: Scores) -> Iterator[int]:
    """Sorts only as far as it is read, which is seldom past the first few dozen."""
    if len(rows) > 256:
        split = rows[np.argpartition(-total[rows], 64)]
        yield from _best_first(split[:64], total)
        rows = split[64:]
    yield from rows[np.lexsort((-rows, -total[rows]))].tolist()


def _distinct(index: Index, rows: Iterator[int], seen: set[int]) -> Iterator[int]:
    for row in rows:
        if (wording := int(index.rows["wording"][row])) not in seen:
            seen.add(wording)
            yield row


def _with_every_keyword(index: Index, scored: Scored, total: Scores, rows: list[int]) -> list[int]:
    """A drug or a code that the query names is among the results if any memory holds it, however it scored."""
    added: list[int] = []
    for holders in scored.holders:
        if len(added) < len(rows) // 2 and not holders[rows + added].any():
            seen = set(index.rows["wording"][rows + added].tolist())
            added += islice(_distinct(index, _best_first(np.flatnonzero(holders & scored.related), total), seen), 1)
    for _ in added:
        holding = scored.holders[:, rows + added]
        sole_holder = holding[holding.sum(axis=1) == 1].any(axis=0)
        rows.pop(max(range(len(rows)), key=lambda at: (not sole_holder[at], at)))
    return rows + added


def _with_questions(index: Index, rows: list[int], eligible: Rows, limit: int) -> list[int]:
    """A bare answer, such as "20 mg", brings the question that it answered."""
    both: dict[int, None] = {}
    for row in rows:
        is_bare = index.is_answer[row] and index.rows["length"][row] <= _SHORT_REPLY and not index.rows["by_model"][row]
        both |= dict.fromkeys([row, int(index.before[row])] if is_bare and eligible[index.before[row]] else [row])
    return list(both)[:limit]


def _newest_repeat(index: Index, scored: Scored, row: int) -> int:
    if "whole" in index.records[row].metadata:  # The row is one chunk of many, and has to stay that chunk.
        return row
    if scored.signals["answer"][row] > 0 and index.rows["length"][row] <= _SHORT_REPLY:  # A later "yes" means another.
        return row
    repeats = np.flatnonzero((index.rows["wording"] == index.rows["wording"][row]) & scored.related)
    return int(repeats[index.rows["created_at"][repeats].argmax()]) if len(repeats) > 1 else row


def _lift_updates(index: Index, scored: Scored, ranked: list[Ranked]) -> None:
    """A newer memory that restates an older one, or tells of a change, goes ahead of it. Both stay.

    A mere restatement does not if the older has more of the query's words: "10 mg" still finds the old dose first.
    """
    times, is_fact = index.rows["created_at"], index.rows["has_sources"]  # A fact has the date of its last source.
    oldest_first = sorted(ranked, key=lambda each: (times[each.row], is_fact[each.row], each.row))
    words = [set(_WORD.findall(index.records[each.row].text.lower())) for each in oldest_first]
    holding = scored.holders[:, [each.row for each in oldest_first]].T.tolist()
    keywords = [{number for number, holds in enumerate(each) if holds} for each in holding]
    scores = [each.score for each in oldest_first]
    for new, newer in enumerate(oldest_first):
        is_change = index.traits.change[newer.row] > 0.5
        lift = 0.0
        for old in range(max(0, new - _MOST_COMPARED), new):
            behind = scores[old] - scores[new]
            if not 0 <= behind < _MOST_LIFT:
                continue
            alike = len(words[new] & words[old]) >= _NEAR_IDENTICAL * max(len(words[new]), len(words[old]))
            same_topic = len(keywords[old] & keywords[new]) >= max(1, len(keywords[old]) / 2)
            if (alike and keywords[old] <= keywords[new]) or (is_change and same_topic):
                lift = max(lift, behind + 0.01)
        scores[new] += lift
        newer.signals["recency"] += lift
