"""Which of a user's memories are on a topic. Unlike a search, this has to say where the matches end.

The unit is the exchange, embedded whole: "4 grand since Christmas" is about gambling only together with its reply.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.keywords import Keyword, telling_stems
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.records import embedded_text
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.recall.query import Query, intents
from adk_memory.recall.ranking import Scores
from adk_memory.stores.vectors import unit_rows

Flags = NDArray[np.bool_]
Exchange = Sequence[int]
"""The rows of a user's turn and the replies to it, or of one note."""

_CANDIDATES, _SAMPLE = 100, 50
_BY_CHANCE, _FEWEST = 0.06, 10
"""How many unrelated exchanges may reach the bar, counting on at least so many in all."""
_IN_COMMON, _LEAST_SPREAD = 0.7, 0.002
_IN_THE_REPLY = 0.7
_MAY_FOLLOW, _FOLLOWS = 0.15, 0.4
# Scores are in standard deviations above an unrelated exchange.
_ALIKE, _MOST_ALIKE, _LEANING, _BACKWARDS, _SURE = 0.75, 3.0, 1.0, 0.5, 2.0
_PERSON = r"\[PERSON_(?P<suffix>\w+)\]"
_INTRODUCTIONS = [
    re.compile(rf"(?<![\w-])(?P<who>[\w-]+)(?:'s name)?[,:]? (?:(?:is|was) )?(?:called |named )?\(?{_PERSON}"),
    re.compile(rf"{_PERSON}(?:,| is| was) (?:my|our) (?P<who>[\w-]+)"),
]

EVERYDAY_EXCHANGES = (
    "I left my umbrella at the library again.\nThey usually keep lost things at the desk for a month.",
    "My bicycle chain keeps slipping.\nIt may have stretched. A shop can measure it.",
    "I painted the fence on Saturday.\nWell done. Give it two dry days.",
    "Our train was late, so we missed the first act.\nWhat a shame. You may be due a refund.",
    "I prefer the window seat.\nNoted.",
    "Can you make this paragraph shorter?\nHere is a version at half the length.",
    "My neighbour keeps bees and gave us a jar.\nHow kind of them.",
    "Thanks, that clears it up.\nYou are welcome.",
    "I have a cold and my nose will not stop.\nRest, and drink plenty.",
    "I take my tea without sugar now.\nGot it.",
    "What time do you close today?\nAt six.",
    "My printer is out of toner.\nShall I order the same cartridge?",
    "We are having soup tonight.\nThat sounds good in this weather.",
    "I could not sleep for the wind.\nI am sorry. I hope tonight is calmer.",
    "I need to change the time of my booking.\nOf course. Which day suits you?",
    "My cousin is learning the trumpet.\nThat takes patience from everyone.",
    "I think I was charged twice.\nLet me look. One of the two is only a hold.",
    "The page will not load for me.\nTry again in a private window.",
    "I started a book about glaciers.\nHow are you finding it?",
    "Hello again.\nHello. What can I do for you?",
    "I have been worrying about the presentation.\nWould it help to go through it once?",
    "My elbow is stiff after the badminton.\nGo easy on it for a few days.",
    "I keep forgetting to water the ferns.\nA weekly reminder might help.",
    "Yes, go ahead.\nDone.",
    "I used to collect stamps when I was small.\nDo you still have them?",
    "We bought blue curtains in the end.\nA good choice for a bright room.",
    "I am out of the office until noon.\nUnderstood.",
    "How long do I boil an egg?\nAbout seven minutes for a firm one.",
    "My parcel has not arrived.\nIt is out for delivery now.",
    "I walked to the harbour and back.\nThat is a good distance.",
    "A friend of mine tunes pianos.\nThat is a rare trade.",
    "I feel much better today.\nI am glad to hear it.",
)
"""Made-up exchanges on nothing in particular. They show how near to a topic chance alone brings talk."""

EVERYDAY_TOPICS = (
    *("my job", "my family", "my holiday", "my health", "the money", "my car", "my friend", "the weather"),
    *("my hobbies", "what I eat", "my school", "the meeting", "my home", "my plans", "the shopping", "my phone"),
)
"""What these have in common says that a topic is personal, and not which topic it is."""


async def rows_on(catalog: Catalog, index: Index, wordings: Sequence[Query]) -> set[int]:
    exchanges, rows, embedded = _exchanges(index), set[int](), dict[str, Scores]()
    common = np.mean([await catalog.embed_query(each) for each in EVERYDAY_TOPICS], axis=0)
    for asked in wordings:
        is_on = await _are_on(catalog, index, exchanges, asked, common, embedded)
        taken = {row for own, on in zip(exchanges, is_on, strict=True) if on for row in own}
        taken.update(source for row in list(taken) for source in index.derived.get(row, ()))
        rows.update(taken, _about_the_same_people(index, taken, asked.text))
    return {row for own in exchanges if not rows.isdisjoint(own) for row in own}


async def _are_on(
    catalog: Catalog,
    index: Index,
    exchanges: Sequence[Exchange],
    asked: Query,
    common: Scores,
    embedded: dict[str, Scores],
) -> Flags:
    """The wordings of a topic read mostly the same texts, so they share `embedded`."""
    held = _held(index, [each for each in asked.keywords if each.telling])
    words = _share_of_words(index, exchanges, held)
    nearness = index.similarities(asked.vector)
    read, is_usual = _worth_reading(np.array([nearness[own].max() for own in exchanges]) + 3 * words)
    # Everyday talk and a sample of the user's own show what chance gives.
    texts = [*(_text(index, exchanges[each], nearness) for each in read), *EVERYDAY_EXCHANGES]
    if new := [text for text in texts if text not in embedded]:
        embedded.update(zip(new, await catalog.embed_documents(new, allow_zero=True), strict=True))
    vectors = np.array([embedded[text] for text in texts])
    usual = vectors[np.r_[is_usual, [True] * len(EVERYDAY_EXCHANGES)]]
    vectors, topic = vectors[: len(read)], as_plain_tags(asked.text)
    aim = np.mean([await catalog.embed_query(each) for each in (topic, f"Tell me about {topic}")], axis=0)
    middle = np.median(usual @ common)

    def aimed(each: Scores) -> Scores:
        """Whatever is personal is near to every personal topic."""
        near: Scores = each @ aim - _IN_COMMON * np.maximum(each @ common, middle)
        return near

    score, alike = words.copy(), np.zeros(len(exchanges))
    score[read] += _above_chance(aimed(vectors), aimed(usual), _LEAST_SPREAD)
    alike[read[1:]] = _alike_to_the_last(vectors, usual) * (np.diff(read) == 1)
    # The more exchanges there are, the higher the best of them by chance.
    bar = NormalDist().inv_cdf(1 - _BY_CHANCE / max(len(exchanges), _FEWEST))
    names_it = held.sum(axis=0) == max(len(held), 1)
    is_on = (score >= bar) | [names_it[own].any() for own in exchanges]
    is_on = _with_follow_ups(index, exchanges, is_on, bar - score, alike)
    warns = np.array([index.rows["warns"][own].any() for own in exchanges])
    is_on[warns & (words == 0) & (score < bar + _SURE)] = False  # An allergy is not lost to a guess.
    return is_on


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


def _held(index: Index, keywords: Sequence[Keyword]) -> Flags:
    held = np.zeros((len(keywords), len(index)), bool)
    for own, rows in zip(held, index.occurrences(keywords), strict=True):
        own[rows] = True
    return held


def _share_of_words(index: Index, exchanges: Sequence[Exchange], held: Flags) -> Scores:
    """A rare word counts for more, and one that only the reply has for less."""
    holding = held.sum(axis=1)
    rarity = np.log1p((len(index) + len(EVERYDAY_EXCHANGES) - holding) / (holding + 0.5))
    weighted = held * np.where(index.rows["by_model"] & (index.rows["position"] >= 0), _IN_THE_REPLY, 1)
    return np.array([rarity @ weighted[:, own].max(axis=1) / (rarity.sum() or 1) for own in exchanges])


def _worth_reading(promise: Scores) -> tuple[NDArray[np.intp], Flags]:
    """The most promising exchanges by their stored vectors, and an even sample. Says which are of the sample."""
    beside = np.maximum(np.r_[promise[1:], -np.inf], np.r_[-np.inf, promise[:-1]])
    sample = np.arange(0, len(promise), math.ceil(len(promise) / _SAMPLE))
    read = np.union1d(np.argsort(-promise - np.maximum(promise, beside))[:_CANDIDATES], sample)
    return read, np.isin(read, sample)


def _above_chance(values: Scores, by_chance: Scores, least_spread: float) -> Scores:
    low, middle, high = np.percentile(by_chance, [16, 50, 84])
    above: Scores = (values - middle) / max((high - low) / 2, least_spread)
    return above


def _alike_to_the_last(vectors: Scores, usual: Scores) -> Scores:
    """For each vector but the first, leaving out what all talk has in common."""
    vectors, usual = (unit_rows(each - usual.mean(axis=0), allow_zero=True) for each in (vectors, usual))
    pairs = (usual @ usual.T)[np.triu_indices(len(usual), 1)]
    return np.clip(_above_chance((vectors[1:] * vectors[:-1]).sum(axis=1), pairs, 0.01), 0, _MOST_ALIKE)


def _text(index: Index, exchange: Exchange, nearness: Scores) -> str:
    """Of each side, the part that is nearest to the topic."""
    sides = defaultdict(list)
    for row in exchange:
        sides[index.rows["by_model"][row]].append(row)
    return "\n".join(embedded_text(index.records[max(rows, key=nearness.__getitem__)]) for rows in sides.values())


def _with_follow_ups(index: Index, exchanges: Sequence[Exchange], is_on: Flags, lack: Scores, alike: Scores) -> Flags:
    """Talk stays on a topic without naming it again. How well it joins on makes up for what its own score lacks."""
    firsts = [own[0] for own in exchanges]

    def credit(number: int, neighbour: int) -> float:
        if not 0 <= number < len(firsts) or index.conversation[firsts[number]] != index.conversation[firsts[neighbour]]:
            return -math.inf
        later = max(number, neighbour)
        follows = intents(index.records[firsts[later]].text)["follow"]
        if number == later and follows > _FOLLOWS and index.is_answer[firsts[later]]:
            return math.inf  # "Yes, do it" has no topic but the question's.
        joins_on = float(_ALIKE * alike[later] + _LEANING * (follows > _MAY_FOLLOW))
        return joins_on if number == later else _BACKWARDS * joins_on

    waiting = np.flatnonzero(is_on).tolist()
    while waiting:
        taken = waiting.pop()
        for number in (taken - 1, taken + 1):
            if (own := credit(number, taken)) > 0 and own >= lack[number] and not is_on[number]:
                is_on[number] = True
                waiting.append(number)
    return is_on


def _about_the_same_people(index: Index, rows: set[int], topic: str) -> list[int]:
    """After "my ex, Tom", what is said of Tom is said of the ex. The last name may be a whole family's."""
    stems = telling_stems(topic)
    found = (match for row in rows for each in _INTRODUCTIONS for match in each.finditer(index.records[row].text))
    people = {match["suffix"] for match in found if stems and stems & telling_stems(match["who"])}
    names = [Keyword((index.vocabulary.pseudonym_term(each), *index.names.get(each, ())[:1])) for each in people]
    return [row for holders in index.occurrences(names) for row in holders.tolist()]
