"""A request's contents: where recalled context goes, and what they already show."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory.adk.internals import is_for_this_call, static_prefix_length
from adk_memory.context.text import one_line
from adk_memory.entries import MemorySearchResult
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.turns import active_events, content_text

_QUOTED = re.compile(r"<<<BEGIN_QUOTED_AGENT_CONTENT>>>(.*)<<<END_QUOTED_AGENT_CONTENT>>>", re.DOTALL)


def user_messages(request: LlmRequest, events: Sequence[Event]) -> dict[str, int]:
    """The places that may take a block, by keys that hold from one request to the next. The current one is last."""
    messages = (e for e in reversed(active_events(events)) if e.author == "user" and is_a_message(e.content))
    said = list(islice(messages, len(request.contents) + 1))[::-1]  # The request has no room for earlier ones.
    ids = defaultdict(list)
    for event in said:
        ids[_opening(event.content)].append(event.id)
    places: dict[str, int] = {}
    for place in reversed(range(static_prefix_length(request), len(request.contents))):
        content = request.contents[place]
        if is_a_message(content) and not is_for_this_call(request, content):
            same = ids[_opening(content)]
            places.setdefault(same.pop() if same else _opening(content), place)
    in_order = dict(reversed(places.items()))
    if said and said[-1].id in in_order:  # What other agents said since has the user's role too.
        in_order[said[-1].id] = in_order.pop(said[-1].id)
    return in_order


def with_text(content: types.Content, text: str) -> types.Content:
    """A copy, as a request shares its contents with the session. The user's own words stay first, for other hooks."""
    return content.model_copy(update={"parts": [*(content.parts or []), types.Part(text=text)]})


def is_a_message(content: types.Content | None) -> bool:
    parts = (content and content.role != "model" and content.parts) or []
    return bool(parts) and not any(part.function_response for part in parts)


def _opening(content: types.Content | None) -> str:
    return (content and content.parts and content.parts[0].text) or ""


def shown_texts(contents: Sequence[types.Content]) -> set[str]:
    """Each turn and each result of a memory tool, on one line."""
    return {one_line(text) for content in contents for text in _texts(content)}


def is_shown(memory: MemorySearchResult, shown: set[str], session_id: str) -> bool:
    """A turn from another conversation may hide a different value behind the same words."""
    if memory.entry.metadata.session_id not in (None, session_id):
        return one_line(memory.text) in shown
    return shows(shown, memory.text, is_passage=memory.text != memory.entry.content)


def shows(shown: set[str], stored: str, *, is_passage: bool) -> bool:
    """A stored turn of this conversation differs from the live one only where it was redacted."""
    if (text := one_line(stored)) in shown:
        return True
    pieces = PLACEHOLDER.split(text)[:: PLACEHOLDER.groups + 1]
    if is_passage:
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
