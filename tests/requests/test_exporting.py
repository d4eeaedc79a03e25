import io
import re
import stat
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from google.adk import Agent, Runner
from google.adk.artifacts import InMemoryArtifactService
from google.adk.auth import AuthCredential, OAuth2Auth
from google.adk.events import EventActions
from google.adk.sessions import InMemorySessionService
from google.genai import types

from adk_memory import MemoryMetadata, export_user
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.service import MemoryService
from adk_memory.testing import ScriptedModel
from tests.requests.places import (
    ANA,
    ANAS,
    BENS,
    COUNTS,
    Export,
    OtherSessionService,
    counts,
    fill,
    open_places,
    outcomes,
)
from tests.support.adk import make_event, make_session, say
from tests.support.vectors import INTAKE

MARKUP = '<script>alert(1)</script><img src=x onerror="alert(1)">'


async def exported(**places):
    receipt = await export_user(file := io.BytesIO(), **ANA, **places)
    return receipt, Export(file)


async def test_the_export_has_all_of_one_user_and_nothing_of_another(places, tmp_path, audited):
    receipt = await export_user(tmp_path / "ana.zip", **ANA, **places)
    export = Export(tmp_path / "ana.zip")
    assert (receipt.is_complete, outcomes(receipt), counts(receipt)) == (True, ["exported"] * 4, COUNTS)
    assert export.holds(ANAS + BENS) == ANAS
    assert stat.S_IMODE((tmp_path / "ana.zip").stat().st_mode) == 0o600
    assert export.data["receipt"] == receipt.to_dict()
    assert [each["text"] for each in export.data["facts"]] == ["Plays the cello."]
    assert export.data["user_state"] == {"user:gout": "has gout"}
    assert export.data["sessions"][0]["state"] == {"topic": "penicillin"}
    [scan] = [each for each in export.data["files"] if each["name"] == "xray.png"]
    assert [export.members[each["path"]] for each in scan["versions"]] == [b"first fracture", b"second fracture"]

    page = BeautifulSoup(export.page, "lxml")
    assert all(text in page.text for text in ["I take lisinopril daily.", "Plays the cello.", "has gout", "xray.png"])
    assert not any(word in page.text for word in ["incomplete", "placeholders"])
    links = {unquote(link["href"]) for link in page("a") if link["href"][0] != "#"}
    assert links == set(export.members) - {"index.html"}
    assert [each.records for each in audited if each.action == "export"] == [3, 2, 3]


async def intake(folder, privacy):
    places = open_places(folder, privacy)
    session = await places["session_service"].create_session(**ANA, state={"user:phone": "937-555-0142"})
    await places["session_service"].append_event(session, make_event(INTAKE))
    await places["memory_service"].add_session_to_memory(session)
    await places["memory_service"].close()


async def reopened(folder, privacy, **options):
    places = open_places(folder, privacy, **options)
    try:
        return await exported(**places)
    finally:
        await places["memory_service"].close()


async def test_reversible_data_is_restored_after_a_restart_and_that_is_audited(tmp_path, audited):
    await intake(tmp_path, "reversible")
    receipt, export = await reopened(tmp_path, "reversible", audit=audited.append)
    assert receipt.is_complete
    assert export.data["conversations"][0]["turns"][0]["text"] == INTAKE
    assert export.data["sessions"][0]["events"][0]["content"]["parts"] == [{"text": INTAKE}]
    assert export.data["user_state"] == {"user:phone": "937-555-0142"}
    assert "penicillin" in export.data["profile"][0]["text"]
    assert export.holds(["_adk_memory", "placeholders"]) == []
    assert "reveal" in [each.action for each in audited]


async def test_one_way_placeholders_are_explained(tmp_path):
    await intake(tmp_path, "pseudonymize")
    receipt, export = await reopened(tmp_path, "pseudonymize")
    assert receipt.is_complete
    assert export.holds(["Okonkwo", "555-0142", "_adk_memory", "cannot be put back"]) == ["cannot be put back"]


@pytest.mark.parametrize("settings", [{"privacy": "redact"}, {"privacy": "reversible", "key": "another-key-" * 4}])
async def test_sealed_words_that_stay_shut_make_it_incomplete(tmp_path, settings):
    await intake(tmp_path, "reversible")
    receipt, export = await reopened(tmp_path, **settings)
    assert outcomes(receipt) == ["unreachable"] * 3 + ["exported"]
    assert all("key" in line.reason for line in receipt.lines[:3])
    assert export.holds(["Okonkwo", "penicillin", "This copy is incomplete"]) == [
        "penicillin",
        "This copy is incomplete",
    ]


async def test_a_place_that_fails_is_missing_in_plain_words(places):
    places["session_service"] = OtherSessionService()
    places["session_service"].failing = {"list_sessions"}
    receipt, export = await exported(**places)
    assert outcomes(receipt) == ["exported", "unreachable", "unreachable", "exported"]
    assert export.data["receipt"]["is_complete"] is False
    after_heading = BeautifulSoup(export.page, "lxml").find(id="sessions").find_next_siblings("p")[1]
    assert "incomplete" in after_heading.text


async def test_a_shared_namespace_gives_away_nobody(places):
    shared = MemoryService(places["memory_service"].memory, namespace="ward")
    await shared.add_session_to_memory(make_session("I like oolong.", user="ben"))
    receipt, export = await exported(memory_service=shared)
    assert (receipt["memory"].outcome, export.holds(["oolong"])) == ("unsupported", [])


async def test_long_and_expired_memories_are_there_in_full(places):
    long, over = "The garden needs water. " * 200 + "Amen.", datetime.now(UTC) - timedelta(days=1)
    await places["memory_service"].memory.add(long, namespace="adk/app/ana", metadata=MemoryMetadata(expires_at=over))
    _, export = await exported(**places)
    assert long in export.page


async def test_text_stays_text_and_files_get_safe_names(places):
    sessions, files = InMemorySessionService(), InMemoryArtifactService()
    session = await sessions.create_session(**ANA, session_id="<b>", state={MARKUP: MARKUP, f"user:{MARKUP}": [MARKUP]})
    call = types.Part.from_function_call(name=MARKUP, args={MARKUP: float("nan"), "half": "\ud83d"})
    image = types.Part(inline_data=types.Blob(data=b"pixels", mime_type="image/png", display_name=MARKUP))
    await sessions.append_event(session, make_event(MARKUP, call, image, author=MARKUP))
    await places["memory_service"].memory.add(MARKUP, namespace="adk/app/ana")
    names = ["../../.bashrc", "C:\\evil.exe", MARKUP, "page.html", "CON", "A.txt", "a.txt", "é" * 300 + ".pdf", "..."]
    for name in names:
        await files.save_artifact(**ANA, session_id="<b>", filename=name, artifact={"text": name})
    link = types.Part.from_uri(file_uri="javascript:alert(1)", mime_type="text/plain")
    await files.save_artifact(**ANA, filename="user:link", artifact=link)

    receipt, export = await exported(**{**places, "session_service": sessions, "artifact_service": files})
    page = BeautifulSoup(export.page, "lxml")
    assert receipt.is_complete
    assert MARKUP in page.text
    assert page(["script", "img"]) == []
    assert all(re.match("#|files/|data.json", link["href"]) for link in page("a"))
    paths = set(export.members) - {"index.html", "data.json"}
    assert all(re.fullmatch(r"files/\d+-[\w.-]{1,60}\.(txt|pdf|png)", path) for path in paths)
    assert {export.members[path] for path in paths} == {b"pixels", *(name.encode() for name in names)}
    assert b"NaN" not in export.members["data.json"]


async def test_the_apps_state_and_credentials_stay_out():
    sessions = InMemorySessionService()
    session = await sessions.create_session(**ANA, state={"app:patients": ["banjo"], "auth_type": "text message"})
    credential = AuthCredential(auth_type="oauth2", oauth2=OAuth2Auth(client_id="app", client_secret="hunter2"))
    asking = types.Part.from_function_call(name="sign_in", args={"raw": credential.model_dump(by_alias=True)})
    actions = EventActions(state_delta={"app:patients": ["banjo", "cello"], "user:login": credential, "mood": "calm"})
    await sessions.append_event(session, make_event(asking, author="nurse", actions=actions))
    _, export = await exported(session_service=sessions)
    assert export.holds(["banjo", "hunter2", "calm", "text message"]) == ["calm", "text message"]


async def test_a_file_that_cannot_be_read_is_missing_and_the_rest_are_there(places, tmp_path):
    next(tmp_path.glob("held/files/apps/app/users/ana/**/0/xray.png")).unlink()
    receipt, export = await exported(**places)
    assert (receipt["artifacts"].outcome, receipt["artifacts"].counts) == ("unreachable", {"files": 2, "versions": 3})
    assert export.holds(["first fracture", "second fracture"]) == ["second fracture"]
    assert "could not be read" in export.page


async def test_what_a_rewind_took_back_is_still_held_and_so_exported(places):
    async def save(callback_context):
        await callback_context.save_artifact("draft.txt", types.Part(text="second thoughts"))

    agent = Agent(name="nurse", model=ScriptedModel(), before_agent_callback=save)
    runner = Runner(app_name="app", agent=agent, auto_create_session=True, **places)
    [first, *_] = await say(runner, "Never mind.", user="ana")
    await runner.rewind_async(user_id="ana", session_id="s", rewind_before_invocation_id=first.invocation_id)
    receipt, export = await exported(**places)
    assert receipt.is_complete
    assert export.holds(["second thoughts", "Never mind."]) == ["second thoughts", "Never mind."]


async def test_state_is_read_from_the_sessions_of_a_service_that_has_no_call_for_it():
    await fill(ANA, ANAS, session_service=(sessions := OtherSessionService()))
    assert (await exported(session_service=sessions))[1].data["user_state"] == {"user:gout": "has gout"}


async def test_a_failed_write_leaves_the_old_file_and_no_other(places, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "ana.zip").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        await export_user(tmp_path / "ana.zip", **ANA, **places)
    assert {path.name for path in tmp_path.iterdir()} == {"held", "ana.zip"}
    assert (tmp_path / "ana.zip").read_bytes() == b"old"


async def test_a_wrong_destination_is_refused_before_anything_is_read(places, tmp_path, audited):
    for to in [tmp_path, tmp_path / "absent" / "ana.zip", io.StringIO(), None]:
        with pytest.raises(InvalidInputError):
            await export_user(to, **ANA, **places)
    assert audited == []
