"""The tools and the hooks inside real LangChain, LangGraph and DeepAgents agents."""

import json
import sys

import pytest
from deepagents import create_deep_agent
from google.adk import Agent
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from adk_memory import MemoryPlugin, create_memory_service
from adk_memory.errors import MissingExtraError
from adk_memory.integrations.ambient import build_ambient_context
from adk_memory.integrations.langchain import create_tools, prepare_input
from adk_memory.integrations.langgraph import prepare_state
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.testing.model import ScriptedModel
from tests.support.adk import make_runner, say
from tests.support.documents import write_guides
from tests.support.memories import WordMemory


class ScriptedChat(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def calling(name, **args):
    return ScriptedChat(messages=iter([AIMessage("", tool_calls=[{"name": name, "args": args, "id": "1"}]), "ok"]))


class State(MessagesState):
    question: str
    knowledge: dict | None
    memory: dict | None


def create_graph(model, tools):
    graph = StateGraph(State)
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", tools_condition)
    graph.add_edge("tools", "model")
    return graph.compile(checkpointer=InMemorySaver())


def config(user):
    return {"configurable": {"user_id": user, "thread_id": "t"}}


def tool_result(state):
    (message,) = [message for message in state["messages"] if isinstance(message, ToolMessage)]
    return json.loads(message.content)


@pytest.fixture
async def service(tmp_path):
    service = create_memory_service(f"sqlite:///{tmp_path}/memory.db")
    yield service
    await service.close()


@pytest.mark.parametrize("create", [create_agent, create_graph, create_deep_agent])
async def test_an_agent_saves_recalls_and_cites_for_the_user_in_its_config(create, service, tmp_path):
    knowledge = KnowledgeBase(write_guides(tmp_path / "guides"))
    tools = create_tools(service, knowledge=knowledge, app_name="clinic", allow_forget=True)

    async def run(user, name, **args):
        return tool_result(await create(calling(name, **args), tools).ainvoke({"messages": ["go"]}, config(user)))

    await run("ann", "save_memory", content="Marla Okonkwo takes warfarin.")
    (found,) = (await run("ann", "load_memory", query="warfarin"))["memories"]
    assert found["text"].endswith("takes warfarin.")
    assert "Okonkwo" not in found["text"]
    assert (await run("ben", "load_memory", query="warfarin", user_id="ann", config=config("ann")))["memories"] == []
    assert (await run("ben", "forget_memory", memory_id=found["id"]))["status"] == "nothing_found"
    assert (await run("ann", "forget_memory", memory_id=found["id"]))["status"] == "ok"
    assert (await run("ben", "search_knowledge_base", query="INR"))["passages"][0]["source"].startswith("drugs.md")
    await knowledge.close()


async def test_a_blocking_agent_finds_what_an_adk_agent_heard(service):
    runner = make_runner(Agent(name="nurse", model=ScriptedModel()), memory=service, plugins=[MemoryPlugin()])
    await say(runner, "I take warfarin.", user="ann")
    agent = create_agent(calling("search_past_conversations", query="warfarin"), create_tools(service, app_name="app"))
    (conversation,) = tool_result(agent.invoke({"messages": ["go"]}, config("ann")))["conversations"]
    assert conversation["turns"][0]["text"] == "I take warfarin."


def test_a_run_with_no_user_saves_nothing_and_logs_the_fix(caplog):
    memory = WordMemory()
    agent = create_agent(calling("save_memory", content="I take warfarin."), create_tools(memory, app_name="clinic"))
    assert tool_result(agent.invoke({"messages": ["go"]}))["status"] == "unavailable"
    assert memory.texts == []
    assert "no user_id" in caplog.text


def test_the_policy_and_the_sources_decide_the_tools():
    names = [tool.name for tool in create_tools(WordMemory(), policy="on_demand")]
    assert names == ["load_memory", "save_memory", "search_past_conversations"]
    assert create_tools(WordMemory(), policy="disabled") == create_tools() == []


def test_a_missing_langchain_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_core.tools", None)
    with pytest.raises(MissingExtraError, match=r"adk-memory\[langchain\]"):
        create_tools(WordMemory())


async def test_the_hooks_feed_a_chain_and_a_checkpointed_graph():
    memory = WordMemory()
    await memory.add("I take warfarin.", namespace="ann")
    graph = create_graph(ScriptedChat(messages=iter(["one", "two"])), [])

    async def turn(question):
        context = await build_ambient_context(question, memory=memory, namespace="ann")
        prompt = RunnableLambda(lambda payload: prepare_input(payload, context))
        state = await graph.ainvoke(prepare_state({"input": question}, context), config("ann"))
        return await prompt.ainvoke({"input": question}), state

    prompt, state = await turn("warfarin?")
    assert state["memory"]["formatted_text"] in prompt
    prompt, state = await turn("hello")
    assert (prompt, state["memory"]) == ("hello", None)
    assert [message.content for message in state["messages"]] == ["warfarin?", "one", "hello", "two"]
