"""Fits a real model request into a budget, in steps, so that its prefix stays the same between them.

Nothing is remembered from call to call. Each call replays the conversation from its start and so arrives at the same
steps as the calls before it, in any process.
"""

import json
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from google.adk.agents.callback_context import CallbackContext
from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory.adk.internals import is_for_this_call, static_prefix_length
from adk_memory.adk.placement import with_text
from adk_memory.context.history import excerpt
from adk_memory.context.text import as_data, character_budget, section, shorten
from adk_memory.events import active_events, content_text

DEFAULT_HISTORY_TOKENS = 8000

_TOOL_RESULT_CHARACTERS = 2000
_BINARY_PART_CHARACTERS = 1000  # About what Gemini charges for an image.
_FRESH_CONTENTS = 8  # Four rounds of tool calls.
_NOTE_TAG = "earlier_turns"
# ADK gives the user's role to code output and to other agents' words too.
_NOT_THE_USER = ("For context: below is a transcript", "```tool_output")


def compact(context: CallbackContext, request: LlmRequest, max_tokens: int) -> None:
    """Replaces the request's contents. They share objects with the session, so none is edited."""
    budget = character_budget("max_tokens", max_tokens)
    given = (context.run_config and context.run_config.model_input_context) or []
    # An agent that was handed a task has that task as its first content.
    head = static_prefix_length(request) + (context.isolation_scope is not None)
    places = [
        place
        for place, content in enumerate(request.contents)
        if place >= head and not is_for_this_call(request, content) and content not in given
    ]
    talk = [request.contents[place] for place in places]
    lean = [_shortened(content, text_limit=budget // 4) for content in talk]
    starts = _turn_starts(talk) or [0]

    note_room = budget // 16
    cut, shortened_before = _replay(talk, lean, starts, budget - note_room)
    old_turns = [range(start, end) for start, end in pairwise(starts) if end <= cut]
    waiting = _waiting_turns(old_turns, lean, context.session.events, room=budget // 4)
    dropped = [turn for turn in old_turns if turn not in waiting]

    contents: list[types.Content | None] = list(request.contents)
    for index in range(starts[0], shortened_before):
        if index != starts[-1]:  # What the user has just asked stays whole.
            contents[places[index]] = lean[index]
    for turn in dropped:
        for index in turn:
            contents[places[index]] = None
    if dropped:
        note = _note([talk[turn.start : turn.stop] for turn in dropped], note_room)
        first = places[min([cut, *(turn.start for turn in waiting)])]
        contents[first] = with_text(contents[first] or request.contents[first], note)
    request.contents = [content for content in contents if content is not None]


def _turn_starts(talk: Sequence[types.Content]) -> list[int]:
    """Where the user speaks and no tool result is still to come for an earlier call: the safe places to cut."""
    starts: list[int] = []
    called_at: dict[str | None, int] = {}
    for index, content in enumerate(talk):
        parts = content.parts or []
        called_at |= {call.id or call.name: index for part in parts if (call := part.function_call)}
        results = [part.function_response for part in parts if part.function_response]
        for result in results:
            del starts[bisect_right(starts, called_at.get(result.id or result.name, index)) :]
        if content.role == "user" and parts and not results and not (parts[0].text or "").startswith(_NOT_THE_USER):
            starts.append(index)
    return starts


def _replay(
    talk: Sequence[types.Content], lean: Sequence[types.Content], starts: Sequence[int], budget: int
) -> tuple[int, int]:
    """The index of the first content to keep, and of the first to keep at full length."""
    full_before = [0, *accumulate(map(_size, talk))]
    lean_before = [0, *accumulate(map(_size, lean))]
    first_turn, shortened_before = 0, starts[0]
    for end in range(starts[0] + 1, len(talk) + 1):
        if talk[end - 1].role != "user":  # No model call was made here.
            continue
        turn = bisect_right(starts, end - 1) - 1
        size = lean_before[shortened_before] - lean_before[starts[first_turn]]
        if size + full_before[end] - full_before[shortened_before] <= budget:
            continue
        shortened_before = max(starts[turn], end - _FRESH_CONTENTS)
        # Judged by lean sizes: one huge result, soon to be shortened, must not cost the whole history.
        if lean_before[end] - lean_before[starts[first_turn]] <= budget * 3 // 4:
            continue
        while first_turn < turn:
            # Down to half, which leaves room for many turns. The previous turn goes only if it must.
            target = budget if first_turn == turn - 1 else budget // 2
            if lean_before[end] - lean_before[starts[first_turn]] <= target:
                break
            first_turn += 1
    return starts[first_turn], shortened_before


def _waiting_turns(
    turns: Sequence[range], talk: Sequence[types.Content], events: Sequence[Event], *, room: int
) -> list[range]:
    """The turns that hold a pending call: the latest, and those before it that fit in `room`."""
    pending = _pending_calls(events) if turns else []
    waiting: list[range] = []
    for turn in reversed(turns):
        contents = talk[turn.start : turn.stop]
        # ADK strips its ids from requests to some models.
        if any(
            call.id == other.id if call.id else (call.name, call.args) == (other.name, other.args)
            for call in _calls(contents)
            for other in pending
        ):
            room -= sum(map(_size, contents))
            if waiting and room < 0:
                break
            waiting.append(turn)
    return waiting


def _pending_calls(events: Sequence[Event]) -> list[types.FunctionCall]:
    """Long-running calls that the client has not answered, and the calls that wait on a confirmation or a login."""
    events = active_events(events)
    calls = {call.id: call for event in events for call in event.get_function_calls()}
    answered = {result.id for event in events if event.author == "user" for result in event.get_function_responses()}
    open_ids = {id for event in events for id in event.long_running_tool_ids or ()} - answered
    pending = [calls[id] for id in open_ids if id in calls]
    guarded = [
        (args.get("originalFunctionCall") or {}).get("id") or args.get("functionCallId")
        for call in pending
        if (call.name or "").startswith("adk_request_") and (args := call.args)
    ]
    return pending + [calls[id] for id in guarded if id and id in calls]


def _note(turns: Sequence[Sequence[types.Content]], room: int) -> str:
    """Stands in for the dropped turns: their count, and excerpts of the last few."""
    header = f"Earlier turns of this conversation, left out here: {len(turns)}."
    lines: list[str] = []
    for turn in reversed(turns):
        tools = (call.name or "" for call in _calls(turn))
        more = [as_data(f"user: {excerpt(content_text(turn[0]), tools)}"), *lines]
        if len(section(_NOTE_TAG, "\n".join([header, *more]))) > room:
            break
        lines = more
    return section(_NOTE_TAG, "\n".join([header, *lines]))


def _calls(contents: Sequence[types.Content]) -> list[types.FunctionCall]:
    return [part.function_call for content in contents for part in content.parts or [] if part.function_call]


def _shortened(content: types.Content, *, text_limit: int) -> types.Content:
    parts = [_shortened_part(part, text_limit) for part in content.parts or []]
    unchanged = all(new is old for new, old in zip(parts, content.parts or [], strict=True))
    return content if unchanged else content.model_copy(update={"parts": parts})


def _shortened_part(part: types.Part, text_limit: int) -> types.Part:
    if part.thought_signature:  # The provider checks it against the part.
        return part
    if part.text and len(part.text) > text_limit:
        return part.model_copy(update={"text": shorten(part.text, text_limit)})
    limit = min(_TOOL_RESULT_CHARACTERS, text_limit)
    if (result := part.function_response) and len(text := _json(result.response)) > limit:
        response = {"shortened_from_characters": len(text), "excerpt": shorten(text, limit // 2)}
        return part.model_copy(update={"function_response": result.model_copy(update={"response": response})})
    return part


def _size(content: types.Content) -> int:
    return sum(map(_part_size, content.parts or []))


def _part_size(part: types.Part) -> int:
    if part.text is not None:
        return len(part.text)
    if part.inline_data or part.file_data:
        return _BINARY_PART_CHARACTERS
    if call := part.function_call:
        return len(_json([call.name, call.args]))
    if result := part.function_response:
        return len(_json([result.name, result.response])) + _BINARY_PART_CHARACTERS * len(result.parts or [])
    return len(_json(part.model_dump(exclude_none=True, exclude={"thought_signature"})))


def _json(value: object) -> str:
    # A tool may return anything.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str, skipkeys=True)
