"""Fails when ADK changes something private that the plugin relies on."""

import pytest
from google.adk import Agent
from google.adk.models.llm_request import LlmRequest
from google.adk.tools import AgentTool

from adk_memory.adk import internals
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import make_runner, message, say, text_of


def test_inserted_text_goes_before_the_current_turn_and_is_marked():
    request = LlmRequest(contents=[message("one"), message("ok", role="model"), message("two")])
    internals.insert_for_this_call(request, "context")
    marked = [(text_of(content), internals.is_for_this_call(request, content)) for content in request.contents]
    assert marked == [("one", False), ("ok", False), ("context", True), ("two", False)]
    assert internals.static_prefix_length(request) == 0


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
