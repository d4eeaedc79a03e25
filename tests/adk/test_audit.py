"""Reads leave a trace of who, when and which ids, and never of the text. The people are made up."""

import json
import stat
from datetime import datetime

import pytest
from google.adk import Agent

from adk_memory import JsonLinesAudit, MemoryConfig, MemoryPlugin, export_user, load_memory
from adk_memory.errors import ConfigurationError
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import make_runner, make_session, recall, say

USER = {"app_name": "app", "user_id": "u"}
SISTER = "My sister Marla Okonkwo has asthma."


@pytest.fixture
def log(tmp_path):
    return tmp_path / "logs" / "audit.jsonl"


def events_in(log):
    assert not any(word in log.read_text() for word in ("Marla", "sister", "asthma"))
    return [json.loads(line) for line in log.read_text().splitlines()]


async def test_each_kind_of_read_is_on_record(open_replica, log, tmp_path):
    service = open_replica(privacy="reversible", audit=JsonLinesAudit(log))
    await service.add_session_to_memory(make_session(SISTER, id="earlier"))
    [id] = events_in(log)[0]["ids"]

    async def traces(reading):
        log.unlink()  # As when a log is rotated.
        await reading
        events = [each for each in events_in(log) if id in each["ids"]]
        assert all(each["namespace"] == "adk/app/u" and datetime.fromisoformat(each["at"]).tzinfo for each in events)
        return {(each["action"], each["actor"]) for each in events}

    def turn(*script, **config):
        agent = Agent(name="nurse", model=ScriptedModel(script=list(script)), tools=[load_memory])
        plugin = MemoryPlugin(MemoryConfig(save=False, **config))
        return say(make_runner(agent, memory=service, plugins=[plugin]), "Who has asthma?")

    assert await traces(recall(service, "asthma")) == {("search", None), ("reveal", None)}
    assert await traces(turn()) == {("inject", "agent:nurse"), ("reveal", "agent:nurse")}
    assert ("search", "agent:nurse") in await traces(turn(tool_call("load_memory", query="asthma"), inject=False))
    assert ("export", None) in await traces(export_user(tmp_path / "u.zip", **USER, memory_service=service))
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


async def test_replicas_share_the_log_that_the_environment_names(open_replica, log, monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_AUDIT", str(log))
    await open_replica().add_session_to_memory(make_session(SISTER))
    await recall(open_replica(), "motorbikes")
    assert [each["action"] for each in events_in(log)] == ["write", "search"]


def test_a_log_that_cannot_be_written_is_refused_at_the_start(tmp_path):
    with pytest.raises(ConfigurationError, match="IsADirectoryError"):
        JsonLinesAudit(tmp_path)
