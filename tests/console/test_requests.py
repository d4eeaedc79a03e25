"""A change takes what its preview showed, and no more."""

import io
from collections import Counter

from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.artifacts import FileArtifactService
from google.adk.sessions.sqlite_session_service import SqliteSessionService

from adk_memory import MemoryMetadata, MemoryPlugin
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.context.text import counted
from adk_memory.errors import StoreError
from adk_memory.longterm.drafts import Draft
from tests.console.visitor import MARLA, NAMESPACE, held, texts
from tests.requests.places import Export
from tests.support.adk import make_session
from tests.support.cli import WITH_WORDS, WORDS


def ticks(page):
    return [box["value"] for box in page.select("input[name=memory][checked]")]


def lines(receipt):
    return dict(zip(texts(receipt, "dt"), texts(receipt, "dd"), strict=True))


def outcome(receipt):
    return receipt.select_one("h1 .badge").text


async def test_a_memory_goes_with_its_fact(service, visitor):
    person, before = await visitor.person(), await held(service)
    preview = await visitor.read(f"{await visitor.memory(person, 'gives me hives')}/forget")
    assert "Is allergic to penicillin, which causes hives." in texts(preview)
    refused = await visitor.confirm(preview, 409, memory=ticks(preview)[0])
    assert ("did not tick" in refused.text, ticks(refused)) == (True, ticks(preview)[:1])
    assert await held(service) == before

    assert outcome(await visitor.confirm(preview)) == "Done"
    assert await held(service) == [text for text in before if text not in texts(preview)]
    assert outcome(await visitor.confirm(preview)) == "Nothing found"


async def test_a_long_topic_is_shown_whole_and_the_receipt_says_what_stayed(open_service, start):
    service = open_service(embedder=WORDS, privacy="off")
    await service.memory.add_many([Draft(f"Gout flare {number}.") for number in range(260)], namespace=NAMESPACE)
    visitor = await start("--embedder", WITH_WORDS[1])
    preview = await visitor.read(f"{await visitor.person()}/forget-topic", topic="gout")
    receipt = await visitor.confirm(preview, memory=ticks(preview)[2:])
    assert (lines(receipt)["Erased"], lines(receipt)["Kept, as not ticked"]) == ("258 memories", "2 memories")
    assert len(receipt.pre.text.split()) == 258
    assert await held(service) == sorted(texts(preview)[:2])


async def test_a_conversation_goes_only_as_it_was_previewed(service, visitor):
    url = (await visitor.read(f"{await visitor.person()}/conversations")).select("a.open")[-2]["href"] + "/forget"
    preview = await visitor.read(url)
    assert "Has physiotherapy booked for a sore left knee." in texts(preview)
    about = MemoryMetadata(session_id=preview.select_one("h2 bdi").text)
    await service.memory.add("I keep bees.", namespace=NAMESPACE, metadata=about)
    before, preview = await held(service), await visitor.confirm(preview, 409)
    assert ("I keep bees." in texts(preview), await held(service)) == (True, before)

    assert lines(await visitor.confirm(preview))["Erased"] == f"{len(texts(preview))} memories"
    assert await held(service) == [text for text in before if text not in texts(preview)]


async def test_an_erasure_that_fails_half_way_has_a_receipt_for_that_half(service, visitor, monkeypatch):
    preview = await visitor.read(f"{await visitor.memory(await visitor.person(), 'gives me hives')}/forget")
    before, remove = await held(service), VectorBackEnd.remove

    async def remove_one(self, entries):
        await remove(self, entries[-1:])
        raise StoreError("The store is down.")

    monkeypatch.setattr(VectorBackEnd, "remove", remove_one)
    receipt = await visitor.confirm(preview)
    assert (outcome(receipt), lines(receipt)["Erased"]) == ("Incomplete", "1 memory")
    assert len(await held(service)) == len(before) - 1


async def test_a_mistyped_id_is_not_done(service, visitor):
    nobody, before = await visitor.person(user="patient-1024"), await held(service)
    for action in ("export", "forget"):
        assert outcome(await visitor.confirm(await visitor.read(f"{nobody}/{action}"))) == "Nothing found"
    assert await held(service) == before


async def test_a_replaced_fact_cannot_be_pinned(visitor):
    found = await visitor.read(f"{await visitor.person()}/memories", words="warfarin")
    memory = found.select_one("li:has(.badge:-soup-contains(Superseded)) a.open")["href"]
    assert "Pin to the profile" not in (await visitor.read(memory)).text
    await visitor.read(f"{memory}/profile/in", 409, sure="")
    assert "No receipts yet" in (await visitor.read("/receipts")).text


async def test_an_export_as_stored_is_done_and_its_withdrawal_is_told(visitor):
    person = await visitor.person()
    export = await visitor.confirm(await visitor.read(f"{person}/export"))
    assert (outcome(export), lines(export)["Memory"][:8]) == ("Done", "Exported")
    receipt = await visitor.confirm(await visitor.read(f"{await visitor.memory(person, 'spinach')}/forget"))
    assert "can no longer be downloaded" in receipt.text
    assert "no longer held" in (await visitor.read(export.address)).text


async def test_a_memory_goes_with_its_identical_copies(service, visitor):
    for id in ("one", "two"):
        await service.add_session_to_memory(make_session("I keep bees.", app="clinic", user="patient-1042", id=id))
    preview = await visitor.read(f"{await visitor.memory(await visitor.person(), 'bees')}/forget")
    assert texts(preview) == ["I keep bees."] * 2
    assert lines(await visitor.confirm(preview))["Erased"] == "2 memories"


async def test_a_correction_does_what_its_preview_showed(service, visitor):
    for id in ("one", "two"):
        await service.add_session_to_memory(
            make_session("I take 20 mg of atorvastatin.", app="clinic", user="patient-1042", id=id)
        )
    person = await visitor.person()
    for words, text, wanted in [
        ("atorvastatin", "I take 40 mg of atorvastatin.", {"Corrected": "2 memories"}),
        ("causes hives", "Is allergic to sulfa.", {"Corrected": "1 memory", "Superseded": "1 memory"}),
    ]:
        before = Counter(await held(service))
        preview = await visitor.read(f"{await visitor.memory(person, words)}/correct", text=text)
        (old, new), erased = texts(preview, "#preview dd"), texts(preview, "#erased .text")
        olds, receipt = [old, *texts(preview, "#copies .text")], await visitor.confirm(preview)
        assert Counter(await held(service)) == before - Counter(olds + erased) + Counter({new: len(olds)})
        assert lines(receipt).items() >= (wanted | {"Erased": counted(len(erased), "memory")}).items()
    superseded = {each.content async for each in service.memory.entries(NAMESPACE) if each.superseded_by}
    assert texts(preview, "#superseded .text") == ["I'm allergic to penicillin. It gives me hives."]
    assert set(texts(preview, "#superseded .text")) <= superseded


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
    assert (outcome(receipt), "--no-sessions" in receipt.text) == ("Incomplete", True)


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
    assert outcome(await visitor.read(f"{url}/forget", sure="")) == "Done"
    assert [entry async for entry in memory.entries("handbook")] == []
