"""What the turn before, and what was removed before, add to detection. Everyone here is made up."""

import pytest
from google.adk import Agent
from google.adk.sessions import InMemorySessionService
from presidio_analyzer import Pattern, PatternRecognizer

from adk_memory import MemoryPlugin, PrivacyPolicy, RedactingSessionService, create_memory_service
from adk_memory.testing import ScriptedModel
from tests.support.adk import make_event, make_runner, make_session, remembered, say, tell, text_of
from tests.support.mem0_server import Mem0Server
from tests.support.vectors import WordEmbedder
from tests.support.vertex_server import VertexServer, open_bank

USER = {"app_name": "app", "user_id": "u"}
ANSWERS = [
    ("Could you read out the number on your hospital card?", "60413", False),
    ("Please type the four digits that you use at the cash machine.", "9046", False),
    ("And who is calling?", "joy", False),
    ("¿Cuál es su número de historia?", "60413", False),
    ("How many miles has the car done?", "60413", True),
    ("What do you hope to feel?", "joy", True),
    ("What is your PIN?", "no idea", True),
]


@pytest.fixture
async def open_service(tmp_path):
    opened = []

    def open_(uri=f"sqlite:///{tmp_path}/memory.db"):
        opened.append(create_memory_service(uri, embedder=WordEmbedder()))
        return opened[-1]

    yield open_
    for service in opened:
        await service.close()


@pytest.mark.parametrize(("question", "answer", "stays"), ANSWERS)
async def test_the_question_labels_a_bare_answer_in_memory_and_in_the_session(open_service, question, answer, stays):
    memory, inner = open_service(), InMemorySessionService()
    agent = Agent(name="desk", model=ScriptedModel(script=[question]))
    runner = make_runner(agent, memory=memory, sessions=RedactingSessionService(inner), plugins=[MemoryPlugin()])
    for text in ["Hello.", answer]:
        await say(runner, text)
    session = await inner.get_session(**USER, session_id="s")
    assert (answer in await remembered(memory)) == stays
    assert (text_of(session.events[2].content) == answer) == stays


async def test_the_question_may_have_been_saved_by_another_process(open_service):
    for event in [make_event("What is your PIN?", author="desk"), make_event("9046")]:
        await (service := open_service()).add_events_to_memory(**USER, session_id="s", events=[event])
    assert (await remembered(service))[1].startswith("[SECRET_")


@pytest.mark.parametrize("store", ["sqlite", "lancedb"])
async def test_what_one_process_removed_another_removes(open_service, tmp_path, store):
    first, second = (open_service(f"{store}:///{tmp_path}/store") for _ in range(2))
    await tell(second, "Hello.")
    await tell(first, "My sister is Hope Vexley, my MRN is 60413, and my password is fernleaf.")
    await tell(second, "I hope so. Hope it rains.", "ok", "I walked 60413 steps. See vexley2.txt and fernleaf.")
    await tell(second, "I walked 60413 steps.", user="other")
    texts = " ".join(await remembered(second, namespace="adk/app/u"))
    assert [each for each in ["60413", "vexley", "fernleaf", "I hope so. Hope it"] if each in texts] == [
        "I hope so. Hope it"
    ]
    assert await remembered(second, namespace="adk/app/other") == ["I walked 60413 steps."]


async def test_so_it_does_on_hosted_back_ends(monkeypatch):
    with Mem0Server() as mem0, VertexServer() as vertex:
        for name, value in mem0.environment.items():
            monkeypatch.setenv(name, value)
        for server, open_ in [(mem0, lambda: create_memory_service("mem0://")), (vertex, lambda: open_bank(vertex))]:
            for number, text in enumerate(["My MRN is 60413.", "I walked 60413 steps."]):
                await (service := open_()).add_session_to_memory(make_session(text, id=str(number)))
                await service.close()
            assert "i walked" in server.wire.lower()
            assert "60413" not in server.wire


@pytest.mark.parametrize(("score", "spreads"), [(0.4, False), (0.6, True)])
async def test_only_a_sure_finding_spreads(tmp_path, score, spreads):
    badge = PatternRecognizer("BADGE", patterns=[Pattern("badge", r"(?<=wears )\d+", score)])
    options = {"embedder": WordEmbedder(), "policy": PrivacyPolicy(entities=[], recognizers=[badge])}
    first, second = (create_memory_service(f"sqlite:///{tmp_path}/memory.db", **options) for _ in range(2))
    await tell(first, "She wears 60413.")
    for service in (first, second):
        await tell(service, "I walked 60413 steps.")
    texts = await remembered(second)
    assert sorted("60413" in text for text in texts) == [False, not spreads, not spreads]
    await first.close()
    await second.close()


async def test_a_name_does_not_spread_to_a_medicine(open_service):
    service = open_service()
    await tell(service, "My neighbour is Mrs. Sulfa Vexley.")
    await tell(service, "I am allergic to sulfa and penicillin.", "It is in vexley.txt.")
    texts = " ".join(await remembered(service))
    assert [word for word in ["Sulfa", "to sulfa", "vexley"] if word in texts] == ["to sulfa"]


async def test_a_value_of_several_words_is_known_to_another_process(open_service):
    for value, first, second in [
        ("Broken Arrow", '{"city": "Broken Arrow"}', "Mend the broken arrow."),
        ("blue fern leaf", 'My password is "blue fern leaf".', "Draw a blue fern leaf."),
    ]:
        await tell(open_service(), first)
        await tell(service := open_service(), second)
        assert value.lower() not in " ".join(await remembered(service)).lower()
