import pytest

from adk_memory import create_memory_service
from tests.support.vectors import WordEmbedder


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
