"""Ranks a user's memories for a query. A score is a weighted sum of features, and docs/recall.md explains them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.keywords import Keyword
from adk_memory.backends.vector.index import REACH, Index
from adk_memory.recall.query import Query
from adk_memory.recall.weights import fitted

Scores = NDArray[np.floating]
Rows = NDArray[np.bool_]

_DAY = 86_400
_MOST_KEYWORDS = 32
SHORT_ANSWER = 4
_AS_IF_SEEN = 20
_COST_OF_LENGTH = 0.5


@dataclass(frozen=True)
class Scored:
    signals: dict[str, Scores]
    related: Rows
    holders: NDArray[np.bool_]
    """For each telling keyword that occurs, rarest first, the rows that hold it."""

    @cached_property
    def total(self) -> Scores:
        return sum(self.signals.values(), np.zeros(len(self.related), np.float32))

    def at(self, row: int) -> dict[str, float]:
        return {name: float(values[row]) for name, values in self.signals.items()}


def features(index: Index, query: Query, meaning: Scores) -> tuple[dict[str, Scores], NDArray[np.bool_]]:
    """By "signal.part", with the holders of the telling keywords."""
    rows, turn, intent = index.rows, index.turn, {name: np.float32(chance) for name, chance in query.intents.items()}
    keywords, held = _holders(index, query.keywords)
    holding, telling = held.sum(axis=1), np.array([each.telling for each in keywords], bool)
    rarity = (np.log1p((len(index) - holding + 0.5) / (holding + 0.5)) * telling).astype(np.float32)
    matched = rarity @ held
    rarity /= max(float(matched.max()), 1e-9)
    is_name = np.array([e.capitalised or not index.name_terms.isdisjoint(e.terms) for e in keywords], bool)
    # In a chat between two people, a name says which side a question is about.
    names, by_model = held[is_name], rows["by_model"]
    leaning = names[:, by_model].sum() / max(by_model.sum(), 1) - names[:, ~by_model].sum() / max((~by_model).sum(), 1)

    # Laid out by turn, a neighbour is one step away.
    size = turn.max() + REACH + 1
    held_at = np.zeros((len(keywords), size), bool)
    which, where = held.nonzero()
    held_at[which, turn[where]] = True
    meaning_at, own = _best_by(turn, meaning, size), index.once(_of_the_memory)
    found: dict[str, NDArray[Any]] = {
        "meaning.all": meaning,
        "meaning.among_the_rest": _standardised(meaning),
        "keywords.bm25": matched * own["damping"],
        "keywords.names": names.sum(axis=0, dtype=np.float32) / max(len(names), 1),
        "answer.keywords": rarity @ (held_at[:, turn - 1] & ~held) * index.is_answer,
        "neighbours.meaning": _best_nearby(meaning_at)[turn],
        "neighbours.keywords": (rarity @ _best_nearby(held_at))[turn],
    }
    if not index.is_knowledge:
        found |= {name: values for name, values in own.items() if "." in name} | {
            "period.all": _in_period(rows["created_at"], query.periods),
            "period.says_when": rows["dated"] * intent["when"],
            "speaker.named": np.where(by_model, leaning, -leaning).astype(np.float32),
            "speaker.asked_for": own["speaker.assistant"] * intent["said"],
            "speaker.own_affairs": own["speaker.assistant"] * (intent["own"] + intent["when"] + intent["order"]),
            "fact.advice": own["tells"] * intent["other"],
            "fact.instruction": rows["instructs"] * intent["other"],
            "wording.opens_in_order": own["opens"] * intent["order"],
        }
    return found, held[telling]


def score(
    index: Index, query: Query, eligible: Rows, meaning: Scores | None = None, *, is_keen: bool = False
) -> Scored:
    """`meaning` is for an index without vectors. `is_keen` also counts as related what may only bear on the query."""
    found, held = features(index, query, index.similarities(query.vector) if meaning is None else meaning)
    signals: dict[str, Scores] = {}
    for name, weight in fitted()["weights"].items():
        signal = name.partition(".")[0]
        signals[signal] = signals.get(signal, 0) + weight * found.get(name, np.zeros(len(index), np.float32))
    if is_keen and not index.is_knowledge:  # In a request, a long memory takes the room of several.
        signals["wording"] = signals["wording"] - _COST_OF_LENGTH * found["wording.length"]
    return Scored(signals, _related(index, query, found, held, is_keen) & eligible, held)


def _standardised(values: Scores) -> Scores:
    """Against the user's other memories, or while those are few, against chance."""
    count = len(values) + _AS_IF_SEEN
    centred: Scores = values - values.sum() / count
    return centred / np.sqrt((centred @ centred + _AS_IF_SEEN) / count)


def best_of(scored: Sequence[Scored]) -> Scored:
    """One ranking for several queries, in which the best matches of each come level. The first is the main one."""
    if len(found := [each for each in scored if each.related.any()] or scored[:1]) == 1:
        return found[0]
    totals = np.array([each.total for each in found])
    bests = np.array([total[each.related].max() for each, total in zip(found, totals, strict=True)])
    shifts = bests[0] - bests - 0.01 * np.arange(len(found))
    related = np.array([each.related for each in found])
    chosen = (totals + shifts[:, None] + 100 * related).argmax(axis=0)
    signals = {name: np.choose(chosen, [each.signals[name] for each in found]) for name in found[0].signals}
    signals["meaning"] = signals["meaning"] + shifts[chosen]
    return Scored(signals, np.asarray(related.any(axis=0)), found[0].holders)


def rank(index: Index, scored: Scored, eligible: Rows, limit: int) -> list[int]:
    """The best related rows, one for each text. A bare answer, such as "20 mg", brings its question."""
    rows = list(islice(_distinct(index, _best_first(np.flatnonzero(scored.related), scored.total), set()), limit))
    both: dict[int, None] = {}
    for row in _with_every_keyword(index, scored, rows):
        is_bare = index.is_answer[row] and index.rows["length"][row] <= SHORT_ANSWER and not index.rows["by_model"][row]
        asked = [int(index.before[row])] if is_bare and eligible[index.before[row]] else []
        both |= dict.fromkeys([_newest_repeat(index, scored, row), *asked])
    return list(both)[:limit]


def _holders(index: Index, keywords: Sequence[Keyword]) -> tuple[list[Keyword], NDArray[np.bool_]]:
    """The rarest of the keywords that occur at all, and the rows that hold each."""
    found = [each for each in zip(keywords, index.occurrences(keywords), strict=True) if len(each[1])]
    found = sorted(found, key=lambda each: len(each[1]))[:_MOST_KEYWORDS]
    held = np.zeros((len(found), len(index)), bool)
    for number, (_, rows) in enumerate(found):
        held[number, rows] = True
    return [keyword for keyword, _ in found], held


def _related(index: Index, query: Query, found: Mapping[str, Scores], held: NDArray[np.bool_], is_keen: bool) -> Rows:
    """Nothing, unless some memory stands out from chance. The more there are, the higher the best of them by chance."""
    meaning, lead, shared, bars = (
        found["meaning.all"],
        found["meaning.among_the_rest"],
        held.sum(axis=0),
        fitted()["bars"],
    )
    in_period, is_near = found.get("period.all", 0 * meaning) == 1, meaning >= bars["beside"]
    is_personal = query.intents["other"] + query.intents["follow"] < 0.5
    exact = _holders(index, [each for each in query.keywords if each.distinctive or each.capitalised])[1].any(axis=0)
    stands_out = (
        (meaning >= bars["alone"] + bars["growth"] * np.log10(len(index)))
        | (exact | (found["keywords.names"] > 0))
        | (shared > 0) & ((2 * shared >= query.topics) | is_near)
        | in_period
        & (is_near | (query.topics == 0) | (is_personal and query.topics < 3 and query.intents["own"] > 0.5))
    )
    joins = is_near | (shared > 0) | in_period | (found["answer.keywords"] > 0) | (lead >= bars["beside"])
    if is_keen:
        stands_out |= lead >= bars["keen"] * (not is_personal)
        joins |= lead > 0
    is_empty = (index.rows["length"] <= 2) & index.rows["by_model"] & (index.rows["position"] >= 0)  # "Noted."
    related: Rows = (stands_out | joins) & stands_out.any() & ~(is_empty & (shared == 0))
    return related


def _of_the_memory(index: Index) -> dict[str, Scores]:
    rows, by_model = index.rows, index.rows["by_model"]
    # An assistant repeats what the user said. Another person speaks of themselves, and has their own news.
    theirs, users = (rows["says_my"][side].sum() / max(side.sum(), 1) for side in (by_model, ~by_model))
    assistant, length = 1 - min(theirs / max(users, 0.01), 1), np.log1p(rows["characters"] * rows["variety"] / 80)
    found = {
        "damping": 0.44 / (1.3 + 0.9 * rows["length"] / max(rows["length"].mean(), 1)),
        "tells": rows["tells"] * assistant,
        "wording.length": length,
        "wording.short": rows["length"] <= SHORT_ANSWER,
        "wording.asks": rows["asking"],
        "wording.first_person": rows["first_person"] / 3,
        "wording.second_person": rows["second_person"] / 3,
        "opens": (index.before < 0) & (rows["position"] >= 0),
        "speaker.assistant": by_model * assistant,
        "speaker.at_length": by_model * assistant * length,
    }
    return {name: np.asarray(values, np.float32) for name, values in found.items()}


def _best_by(groups: NDArray[np.intp], values: Scores, size: int) -> Scores:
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


def _with_every_keyword(index: Index, scored: Scored, rows: list[int]) -> list[int]:
    """A drug or a code that the query names is among the results if any memory holds it, however it scored."""
    added: list[int] = []
    for holders in scored.holders:
        if len(added) < len(rows) // 2 and not holders[rows + added].any():
            seen = set(index.rows["wording"][rows + added].tolist())
            added += islice(
                _distinct(index, _best_first(np.flatnonzero(holders & scored.related), scored.total), seen), 1
            )
    for _ in added:
        holding = scored.holders[:, rows + added]
        sole_holder = holding[holding.sum(axis=1) == 1].any(axis=0)
        rows.pop(max(range(len(rows)), key=lambda at: (not sole_holder[at], at)))
    return rows + added


def _newest_repeat(index: Index, scored: Scored, row: int) -> int:
    if "whole" in index.records[row].metadata or index.is_answer[row]:  # A chunk or an answer means what it does there.
        return row
    repeats = np.flatnonzero((index.rows["wording"] == index.rows["wording"][row]) & scored.related)
    same = repeats[scored.signals["period"][repeats] >= scored.signals["period"][row]]
    return int(same[index.rows["created_at"][same].argmax()])
