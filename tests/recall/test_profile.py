"""What stays true of a user, with the real embedder. Everyone here is made up."""

from datetime import timedelta

import pytest

from adk_memory import InMemoryVectorStore, MemoryKind, MemoryMetadata, VectorMemory, create_memory_service
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.service import MemoryService
from tests.support.adk import recall, tell
from tests.support.vectors import DistantStore, WordEmbedder

USER = {"app_name": "app", "user_id": "u"}
ALLERGY = "I'm allergic to sesame."


@pytest.fixture
async def service(tmp_path):
    yield (service := create_memory_service(f"sqlite:///{tmp_path}/memory.db", privacy="off"))
    await service.close()


async def profile(service):
    return [entry.content for entry in await service.profile(**USER)]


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
        "Our backend is Go with Postgres, and we deploy on Kubernetes.",
        "I'm self-employed, so my income varies from month to month.",
    ],
)
async def test_a_standing_fact_is_in_it(service, fact):
    await tell(service, "How long do eggs keep?", "About three weeks.", fact, "Got it.", "Thanks!", days_ago=200)
    assert await profile(service) == [fact]


@pytest.mark.parametrize(
    "said",
    [
        "My mother is allergic to sesame.",
        "My colleague takes warfarin every evening.",
        "What are the signs of a sesame allergy?",
        "Write a limerick about a vegan baker.",
        "I had pasta for lunch.",
    ],
)
async def test_other_people_and_passing_talk_are_not(service, said):
    await tell(service, said, "I am an assistant, and I always answer briefly.")
    assert await profile(service) == []


async def test_a_fact_that_reads_as_another_persons_does_not_silence_its_source(service):
    await tell(service, said := "I'm allergic to penicillin. It gives me hives.")
    [source] = [entry async for entry in service.memory.entries()]
    about = MemoryMetadata(kind=MemoryKind.SEMANTIC, sources={source.id: source.created_at})
    await service.memory.add("Is allergic to penicillin, which causes hives.", namespace="adk/app/u", metadata=about)
    assert await profile(service) == [said]


async def test_of_a_mixed_turn_only_the_users_part_is_kept(service):
    await tell(service, "I'm allergic to sesame. My mother has glaucoma. What could we cook tonight?")
    assert await profile(service) == [ALLERGY]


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


async def test_pins_overrule_the_classifier_and_last(service, tmp_path):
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
