import os

import pytest

from tests.support.cli import NEW_KEY, SISTER, exposed, records


@pytest.fixture
def both_keys(monkeypatch, full_store):
    full_store("reversible")
    monkeypatch.setenv("ADK_MEMORY_OLD_KEY", os.environ["ADK_MEMORY_KEY"])
    monkeypatch.setenv("ADK_MEMORY_KEY", NEW_KEY)


def test_it_asks_first(cli, both_keys):
    before = records()
    cli("rotate-key", typed="n\n", code=3)
    cli("rotate-key", code=2)
    assert records() == before


def test_the_new_key_alone_opens_the_store_its_export_and_its_copy(cli, both_keys, monkeypatch):
    count = len(cli("list", "--json").json)
    assert cli("rotate-key", "--yes", "--json").json["rewritten"] > 0
    monkeypatch.delenv("ADK_MEMORY_OLD_KEY")
    cli("export", "all.jsonl")
    cli("import", "all.jsonl", "--uri", "sqlite:///imported.db")
    cli("copy", ".adk/adk_memory.db", "copied.db")
    for path in (".adk/adk_memory.db", "imported.db", "copied.db"):
        place = ("--uri", f"sqlite:///{path}")
        assert len(cli("list", "--json", *place).json) == count
        assert SISTER in cli("search", "Marla Okonkwo", "--user", "ana", "--json", *place).out
        assert exposed(path) == []
    assert cli("import", "ana.jsonl", "--json").json["erased"] == 1
    assert len(cli("list", "--json").json) == count


def test_an_export_from_before_can_be_restored_with_both_keys(cli, both_keys, texts):
    cli("export", "before.jsonl")
    cli("rotate-key", "--yes")
    after = texts()
    cli("import", "before.jsonl")
    assert texts() == after


def test_a_missing_old_key_is_named(cli, both_keys, monkeypatch):
    monkeypatch.delenv("ADK_MEMORY_OLD_KEY")
    assert "ADK_MEMORY_OLD_KEY" in cli("rotate-key", "--yes", code=2).err
