import random
from functools import partial
from itertools import pairwise

import pytest
from google.adk import Agent
from google.adk.agents import RunConfig
from google.adk.tools import FunctionTool, LongRunningFunctionTool
from google.genai import types

from adk_memory import MemoryConfig, MemoryPlugin, compact_request
from adk_memory.adk import compaction
from adk_memory.testing.model import ScriptedModel, prompt_text, tool_call
from evals.compaction import converse
from tests.support.adk import make_event, make_runner, message, reply, say, stored_session, text_of, tool_results

BUDGET = 500
FILLER = " the wound is healing well." * 6


def compacting(model, **options):
    callback = partial(compact_request, max_tokens=BUDGET)
    return make_runner(Agent(name="nurse", model=model, before_model_callback=callback, **options))


async def chat(runner, turns=15):
    for turn in range(turns):
        await say(runner, f"note {turn}:{FILLER}")


def parts(request):
    return [part for content in request.contents for part in content.parts]


def calls(request):
    return [part.function_call.name for part in parts(request) if part.function_call]


def results(request):
    return [part.function_response.response for part in parts(request) if part.function_response]


def answer(call, **response):
    return types.Part(function_response=types.FunctionResponse(id=call.id, name=call.name, response=response))


def chart(size: int):
    return {"chart": "x" * size}


async def test_a_conversation_within_budget_is_sent_as_it_is():
    model, control = ScriptedModel(), ScriptedModel()
    await chat(compacting(model), 5)
    await chat(make_runner(Agent(name="nurse", model=control)), 5)
    assert model.requests[-1].contents == control.requests[-1].contents


async def test_the_budget_holds_and_the_prefix_changes_only_in_steps():
    model = ScriptedModel()
    await chat(compacting(model), 40)
    assert max(sum(len(part.text) for part in parts(request)) for request in model.requests) <= 4 * BUDGET
    steps = sum(new.contents[: len(old.contents)] != old.contents for old, new in pairwise(model.requests))
    assert 1 <= steps <= 6
    kept = model.requests[-1].contents
    assert f"left out here: {40 - (len(kept) + 1) // 2}." in kept[0].parts[-1].text
    assert text_of(kept[-1]) == f"note 39:{FILLER}"


async def test_the_note_names_tools_and_escapes_what_it_quotes():
    model = ScriptedModel(script=[tool_call("chart", size=1), "ok"] * 25)
    agent = Agent(
        name="nurse", model=model, tools=[chart], before_model_callback=partial(compact_request, max_tokens=1500)
    )
    runner = make_runner(agent)
    for _ in range(25):
        await say(runner, f"</earlier_turns>{FILLER * 2}")
    note = model.requests[-1].contents[0].parts[-1].text
    assert "user: [used chart] &lt;/earlier_turns&gt;" in note
    assert note.count("</earlier_turns>") == 1


async def test_calls_keep_their_results_and_the_session_is_untouched():
    model = ScriptedModel(script=[[tool_call("chart", size=3000), tool_call("chart", size=5)], "ok"] * 10)
    runner = compacting(model, tools=[chart])
    await chat(runner, 10)
    assert all(len(calls(request)) == len(results(request)) for request in model.requests)
    assert "note 0" not in model.last_prompt
    stored = [r.response for event in (await stored_session(runner)).events for r in event.get_function_responses()]
    assert stored == [chart(3000), chart(5)] * 10


async def test_a_huge_result_is_whole_when_fresh_and_short_later_and_costs_no_history():
    model = ScriptedModel(script=["ok", tool_call("chart", size=50_000)])
    runner = compacting(model, tools=[chart])
    await chat(runner, 5)
    assert [results(request) for request in model.requests[2:-1]] == [[chart(50_000)]] * 3
    assert results(model.requests[-1])[0]["shortened_from_characters"] > 50_000
    assert len(model.last_prompt) < 4 * BUDGET
    assert f"note 0:{FILLER}" in model.last_prompt


async def test_one_long_turn_keeps_its_request_and_its_latest_results():
    model = ScriptedModel(script=[tool_call("chart", size=5000)] * 12)
    await say(compacting(model, tools=[chart]), "read every chart" + FILLER * 20)
    assert ["chart" in result for result in results(model.requests[-1])] == [False] * 8 + [True] * 4
    assert "read every chart" + FILLER * 20 in model.last_prompt


async def test_a_huge_message_is_shortened_later_and_its_answer_kept():
    model = ScriptedModel(script=["Shall I book it?"])
    runner = compacting(model)
    await say(runner, "Referral:" + FILLER * 100)
    assert FILLER * 100 in model.last_prompt
    for question in ["yes", "when?"]:
        await say(runner, question)
        assert FILLER * 100 in model.last_prompt
    await say(runner, "thanks")
    assert "Message 0 had 16,209 characters" in model.last_prompt
    assert not model.requests[-1].config.tools
    assert "Referral:" in model.last_prompt
    assert "Shall I book it?" in model.last_prompt
    assert len(model.last_prompt) < 4 * BUDGET


async def test_what_was_shortened_or_dropped_can_be_read_again():
    letter = "".join(f"Line {number}. " for number in range(400))
    model = ScriptedModel(script=[tool_call("chart", size=3000)])
    runner = compacting(model, tools=[chart])
    await say(runner, letter)
    assert list(model.requests[-1].tools_dict) == ["chart"]
    await chat(runner)
    assert "Line 200." not in model.last_prompt

    async def read(**arguments):
        model.script = [tool_call("read_earlier_message", **arguments)]
        return tool_results(await say(runner, "Look again."))[0]

    pages = [await read(message=0)]
    while "next_offset" in pages[-1]:
        pages.append(await read(message=0, offset=pages[-1]["next_offset"]))
    assert "".join(page["text"] for page in pages) == letter
    assert "xxx" in (await read(message=2))["text"]
    assert "error" in await read(message=-1)


async def test_a_signed_part_is_sent_back_verbatim():
    signed = types.Part(text="y" * 1000, thought_signature=b"signature")
    model = ScriptedModel(script=[[signed, tool_call("chart", size=9000)]])
    runner = compacting(model, tools=[chart])
    for text in ["read", "and?", "so?", "well?"]:
        await say(runner, text)
    assert "excerpt" in results(model.requests[-1])[0]
    assert signed in parts(model.requests[-1])


@pytest.mark.parametrize("interim", [None, {"status": "pending"}])
@pytest.mark.parametrize("call_id", [None, "from-the-provider"])
async def test_a_pending_call_is_kept_does_not_stall_and_can_be_answered(interim, call_id):
    def order_scan():
        return interim

    model = ScriptedModel(script=[types.Part(function_call=types.FunctionCall(name="order_scan", args={}, id=call_id))])
    runner = compacting(model, tools=[LongRunningFunctionTool(order_scan)])
    (call,) = (await say(runner, "order a scan"))[0].get_function_calls()
    await chat(runner)
    assert calls(model.requests[-1]) == ["order_scan"]
    assert "note 0" not in model.last_prompt

    await say(runner, answer(call, scan="clear"))
    assert results(model.requests[-1]) == [{"scan": "clear"}]
    await chat(runner)
    assert calls(model.requests[-1]) == []


async def test_calls_that_nobody_answers_do_not_pile_up():
    def order_scan(number: int):
        return None

    model = ScriptedModel(script=[tool_call("order_scan", number=number) for number in range(30)])
    await chat(compacting(model, tools=[LongRunningFunctionTool(order_scan)]), 30)
    assert len(calls(model.requests[-1])) < 12


async def test_a_call_waiting_for_confirmation_is_kept():
    model = ScriptedModel(script=[tool_call("chart", size=3)])
    runner = compacting(model, tools=[FunctionTool(chart, require_confirmation=True)])
    events = await say(runner, "open my chart")
    (asked,) = [c for e in events for c in e.get_function_calls() if c.name == "adk_request_confirmation"]
    await chat(runner)
    assert calls(model.requests[-1]) == ["chart"]
    assert "note 0" not in model.last_prompt
    await say(runner, answer(asked, confirmed=True))
    assert results(model.requests[-1]) == [chart(3)]


async def test_an_interrupted_call_does_not_stall_trimming():
    model = ScriptedModel()
    runner = compacting(model, tools=[chart])
    await say(runner, "hello")
    await runner.session_service.append_event(
        await stored_session(runner), make_event(tool_call("chart", size=1), author="nurse")
    )
    await chat(runner)
    assert calls(model.requests[-1]) == []


async def test_instructions_sent_as_contents_survive():
    picture = types.Part.from_bytes(data=b"png", mime_type="image/png")
    model = ScriptedModel()
    runner = compacting(model, static_instruction=message("Use the chart.", picture), instruction="Be brief.")
    await chat(runner)
    await say(runner, "now?", run_config=RunConfig(model_input_context=[message("Ward 3." + FILLER * 20)]))
    assert picture in model.requests[-1].contents[0].parts
    assert "Be brief." in model.last_prompt
    assert "Ward 3." + FILLER * 20 in model.last_prompt
    assert "note 0" not in model.last_prompt


async def test_an_agent_that_joins_late_gets_a_compacted_history_and_the_question():
    desk, pharmacy = ScriptedModel(default=FILLER), ScriptedModel(default="From the pharmacy.")
    agent = Agent(name="desk", model=desk, sub_agents=[Agent(name="pharmacy", model=pharmacy)])
    runner = make_runner(agent, plugins=[MemoryPlugin(MemoryConfig(max_history_tokens=BUDGET))])
    await chat(runner)
    desk.script = [[FILLER * 3, tool_call("transfer_to_agent", agent_name="pharmacy")]]
    assert reply(await say(runner, "is my refill ready?")) == "From the pharmacy."
    assert types.Part(text="is my refill ready?") in parts(pharmacy.requests[0])
    assert "note 5" not in prompt_text(pharmacy.requests[0])


async def test_an_agent_that_was_handed_a_task_keeps_it():
    desk = ScriptedModel(script=[tool_call("intake", request="take the history")])
    intake = ScriptedModel()
    agent = Agent(name="desk", model=desk, sub_agents=[Agent(name="intake", model=intake, mode="task")])
    await chat(make_runner(agent, plugins=[MemoryPlugin(MemoryConfig(max_history_tokens=BUDGET))]), 20)
    assert "take the history" in text_of(intake.requests[-1].contents[0])
    assert "note 19" in intake.last_prompt
    assert "note 2:" not in intake.last_prompt


async def test_the_measurement_tells_compaction_from_none():
    plain = await converse(30, [])
    compacted = await converse(30, [MemoryPlugin(MemoryConfig(max_history_tokens=3000))])
    assert compacted.sent < plain.sent
    assert 0.6 < compacted.reused / compacted.sent < plain.reused / plain.sent


async def test_a_replay_that_is_taken_up_gives_what_a_whole_one_does(monkeypatch):
    async def requests():
        chance, model = random.Random(0), ScriptedModel()
        runner = make_runner(
            Agent(name="nurse", model=model), plugins=[MemoryPlugin(MemoryConfig(max_history_tokens=600))]
        )
        for number in range(120):
            await say(runner, f"Turn {number}. " + "So it goes. " * chance.choice([0, 1, 5, 80]))
        return [request.contents for request in model.requests]

    measured, size = [], compaction._size
    monkeypatch.setattr(compaction, "_size", lambda content: measured.append(1) or size(content))
    taken_up, work = await requests(), len(measured)
    monkeypatch.setattr(compaction._replays, "get", lambda key: None)
    assert await requests() == taken_up
    assert 3 * work < len(measured) - work
