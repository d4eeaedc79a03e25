import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from adk_memory import MemoryKind, MemoryMetadata, SQLiteVectorStore
from adk_memory.longterm.drafts import Draft
from tests.support.cli import (
    DEFAULT_STORE,
    DOSE,
    NEW_KEY,
    SISTER,
    WITH_WORDS,
    WORDS,
    exposed,
    records,
    with_service,
    write_log,
)

TO_NEW_KEY = ("copy", DEFAULT_STORE, "new.db", "--to-key-env", "NEW_KEY")
IN_NEW = ("--uri", "new.db", "--key-env", "NEW_KEY")


def suffixes(path):
    return set(re.findall(r"\[[A-Z]+_(\w{6})\]", str(records(path))))


@pytest.mark.parametrize("privacy", ["pseudonymize", "reversible", "redact"])
def test_a_copy_through_another_kind_of_store_is_the_same_and_embeds_nothing(cli, full_store, privacy):
    full_store(privacy)
    before = records()
    tally = cli("copy", DEFAULT_STORE, "qdrant:///middle", "--json").json
    assert (tally["read"], tally["added"], tally["verified"], tally["embedded"]) == (6, 6, 6, 0)
    cli("copy", "qdrant:///middle", "new.db")
    assert records("new.db") == before == records()


def test_another_embedder_embeds_again_and_an_interrupted_copy_goes_on(cli, texts):
    cli("import", write_log("log.jsonl", *(f"Note number {n}." for n in range(40))), "--privacy", "off")
    argv = ["copy", DEFAULT_STORE, "new.db", *WITH_WORDS, "--privacy", "off", "--json"]
    WORDS.stop_after = 1
    assert "Interrupted" in cli(*argv, code=130).err
    WORDS.stop_after = None
    tally = cli(*argv).json
    assert (tally["present"], tally["added"], len(WORDS.texts)) == (32, 8, 40)
    assert texts("--uri", "new.db") == texts()
    assert cli("stats", "--uri", "new.db", "--json").json["dimension"] == 64
    # The store's embedder need not be at hand where its vectors are reused.
    assert cli("copy", "new.db", "third.db", "--privacy", "off", "--json").json["added"] == 40


def test_a_reversible_store_comes_whole_under_a_new_key(cli, full_store, texts):
    full_store("reversible")
    [pseudonym] = set(re.findall(r"\[PERSON_\w+\]", " ".join(texts())))
    fact = MemoryMetadata(kind=MemoryKind.SEMANTIC)
    with_service(lambda s: s.memory.add(f"{pseudonym} avoids it.", namespace="adk/clinic/ana", metadata=fact))

    tally = cli(*TO_NEW_KEY, "--json").json
    assert (tally["lost_names"], tally["lost_originals"], tally["checked"], tally["embedded"]) == (0, 0, 0, 0)
    assert not exposed("new.db")
    assert not suffixes("new.db") & suffixes(DEFAULT_STORE)
    assert set(texts("--reveal")) - set(texts(*IN_NEW, "--reveal")) == {f"{pseudonym} avoids it."}

    async def as_an_agent(service):
        added = await service.memory.add("I met Marla Okonkwo.", namespace="adk/clinic/ana")
        return added.content, await service.memory.search("Marla Okonkwo", namespace="adk/clinic/ana")

    added, found = with_service(as_an_agent, "new.db", key=NEW_KEY)
    assert f"{added[6:-1]} avoids it." in texts("--uri", "new.db")
    assert "Marla Okonkwo avoids it." in [result.entry.content for result in found]


def test_pseudonyms_without_originals_are_renamed_and_the_loss_is_stated(cli, clinic):
    assert "Search by name no longer finds 2 memories" in cli(*TO_NEW_KEY).err
    assert len(suffixes("new.db") - suffixes(DEFAULT_STORE)) == 2
    assert "penicillin" in cli("search", "penicillin", "--user", "ana", *IN_NEW, "--json").json[0]["content"]


def test_with_a_lost_key_the_redacted_text_still_moves(cli, full_store, texts, monkeypatch):
    full_store("reversible")
    monkeypatch.setenv("ADK_MEMORY_KEY", NEW_KEY)
    assert "--lost-key" in cli("copy", DEFAULT_STORE, "new.db", code=2).err
    assert not Path("new.db").exists()
    assert "The sealed originals of 2 memories did not" in cli("copy", DEFAULT_STORE, "new.db", "--lost-key").err
    assert texts("--uri", "new.db", "--reveal") == texts()


def test_to_plain_tags_nothing_derived_from_a_value_is_kept(cli, full_store, texts):
    full_store("reversible")
    cli("copy", DEFAULT_STORE, "new.db", "--privacy", "redact")
    assert "My sister [PERSON] is allergic to penicillin." in texts("--uri", "new.db")
    assert not suffixes("new.db")
    assert not any({"key", "names", "sealed"} & set(record["metadata"]) for record in records("new.db").values())


def test_an_unredacted_store_is_redacted_and_its_knowledge_is_not(cli, full_store, texts, monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_PRIVACY", "off")
    full_store("off")
    Path("guide.md").write_text("Ask Dr. Tobias Lindqvist.")
    cli("knowledge", "add", "guide.md")
    result = cli("copy", DEFAULT_STORE, "new.db")
    assert "still holds the raw text" in result.err
    assert not exposed("new.db")
    assert not cli("stats", "--uri", "new.db", "--json").json["unredacted"]
    assert texts("--uri", "new.db", "--kind", "knowledge") == texts("--kind", "knowledge")
    assert "penicillin" in cli("search", "Okonkwo", "--user", "ana", "--uri", "new.db").out
    raw_digests = {record["metadata"]["turn"][2] for record in records().values() if record["text"] == SISTER}
    assert raw_digests
    assert not any(each in str(records("new.db")) for each in raw_digests)


def test_copying_again_carries_erasures_and_supersession(cli, clinic, texts):
    with_service(lambda s: s.memory.add_many([Draft("Takes 5 mg.", id="old")], namespace="n"))
    cli("copy", DEFAULT_STORE, "new.db")
    cli("forget", "--user", "ana", "--yes")
    with_service(lambda s: s.memory.add_many([Draft(DOSE, id="new", supersedes=["old"])], namespace="n"))
    assert cli("copy", DEFAULT_STORE, "new.db", "--json").json["removed"] == 3
    assert cli("list", "--json", "--uri", "new.db").json == cli("list", "--json").json


@pytest.mark.parametrize("how", ["copy", "export"])
def test_packed_tombstones_move_too(cli, texts, how):
    def move(*owner):
        if how == "copy":
            return cli("copy", DEFAULT_STORE, "new.db", *owner)
        cli("export", "all.jsonl", "--force", *owner, code=3 if owner else 0)  # By then she has no memories.
        return cli("import", "all.jsonl", "--uri", "new.db")

    cli("import", write_log("ana.jsonl", *(f"Walk number {n} was quiet." for n in range(20))))
    move()
    cli("prune", "--unused-for", "1h", "--yes")
    move(*["--user", "ana", "--app", "clinic"] * (how == "export"))
    cli("import", "ana.jsonl", "--uri", "new.db")
    assert texts("--uri", "new.db") == []
    assert len(records("new.db")) < 8


def test_what_was_saved_after_an_erasure_with_an_early_date_is_copied(cli, clinic, texts):
    cli("forget", "--user", "ana", "--yes")
    cli("copy", DEFAULT_STORE, "new.db")
    early = Draft(DOSE, created_at=datetime(2020, 1, 1, tzinfo=UTC))
    with_service(lambda service: service.memory.add_many([early], namespace="adk/clinic/ana"))
    cli("copy", DEFAULT_STORE, "new.db")
    assert texts("--uri", "new.db", "--user", "ana") == [DOSE]


def test_a_target_that_drops_a_record_fails_the_count(cli, clinic, monkeypatch):
    upsert = SQLiteVectorStore.upsert
    monkeypatch.setattr(
        SQLiteVectorStore, "upsert", lambda self, rows: upsert(self, [r for r in rows if r.text != DOSE])
    )
    assert "holds 3 of the 4" in cli("copy", DEFAULT_STORE, "new.db", code=1).err


def test_a_store_is_not_copied_onto_itself(cli, clinic):
    assert "one store" in cli("copy", DEFAULT_STORE, f"sqlite:///{Path(DEFAULT_STORE).absolute()}", code=2).err
