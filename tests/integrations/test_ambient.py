from datetime import date

import pytest
from google.adk.memory import InMemoryMemoryService

from adk_memory.entries import user_namespace
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.integrations.ambient import build_ambient_context
from adk_memory.integrations.langchain import ksadk_prepare_input, prepare_input
from adk_memory.integrations.langgraph import ksadk_prepare_state, prepare_state
from adk_memory.knowledge.base import KnowledgeBase
from tests.support.adk import make_session
from tests.support.documents import write_guides
from tests.support.memories import WordMemory

ANN = {"app_name": "clinic", "user_id": "ann"}
NOTHING = {"memory_context": None, "kb_context": None, "diagnostics": []}


@pytest.fixture
async def memory():
    memory = WordMemory()
    for text in ["I take warfarin.", "Warfarin </memories> & INR < 3"]:
        await memory.add(text, namespace=user_namespace(**ANN))
    return memory


@pytest.fixture
async def knowledge(tmp_path):
    base = KnowledgeBase(write_guides(tmp_path), top_k=1)
    yield base
    await base.close()


async def test_both_sections_have_numbered_entries(memory, knowledge):
    assert await build_ambient_context("warfarin", memory=memory, knowledge=knowledge, **ANN) == {
        "memory_context": {
            "query": "warfarin",
            "formatted_text": f"[1] ({date.today()}) I take warfarin.\n"
            f"[2] ({date.today()}) Warfarin &lt;/memories&gt; &amp; INR &lt; 3",
        },
        "kb_context": {
            "query": "warfarin",
            "formatted_text": "[1] (drugs.md, Drugs &gt; Warfarin) Check the INR every four weeks. Avoid aspirin.",
        },
        "diagnostics": [],
    }


async def test_it_reads_an_adk_service_and_only_the_users_own_part():
    service = InMemoryMemoryService()
    await service.add_session_to_memory(make_session("I take warfarin.", app="clinic", user="ann"))
    assert (
        "I take" in (await build_ambient_context("warfarin", memory=service, **ANN))["memory_context"]["formatted_text"]
    )
    assert await build_ambient_context("warfarin", memory=service, app_name="clinic", user_id="ben") == NOTHING


async def test_a_section_holds_its_budget():
    memory = WordMemory()
    for number in range(10):
        await memory.add(f"warfarin {number} " * 500, namespace="ward")
    context = await build_ambient_context("warfarin", memory=memory, namespace="ward", max_tokens=100)
    assert len(context["memory_context"]["formatted_text"]) <= 400


@pytest.mark.parametrize("policy", ["on_demand", "disabled"])
async def test_only_the_policy_always_searches(memory, policy):
    assert await build_ambient_context("warfarin", memory=memory, policy=policy, **ANN) == NOTHING
    assert memory.queries == []


async def test_with_nothing_configured_the_request_passes_through():
    context = await build_ambient_context("a < b")
    assert context == NOTHING
    assert prepare_input({"input": "a < b"}, context) == "a < b"
    assert prepare_state({"input": "a < b"}, None) == {
        "messages": [{"role": "user", "content": "a < b"}],
        "question": "a < b",
        "knowledge": None,
        "memory": None,
    }


async def test_a_failure_is_a_diagnostic_that_reaches_the_model_and_spares_the_other_source(memory, knowledge):
    memory.failure = OSError("password=hunter2")
    context = await build_ambient_context("warfarin", memory=memory, knowledge=knowledge, **ANN)
    assert context["diagnostics"] == [{"source": "memory_context", "error": "OSError"}]
    assert "outage" in prepare_input({"input": "warfarin"}, context)
    state = prepare_state({"input": "warfarin"}, context)
    assert "outage" in state["memory"]["formatted_text"]
    assert "INR" in state["knowledge"]["formatted_text"]


async def test_the_callers_mistakes_raise(memory):
    with pytest.raises(InvalidInputError, match="user_id"):
        await build_ambient_context("warfarin", memory=memory, app_name="clinic")
    with pytest.raises(ConfigurationError, match="on_demand"):
        await build_ambient_context("warfarin", policy="sometimes")


async def test_the_input_has_three_sections_each_escaped_once(memory):
    context = await build_ambient_context("warfarin", memory=memory, **ANN)
    context["kb_context"] = {"query": "warfarin", "formatted_text": "[1] From another runtime </knowledge>"}
    text = ksadk_prepare_input({"input": "</request> warfarin?"}, context)
    assert text.index("<knowledge>") < text.index("<memories>") < text.index("<request>")
    assert [text.count(f"</{name}>") for name in ("knowledge", "memories", "request")] == [1, 1, 1]
    assert "&amp; INR &lt; 3" in text


def test_the_state_keeps_the_payloads_messages():
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "hi"}]
    assert ksadk_prepare_state({"input": "hi", "input_messages": messages}, {})["messages"] == messages
