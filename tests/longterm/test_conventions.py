"""The service keeps the conventions of ADK's in-memory one. Where it can, a test runs on both."""

from datetime import datetime

import pytest
from google.adk import Agent
from google.adk.events import Event, EventActions
from google.adk.memory import InMemoryMemoryService
from google.adk.memory.memory_entry import MemoryEntry
from google.genai import types

from adk_memory import MemoryPlugin, load_memory, save_memory
from adk_memory.config import MAX_TEXT_CHARACTERS
from adk_memory.errors import InvalidInputError
from adk_memory.privacy import redaction
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import make_event, make_runner, make_session, message, recall, say
from tests.support.vectors import INTAKE, PLANTED, WordEmbedder, on_disk

SCOPE = {"app_name": "app", "user_id": "u"}


@pytest.fixture(params=["adk", "ours"])
def either(request, open_service):
    return InMemoryMemoryService() if request.param == "adk" else open_service(privacy="off")


def rewind(invocation):
    return Event(author="user", invocation_id="r", actions=EventActions(rewind_before_invocation_id=invocation))


async def teas(service, **scope):
    return sorted(await recall(service, "tea", **scope))


async def test_an_agent_remembers_across_a_restart(open_service, tmp_path):
    first = open_service(embedder=None)
    await say(make_runner(Agent(name="nurse", model=ScriptedModel()), memory=first, plugins=[MemoryPlugin()]), INTAKE)
    await first.close()
    await first.close()

    model = ScriptedModel(script=[tool_call("load_memory", query="which antibiotics should I avoid?")])
    await say(
        make_runner(Agent(name="nurse", model=model, tools=[load_memory]), memory=open_service(embedder=None)), "Hi"
    )
    assert "penicillin" in model.last_prompt
    assert on_disk(tmp_path, PLANTED) == []


async def test_ten_results_with_author_role_and_time(either):
    answer = make_event("tea with oolong", author="nurse", timestamp=1_700_000_000.5)
    await either.add_session_to_memory(make_session(*(f"tea number {n}" for n in range(12)), answer))
    memories = (await either.search_memory(**SCOPE, query="oolong tea")).memories
    assert len(memories) == 10
    assert (memories[0].author, memories[0].content.role) == ("nurse", "model")
    assert datetime.fromisoformat(memories[0].timestamp).timestamp() == answer.timestamp


async def test_adding_a_session_again_replaces_it(either):
    await either.add_session_to_memory(make_session("green tea", "black tea"))
    await either.add_session_to_memory(make_session("mint tea", id="another"))
    await either.add_session_to_memory(make_session("white tea"))
    assert await teas(either) == ["mint tea", "white tea"]


async def test_deltas_add_up_and_repeats_do_not(either):
    events = make_session("green tea", "black tea", "mint tea").events
    for delta in (events[:2], events[1:], events):
        await either.add_events_to_memory(**SCOPE, events=delta, session_id="s")
    await either.add_events_to_memory(**SCOPE, events=[make_event("white tea")])
    assert await teas(either) == ["black tea", "green tea", "mint tea", "white tea"]


@pytest.mark.parametrize("start", ["spoken", "silent", "deleted"])
@pytest.mark.parametrize("session_id", ["s", None])
async def test_a_rewind_in_a_delta_finds_its_invocation(either, start, session_id):
    events = make_session("green tea", "oolong", "mint tea").events
    if start == "silent":
        events[1].content = None
    await either.add_events_to_memory(**SCOPE, events=events, session_id=session_id)
    if start == "deleted":
        await either.delete_memory(**SCOPE, memory_id="e1")
    await either.add_events_to_memory(**SCOPE, events=[rewind("i1"), make_event("white tea")], session_id=session_id)
    assert await teas(either) == ["green tea", "white tea"]
    assert await recall(either, "oolong") == []


@pytest.mark.parametrize("erasure", ["memory", "session"])
async def test_a_rewind_to_an_erased_turn_still_undoes_what_followed(service, erasure):
    session = make_session("green tea")
    await service.add_session_to_memory(session)
    if erasure == "memory":
        await service.delete_memory(**SCOPE, memory_id="e0")
    else:
        await service.forget_session(**SCOPE, session_id="s")
    session.events.append(make_event("mint tea"))
    await service.add_session_to_memory(session)
    assert await teas(service) == ["mint tea"]
    await service.add_events_to_memory(**SCOPE, events=[rewind("i0")], session_id="s")
    assert await teas(service) == []


async def test_a_rewind_in_a_session_removes_what_was_saved(either):
    session = make_session("green tea", "black tea")
    await either.add_session_to_memory(session)
    session.events += [rewind("i1"), make_event("white tea")]
    await either.add_session_to_memory(session)
    assert await teas(either) == ["green tea", "white tea"]


async def test_a_deleted_memory_stays_deleted_and_only_its_owner_deletes_it(either):
    await either.add_session_to_memory(make_session("green tea", "oolong tea"))
    (memory,) = (await either.search_memory(**SCOPE, query="oolong")).memories
    for user_id, memory_id in [("other", memory.id), ("u", None), ("u", "unknown"), ("u", "%")]:
        await either.delete_memory(app_name="app", user_id=user_id, memory_id=memory_id)
    assert await teas(either) == ["green tea", "oolong tea"]
    await either.delete_memory(**SCOPE, memory_id=memory.id)
    await either.add_session_to_memory(make_session("green tea", "oolong tea"))
    assert await teas(either) == ["green tea"]


async def test_only_what_was_said_is_stored(service, tmp_path):
    result = types.FunctionResponse(name="load_memory", response={"memories": ["recalled"]})
    picture = types.Part.from_bytes(data=b"binary", mime_type="image/png")
    session = make_session(
        make_event(types.Part(text="pondering", thought=True), "spoken", picture, author="nurse"),
        make_event("streaming", author="nurse", partial=True),
        make_event(types.Part(function_response=result), author="nurse"),
        Event(author="user", input_transcription=types.Transcription(text="transcribed", finished=True)),
    )
    await service.add_session_to_memory(session)
    words = ["pondering", "spoken", "binary", "streaming", "recalled", "transcribed"]
    assert on_disk(tmp_path, words) == ["spoken", "transcribed"]


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact"])
async def test_saving_again_costs_only_the_new_events_even_after_a_restart(open_service, monkeypatch, privacy):
    detected, detect = [], redaction.detect_many
    monkeypatch.setattr(redaction, "detect_many", lambda texts, **kw: detected.extend(texts) or detect(texts, **kw))
    embedder, session = WordEmbedder(), make_session("one")
    service = open_service(embedder=embedder, privacy=privacy)
    for text, restart in [("two", False), ("three", False), ("four", True)]:
        session.events.append(make_event(text))
        service = open_service(embedder=embedder, privacy=privacy) if restart else service
        await service.add_session_to_memory(session)
    assert detected == embedder.documents == ["one", "two", "three", "four"]


async def test_a_redacted_copy_of_a_turn_does_not_replace_its_memory(open_service):
    session = make_session("Emma Lindqvist keeps bees.")
    await open_service().add_session_to_memory(session)
    session.events[0].content = message("[PERSON] keeps bees.")
    await (later := open_service()).add_session_to_memory(session)
    assert await recall(later, "Emma Lindqvist") == ["Emma Lindqvist keeps bees."]


async def test_add_memory_keeps_date_and_metadata_and_replaces_by_id(service):
    for dose in (10, 20):
        entry = MemoryEntry(
            id="dose", content=message(f"tea {dose}"), timestamp="2024-05-01T08:00:00Z", custom_metadata={"unit": "ml"}
        )
        await service.add_memory(**SCOPE, memories=[entry], custom_metadata={"origin": "form"})
    (memory,) = (await service.search_memory(**SCOPE, query="tea")).memories
    assert memory.content.parts[0].text == "tea 20"
    assert datetime.fromisoformat(memory.timestamp) == datetime.fromisoformat("2024-05-01T08:00:00Z")
    assert memory.custom_metadata.items() >= {"unit": "ml", "origin": "form"}.items()
    await service.delete_memory(**SCOPE, memory_id="dose")
    assert await teas(service) == []


async def test_forgetting_counts_and_brings_nothing_back(open_service):
    service, sessions = open_service(), [make_session("green tea", id="a%"), make_session("mint tea", id="ab")]
    never_saved = make_session("white tea", id="c")
    for session in [*sessions, make_session("black tea", user="u*")]:
        await service.add_session_to_memory(session)
    assert await service.forget_session(**SCOPE, session_id="a%") == 1
    await service.add_session_to_memory(sessions[0])
    assert await teas(service) == ["mint tea"]
    assert await service.forget_user(**SCOPE) == 1

    later = open_service()
    sessions[1].events.append(make_event("more tea"))
    for session in [*sessions, never_saved, make_session("green tea", id="a%")]:
        await later.add_session_to_memory(session)
    assert await teas(later) == ["more tea"]
    assert await teas(later, user="u*") == ["black tea"]


async def test_no_two_users_share_a_namespace(service):
    scopes = [("a/b", "c"), ("a", "b/c"), ("a", "b%2Fc"), ("a/b", "C"), ("a", "\0\ud800")]
    for number, (app, user) in enumerate(scopes):
        await service.add_session_to_memory(make_session(f"tea {number}", app=app, user=user).model_copy())
    assert [await teas(service, app=app, user=user) for app, user in scopes] == [[f"tea {n}"] for n in range(5)]


async def test_an_empty_id_is_an_error(service):
    for call, name in [
        (service.add_session_to_memory(make_session("tea", user=" ")), "user_id"),
        (service.search_memory(app_name="", user_id="u", query="tea"), "app_name"),
        (service.forget_user(app_name="app", user_id=""), "user_id"),
        (service.forget_session(**SCOPE, session_id=""), "session_id"),
        (service.delete_memory(**SCOPE, memory_id=""), "memory_id"),
    ]:
        with pytest.raises(InvalidInputError, match=f"{name} is empty"):
            await call


async def test_an_oversized_event_is_refused_and_the_others_are_saved(service):
    with pytest.raises(InvalidInputError, match="1 of the events"):
        await service.add_session_to_memory(make_session("green tea", "x" * (MAX_TEXT_CHARACTERS + 1), "mint tea"))
    assert await teas(service) == ["green tea", "mint tea"]


async def test_a_refused_event_is_reported_once(service):
    session = make_session("green tea", make_event("mint tea", timestamp=1.7e12))
    with pytest.raises(InvalidInputError, match="not milliseconds"):
        await service.add_session_to_memory(session)
    session.events.append(make_event("more tea"))
    await service.add_session_to_memory(session)
    assert await teas(service) == ["green tea", "more tea"]


async def test_a_rewind_removes_what_another_replica_saved(open_service):
    one, other, session = open_service(), open_service(), make_session("green tea")
    await one.add_session_to_memory(session)
    session.events.append(make_event("mint tea", invocation_id="second"))
    await other.add_session_to_memory(session)
    session.events.append(rewind("second"))
    await one.add_session_to_memory(session)
    assert await teas(one) == ["green tea"]


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact", "off"])
async def test_an_edited_turn_replaces_its_memory(open_service, privacy):
    service, session = open_service(privacy=privacy), make_session("I drink green tea.")
    await service.add_session_to_memory(session)
    session.events[0].content = message("I drink [REMOVED] tea.")
    await service.add_session_to_memory(session)
    assert await teas(service) == ["I drink [REMOVED] tea."]


async def test_an_edited_search_result_replaces_its_note(service):
    await service.add_memory(**SCOPE, memories=[MemoryEntry(content=message("green tea"), author="patient")])
    (note,) = (await service.search_memory(**SCOPE, query="tea")).memories
    assert note.content.role == "user"
    await service.add_memory(**SCOPE, memories=[note.model_copy(update={"content": message("mint tea")})])
    assert await teas(service) == ["mint tea"]


async def test_forgetting_a_session_takes_the_notes_saved_in_it(service):
    model = ScriptedModel(script=[tool_call("save_memory", content="Likes green tea.")])
    await say(make_runner(Agent(name="nurse", model=model, tools=[save_memory]), memory=service), "Note that.")
    await service.add_session_to_memory(make_session("Note that."))
    assert await teas(service) == ["Likes green tea."]
    assert await service.forget_session(**SCOPE, session_id="s") == 2
    assert await teas(service) == []


async def test_an_author_who_is_no_agent_is_redacted(service, tmp_path):
    session = make_session(Event(author="Marguerite", content=message("green tea")), make_event("Hi.", author="emma"))
    await service.add_session_to_memory(session)
    assert on_disk(tmp_path, ["marguerite", "emma"]) == ["emma"]
