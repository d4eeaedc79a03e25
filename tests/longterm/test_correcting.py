"""`update_memory`. The people are made up."""

import pytest

from adk_memory import PrivacyPolicy
from adk_memory.errors import EmbeddingError, InvalidInputError
from tests.support.adk import make_session, recall, remembered, tell
from tests.support.facts import answer, distill, fact
from tests.support.vectors import WordEmbedder, on_disk

USER = {"app_name": "app", "user_id": "u"}
WRONG, RIGHT = "I am allergic to penicillin.", "I am allergic to latex."


async def correct(service, text, id="e0"):
    return await service.update_memory(**USER, memory_id=id, text=text)


async def test_it_keeps_its_id_and_date_and_the_old_words_leave_the_disk(service, tmp_path):
    await service.add_session_to_memory(make_session(WRONG))
    [old] = [entry async for entry in service.memory.entries()]
    new = await correct(service, RIGHT)
    assert (new.id, new.created_at, new.metadata.role, new.content) == (old.id, old.created_at, "user", RIGHT)
    assert await recall(service, "latex") == [RIGHT]
    assert on_disk(tmp_path, ["penicillin", "latex"]) == ["latex"]


async def test_every_replicas_profile_has_the_new_words(open_service):
    one, other = open_service(embedder=None), open_service(embedder=None)
    await one.add_session_to_memory(make_session(WRONG))
    assert [entry.content for entry in await other.profile(**USER)] == [WRONG]
    await correct(one, RIGHT)
    assert [entry.content for entry in await other.profile(**USER)] == [RIGHT]


async def test_no_later_save_undoes_it_or_removes_it(open_service):
    await open_service().add_session_to_memory(session := make_session(WRONG))
    await correct(open_service(), RIGHT)
    restarted = open_service()
    await restarted.add_session_to_memory(session)
    await restarted.add_session_to_memory(make_session(WRONG, "I walk daily."))
    await restarted.add_events_to_memory(**USER, events=session.events, session_id="s")
    assert await remembered(restarted) == [RIGHT, "I walk daily."]


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact", "reversible"])
async def test_the_new_words_are_redacted_in_the_light_of_the_question(open_service, privacy, tmp_path):
    service = open_service(privacy=privacy)
    await tell(service, "Hello.", "What is your MRN?", "447190")
    entry = max([each async for each in service.memory.entries()], key=lambda each: each.created_at)
    await correct(service, "447191", entry.id)
    assert on_disk(tmp_path, ["447190", "447191"]) == []
    assert ("447191" in await recall(service, "What is my MRN?")) == (privacy == "reversible")


async def test_a_pseudonym_that_is_copied_into_the_new_text_still_opens(open_service):
    service = open_service(privacy="reversible")
    await service.add_session_to_memory(make_session("My sister Marla Okonkwo has asthma."))
    [stored] = [record.text async for record in service.memory.back_end.catalog.store.scan("adk/app/u")]
    await correct(service, stored.replace("asthma", "eczema"))
    assert await recall(open_service(), "eczema") == ["My sister Marla Okonkwo has eczema."]


async def test_a_short_text_in_the_place_of_a_long_one_leaves_no_part_of_it(service, tmp_path):
    await service.add_session_to_memory(make_session("The garden needs water before noon. " * 90 + WRONG))
    await correct(service, RIGHT)
    assert await remembered(service) == [RIGHT]
    assert on_disk(tmp_path, ["garden", "penicillin"]) == []


async def test_facts_and_replies_that_rest_on_the_old_words_go(service):
    await tell(service, WRONG, "I will keep penicillin off your list.", "I walk daily.", "Walking is healthy.")
    source = min([each async for each in service.memory.entries()], key=lambda each: each.created_at)
    assert await distill(service.memory, [source], answer(fact("Is allergic to penicillin.")), "adk/app/u")
    await correct(service, RIGHT, source.id)
    assert await remembered(service) == [RIGHT, "I walk daily.", "Walking is healthy."]


async def test_a_corrected_memory_can_still_be_erased(service):
    await service.add_session_to_memory(session := make_session(WRONG))
    await correct(service, RIGHT)
    await service.delete_memory(**USER, memory_id="e0")
    await service.add_session_to_memory(session)
    assert await remembered(service) == []


async def test_a_correction_that_fails_changes_nothing(open_service):
    async def fail():
        raise OSError("The embedder is down.")

    service = open_service(embedder=(embedder := WordEmbedder()))
    await tell(service, WRONG, "I will keep penicillin off your list.")
    before = await remembered(service)
    [id] = [each.id async for each in service.memory.entries() if each.content == WRONG]
    for arguments, problem in [
        ({"user_id": "other"}, "no memory"),
        ({"memory_id": "x"}, "no memory"),
        ({"text": " "}, "empty"),
    ]:
        with pytest.raises(InvalidInputError, match=problem):
            await service.update_memory(**{**USER, "memory_id": id, "text": RIGHT} | arguments)
    embedder.before = fail
    with pytest.raises(EmbeddingError):
        await correct(service, RIGHT, id)
    assert await remembered(service) == before


async def test_identical_copies_are_corrected_and_erased_together(service):
    for days_ago in (9, 5, 1):
        await tell(service, WRONG, "Do you smoke?" if days_ago > 1 else "Do you drive?", "Yes.", days_ago=days_ago)
    [shown] = (await service.search_memory(**USER, query="penicillin")).memories
    await correct(service, RIGHT, shown.id)
    assert [each for each in await remembered(service) if "allergic" in each] == [RIGHT] * 3

    await service.delete_memory(**USER, memory_id=shown.id)
    [first_yes, *_] = sorted(
        [e async for e in service.memory.entries() if e.content == "Yes."], key=lambda e: e.created_at
    )
    await service.delete_memory(**USER, memory_id=first_yes.id)
    assert await remembered(service) == ["Do you smoke?", "Do you smoke?", "Do you drive?", "Yes."]


async def test_a_corrected_fact_outdates_its_source_but_not_the_sources_other_facts(open_service):
    service = open_service(embedder=None)
    await tell(service, "I take 75 mg of warfarin. I am allergic to latex.", "75 mg of warfarin, noted.", days_ago=2)
    source = min([each async for each in service.memory.entries()], key=lambda each: each.created_at)
    await distill(service.memory, [source], answer(fact("Takes 75 mg of warfarin.")), "adk/app/u")
    [drawn] = [each async for each in service.memory.entries() if each.metadata.sources]
    await correct(service, right := "Takes 7.5 mg of warfarin.", drawn.id)
    assert await recall(service, "warfarin dose") == [right]
    assert [each.content for each in await service.profile(**USER)] == ["I am allergic to latex.", right]


async def test_words_that_it_leaves_alone_are_not_redacted_anew(open_service):
    lenient = open_service(policy=PrivacyPolicy(allow=["Marla Okonkwo"]))
    await lenient.add_session_to_memory(make_session("Marla Okonkwo prescribed 5 mg."))
    new = await correct(open_service(), "Marla Okonkwo prescribed 15 mg. Ring her on 937-555-0142.")
    assert new.content.startswith("Marla Okonkwo prescribed 15 mg. Ring her on [PHONE")
