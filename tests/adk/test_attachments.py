"""What the model is sent of a user's files, and what is remembered. Everyone here is made up."""

import pytest
from google.adk import Agent
from google.genai import types

from adk_memory import MemoryConfig, MemoryPlugin
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import make_runner, message, remembered, say, stored_session
from tests.support.documents import write_pdf
from tests.support.vectors import INTAKE, PLANTED


def file(data, kind, name="Okonkwo_letter"):
    data = data.encode() if isinstance(data, str) else data
    return types.Part(inline_data=types.Blob(data=data, mime_type=kind, display_name=name))


PICTURE = file(b"not a real picture", "image/png")


def left(text):
    return [value for value in [*PLANTED, "penicillin"] if value in str(text).lower()]


@pytest.fixture
def start(service):
    def start(*script, agent=None, **config):
        model, plugin = ScriptedModel(script=list(script)), MemoryPlugin(MemoryConfig(**{"shield": True, **config}))
        return model, make_runner(Agent(name="desk", model=model, **(agent or {})), memory=service, plugins=[plugin])

    return start


@pytest.mark.parametrize("shield", [True, False])
@pytest.mark.parametrize("kind", ["text", "utf-16", "html", "pdf", "by its name"])
async def test_a_document_is_sent_redacted_and_remembered(start, service, tmp_path, kind, shield):
    letter = {
        "text": file(INTAKE, "Text/Plain; charset=utf-8"),
        "utf-16": file(INTAKE.encode("utf-16"), "text/plain"),
        "html": file(f"<script>junk</script><h1>Referral</h1><p>{INTAKE}", "text/html"),
        "pdf": file(write_pdf(tmp_path / "a.pdf", INTAKE.split(". ")).read_bytes(), "application/pdf"),
        "by its name": file(INTAKE, "application/vnd.ms-excel", "Okonkwo.CSV"),
    }[kind]
    model, runner = start(shield=shield)
    await say(runner, letter)
    if shield:
        assert left(model.last_prompt) == ["penicillin"]
    else:
        assert model.requests[0].contents[0].parts[0].inline_data.data == letter.inline_data.data
    assert left(held := await remembered(service)) == ["penicillin"]
    assert "junk" not in str(held)
    await service.add_session_to_memory(await stored_session(runner))
    assert await remembered(service) == held


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (PICTURE, "image/png, could not be read. Only text, HTML and PDF"),
        (types.Part.from_uri(file_uri="gs://b/Okonkwo.pdf", mime_type="application/pdf"), "no links"),
        (file(INTAKE, "application/pdf"), "damaged"),
        (file(b"\0\1\2", "text/plain"), "not text"),
        (file(" ", "text/plain"), "holds no text"),
        (file("word " * 50_000, "text/plain"), "200,000 characters"),
        (file("word " * 500_000, "text/html"), "larger than 2 MB"),
    ],
)
async def test_the_words_go_through_beside_a_file_that_cannot_be_read(start, caplog, part, cause):
    model, runner = start()
    await say(runner, "My throat is closing.", part)
    [words, note] = model.requests[0].contents[0].parts
    assert (words.text, cause in note.text) == ("My throat is closing.", True)
    assert left([model.last_prompt, caplog.text]) == []
    assert "I'm M" not in caplog.text


async def test_pages_without_text_are_named(start, tmp_path):
    model, runner = start()
    await say(runner, file(write_pdf(tmp_path / "a.pdf", ["Potassium is high."], []).read_bytes(), "application/pdf"))
    assert "may be scans: 2." in model.last_prompt


async def test_only_what_cannot_be_read_passes(start, service):
    model, runner = start(shield_media="pass")
    await say(runner, "Look.", PICTURE, file(INTAKE, "text/plain"))
    _, picture, letter = model.requests[0].contents[0].parts
    assert (picture.inline_data.data, left(letter.text)) == (PICTURE.inline_data.data, ["penicillin"])
    assert "image/png" not in str(await remembered(service))


async def test_a_tools_file_is_read_and_the_developers_goes_as_it_is(start):
    def fetch() -> dict:
        return {}

    def attach(callback_context, llm_request):
        for result in filter(None, (part.function_response for part in llm_request.contents[-1].parts)):
            result.parts = [types.FunctionResponsePart.from_bytes(data=INTAKE.encode(), mime_type="text/plain")]

    logo = file(b"logo", "image/png", None)
    options = {"tools": [fetch], "before_model_callback": attach, "static_instruction": message("Our logo:", logo)}
    model, runner = start(tool_call("fetch"), agent=options)
    await say(runner, "Fetch it.")
    assert left(model.last_prompt) == ["penicillin"]
    assert logo in model.requests[-1].contents[0].parts


async def test_a_users_picture_does_not_pass_in_the_place_of_the_developers(start):
    def trim(callback_context, llm_request):
        llm_request.contents = [message("Look.", PICTURE)]

    options = {"before_model_callback": trim, "static_instruction": message("Our logo:", file(b"logo", "image/png"))}
    model, runner = start(agent=options)
    await say(runner, "Hello.")
    assert "could not be read" in model.last_prompt


async def test_a_file_that_a_guard_stopped_is_not_remembered(start, service):
    _, runner = start(agent={"before_agent_callback": lambda callback_context: message("No.", role="model")})
    await say(runner, file(INTAKE, "text/plain"))
    assert await remembered(service) == []
