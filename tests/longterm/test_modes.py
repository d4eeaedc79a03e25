"""The four privacy modes, keys, and search by name."""

import asyncio
import logging
import stat
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adk_memory import InMemoryVectorStore, MemoryKind, MemoryMetadata, SQLiteVectorStore, VectorMemory, redact_phi
from adk_memory.errors import ConfigurationError, RedactionError
from adk_memory.privacy.keys import Key, local_key_path
from adk_memory.privacy.placeholders import PLACEHOLDER, as_plain_tags
from adk_memory.privacy.redaction import Redactor, suffix
from tests.support.vectors import INTAKE, PLANTED, DistantStore, WordEmbedder, found, on_disk

OTHER_KEY = "another-key-for-tests-0123456789abcdef"


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact", "reversible"])
async def test_no_identifier_reaches_the_embedder_or_the_disk(open_memory, tmp_path, privacy):
    embedder = WordEmbedder()
    memory = open_memory(privacy=privacy, embedder=embedder)
    await memory.add(INTAKE, namespace="n", metadata=MemoryMetadata(author="Marla Okonkwo", custom={"a": [INTAKE]}))
    assert await found(memory, f"{INTAKE} Is that so?")
    assert on_disk(tmp_path, [*PLANTED, "penicillin"]) == ["penicillin"]
    assert [value for value in PLANTED if value in str(embedder.documents + embedder.queries).lower()] == []


async def test_off_stores_what_was_said_and_a_later_mode_warns_of_it(open_memory, caplog):
    assert (await open_memory(privacy="off").add(INTAKE, namespace="n")).content == INTAKE
    assert await found(open_memory(), "penicillin") == [INTAKE]
    assert "privacy='off'" in caplog.text


async def test_redact_keeps_nothing_derived_from_the_value(open_memory):
    async def stored(name):
        memory = open_memory(store=InMemoryVectorStore(), privacy="redact")
        await memory.add(f"{name} is allergic to latex.", namespace="n")
        return [record async for record in memory.back_end.catalog.scan("n")]

    [one], [two] = await stored("Emma Lindqvist"), await stored("Tobias Achterberg")
    assert one.text == two.text == "[PERSON] is allergic to latex."
    assert (one.terms, one.metadata, list(one.vector)) == (two.terms, two.metadata, list(two.vector))


def test_a_pseudonym_is_stable_for_one_user_and_differs_for_the_next():
    redactor = Redactor(key=Key(OTHER_KEY))
    spellings = ["Zoë Okonkwo", "ZOË OKONKWO", "zoe\u0308  okon\u200bkwo"]
    assert len({suffix(redactor.key, each, "a") for each in spellings}) == 1
    assert suffix(redactor.key, "Zoe Okonkwo", "a") != suffix(redactor.key, "Zoe Okonkwo", "b")


@pytest.mark.parametrize("store", [None, DistantStore])
async def test_a_name_finds_its_memories_and_is_shown_in_them(open_memory, store):
    memory = open_memory(store=store and store())
    await memory.add("Emma Lindqvist is allergic to peanuts.", namespace="n")
    await memory.add("Tobias Achterberg is allergic to shellfish.", namespace="n")
    assert (await found(memory, "EMMA"))[0] == "EMMA is allergic to peanuts."
    assert (await found(memory, "Emma Jones"))[0].endswith('] (a name with "Emma" in it) is allergic to peanuts.')
    tobias, emma = await found(memory, "Is Tobias Achterberg allergic?")
    assert tobias == "Tobias Achterberg is allergic to shellfish."
    assert PLACEHOLDER.match(emma)
    assert await found(memory, "emma", "someone else") == []


async def test_a_bare_name_is_not_drawn_to_other_peoples_memories(open_memory):
    memory = open_memory(store=DistantStore(), embedder=None)
    await memory.add("I'm Marla Okonkwo, and my number is 937-555-0142.", namespace="n")
    await memory.add("The hedge needs cutting back before spring. " * 5 + "Tobias Lindqvist has shears.", namespace="n")
    assert ["shears" in each for each in await found(memory, "Lindqvist")] == [True]


async def test_a_shared_first_name_does_not_merge_two_people(open_memory):
    memory = open_memory()
    await memory.add("Emma Lindqvist is allergic to peanuts.", namespace="n")
    assert (await found(memory, "Is Emma Jones allergic?"))[0].startswith("[PERSON_")
    await memory.add("Emma Achterberg is allergic to latex.", namespace="n")
    assert len({text.split(" is ")[0] for text in await found(memory, "what is emma allergic to?")}) == 2


async def test_a_number_finds_its_memory_however_it_is_typed(open_memory):
    memory = open_memory()
    await memory.add("Call the pharmacy on 937-555-0142.", namespace="n")
    assert await found(memory, "937-555-0142") == ["Call the pharmacy on 937-555-0142."]
    assert len(await found(memory, "9375550142")) == 1


async def test_a_pseudonym_that_a_model_writes_back_is_found_by_the_name(open_memory, any_store):
    memory = open_memory(store=any_store)
    first = await memory.add("Emma Lindqvist is allergic to peanuts.", namespace="n")
    await memory.add(f"{PLACEHOLDER.match(first.content)[0]} carries adrenaline.", namespace="n")
    assert "Emma Lindqvist carries adrenaline." in await found(memory, "Emma Lindqvist")


LOOKALIKES = st.sampled_from(["[PERSON]", "[PERSON_k3f9a2]", "Marla Okonkwo", "536-90-4399", "\0", "\ud800", " ", "\\"])


@given(st.lists(LOOKALIKES | st.text(max_size=8), max_size=6), st.sampled_from([1, 1, 1, 30]))
async def test_reversible_round_trips_any_text(pieces, times):
    memory = VectorMemory(store=InMemoryVectorStore(), embedder=WordEmbedder(), privacy="reversible")
    text = ("note " + "".join(pieces)) * times
    entry = await memory.add(text, namespace="n", metadata=MemoryMetadata(custom={"mrn": 4471902}))
    assert entry.metadata.custom != {"mrn": 4471902}
    original = await memory.get(entry.id)
    assert (original.content, original.metadata.custom) == (text, {"mrn": 4471902})


@pytest.mark.parametrize("move", [{"namespace": "thief"}, {"id": "another"}])
async def test_ciphertext_moved_to_another_user_or_record_does_not_open(open_memory, move):
    store = InMemoryVectorStore()
    memory = open_memory(store=store, privacy="reversible")
    (record,) = await store.get([(await memory.add(INTAKE, namespace="n")).id])
    moved = replace(record, **move)
    await store.upsert([moved])
    with pytest.raises(RedactionError, match="does not open"):
        await memory.get(moved.id)


async def test_another_key_is_refused_and_a_lost_key_locks_nobody_out(open_memory):
    await open_memory(privacy="reversible").add(INTAKE, namespace="n")
    with pytest.raises(ConfigurationError, match=r"another key.*privacy='redact'"):
        await open_memory(key=OTHER_KEY).search("penicillin", namespace="n")
    (text,) = await found(open_memory(privacy="redact"), "penicillin")
    assert "Marla" not in text


async def test_a_local_key_is_generated_once_away_from_the_data(open_memory, monkeypatch, tmp_path_factory, caplog):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(config := tmp_path_factory.mktemp("config")))
    with caplog.at_level(logging.WARNING):
        await open_memory().add("Emma Lindqvist keeps bees.", namespace="n")
        assert await found(open_memory(), "emma lindqvist") == ["emma lindqvist keeps bees."]
    assert local_key_path().is_relative_to(config)
    assert stat.S_IMODE(local_key_path().stat().st_mode) == 0o600
    assert caplog.text.count(str(local_key_path())) == 1
    assert local_key_path().read_text().strip() not in caplog.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"privacy": "reversible"}, "needs a key"),
        ({"shared": True}, "same key on every machine"),
        ({"key": "short"}, "too short"),
        ({"privacy": "maybe"}, "Unknown privacy mode"),
    ],
)
def test_wrong_settings_name_the_fix(monkeypatch, options, cause):
    monkeypatch.delenv("ADK_MEMORY_KEY")
    with pytest.raises(ConfigurationError, match=cause):
        Redactor.from_settings(**options)


async def test_a_failing_detector_stores_nothing_and_quotes_nothing(open_memory, monkeypatch):
    def broken(texts, **_):
        raise RuntimeError(f"choked on {texts}")

    monkeypatch.setattr("adk_memory.privacy.redaction.detect_many", broken)
    embedder = WordEmbedder()
    memory = open_memory(embedder=embedder)
    with pytest.raises(RedactionError, match="RuntimeError") as raised:
        await memory.add(INTAKE, namespace="n")
    assert raised.value.__context__ is None
    assert "Marla" not in str(raised.value)
    assert (embedder.documents, [entry async for entry in memory.entries()]) == ([], [])


async def test_the_audit_hook_hears_of_writes_reveals_and_erasures(open_memory):
    events = []
    memory = open_memory(privacy="reversible", audit=events.append)
    await memory.add("Emma Lindqvist keeps bees.", namespace="n")
    await memory.search("bees", namespace="n")
    await memory.clear("n")
    assert [(each.action, each.namespace, each.records, each.identifiers) for each in events] == [
        (action, "n", 1, {"PERSON": 1}) for action in ("write", "search", "reveal", "erase")
    ]


async def test_documents_stored_as_they_are_do_not_make_a_store_unredacted(open_memory, caplog):
    document = MemoryMetadata(kind=MemoryKind.KNOWLEDGE)
    await open_memory(privacy="off").add("Opening hours.", namespace="knowledge", metadata=document)
    await open_memory().add("Hello.", namespace="n")
    assert "privacy='off'" not in caplog.text


async def test_a_name_found_once_goes_from_the_rest_of_the_same_save(open_memory):
    query = {"query": "SELECT * FROM labs WHERE patient LIKE '%Lindqvist%'"}
    entry = await open_memory().add("I saw Tobias Lindqvist.", namespace="n", metadata=MemoryMetadata(custom=query))
    assert "Lindqvist" not in str(entry)


def test_values_that_differ_only_in_their_separators():
    redactor = Redactor(key=Key(OTHER_KEY))

    def same(one, other):
        return suffix(redactor.key, one, "n") == suffix(redactor.key, other, "n")

    assert same("(937) 555-0142", "9375550142")
    assert not same("1/12/2024", "11/2/2024")
    assert not same("110.21.11.50", "110.211.1.50")


def test_a_number_in_brackets_does_not_pass_for_a_pseudonym():
    assert "482913" not in redact_phi("Chart [MRN_482913]")


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("Is Will Thornton allergic?", "Will Thornton is"),
        ("is will thornton allergic?", "will thornton is"),
        ("Is John Thornton allergic?", '[PERSON] (a name with "Thornton" in it) is'),
        ("Is Will allergic?", '[PERSON] (a name with "Will" in it) is'),
        ("is will jones allergic?", "[PERSON] is"),
        ("Who will be allergic?", "[PERSON] is"),
    ],
)
async def test_one_persons_facts_are_not_put_under_anothers_name(open_memory, query, shown):
    memory = open_memory()
    await memory.add("Will Thornton is allergic to penicillin.", namespace="n")
    assert as_plain_tags((await found(memory, query))[0]).startswith(shown)


async def test_an_async_audit_hook_is_run(open_memory):
    events = asyncio.Queue()
    await open_memory(privacy="off", audit=events.put).add("Hello.", namespace="n")
    assert (await asyncio.wait_for(events.get(), 5)).action == "write"


@pytest.mark.parametrize("privacy", ["reversible", "redact"])
async def test_a_store_opened_with_no_mode_goes_on_in_its_own(open_memory, privacy):
    early = open_memory()
    await open_memory(privacy=privacy).add("My son is called Tobias Lindqvist.", namespace="n")
    added = [
        await memory.add("My daughter is called Ingrid Lindqvist.", namespace="n") for memory in (early, open_memory())
    ]
    name = "Ingrid Lindqvist" if privacy == "reversible" else "[PERSON]"
    texts = [(await open_memory(privacy=privacy).get(entry.id)).content for entry in added]
    assert texts.count(f"My daughter is called {name}.") == 2


async def test_a_reversible_store_that_does_not_state_its_mode_is_known_by_its_originals(open_memory, tmp_path):
    await open_memory(privacy="reversible").add(INTAKE, namespace="n")
    store = SQLiteVectorStore(tmp_path / "memory.db")
    [identity] = await store.get(["~identity"])
    await store.upsert([replace(identity, metadata={k: v for k, v in identity.metadata.items() if k != "mode"})])
    await open_memory(store=store).add("My daughter is called Ingrid Lindqvist.", namespace="n")
    assert "Ingrid" in (await found(open_memory(privacy="reversible"), "daughter"))[0]


async def test_another_mode_is_taken_when_chosen_and_pointed_out(open_memory, caplog):
    await open_memory(privacy="reversible").add("I like tea.", namespace="n")
    entry = await open_memory(privacy="pseudonymize").add(INTAKE, namespace="n")
    assert "Okonkwo" not in (await open_memory(privacy="reversible").get(entry.id)).content
    assert "last written with privacy='reversible'" in caplog.text


async def test_no_store_turns_redaction_off(open_memory):
    await open_memory(privacy="off").add("I like tea.", namespace="n")
    assert "Okonkwo" not in (await open_memory().add(INTAKE, namespace="n")).content
