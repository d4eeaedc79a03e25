import asyncio
import os
import subprocess
import sys
import traceback
from datetime import UTC, datetime, timedelta

import pytest
from google.adk import Agent
from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry
from huggingface_hub.constants import HF_HUB_CACHE
from platformdirs import user_cache_path

from adk_memory import MemoryKind, MemoryMetadata, MemoryPlugin, MemorySearchFilter, create_memory_service
from adk_memory.backends.mem0 import client as mem0_client
from adk_memory.entries import user_namespace
from adk_memory.errors import ConfigurationError, InvalidInputError, RedactionError, StoreError, UnsupportedError
from adk_memory.integrations.mem0 import Mem0Memory
from adk_memory.privacy import redaction
from adk_memory.testing import ScriptedModel
from tests.support.adk import make_event, make_runner, make_session, message, recall, remembered, say
from tests.support.mem0_server import API_KEY, MEM0_USER, Mem0Server

NAME = "Marla Okonkwo"  # Made up.
SAID = f"My sister {NAME} has asthma."
USER = {"app_name": "app", "user_id": "u"}
NAMESPACE = user_namespace(**USER)


@pytest.fixture
def server(monkeypatch):
    with Mem0Server() as server:
        for name, value in {**server.environment, "MEMORY_BACKEND_MANIFEST": "backend_type: mem0"}.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
async def open_service(server):
    opened = []

    def open_service(**options):
        opened.append(create_memory_service(**options))
        return opened[-1]

    yield open_service
    for service in opened:
        await service.close()


@pytest.fixture
def service(open_service):
    return open_service()


async def test_an_agent_remembers_across_conversations_and_mem0_never_sees_the_name(server, service):
    model = ScriptedModel()
    runner = make_runner(Agent(name="nurse", model=model), memory=service, plugins=[MemoryPlugin()])

    await say(runner, SAID, session="first")
    await say(runner, f"What does {NAME} suffer from?", session="second")

    assert SAID in model.last_prompt
    assert "asthma" in server.wire
    assert "Okonkwo" not in server.wire
    assert {row["user_id"] for row in server.rows.values()} == {MEM0_USER}


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact", "reversible", "off"])
async def test_each_privacy_mode(server, open_service, privacy):
    memory = open_service(privacy=privacy).memory
    metadata = MemoryMetadata(author="Tobias Lindqvist", custom={"phone": "415-555-0132"})
    entry = await memory.add(SAID, namespace=NAMESPACE, metadata=metadata)
    [result] = await memory.search(f"Does {NAME} have asthma?", namespace=NAMESPACE)
    again = await memory.get(entry.id)

    assert [secret in server.wire for secret in ["Okonkwo", "Lindqvist", "555-0132"]] == [privacy == "off"] * 3
    assert (result.entry.content == SAID) == (privacy != "redact")
    assert (again.content == SAID) == (again.metadata == metadata) == (privacy in ("reversible", "off"))


@pytest.mark.parametrize("ignores_filters", [False, True])
async def test_users_stay_apart_under_the_one_mem0_user(server, service, ignores_filters):
    server.ignores_filters = ignores_filters
    server.rows["theirs"] = {"id": "theirs", "memory": "Inhaler stock.", "user_id": MEM0_USER, "metadata": None}
    owners = [("app", "u"), ("app", "*"), ("other", "u"), ("a/b", "c"), ("a", "b/c")]
    for number, (app, user) in enumerate(owners):
        await service.add_session_to_memory(make_session(f"I need inhaler {number}.", app=app, user=user))
    [own] = (await service.search_memory(**USER, query="inhaler")).memories

    await service.delete_memory(app_name="other", user_id="u", memory_id=own.id)
    assert await service.forget_user(app_name="app", user_id="*") == 1

    found = [await recall(service, "inhaler", app=app, user=user) for app, user in owners]
    assert found == [[] if number == 1 else [f"I need inhaler {number}."] for number in range(5)]
    assert "theirs" in server.rows


async def test_the_same_words_are_kept_found_and_erased_for_each_who_says_them(server, service):
    said = "I am allergic to penicillin."
    for user, text in [("u", said), ("v", said), ("w", f"{said} And to latex.")]:
        await service.add_session_to_memory(make_session(text, "Yes.", "Yes.", user=user))
    assert [await recall(service, "penicillin", user=user) for user in "uv"] == [[said]] * 2
    assert [await service.forget_user(app_name="app", user_id=user) for user in "uv"] == [3, 3]
    assert server.texts == [f"{said} And to latex.", "Yes.", "Yes."]


def age(server):
    """Only the latest row is recent enough to be listed again."""
    for row in list(server.rows.values())[:-1]:
        row["created_at"] = "2020-01-31T09:30:00-08:00"


async def test_a_turn_takes_the_same_few_requests_however_much_the_user_has(server, service, monkeypatch):
    monkeypatch.setattr(mem0_client, "_PAGE", 10)
    await service.add_session_to_memory(make_session(*(f"Walk {n} was quiet." for n in range(30)), id="old"))
    age(server)
    runner = make_runner(Agent(name="nurse", model=ScriptedModel()), memory=service, plugins=[MemoryPlugin()])
    for text in ["Hello.", "I like tea.", "And scones."]:
        server.requests.clear()
        await say(runner, text)
    assert len(server.requests) == 8


async def test_a_replica_follows_an_eraser_that_dies_after_its_delete(server, open_service, monkeypatch):
    replica, eraser, delete = open_service(), open_service(), mem0_client.Mem0Client.delete
    await replica.add_session_to_memory(make_session("I have asthma.", "I have gout."))
    age(server)

    async def die(client, rows):
        assert len(await remembered(replica, namespace=NAMESPACE)) == 2
        await delete(client, rows)
        server.refuse = lambda request: "add" in request.route and 503

    monkeypatch.setattr(mem0_client.Mem0Client, "delete", die)
    with pytest.raises(StoreError):
        await eraser.delete_memory(**USER, memory_id="e0")
    assert await remembered(replica, namespace=NAMESPACE) == ["I have gout."]


async def test_rows_from_before_texts_had_an_ending_read_as_they_are(server, open_service):
    await open_service().add_session_to_memory(make_session("I have asthma, in room #12"))
    [row] = server.rows.values()
    row["memory"] = server.texts[0]
    assert await recall(open_service(), "asthma") == [row["memory"]]


async def test_saving_a_session_again_sends_only_its_new_turns_even_after_a_restart(server, open_service):
    session = make_session("I have asthma.", make_event("Noted.", author="nurse"))
    await open_service().add_session_to_memory(session)
    session.events.append(make_event("I have gout."))

    await open_service().add_session_to_memory(session)
    await open_service().add_events_to_memory(**USER, events=session.events, session_id=session.id)

    assert [server.wire.count(word) for word in ["asthma", "Noted", "gout"]] == [1, 1, 1]


@pytest.mark.parametrize("as_events", [False, True])
async def test_a_rewind_takes_the_turns_back(server, service, as_events):
    session = make_session("I have asthma.", "I have gout.", "It hurts.")
    await service.add_session_to_memory(session)
    more = [Event(author="user", actions=EventActions(rewind_before_invocation_id="i1")), make_event("I have a cold.")]

    if as_events:
        await service.add_events_to_memory(**USER, events=more, session_id=session.id)
    else:
        session.events += more
        await service.add_session_to_memory(session)

    assert server.texts == ["I have a cold.", "I have asthma."]


@pytest.mark.parametrize(
    ("erase", "left"),
    [
        (lambda service: service.forget_user(**USER), []),
        (lambda service: service.forget_session(**USER, session_id="s"), ["I have a cold."]),
        (lambda service: service.delete_memory(**USER, memory_id="e1"), ["I have a cold.", "I have asthma."]),
    ],
)
async def test_what_was_erased_stays_erased_when_the_session_is_saved_again(server, open_service, erase, left):
    service, session = open_service(), make_session("I have asthma.", "I have gout.")
    await service.add_session_to_memory(session)
    await service.add_session_to_memory(make_session("I have a cold.", id="another"))

    await erase(service)
    assert server.texts == left
    session.events.append(make_event("My knee hurts."))
    await open_service().add_session_to_memory(session)

    assert server.texts == [*left, "My knee hurts."]


async def test_an_erasure_during_a_save_wins(server, open_service, monkeypatch):
    saver, eraser, add = open_service(), open_service(), mem0_client.Mem0Client.add

    async def erase_first(client, row):
        if "asthma" in row.text:
            await eraser.forget_user(**USER)
        await add(client, row)

    monkeypatch.setattr(mem0_client.Mem0Client, "add", erase_first)
    await saver.add_session_to_memory(make_session("I have asthma."))

    assert "asthma" in server.wire
    assert server.texts == []


async def test_two_saves_that_race_read_and_erase_as_one(server, service):
    session = make_session("I have asthma.")
    await asyncio.gather(service.add_session_to_memory(session), service.add_session_to_memory(session))

    assert await recall(service, "asthma") == ["I have asthma."]
    assert await service.forget_user(**USER) == 1
    assert server.texts == []


async def test_a_memory_replaces_the_one_with_its_id(server, service):
    for text in ["Takes 10 mg.", "Takes 20 mg."]:
        await service.add_memory(**USER, memories=[MemoryEntry(id="dose", content=message(text))])
    assert server.texts == ["Takes 20 mg."]

    await service.delete_memory(**USER, memory_id="dose")
    assert server.texts == []


async def test_get_and_delete(service):
    entry = await service.memory.add("I have asthma.", namespace="user:42")

    assert await service.memory.get(entry.id) == entry
    assert [await service.memory.delete(entry.id) for _ in range(2)] == [True, False]
    assert await service.memory.get(entry.id) is None


async def test_filters_and_limit(service):
    await service.add_session_to_memory(make_session("My inhaler is blue."))
    note = MemoryEntry(content=message("Uses an inhaler daily."), timestamp="2020-01-31T09:30:00Z")
    await service.add_memory(**USER, memories=[note])

    async def found(limit=10, **conditions):
        filter = MemorySearchFilter(**conditions)
        results = await service.memory.search("blue inhaler", namespace=NAMESPACE, limit=limit, filter=filter)
        return [result.entry.content for result in results]

    yesterday = datetime.now(UTC) - timedelta(days=1)
    assert await found(1) == await found(session_id="s") == await found(since=yesterday) == ["My inhaler is blue."]
    assert await found(kind=MemoryKind.SEMANTIC) == await found(1, until=yesterday) == ["Uses an inhaler daily."]


async def test_erasure_reaches_past_the_first_page_and_is_audited(server, open_service, monkeypatch):
    monkeypatch.setattr(mem0_client, "_PAGE", 2)
    events = []
    service = open_service(privacy="reversible", audit=events.append)
    await service.add_session_to_memory(make_session(SAID, *["Yes."] * 4))
    await recall(service, "asthma")

    assert await service.forget_user(**USER) == 5
    assert server.texts == []
    assert [(event.action, event.records, event.identifiers) for event in events] == [
        (action, records, {"PERSON": 1})
        for action, records in [("write", 5), ("search", 1), ("reveal", 1), ("erase", 5)]
    ]


async def test_a_queued_write_is_waited_for(server, service):
    server.add_status = "PENDING"
    await service.memory.add("I have asthma.", namespace=NAMESPACE)

    assert server.texts == ["I have asthma."]


@pytest.mark.parametrize(("status", "problem"), [("FAILED", "failed to store"), ("RUNNING", "does not show it")])
async def test_a_write_that_never_lands_is_an_error(server, service, monkeypatch, status, problem):
    monkeypatch.setattr(mem0_client, "_QUEUE_SECONDS", 0)
    server.add_status = status

    with pytest.raises(StoreError, match=problem):
        await service.memory.add("I have asthma.", namespace=NAMESPACE)


@pytest.mark.parametrize("status", [404, 429, 500])
async def test_an_outage_is_an_error_that_quotes_nothing(server, service, status, caplog):
    await recall(service, "warm-up")
    server.refuse = lambda request: status

    for call in [recall(service, "asthma"), service.forget_user(**USER), service.memory.get("id")]:
        with pytest.raises(StoreError, match=f"HTTP {status}") as caught:
            await call
        assert caught.value.__context__ is None
        assert "asthma" not in str(caught.value) + caplog.text


async def test_a_save_that_breaks_off_is_finished_by_the_next(server, service):
    session = make_session("I have asthma.", "I have gout.")
    server.refuse = lambda request: "gout" in str(request.body) and 503
    with pytest.raises(StoreError):
        await service.add_session_to_memory(session)

    server.refuse = lambda request: None
    await service.add_session_to_memory(session)

    assert server.texts == ["I have asthma.", "I have gout."]


@pytest.mark.parametrize(
    ("text", "problem"), [("I have gout.", "HTTP 400"), ("a" * 1_000_001, "limit")], ids=["mem0", "us"]
)
async def test_a_refused_turn_does_not_hold_up_the_later_ones(server, service, text, problem):
    server.refuse = lambda request: "gout" in str(request.body) and 400

    with pytest.raises(InvalidInputError, match=problem):
        await service.add_session_to_memory(make_session(text, "I have asthma."))
    assert server.texts == ["I have asthma."]


async def test_a_refused_key_is_named_and_not_shown(open_service, monkeypatch):
    monkeypatch.setenv("MEM0_API_KEY", wrong := API_KEY[::-1])

    with pytest.raises(ConfigurationError, match="Check MEM0_API_KEY") as caught:
        await recall(open_service(), "asthma")
    assert wrong not in "".join(traceback.format_exception(caught.value))


async def test_another_pseudonym_key_is_refused_with_a_way_out(open_service):
    await open_service().add_session_to_memory(make_session(SAID))

    with pytest.raises(ConfigurationError, match="another key"):
        await recall(open_service(key="another key, also of 32 characters"), "asthma")
    assert len(await recall(open_service(privacy="redact"), "asthma")) == 1


async def test_if_redaction_fails_no_text_is_sent(server, service, monkeypatch):
    monkeypatch.setattr(redaction, "detect_many", lambda *_, **__: 1 / 0)

    for call in [service.add_session_to_memory(make_session(SAID)), recall(service, SAID)]:
        with pytest.raises(RedactionError):
            await call
    assert "asthma" not in server.wire


async def test_what_mem0_cannot_keep_is_refused(server, service):
    with pytest.raises(UnsupportedError, match="expiry"):
        await service.memory.add("A cold.", namespace=NAMESPACE, metadata=MemoryMetadata(expires_at=datetime.now(UTC)))
    with pytest.raises(InvalidInputError, match="empty"):
        await service.memory.add(" ", namespace=NAMESPACE)
    assert server.requests == []


async def test_closing_twice_is_harmless_and_final(service):
    await recall(service, "asthma")
    await service.close()
    await service.close()

    with pytest.raises(StoreError, match="closed"):
        await recall(service, "asthma")


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"MEM0_API_KEY": "", "MEM0_BASE_URL": " "}, "needs MEM0_API_KEY, MEM0_BASE_URL to"),
        ({"MEM0_USER_ID": ""}, "needs MEM0_USER_ID to"),
        ({"MEM0_USER_ID": "*"}, "MEM0_USER_ID must name one user"),
        ({"MEM0_API_KEY": "hunter2\nmore"}, "MEM0_API_KEY holds a line break"),
        ({"MEM0_BASE_URL": "127.0.0.1:8000"}, "MEM0_BASE_URL must be"),
        ({"MEM0_BASE_URL": "http://me:hunter2@127.0.0.1"}, "MEM0_BASE_URL must be"),
        ({"ADK_MEMORY_KEY": ""}, "ADK_MEMORY_KEY"),
    ],
)
def test_a_missing_or_bad_variable_is_named(server, monkeypatch, changes, problem):
    for name, value in changes.items():
        monkeypatch.setenv(name, value)

    with pytest.raises(ConfigurationError, match=problem) as caught:
        create_memory_service()
    assert "hunter2" not in str(caught.value)


async def test_arguments_beat_the_variables(server):
    memory = Mem0Memory(user_id="another-agent")
    await memory.add("I have asthma.", namespace=NAMESPACE)
    await memory.close()

    assert [row["user_id"] for row in server.rows.values()] == ["another-agent"]


QUIET_RUN = """
import asyncio, os, posthog

posthog.Posthog = None  # Starting the telemetry would now fail, and could send nothing.
from adk_memory.integrations.mem0 import Mem0Memory

asyncio.run(Mem0Memory(privacy="off").add("Hello.", namespace="n"))
print(os.environ["MEM0_TELEMETRY"], os.environ.get("MEM0_DIR"))
"""


def test_the_client_starts_no_telemetry_and_leaves_no_file(server, tmp_path):
    environment = {**os.environ, "HOME": str(tmp_path), "TMPDIR": str(tmp_path), "MEM0_TELEMETRY": "True"}
    environment |= {"HF_HUB_CACHE": HF_HUB_CACHE, "ADK_MEMORY_MODELS": str(user_cache_path("adk-memory") / "models")}
    environment.pop("MEM0_DIR", None)

    run = subprocess.run([sys.executable, "-c", QUIET_RUN], env=environment, capture_output=True, text=True)

    assert (run.stdout, run.returncode) == ("True None\n", 0), run.stderr
    assert server.texts == ["Hello."]
    assert list(tmp_path.iterdir()) == []


async def test_telemetry_that_the_app_left_on_is_turned_off(server, monkeypatch):
    mem0_client._import_client()
    from mem0.memory import telemetry

    captured = []
    monkeypatch.setattr(telemetry, "MEM0_TELEMETRY", True)
    monkeypatch.setattr(telemetry.client_telemetry, "capture_event", lambda *event: captured.append(event))
    mem0_client._import_client.cache_clear()

    memory = Mem0Memory()
    await memory.add("Hello.", namespace=NAMESPACE)
    await memory.close()

    assert captured == []


async def test_a_memory_with_more_metadata_than_mem0_takes_comes_back_whole_and_leaves_whole(open_service, server):
    memory, text = open_service(privacy="reversible").memory, f"{SAID} " + 'She says "später" a lot. ' * 150
    metadata = MemoryMetadata(custom={"notes": ["a long note"] * 200})
    first, _ = [await memory.add(text, namespace=namespace, metadata=metadata) for namespace in "mn"]
    found = await memory.search("asthma", namespace="n")
    assert [(each.entry.content, each.entry.metadata.custom) for each in found] == [(text, metadata.custom)]

    def parts():
        return sum("adk_part" in row["metadata"] for row in server.rows.values())

    both = parts()
    await memory.delete(first.id)
    assert 0 < parts() == both / 2
    await memory.clear("n")
    assert parts() == 0


async def test_a_replica_with_no_mode_keeps_the_originals_too(open_service):
    await open_service(privacy="reversible").memory.add("I like tea.", namespace="n")
    entry = await open_service().memory.add(SAID, namespace="n")
    assert (await open_service(privacy="reversible").memory.get(entry.id)).content == SAID
