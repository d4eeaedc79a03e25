import pytest

from tests.requests.places import ANA, ANAS, BEN, BENS, fill, open_places


@pytest.fixture
def audited():
    return []


@pytest.fixture
async def places(tmp_path, audited):
    """Ana and Ben in files under `held`, unredacted, so that whatever is left shows."""
    (tmp_path / "held").mkdir()
    places = open_places(tmp_path / "held", audit=audited.append)
    await fill(ANA, ANAS, **places)
    await fill(BEN, BENS, **places)
    audited.clear()
    yield places
    await places["memory_service"].close()
