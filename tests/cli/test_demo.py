import io
import re
import tempfile

import pytest
from google.adk import Agent

from adk_memory.cli import main, status
from adk_memory.privacy import redaction
from tests.support.gemini_server import gemini_server


@pytest.fixture(autouse=True)
def leaves_nothing_behind(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    for name in ["ADK_MEMORY_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_CLOUD_PROJECT"]:
        monkeypatch.delenv(name, raising=False)
    yield
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def demo(capsys, monkeypatch):
    def run(*arguments, typed="", **environment):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        code = main(["demo", *arguments])
        return code, *capsys.readouterr()

    return run


def columns(output, table):
    """The text of each column of the nth table."""
    rows = [line.split("│")[1:-1] for line in output.split("╭")[table + 1].splitlines() if line.startswith("│")]
    return [" ".join(" ".join(cells).split()) for cells in zip(*rows, strict=True)]


def test_the_tour_shows_all_four_layers(demo):
    # The user's own settings must not send the demo to their store, or turn its redaction off.
    code, out, err = demo(ADK_MEMORY_PRIVACY="off", ADK_MEMORY_URI="sqlite:///mine.db")
    assert (code, err) == (status.DONE, "")
    assert "stand-in" in out
    assert max(map(len, out.splitlines())) <= 100

    user, model, on_disk = columns(out, 0)
    assert user.endswith("I have Tobias Lindqvist on 614-555-0187.")
    assert re.search(r"Wrote I have \[PERSON_\w{6}\] on \[PHONE_", model)
    assert "Tobias" not in model + on_disk

    said, on_disk, recalled = columns(out, 1)
    assert "Tobias Lindqvist" in said
    assert re.search(r"I'm \[PERSON_\w{6}\].*warfarin.*\[PHONE_\w{6}\]", on_disk)
    assert re.search(r"antibiotics\? A [^?]*Penicillin[^?]*\? A [^?]*warfarin[^?]*\? A [^?]*morning", recalled)
    assert "recalled 0 memories" in out

    seen, session_row = columns(out, 2)
    assert "Tobias Lindqvist" in seen
    assert "[PERSON_" in session_row

    tokens_said, tokens_sent = (
        int(re.search(r"([\d,]+) tokens", text)[1].replace(",", "")) for text in columns(out, 3)
    )
    assert 0 < tokens_sent <= 64_000 < tokens_said

    _, received, reply = columns(out, 4)
    assert "warfarin" in received
    assert "mrn" not in received
    assert "Tobias Lindqvist on 614-555-0187" in reply
    assert "None of the identifiers" in out


def test_the_tour_reports_a_leak(demo, monkeypatch):
    monkeypatch.setattr(redaction, "detect_many", lambda texts, **_: [[] for _ in texts])
    code, out, _ = demo()
    assert code == status.ATTENTION
    assert "Tobias Lindqvist" in columns(out, 1)[1]
    assert "These identifiers were stored or sent: Tobias Lindqvist" in out


def test_chat_remembers_into_a_new_conversation(demo):
    typed = "I'm Tobias Lindqvist and I take warfarin.\n\n/new\nwhich medicine do I take\n/quit\nnever read\n"
    code, out, _ = demo("--chat", typed=typed)
    assert code == status.DONE
    assert "[PERSON_" in columns(out, 0)[1]
    assert "warfarin" in columns(out, 1)[2]
    assert "assistant> You told me: I'm [PERSON_" in out
    assert "never read" not in out


def test_chat_shows_markup_and_escape_codes_as_text(demo):
    code, out, _ = demo("--chat", typed="[/bold] :smile: \x1b[2J\n")
    assert code == status.DONE
    assert r"[/bold] :smile: \x1b[2J" in columns(out, 0)[0]
    assert "\x1b" not in out


def test_ctrl_c_at_the_prompt(demo, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    turns = iter([lambda: "Hello.", interrupt])
    monkeypatch.setattr("builtins.input", lambda: next(turns)())
    assert demo("--chat")[0] == status.INTERRUPTED


def test_a_real_model_answers_from_what_was_recalled(demo):
    def answer(body):
        return "[red]Avoid it.\x1b" if "<memories>" in str(body) else "Thanks."

    with gemini_server(answer) as environment:
        code, out, _ = demo("--model", Agent.DEFAULT_MODEL, **environment)
    assert code == status.DONE
    assert "No language model" not in out
    assert r"Penicillin gives me hives. A [red]Avoid it.\x1b" in columns(out, 1)[2]


def test_a_model_that_refuses_is_named(demo):
    with gemini_server(lambda _: 400) as environment:
        code, _, err = demo("--model", **environment)
    assert code == status.FAILED
    assert f"{Agent.DEFAULT_MODEL} did not answer" in err
    assert "Traceback" not in err


def test_gemini_without_a_key_says_what_to_set(demo):
    code, _, err = demo("--model", Agent.DEFAULT_MODEL)
    assert code == status.MISTAKE
    assert "GOOGLE_API_KEY" in err
