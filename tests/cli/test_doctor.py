import asyncio
from pathlib import Path

import pytest
from google.adk import Agent
from google.adk.artifacts import FileArtifactService
from google.adk.events import Event
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai import types

from adk_memory import MemoryPlugin, RedactingSessionService
from adk_memory.testing.model import ScriptedModel
from tests.support.adk import make_runner, say
from tests.support.cli import DEFAULT_STORE, DOSE, NEW_KEY, SISTER


def complaints(cli, *argv, code=0):
    checks = cli("doctor", "--json", *argv, code=code).json["checks"]
    return [f"{each['level']} {each['subject']}: {each['detail']}" for each in checks if each["level"] != "ok"]


def test_a_sound_set_up_has_no_complaint(cli, clinic):
    assert complaints(cli, "--strict") == []
    assert "the store's own (from ADK_MEMORY_KEY)" in cli("doctor").out


def test_on_a_new_machine_nothing_is_created_or_fetched(cli, monkeypatch):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    monkeypatch.setenv("ADK_MEMORY_MODELS", "models")
    subjects = [each.partition(":")[0] for each in complaints(cli, "--strict", code=3)]
    assert subjects == ["warning Store", "warning Embedder", "warning Detector"]
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("name", "value", "code", "complaint"),
    [
        ("ADK_MEMORY_KEY", NEW_KEY, 1, "error Key: The store was made with the key"),
        ("ADK_MEMORY_KEY", "too-short", 1, "error Key: The key in ADK_MEMORY_KEY is too short"),
        ("ADK_MEMORY_PRIVACY", "strict", 1, "error Privacy: Unknown privacy mode"),
        ("ADK_MEMORY_PRIVACY", "off", 0, "warning Privacy: off"),
        ("ADK_MEMORY_EMBEDDER", "litellm:other", 1, "error Embedder: The store was made with intfloat"),
        ("ADK_MEMORY_URI", "sqlite:///ana.jsonl", 1, "error Store: "),
    ],
)
def test_a_wrong_setting_is_named(cli, clinic, monkeypatch, name, value, code, complaint):
    monkeypatch.setenv(name, value)
    found = complaints(cli, code=code)
    assert found[0].startswith(complaint)
    assert name != "ADK_MEMORY_KEY" or value not in str(found)


def test_loose_files_are_named(cli, clinic):
    Path(DEFAULT_STORE).chmod(0o644)
    Path(".env").write_text("ADK_MEMORY_URI=postgresql://nurse:hunter2@db/x\n")
    store, settings = complaints(cli)
    assert "chmod 600" in store
    assert ".env sets ADK_MEMORY_URI" in settings
    assert "hunter2" not in settings


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ([(SISTER, False)], "is unredacted: 1 of the 1"),
        ([(DOSE, False)], None),
        ([(SISTER, False), (SISTER, True)], "is unredacted"),
        ([(SISTER, True), (DOSE, True)], None),
    ],
)
def test_a_session_database_is_judged_by_what_it_holds(cli, clinic, said, verdict):
    async def converse():
        plain = SqliteSessionService("agents/nurse/.adk/session.db")
        for text, is_redacted in said:
            service = RedactingSessionService(plain) if is_redacted else plain
            session = await service.create_session(app_name="clinic", user_id="ana")
            await service.append_event(session, Event(author="user", content=types.UserContent(text)))

    Path("agents/nurse/.adk").mkdir(parents=True)
    asyncio.run(converse())
    found = complaints(cli)
    assert [f"agents/nurse/.adk/session.db {verdict}" in each for each in found] == ([True] if verdict else [])
    assert "Marla" not in str(found)


def test_what_the_plugin_has_covered_is_sound_with_its_key_and_not_without(cli, clinic, monkeypatch):
    async def converse(files):
        await files.save_artifact(app_name="app", user_id="u", filename="user:a", artifact={"text": SISTER})
        await say(runner, SISTER)

    files = FileArtifactService("agents/app/.adk/artifacts")
    runner = make_runner(Agent(name="nurse", model=ScriptedModel()), plugins=[MemoryPlugin()])
    runner.session_service, runner.artifact_service = SqliteSessionService("agents/app/.adk/session.db"), files
    asyncio.run(say(runner, DOSE))
    asyncio.run(converse(files))
    assert complaints(cli) == []
    asyncio.run(converse(FileArtifactService(files.root_dir)))
    monkeypatch.setenv("ADK_MEMORY_KEY", NEW_KEY)
    _, sessions, artifacts = complaints(cli, code=1)
    assert ("does not open agents/app" in sessions, "1 file in the clear" in artifacts) == (True, True)


def test_warmup_leaves_the_models_in_their_folder_and_makes_no_store_or_key(cli, monkeypatch):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    ready = cli("warmup", "--json").json
    for name in ("tagger", ready["embedder"].partition("/")[2]):
        assert list(Path(ready["folder"]).glob(f"{name}-*/model.onnx"))
    assert not list(Path().iterdir())


def test_warmup_fails_if_a_model_cannot_be_loaded(cli):
    Path("model").mkdir()
    Path("model/model.safetensors").write_text("")
    assert "model" in cli("warmup", "--embedder", "./model", code=1).err
