"""What was said in confidence stays out of a request, unless the user brings it up."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.keywords import telling_stems
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.traits import Traits, scores
from adk_memory.recall.query import Query
from adk_memory.recall.signals import Rows, Scored, Scores

SENSITIVE = 0.5
_SURELY, _BORNE_OUT = 0.92, 1.15
_DELICATE, _CONFIDING = 0.4, 0.85
_TURNS_BEFORE, _TURNS_AFTER = 1, 3
_PLAINLY_ASKED, _ASKED, _NEAR_THE_BEST, _FAR_AHEAD = 5.0, 3.5, 1.0, 2.0
"""In standard deviations above chance."""


def confidences(index: Index) -> NDArray[np.intp]:
    """For each row, a number that it shares with the rest of one confidence, or -1.

    The turns around a secret give it away without being sensitive themselves, and so does a fact derived from it.
    """
    of_turn = np.full(index.turn.max() + _TURNS_AFTER + 2, -1)
    conversation_of_turn = np.full(len(of_turn), -1)
    conversation_of_turn[index.turn] = index.conversation
    chance = secrecy(index)
    for row in np.flatnonzero((chance > _BORNE_OUT) | (np.minimum(chance, index.traits.sensitive) > _SURELY)).tolist():
        near = np.arange(index.turn[row] - _TURNS_BEFORE, index.turn[row] + _TURNS_AFTER + 1)
        near = near[conversation_of_turn[near] == index.conversation[row]]
        of_turn[near] = of_turn[near].max() if of_turn[near].max() >= 0 else row
    numbers: NDArray[np.intp] = of_turn[index.turn]
    for fact, sources in index.derived.items():
        numbers[fact] = numbers[[fact, *sources]].max()
    return numbers


def secrecy(index: Index) -> Scores:
    """How likely each of the user's turns is to be a confidence, up to twice that if the next two turns bear it out."""
    sensitive, by_model = index.traits.sensitive, index.rows["by_model"] & (index.rows["position"] >= 0)
    reply = sensitive[index.after] * (index.after >= 0)
    following = np.maximum(reply, reply[index.after] * (index.after >= 0))
    chance: Scores = (sensitive + np.minimum(sensitive, following)) * ~by_model
    return chance


def withheld(index: Index, scored: Scored, query: Query, text: str) -> Rows:
    """A confidence opens to a query that is near it in meaning, and has its words or confides in turn.

    What only may be one is kept from general requests, unless it plainly bears on them.
    """
    numbers, is_personal = confidences(index), query.intents["other"] < 0.5
    rows = numbers >= 0
    best_other, [sensitivity] = scored.meaning[~rows].max(initial=0), _sensitivity([text])
    for number in np.unique(numbers[rows]):
        own = numbers == number
        meaning, words = scored.meaning[own].max(), scored.holders[:, own].any(axis=1).sum()
        lead, share = meaning - best_other, words / max(query.topics, 1)
        has_its_words = (share >= 0.75 and lead >= -_NEAR_THE_BEST) or (share >= 0.5 and lead >= _FAR_AHEAD)
        is_delicately_asked = sensitivity > _DELICATE and meaning >= _PLAINLY_ASKED and lead >= 0
        if is_delicately_asked or (meaning >= _ASKED and (has_its_words or sensitivity > _CONFIDING)):
            rows &= ~own
    if not is_personal:
        doubtful = np.flatnonzero((secrecy(index) > 0.7) & (scored.meaning < _PLAINLY_ASKED) & (numbers < 0))
        replies = index.after[doubtful]
        rows[doubtful] = rows[replies[replies >= 0]] = True
    return rows


def tellable(texts: Sequence[str], query: str) -> list[bool]:
    """For a back end that gives no scores: a sensitive text needs a query that confides too, or has its words."""
    *are_sensitive, is_confiding = (_sensitivity([*texts, query]) > SENSITIVE).tolist()
    asked = telling_stems(query)
    return [
        not sensitive or is_confiding or 2 * len(asked & telling_stems(text)) > len(asked)
        for text, sensitive in zip(texts, are_sensitive, strict=True)
    ]


def _sensitivity(texts: Sequence[str]) -> Scores:
    return Traits.of(scores("statement", texts, None)).sensitive
