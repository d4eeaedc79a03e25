import json
import stat
import subprocess
import sys
from datetime import timedelta

import pytest

from adk_memory import LocalEmbedder, create_memory_service
from adk_memory.errors import ConfigurationError
from adk_memory.memory import resolve_back_end
from adk_memory.privacy.keys import local_key_path
from adk_memory.settings import DEFAULT_URI
from tests.support.adk import make_session, recall
from tests.support.openai_server import OpenAIServer

SAID = "My sister Marla Okonkwo has asthma."  # Made up.
MANIFEST = "MEMORY_BACKEND_MANIFEST"
SHARED = ["postgresql://127.0.0.1/unused", "redis://127.0.0.1", "agentengine://123"]  # Refused before they connect.


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with the user's config folder inside it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path


@pytest.fixture
def no_key(monkeypatch):
    monkeypatch.delenv("ADK_MEMORY_KEY")


async def saved_and_recalled(*turns, **settings):
    service = create_memory_service(**settings)
    try:
        await service.add_session_to_memory(make_session(*turns or [SAID]))
        return await recall(service, "asthma")
    finally:
        await service.close()


def lancedb(**config):
    return json.dumps({"backend_type": "lancedb", "config": config})


def test_the_first_setting_that_is_there_decides(monkeypatch, folder):
    settings = [
        ("ADK_MEMORY_URI", "sqlite:///set.db", "sqlite:///set.db"),
        (MANIFEST, lancedb(dbPath="data"), "lancedb:///data"),
        ("GOOGLE_CLOUD_AGENT_ENGINE_ID", "123", "agentengine://123"),
    ]
    for name, value, _ in settings:
        monkeypatch.setenv(name, value)

    assert resolve_back_end("memory://").uri == "memory://"
    for name, _, uri in settings:
        assert (resolve_back_end().uri, resolve_back_end().origin) == (uri, name)
        monkeypatch.setenv(name, " ")
    assert resolve_back_end().uri == DEFAULT_URI
    assert list(folder.iterdir()) == []


def test_asking_which_back_end_is_in_force_loads_neither_adk_nor_a_client(monkeypatch):
    monkeypatch.setenv(MANIFEST, "backend_type: lancedb")
    heavy = "{'google.adk', 'lancedb', 'mem0', 'litellm'}"
    program = f"import sys, adk_memory.memory as m; print(m.resolve_back_end().uri, {heavy} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "lancedb:///.adk/lancedb set()\n"


async def test_a_uri_leaves_the_manifest_unread(monkeypatch, folder):
    monkeypatch.setenv(MANIFEST, "{broken")
    await saved_and_recalled(uri="sqlite:///given.db")

    assert [path.name for path in folder.glob("*.db")] == ["given.db"]


@pytest.mark.parametrize("manifest", [None, "backend_type: openclaw_default"])
async def test_the_default_is_a_sqlite_file(monkeypatch, folder, manifest):
    if manifest:
        monkeypatch.setenv(MANIFEST, manifest)
        monkeypatch.setenv("GOOGLE_CLOUD_AGENT_ENGINE_ID", "123")

    assert len(await saved_and_recalled()) == 1
    assert (folder / ".adk/adk_memory.db").exists()


async def test_a_lancedb_manifest_loads_that_back_end_alone(monkeypatch, folder):
    config = {"dbPath": "my data", "embedding": {"provider": "local"}, "storageOptions": {"topK": 12}}
    (folder / "manifest.json").write_text(lancedb(**config))
    monkeypatch.setenv(MANIFEST, "manifest.json")
    service = create_memory_service()
    await service.add_session_to_memory(make_session(*(f"My asthma score was {n}." for n in range(15))))

    async def count(**options):
        return len((await service.search_memory(app_name="app", user_id="u", query="asthma", **options)).memories)

    assert [await count(), await count(limit=30), await count(limit=2)] == [12, 12, 2]
    await service.close()
    assert sorted(path.name for path in folder.iterdir()) == ["manifest.json", "my data"]


async def test_a_manifests_hosted_embedder_gets_redacted_text(monkeypatch):
    monkeypatch.setenv(MANIFEST, lancedb(embedding={"provider": "openai", "model": "text-embedding-3-small"}))
    with OpenAIServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.api_base)
        monkeypatch.setenv("OPENAI_API_BASE", server.api_base)
        monkeypatch.setenv("OPENAI_API_KEY", "made-up")
        assert len(await saved_and_recalled()) == 1

    assert {request.body["model"] for request in server.requests} == {"text-embedding-3-small"}
    assert "okonkwo" not in server.wire


async def test_the_embedder_is_the_argument_then_the_variable_then_the_manifests(monkeypatch):
    monkeypatch.setenv(MANIFEST, lancedb(embedding={"provider": "local", "model": "./from-manifest"}))
    with pytest.raises(ConfigurationError, match="from-manifest"):
        create_memory_service()

    monkeypatch.setenv("ADK_MEMORY_EMBEDDER", "./from-variable")
    with pytest.raises(ConfigurationError, match="from-variable"):
        create_memory_service()

    assert len(await saved_and_recalled(embedder=LocalEmbedder())) == 1


async def test_the_privacy_argument_beats_the_variable(monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_PRIVACY", "off")

    assert await saved_and_recalled(uri="sqlite:///a.db") == [SAID]
    assert await saved_and_recalled(uri="sqlite:///b.db", privacy="redact") == ["My sister [PERSON] has asthma."]


async def test_the_key_argument_beats_the_variable():
    await saved_and_recalled(key="another key, also of 32 characters")

    with pytest.raises(ConfigurationError, match="another key"):
        await saved_and_recalled()


async def test_a_local_store_gets_a_private_key_once_and_away_from_the_data(no_key, folder, caplog):
    first = await saved_and_recalled(uri="sqlite:///data/a.db")
    second = await saved_and_recalled(uri="sqlite:///data/b.db")

    assert first == second != [SAID]
    assert local_key_path().is_relative_to(folder / "config")
    assert stat.S_IMODE(local_key_path().stat().st_mode) == 0o600
    assert caplog.text.count(str(local_key_path())) == 1


@pytest.mark.parametrize("privacy", ["redact", "off"])
async def test_modes_without_pseudonyms_need_no_key(no_key, privacy):
    assert len(await saved_and_recalled(privacy=privacy)) == 1
    await create_memory_service(SHARED[0], privacy=privacy).close()
    assert not local_key_path().exists()


@pytest.mark.parametrize(
    ("uri", "privacy"),
    [(None, "reversible"), *((uri, privacy) for uri in SHARED for privacy in ["pseudonymize", "reversible"])],
)
def test_shared_stores_and_reversible_need_an_explicit_key(no_key, folder, uri, privacy):
    with pytest.raises(ConfigurationError, match="ADK_MEMORY_KEY"):
        create_memory_service(uri, privacy=privacy)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"uri": "mongodb://me:hunter2@127.0.0.1"}, "scheme 'mongodb'.*sqlite://.*memory://, agentengine://, mem0://"),
        ({"uri": "memory.db"}, "no scheme"),
        ({"uri": ""}, "no scheme"),
        ({"uri": 7}, "must be a string"),
        ({"uri": "sqlite://memory.db"}, "sqlite:///relative/path"),
        ({"uri": "sqlite:///memory.db?mode=ro"}, "unknown option 'mode'"),
        ({"uri": "mem0://me:hunter2@127.0.0.1"}, "takes no host"),
        ({"uri": "memory://", "ttl": timedelta(days=1)}, "no ttl"),
        ({"uri": "mem0://", "embedder": "any"}, "no embedder"),
        ({"uri": "agentengine://123", "embedder": "any"}, "no embedder"),
        ({"privacy": "anonymize"}, "Unknown privacy mode 'anonymize'"),
        ({"key": "hunter2"}, "too short"),
        ({"ttl": 30}, "positive timedelta"),
        ({"embedder": "./no-such-folder"}, "no-such-folder"),
        ({"uri": "lancedb:///data", "privacy": "anonymize"}, "Unknown privacy mode"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_no_file(no_key, folder, settings, problem):
    with pytest.raises(ConfigurationError, match=problem) as caught:
        create_memory_service(**settings)

    assert "hunter2" not in str(caught.value)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(("name", "value"), [("ADK_MEMORY_URI", "memory.db"), (MANIFEST, "backend_type: faiss")])
def test_a_bad_variable_is_named_and_nothing_takes_its_place(no_key, monkeypatch, folder, name, value):
    monkeypatch.setenv(name, value)

    with pytest.raises(ConfigurationError, match=name):
        create_memory_service()
    assert list(folder.iterdir()) == []


async def test_memory_keeps_nothing_on_disk(folder):
    assert await saved_and_recalled(uri="Memory://", privacy="redact") == ["My sister [PERSON] has asthma."]
    assert list(folder.iterdir()) == []
