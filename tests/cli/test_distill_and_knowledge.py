import json
from pathlib import Path

import pytest

from tests.support.cli import DEFAULT_STORE
from tests.support.gemini_server import gemini_server

DISTILL = ("distill", "--model", "gemini-2.5-flash")


@pytest.fixture
def gemini(monkeypatch):
    """The requests that the model got. It answers with whatever is put in `answers`, and else with one fact."""
    requests, answers = [], []

    def answer(body):
        requests.append(json.dumps(body))
        return answers.pop() if answers else json.dumps({"facts": [{"text": "Has a sister.", "sources": ["e1"]}]})

    with gemini_server(answer) as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        yield requests, answers


def test_distill_sends_one_users_redacted_turns_once_even_after_a_move(cli, clinic, texts, gemini):
    requests, _ = gemini
    assert "Stored 1 new fact." in cli(*DISTILL, "--user", "ana").out
    assert texts("--kind", "semantic") == ["Has a sister."]
    [request] = requests
    assert "penicillin" in request
    assert "Marla" not in request
    assert "green tea" not in request

    cli("export", "all.jsonl")
    cli("import", "all.jsonl", "--uri", "restored.db")
    cli("copy", DEFAULT_STORE, "copied.db")
    for uri in (DEFAULT_STORE, "restored.db", "copied.db"):
        assert cli(*DISTILL, "--user", "ana", "--uri", uri, "--json").json == []
    assert [fact["user_id"] for fact in cli(*DISTILL, "--all", "--json").json] == ["ben"]
    assert len(requests) == 2


def test_distill_must_be_told_whose_and_reports_a_models_failure(cli, clinic, gemini):
    assert "--all" in cli(*DISTILL, code=2).err
    assert "knows no model" in cli("distill", "--all", "--model", "nonesuch", code=2).err
    gemini[1].append(400)
    assert "The extractor failed" in cli(*DISTILL, "--all", code=1).err


def test_knowledge_add_adds_and_only_sync_removes(cli, clinic):
    Path("doses.md").write_text("# Lisinopril\nStart at 10 mg.")
    Path("hours.txt").write_text("The clinic opens at eight.")
    assert cli("knowledge", "add", "doses.md", "--json").json["added"] == ["doses.md"]
    assert "1 added, 0 changed, 0 removed" in cli("knowledge", "add", "hours.txt").out
    assert "Start at 10 mg." in cli("search", "lisinopril", "--namespace", "knowledge/default").out
    report = cli("knowledge", "add", "hours.txt", "--sync", "--json").json
    assert (report["unchanged"], report["removed"]) == (["hours.txt"], ["doses.md"])


def test_knowledge_add_reports_what_it_could_not_read(cli):
    cli("knowledge", "add", "typo", code=2)
    assert not Path(DEFAULT_STORE).exists()
    Path("docs").mkdir()
    for name in ("fine.md", "broken.pdf", "picture.png"):
        Path("docs", name).write_text("Some words.")
    report = cli("knowledge", "add", "docs", "--json", code=3).json
    assert (report["added"], list(report["failed"]), report["skipped"]) == (
        ["fine.md"],
        ["broken.pdf"],
        ["picture.png"],
    )
