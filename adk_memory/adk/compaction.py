"""Fits a real model request into a budget, in steps, so that its prefix stays the same between them.

A call replays the conversation from its start, and so arrives at the same steps as the calls before it, in any process.
A process that made the last call takes the replay up where that left it.
"""

import json
from bisect import bisect_right
from collections.abc import Hashable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from google.adk.agents.callback_context import CallbackContext
from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.function_tool import FunctionTool
from google.genai import types

from adk_memory._util.caching import Recent
from adk_memory._util.json_data import as_json
from adk_memory.adk.contents import with_text
from adk_memory.adk.internals import is_for_this_call, static_prefix_length
from adk_memory.context.history import excerpt
from adk_memory.context.text import as_data, character_budget, section, shorten
from adk_memory.turns import active_events, content_text

DEFAULT_HISTORY_TOKENS = 64_000
"""Half of the smallest common context window, as code and most scripts take more tokens than are estimated."""

_TOOL_RESULT_CHARACTERS = 2000
_BINARY_PART_CHARACTERS = 1000  # About what Gemini charges for an image.
_FRESH_TURNS = 2  # Before the current one. They are what the user is talking about.
_FRESH_CONTENTS = 8  # If those alone outgrow the budget: four rounds of tool calls.
_NOTE_TAG = "earlier_turns"
# ADK gives the user's role to code output and to other agents' words too.
_NOT_THE_USER = ("For context: below is a transcript", "```tool_output")


class _Replay(NamedTuple):
    """Where one got to. All from `first_dropped` up to `place` is gone for good, and the rest is counted from there."""

    first_dropped: int = 0
    place: int = 0
    turns_before: int = 0
    cut: int = 0
    shortened_before: int = 0
    length: int = 0
    mark: int = 0


_replays: Recent[Hashable, _Replay] = Recent(10_000)


def compact(context: CallbackContext, request: LlmRequest, max_tokens: int) -> None:
    """Replaces the request's contents. They share objects with the session, so none is edited."""
    budget = character_budget("max_tokens", max_tokens)
    given = (context.run_config and context.run_config.model_input_context) or []
    # An agent that was handed a task has that task as its first content.
    head = static_prefix_length(request) + (context.isolation_scope is not None)
    key, last = _last_replay(context, request, (budget, head))
    places = [
        place
        for place, content in enumerate(request.contents[last.place or head :], last.place or head)
        if not is_for_this_call(request, content) and content not in given
    ]
    talk = [request.contents[place] for place in places]
    lean = [_shortened(request.contents[place], place, text_limit=budget // 4) for place in places]
    starts = _turn_starts(talk) or [0]

    note_room = budget // 16
    cut, shortened_before = _replay(talk, lean, starts, budget - note_room, last)
    old_turns = [range(start, end) for start, end in pairwise(starts) if end <= cut]
    waiting = _waiting_turns(old_turns, lean, context.session.events, room=budget // 4)
    dropped = [turn for turn in old_turns if turn not in waiting]

    contents: list[types.Content | None] = list(request.contents)
    contents[last.first_dropped : last.place] = [None] * (last.place - last.first_dropped)
    for index in range(starts[0], shortened_before):
        if index != starts[-1]:  # What the user has just asked stays whole.
            contents[places[index]] = lean[index]
    for turn in dropped:
        for index in turn:
            contents[places[index]] = None
    if dropped:
        gone = {places[turn.start]: talk[turn.start : turn.stop] for turn in dropped}
        note, quoted = _note(gone, last.turns_before, note_room)
        first = places[min([cut, *(turn.start for turn in waiting)])]
        contents[first] = with_text(contents[first] or request.contents[first], note)
        if key and not given and places == list(range(places[0], len(request.contents))):
            skipped = max(0, len(dropped) - quoted - 1)
            start = dropped[skipped].start
            steps = (cut - start, shortened_before - start, len(talk) - start)
            before = last.first_dropped if last.place else places[starts[0]]
            _replays.put(
                key,
                _Replay(
                    before, places[start], last.turns_before + skipped, *steps, _mark(request, places[start], steps[2])
                ),
            )
    # A model that was given no tools may not be able to call any. For it, recall brings back what was said.
    if request.tools_dict and any(new is not old for new, old in zip(contents, request.contents, strict=True)):
        request.append_tools([_reader(request.contents, page=budget // 4)])
    request.contents = [content for content in contents if content is not None]


def _reader(contents: Sequence[types.Content], page: int) -> FunctionTool:
    def read_earlier_message(message: int, offset: int = 0) -> dict[str, object]:
        """Reads a message or tool result of this conversation that was shortened or left out, in full.

        Args:
            message: Its number. What answered it has the next one.
            offset: For a long one, the next_offset of the call before.
        """
        if not 0 <= message < len(contents) or offset < 0:
            return {"error": f"The messages have the numbers 0 to {len(contents) - 1}, and an offset is 0 or more."}
        text = "\n".join(_spelled(part) for part in contents[message].parts or [] if not part.thought)
        end = offset + page
        return {"text": text[offset:end], **({"next_offset": end} if end < len(text) else {})}

    return FunctionTool(read_earlier_message)


def _last_replay(context: CallbackContext, request: LlmRequest, settings: Hashable) -> tuple[Hashable, _Replay]:
    """With the key to keep this one under. There is none if anything may reorder the past, or hold a turn of it."""
    events = context.session.events
    if not events or any(
        each.long_running_tool_ids or each.actions.rewind_before_invocation_id or each.actions.compaction
        for each in events
    ):
        return None, _Replay()
    invocation = context.get_invocation_context()
    key = (events[0].id, context.agent_name, invocation.branch, context.isolation_scope, settings)
    last = _replays.get(key)
    return key, last if last and last.mark == _mark(request, last.place, last.length) else _Replay()


def _mark(request: LlmRequest, place: int, length: int) -> int:
    """Tells whether those contents are still where they were."""
    return hash(tuple((each.role, content_text(each)) for each in request.contents[place : place + length]))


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
    talk: Sequence[types.Content], lean: Sequence[types.Content], starts: Sequence[int], budget: int, last: _Replay
) -> tuple[int, int]:
    """The index of the first content to keep, and of the first to keep at full length."""
    full_before = [0, *accumulate(map(_size, talk))]
    lean_before = [0, *accumulate(map(_size, lean))]
    first_turn, shortened_before = max(0, bisect_right(starts, last.cut) - 1), max(starts[0], last.shortened_before)
    for end in range(max(starts[0], last.length) + 1, len(talk) + 1):
        if talk[end - 1].role != "user":  # No model call was made here.
            continue
        turn = bisect_right(starts, end - 1) - 1
        size = lean_before[shortened_before] - lean_before[starts[first_turn]]
        if size + full_before[end] - full_before[shortened_before] <= budget:
            continue
        fresh = max(0, turn - _FRESH_TURNS)
        shortened_before = max(shortened_before, starts[fresh])
        if full_before[end] - full_before[shortened_before] > budget:
            shortened_before = max(shortened_before, end - _FRESH_CONTENTS)
        # Judged by lean sizes: one huge result, soon to be shortened, must not cost the whole history.
        if lean_before[end] - lean_before[starts[first_turn]] <= budget * 3 // 4:
            continue
        # Down to half, which leaves room for many turns.
        while first_turn < fresh and lean_before[end] - lean_before[starts[first_turn]] > budget // 2:
            first_turn += 1
    return starts[first_turn], shortened_before


def _waiting_turns(
    turns: Sequence[range], talk: Sequence[types.Content], events: Sequence[Event], *, room: int
) -> list[range]:
    """The turns that hold a pending call: the latest, and those before it that fit in `room`."""
    pending = _pending_calls(events) if turns and any(event.long_running_tool_ids for event in events) else []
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


def _note(turns: dict[int, list[types.Content]], more: int, room: int) -> tuple[str, int]:
    """Stands in for these turns and `more` before them: their count, and excerpts of as many as it also returns."""
    header = f"Earlier turns of this conversation, left out here: {len(turns) + more}."
    lines: list[str] = []
    for place, turn in reversed(turns.items()):
        tools = (call.name or "" for call in _calls(turn))
        longer = [as_data(f"message {place}, user: {excerpt(content_text(turn[0]), tools)}"), *lines]
        if len(section(_NOTE_TAG, "\n".join([header, *longer]))) > room:
            break
        lines = longer
    return section(_NOTE_TAG, "\n".join([header, *lines])), len(lines)


def _calls(contents: Sequence[types.Content]) -> list[types.FunctionCall]:
    return [part.function_call for content in contents for part in content.parts or [] if part.function_call]


def _shortened(content: types.Content, place: int, *, text_limit: int) -> types.Content:
    parts = [_shortened_part(part, place, text_limit) for part in content.parts or []]
    unchanged = all(new is old for new, old in zip(parts, content.parts or [], strict=True))
    return content if unchanged else content.model_copy(update={"parts": parts})


def _shortened_part(part: types.Part, place: int, text_limit: int) -> types.Part:
    if part.thought_signature:  # The provider checks it against the part.
        return part
    if part.text and len(part.text) > text_limit:
        notice = f"(Message {place} had {len(part.text):,} characters. Its middle is left out here: do not guess it.)"
        return part.model_copy(update={"text": f"{shorten(part.text, text_limit)}\n{notice}"})
    limit = min(_TOOL_RESULT_CHARACTERS, text_limit)
    if (result := part.function_response) and len(text := _json(result.response)) > limit:
        response = {"message": place, "shortened_from_characters": len(text), "excerpt": shorten(text, limit // 2)}
        return part.model_copy(update={"function_response": result.model_copy(update={"response": response})})
    return part


def _size(content: types.Content) -> int:
    return sum(map(_part_size, content.parts or []))


def _part_size(part: types.Part) -> int:
    files = len(part.function_response.parts or []) if part.function_response else _is_file(part)
    return len(_spelled(part)) + _BINARY_PART_CHARACTERS * files


def _is_file(part: types.Part) -> bool:
    return bool(part.inline_data or part.file_data)


def _spelled(part: types.Part) -> str:
    if part.text is not None:
        return part.text
    if call := part.function_call:
        return _json([call.name, call.args])
    if result := part.function_response:
        return _json([result.name, result.response])
    return "(a file)" if _is_file(part) else _json(part.model_dump(exclude_none=True, exclude={"thought_signature"}))


def _json(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str, skipkeys=True)
    except (ValueError, RecursionError):  # A tool may return anything.
        return _json(as_json(value, lenient=True))
