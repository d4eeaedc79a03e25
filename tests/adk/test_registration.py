from functools import partial

import pytest
from google.adk.cli import service_registry

from adk_memory.adk.registration import register
from adk_memory.adk.sessions.service import RedactingSessionService
from adk_memory.errors import ConfigurationError
from tests.support.servers import adk_server, say_over_http

AGENT = """
from google.adk import Agent
from google.adk.apps import App
from adk_memory import MemoryPlugin, load_memory
from adk_memory.testing.model import ScriptedModel, tool_call

model = ScriptedModel(script=["Noted.", tool_call("load_memory", query="allergic"), "Done."])
app = App(name="nurse", root_agent=Agent(name="nurse", model=model, tools=[load_memory]), plugins=[MemoryPlugin()])
"""


@pytest.fixture
def registry(monkeypatch):
    monkeypatch.setattr(service_registry, "_service_registry_instance", None)
    register(lambda uri: ["opened", uri])
    return service_registry.get_service_registry()


@pytest.mark.parametrize(
    "scheme", ["memory", "agentengine", "sqlite", "postgresql", "qdrant", "chroma", "lancedb", "pinecone", "redis"]
)
def test_the_factory_gets_the_inner_uri(registry, scheme):
    assert registry.create_memory_service(f"adk-memory+{scheme}://a+b/c?d") == ["opened", f"{scheme}://a+b/c?d"]


def test_the_bare_scheme_means_the_default(registry):
    assert registry.create_memory_service("adk-memory://") == ["opened", None]
    with pytest.raises(ConfigurationError, match=r"adk-memory\+sqlite"):
        registry.create_memory_service("adk-memory:///a+b.db")


def test_adks_own_schemes_are_left_alone(registry):
    assert type(registry.create_memory_service("memory://")).__name__ == "InMemoryMemoryService"
    assert type(registry.create_session_service("memory://")).__name__ == "InMemorySessionService"


@pytest.mark.parametrize(
    ("scheme", "inner"), [("memory", "InMemory"), ("sqlite", "Sqlite"), ("sqlite+aiosqlite", "Database")]
)
def test_session_schemes_wrap_adks_services(registry, tmp_path, scheme, inner):
    service = registry.create_session_service(f"redacted+{scheme}:///{tmp_path}/s.db", agents_dir=str(tmp_path))
    assert isinstance(service, RedactingSessionService)
    assert type(service.inner).__name__ == f"{inner}SessionService"


@pytest.fixture
def api_server(tmp_path, monkeypatch):
    """The real command. Its key is only in `.env`, and reversible mode would not start without it."""
    (tmp_path / "nurse").mkdir()
    (tmp_path / "nurse/agent.py").write_text(AGENT)
    (tmp_path / "services.py").write_text("import adk_memory; adk_memory.register_services()\n")
    (tmp_path / ".env").write_text(f"ADK_MEMORY_KEY={'k3y-' * 10}\n")
    monkeypatch.delenv("ADK_MEMORY_KEY")
    monkeypatch.setenv("ADK_MEMORY_PRIVACY", "reversible")
    uris = [
        "--memory_service_uri=adk-memory+sqlite:///memory.db",
        "--session_service_uri=redacted+sqlite:///new/talk.db",
    ]
    with adk_server(["api_server", *uris, "."], tmp_path) as client:
        yield client


def test_adk_api_server_remembers_and_stores_no_identifier(api_server, tmp_path):
    say = partial(say_over_http, api_server, "nurse")
    say("first", "I'm Marla Okonkwo, SSN 536-90-4399. I am allergic to penicillin.")
    assert "penicillin" in say("second", "What am I allergic to?")
    for name in ["memory.db", "new/talk.db"]:
        stored = b"".join(path.read_bytes() for path in tmp_path.glob(f"{name}*")).lower()
        assert b"penicillin" in stored
        assert b"okonkwo" not in stored
        assert b"536-90-4399" not in stored
