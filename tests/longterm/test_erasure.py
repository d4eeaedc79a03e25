import random
from datetime import UTC, datetime, timedelta

import pytest

from adk_memory import MemoryKind, MemoryMetadata, SQLiteVectorStore
from adk_memory.errors import InvalidInputError, UnsupportedError
from adk_memory.longterm import erasure
from adk_memory.longterm.drafts import Draft
from adk_memory.stores.base import Record
from tests.support.vectors import BareStore, WordEmbedder, found, on_disk


def derived_from(entry):
    return MemoryMetadata(kind=MemoryKind.SEMANTIC, sources={entry.id: entry.created_at})


def aged(text, days, **metadata):
    return Draft(text, MemoryMetadata(**metadata), created_at=datetime.now(UTC) - timedelta(days))


@pytest.mark.parametrize("how", ["entry", "session", "namespace"])
async def test_erasure_takes_derived_facts_terms_and_sealed_originals_off_the_disk(open_memory, tmp_path, how):
    memory = open_memory(privacy="reversible")
    said = "Emma Lindqvist taught me scrimshaw. " * 40
    source = await memory.add(said, namespace="n", metadata=MemoryMetadata(session_id="s"))
    fact = await memory.add("Hobby: scrimshaw.", namespace="n", metadata=derived_from(source))
    await memory.add("Owns scrimshaw tools.", namespace="n", metadata=derived_from(fact))
    await memory.add("I like knitting.", namespace="other")
    record = (await memory.back_end.catalog.get([source.id]))[source.id]
    traces = ["scrimshaw", record.terms[0], record.metadata["sealed"][:16]]
    assert len(await found(memory, "scrimshaw")) == 3
    assert "scrimshaw" in on_disk(tmp_path, traces)

    if how == "entry":
        assert await memory.delete_many([source.id]) == 3
    else:
        assert await memory.clear("n", session_id="s" if how == "session" else None) == 3

    held = memory.back_end.cache._held.get("n")
    assert held is None or (held.index.names == {} and not any("scrimshaw" in each.text for each in held.index.records))
    assert on_disk(tmp_path, [*traces, "knitting"]) == ["knitting"]
    assert await found(memory, "scrimshaw") == []


async def test_no_stale_copy_survives_heavy_churn(tmp_path):
    """Small rows that SQLite moves between pages are what `secure_delete` alone misses."""
    store, chance = SQLiteVectorStore(tmp_path / "churn.db"), random.Random(7)
    live, erased = [], []
    for _ in range(15):
        new = [f"canary{chance.getrandbits(48):x}" for _ in range(200)]
        await store.upsert(
            [Record(id=w[6:], namespace="n", vector=[1, 1], text=w + "x" * chance.randrange(600)) for w in new]
        )
        live += new
        chance.shuffle(live)
        await store.delete([word[6:] for word in live[:120]])
        erased, live = erased + live[:120], live[120:]
    assert on_disk(tmp_path, [*erased, live[0]]) == [live[0]]
    await store.close()


async def test_a_save_that_was_under_way_does_not_outlive_an_erasure(open_memory, any_store):
    embedder = WordEmbedder()
    saving, erasing = (
        open_memory(store=any_store, embedder=each, privacy="off") for each in (embedder, WordEmbedder())
    )
    embedder.before = lambda: erasing.clear("n")
    assert await saving.add_many([Draft("I carve scrimshaw.")], namespace="n") == []
    embedder.before = None
    assert await found(saving, "scrimshaw") == []
    await saving.add("I have taken up knitting.", namespace="n")
    assert await found(saving, "knitting") == ["I have taken up knitting."]


async def test_an_erasure_just_before_the_write_lands_still_wins(open_memory):
    store = BareStore()
    memory = open_memory(store=store, privacy="off")

    async def late(records):
        if records[0].namespace == "n":
            await memory.clear("n")
        await store.inner.upsert(records)

    store.upsert = late
    assert await memory.add_many([Draft("I carve scrimshaw.")], namespace="n") == []
    assert [record async for record in store.inner.scan("n")] == []


@pytest.mark.parametrize("erase", [lambda memory: memory.clear("n"), lambda memory: memory.delete("a")])
async def test_a_correction_does_not_bring_back_what_was_erased_after_it_looked(open_memory, monkeypatch, erase):
    memory, find = open_memory(privacy="off"), erasure.find_named
    await memory.add_many([Draft("I carve scrimshaw.", id="a")], namespace="n")

    async def overtaken(*arguments):
        found = await find(*arguments)
        await erase(open_memory(privacy="off"))
        return found

    monkeypatch.setattr(erasure, "find_named", overtaken)
    with pytest.raises(InvalidInputError, match="erased"):
        await memory.update("a", "I carve soap.", namespace="n")
    assert await memory.get("a") is None


async def test_what_was_saved_with_an_early_date_after_an_erasure_can_be_corrected(open_memory, monkeypatch):
    monkeypatch.setattr(erasure, "_ERASING_SECONDS", 0)
    await (memory := open_memory(privacy="off")).clear("n")
    [entry] = await memory.add_many([aged("I carve scrimshaw.", 30)], namespace="n")
    assert (await memory.update(entry.id, "I carve soap.", namespace="n")).content == "I carve soap."


async def test_a_fact_cannot_be_written_from_an_erased_source(open_memory):
    memory = open_memory(privacy="off")
    source = await memory.add("I carve scrimshaw.", namespace="n")
    await memory.delete(source.id)
    with pytest.raises(InvalidInputError, match="erased"):
        await memory.add("Hobby: scrimshaw.", namespace="n", metadata=derived_from(source))


async def test_expired_memories_are_never_returned_and_pruning_deletes_them(open_memory, tmp_path):
    memory = open_memory(privacy="off", ttl=timedelta(days=30))
    old, _ = await memory.add_many([aged("tea and scrimshaw", 31), aged("tea and knitting", 29)], namespace="n")
    for each in (memory, open_memory(privacy="off")):
        assert await found(each, "tea") == ["tea and knitting"]
        assert await each.get(old.id) is None
    assert await memory.prune() == 1
    assert on_disk(tmp_path, ["scrimshaw", "knitting"]) == ["knitting"]


async def test_a_memory_expires_while_its_index_is_cached(open_memory, monkeypatch):
    memory = open_memory(privacy="off", ttl=timedelta(hours=1))
    entry = await memory.add("tea", namespace="n")
    assert await found(memory, "tea") == ["tea"]
    monkeypatch.setattr("time.time", lambda: entry.metadata.expires_at.timestamp() + 1)
    assert await found(memory, "tea") == []


async def test_pruning_spares_what_is_in_use_its_sources_and_knowledge(open_memory):
    memory = open_memory(privacy="off")
    drafts = [aged(text, 100) for text in ("oboe", "kayak", "tulips", "source")]
    *_, source = await memory.add_many([aged("manual", 100, kind=MemoryKind.KNOWLEDGE), *drafts], namespace="n")
    await memory.add("fact", namespace="n", metadata=derived_from(source))
    await memory.search("oboe", namespace="n")
    await memory.search("kayak", namespace="n", touch=False)
    assert await memory.prune(unused_for=timedelta(days=90)) == 2
    assert {entry.content async for entry in memory.entries()} == {"oboe", "source", "fact", "manual"}


async def test_pruning_by_use_is_refused_where_use_is_not_recorded(open_memory):
    with pytest.raises(UnsupportedError, match="touch"):
        await open_memory(store=BareStore()).prune(unused_for=timedelta(days=1), namespace="n")


async def test_a_pending_touch_does_not_revive_a_deleted_memory(open_memory):
    memory = open_memory(privacy="off")
    entry = await memory.add("oboe", namespace="n")
    await memory.search("oboe", namespace="n")
    await memory.delete(entry.id)
    await memory.close()
    assert await open_memory(privacy="off").get(entry.id) is None
