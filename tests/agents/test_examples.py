"""Both examples, end to end, with scripted models."""

import re
import runpy
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from google.adk import Agent, Runner
from google.adk.sessions import InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService

from adk_memory.testing.model import ScriptedModel, prompt_text, tool_call
from tests.support.a2a_server import a2a_server
from tests.support.adk import recall, reply, say, tool_results
from tests.support.gemini_server import gemini_server

AGENTS = Path(__file__).parents[2] / "agents"
NAME = "Tobias Lindqvist"
LAB_QUESTION = f"What was the latest INR of {NAME}?"
LAB_SUMMARY = f"The latest INR of {NAME} was 4.6."
LAB_STAGES = {
    "run_query": [
        tool_call("query_labs", sql="SELECT * FROM labs WHERE patient LIKE '%Lindqvist%' AND value = 4.6"),
        f"One row: {NAME}, 4.6.",
    ],
    "summarize": [LAB_SUMMARY],
    "audit_query": [tool_call("save_query_to_memory", question=LAB_QUESTION, summary=LAB_SUMMARY)],
}


def transfer(name):
    return tool_call("transfer_to_agent", agent_name=name)


def start(app, sessions=None):
    return Runner(app=app, session_service=sessions or InMemorySessionService(), auto_create_session=True)


def prompt_of(app, agent):
    return app.root_agent.find_agent(agent).model.last_prompt


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*.db*")).decode("latin-1")


async def test_the_assistant_remembers_across_a_restart(load, tmp_path):
    await say(start(load("assistant", assistant=["Noted."])), f"I'm {NAME}, and I am allergic to penicillin.")
    app = load("assistant", assistant=[])
    await say(start(app), "What am I allergic to?", session="later")
    assert "penicillin" in prompt_of(app, "assistant")

    await say(start(app), "What am I allergic to?", user="someone else")
    assert "penicillin" not in prompt_of(app, "assistant")
    assert "Lindqvist" not in on_disk(tmp_path)


async def test_a_protocol_question_is_answered_from_evidence_and_recorded(load):
    question, answer = "What do we do about a high INR?", "Tell the prescriber the same day."
    app = load(
        "clinical",
        clinical=[transfer("guidelines")],
        find_evidence=[tool_call("search_knowledge_base", query="high INR"), "the evidence"],
        answer=[answer],
        audit_answer=[tool_call("save_qa_to_memory", question=question, answer=answer)],
    )
    events = await say(start(app), question)

    assert tool_results(events)[1]["passages"][0]["source"].endswith("Anticoagulation > High INR")
    assert "say so.\n\nthe evidence" in prompt_of(app, "answer")
    assert f"this answer:\n\n{answer}" in prompt_of(app, "audit_answer")
    assert reply(events) == answer
    memories = await recall(app.plugins[0].config.memory, "high INR", app="clinical")
    assert f"Asked about the protocols: {question}\nAnswer: {answer}" in memories


async def test_a_lab_query_is_recalled_later_and_no_name_reaches_the_disk(load, tmp_path):
    script = [transfer("lab_data"), tool_call("search_past_conversations", query=f"INR of {NAME}")]
    app = load("clinical", clinical=script, **LAB_STAGES)
    runner = start(app, SqliteSessionService("sessions.db"))
    events = await say(runner, LAB_QUESTION)
    [found] = tool_results(await say(runner, "What did I look up before?", session="later"))

    assert [row["patient"] for row in tool_results(events)[1]["rows"]] == [NAME]
    assert reply(events) == LAB_SUMMARY
    assert "was 4.6" in str(found["conversations"])
    assert "Looked up lab results" in on_disk(tmp_path)
    assert [value for value in ["Tobias", "Lindqvist", "2026-03-02"] if value in on_disk(tmp_path)] == []


async def test_the_pharmacist_gets_the_summary_without_the_name(load, monkeypatch):
    def advise(request):
        return f"Hold the next dose of {re.search(r'.PERSON_[a-z0-9]+.', prompt_text(request))[0]}."

    async with a2a_server(Agent(name="peer", model=ScriptedModel(script=[advise]))) as peer:
        monkeypatch.setenv("SPECIALIST_PORT", peer.url.rpartition(":")[2])
        runner = start(
            load("clinical", clinical=[transfer("lab_data"), transfer("pharmacist"), "Welcome."], **LAB_STAGES)
        )
        await say(runner, LAB_QUESTION)
        assert reply(await say(runner, "Should the warfarin change?")) == f"Hold the next dose of {NAME}."
        assert reply(await say(runner, "Thanks.")) == "Welcome."
    assert peer.saw(["Lindqvist", "SELECT", "warfarin", "was 4.6"]) == ["warfarin", "was 4.6"]


async def test_a_pharmacist_that_is_not_running_is_explained(load, monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SPECIALIST_PORT", str(not_listening.getsockname()[1]))
        events = await say(start(load("clinical", clinical=[transfer("pharmacist")])), "Is ibuprofen safe?")
    assert "python agents/pharmacist.py" in reply(events)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM labs",
        "ATTACH ':memory:' AS other",
        "SELECT 1; SELECT 2",
        "SELECT count(*) FROM " + ", ".join(f"labs t{n}" for n in range(20)),
    ],
    ids=["write", "attach", "two statements", "endless"],
)
def test_the_models_sql_can_only_read(sql):
    assert "error" in runpy.run_path(str(AGENTS / "clinical" / "tools.py"))["query_labs"](sql)


@pytest.mark.parametrize(
    ("example", "options"),
    [("assistant", []), ("clinical", ["--session_service_uri", "redacted+sqlite:///sessions.db"])],
)
def test_adk_run_writes_no_name_to_disk(tmp_path, monkeypatch, example, options):
    shutil.copytree(AGENTS, tmp_path / "agents", ignore=shutil.ignore_patterns(".*"))
    command = [sys.executable, "-m", "google.adk.cli", "run", *options, f"agents/{example}"]
    with gemini_server(lambda _: "Noted with thanks.") as environment:
        for name, value in {**environment, "AGENT_MODEL": "", "TMPDIR": str(tmp_path)}.items():
            monkeypatch.setenv(name, value)
        typed = f"I'm {NAME}, and I take warfarin.\nexit\n"
        done = subprocess.run(command, input=typed, cwd=tmp_path, capture_output=True, text=True, timeout=240)

    assert "Noted with thanks." in done.stdout, done.stderr
    assert (tmp_path / "sessions.db").exists() == bool(options)
    assert "warfarin" in on_disk(tmp_path)
    assert (tmp_path / "agents" / example / ".adk/session.db").exists() != bool(options)
    assert "Lindqvist" not in on_disk(tmp_path)


@pytest.mark.parametrize("example", ["assistant", "clinical"])
async def test_a_missing_key_is_explained(load, monkeypatch, example):
    for name in [
        "GOOGLE_API_KEY",
        "GEMINI_API_KEY",
        "AGENT_MODEL",
        "GOOGLE_GENAI_USE_VERTEXAI",
        "GOOGLE_GENAI_USE_ENTERPRISE",
    ]:
        monkeypatch.delenv(name, raising=False)
    events = await say(start(load(example)), "Hello")
    assert "agents/.env" in reply(events)
