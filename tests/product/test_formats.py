"""What a released version stored still opens whole. Never remake a fixture: add one for each new format."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from adk_memory import SQLiteVectorStore, create_memory_service
from adk_memory.backends.vector.catalog import FORMAT_VERSION, IDENTITY
from adk_memory.errors import ConfigurationError, StoreError
from adk_memory.stores import sqlite_file
from tests.support.adk import make_session, recall, remembered
from tests.support.vectors import INTAKE, WordEmbedder, found

LONG = "The wound is healing well. " * 40 + "Marla Okonkwo changes the hydrocolloid dressing."


@pytest.fixture
def version_1(tmp_path):
    """Made in reversible mode, with the default embedder and the tests' key."""
    return Path(shutil.copy(Path(__file__).parents[1] / "fixtures" / "version_1.db", tmp_path))


async def test_version_1_opens_whole(version_1):
    service = create_memory_service(f"sqlite:///{version_1}", privacy="reversible")
    assert (await recall(service, "which antibiotics should I avoid?"))[0] == INTAKE
    assert set(await recall(service, "okonkwo")) >= {INTAKE, LONG}

    current, old = "Takes lisinopril 20 mg.", "Takes lisinopril 10 mg."
    assert await found(service.memory, "lisinopril", "facts") == [current]
    assert set(await found(service.memory, "lisinopril", "facts", history=True)) == {current, old}

    await service.add_session_to_memory(make_session(INTAKE, "I play the oboe.", LONG))
    assert await recall(service, "oboe") == []  # It was deleted.
    assert await service.forget_session(app_name="app", user_id="u", session_id="s") == 3  # With a derived fact.
    await service.close()


async def test_version_1_has_a_profile_as_it_is(version_1):
    service = create_memory_service(f"sqlite:///{version_1}", privacy="reversible")
    assert any("allergic to penicillin" in each.content for each in await service.profile(app_name="app", user_id="u"))
    await service.close()


async def test_what_version_2_has_packed_stays_erased(tmp_path):
    """Made with privacy off, of which the first twenty turns were then deleted."""
    path = shutil.copy(Path(__file__).parents[1] / "fixtures" / "version_2.db", tmp_path)
    service = create_memory_service(f"sqlite:///{path}", embedder=WordEmbedder(), privacy="off")
    await service.add_session_to_memory(make_session(*(f"Day {n}." for n in range(21))))
    assert await remembered(service) == ["Day 20."]
    await service.close()


def schema_version(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


async def test_migrations_run_in_order_and_all_or_nothing(version_1, monkeypatch):
    known = sqlite_file.MIGRATIONS
    new = [["CREATE TABLE notes (text)"], ["ALTER TABLE notes ADD COLUMN author"]]
    monkeypatch.setattr(sqlite_file, "MIGRATIONS", [*known, *new, ["NOT SQL"]])
    with pytest.raises(StoreError):
        SQLiteVectorStore(version_1)
    assert schema_version(version_1) == 1

    monkeypatch.setattr(sqlite_file, "MIGRATIONS", [*known, *new])
    store = SQLiteVectorStore(version_1)
    assert await store.get([IDENTITY])
    await store.close()
    assert schema_version(version_1) == len(known) + 2

    monkeypatch.setattr(sqlite_file, "MIGRATIONS", known)
    with pytest.raises(ConfigurationError, match="Upgrade"):
        SQLiteVectorStore(version_1)


async def test_a_newer_record_format_is_refused_on_any_store(version_1):
    store = SQLiteVectorStore(version_1)
    (identity,) = await store.get([IDENTITY])
    await store.upsert([replace(identity, metadata={**identity.metadata, "format": FORMAT_VERSION + 1})])
    await store.close()
    service = create_memory_service(f"sqlite:///{version_1}")
    with pytest.raises(ConfigurationError, match="Upgrade"):
        await recall(service, "penicillin")
    await service.close()
