"""What the six stores on a database's own client promise beyond the contract."""

import asyncio
import logging
import socket
import sys
import threading
import traceback
from contextlib import AsyncExitStack, aclosing

import pytest
from filelock import FileLock

from adk_memory import create_memory_service
from adk_memory.errors import ConfigurationError, InvalidInputError, StoreError
from adk_memory.stores import silence
from adk_memory.stores.address import Address
from adk_memory.stores.client_loop import ClientLoop
from adk_memory.stores.uri import open_store
from adk_memory.testing.contract.base import EAST, contents, ids, ranked, record
from adk_memory.testing.contract.records import full_record
from tests.stores.loopback import JsonServer, Refusal
from tests.support.adk import eventually, make_session, recall
from tests.support.vectors import WordEmbedder, on_disk

pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")

DRIVERS = ["pgvector", "qdrant", "chroma", "chroma_embedded", "lancedb", "pinecone", "redis"]
OVER_HTTP = {
    "qdrant": "qdrant://:hunter2@{}?timeout={}",
    "chroma": "chroma://:hunter2@{}?timeout={}",
    "pinecone": "pinecone://:hunter2@{}?timeout={}",
    "lancedb": "lancedb://:hunter2@database?host_override=http://{}&timeout={}",
}
OVER_TCP = {
    "pgvector": "postgresql://ann:hunter2@{}/db?timeout={}",
    "redis": "redis://:hunter2@{}?timeout={}",
    **OVER_HTTP,
}


async def failure_of(call, caplog):
    """The error's message, once it is known that nothing secret is in it, behind it or in the log."""
    caplog.set_level(logging.INFO)
    with pytest.raises(StoreError) as failure:
        await call
    assert (failure.value.__cause__, failure.value.__context__) == (None, None)
    assert "hunter2" not in "".join(traceback.format_exception(failure.value)) + caplog.text
    return str(failure.value)


@pytest.fixture
def unused_port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours


@pytest.mark.parametrize("name", OVER_TCP)
async def test_an_outage_never_looks_like_an_empty_store(name, unused_port, caplog):
    store = open_store(OVER_TCP[name].format(f"127.0.0.1:{unused_port.getsockname()[1]}", 0.5))
    calls = [
        store.upsert([record("a", text="hunter2")]),
        store.query(EAST, namespace="ann", limit=1),
        store.query_terms(EAST, ["tea"], namespace="ann", limit=1),
        store.get(["a"]),
        anext(store.scan()),
        store.touch(["a"], 1),
        store.delete(["a"]),
        store.clear("ann"),
    ]
    for message in await asyncio.gather(*(failure_of(call, caplog) for call in calls)):
        assert "cannot be reached" in message or "did not answer in time" in message
    await store.close()


@pytest.mark.parametrize("name", OVER_TCP)
async def test_a_silent_server_times_out(name, unused_port, caplog):
    unused_port.listen()
    store = open_store(OVER_TCP[name].format(f"127.0.0.1:{unused_port.getsockname()[1]}", 0.2))
    assert "did not answer in time" in await failure_of(store.get(["a"]), caplog)
    await store.close()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(silence, "SILENT_SECONDS", 0)
    monkeypatch.setattr(silence, "PATIENCE_SECONDS", 0.05)


@pytest.mark.parametrize("name", OVER_TCP)
async def test_only_the_first_request_waits_for_a_silent_server(name, unused_port, impatient, caplog):
    unused_port.listen()
    store = open_store(OVER_TCP[name].format(f"127.0.0.1:{unused_port.getsockname()[1]}", 60))
    first = asyncio.create_task(store.get(["a"]))
    await asyncio.sleep(0.01)
    for call in [store.get(["a"]), store.upsert([record("a")])]:
        assert "did not answer in time" in await failure_of(call, caplog)
    assert not first.done()
    first.cancel()
    unused_port.close()
    await store.close()


async def test_a_silence_ends_with_the_first_answer_however_slow(new_uri, pinecone, impatient):
    store = open_store(new_uri("pinecone"))
    await store.upsert([record("a")])
    with pinecone.lock:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(store.get(["a"]), 0.01)
        with pytest.raises(StoreError, match="did not answer in time"):
            await store.get(["a"])
    await eventually(lambda: not store._silence._probes)
    with pinecone.lock:
        slow = asyncio.create_task(store.get(["a"]))
        await asyncio.sleep(0.1)
    assert ids(await slow) == ["a"]
    await store.close()


@pytest.mark.parametrize("name", OVER_HTTP)
async def test_a_server_that_quotes_the_key_is_not_repeated(name, caplog):
    class Rude(JsonServer):
        def answer(self, request):
            self.headers = str(request.headers)
            raise Refusal(401, f"Unauthorized: {request.headers}")

    with Rude() as server:
        store = open_store(OVER_HTTP[name].format(server.address, 10))
        assert "credentials were refused" in await failure_of(store.get(["a"]), caplog)
        assert "hunter2" in server.headers
        await store.close()


@pytest.mark.parametrize("name", ["pgvector", "redis"])
async def test_a_wrong_password_is_named_as_the_cause(name, new_uri, caplog):
    store = open_store(new_uri(name).replace("@", "hunter2@"))
    assert "credentials were refused" in await failure_of(store.get(["a"]), caplog)
    await store.close()


async def test_an_old_redis_is_refused(new_uri, monkeypatch):
    monkeypatch.setattr("adk_memory.stores.redis._OLDEST_VERSION", 0x630000)
    store = open_store(new_uri("redis"))
    with pytest.raises(ConfigurationError, match="too old"):
        await store.get(["a"])
    await store.close()


async def ready_client(name, uri, stack, request):
    """A client as its owner might have set it up, and a call that works only while it is open."""
    place = uri.partition("?")[0]
    if name == "pgvector":
        from psycopg.rows import dict_row
        from psycopg_pool import AsyncConnectionPool

        pool = AsyncConnectionPool(place, kwargs={"row_factory": dict_row}, min_size=1, open=False)
        return await stack.enter_async_context(pool), lambda: pool.wait()
    if name == "redis":
        from redis.asyncio import Redis

        client = await stack.enter_async_context(Redis.from_url(place, decode_responses=True, protocol=3))
        first = await client.client_id()

        async def same_connection():
            assert await client.client_id() == first

        return client, same_connection
    if name == "qdrant":
        from qdrant_client import AsyncQdrantClient

        client = AsyncQdrantClient(":memory:")
        return client, client.get_collections
    if name == "lancedb":
        import lancedb

        client = await lancedb.connect_async(request.getfixturevalue("tmp_path"))
        return client, lambda: client.open_table("given")
    if name == "chroma_embedded":
        import chromadb

        settings = chromadb.Settings(anonymized_telemetry=False)
        client = stack.enter_context(chromadb.PersistentClient(Address.parse(uri).path, settings))
        return client, lambda: asyncio.to_thread(client.list_collections)
    from pinecone import AsyncIndex

    from tests.stores.fake_pinecone import KEY

    fake = request.getfixturevalue("pinecone")
    fake.dimension = 2
    client = await stack.enter_async_context(AsyncIndex(host=f"http://{fake.address}", api_key=KEY))
    return client, client.describe_index_stats


@pytest.mark.parametrize("name", [name for name in DRIVERS if name != "chroma"])
async def test_a_ready_client_is_used_and_left_open(name, new_uri, request):
    uri = new_uri(name)
    store_type = type(open_store(uri))
    async with AsyncExitStack() as stack:
        client, use = await ready_client(name, uri, stack, request)
        store = store_type(client, collection=uri.partition("collection=")[2] or "given")
        assert store.is_shared == (name in ("pgvector", "redis", "pinecone"))
        await store.upsert([full_record()])
        assert [contents(found) async for found in store.scan("ann")] == [contents(full_record())]
        assert ranked(await store.query_terms(EAST, ["tea"], namespace="ann", limit=5)) == ["full"]
        await store.close()
        await use()
    with pytest.raises(ConfigurationError, match="takes a URI or"):
        store_type(object())


@pytest.mark.parametrize("name", DRIVERS)
async def test_odd_input_is_kept_as_text_or_refused(name, new_uri):
    odd = record("nul\x00 \ud800", namespace="\x00\udfff", text="\ud83d", terms=["x') OR true --", '" or "'])
    store = open_store(new_uri(name))
    await store.upsert([odd, record("other", namespace=odd.namespace, terms=["x"])])
    for term in odd.terms:
        [hit] = await store.query_terms(EAST, [term], namespace=odd.namespace, limit=5)
        assert contents(hit.record) == contents(odd)
    for bad in [record("bad", metadata={"a": {1}}), record("bad", created_at=float("nan"))]:
        with pytest.raises(InvalidInputError):
            await store.upsert([record("good"), bad])
    assert await store.get(["good"]) == []
    await store.close()
    with pytest.raises(StoreError, match="closed"):
        await store.get(["good"])


@pytest.mark.parametrize("name", ["pgvector", "chroma", "lancedb", "pinecone", "redis"])
async def test_of_two_first_writes_that_disagree_on_dimension_one_wins(name, new_uri):
    uri = new_uri(name)
    stores = [open_store(uri), open_store(uri)]
    outcomes = await asyncio.gather(
        stores[0].upsert([record("a")]), stores[1].upsert([record("b", [1, 0, 0])]), return_exceptions=True
    )
    assert {type(outcome) for outcome in outcomes} == {type(None), InvalidInputError}
    for store in stores:
        assert ids(await store.get(["a", "b"])) == ["ab"[outcomes.index(None)]]
        await store.close()


ANOTHER_PROCESS = """
import asyncio, sys
from adk_memory.errors import StoreError
from adk_memory.stores.base import Record
from adk_memory.stores.uri import open_store

store = open_store(sys.argv[1])
print("ready", flush=True)
try:
    for n in range(20):
        asyncio.run(store.upsert([Record(id=id, namespace="ann", vector=[1, 0]) for id in (f"both{n}", f"theirs{n}")]))
except StoreError as error:
    print(error)
"""


@pytest.mark.parametrize("name", ["qdrant", "chroma", "lancedb"])
async def test_a_second_process_shares_a_folder_or_is_refused(name, tmp_path):
    uri = f"{name}:///{tmp_path}"
    store = open_store(uri)
    await store.get(["a"])
    other = await asyncio.create_subprocess_exec(sys.executable, "-c", ANOTHER_PROCESS, uri, stdout=-1)
    await other.stdout.readline()
    for n in range(20):
        await store.upsert([record(f"both{n}")])
    said, _ = await asyncio.wait_for(other.communicate(), 60)  # It never closes its store, and must still exit.
    assert other.returncode == 0
    assert (b"in use by another store or process" in said) == (name != "lancedb")
    assert len([each async for each in store.scan()]) == (40 if name == "lancedb" else 20)
    await store.close()


async def test_closing_waits_for_calls_then_ends_the_client_and_its_thread():
    events, started = [], threading.Event()

    class Client:
        async def aclose(self):
            events.append("closed")

    async def work(_):
        started.set()
        await asyncio.sleep(0.05)
        events.append("worked")
        return threading.current_thread()

    loop = ClientLoop(lambda: aclosing(Client()))
    call = asyncio.create_task(loop.run(work))
    await asyncio.to_thread(started.wait)
    await loop.close()
    thread = await asyncio.wait_for(call, 5)
    thread.join(5)
    assert (events, thread.is_alive()) == (["worked", "closed"], False)


async def test_lancedb_creates_its_table_only_when_no_other_writer_does(tmp_path):
    waiting, store = (open_store(f"lancedb:///{tmp_path}{options}") for options in ("?timeout=0.5", ""))
    with FileLock(tmp_path / "adk_memory.lock"), pytest.raises(StoreError):
        await waiting.upsert([record("a")])
    assert not list(tmp_path.glob("*.lance"))
    await store.upsert([record("b")])
    assert ids(await store.get(["a", "b"])) == ["b"]
    await waiting.close()
    await store.close()


@pytest.mark.filterwarnings("ignore:optimize")
@pytest.mark.parametrize(
    "erase",
    [
        lambda service: service.forget_user(app_name="app", user_id="u"),
        lambda service: service.delete_memory(app_name="app", user_id="u", memory_id="e0"),
        lambda service: service.update_memory(app_name="app", user_id="u", memory_id="e0", text="I whittle."),
    ],
)
async def test_lancedb_keeps_no_version_or_file_with_what_was_erased(tmp_path, erase):
    import lancedb

    service = create_memory_service(f"lancedb:///{tmp_path}", embedder=WordEmbedder(), privacy="off")
    await service.add_session_to_memory(make_session("I carve scrimshaw.", *(f"Day {n}." for n in range(20))))
    await service.add_session_to_memory(make_session("I like knitting.", user="other"))
    [data] = tmp_path.glob("*/data")
    (data / "of-a-killed-writer.lance").write_text("scrimshaw")
    await erase(service)
    assert len(lancedb.connect(tmp_path).open_table("adk_memory").list_versions()) == 1
    assert on_disk(tmp_path, ["scrimshaw", "knitting"]) == ["knitting"]
    assert await recall(service, "knitting", user="other") == ["I like knitting."]
    await service.close()


@pytest.mark.filterwarnings("ignore:optimize")
async def test_a_lancedb_read_whose_version_is_scrubbed_starts_again(tmp_path, monkeypatch):
    reader, eraser = open_store(f"lancedb:///{tmp_path}"), open_store(f"lancedb:///{tmp_path}")
    await eraser.upsert([record("a"), record("b")])
    await reader.get(["a"])

    async def overtaken(client):
        monkeypatch.undo()
        table = await reader._table(client)
        await eraser.delete(["b"])
        await eraser.scrub()
        return table

    monkeypatch.setattr(reader, "_table", overtaken)
    assert ids(await reader.get(["a", "b"])) == ["a"]
    await asyncio.gather(reader.close(), eraser.close())
