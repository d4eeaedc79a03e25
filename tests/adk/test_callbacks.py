from google.adk import Agent
from google.adk.memory import InMemoryMemoryService
from google.adk.tools import AgentTool

from adk_memory import save_session_to_memory
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import make_runner, recall, reply, say


def saving(name="nurse", script=(), **options):
    return Agent(name=name, model=ScriptedModel(script=script), after_agent_callback=save_session_to_memory, **options)


async def test_the_question_and_the_answer_are_saved():
    service = InMemoryMemoryService()
    await say(make_runner(saving(script=["Warfarin, noted."]), memory=service), "I take warfarin.")
    assert sorted(await recall(service, "warfarin")) == ["I take warfarin.", "Warfarin, noted."]


async def test_an_agent_tools_session_is_not_saved():
    service = InMemoryMemoryService()
    agent = saving(script=[tool_call("expert", request="scratch work")], tools=[AgentTool(saving("expert"))])
    await say(make_runner(agent, memory=service), "real work")
    assert await recall(service, "work") == ["real work"]


async def test_the_turn_succeeds_with_no_service_and_with_a_broken_one(caplog):
    class Broken(InMemoryMemoryService):
        async def add_events_to_memory(self, *, events, **_):
            raise OSError(repr(events))

    for service in (None, Broken()):
        assert reply(await say(make_runner(saving(), memory=service), "I take warfarin.")) == "ok"
    assert caplog.messages.count("Saving the conversation failed: OSError") == 1
    assert "warfarin" not in caplog.text
