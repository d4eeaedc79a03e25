import asyncio
import os
import pickle
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from google.adk.events import Event, EventActions
from google.adk.memory import SqliteMemoryService
from google.adk.sessions import DatabaseSessionService, Session
from google.adk.sessions.schemas import v0
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai import types
from sqlalchemy import create_engine

from adk_memory.longterm.service import MemoryService
from tests.support.cli import DEFAULT_STORE, DOSE, NEW_KEY, PHONE, SISTER, exposed, records, with_service, write_log


def event(number, author, *parts, **fields):
    content = types.Content(role="user" if author == "user" else "model", parts=list(parts)) if parts else None
    at = 1_700_000_000.5 + number
    return Event(
        id=f"e{number}", invocation_id=f"i{number // 2}", author=author, content=content, timestamp=at, **fields
    )


def conversation():
    events = [
        event(0, "user", types.Part(text=SISTER)),
        event(1, "nurse", types.Part(text="Let me think.", thought=True), types.Part(text="Noted.")),
        event(2, "user", types.Part(text=PHONE)),
        event(4, "user", actions=EventActions(rewind_before_invocation_id="i1")),
        event(6, "user", types.Part(text=DOSE)),
        event(7, "nurse", types.Part.from_function_call(name="look_up", args={"name": "Marla"})),
    ]
    return Session(id="s1", app_name="clinic", user_id="ana", events=events)


def store_in(service):
    async def store():
        session = await service.create_session(app_name="clinic", user_id="ana", session_id="s1")
        for each in conversation().events:
            await service.append_event(session, each)
        await service.close()

    asyncio.run(store())


def as_adk_web(name):
    store_in(SqliteSessionService(name))


def as_database_service(name):
    store_in(DatabaseSessionService(f"sqlite+aiosqlite:///{name}"))


def as_first_schema(name):
    engine = create_engine(f"sqlite:///{name}")
    v0.Base.metadata.create_all(engine)
    engine.dispose()
    as_database_service(name)
    with closing(sqlite3.connect(name)) as db:
        assert db.execute("SELECT count(actions) FROM events").fetchone() == (6,)


def as_memory_database(name):
    asyncio.run(SqliteMemoryService(name).add_session_to_memory(conversation()))


def as_saved_by_adk_run(name):
    Path(name).write_text(conversation().model_dump_json(indent=2, exclude_none=True, by_alias=True))


def as_dumped(name):
    Path(name).write_text(conversation().model_dump_json(), encoding="utf-16")


def as_listed(entries):
    return [{name: each[name] for name in ("id", "content", "author", "created_at", "session_id")} for each in entries]


@pytest.mark.parametrize(
    "write", [as_adk_web, as_database_service, as_first_schema, as_memory_database, as_saved_by_adk_run, as_dumped]
)
def test_each_source_gives_what_the_live_service_would_have_saved(cli, write):
    write("source")
    untouched = Path("source").read_bytes()
    assert cli("import", "source", "--json").json["added"] == 3
    assert cli("import", "source", "--json").json["present"] == 3
    assert Path("source").read_bytes() == untouched
    assert not exposed(DEFAULT_STORE)

    with_service(lambda service: service.add_session_to_memory(conversation()), "live.db")
    assert as_listed(cli("list", "--json").json) == as_listed(cli("list", "--json", "--uri", "live.db").json)
    before = records()
    with_service(lambda service: service.add_session_to_memory(conversation()))
    assert records() == before


def test_a_fixed_namespace_gets_the_live_services_ids(cli):
    as_dumped("s.json")
    cli("import", "s.json", "--namespace", "team")
    before = records()
    with_service(lambda service: MemoryService(service.memory, "team").add_session_to_memory(conversation()))
    assert records() == before


def test_an_import_applies_rewinds_and_leaves_later_turns_alone(cli, texts):
    earlier = conversation()
    earlier.events[3:] = [event(8, "user", types.Part(text="Said since."))]
    with_service(lambda service: service.add_session_to_memory(earlier))
    as_dumped("s.json")
    assert cli("import", "s.json", "--json").json["removed"] == 1
    assert "Said since." in texts()
    assert not any("refill" in text for text in texts())


def test_after_a_change_of_key_the_next_save_brings_back_search_by_name(cli):
    as_dumped("s.json")
    cli("import", "s.json")
    cli("copy", DEFAULT_STORE, "new.db", "--to-key-env", "NEW_KEY")
    for path in ("new.db", "live.db"):
        with_service(lambda service: service.add_session_to_memory(conversation()), path, key=NEW_KEY)
    assert records("new.db") == records("live.db")


def test_a_turn_that_was_copied_to_a_new_key_still_leaves_with_its_session(cli, texts):
    as_dumped("s.json")
    cli("import", "s.json")
    cli("copy", DEFAULT_STORE, "new.db", "--to-key-env", "NEW_KEY")
    assert "Noted." in texts("--uri", "new.db")
    shorter = conversation()
    del shorter.events[1]
    with_service(lambda service: service.add_session_to_memory(shorter), "new.db", key=NEW_KEY)
    assert "Noted." not in texts("--uri", "new.db")


def test_a_pickle_is_never_loaded(cli):
    class Trap:
        def __reduce__(self):
            return os.mkdir, ("rewind_before_invocation_id",)

    as_first_schema("old.db")
    with closing(sqlite3.connect("old.db")) as db, db:
        db.execute("UPDATE events SET actions = ? WHERE id = 'e0'", [pickle.dumps(Trap())])
    assert cli("import", "old.db", "--json").json["added"] == 3
    assert not Path("rewind_before_invocation_id").exists()


def test_a_damaged_event_is_named_and_not_quoted(cli):
    as_adk_web("s.db")
    with closing(sqlite3.connect("s.db")) as db, db:
        db.execute("UPDATE events SET event_data = substr(event_data, 1, 60) WHERE id = 'e0'")
    error = cli("import", "sqlite+aiosqlite:///s.db", code=2).err
    assert "session s1, event 1: it is damaged" in error
    assert "Marla" not in error


def test_what_is_not_adks_is_refused_with_the_way_out(cli):
    cli("import", write_log("log.jsonl", DOSE), "--uri", "ours.db")
    assert "`adk-memory copy` reads" in cli("import", "ours.db", code=2).err
    assert "No such file" in cli("import", "sqlite:///typo.db", code=2).err
    assert not Path("typo.db").exists()
    as_dumped("s.json")
    assert "Leave out --app, --user" in cli("import", "s.json", "--user", "ben", code=2).err


@pytest.mark.skipif("ADK_MEMORY_TEST_PGVECTOR" not in os.environ, reason="No PostgreSQL server: run scripts/test.")
def test_sessions_in_postgresql_go_to_a_store_in_postgresql(cli):
    server, name = os.environ["ADK_MEMORY_TEST_PGVECTOR"], f"test_{uuid.uuid4().hex}"
    url = urlsplit(server)._replace(scheme="postgresql+psycopg", path=f"/{name}").geturl()
    with psycopg.connect(server, autocommit=True) as db:
        db.execute(f"CREATE DATABASE {name}")
        try:
            store_in(DatabaseSessionService(url))
            assert cli("import", url, "--uri", url, "--json").json["added"] == 3
            assert cli("forget", "--user", "ana", "--uri", url, "--yes").out == "Erased 3 memories.\n"
            assert cli("import", url, "--uri", url, "--json").json["erased"] == 3
        finally:
            db.execute(f"DROP DATABASE {name} WITH (FORCE)")
    assert "does not exist" in cli("import", url, code=1).err
