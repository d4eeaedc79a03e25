"""Pseudonyms on the way out, and real values on the way back."""

import re
import uuid

import pytest
from a2a.client import ClientConfig, ClientFactory
from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import TaskUpdater
from a2a.types import Message, Part, Role, Task, TaskState, TaskStatus
from google.adk import Agent
from google.adk.agents import SequentialAgent
from google.adk.sessions import InMemorySessionService
from google.genai import types

from adk_memory.testing.model import ScriptedModel, prompt_text
from tests.support.adk import make_runner, reply, say, text_of

NAME = "Tobias Lindqvist"
HELLO = f"My name is {NAME}."


def pseudonyms(text):
    return re.findall(r"\[PERSON_\w{6}\]", text)


def greet(request):
    return f"Hello, {pseudonyms(prompt_text(request))[0]}."


class Executor(AgentExecutor):
    """A remote agent that is not built on ADK."""

    def __init__(self, execute):
        self._execute = execute

    async def execute(self, context, event_queue):
        await self._execute(context, event_queue)

    async def cancel(self, context, event_queue):
        raise NotImplementedError


async def test_the_reply_has_real_values_with_no_key_configured(serve, connect, monkeypatch, tmp_path):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    peer = await serve(greet)
    assert reply(await say(make_runner(connect(peer)), HELLO)) == f"Hello, {NAME}."
    assert peer.saw(["tobias"]) == list(tmp_path.iterdir()) == []


async def test_turning_storage_privacy_off_leaves_the_filter_on(serve, connect, monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_PRIVACY", "off")
    peer = await serve()
    await say(make_runner(connect(peer)), HELLO)
    assert pseudonyms(peer.wire)


@pytest.mark.parametrize("name", [NAME, "[PERSON_k3f9a2]"])
async def test_no_two_agents_or_users_share_a_pseudonym(serve, connect, name):
    peer = await serve(*[greet] * 4)
    runner = make_runner(SequentialAgent(name="root", sub_agents=[connect(peer, "one"), connect(peer, "two")]))
    for user in ["u", "v"]:
        assert reply(await say(runner, f"My name is {name}.", user=user)) == f"Hello, {name}."
    assert len(set(pseudonyms(peer.wire)) - {name}) == 4


@pytest.mark.parametrize(("first", "state"), [(HELLO, None), ("Hello", {"patient": NAME})])
async def test_a_pseudonym_from_an_earlier_request_is_read_after_a_restart(serve, connect, first, state):
    peer, sessions = await serve("ok", greet), InMemorySessionService()
    await say(make_runner(connect(peer, share_state=["patient"]), sessions=sessions), first, state_delta=state)
    runner = make_runner(connect(peer, share_state=["patient"]), sessions=sessions)
    assert reply(await say(runner, "Who am I?", state_delta={"patient": None})) == f"Hello, {NAME}."


async def test_another_users_pseudonym_is_not_read(serve, connect):
    peer = await serve("ok", lambda _: pseudonyms(peer.wire)[0])
    runner = make_runner(connect(peer))
    await say(runner, HELLO)
    assert reply(await say(runner, "Who was here?", user="other")) == pseudonyms(peer.wire)[0]


@pytest.mark.parametrize("size", [1, 5, 12])
async def test_a_pseudonym_cut_between_chunks(serve, connect, size):
    async def stream(context, queue):
        text = f"See [1]. Hello, {pseudonyms(context.get_user_input())[0]}"
        chunks = [text[start : start + size] for start in range(0, len(text), size)]
        status = TaskStatus(state=TaskState.TASK_STATE_WORKING)
        await queue.enqueue_event(Task(id=context.task_id, context_id=context.context_id, status=status))
        updater = TaskUpdater(queue, context.task_id, context.context_id)
        for n, chunk in enumerate(chunks):
            await updater.add_artifact([Part(text=chunk)], "a", append=n > 0, last_chunk=n == len(chunks) - 1)
        await updater.complete()

    peer = await serve(agent_executor_factory=lambda _: Executor(stream))
    events = await say(make_runner(connect(peer, a2a_client_factory=streaming_clients())), HELLO)
    assert any(event.partial for event in events)
    assert "".join(text_of(event.content) for event in events) == f"See [1]. Hello, {NAME}"


def streaming_clients():
    return ClientFactory(ClientConfig(streaming=True))


async def test_a_stateless_agent_gets_its_own_exchange_back_as_it_crossed(serve, connect):
    async def respond(context, queue):
        # Glued to other letters, a restored name could slip past the detector on its way back.
        text = f"xq{pseudonyms(context.get_user_input())[0]}xq"
        await queue.enqueue_event(Message(message_id=str(uuid.uuid4()), role=Role.ROLE_AGENT, parts=[Part(text=text)]))

    peer, sessions = await serve(agent_executor_factory=lambda _: Executor(respond)), InMemorySessionService()
    remote = make_runner(connect(peer), sessions=sessions)
    await say(remote, HELLO)
    await say(make_runner(Agent(name="desk", model=ScriptedModel()), sessions=sessions), "canary")
    assert reply(await say(remote, "Again.")) == f"xq{NAME}xq"

    [alias] = set(pseudonyms(peer.wire))
    assert peer.texts() == [f"My name is {alias}.", f"You answered: xq{alias}xq", "Again."]


async def test_a_question_from_the_remote_agent_is_read_and_its_answer_redacted(serve, connect):
    async def ask(context, queue):
        updater = TaskUpdater(queue, context.task_id, context.context_id)
        if context.current_task:
            return await updater.complete(updater.new_agent_message([Part(text="Thank you.")]))
        status = TaskStatus(state=TaskState.TASK_STATE_WORKING)
        await queue.enqueue_event(Task(id=context.task_id, context_id=context.context_id, status=status))
        question = f"Your number, {pseudonyms(context.get_user_input())[0]}?"
        return await updater.requires_input(updater.new_agent_message([Part(text=question)]))

    peer = await serve(agent_executor_factory=lambda _: Executor(ask))
    runner = make_runner(connect(peer))
    [call] = (await say(runner, HELLO))[-1].get_function_calls()
    assert call.args == {"input_required": f"Your number, {NAME}?"}

    answer = types.FunctionResponse(id=call.id, name=call.name, response={"result": "It is 614-555-0187."})
    assert reply(await say(runner, types.Part(function_response=answer))) == "Thank you."
    assert re.fullmatch(r"It is \[PHONE_\w{6}\]\.", peer.texts()[0])
