"""PostgreSQL as replicas use it: from several processes, and through a crash. The patients are made up."""

import asyncio
import os
import re
import subprocess
import sys
import uuid
from itertools import count
from pathlib import Path

import psycopg
import pytest

from adk_memory import create_memory_service
from adk_memory.errors import ConfigurationError, StoreError
from adk_memory.stores.uri import open_store
from adk_memory.testing.contract.base import EAST, crowd, ids, record
from tests.support.adk import make_session, recall

PROJECT = Path(__file__).parents[2]


class Peer:
    """Another process, which awaits each line it is sent and answers with the result."""

    PROGRAM = """
import asyncio, sys
{setup}
print("ready", flush=True)
for line in sys.stdin:
    print(repr(asyncio.run(eval(line))), flush=True)
"""

    def __init__(self, setup):
        command = [sys.executable, "-c", self.PROGRAM.format(setup=setup)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=PROJECT)

    async def answer(self):
        return (await asyncio.to_thread(self.process.stdout.readline)).strip()

    async def ask(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        return await self.answer()


@pytest.fixture
def start_peer():
    peers = []
    yield lambda setup: peers.append(Peer(setup)) or peers[-1]
    for peer in peers:
        peer.process.kill()
        peer.process.communicate()


@pytest.fixture
def admin(new_uri):
    with psycopg.connect(new_uri("pgvector").rpartition("collection=")[0][:-1], autocommit=True) as connection:
        yield connection


@pytest.fixture
def new_database(admin, new_uri):
    names = []

    def new_database():
        names.append(f"test_{uuid.uuid4().hex}")
        admin.execute(f"CREATE DATABASE {names[-1]}")
        return f"{new_uri('pgvector')}&dbname={names[-1]}"

    yield new_database
    for name in names:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


async def test_two_processes_serve_the_same_users(new_uri, start_peer):
    uri = new_uri("pgvector")
    peer = start_peer(
        "from adk_memory import create_memory_service\n"
        "from tests.support.adk import make_session, recall\n"
        f"service = create_memory_service({uri!r})"
    )
    service = create_memory_service(uri)
    assert await recall(service, "tea") == []
    assert await peer.answer() == "ready"

    for user in ["ann", "bob"]:
        both = f"make_session('I drink green tea.', id='both', user={user!r})"
        await asyncio.gather(
            peer.ask(f"service.add_session_to_memory({both})"),
            service.add_session_to_memory(make_session("I drink green tea.", id="both", user=user)),
        )
        await asyncio.gather(
            peer.ask(f"service.add_session_to_memory(make_session('Tea upsets my stomach.', id='a', user={user!r}))"),
            service.add_session_to_memory(make_session("Marla Okonkwo brings me tea.", id="b", user=user)),
        )
    assert len(await recall(service, "tea", user="ann")) == 3
    assert "brings me tea" in await peer.ask("recall(service, 'Marla Okonkwo', user='ann')")

    assert await peer.ask("service.forget_user(app_name='app', user_id='ann')") == "3"
    assert await recall(service, "tea", user="ann") == []
    assert await service.forget_session(app_name="app", user_id="bob", session_id="a") == 1
    found = await peer.ask("recall(service, 'tea', user='bob')")
    assert ("green tea" in found, "stomach" in found) == (True, False)
    await service.close()


async def test_processes_race_to_create_the_extension_and_the_table(new_database, start_peer):
    setup = """
import adk_memory.stores.pgvector
from adk_memory.stores.base import Record
from adk_memory.stores.uri import open_store

async def write(uri, id):
    store = open_store(uri)
    await store.upsert([Record(id=id, namespace="ann", vector=[1, 0])])
    await store.close()
"""
    peers = {id: start_peer(setup) for id in "abc"}
    assert [await peer.answer() for peer in peers.values()] == ["ready"] * 3
    for uri in [new_database() for _ in range(3)]:
        answers = await asyncio.gather(*(peer.ask(f"write({uri!r}, {id!r})") for id, peer in peers.items()))
        assert answers == ["None"] * 3
        store = open_store(uri)
        assert ids(await store.get(list(peers))) == list(peers)
        await store.close()


async def test_writes_touches_and_erasures_of_the_same_rows_do_not_deadlock(new_uri):
    store, records = open_store(new_uri("pgvector")), crowd(300, "ann")
    for _ in range(4):
        await store.upsert(records)
        await asyncio.gather(
            store.upsert(records),
            store.upsert(records[::-1]),
            store.touch(ids(records), 1),
            store.delete(ids(records)[::-2]),
            store.clear("ann"),
        )
    await store.upsert(records)
    assert len(await store.get(ids(records))) == 300
    await store.close()


async def test_a_role_without_privileges_is_told_what_to_ask_for(admin, new_database):
    uri, role = new_database(), f"test_{uuid.uuid4().hex}"
    admin.execute(f"CREATE ROLE {role} LOGIN PASSWORD 'made-up' IN ROLE pg_read_all_data, pg_write_all_data")
    limited, owner = open_store(f"{uri}&user={role}&password=made-up"), open_store(uri)
    try:
        with pytest.raises(StoreError, match="CREATE EXTENSION vector"):
            await limited.upsert([record("a")])
        await owner.upsert([record("a")])
        await limited.upsert([record("b")])
        assert ids(await limited.get(["a", "b"])) == ["a", "b"]
    finally:
        await asyncio.gather(limited.close(), owner.close())
        admin.execute(f"DROP ROLE {role}")


async def test_a_table_of_the_same_name_is_left_alone(admin, new_uri):
    uri = new_uri("pgvector")
    admin.execute(f"CREATE TABLE {uri.rpartition('=')[2]} (id int)")
    store = open_store(uri)
    with pytest.raises(ConfigurationError, match="another collection"):
        await store.upsert([record("a")])
    await store.close()


@pytest.fixture
def servers(tmp_path):
    """Runs scripts/servers on servers of this test's own."""
    environment = os.environ | {"ADK_MEMORY_SERVERS_STATE": str(tmp_path / "servers.json")}

    def servers(*arguments):
        command = [sys.executable, PROJECT / "scripts" / "servers", *arguments]
        return subprocess.check_output(command, env=environment, text=True).strip().partition("=")[2]

    yield servers
    servers("stop")


@pytest.mark.parametrize("server", ["postgresql", "redis"])
async def test_a_crash_gives_errors_then_recovery_and_loses_nothing_acknowledged(server, servers, need_server):
    uri = servers("start", server) or need_server(f"No {server} to crash: run scripts/servers install.")
    store, idle = open_store(f"{uri}?timeout=2"), open_store(uri)
    acknowledged, errors, numbers = [], [], count()

    async def write():
        while True:
            id = str(next(numbers))
            try:
                await store.upsert([record(id)])
                acknowledged.append(id)
            except StoreError as error:
                errors.append(str(error))
                await asyncio.sleep(0.05)

    async def until(condition):
        async with asyncio.timeout(60):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    async with asyncio.TaskGroup() as group:
        writers = [group.create_task(write()) for _ in range(4)]
        await until(lambda: len(acknowledged) > 50)
        await asyncio.gather(*(idle.get(["0"]) for _ in range(10)))
        await asyncio.to_thread(servers, "crash", server)
        for _ in range(3):  # Not by waiting for a timeout, not even once the dead connections are used up.
            with pytest.raises(StoreError, match=r"at \w+://127.0.0.1.*cannot be reached"):
                await store.query(EAST, namespace="ann", limit=1)
        await until(lambda: errors)
        before = len(acknowledged)
        await asyncio.to_thread(servers, "start", server)
        await until(lambda: len(acknowledged) > before + 50)
        for writer in writers:
            writer.cancel()

    # A store that sat out the crash finds its connections dead, and its caller does not notice.
    assert ids(await idle.get(acknowledged)) == sorted(acknowledged)
    assert uri.partition("@")[0].rpartition(":")[2] not in str(errors)
    await asyncio.gather(store.close(), idle.close())


async def test_pgvector_may_be_installed_outside_the_search_path(new_database):
    uri = new_database()
    with psycopg.connect(re.sub(r"collection=\w+&", "", uri), autocommit=True) as connection:
        connection.execute('CREATE SCHEMA "Add-ons"; CREATE EXTENSION vector SCHEMA "Add-ons"')
    store = open_store(uri)
    await store.upsert([written := record("a")])
    [hit] = await store.query(EAST, namespace=written.namespace, limit=5)
    assert [hit.record.id, *(each.id for each in await store.get(["a"]))] == ["a", "a"]
    await store.close()
