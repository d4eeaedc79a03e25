"""Bookkeeping takes little room, and still keeps erased things erased."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from google.adk.events import Event, EventActions

from adk_memory import InMemoryVectorStore, SQLiteVectorStore, VectorMemory
from adk_memory.backends.vector import notes
from adk_memory.backends.vector.catalog import read_identity
from adk_memory.backends.vector.records import is_bookkeeping
from adk_memory.longterm.service import MemoryService
from adk_memory.stores.base import Record
from tests.support.adk import make_event, make_session, remembered
from tests.support.facts import answer, distill, fact
from tests.support.vectors import WordEmbedder

USER = {"app_name": "app", "user_id": "u"}
ERASURES = {
    "prune": lambda service: service.memory.prune(unused_for=timedelta(0)),
    "session": lambda service: service.forget_session(**USER, session_id="s"),
    "user": lambda service: service.forget_user(**USER),
}


def on(store):
    return MemoryService(VectorMemory(store=store, embedder=WordEmbedder(), privacy="off"))


def diary(days):
    """Dated now, so that only its tombstones can know it again."""
    return make_session(*(f"Day {n} was quiet." for n in range(days)))


async def marks(store):
    return len([each async for each in store.scan() if is_bookkeeping(each)])


@pytest.mark.parametrize("erase", ERASURES)
async def test_an_erasure_leaves_few_records_and_a_smaller_file(tmp_path, erase):
    service = on(store := SQLiteVectorStore(path := tmp_path / "memory.db"))
    await service.add_session_to_memory(diary(400))
    await store.scrub()
    size = path.stat().st_size
    assert await ERASURES[erase](service) == 400
    assert await marks(store) < 10
    assert path.stat().st_size < size / 5
    await on(store).add_session_to_memory(diary(401))
    assert await remembered(service) == ["Day 400 was quiet."]
    await service.close()


async def test_a_file_of_version_1_shrinks_too_and_is_upgraded_by_its_first_pack(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "fixtures" / "version_1.db", tmp_path))
    store = SQLiteVectorStore(path)
    size, identity = path.stat().st_size, await read_identity(store)
    vector = [1.0] * identity["dimension"]
    await store.upsert([Record(id=str(n), namespace="n", vector=vector, text="Tea.") for n in range(300)])
    assert await VectorMemory(store=store).delete_many([str(n) for n in range(300)]) == 300
    assert path.stat().st_size < size + 300 * 200  # Each took over 2,000 bytes.
    assert (identity["format"], (await read_identity(store))["format"]) == (1, 2)
    await store.close()
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


async def test_a_replica_learns_of_each_new_pack(any_store):
    replica, eraser = on(any_store), on(any_store)
    for days in (20, 40):
        await replica.add_session_to_memory(diary(days))
        await eraser.forget_user(**USER)
        await replica.add_events_to_memory(**USER, session_id="s", events=diary(days).events)
        assert await remembered(replica, namespace="adk/app/u") == []


async def test_a_rewind_finds_an_erased_turn_in_a_pack_and_takes_it_out():
    async def rewind_to(invocation):
        rewind = Event(author="user", actions=EventActions(rewind_before_invocation_id=invocation))
        await service.add_events_to_memory(**USER, session_id="s", events=[make_event("Later.", invocation_id="x")])
        await service.add_events_to_memory(**USER, session_id="s", events=[rewind])
        return await remembered(service)

    service = on(InMemoryVectorStore())
    await service.add_session_to_memory(diary(20))
    await service.forget_session(**USER, session_id="s")
    assert await rewind_to("i10") == []
    assert await rewind_to("i15") == ["Later."]


async def test_pruning_packs_the_tombstones_of_single_erasures():
    service = on(store := InMemoryVectorStore())
    await service.add_session_to_memory(diary(20))
    for n in range(20):
        await service.delete_memory(**USER, memory_id=f"e{n}")
    assert await marks(store) > 40
    await service.memory.prune()
    assert await marks(store) == 2
    await on(store).add_session_to_memory(diary(20))
    assert await remembered(service) == []


async def test_the_receipts_of_distilling_go_with_their_memories():
    service = on(store := InMemoryVectorStore())
    await service.add_session_to_memory(diary(20))
    entries = [each async for each in service.memory.entries()]
    await distill(service.memory, entries, answer(fact("Has quiet days.")), "adk/app/u")
    assert await marks(store) == 20
    await service.forget_user(**USER)
    assert await marks(store) == 3


@pytest.mark.parametrize("days", [5, 50], ids=["loose", "packed"])
async def test_an_erased_users_notes_are_pruned_and_they_stay_erased(monkeypatch, days):
    async def tombstones():
        held = notes.unpacked([each async for each in store.scan() if is_bookkeeping(each)])
        return sum(bool(each.metadata.get("checksum")) for each in held.values())

    service, session = on(store := InMemoryVectorStore()), diary(days)
    await service.add_session_to_memory(session)
    await service.forget_user(**USER)
    await service.memory.prune()
    assert await tombstones() == days + 1
    monkeypatch.setattr(notes, "GRACE_SECONDS", 0)
    await service.memory.prune()
    assert await tombstones() == 1
    await service.add_session_to_memory(session)
    assert await remembered(service) == []
