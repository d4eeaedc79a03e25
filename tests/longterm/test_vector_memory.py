from datetime import UTC, datetime, timedelta

import pytest

from adk_memory import MemoryKind, MemoryMetadata, MemorySearchFilter, VectorMemory
from adk_memory.backends.vector.records import CHUNK_CHARACTERS, split_chunks
from adk_memory.config import MAX_DEPTH, MAX_METADATA_BYTES, MAX_TEXT_CHARACTERS
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.longterm.drafts import Draft
from tests.support.vectors import WordEmbedder, found

LONG = "The wound is healing well. " * 200 + "The dressing of choice is hydrocolloid."


async def test_add_get_search_delete_clear(open_memory, any_store):
    memory = open_memory(store=any_store, privacy="off")
    assert await found(memory, "anything") == []
    entry = await memory.add("User prefers dark mode.", namespace="n", metadata=MemoryMetadata(custom={"a": [1, None]}))
    await memory.add("User drinks green tea.", namespace="n")
    await memory.add("User prefers dark chocolate.", namespace="other")

    assert await memory.get(entry.id) == entry
    assert entry.metadata.custom == {"a": [1, None]}
    assert await found(memory, "dark") == ["User prefers dark mode."]
    assert (await memory.delete(entry.id), await memory.delete(entry.id)) == (True, False)
    assert await memory.get(entry.id) is None
    assert await memory.clear("n") == 1
    assert await found(memory, "tea") == []
    assert await found(memory, "dark", "other") == ["User prefers dark chocolate."]


async def test_filters_combine(open_memory, any_store):
    memory = open_memory(store=any_store, privacy="off")
    day = datetime(2024, 5, 1, tzinfo=UTC)
    drafts = [
        Draft(f"tea {kind} {session} {n}", MemoryMetadata(kind=kind, session_id=session), created_at=day + timedelta(n))
        for kind in (MemoryKind.EPISODIC, MemoryKind.SEMANTIC)
        for session in "xy"
        for n in range(3)
    ]
    await memory.add_many(drafts, namespace="n")
    only = MemorySearchFilter(
        kind=MemoryKind.SEMANTIC, session_id="y", since=day + timedelta(1), until=day + timedelta(2)
    )
    assert await found(memory, "tea", filter=only) == ["tea semantic y 1"]
    assert len(await found(memory, "tea", limit=11)) == 11


async def test_the_end_of_a_long_text_is_found_and_the_whole_comes_back(open_memory, any_store):
    memory = open_memory(store=any_store, privacy="off")
    entry = await memory.add(LONG, namespace="n")
    (result,) = await memory.search("hydrocolloid", namespace="n")
    assert result.entry.content == (await memory.get(entry.id)).content == LONG
    assert "hydrocolloid" in result.passage
    assert len(result.passage) <= CHUNK_CHARACTERS
    assert await found(memory, "wound") == [LONG]


async def test_replacing_a_long_entry_leaves_no_old_chunk(open_memory):
    memory = open_memory(privacy="off")
    await memory.add_many([Draft(LONG, id="note")], namespace="n")
    await memory.add_many([Draft("Healed.", id="note")], namespace="n")
    assert [record.text async for record in memory.back_end.catalog.scan("n")] == ["Healed."]


@pytest.mark.parametrize("text", [LONG, "x" * 5000, "漢字。" * 900, ("x" * 795 + "[PERSON_k3f9a2]") * 3])
def test_chunks_join_back_and_never_cut_a_placeholder(text):
    chunks = split_chunks(text)
    assert "".join(chunks) == text
    assert max(map(len, chunks)) <= CHUNK_CHARACTERS
    assert all(chunk.count("[") == chunk.count("]") for chunk in chunks)


async def test_an_id_of_another_namespace_cannot_be_taken_over(open_memory):
    memory = open_memory(privacy="off")
    entry = await memory.add("Mine.", namespace="a")
    with pytest.raises(InvalidInputError, match="another namespace"):
        await memory.add_many([Draft("Yours.", id=entry.id)], namespace="b")
    assert await memory.delete_many([entry.id], namespace="b") == 0
    assert (await memory.get(entry.id)).content == "Mine."


async def test_bookkeeping_is_out_of_reach(open_memory):
    memory = open_memory(privacy="off")
    await memory.add("Something.", namespace="n")
    assert await memory.get("~identity") is None
    assert not await memory.delete("~identity")
    assert [entry.content async for entry in memory.entries()] == ["Something."]
    with pytest.raises(InvalidInputError, match="bookkeeping"):
        await memory.clear("~identity")


def nested(depth):
    return {"a": nested(depth - 1)} if depth else "leaf"


@pytest.mark.parametrize(
    ("text", "custom", "cause"),
    [
        ("  ", {}, "empty"),
        (None, {}, "must be a string"),
        ("x" * (MAX_TEXT_CHARACTERS + 1), {}, "limit is 1,000,000"),
        ("fine", {"a": "x" * MAX_METADATA_BYTES}, "larger than"),
        ("fine", nested(MAX_DEPTH + 1), "nested more than"),
        ("fine", {"a": b"bytes"}, "a bytes is not"),
        ("fine", {"a": float("nan")}, "finite"),
    ],
    ids=["blank", "none", "long", "large", "deep", "bytes", "nan"],
)
async def test_bad_input_is_named_and_nothing_of_its_batch_is_written(open_memory, text, custom, cause):
    memory = open_memory()
    with pytest.raises(InvalidInputError, match=cause):
        await memory.add_many([Draft("Good."), Draft(text, MemoryMetadata(custom=custom))], namespace="n")
    assert [entry async for entry in memory.entries()] == []


async def test_metadata_that_holds_itself_is_refused(open_memory):
    loop = {}
    loop.update(a=loop, b=loop)
    with pytest.raises(InvalidInputError, match="Metadata is"):
        await open_memory().add("fine", namespace="n", metadata=MemoryMetadata(custom=loop))


async def test_nul_and_lone_surrogates_do_no_harm(open_memory):
    memory = open_memory(embedder=None)
    odd = "I take\0 warfarin \ud800 daily."
    await memory.add(odd, namespace="n", metadata=MemoryMetadata(custom={"note": odd}))
    assert await found(memory, odd) == ["I take\ufffd warfarin \ufffd daily."]


async def test_a_store_refuses_another_embedder_or_dimension(open_memory):
    await open_memory(privacy="off").add("First.", namespace="n")

    class Other(WordEmbedder):
        pass

    for embedder, cause in [(Other(), "made with the embedder 'WordEmbedder'"), (WordEmbedder(64), "dimension 256")]:
        memory = open_memory(privacy="off", embedder=embedder)
        with pytest.raises(ConfigurationError, match=cause):
            await memory.add("Second.", namespace="n")
        with pytest.raises(ConfigurationError, match=cause):
            await memory.search("first", namespace="n")
    assert [entry.content async for entry in open_memory(privacy="off").entries()] == ["First."]


def test_something_that_is_no_store_is_refused():
    with pytest.raises(ConfigurationError, match="upsert"):
        VectorMemory(store="sqlite:///memory.db")


async def test_each_process_sees_the_others_writes_and_erasures(open_memory):
    reader, writer = open_memory(privacy="off"), open_memory(privacy="off")
    first = await writer.add("tea one", namespace="n")
    assert await found(reader, "tea") == ["tea one"]
    await writer.add("tea two", namespace="n")
    assert len(await found(reader, "tea")) == 2
    await writer.delete(first.id)
    assert await found(reader, "tea") == ["tea two"]
    await writer.clear("n")
    await writer.add("tea three", namespace="n")
    assert await found(reader, "tea") == ["tea three"]


async def test_the_cache_of_indexes_is_bounded(open_memory, monkeypatch):
    monkeypatch.setattr("adk_memory.backends.vector.index_cache.CACHED_RECORDS", 3)
    memory = open_memory(privacy="off")
    for namespace in "abcde":
        await memory.add(f"tea {namespace}", namespace=namespace)
    for namespace in "abcdeab":
        assert await found(memory, "tea", namespace) == [f"tea {namespace}"]
    assert [each for each in "abcde" if memory.back_end.cache._held.get(each)] == ["a", "b", "e"]


@pytest.mark.parametrize(("expires_at", "kept"), [(datetime.max, True), (datetime.min, False)])
async def test_the_ends_of_time_mean_never_and_already(open_memory, expires_at, kept):
    memory = open_memory(privacy="off", ttl=timedelta.max)
    await memory.add("green tea", namespace="n", metadata=MemoryMetadata(expires_at=expires_at))
    await memory.add("mint tea", namespace="n")
    assert len(await found(memory, "tea")) == 1 + kept


async def test_a_wrong_type_never_passes_for_nothing_found(open_memory):
    memory = open_memory(privacy="off")
    entry = await memory.add("green tea", namespace="n")
    for call in [
        memory.search("tea", namespace="n", filter={"kind": "episodic"}),
        memory.search("tea", namespace="n", filter=MemorySearchFilter(kind="EPISODIC")),
        memory.search("tea", namespace="n", filter=MemorySearchFilter(since="2024-05-01")),
        memory.add("tea", namespace="n", metadata=MemoryMetadata(expires_at="soon")),
        memory.add("tea", namespace="n", metadata=MemoryMetadata(sources={entry.id: entry.created_at})),
        memory.add_many([Draft("tea", created_at=datetime.min)], namespace="n"),
        memory.delete(entry),
        memory.delete_many(entry.id),
    ]:
        with pytest.raises(InvalidInputError):
            await call
