"""Which of a user's memories are on a topic. Unlike a search, this has to say where the matches end.

The unit is the exchange, embedded whole: "4 grand since Christmas" is about gambling only together with its reply.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from adk_memory.core.catalog import Catalog
from adk_memory.core.records import embedded_text
from adk_memory.core.search.everyday import EVERYDAY_EXCHANGES
from adk_memory.core.search.index import Index
from adk_memory.core.search.query import Keyword
from adk_memory.core.search.searcher import Asked
from adk_memory.core.search.signals import Scores
from adk_memory.core.words import telling_stems
from adk_memory.privacy.placeholders import as_plain_tags

Exchange = Sequence[int]
"""The rows of a user's turn and the replies to it, or of one note."""

_CANDIDATES, _SAMPLE = 300, 100
# In standard deviations above an unrelated exchange.
_ENOUGH = 2.8
_NAMED = 1.0
"""How far above enough an exchange is if one of its texts has all the topic's words."""
_ALL_THE_WORDS = 1.5
_IN_THE_REPLY = 0.7
_CARRIES_ON_FROM, _CARRIES_ON, _CARRIES_BACK = 1.5, 0.6, 0.3
_PERSON = r"\[PERSON_(?P<suffix>\w+)\]"
_INTRODUCTIONS = [
    re.compile(rf"(?P<who>\w+)(?:'s name)?[,:]? (?:(?:is|was) )?(?:called |named )?\(?{_PERSON}"),
    re.compile(rf"{_PERSON}(?:,| is| was) (?:my|our) (?P<who>[\w-]+)"),
]


async def rows_on(catalog: Catalog, index: Index, asked: Asked) -> list[int]:
    exchanges = _exchanges(index)
    held = _held(index, [each for each in asked.query.keywords if each.telling])
    words = _share_of_words(index, exchanges, held)
    nearness = index.similarities(asked.vector) / asked.calibration.noise
    score = await _meaning(catalog, index, asked, exchanges, nearness, words) + _ALL_THE_WORDS * words
    # The more exchanges there are, the higher the best of them by chance.
    enough = _ENOUGH + 0.5 * max(math.log10(len(exchanges) / 100), 0)
    names_it = held.all(axis=0) & bool(len(held))
    score = np.maximum(score, [(enough + _NAMED) * names_it[own].any() for own in exchanges])
    is_on = _with_follow_ups(index, exchanges, score) >= enough

    taken = {row for own, on in zip(exchanges, is_on, strict=True) if on for row in own}
    taken.update(source for row in list(taken) for source in index.derived.get(row, ()))
    taken.update(_about_the_same_people(index, taken, asked.text))
    return [row for own in exchanges if not taken.isdisjoint(own) for row in own]


def _exchanges(index: Index) -> list[Exchange]:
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


def _held(index: Index, keywords: Sequence[Keyword]) -> NDArray[np.bool_]:
    held = np.zeros((len(keywords), len(index)), bool)
    for own, rows in zip(held, index.occurrences(keywords), strict=True):
        own[rows] = True
    return held


def _share_of_words(index: Index, exchanges: Sequence[Exchange], held: NDArray[np.bool_]) -> Scores:
    """A rare word counts for more, and one that only the reply has for less."""
    holding = held.sum(axis=1)
    rarity = np.log1p((len(index) + len(EVERYDAY_EXCHANGES) - holding) / (holding + 0.5))
    weighted = held * np.where(index.rows["by_model"] & (index.rows["position"] >= 0), _IN_THE_REPLY, 1)
    return np.array([rarity @ weighted[:, own].max(axis=1) / (rarity.sum() or 1) for own in exchanges])


async def _meaning(
    catalog: Catalog, index: Index, asked: Asked, exchanges: Sequence[Exchange], nearness: Scores, words: Scores
) -> Scores:
    """The stored vectors choose the candidates. Everyday talk and a sample of the user's own show what chance gives."""
    promise = np.array([nearness[own].max() for own in exchanges]) + 2 * _ALL_THE_WORDS * words
    sample = list(range(0, len(exchanges), -(-len(exchanges) // _SAMPLE)))
    read = sorted({*np.argsort(-promise)[:_CANDIDATES].tolist(), *sample})
    texts = [_text(index, exchanges[each], nearness) for each in read]
    vectors = await catalog.embed_documents([*texts, *EVERYDAY_EXCHANGES], allow_zero=True)
    cosines = vectors @ await catalog.embed_query(as_plain_tags(asked.text))
    low, usual, high = np.percentile([*cosines[np.searchsorted(read, sample)], *cosines[len(read) :]], [16, 50, 84])
    meaning = np.zeros(len(exchanges))
    meaning[read] = (cosines[: len(read)] - usual) / max((high - low) / 2, asked.calibration.noise / 10)
    return meaning


def _text(index: Index, exchange: Exchange, nearness: Scores) -> str:
    """Of each side, the part that is nearest to the topic."""
    sides = defaultdict(list)
    for row in exchange:
        sides[index.rows["by_model"][row]].append(row)
    return "\n".join(embedded_text(index.records[max(rows, key=nearness.__getitem__)]) for rows in sides.values())


def _with_follow_ups(index: Index, exchanges: Sequence[Exchange], score: Scores) -> Scores:
    """Talk stays on a topic for a while without naming it again."""
    conversation = index.conversation[[own[0] for own in exchanges]]
    carried, is_next = np.clip(score - _CARRIES_ON_FROM, 0, _ENOUGH + _NAMED), conversation[1:] == conversation[:-1]
    forward, back = np.r_[0, carried[:-1] * is_next], np.r_[carried[1:] * is_next, 0]
    total: Scores = score + np.maximum(_CARRIES_ON * forward, _CARRIES_BACK * back)
    return total


def _about_the_same_people(index: Index, rows: set[int], topic: str) -> list[int]:
    """After "my ex, Tom", what is said of Tom is said of the ex. The last name may be a whole family's."""
    stems = telling_stems(topic)
    found = (match for row in rows for each in _INTRODUCTIONS for match in each.finditer(index.records[row].text))
    people = {match["suffix"] for match in found if stems and stems & telling_stems(match["who"])}
    names = [Keyword((index.vocabulary.pseudonym_term(each), *index.names.get(each, ())[:1])) for each in people]
    return [row for holders in index.occurrences(names) for row in holders.tolist()]
