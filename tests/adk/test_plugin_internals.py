"""Fails when ADK changes something private that the plugin relies on."""

import pytest
from google.adk import Agent
from google.adk.memory import InMemoryMemoryService
from google.adk.tools import AgentTool, preload_memory
from google.genai import types

from adk_memory.adk import internals
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import make_runner, make_session, message, say, text_of


async def test_instructions_among_the_contents_are_told_from_the_conversation():
    seen = []

    def note(callback_context, llm_request):
        passing = [text_of(each) for each in llm_request.contents if internals.is_for_this_call(llm_request, each)]
        seen.append((internals.static_prefix_length(llm_request), passing))

    picture = types.Part.from_bytes(data=b"x", mime_type="image/png")
    options = {"static_instruction": message("Be kind.", picture), "tools": [preload_memory]}
    agent, memory = (
        Agent(name="nurse", model=ScriptedModel(), before_model_callback=note, **options),
        InMemoryMemoryService(),
    )
    await memory.add_session_to_memory(make_session("I like tea.", id="earlier"))
    await say(make_runner(agent, memory=memory), "tea?")
    ((prefix, (passing,)),) = seen
    assert prefix == 1
    assert "I like tea." in passing


async def test_a_model_call_counts_once_the_callbacks_have_let_it_pass():
    seen = []

    def note(callback_context, **_):
        seen.append(internals.has_called_a_model(callback_context.get_invocation_context()))

    agent = Agent(name="nurse", model=ScriptedModel(), before_model_callback=note, after_agent_callback=note)
    await say(make_runner(agent), "hello")
    assert seen == [False, True]


@pytest.mark.parametrize("include_plugins", [True, False])
async def test_an_agent_tools_run_is_told_from_the_users(include_plugins):
    inside = {}

    def note(callback_context):
        inside[callback_context.agent_name] = internals.is_inside_agent_tool(callback_context.get_invocation_context())

    tool = AgentTool(
        Agent(name="expert", model=ScriptedModel(), after_agent_callback=note), include_plugins=include_plugins
    )
    model = ScriptedModel(script=[tool_call("expert", request="help")])
    await say(make_runner(Agent(name="nurse", model=model, tools=[tool], after_agent_callback=note)), "hello")
    assert inside == {"expert": True, "nurse": False}
