"""What the user, the model and the tools each see. Everyone here is made up."""

import re
from datetime import date, timedelta

import pytest
from google.adk import Agent
from google.adk.apps.app import EventsCompactionConfig
from google.adk.plugins.global_instruction_plugin import GlobalInstructionPlugin
from google.adk.sessions import InMemorySessionService
from google.adk.tools.agent_tool import AgentTool
from google.genai import types
from pydantic import BaseModel

from adk_memory import MemoryConfig, MemoryPlugin, PrivacyPolicy, RedactingSessionService, load_memory
from adk_memory.adk.shield.instructions import ADVICE
from adk_memory.errors import RedactionError
from adk_memory.privacy import redaction
from adk_memory.privacy.detect.detector import Detector
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import make_event, make_runner, recall, reply, say, stored_session, tell, text_of, tool_results
from tests.support.vectors import INTAKE, PLANTED

PHONE = "937-555-0142"


def tag(kind, request):
    return re.search(rf"\[{kind}_\w{{6}}\]", str(request.contents))[0]


def seen(*models):
    """The planted values that any request held."""
    sent = repr([(request.contents, request.config.system_instruction) for each in models for request in each.requests])
    return [value for value in PLANTED if value in sent.lower()]


def shielded(model, memory=None, *, sessions=None, config=None, **agent):
    plugin = MemoryPlugin(MemoryConfig(**{"shield": True, **(config or {})}))
    return make_runner(Agent(name="desk", model=model, **agent), memory=memory, sessions=sessions, plugins=[plugin])


@pytest.fixture
def send_text():
    def send_text(to: str) -> dict:
        send_text.sent.append(to)
        return {"sent_to": to, "holder": "Marla Okonkwo"}

    send_text.sent = []
    return send_text


@pytest.mark.parametrize("privacy", ["reversible", "pseudonymize", "redact", "off"])
async def test_every_way_to_the_model_is_covered(open_replica, send_text, privacy):
    def add_a_note(callback_context, llm_request):
        llm_request.append_instructions(["The caller is Marla Okonkwo."])

    await tell(memory := open_replica(privacy=privacy), INTAKE)
    script = [tool_call("load_memory", query="allergic"), lambda r: tool_call("send_text", to=tag("PHONE", r))]
    model = ScriptedModel(script=[*script, lambda r: f"Sent, **{tag('PERSON', r)[1:-1]}**."])
    runner = shielded(
        model,
        memory,
        config={"pinned": ["Her SSN is 536-90-4399."]},
        instruction="Serve {who}.",
        tools=[send_text, load_memory],
        before_model_callback=add_a_note,
        output_key="answer",
    )
    events = await say(runner, f"I'm Marla Okonkwo. Text {PHONE} my allergies.", state_delta={"who": "Marla Okonkwo"})
    assert seen(model) == []
    assert "penicillin" in model.last_prompt
    assert send_text.sent == [PHONE]
    assert "Never guess" not in repr(model.requests)
    assert reply(events) == (await stored_session(runner)).state["answer"] == "Sent, **Marla Okonkwo**."
    assert len(set(re.findall(r"\[PERSON_\w+", str(model.requests[-1].contents)))) == 1


@pytest.mark.parametrize(("privacy", "sent"), [("reversible", [PHONE]), ("pseudonymize", [])])
async def test_a_recalled_value_reaches_a_tool_only_if_it_was_sealed(open_replica, send_text, privacy, sent):
    await tell(open_replica(privacy=privacy), INTAKE)
    model = ScriptedModel(script=[lambda r: tool_call("send_text", to=tag("PHONE", r))])
    events = await say(shielded(model, open_replica(privacy=privacy), tools=[send_text]), "Text my phone.")
    assert send_text.sent == sent
    assert seen(model) == []
    assert (
        ("Ask the user" in str(tool_results(events)))
        == ("(withheld)" in text_of(model.requests[0].contents[0]))
        == (not sent)
    )
    assert f"({date.today()}, user)" in model.last_prompt


async def test_a_bare_answer_stays_hidden_when_it_is_recalled_or_repeated(open_replica):
    await tell(open_replica(privacy="reversible"), "I need to unlock it.", "What is your PIN?", "9046")
    model = ScriptedModel(script=[tool_call("load_memory", query="PIN"), lambda r: f"It is {tag('SECRET', r)}"])
    runner = shielded(model, open_replica(privacy="reversible"), tools=[load_memory])
    assert reply(await say(runner, "What was my PIN?")) == "It is 9046"
    await say(runner, "So I key in 9046 and wait?")
    assert "9046" not in model.last_prompt


async def test_a_pseudonym_does_not_open_for_someone_who_types_it(open_replica, send_text):
    model = ScriptedModel(
        script=[lambda r: "ok", *[lambda r: [tag("PHONE", r), tool_call("send_text", to=tag("PHONE", r))]]]
    )
    runner = shielded(model, open_replica(privacy="reversible"), tools=[send_text])
    await say(runner, INTAKE)
    events = await say(runner, f"Text {tag('PHONE', model.requests[0])}.", user="other")
    assert PHONE not in repr(events)
    assert send_text.sent == []


async def test_a_tool_gets_only_its_types(send_text):
    script = [lambda r, kind=kind: tool_call("send_text", to=tag(kind, r)) for kind in ("PERSON", "PHONE")]
    runner = shielded(ScriptedModel(script=script), tools=[send_text], config={"tool_types": {"*": {"PHONE"}}})
    refused, _ = tool_results(await say(runner, INTAKE))
    assert "type PERSON" in refused["error"]
    assert send_text.sent == [PHONE]


async def test_a_date_comes_with_a_hint_unless_the_policy_shows_it(open_replica):
    hint = f"({(soon := date.today() + timedelta(3)):%A}, in 3 days)"
    day, model = f"{soon:%B %d}", ScriptedModel(script=[lambda r: f"See you on {tag('DATE', r)} {hint}."])
    assert reply(await say(shielded(model), f"Book me in on {day}.")) == f"See you on {day}."
    assert hint in model.last_prompt
    assert day not in model.last_prompt

    memory = open_replica(policy=PrivacyPolicy(visible={"DATE"}))
    await say(shielded(model, memory), f"Book me in on {day}.")
    assert day in model.last_prompt
    assert day not in str(await recall(memory, "book"))


@pytest.mark.parametrize("pair", [("Inés Peña", "Ines Pena"), ("jo.ann@example.org", "jo-ann@example.org")])
async def test_two_values_that_look_alike_stay_two(send_text, pair):
    def calls(request):
        return [tool_call("send_text", to=each) for each in re.findall(r"\[\w+\]", text_of(request.contents[0]))]

    await say(shielded(ScriptedModel(script=[calls]), tools=[send_text]), "Write to {} and also to {}.".format(*pair))
    assert send_text.sent == list(pair)


OWN = "You are Wilma at Alder Surgery in Tacoma. For emergencies give 253-555-0188."


@pytest.mark.parametrize("given", ["instruction", "global_instruction", "static_instruction", "description", "plugin"])
async def test_the_developers_words_go_through_and_what_is_filled_in_does_not(given):
    model, plugins = ScriptedModel(), [GlobalInstructionPlugin(OWN)] * (given == "plugin")
    options = {"instruction": "{who} of Tacoma has chart {mrn}. Call 253-555-0199."}
    options |= {} if plugins else {given: f"{OWN} {options.get(given, '')}"}
    agent = Agent(name="Wilma", model=model, sub_agents=[Agent(name="Ingrid", description="Ask Dr. Roth.")], **options)
    runner = make_runner(agent, plugins=[MemoryPlugin(MemoryConfig(shield=True)), *plugins])
    await say(runner, "I'm Ingrid Aas, from Tacoma.", state_delta={"who": "Wilma Okonkwo", "mrn": "48213"})
    for words in [OWN, '"Wilma"', "`Ingrid`", "Ask Dr. Roth.", "] of Tacoma has chart [MRN_", "Call 253-555-0199."]:
        assert words in model.last_prompt
    assert not re.search("Wilma Ok|Okonkwo|48213|I'm Ingrid|from Tacoma", model.last_prompt)


async def test_an_instruction_from_a_function_is_covered_but_for_todays_date():
    await say(shielded(model := ScriptedModel(), instruction=lambda _: f"Today is {date.today()}. {INTAKE}"), "Hello.")
    assert seen(model) == []
    assert f"Today is {date.today()}." in model.last_prompt


@pytest.mark.parametrize("has_cache", [False, True])
async def test_the_advice_on_tags_is_among_the_contents_if_a_cache_holds_the_instruction(has_cache):
    config = types.GenerateContentConfig(cached_content="cachedContents/made-up" if has_cache else None)
    await say(shielded(model := ScriptedModel(), generate_content_config=config), "Hello.")
    assert (ADVICE in text_of(model.requests[0].contents[0])) == has_cache


async def test_a_structured_answer_stays_valid():
    class Answer(BaseModel):
        secret: str

    model = ScriptedModel(script=[lambda r: f'{{"secret": "{tag("SECRET", r)}"}}'])
    runner = shielded(model, output_schema=Answer, output_key="answer")
    await say(runner, "My password is fern\\31x")
    assert (await stored_session(runner)).state["answer"] == {"secret": "fern\\31x"}


@pytest.mark.parametrize("way", ["transfer", "tool", "tool without plugins"])
async def test_other_agents_are_shielded_too(way):
    inner = ScriptedModel(script=[lambda r: f"Found {tag('PERSON', r)}."])
    clerk = Agent(name="clerk", model=inner, instruction="Her number is {phone}.")
    if way == "transfer":
        outer, agent = (
            ScriptedModel(script=[tool_call("transfer_to_agent", agent_name="clerk")]),
            {"sub_agents": [clerk]},
        )
    else:
        ask = [
            lambda r: tool_call("clerk", request=f"Look up {tag('PERSON', r)}."),
            lambda r: f"Found {tag('PERSON', r)}.",
        ]
        outer, agent = ScriptedModel(script=ask), {"tools": [AgentTool(clerk, include_plugins=way == "tool")]}
    assert reply(await say(shielded(outer, **agent), INTAKE, state_delta={"phone": PHONE})) == "Found Marla Okonkwo."
    assert inner.requests
    assert seen(outer, inner) == []


async def test_another_replica_goes_on_with_the_same_prefix_and_the_signed_parts_as_written(open_replica, send_text):
    def signed(request):
        thought = types.Part(text=f"Tobias would text {tag('PHONE', request)}.", thought=True, thought_signature=b"1")
        call = tool_call("send_text", to=tag("PHONE", request)[1:-1]).model_copy(update={"thought_signature": b"2"})
        written.extend([thought, call])
        return [thought, call]

    written, model, sessions = (
        [],
        ScriptedModel(script=[signed, lambda r: f"Done, {tag('PERSON', r)}."]),
        InMemorySessionService(),
    )
    for text in [INTAKE, "Thanks."]:
        await say(shielded(model, open_replica(), sessions=sessions, tools=[send_text], config={"inject": False}), text)
    _, before, after = (request.contents for request in model.requests)
    assert after[: len(before)] == before
    assert seen(model) == []
    assert [(part.text, part.function_call and part.function_call.args) for part in after[1].parts] == [
        (part.text, part.function_call and part.function_call.args) for part in written
    ]


async def test_each_text_is_scanned_once(monkeypatch):
    scanned, detect = [], redaction.detect_many
    monkeypatch.setattr(redaction, "detect_many", lambda texts, **kw: scanned.extend(texts) or detect(texts, **kw))
    runner = shielded(ScriptedModel(script=[f"Answer {n}." for n in range(20)]))
    for number in range(20):
        await say(runner, f"Question {number} for Marla Okonkwo.")
    assert len(scanned) == len(set(scanned)) > 20


async def test_what_compaction_cuts_or_summarises_is_covered(open_replica):
    model = ScriptedModel(default=lambda r: f"About {tag('PERSON', r)}.")
    plugin = MemoryPlugin(MemoryConfig(shield=True, max_history_tokens=300))
    summaries = EventsCompactionConfig(compaction_interval=3, overlap_size=0)
    runner = make_runner(Agent(name="desk", model=model), plugins=[plugin], events_compaction_config=summaries)
    for number in range(7):
        await say(runner, f"{'So. ' * number}{INTAKE} " * 5)
    [summary, _] = [e.actions.compaction for e in (await stored_session(runner)).events if e.actions.compaction]
    assert text_of(summary.compacted_content) == "About Marla Okonkwo."
    assert seen(model) == []
    assert not re.search("937-|536-|Okon", repr(model.requests))


async def test_nothing_is_sent_if_redaction_fails(monkeypatch):
    monkeypatch.setattr(Detector, "detect", lambda _, text, *more: int(text))
    with pytest.raises(RedactionError) as raised:
        await say(shielded(model := ScriptedModel()), f"{INTAKE} Again.")
    assert model.requests == []
    assert "Marla" not in str(raised.value)


async def test_a_message_past_the_limit_is_refused_unread_and_the_conversation_goes_on(monkeypatch):
    def export() -> dict:
        return {"rows": ["row " * 1000] * 300}

    scanned, detect = [], redaction.detect_many
    monkeypatch.setattr(redaction, "detect_many", lambda texts, **kw: scanned.extend(texts) or detect(texts, **kw))
    runner = shielded(model := ScriptedModel(script=[tool_call("export")]), tools=[export])
    [refusal] = await say(runner, "Long. " * 100_000, "Longer. " * 60_000)
    assert (refusal.error_code, model.requests) == ("SHIELD_MESSAGE_TOO_LONG", [])
    assert "1,000,000" in refusal.error_message
    assert reply(await say(runner, "Export it.")) == "ok"
    assert model.last_prompt.count("was not sent") == 2
    assert max(map(len, scanned)) < 1000


async def test_what_is_not_chosen_is_never_sealed(open_replica):
    policy, inner = PrivacyPolicy(restore={"PERSON"}), InMemorySessionService()
    await tell(open_replica(privacy="reversible", policy=policy), INTAKE, "Fine. " * 200 + f"Allergic: {INTAKE}")
    sessions = RedactingSessionService(inner, privacy="reversible", policy=policy)
    session = await sessions.create_session(app_name="app", user_id="u", session_id="s", state={"intake": INTAKE})
    await sessions.append_event(session, make_event(INTAKE))

    restarted = await RedactingSessionService(inner, privacy="reversible").get_session(
        app_name="app", user_id="u", session_id="s"
    )
    texts = [
        *await recall(open_replica(privacy="reversible"), "allergic"),
        restarted.state["intake"],
        text_of(restarted.events[0].content),
    ]
    assert [[value for value in PLANTED if value in text.lower()] for text in texts] == [["marla", "okonkwo"]] * 4
