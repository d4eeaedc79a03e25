"""Hosted models that tell documents from queries, through LiteLLM's real clients."""

import pytest

from adk_memory import InMemoryVectorStore, LiteLLMEmbedder, VectorMemory
from adk_memory.embedders.spec import embedder_from_spec
from tests.support.loopback import LoopbackServer, Reply
from tests.support.openai_server import word_vector
from tests.support.vectors import found


class Google(LoopbackServer):
    """The Gemini API's batches, and Vertex's `embedContent`, which makes one vector of all its parts."""

    def answer(self, request):
        def vector(asked):
            return {"values": word_vector(" ".join(part["text"] for part in asked["content"]["parts"]))}

        if "requests" in request.body:
            return Reply({"embeddings": list(map(vector, request.body["requests"]))})
        return Reply({"embedding": vector(request.body)})

    def task_types(self):
        asked = [each for request in self.requests for each in request.body["requests"]]
        return [each.get("taskType") for each in asked if "green tea" in str(each)]


@pytest.fixture
def server():
    with Google() as server:
        yield server


def gemini(server, **options):
    return LiteLLMEmbedder(model="gemini/gemini-embedding-001", api_base=server.url, api_key="made-up", **options)


async def use(embedder, store):
    memory = VectorMemory(store=store, embedder=embedder, privacy="off")
    await memory.add("green tea", namespace="n")
    assert "green tea" in await found(memory, "green tea?")


async def test_documents_and_queries_are_told_apart(server):
    await use(embedder := gemini(server), InMemoryVectorStore())
    assert server.task_types() == ["RETRIEVAL_DOCUMENT", "RETRIEVAL_QUERY"]
    assert embedder_from_spec(embedder.name).name == embedder.name != gemini(server, task_types=False).name


async def test_a_store_that_was_made_without_task_types_goes_on_without(server):
    await use(gemini(server, task_types=False), store := InMemoryVectorStore())
    await use(gemini(server), store)
    assert server.task_types() == [None] * 4


async def test_each_text_gets_its_own_vector_on_vertex(server, monkeypatch):
    from litellm.llms.vertex_ai.vertex_llm_base import VertexBase

    monkeypatch.setattr(VertexBase, "_ensure_access_token", lambda *_, **__: ("made-up", "p"))
    options = {"api_base": f"{server.url}/model", "vertex_project": "p", "vertex_location": "us-central1"}
    embedder = LiteLLMEmbedder(model="vertex_ai/gemini-embedding-2", **options)
    expected = [word_vector(f"title: none | text: {text}") for text in ["tea", "jam"]]
    assert await embedder.aembed_documents(["tea", "jam"]) == expected
    assert await embedder.aembed_query("tea") == word_vector("task: search result | query: tea")
