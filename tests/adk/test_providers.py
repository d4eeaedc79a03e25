"""Where the recalled block goes, through ADK's real clients, against servers as strict as the strictest providers."""

import hashlib
import json
from itertools import pairwise

import pytest
from google.adk import Agent
from google.adk.models.anthropic_llm import AnthropicLlm
from google.adk.models.lite_llm import LiteLlm
from google.adk.sessions import InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.adk.tools import LongRunningFunctionTool
from google.genai import types

from adk_memory import MemoryConfig, MemoryPlugin
from adk_memory.adk import history
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import make_runner, make_session, reply, say
from tests.support.loopback import LoopbackServer, Reply
from tests.support.openai_server import OpenAIServer, failure

MEMORIES = ["I am allergic to penicillin.", "My warfarin dose went up.", "Mornings suit me best."]
QUESTIONS = ["What am I allergic to?", "Check my warfarin dose.", "Hello.", "Check whether mornings suit."]


class Alternating(OpenAIServer):
    """Takes one system message at the start, and a user's message only there or after the assistant's."""

    def answer(self, request):
        messages = request.body["messages"]
        roles = [each["role"] for each in messages]
        if "system" in roles[1:] or {("user", "user"), ("tool", "user")} & set(pairwise(roles)):
            return failure(400, "Roles must alternate.")
        if roles[-1] == "user" and "Check" in json.dumps(messages[-1]):
            call = {"id": f"call{len(roles):05}", "type": "function", "function": {"name": "chart", "arguments": "{}"}}
            self.answers = [{"content": None, "tool_calls": [call]}]
        return super().answer(request)


class Claude(LoopbackServer):
    """Binds each thinking block to the prompt before it. With a fixed budget, an open tool loop must have its own."""

    def answer(self, request):
        messages, mode = request.body["messages"], request.body.get("thinking", {}).get("type")

        def signature(before):
            prompt = [request.body.get("system"), request.body.get("tools"), before]
            return hashlib.sha256(json.dumps(prompt).encode()).hexdigest()

        is_unbound = any(
            b["signature"] != signature(messages[:n]) for n, m in enumerate(messages) for b in thinking([m])
        )
        is_open = messages[-1]["content"][0]["type"] == "tool_result"
        if is_unbound or (is_open and mode == "enabled" and not thinking(messages[-2:])):
            return Reply({"type": "error", "error": {"type": "invalid_request_error", "message": "Thinking."}}, 400)
        calls = "Check" in messages[-1]["content"][0].get("text", "")
        call = {"type": "tool_use", "id": f"toolu_{len(self.requests)}", "name": "chart", "input": {}}
        thought = {"type": "thinking", "thinking": "Hm.", "signature": signature(messages)}
        about = {"id": "m", "type": "message", "role": "assistant", "model": request.body["model"]}
        content = [thought, call if calls else {"type": "text", "text": "ok"}]
        usage = {"input_tokens": 1, "output_tokens": 1}
        return Reply({**about, "content": content, "stop_reason": "tool_use" if calls else "end_turn", "usage": usage})


def thinking(messages):
    return [block for each in messages for block in each["content"] if block["type"] == "thinking"]


def chart():
    return {"inr": 2.4}


@pytest.fixture(params=["mistral/mistral-large-latest", "deepseek/deepseek-reasoner", "openai/llama", "claude"])
def provider(request, monkeypatch):
    with Claude() if request.param == "claude" else Alternating() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
        if request.param == "claude":
            yield server, AnthropicLlm(model="claude-sonnet-4-5")
        else:
            yield server, LiteLlm(model=request.param, api_base=server.api_base, api_key="made-up")


@pytest.fixture
async def start(open_replica, provider):
    service, sessions = open_replica(), InMemorySessionService()
    await service.add_session_to_memory(make_session(*MEMORIES, id="earlier"))

    def start(**config):
        agent = Agent(name="nurse", model=provider[1], tools=[chart])
        return make_runner(agent, memory=service, sessions=sessions, plugins=[MemoryPlugin(MemoryConfig(**config))])

    return start


async def test_each_request_is_taken_and_begins_with_the_one_before(start, provider):
    runner, (server, _) = start(pinned=["Uses a hearing aid."]), provider
    assert [reply(await say(runner, question))[-2:] for question in QUESTIONS] == ["ok"] * 4
    sent = [request.body["messages"] for request in server.requests]
    assert len(sent) == 6
    assert all(new[: len(old)] == old for old, new in pairwise(sent))
    assert all(text in json.dumps(sent[-1]) for text in [*MEMORIES, "hearing aid"])
    assert not isinstance(server, Claude) or len(thinking(sent[-1])) == 5


async def test_requests_are_taken_through_compaction_and_a_restart(start, provider):
    for _ in range(2):
        runner = start(max_history_tokens=200)
        for question in QUESTIONS * 2:
            assert reply(await say(runner, question + " The knee is better." * 6)).endswith("ok")
    assert "earlier_turns" in json.dumps(provider[0].requests[-1].body)


@pytest.mark.parametrize("provider", ["claude"], indirect=True)
@pytest.mark.parametrize("shield", [False, True])
@pytest.mark.parametrize("ward", ["east", "west"], ids=["same instruction", "changed instruction"])
async def test_an_open_tool_loop_goes_on_after_a_restart(open_replica, provider, tmp_path, shield, ward):
    def restart():
        history._sent.clear()
        config = types.GenerateContentConfig(thinking_config=types.ThinkingConfig(thinking_budget=1024))
        options = {"instruction": "Ward: {ward}.", "generate_content_config": config}
        agent = Agent(name="nurse", model=provider[1], tools=[LongRunningFunctionTool(chart)], **options)
        sessions, plugin = SqliteSessionService(str(tmp_path / "s.db")), MemoryPlugin(MemoryConfig(shield=shield))
        return make_runner(agent, memory=open_replica(), sessions=sessions, plugins=[plugin])

    def chart():
        """Answers later."""

    [call] = (await say(restart(), "Check Marla Okonkwo's chart.", state_delta={"ward": "east"}))[
        0
    ].get_function_calls()
    result = types.Part(function_response=types.FunctionResponse(id=call.id, name=call.name, response={"inr": 2.4}))
    assert reply(await say(restart(), result, state_delta={"ward": ward})).endswith("ok")
    assert len(thinking(provider[0].requests[-1].body["messages"])) == (ward == "east")


@pytest.mark.parametrize(
    ("name", "is_kept"), [("anthropic/claude-sonnet-4-5", True), ("anthropic/claude-opus-5", False)]
)
async def test_through_litellm_an_early_claude_keeps_its_open_loop_whatever_has_changed(name, is_kept):
    thought = types.Part(text="Hm.", thought=True, thought_signature=b"1")
    model = ScriptedModel(model=name, script=[[thought, tool_call("chart")]])
    agent = Agent(name="nurse", model=model, tools=[chart], instruction=lambda _: f"Call {len(model.requests)}.")
    await say(make_runner(agent, plugins=[MemoryPlugin()]), "Check.")
    assert (thought in model.requests[1].contents[1].parts) == is_kept
