import pytest
from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry

from adk_memory import create_memory_service
from adk_memory.errors import InvalidInputError
from tests.support.adk import make_event, make_session, message, recall

INTAKE = "I'm Marla Okonkwo, SSN 536-90-4399. I am allergic to penicillin."
USER = {"app_name": "app", "user_id": "u"}


@pytest.fixture
def service():
    return create_memory_service("memory://")


async def test_a_rewind_in_a_delta_removes_the_turn(service):
    await service.add_session_to_memory(make_session("I like tea.", "I like jam."))
    rewind = Event(author="user", actions=EventActions(rewind_before_invocation_id="i1"))
    await service.add_events_to_memory(**USER, events=[rewind], session_id="s")
    assert await recall(service, "like") == ["I like tea."]


async def test_results_have_the_ids_that_they_were_given(service):
    await service.add_memory(**USER, memories=[MemoryEntry(id="m", content=message(INTAKE))])
    await service.add_session_to_memory(make_session("No penicillin, please."))
    assert {each.id for each in (await service.search_memory(**USER, query="penicillin")).memories} == {"m", "e0"}
    await service.delete_memory(**USER, memory_id="m")
    assert await recall(service, "penicillin") == ["No penicillin, please."]


async def test_metadata_comes_back_redacted(service):
    fact = MemoryEntry(content=message("Likes tea."), custom_metadata={"ssn": "536-90-4399"})
    await service.add_memory(**USER, memories=[fact], custom_metadata={"topic": "drinks"})
    [found] = (await service.search_memory(**USER, query="tea")).memories
    assert found.custom_metadata["topic"] == "drinks"
    assert "4399" not in found.custom_metadata["ssn"]
    assert found.custom_metadata["adk_memory"]["event"] is False


@pytest.mark.parametrize(("query", "hits"), [("Marla Okonkwo", 1), ("okonkwo", 1), ("536-90-4399", 1), ("Tobias", 0)])
async def test_search_by_name(service, query, hits):
    await service.add_session_to_memory(make_session(INTAKE, "My brother Pavel Novak has asthma."))
    assert ["penicillin" in text for text in await recall(service, query)] == [True] * hits
    assert await recall(service, query, user="other") == []


async def test_in_redact_mode_one_name_does_not_find_another():
    service = create_memory_service("memory://", privacy="redact")
    await service.add_session_to_memory(make_session(INTAKE))
    assert await recall(service, "Pavel Novak") == []


async def test_forgetting_a_session_spares_the_rest_and_lasts(service):
    session = make_session("I like tea.", "I like jam.")
    await service.add_session_to_memory(session)
    await service.add_session_to_memory(make_session("I like figs.", id="other"))
    session.events.append(make_event("I like unsaved things."))
    assert await service.forget_session(**USER, session_id="s") == 2
    session.events.append(make_event("I like rice."))
    await service.add_session_to_memory(session)
    assert sorted(await recall(service, "like")) == ["I like figs.", "I like rice."]


async def test_forgetting_a_user_spares_other_users_and_lasts(service):
    await service.add_session_to_memory(make_session("I like tea."))
    await service.add_session_to_memory(make_session("I like figs.", user="other"))
    await service.add_memory(**USER, memories=[MemoryEntry(content=message("I like jam."))])
    assert await service.forget_user(**USER) == 2
    await service.add_session_to_memory(make_session("I like tea."))
    assert await recall(service, "like") == []
    assert await service.forget_user(**USER) == 0
    assert await recall(service, "like", user="other") == ["I like figs."]


async def test_bad_input_is_refused_whole(service):
    good = MemoryEntry(content=message("I like tea."))
    for attempt in [
        service.forget_user(app_name="app", user_id=""),
        service.forget_session(**USER, session_id=""),
        service.add_session_to_memory(make_session("I like tea.", user=" ")),
        service.add_memory(**USER, memories=[good, MemoryEntry(content=message(" "))]),
        service.add_memory(**USER, memories=[good, MemoryEntry(content=message("tea"), timestamp="Monday")]),
    ]:
        with pytest.raises(InvalidInputError):
            await attempt
    assert await recall(service, "tea") == []
