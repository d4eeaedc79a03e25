"""Forgetting a topic, and what repeats an erased memory, with the real models. The people are made up."""

import pytest
from google.adk import Agent
from google.adk.apps.app import EventsCompactionConfig
from google.adk.apps.llm_event_summarizer import LlmEventSummarizer
from google.adk.tools.agent_tool import AgentTool
from google.genai import types

from adk_memory import ForgetMemoryTool, ForgetTopicTool, MemoryPlugin, create_memory_service, load_memory, save_memory
from adk_memory.errors import InvalidInputError
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import injected, make_runner, remembered, say, stored_session, tell, tool_results
from tests.support.facts import answer, distill, fact
from tests.support.vectors import on_disk

USER = {"app_name": "app", "user_id": "u"}
DIVORCE = ["My divorce is going to court.", "I am sorry, that sounds exhausting."]
GARDEN = ["How deep do I plant tulip bulbs?", "About three times their height."]
BAKING = ["My sourdough will not rise.", "Feed the starter twice a day."]
ILLNESS, REPEAT = "I have hepatitis C.", "With hepatitis C it is safer to skip the wine."


@pytest.fixture
async def service(tmp_path):
    service = create_memory_service(f"sqlite:///{tmp_path}/memory.db")
    await tell(service, *GARDEN, days_ago=9)
    yield service
    await service.close()


def start(service, *script, tools=()):
    agent = Agent(name="nurse", model=ScriptedModel(script=list(script)), tools=list(tools))
    return make_runner(agent, memory=service, plugins=[MemoryPlugin()])


async def on(service, topic, **options):
    return [entry.content for entry in await service.forget_topic(**USER, topic=topic, **options)]


async def test_a_topic_goes_with_its_replies_and_facts_and_nothing_else(service, tmp_path):
    await tell(service, *BAKING, *DIVORCE, days_ago=2)
    await tell(service, *DIVORCE, user="other")
    [source] = [each async for each in service.memory.entries("adk/app/u") if each.content == DIVORCE[0]]
    await distill(service.memory, [source], answer(fact("Has a hearing ahead.")), "adk/app/u")
    before = await remembered(service)

    preview = await on(service, "my divorce", dry_run=True)
    assert sorted(preview) == sorted([*DIVORCE, "Has a hearing ahead."])
    assert await remembered(service) == before
    assert await on(service, "my divorce") == preview
    assert await remembered(service) == [*GARDEN, *BAKING, *DIVORCE]
    assert on_disk(tmp_path, ["hearing ahead"]) == []


@pytest.mark.parametrize(
    ("topic", "turns"),
    [
        ("my loans", ["I am behind with the mortgage.", "Shall I ask the bank for a pause?", "Go ahead.", "Asked."]),
        ("my ex", ["My ex-wife Marla Okonkwo took the car.", "I am sorry.", "Marla Okonkwo rang today.", "I see."]),
    ],
)
async def test_a_topic_goes_on_unnamed_until_the_subject_changes(service, topic, turns):
    await tell(service, *turns, *BAKING)
    assert len(await on(service, topic)) == len(turns)
    assert await remembered(service) == [*GARDEN, *BAKING]


async def test_several_wordings_find_what_each_does_and_an_absent_topic_nothing(service):
    await tell(service, *BAKING, days_ago=3)
    await tell(service, *DIVORCE)
    assert await on(service, "my motorbike accident") == []
    assert await on(service, "the divorce; ; sourdough") == [*BAKING, *DIVORCE]


@pytest.mark.parametrize("topic", ["", " ; ?", "tulip;" * 11, "tulip " * 100])
async def test_an_empty_or_endless_topic_is_refused(service, topic):
    with pytest.raises(InvalidInputError, match="topic"):
        await on(service, topic)
    assert await remembered(service) == GARDEN


async def asked_to_forget(service):
    await tell(service, *DIVORCE, days_ago=2)
    runner = start(service, tool_call("forget_topic", topic="my divorce"), "Done.", tools=[ForgetTopicTool()])
    events = await say(runner, "Forget what I said about my divorce.")
    [request] = [c for e in events for c in e.get_function_calls() if c.name == "adk_request_confirmation"]

    async def answer_with(**response):
        part = types.Part(function_response=types.FunctionResponse(id=request.id, name=request.name, response=response))
        return tool_results(await say(runner, part))[-1]["status"]

    return request.args["toolConfirmation"]["hint"], answer_with


@pytest.mark.parametrize(("confirmed", "status", "left"), [(True, "ok", GARDEN), (False, "declined", GARDEN + DIVORCE)])
async def test_the_tool_shows_what_will_go_and_waits_for_a_yes(service, confirmed, status, left):
    hint, answer_with = await asked_to_forget(service)
    assert hint.splitlines() == ["Erase 2 memories for good?", *(f"- {text}" for text in DIVORCE)]
    assert await remembered(service) == GARDEN + DIVORCE
    assert await answer_with(confirmed=confirmed) == status
    assert await remembered(service) == left


async def test_only_what_was_shown_goes_whatever_the_client_sends_back(service):
    _, answer_with = await asked_to_forget(service)
    await tell(service, "My divorce is final.")
    await answer_with(confirmed=True, payload={"ids": [each.id async for each in service.memory.entries()]})
    assert await remembered(service) == [*GARDEN, "My divorce is final."]


@pytest.mark.parametrize("way", ["memory", "conversation", "topic"])
async def test_a_reply_that_repeats_an_erased_memory_goes_too_and_stays_gone(service, tmp_path, way):
    runner = start(service, "Noted.", REPEAT, "A sharp knife helps.", "As I said, hepatitis rules out wine.")
    await say(runner, ILLNESS, session="monday")
    await say(runner, "May I have a drink tonight?", session="friday")
    assert ILLNESS in injected(runner.agent.model)
    await say(runner, "How do I slice onions?", session="friday")

    if way == "memory":
        await service.delete_memory(**USER, memory_id=(await stored_session(runner, session="monday")).events[0].id)
    elif way == "conversation":
        await service.forget_session(**USER, session_id="monday")
    else:
        await on(service, "hepatitis")
    await say(runner, "Remind me why not?", session="friday")
    assert on_disk(tmp_path, ["hepatitis"]) == []
    assert {*GARDEN, "A sharp knife helps.", "Remind me why not?"} <= set(await remembered(service))


async def test_what_the_user_said_again_elsewhere_stays_with_its_reply(service):
    monday = await tell(service, ILLNESS, days_ago=4)
    await tell(service, "Can I drink with hepatitis C?", REPEAT)
    await service.forget_session(**USER, session_id=monday)
    assert await remembered(service) == [*GARDEN, "Can I drink with hepatitis C?", REPEAT]


async def test_a_note_from_inside_an_agent_tool_goes_with_the_outer_conversation(service):
    model = ScriptedModel(script=[tool_call("save_memory", content="Sees a liver specialist.")])
    scribe = AgentTool(Agent(name="scribe", model=model, tools=[save_memory]))
    await say(start(service, tool_call("scribe", request="Note it."), tools=[scribe]), ILLNESS)
    assert "Sees a liver specialist." in await remembered(service)
    await service.forget_session(**USER, session_id="s")
    assert await remembered(service) == GARDEN


async def test_a_reply_that_gave_a_memory_away_in_other_words_goes_with_it(service):
    runner = start(service, "Noted.", "A long-term virus that damages the liver.", "A sharp knife helps.")
    await say(runner, ILLNESS, session="monday")
    await say(runner, "Which illness did I tell you about?", session="friday")
    await say(runner, "How do I slice onions?", session="friday")
    await service.forget_session(**USER, session_id="monday")
    assert await remembered(service) == [
        *GARDEN,
        "Which illness did I tell you about?",
        "How do I slice onions?",
        "A sharp knife helps.",
    ]


async def test_a_corrected_number_takes_the_replies_that_gave_one_and_no_others(service):
    runner = start(service, "Noted.", "Ninety units, at bedtime.", advice := "Keep the insulin pen in the fridge.")
    await say(runner, "I inject 90 units of insulin at night.", session="monday")
    await say(runner, "How much do I inject?", session="friday")
    await say(runner, "Where do I store my insulin?", session="friday")
    wrong = (await stored_session(runner, session="monday")).events[0].id
    await service.update_memory(**USER, memory_id=wrong, text="I inject 9 units of insulin at night.")
    held = await remembered(service)
    assert (advice in held, "Ninety units, at bedtime." in held) == (True, False)


@pytest.mark.parametrize("way", ["topic", "correction", "user"])
async def test_a_conversation_that_goes_on_no_longer_sends_what_was_taken_back(service, way):
    runner = start(service, DIVORCE[1], BAKING[1])
    await say(runner, DIVORCE[0])
    await say(runner, BAKING[0])
    if way == "topic":
        await on(service, "my divorce")
    elif way == "correction":
        await service.update_memory(
            **USER, memory_id=(await stored_session(runner)).events[0].id, text="My claim is going to court."
        )
    else:
        await service.forget_user(**USER)
    await say(runner, "What now?")
    prompt = runner.agent.model.last_prompt
    assert "divorce" not in prompt
    assert (BAKING[1] in prompt, "My claim" in prompt, "What now?" in prompt) == (
        way != "user",
        way == "correction",
        True,
    )


async def test_nor_the_search_that_found_it_nor_the_request_to_forget_it(service):
    await tell(service, ILLNESS, days_ago=3)
    [id] = [each.id async for each in service.memory.entries() if each.content == ILLNESS]
    script = [tool_call("load_memory", query="illness"), "Found it.", tool_call("forget_memory", memory_id=id), "Done."]
    runner = start(service, *script, tools=[load_memory, ForgetMemoryTool()])
    for text in ["What illness do I have?", "Forget the hepatitis.", "Hello again."]:
        await say(runner, text)
    assert "hepatitis" in str(runner.agent.model.requests[1].contents)
    assert "hepatitis" not in str(runner.agent.model.requests[-1].contents)


async def test_nor_a_summary_that_adk_made_of_it(service):
    summarizer = LlmEventSummarizer(ScriptedModel(default="They spoke of a divorce."))
    compaction = EventsCompactionConfig(summarizer=summarizer, compaction_interval=2, overlap_size=0)
    agent = Agent(name="nurse", model=(model := ScriptedModel()))
    runner = make_runner(agent, memory=service, plugins=[MemoryPlugin()], events_compaction_config=compaction)
    for text in [DIVORCE[0], BAKING[0], "And rye?"]:
        await say(runner, text)
    assert "They spoke of a divorce." in model.last_prompt
    await on(service, "my divorce")
    await say(runner, "What now?")
    assert "divorce" not in model.last_prompt
