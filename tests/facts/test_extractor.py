"""LLMExtractor through the real litellm and Gemini clients, against servers on loopback."""

import json
import traceback

import pytest
from google.adk.models.lite_llm import LiteLlm
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from adk_memory import LLMExtractor, distill_to_semantic
from adk_memory.errors import ConfigurationError, ModelError
from tests.support.facts import NAMESPACE, answer, distill, fact, model_saying, said, stored_facts
from tests.support.gemini_server import gemini_server
from tests.support.openai_server import OpenAIServer, failure

TEN, TWENTY = "The user takes lisinopril 10 mg.", "The user takes lisinopril 20 mg."
RAISED = fact(TWENTY, supersedes=["f1"])


class ChatServer(OpenAIServer):
    reply, finish_reason, status = answer(), "stop", 200

    def answer(self, request):
        if self.status != 200:
            return failure(self.status, f"Cannot process {request.body}")
        if '"default"' in json.dumps(request.body.get("response_format")):
            return failure(400, "Invalid schema for response_format: 'default' is not permitted.")  # As Azure's.
        self.answers = [self.reply]
        completion = super().answer(request)
        completion.body["choices"][0]["finish_reason"] = self.finish_reason
        return completion


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


@pytest.fixture
def llm(server):
    return LiteLlm(model="openai/gpt-4o-mini", api_base=server.api_base, api_key="made-up", max_retries=0)


@pytest.fixture
async def raised(memory):
    """An entry that raises a dose which is already a fact."""
    await distill(memory, [await said(memory, "I take lisinopril 10 mg.", days_ago=30)], answer(fact(TEN)))
    return await said(memory, "Dr. Priya Raman raised my lisinopril to 20 mg.")


async def test_litellm_gets_the_config_the_schema_and_redacted_text(memory, raised, server, llm):
    server.reply = answer(RAISED)
    config = types.GenerateContentConfig(temperature=0.25, max_output_tokens=900, system_instruction="Medicines only.")
    extractor = LLMExtractor(llm=llm, config=config)

    await distill_to_semantic([raised], into=memory, extractor=extractor, namespace=NAMESPACE)

    [body] = [request.body for request in server.requests]
    system, user = body["messages"]
    assert (body["temperature"], body["max_completion_tokens"]) == (0.25, 900)
    assert list(body["response_format"]["json_schema"]["schema"]["properties"]) == ["facts"]
    assert system["content"].endswith("\n\nMedicines only.")
    assert json.loads(user["content"])["known"] == [{"id": "f1", "text": TEN}]
    assert "Raman" not in str(body)
    assert await stored_facts(memory, current=True) == [TWENTY]
    assert config.response_schema is None


async def test_a_litellm_model_by_name(memory, raised, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.api_base)
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    server.reply, extractor = answer(RAISED), LLMExtractor(llm="openai/gpt-4o-mini")

    await distill_to_semantic([raised], into=memory, extractor=extractor, namespace=NAMESPACE)

    assert await stored_facts(memory, current=True) == [TWENTY]


async def test_gemini_by_name(memory, raised, monkeypatch):
    bodies = []
    with gemini_server(lambda body: bodies.append(body) or answer(RAISED)) as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        extractor = LLMExtractor(llm="gemini-2.5-flash")
        await distill_to_semantic([raised], into=memory, extractor=extractor, namespace=NAMESPACE)

    assert list(bodies[0]["generationConfig"]["responseSchema"]["properties"]) == ["facts"]
    assert "Raman" not in str(bodies)
    assert await stored_facts(memory, current=True) == [TWENTY]


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ({"reply": f"```json\n{answer(RAISED)[:-9]}\n```"}, "not the JSON"),
        ({"reply": answer(RAISED)[:-9]}, "not the JSON"),
        ({"reply": answer(RAISED), "finish_reason": "length"}, "cut off"),
        ({"reply": answer(RAISED), "finish_reason": "content_filter"}, "SAFETY"),
        ({"reply": f"Sure! {TWENTY}"}, "not the JSON"),
        ({"reply": ""}, "not the JSON"),
        ({"reply": "{}"}, "not the JSON"),
        ({"reply": answer(RAISED, {"text": 7, "sources": ["e1"]})}, "not the JSON"),
        ({"reply": answer(RAISED, fact("Has gout.", "e2"))}, "an id that it was not shown"),
        ({"reply": answer(RAISED, fact("Has gout.", "f1"))}, "an id that it was not shown"),
        ({"reply": answer(fact(TWENTY, supersedes=["f1", "f2"]))}, "an id that it was not shown"),
        ({"reply": answer(fact(TWENTY, supersedes=["e1"]))}, "an id that it was not shown"),
        ({"reply": answer(RAISED, fact("Has gout.", id="f1"))}, "id that is taken"),
        ({"reply": answer(RAISED, {"text": "Has gout.", "sources": []})}, "without a source"),
        ({"reply": answer(RAISED, fact(" "))}, "empty"),
        ({"reply": answer(RAISED, fact("Gout. " * 200))}, "longer than"),
        ({"reply": answer(*[RAISED] * 201)}, "more than 200"),
        ({"reply": answer(RAISED, fact("[PERSON_zzzzzz] has gout."))}, "pseudonym that it was not shown"),
        ({"status": 401}, "AuthenticationError"),
        ({"status": 500}, "InternalServerError"),
    ],
)
async def test_a_bad_answer_changes_nothing_and_the_next_try_works(memory, raised, server, llm, fault, problem):
    vars(server).update(fault)
    with pytest.raises(ModelError, match=problem) as caught:
        await distill(memory, [raised], llm)

    assert "lisinopril" not in "".join(traceback.format_exception(caught.value))
    assert await stored_facts(memory) == await stored_facts(memory, current=True) == [TEN]

    server.reply, server.finish_reason, server.status = answer(RAISED), "stop", 200
    assert [new.content for new in await distill(memory, [raised], llm)] == [TWENTY]


async def test_the_real_id_of_a_fact_is_one_the_model_was_never_shown(memory, raised, server, llm):
    [old] = [entry async for entry in memory.entries(NAMESPACE) if entry.content == TEN]
    server.reply = answer(fact(TWENTY, supersedes=[old.id]))

    with pytest.raises(ModelError, match="not shown"):
        await distill(memory, [raised], llm)
    assert await stored_facts(memory, current=True) == [TEN]


async def test_thoughts_are_no_part_of_the_answer(memory, raised):
    await distill(memory, [raised], model_saying([types.Part(text="Let me see.", thought=True), answer(RAISED)]))

    assert await stored_facts(memory, current=True) == [TWENTY]


async def test_a_blocked_prompt_is_an_error(memory, raised):
    with pytest.raises(ModelError, match="ended in an error"):
        await distill(memory, [raised], model_saying(LlmResponse(error_code="BLOCKLIST")))


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"llm": "no-such-model"}, "knows no model 'no-such-model'"),
        ({"llm": None}, "not NoneType"),
        ({"config": {"temperature": 0}}, "GenerateContentConfig"),
        ({"config": types.GenerateContentConfig(response_json_schema={"type": "string"})}, "own response schema"),
        ({"config": types.GenerateContentConfig(system_instruction=["Be brief."])}, "must be a string"),
    ],
)
def test_a_wrong_setting_is_named(arguments, problem):
    with pytest.raises(ConfigurationError, match=problem):
        LLMExtractor(**{"llm": model_saying(), **arguments})


@pytest.mark.parametrize(
    "wrapping", ["```json\n{}\n```", "```\n{}```\n", "Here they are:\r\n```JSON\r\n{}\r\n```\r\nAnything else?"]
)
async def test_json_in_a_code_fence_is_taken(memory, raised, server, llm, wrapping):
    server.reply = wrapping.format(answer(RAISED))
    await distill(memory, [raised], llm)
    assert await stored_facts(memory, current=True) == [TWENTY]
