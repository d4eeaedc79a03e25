"""Names that differ by an accent are two people, and what was stored when they were one still works. All made up."""

import pytest

from adk_memory import MemoryMetadata, MemorySearchFilter
from adk_memory.privacy import redaction
from adk_memory.privacy.keys import Key
from adk_memory.privacy.placeholders import PLACEHOLDER, fold, spelled_words
from tests.support.facts import NAMESPACE, distill, echo, found_facts
from tests.support.vectors import found

PLAIN, ACCENTED = "Ines Pena", "Inés Peña"


@pytest.fixture
async def earlier(open_memory, monkeypatch):
    """A reversible memory, and an entry in it with the pseudonyms of 0.2."""
    memory = open_memory(privacy="reversible")
    with monkeypatch.context() as patch:
        patch.setattr(redaction, "spelled_words", lambda value: spelled_words(fold(value)))
        about = MemoryMetadata(author=ACCENTED, custom={"patient_name": ACCENTED})
        await memory.add(f"My nurse is {ACCENTED}.", namespace=NAMESPACE, metadata=about)
    [entry] = [each async for each in memory.entries(NAMESPACE)]
    return open_memory(privacy="reversible"), entry


async def test_each_has_a_pseudonym_and_either_spelling_finds_both(open_memory):
    memory = open_memory()
    for text in [f"My nurse is {ACCENTED}.", f"My tenant is {PLAIN}.", "I like tea."]:
        await memory.add(text, namespace=NAMESPACE)
    assert len({tag[0] async for each in memory.entries(NAMESPACE) for tag in PLACEHOLDER.finditer(each.content)}) == 2
    assert [len(await found(memory, name, NAMESPACE)) for name in (PLAIN, ACCENTED)] == [2, 2]


def test_case_and_the_encoding_of_an_accent_make_no_other_person():
    spellings = [ACCENTED, "INÉS  PEÑA", "Ine\u0301s Pen\u200b\u0303a"]
    assert len({redaction.suffix(Key("k" * 32), each, "n") for each in spellings}) == 1


@pytest.mark.parametrize("only", [None, {"author": ACCENTED}, {"custom": {"patient_name": ACCENTED}}])
async def test_an_earlier_memory_is_found_and_restored(earlier, only):
    results = await earlier[0].search(PLAIN, namespace=NAMESPACE, filter=only and MemorySearchFilter(**only))
    assert [each.entry.content for each in results] == [f"My nurse is {ACCENTED}."]


async def test_an_earlier_pseudonym_keeps_its_value_in_a_correction_and_a_fact(earlier):
    memory, entry = earlier
    await distill(memory, [entry], echo)
    assert await found_facts(memory, "nurse") == [f"My nurse is {ACCENTED}."]
    await memory.update(entry.id, entry.content.replace("nurse", "midwife"), namespace=NAMESPACE)
    assert await found(memory, "midwife", NAMESPACE) == [f"My midwife is {ACCENTED}."]
