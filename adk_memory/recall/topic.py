"""Which of a user's memories are on a topic. Unlike a search, this has to say where the matches end.

The unit is the exchange: "4 grand since Christmas" is about gambling only together with its reply. A logistic model,
fitted with the ranker, judges each twice. The second time it knows what the first made of the others.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.keywords import Keyword, telling_stems
from adk_memory.backends.vector.index import Index
from adk_memory.recall.query import Query
from adk_memory.recall.ranking import Scores, best_by, holders, standardised
from adk_memory.recall.weights import chances, fitted

Exchange = Sequence[int]
"""The rows of a user's turn and the replies to it, or of one note."""

_SEEDS = 8
_SURE = 0.8
"""An allergy is not lost to a guess."""
_PERSON = r"\[PERSON_(?P<suffix>\w+)\]"
_INTRODUCTIONS = [
    re.compile(rf"(?<![\w-])(?P<who>[\w-]+)(?:'s name)?[,:]? (?:(?:is|was) )?(?:called |named )?\(?{_PERSON}"),
    re.compile(rf"{_PERSON}(?:,| is| was) (?:my|our) (?P<who>[\w-]+)"),
]


def rows_on(index: Index, wordings: Sequence[Query]) -> set[int]:
    exchanges, rows, numbers = exchanges_in(index), set[int](), fitted()["topics"]
    for query in wordings:
        own = first_features(index, exchanges, query)
        first = chances(own, numbers["first"])
        bar = np.where((own["allergy"] > 0) & (own["words"] == 0), _SURE, numbers["bar"])
        is_on = chances(own | second_features(index, exchanges, first), numbers["second"]) >= bar
        taken = {row for number in np.flatnonzero(is_on | (own["names_it"] > 0)) for row in exchanges[number]}
        taken.update(source for row in list(taken) for source in index.derived.get(row, ()))
        rows.update(taken, _about_the_same_people(index, taken, query.text))
    return {row for own in exchanges if not rows.isdisjoint(own) for row in own}


def first_features(index: Index, exchanges: Sequence[Exchange], query: Query) -> dict[str, Scores]:
    rows, owner, sizes = index.rows, _owners(exchanges), np.array(list(map(len, exchanges)))
    firsts, by_model = [own[0] for own in exchanges], rows["by_model"] & (rows["position"] >= 0)
    meaning, held = index.similarities(query.vector), holders(index, [e for e in query.keywords if e.telling])[1]
    rarity = np.log1p((len(index) + 30 - held.sum(axis=1)) / (held.sum(axis=1) + 0.5)) / np.log1p(2 * len(index) + 60)
    words, near, on_its_side = rarity @ held / max(query.topics, 1), standardised(meaning), np.zeros(len(index))
    for side in (by_model, ~by_model):
        on_its_side[side] = standardised(meaning[side])

    def best(values: Scores) -> Scores:
        return best_by(owner, values + 3, len(exchanges)) - 3

    return {
        "one": np.ones(len(exchanges)),
        "meaning_behind_the_best": best(meaning) - meaning.max(),
        "near": best(near),
        "near_behind_the_best": best(near) - near.max(),
        "near_of_the_user": best(np.where(by_model, -3, near)),
        "near_on_average": np.bincount(owner, on_its_side) / sizes,
        "stands_out": np.maximum(best(near) - 2, 0),
        "words": best(words),
        "words_of_the_user": best(words * ~by_model),
        "names_it": best((held.sum(axis=0) == query.topics) * float(query.topics > 0)),
        "asks": rows["asking"][firsts] * 1.0,
        "length": np.log1p(rows["characters"][firsts] / 50),
        "length_of_the_reply": np.log1p(rows["characters"][[own[-1] for own in exchanges]] / 50),
        "allergy": best(rows["warns"] * 1.0),
    }


def second_features(index: Index, exchanges: Sequence[Exchange], first: Scores) -> dict[str, Scores]:
    """Talk stays on a topic without naming it again, and comes back to it in like words."""
    firsts, owner = [own[0] for own in exchanges], _owners(exchanges)
    goes_on = np.r_[False, np.diff(index.conversation[firsts]) == 0]
    before, alike = np.roll(first, 1) * goes_on, np.zeros(len(exchanges))
    middle = index.vectors(range(0, len(index), len(index) // 200 + 1)).mean(axis=0)
    for seed in np.argsort(-first)[:_SEEDS]:
        towards = index.vectors(exchanges[seed]).mean(axis=0) - middle
        likeness = np.bincount(owner, index.similarities(towards) - middle @ towards) / np.bincount(owner)
        alike = np.maximum(alike, first[seed] * likeness / (likeness[seed] + 1e-6) * (np.arange(len(first)) != seed))
    return {
        "before": before,
        "answers_it": before * index.is_answer[firsts],
        "says_little": before * (index.rows["length"][firsts] < 8),
        "tells_anew": before * index.rows["tells"][firsts],
        "after": np.roll(first * goes_on, -1),
        "alike": 4 * alike,
    }


def _owners(exchanges: Sequence[Exchange]) -> NDArray[np.intp]:
    """For each row, the number of its exchange."""
    return np.repeat(np.arange(len(exchanges)), list(map(len, exchanges)))[np.argsort(np.concatenate(exchanges))]


def exchanges_in(index: Index) -> list[Exchange]:
    """In the order of their conversations."""
    exchanges: list[list[int]] = []
    turn, by_model = index.turn, index.rows["by_model"]
    for row in np.argsort(turn, kind="stable").tolist():
        last = exchanges[-1][-1] if exchanges else None
        is_same_talk = last is not None and index.conversation[last] == index.conversation[row]
        if is_same_talk and (by_model[row] or turn[row] == turn[last]):
            exchanges[-1].append(row)
        else:
            exchanges.append([row])
    return list(exchanges)


def _about_the_same_people(index: Index, rows: set[int], topic: str) -> list[int]:
    """After "my ex, Tom", what is said of Tom is said of the ex. The last name may be a whole family's."""
    stems = telling_stems(topic)
    found = (match for row in rows for each in _INTRODUCTIONS for match in each.finditer(index.records[row].text))
    people = {match["suffix"] for match in found if stems and stems & telling_stems(match["who"])}
    names = [Keyword((index.vocabulary.pseudonym_term(each), *index.names.get(each, ())[:1])) for each in people]
    return [row for holders in index.occurrences(names) for row in holders.tolist()]
