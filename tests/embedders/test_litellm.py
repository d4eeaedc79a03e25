import asyncio
import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from adk_memory import EmbeddingLRUCache, LiteLLMEmbedder
from adk_memory.errors import ConfigurationError, EmbeddingError
from tests.support.loopback import Reply
from tests.support.openai_server import OpenAIServer, embeddings, failure, word_vector

API_KEY = "sk-made-up-0123456789"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("adk_memory.embedders.litellm._FIRST_WAIT", 0.001)
    with OpenAIServer() as server:
        yield server


def embedder(server, **options):
    return LiteLLMEmbedder(model="text-embedding-3-small", api_base=server.api_base, api_key=API_KEY, **options)


def inputs(server):
    return [request.body["input"] for request in server.requests]


async def test_texts_go_in_batches_and_repeats_go_once(server):
    texts = ["tea", "jam", "tea", "figs"]
    assert await embedder(server, batch_size=2).aembed_documents(texts) == [word_vector(text) for text in texts]
    assert await embedder(server).aembed_documents([]) == []
    assert inputs(server) == [["tea", "jam"], ["figs"]]
    assert server.requests[0].headers["authorization"] == f"Bearer {API_KEY}"


async def test_vectors_are_matched_by_index(server):
    server.script = [embeddings([[1.0], [2.0]])]
    server.script[0].body["data"].reverse()
    assert await embedder(server).aembed_documents(["tea", "jam"]) == [[1.0], [2.0]]


@pytest.mark.parametrize("trouble", [failure(429), failure(500), failure(503), Reply(delay=30)])
async def test_passing_trouble_is_retried(server, trouble):
    server.script = [trouble]
    assert await embedder(server, timeout=2).aembed_query("tea") == word_vector("tea")
    assert len(server.requests) == 2


async def test_retry_after_is_obeyed_within_reason(server, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    server.script = [failure(429, **{"Retry-After": "7"}), failure(429, **{"Retry-After": "86400"})]
    await embedder(server).aembed_query("tea")
    assert waits == [7, 30]


@pytest.mark.parametrize(("status", "requests", "advice"), [(429, 3, "rate limit"), (401, 1, "key"), (400, 1, "name")])
async def test_a_failure_names_its_cause_but_no_text_or_key(server, caplog, capfd, status, requests, advice):
    caplog.set_level(logging.INFO)
    server.script = [failure(status, f"penicillin {API_KEY}")] * requests
    remote = embedder(server, max_retries=2)
    with pytest.raises(EmbeddingError, match=advice) as caught:
        await remote.aembed_query("penicillin")
    assert len(server.requests) == requests
    assert caught.value.__context__ is None
    shown = f"{caught.value} {remote!r} {remote.name} {caplog.text} {capfd.readouterr()}"
    assert "penicillin" not in shown
    assert API_KEY not in shown
    assert await remote.aembed_query("tea") == word_vector("tea")


async def test_debug_logging_shows_no_text_or_key(server, caplog):
    await embedder(server).aembed_query("tea")
    caplog.set_level(logging.DEBUG)
    server.script = [failure(500, f"penicillin {API_KEY}")]
    await embedder(server).aembed_query("penicillin")
    assert "penicillin" not in caplog.text
    assert API_KEY not in caplog.text


@pytest.mark.parametrize("vectors", [[[1.0]], [[1.0]] * 3, [[1.0], [1.0, 2.0]], [[1.0], []], [[1.0], [float("nan")]]])
async def test_unusable_vectors_are_refused_and_not_cached(server, vectors):
    server.script = [embeddings(vectors)]
    remote = embedder(server, cache=EmbeddingLRUCache(), max_retries=0)
    with pytest.raises(EmbeddingError):
        await remote.aembed_documents(["tea", "jam"])
    assert len(remote.cache) == 0


async def test_the_cache_saves_requests_until_cleared(server):
    cache = EmbeddingLRUCache(max_size=8)
    remote = embedder(server, cache=cache)
    (await remote.aembed_query("tea")).clear()
    assert await remote.aembed_documents(["tea", "jam"]) == [word_vector("tea"), word_vector("jam")]
    assert len(await embedder(server, cache=cache, dimensions=8).aembed_query("tea")) == 8
    remote.clear_cache()
    await remote.aembed_query("jam")
    assert inputs(server) == [["tea"], ["jam"], ["tea"], ["jam"]]


async def test_a_request_under_way_does_not_refill_a_cleared_cache(server):
    remote = embedder(server, cache=EmbeddingLRUCache())
    request = asyncio.create_task(remote.aembed_query("tea"))
    await asyncio.sleep(0)
    remote.clear_cache()
    await request
    assert len(remote.cache) == 0


def test_the_cache_drops_the_least_recently_used():
    cache = EmbeddingLRUCache(max_size=2)
    cache.put("m", "tea", [1.0])
    cache.put("m", "jam", [2.0])
    cache.get("m", "tea")
    cache.put("m", "figs", [3.0])
    assert [cache.get("m", text) for text in ["tea", "jam", "figs"]] == [[1.0], None, [3.0]]
    assert "tea" not in repr(vars(cache))


def test_one_embedder_serves_many_threads_and_loops(server):
    remote, texts = embedder(server, cache=EmbeddingLRUCache(4)), [f"text {n}" for n in range(12)]
    with ThreadPoolExecutor(4) as pool:
        vectors = list(pool.map(lambda text: asyncio.run(remote.aembed_query(text)), texts))
    assert vectors == [word_vector(text) for text in texts]


@pytest.mark.parametrize("options", [{"model": " "}, {"batch_size": 0}, {"timeout": 0}, {"max_retries": -1}])
def test_bad_settings_are_refused(options):
    with pytest.raises(ConfigurationError):
        LiteLLMEmbedder(**{"model": "m", **options})


def test_importing_litellm_has_no_side_effects(server, tmp_path):
    (tmp_path / ".env").write_text("FROM_DOTENV=1\n")
    program = f"""
import asyncio, os, sys
from adk_memory import LiteLLMEmbedder
remote = LiteLLMEmbedder("text-embedding-3-small", api_base={server.api_base!r}, api_key="k")
assert "litellm" not in sys.modules
asyncio.run(remote.aembed_query("tea"))
assert not {{"FROM_DOTENV", "LITELLM_MODE", "LITELLM_LOCAL_MODEL_COST_MAP"}} & set(os.environ)
"""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM")}
    environment["LITELLM_MODEL_COST_MAP_URL"] = f"{server.url}/prices"
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
    assert [request.path for request in server.requests] == ["/v1/embeddings"]
