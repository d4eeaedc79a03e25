"""The index in process memory follows every change without being read again."""

import asyncio
import random
import threading
from contextvars import Context

import pytest
from google.adk import Agent

from adk_memory import InMemoryVectorStore, MemoryConfig, MemoryPlugin, VectorMemory
from adk_memory._util import workers as fairness
from adk_memory.backends.look import one_look
from adk_memory.backends.vector import journal
from adk_memory.backends.vector.index import Index
from adk_memory.errors import StoreError
from adk_memory.longterm.drafts import Draft
from adk_memory.longterm.service import MemoryService
from adk_memory.testing import ScriptedModel
from tests.support.adk import make_runner, make_session, say
from tests.support.vectors import BareStore, DistantStore, WordEmbedder, found

WORDS = ["apricot", "bassoon", "cobbler", "dolphin", "eclipse"]
STORES = [InMemoryVectorStore, DistantStore, BareStore]


def on(store):
    return VectorMemory(store=store, embedder=WordEmbedder(), privacy="off")


@pytest.mark.parametrize("store", STORES)
async def test_replicas_see_each_others_changes_at_once(store, monkeypatch):
    monkeypatch.setattr(journal, "KEPT_ENTRIES", 3)
    monkeypatch.setattr(journal.trim, "__defaults__", (3,))
    shared, chance, truth = store(), random.Random(0), {}
    replicas = [on(shared), on(shared)]
    for step in range(150):
        memory, id, draw = chance.choice(replicas), str(chance.randrange(8)), chance.random()
        if draw < 0.6:
            truth[id] = f"{chance.choice(WORDS)} {step}" + " and so on." * chance.choice([0, 0, 100])
            await memory.add_many([Draft(truth[id], id=id)], namespace="n")
        elif draw < 0.97:
            assert await memory.delete(id) == bool(truth.pop(id, None))
        else:
            await memory.clear("n")
            truth.clear()
        if chance.random() < 0.4:
            word = chance.choice(WORDS)
            held = [text for text in await found(chance.choice(replicas), word, limit=20) if word in text]
            assert sorted(held) == sorted(text for text in truth.values() if word in text)


@pytest.mark.parametrize("store", STORES)
async def test_an_edit_and_a_delete_index_only_what_changed(store, monkeypatch):
    reader, writer = on(shared := store()), on(shared)
    await writer.add_many([Draft(f"{word} note", id=word) for word in WORDS], namespace="n")
    await found(reader, "apricot"), await found(writer, "apricot")
    indexed, extended = [], Index.extended
    monkeypatch.setattr(Index, "extended", lambda self, new, **kw: indexed.extend(new) or extended(self, new, **kw))

    await writer.add_many([Draft("walnut note", id="apricot")], namespace="n")
    await writer.delete("bassoon")
    assert [await found(reader, word) for word in ("walnut", "apricot", "bassoon")] == [["walnut note"], [], []]
    assert {record.id for record in indexed} == {"apricot"}


async def test_a_search_on_a_server_is_one_request_when_nothing_changed():
    memory, asked = on(store := DistantStore()), []
    await memory.add("apricot note", namespace="n")
    await found(memory, "apricot", touch=False)
    for name in store.abilities:
        method = getattr(store, name)
        setattr(store, name, lambda *args, name=name, method=method, **kw: asked.append(name) or method(*args, **kw))
    assert await found(memory, "apricot", touch=False) == ["apricot note"]
    assert asked == ["get"]


async def test_the_journal_stays_short():
    memory = on(store := DistantStore())
    for number in range(600):
        await memory.add_many([Draft(f"note {number}", id="one")], namespace="n")
    assert len([record async for record in store.scan()]) < 450


def test_long_work_waits_for_urgent_work(monkeypatch):
    monkeypatch.setattr(fairness, "_LONGEST_PAUSE", 60)
    order = []

    def long_work():
        with fairness.work_on(fairness.LONG_CHARACTERS + 1):
            fairness.give_way()
            order.append("long")

    with fairness.work_on(1):
        (thread := threading.Thread(target=long_work)).start()
        thread.join(0.05)
        fairness.give_way()
        order.append("urgent")
    thread.join()
    assert order == ["urgent", "long"]


async def test_a_record_that_was_read_earlier_in_a_look_does_not_pass_for_its_later_change():
    reader, writer = on(shared := DistantStore()), on(shared)
    await writer.add_many([Draft("apricot note", id="a")], namespace="n")
    await found(reader, "apricot")
    await writer.add("bassoon note", namespace="n")
    with one_look("n"):
        await reader.get("a")
        await asyncio.create_task(writer.update("a", "walnut note", namespace="n"), context=Context())
        await reader.index("n")
    assert await found(reader, "walnut") == ["walnut note"]


def die_after(store, name):
    """Nothing more is written once that call has returned."""

    async def refuse(*_):
        raise StoreError("Killed.")

    async def last(*arguments):
        await getattr(store.inner, name)(*arguments)
        store.upsert = refuse

    setattr(store, name, last)


@pytest.mark.parametrize(
    ("write", "erase"),
    [
        ("delete", lambda service: service.delete_memory(app_name="app", user_id="u", memory_id="e0")),
        ("delete", lambda service: service.forget_session(app_name="app", user_id="u", session_id="s")),
        ("clear", lambda service: service.forget_user(app_name="app", user_id="u")),
    ],
)
async def test_a_replica_stops_sending_what_an_eraser_deleted_before_it_died(write, erase):
    store, dying = DistantStore(), DistantStore()
    vars(dying).update(vars(store))
    replica, agent = MemoryService(on(store)), Agent(name="nurse", model=ScriptedModel())
    await replica.add_session_to_memory(make_session("The bassoon was a gift."))
    runner = make_runner(agent, memory=replica, plugins=[MemoryPlugin(MemoryConfig(save=False))])

    async def asked():
        await say(runner, "What about the bassoon?", session="later")
        return agent.model.last_prompt

    die_after(dying, write)
    last = getattr(dying, write)

    async def after_a_turn(*arguments):
        assert "gift" in await asked() or write == "clear"
        await last(*arguments)

    assert "gift" in await asked()
    setattr(dying, write, after_a_turn)
    with pytest.raises(StoreError, match="Killed"):
        await erase(MemoryService(on(dying)))
    assert "gift" not in await asked()


async def test_a_turn_reads_the_notes_once_for_each_of_its_steps():
    store, calls, agent = DistantStore(), [], Agent(name="nurse", model=ScriptedModel())
    runner = make_runner(agent, memory=MemoryService(on(store)), plugins=[MemoryPlugin()])
    for text in WORDS[:2]:
        await say(runner, text)
    store.get = lambda ids: calls.append(ids) or store.inner.get(ids)
    await say(runner, "apricot")
    # The first look; the recall, and the last turn's records; the save, and its checks before and after the write.
    assert len(calls) == 6
