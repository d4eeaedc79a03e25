import json

import pytest
from google.adk.artifacts import InMemoryArtifactService
from google.adk.memory import InMemoryMemoryService
from google.adk.sessions import InMemorySessionService

from adk_memory import create_memory_service, erase_user
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.service import MemoryService
from tests.requests.places import (
    ANA,
    ANAS,
    BEN,
    BENS,
    COUNTS,
    OtherArtifactService,
    OtherSessionService,
    counts,
    fill,
    outcomes,
    traces,
)
from tests.support.adk import make_session, remembered


async def test_one_call_leaves_nothing_of_one_user_and_all_of_another(places, tmp_path):
    assert traces(tmp_path, ANAS) == ANAS
    receipt = await erase_user(**ANA, **places)
    assert (receipt.is_complete, outcomes(receipt), counts(receipt)) == (True, ["erased"] * 4, COUNTS)
    assert traces(tmp_path, ANAS + BENS) == BENS
    assert not (tmp_path / "held/files/apps/app/users/ana").exists()
    assert counts(await erase_user(**BEN, **places, dry_run=True)) == COUNTS

    again = await erase_user(**ANA, **places)
    assert again.is_complete
    assert not any(number for line in again.lines for number in line.counts.values())


async def test_a_dry_run_counts_and_changes_nothing(places, tmp_path, audited):
    receipt = await erase_user(**ANA, **places, dry_run=True)
    assert (outcomes(receipt), counts(receipt)) == (["found"] * 4, COUNTS)
    assert str(receipt).startswith("Dry run")
    assert audited == []
    assert counts(await erase_user(**ANA, **places)) == COUNTS


async def test_the_receipt_and_the_audit_say_what_went_and_quote_nothing(places, audited):
    receipt = await erase_user(**ANA, **places)
    assert str(receipt).splitlines()[1:] == [
        "  memory      erased: 3 memories",
        "  sessions    erased: 2 sessions",
        "  user state  erased: 1 key",
        "  artifacts   erased: 3 files, 4 versions",
    ]
    as_json = json.loads(receipt.to_json())
    assert (as_json["is_complete"], as_json["at"]) == (True, receipt.at.isoformat())
    assert as_json["lines"][1] == {"place": "sessions", "outcome": "erased", "counts": {"sessions": 2}, "reason": None}
    assert [(each.action, each.records) for each in audited] == [("erase", 3), ("erase", 2), ("erase", 3)]
    assert not [word for word in ANAS if word in f"{receipt!r} {audited}"]


async def test_adks_bare_services_and_a_place_that_was_not_given(monkeypatch, tmp_path):
    monkeypatch.setenv("ADK_MEMORY_AUDIT", str(tmp_path / "audit.jsonl"))
    places = {"session_service": InMemorySessionService(), "artifact_service": InMemoryArtifactService()}
    await fill(ANA, ANAS, **places)
    await fill(BEN, BENS, **places)
    receipt = await erase_user(**ANA, **places)
    assert (receipt.is_complete, outcomes(receipt)) == (True, ["not_given", "erased", "erased", "erased"])
    held = repr([vars(service) for service in places.values()])
    assert ("ana" in held, "swab" in held) == (False, True)
    assert [json.loads(line)["records"] for line in (tmp_path / "audit.jsonl").read_text().splitlines()] == [3, 2]


async def test_a_failing_session_service_stops_no_other_place_and_is_named_by_type_alone(places, caplog):
    sessions = OtherSessionService()
    sessions.failing = {"list_sessions"}
    receipt = await erase_user(**ANA, **{**places, "session_service": sessions})
    assert outcomes(receipt) == ["erased", "unreachable", "unreachable", "erased"]
    assert (receipt.is_complete, receipt["sessions"].counts) == (False, {})
    assert "INCOMPLETE" in str(receipt)
    assert "ConnectionError" in receipt["sessions"].reason
    assert "penicillin" not in f"{receipt} {caplog.text}"


async def test_a_failing_memory_stops_no_other_place(places):
    await places["memory_service"].close()
    assert outcomes(await erase_user(**ANA, **places)) == ["unreachable", "erased", "erased", "erased"]


async def test_sessions_wait_for_the_files_that_are_found_through_them(places):
    files = places["artifact_service"] = OtherArtifactService()
    await files.save_artifact(**ANA, session_id="s1", filename="a.txt", artifact={"text": "gout"})
    files.failing = {"delete_artifact"}
    assert outcomes(await erase_user(**ANA, **places)) == ["erased", "held_back", "held_back", "unreachable"]
    files.failing = set()
    assert outcomes(await erase_user(**ANA, **places)) == ["erased", "erased", "erased", "marked_deleted"]
    assert files.inner.artifacts == {}


async def test_memory_leads_to_the_files_of_a_deleted_session_and_waits_if_nothing_else_does(places):
    files = places["artifact_service"] = OtherArtifactService()
    await files.save_artifact(**ANA, session_id="s1", filename="a.txt", artifact={"text": "gout"})
    await places["session_service"].delete_session(**ANA, session_id="s1")
    files.failing = {"list_artifact_keys"}
    assert outcomes(await erase_user(**ANA, **places)) == ["held_back", "held_back", "held_back", "unreachable"]
    files.failing = set()
    assert (await erase_user(**ANA, **places)).is_complete
    assert files.inner.artifacts == {}


async def test_files_that_take_a_session_to_find_are_never_reported_gone_without_one():
    files, sessions = OtherArtifactService(), OtherSessionService()
    await fill(ANA, ANAS, session_service=sessions, artifact_service=files)
    assert (await erase_user(**ANA, artifact_service=files))["artifacts"].outcome == "unsupported"
    sessions.failing = {"list_sessions"}
    receipt = await erase_user(**ANA, artifact_service=files, session_service=sessions)
    assert receipt["artifacts"].outcome == "unreachable"


async def test_another_session_service_has_its_state_overwritten_and_the_receipt_says_so():
    sessions = OtherSessionService()
    await fill(ANA, ANAS, session_service=sessions)
    receipt = await erase_user(**ANA, session_service=sessions)
    assert (receipt["user_state"].outcome, receipt["user_state"].counts) == ("marked_deleted", {"keys": 1})
    assert "overwritten with None" in receipt["user_state"].reason
    assert (sessions.inner.sessions, sessions.inner.user_state) == ({}, {"app": {"ana": {"gout": None}}})


async def test_a_shared_namespace_is_refused_and_the_other_places_are_erased(places):
    shared = MemoryService(places["memory_service"].memory, namespace="ward")
    await shared.add_session_to_memory(make_session("I like tea.", user="ben"))
    receipt = await erase_user(**ANA, **{**places, "memory_service": shared})
    assert outcomes(receipt) == ["unsupported", "erased", "erased", "erased"]
    assert "one namespace" in receipt["memory"].reason
    assert await remembered(shared, namespace="ward") == ["I like tea."]


async def test_a_foreign_memory_service_is_not_supported():
    receipt = await erase_user(**ANA, memory_service=InMemoryMemoryService())
    assert (receipt.is_complete, receipt["memory"].outcome) == (False, "unsupported")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"user_id": " "}, "user_id"),
        ({"user_id": None}, "user_id"),
        ({"app_name": ""}, "app_name"),
        ({"memory_service": None}, "where to look"),
        ({"session_service": "sqlite:///sessions.db"}, "session_service"),
    ],
)
async def test_mistakes_are_refused_before_anything_goes(arguments, cause):
    memory = create_memory_service("memory://", privacy="off")
    await fill(ANA, ANAS, memory_service=memory)
    with pytest.raises(InvalidInputError, match=cause):
        await erase_user(**{**ANA, "memory_service": memory, **arguments})
    assert len(await remembered(memory)) == 3
