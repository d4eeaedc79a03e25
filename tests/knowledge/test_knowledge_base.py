import asyncio
import os
import shutil

import pytest
from google.adk import Agent

from adk_memory import InMemoryVectorStore, LocalEmbedder, MemoryConfig, MemoryPlugin, VectorMemory
from adk_memory.adk.tools import search_knowledge_base
from adk_memory.errors import ConfigurationError, EmbeddingError, InvalidInputError
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import make_runner, say, tool_results
from tests.support.documents import DRUGS, write_guides, write_pdf

QUESTION = "How often is the INR checked?"
ANSWER = "Check the INR every four weeks. Avoid aspirin."


class WatchedEmbedder(LocalEmbedder):
    def __init__(self):
        super().__init__()
        self.documents, self.queries, self.down = [], [], False

    async def aembed_documents(self, texts):
        if self.down:
            raise ConnectionError
        self.documents += texts
        return await super().aembed_documents(texts)

    async def aembed_query(self, text):
        if self.down:
            raise ConnectionError
        self.queries.append(text)
        return await super().aembed_query(text)


@pytest.fixture
def guides(tmp_path):
    return write_guides(tmp_path / "guides")


@pytest.fixture
def embedder():
    return WatchedEmbedder()


@pytest.fixture
async def open_base(embedder):
    opened = []

    def open_(*sources, **options):
        opened.append(KnowledgeBase(*sources, embedder=embedder, **options))
        return opened[-1]

    yield open_
    for base in opened:
        await base.close()


async def found(base, query):
    return " ".join(result.text for result in await base.search_knowledge(query))


async def test_results_cite_document_section_and_page(open_base, guides):
    write_pdf(guides / "wounds.pdf", ["Cover."], [(0, "Dressings"), "Change the gauze daily."])
    base = open_base(guides)
    for query, citation in [
        (QUESTION, "drugs.md, Drugs > Warfarin"),
        ("metformin dose", "drugs.md, Drugs > Metformin"),
        ("where can guests leave a car?", "site/visiting.html, Visiting"),
        ("gauze", "wounds.pdf, Dressings, page 2"),
    ]:
        assert (await base.search_knowledge(query))[0].citation == citation
    assert [result.text for result in await base.search_knowledge(QUESTION, top_k=1)] == [ANSWER]


async def test_a_score_floor_leaves_out_weaker_passages(open_base, guides):
    best, second, *_ = await open_base(guides).search_knowledge("warfarin INR aspirin metformin")
    floored = open_base(guides, min_score=(best.score + second.score) / 2)
    assert await found(floored, "warfarin INR aspirin metformin") == best.text


async def test_the_end_of_a_long_section_is_found(open_base, guides):
    (guides / "long.md").write_text("# Ward rules\n" + "Wash your hands first. " * 200 + "Lilies are banned.")
    best, *_ = await open_base(guides).search_knowledge("lilies")
    assert best.section == "Ward rules"
    assert best.text.endswith("Lilies are banned.")
    assert len(best.text) <= 800


async def test_ingesting_again_follows_changes_even_after_a_move(open_base, guides, embedder, tmp_path):
    uri = f"sqlite:///{tmp_path}/knowledge.db"
    (guides / "old.txt").write_text("Leeches are kept in the cellar.")
    assert (await open_base(guides, store=uri).ingest()).added == ["drugs.md", "old.txt", "site/visiting.html"]

    moved = guides.rename(tmp_path / "moved")
    (moved / "old.txt").unlink()
    (moved / "drugs.md").write_text(DRUGS.replace("four", "six"))
    embedder.documents.clear()
    report = await open_base(moved, store=uri).ingest()
    assert (report.changed, report.removed, report.unchanged) == (["drugs.md"], ["old.txt"], ["site/visiting.html"])
    assert len(embedder.documents) == 1

    reader = open_base(store=uri)
    assert "six weeks" in await found(reader, QUESTION)
    assert "four weeks" not in await found(reader, QUESTION)
    assert "Leeches" not in await found(reader, "leeches")

    (moved / "old.txt").write_text("Leeches are kept in the cellar.")
    await open_base(moved, store=uri).ingest()
    assert "Leeches" in await found(reader, "leeches")


async def test_an_unreadable_file_is_named_and_keeps_its_passages(open_base, guides, caplog):
    base = open_base(guides)
    await base.ingest()
    (guides / "drugs.md").write_bytes(b"\0\0\0")
    (guides / "gone.md").symlink_to(guides / "nowhere")
    (guides / "new.txt").write_text("Flu jabs start in October.")
    (guides / "photo.png").write_bytes(b"png")
    (guides / ".draft.md").write_text("Hidden.")
    os.mkfifo(guides / "pipe.txt")
    report = await base.ingest()
    assert (list(report.failed), report.added) == (["drugs.md", "gone.md"], ["new.txt"])
    assert report.skipped == ["photo.png", "pipe.txt"]
    assert "'drugs.md' is not text" in caplog.text
    assert ANSWER in await found(base, QUESTION)


async def test_a_missing_folder_or_a_failed_write_loses_nothing(open_base, guides, embedder):
    base = open_base(guides)
    await base.ingest()
    (guides / "drugs.md").write_text(DRUGS.replace("four", "six"))
    embedder.down = True
    with pytest.raises(EmbeddingError):
        await base.ingest()
    embedder.down = False
    shutil.rmtree(guides)
    with pytest.raises(InvalidInputError, match="no file or folder"):
        await base.ingest()
    assert ANSWER in await found(base, QUESTION)


async def test_several_sources_keep_their_names_apart(open_base, guides):
    report = await open_base(guides / "site", guides / "drugs.md").ingest()
    assert report.added == ["site/visiting.html", "drugs.md"]
    shutil.copy(guides / "drugs.md", guides / "site")
    with pytest.raises(InvalidInputError, match="Two sources"):
        await open_base(guides / "drugs.md", guides / "site" / "drugs.md").ingest()
    with pytest.raises(ConfigurationError, match="no sources"):
        await open_base().ingest()


async def test_documents_can_be_added_to_those_in_the_store_with_progress(open_base, guides):
    store, steps = InMemoryVectorStore(), []
    await open_base(guides / "drugs.md", store=store).ingest()
    second = open_base(guides / "site", store=store)
    report = await second.ingest(remove_missing=False, progress=lambda *step: steps.append(step))
    assert (report.added, report.removed, steps) == (["visiting.html"], [], [(1, 1)])
    assert ANSWER in await found(second, QUESTION)


async def test_first_searches_at_once_ingest_once(open_base, guides, embedder):
    base = open_base(guides)
    assert all(ANSWER in text for text in await asyncio.gather(found(base, QUESTION), found(base, QUESTION)))
    assert len(embedder.documents) == len(set(embedder.documents))


async def test_knowledge_and_memories_in_one_store_stay_apart(open_base, guides, embedder):
    store = InMemoryVectorStore()
    memory = VectorMemory(store=store, embedder=embedder)
    await memory.add("My INR was high.", namespace="ann")
    assert "high" not in await found(open_base(guides, store=store), "INR")
    assert await found(open_base(store=store, name="other"), "INR") == ""
    assert [result.entry.content for result in await memory.search("INR", namespace="ann")] == ["My INR was high."]
    await memory.close()


async def test_documents_are_redacted_only_when_asked(open_base, guides, monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_PRIVACY", "redact")
    (guides / "desk.md").write_text("# Refills\nCall 937-555-0142 for refills.")
    store = InMemoryVectorStore()
    assert "937-555-0142" in await found(open_base(guides, store=store), "refills")
    redacted = open_base(guides, store=store, privacy="redact")
    assert "Call [PHONE] for refills." in await found(redacted, "refills")
    assert "0142" not in " ".join([record.text async for record in store.scan()])
    assert (await redacted.ingest()).changed == []


async def test_a_query_is_redacted_before_it_reaches_a_remote_embedder(open_base, guides, embedder):
    embedder.is_local = False
    assert ANSWER in await found(open_base(guides), f"I'm Marla Okonkwo. {QUESTION}")
    assert "Okonkwo" not in " ".join(embedder.queries)


def agent_on(model, **config):
    agent = Agent(name="nurse", model=model, tools=[search_knowledge_base])
    return make_runner(agent, plugins=[MemoryPlugin(MemoryConfig(**config))])


@pytest.mark.parametrize("inject", [True, False])
async def test_an_agent_gets_cited_passages_by_injection_or_by_tool(open_base, guides, inject):
    model = ScriptedModel(script=["ok", tool_call("search_knowledge_base", query=QUESTION)])
    runner = agent_on(model, knowledge=open_base(guides), inject_knowledge=inject)
    await say(runner, QUESTION)
    assert (f"[1] (drugs.md, Drugs &gt; Warfarin) {ANSWER}" in model.last_prompt) == inject
    (result,) = tool_results(await say(runner, QUESTION, user="another"))
    assert result["passages"][0] == {"source": "drugs.md, Drugs > Warfarin", "text": ANSWER}


async def test_an_outage_is_told_to_the_model(open_base, guides, embedder):
    embedder.down = True
    model = ScriptedModel(script=[tool_call("search_knowledge_base", query=QUESTION)])
    (result,) = tool_results(await say(agent_on(model, knowledge=open_base(guides)), QUESTION))
    assert result["status"] == "unavailable"
    assert "The knowledge base could not be read" in model.last_prompt


async def test_the_tool_without_a_knowledge_base_logs_the_fix(caplog):
    model = ScriptedModel(script=[tool_call("search_knowledge_base", query=QUESTION)])
    assert tool_results(await say(agent_on(model), QUESTION))[0]["status"] == "unavailable"
    assert "MemoryConfig(knowledge=" in caplog.text
