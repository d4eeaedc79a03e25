"""Cutting a long text so that each part of it gets a vector of its own."""

import re

from adk_memory.privacy.placeholders import PLACEHOLDER

CHUNK_CHARACTERS = 800
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"[.!?]\s+|[。！？\n]", r"\s")]


def split_chunks(text: str) -> list[str]:
    """Pieces that join back into the text, cut at a paragraph, else a sentence, else a word."""
    chunks = []
    start = 0
    while len(text) - start > CHUNK_CHARACTERS:
        end = _cut(text, start + CHUNK_CHARACTERS // 2, start + CHUNK_CHARACTERS)
        chunks.append(text[start:end])
        start = end
    return [*chunks, text[start:]]


def _cut(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(text, earliest, latest)):
            return breaks[-1].end()
    bracket = text.rfind("[", earliest, latest)
    return bracket if bracket > 0 and PLACEHOLDER.match(text, bracket) else latest
