"""History that the provider keeps, through ADK's real clients. Everyone here is made up."""

import json

import pytest
from google.adk import Agent
from google.adk.integrations.openai import OpenAIResponsesLlm
from google.adk.models import Gemini
from google.adk.sessions import InMemorySessionService

from adk_memory import MemoryConfig, MemoryPlugin
from tests.support.adk import make_runner, reply, say, tell
from tests.support.loopback import LoopbackServer, Reply


class Provider(LoopbackServer):
    """`seen` has all that the model was shown at each call: the input, after that of the chain that it names."""

    def __init__(self):
        super().__init__()
        self.seen, self.is_chained = [], []

    def answer(self, request):
        previous = request.body.get("previous_interaction_id") or request.body.get("previous_response_id")
        self.is_chained.append(bool(previous))
        self.seen.append((self.seen[int(previous[1:])] if previous else "") + json.dumps(request.body["input"]))
        about = {"id": f"i{len(self.seen) - 1}", "status": "completed", "model": "m"}
        if "Check" in json.dumps(request.body["input"][-1]):
            call = {"type": "function_call", "id": "c1", "call_id": "c1", "name": "chart"}
            return Reply({**about, "steps": [{**call, "arguments": {}}], "output": [{**call, "arguments": "{}"}]})
        said = {"type": "message", "id": "m", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]}
        return Reply(
            {
                **about,
                "steps": [{"type": "model_output", "content": [{"type": "text", "text": "ok"}]}],
                "output": [said],
            }
        )


def chart():
    return {"inr": 2.4}


def chain(callback_context, llm_request):
    """ADK leaves this to the developer for OpenAI."""
    if ids := [each.interaction_id for each in callback_context.session.events if each.interaction_id]:
        llm_request.previous_interaction_id, llm_request.contents = ids[-1], llm_request.contents[-1:]


@pytest.fixture(params=[False, True], ids=["plain", "shield"])
def shield(request):
    return request.param


@pytest.fixture(params=["gemini", "openai"])
def provider(request, monkeypatch):
    with Provider() as server:
        for name, value in {"GEMINI_BASE_URL": server.url, "API_KEY": "made-up", "GENAI_USE_VERTEXAI": "0"}.items():
            monkeypatch.setenv(f"GOOGLE_{name}", value)
        if request.param == "gemini":
            yield server, {"model": Gemini(model="gemini-2.5-flash", use_interactions_api=True)}
        else:
            model = OpenAIResponsesLlm(model="m", base_url=server.url, api_key="made-up")
            yield server, {"model": model, "before_model_callback": chain}


async def test_the_profile_is_sent_once_and_an_erasure_starts_a_new_chain(open_replica, provider, shield):
    (server, options), sessions = provider, InMemorySessionService()
    earlier = await tell(memory := open_replica(), "I am allergic to penicillin.")

    def start():
        plugin = MemoryPlugin(MemoryConfig(shield=shield))
        return make_runner(
            Agent(name="desk", tools=[chart], **options), memory=memory, sessions=sessions, plugins=[plugin]
        )

    runner = start()
    for text in ["Good morning.", "Check the chart.", "Thank you."]:
        assert reply(await say(runner, text)) == "ok"
    await say(start(), "On another replica.")
    assert server.is_chained == [False, True, True, True, True]
    assert [server.seen[-1].count(each) for each in ["<user_profile>", "Good morning.", "2.4"]] == [1, 1, 1]

    await memory.forget_session(app_name="app", user_id="u", session_id=earlier)
    for text in ["One more thing.", "Goodbye."]:
        await say(runner, text)
    assert server.is_chained[5:] == [False, True]
    assert [server.seen[-1].count(each) for each in ["penicillin", "Good morning.", "2.4", "Goodbye."]] == [0, 1, 1, 1]
