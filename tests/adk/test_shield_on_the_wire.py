"""The HTTP bodies of ADK's real clients, with the shield on. Everyone here is made up."""

import json
import re

import pytest
from google.adk import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.models import Gemini
from google.adk.models.lite_llm import LiteLlm

from adk_memory import MemoryConfig, MemoryPlugin
from tests.support.adk import make_runner, reply, say, tell, text_of
from tests.support.loopback import LoopbackServer, Reply
from tests.support.vectors import INTAKE, PLANTED


class Provider(LoopbackServer):
    """Calls the tool with the number that it was shown, and then greets by the name, a few letters at a time."""

    def answer(self, request):
        sent = json.dumps(request.body)
        phone, name = (
            re.findall(rf"\[{kind}_\w{{6}}\]", json.dumps(talk(request.body)))[0] for kind in ("PHONE", "PERSON")
        )
        call, text = ({"to": phone} if "sent_to" not in sent else None), f"It is on its way, {name}. Goodbye."
        is_streamed = "alt=sse" in request.path or request.body.get("stream")
        chunks = [text[at : at + 4] for at in range(0, len(text), 4)] if is_streamed and not call else [text]
        form = as_gemini if "contents" in request.body else as_openai
        bodies = [form(chunk, call, n == len(chunks), is_streamed) for n, chunk in enumerate(chunks, 1)]
        events = "".join(f"data: {json.dumps(body)}\n\n" for body in bodies).encode()
        return Reply(events, headers={"Content-Type": "text/event-stream"}) if is_streamed else Reply(bodies[0])


def talk(body):
    return body.get("contents") or body["messages"][1:]


def as_gemini(text, call, is_last, _):
    part = {"functionCall": {"name": "send_text", "args": call}, "thoughtSignature": "c2ln"} if call else {"text": text}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, **({"finishReason": "STOP"} if is_last else {})}]
    }


def as_openai(text, call, is_last, is_streamed):
    function = {
        "index": 0,
        "id": "c1",
        "type": "function",
        "function": {"name": "send_text", "arguments": json.dumps(call)},
    }
    message = {"role": "assistant", **({"tool_calls": [function]} if call else {"content": text})}
    reason = ("tool_calls" if call else "stop") if is_last else None
    return {
        "id": "chat",
        "created": 0,
        "model": "m",
        "choices": [{"index": 0, "delta" if is_streamed else "message": message, "finish_reason": reason}],
    }


@pytest.mark.parametrize("mode", [StreamingMode.NONE, StreamingMode.SSE])
@pytest.mark.parametrize("client", ["gemini", "litellm"])
async def test_no_planted_identifier_is_on_the_wire(open_replica, monkeypatch, client, mode):
    dialled = []

    def send_text(to: str) -> dict:
        dialled.append(to)
        return {"sent_to": to, "ssn": "536-90-4399"}

    await tell(memory := open_replica(privacy="reversible"), INTAKE)
    with Provider() as server:
        for name, value in {"GEMINI_BASE_URL": server.url, "API_KEY": "made-up", "GENAI_USE_VERTEXAI": "0"}.items():
            monkeypatch.setenv(f"GOOGLE_{name}", value)
        model = (
            Gemini(model="gemini-2.5-flash")
            if client == "gemini"
            else LiteLlm("openai/m", api_base=server.url, api_key="made-up")
        )
        agent = Agent(name="desk", model=model, tools=[send_text], instruction="You serve {who}.")
        runner = make_runner(agent, memory=memory, plugins=[MemoryPlugin(MemoryConfig(shield=True))])
        options = {"state_delta": {"who": "Marla Okonkwo"}, "run_config": RunConfig(streaming_mode=mode)}
        events = await say(runner, "It's Marla Okonkwo. Text my phone what I'm allergic to.", **options)

    assert len(server.requests) == 2
    assert [value for value in [*PLANTED, "penicillin"] if value in server.wire] == ["penicillin"]
    assert dialled == ["937-555-0142"]
    assert reply(events) == "It is on its way, Marla Okonkwo. Goodbye."
    if mode == StreamingMode.SSE:
        chunks = list(filter(None, (text_of(event.content) for event in events if event.partial)))
        assert "".join(chunks) == reply(events)
        assert len(chunks) > 5
