"""The table in docs/guarantees.md says "No" exactly where a back end refuses. The patient is made up."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from google.adk.events import Event
from google.genai import types

from adk_memory import MemoryMetadata, MemorySearchFilter, create_memory_service, user_namespace
from adk_memory.errors import ConfigurationError, UnsupportedError
from tests.support.manual import ROOT
from tests.support.mem0_server import Mem0Server
from tests.support.vertex_server import VertexServer, open_bank

USER = {"app_name": "clinic", "user_id": "u1"}
BACK_ENDS = ["Vector store", "`memory://`", "mem0", "Memory Bank"]
NEXT_YEAR = MemoryMetadata(expires_at=datetime.now(UTC) + timedelta(days=365))
ATTEMPTS = {
    "Reversible mode": lambda service, id: service.search_memory(**USER, query="asthma"),
    "A profile": lambda service, id: service.profile(**USER),
    "Pins": lambda service, id: service.pin_memory(**USER, memory_id=id),
    "Filters by author or metadata": lambda service, id: service.search_memory(
        **USER, query="asthma", filter=MemorySearchFilter(author="user")
    ),
    "Correct or delete a memory": lambda service, id: service.update_memory(**USER, memory_id=id, text="I have gout."),
    "Forget a topic": lambda service, id: service.forget_topic(**USER, topic="asthma"),
    "Forget a conversation": lambda service, id: service.forget_session(**USER, session_id="s1"),
    "Forget a user": lambda service, id: service.forget_user(**USER),
    "Expiry": lambda service, id: service.memory.add("Note.", namespace=user_namespace(**USER), metadata=NEXT_YEAR),
}


def promised(guarantee, back_end):
    lines = re.findall(r"^\| (.*) \|$", (ROOT / "docs/guarantees.md").read_text(), re.MULTILINE)
    rows = {cells[0]: cells for cells in (line.split(" | ") for line in lines)}
    return rows[guarantee][rows["Guarantee"].index(back_end)]


@pytest.fixture
def open_service(back_end, tmp_path, monkeypatch):
    with Mem0Server() as mem0, VertexServer() as vertex:
        for name, value in mem0.environment.items():
            monkeypatch.setenv(name, value)
        uri = {"Vector store": f"sqlite:///{tmp_path}/m.db", "`memory://`": "memory://", "mem0": "mem0://"}.get(
            back_end
        )
        yield lambda privacy: create_memory_service(uri, privacy=privacy) if uri else open_bank(vertex, privacy=privacy)


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("guarantee", ATTEMPTS)
async def test_a_back_end_refuses_what_the_table_says(guarantee, back_end, open_service):
    async def attempt():
        service = open_service("reversible" if guarantee == "Reversible mode" else None)
        try:
            said = Event(author="user", content=types.UserContent("I have asthma."))
            await service.add_events_to_memory(**USER, session_id="s1", events=[said])
            [found] = (await service.search_memory(**USER, query="asthma")).memories
            await ATTEMPTS[guarantee](service, found.id)
        finally:
            await service.close()

    if promised(guarantee, back_end) == "No":
        with pytest.raises((UnsupportedError, ConfigurationError)):
            await attempt()
    else:
        await attempt()
