"""Conversations through a real Runner, on each of ADK's local session services."""

import pytest
from google.adk import Agent
from google.adk.agents import ParallelAgent, RunConfig, SequentialAgent
from google.adk.agents.run_config import StreamingMode
from google.adk.apps import ResumabilityConfig
from google.adk.sessions import InMemorySessionService
from google.adk.tools import FunctionTool, LongRunningFunctionTool
from google.genai import types

from adk_memory import RedactingSessionService
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import make_runner, reply, say, stored_session, text_of

INTAKE = "I'm Tobias Lindqvist, phone 614-555-0187. I am allergic to penicillin."
PLANTED = ["tobias", "lindqvist", "614-555-0187"]


def leaks(text):
    assert "penicillin" in text, "nothing was stored"
    return [value for value in PLANTED if value in text.lower()]


def answer(call, **response):
    return types.Part(function_response=types.FunctionResponse(id=call.id, name=call.name, response=response))


async def test_the_plain_service_keeps_everything(inner, at_rest):
    await say(make_runner(Agent(name="nurse", model=ScriptedModel()), sessions=inner), INTAKE)
    assert leaks(at_rest()) == PLANTED


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact", "reversible"])
async def test_storage_is_redacted_and_the_conversation_is_whole(inner, at_rest, privacy):
    seen = []

    def chart(patient: str, tool_context) -> dict:
        seen.append(tool_context.state["user:contact"])
        return {"patient": patient, "phone": "614-555-0187"}

    call = tool_call("chart", patient="Tobias Lindqvist")
    model = ScriptedModel(script=[call, "Noted, Tobias Lindqvist.", call, "Done."])
    agent = Agent(name="nurse", model=model, tools=[chart], output_key="reply", instruction="Last: {reply?}")
    runner = make_runner(agent, sessions=RedactingSessionService(inner, privacy=privacy))
    first = await say(runner, INTAKE, state_delta={"user:contact": "Tobias Lindqvist"})
    await say(runner, "Look again.")

    assert reply(first) == "Noted, Tobias Lindqvist."
    assert seen == ["Tobias Lindqvist"] * 2
    assert INTAKE in model.last_prompt
    assert "Last: Noted, Tobias Lindqvist." in str(model.requests[2].config.system_instruction)
    assert "[PERSON" not in model.last_prompt
    assert leaks(at_rest()) == []


@pytest.mark.parametrize(("privacy", "survives"), [("pseudonymize", False), ("redact", False), ("reversible", True)])
async def test_after_a_restart(inner, privacy, survives):
    model = ScriptedModel()
    for text, state in [(INTAKE, {"who": "Tobias Lindqvist"}), ("Who am I?", None)]:
        runner = make_runner(Agent(name="nurse", model=model), sessions=RedactingSessionService(inner, privacy=privacy))
        await say(runner, text, state_delta=state)
    session = await stored_session(runner)

    assert (INTAKE in model.last_prompt) is survives
    assert ("[PERSON" in model.last_prompt) is not survives
    assert "penicillin" in model.last_prompt
    assert session.state["who"].startswith("Tobias" if survives else "[PERSON")
    assert "_adk_memory" not in session.model_dump_json()


async def test_parallel_branches_never_see_a_redacted_copy(inner, at_rest):
    views = []

    def look(tool_context) -> dict:
        views.append(tool_context.session.model_dump_json())
        return {"patient": "Tobias Lindqvist"}

    def branch(n):
        model = ScriptedModel(script=[tool_call("look"), tool_call("look"), "Tobias Lindqvist is fine."])
        return Agent(name=f"branch{n}", model=model, tools=[look], output_key=f"result{n}")

    last = ScriptedModel()
    stages = [
        ParallelAgent(name="fan", sub_agents=[branch(n) for n in range(4)]),
        Agent(name="join", model=last, instruction="{result0} {result3}"),
    ]
    runner = make_runner(SequentialAgent(name="root", sub_agents=stages), sessions=RedactingSessionService(inner))
    events = await say(runner, INTAKE)

    assert len(views) == 8
    assert not any("[PERSON" in view for view in views)
    assert "Tobias Lindqvist is fine. Tobias Lindqvist is fine." in last.last_prompt
    assert {event.id for event in (await stored_session(runner)).events[1:]} == {event.id for event in events}
    assert leaks(at_rest()) == []


async def test_streamed_chunks_reach_the_caller_and_not_the_store(inner, at_rest):
    agent = Agent(name="nurse", model=ScriptedModel(script=["Hello there, Tobias Lindqvist."]))
    runner = make_runner(agent, sessions=RedactingSessionService(inner))
    events = await say(runner, INTAKE, run_config=RunConfig(streaming_mode=StreamingMode.SSE))

    assert "".join(text_of(event.content) for event in events if event.partial) == "Hello there, Tobias Lindqvist."
    assert len((await stored_session(runner)).events) == 2
    assert leaks(at_rest()) == []


async def test_a_long_running_call_is_resumed_after_a_restart(inner, at_rest):
    def order(patient: str) -> None:
        return None

    model = ScriptedModel(script=[tool_call("order", patient="Tobias Lindqvist"), "Ordered."])

    def start():
        agent = Agent(name="nurse", model=model, tools=[LongRunningFunctionTool(order)])
        resumable = ResumabilityConfig(is_resumable=True)
        return make_runner(agent, sessions=RedactingSessionService(inner), resumability_config=resumable)

    [call] = [call for event in await say(start(), INTAKE) for call in event.get_function_calls()]
    assert reply(await say(start(), answer(call, phone="614-555-0187"))) == "Ordered."
    assert "614-555-0187" in model.last_prompt
    assert leaks(at_rest()) == []


@pytest.mark.parametrize(("privacy", "restart"), [("pseudonymize", False), ("reversible", True)])
async def test_a_confirmed_call_runs_with_its_real_arguments(inner, at_rest, privacy, restart):
    called = []

    def refer(patient: str) -> str:
        called.append(patient)
        return "referred"

    model = ScriptedModel(script=[tool_call("refer", patient="Tobias Lindqvist"), "Referred."])

    def start():
        agent = Agent(name="nurse", model=model, tools=[FunctionTool(refer, require_confirmation=True)])
        return make_runner(agent, sessions=RedactingSessionService(inner, privacy=privacy))

    runner = start()
    question = [call for event in await say(runner, INTAKE) for call in event.get_function_calls()][-1]
    await say(start() if restart else runner, answer(question, confirmed=True))
    assert called == ["Tobias Lindqvist"]
    assert leaks(at_rest()) == []


async def test_a_rewind_brings_back_the_earlier_real_state(inner, at_rest):
    model = ScriptedModel()
    runner = make_runner(Agent(name="nurse", model=model), sessions=RedactingSessionService(inner, privacy="redact"))
    await say(runner, INTAKE, state_delta={"who": "Tobias Lindqvist"})
    mistake = await say(runner, "I also take warfarin.", state_delta={"who": "Greta Halvorsen"})
    await runner.rewind_async(user_id="u", session_id="s", rewind_before_invocation_id=mistake[0].invocation_id)
    await say(runner, "Go on.")

    assert "warfarin" not in model.last_prompt
    assert (await stored_session(runner)).state == {"who": "Tobias Lindqvist"}
    assert leaks(at_rest()) == []


async def test_an_agent_with_a_persons_name_keeps_it():
    inner = InMemorySessionService()
    colleague = Agent(name="Margaret", model=ScriptedModel(default="Speaking."))
    model = ScriptedModel(script=[tool_call("transfer_to_agent", agent_name="Margaret")])
    desk = Agent(name="desk", model=model, sub_agents=[colleague])
    await say(make_runner(desk, sessions=RedactingSessionService(inner)), "Hello")

    assert "[PERSON" not in (await inner.get_session(app_name="app", user_id="u", session_id="s")).model_dump_json()
    assert reply(await say(make_runner(desk, sessions=RedactingSessionService(inner)), "Still there?")) == "Speaking."


async def test_temp_state_reaches_the_next_stage_only(inner, at_rest):
    second = ScriptedModel()
    stages = [
        Agent(name="first", model=ScriptedModel(script=["Tobias Lindqvist"]), output_key="temp:draft"),
        Agent(name="second", model=second, instruction="Draft: {temp:draft}"),
    ]
    runner = make_runner(SequentialAgent(name="root", sub_agents=stages), sessions=RedactingSessionService(inner))
    await say(runner, INTAKE)

    assert "Draft: Tobias Lindqvist" in second.last_prompt
    assert "temp:draft" not in at_rest() + (await stored_session(runner)).model_dump_json()
