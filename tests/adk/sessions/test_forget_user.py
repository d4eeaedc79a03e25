import os
import sqlite3
import uuid
from contextlib import closing

import psycopg
import pytest
from google.adk.errors.session_not_found_error import SessionNotFoundError
from google.adk.events import EventActions
from google.adk.sessions import BufferedSessionService, DatabaseSessionService, InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService

from adk_memory import RedactingSessionService, erase_user
from adk_memory.errors import InvalidInputError, StoreError
from tests.requests.places import ANA, ANAS, BEN, BENS, OtherSessionService, fill, traces
from tests.support.adk import make_event
from tests.support.vectors import INTAKE


async def test_sessions_and_state_go_with_their_keys_and_bytes(inner, at_rest):
    sessions = RedactingSessionService(inner, privacy="off", audit=(audited := []).append)
    await fill(ANA, ANAS, session_service=sessions)
    await fill(BEN, BENS, session_service=sessions)
    live = await sessions.create_session(app_name="other", user_id="ana", state={"user:a": 1, "app:b": 2})
    audited.clear()

    assert await sessions.forget_user(**ANA) == 2
    assert [word for word in ANAS + BENS if word in at_rest()] == BENS[:3]
    assert [(each.action, each.namespace, each.ids) for each in audited] == [("erase", "adk/app/ana", ["s1", "s2"])]
    assert await sessions.forget_user(**ANA) == 0
    assert (await sessions.get_session(app_name="other", user_id="ana", session_id=live.id)).state == live.state
    await sessions.append_event(await sessions.get_session(**BEN, session_id="s1"), make_event("Still here."))
    returned = await sessions.create_session(**ANA)
    await sessions.append_event(returned, make_event("Hello again."))
    assert returned.state == {}


async def test_real_values_leave_the_process_and_an_open_session_brings_nothing_back(inner):
    sessions = RedactingSessionService(inner)
    await sessions.create_session(**BEN, state={"user:phone": "937-555-0199"})
    bens = sessions._vault._held.size
    session = await sessions.create_session(**ANA, state={"user:phone": "937-555-0142"})
    await sessions.append_event(session, make_event(INTAKE))
    assert (await erase_user(**ANA, session_service=sessions, dry_run=True))["user_state"].counts == {"keys": 1}
    assert sessions._vault._held.size > bens

    await sessions.forget_user(**ANA)
    assert sessions._vault._held.size == bens
    with pytest.raises(SessionNotFoundError):
        await sessions.append_event(session, make_event("Hi.", actions=EventActions(state_delta={"user:a": 1})))
    assert await sessions.get_user_state(**ANA) == {}
    assert await sessions.get_user_state(**BEN) == {"phone": "937-555-0199"}


@pytest.mark.parametrize("kind", ["sqlite", "database"])
async def test_bytes_leave_the_log_too_and_a_reader_that_keeps_them_is_reported(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("google.adk.sessions.sqlite_session_service._BUSY_TIMEOUT_SECONDS", 0.1)
    path = tmp_path / "sessions.db"
    database = DatabaseSessionService(f"sqlite+aiosqlite:///{path}", connect_args={"timeout": 0.1})
    sessions = RedactingSessionService(SqliteSessionService(str(path)) if kind == "sqlite" else database, privacy="off")
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("PRAGMA journal_mode = WAL")
        await fill(ANA, ANAS, session_service=sessions)
        reader.execute("BEGIN").execute("SELECT * FROM events").fetchall()
        line = (await erase_user(**ANA, session_service=sessions))["sessions"]
        assert (line.outcome, line.counts, "bytes stay" in line.reason) == ("unreachable", {"sessions": 2}, True)
        reader.execute("COMMIT")
        await sessions.forget_user(**ANA)
        assert traces(tmp_path, ANAS) == []
    await sessions.close()


async def test_what_a_build_without_secure_delete_left_in_free_pages_goes(tmp_path):
    sessions = RedactingSessionService(SqliteSessionService(f"{tmp_path}/sessions.db"), privacy="off")
    await sessions.create_session(**ANA, state={"notes": "gout " * 5000})
    with closing(sqlite3.connect(tmp_path / "sessions.db")) as db:
        db.executescript("PRAGMA secure_delete = OFF; DELETE FROM sessions")
    assert traces(tmp_path, ["gout"])
    await sessions.forget_user(**ANA)
    assert not traces(tmp_path, ["gout"])


@pytest.mark.skipif("ADK_MEMORY_TEST_PGVECTOR" not in os.environ, reason="No PostgreSQL: run scripts/servers install.")
async def test_postgresql_loses_the_rows_and_the_receipt_says_what_it_keeps():
    uri, schema = os.environ["ADK_MEMORY_TEST_PGVECTOR"].partition("://")[2], f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"postgresql://{uri}", autocommit=True) as db:
        db.execute(f"CREATE SCHEMA {schema}")
        in_schema = {"options": f"-c search_path={schema}"}
        async with DatabaseSessionService(f"postgresql+psycopg://{uri}", connect_args=in_schema) as sessions:
            await fill(ANA, ANAS, session_service=sessions)
            await fill(BEN, BENS, session_service=sessions)
            line = (await erase_user(**ANA, session_service=sessions))["user_state"]
        for table in ("sessions", "events", "user_states"):
            assert db.execute(f"SELECT DISTINCT user_id FROM {schema}.{table}").fetchall() == [("ben",)]
        db.execute(f"DROP SCHEMA {schema} CASCADE")
    assert (line.outcome, line.counts, "postgresql" in line.reason) == ("marked_deleted", {"keys": 1}, True)


@pytest.mark.filterwarnings("ignore:.*EXPERIMENTAL")
@pytest.mark.parametrize("is_outside", [True, False])
async def test_writes_that_a_buffer_still_holds_go_too(is_outside):
    inner = InMemorySessionService()
    if is_outside:
        sessions = BufferedSessionService(RedactingSessionService(inner, privacy="off"))
    else:
        sessions = RedactingSessionService(BufferedSessionService(inner), privacy="off")
    await fill(ANA, ANAS, session_service=sessions)
    assert (await erase_user(**ANA, session_service=sessions))["user_state"].outcome == "erased"
    await sessions.close()
    assert (inner.sessions, inner.user_state) == ({}, {"app": {}})


async def test_another_service_loses_the_values_and_their_seals_even_with_no_session_left():
    sessions = RedactingSessionService(other := OtherSessionService(), privacy="reversible")
    session = await sessions.create_session(**ANA, state={"user:phone": "937-555-0142"})
    await sessions.delete_session(**ANA, session_id=session.id)
    assert (await erase_user(**ANA, session_service=sessions))["user_state"].counts == {"keys": 1}
    assert (other.inner.sessions, list(other.inner.user_state["app"]["ana"].values())) == ({}, [None, None])


async def test_a_failure_is_named_by_its_type_and_an_absent_id_never_means_everyone():
    sessions = RedactingSessionService(other := OtherSessionService(), privacy="off")
    await fill(ANA, ANAS, session_service=sessions)
    with pytest.raises(InvalidInputError, match="user_id"):
        await sessions.forget_user(app_name="app", user_id=None)
    other.failing = {"delete_session"}
    with pytest.raises(StoreError, match="ConnectionError") as raised:
        await sessions.forget_user(**ANA)
    assert ("penicillin" in str(raised.value), raised.value.__context__) == (False, None)
