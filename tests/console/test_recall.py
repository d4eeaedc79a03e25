"""The console's answer is compared with what a real Runner sends its model."""

import re

import pytest
from google.adk import Agent

from adk_memory import MemoryConfig, MemoryPlugin
from adk_memory.testing import ScriptedModel
from tests.console.visitor import held, texts
from tests.support.adk import make_event, make_runner, say, text_of

TALKS = [
    ["How much warfarin do I take?"],
    ["What did Dr. Feldman change?"],
    ["Who painted Guernica?"],
    ["What did we talk about last time?"],
    ["My knee hurts again.", "Shall I look up what we did before?", "Yes, please."],
    ["I'm allergic to penicillin. It gives me hives.", "I see.", "Which antibiotic can I take?"],
]


async def sent_by_a_runner(service, talk):
    model, (*earlier, message) = ScriptedModel(), talk
    plugin = MemoryPlugin(MemoryConfig(save=False))
    runner = make_runner(Agent(name="agent", model=model), memory=service, plugins=[plugin], app="clinic")
    session = await runner.session_service.create_session(app_name="clinic", user_id="patient-1042")
    for number, text in enumerate(earlier):
        event = make_event(text, author="agent" if number % 2 else "user", invocation_id="earlier")
        await runner.session_service.append_event(session, event)
    await say(runner, message, user=session.user_id, session=session.id)
    [request] = model.requests
    assert text_of(request.contents[-1]).startswith(message)
    return "\n".join(part.text for content in request.contents for part in content.parts[1:])


@pytest.mark.parametrize("service", ["reversible", "pseudonymize", "redact", "off"], indirect=True)
async def test_it_shows_exactly_what_the_model_is_sent(service, visitor):
    url = f"{await visitor.person()}/recall"
    reveal = {"reveal": ""} if service.memory.redactor.mode == "reversible" else {}
    for talk in TALKS:
        earlier = "\r\n".join(f"{'Agent' if n % 2 else 'User'}: {text}" for n, text in enumerate(talk[:-1]))
        page = await visitor.read(url, message=talk[-1], earlier=earlier, **reveal)
        assert page.select_one("#sent").text == await sent_by_a_runner(service, talk), talk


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
    page = await visitor.read(f"{await visitor.person()}/recall", message="What is my name? I like quinces.")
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
