"""Each way to a model that skips `before_model_callback` is covered or refused. Everyone here is made up."""

import re
from pathlib import Path

import google.adk
import pytest
from google.adk import Agent, Workflow
from google.adk.agents import ManagedAgent, SequentialAgent
from google.adk.agents.live_request_queue import LiveRequestQueue
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.agents.run_config import RunConfig
from google.adk.apps.app import EventsCompactionConfig
from google.adk.labs.classifiers import Binary, ClassifierNode, LlmClassifier
from google.adk.models import Gemini
from google.adk.models.llm_response import LlmResponse
from google.adk.tools.agent_tool import AgentTool
from google.adk.tools.model_consult import ModelConsultTool
from google.genai import types

from adk_memory import FilteredRemoteA2aAgent, MemoryConfig, MemoryPlugin
from adk_memory.adk.shield.bypasses import REFUSED, refuse
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import make_runner, message, say
from tests.support.loopback import LoopbackServer, Reply
from tests.support.vectors import INTAKE

ASKS_A_MODEL = re.compile(
    r"^(?!\s*(?:>>>|#|async def|def)).*(?:\.generate_content\w*|llm\.connect|live\.connect|_create_interactions)\("
    r"|^class \w+\((?:\w+\.)?(?:BaseAgent|BaseNode|LlmAgent)\b",
    re.MULTILINE,
)
ACCOUNTED_FOR = {
    "covered": ["flows.llm_flows.core._model_call", "apps.llm_event_summarizer", "agents.llm_agent"],
    "behind those": ["models."],
    "only in a live run": ["live."],
    "not in a user's run": ["cli.", "evaluation.", "optimization."],
    "only for a simulation or an evaluation": ["tools.tool_args_matcher"],
    "call no model themselves": [
        *(f"agents.{name}_agent" for name in ("base", "loop", "parallel", "sequential")),
        *(f"workflow._{name}" for name in ("function_node", "join_node", "node", "parallel_worker", "tool_node")),
        "workflow._workflow",
    ],
}


def shielded(root, **options):
    return make_runner(root, plugins=[MemoryPlugin(MemoryConfig(shield=True))], **options)


@pytest.fixture
def server(monkeypatch):
    with LoopbackServer() as server:
        server.answer = lambda _: Reply(status=400)
        for name, value in {"GEMINI_BASE_URL": server.url, "API_KEY": "made-up", "GENAI_USE_VERTEXAI": "0"}.items():
            monkeypatch.setenv(f"GOOGLE_{name}", value)
        yield server


def test_adk_has_no_other_agent_node_or_call_of_a_model():
    root = Path(google.adk.__file__).parent
    found = [path for path in root.rglob("*.py") if ASKS_A_MODEL.search(path.read_text(encoding="utf-8"))]
    modules = [".".join(path.relative_to(root).with_suffix("").parts) for path in found]
    known = (*REFUSED, *(each for group in ACCOUNTED_FOR.values() for each in group))
    assert [each for each in modules if not each.startswith(known)] == []
    assert [each for each in known if not any(module.startswith(each) for module in modules)] == []


async def test_a_live_run_is_refused_under_either_name(server):
    runner = shielded(Agent(name="desk", model=Gemini(model="gemini-2.5-flash")))
    with pytest.raises(RuntimeError, match="live run"):
        await anext(runner.run_live(user_id="u", session_id="s", live_request_queue=LiveRequestQueue()))
    with pytest.raises(RuntimeError, match="support_cfc"):
        await say(runner, INTAKE, run_config=RunConfig(support_cfc=True))
    assert server.requests == []


@pytest.mark.parametrize("way", ["root", "transfer", "tool without plugins"])
@pytest.mark.parametrize("kind", [ManagedAgent, RemoteA2aAgent])
async def test_an_agent_that_sends_by_itself_is_refused(server, kind, way):
    root = other = kind(name="other", **({"agent_id": "a"} if kind is ManagedAgent else {"agent_card": server.url}))
    if way == "transfer":
        model = ScriptedModel(script=[tool_call("transfer_to_agent", agent_name="other")])
        root = Agent(name="desk", model=model, sub_agents=[other])
    elif way != "root":
        model = ScriptedModel(script=[tool_call("other", request=INTAKE)])
        root = Agent(name="desk", model=model, tools=[AgentTool(other, include_plugins=False)])
    with pytest.raises(Exception, match=f"{kind.__name__} would send"):
        await say(shielded(root), INTAKE)
    assert [each for each in server.requests if each.method != "GET"] == []


def test_our_remote_agent_is_not(server):
    assert refuse(FilteredRemoteA2aAgent(name="other", agent_card=server.url)) is None


async def test_a_classifier_and_an_advisor_are_refused():
    other = ScriptedModel()
    node = ClassifierNode(name="route", classifier=LlmClassifier(model=other), question=Binary(instructions="Urgent?"))
    with pytest.raises(Exception, match="ClassifierNode would send"):
        await say(shielded(Workflow(name="flow", edges=[("START", node)])), INTAKE)
    with pytest.raises(Exception, match="ModelConsultTool would send"):
        await say(shielded(Agent(name="desk", model=ScriptedModel(), tools=[ModelConsultTool(model=other)])), INTAKE)
    assert other.requests == []


async def test_a_summary_is_covered_where_the_root_has_no_model():
    usage = types.GenerateContentResponseUsageMetadata(prompt_token_count=5000)
    model = ScriptedModel(default=LlmResponse(content=message("ok", role="model"), usage_metadata=usage))
    root = SequentialAgent(name="steps", sub_agents=[Agent(name="desk", model=model)])
    runner = shielded(root, events_compaction_config=EventsCompactionConfig(token_threshold=10, event_retention_size=0))
    for _ in range(3):
        await say(runner, INTAKE)
    assert len(model.requests) > 3
    assert "Okonkwo" not in repr(model.requests)
