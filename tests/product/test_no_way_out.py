"""Identifiers go in by every way in, and every way out is searched for them."""

import logging
import traceback

import pytest
from google.adk import Agent
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.models.lite_llm import LiteLlm
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.adk.tools import AgentTool
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from adk_memory import (
    AdkMemoryError,
    EmbeddingLRUCache,
    FilteredRemoteA2aAgent,
    LiteLLMEmbedder,
    LLMExtractor,
    MemoryConfig,
    MemoryMetadata,
    MemoryPlugin,
    RedactingSessionService,
    RememberMemoryTool,
    create_memory_service,
    distill_to_semantic,
    load_memory,
    save_memory,
)
from adk_memory.entries import user_namespace
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.a2a_server import a2a_server
from tests.support.adk import make_event, make_runner, make_session, message, say
from tests.support.loopback import Reply
from tests.support.openai_server import OpenAIServer
from tests.support.vectors import INTAKE, PLANTED, on_disk
from tests.support.vertex_server import VertexServer, open_bank

SCOPE = {"app_name": "app", "user_id": "u"}
NAMESPACE = user_namespace("app", "u")
DATA = {"note": INTAKE, "Marla Okonkwo": [{"ssn": 536904399}]}
SOUGHT = [*PLANTED, "536904399"]
REFUSAL = Reply({"error": {"code": 400, "message": "no"}}, 400)


@pytest.fixture
def spans():
    trace.set_tracer_provider(TracerProvider())  # Takes effect once a process.
    exporter = InMemorySpanExporter()
    trace.get_tracer_provider().add_span_processor(SimpleSpanProcessor(exporter))
    yield exporter
    exporter.shutdown()


def ways_in(service):
    entry = MemoryEntry(content=message(INTAKE), author="Marla Okonkwo", custom_metadata=DATA)
    return [
        lambda: service.add_session_to_memory(make_session(make_event(f"{INTAKE} {id(entry)}", custom_metadata=DATA))),
        lambda: service.add_events_to_memory(**SCOPE, events=[make_event(f"Again, {INTAKE}")], custom_metadata=DATA),
        lambda: service.add_memory(**SCOPE, memories=[entry], custom_metadata=DATA),
        lambda: service.search_memory(**SCOPE, query=INTAKE),
    ]


async def converse(service, sessions, peer, audit):
    def chart(patient: str) -> dict:
        return {"patient": patient, **DATA}

    steps = [
        tool_call("chart", patient="Marla Okonkwo"),
        tool_call("save_memory", content=INTAKE),
        tool_call("remember_memory", content=INTAKE),
        tool_call("load_memory", query=INTAKE),
        f"You said: {INTAKE}",
        tool_call("transfer_to_agent", agent_name="remote"),
    ]
    remote = FilteredRemoteA2aAgent(name="remote", agent_card=peer.card, share_state=["case"], audit=audit)
    tools = [chart, save_memory, RememberMemoryTool(), load_memory]
    agent = Agent(name="nurse", model=ScriptedModel(script=steps), tools=tools, sub_agents=[remote], output_key="reply")
    runner = make_runner(agent, memory=service, sessions=sessions, plugins=[MemoryPlugin()])
    await say(runner, INTAKE, session="live", state_delta={"case": DATA, "user:intake": INTAKE})
    await say(runner, INTAKE, session="live")
    await remote.cleanup()


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact", "reversible"])
async def test_no_identifier_gets_out(tmp_path, caplog, capfd, spans, privacy):
    caplog.set_level(logging.DEBUG)
    audit, errors = [], []
    with OpenAIServer(answers=['{"facts": []}'] * 5) as hosted, VertexServer() as vertex:
        access = {"api_base": hosted.api_base, "api_key": "fake"}
        embedder = LiteLLMEmbedder("openai/fake", cache=EmbeddingLRUCache(max_size=99), max_retries=0, **access)
        ours = create_memory_service(
            f"sqlite:///{tmp_path}/m.db", privacy=privacy, embedder=embedder, audit=audit.append
        )
        bank = open_bank(vertex, privacy="redact" if privacy == "redact" else "pseudonymize", audit=audit.append)
        sessions = RedactingSessionService(
            SqliteSessionService(f"{tmp_path}/s.db"), privacy=privacy, audit=audit.append
        )

        await ours.memory.add("Hello.", namespace=NAMESPACE)
        for service, server in [(ours, hosted), (bank, vertex)]:
            for way in ways_in(service):
                server.script.append(REFUSAL)
                embedder.clear_cache()
                with pytest.raises(AdkMemoryError) as raised:
                    await way()
                errors += traceback.TracebackException.from_exception(raised.value, limit=0).format()
                await way()
        await ours.memory.add(INTAKE, namespace=NAMESPACE, metadata=MemoryMetadata(author="Marla Okonkwo", custom=DATA))
        async with a2a_server(Agent(name="peer", model=ScriptedModel())) as peer:
            await converse(ours, sessions, peer, audit.append)
        revealed = [result.entry for result in await ours.memory.search(INTAKE, namespace=NAMESPACE)]
        extractor = LLMExtractor(llm=LiteLlm("openai/fake", **access))
        await distill_to_semantic(revealed, into=ours.memory, extractor=extractor, namespace=NAMESPACE)
        for service in (ours, bank, sessions):
            await service.close()

    finished = spans.get_finished_spans()
    our_spans = [span for span in finished if span.name.startswith("adk_memory.")]
    # ADK's own DEBUG logs and spans show the live conversation, as the agent's model sees it.
    logs = [
        record
        for record in caplog.records
        if not record.name.startswith("google_adk") or record.levelno > logging.DEBUG
    ]
    carrying_text = {
        "embedder": str([request.body for request in hosted.requests if "embeddings" in request.path]),
        "extractor": str([request.body for request in hosted.requests if "chat" in request.path]),
        "vertex": vertex.wire,
        "remote agent": peer.wire,
    }
    carrying_none = {
        "logs": "\n".join(map(logging.Formatter().format, logs)),
        "errors": "".join(errors),
        "spans": "".join(span.to_json() for span in our_spans),
        "audit": repr(audit),
    }
    ways_out = {**carrying_text, **carrying_none, "terminal": "".join(capfd.readouterr())}
    assert [(way, value) for way, text in ways_out.items() for value in SOUGHT if value in text.lower()] == []
    assert on_disk(tmp_path, [*SOUGHT, "penicillin"]) == ["penicillin"]

    assert all("penicillin" in text for text in carrying_text.values())
    assert all(carrying_none.values())
    assert {event.action for event in audit} >= {"write", "delegate"}
    adk_traces = {span.context.trace_id for span in finished if span.name.startswith("invoke_agent")}
    inside_adk = {span.name for span in our_spans if span.context.trace_id in adk_traces}
    assert inside_adk >= {f"adk_memory.{name}" for name in ("redact", "embed", "save", "search")}
    assert all(isinstance(value, int) for span in our_spans for value in span.attributes.values())


@pytest.mark.parametrize(
    "settings",
    [
        {"ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN": "1"},
        {"ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN": "1", "ADK_TELEMETRY_IGNORE_RUN_CONFIG": "1"},
        {"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_AND_EVENT"},
    ],
    ids=["older schema", "locked", "content"],
)
@pytest.mark.parametrize("is_covered", [True, False])
async def test_adks_spans(spans, monkeypatch, settings, is_covered):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    clerk = AgentTool(Agent(name="clerk", model=ScriptedModel(default=INTAKE)), include_plugins=False)
    agent = Agent(name="nurse", model=ScriptedModel(script=[tool_call("clerk", request=INTAKE)]), tools=[clerk])
    await say(make_runner(agent, plugins=[MemoryPlugin(MemoryConfig(cover_storage=is_covered))]), INTAKE)
    assert ("Okonkwo" in "".join(span.to_json() for span in spans.get_finished_spans())) is not is_covered
