import asyncio
import threading

import pytest
from google.adk import Agent
from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry
from google.genai import types

from adk_memory import MemoryPlugin
from adk_memory.backends.memory_bank import client
from adk_memory.errors import ConfigurationError, StoreError
from adk_memory.testing.model import ScriptedModel
from tests.support.adk import eventually, make_event, make_runner, make_session, message, recall, say
from tests.support.loopback import Reply
from tests.support.vertex_server import ENGINE, OPERATION, VertexServer, open_bank, retrieved

INTAKE = "I'm Marla Okonkwo, SSN 536-90-4399. I am allergic to penicillin."
USER = {"app_name": "app", "user_id": "u"}
REFUSED = Reply({"error": {"code": 400, "message": "penicillin"}}, 400)
RUNNING = Reply({"name": OPERATION})
FAILED = Reply({"name": OPERATION, "done": True, "error": {"code": 13, "message": "penicillin"}})


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client, "_PAUSE_SECONDS", 0.01)
    with VertexServer() as server:
        yield server


@pytest.fixture
async def service(server):
    service = open_bank(server)
    await service.memory.removed_values("adk/app/u")  # A user's first save lists their memories.
    server.requests.clear()
    yield service
    await service.close()
    await service.close()


def texts_sent(request):
    return [event["content"]["parts"][0]["text"] for event in request.body["directContentsSource"]["events"]]


def save_session(service, **_):
    return service.add_session_to_memory(make_session(INTAKE))


def save_fact(service, **metadata):
    return service.add_memory(**USER, memories=[MemoryEntry(content=message(INTAKE))], custom_metadata=metadata)


def consolidate(service):
    return save_fact(service, enable_consolidation=True)


async def test_no_identifier_reaches_the_wire(service, server):
    call = types.Part(function_call=types.FunctionCall(name="find", args={"who": "Marla Okonkwo"}))
    scan = types.Part.from_bytes(data=b"scan", mime_type="image/png")
    await service.add_session_to_memory(make_session(INTAKE, make_event(call, scan, author="nurse")))
    await service.add_events_to_memory(**USER, events=[make_event(INTAKE)], custom_metadata={"ssn": "536-90-4399"})
    fact = MemoryEntry(id="marla", content=message(INTAKE), custom_metadata={"patient": "Marla Okonkwo"})
    await service.add_memory(**USER, memories=[fact])
    found = await recall(service, "What is Marla Okonkwo allergic to?")

    assert len(found) == 3
    assert all("penicillin" in text for text in found)
    assert [word for word in ["marla", "okonkwo", "4399", "functioncall", "inlinedata"] if word in server.wire] == []
    first = server.requests[0]
    assert first.path.endswith(f"{ENGINE}/memories:generate")
    assert first.body["scope"] == USER
    assert first.headers["authorization"] == "Bearer fake"
    assert "ssn" in server.requests[1].body["metadata"]


async def test_each_event_is_sent_once(service, server):
    await asyncio.gather(*(service.add_session_to_memory(make_session("I like tea.")) for _ in range(3)))
    longer = make_session("I like tea.", "I like jam.")
    await service.add_session_to_memory(longer)
    await service.add_events_to_memory(**USER, events=longer.events, session_id=longer.id)
    await service.add_session_to_memory(make_session("I like tea.", id="another"))
    assert [texts_sent(request) for request in server.requests] == [["I like tea."], ["I like jam."], ["I like tea."]]


async def test_a_rewound_turn_is_not_sent(service, server):
    rewind = Event(author="user", actions=EventActions(rewind_before_invocation_id="i1"))
    await service.add_events_to_memory(**USER, events=make_session("I like tea.", "I like jam.", rewind).events)
    assert texts_sent(server.requests[0]) == ["I like tea."]


async def test_options_of_memory_bank_pass_unchanged(service, server):
    await save_fact(service, ttl="31536000s")
    assert server.requests[0].body["ttl"] == "31536000s"


@pytest.mark.parametrize("write", [save_session, save_fact, consolidate])
@pytest.mark.parametrize("script", [[REFUSED], [FAILED], [RUNNING, FAILED]], ids=["refused", "at once", "later"])
async def test_a_failed_write_raises_and_can_be_repeated(service, server, write, script):
    server.script = list(script)
    with pytest.raises(StoreError, match="Memory Bank") as caught:
        await write(service)
    assert "penicillin" not in str(caught.value)
    assert caught.value.__context__ is None
    await write(service)
    assert server.requests[len(script)].body == server.requests[0].body


async def test_a_write_that_never_finishes_times_out(server):
    service = open_bank(server, privacy="off", timeout=0.3)
    server.script = [RUNNING] * 50
    with pytest.raises(StoreError, match="did not finish"):
        await save_session(service)
    await service.close()


@pytest.mark.parametrize("script", [[REFUSED], [retrieved(["tea"], nextPageToken="2"), REFUSED]])
async def test_an_outage_does_not_read_as_nothing_found(service, server, script):
    server.script = list(script)
    with pytest.raises(StoreError, match="Memory Bank"):
        await recall(service, "allergies")


async def test_a_turn_that_memory_bank_refuses_holds_up_no_other(service, server):
    server.script = [REFUSED, REFUSED]
    with pytest.raises(StoreError, match="1 of 2"):
        await service.add_session_to_memory(make_session("I like tea.", "I like jam."))
    assert await recall(service, "like") == ["I like jam."]


def test_a_bare_id_uses_the_environment_and_serves_one_loop_after_another(server, monkeypatch):
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "mine")
    monkeypatch.setenv("GOOGLE_CLOUD_LOCATION", "europe-west4")
    service = open_bank(server, engine="7", privacy="off")
    with asyncio.Runner() as first, asyncio.Runner() as second:
        first.run(save_session(service))
        assert second.run(recall(service, "allergies")) == [INTAKE]
        first.run(service.close())
        second.run(service.close())
    assert "projects/mine/locations/europe-west4/reasoningEngines/7/" in server.requests[0].path


@pytest.mark.parametrize(("engine", "hint"), [("", "agentengine://ID"), ("a/b", "agentengine://ID"), ("7", "_PROJECT")])
def test_an_incomplete_address_is_refused(engine, hint, server, monkeypatch):
    monkeypatch.delenv("GOOGLE_CLOUD_PROJECT", raising=False)
    with pytest.raises(ConfigurationError, match=hint):
        open_bank(server, engine=engine, privacy="off")


def test_the_engines_location_comes_before_the_models(server, monkeypatch):
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "p")
    monkeypatch.setenv("GOOGLE_CLOUD_LOCATION", "global")
    monkeypatch.setenv("GOOGLE_CLOUD_AGENT_ENGINE_LOCATION", "europe-west4")
    asyncio.run(save_session(open_bank(server, engine="42")))
    assert "/locations/europe-west4/" in server.requests[0].path


async def test_a_search_gets_more_than_memory_banks_default_of_three(service):
    await service.add_session_to_memory(make_session(*(f"I like tea number {n}." for n in range(12))))
    assert len(await recall(service, "tea")) == 10


@pytest.mark.parametrize("user", ["u", "*", 'u" OR scope.user_id="other'])
async def test_forgetting_a_user_takes_their_memories_and_no_others(service, server, user):
    await service.add_session_to_memory(make_session("I like tea.", "And scones.", user=user))
    await service.add_session_to_memory(make_session("I like coffee.", user="other"))
    assert await service.forget_user(app_name="app", user_id=user) == 2
    assert [fact for _, fact in server.facts] == ["I like coffee."]


async def test_a_turn_does_not_wait_for_generation_and_a_late_failure_is_made_up_for(service, server, caplog):
    runner = make_runner(Agent(name="nurse", model=ScriptedModel()), memory=service, plugins=[MemoryPlugin()])
    generated = threading.Event()

    def answer(request, usual=server.answer):
        if request.path.endswith("memories:generate") and not generated.is_set():
            return RUNNING
        return FAILED if request.path.endswith(OPERATION) and generated.wait(60) else usual(request)

    server.answer = answer
    await say(runner, "I like tea.")
    assert "Generating memories failed" not in caplog.text
    generated.set()
    await eventually(lambda: "Generating memories failed" in caplog.text)
    await say(runner, "And scones.")
    assert [fact for _, fact in server.facts] == ["I like tea.", "ok", "And scones.", "ok"]


async def test_a_ttl_that_will_expire_nothing_is_pointed_out(service, caplog):
    await save_fact(service, ttl="60s")
    assert "do not expire" not in caplog.text
    await service.add_events_to_memory(**USER, events=[make_event("I like tea.")], custom_metadata={"ttl": "60s"})
    assert "do not expire" in caplog.text


async def test_a_user_with_more_than_a_page_of_memories_is_saved_to_and_erased(server):
    service = open_bank(server)
    server.facts = [(USER, f"Walk {n} was quiet.") for n in range(250)]
    await save_session(service)
    assert await service.forget_user(**USER) == 251
    assert server.facts == []
    await service.close()


async def test_notes_go_five_to_a_write_and_as_they_are(service, server):
    notes = [f"Walk {n} was quiet." for n in range(120)]
    await service.add_memory(**USER, memories=[MemoryEntry(content=message(each)) for each in notes])
    assert [request.body["disableConsolidation"] for request in server.requests] == [True] * 24
    assert len(server.facts) == 120


async def test_a_write_waits_for_quota_and_an_erasure_waits_for_that_write(service, server):
    server.writes_left = 0
    saving = asyncio.create_task(save_session(service))
    await eventually(lambda: len(server.requests) > 2)
    erasing = asyncio.create_task(service.forget_user(**USER))
    await asyncio.sleep(0.05)
    server.writes_left = 2
    await saving
    assert (await erasing, server.facts) == (1, [])


async def test_a_quota_that_stays_used_up_is_named_as_the_cause(server):
    service, server.writes_left = open_bank(server, privacy="off", timeout=1), 0
    with pytest.raises(StoreError, match="quota"):
        await save_session(service)
    await service.close()


async def test_an_outcome_is_asked_for_ever_more_seldom(service, server, monkeypatch):
    pauses, sleep = [], asyncio.sleep
    monkeypatch.setattr(client, "_PAUSE_SECONDS", 1)
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
    server.script = [RUNNING] * 6
    await save_session(service)
    assert [each for each in pauses if each] == [0.5, 1.5, 4.5, 13.5, 16, 16]


@pytest.mark.parametrize("write", [save_session, save_fact, consolidate])
async def test_no_revision_outlives_an_erasure_unless_revisions_were_asked_for(service, server, write):
    await write(service)
    assert await service.forget_user(**USER) == 1
    assert server.revisions == []
    await save_fact(service, revision_ttl="60s")
    assert len(server.revisions) == 1
