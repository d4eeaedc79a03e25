import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from adk_memory.cli.parser import COMMANDS
from tests.support.cli import DOSE, NEW_KEY, WITH_WORDS, WORDS, with_service, write_log

READING = [
    ["list"],
    ["stats"],
    ["search", "tea", "--user", "ana"],
    ["export", "out.jsonl"],
    ["forget", "--user", "ana", "--yes"],
    ["prune", "--yes"],
    ["distill", "--all", "--model", "gemini-2.5-flash"],
]


def python(code, *argv, **options):
    return subprocess.run([sys.executable, "-c", code, *argv], capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_a_place_in_the_manual(cli, command):
    assert f"usage: adk-memory {command}" in cli(command, "--help").out
    assert f"`{command}" in (Path(__file__).parents[2] / "docs/cli.md").read_text()


@pytest.mark.parametrize(
    ("argv", "unwanted"),
    [
        (["--help"], {"numpy", "rich", "asyncio"}),
        (["list"], {"google.adk", "presidio_analyzer", "onnxruntime", "litellm"}),
    ],
)
def test_a_command_loads_only_what_it_needs(clinic, argv, unwanted):
    ran = python("import sys; from adk_memory.cli import main; assert not main(); print(*sys.modules)", *argv)
    assert ran.returncode == 0
    assert not unwanted & set(ran.stdout.split())


@pytest.mark.parametrize("argv", READING, ids=lambda argv: argv[0])
@pytest.mark.parametrize("uri", ["typo/memory.db", "lancedb:///typo", "lancedb:///.", "chroma:///.", "qdrant:///."])
def test_a_mistyped_store_creates_nothing(cli, monkeypatch, argv, uri):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    assert "There is no store at" in cli(*argv, "--uri", uri, code=2).err
    assert not list(Path().iterdir())


def test_without_its_key_a_store_is_listed_but_not_searched_and_no_key_is_made(cli, clinic, texts, monkeypatch):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    assert DOSE in texts()
    assert "no key is set" in cli("search", "dose", "--user", "ana", code=2).err
    assert "no key is set" in cli("import", "ben.jsonl", code=2).err
    assert not Path("config").exists()


@pytest.mark.parametrize(
    "argv",
    [
        ["list", "--uri", "postgres:/nurse:hunter2@127.0.0.1/db"],
        ["list", "--uri", "oracle://nurse:hunter2@127.0.0.1/db"],
        ["list", "postgresql://nurse:hunter2@127.0.0.1/db"],
        ["postgresql://nurse:hunter2@127.0.0.1/db"],
        ["import", "mysql://nurse:hunter2@127.0.0.1/db"],
        ["import", "log.jsonl", "--key", f"hunter2{NEW_KEY}"],
        ["import", "log.jsonl", f"--key=hunter2{NEW_KEY}"],
        ["import", "log.jsonl", "--key-env", f"hunter2{NEW_KEY}"],
        ["list", "--kind", "hunter2"],
    ],
)
def test_a_mistake_is_named_without_repeating_a_secret(cli, argv):
    result = cli(*argv, code=2)
    assert result.err.startswith("adk-memory")
    assert "hunter2" not in result.out + result.err


@pytest.mark.parametrize("uri", ["memory://", "agentengine://123", "mem0://"])
def test_a_back_end_without_a_store_says_so(cli, uri):
    assert "cannot reach it" in cli("list", "--uri", uri, code=2).err


def test_an_empty_user_is_not_everyone(cli, clinic):
    assert "it is empty" in cli("export", "-", "--user", "", code=2).err


def test_a_damaged_store_is_a_failure_and_not_an_empty_list(cli, clinic):
    path = Path(".adk/adk_memory.db")
    path.write_bytes(path.read_bytes()[:3000])
    result = cli("list", "--json", code=1)
    assert result.out == ""
    assert "backup" in result.err


def test_an_unforeseen_error_does_not_show_its_message(cli, clinic, monkeypatch):
    monkeypatch.setattr("adk_memory.cli.listing.entry_fields", lambda entry: int(entry.content))
    result = cli("list", "--json", code=1)
    assert "ValueError" in result.err
    assert "lisinopril" not in result.err


def test_a_hosted_embedder_is_never_called_on_the_stores_word_alone(cli, texts, monkeypatch):
    monkeypatch.setattr(type(WORDS), "name", "litellm:hosted", raising=False)
    cli("import", write_log("log.jsonl", DOSE), *WITH_WORDS)
    assert texts() == [DOSE]
    assert "--embedder litellm:hosted" in cli("search", "dose", "--user", "ana", code=2).err


def test_a_closed_pipe_ends_the_command_quietly(clinic):
    read, write = os.pipe()
    os.close(read)
    for argv in (["list"], ["export", "-"]):
        ran = subprocess.run([sys.executable, "-m", "adk_memory.cli", *argv], stdout=write, stderr=subprocess.PIPE)
        assert (ran.returncode, ran.stderr) == (141, b"")
    os.close(write)


def test_ctrl_c_at_the_question_erases_nothing(clinic, texts):
    keyboard, terminal = os.openpty()
    argv = [sys.executable, "-m", "adk_memory.cli", "forget", "--user", "ana"]
    with subprocess.Popen(
        argv, stdin=terminal, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert process.stderr.read(5) == b"Erase"
        time.sleep(0.3)  # Python misses a signal that comes just as it begins to read. No person is that quick.
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(20) == 130
        finally:
            process.kill()
        assert b"Traceback" not in process.stderr.read()
    os.close(keyboard)
    os.close(terminal)
    assert len(texts()) == 4


@pytest.mark.parametrize("on_terminal", [False, True])
def test_stored_text_cannot_drive_the_terminal(cli, monkeypatch, on_terminal):
    hostile = "tea \x1b]0;title\x07 \x9b2J \u202e [bold]x[/nope] :smile:\r\nsecond"
    with_service(lambda s: s.memory.add(hostile, namespace="n\x1b[2J[red]"), privacy="off", embedder=WORDS)
    if on_terminal:
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.setenv("COLUMNS", "200")
    whose = ["--namespace", "n\x1b[2J[red]"]
    for argv in (["list"], ["stats"], ["search", "tea", *whose, *WITH_WORDS], ["forget", *whose, "--dry-run"]):
        shown = cli(*argv).out
        assert not any(code in shown for code in ("\x1b]", "\x07", "\x9b", "\u202e", "\x1b[2J", "\r"))
        assert "[bold]x[/nope] :smile: second" in shown or "n\\x1b[2J[red]" in shown
    assert cli("list", "--json").json[0]["content"] == hostile
    assert cli("list", "--json").out.isascii()
