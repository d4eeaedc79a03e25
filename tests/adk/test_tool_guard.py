"""A tool is stopped by the placeholders that we wrote, and by no other brackets. The people are made up."""

import re

import pytest
from google.adk import Agent
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.adk.tools import AgentTool, preload_memory

from adk_memory import MemoryConfig, MemoryPlugin, load_memory
from adk_memory.testing.model import ScriptedModel, prompt_text, tool_call
from tests.support.adk import make_runner, say, tell

TOLD = "My phone number is 614-555-0187."
ASKED = "Text my phone number."


@pytest.fixture
def send():
    def send(text: str) -> dict:
        send.sent.append(text)
        return {}

    send.sent = []
    return send


def start(script, tools, memory=None, sessions=None, **config):
    agent = Agent(name="desk", model=ScriptedModel(script=script), tools=tools)
    return make_runner(agent, memory=memory, sessions=sessions, plugins=[MemoryPlugin(MemoryConfig(**config))])


def pass_it_on(request):
    return tool_call("send", text=re.search(r"phone number is (\[\w+\])", prompt_text(request))[1])


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("rows[ID] = x[PHONE]", True),
        ("Open [URL] before [DATE]", True),
        ("[DATE_format] URL_prefix phone_number id_abc234 [TICKET_a7b2c3]", True),
        ("PHONE_k6bbm6", False),
        (r"\[phone\_k6bbm6\]", False),
    ],
)
@pytest.mark.parametrize(("privacy", "shield"), [("pseudonymize", True), ("redact", False)])
async def test_brackets_of_the_models_own(open_service, send, text, runs, privacy, shield):
    await tell(memory := open_service(privacy=privacy), TOLD)
    await say(start([tool_call("send", text=text)], [send], memory, shield=shield), ASKED)
    assert send.sent == [text] * runs


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact"])
@pytest.mark.parametrize("way", ["recall", "tool", "preload", "agent tool"])
async def test_a_placeholder_from_memory(open_service, send, privacy, way):
    await tell(memory := open_service(privacy=privacy), TOLD)

    def delegate(request):
        return tool_call("clerk", request=f"The phone number is {pass_it_on(request).function_call.args['text']}")

    clerk = AgentTool(Agent(name="clerk", model=ScriptedModel(script=[pass_it_on]), tools=[send]))
    script, tools = {
        "recall": ([pass_it_on], []),
        "tool": ([tool_call("load_memory", query="phone number"), pass_it_on], [load_memory]),
        "preload": ([pass_it_on], [preload_memory]),
        "agent tool": ([delegate], [clerk]),
    }[way]
    await say(start(script, [send, *tools], memory, inject=way in ("recall", "agent tool")), ASKED)
    assert send.sent == []


async def test_a_placeholder_that_a_restart_has_left_in_the_session(open_service, send, tmp_path):
    for script, text in [([], TOLD), ([pass_it_on], ASKED)]:
        sessions = SqliteSessionService(f"{tmp_path}/sessions.db")
        await say(start(script, [send], open_service(privacy="redact"), sessions, inject=False), text)
    assert send.sent == []


@pytest.mark.parametrize(("privacy", "session"), [("pseudonymize", "earlier"), ("redact", "s")])
async def test_the_users_own_template(open_service, send, privacy, session):
    await tell(memory := open_service(privacy=privacy), TOLD)
    runner = start(["ok", tool_call("send", text="Call [PHONE]")], [send], memory)
    await say(runner, "My template for a phone number is: Call [PHONE]", session=session)
    await say(runner, "Send my template for a phone number.")
    assert send.sent == ["Call [PHONE]"]
