"""Where recalled context goes in a request: on the message that it was recalled for, and there it stays.

A message of its own would follow a user's message or a tool's result, which several providers refuse. One that moved
on with each turn would change the messages that a provider has cached.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory.adk.internals import is_for_this_call, static_prefix_length
from adk_memory.events import active_events


def user_messages(request: LlmRequest, events: Sequence[Event]) -> dict[str, int]:
    """The places that may take a block, by keys that hold from one request to the next. The current one is last."""
    messages = (e for e in reversed(active_events(events)) if e.author == "user" and _is_a_message(e.content))
    said = list(islice(messages, len(request.contents) + 1))[::-1]  # The request has no room for earlier ones.
    ids = defaultdict(list)
    for event in said:
        ids[_opening(event.content)].append(event.id)
    places: dict[str, int] = {}
    for place in reversed(range(static_prefix_length(request), len(request.contents))):
        content = request.contents[place]
        if _is_a_message(content) and not is_for_this_call(request, content):
            same = ids[_opening(content)]
            places.setdefault(same.pop() if same else _opening(content), place)
    in_order = dict(reversed(places.items()))
    if said and said[-1].id in in_order:  # What other agents said since has the user's role too.
        in_order[said[-1].id] = in_order.pop(said[-1].id)
    return in_order


def with_text(content: types.Content, text: str) -> types.Content:
    """A copy, as a request shares its contents with the session. The user's own words stay first, for other hooks."""
    return content.model_copy(update={"parts": [*(content.parts or []), types.Part(text=text)]})


def _is_a_message(content: types.Content | None) -> bool:
    parts = (content and content.role != "model" and content.parts) or []
    return bool(parts) and not any(part.function_response for part in parts)


def _opening(content: types.Content | None) -> str:
    return (content and content.parts and content.parts[0].text) or ""
