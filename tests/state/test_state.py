import asyncio

import pytest
from google.adk import Agent
from google.adk.agents import ParallelAgent, SequentialAgent
from google.adk.sessions import DatabaseSessionService, State

from adk_memory.errors import InvalidInputError
from adk_memory.state import Scope, filter_state, limit_tool_calls, scope_of, scoped_key
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import make_runner, say, stored_session, tool_results


@pytest.fixture
async def open_sessions(tmp_path):
    opened = []

    def open_():
        opened.append(DatabaseSessionService(f"sqlite+aiosqlite:///{tmp_path}/sessions.db"))
        return opened[-1]

    yield open_
    for service in opened:
        await service.close()


def test_the_prefixes_are_adks():
    assert (Scope.USER, Scope.APP, Scope.TEMP) == (State.USER_PREFIX, State.APP_PREFIX, State.TEMP_PREFIX)


@pytest.mark.parametrize("scope", Scope)
def test_a_built_key_has_its_scope(scope):
    assert scope_of(scoped_key(scope, "plan")) is scope


@pytest.mark.parametrize("key", ["User:plan", "username", "my:user:plan"])
def test_a_near_miss_is_a_session_key(key):
    assert scope_of(key) is Scope.SESSION


@pytest.mark.parametrize("name", ["", "app:plan"])
def test_a_name_cannot_choose_its_own_scope(name):
    with pytest.raises(InvalidInputError):
        scoped_key(Scope.SESSION, name)


def test_filtering_takes_a_dict_or_adks_state():
    values = {"a": 1, "user:b": 2, "temp:c": 3}
    for state in (values, State(values, {})):
        assert filter_state(state, Scope.SESSION, Scope.TEMP) == {"a": 1, "temp:c": 3}


async def test_each_scope_lives_as_long_as_it_says(open_sessions):
    def write(tool_context):
        tool_context.state.update({scoped_key(scope, "note"): 1 for scope in Scope})

    def read(tool_context):
        return {"scopes": sorted(scope_of(key).name for key in tool_context.state.to_dict())}

    async def scopes_seen(*steps, app="app", **who):
        agent = Agent(name="nurse", model=ScriptedModel(script=[*steps, tool_call("read")]), tools=[write, read])
        restarted = make_runner(agent, sessions=open_sessions(), app=app)
        return tool_results(await say(restarted, "go", **who))[-1]["scopes"]

    assert await scopes_seen(tool_call("write")) == ["APP", "SESSION", "TEMP", "USER"]
    assert await scopes_seen() == ["APP", "SESSION", "USER"]
    assert await scopes_seen(session="another") == ["APP", "USER"]
    assert await scopes_seen(user="another") == ["APP"]
    assert await scopes_seen(app="another") == []


@pytest.mark.parametrize(("key", "stored"), [("draft", {"draft": "rest the knee"}), ("temp:draft", {})])
async def test_a_stage_hands_its_output_to_the_next(open_sessions, key, stored):
    reviewer = ScriptedModel()
    stages = [
        Agent(name="writer", model=ScriptedModel(script=["rest the knee"]), output_key=key),
        Agent(name="reviewer", model=reviewer, instruction=f"Review: {{{key}}}"),
    ]
    runner = make_runner(SequentialAgent(name="pipeline", sub_agents=stages), sessions=open_sessions())
    await say(runner, "advise me")
    assert "Review: rest the knee" in reviewer.requests[0].config.system_instruction
    assert (await stored_session(runner)).state == stored


async def test_the_tool_call_limit_starts_again_each_turn(open_sessions):
    def ping():
        return {"ran": True}

    call = tool_call("ping")
    model = ScriptedModel(script=[call, [call, call], call, "done", call])
    agent = Agent(name="nurse", model=model, tools=[ping], before_tool_callback=limit_tool_calls(2))
    runner = make_runner(agent, sessions=open_sessions())
    results = tool_results(await say(runner, "go"))
    assert ["ran" in result for result in results] == [True, True, False, False]
    assert "limit of 2" in results[-1]["error"]
    assert tool_results(await say(runner, "again")) == [{"ran": True}]
    assert (await stored_session(runner)).state == {}


async def test_parallel_agents_share_one_limit():
    ran = []

    async def wait(seconds: float):
        ran.append(seconds)
        await asyncio.sleep(seconds)

    def branch(name, seconds):
        model = ScriptedModel(script=[tool_call("wait", seconds=seconds)] * 5)
        return Agent(name=name, model=model, tools=[wait], before_tool_callback=limit_tool_calls(4))

    await say(make_runner(ParallelAgent(name="both", sub_agents=[branch("slow", 0.05), branch("fast", 0)])), "go")
    assert len(ran) == 4
