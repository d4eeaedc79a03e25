import asyncio
import io
import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from google.adk.artifacts import FileArtifactService
from google.adk.cli.utils.service_factory import (
    create_artifact_service_from_options,
    create_session_service_from_options,
)
from google.adk.sessions import DatabaseSessionService

from adk_memory import SQLiteVectorStore, create_memory_service
from adk_memory.backends.memory_bank import back_end as vertex
from adk_memory.cli import main
from adk_memory.errors import StoreError
from tests.requests.places import ANA, ANAS, BEN, BENS, COUNTS, Export, fill, open_places, traces
from tests.support.adk import make_event
from tests.support.mem0_server import Mem0Server
from tests.support.vectors import INTAKE
from tests.support.vertex_server import ENGINE, VertexServer

WHO = ("--app", "app", "--user", "ana")
WHERE = ("--uri", "memory.db", "--sessions", "redacted+sqlite:///sessions.db", "--artifacts", "files")
NOWHERE_ELSE = ("--no-sessions", "--no-artifacts")


def filled(**places):
    async def run():
        await fill(ANA, ANAS, **places)
        await fill(BEN, BENS, **places)
        for service in places.values():
            if hasattr(service, "close"):
                await service.close()

    asyncio.run(run())


def by_place(result, what):
    return {line["place"]: line[what] for line in result.json["lines"]}


def listing():
    return sorted(Path().rglob("*"))


@pytest.fixture
def held(cli, tmp_path):
    filled(**open_places(tmp_path))


def test_export_then_erase(cli, held, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    zip = tmp_path_factory.mktemp("out") / "ana.zip"
    assert "exported: 3 memories" in cli("request", "export", *WHO, *WHERE, "-o", zip, "--audit", "log.jsonl").out
    assert Export(zip).holds(ANAS + BENS) == ANAS
    assert by_place(cli("request", "erase", *WHO, *WHERE, "--dry-run", "--json"), "counts") == COUNTS
    erased = cli("request", "erase", *WHO, *WHERE, "-y", "--json", "--audit", "log.jsonl")
    assert (erased.json["is_complete"], by_place(erased, "counts")) == (True, COUNTS)
    assert traces(tmp_path, ANAS + BENS) == BENS
    assert not Path("config").exists(), "a key was generated"
    events = [json.loads(line) for line in Path("log.jsonl").read_text().splitlines()]
    assert [each["action"] for each in events if each["action"] != "read"] == ["export"] * 3 + ["erase"] * 3
    assert all(each["actor"].startswith("cli:") for each in events)
    assert "Nothing is held" in cli("request", "erase", *WHO, *WHERE, "-y").err


def test_it_shows_what_will_go_and_asks(cli, held, tmp_path):
    assert "--yes" in cli("request", "erase", *WHO, *WHERE, code=2).err
    assert "found: 2 sessions" in cli("request", "erase", *WHO, *WHERE, typed="n\n", code=3).err
    assert traces(tmp_path, ANAS) == ANAS
    assert "erased: 2 sessions" in cli("request", "erase", *WHO, *WHERE, typed="y\n").out


def test_the_export_is_restored_with_the_key_and_incomplete_without(cli, tmp_path, monkeypatch):
    async def intake(memory_service, session_service, artifact_service):
        session = await session_service.create_session(**ANA)
        await session_service.append_event(session, make_event(INTAKE))
        await memory_service.add_session_to_memory(session)
        await memory_service.close()

    asyncio.run(intake(**open_places(tmp_path, "reversible")))
    cli("request", "export", *WHO, *WHERE, "-o", "ana.zip")
    assert Export("ana.zip").page.count("Marla Okonkwo") >= 2
    assert "penicillin" in Export("ana.zip").data["profile"][0]["text"]
    for options in [("--key-env", "NEW_KEY"), ()]:
        monkeypatch.delenv("ADK_MEMORY_KEY", raising=False)
        assert "sealed" in cli("request", "export", *WHO, *WHERE, "-o", "ana.zip", "--force", *options, code=1).out
        assert Export("ana.zip").holds(["Okonkwo", "penicillin"]) == ["penicillin"]
    cli("request", "erase", *WHO, *WHERE, "-y")


def test_the_zip_can_go_to_a_pipe(cli, held, monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO()))
    assert main(["request", "export", *WHO, *WHERE, "-o", "-"]) == 0
    assert pipe.buffer.getvalue().startswith(b"PK")
    assert Export(pipe.buffer).holds(ANAS) == ANAS


@pytest.mark.parametrize(
    ("folder", "options"), [(".", ("--agents", "agents")), ("agents", ()), ("agents/app", ())], ids=str
)
def test_the_folders_of_adk_web_are_the_default(cli, tmp_path, monkeypatch, folder, options):
    Path("agents/app").mkdir(parents=True)
    monkeypatch.setenv("ADK_FORCE_LOCAL_STORAGE", "1")
    filled(
        session_service=create_session_service_from_options(base_dir="agents"),
        artifact_service=create_artifact_service_from_options(base_dir="agents"),
    )
    monkeypatch.chdir(folder)
    result = cli("request", "erase", *WHO, "--no-memory", "-y", "--json", *options)
    assert by_place(result, "counts") == {**COUNTS, "memory": {}}
    assert "session.db" in result.err
    assert traces(tmp_path, ANAS) == []


def test_it_is_not_complete_while_a_place_was_not_looked_at(cli, held, monkeypatch):
    erase = ("request", "erase", *WHO, "-y", "--json")
    outcomes = by_place(cli(*erase, "--uri", "memory.db", code=3), "outcome")
    assert list(outcomes.values()) == ["erased", "not_searched", "not_searched", "not_searched"]
    cli(*erase, "--uri", "memory.db", "--agents", "files", code=3)  # The app is not in there.
    cli(*erase, "--uri", "memory.db", *NOWHERE_ELSE)

    Path("bots/app").mkdir(parents=True)
    monkeypatch.setenv("ADK_FORCE_LOCAL_STORAGE", "1")
    filled(
        session_service=create_session_service_from_options(base_dir="bots"),
        artifact_service=create_artifact_service_from_options(base_dir="bots"),
    )
    for told in [WHERE, ("--uri", "memory.db", *NOWHERE_ELSE)]:
        reasons = by_place(cli(*erase, *told, code=3), "reason")
        assert ("bots/app/.adk/session.db" in reasons["sessions"], ".adk/artifacts" in reasons["artifacts"]) == (
            True,
            True,
        )
    cli(
        *erase,
        "--no-memory",
        "--sessions",
        "sqlite:///bots/app/.adk/session.db",
        "--artifacts",
        "bots/app/.adk/artifacts",
    )
    cli(*erase, *WHERE)


def test_a_database_uri_and_a_file_uri(cli, tmp_path):
    uri = "sqlite+aiosqlite:///sessions.db"
    filled(session_service=DatabaseSessionService(uri), artifact_service=FileArtifactService("my files"))
    files = (tmp_path / "my files").as_uri()
    result = cli("request", "erase", *WHO, "--no-memory", "--sessions", uri, "--artifacts", files, "-y", "--json")
    assert by_place(result, "counts") == {**COUNTS, "memory": {}}
    assert traces(tmp_path, ANAS) == []


def test_a_scheme_of_the_agents_own(cli, held, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("services.yaml").write_text(f"services: [{{scheme: ward, type: artifact, class: {__name__}.WardFiles}}]")
    command = ("request", "erase", *WHO, "--no-memory", "--no-sessions", "--artifacts", "ward://files", "-y")
    assert "--agents" in cli(*command, code=2).err
    assert "erased: 3 files" in cli(*command, "--agents", ".").out


class WardFiles(FileArtifactService):
    def __init__(self, uri, **_):
        super().__init__(uri.removeprefix("ward://"))


def test_hosted_memory(cli, monkeypatch):
    with Mem0Server() as mem0, VertexServer() as bank:
        for name, value in mem0.environment.items():
            monkeypatch.setenv(name, value)
        real = vertex._open
        monkeypatch.setattr(vertex, "_open", lambda engine, _: real(engine, bank.client_options))
        for uri in ["mem0://", f"agentengine://{ENGINE}"]:
            filled(memory_service=create_memory_service(uri, privacy="off"))
            cli("request", "export", *WHO, *NOWHERE_ELSE, "--uri", uri, "-o", "ana.zip", "--force")
            assert Export("ana.zip").holds(ANAS + BENS) == ["penicillin", "lisinopril", "cello"]
            assert (
                "only marked as deleted: 3 memories"
                in cli("request", "erase", *WHO, *NOWHERE_ELSE, "--uri", uri, "-y").out
            )
        for left in map(repr, [mem0.rows, bank.facts]):
            assert ("cello" in left, "banjo" in left) == (False, True)


def test_a_store_that_is_down_fails_the_command_and_stops_no_other_place(cli, held, monkeypatch):
    async def down(*_):
        raise StoreError("The store does not answer.")

    monkeypatch.setattr(SQLiteVectorStore, "get", down)
    result = cli("request", "erase", *WHO, *WHERE, "-y", "--json", code=1)
    assert list(by_place(result, "outcome").values()) == ["unreachable", "erased", "erased", "erased"]


def test_what_needs_a_look_ends_with_its_own_code(cli, held):
    shutil.copytree("files/apps/app/users", "files/users")
    assert "older ADK" in cli("request", "erase", *WHO, *WHERE, "-y", code=3).out


def test_a_store_that_was_never_written_to_holds_nobody(cli):
    async def create():
        await (store := SQLiteVectorStore("empty.db")).get(["x"])
        await store.close()

    asyncio.run(create())
    assert "erased: 0 memories" in cli("request", "erase", *WHO, *NOWHERE_ELSE, "--uri", "empty.db", "-y").out


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("erase --uri absent.db", "no store"),
        ("erase --uri memory://", "own process"),
        ("erase --sessions memory://", "own process"),
        ("erase --artifacts memory://", "own process"),
        ("erase --sessions sqlite://", "no file"),
        ("erase --sessions redacted+sqlite:///new/absent.db", "no file"),
        ("erase --sessions sqlite+aiosqlite:///absent.db", "no file"),
        ("erase --sessions sqlite:///memory.db", "none of ADK's sessions"),
        ("erase --sessions postgres//me:hunter2@db", "no file"),
        ("erase --sessions nosuch://me:hunter2@db", "could not be opened"),
        ("erase --artifacts file:///absent/files", "no folder"),
        ("erase --artifacts absent", "no folder"),
        ("erase --artifacts .", "not a folder of ADK's"),
        ("erase --artifacts nosuch://me:hunter2@files", "takes a folder"),
        ("erase --agents absent", "no folder"),
        ("erase --no-memory", "either"),
        ("erase --no-sessions", "either"),
        ("erase -o ana.zip", "only for"),
        ("export -o ana.zip --dry-run", "only for"),
        ("export", "-o"),
        ("export -o sessions.db --force", "no ZIP"),
        ("export -o files", "folder"),
        ("export -o - --json", "Name a file"),
    ],
)
def test_a_mistake_creates_nothing_and_erases_nothing(cli, held, tmp_path, mistake, cause):
    before, (action, *options) = listing(), mistake.split()
    said = cli("request", action, *WHO, *WHERE, "-y", *options, code=2).err
    assert (cause in said, "hunter2" in said) == (True, False), said
    assert (listing(), traces(tmp_path, ANAS)) == (before, ANAS)
    with closing(sqlite3.connect("memory.db")) as db:
        assert db.execute("SELECT name FROM sqlite_master WHERE name = 'sessions'").fetchall() == []
