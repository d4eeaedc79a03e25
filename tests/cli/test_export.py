import json
import stat
from pathlib import Path

import pytest

from tests.support.cli import DEFAULT_STORE, DOSE, IDENTIFIERS, SISTER, exposed, records, write_log


def edit(change, name="all.jsonl"):
    lines = [json.loads(line) for line in Path(name).read_text().splitlines()]
    change(lines)
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))


def dose_in(lines):
    return next(line for line in lines if line.get("content") == DOSE)


@pytest.mark.parametrize("privacy", ["pseudonymize", "reversible", "redact"])
def test_an_export_comes_back_record_for_record(cli, full_store, privacy):
    full_store(privacy)
    cli("export", "all.jsonl")
    assert not exposed("all.jsonl")
    assert stat.S_IMODE(Path("all.jsonl").stat().st_mode) == 0o600

    tally = cli("import", "all.jsonl", "--uri", "new.db", "--json").json
    assert (tally["added"], tally["checked"], tally["lost_names"]) == (6, 0, 0)
    assert records("new.db") == records()
    assert cli("import", "all.jsonl", "--uri", "new.db", "--json").json["present"] == 6
    assert cli("import", "ana.jsonl", "--uri", "new.db", "--json").json["erased"] == 1


def test_one_users_export_goes_through_a_pipe_with_nobody_elses(cli, full_store, texts):
    full_store("pseudonymize")
    cli("forget", "--user", "ben", "--session", "none", "--yes", code=3)
    exported = cli("export", "-", "--user", "ana").out
    assert "green tea" not in exported
    assert exported.count('"type": "mark"') == 3
    cli("import", "-", "--uri", "new.db", piped=exported.encode())
    assert texts("--uri", "new.db") == texts("--user", "ana")


def test_an_old_export_neither_revives_what_was_erased_nor_what_was_derived_from_it(cli, full_store, texts):
    full_store("pseudonymize")
    cli("export", "all.jsonl")
    cli("import", write_log("other.jsonl", "Hello there.", session="s9"), "--uri", "new.db")
    cli("forget", "--user", "ana", "--session", "s1", "--uri", "new.db", "--yes", code=3)
    tally = cli("import", "all.jsonl", "--uri", "new.db", "--json").json
    assert (tally["added"], tally["erased"]) == (2, 4)
    assert not any("mg" in text for text in texts("--uri", "new.db"))


def test_a_revealed_export_has_the_originals_and_can_go_under_another_key(cli, full_store, texts):
    full_store("reversible")
    assert "identifiers included" in cli("export", "all.jsonl", "--reveal").err
    assert exposed("all.jsonl") == IDENTIFIERS
    cli("import", "all.jsonl", "--uri", "same.db")
    assert records("same.db") == records()

    target = ["--uri", "new.db", "--key-env", "NEW_KEY"]
    assert "--lost-key" in cli("import", "all.jsonl", *target, code=2).err
    assert not Path("new.db").exists()
    cli("import", "all.jsonl", *target, "--lost-key", "--privacy", "reversible")
    assert not exposed("new.db")
    assert texts(*target, "--reveal") == texts("--reveal")


def test_the_export_of_an_unredacted_store_is_redacted_unless_revealed(cli, full_store):
    full_store("off")
    assert "Redacted 2 memories" in cli("export", "all.jsonl").err
    assert not exposed("all.jsonl")
    cli("export", "raw.jsonl", "--reveal")
    cli("import", "raw.jsonl", "--uri", "same.db", "--privacy", "off")
    assert records("same.db") == records()
    assert cli("import", "raw.jsonl", "--uri", "new.db", "--json").json["redacted"] == 2
    assert not exposed("new.db")


@pytest.mark.parametrize(
    "forged",
    [
        {"content": SISTER},
        {"content": SISTER, "kind": "knowledge"},
        {"author": "Marla"},
        {"custom": {"phone": "415-555-0132"}},
        {"sealed": SISTER},
    ],
)
def test_a_line_that_only_claims_to_be_redacted_goes_through_the_detector(cli, clinic, forged):
    cli("export", "all.jsonl")
    edit(lambda lines: dose_in(lines).update(forged))
    assert "the detector read 1 memory" in cli("import", "all.jsonl", "--uri", "new.db").err
    assert not exposed("new.db")


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda lines: lines.pop(), "cut short"),
        (lambda lines: lines.pop(1), "line 5: the file has 3 lines"),
        (lambda lines: lines.pop(0), "without its first line"),
        (lambda lines: lines.extend(list(lines)), "line 7: the export has ended"),
        (lambda lines: lines[0].update(adk_memory_export=2), "version 2"),
        (lambda lines: lines[2].update(created_at=SISTER), "line 3: created_at is no whole date"),
        (lambda lines: lines[2].update(names=[{"suffix": "abcdef", "terms": ["Marla"]}]), "terms.0 is not well formed"),
        (lambda lines: lines[2].update(id="~identity"), "must not start with '~'"),
    ],
)
def test_a_damaged_export_is_refused_whole(cli, clinic, change, problem):
    cli("export", "all.jsonl")
    edit(change)
    error = cli("import", "all.jsonl", "--uri", "new.db", code=2).err
    assert problem in error
    assert "Marla" not in error
    assert not Path("new.db").exists()


def test_an_id_of_another_user_is_not_overwritten(cli, clinic):
    before = records()
    cli("export", "all.jsonl")
    edit(lambda lines: dose_in(lines).update(namespace="adk/clinic/ben", created_at="2024-01-01T00:00:00Z"))
    assert cli("import", "all.jsonl", "--json", code=3).json["refused"] == 1
    assert records() == before


def test_an_export_without_the_key_is_unsigned_and_still_whole(cli, full_store, monkeypatch):
    full_store("reversible")
    with monkeypatch.context() as patch:
        patch.delenv("ADK_MEMORY_KEY")
        assert "unsigned" in cli("export", "all.jsonl").err
    assert cli("import", "all.jsonl", "--uri", "new.db", "--json").json["checked"] == 6
    assert records("new.db") == records()


def test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(cli, clinic, monkeypatch):
    Path("all.jsonl").write_text("earlier")
    assert "--force" in cli("export", "all.jsonl", code=2).err
    assert "the store itself" in cli("export", DEFAULT_STORE, "--force", code=2).err

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", disk_full)
        assert "No space left" in cli("export", "all.jsonl", "--force", code=1).err
    assert [path.read_text() for path in Path().glob("*all.jsonl*")] == ["earlier"]
    assert cli("export", "all.jsonl", "--force", "--json").json["memories"] == 4


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact"])
def test_facts_and_their_mends_come_back_in_whatever_order_the_store_gave_them(cli, privacy):
    def facts(*argv):
        return cli("facts", "--user", "ana", "--json", *argv).json

    asked, filler = {"text": "Do you have any allergies?", "role": "assistant"}, {"text": "Hello.", "role": "assistant"}
    cli("import", write_log("ana.jsonl", *[filler] * 32, DOSE, asked, "Shrimp"), "--privacy", privacy)
    cli("facts", "--user", "ana", facts()[0]["id"], "--about", "someone else")
    assert [(each["about"], each["category"]) for each in facts()] == [
        ("someone else", "medicine"),
        ("user", "allergy"),
    ]
    cli("export", "all.jsonl")

    def answer_first(lines):
        lines[1:-1] = sorted(lines[1:-1], key=lambda line: line.get("content") != "Shrimp")

    edit(answer_first)
    cli("import", "all.jsonl", "--uri", "new.db")
    assert facts("--uri", "new.db") == facts()


def test_facts_that_were_edited_in_an_export_are_read_anew(cli, clinic):
    cli("export", "all.jsonl")
    edit(lambda lines: dose_in(lines)["facts"][0].update(about="Marla Okonkwo"))
    assert cli("import", "all.jsonl", "--uri", "new.db", "--json").json["checked"] == 1
    assert records("new.db") == records()
