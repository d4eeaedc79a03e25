"""`save=` and `inject=` as functions of the context."""

import pytest
from google.adk import Agent
from google.adk.memory import InMemoryMemoryService
from google.adk.sessions import InMemorySessionService
from google.adk.tools.agent_tool import AgentTool

from adk_memory import MemoryConfig, MemoryPlugin, save_memory
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import injected, make_runner, recall, remembered, say, tell, tool_results

SECRET, PLAIN = "I take buprenorphine.", "I like gardening."
OFF, ON = {"state_delta": {"incognito": True}}, {"state_delta": {"incognito": False}}


def on_the_record(context):
    return not context.state.get("incognito")


async def looked_up(context):
    return on_the_record(context)


def start(service, *script, sessions=None, tools=(), save=on_the_record, **config):
    agent = Agent(name="nurse", model=ScriptedModel(script=list(script), default="Fine."), tools=list(tools))
    plugin = MemoryPlugin(MemoryConfig(save=save, **config))
    return make_runner(agent, memory=service, sessions=sessions, plugins=[plugin])


async def users_words(service):
    return [text for text in await remembered(service) if text != "Fine."]


@pytest.mark.parametrize("save", [on_the_record, looked_up])
async def test_a_skipped_turn_is_saved_by_no_later_one_on_any_replica(open_replica, save):
    sessions, service = InMemorySessionService(), open_replica()
    first = start(service, "Buprenorphine is noted.", sessions=sessions, save=save)
    await say(first, SECRET, **OFF)
    await say(first, PLAIN, **ON)
    await say(start(open_replica(), sessions=sessions, save=save), "I walk daily.")
    assert await users_words(service) == [PLAIN, "I walk daily."]


async def test_it_holds_on_adks_own_service():
    runner = start(service := InMemoryMemoryService())
    await say(runner, SECRET, **OFF)
    await say(runner, PLAIN, **ON)
    assert await recall(service, "buprenorphine gardening") == [PLAIN]


async def test_a_later_reply_that_repeats_it_is_not_saved_either(open_replica):
    runner = start(service := open_replica(), "Fine.", "Gardening goes well with buprenorphine.")
    await say(runner, SECRET, **OFF)
    await say(runner, PLAIN, **ON)
    assert await remembered(service) == [PLAIN]


async def test_a_tool_can_put_the_turn_in_which_the_user_asks_off_the_record(open_replica):
    def go_incognito(tool_context):
        tool_context.state["incognito"] = True

    await say(
        start(service := open_replica(), tool_call("go_incognito"), tools=[go_incognito]), f"Between us: {SECRET}"
    )
    assert await remembered(service) == []


@pytest.mark.parametrize("is_inner", [False, True], ids=["the agent", "an AgentTool"])
async def test_no_note_is_saved_off_the_record(open_replica, is_inner):
    call, tool = tool_call("save_memory", content=SECRET), save_memory
    scribe = ScriptedModel(script=[call])
    if is_inner:
        call, tool = tool_call("scribe", request=SECRET), AgentTool(Agent(name="scribe", model=scribe, tools=[tool]))
    events = await say(start(service := open_replica(), call, tools=[tool]), SECRET, **OFF)
    assert "off the record" in (scribe.last_prompt if is_inner else tool_results(events)[0]["error"])
    assert await remembered(service) == []


async def test_a_function_that_fails_has_not_said_yes(open_replica, caplog):
    def broken(context):
        raise LookupError(context.user_content.parts[0].text)

    await tell(service := open_replica(), PLAIN)
    runner = start(service, save=broken, inject=broken)
    await say(runner, f"{SECRET} Is gardening safe?")
    assert (injected(runner.agent.model), await remembered(service)) == ("", [PLAIN])
    assert "save=" in caplog.text
    assert "buprenorphine" not in caplog.text


async def test_nothing_is_shown_while_inject_says_no(open_replica):
    await tell(service := open_replica(), PLAIN)
    runner = start(service, inject=on_the_record)
    for switch, is_shown in [(ON, True), (OFF, False), (ON, True)]:
        await say(runner, "Any gardening tips?", **switch)
        assert (PLAIN in runner.agent.model.last_prompt) == is_shown
