import io
import sys
from datetime import UTC, datetime, timedelta

import pytest

from adk_memory import MemoryKind, MemoryMetadata
from adk_memory.cli import main
from adk_memory.longterm.drafts import Draft
from tests.support.cli import DOSE, NEW_KEY, PHONE, SISTER, WORDS, Result, with_service, write_log


class Typed(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("NEW_KEY", NEW_KEY)
    for name in ("COLUMNS", "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    WORDS.__init__()

    def cli(*argv, code=0, piped=b"", typed=None):
        stdin = io.TextIOWrapper(io.BytesIO(piped)) if typed is None else Typed(io.BytesIO(typed.encode()))
        monkeypatch.setattr(sys, "stdin", stdin)
        capsys.readouterr()
        result = Result(main(list(map(str, argv))), *capsys.readouterr())
        assert result.code == code, result.err
        return result

    return cli


@pytest.fixture
def texts(cli):
    return lambda *argv: sorted(entry["content"] for entry in cli("list", "--json", *argv).json)


@pytest.fixture
def clinic(cli):
    """The default store, with three turns of Ana's in two sessions and one of Ben's."""
    write_log("ana.jsonl", SISTER, PHONE, {"text": DOSE, "session": "s2"})
    cli("import", "ana.jsonl", write_log("ben.jsonl", "I like green tea.", user="ben"))


@pytest.fixture
def full_store(cli):
    """Fills the default store with everything that an entry can carry. Gives the id of one that was erased."""

    async def fill(service):
        memory, namespace = service.memory, "adk/clinic/ana"
        turns = {entry.content: entry async for entry in memory.entries(namespace)}
        source, erased = turns[DOSE], turns["Never mind the weather."]
        fact = MemoryMetadata(kind=MemoryKind.SEMANTIC, sources={source.id: source.created_at})
        note = MemoryMetadata(
            author="Marla Okonkwo",
            expires_at=datetime.now(UTC) + timedelta(days=9),
            custom={"phone": "415-555-0132", "Scores": [1.0, None, {"a": True}]},
        )
        long = f"{SISTER} " + "The garden needs water before noon. " * 30 + PHONE
        await memory.add_many([Draft("Takes 5 mg.", fact, "old"), Draft(long, note, "long")], namespace=namespace)
        await memory.add_many([Draft("Takes 10 mg.", fact, "new", supersedes=["old"])], namespace=namespace)
        await memory.delete(erased.id)
        await memory.back_end.catalog.store.touch(["new"], 1_750_000_000.25)
        return erased.id

    def full_store(privacy):
        write_log("ana.jsonl", SISTER, "Never mind the weather.", DOSE)
        cli("import", "ana.jsonl", write_log("ben.jsonl", "I like green tea.", user="ben"), "--privacy", privacy)
        return with_service(fill, privacy=privacy)

    return full_store
