"""Fails when ADK changes something private that we rely on. test_cover.py drives the rest of it."""

from unittest.mock import AsyncMock

import pytest
from google.adk import Agent
from google.adk.artifacts import GcsArtifactService
from google.adk.memory import InMemoryMemoryService
from google.adk.sessions import BaseSessionService, InMemorySessionService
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


@pytest.mark.parametrize(
    ("base", "diverted", "others"),
    [
        (BaseSessionService, internals._SESSION_CALLS, {"flush", "flush_session"}),
        (GcsArtifactService, internals._ARTIFACT_CALLS, set()),
    ],
)
def test_no_call_of_a_service_goes_round_its_cover(base, diverted, others):
    assert {name for name in dir(base) if not name.startswith("_")} == {*diverted, *others}


async def test_a_runner_meets_its_plugin_before_it_touches_a_session_and_at_its_close():
    steps = []

    class Plugin(internals.RunnerPlugin):
        def _join(self, runner):
            steps.append("join")

        async def _check(self, runner):
            steps.append(len(runner.session_service.sessions))

        async def _rewound(self, invocation):
            steps.append(invocation.session.events[-1].actions.rewind_before_invocation_id)

        async def _settle(self):
            steps.append("settle")

    expert = AgentTool(Agent(name="expert", model=ScriptedModel()))
    agent = Agent(name="nurse", model=ScriptedModel(script=[tool_call("expert", request="help")]), tools=[expert])
    async with make_runner(agent, plugins=[Plugin("ours")]) as runner:
        assert steps == ["join"]
        turn = (await say(runner, "hello"))[0].invocation_id
        await runner.rewind_async(user_id="u", session_id="s", rewind_before_invocation_id=turn)
    assert (steps[:3], steps[-2:], steps.count("settle")) == (["join", "join", 0], [turn, "settle"], 1)


async def test_a_diverted_service_keeps_its_type_its_attributes_and_what_was_patched_on_it():
    class Counting(InMemorySessionService):
        reads = 0

        async def get_session(self, **ids):
            self.reads += 1

    service = Counting()
    service.delete_session = AsyncMock(return_value="patched")
    diversion = internals.Diversion.start(service)
    diversion.by_app["covered"] = AsyncMock(return_value=AsyncMock())
    for app in ("covered", "other"):
        await service.get_session(app_name=app)
    assert (type(service), service.reads, await service.delete_session(app_name="other")) == (Counting, 1, "patched")
    assert internals.Diversion.start(InMemorySessionService()) is None
