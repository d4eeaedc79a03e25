"""Keeps every test away from the developer's own settings, key and cloud credentials, and opens memories."""

import os

import pytest
from hypothesis import settings

from adk_memory import InMemoryVectorStore, SQLiteVectorStore, VectorMemory, create_memory_service
from adk_memory.backends.vector.index_cache import IndexCache
from tests.support.vectors import BareStore, DistantStore, WordEmbedder

os.environ["NO_GCE_CHECK"] = "true"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_settings(monkeypatch, tmp_path_factory):
    for name in [
        "ADK_MEMORY_URI",
        "ADK_MEMORY_PRIVACY",
        "ADK_MEMORY_EMBEDDER",
        "ADK_MEMORY_POLICY",
        "ADK_MEMORY_AUDIT",
        "ADK_MEMORY_OLD_KEY",
        "ADK_MEMORY_MCP_TOKEN",
        "ADK_MEMORY_MCP_SECRET",
        "GOOGLE_CLOUD_AGENT_ENGINE_ID",
    ]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("MEMORY_BACKEND_MANIFEST", raising=False)
    monkeypatch.setenv("ADK_MEMORY_KEY", "a-key-for-tests-only-0123456789abcdef")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.getbasetemp() / "config"))


@pytest.fixture
async def open_memory(tmp_path):
    """Opens a memory on the test's SQLite file, unless given a store."""
    opened = []

    def open_(*, store=None, **options):
        options.setdefault("embedder", WordEmbedder())
        opened.append(VectorMemory(store=store or SQLiteVectorStore(tmp_path / "memory.db"), **options))
        return opened[-1]

    yield open_
    for memory in opened:
        await memory.close()


@pytest.fixture(params=[InMemoryVectorStore, DistantStore, BareStore])
def any_store(request):
    return request.param()


@pytest.fixture(params=[60_000, 100], ids=["held", "too large to hold"])
def any_size(request, monkeypatch):
    async def as_if_it_only_searched(cache, *arguments, if_it_fits=False):
        if if_it_fits:
            cache.drop()
        return await current(cache, *arguments, if_it_fits=if_it_fits)

    current = IndexCache.current
    monkeypatch.setattr("adk_memory.backends.vector.index_cache.CACHED_RECORDS", request.param)
    if request.param < 1000:
        monkeypatch.setattr(IndexCache, "current", as_if_it_only_searched)


@pytest.fixture
async def open_service(tmp_path):
    opened = []

    def open_(**options):
        options.setdefault("embedder", WordEmbedder())
        opened.append(create_memory_service(f"sqlite:///{tmp_path}/memory.db", **options))
        return opened[-1]

    yield open_
    for service in opened:
        await service.close()


@pytest.fixture
def service(open_service):
    return open_service()


@pytest.fixture
async def open_replica(tmp_path):
    """Each call opens the same store anew, as another process would."""
    opened = []

    def open_(**options):
        opened.append(create_memory_service(f"sqlite:///{tmp_path}/memory.db", embedder=WordEmbedder(), **options))
        return opened[-1]

    yield open_
    for service in opened:
        await service.close()
