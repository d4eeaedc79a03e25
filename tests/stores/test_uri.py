import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adk_memory.errors import ConfigurationError, MissingExtraError
from adk_memory.stores.address import Address, without_credentials
from adk_memory.stores.uri import is_shared, open_store
from adk_memory.testing.contract.base import record


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["PINECONE_API_KEY", "LANCEDB_API_KEY"]:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("uri", "kind", "shared"),
    [
        ("sqlite:///memory.db", "SQLite", False),
        ("postgresql://ann:hunter2@db.example/app?sslmode=require&pool_size=4", "Pg", True),
        ("postgres://one.example:1,two.example:2/app?password=hunter2", "Pg", True),
        ("postgresql+asyncpg:///app?host=/run/postgresql", "Pg", True),
        ("qdrant://:hunter2@db.example:6333?collection=notes", "Qdrant", True),
        ("qdrant:///folder", "Qdrant", False),
        ("chroma://:hunter2@[::1]:8000?tenant=t&database=d", "Chroma", True),
        ("CHROMA:///folder\n", "Chroma", False),
        ("lancedb://:hunter2@database?region=eu-west-1", "LanceDB", True),
        ("lancedb:///folder", "LanceDB", False),
        ("pinecone://hunter2@memories?timeout=2.5", "Pinecone", True),
        ("rediss://ann:hunter2@db.example:6380/2", "Redis", True),
    ],
)
async def test_a_uri_chooses_the_store_without_connecting(uri, kind, shared):
    store = open_store(uri)
    assert type(store).__name__ == f"{kind}VectorStore"
    assert store.is_shared is is_shared(uri) is shared
    assert "hunter2" not in repr(store) + repr(vars(store).get("_address")) + without_credentials(uri)
    await store.close()


@pytest.mark.parametrize("scheme", ["sqlite", "qdrant", "chroma", "lancedb"])
async def test_three_slashes_are_relative_and_four_absolute(scheme, tmp_path, monkeypatch):
    stores = [open_store(f"{scheme}:///new/my%20data#1"), open_store(f"{scheme}:///{tmp_path}/me@home")]
    monkeypatch.chdir(tmp_path.parent)
    for store in stores:
        await store.upsert([record("a")])
        await store.close()
    assert (tmp_path / "new" / "my data#1").exists()
    assert (tmp_path / "me@home").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("uri", "says"),
    [
        ("mysql://ann:hunter2@host/db", "'mysql'.*sqlite://, postgresql://.*redis://"),
        ("host=db password=hunter2", "no scheme.*sqlite://"),
        ("", "no scheme"),
        ("sqlite://memory.db", "sqlite:///relative/path"),
        ("sqlite:///", "names no path"),
        ("sqlite:///memory.db?mode=ro", "unknown option 'mode'.*none"),
        ("qdrant://./data", "three slashes"),
        ("qdrant://host?api_key=hunter2", "unknown option 'api_key'.*collection, timeout, tls"),
        ("qdrant://host?tls=maybe", "true or false"),
        ("postgresql://host/db?ssl=true", "unknown option 'ssl'.*sslmode"),
        ("postgresql://host/db?password=a&hunter2", r"unknown option\."),
        ("postgresql://ann:hunter2%zz@host/db", "malformed"),
        ("postgresql://ann:a/hunter2@host/db", "Percent-encode"),
        ("postgresql://ann:a@hunter2@host/db", "Percent-encode"),
        ("postgresql://host/db?pool_size=0", "pool_size"),
        ("postgresql://host/db?collection=a%22;drop", "collection's name"),
        ("redis://:a?hunter2=b@host", "Percent-encode"),
        ("redis://ann:hunter2", "host and port"),
        ("redis://host/cache", "number of a database"),
        ("chroma://data/memories", "takes no path"),
        ("chroma://host?timeout=soon", "seconds"),
        ("pinecone://memories", "PINECONE_API_KEY"),
        ("lancedb://folder", "lancedb:///relative/path"),
    ],
)
def test_a_bad_uri_is_refused_with_the_way_out(uri, says):
    with pytest.raises(ConfigurationError, match=says) as refusal:
        open_store(uri)
    assert "hunter2" not in str(refusal.value) + without_credentials(uri)
    assert refusal.value.__context__ is None


@pytest.mark.parametrize(
    ("uri", "shown"),
    [
        ("postgresql://ann:secret@host:5432/db?password=secret", "postgresql://host:5432/db"),
        ("sqlite:////home/me@work/memory.db", "sqlite:////home/me@work/memory.db"),
        ("agentengine://projects/p/locations/l/reasoningEngines/1",) * 2,
        ("memory://", "memory://"),
    ],
)
def test_the_place_is_still_shown(uri, shown):
    assert without_credentials(uri) == shown


@given(st.text("@/?#:&=%a1"), st.text("@/?#:&=%a1"))
def test_no_password_is_shown_however_badly_it_is_escaped(before, after):
    password = f"{before}hunter2{after}"
    assert "hunter2" not in without_credentials(f"redis://ann:{password}@host/0")
    assert "hunter2" not in without_credentials(f"postgresql://host/db?password={password}")


@pytest.mark.parametrize(
    ("place", "url"),
    [
        ("db.example", "https://db.example:1"),
        ("db.example:2?tls=false", "http://db.example:2"),
        ("localhost", "http://localhost:1"),
        ("[::1]?tls=true", "https://[::1]:1"),
    ],
)
def test_tls_is_on_unless_the_host_is_this_machine(place, url):
    assert Address.parse(f"qdrant://{place}", options=["tls"]).server().url(1) == url


@pytest.mark.parametrize(
    ("scheme", "extra", "client"),
    [
        ("postgresql", "pgvector", "psycopg"),
        ("qdrant", "qdrant", "qdrant_client"),
        ("chroma", "chroma", "chromadb"),
        ("lancedb", "lancedb", "lancedb"),
        ("pinecone", "pinecone", "pinecone"),
        ("redis", "redis", "redis.asyncio"),
    ],
)
def test_a_missing_client_names_its_extra(scheme, extra, client, monkeypatch):
    monkeypatch.setitem(sys.modules, client, None)
    monkeypatch.delitem(sys.modules, f"adk_memory.stores.{extra}", raising=False)
    with pytest.raises(MissingExtraError, match=rf"adk-memory\[{extra}\]"):
        open_store(f"{scheme}://localhost")


def test_only_the_chosen_client_is_imported():
    program = """
import sys
import adk_memory.testing
from adk_memory.stores.uri import open_store
open_store("redis://localhost")
print(*sorted({"redis", "psycopg", "qdrant_client", "chromadb", "lancedb", "pinecone", "pytest"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["redis"]
