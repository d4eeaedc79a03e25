import pytest
from google.adk import Agent
from google.adk.memory import InMemoryMemoryService

from adk_memory import (
    ForgetMemoryTool,
    RecallMemoryTool,
    RememberMemoryTool,
    load_memory,
    save_memory,
    search_past_conversations,
)
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import make_runner, say, tool_results
from tests.support.memories import WordMemory

WARFARIN = "I take warfarin."
FUNCTIONS = [load_memory, save_memory, search_past_conversations]


def tools_on(memory=None, **options):
    return [tool(memory=memory, **options) for tool in (RememberMemoryTool, RecallMemoryTool, ForgetMemoryTool)]


def caller(tools, service=None):
    async def call(name, *, user="u", **args):
        agent = Agent(name="nurse", model=ScriptedModel(script=[tool_call(name, **args)]), tools=tools)
        return tool_results(await say(make_runner(agent, memory=service), "go", user=user))[0]

    return call


async def test_a_model_is_offered_one_argument_a_tool_and_told_about_placeholders():
    model = ScriptedModel()
    await say(make_runner(Agent(name="nurse", model=model, tools=[*FUNCTIONS, *tools_on()])), "hello")
    declared = model.requests[0].config.tools[0].function_declarations
    assert {tool.name: list(tool.parameters_json_schema["properties"]) for tool in declared} == {
        "load_memory": ["query"],
        "save_memory": ["content"],
        "search_past_conversations": ["query"],
        "remember_memory": ["content"],
        "recall_memory": ["query"],
        "forget_memory": ["memory_id"],
    }
    assert all("[PERSON_k3f9a2]" in tool.description for tool in declared if tool.name != "forget_memory")


async def test_the_tools_work_on_adks_own_service():
    call = caller([*FUNCTIONS, ForgetMemoryTool()], InMemoryMemoryService())
    assert (await call("save_memory", content=WARFARIN))["status"] == "ok"
    (found,) = (await call("load_memory", query="warfarin"))["memories"]
    assert found["text"] == WARFARIN
    assert (await call("load_memory", query="warfarin", user="other", user_id="u"))["status"] == "nothing_found"
    await call("forget_memory", memory_id=found["id"])
    assert (await call("load_memory", query="warfarin"))["status"] == "nothing_found"


async def test_only_its_owner_can_find_or_erase_a_memory():
    memory = WordMemory()
    call = caller(tools_on(memory))
    await call("remember_memory", content=WARFARIN)
    (found,) = (await call("recall_memory", query="warfarin"))["memories"]
    assert (await call("recall_memory", query="warfarin", user="other"))["memories"] == []
    refused = await call("forget_memory", memory_id=found["id"], user="other")
    assert refused == await call("forget_memory", memory_id="no-such-id")
    assert (refused["status"], memory.texts) == ("nothing_found", [WARFARIN])
    assert (await call("forget_memory", memory_id=found["id"]))["status"] == "ok"
    assert memory.texts == []


async def test_a_fixed_namespace_a_name_and_a_limit():
    memory = WordMemory()
    for text in (WARFARIN, "More warfarin."):
        await memory.add(text, namespace="ward")
    call = caller([RecallMemoryTool(memory=memory, namespace="ward", name="ward_notes", limit=1)])
    assert [found["text"] for found in (await call("ward_notes", query="warfarin"))["memories"]] == [WARFARIN]


async def test_erasing_can_wait_for_the_users_confirmation():
    memory = WordMemory()
    entry = await memory.add(WARFARIN, namespace="n")
    await caller([ForgetMemoryTool(memory, namespace="n", require_confirmation=True)])(
        "forget_memory", memory_id=entry.id
    )
    assert memory.texts == [WARFARIN]


@pytest.mark.parametrize(
    ("name", "argument", "told"),
    [
        ("recall_memory", "query", "outage, not an empty result"),
        ("remember_memory", "content", "not saved"),
        ("forget_memory", "memory_id", "not erased"),
    ],
)
async def test_an_outage_never_reads_as_success_or_as_nothing_found(name, argument, told, caplog):
    memory = WordMemory()
    memory.failure = OSError("password=hunter2")
    result = await caller(tools_on(memory))(name, **{argument: "allergies"})
    assert result.keys() == {"status", "error"}
    assert result["status"] == "unavailable"
    assert told in result["error"]
    assert "OSError" in caplog.text
    assert "hunter2" not in caplog.text + result["error"]


@pytest.mark.parametrize("name", ["load_memory", "search_past_conversations"])
async def test_no_memory_service_is_an_outage_and_the_log_gives_the_fix(name, caplog):
    assert (await caller(FUNCTIONS)(name, query="allergies"))["status"] == "unavailable"
    assert "memory_service=" in caplog.text


async def test_an_empty_argument_is_handed_back_to_the_model():
    memory = WordMemory()
    assert (await caller(tools_on(memory))("remember_memory", content=" "))["status"] == "invalid"
    assert memory.texts == []
