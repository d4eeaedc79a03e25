from datetime import UTC, datetime

import pytest

from adk_memory import MemoryMetadata
from adk_memory.longterm.drafts import Draft
from tests.support.cli import DOSE, with_service, write_log


@pytest.mark.parametrize(
    ("typed", "code", "left"), [("y\n", 0, 1), ("n\n", 3, 4), ("\n", 3, 4), ("", 3, 4), (None, 2, 4)]
)
def test_forget_asks_first(cli, clinic, texts, typed, code, left):
    assert "Erase all of clinic/ana (3 memories)" in cli("forget", "--user", "ana", typed=typed, code=code).err
    assert len(texts()) == left


def test_forget_a_session_needs_no_key_and_outlasts_an_import(cli, clinic, texts, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("ADK_MEMORY_KEY")
        argv = ["forget", "--user", "ana", "--session", "s1", "--json"]
        assert cli(*argv, "--dry-run").json == {"matched": 2, "erased": 0}
        assert cli(*argv, "--yes").json == {"matched": 2, "erased": 2}
    assert "Skipped, erased before  2" in cli("import", "ana.jsonl").out
    assert texts() == ["I like green tea.", DOSE]


def test_forget_by_the_id_that_list_shows_takes_derived_facts_along(cli, full_store, texts):
    full_store("pseudonymize")
    [id] = [line.split()[0] for line in cli("list").out.splitlines() if DOSE in line]
    cli("forget", id, "--user", "ben", "--yes", code=3)
    cli("forget", id, "0123456789", "--yes", code=3)
    assert cli("forget", id, "--yes").out.endswith("Erased 3 memories.\n")
    assert not any("mg" in text for text in texts())


@pytest.mark.parametrize("by", ["id", "session"])
def test_forget_lists_and_counts_what_goes_without_being_named(cli, clinic, texts, by):
    echo = {"text": f"You said: {DOSE}", "role": "assistant", "timestamp": "2025-03-01T09:00:00Z"}
    cli("import", write_log("later.jsonl", DOSE if by == "id" else "Hello.", echo, session="s3"))
    held = cli("list", "--json").json
    [named] = [each for each in held if each["session_id"] == "s2"]
    argv = ["forget", "--user", "ana", *([named["id"]] if by == "id" else ["--session", "s2"])]
    assert echo["text"] in cli(*argv, "--dry-run").out
    going = [named["id"], *(each["id"] for each in cli(*argv, "--dry-run", "--json").json["memories"])]
    assert cli(*argv, "--yes", "--json").json["erased"] == len(going) == (3 if by == "id" else 2)
    assert texts() == sorted(each["content"] for each in held if each["id"] not in going)


def test_an_id_of_the_apps_own_is_never_taken_as_a_prefix(cli, texts):
    with_service(lambda service: service.memory.add_many([Draft(DOSE, id="123456789")], namespace="n"))
    cli("forget", "12345678", "--yes", code=3)
    assert texts() == [DOSE]


def test_forgetting_a_user_with_no_memories_still_keeps_their_history_out(cli, clinic):
    assert "No memory matched" in cli("forget", "--app", "clinic", "--user", "cy", "--yes", code=3).err
    assert cli("import", write_log("cy.jsonl", DOSE, user="cy"), "--json").json["erased"] == 1


@pytest.mark.parametrize("argv", [[], ["--app", "clinic"], ["--session", "s1"]])
def test_forget_has_no_everything(cli, clinic, texts, argv):
    cli("forget", "--yes", *argv, code=2)
    assert len(texts()) == 4


def test_prune_takes_the_expired_and_only_if_asked_the_unused(cli, clinic, texts):
    async def add(service):
        expired = MemoryMetadata(expires_at=datetime(2020, 1, 1, tzinfo=UTC))
        await service.memory.add_many([Draft("Stale.", expired), Draft("Fresh.")], namespace="n")

    with_service(add)
    cli("prune", code=2)
    assert cli("prune", "--yes", "--json").json == {"matched": 1, "erased": 1}
    assert cli("prune").out == "Nothing is due.\n"
    assert cli("prune", "--ttl", "30d", "--user", "ben", "--yes").out == "Erased 1 memory.\n"
    assert cli("prune", "--unused-for", "90d", "--dry-run", "--json").json == {"matched": 3, "erased": 0}
    cli("prune", "--unused-for", "90d", "--yes")
    assert texts() == ["Fresh."]


def test_forget_a_topic_shows_what_will_go_and_asks(cli, clinic, texts):
    argv = ["forget", "--user", "ana", "--topic", "lisinopril"]
    assert DOSE in cli(*argv, typed="n\n", code=3).out
    assert cli(*argv, "--dry-run", "--json").json["erased"] == 0
    assert "--dry-run" in cli(*argv, "--json", code=2).err
    assert len(texts()) == 4
    assert "Erased 1 memory" in cli(*argv, "--yes").out
    assert len(texts()) == 3
    assert DOSE not in texts()
    assert "Nothing on that topic" in cli(*argv, "--yes", code=3).err
    cli("forget", "--topic", "green tea", "--yes", code=2)
