"""`run_live`, with a scripted connection in the place of the model's."""

import asyncio
from contextlib import aclosing, asynccontextmanager

import pytest
from google.adk import Agent
from google.adk.agents.live_request_queue import LiveRequestQueue
from google.adk.models.base_llm_connection import BaseLlmConnection
from google.adk.models.llm_response import LlmResponse
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai import types

from adk_memory import MemoryConfig, MemoryPlugin
from adk_memory.testing.model import ScriptedModel
from tests.support.adk import eventually, make_runner, make_session, message, remembered, stored_session, text_of
from tests.support.vectors import INTAKE, PLANTED, on_disk

ALLERGY, QUESTION, REPLY = "I am allergic to penicillin.", "What am I allergic to?", "Let me think."


class Line(BaseLlmConnection):
    """Its audio is UTF-8, which it transcribes."""

    def __init__(self):
        self.instructions = []
        self.messages = []
        self._heard = asyncio.Queue()

    async def send_history(self, history):
        self.messages += map(text_of, history)

    async def send_content(self, content):
        self.messages.append(text_of(content))
        self._heard.put_nowait([LlmResponse(content=message(REPLY, role="model"))])

    async def send_realtime(self, blob):
        said, reply = (types.Transcription(text=text, finished=True) for text in (blob.data.decode(), REPLY))
        self._heard.put_nowait([LlmResponse(input_transcription=said), LlmResponse(output_transcription=reply)])

    async def send_context_update(self, *, system_instruction=None, tools=None):
        self.instructions.append(system_instruction)

    async def receive(self):
        if responses := await self._heard.get():
            for response in [*responses, LlmResponse(turn_complete=True)]:
                yield response

    async def close(self):
        self._heard.put_nowait(None)


@pytest.fixture
def line():
    return Line()


@pytest.fixture
async def service(open_replica):
    service = open_replica()
    await service.add_session_to_memory(make_session(ALLERGY, id="earlier"))
    return service


@pytest.fixture
def start(service, line):
    class Live(ScriptedModel):
        @asynccontextmanager
        async def connect(self, llm_request):
            line.instructions.append(llm_request.config.system_instruction)
            yield line

    def start(save=True, **options):
        plugin = MemoryPlugin(MemoryConfig(pinned=["Uses a hearing aid."], save=save))
        return make_runner(Agent(name="nurse", model=Live(), **options), memory=service, plugins=[plugin])

    return start


def speak(queue, text):
    queue.send_realtime(types.Blob(data=text.encode(), mime_type="audio/pcm"))


def type_in(queue, text):
    queue.send_content(message(text))


async def call(runner, send, *texts):
    queue, (first, *rest) = LiveRequestQueue(), texts
    send(queue, first)
    async with aclosing(runner.run_live(user_id="u", session_id="s", live_request_queue=queue)) as events:
        async for event in events:
            if event.turn_complete:
                send(queue, rest.pop(0)) if rest else queue.close()
    await runner.close()


async def test_a_typed_message_carries_what_it_recalls_and_the_session_does_not(start, line, service):
    await call(runner := start(), type_in, QUESTION)
    assert "hearing aid" in line.instructions[0]
    assert line.messages[-1].startswith(QUESTION)
    assert ALLERGY in line.messages[-1]
    assert "recalled_context" not in (await stored_session(runner)).model_dump_json()
    assert await remembered(service) == [ALLERGY, QUESTION, REPLY]


async def test_spoken_words_recall_into_the_instruction_and_their_transcripts_are_saved(start, line, service):
    await call(start(), speak, QUESTION, "Thanks.")
    assert any(ALLERGY in instruction for instruction in line.instructions)
    assert all("hearing aid" in instruction for instruction in line.instructions)
    assert await remembered(service) == [ALLERGY, QUESTION, REPLY, "Thanks.", REPLY]


async def test_a_call_is_saved_when_the_caller_hangs_up_before_the_answer(start, line, service):
    async def never_answer(content):
        line.messages.append(text_of(content))

    line.send_content = never_answer
    ringing = asyncio.create_task(call(runner := start(), type_in, "I take warfarin."))
    await eventually(lambda: line.messages)
    ringing.cancel()
    await asyncio.gather(ringing, return_exceptions=True)
    await runner.close()
    assert await remembered(service) == [ALLERGY, "I take warfarin."]


async def test_a_message_that_a_guard_blocks_is_not_saved(start, service):
    def guard(llm_request, **_):
        if "oxycodone" in text_of(llm_request.contents[-1]):
            return LlmResponse(content=message("That was blocked.", role="model"))
        return None

    await call(start(before_model_callback=guard), type_in, "Hello.", "Double my oxycodone.", "Goodbye.")
    assert await remembered(service) == [ALLERGY, "Hello.", REPLY, "Goodbye.", REPLY]


@pytest.mark.parametrize("send", [type_in, speak])
async def test_a_part_of_a_call_can_be_off_the_record(start, service, send):
    said = []

    def send_and_note(queue, text):
        said.append(text)
        send(queue, text)

    runner = start(save=lambda context: "oxycodone" not in said[-1])
    await call(runner, send_and_note, "Hello.", "I take oxycodone.", "Goodbye.")
    assert await remembered(service) == [ALLERGY, "Hello.", REPLY, "Goodbye.", REPLY]


@pytest.mark.parametrize("send", [speak, type_in])
async def test_a_call_is_not_in_the_session_file_in_the_clear(start, tmp_path, send):
    runner = start()
    runner.session_service = SqliteSessionService(f"{tmp_path}/sessions.db")
    await call(runner, send, INTAKE)
    assert INTAKE in (await stored_session(runner)).model_dump_json()
    assert on_disk(tmp_path, PLANTED) == []
