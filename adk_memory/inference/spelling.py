"""A word's runs of letters, as rows of a trained table that says if it looks like a name, a town or a drug."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

ROW_BITS = 18
_LETTERS, _LONGEST_RUN = 20, 5
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def rows_of(words: Sequence[str]) -> NDArray[np.int64]:
    """For each word, the hashes of its runs of three to five letters, and two of the whole. Row 0 is padding."""
    marked = np.array([f"<{word.lower()}>" for word in words], f"U{_LETTERS}")
    letters = marked.view(np.uint32).reshape(-1, _LETTERS).astype(np.uint64)
    whole = (letters * np.cumprod(np.full(_LETTERS, _MIXER))).sum(axis=1, keepdims=True)
    runs, hashes = letters * _MIXER, [whole, whole * _MIXER]
    for length in range(2, _LONGEST_RUN + 1):
        last = letters[:, length - 1 :]
        runs = (runs[:, :-1] + last) * _MIXER * (last > 0)
        hashes += [runs] * (length > 2)
    return np.array(np.hstack(hashes) >> np.uint64(64 - ROW_BITS), np.int64)


def words_of(text: str, offsets: Sequence[tuple[int, int]], numbers: Sequence[int]) -> list[str]:
    """For each token, the whole word that it is a piece of."""
    starts = {number: start for number, (start, _) in zip(numbers[::-1], offsets[::-1], strict=True)}
    words = {number: text[starts[number] : end] for number, (_, end) in zip(numbers, offsets, strict=True)}
    return [words[number] for number in numbers]
