"""What kind of thing a text says or asks: linear classifiers over its words and its vector.

training/traits makes the weights. Each classifier comes in two forms: one for the default embedder's vectors, and one
that reads the words alone.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from adk_memory.privacy.placeholders import as_plain_tags

Floats = NDArray[np.float32]

STANDING = ("allergy", "medicine", "health", "style", "identity", "diet", "household", "work", "preference")
"""What stays true of a user, the most needed first."""
SUBJECTS = (*STANDING, "detail", "other", "request", "ack")
"""The rest: something else about the user, something about another person, general talk, and "Got it."."""
MARKS = ("sensitive", "change", "retraction")
INTENTS = ("recap", "own", "said", "follow", "other")
"""Asks for the last conversation, for something of the user's, or for what the assistant said; leans on the turn
before; or none of these."""

Part = Literal["statement", "lead", "question"]
"""A `lead` is the turn before a statement, if it asked something. Its scores are added to the statement's."""

_TOKEN = re.compile(r"\[[a-z_]+\]|[^\W\d]+|\d+|\?")
_READ_CHARACTERS = 400


def features(text: str) -> set[str]:
    words = _TOKEN.findall(re.sub("['’]", "", as_plain_tags(text[:_READ_CHARACTERS]).lower()))
    words = ["0" if word.isdigit() else word for word in words]
    ends = [end for word in words if len(word) > 5 for end in (f"{word[:5]}-", f"-{word[-3:]}")]
    return {f"#{min(len(words).bit_length(), 5)}", *words, *ends, *map(" ".join, pairwise(["^", *words]))}


def feature_weight(count: int) -> float:
    """Keeps a long text from outvoting its own vector."""
    return float(count**-0.35)


def scores(part: Part, texts: Sequence[str], vectors: Floats | None) -> Floats:
    """A row for each text. Give vectors only if they are the default embedder's."""
    weights, rows = _weights(), _feature_rows()
    name = f"{part}.{'words' if vectors is None else 'both'}"
    by_feature, total = weights[f"{name}.features"], np.tile(weights[f"{name}.bias"], (len(texts), 1))
    for number, found in enumerate(map(features, texts)):
        total[number] += feature_weight(len(found)) * by_feature[[rows[each] for each in found if each in rows]].sum(0)
    return total if vectors is None else total + vectors @ weights[f"{name}.vector"]


@dataclass(frozen=True)
class Traits:
    """Probabilities, with a row for each text."""

    subjects: Floats
    sensitive: Floats
    change: Floats
    retraction: Floats

    @classmethod
    def of(cls, scores: Floats) -> Self:
        marks = 0.5 + 0.5 * np.tanh(scores[:, len(SUBJECTS) :].T / 2)
        return cls(softmax(scores[:, : len(SUBJECTS)]), *marks)

    def about(self, *subjects: str) -> Floats:
        chances: Floats = self.subjects[:, list(map(SUBJECTS.index, subjects))].sum(axis=1)
        return chances


def intents(text: str, vector: Floats | None) -> dict[str, float]:
    chances = softmax(scores("question", [text], None if vector is None else vector[None]))[0]
    return dict(zip(INTENTS, chances.tolist(), strict=True))


def is_familiar(word: str) -> bool:
    """Whether the training sentences have it, which hold common words and hardly any names."""
    return word in _feature_rows()


@cache
def frame_words() -> frozenset[str]:
    """The stems that standing facts are told with, such as "allergic" and "take", whatever they are about."""
    return frozenset(_weights()["frame"].tobytes().decode().split())


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with files("adk_memory.backends.vector").joinpath("traits.npz").open("rb") as file, np.load(file) as stored:
        return {name: stored[name] if "." not in name else stored[name].astype(np.float32) for name in stored}


@cache
def _feature_rows() -> dict[str, int]:
    return {feature: row for row, feature in enumerate(_weights()["features"].tobytes().decode().split("\n"))}
