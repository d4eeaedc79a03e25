"""Distilling in the background. Everyone here is made up."""

import asyncio

import pytest
from google.adk import Agent

from adk_memory import LLMExtractor, MemoryConfig, MemoryPlugin
from adk_memory.errors import ConfigurationError
from adk_memory.testing import ScriptedModel
from tests.support.adk import eventually, make_runner, say
from tests.support.facts import answer, fact, model_saying, shown

USER = {"app_name": "app", "user_id": "u"}


def distilling(service, model, **config):
    plugin = MemoryPlugin(MemoryConfig(distill=LLMExtractor(llm=model), **config))
    return make_runner(Agent(name="agent", model=ScriptedModel()), memory=service, plugins=[plugin])


async def profile_once_filled(service):
    async with asyncio.timeout(60):
        while not any(entry.metadata.sources for entry in await service.profile(**USER)):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return await service.profile(**USER)


async def test_a_silent_conversation_feeds_the_profile_and_erasure_follows(open_replica):
    service, model = open_replica(), model_saying(answer(fact("Keeps bees.")))
    runner = distilling(service, model, distill_after=0.01)
    await say(runner, "Marla Okonkwo helped me move the hives.")
    assert [entry.content for entry in await profile_once_filled(service)] == ["Keeps bees."]
    assert "hives" in model.last_prompt
    assert "Okonkwo" not in model.last_prompt

    await service.forget_session(**USER, session_id="s")
    assert await service.profile(**USER) == []
    await runner.close()


async def test_a_new_conversation_finishes_the_last_and_no_turn_waits_for_the_model(open_replica):
    asked = []

    class Stuck(LLMExtractor):
        async def extract(self, entries, known):
            asked.extend(entry.text for entry in entries)
            await asyncio.Event().wait()

    plugin = MemoryPlugin(MemoryConfig(distill=Stuck(llm=ScriptedModel())))
    runner = make_runner(Agent(name="agent", model=ScriptedModel()), memory=open_replica(), plugins=[plugin])
    await say(runner, "The hives are moved.", session="first")
    await say(runner, "The honey is in.", session="second")
    await eventually(lambda: asked)
    await say(runner, "And the wax.", session="second")
    await runner.close()
    assert "The hives are moved." in asked
    assert "The honey is in." not in asked


async def test_calls_stop_at_the_cap(open_replica, caplog):
    model = model_saying()
    runner = distilling(open_replica(), model, distill_after=0, max_distill_calls=1)
    await say(runner, "The hives are moved.", user="first")
    await eventually(lambda: model.requests)
    await say(runner, "The honey is in.", user="second")
    await eventually(lambda: "max_distill_calls is reached" in caplog.text)
    await runner.close()
    [request] = model.requests
    assert shown(request)["entries"][0]["text"] == "The hives are moved."


def test_a_model_is_no_extractor():
    with pytest.raises(ConfigurationError, match="LLMExtractor"):
        MemoryPlugin(MemoryConfig(distill=ScriptedModel()))
