import pytest

from adk_memory import create_memory_service
from tests.support.vectors import WordEmbedder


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
