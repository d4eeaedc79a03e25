"""Keeps what was erased or corrected in memory out of the history of a conversation that goes on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory import toolkit
from adk_memory.adk.contents import is_a_message, user_messages
from adk_memory.adk.internals import is_for_this_call
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.erasure import CLOCK_SKEW
from adk_memory.turns import active_events, content_text, to_turns

NOTICE = "(Left out here: it was erased or corrected. Do not guess what it said.)"


async def taken_back(conversation: Conversation, events: Sequence[Event], removed_at: float) -> dict[str, str | None]:
    """By the id of each event that must not be sent as it is, the words that took its place, if any."""
    earlier = [event for event in active_events(events) if event.timestamp < removed_at + CLOCK_SKEW]
    results = {event.id: [each.response for each in event.get_function_responses()] for event in earlier}
    found = {id: list(_ids_in(each)) for id, each in results.items()}
    turns = {conversation.entry_id(turn): turn for turn in to_turns(earlier)}
    gone = await conversation.taken_back(turns, {id for ids in found.values() for id in ids}, removed_at)
    return {
        **{id: None for id, ids in found.items() if not gone.keys().isdisjoint(ids)},
        **{turns[id].id: words for id, words in gone.items() if id in turns},
        # A request to forget something names it.
        **dict.fromkeys(_requests_to_forget(earlier, results)),
    }


def withhold(request: LlmRequest, events: Sequence[Event], taken: Mapping[str, str | None]) -> None:
    """An exchange goes as a whole, since its tool calls and thinking may repeat it. The current one stays."""
    exchanges, contents = _exchanges(events), [[each] for each in request.contents]
    starts = sorted((place, id) for id, place in user_messages(request, events).items() if id in exchanges)
    for (start, id), (end, _) in pairwise(starts):
        if not taken.keys().isdisjoint(exchanges[id]):
            message = types.UserContent(taken[id] or NOTICE) if id in taken else request.contents[start]
            reply = next(filter(None, map(taken.get, exchanges[id][1:])), NOTICE)
            contents[start:end] = [[each] * is_for_this_call(request, each) for each in request.contents[start:end]]
            contents[start] = [message, types.ModelContent(reply)]
    times = [event.timestamp for event in events if event.id in taken]
    for summary in filter(None, (event.actions.compaction for event in events)):
        text = content_text(summary.compacted_content)
        if text and any(summary.start_timestamp <= at <= summary.end_timestamp for at in times):
            contents = [[_without(text, each) for each in own] for own in contents]
    request.contents = [each for own in contents for each in own]


def _without(text: str, content: types.Content) -> types.Content:
    return content.model_copy(update={"parts": [types.Part(text=NOTICE)]}) if text in content_text(content) else content


def _exchanges(events: Sequence[Event]) -> dict[str, list[str]]:
    """By the id of each of the user's messages, its own and those of the events that followed it."""
    exchanges, message = defaultdict(list), ""
    for event in active_events(events):
        message = event.id if event.author == "user" and is_a_message(event.content) else message
        exchanges[message].append(event.id)
    return dict(exchanges)


def _requests_to_forget(events: Sequence[Event], results: Mapping[str, Sequence[object]]) -> Iterator[str]:
    return (id for id, own in _exchanges(events).items() if any(toolkit.ERASED in results[each] for each in own))


def _ids_in(value: object) -> Iterator[str]:
    """Of the memories in a tool's result."""
    if isinstance(value, Mapping):
        yield from [value["id"]] if isinstance(value.get("id"), str) else []
        for name in ("result", "memories", "conversations", "turns"):
            yield from _ids_in(value.get(name))
    elif isinstance(value, list):
        for item in value:
            yield from _ids_in(item)
    elif hasattr(value, "model_dump"):  # ADK's own load_memory returns a model.
        yield from _ids_in(value.model_dump())
