"""The bytes that a real A2A server receives."""

import logging

import pytest
from a2a.types import Part
from google.adk import Agent, Workflow
from google.adk.a2a.agent.config import A2aRemoteAgentConfig, RequestInterceptor
from google.adk.agents import LoopAgent, ParallelAgent, SequentialAgent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.sessions import InMemorySessionService
from google.adk.tools import AgentTool, LongRunningFunctionTool
from google.adk.tools.openapi_tool.auth.auth_helpers import token_to_scheme_credential
from google.genai import types

from adk_memory import RedactingSessionService
from adk_memory.a2a.history import FILE_NOTE
from adk_memory.entries import user_namespace
from adk_memory.privacy import redaction
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.support.adk import make_runner, reply, say, stored_session, tool_results

NAME = "Tobias Lindqvist"
REQUEST = f"My name is {NAME}. What are the opening hours?"
IDENTIFIERS = ["tobias", "lindqvist", "614-555-0187"]
TRANSFER = tool_call("transfer_to_agent", agent_name="specialist")


def desk(remote, *script, **options):
    return Agent(name="desk", model=ScriptedModel(script=list(script)), sub_agents=[remote], **options)


def answer(call, **response):
    return types.Part(function_response=types.FunctionResponse(id=call.id, name=call.name, response=response))


def last_call(events):
    return [call for event in events for call in event.get_function_calls()][-1]


async def busy_conversation(remote):
    """Has something in each place that ADK sends from, and returns those things."""

    def chart(ward: str) -> dict:
        return {"finding": "canary-result"}

    thought = types.Part(text="canary-thought", thought=True)
    script = [tool_call("chart", ward="canary-argument"), [thought, "canary-reply"], "ok", TRANSFER]
    runner = make_runner(desk(remote, *script, tools=[chart]))
    await say(runner, "Call me on 614-555-0187 about my canary-history.")
    rewound = await say(runner, "canary-rewound")
    await runner.rewind_async(user_id="u", session_id="s", rewind_before_invocation_id=rewound[0].invocation_id)
    await say(
        runner,
        types.Part(text=REQUEST, part_metadata={"note": "canary-metadata"}),
        types.Part(inline_data=types.Blob(data=b"bytes!", mime_type="image/png", display_name="canary-file")),
        types.Part.from_uri(file_uri="gs://scans/canary-link", mime_type="image/png"),
    )
    places = ["history", "reply", "argument", "result", "rewound", "metadata", "file", "link"]
    return [*IDENTIFIERS, *(f"canary-{place}" for place in places), "Ynl0ZXMh"]


async def test_a_plain_remote_agent_is_sent_everything(serve, connect):
    peer = await serve()
    planted = await busy_conversation(connect(peer, kind=RemoteA2aAgent))
    assert peer.saw(planted) == planted


async def test_a_filtered_one_is_sent_the_redacted_request(serve, connect, caplog):
    caplog.set_level(logging.DEBUG, "google_adk.google.adk.a2a")
    peer = await serve()
    planted = await busy_conversation(connect(peer))

    assert peer.saw([*planted, "canary"]) == []
    assert peer.texts()[0].endswith("]. What are the opening hours?")
    assert peer.texts()[1:] == [FILE_NOTE, FILE_NOTE]
    assert "opening hours" in caplog.text
    assert NAME not in caplog.text


async def test_wider_history_is_words_only_and_redacted(serve, connect):
    peer = await serve()
    planted = await busy_conversation(connect(peer, share_history=True))
    assert peer.saw([*planted, "canary-thought"]) == ["canary-history", "canary-reply"]


async def test_shared_state_and_the_audit(serve, connect):
    heard, peer = [], await serve()
    state = {
        "order": {"patient": NAME, "drug": "aspirin", "password": "canary"},
        "user:a": "canary",
        "temp:b": "canary",
    }
    runner = make_runner(connect(peer, share_state=list(state), audit=heard.append))
    await say(runner, "Call 614-555-0187.", state_delta={**state, "unnamed": "canary"})

    assert peer.saw([*IDENTIFIERS, "canary", "password", "aspirin"]) == ["aspirin"]
    [event] = heard
    assert (event.action, event.recipient, event.namespace) == ("delegate", "specialist", user_namespace("app", "u"))
    assert event.identifiers == {"PERSON": 1, "PHONE": 1}


@pytest.mark.parametrize("use_legacy", [True, False])
async def test_the_remote_conversation_continues_without_the_turns_between(serve, connect, use_legacy):
    peer = await serve()
    sessions = InMemorySessionService()
    remote = connect(peer, use_legacy=use_legacy)
    for agent, text in [(remote, "first"), (Agent(name="desk", model=ScriptedModel()), "canary"), (remote, "second")]:
        # A new wrapper each time, as after a restart.
        await say(make_runner(agent, sessions=RedactingSessionService(sessions)), text)

    assert [peer.texts(0), peer.texts(1)] == [["first"], ["second"]]
    assert peer.messages[1]["contextId"]


async def test_inside_an_agent_tool(serve, connect):
    peer = await serve("We open at nine.")
    model = ScriptedModel(script=[tool_call("specialist", request=REQUEST)])
    agent = Agent(name="desk", model=model, tools=[AgentTool(connect(peer, share_state=["topic"]))])
    events = await say(make_runner(agent), "canary", state_delta={"topic": "refills", "other": "canary"})

    assert peer.saw([*IDENTIFIERS, "canary", "opening hours", "refills"]) == ["opening hours", "refills"]
    assert tool_results(events) == [{"result": "We open at nine."}]


async def test_as_a_pipeline_stage(serve, connect):
    peer = await serve()
    stages = [
        Agent(name="private", model=ScriptedModel(script=["canary"]), output_key="notes"),
        Agent(name="summary", model=ScriptedModel(script=[f"{NAME} needs a refill."]), output_key="summary"),
        connect(peer, share_state=["summary"]),
    ]
    await say(make_runner(SequentialAgent(name="root", sub_agents=stages)), REQUEST)
    assert peer.saw([*IDENTIFIERS, "canary", "opening hours", "needs a refill"]) == ["opening hours", "needs a refill"]


async def test_in_a_loop_each_round_has_the_request_and_the_new_state(serve, connect):
    peer = await serve()
    writer = Agent(name="writer", model=ScriptedModel(script=["first try", "second try"]), output_key="draft")
    loop = LoopAgent(name="root", sub_agents=[writer, connect(peer, share_state=["draft"])], max_iterations=2)
    await say(make_runner(loop), "Review it.")
    assert [peer.texts(0), peer.texts(1)] == [
        ["Review it.", f'Shared state: {{"draft":"{d}"}}'] for d in ["first try", "second try"]
    ]


async def test_other_branches_are_not_history(serve, connect):
    peer = await serve()
    neighbour = Agent(name="neighbour", model=ScriptedModel(default="canary"))
    stages = [Agent(name="before", model=ScriptedModel(default="shared words")), connect(peer, share_history=True)]
    fan = ParallelAgent(name="root", sub_agents=[neighbour, SequentialAgent(name="line", sub_agents=stages)])
    await say(make_runner(fan), "Go.")
    assert peer.saw(["canary", "shared words"]) == ["shared words"]


@pytest.mark.parametrize("share_history", [False, True])
async def test_in_a_workflow_the_request_is_the_nodes_input(serve, connect, share_history):
    def summarize(node_input) -> str:
        return REQUEST

    peer = await serve("We open at nine.")
    workflow = Workflow(name="root", edges=[("START", summarize, connect(peer, share_history=share_history))])
    events = await say(make_runner(workflow), "canary")
    assert peer.saw([*IDENTIFIERS, "opening hours"]) == ["opening hours"]
    assert bool(peer.saw(["canary"])) is share_history
    assert reply(events) == "We open at nine."


async def test_as_a_task(serve, connect):
    remote_model = ScriptedModel(script=[tool_call("finish_task", result="We open at nine.")])
    peer = await serve(agent=Agent(name="peer", model=remote_model, mode="task"))
    agent = desk(connect(peer, mode="task"), ["canary", tool_call("specialist", request=REQUEST)], "Nine.")
    events = await say(make_runner(agent), "canary")

    assert peer.saw([*IDENTIFIERS, "canary", "opening hours"]) == ["opening hours"]
    assert "We open at nine." in agent.model.last_prompt
    assert reply(events) == "Nine."


@pytest.mark.parametrize("use_legacy", [True, False])
async def test_the_answer_that_resumes_a_task(serve, connect, use_legacy):
    def ask_contact() -> None:
        return None

    model = ScriptedModel(script=[tool_call("ask_contact"), "Thank you."])
    peer = await serve(agent=Agent(name="peer", model=model, tools=[LongRunningFunctionTool(ask_contact)]))
    runner = make_runner(connect(peer, share_state=["topic"], use_legacy=use_legacy))
    call = last_call(await say(runner, "Book me in.", state_delta={"topic": "refills"}))
    events = await say(runner, answer(call, patient=NAME, phone="614-555-0187", password="canary", when="mornings"))

    assert peer.messages[1]["taskId"]
    assert "mornings" in model.last_prompt
    assert peer.saw([*IDENTIFIERS, "canary"]) == []
    assert reply(events) == "Thank you."


async def test_what_hooks_add_is_filtered_too(serve, connect):
    async def add(ctx, message, parameters):
        message.parts.extend([Part(text=f"Signed, {NAME}"), Part(raw=b"canary", filename="canary.txt")])
        message.parts[0].metadata.update({"phone": "614-555-0187"})
        message.metadata.update({"patient": NAME, "ward": "east-wing"})
        return message, parameters

    peer = await serve()
    config = A2aRemoteAgentConfig(request_interceptors=[RequestInterceptor(before_request=add)])
    remote = connect(
        peer,
        config=config,
        a2a_request_meta_provider=lambda ctx, message: {"patient": NAME, "api_key": "canary", "priority": "routine"},
        context_builder=lambda ctx, name, convert: ([Part(text=REQUEST)], None),
    )
    await say(make_runner(remote), "Hello")

    harmless = ["Signed", "east-wing", "routine", "opening hours"]
    assert peer.saw([*IDENTIFIERS, "canary", *harmless]) == harmless
    assert len(config.request_interceptors) == 1


def broken(*arguments, **_):
    raise RuntimeError(f"cannot read {NAME}")


@pytest.mark.parametrize("fault", ["detector", "metadata", "state"])
async def test_if_filtering_fails_nothing_is_sent_or_saved(serve, connect, monkeypatch, caplog, fault):
    heard, peer = [], await serve()
    if fault == "detector":
        monkeypatch.setattr(redaction, "detect_many", broken)
    too_deep = []
    for _ in range(160):
        too_deep = [too_deep]
    provider = broken if fault == "metadata" else None
    runner = make_runner(connect(peer, share_state=["case"], a2a_request_meta_provider=provider, audit=heard.append))
    [event] = await say(runner, REQUEST, state_delta={"case": too_deep} if fault == "state" else None)

    assert (peer.messages, heard) == ([], [])
    assert event.error_code == "A2A_FILTER_ERROR"
    assert "Nothing was sent" in event.error_message
    assert NAME not in (await stored_session(runner)).events[-1].model_dump_json() + caplog.text


async def test_a_task_that_cannot_be_filtered_returns_to_its_coordinator(serve, connect, monkeypatch):
    monkeypatch.setattr(redaction, "detect_many", broken)
    peer = await serve()
    agent = desk(connect(peer, mode="task"), tool_call("specialist", request=REQUEST), "Sorry.")
    assert reply(await say(make_runner(agent), "Hello")) == "Sorry."
    assert peer.messages == []


async def test_a_hook_that_raises_leaves_no_request_behind(serve, connect):
    async def fail(ctx, message, parameters):
        message.parts.append(Part(text=NAME))
        raise RuntimeError("out of order")

    peer = await serve()
    config = A2aRemoteAgentConfig(request_interceptors=[RequestInterceptor(before_request=fail)])
    [event] = await say(make_runner(connect(peer, config=config)), "Hello")
    assert "out of order" in event.error_message
    assert peer.messages == []
    assert NAME not in event.model_dump_json()


async def test_the_agents_own_credential_still_goes_in_its_header(serve, connect):
    peer = await serve()
    scheme, credential = token_to_scheme_credential("apikey", "header", "x-api-key", "made-up-key")
    await say(make_runner(connect(peer, auth_scheme=scheme, auth_credential=credential)), REQUEST)
    assert b"x-api-key: made-up-key" in peer.headers
    assert peer.saw([*IDENTIFIERS, "opening hours"]) == ["opening hours"]


async def test_a_request_that_waited_for_a_credential_is_sent_without_it(serve, connect):
    peer = await serve()
    scheme, credential = token_to_scheme_credential("apikey", "header", "x-api-key", "made-up-key")
    runner = make_runner(connect(peer, auth_scheme=scheme))
    call = last_call(await say(runner, REQUEST))
    granted = {**call.args["authConfig"], "exchangedAuthCredential": credential.model_dump(by_alias=True, mode="json")}
    await say(runner, answer(call, **granted), state_delta={f"temp:{granted['credentialKey']}": credential})

    assert b"x-api-key: made-up-key" in peer.headers
    assert [text.split(". ")[1] for text in peer.texts()] == ["What are the opening hours?"]
    assert b"made-up-key" not in b"".join(peer.bodies)


async def test_an_answer_that_was_never_sent_does_not_replace_the_next_request(serve, connect, monkeypatch):
    def ask_contact() -> None:
        return None

    model = ScriptedModel(script=[tool_call("ask_contact")])
    peer = await serve(agent=Agent(name="peer", model=model, tools=[LongRunningFunctionTool(ask_contact)]))
    runner = make_runner(connect(peer))
    call = last_call(await say(runner, "Book me in."))
    with monkeypatch.context() as patch:
        patch.setattr(redaction, "detect_many", broken)
        await say(runner, answer(call, when="canary"))
    await say(runner, "Never mind.")

    assert peer.texts() == ["Never mind."]
    assert peer.saw(["canary"]) == []


async def test_state_that_was_to_be_shared_and_is_withheld_is_reported_by_name(serve, connect, caplog):
    state = {"topic": "refills", "user:mrn": "canary", "visit": {"password": "canary"}}
    runner = make_runner(connect(await serve(), share_state=list(state)))
    await say(runner, "Go.", state_delta={**state, "user:unnamed": "canary"})
    [warning] = [text for text in caplog.messages if "were not sent" in text]
    assert [word for word in ["user:mrn", "password", "topic", "unnamed", "canary"] if word in warning] == [
        "user:mrn",
        "password",
    ]
