"""The shipped contract on each back end, behind its real client."""

import pytest
from google.adk.memory import InMemoryMemoryService

from adk_memory import create_memory_service
from adk_memory.testing import ServiceContract
from tests.support.loopback import Reply
from tests.support.mem0_server import Mem0Server
from tests.support.vectors import WordEmbedder
from tests.support.vertex_server import VertexServer, open_bank


class TestVectorStore(ServiceContract):
    @pytest.fixture
    def embedder(self):
        return WordEmbedder()

    @pytest.fixture
    def open_service(self, tmp_path, embedder):
        return lambda **options: create_memory_service(f"sqlite:///{tmp_path}/m.db", embedder=embedder, **options)

    @pytest.fixture
    def held(self, tmp_path, embedder):
        return lambda: repr(
            [vars(embedder), *(path.read_bytes().replace(b"\0", b"") for path in tmp_path.glob("m.db*"))]
        )

    @pytest.fixture
    def break_back_end(self, tmp_path):
        return (tmp_path / "m.db").unlink


class TestInMemory(ServiceContract):
    unsupported = ("reversible",)

    @pytest.fixture
    def open_service(self):
        return lambda **options: create_memory_service("memory://", **options)

    @pytest.fixture
    def held(self, service):
        return lambda: repr(vars(service.memory.back_end.service))

    @pytest.fixture
    def break_back_end(self, monkeypatch):
        async def fail(self, *given, **named):
            raise OSError(f"Could not take {given} {named}")

        methods = ["add_session_to_memory", "search_memory"]
        return lambda: [monkeypatch.setattr(InMemoryMemoryService, name, fail) for name in methods]


class TestMemoryBank(ServiceContract):
    unsupported = ("reversible", "rewind", "delete_memory", "forget_session")

    @pytest.fixture
    def server(self):
        with VertexServer() as server:
            yield server

    @pytest.fixture
    def open_service(self, server):
        return lambda **options: open_bank(server, **options)

    @pytest.fixture
    def held(self, server):
        return lambda: server.wire

    @pytest.fixture
    def break_back_end(self, server):
        return lambda: server.script.extend([Reply({"error": {"code": 403, "message": "asthma"}}, 403)] * 10)


class TestMem0(ServiceContract):
    @pytest.fixture
    def server(self, monkeypatch):
        with Mem0Server() as server:
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            yield server

    @pytest.fixture
    def open_service(self, server):
        return lambda **options: create_memory_service("mem0://", **options)

    @pytest.fixture
    def held(self, server):
        return lambda: server.wire

    @pytest.fixture
    def break_back_end(self, server):
        return lambda: setattr(server, "refuse", lambda request: 503)
