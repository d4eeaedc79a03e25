"""The console's answer is compared with what a real Runner sends its model."""

import re
import sqlite3
from contextlib import closing

import pytest
from google.adk import Agent

from adk_memory import LocalEmbedder, MemoryPlugin
from adk_memory.errors import EmbeddingError
from adk_memory.testing import ScriptedModel
from tests.console.visitor import MARLA, held, texts
from tests.support.adk import make_runner, say

TALKS = [
    ["How much warfarin do I take?"],
    ["What did Dr. Feldman change?"],
    ["Who painted Guernica?"],
    ["What did we talk about last time?"],
    ["My knee hurts again.", "Shall I look up what we did before?", "Yes, please."],
    ["I'm allergic to penicillin. It gives me hives.", "I see.", "Which antibiotic can I take?"],
    KNEE_THEN_WARFARIN := ["Tell me about my knee.", "It was sore after a fall.", "And what dose of warfarin am I on?"],
    ["I stopped taking warfarin.", "I see.", "Who drives me?", "Your daughter.", "What is my MRN?"],
]


async def sent_by_a_runner(service, talk):
    """With the plugin's defaults, so it saves each turn."""
    model = ScriptedModel(script=talk[1::2])
    runner = make_runner(Agent(name="agent", model=model), memory=service, plugins=[MemoryPlugin()], app="clinic")
    session = await runner.session_service.create_session(**MARLA)
    for message in talk[::2]:
        await say(runner, message, user=session.user_id, session=session.id)
    await runner.close()
    return "\n".join(part.text for content in model.requests[-1].contents for part in content.parts[1:])


async def tried(visitor, talk, **more):
    earlier = "\r\n".join(f"{'Agent' if n % 2 else 'User'}: {text}" for n, text in enumerate(talk[:-1]))
    return await visitor.read(f"{await visitor.person()}/recall", message=talk[-1], earlier=earlier, **more)


def sent(page):
    return "\n".join(texts(page, "#sent pre"))


@pytest.mark.parametrize(
    ("service", "talks"),
    [("reversible", TALKS), ("pseudonymize", TALKS[1::5]), ("redact", TALKS[-1:])],
    indirect=["service"],
)
async def test_it_shows_exactly_what_the_model_is_sent(service, visitor, talks, open_service, tmp_path):
    for number, talk in enumerate(talks):
        with closing(sqlite3.connect(tmp_path / "memory.db")) as db:
            db.execute("VACUUM INTO ?", [str(own := tmp_path / f"{number}.db")])
        real = await sent_by_a_runner(open_service(f"sqlite:///{own}"), talk)
        shown = sent(await tried(visitor, talk))
        if service.memory.redactor.mode != "reversible":
            assert shown == real, talk
            continue
        assert sent(await tried(visitor, talk, reveal="")) == real, talk
        assert re.fullmatch(".+".join(map(re.escape, re.split(r"\[[A-Z]+_\w{6}\]", shown))), real), talk
        assert not [word for word in ("Okonkwo", "4471902", "555-0132", "Adaeze", "1961") if word in shown]


async def test_what_an_earlier_message_brought_counts_as_sent(visitor):
    page = await tried(visitor, KNEE_THEN_WARFARIN, expected="fell on the stairs")
    assert "fell on the stairs" in sent(page)
    assert texts(page, "#expected .reason .badge") == ["Sent"]


async def test_the_agent_may_speak_first_and_the_user_twice(visitor):
    earlier = "Agent: Hello.\nAgent: How can I help?\nUser: It is about my knee."
    page = await visitor.read(f"{await visitor.person()}/recall", earlier=earlier, message="Is it booked?")
    assert "physiotherapy" in sent(page)


async def test_an_expected_memory_is_found_as_people_type_it(visitor):
    url = f"{await visitor.person()}/recall"
    for typed, held_as in {
        "Feldman": "Dr. [PERSON_",
        "knees": "knee",
        "“my warfarin”": "warfarin",
        "allergies": "llerg",
    }.items():
        found = texts(await visitor.read(url, message="Hello.", expected=typed), "#expected .text")
        assert found
        assert all(held_as in text for text in found)


async def test_an_outage_is_not_shown_as_an_empty_request(visitor, monkeypatch):
    async def fail(*_):
        raise EmbeddingError("The embedder is down.")

    monkeypatch.setattr(LocalEmbedder, "aembed_query", fail)
    assert not (await visitor.read(f"{await visitor.person()}/recall", 503, message="My knee?")).select("#sent")


async def test_a_second_try_asks_the_embedder_only_for_what_was_typed(visitor, monkeypatch):
    await tried(visitor, ["Hello."])
    asked, real = [], LocalEmbedder.aembed_query
    monkeypatch.setattr(LocalEmbedder, "aembed_query", lambda self, text: asked.append(text) or real(self, text))
    await tried(visitor, ["Who painted Guernica?"])
    assert asked == ["Who painted Guernica?"]


async def test_a_memory_is_called_sent_only_if_it_is(visitor):
    url, verdicts = f"{await visitor.person()}/recall", set()
    for words in ("thank", "knee", "eat", "penicillin", "got it", "Riverside"):
        page = await visitor.read(url, message="How much warfarin do I take?", expected=words)
        for row in page.select("#expected li:has(.text)"):
            last_sentence = re.split(r"(?<=[a-z]{2}\.) ", row.select_one(".text").text)[-1]
            verdicts.add(verdict := row.select_one(".reason .badge").text)
            assert (verdict == "Sent") == (last_sentence in page.select_one("#sent").text)
    assert verdicts == {"Sent", "Left out"}


async def test_trying_it_reveals_nothing_and_leaves_no_trace(service, visitor):
    before = await held(service)
    page = await tried(visitor, ["I like quinces.", "Good.", "What is my name?"])
    assert "[PERSON_" in page.select_one("#sent").text
    assert "Okonkwo" not in page.text
    assert await held(service) == before
    assert set(texts(await visitor.read("/activity"), "tbody th")) == {"Read", "Search"}


async def test_a_pseudonym_is_found_whole_and_never_by_a_chance_part(visitor):
    url = f"{await visitor.person()}/memories"
    [text] = texts(await visitor.read(url, words="daughter"))
    pseudonym, suffix = re.search(r"\[PERSON_(\w+)\]", text).group(0, 1)
    for words in (pseudonym, suffix):
        assert texts(await visitor.read(url, words=words)) == [text]
    assert texts(await visitor.read(url, words=f"daughter {suffix[:5]}")) == []
