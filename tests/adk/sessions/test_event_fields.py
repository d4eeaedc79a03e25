"""Every place in an event where text can hide."""

import base64
import typing

import pytest
from google.adk.events import Event, EventActions
from google.adk.sessions import InMemorySessionService
from google.genai import types
from pydantic import BaseModel

from adk_memory import RedactingSessionService
from adk_memory.adk.sessions.fields import EVENT, FILE_NOTE
from adk_memory.privacy.structured import Treatment
from tests.support.adk import make_event

NOTE = "Call Tobias Lindqvist on 614-555-0187."
DATA = {"note": NOTE, "nested": [{"tobias@example.org": 1}], "phone": 6145550187}
PLANTED = ["tobias", "lindqvist", "555-0187", "6145550187"]
IDS = {"app_name": "app", "user_id": "u", "session_id": "s"}
SCAN = b"\x89PNG Tobias Lindqvist \xff"


def part(**fields):
    return {"content": {"role": "model", "parts": [fields]}}


HIDING_PLACES = {
    "thought": part(text=NOTE, thought=True, thought_signature=b"\xff\x00sig"),
    "call": part(function_call={"id": "c1", "name": "chart", "args": DATA}),
    "response": part(function_response={"id": "c1", "name": "chart", "response": DATA}),
    "server call": part(tool_call={"id": "c1", "args": DATA}),
    "server response": part(tool_response={"id": "c1", "response": DATA}),
    "code": part(executable_code={"code": f"print('{NOTE}')", "language": "PYTHON"}),
    "code output": part(code_execution_result={"output": NOTE, "outcome": "OUTCOME_OK"}),
    "part metadata": part(text="hi", part_metadata=DATA),
    "metadata": {"custom_metadata": {**DATA, "a2a:request": {"messageId": "m", "parts": [{"text": NOTE}]}}},
    "output": {"output": DATA},
    "error": {"error_code": "X", "error_message": NOTE},
    "transcript": {"input_transcription": {"text": NOTE, "words": [{"word": "Tobias"}]}},
    "spoken answer": {"output_transcription": {"text": NOTE}},
    "grounding": {"grounding_metadata": {"web_search_queries": [NOTE]}},
    "tokens": {"logprobs_result": {"chosen_candidates": [{"token": "Tobias"}]}},
    "state": {"actions": {"state_delta": {"a": DATA, "user:b": NOTE, "app:c": NOTE, NOTE: 1}}},
    "file name": {"actions": {"artifact_delta": {"labs 614-555-0187.pdf": 1}}},
    "reason": {"actions": {"transfer_to_agent": "desk", "transfer_reason": NOTE}},
    "confirmation": {"actions": {"requested_tool_confirmations": {"c1": {"hint": NOTE, "payload": DATA}}}},
    "checkpoint": {"actions": {"agent_state": {**DATA, "nodes": {"n": {"status": 1, "input": NOTE}}}}},
    "widget": {"actions": {"render_ui_widgets": [{"id": "w", "provider": "p", "payload": DATA}]}},
    "structured answer": {"actions": {"set_model_response": DATA}},
    "summary": {
        "actions": {
            "compaction": {"start_timestamp": 1, "end_timestamp": 2, "compacted_content": {"parts": [{"text": NOTE}]}}
        }
    },
}


async def round_trip(event, **options):
    """The event as stored, as read back, and as read back after a restart."""
    inner = InMemorySessionService()
    service = RedactingSessionService(inner, **options)
    await service.append_event(await service.create_session(**IDS), event)
    return [
        (await each.get_session(**IDS)).events[0]
        for each in (inner, service, RedactingSessionService(inner, **options))
    ]


@pytest.mark.parametrize("place", HIDING_PLACES)
async def test_text_is_redacted_wherever_it_is_and_comes_back_exactly(place):
    event = Event.model_validate({"author": "nurse", "invocation_id": "i", **HIDING_PLACES[place]})
    before = event.model_copy(deep=True)
    stored, read, restarted = await round_trip(event, privacy="reversible")

    assert [value for value in PLANTED if value in stored.model_dump_json().lower()] == []
    assert event == before == read == restarted


async def test_what_adk_steers_by_is_stored_as_it_is():
    call = types.FunctionCall(id="614-555-0187", name="Margaret", args={"patient": "Tobias Lindqvist"})
    event = make_event(
        types.Part(function_call=call, thought_signature=b"\xff\xfe Tobias"),
        author="Margaret",
        id="536-90-4399",
        branch="desk.Margaret",
        long_running_tool_ids={call.id},
        actions=EventActions(rewind_before_invocation_id="2024-03-05", transfer_to_agent="Margaret"),
        custom_metadata={"a2a:task_id": "614-555-0187"},
    )
    _, _, restarted = await round_trip(event, privacy="redact")
    event.content.parts[0].function_call.args = {"patient": "[PERSON]"}
    assert restarted == event


def models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in typing.get_args(annotation) for model in models_in(argument)]


def unruled(model, shape):
    shape = shape({}) if callable(shape) else shape
    for name, field in model.model_fields.items():
        if name not in shape:
            yield f"{model.__name__}.{name}"
        elif not isinstance(shape[name], Treatment):
            for nested in models_in(field.annotation):
                keyed_by_id = typing.get_origin(field.annotation) is dict
                yield from unruled(nested, shape[name]({"id": 0})["id"] if keyed_by_id else shape[name])


def test_every_field_of_this_adk_has_a_rule():
    assert list(unruled(Event, EVENT)) == []


async def test_a_field_without_a_rule_is_not_stored():
    class LaterPart(types.Part):
        caption: str = ""

    class LaterEvent(Event):
        summary: str = ""

    class Recording(InMemorySessionService):
        async def append_event(self, session, event):
            given.append(repr(session) + repr(event))
            return await super().append_event(session, event)

    given = []
    service = RedactingSessionService(Recording())
    session = await service.create_session(**IDS, state={"note": NOTE})
    for _ in range(2):
        content = types.Content(parts=[LaterPart(text=NOTE, caption="canary")])
        await service.append_event(session, LaterEvent(author="user", summary="canary", content=content))

    assert list(unruled(LaterEvent, EVENT)) == ["LaterEvent.summary"]
    assert [value for value in ["canary", *PLANTED] if value in "".join(given).lower()] == []
    assert session.events[0].summary == "canary"


def with_files():
    inline = types.Part.from_bytes(data=SCAN, mime_type="image/png")
    linked = types.Part.from_uri(file_uri="gs://scans/lindqvist.png", mime_type="image/png")
    attached = [types.FunctionResponsePart.from_bytes(data=SCAN, mime_type="image/png")]
    return make_event(
        inline, linked, types.Part(function_response=types.FunctionResponse(name="scan", response={}, parts=attached))
    )


@pytest.mark.parametrize("privacy", ["pseudonymize", "reversible"])
async def test_files_stay_in_the_conversation_and_out_of_the_store(privacy):
    event = with_files()
    stored, read, restarted = await round_trip(event, privacy=privacy)

    assert read == event
    for copy in (stored, restarted):
        assert [part.text for part in copy.content.parts] == [FILE_NOTE, FILE_NOTE, None]
        assert copy.content.parts[2].function_response.parts is None


async def test_files_are_stored_when_allowed():
    event = with_files()
    stored, _, _ = await round_trip(event, allow_binary=True)
    assert stored == event


async def test_bytes_in_a_tool_result_are_not_stored():
    stored, read, restarted = await round_trip(Event(author="nurse", output={"scan": SCAN}), privacy="reversible")
    assert stored.output == restarted.output == {"scan": "[BINARY]"}
    assert base64.urlsafe_b64decode(read.output["scan"]) == SCAN
