import pytest
from google.adk.sessions import DatabaseSessionService, InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService


@pytest.fixture(params=["in_memory", "sqlite", "database"])
async def inner(request, tmp_path):
    if request.param == "in_memory":
        yield InMemorySessionService()
        return
    path = tmp_path / "sessions.db"
    service = (
        SqliteSessionService(str(path))
        if request.param == "sqlite"
        else DatabaseSessionService(f"sqlite+aiosqlite:///{path}")
    )
    yield service
    await service.close()


@pytest.fixture
def at_rest(inner, tmp_path):
    """Gives all that the inner service holds, as text."""

    def read():
        if isinstance(inner, InMemorySessionService):
            sessions = [s for users in inner.sessions.values() for ids in users.values() for s in ids.values()]
            return repr([[s.model_dump() for s in sessions], inner.user_state, inner.app_state])
        return b"".join(path.read_bytes() for path in tmp_path.iterdir()).decode("latin-1")

    return read
