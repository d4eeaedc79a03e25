import pytest

from adk_memory import InMemoryVectorStore, SQLiteVectorStore, VectorMemory
from tests.support.vectors import BareStore, DistantStore, WordEmbedder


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
    monkeypatch.setattr("adk_memory.core.search.index_cache.CACHED_RECORDS", request.param)
