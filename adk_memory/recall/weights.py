"""The ranker's numbers, which training/ranking fits."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray


@cache
def fitted() -> dict[str, Any]:
    numbers: dict[str, Any] = json.loads(files("adk_memory.recall").joinpath("ranker.json").read_bytes())
    return numbers | {"common_words": frozenset(numbers["common_words"].split())}


def is_common(stem: str) -> bool:
    """Whether many people use the word, whatever they talk about."""
    return stem in fitted()["common_words"]


def chances(features: Mapping[str, NDArray[np.floating]], weights: Mapping[str, float]) -> NDArray[np.floating]:
    """Of a logistic model."""
    return np.asarray(0.5 + 0.5 * np.tanh(sum(weight * features[name] for name, weight in weights.items()) / 2))
