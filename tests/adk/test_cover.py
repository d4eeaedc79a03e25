"""The plugin alone keeps what ADK stores out of the clear, and the app does not notice. The people are made up."""

import copy
import io
import os
import textwrap
from contextlib import AsyncExitStack
from datetime import date

import cloudpickle
import pytest
from google.adk import Agent, Runner
from google.adk.agents import RunConfig
from google.adk.apps import App
from google.adk.artifacts import FileArtifactService
from google.adk.artifacts.artifact_util import get_artifact_uri
from google.adk.cli.utils.local_storage import PerAgentDatabaseSessionService, PerAgentFileArtifactService
from google.adk.plugins.save_files_as_artifacts_plugin import SaveFilesAsArtifactsPlugin
from google.adk.sessions import BufferedSessionService, DatabaseSessionService, InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.adk.tools import AgentTool
from google.genai import types

from adk_memory import MemoryConfig, MemoryPlugin, RedactingSessionService, erase_user, export_user
from adk_memory.errors import ConfigurationError, ModelError, RedactionError, UnsupportedError
from adk_memory.privacy import redaction
from adk_memory.privacy.detect.detection import clear_detection_cache
from adk_memory.privacy.detect.detector import Detector
from adk_memory.testing.model import ScriptedModel, tool_call
from tests.requests.places import Export, OtherSessionService, traces
from tests.support.adk import say, stored_session, text_of
from tests.support.bucket import Bucket
from tests.support.servers import adk_server, say_over_http
from tests.support.vertex_sessions import VertexSessions

NAME, PHONE = "Tobias Lindqvist", "614-555-0187"
SAID = f"I'm {NAME}, phone {PHONE}. I am allergic to penicillin."
PLANTED = ["Tobias", "Lindqvist", "lindqvist", PHONE]
USER = {"app_name": "app", "user_id": "u"}
IDS = {**USER, "session_id": "s"}
LETTER = types.Part(inline_data=types.Blob(data=SAID.encode(), mime_type="text/plain", display_name="lindqvist.txt"))
NEW_KEY = "another-key-for-tests-0123456789abcdef"


def start(sessions=None, files=None, memory=None, *, model=None, plugins=(), app="app", tools=(), **config):
    agent = Agent(name="desk", model=model or ScriptedModel(), tools=list(tools), output_key="reply")
    return Runner(
        app=App(name=app, root_agent=agent, plugins=[*plugins, MemoryPlugin(MemoryConfig(**config))]),
        session_service=sessions or InMemorySessionService(),
        artifact_service=files,
        memory_service=memory,
        auto_create_session=True,
    )


@pytest.fixture
def sqlite(tmp_path):
    return lambda: SqliteSessionService(f"{tmp_path}/sessions.db")


@pytest.fixture(params=["sqlite", "database", "per agent", "buffered"])
async def open_sessions(request, tmp_path, sqlite):
    """Each call opens the same database anew, as another replica would."""
    openers = {
        "sqlite": sqlite,
        "database": lambda: DatabaseSessionService(f"sqlite+aiosqlite:///{tmp_path}/sessions.db"),
        "per agent": lambda: PerAgentDatabaseSessionService(agents_root=tmp_path),
        "buffered": lambda: BufferedSessionService(sqlite()),
    }
    async with AsyncExitStack() as closing:

        def open_():
            closing.push_async_callback((opened := openers[request.param]()).close)
            return opened

        yield open_


async def test_a_new_replica_has_all_of_a_session_that_no_disk_has(open_sessions, open_service, tmp_path):
    seen = []

    def chart(tool_context) -> dict:
        seen.append((tool_context.state["user:name"], tool_context.state["phone"]))
        return {"patient": NAME, "rows": [f"{NAME}, visit {number}" for number in range(100)]}

    sessions = open_sessions()
    await sessions.create_session(**IDS, state={"user:name": NAME, "phone": PHONE})  # Before there is a Runner.
    model = ScriptedModel(script=[tool_call("chart"), f"Hello, {NAME}.", tool_call("chart")])
    async with start(sessions, memory=open_service(), model=model, tools=[chart]) as runner:
        events = await say(runner, SAID, LETTER)
    assert traces(tmp_path, [*PLANTED, "penicillin"]) == ["penicillin"]

    replica = start(sessions := open_sessions(), memory=open_service(), model=model, tools=[chart])
    session = await sessions.get_session(**IDS)
    assert session.state == {"user:name": NAME, "phone": PHONE, "reply": f"Hello, {NAME}."}
    assert (session.events[0].content.parts[1], session.events[1:]) == (LETTER, events)
    await say(replica, "Again.")
    assert seen == [(NAME, PHONE)] * 2
    assert (SAID in model.last_prompt, "visit 99" in model.last_prompt) == (True, True)


async def test_state_comes_back_as_it_does_with_no_cover(sqlite):
    state = {
        "who": types.Blob(display_name=NAME),
        "born": date(1961, 3, 5),
        "raw": NAME.encode(),
        PHONE: {1: (2, None)},
    }
    found = []
    for id in ("bare", "covered"):
        await say(
            runner := start(sqlite(), cover_storage=id == "covered"), "Hello.", session=id, state_delta=dict(state)
        )
        found.append((await stored_session(runner, session=id)).state)
    assert found[0] == found[1]


async def test_a_session_from_before_goes_on(sqlite, tmp_path):
    await say(start(sqlite(), cover_storage=False), SAID, state_delta={"user:name": NAME})
    assert traces(tmp_path, [PHONE]) == [PHONE]
    runner = start(sqlite(), model=(model := ScriptedModel()))
    await say(runner, "My sister is Greta Halvorsen.")
    assert (SAID in model.last_prompt, (await stored_session(runner)).state["user:name"]) == (True, NAME)
    assert traces(tmp_path, ["Halvorsen"]) == []


async def test_the_mode_is_the_one_that_the_store_records(sqlite, open_service, tmp_path):
    await open_service(privacy="redact").memory.add("Hello.", namespace="n")
    sessions, memory, model = sqlite(), open_service(), ScriptedModel()
    for text in [SAID, "Who am I?"]:  # A Runner for each request.
        await say(start(sessions, memory=memory, model=model), text)
    assert SAID in model.last_prompt
    assert traces(tmp_path, [*PLANTED, '"sealed"']) == []
    assert "I'm [PERSON]" in text_of((await stored_session(start(sqlite(), memory=memory))).events[0].content)


async def test_off_covers_nothing(sqlite, open_service, tmp_path):
    runner = start(sqlite(), files := FileArtifactService(tmp_path), open_service(privacy="off"), save=False)
    await say(runner, SAID)
    await files.save_artifact(**IDS, filename="lindqvist.txt", artifact=LETTER)
    assert traces(tmp_path, PLANTED) == PLANTED


@pytest.mark.parametrize("around", [lambda service: service, BufferedSessionService])
async def test_an_explicit_wrapper_keeps_its_own_mode(sqlite, tmp_path, around):
    async with start(around(RedactingSessionService(sqlite()))) as runner:
        await say(runner, SAID, state_delta={"name": NAME})
    assert traces(tmp_path, [*PLANTED, '"sealed"', '"held"']) == ['"held"']


async def test_another_app_on_the_same_service_is_left_as_it_is(sqlite):
    start(sessions := sqlite())
    await sessions.create_session(app_name="other", user_id="u", session_id="s", state={"name": NAME})
    assert (await sqlite().get_session(app_name="other", user_id="u", session_id="s")).state == {"name": NAME}


async def test_a_service_that_is_given_to_the_runner_later_is_covered(sqlite, tmp_path):
    await say(start(sqlite()), SAID)
    runner = start(model=(model := ScriptedModel()))
    runner.session_service = sqlite()
    await say(runner, f"Still {NAME}.")
    assert (SAID in model.last_prompt, traces(tmp_path, PLANTED)) == (True, [])


async def test_a_generated_key_will_do_only_on_this_machine(sqlite, monkeypatch):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    await say(start(sqlite()), SAID)
    assert text_of((await stored_session(start(sqlite()))).events[0].content) == SAID
    with Bucket() as bucket:
        runner = start(remote := OtherSessionService(), files := bucket.service())
        for write in [
            say(runner, SAID),
            remote.create_session(**USER, state={"name": NAME}),
            files.save_artifact(**IDS, filename="a", artifact=LETTER),
        ]:
            with pytest.raises(ConfigurationError, match="ADK_MEMORY_KEY"):
                await write
        assert ((await remote.list_sessions(**USER)).sessions, bucket.objects) == ([], {})
    monkeypatch.setenv("K_SERVICE", "clinic")
    with pytest.raises(ConfigurationError, match="ADK_MEMORY_KEY"):
        await say(start(sqlite()), SAID)


async def test_without_the_detector_the_turn_goes_on_and_only_ciphertext_is_stored(sqlite, tmp_path, monkeypatch):
    def broken(*_, **__):
        raise ModelError("No model.")

    monkeypatch.setattr(redaction, "detect_many", broken)
    await say(start(sqlite()), SAID, state_delta={"name": NAME, PHONE: 1})
    assert traces(tmp_path, [*PLANTED, "penicillin"]) == []
    session = await stored_session(start(sqlite()))
    assert (text_of(session.events[0].content), session.state[PHONE]) == (SAID, 1)


async def test_each_text_meets_the_detector_once(sqlite, service, monkeypatch):
    read, detect = [], Detector.detect
    monkeypatch.setattr(Detector, "detect", lambda self, text, *rest: read.append(text) or detect(self, text, *rest))
    clear_detection_cache()
    replies, answer = ["What is your record number?", f"Thank you, {NAME}."], "4471902"
    runner = start(sqlite(), memory=service, model=ScriptedModel(script=list(replies)))
    for text in [SAID, answer]:
        await say(runner, text)
    assert [read.count(text) for text in [SAID, answer, *replies]] == [1] * 4


async def test_vertex_sessions():
    with VertexSessions() as vertex:
        start(sessions := vertex.service())
        await sessions.create_session(**IDS, state={"name": NAME}, ttl="86400s", display_name=f"Call with {NAME}")
        await say(start(sessions), SAID)
        await say(runner := start(vertex.service(), model=(model := ScriptedModel())), "Who am I?")
        assert (SAID in model.last_prompt, (await stored_session(runner)).state) == (
            True,
            {"name": NAME, "reply": "ok"},
        )
    assert [value for value in ["lindqvist", PHONE, "penicillin", "86400s"] if value in vertex.wire] == [
        "penicillin",
        "86400s",
    ]


@pytest.fixture(params=["folder", "per agent", "bucket"])
def file_store(request, tmp_path):
    """Opens it anew, and tells which of the planted values it holds."""
    if request.param == "bucket":
        with Bucket() as bucket:
            yield bucket.service, lambda: [value for value in PLANTED if value in repr(bucket.objects)]
        return
    per_agent = request.param == "per agent"
    yield (
        lambda: PerAgentFileArtifactService(agents_root=tmp_path) if per_agent else FileArtifactService(tmp_path),
        lambda: traces(tmp_path, PLANTED),
    )


async def test_files_are_encrypted_with_their_names_and_metadata(file_store):
    open_files, leaks = file_store
    names = ["user:lindqvist.txt", f"scans/{NAME} {'é' * 150}.txt"]

    async def keep(tool_context) -> dict:
        await tool_context.save_artifact(names[0], LETTER, {"patient": NAME})
        for text in ["draft", SAID]:
            await tool_context.save_artifact(names[1], types.Part(text=text))
        return {}

    clerk = Agent(name="clerk", model=ScriptedModel(script=[tool_call("keep")]), tools=[keep])
    model = ScriptedModel(script=[tool_call("clerk", request="File it.")])
    await say(start(files=open_files(), model=model, tools=[AgentTool(clerk)]), "File it.")
    assert leaks() == []

    start(files=(files := open_files()))
    assert await files.list_artifact_keys(**IDS) == sorted(names)
    assert await files.load_artifact(**USER, filename=names[0]) == LETTER
    about = await files.get_artifact_version(**IDS, filename=names[0])
    assert (about.mime_type, about.custom_metadata) == ("text/plain", {"patient": NAME})
    assert [(await files.load_artifact(**IDS, filename=names[1], version=n)).text for n in (0, None)] == ["draft", SAID]
    assert len(await files.list_artifact_versions(**IDS, filename=names[1])) == 2
    await files.delete_artifact(**IDS, filename=names[1])
    assert await files.load_artifact(**IDS, filename=names[1]) is None


async def test_a_file_from_before_loads_and_its_next_version_is_encrypted(file_store):
    open_files, leaks = file_store
    await open_files().save_artifact(**IDS, filename="notes.txt", artifact={"text": "old"})
    start(files=(files := open_files()))
    assert await files.save_artifact(**IDS, filename="notes.txt", artifact=LETTER) == 1
    assert (await files.load_artifact(**IDS, filename="notes.txt", version=0)).text == "old"
    assert (await files.load_artifact(**IDS, filename="notes.txt"), leaks()) == (LETTER, [])


async def test_a_rewind_takes_a_file_back(sqlite, tmp_path):
    runner = start(sqlite(), files := FileArtifactService(tmp_path / "files"), plugins=[SaveFilesAsArtifactsPlugin()])
    events = await say(runner, SAID, LETTER)
    assert (await files.load_artifact(**IDS, filename="lindqvist.txt"), traces(tmp_path, PLANTED)) == (LETTER, [])
    await runner.rewind_async(user_id="u", session_id="s", rewind_before_invocation_id=events[0].invocation_id)
    assert await files.load_artifact(**IDS, filename="lindqvist.txt") is None


async def test_links_into_a_bucket_still_lead_to_the_file():
    with Bucket() as bucket:
        files, model = bucket.service(), ScriptedModel()
        await say(start(files=files, model=model, plugins=[SaveFilesAsArtifactsPlugin()]), "Read this.", LETTER)
        assert LETTER in model.requests[-1].contents[0].parts
        link = {"file_data": {"file_uri": get_artifact_uri(**IDS, filename="lindqvist.txt", version=0)}}
        await files.save_artifact(**IDS, filename="link", artifact=link)
        assert await files.load_artifact(**IDS, filename="link") == LETTER
        assert "lindqvist" not in repr(bucket.objects)
        with pytest.raises(UnsupportedError, match="cover_storage"):
            await files.get_signed_url(**IDS, filename="link")


async def test_a_rotation_an_export_and_an_erasure(sqlite, open_service, tmp_path, monkeypatch):
    def places():
        return {"session_service": sqlite(), "artifact_service": FileArtifactService(tmp_path / "files")}

    sessions, files = places().values()
    await say(start(sessions, files, open_service()), SAID, state_delta={"user:name": NAME})
    await files.save_artifact(**IDS, filename="lindqvist.txt", artifact=LETTER)
    await open_service(key=[NEW_KEY, os.environ["ADK_MEMORY_KEY"]]).rotate_key()
    monkeypatch.setenv("ADK_MEMORY_KEY", NEW_KEY)

    sessions, files = places().values()
    assert (await stored_session(start(sessions, files, open_service()))).state["user:name"] == NAME
    assert await files.save_artifact(**IDS, filename="lindqvist.txt", artifact=LETTER) == 1
    assert not (await export_user(io.BytesIO(), **USER, **places())).is_complete  # Only the store has the old key.
    for given in [places(), {"session_service": sessions, "artifact_service": files}]:
        zip = io.BytesIO()
        assert (await export_user(zip, **USER, memory_service=open_service(), **given)).is_complete
        held = Export(zip)
        assert (held.data["user_state"]["user:name"], held.data["files"][0]["name"]) == (NAME, "lindqvist.txt")
        assert (PHONE in str(held.data["sessions"]), SAID.encode() in held.members.values()) == (True, True)

    monkeypatch.delenv("ADK_MEMORY_KEY")
    receipt = await erase_user(**USER, **places())
    assert (receipt["artifacts"].counts, receipt["user_state"].counts) == ({"files": 1, "versions": 2}, {"keys": 1})


async def test_a_file_under_another_key_is_an_error(tmp_path, monkeypatch):
    await FileArtifactService(tmp_path).save_artifact(**IDS, filename="a", artifact={"text": "old"})
    start(files=(files := FileArtifactService(tmp_path)))
    await files.save_artifact(**IDS, filename="a", artifact=LETTER)
    monkeypatch.setenv("ADK_MEMORY_KEY", NEW_KEY)
    start(files=(files := FileArtifactService(tmp_path)))
    with pytest.raises(RedactionError, match="another key"):
        await files.load_artifact(**IDS, filename="a")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda each: cloudpickle.loads(cloudpickle.dumps(each))])
async def test_an_app_and_a_service_that_have_run_can_be_copied(sqlite, tmp_path, clone):
    runner = start(sqlite(), files := FileArtifactService(tmp_path))
    await files.save_artifact(**IDS, filename="a", artifact=LETTER)
    app, files = clone((runner.app, files))
    assert os.environ["ADK_MEMORY_KEY"].encode() not in cloudpickle.dumps((runner.app, runner.artifact_service))
    await say(Runner(app=app, session_service=sqlite(), artifact_service=files, auto_create_session=True), SAID)
    assert (await files.load_artifact(**IDS, filename="a"), traces(tmp_path, PLANTED)) == (LETTER, [])


async def test_a_session_that_is_read_in_part(sqlite, tmp_path):
    runner, config = start(sqlite()), RunConfig(get_session_config={"num_recent_events": 0})
    for _ in range(2):
        await say(runner, SAID, run_config=config, state_delta={"name": NAME})
    assert ((await stored_session(runner)).state["name"], traces(tmp_path, PLANTED)) == (NAME, [])


def test_adk_web_has_the_real_values_from_its_first_request(tmp_path):
    (folder := tmp_path / "agents/app").mkdir(parents=True)
    (folder / "agent.py").write_text(
        textwrap.dedent("""
            from google.adk import Agent
            from google.adk.apps import App
            from adk_memory import MemoryPlugin
            from adk_memory.testing import ScriptedModel
            app = App(name="app", root_agent=Agent(name="desk", model=ScriptedModel()), plugins=[MemoryPlugin()])
        """)
    )
    with adk_server(["web", "agents"], tmp_path) as client:
        client.post("/apps/app/users/u/sessions", json={"session_id": "early", "state": {"name": NAME}})
        message = {"role": "user", "parts": [{"text": SAID}]}
        client.post("/run", json={**USER, "session_id": "early", "new_message": message}).raise_for_status()
        say_over_http(client, "app", "s", SAID)
    (tmp_path / "agents/services.py").write_text("import adk_memory\nadk_memory.register_services()\n")
    with adk_server(["web", "agents"], tmp_path) as client:
        session = client.get("/apps/app/users/u/sessions/early").json()
        assert (session["state"], session["events"][0]["content"]) == ({"name": NAME}, message)
        upload = {"filename": "lindqvist.txt", "artifact": {"text": SAID}}
        client.post("/apps/app/users/u/sessions/early/artifacts", json=upload).raise_for_status()
    assert traces(tmp_path, [*PLANTED, "penicillin"]) == ["penicillin"]
