"""The plugin and the tools on the real memory service, with real redaction and a real embedder."""

import pytest
from google.adk import Agent
from google.adk.agents import RunConfig
from google.adk.sessions.base_session_service import GetSessionConfig

from adk_memory import (
    ForgetMemoryTool,
    MemoryConfig,
    MemoryPlugin,
    create_memory_service,
    load_memory,
    save_memory,
    save_session_to_memory,
    search_past_conversations,
)
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import injected, make_event, make_runner, make_session, say, tool_results

INTAKE = "I'm Marla Okonkwo, phone 937-555-0142. I am allergic to penicillin."
TOOLS = [load_memory, save_memory, search_past_conversations, ForgetMemoryTool()]


@pytest.fixture
async def service(tmp_path):
    service = create_memory_service(f"sqlite:///{tmp_path}/memory.db")
    yield service
    await service.close()


@pytest.fixture
def model():
    return ScriptedModel()


def start(model, service=None, **config):
    agent = Agent(name="nurse", model=model, tools=TOOLS, after_agent_callback=save_session_to_memory)
    return make_runner(agent, memory=service, plugins=[MemoryPlugin(MemoryConfig(**config))])


async def call(runner, name, *, user="u", session="tools", **args):
    runner.agent.model.script = [tool_call(name, **args)]
    return tool_results(await say(runner, "go", user=user, session=session))[0]


@pytest.mark.parametrize("where", ["service", "memory", "namespace", "memory and namespace"])
async def test_a_redacted_turn_comes_back_only_when_out_of_view(service, model, where):
    config = {"memory": service.memory, "namespace": "ward"}
    config = {name: value for name, value in config.items() if name in where}
    runner = start(model, None if "memory" in where else service, max_history_tokens=200, **config)
    await say(runner, INTAKE)
    await say(runner, "Can I take penicillin?")
    assert "allergic" not in injected(model)

    for _ in range(5):
        await say(runner, "The knee is better. " * 8)
    await say(runner, "Do I have any allergies?")
    assert "allergic to penicillin" in injected(model)

    await say(runner, "Do I have any allergies?", session="later")
    assert "allergic to penicillin" in injected(model)
    assert "Okonkwo" not in model.last_prompt
    assert len([entry async for entry in service.memory.entries() if "allergic" in entry.content]) == 1


async def test_turns_still_in_view_do_not_crowd_out_an_old_memory(service, model):
    await service.add_session_to_memory(make_session("Years ago warfarin gave me nosebleeds.", id="old"))
    runner = start(model, service)
    for dose in range(12):
        await say(runner, f"What about my warfarin dose of {dose} mg?")
    assert "nosebleeds" in injected(model)


async def test_a_run_that_loads_only_recent_events_erases_no_older_ones(service, model):
    runner = start(model, service)
    config = RunConfig(get_session_config=GetSessionConfig(num_recent_events=2))
    for text in ["I take warfarin.", "I walk daily.", "I sleep badly."]:
        await say(runner, text, run_config=config)
    said = [entry.content async for entry in service.memory.entries() if entry.metadata.author == "user"]
    assert sorted(said) == ["I sleep badly.", "I take warfarin.", "I walk daily."]


async def test_the_matching_passage_of_a_long_turn_is_shown(service, model):
    runner = start(model, service)
    await say(runner, "The knee is better after a walk. " * 200 + "I am allergic to penicillin.")
    await say(runner, "Am I allergic to penicillin?")
    assert "knee" not in injected(model)
    best = next(m for m in (await call(runner, "load_memory", query="penicillin"))["memories"] if "knee" in m["text"])
    assert best["text"].endswith("penicillin.")
    assert len(best["text"]) < 1000


async def test_past_conversations_are_dated_turns_in_order_without_notes(service, model):
    for id, text, at in [("june", "Warfarin is now 5 mg.", 1749988800), ("march", "I started warfarin.", 1742040000)]:
        await service.add_session_to_memory(make_session(make_event(text, timestamp=at), id=id))
    runner = start(model, service)
    await say(runner, "Is warfarin safe?", session="now")
    await call(runner, "save_memory", content="The user takes warfarin.", session="now")

    march, june, now = (await call(runner, "search_past_conversations", query="warfarin", session="now"))[
        "conversations"
    ]
    assert (march["date"][:7], june["date"][:7]) == ("2025-03", "2025-06")
    assert [(turn["source"], turn["text"]) for turn in june["turns"]] == [("user", "Warfarin is now 5 mg.")]
    assert now["is_this_conversation"]
    assert "saved note" in [
        found["source"] for found in (await call(runner, "load_memory", query="warfarin"))["memories"]
    ]


async def test_a_forgotten_turn_stays_forgotten_and_others_cannot_erase_it(service, model):
    runner = start(model, service)
    await say(runner, "I take warfarin.")
    id = (await call(runner, "load_memory", query="warfarin"))["memories"][0]["id"]
    assert (await call(runner, "forget_memory", memory_id=id, user="other"))["status"] == "nothing_found"
    assert (await call(runner, "forget_memory", memory_id=id, session="s"))["status"] == "ok"
    assert "warfarin" not in str(await call(runner, "load_memory", query="warfarin"))
