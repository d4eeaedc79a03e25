import pytest

from adk_memory.stores.in_memory import InMemoryVectorStore
from adk_memory.stores.uri import open_store
from adk_memory.testing import StoreContract

STORES = ["in_memory", "sqlite", "pgvector", "qdrant", "chroma", "chroma_embedded", "lancedb", "pinecone", "redis"]


def pytest_generate_tests(metafunc):
    only_near_stores = metafunc.function.__name__ == "test_changes_keep_a_copy_true"
    metafunc.parametrize("name", STORES[:2] if only_near_stores else STORES)


class TestStores(StoreContract):
    @pytest.fixture
    def uri(self, name, new_uri):
        return new_uri(name)

    @pytest.fixture
    def connect(self, uri):
        in_memory = InMemoryVectorStore()
        return lambda: in_memory if uri == "memory://" else open_store(uri)

    @pytest.fixture
    async def second_store(self, uri, store, connect):
        second = store if uri.startswith("qdrant:///") else connect()  # Local Qdrant locks its folder.
        yield second
        await second.close()
