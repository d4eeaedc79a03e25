from pathlib import Path

import pytest

from tests.support.cli import DOSE, PHONE, SISTER

TEXT = f"{SISTER}\n\n{PHONE} Café\n"
REDACTED = "My sister [PERSON] is allergic to penicillin.\n\nCall me on [PHONE] about the refill. Café\n"


@pytest.mark.parametrize(
    "data", [TEXT.encode(), TEXT.encode("utf-8-sig"), TEXT.encode("utf-16"), TEXT.replace("\n", "\r\n").encode()]
)
def test_a_file_and_a_pipe_give_the_same_text_and_nothing_else(cli, data):
    Path("note.txt").write_bytes(data)
    assert cli("redact", "note.txt").out == cli("redact", piped=data).out == REDACTED
    assert [path.name for path in Path().iterdir()] == ["note.txt"]


def test_json_places_each_finding_without_its_value(cli, monkeypatch):
    monkeypatch.setattr("adk_memory.cli.redact._PIECE_CHARACTERS", 20)
    result = cli("redact", "--json", piped=TEXT.encode())
    found = [(each["type"], each["line"], TEXT[each["start"] : each["end"]]) for each in result.json["findings"]]
    assert found == [("PERSON", 1, "Marla Okonkwo"), ("PHONE", 3, "415-555-0132")]
    assert result.json["text"] == REDACTED
    assert "Marla" not in result.out


def test_check_tells_a_script_whether_there_was_an_identifier(cli):
    cli("redact", "--check", piped=DOSE.encode())
    cli("redact", "--check", piped=SISTER.encode(), code=3)


def test_a_terminal_gets_highlights_and_none_of_the_texts_own_codes(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    result = cli("redact", piped=f"{SISTER} \x1b[2J".encode())
    assert "m[PERSON]\x1b[0m" in result.out
    assert "\\x1b[2J" in result.out
    assert "Removed 1 identifier: 1 PERSON." in result.err


@pytest.mark.parametrize(
    ("argv", "piped", "problem"),
    [
        ([], b"PK\x03\x04\0\0\x08", "standard input is not text"),
        (["missing.txt"], b"", "No such file"),
        (["--show-originals"], TEXT.encode(), "only for a terminal"),
        (["--keep", "NAMES"], TEXT.encode(), "Unknown entity type NAMES"),
    ],
)
def test_on_a_mistake_nothing_is_printed(cli, argv, piped, problem):
    result = cli("redact", *argv, piped=piped, code=2)
    assert problem in result.err
    assert result.out == ""
