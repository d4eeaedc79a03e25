"""A rotation, a correction and an erasure are killed at every step, and run again. The people are made up."""

from contextlib import asynccontextmanager

import pytest

from adk_memory import create_memory_service
from tests.support.adk import make_event, make_session, recall, remembered
from tests.support.facts import answer, distill, fact
from tests.support.killing import is_sound, killed_at_each_step
from tests.support.vectors import WordEmbedder, on_disk

USER, OLD, NEW = {"app_name": "app", "user_id": "u"}, "old-key-" * 4, "new-key-" * 4
WRONG, RIGHT = "I am allergic to penicillin.", "I am allergic to latex."
KEPT = ["Write to ana@example.org about tulips.", "The garden needs water before noon. " * 40 + "Call 415-555-0132."]


@asynccontextmanager
async def opened(folder, key=None):
    """Without a key nothing is redacted, which spares each fork the loading of a model."""
    uri, privacy = f"sqlite:///{folder}/memory.db", "reversible" if key else "off"
    service = create_memory_service(uri, embedder=WordEmbedder(), key=key, privacy=privacy)
    yield service
    await service.close()


async def rotate(folder):
    async with opened(folder, [NEW, OLD]) as service:
        await service.rotate_key()


async def correct(folder):
    async with opened(folder) as service:
        await service.update_memory(**USER, memory_id="wrong", text=RIGHT)


async def forget_topic(folder):
    async with opened(folder) as service:
        await service.forget_topic(**USER, topic="penicillin")


async def forget_session(folder):
    async with opened(folder) as service:
        await service.forget_session(**USER, session_id="monday")


async def left_by_kills(job, tmp_path):
    assert "COMMIT" in await killed_at_each_step(job, tmp_path / "held", tmp_path / "killed")
    return list((tmp_path / "killed").iterdir())


async def test_a_rotation_leaves_every_value_readable_at_every_step(tmp_path):
    async with opened(tmp_path / "held", OLD) as service:
        await service.add_session_to_memory(make_session(*KEPT))
    for folder in await left_by_kills(rotate, tmp_path):
        async with opened(folder, [NEW, OLD]) as service:
            assert set(await recall(service, "tulips garden")) == set(KEPT), folder.name
        await rotate(folder)
        async with opened(folder, NEW) as service:
            assert set(await recall(service, "tulips garden")) == set(KEPT), folder.name
            assert await service.rotate_key() == 0
        assert is_sound(folder / "memory.db")


@pytest.mark.parametrize(("job", "new"), [(correct, [RIGHT]), (forget_topic, []), (forget_session, [])])
async def test_a_second_run_takes_all_the_old_words_and_nothing_else(tmp_path, job, new):
    sessions = [
        make_session(*KEPT),
        make_session(make_event(WRONG, id="wrong"), make_event("No penicillin, then.", author="nurse"), id="monday"),
        make_session(make_event("You said that you are allergic to penicillin.", author="nurse"), id="friday"),
    ]
    async with opened(tmp_path / "held") as service:
        for session in sessions:
            await service.add_session_to_memory(session)
        [source] = [each async for each in service.memory.entries() if each.content == WRONG]
        await distill(service.memory, [source], answer(fact("Reacts to penicillin.")), "adk/app/u")

    for folder in await left_by_kills(job, tmp_path):
        await job(folder)
        async with opened(folder) as service:
            for session in sessions:
                await service.add_session_to_memory(session)
            assert await remembered(service) == [*KEPT, *new], folder.name
        assert on_disk(folder, ["penicillin"]) == [], folder.name
        assert is_sound(folder / "memory.db")
