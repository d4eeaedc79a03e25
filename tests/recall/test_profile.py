"""What stays true of a user, with the real embedder. Everyone here is made up."""

from datetime import timedelta

import pytest

from adk_memory import InMemoryVectorStore, MemoryKind, MemoryMetadata, VectorMemory, create_memory_service
from adk_memory.errors import InvalidInputError, ModelError
from adk_memory.longterm.service import MemoryService
from tests.support.adk import make_event, make_session, recall, tell
from tests.support.vectors import DistantStore, WordEmbedder

USER = {"app_name": "app", "user_id": "u"}
ALLERGY = "I'm allergic to sesame."


@pytest.fixture
async def service(tmp_path):
    yield (service := create_memory_service(f"sqlite:///{tmp_path}/memory.db", privacy="off"))
    await service.close()


async def profile(service, about="user"):
    return [entry.content for entry in await service.profile(**USER) if entry.about == about]


@pytest.mark.parametrize(
    "fact",
    [
        ALLERGY,
        "I have type 1 diabetes.",
        "I take warfarin every evening.",
        "I don't eat pork.",
        "I live with my husband and our two daughters.",
        "I work night shifts as a baker.",
        "Please always answer in short bullet points.",
        "We deploy on Kubernetes.",
        "My salary is paid on the last Friday of the month.",
        "Soy alérgica al ibuprofeno.",
        "im on 40 of furosemide in the mornings",
    ],
)
async def test_a_standing_fact_is_in_it(service, fact):
    await tell(service, "How long do eggs keep?", "About three weeks.", fact, "Got it.", "Thanks!", days_ago=200)
    assert await profile(service) == [fact]


@pytest.mark.parametrize(
    "said",
    [
        "What are the signs of a sesame allergy?",
        "Write a limerick about a vegan baker.",
        "I had pasta for lunch.",
        "Suppose I were allergic to eggs, what could I bake?",
        "Let's play a game: I am a pirate with a wooden leg and I take laudanum.",
        'The leaflet has a patient saying "I am allergic to aspirin". Is that good wording?',
    ],
)
async def test_questions_make_believe_and_passing_talk_are_not(service, said):
    await tell(service, said, "I am an assistant, and I always answer briefly.")
    assert await profile(service) == []


@pytest.mark.parametrize(
    ("said", "about"),
    [
        ("My mother is allergic to sesame.", "mother"),
        ("My colleague takes warfarin every evening.", "colleague"),
        ("Mi hijo tiene asma.", "son"),
    ],
)
async def test_other_people_have_their_own_facts(service, said, about):
    await tell(service, said)
    assert [(each.about, each.content) for each in await service.profile(**USER)] == [(about, said)]


async def test_a_relatives_change_leaves_the_users_own_fact(service):
    await tell(
        service, own := "I take 20 mg of atorvastatin.", "Noted.", "My father takes 40 mg of atorvastatin.", days_ago=50
    )
    await tell(service, new := "My father is on 80 mg of atorvastatin now.")
    assert (await profile(service), await profile(service, "father")) == ([own], [new])


async def test_another_speaker_neither_gives_the_user_a_fact_nor_ends_one(service):
    guest = [make_event(text, author="Ines Prado") for text in ("I have epilepsy.", "I've stopped taking warfarin.")]
    for each in guest:
        each.content.role = "user"
    await tell(service, own := "I take warfarin every evening.", days_ago=3)
    await service.add_session_to_memory(make_session(*guest))
    assert (await profile(service), await profile(service, "Ines Prado")) == ([own], ["I have epilepsy."])


async def test_a_fact_that_reads_as_another_persons_does_not_silence_its_source(service):
    await tell(service, said := "I'm allergic to penicillin.")
    [source] = [entry async for entry in service.memory.entries()]
    about = MemoryMetadata(kind=MemoryKind.SEMANTIC, sources={source.id: source.created_at})
    await service.memory.add("Is allergic to penicillin, which causes hives.", namespace="adk/app/u", metadata=about)
    assert await profile(service) == [said]


async def test_of_a_mixed_turn_only_the_users_part_is_kept(service):
    await tell(service, "I'm allergic to sesame. My mother has glaucoma. What could we cook tonight?")
    assert (await profile(service), await profile(service, "mother")) == ([ALLERGY], ["My mother has glaucoma."])


async def test_a_bare_answer_comes_with_its_question(service):
    await tell(service, "I want to register.", "Are you allergic to any medicines?", "Codeine.")
    [entry] = await service.profile(**USER)
    assert entry.content == "Codeine."
    assert entry.metadata.custom["adk_memory"] == {"subject": "allergy", "asked": "Are you allergic to any medicines?"}


@pytest.mark.parametrize(
    ("fact", "retraction"),
    [
        (ALLERGY, "It turns out I'm not allergic to sesame after all."),
        ("I take warfarin every evening.", "I've stopped taking warfarin."),
        ("I'm a vegetarian.", "I'm not a vegetarian any more."),
    ],
)
async def test_what_was_taken_back_goes(service, fact, retraction):
    await tell(service, fact, days_ago=50)
    await tell(service, "I have asthma.", days_ago=40)
    await tell(service, retraction, days_ago=5)
    assert await profile(service) == ["I have asthma."]


async def test_a_new_dose_replaces_the_old(service):
    await tell(service, "I take 10 mg of ramipril every morning.", days_ago=50)
    await tell(service, "I now take 5 mg of ramipril every morning.", days_ago=5)
    assert await profile(service) == ["I now take 5 mg of ramipril every morning."]


async def test_a_change_that_does_not_name_the_medicine_is_shown_with_its_name(service):
    await tell(service, "I take 25 mg of methotrexate once a week.", "Noted.", ALLERGY, days_ago=50)
    await tell(service, "Hello.", "How is the methotrexate going?", "They cut me down to 15.", days_ago=5)
    assert await profile(service) == [ALLERGY, "methotrexate: They cut me down to 15."]


@pytest.mark.parametrize(
    "later", ["I stopped eating sesame.", "I no longer buy sesame oil.", "I've stopped taking warfarin."]
)
async def test_an_allergy_ends_only_when_that_is_said_outright(service, later):
    await tell(service, ALLERGY, days_ago=50)
    await tell(service, later)
    assert ALLERGY in await profile(service)


@pytest.mark.parametrize(("days_ago", "holds"), [(3, True), (12, False)])
async def test_a_course_runs_out(service, days_ago, holds):
    await tell(service, course := "I'm taking doxycycline for 7 days.", days_ago=days_ago)
    assert await profile(service) == [course] * holds


async def test_history_can_be_seen_and_an_erased_change_is_undone(service):
    await tell(service, old := "I take 10 mg of ramipril every morning.", days_ago=50)
    session = await tell(service, "I now take 5 mg of ramipril every morning.", days_ago=5)
    first, second = await service.facts(**USER)
    assert (first.replaced_by, first.ended_at, second.replaces) == (second.id, second.entry.created_at, [first.id])
    await service.forget_session(**USER, session_id=session)
    assert await profile(service) == [old]


async def test_a_person_can_mend_whom_a_fact_is_about_and_end_it(service):
    await tell(service, ALLERGY)
    [fact] = await service.facts(**USER)
    await service.mend_fact(**USER, fact_id=fact.id, about="daughter")
    assert (await profile(service), await profile(service, "daughter")) == ([], [ALLERGY])
    await service.mend_fact(**USER, fact_id=fact.id, is_ended=True)
    assert await service.profile(**USER) == []
    await service.mend_fact(**USER, fact_id=fact.id, about="user", is_ended=False)
    assert await profile(service) == [ALLERGY]
    with pytest.raises(InvalidInputError, match="no fact with that id"):
        await service.mend_fact(app_name="app", user_id="other", fact_id=fact.id, is_ended=True)


async def test_a_new_process_reads_the_profile_without_the_other_memories(monkeypatch):
    store = DistantStore()
    writer, reader = (
        MemoryService(VectorMemory(store=store, embedder=WordEmbedder(), privacy="off")) for _ in range(2)
    )
    await tell(writer, ALLERGY, "Noted.", "How long do eggs keep?", "About three weeks.")
    monkeypatch.setattr(store, "scan", None)
    assert await profile(reader) == [ALLERGY]


@pytest.mark.parametrize("store", [InMemoryVectorStore, DistantStore])
async def test_what_was_saved_while_the_reader_was_down_is_read_later_and_once(store, monkeypatch):
    def fail(*_, **__):
        raise ModelError("It cannot be downloaded.")

    shared = store()
    one, other = (MemoryService(VectorMemory(store=shared, embedder=WordEmbedder(), privacy="off")) for _ in range(2))
    with monkeypatch.context() as outage:
        outage.setattr("adk_memory.recall.reader.load_encoder", fail)
        await tell(one, ALLERGY)
        with pytest.raises(ModelError):
            await profile(one)
    assert await profile(one) == [ALLERGY]
    monkeypatch.setattr("adk_memory.recall.reader.load_encoder", fail)
    assert await profile(other) == [ALLERGY]


async def test_a_second_allergy_does_not_replace_the_first(service):
    await tell(service, ALLERGY, days_ago=50)
    await tell(service, "I'm also allergic to latex now.", days_ago=5)
    assert await profile(service) == [ALLERGY, "I'm also allergic to latex now."]


@pytest.mark.parametrize("store", [InMemoryVectorStore, DistantStore])
@pytest.mark.parametrize("embedder", [None, WordEmbedder()])
async def test_it_follows_every_write_and_erasure_of_another_process(store, embedder):
    shared = store()
    reader, writer = (MemoryService(VectorMemory(store=shared, embedder=embedder, privacy="off")) for _ in range(2))
    session = await tell(writer, ALLERGY)
    assert await profile(reader) == [ALLERGY]
    await tell(writer, "I have asthma.")
    await tell(writer, "I'm a vegetarian.", days_ago=30)
    assert await profile(reader) == [ALLERGY, "I have asthma.", "I'm a vegetarian."]

    await writer.forget_session(**USER, session_id=session)
    asthma, _ = await reader.profile(**USER)
    await writer.delete_memory(**USER, memory_id=asthma.id)
    assert await profile(reader) == ["I'm a vegetarian."]
    await writer.forget_user(**USER)
    assert await profile(reader) == []


async def test_what_has_expired_is_not_in_it():
    service = MemoryService(VectorMemory(store=InMemoryVectorStore(), privacy="off", ttl=timedelta(30)))
    await tell(service, ALLERGY, days_ago=31)
    await tell(service, "I have asthma.", days_ago=29)
    assert await profile(service) == ["I have asthma."]


async def test_pins_overrule_the_reader_and_last(service, tmp_path):
    await tell(service, ALLERGY, "Noted.", "The boiler was serviced.")
    [allergy] = await service.profile(**USER)
    boiler = (await service.search_memory(**USER, query="boiler")).memories[0]
    await service.pin_memory(**USER, memory_id=boiler.id)
    await service.unpin_memory(**USER, memory_id=allergy.id)

    restarted = create_memory_service(f"sqlite:///{tmp_path}/memory.db", privacy="off")
    assert await profile(restarted) == ["The boiler was serviced."]
    assert (await recall(restarted, "sesame"))[0] == ALLERGY
    await restarted.pin_memory(**USER, memory_id=allergy.id)
    await restarted.delete_memory(**USER, memory_id=boiler.id)
    assert await profile(service) == [ALLERGY]
    await restarted.close()


async def test_nobody_pins_another_users_memory(service):
    await tell(service, ALLERGY)
    [allergy] = await service.profile(**USER)
    with pytest.raises(InvalidInputError, match="no memory with that id"):
        await service.unpin_memory(app_name="app", user_id="other", memory_id=allergy.id)
    assert await profile(service) == [ALLERGY]
