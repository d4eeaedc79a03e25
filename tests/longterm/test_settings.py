"""One app embeds in one way, and a store keeps the embedder that it was made with."""

import pytest

from adk_memory import InMemoryVectorStore, KnowledgeBase, LocalEmbedder, VectorMemory, create_memory_service
from adk_memory.backends.vector.catalog import read_identity
from adk_memory.embedders.spec import choose_embedder
from adk_memory.errors import ConfigurationError
from tests.support.vectors import BareStore, WordEmbedder, found


async def test_every_way_to_open_a_memory_reads_the_embedders_variable(monkeypatch, tmp_path):
    monkeypatch.setenv("ADK_MEMORY_EMBEDDER", "org/absent model")
    for open_ in [
        lambda **options: create_memory_service(f"sqlite:///{tmp_path}/m.db", **options),
        lambda **options: VectorMemory(store=InMemoryVectorStore(), **options),
        KnowledgeBase,
    ]:
        with pytest.raises(ConfigurationError, match="absent model"):
            open_()
        await open_(embedder=WordEmbedder()).close()


async def test_a_store_keeps_its_embedder_unless_an_argument_insists(monkeypatch, open_memory, caplog):
    await open_memory(embedder=None).add("I keep bees.", namespace="n")
    monkeypatch.setenv("ADK_MEMORY_EMBEDDER", "litellm:text-embedding-3-small")
    memory = open_memory(embedder=None)
    assert await found(memory, "bees") == ["I keep bees."]
    assert (await read_identity(memory.back_end.catalog.store))["embedder"] == LocalEmbedder().name
    assert "in place of litellm:text-embedding-3-small" in caplog.text
    with pytest.raises(ConfigurationError, match="made with"):
        await found(open_memory(embedder="litellm:text-embedding-3-small"), "bees")


@pytest.mark.parametrize(
    ("spec", "model"),
    [("litellm:text-embedding-3-small@512", "text-embedding-3-small"), ("litellm:gecko@001", "gecko@001")],
)
def test_a_spec_may_give_the_size_but_a_version_is_none(spec, model):
    assert (choose_embedder(spec).name, choose_embedder(spec).model) == (spec, model)


@pytest.mark.parametrize(("store", "is_redacted"), [(BareStore, True), (InMemoryVectorStore, False)])
async def test_a_store_that_does_not_say_where_it_is_counts_as_remote(store, is_redacted, tmp_path):
    (tmp_path / "asthma.md").write_text("Asthma calls for an inhaler.")
    embedder = WordEmbedder()
    embedder.is_local = True
    knowledge = KnowledgeBase(tmp_path, store=store(), embedder=embedder)
    assert await knowledge.search_knowledge("Does Marla Okonkwo need an inhaler for asthma?")
    assert any("Okonkwo" in query for query in embedder.queries) != is_redacted
    await knowledge.close()
