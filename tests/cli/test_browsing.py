import re

import pytest

from adk_memory import AuditEvent
from tests.support.cli import DOSE, PHONE, SISTER, records, write_log

EVENTS: list[AuditEvent] = []


def test_list_shows_the_newest_first_one_to_a_line(cli, clinic):
    result = cli("list", "--user", "ana", "--limit", "2")
    header, first, second = result.out.splitlines()
    assert header.split() == ["ID", "Date", "Owner", "Session", "Memory"]
    assert first.endswith(f"user: {DOSE}")
    assert "Call me on [PHONE_" in second
    assert "newest 2 of 3" in result.err


def test_on_a_terminal_a_long_session_id_is_shown_whole(cli, monkeypatch):
    session = "7c9e6679-7425-40de-944b-e07fc1f90ae7"
    cli("import", write_log("log.jsonl", DOSE, PHONE, session=session))
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    shown = cli("list").out
    assert shown.count(f"clinic/ana, session {session}") == 1
    assert DOSE in shown


@pytest.mark.parametrize(
    ("argv", "count"),
    [
        ([], 4),
        (["--app", "clinic", "--user", "ben"], 1),
        (["--namespace", "adk/clinic/ana", "--session", "s2"], 1),
        (["--kind", "semantic"], 0),
        (["--since", "2023-11-14T22:14Z", "--until", "2023-11-14T22:15Z"], 1),
        (["--since", "7d"], 0),
    ],
)
def test_list_filters(clinic, texts, argv, count):
    assert len(texts(*argv)) == count


def test_a_user_of_two_apps_must_be_told_apart(cli, clinic):
    cli("import", write_log("shop.jsonl", {"text": "I like shoes.", "app": "shop"}))
    assert "--app: clinic, shop" in cli("list", "--user", "ana", code=2).err
    assert "No app has" in cli("list", "--user", "nobody", code=3).err


def test_search_finds_by_name_explains_and_does_not_count_as_use(cli, clinic):
    before = records()
    best = cli("search", "Marla", "Okonkwo", "--user", "ana", "--json").json[0]
    assert "penicillin" in best["content"]
    assert sum(best["signals"].values()) == pytest.approx(best["score"])
    strongest = max(best["signals"], key=best["signals"].get)
    shown = cli("search", "Marla Okonkwo", "--user", "ana", "--explain").out
    assert f"{strongest} {best['signals'][strongest]:+.2f}" in shown
    assert records() == before


def test_originals_show_only_when_asked_for_and_that_is_audited(cli, texts, monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_PRIVACY", "reversible")
    cli("import", write_log("log.jsonl", SISTER, PHONE))
    assert "Marla" not in cli("list").out + cli("search", "allergy", "--user", "ana").out
    assert SISTER in cli("search", "allergy", "--user", "ana", "--reveal").out

    monkeypatch.setattr("tests.support.cli.audit", EVENTS.append, raising=False)
    assert texts("--reveal", "--audit", "tests.support.cli:audit") == [PHONE, SISTER]
    assert [event.action for event in EVENTS] == ["read", "reveal"]
    assert all(len(event.ids) == 2 and event.actor.startswith("cli:") for event in EVENTS)


def test_reveal_says_when_no_original_was_kept(cli, clinic):
    assert "nothing to reveal" in cli("list", "--reveal").err
    assert "nothing to reveal" in cli("export", "-", "--reveal").err


def test_stats_counts_entries_and_not_chunks_or_marks(cli, full_store):
    full_store("reversible")
    stats = cli("stats", "--json").json
    assert (stats["memories"], stats["sessions"], stats["superseded"], stats["sealed"]) == (6, 2, 1, 2)
    assert stats["kinds"] == {"episodic": 4, "semantic": 2}
    assert stats["identifiers"]["PHONE"] == 2
    assert [(each["user_id"], each["memories"]) for each in stats["namespaces"]] == [("ana", 5), ("ben", 1)]
    assert "6 (4 episodic, 2 semantic)" in cli("stats").out


def test_search_shows_what_the_model_would_be_sent(cli, clinic):
    sent = cli("search", "--user", "ana", "--sent", "Hi.", "Is it about the refill?", "Yes, go ahead.").out
    profile, recalled = sent.split("<recalled_context>", 1)
    assert DOSE in profile
    assert "about the refill" in recalled
    assert cli("search", "--user", "ben", "--sent", "--author", "nobody", "tea").out == "Nothing would be sent.\n"


def test_what_would_be_sent_is_the_real_text_with_tags_until_it_is_revealed(cli, full_store):
    full_store("reversible")
    hidden, real = (cli("search", "--user", "ana", "--sent", "My number?", *more).out for more in ([], ["--reveal"]))
    assert ("[PHONE_" in hidden, "[PHONE_" in real) == (True, False)
    assert re.fullmatch(".+".join(map(re.escape, re.split(r"\[[A-Z]+_\w{6}\]", hidden))), real)
    assert "is empty" in cli("search", "--user", "ana", "--sent", " ", code=2).err


def test_search_says_why_a_memory_is_in_or_out(cli, clinic):
    def why(words, asked):
        [id] = [id for id, record in records().items() if words in record["text"]]
        return cli("search", "--user", "ana", "--why", id[:8], "--json", asked).json["why"]

    assert why("lisinopril", "Translate hello into French.") == "What it states is in the profile."
    assert why("refill", "Translate hello into French.").startswith("It has too little to do with the conversation")
    assert why("refill", "What about the refill?").startswith("It was recalled. Its score is")
    assert "0 of this user's memories" in cli("search", "--user", "ana", "--why", "zzz", "tea", code=3).err


def test_facts_are_listed_with_whom_they_are_about_and_can_be_ended(cli, clinic):
    facts = {
        each["about"]: each
        for each in cli("facts", "--user", "ana", "--json").json
        if each["category"] in ("allergy", "medicine")
    }
    assert (facts["user"]["text"], "penicillin" in facts["sister"]["text"]) == (DOSE, True)
    assert "ended" in cli("facts", "--user", "ana", facts["user"]["id"], "--ended").out
    assert "no fact with that id" in cli("facts", "--user", "ben", facts["user"]["id"], "--holds", code=3).err
