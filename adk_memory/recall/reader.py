"""The fact reader: a small model that marks what a turn states, and says how one statement bears on another.

docs/models.md has its model card.
"""

import base64
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from operator import itemgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.keywords import digest
from adk_memory.inference import TokenLogits, load_encoder
from adk_memory.inference.source import FACT_READER
from adk_memory.privacy.placeholders import PLACEHOLDER, as_plain_tags
from adk_memory.recall.periods import days_in

Floats = NDArray[np.float32]
Span = tuple[int, int]

WHO = (
    *("user", "mother", "father", "wife", "husband", "partner", "son", "daughter", "child", "sister", "brother"),
    *("grandmother", "grandfather", "relative", "friend", "colleague", "neighbour", "client", "dog", "cat", "pet"),
    "someone else",
)
CATEGORIES = (
    *("allergy", "medicine", "health", "style", "diet", "identity", "household", "work", "money", "setup"),
    *("preference", "plan"),
)
"""The most needed first."""
VITAL = CATEGORIES[:3]
HEADS = {
    "clause": ("outside", "begins", "inside"),
    "part": ("name", "length", "stale"),
    "who": WHO,
    "category": CATEGORIES,
    "flag": ("end", "days", "months", "secret"),
    "relation": ("beside", "repeats", "replaces"),
    "vector": tuple(map(str, range(64))),
}

_READ_CHARACTERS, _COMPARED_CHARACTERS, _CONTEXT_CHARACTERS = 8000, 140, 60
_LEANING = np.array([-0.5, 0, 0], np.float32)
"""Towards marking a word, as a lost allergy is worse than a stray line."""
_LEAST_CHANCE = {True: 0.4, False: 0.6}
"""For what is vital, and for the rest."""
_SURE = 0.6
_WORD = r'[^\s.,;:!?()"“”«»>]'
_OPENING = re.compile(rf"(?:^|(?<=[.,;:!?] )|(?<=\n))(?!(?:and|but|so|y|pero) ){_WORD}*(?: {_WORD}*){{,4}}\Z")
_CLOSING = re.compile(rf"{_WORD}*(?: {_WORD}+){{,6}}(?=[.,;:!?]\B|\n|(?<=.)\Z)")
_WEEKS, _MONTHS = 45, 365


@dataclass(frozen=True, slots=True)
class Clause:
    """A fact as it is stored with its turn: places in the redacted text and labels, but no word."""

    key: str
    """Follows from its words, so that nothing points at it any more once they are corrected."""
    span: Span
    category: str
    about: str = "user"
    name: Span | None = None
    """Of the drug, the job or the tool."""
    stale: Span | None = None
    """An earlier value that it mentions."""
    asked: str | None = None
    """The id of the turn before, if it is a bare answer to that."""
    is_end: bool = False
    """It says only that something is over."""
    is_confided: bool = False
    days: int | None = None
    """After which it runs out."""
    chance: float = 1.0
    vector: str = ""
    replaces: Mapping[str, float] = field(default_factory=dict)
    """By the ids of other facts, the chance that the later of the two replaces or ends the earlier."""
    repeats: Sequence[str] = ()

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**stored)

    def as_json(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items() if value}


Reading = tuple[Clause, dict[str, float]]
"""With the chance that it is about each of `WHO`."""


def read(text: str, lead: str = "", *, is_a_fact: bool = False) -> list[Reading]:
    """The clauses of a redacted text that say something lasting. Blocks on the model."""
    found = _classify(text[:_READ_CHARACTERS], lead)
    if not (offsets := found.offsets):
        return []
    heads, readings = _split(found.logits), dict[str, Reading]()
    marks = _softmax(heads["clause"])
    clauses = [slice(0, len(offsets))] if is_a_fact else _clauses(marks, found.words)
    edges = [0, *(at for each in clauses for at in (offsets[each][0][0], offsets[each][-1][1])), len(text)]
    for number, tokens in enumerate(clauses):
        chance = 1.0 if is_a_fact else float(1 - marks[tokens, 0].mean())
        mean = {head: values[tokens].mean(axis=0) for head, values in heads.items()}
        category = CATEGORIES[mean["category"].argmax()]
        start, end = _whole_tags(text, *_whole_phrase(text, *edges[2 * number : 2 * number + 4]))
        if chance < _LEAST_CHANCE[category in VITAL] or not any(map(str.isalnum, text[start:end])):
            continue
        name, length, stale = (
            _part(text, each[tokens], offsets[tokens], found.words[tokens]) for each in heads["part"].T
        )
        flags = dict(zip(HEADS["flag"], _sigmoid(mean["flag"]).tolist(), strict=True))
        clause = Clause(
            key=digest(as_plain_tags(text[start:end]), len(readings))[:8],
            span=(start, end + (text[end : end + 1] in (".", "!"))),
            category=category,
            name=name,
            stale=stale,
            is_end=flags["end"] > _SURE,
            is_confided=flags["secret"] > 0.3,
            days=None if category == "allergy" else _days(length and text[slice(*length)], flags),
            chance=round(chance, 2),
            vector=base64.b64encode((127 * mean["vector"] / np.linalg.norm(mean["vector"])).astype(np.int8)).decode(),
        )
        readings[clause.key] = clause, dict(zip(WHO, _softmax(mean["who"]).tolist(), strict=True))
    return list(readings.values())


def compare(later: str, earlier: Sequence[str], before: str = "") -> list[dict[str, float]]:
    """For each earlier clause, the chances that the later stands `beside` it, `repeats` it or `replaces` it."""
    lead, listed = comparison(later, earlier, before)
    found, ends = _classify("".join(listed), lead), np.cumsum(list(map(len, listed)))
    owners, logits = (
        np.searchsorted(ends, [start for start, _ in found.offsets], "right"),
        _split(found.logits)["relation"],
    )
    chances = (_softmax(logits[owners == number].mean(axis=0)).tolist() for number in range(len(earlier)))
    return [dict(zip(HEADS["relation"], each, strict=True)) for each in chances]


def comparison(later: str, earlier: Sequence[str], before: str) -> tuple[str, list[str]]:
    """The lead and the pieces of the text that the model reads for that. `before` led up to the later clause."""
    context = before[-_CONTEXT_CHARACTERS:].partition(" ")[2] if len(before) > _CONTEXT_CHARACTERS else before
    return f"{context} || {later[:_COMPARED_CHARACTERS].rstrip('.!')}", [
        f" # {each[:_COMPARED_CHARACTERS].rstrip('.!')}" for each in earlier
    ]


def with_subject(lead: str, subject: str | None) -> str:
    """Tells the model whom the user last spoke of, as they may go on without saying so again."""
    return f"{lead} ({subject})" if subject and subject != "user" else lead


def _classify(text: str, lead: str) -> TokenLogits:
    # A pseudonym's random letters would only distract, and invisible characters in their place keep the offsets.
    plain = PLACEHOLDER.sub(lambda match: f"[{match['type']}".ljust(len(match[0]) - 1, "\u200b") + "]", text)
    return load_encoder(FACT_READER).classify([plain], window=200, overlap=32, lead=as_plain_tags(lead[-400:]))[0]


def _split(logits: Floats) -> dict[str, Floats]:
    return dict(
        zip(HEADS, np.split(logits, np.cumsum([len(each) for each in HEADS.values()])[:-1], axis=1), strict=True)
    )


def _clauses(marks: Floats, words: Sequence[int]) -> list[slice]:
    """The likeliest way to mark the words, in which nothing is inside a clause that has not begun."""
    firsts = [at for at, word in enumerate(words) if not at or word != words[at - 1]]
    best: list[tuple[float, tuple[Any, ...]]] = [(0.0, ()), (-math.inf, ())]  # Ending outside a clause, and in one.
    for outside, begins, inside in (np.log(marks[firsts] + 1e-6) + _LEANING).tolist():
        either = max(best, key=itemgetter(0))
        going_on = max((either[0] + begins, (1, either[1])), (best[1][0] + inside, (2, best[1][1])), key=itemgetter(0))
        best = [(either[0] + outside, (0, either[1])), going_on]
    path, clauses, end = max(best, key=itemgetter(0))[1], list[slice](), len(words)
    for first in reversed(firsts):
        mark, path = path
        clauses += [slice(first, end)] if mark == 1 else []
        end = end if mark == 2 else first
    return clauses[::-1]


def _part(text: str, logits: Floats, offsets: Sequence[Span], words: Sequence[int]) -> Span | None:
    """The run of whole words around the surest token."""
    if logits[peak := int(logits.argmax())] < 0:
        return None
    first, last = peak, peak
    while first and (logits[first - 1] > 0 or words[first - 1] == words[first]):
        first -= 1
    while last + 1 < len(logits) and (logits[last + 1] > 0 or words[last + 1] == words[last]):
        last += 1
    return _whole_tags(text, offsets[first][0], offsets[last][1])


def _whole_phrase(text: str, before: int, start: int, end: int, after: int) -> Span:
    """A few words short of a stop, a clause may lack its object or its "not". `before` and `after` are the others."""
    opening, closing = _OPENING.search(text, max(before, start - 40), start), _CLOSING.match(text, end, after + 1)
    return opening.start() if opening else start, closing.end() if closing and closing.end() <= after else end


def _whole_tags(text: str, start: int, end: int) -> Span:
    touched = [each.span() for each in PLACEHOLDER.finditer(text, max(start - 50, 0), end + 50)]
    touched = [(first, last) for first, last in touched if first < end and last > start]
    return min([start, *(first for first, _ in touched)]), max([end, *(last for _, last in touched)])


def _days(length: str | None, flags: Mapping[str, float]) -> int | None:
    """Where no length was said, it is the longest that such things last."""
    if flags["days"] + flags["months"] < (0.5 if length else _SURE):
        return None
    return (days_in(length) if length else None) or (_WEEKS if flags["days"] > flags["months"] else _MONTHS)


def _softmax(logits: Floats) -> Floats:
    powers: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def _sigmoid(logits: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)
