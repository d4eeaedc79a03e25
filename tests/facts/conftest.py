import pytest

from adk_memory import InMemoryVectorStore, VectorMemory


@pytest.fixture
async def open_memory():
    opened = []

    def open_memory(store=None, **options):
        opened.append(VectorMemory(store=store or InMemoryVectorStore(), **options))
        return opened[-1]

    yield open_memory
    for memory in opened:
        await memory.close()


@pytest.fixture
def memory(open_memory):
    return open_memory()
