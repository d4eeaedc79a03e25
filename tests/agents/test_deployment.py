"""The recipes of docs/google-cloud.md, up to where Google's servers would take over. The patient is made up."""

import copy
import json
import os
from importlib.metadata import version
from pathlib import Path

import cloudpickle
import pytest
from agentplatform.frameworks.adk import AdkApp
from google.adk import Agent
from google.adk.apps import App
from google.adk.memory.vertex_ai_memory_bank_service import VertexAiMemoryBankService
from google.adk.tools import preload_memory

from adk_memory import (
    KnowledgeBase,
    MemoryConfig,
    MemoryPlugin,
    SQLiteVectorStore,
    VectorMemory,
    create_memory_service,
    load_memory,
    save_memory,
)
from adk_memory.errors import ConfigurationError
from adk_memory.testing.model import ScriptedModel, prompt_text, tool_call
from tests.support.adk import make_runner, say
from tests.support.vectors import INTAKE, PLANTED, on_disk
from tests.support.vertex_server import VertexServer

PROJECT = Path(__file__).parents[2]
QUESTION = "What am I allergic to?"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {**os.environ})  # AdkApp writes to it.


def parrot(**options):
    return Agent(name="nurse", model=ScriptedModel(default=prompt_text), **options)


async def ask(deployed, text):
    return json.dumps([event async for event in deployed.async_stream_query(user_id="u", message=text)])


def as_deployed(app, **builders):
    deployed = cloudpickle.loads(cloudpickle.dumps(AdkApp(app=app, **builders).clone()))
    deployed.set_up()
    return deployed


async def test_agent_engine_with_the_services_of_the_recipe(tmp_path):
    app = App(name="clinic", root_agent=parrot(), plugins=[MemoryPlugin()])
    deployed = as_deployed(app, memory_service_builder=create_memory_service)
    with_no_session = json.dumps({"user_id": "u", "message": {"role": "user", "parts": [{"text": INTAKE}]}})
    assert [each async for each in deployed.streaming_agent_run_with_events(with_no_session)]
    assert "penicillin" in await ask(deployed, QUESTION)
    assert on_disk(tmp_path, PLANTED) == []


@pytest.mark.parametrize("opener", [create_memory_service, lambda: VectorMemory(store=SQLiteVectorStore("own.db"))])
async def test_a_plugin_that_has_been_used_takes_its_memory_and_knowledge_along(tmp_path, opener):
    (tmp_path / "guide.md").write_text("Patients who are allergic to an antibiotic wear a red wristband.")
    config = MemoryConfig(memory=opener(), knowledge=KnowledgeBase(tmp_path / "guide.md"))
    app = App(name="app", root_agent=parrot(tools=[load_memory]), plugins=[MemoryPlugin(config)])
    await say(make_runner(Agent(name="nurse", model=ScriptedModel()), plugins=app.plugins), INTAKE)

    assert [value for value in PLANTED if value.encode() in cloudpickle.dumps(app).lower()] == []
    answer = await ask(as_deployed(app), "Am I allergic to an antibiotic?")
    assert "penicillin" in answer
    assert "red wristband" in answer


def test_a_pickled_service_reads_the_settings_of_the_machine_that_opens_it(tmp_path):
    pickled = cloudpickle.dumps(copy.deepcopy(create_memory_service()))
    assert os.environ["ADK_MEMORY_KEY"].encode() not in pickled
    os.environ["ADK_MEMORY_URI"] = f"sqlite:///{tmp_path}/there.db"
    cloudpickle.loads(pickled)
    assert (tmp_path / "there.db").exists()


async def test_the_stock_memory_bank_of_agent_engine_is_sent_no_identifier():
    with VertexServer() as server:
        options = server.client_options

        class Stock(VertexAiMemoryBankService):
            def _api_client_http_options_override(self):
                return options["http_options"]

        agent = parrot(tools=[save_memory, preload_memory])
        agent.model.script = [tool_call("save_memory", content=INTAKE), "ok"]
        stock = Stock(project="p", location="us-central1", agent_engine_id="42", credentials=options["credentials"])
        deployed = AdkApp(
            app=App(name="app", root_agent=agent, plugins=[MemoryPlugin()]), memory_service_builder=lambda: stock
        )
        deployed.set_up()
        await ask(deployed, INTAKE)
        assert "penicillin" in await ask(deployed, QUESTION)
    assert server.wire.count("i am allergic to penicillin") >= 2  # The note and the turn.
    assert [value for value in PLANTED if value in server.wire] == []


@pytest.mark.parametrize("variable", ["K_SERVICE", "CLOUD_RUN_JOB"])
def test_cloud_run_is_refused_the_default_file_and_a_generated_key(tmp_path, variable):
    os.environ[variable] = "clinic"
    with pytest.raises(ConfigurationError, match="ADK_MEMORY_URI"):
        create_memory_service()
    key = os.environ.pop("ADK_MEMORY_KEY")
    with pytest.raises(ConfigurationError, match="ADK_MEMORY_KEY"):
        create_memory_service("sqlite:///mounted.db")
    assert not list(tmp_path.iterdir())
    create_memory_service("sqlite:///mounted.db", key=key)


@pytest.mark.parametrize("name", ["assistant", "clinical"])
def test_each_example_names_the_wheel_that_the_checkout_builds(name):
    wheel = f"/app/agents/{name}/adk_memory-{version('adk-memory')}-py3-none-any.whl"
    assert f"@ file://{wheel}\n" in (PROJECT / "agents" / name / "requirements.txt").read_text()
