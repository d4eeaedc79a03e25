"""A text to learn from, and the ways in which people would type it otherwise."""

import random
import re
from dataclasses import dataclass, replace
from itertools import groupby

from adk_memory.privacy.detect.views import plain_spelling

NUMBERED = ("SSN", "MRN", "HEALTH_PLAN", "ACCOUNT", "CREDIT_CARD", "LICENSE", "DEVICE", "VEHICLE", "ID")
NAMED = ("PERSON", "LOCATION", "ADDRESS", "FACILITY", "ORGANIZATION")
LABELS = ("O", *NAMED, "DATE", "USERNAME", "SECRET", "PHONE", "EMAIL", "URL", *NUMBERED, "MEDICINE")
"""MEDICINE is a drug or an allergen. It stays, as O does, but is worse to lose."""
ANY = " ".join(LABELS)

Piece = tuple[str, str]
"""A stretch of text, and the labels of which any one is right for it, with spaces between."""


@dataclass(frozen=True)
class Example:
    pieces: tuple[Piece, ...]
    lead: str = ""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    @property
    def names_any(self) -> bool:
        return any(label in NAMED for _, label in self.pieces)


def from_spans(text: str, spans: list[tuple[int, int, str]]) -> Example:
    """Where spans overlap, the later one counts."""
    labels = ["O"] * len(text)
    for start, end, label in spans:
        labels[start:end] = [label] * (end - start)
    starts = [at for at in range(len(text)) if at == 0 or labels[at] != labels[at - 1]]
    return Example(tuple((text[a:b], labels[a]) for a, b in zip(starts, [*starts[1:], len(text)], strict=True)))


def with_medicines(example: Example, medicines: set[str], either: set[str]) -> Example:
    """Labels the medicines that are written out in it. Some words, such as "milk", may be an allergen or not."""

    def pieces(text: str) -> list[Piece]:
        labels = [(word, "MEDICINE" if word.lower() in medicines else "O") for word in re.split(r"(\w+)", text)]
        labels = [(word, "O MEDICINE" if word.lower() in either else label) for word, label in labels]
        return [("".join(word for word, _ in run), label) for label, run in groupby(labels, lambda each: each[1])]

    split = (pieces(text) if label == "O" else [(text, label)] for text, label in example.pieces)
    return replace(example, pieces=tuple(piece for each in split for piece in each))


def varied(examples: list[Example], rng: random.Random) -> list[Example]:
    """Some are joined into longer texts, some get a turn before that has no bearing, and all are retyped."""
    result, waiting = [], rng.sample(examples, len(examples))
    while waiting:
        example, length = waiting.pop(), rng.choices([0, 100, 400], [90, 7, 3])[0]
        while waiting and not (example.lead or waiting[-1].lead) and len(example.text) < length:
            gap = "\n" if rng.random() < 0.3 or example.text[-1] not in ".?!" else " "
            example = Example((*example.pieces, (gap, "O"), *waiting.pop().pieces))
        if example.lead and rng.random() < 0.25:
            example = replace(example, lead=f"{rng.choice(examples).text[-70:]} {example.lead}")
        elif not example.lead and len(example.text) <= 120 and rng.random() < 0.08:
            example = replace(example, lead=rng.choice(examples).text[-100:])
        result.append(_retyped(example, rng))
    return result


def _retyped(example: Example, rng: random.Random) -> Example:
    case = rng.choices([str, str.lower, str.upper, _title], [69, 25, 3, 3])[0]
    is_sloppy, is_unpunctuated = rng.random() < 0.1, rng.random() < 0.1

    def retyped(text: str, label: str) -> str:
        text = re.sub(r"[,.?!](?= |$)", "", text) if is_unpunctuated and label == "O" else text
        if is_sloppy:
            text = re.sub(r"[A-Za-z]{4,}", lambda word: _typo(word[0], rng) if rng.random() < 0.2 else word[0], text)
        return case(plain_spelling(text))

    return replace(example, pieces=tuple((retyped(text, label), label) for text, label in example.pieces))


def _title(text: str) -> str:
    return re.sub(r"(?<![\w'])[a-z]", lambda letter: letter[0].upper(), text)


def _typo(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    head, first, second, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    slips = [second, second + first, first * 2 + second, rng.choice("aeiounrst") + second]
    return rng.choice([word.capitalize(), *(head + slip + tail for slip in slips)])
