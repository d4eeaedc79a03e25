import pytest
from google.adk.events import Event, EventActions
from google.adk.memory import BaseMemoryService, InMemoryMemoryService
from google.adk.memory.memory_entry import MemoryEntry
from google.genai import types

from adk_memory.errors import ConfigurationError, InvalidInputError, RedactionError, StoreError, UnsupportedError
from adk_memory.privacy.redaction import Redactor
from adk_memory.services.in_memory import open_in_memory
from adk_memory.services.wrapper import RedactingMemoryService
from tests.support.adk import make_event, make_session, message, recall

INTAKE = "I'm Marla Okonkwo, SSN 536-90-4399. I am allergic to penicillin."
USER = {"app_name": "app", "user_id": "u"}


class Minimal(BaseMemoryService):
    """Only the two methods that ADK requires."""

    def __init__(self):
        self.sessions = []

    async def add_session_to_memory(self, session):
        self.sessions.append(session)

    async def search_memory(self, *, app_name, user_id, query):
        raise OSError(f"could not search for {query}")


@pytest.fixture
def redactor():
    return Redactor.from_settings()


@pytest.fixture
def service(redactor):
    return open_in_memory(redactor=redactor)


async def test_the_inner_service_gets_only_redacted_speech(redactor):
    inner = Minimal()
    extras = make_event(
        types.Part(text="Marla seems worried", thought=True),
        types.Part(function_call=types.FunctionCall(name="find", args={"who": "Marla"})),
        author="nurse",
        custom_metadata={"who": "Marla"},
        actions=EventActions(state_delta={"who": "Marla"}),
    )
    session = make_session(INTAKE, extras, make_event("Marla", partial=True))
    session.state["who"] = "Marla"
    before = session.model_dump()
    await RedactingMemoryService(inner, redactor=redactor).add_session_to_memory(session)

    [given] = inner.sessions
    assert "Marla" not in given.model_dump_json()
    assert "penicillin" in given.events[0].content.parts[0].text
    assert [(e.id, e.invocation_id, e.timestamp) for e in given.events] == [
        (e.id, e.invocation_id, e.timestamp) for e in session.events[:2]
    ]
    assert session.model_dump() == before


async def test_a_second_save_redacts_and_audits_only_new_events(redactor, monkeypatch):
    seen, audited, redact = [], [], redactor.redact
    monkeypatch.setattr(redactor, "redact", lambda texts, **scope: seen.extend(texts) or redact(texts, **scope))
    service = open_in_memory(redactor=redactor, audit=audited.append)
    for turns in [[INTAKE], [INTAKE], [INTAKE, "I like tea."]]:
        await service.add_session_to_memory(make_session(*turns))
    assert seen == [INTAKE, "I like tea."]
    assert [(event.records, event.identifiers.get("PERSON")) for event in audited] == [(1, 1), (1, None)]
    assert len(await recall(service, "tea penicillin")) == 2


async def test_a_rewind_in_a_delta_removes_the_turn(service):
    await service.add_session_to_memory(make_session("I like tea.", "I like jam."))
    rewind = Event(author="user", actions=EventActions(rewind_before_invocation_id="i1"))
    await service.add_events_to_memory(**USER, events=[rewind], session_id="s")
    assert await recall(service, "like") == ["I like tea."]


async def test_add_memory_works_on_adks_own_service(redactor):
    service = RedactingMemoryService(InMemoryMemoryService(), redactor=redactor)
    await service.add_memory(**USER, memories=[MemoryEntry(id="m", content=message(INTAKE))])
    [text] = await recall(service, "penicillin")
    assert "Okonkwo" not in text
    await service.delete_memory(**USER, memory_id="m")
    assert await recall(service, "penicillin") == []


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
    service = open_in_memory(redactor=Redactor("redact"))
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


async def test_nothing_is_passed_on_when_redaction_fails(redactor, monkeypatch):
    inner = Minimal()
    monkeypatch.setattr("adk_memory.privacy.redaction.detect_many", lambda *_, **__: 1 / 0)
    with pytest.raises(RedactionError):
        await RedactingMemoryService(inner, redactor=redactor).add_session_to_memory(make_session(INTAKE))
    assert inner.sessions == []


async def test_what_the_back_end_cannot_do_is_said(redactor):
    service = RedactingMemoryService(Minimal(), redactor=redactor)
    for attempt in [
        service.forget_user(**USER),
        service.delete_memory(**USER, memory_id="m"),
        service.add_memory(**USER, memories=[MemoryEntry(content=message("tea"))]),
    ]:
        with pytest.raises(UnsupportedError, match="Minimal"):
            await attempt
    with pytest.raises(StoreError, match="OSError") as caught:
        await recall(service, "penicillin")
    assert "penicillin" not in str(caught.value)
    assert caught.value.__context__ is None


def test_reversible_mode_is_refused_on_opening():
    with pytest.raises(ConfigurationError, match="reversible"):
        open_in_memory(redactor=Redactor.from_settings("reversible"))
