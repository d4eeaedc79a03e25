"""Scoring every row of an index against a query. docs/recall.md explains each signal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.keywords import Keyword
from adk_memory.backends.vector.index import REACH, Index
from adk_memory.backends.vector.records import CHUNK_CHARACTERS
from adk_memory.recall.query import Query

Scores = NDArray[np.floating]
Rows = NDArray[np.bool_]

_DAY = 86_400
_MOST_KEYWORDS = 32
_SUGGESTIVE = 2.5
"""A meaning this far above chance does not answer a query alone, but backs up other evidence."""
_LEAST_TO_JOIN = 1.5
_BEHIND_THE_MAIN = 0.5
_SURELY = 0.85  # Above this, a difference in the classifier's doubt must not outweigh a word of the query.
WEIGHTS = {
    "meaning": 0.55,
    "keywords": 1.5,
    "names": 2.1,
    "answer": 2.7,
    "neighbours.meaning": 0.38,
    "neighbours.keywords": 1.2,
    "neighbours.reply": 0.14,
    "period": 3.2,
    "conversation": 1.3,
    "wording.tells": 3.2,
    "wording.style": 2.3,
    "wording.dated": 0.4,
    "speaker.long": -2.1,
    "speaker.asked": 3.0,
}
"""Each signal is the sum of its parts."""


@dataclass(frozen=True)
class Scored:
    signals: dict[str, Scores]
    related: Rows
    holders: NDArray[np.bool_]
    """For each telling keyword that occurs, rarest first, the rows that hold it."""
    meaning: Scores
    """Each row's similarity to the query, in standard deviations above chance."""

    @cached_property
    def total(self) -> Scores:
        return sum(self.signals.values(), np.zeros(len(self.meaning), np.float32))

    def with_signal(self, name: str, values: Scores) -> "Scored":
        return replace(self, signals={**self.signals, name: values})


def score(index: Index, query: Query, meaning: Scores, eligible: Rows) -> Scored:
    rows, turn = index.rows, index.turn
    keywords, held = _holders(index, query.keywords)
    holding = np.array(list(map(np.count_nonzero, held)))
    rarity = np.log1p((len(index) - holding + 0.5) / (holding + 0.5)).astype(np.float32)
    matched = _weighted(rarity, held)
    most = max(float(matched.max()), 1e-9)
    rarity, matched = rarity / most, matched / most

    # Laid out by turn, a neighbour is one step away.
    size = turn.max() + REACH + 1
    held_at = np.zeros((len(keywords), size), bool)
    for own, holders in zip(held_at, held, strict=True):
        own[turn[np.flatnonzero(holders)]] = True
    meaning_at = _best_by(turn, meaning, size)
    follows_question = index.once(_follows_question)
    in_period = _in_period(rows["created_at"], () if index.is_knowledge else query.periods)
    is_name = np.array([each.capitalised or not index.name_terms.isdisjoint(each.terms) for each in keywords], bool)

    parts = {
        "meaning": meaning,
        "keywords": matched,
        "names": _weighted((is_name / max(is_name.sum(), 1)).astype(np.float32), held),
        "answer": _weighted(rarity, held_at.take(turn - 1, axis=1) & ~held) * follows_question,
        "neighbours.meaning": _best_nearby(meaning_at)[turn],
        "neighbours.keywords": _weighted(rarity, _best_nearby(held_at))[turn],
        "neighbours.reply": meaning_at[turn + 1] * ~rows["by_model"],
        "period": in_period,
    }
    signals: dict[str, Scores] = {}
    for name, values in parts.items():
        signal = name.partition(".")[0]
        signals[signal] = signals.get(signal, 0) + WEIGHTS[name] * values
    if not index.is_knowledge:
        of_talk = dict(index.once(_of_talk))
        of_talk["speaker"] = of_talk["speaker"] + of_talk.pop("asked") * query.intents["said"]
        signals |= of_talk

    telling = np.array([keyword.telling for keyword in keywords], bool)
    exact = telling & (is_name | np.array([keyword.distinctive for keyword in keywords], bool))
    shared_words = held[telling | (query.topics == 0)].sum(axis=0, dtype=np.uint8)
    suggestive = meaning >= _SUGGESTIVE
    eligible = eligible & ~index.is_ack
    answers = eligible & (
        (meaning >= 2.4 + 0.75 * np.log10(len(index)))  # The more memories, the higher the best of them by chance.
        | held[exact].any(axis=0)
        | (shared_words > 0) & ((query.topics <= 2) | (shared_words > 1) | suggestive)
        | (in_period == 1) & (suggestive | query.is_about_a_period)
    )
    answers_at = np.zeros(size, bool)
    answers_at[turn[answers]] = True
    replies = follows_question & answers_at[turn - 1]
    joins = (
        (meaning >= np.clip(0.4 * meaning.max(), _LEAST_TO_JOIN, _SUGGESTIVE))
        | replies
        | (in_period == 1)
        | (shared_words > 0)
    )
    return Scored(signals, answers | (eligible & joins & answers.any()), held[telling], meaning)


def best_of(scored: Sequence[Scored]) -> Scored:
    """One ranking for several queries, in which the best matches of each come level. The first is the main one."""
    if len(found := [each for each in scored if each.related.any()] or scored[:1]) == 1:
        return found[0]
    totals = np.array([each.total for each in found])
    bests = np.array([total[each.related].max() for each, total in zip(found, totals, strict=True)])
    shifts = bests[0] - bests - _BEHIND_THE_MAIN * (np.arange(len(found)) > 0)
    related = np.array([each.related for each in found])
    chosen = (totals + shifts[:, None] + 100 * related).argmax(axis=0)
    signals = {name: np.choose(chosen, [each.signals[name] for each in found]) for name in found[0].signals}
    signals["meaning"] = signals["meaning"] + shifts[chosen]
    return Scored(
        signals, np.asarray(related.any(axis=0)), found[0].holders, np.max([each.meaning for each in found], axis=0)
    )


def _of_talk(index: Index) -> dict[str, Scores]:
    """What counts in a conversation, and not in a document. `asked` counts as far as a query asks for a reply."""
    rows, conversation = index.rows, index.conversation
    tells, by_user = np.minimum((1 - index.traits.about("request", "ack")) / _SURELY, 1), ~rows["by_model"]
    at_length = rows["by_model"] * np.minimum(rows["characters"] / CHUNK_CHARACTERS, 1)
    share = np.bincount(conversation, tells * by_user) / np.maximum(np.bincount(conversation, by_user), 1)
    wording = {"wording.tells": tells, "wording.style": index.traits.about("style"), "wording.dated": rows["dated"]}
    signals = {
        "conversation": WEIGHTS["conversation"] * share[conversation],
        "wording": sum(WEIGHTS[name] * values for name, values in wording.items()),
        "speaker": WEIGHTS["speaker.long"] * at_length,
        "asked": WEIGHTS["speaker.asked"] * (rows["by_model"] + at_length / 3),
    }
    return {name: np.asarray(values, np.float32) for name, values in signals.items()}


def _follows_question(index: Index) -> Rows:
    follows: Rows = index.rows["asking"][index.before] & (index.before >= 0)
    return follows


def _weighted(weights: Scores, held: Scores | Rows) -> Scores:
    total = np.zeros(held.shape[1], np.float32)
    for weight, holders in zip(weights.tolist(), held, strict=True):
        if weight:
            total += holders * np.float32(weight)
    return total


def _holders(index: Index, keywords: Sequence[Keyword]) -> tuple[list[Keyword], NDArray[np.bool_]]:
    """The rarest of the keywords that occur at all, and the rows that hold each."""
    found = [each for each in zip(keywords, index.occurrences(keywords), strict=True) if len(each[1])]
    found = sorted(found, key=lambda each: len(each[1]))[:_MOST_KEYWORDS]
    held = np.zeros((len(found), len(index)), bool)
    for number, (_, rows) in enumerate(found):
        held[number, rows] = True
    return [keyword for keyword, _ in found], held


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
    closeness = np.zeros(len(times), np.float32)
    for start, end in periods[:40]:
        distance = np.maximum((start - times) / (3 * _DAY), (times - end) / (7 * _DAY))
        inside = (start <= times) & (times < end)
        closeness = np.maximum(closeness, np.where(inside, 1, 0.5 * np.exp(-np.abs(distance))))
    return closeness
