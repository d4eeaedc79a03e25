"""After each fault: a clear error, nothing half written, and the next call works."""

import asyncio
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from adk_memory import MemoryKind, MemoryMetadata, SQLiteVectorStore, VectorMemory, create_memory_service
from adk_memory.errors import ConfigurationError, EmbeddingError, StoreError
from tests.support.adk import make_session, recall
from tests.support.vectors import WordEmbedder, found, on_disk

ROOT = Path(__file__).parents[2]

WRITER = """
import asyncio, itertools, sys
from adk_memory import SQLiteVectorStore, VectorMemory
from tests.support.vectors import WordEmbedder

async def main():
    memory = VectorMemory(store=SQLiteVectorStore(sys.argv[1]), embedder=WordEmbedder(), privacy="off")
    for number in range(5000):
        print((await memory.add(f"note {number}. " * 200, namespace="n")).id, flush=True)

asyncio.run(main())
"""


def open_memory(path, **options):
    return VectorMemory(store=SQLiteVectorStore(path, **options), embedder=WordEmbedder(), privacy="off")


async def test_kill_9_loses_no_acknowledged_write(tmp_path):
    path = tmp_path / "memory.db"
    command = [sys.executable, "-c", WRITER, path]
    writers = [await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE, cwd=ROOT) for _ in range(2)]
    try:
        acknowledged = [await writer.stdout.readline() for writer in writers for _ in range(25)]
    finally:
        for writer in writers:
            writer.kill()
    for writer in writers:
        acknowledged += (await writer.stdout.read()).split()
        assert await writer.wait() == -signal.SIGKILL

    memory = open_memory(path)
    stored = {entry.id: entry.content async for entry in memory.entries()}
    assert {id.decode().strip() for id in acknowledged} <= set(stored)
    assert all(content.count("note") == 200 for content in stored.values())
    await memory.add("Still works.", namespace="n")
    await memory.close()
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


@contextmanager
def files_limited_to(size):
    """The kernel refuses to grow any file past the size, as it does on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


async def test_a_full_disk(open_service):
    service = open_service(privacy="off")
    await service.add_session_to_memory(make_session("green tea", id="first"))
    big = make_session(*(f"mint tea {number}" for number in range(300)))
    with files_limited_to(200_000), pytest.raises(StoreError, match="space"):
        await service.add_session_to_memory(big)
    assert await recall(service, "tea") == ["green tea"]
    await service.add_session_to_memory(big)
    assert len(await recall(service, "tea")) == 10


@contextmanager
def without_root():
    """Root may write anywhere."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


async def test_a_read_only_folder():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o555)
        with without_root(), pytest.raises(StoreError, match="writable"):
            SQLiteVectorStore(folder / "memory.db")
        assert not any(folder.iterdir())
        folder.chmod(0o755)
        await SQLiteVectorStore(folder / "memory.db").close()


async def test_a_locked_database(tmp_path):
    memory = open_memory(tmp_path / "memory.db", lock_timeout=0.05)
    await memory.add("green tea", namespace="n")
    with closing(sqlite3.connect(tmp_path / "memory.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="holds its lock"):
            await memory.add("mint tea", namespace="n")
        assert await found(memory, "tea") == ["green tea"]
    await memory.add("mint tea", namespace="n")
    await memory.close()


async def test_an_erasure_that_cannot_reach_the_log_says_so(tmp_path):
    memory = open_memory(tmp_path / "memory.db", lock_timeout=0.05)
    await memory.add("green tea", namespace="n")
    with closing(sqlite3.connect(tmp_path / "memory.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM records").fetchall()
        with pytest.raises(StoreError, match="Erase again"):
            await memory.clear("n")
    await memory.clear("n")
    assert not any(b"green tea" in file.read_bytes() for file in tmp_path.glob("memory.db*"))
    await memory.close()


async def test_an_erasure_that_waits_for_a_reader_has_deleted_all_and_holds_up_nobody(tmp_path):
    erasing, other = open_memory(tmp_path / "memory.db"), open_memory(tmp_path / "memory.db", lock_timeout=5)
    said = await erasing.add("I carve scrimshaw.", namespace="n")
    derived = MemoryMetadata(kind=MemoryKind.SEMANTIC, sources={said.id: said.created_at})
    await erasing.add("Hobby: scrimshaw.", namespace="n", metadata=derived)
    with closing(sqlite3.connect(tmp_path / "memory.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM records").fetchall()
        erasure = asyncio.create_task(erasing.delete(said.id))
        while await found(other, "scrimshaw") and not erasure.done():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        for memory in [erasing, other] * 3:
            await memory.add("mint tea", namespace="someone else")
        assert not erasure.done()
    assert await erasure
    assert on_disk(tmp_path, ["scrimshaw"]) == []
    await asyncio.gather(erasing.close(), other.close())


async def test_a_corrupt_database_is_an_error_and_not_an_empty_memory(tmp_path):
    path = tmp_path / "memory.db"
    memory = open_memory(path)
    await memory.add("green tea", namespace="n")
    await memory.close()
    whole = path.read_bytes()
    path.write_bytes(whole[:4096] + b"\xff" * (len(whole) - 4096))
    with pytest.raises(StoreError, match="backup"):
        open_memory(path)

    path.write_bytes(whole.replace(b',"green', b",,green"))
    memory = open_memory(path)
    with pytest.raises(StoreError, match="backup"):
        await memory.search("tea", namespace="n")
    await memory.close()


@pytest.mark.parametrize("kind", ["text", "another database"])
def test_a_file_that_is_not_ours_is_refused_and_left_alone(tmp_path, kind):
    path = tmp_path / "memory.db"
    if kind == "text":
        path.write_text("My shopping list.\n" * 50)
    else:
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE orders (id)")
    before = path.read_bytes()
    with pytest.raises(ConfigurationError, match="not an adk-memory database"):
        create_memory_service(f"sqlite:///{path}")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (TimeoutError("slow on green tea"), "TimeoutError"),
        ([[1.0] * 256], "1 vectors for 2 texts"),
        ([[1.0] * 256, [0.0] * 256], "zero"),
        ([[1.0] * 256, [float("nan")] * 256], "NaN"),
        ([[1.0] * 256, [1.0]], "one dimension"),
    ],
    ids=["timeout", "count", "zero", "nan", "ragged"],
)
async def test_a_failing_embedder(open_service, monkeypatch, answer, cause):
    async def broken(texts):
        if isinstance(answer, Exception):
            raise answer
        return answer

    embedder, session = WordEmbedder(), make_session("green tea", "mint tea")
    service = open_service(embedder=embedder, privacy="off")
    with monkeypatch.context() as patch:
        patch.setattr(embedder, "aembed_documents", broken)
        with pytest.raises(EmbeddingError, match=cause):
            await service.add_session_to_memory(session)
    assert await recall(service, "tea") == []
    await service.add_session_to_memory(session)
    assert len(await recall(service, "tea")) == 2


async def test_a_save_cancelled_at_any_point_is_whole_or_absent(open_service):
    service = open_service(privacy="off")
    for steps in range(30):
        session = make_session("green tea", "mint tea", user=str(steps))
        saving = asyncio.create_task(service.add_session_to_memory(session))
        for _ in range(steps):
            await asyncio.sleep(0.0002)
        saving.cancel()
        await asyncio.wait([saving])
        assert len(await recall(service, "tea", user=str(steps))) in (0, 2)
        await service.add_session_to_memory(session)
        assert len(await recall(service, "tea", user=str(steps))) == 2


def test_one_service_from_many_threads_and_successive_event_loops(tmp_path):
    service = create_memory_service(f"sqlite:///{tmp_path}/memory.db")

    def visit(number):
        for round in range(3):
            session = make_session(f"I drank {round + 2} cups of tea.", user=str(number), id=str(round))
            asyncio.run(service.add_session_to_memory(session))
            results = asyncio.run(recall(service, "tea", user=str(number)))
        return len(results)

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(visit, range(6))) == [3] * 6
    asyncio.run(service.close())
    with pytest.raises(StoreError, match="closed"):
        asyncio.run(recall(service, "tea"))


async def test_deleting_again_finishes_an_erasure_that_had_to_wait(tmp_path):
    memory = open_memory(tmp_path / "memory.db", lock_timeout=0.05)
    entry = await memory.add("scrimshaw", namespace="n")
    with closing(sqlite3.connect(tmp_path / "memory.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM records").fetchall()
        with pytest.raises(StoreError, match="Erase again"):
            await memory.delete(entry.id)
    await memory.delete(entry.id)
    assert on_disk(tmp_path, ["scrimshaw"]) == []
    await memory.close()


async def test_a_file_deleted_while_open_takes_no_more_writes(tmp_path):
    memory = open_memory(tmp_path / "memory.db")
    await memory.add("green tea", namespace="n")
    (tmp_path / "memory.db").unlink()
    with pytest.raises(StoreError, match="deleted or replaced"):
        await memory.add("mint tea", namespace="n")
    await memory.close()


FORKING = """
import asyncio, os, sys
from adk_memory import SQLiteVectorStore, VectorMemory
from tests.support.vectors import WordEmbedder

memory = VectorMemory(store=SQLiteVectorStore(sys.argv[1]), embedder=WordEmbedder(), privacy="off")
asyncio.run(memory.add("green tea", namespace="n"))
if os.fork() == 0:
    asyncio.run(asyncio.wait_for(memory.add("mint tea", namespace="n"), 20))
    os._exit(0)
os.wait()
assert len(asyncio.run(memory.search("tea", namespace="n"))) == 2
"""


def test_a_forked_worker_can_save(tmp_path):
    subprocess.run([sys.executable, "-c", FORKING, tmp_path / "memory.db"], cwd=ROOT, check=True, timeout=60)
