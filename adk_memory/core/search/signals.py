"""Scoring every row of an index against a query. docs/recall.md explains each signal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adk_memory.core.search.index import REACH, Index
from adk_memory.core.search.query import Keyword, Query

Scores = NDArray[np.floating]
Rows = NDArray[np.bool_]

_DAY = 86_400
_MOST_KEYWORDS = 32
_SATURATION, _LENGTH_PENALTY = 1.2, 0.4  # BM25's k1 and b.
_SUGGESTIVE = 2.5
"""A meaning this far above chance does not answer a query alone, but backs up other evidence."""
_LEAST_TO_JOIN = 1.5


@dataclass(frozen=True)
class Scored:
    signals: dict[str, Scores]
    related: Rows
    holders: NDArray[np.bool_]
    """For each telling keyword that occurs, rarest first, the rows that hold it."""


def score(index: Index, query: Query, meaning: Scores, eligible: Rows) -> Scored:
    """`meaning` is each row's similarity to the query, in standard deviations above chance."""
    rows, turn = index.rows, index.turn
    keywords, counts = _count(index, query.keywords)
    held = counts > 0
    holding = held.sum(axis=1)
    rarity = np.log1p((len(index) - holding + 0.5) / (holding + 0.5)).astype(np.float32)
    length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * rows["length"] / max(rows["length"].mean(), 1)
    bm25 = rarity @ (counts * (_SATURATION + 1) / (counts + _SATURATION * length.astype(np.float32)))
    best = max(float(bm25.max()), 1e-9)
    bm25, rarity = bm25 / best, rarity / best

    # Laid out by turn, a neighbour is one step away.
    size = turn.max() + REACH + 1
    held_at = np.zeros((len(keywords), size), bool)
    keyword_numbers, holder_rows = np.nonzero(held)
    held_at[keyword_numbers, turn[holder_rows]] = True
    meaning_at = _best_by(turn, meaning, size)
    follows_question = (_best_by(turn, rows["asking"], size) > 0)[turn - 1]
    coverage = rarity @ held
    asked_before = (rarity @ (held_at[:, turn - 1] & ~held)) * follows_question
    in_period = _in_period(rows["created_at"], query.periods)
    is_name = np.array([each.capitalised or not index.name_terms.isdisjoint(each.terms) for each in keywords], bool)

    signals = {
        "meaning": 0.5 * meaning,
        "keywords": 0.5 * bm25 + 1.5 * coverage,
        "names": 2.0 * held[is_name].mean(axis=0) if is_name.any() else np.zeros(len(index)),
        "answer": 1.5 * asked_before + 0.2 * meaning_at[turn - 1] * follows_question,
        "neighbours": 0.65 * _best_nearby(meaning_at)[turn] + 1.0 * (rarity @ _best_nearby(held_at))[turn],
        "conversation": 1.6 * _best_by(index.conversation, bm25, index.conversation.max() + 1)[index.conversation],
        "period": 4.0 * in_period,
        "wording": (2.0 if query.asks_when else 0.5) * rows["dated"] + 0.4 * rows["personal"] - 1.2 * rows["asking"],
        "recency": 0.2 / (1 + (rows["created_at"].max() - rows["created_at"]) / (90 * _DAY)),
    }

    if index.is_knowledge:
        in_period = np.zeros(len(index))
        signals |= dict.fromkeys(["period", "wording", "recency"], in_period)

    telling = np.array([keyword.telling for keyword in keywords], bool)
    exact = telling & (is_name | np.array([keyword.distinctive for keyword in keywords], bool))
    shared_words = held[telling | (query.topics == 0)].sum(axis=0)
    suggestive = meaning >= _SUGGESTIVE
    answers = eligible & (
        (meaning >= 2.4 + 0.75 * np.log10(len(index)))  # The more memories, the higher the best of them by chance.
        | held[exact].any(axis=0)
        | (shared_words > 0) & ((query.topics <= 2) | (shared_words > 1) | suggestive)
        | (in_period == 1) & (suggestive | query.is_about_a_period)
    )
    replies = follows_question & (_best_by(turn, answers, size) > 0)[turn - 1]
    joins = (
        (meaning >= np.clip(0.4 * meaning.max(), _LEAST_TO_JOIN, _SUGGESTIVE))
        | replies
        | (in_period == 1)
        | (shared_words > 0)
    )
    return Scored(signals, answers | (eligible & joins & answers.any()), held[telling])


def _count(index: Index, keywords: Sequence[Keyword]) -> tuple[list[Keyword], NDArray[np.float32]]:
    """The rarest of the keywords that occur at all, and how often each row holds each."""
    found = [each for each in zip(keywords, index.occurrences(keywords), strict=True) if len(each[1])]
    found = sorted(found, key=lambda each: len(each[1]))[:_MOST_KEYWORDS]
    counts = np.zeros((len(found), len(index)), np.float32)
    for number, (_, rows) in enumerate(found):
        counts[number] = np.bincount(rows, minlength=len(index))
    return [keyword for keyword, _ in found], counts


def _best_by(groups: NDArray[np.intp], values: Scores | Rows, size: int) -> Scores:
    best = np.zeros(size, np.float32)
    np.maximum.at(best, groups, values.astype(np.float32))
    return best


def _best_nearby(by_turn: Scores | Rows) -> Scores | Rows:
    best = by_turn.copy()
    for step in range(1, REACH + 1):
        np.maximum(best[..., step:], by_turn[..., :-step], out=best[..., step:])
        np.maximum(best[..., :-step], by_turn[..., step:], out=best[..., :-step])
    return best


def _in_period(times: Scores, periods: Sequence[tuple[float, float]]) -> Scores:
    """1 inside a period. Just outside it is half and fading: people tell of plans before, and of events after."""
    closeness = np.zeros(len(times))
    for start, end in periods[:40]:
        distance = np.maximum((start - times) / (3 * _DAY), (times - end) / (7 * _DAY))
        inside = (start <= times) & (times < end)
        closeness = np.maximum(closeness, np.where(inside, 1, 0.5 * np.exp(-np.abs(distance))))
    return closeness
