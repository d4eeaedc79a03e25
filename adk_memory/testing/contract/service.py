"""What every memory service promises. The people in it are made up."""

import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from typing import Any

import pytest
import pytest_asyncio
from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session
from google.genai import types

from adk_memory.config import MAX_TEXT_CHARACTERS
from adk_memory.errors import ConfigurationError, InvalidInputError, RedactionError, StoreError, UnsupportedError
from adk_memory.observability import AuditEvent
from adk_memory.turns import content_text

Held = Callable[[], str]
SISTER = "My sister is Marla Okonkwo, and she has asthma."
USER: dict[str, Any] = {"app_name": "app", "user_id": "u"}


class ServiceContract:
    """Subclass it under a name that starts with `Test`, and add three fixtures, each of which gives a function.

    `open_service` takes the keyword arguments of `create_memory_service`. `held` returns, as one text, all that the
    back end stores or was sent. After a call of `break_back_end`, the back end fails.
    """

    pytestmark = pytest.mark.asyncio
    unsupported: Collection[str] = ()
    """Of "reversible", "rewind", "delete_memory", "forget_session" and "forget_user". Each must then be loud."""

    @pytest_asyncio.fixture
    async def service(self, open_service: Callable[..., Any], audited: list[AuditEvent]) -> AsyncIterator[Any]:
        service = open_service(audit=audited.append)
        yield service
        await service.close()
        await service.close()

    @pytest.fixture
    def audited(self) -> list[AuditEvent]:
        return []

    async def test_no_way_in_passes_an_identifier(self, service: Any, held: Held) -> None:
        call = types.Part.from_function_call(name="find", args={"who": "Tobias Lindqvist"})
        thought = types.Part(text="Tobias Lindqvist seems worried.", thought=True)
        session = _session(SISTER, Event(author="nurse", content=types.ModelContent([thought, call])))
        session.state["who"] = "Tobias Lindqvist"
        before = session.model_dump()
        await service.add_session_to_memory(session)
        signed = Event(author="Greta Halvorsen", content=types.UserContent("My asthma is worse."))
        await service.add_events_to_memory(**USER, events=[signed], custom_metadata={"ssn": "536-90-4399"})
        note = _note("Has asthma.", id="ingrid-note", author="Pavel Novak", custom_metadata={"phone": "614-555-0187"})
        await service.add_memory(**USER, memories=[note])
        assert len(await _recall(service, "Does Ingrid Sorensen have asthma?")) == 3
        planted = ["marla", "okonkwo", "lindqvist", "halvorsen", "90-4399", "novak", "555-0187", "ingrid", "sorensen"]
        assert [value for value in planted if value in held().lower()] == []
        assert "asthma" in held()
        assert session.model_dump() == before

    @pytest.mark.parametrize("in_one_save", [True, False])
    async def test_a_name_goes_wherever_it_comes_up_again(self, service: Any, held: Held, in_one_save: bool) -> None:
        session = _session(SISTER, "I uploaded okonkwo_labs.pdf")
        for count in [2] if in_one_save else [1, 2]:
            await service.add_session_to_memory(session.model_copy(update={"events": session.events[:count]}))
        await service.add_memory(**USER, memories=[_note("The results are in okonkwo_labs.pdf")])
        await _recall(service, "okonkwo_labs.pdf")
        assert "_labs.pdf" in held()
        assert "okonkwo" not in held().lower()

    async def test_nothing_is_passed_on_if_redaction_fails(self, service: Any, held: Held, monkeypatch: Any) -> None:
        monkeypatch.setattr("adk_memory.privacy.redaction.detect_many", lambda texts, **_: int(texts[0]))
        for write in _writes(service):
            with pytest.raises(RedactionError) as caught:
                await write()
            assert "asthma" not in f"{caught.value} {caught.value.__context__} {held()}"

    async def test_users_and_apps_stay_apart(self, service: Any) -> None:
        owners = [{"app_name": app, "user_id": user} for app, user in [("a/b", "c"), ("a", "b/c"), ("a", "*")]]
        for number, owner in enumerate(owners):
            await service.add_memory(**owner, memories=[_note(f"Needs inhaler {number}.", id="same")])
        found = [await _recall(service, "inhaler", owner) for owner in owners]
        assert found == [[f"Needs inhaler {number}."] for number in range(3)]

    async def test_a_turn_is_stored_and_audited_once(self, service: Any, audited: list[AuditEvent]) -> None:
        session = _session(SISTER)
        await service.add_session_to_memory(session)
        await service.add_session_to_memory(session)
        await service.add_events_to_memory(**USER, events=session.events, session_id=session.id)
        assert len(await _recall(service, "asthma")) == 1
        assert [(event.action, event.records) for event in audited] == [("write", 1), ("search", 1)]
        assert audited[0].identifiers == {"PERSON": 1}
        assert "asthma" not in repr(audited)

    async def test_an_event_past_the_limit_holds_up_no_other(self, service: Any) -> None:
        session = _session("I have asthma.", "x" * (MAX_TEXT_CHARACTERS + 1), "My asthma is mild.")
        with pytest.raises(InvalidInputError, match="limit"):
            await service.add_session_to_memory(session)
        session.events += _session("My asthma is gone.").events
        await service.add_session_to_memory(session)
        assert len(await _recall(service, "asthma")) == 3

    @pytest.mark.parametrize("bad", [{"text": " "}, {"timestamp": "Monday"}, {"custom_metadata": {"a": "a" * 70_000}}])
    async def test_bad_input_is_refused_whole(self, service: Any, held: Held, bad: dict[str, Any]) -> None:
        with pytest.raises(InvalidInputError):
            await service.add_memory(**USER, memories=[_note("Has asthma."), _note(**{"text": "Fine.", **bad})])
        with pytest.raises(InvalidInputError, match="user_id"):
            await service.add_memory(app_name="app", user_id=" ", memories=[_note("Has asthma.")])
        assert "asthma" not in held()

    async def test_an_outage_is_an_error_that_quotes_nothing(self, service: Any, break_back_end: Any) -> None:
        await service.add_memory(**USER, memories=[_note("Has asthma.")])
        break_back_end()
        for call in [lambda: _recall(service, "asthma"), *_writes(service)]:
            with pytest.raises(StoreError) as caught:
                await call()
            assert "asthma" not in f"{caught.value} {caught.value.__context__}"

    @pytest.mark.parametrize("method", ["delete_memory", "forget_session", "forget_user"])
    async def test_an_erasure_lasts_or_is_refused(self, service: Any, method: str) -> None:
        session, other = _session("I have asthma."), {**USER, "user_id": "other"}
        await service.add_session_to_memory(session)
        await service.add_session_to_memory(session.model_copy(update=other))
        which = {"delete_memory": {"memory_id": session.events[0].id}, "forget_session": {"session_id": session.id}}
        erasing = getattr(service, method)(**USER, **which.get(method, {}))
        if method in self.unsupported:
            with pytest.raises(UnsupportedError, match="nothing was erased"):
                await erasing
            return
        await erasing
        session.events += _session("My asthma is back.").events
        await service.add_session_to_memory(session)
        assert await _recall(service, "asthma") == ["My asthma is back."]
        assert await _recall(service, "asthma", other) == ["I have asthma."]

    async def test_a_correction_is_redacted_and_lasts(self, service: Any, held: Held) -> None:
        await service.add_session_to_memory(session := _session("I have mild asthma."))
        [found] = (await service.search_memory(**USER, query="asthma")).memories
        with pytest.raises(InvalidInputError):
            await service.update_memory(**USER | {"user_id": "other"}, memory_id=found.id, text="Has no asthma.")
        await service.update_memory(**USER, memory_id=found.id, text=SISTER)
        await service.add_session_to_memory(session)
        [text] = await _recall(service, "asthma")
        assert "sister" in text
        assert "okonkwo" not in held().lower()

    async def test_a_topic_goes_for_good_and_alone(self, service: Any) -> None:
        await service.add_session_to_memory(session := _session("I have asthma."))
        await service.add_memory(**USER, memories=[_note("Plants tulips in autumn.")])
        for dry_run in (True, False):
            going = await service.forget_topic(**USER, topic="my asthma", dry_run=dry_run)
            assert [entry.content for entry in going] == ["I have asthma."]
        await service.add_session_to_memory(session)
        assert await _recall(service, "asthma tulips") == ["Plants tulips in autumn."]

    async def test_a_rewind_takes_a_turn_back_or_warns(self, service: Any, caplog: pytest.LogCaptureFixture) -> None:
        session = _session("I have asthma.", "My asthma is gone.")
        await service.add_session_to_memory(session)
        rewind = Event(author="user", actions=EventActions(rewind_before_invocation_id=session.events[1].invocation_id))
        await service.add_events_to_memory(**USER, events=[rewind], session_id=session.id)
        is_kept = "My asthma is gone." in await _recall(service, "asthma")
        assert is_kept == ("rewound" in caplog.text) == ("rewind" in self.unsupported)

    async def test_reversible_mode_gives_the_words_back_or_is_refused(self, open_service: Any, held: Held) -> None:
        if "reversible" in self.unsupported:
            with pytest.raises(ConfigurationError, match="reversible"):
                open_service(privacy="reversible")
            return
        service = open_service(privacy="reversible")
        await service.add_session_to_memory(_session(SISTER))
        assert await _recall(service, "asthma") == [SISTER]
        assert "Okonkwo" not in held()
        await service.close()


def _session(*turns: str | Event) -> Session:
    def event(text: str) -> Event:
        return Event(author="user", invocation_id=uuid.uuid4().hex, content=types.UserContent(text))

    return Session(**USER, id="s", events=[event(turn) if isinstance(turn, str) else turn for turn in turns])


def _note(text: str, **fields: Any) -> MemoryEntry:
    return MemoryEntry(content=types.UserContent(text), **fields)


def _writes(service: Any) -> list[Callable[[], Awaitable[Any]]]:
    return [
        lambda: service.add_session_to_memory(_session(SISTER)),
        lambda: service.add_events_to_memory(**USER, events=_session(SISTER).events),
        lambda: service.add_memory(**USER, memories=[_note(SISTER)]),
    ]


async def _recall(service: Any, query: str, owner: dict[str, str] = USER) -> list[str]:
    return [content_text(memory.content) for memory in (await service.search_memory(**owner, query=query)).memories]
