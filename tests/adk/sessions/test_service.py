"""The service's own methods: state, the real values it holds, failures and the audit."""

import asyncio
import logging
from datetime import date

import pytest
from google.adk.errors import StaleSessionError
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.errors.session_not_found_error import SessionNotFoundError
from google.adk.events import Event
from google.adk.sessions import BaseSessionService, InMemorySessionService, Session
from google.adk.sessions.base_session_service import GetSessionConfig

from adk_memory import RedactingSessionService
from adk_memory.entries import user_namespace
from adk_memory.errors import ConfigurationError, InvalidInputError, RedactionError
from adk_memory.privacy import redaction
from tests.support.adk import make_event, text_of

NAME = "Tobias Lindqvist"
HELLO = f"My name is {NAME}."
USER = {"app_name": "app", "user_id": "u"}
IDS = {**USER, "session_id": "s"}


async def started(inner, *texts, state=None, **options):
    service = RedactingSessionService(inner, **options)
    session = await service.create_session(**IDS, state=state)
    for text in texts:
        await service.append_event(session, make_event(text))
    return service, session


async def texts(service, **ids):
    return [text_of(event.content) for event in (await service.get_session(**{**IDS, **ids})).events]


async def set_state(service, delta, **ids):
    await service.append_event(await service.get_session(**{**IDS, **ids}), Event(author="user", state=delta))


async def test_initial_state_is_redacted_in_every_scope_and_read_back_whole(inner, at_rest):
    state = {"patient": NAME, "user:patient": NAME, "app:doctor": f"Dr. {NAME}", "visits": 3}
    service = RedactingSessionService(inner)
    created = await service.create_session(**USER, state={**state, "temp:x": NAME})
    stranger = await service.create_session(app_name="app", user_id="other")

    assert created.state == (await service.get_session(**USER, session_id=created.id)).state == state
    assert [session.state for session in (await service.list_sessions(**USER)).sessions] == [state]
    assert await service.get_user_state(**USER) == {"patient": NAME}
    assert stranger.state == {"app:doctor": f"Dr. {NAME}"}
    assert "visits" in at_rest()
    assert "Lindqvist" not in at_rest()


async def test_pseudonyms_are_those_of_the_users_memory():
    inner = InMemorySessionService()
    await started(inner, HELLO)
    expected = redaction.Redactor.from_settings().within(user_namespace("app", "u")).text(HELLO)
    assert await texts(inner) == [expected.value] != [HELLO]


async def test_what_needs_no_redaction_is_stored_unchanged(inner):
    state = {"topic": "refills", "user:language": "es", "qa_answer": "Twice daily.", "bill": 2, "done": None}
    _, session = await started(inner, "I take aspirin.", state=state)
    stored = await inner.get_session(**IDS)
    assert (stored.state, stored.events) == (state, session.events)


@pytest.mark.parametrize("privacy", ["redact", "pseudonymize"])
async def test_keys_that_hold_identifiers_stay_apart_and_can_be_overwritten(inner, at_rest, privacy):
    service, _ = await started(inner, state={"ana@example.org": 1, "user:bo@example.org": 2}, privacy=privacy)
    await set_state(service, {"ana@example.org": 3, "cy@example.org": 4})
    await service.create_session(**USER, state={"user:bo@example.org": 5})

    assert (await service.get_session(**IDS)).state == {
        "ana@example.org": 3,
        "cy@example.org": 4,
        "user:bo@example.org": 5,
    }
    assert len((await RedactingSessionService(inner, privacy=privacy).get_session(**IDS)).state) == 3
    assert "example.org" not in at_rest()


async def test_a_replica_never_shows_its_own_old_value_for_anothers_new_one(inner):
    first, _ = await started(inner, state={"patient": NAME}, privacy="redact")
    await set_state(RedactingSessionService(inner, privacy="redact"), {"patient": "Greta Halvorsen"})
    assert (await first.get_session(**IDS)).state == {"patient": "[PERSON]"}


async def test_a_value_written_past_the_wrapper_wins(inner):
    service, _ = await started(inner, state={"patient": NAME}, privacy="reversible")
    await set_state(inner, {"patient": "nobody"})
    assert (await service.get_session(**IDS)).state == {"patient": "nobody"}


async def test_clearing_a_value_removes_its_sealed_original(inner):
    service, _ = await started(inner, state={"user:patient": NAME}, privacy="reversible")
    await set_state(service, {"user:patient": None})
    assert set((await inner.get_user_state(**USER)).values()) == {None}


async def test_deleting_a_session_drops_its_real_values(inner):
    service, _ = await started(inner, HELLO, state={"patient": NAME, "user:patient": NAME})
    backup = await inner.get_session(**IDS)
    await service.delete_session(**IDS)
    assert await service.get_session(**IDS) is None

    put_back = await inner.create_session(**IDS, state=backup.state)
    await inner.append_event(put_back, backup.events[0])
    session = await service.get_session(**IDS)
    assert NAME not in text_of(session.events[0].content) + session.state["patient"]
    assert session.state["user:patient"] == NAME


@pytest.mark.parametrize("privacy", ["pseudonymize", "reversible"])
async def test_an_event_copied_to_another_user_does_not_open(privacy):
    inner = InMemorySessionService()
    service, _ = await started(inner, HELLO, privacy=privacy)
    theirs = await inner.create_session(app_name="app", user_id="other", session_id="s")
    await inner.append_event(theirs, (await inner.get_session(**IDS)).events[0])
    assert "[PERSON" in (await texts(service, user_id="other"))[0]


async def test_a_lost_key_leaves_the_redacted_text_readable(caplog):
    inner = InMemorySessionService()
    await started(inner, HELLO, privacy="reversible")
    assert await texts(RedactingSessionService(inner, privacy="reversible", key="x" * 32)) == await texts(inner)
    assert "another key" in caplog.text


async def test_the_session_idle_longest_gives_way_first(caplog):
    service = RedactingSessionService(InMemorySessionService(), max_held_bytes=1000)
    for id in "abcdefgh":
        await service.append_event(await service.create_session(**USER, session_id=id), make_event(HELLO))
        await texts(service, session_id="a")

    whole = [id for id in "abcdefgh" if await texts(service, session_id=id) == [HELLO]]
    assert {"a", "h"} <= set(whole)
    assert "b" not in whole
    assert caplog.text.count("max_held_bytes") == 1


async def test_one_huge_value_does_not_push_out_the_rest():
    service, session = await started(InMemorySessionService(), HELLO, max_held_bytes=1000)
    await service.append_event(session, make_event(HELLO + " I feel fine." * 100))
    assert [NAME in text for text in await texts(service)] == [True, False]


async def test_concurrent_appends_keep_their_order(inner):
    service, session = await started(inner)
    said = [HELLO + " I feel fine." * 60, *(f"note {n}" for n in range(5))]
    await asyncio.gather(*(service.append_event(session, make_event(text)) for text in said))
    assert [text_of(event.content) for event in session.events] == await texts(service) == said


async def test_recent_events_only(inner):
    service, _ = await started(inner, "first", HELLO)
    assert await texts(service, config=GetSessionConfig(num_recent_events=1)) == [HELLO]


async def test_a_session_object_from_elsewhere_can_be_appended_to(inner, at_rest):
    service, session = await started(inner, HELLO)
    rebuilt = Session.model_validate_json(session.model_dump_json())
    for _ in range(2):
        await service.append_event(rebuilt, make_event(HELLO))
    assert len(rebuilt.events) == 3
    assert await texts(service) == [HELLO] * 3
    assert "Lindqvist" not in at_rest()


@pytest.mark.parametrize("inner", ["sqlite", "database"], indirect=True)
async def test_a_stale_session_is_refused_and_left_as_it_was(inner):
    service, session = await started(inner)
    stale = await service.get_session(**IDS)
    await service.append_event(session, make_event("first"))
    with pytest.raises(StaleSessionError):
        await service.append_event(stale, make_event(HELLO, state={"patient": NAME}))
    assert (stale.events, stale.state) == ([], {})


async def test_the_inner_services_errors_pass_through(inner):
    service, _ = await started(inner, state={"patient": NAME})
    with pytest.raises(AlreadyExistsError):
        await service.create_session(**IDS, state={"patient": "Greta Halvorsen"})
    with pytest.raises(SessionNotFoundError):
        await service.append_event(Session(**USER, id="unknown"), make_event("hi"))
    assert (await service.get_session(**IDS)).state == {"patient": NAME}


async def test_a_failing_detector_stores_nothing_and_quotes_nothing(inner, monkeypatch, caplog):
    def broken(texts, **_):
        raise RuntimeError(texts)

    caplog.set_level(logging.DEBUG, "adk_memory")
    service, session = await started(inner)
    with monkeypatch.context() as patch:
        patch.setattr(redaction, "detect_many", broken)
        with pytest.raises(RedactionError) as raised:
            await service.append_event(session, make_event(HELLO))
        with pytest.raises(RedactionError):
            await service.create_session(**USER, state={"patient": NAME})

    assert raised.value.__context__ is None
    assert NAME not in str(raised.value) + caplog.text
    assert len((await inner.list_sessions(**USER)).sessions) == 1
    await service.append_event(session, make_event("again"))
    assert await texts(inner) == ["again"]


async def test_odd_values_do_no_harm(inner, at_rest):
    class Chart:
        def __repr__(self):
            return f"Chart of {NAME}"

    odd = f"{HELLO} \x00 \ud83d"
    service, _ = await started(inner, odd, state={"chart": Chart(), "born": date(1961, 3, 5), "tags": {"a"}})
    assert await texts(service) == [odd]
    assert (await service.get_session(**IDS)).state == {
        "chart": f"Chart of {NAME}",
        "born": "1961-03-05",
        "tags": ["a"],
    }
    assert [value for value in ["Lindqvist", "1961-03-05"] if value in at_rest()] == []


async def test_bad_state_is_refused():
    service, session = await started(InMemorySessionService())
    loop = {}
    loop["self"] = loop
    with pytest.raises(InvalidInputError, match="contains itself"):
        await service.create_session(**USER, state=loop)
    with pytest.raises(InvalidInputError, match="reserved"):
        await service.append_event(session, Event(author="user", state={"user:_adk_memory:name": {"held": "x"}}))


async def test_off_stores_what_was_said(inner):
    await started(inner, HELLO, state={"patient": NAME}, privacy="off")
    assert await texts(inner) == [HELLO]
    assert (await inner.get_session(**IDS)).state == {"patient": NAME}


async def test_the_audit_has_counts_and_no_text():
    heard = []
    service, _ = await started(InMemorySessionService(), HELLO, privacy="reversible", audit=heard.append)
    await texts(service)
    for _ in range(2):
        await service.delete_session(**IDS)

    assert [(event.action, event.identifiers) for event in heard] == [
        ("write", {}),
        ("write", {"PERSON": 1}),
        ("reveal", {"PERSON": 1}),
        ("erase", {}),
    ]
    assert {event.namespace for event in heard} == {user_namespace("app", "u")}


async def test_flush_and_close_reach_the_inner_service():
    calls = []

    class Buffering(InMemorySessionService):
        async def flush(self):
            calls.append("flush")

        async def flush_session(self, **ids):
            calls.append(ids)

        async def close(self):
            calls.append("close")

    service, _ = await started(Buffering(), HELLO)
    await service.flush()
    await service.flush_session(**IDS)
    await service.close()
    assert calls == ["flush", IDS, "close"]
    assert await texts(service) != [HELLO]


def test_settings_are_checked_at_once(monkeypatch):
    class Hosted(BaseSessionService):
        create_session = get_session = list_sessions = delete_session = None

    monkeypatch.delenv("ADK_MEMORY_KEY")
    RedactingSessionService(InMemorySessionService())
    with pytest.raises(ConfigurationError, match="same key on every machine"):
        RedactingSessionService(Hosted())
    with pytest.raises(ConfigurationError, match="needs a key"):
        RedactingSessionService(InMemorySessionService(), privacy="reversible")
    with pytest.raises(ConfigurationError, match="BaseSessionService"):
        RedactingSessionService("sqlite:///sessions.db")
