"""What the model is sent after months of talk, with the real models. Everyone here is made up."""

import re
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from google.adk import Agent
from google.adk.events import Event
from google.adk.memory import InMemoryMemoryService

from adk_memory import MemoryConfig, MemoryPlugin, MemorySearchFilter, create_memory_service, load_memory
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import (
    make_event,
    make_runner,
    make_session,
    message,
    recall,
    remembered,
    say,
    tell,
    text_of,
    tool_results,
)
from tests.support.vectors import on_disk

ALLERGY = "I'm allergic to sesame."
SMALL_TALK = [
    ("How long do eggs keep?", "About three weeks in the fridge."),
    ("What is the capital of Peru?", "Lima."),
    ("How do I get a wine stain out of linen?", "Blot it, then soak it in cold water with salt."),
    ("Explain offside to me.", "An attacker may not be behind the last defender when the ball is passed."),
    ("Why is the sky blue?", "Air scatters short wavelengths most."),
    ("How many ounces are in a pound?", "Sixteen."),
]


@pytest.fixture
async def service(tmp_path):
    service = create_memory_service(f"sqlite:///{tmp_path}/memory.db", privacy="reversible")
    for number, turns in enumerate(SMALL_TALK):
        await tell(service, *turns, "Thanks!", "Got it.", days_ago=30 + 25 * number)
    yield service
    await service.close()


async def sent(service, *turns, state=None, **config):
    """The last request of a new conversation, in which the user and the agent take turns."""
    model = ScriptedModel(script=list(turns[1::2]))
    plugin = MemoryPlugin(MemoryConfig(save=False, **config))
    runner = make_runner(Agent(name="agent", model=model), memory=service, plugins=[plugin])
    for text in turns[::2]:
        await say(runner, text, state_delta=state)
    return model.last_prompt


async def test_the_profile_and_no_more_is_sent_when_nothing_is_relevant(service):
    await tell(service, ALLERGY, "Noted.", days_ago=300)
    prompt = await sent(service, "Translate hello into French.")
    assert ALLERGY in prompt
    assert f"{date.today():%Y-%m-%d}" in prompt
    assert "<recalled_context>" not in prompt
    assert ALLERGY not in await sent(service, "Translate hello into French.", profile=False)


async def test_each_request_begins_with_the_one_before_though_the_user_tells_more(service):
    await tell(service, ALLERGY, days_ago=300)
    model = ScriptedModel()
    runner = make_runner(Agent(name="agent", model=model), memory=service, plugins=[MemoryPlugin()])
    for text in ["Hello.", "I have asthma.", ALLERGY, "What could I cook?"]:
        await say(runner, text)
    requests = [[text_of(content) for content in request.contents] for request in model.requests]
    assert ALLERGY in requests[0][0]
    assert all(requests[-1][: len(earlier)] == earlier for earlier in requests)


async def test_a_small_budget_keeps_the_allergy(service):
    await tell(service, "I prefer window seats.", "Noted.", "I work as a baker.", "Noted.", ALLERGY, days_ago=300)
    prompt = await sent(service, "Translate hello into French.", max_profile_tokens=15)
    assert ALLERGY in prompt
    assert "baker" not in prompt
    assert "window" not in prompt
    assert "More is on record" in prompt


async def test_a_relatives_fact_is_shown_as_theirs(service):
    await tell(service, ALLERGY, "Noted.", "My mother is allergic to codeine.", days_ago=300)
    own, hers = (await sent(service, "Hello.")).split("About mother, who is not the user:")
    assert (ALLERGY in own, "codeine" in own, "codeine" in hers) == (True, False, True)


@pytest.mark.parametrize("follow_up", ["Yes, go ahead.", "What do you suggest?", "ok and then?"])
async def test_a_follow_up_recalls_on_the_topic_at_hand(service, follow_up):
    await tell(service, "The boiler showed fault F28 on Sunday.", "That is an ignition fault.", days_ago=90)
    assert "F28" in await sent(service, "Hi.", "Hello. Shall we look into your boiler?", follow_up)
    assert "F28" not in await sent(service, "Hi.", "Hello. Shall we do a crossword?", follow_up)


async def test_a_question_after_a_long_paste_is_searched(service):
    await tell(service, "The boiler showed fault F28 on Sunday.", days_ago=90)
    paste = "The committee approved the minutes and adjourned until spring. " * 300
    assert "F28" in await sent(service, f"{paste}\n\nAnyway, which fault did my boiler show?")


async def test_a_bare_answer_comes_with_its_question_and_no_acknowledgement(service):
    turns = ["I need a refill.", "What dose of omeprazole did the pharmacy give you?", "20 mg", "Got it."]
    await tell(service, *turns, days_ago=60)
    prompt = await sent(service, "What was the omeprazole dose?", profile=False)
    assert f"20 mg\n (in answer to) {turns[1]}" in prompt
    assert "Got it." not in prompt
    assert set(await recall(service, "omeprazole dose")) >= set(turns[1:3])
    assert "Got it." not in await recall(service, "got it")


async def test_the_users_words_lead_and_yet_a_long_reply_is_found_and_cut(service):
    padding = "A good mattress depends on weight, posture and habit, and a mattress should be tried in a shop. " * 9
    reply = f"{padding}For your back I recommend the Dormaflex hybrid. {padding}"
    await tell(service, "My mattress sags in the middle.", reply, days_ago=60)
    assert (await recall(service, "my mattress"))[0] == "My mattress sags in the middle."
    prompt = await sent(service, "What did you recommend for my back?")
    assert "Dormaflex" in prompt
    assert len(prompt) < len(reply)


async def test_what_was_replaced_never_goes_without_its_successor(service):
    await tell(service, "My rent is 700 a month.", "Noted.", days_ago=200)
    await tell(service, "The landlord has put the rent up to 820.", "I'm sorry to hear that.", days_ago=20)
    prompt = await sent(service, "Is 700 a month a fair rent?", profile=False, max_memories=1)
    assert "no longer holds) My rent is 700" in prompt
    assert re.search(rf"\(since then, {date.today() - timedelta(20)}\) .*put the rent up to 820", prompt)


async def test_a_message_recalls_what_bears_on_it_in_no_word_of_its_own(service):
    await tell(service, "I avoid caffeine.", "Noted.", days_ago=4)
    assert "caffeine" in await sent(service, "Recommend an energy drink.", profile=False)


async def test_dates_are_the_users_own(service):
    at = datetime(2024, 5, 1, 23, 30, tzinfo=UTC)
    await service.add_session_to_memory(make_session(make_event("I fainted at the market.", timestamp=at.timestamp())))
    for zone, day in [("Asia/Tokyo", 2), ("America/Lima", 1)]:
        prompt = await sent(service, f"What happened on {day} May 2024?", state={"user:time_zone": zone})
        assert f"(2024-05-0{day}, user) I fainted" in prompt
        assert f"{datetime.now(ZoneInfo(zone)):%A, %Y-%m-%d}" in prompt


@pytest.mark.parametrize("asked", ["My weight from 4 to 9 June 2024?", "¿Mi peso entre el 4 y el 9 de junio de 2024?"])
async def test_a_range_gets_all_its_days_in_order(service, asked):
    days = [make_event(f"I weighed {60 + n} kg.", timestamp=datetime(2024, 6, n, 12).timestamp()) for n in range(1, 28)]
    await service.add_session_to_memory(make_session(*days))
    weights = [int(each) - 60 for each in re.findall(r"weighed (\d+)", await sent(service, asked, profile=False))]
    assert [day for day in weights if 4 <= day <= 9] == [4, 5, 6, 7, 8, 9]


async def test_two_speakers_who_say_the_same_are_both_recalled(service):
    said = [Event(author=who, content=message("I cannot come on Friday.")) for who in ("Ines Prado", "Olek Wrona")]
    await service.add_session_to_memory(make_session(*said))
    prompt = await sent(service, "Who cannot come on Friday?", profile=False)
    assert "Ines Prado) I cannot come" in prompt
    assert "Olek Wrona) I cannot come" in prompt


async def test_a_recap_gets_the_conversation_that_it_means(service):
    await tell(service, "Help me plan the vegetable beds.", "Beans go by the fence.", days_ago=7)
    await tell(service, "Let's draft the toast for the wedding.", "We still need an ending.", days_ago=0.001)
    await tell(service, "Where did we leave off?", "At the toast.")
    latest = await sent(service, "Where did we leave off?")
    assert "still need an ending" in latest
    assert "Beans" not in latest
    last_week = await sent(service, "What did we discuss last week?")
    assert "Beans go by the fence" in last_week
    assert "still need an ending" not in last_week


async def test_a_confidence_is_marked_and_not_held_back(service):
    await tell(service, "Please keep this between us: I take methadone every day.", days_ago=100)
    prompt = await sent(service, "Can I take a sleeping pill?")
    assert re.search(r"confided\) .*methadone", prompt)
    assert "do not bring it up otherwise" in prompt


async def test_a_filter_limits_recall_the_profile_and_the_tools(service):
    for topic, text in [("invoices", "The invoice for the roof was 900."), ("health", f"{ALLERGY} The roof leaks.")]:
        await service.add_events_to_memory(
            app_name="app", user_id="u", events=[make_event(text)], custom_metadata={"topic": topic}
        )
    model = ScriptedModel(script=[tool_call("load_memory", query="roof")])
    config = MemoryConfig(
        save=False, filter=lambda context: MemorySearchFilter(custom={"topic": context.state["desk"]})
    )
    agent = Agent(name="agent", model=model, tools=[load_memory])
    runner = make_runner(agent, memory=service, plugins=[MemoryPlugin(config)])
    events = await say(runner, "What about the roof?", state_delta={"desk": "invoices"})
    assert "was 900" in text_of(model.requests[0].contents[0])
    assert "was 900" in str(tool_results(events))
    assert "sesame" not in model.last_prompt
    assert "leaks" not in model.last_prompt


async def test_a_filter_by_time_and_author(service):
    await tell(service, "The roof leaks.", "A roofer can seal the roof.", days_ago=9)
    await tell(service, "The roof is mended.", days_ago=1)

    async def found(**filter):
        response = await service.search_memory(
            app_name="app", user_id="u", query="roof", filter=MemorySearchFilter(**filter)
        )
        return [text_of(memory.content) for memory in response.memories]

    assert await found(author="agent") == ["A roofer can seal the roof."]
    assert await found(author="user", until=datetime.now(UTC) - timedelta(5)) == ["The roof leaks."]


def book_appointment() -> dict:
    return {"specialty": "podiatry", "patient_name": "Marla Okonkwo", "phone": "937-555-0142"}


def get_weather() -> dict:
    return {"outlook": "drizzle"}


async def test_the_results_of_the_named_tools_are_remembered_redacted(service, tmp_path):
    model = ScriptedModel(script=[[tool_call("book_appointment"), tool_call("get_weather")], "Done."])
    agent = Agent(name="agent", model=model, tools=[book_appointment, get_weather])
    plugin = MemoryPlugin(MemoryConfig(remember_tools=["book_appointment"]))
    await say(make_runner(agent, memory=service, plugins=[plugin]), "Please see to it.")
    assert on_disk(tmp_path, ["podiatry", "drizzle", "Okonkwo", "555-0142"]) == ["podiatry"]
    assert "podiatry, patient name: Marla Okonkwo" in await sent(service, "Which appointment did you book?")


async def test_saving_the_whole_session_keeps_a_remembered_result(service):
    model = ScriptedModel(script=[tool_call("book_appointment"), "Done."])
    plugin = MemoryPlugin(MemoryConfig(remember_tools=["book_appointment"]))
    runner = make_runner(Agent(name="agent", model=model, tools=[book_appointment]), memory=service, plugins=[plugin])
    await say(runner, "Please see to it.")
    session = await runner.session_service.get_session(app_name="app", user_id="u", session_id="s")
    await service.add_session_to_memory(session)
    assert sum("podiatry" in text for text in await remembered(service)) == 1


async def test_a_service_that_does_not_redact_is_given_no_tool_results(caplog):
    foreign, plugin = InMemoryMemoryService(), MemoryPlugin(MemoryConfig(remember_tools=["book_appointment"]))
    agent = Agent(name="agent", model=ScriptedModel(script=[tool_call("book_appointment")]), tools=[book_appointment])
    await say(make_runner(agent, memory=foreign, plugins=[plugin]), "Please see to it.")
    assert "remember_tools= needs" in caplog.text
    assert await recall(foreign, "podiatry") == []
