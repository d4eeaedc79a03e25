"""A change takes what its preview showed, and no more."""

import io

from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.artifacts import FileArtifactService
from google.adk.sessions.sqlite_session_service import SqliteSessionService

from adk_memory import MemoryPlugin
from adk_memory.console.pages import forgetting
from tests.console.visitor import MARLA, held, texts
from tests.requests.places import Export


def ticks(page):
    return [box["value"] for box in page.select("input[name=memory]")]


async def test_a_memory_goes_with_its_fact(service, visitor):
    person, before = await visitor.person(), await held(service)
    preview = await visitor.read(f"{await visitor.memory(person, 'gives me hives')}/forget")
    assert "Is allergic to penicillin, which causes hives." in texts(preview)
    assert "did not tick" in (await visitor.read(f"{person}/forget-memories", 409, memory=ticks(preview)[0])).text
    assert await held(service) == before

    await visitor.read(f"{person}/forget-memories", memory=ticks(preview))
    assert await held(service) == [text for text in before if text not in texts(preview)]
    assert "Gone already" in (await visitor.read(f"{person}/forget-memories", memory=ticks(preview))).text


async def test_a_long_topic_can_be_erased_in_parts(service, visitor, monkeypatch):
    monkeypatch.setattr(forgetting, "_MOST_TICKED", 1)
    person, parts = await visitor.person(), 0
    while handles := ticks(await visitor.read(f"{person}/forget-topic", topic="warfarin")):
        await visitor.read(f"{person}/forget-memories", memory=handles)
        parts += 1
    assert parts > 1
    assert "warfarin" not in str(await held(service))


async def test_a_conversation(service, visitor):
    person, before = await visitor.person(), await held(service)
    url = (await visitor.read(f"{person}/conversations")).select("a.open")[-2]["href"] + "/forget"
    going = texts(await visitor.read(url))
    assert "Has physiotherapy booked for a sore left knee." in going
    assert texts(await visitor.read(url, sure=""), "dd")[1] == f"{len(going)} memories"
    assert await held(service) == [text for text in before if text not in going]


async def test_keeping_a_memory_out_of_the_profile(visitor):
    person = await visitor.person()
    assert "vegetarian" in str(texts(await visitor.read(person), "#profile .text"))
    await visitor.read(f"{await visitor.memory(person, 'vegetarian')}/profile/out", sure="")
    assert "vegetarian" not in str(texts(await visitor.read(person), "#profile .text"))


async def test_a_person_goes_from_the_sessions_too_and_their_export_with_them(service, start, tmp_path):
    sessions = SqliteSessionService(str(tmp_path / "sessions.db"))
    await sessions.create_session(**MARLA)
    visitor = await start("--sessions", tmp_path / "sessions.db")
    person = await visitor.person()
    export = (await visitor.read(f"{person}/export", plain="")).select_one("a[download]")["href"]
    assert (await visitor.get(export)).content.startswith(b"PK")
    assert "Reveal" not in texts(await visitor.read("/activity"), "tbody th")

    assert "1 session" in (await visitor.read(f"{person}/forget", sure="")).text
    assert (await sessions.list_sessions(**MARLA)).sessions == []
    await visitor.read(export, 410)
    await sessions.close()


async def test_an_erasure_is_incomplete_until_the_console_is_told_of_sessions_and_files(service, start):
    visitor = await start(is_told=False)
    receipt = await visitor.read(f"{await visitor.person()}/forget", sure="")
    assert ("incomplete" in receipt.h1.text, "--no-sessions" in receipt.text) == (True, True)


async def test_an_export_with_the_originals_opens_what_the_plugin_has_encrypted(service, start, tmp_path):
    sessions, files = SqliteSessionService(f"{tmp_path}/sessions.db"), FileArtifactService(tmp_path / "files")
    app = App(name=MARLA["app_name"], root_agent=Agent(name="desk"), plugins=[MemoryPlugin()])
    Runner(app=app, session_service=sessions, artifact_service=files, memory_service=service)
    await sessions.create_session(**MARLA, state={"carer": "Greta Halvorsen"})
    await files.save_artifact(**MARLA, filename="user:referral.txt", artifact={"text": "See a podiatrist."})
    visitor = await start("--sessions", tmp_path / "sessions.db", "--artifacts", tmp_path / "files")
    url = (await visitor.read(f"{await visitor.person()}/export", reveal="")).select_one("a[download]")["href"]
    wanted = ["Halvorsen", "referral.txt", "podiatrist"]
    assert Export(io.BytesIO((await visitor.get(url)).content)).holds(wanted) == wanted


async def test_a_namespace_that_is_no_users(open_service, start):
    memory = open_service().memory
    await memory.add("The clinic closes at six.", namespace="handbook")
    visitor = await start()
    await visitor.crawl()
    url = (await visitor.read("/")).select_one("a.open")["href"]
    assert "Namespace erased" in (await visitor.read(f"{url}/forget", sure="")).h1.text
    assert [entry async for entry in memory.entries("handbook")] == []
