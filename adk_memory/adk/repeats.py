"""Finds the memories and passages that a request already shows."""

import re
from collections.abc import Iterator, Mapping, Sequence

from google.genai import types

from adk_memory.context.text import one_line
from adk_memory.events import content_text
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.tools.user_memory import Recollection

_QUOTED = re.compile(r"<<<BEGIN_QUOTED_AGENT_CONTENT>>>(.*)<<<END_QUOTED_AGENT_CONTENT>>>", re.DOTALL)


def shown_texts(contents: Sequence[types.Content]) -> set[str]:
    """Each turn and each result of a memory tool, on one line."""
    return {one_line(text) for content in contents for text in _texts(content)}


def is_shown(memory: Recollection, shown: set[str], session_id: str) -> bool:
    text = one_line(memory.text)
    if text in shown:
        return True
    # A stored turn of this conversation differs from the live one only where it was redacted. One from another
    # conversation may hide a different value behind the same words.
    if memory.session_id not in (None, session_id):
        return False
    pieces = PLACEHOLDER.split(text)[:: PLACEHOLDER.groups + 1]
    if memory.is_passage:
        pieces = ["", *pieces, ""]
    longest = max(pieces, key=len)
    return len(pieces) > 1 and any(_fits(pieces, live) for live in shown if longest in live)


def _fits(pieces: Sequence[str], text: str) -> bool:
    """Whether the text is the pieces in order, with anything between them."""
    first, *middle, last = pieces
    if not text.startswith(first):
        return False
    position = len(first)
    for piece in middle:
        if (found := text.find(piece, position)) < 0:
            return False
        position = found + len(piece)
    return text.endswith(last, position)


def _texts(content: types.Content) -> Iterator[str]:
    yield content_text(content)
    for part in content.parts or []:
        yield from _QUOTED.findall(part.text or "")  # Another agent's turn.
        if part.function_response:
            yield from _result_texts(part.function_response.response)


def _result_texts(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        if isinstance(text := value.get("text"), str):
            yield text
        for name in ("memories", "conversations", "turns", "passages"):
            yield from _result_texts(value.get(name))
    elif isinstance(value, list):
        for item in value:
            yield from _result_texts(item)
