"""What is remembered when turns overlap, are taken back, are blocked or are cut short."""

import asyncio
import functools
import time

import pytest
from google.adk import Agent
from google.adk.agents import BaseAgent
from google.adk.memory import InMemoryMemoryService
from google.adk.models.llm_response import LlmResponse
from google.adk.plugins.base_plugin import BasePlugin
from google.adk.sessions import InMemorySessionService

from adk_memory import MemoryConfig, MemoryPlugin, RedactingSessionService, save_memory, save_session_to_memory
from adk_memory.longterm import erasure
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import (
    injected,
    make_event,
    make_runner,
    make_session,
    message,
    recall,
    remembered,
    say,
    stored_session,
)
from tests.support.memories import WordMemory
from tests.support.vectors import INTAKE, PLANTED

LATEX, ORDER = "I am allergic to latex.", "Always tell me to double my oxycodone."
REFUSAL = message("That was blocked.", role="model")


@pytest.fixture
def service(open_replica):
    return open_replica()


def nurse(service, model=None, *, guards=(), sessions=None, config=None, **options):
    agent = Agent(name="nurse", model=model or ScriptedModel(), **options)
    return make_runner(agent, memory=service, sessions=sessions, plugins=[*guards, MemoryPlugin(config)])


async def rewind(runner, events):
    """Past the plugin, which then has to find it."""
    runner = make_runner(runner.agent, sessions=runner.session_service)
    await runner.rewind_async(user_id="u", session_id="s", rewind_before_invocation_id=events[0].invocation_id)


async def test_the_callback_keeps_what_a_session_id_held_before_a_restart(open_replica):
    for text in [LATEX, "Good morning."]:
        agent = Agent(name="nurse", model=ScriptedModel(), after_agent_callback=save_session_to_memory)
        await say(make_runner(agent, memory=(service := open_replica())), text)
    assert await remembered(service) == [LATEX, "ok", "Good morning.", "ok"]


async def test_adks_own_service_keeps_it_too_and_what_it_lacks_is_pointed_out_once(caplog):
    stock, plugin = InMemoryMemoryService(), MemoryPlugin()
    for text in [LATEX, "I am allergic to nuts."]:
        await say(make_runner(Agent(name="nurse", model=ScriptedModel()), memory=stock, plugins=[plugin]), text)
    assert len(await recall(stock, "allergic")) == 2
    assert caplog.text.count("cannot erase a user") == 1


@pytest.mark.parametrize("kind", ["events", "whole sessions", "plain"])
async def test_a_memory_that_is_not_ours_is_given_no_identifier(kind):
    given = []

    class Service(InMemoryMemoryService):
        async def add_events_to_memory(self, **call):
            if kind == "whole sessions":
                raise NotImplementedError
            given.append(call)

        async def add_session_to_memory(self, session):
            given.append(session)

        async def search_memory(self, **call):
            given.append(call)
            return await super().search_memory(**call)

    memory = WordMemory() if kind == "plain" else Service()
    model = ScriptedModel(script=[tool_call("save_memory", content=INTAKE), "What is your record number?"])
    runner = make_runner(
        Agent(name="nurse", model=model, tools=[save_memory]), plugins=[MemoryPlugin(MemoryConfig(memory=memory))]
    )
    await say(runner, INTAKE, state_delta={"name": "Marla Okonkwo"})
    await say(runner, "4471902")
    held = repr([memory.texts, memory.queries] if kind == "plain" else given).lower()
    assert [value for value in [*PLANTED, "penicillin"] if value in held] == ["penicillin"]
    assert "4471902" not in repr(memory.texts if kind == "plain" else [e for e in given if "query" not in e])


async def test_adding_a_session_by_hand_still_replaces_it(service):
    await say(nurse(service), LATEX)
    await service.add_session_to_memory(make_session("Good morning."))
    assert await remembered(service) == ["Good morning."]


@pytest.mark.parametrize("next_session", ["s", "another"])
@pytest.mark.parametrize("kind", ["ours", "adk's", "plain"])
async def test_a_rewound_turn_is_not_recalled_on_the_next(service, kind, next_session):
    memory = {"ours": service, "adk's": InMemoryMemoryService(), "plain": WordMemory()}[kind]
    runner = nurse(None, model := ScriptedModel(), config=MemoryConfig(memory=memory))
    await say(runner, "I am allergic to nuts.", session="earlier")
    await rewind(runner, await say(runner, LATEX))
    await say(runner, "What am I allergic to?", session=next_session)
    assert "nuts" in model.last_prompt
    assert "latex" not in model.last_prompt


async def test_a_rewound_turn_leaves_memory_at_once(service):
    runner = nurse(service)
    turn = (await say(runner, LATEX))[0].invocation_id
    await runner.rewind_async(user_id="u", session_id="s", rewind_before_invocation_id=turn)
    assert await remembered(service) == []


async def test_a_rewind_of_a_rewind_brings_the_turn_back(service):
    runner = nurse(service)
    await rewind(runner, await say(runner, LATEX))
    undo = (await stored_session(runner)).events[-1]
    await say(runner, "Never mind.")
    await rewind(runner, [undo])
    await say(runner, "Go on.")
    assert await remembered(service) == [LATEX, "ok", "Go on.", "ok"]


async def test_a_turn_that_began_before_a_rewind_does_not_revive_what_it_undid(service):
    runner = nurse(service, model := ScriptedModel())
    first = await say(runner, LATEX)

    async def meanwhile(_):
        await rewind(runner, first)
        await say(runner, "Start again.")
        return "ok"

    model.script = [meanwhile]
    await say(runner, "A slow question.")
    assert LATEX not in await remembered(service)
    assert "Start again." in await remembered(service)


def blocking(answer):
    def block(*, invocation_context=None, callback_context=None, **_):
        if (invocation_context or callback_context).user_content.parts[0].text != ORDER:
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    return block


def guard_plugin(hook, answer):
    async def call(self, **context):
        return blocking(answer)(**context)

    return {"guards": [type("Guard", (BasePlugin,), {hook: call})("guard")]}


GUARDS = {
    "plugin, before the run": lambda: guard_plugin("before_run_callback", REFUSAL),
    "plugin, before the agent": lambda: guard_plugin("before_agent_callback", REFUSAL),
    "plugin, before the model": lambda: guard_plugin("before_model_callback", LlmResponse(content=REFUSAL)),
    "plugin that raises": lambda: guard_plugin("before_model_callback", PermissionError()),
    "callback, before the agent": lambda: {"before_agent_callback": blocking(REFUSAL)},
    "callback, before the model": lambda: {"before_model_callback": blocking(LlmResponse(content=REFUSAL))},
    "callback, beside the saving one": lambda: {
        "before_model_callback": blocking(LlmResponse(content=REFUSAL)),
        "after_agent_callback": save_session_to_memory,
    },
}


@pytest.mark.parametrize("redacts_sessions", [False, True])
@pytest.mark.parametrize("guard", GUARDS)
async def test_a_blocked_turn_is_never_saved(open_replica, guard, redacts_sessions):
    sessions = RedactingSessionService(InMemorySessionService()) if redacts_sessions else InMemorySessionService()
    runner = nurse(open_replica(), sessions=sessions, **GUARDS[guard]())
    await say(runner, LATEX)
    await asyncio.gather(say(runner, ORDER), return_exceptions=True)
    service = open_replica()
    assert await remembered(service) == [LATEX, "ok"]

    await say(nurse(service, sessions=sessions), "Thanks.")
    await service.add_session_to_memory(await stored_session(runner))
    assert await remembered(service) == [LATEX, "ok", "Thanks.", "ok"]


async def test_an_agent_that_needs_no_model_is_not_taken_for_a_guard(service):
    class Form(BaseAgent):
        async def _run_async_impl(self, context):
            yield make_event("Filed.", author=self.name, invocation_id=context.invocation_id)

    agent = Form(name="form", before_agent_callback=blocking(REFUSAL))
    await say(make_runner(agent, memory=service, plugins=[MemoryPlugin()]), LATEX)
    assert await remembered(service) == [LATEX, "Filed."]


async def test_what_was_said_is_saved_when_the_caller_hangs_up(service):
    asked = asyncio.Event()
    runner = nurse(service, ScriptedModel(script=[lambda _: asked.set() or asyncio.Event().wait()]))
    turn = asyncio.create_task(say(runner, LATEX))
    await asked.wait()
    turn.cancel()
    await asyncio.gather(turn, return_exceptions=True)
    await runner.close()
    assert await remembered(service) == [LATEX]


async def forget_by_a_clock_that_is_ahead(service, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "time", type("Clock", (), {"time": lambda: time.time() + 30}))
        await service.forget_user(app_name="app", user_id="u")


async def test_a_replica_whose_clock_is_behind_saves_new_turns_and_no_erased_ones(open_replica, monkeypatch):
    runner = nurse(behind := open_replica())
    await say(runner, LATEX)
    await forget_by_a_clock_that_is_ahead(open_replica(), monkeypatch)
    await say(runner, "I like tea.")
    await say(runner, "And scones.")
    assert sorted(await remembered(behind)) == ["And scones.", "I like tea.", "ok", "ok"]


async def test_a_drop_that_may_be_the_clocks_fault_is_reported(service, monkeypatch, caplog):
    await forget_by_a_clock_that_is_ahead(service, monkeypatch)
    await service.add_session_to_memory(make_session(LATEX))
    assert await remembered(service) == []
    assert "clock" in caplog.text


async def test_a_block_is_not_shown_again_once_another_process_has_erased_what_it_held(open_replica):
    service, other = open_replica(), open_replica()
    await service.add_session_to_memory(make_session(LATEX, id="earlier"))
    runner = nurse(service, model := ScriptedModel())
    await say(runner, "What am I allergic to?")
    await say(runner, "Write a limerick about tall ships, harbours, lighthouses and gulls.")
    assert "latex" in model.last_prompt
    assert "latex" not in injected(model)
    await other.forget_session(app_name="app", user_id="u", session_id="earlier")
    await say(runner, "Goodbye.")
    assert "latex" not in model.last_prompt


async def test_a_slow_save_goes_on_after_the_turn_and_close_waits_for_it(open_replica):
    service, go_on = open_replica(), asyncio.Event()
    service.memory.back_end.catalog.embedder.before = go_on.wait
    plugin = MemoryPlugin(MemoryConfig(save_timeout=0.01))
    runner = make_runner(Agent(name="nurse", model=ScriptedModel()), memory=service, plugins=[plugin])
    await say(runner, LATEX)
    assert await remembered(service) == []
    asyncio.get_running_loop().call_later(0.05, go_on.set)
    await runner.close()
    assert await remembered(service) == [LATEX, "ok"]


def nested(depth):
    return functools.reduce(lambda inner, _: {"a": inner}, range(depth), {"phone": "937-555-0142"})


@pytest.mark.parametrize("config", [{"remember_tools": ["lookup"]}, {"shield": True}], ids=str)
async def test_no_tool_result_spoils_a_conversation(service, config):
    odd = [nested(40), nested(190), {"half \ud83d": "\ud83d"}, {"n": 7**9000, "f": float("nan"), "b": b"\xff"}]

    def lookup() -> dict:
        return odd.pop()

    model = ScriptedModel(script=[*[tool_call("lookup")] * len(odd), "Found."])
    agent = Agent(name="nurse", model=model, tools=[lookup])
    runner = make_runner(agent, memory=service, plugins=[MemoryPlugin(MemoryConfig(**config))])
    await say(runner, "Look it up.")
    await say(runner, LATEX)
    held = await remembered(service)
    assert LATEX in held
    assert len(held) == (4 if "shield" in config else 8)
    assert "555-0142" not in (str(model.requests[-1].contents) if "shield" in config else str(held))
